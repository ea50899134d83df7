/* How a dialect gives its ops a custom form: a format string, or callbacks.
 *
 * `op_def.assembly_format` is MLIR's declarative assembly format, with the same rules for spaces:
 *
 *   `to` `(` `->`       a keyword or punctuation; `` removes a space, ` ` adds one, `\n` starts a line
 *   $name               an operand group, an attribute or a region of the definition
 *   operands, regions, successors    all of them
 *   type(X)             X is $group, operands or results
 *   functional-type(X, Y)
 *   qualified(E)        an enumeration with its #dialect.name; no effect on a type
 *   attr-dict, attr-dict-with-keyword    the attributes that the format does not name, without defaults
 *   ( ... E^ ... )?     printed if the anchor E is present, not empty and not the default. It is read if its
 *                       first element is there. A unit attribute as the anchor is only set, not printed.
 *   ( ... ) : ( ... )?  the same, with an alternative
 *   oilist(`a` ... | `b` ...)    clauses in any order, each printed if one of its variables is present
 *   custom<Name>(...)   one of `op_def.directives`, or one of these:
 *     custom<DynamicIndexList>($values, $statics)    [%a, 4]; `statics` has DYNAMIC for each value
 *     custom<ParenIndexList>($values, $statics)      (%a, 4)
 *     custom<AffineIndices>($values, $map)           [%i + 1, symbol(%n)]
 *     custom<Successor>($values)                     ^next(%a : i32), the op's next successor
 *     custom<SymbolVisibility>($attribute)           private; the space before it is printed in any case
 *
 * An attribute's class sets its syntax: ATTRS_I32, ATTRS_I64 and ATTRS_INDEX without a type, ATTRS_DENSE_* as
 * [1, 2], ATTRS_SYMBOL_NAME as @name, and ATTRS_ENUM as <case> if it is an attribute of its own that is not
 * `bare`, otherwise as a keyword. A region is printed with its entry block's arguments.
 *
 * Format strings and callbacks leave the same things to the parser. It orders operands and results by group,
 * sets "operandSegmentSizes", infers the types that were not given from `types` and `same_type_as`, adds
 * the results of ARITY_ONE groups, the regions that were not read (without blocks) and implicit terminators.
 * `same_type_as` without `type_transform` applies in both directions. Between two variadic groups, it applies
 * to each pair of values. */
#ifndef BUFD_TEXT_SYNTAX_H
#define BUFD_TEXT_SYNTAX_H

#include "core/ir/ir.h"

/* ---- Parsing
 *
 * A syntax error does not return: it is reported, and parsing unwinds. `parse_x` requires an x, `accept_x`
 * consumes one if it is next, and `peek_x` consumes nothing. A `group` is an index into the definition's
 * operands or results. Vectors and arrays are in the scratch arena, and are valid until the op is built. */

struct job *parser_get_job(const struct op_parser *parser);
const struct op_def *parser_get_op_def(const struct op_parser *parser);
/* Returns the position of the next token. */
position parser_get_position(const struct op_parser *parser);
[[noreturn]] void parse_error(struct op_parser *parser, position at, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* Reports "expected `what`, found ..." at the next token, which it quotes. */
[[noreturn]] void parse_error_at_cursor(struct op_parser *parser, const char *what);
/* Unwinds after an error that is already reported. */
[[noreturn]] void parser_fail(struct op_parser *parser);

/* `token` is a keyword or punctuation. peek_char() tells the kind of token: '%', '@', '{', '"'... */
char peek_char(const struct op_parser *parser);
bool peek_token(const struct op_parser *parser, const char *token);
bool accept_token(struct op_parser *parser, const char *token);
void parse_token(struct op_parser *parser, const char *token);
struct str parse_keyword(struct op_parser *parser);
int64_t parse_integer(struct op_parser *parser);
/* @name, as an ATTR_STRING. */
const struct attr *parse_symbol_name(struct op_parser *parser);

const struct type *parse_type(struct op_parser *parser);
/* A type that must match `constraint`, of enum type_class. */
const struct type *parse_type_of_class(struct op_parser *parser, uint32_t constraint);
/* One or more, with commas. */
type_vec parse_type_list(struct op_parser *parser);
/* `-> type` or `-> (types)`; empty if no arrow is next. */
type_vec accept_arrow_types(struct op_parser *parser);

const struct attr *parse_attr(struct op_parser *parser);
/* Parses a number, dense<...> or another typed attribute without its `: type`, which is `type`. */
const struct attr *parse_attr_of_type(struct op_parser *parser, const struct type *type);
/* Reads the definition's attribute `name` as `$name` does, and gives it to the op. */
const struct attr *parse_declared_attr(struct op_parser *parser, const char *name);
/* Both add the entries to the op: {...}, and attributes {...}. */
bool accept_attr_dict(struct op_parser *parser);
bool accept_attr_dict_with_keyword(struct op_parser *parser);
/* Access an attribute of the op being parsed. `name` must be valid for the lifetime of the job. A null
 * `value` removes the attribute. */
const struct attr *parser_get_attr(const struct op_parser *parser, const char *name);
void parser_set_attr(struct op_parser *parser, const char *name, const struct attr *value);

/* %name or %name#number, which need not be defined yet. */
struct value_ref {
    struct str name;
    uint32_t number;
    position position;
};

typedef VEC(struct value_ref) value_ref_vec;

struct value_ref parse_value_ref(struct op_parser *parser);
/* `type` may be null, to be set later or inferred. */
void parser_add_operand(struct op_parser *parser, uint32_t group, struct value_ref ref,
                        const struct type *type);
/* Both add operands to `group`. The list is comma-separated and may be empty; the result is its length. */
void parse_operand(struct op_parser *parser, uint32_t group);
uint32_t parse_operand_list(struct op_parser *parser, uint32_t group);
uint32_t parser_get_operand_count(const struct op_parser *parser, uint32_t group);
/* Returns the type of operand `index` of `group`, or null if it has none yet. */
const struct type *parser_get_operand_type(const struct op_parser *parser, uint32_t group, uint32_t index);
/* Set the types of the untyped operands of `group`: one `type` for all, or one of `types` for each. A `count`
 * that differs from the number of those operands is a syntax error. */
void parser_set_operand_type(struct op_parser *parser, uint32_t group, const struct type *type);
void parser_set_operand_types(struct op_parser *parser, uint32_t group, const struct type *const *types,
                              uint32_t count);
/* `%a, %b : f32, i1`, or nothing. Returns the count. */
uint32_t parse_typed_operands(struct op_parser *parser, uint32_t group);
/* [%a, 4] between `brackets`, "[]" or "()". Returns the array<i64> with DYNAMIC for each operand. */
const struct attr *parse_index_list(struct op_parser *parser, uint32_t group, const char *brackets);

/* Parses an affine expression over %dimension and symbol(%symbol). Appends new names to `dims` or
 * `symbols`. */
const struct affine_expr *parse_affine_expr_of_values(struct op_parser *parser, value_ref_vec *dims,
                                                      value_ref_vec *symbols);
/* [expressions]. Returns the ATTR_AFFINE_MAP, and adds its dimensions and symbols to `group`. */
const struct attr *parse_affine_indices(struct op_parser *parser, uint32_t group);

void parser_add_result(struct op_parser *parser, uint32_t group, const struct type *type);
void parser_add_results(struct op_parser *parser, uint32_t group, const struct type *const *types,
                        uint32_t count);

/* ^name, or ^name(%a : i32) with the values added to `group`. Returns their count. */
uint32_t parse_successor(struct op_parser *parser, uint32_t group);

/* An argument of a region's entry block, named ahead of the region. */
struct argument {
    struct value_ref ref;
    const struct type *type;
    const struct attr *attrs; /* a dictionary, or null */
    const struct attr *loc;
};

typedef VEC(struct argument) argument_vec;

enum argument_parts { ARGUMENT_TYPE = 1 << 0, ARGUMENT_ATTRS = 1 << 1 };

/* %name, then the `parts`: `: type`, and {attributes} if there are any; then loc(...) if it is there. */
struct argument parse_argument(struct op_parser *parser, unsigned parts);
/* (arguments), appended to `arguments`. */
void parse_argument_list(struct op_parser *parser, unsigned parts, argument_vec *arguments);
/* (%argument = %value, ...): appends the arguments and adds the values to `group`, all without types. */
uint32_t parse_assignment_list(struct op_parser *parser, uint32_t group, argument_vec *arguments);
/* {...} as the op's region `index`. With no `arguments`, the entry block may declare its own. The result may
 * be read and extended until the callback returns. */
struct region *parse_region(struct op_parser *parser, uint32_t index, const struct argument *arguments,
                            uint32_t count);
/* The op's region `index`, for a callback that builds its blocks. */
struct region *parser_get_region(struct op_parser *parser, uint32_t index);

/* The whole custom form of an OP_FUNCTION, and of its printer below. */
void parse_function(struct op_parser *parser);

/* ---- Printing
 *
 * The op's name has been printed, with no space after it. Ops are valid. */

struct job *printer_get_job(const struct op_printer *printer);

void print_str(struct op_printer *printer, struct str text);

static inline void print_text(struct op_printer *printer, const char *text)
{
    print_str(printer, str_from_text(text));
}

/* `format` with %v for a value, %t for a type, %a for an attribute and %s for a C string. */
void print_format(struct op_printer *printer, const char *format, ...);
void print_integer(struct op_printer *printer, int64_t number);
/* [1, 2] */
void print_integer_list(struct op_printer *printer, const int64_t *numbers, uint32_t count);
void print_symbol_name(struct op_printer *printer, struct str name);
/* A new line at the op's indentation, plus `extra` spaces. */
void print_newline(struct op_printer *printer, uint32_t extra);
void print_indent(struct op_printer *printer, int change);
/* Another op, without its results or its location. */
void print_op_inline(struct op_printer *printer, const struct op *op);

void print_type(struct op_printer *printer, const struct type *type);
void print_attr(struct op_printer *printer, const struct attr *attr);
void print_attr_without_type(struct op_printer *printer, const struct attr *attr);
/* Prints the attribute `name` as the format element `$name` does. */
void print_declared_attr(struct op_printer *printer, const struct op *op, const char *name);

#define ELIDE(...) ((const char *const[]){__VA_ARGS__, nullptr})

/* " {...}" or " attributes {...}", or nothing. They leave out `elided` (from ELIDE(), or null), the segment
 * sizes and default values. */
void print_attr_dict(struct op_printer *printer, const struct op *op, const char *const *elided);
void print_attr_dict_with_keyword(struct op_printer *printer, const struct op *op, const char *const *elided);
/* " {...}" with exactly these entries in this order, or nothing. */
void print_attr_entries(struct op_printer *printer, const struct named_attr *entries, uint32_t count);

void print_value(struct op_printer *printer, const struct value *value);
/* These lists have commas and no brackets. */
void print_values(struct op_printer *printer, struct value *const *values, uint32_t count);
void print_value_types(struct op_printer *printer, struct value *const *values, uint32_t count);
void print_operands(struct op_printer *printer, const struct op *op, struct range range);
void print_operand_types(struct op_printer *printer, const struct op *op, struct range range);
/* `%a, %b : f32, i1`, or nothing. */
void print_typed_operands(struct op_printer *printer, const struct op *op, struct range range);
/* " -> type" or " -> (types)" for the op's results, or nothing. */
void print_arrow_types(struct op_printer *printer, const struct op *op);
/* (operand types) -> result types */
void print_functional_type(struct op_printer *printer, const struct op *op);
/* The counterparts of the parsing functions. Values are the op's operands from `first_operand` on. */
void print_index_list(struct op_printer *printer, const struct op *op, uint32_t first_operand,
                      const struct attr *statics, const char *brackets);
void print_affine_expr_of_values(struct op_printer *printer, const struct affine_expr *expr,
                                 const struct op *op, uint32_t first_dim, uint32_t first_symbol);
void print_affine_indices(struct op_printer *printer, const struct op *op, uint32_t first_operand,
                          const struct affine_map *map);
/* (%argument = %value, ...) */
void print_assignment_list(struct op_printer *printer, struct value *const *arguments, const struct op *op,
                           struct range values);
void print_successor(struct op_printer *printer, const struct op *op, uint32_t successor,
                     struct range operands);
/* %name, the `parts` (only ARGUMENT_TYPE), and its location if locations are printed. */
void print_argument(struct op_printer *printer, const struct value *argument, unsigned parts);

enum region_parts {
    REGION_ARGUMENTS = 1 << 0,   /* the entry block's label, if it has arguments */
    REGION_TERMINATORS = 1 << 1, /* the entry block's terminator */
    REGION_EMPTY_BLOCK = 1 << 2, /* the entry block's label, if it has no ops */
};

/* {...}, with no space before it. */
void print_region(struct op_printer *printer, const struct region *region, unsigned parts);

void print_function(struct op_printer *printer, const struct op *op);

/* ---- Naming, for `op_def.get_asm_names` */

struct job *namer_get_job(const struct namer *namer);
/* Sets the name hint, without the `%`, of a result of the op or an argument of one of its entry blocks.
 * `name` is copied. Name results in order: unnamed results after a named one are printed as %name#1, %name#2,
 * ... */
void namer_set_name(struct namer *namer, const struct value *value, struct str name);

#endif
