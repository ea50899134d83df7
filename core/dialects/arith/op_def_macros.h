/* Macros and callbacks that the op definitions of the arith, math, complex and index dialects share. */
#ifndef BUFD_DIALECTS_ARITH_OP_DEF_MACROS_H
#define BUFD_DIALECTS_ARITH_OP_DEF_MACROS_H

#include "core/dialects/arith/arith.h"

constexpr uint32_t INT_LIKE = TYPES_IN_VALUE | TYPES_OF_SIGNLESS | TYPES_OF_INDEX;
constexpr uint32_t FLOAT_LIKE = TYPES_IN_VALUE | TYPES_OF_FLOAT;
constexpr uint32_t BOOL_LIKE = TYPES_IN_VALUE | TYPES_OF_BOOL;
constexpr uint32_t PURE_ELEMENTWISE = OP_EFFECTS_LISTED | OP_ELEMENTWISE | OP_SPECULATABLE;

/* An anonymous definition, for an op that only its dialect's list refers to. */
#define UNNAMED_OP(...) (&(const struct op_def)__VA_ARGS__)

#define FASTMATH_ATTR                                                                                        \
    {.name = "fastmath",                                                                                     \
     .accepts = ATTRS_ENUM,                                                                                  \
     .enumeration = &arith_fastmath_enum,                                                                    \
     .default_text = "#arith.fastmath<none>"}
#define FASTMATH_SYNTAX "(`fastmath` `` $fastmath^)? "

extern const struct attr_def fastmath_attrs[], optional_fastmath_attrs[];
extern const struct enum_case int_predicate_cases[];

/* "operand", or "lhs" and "rhs", of the type of "result". */
extern const struct value_group unary_operands[], binary_operands[];
extern const struct value_group int_results[], float_results[];

/* An op whose operands and result have the same float type. `syntax` is the format of the operands. */
#define FLOAT_OP(op_name, groups, syntax, more_traits)                                                       \
    {.name = (op_name),                                                                                      \
     .traits = PURE_ELEMENTWISE | (more_traits),                                                             \
     .operands = (groups),                                                                                   \
     .results = float_results,                                                                               \
     .attrs = fastmath_attrs,                                                                                \
     .assembly_format = syntax " " FASTMATH_SYNTAX "attr-dict `:` type($result)"}
#define FLOAT_UNARY(op_name) FLOAT_OP(op_name, unary_operands, "$operand", 0)
#define FLOAT_BINARY(op_name, more_traits) FLOAT_OP(op_name, binary_operands, "$lhs `,` $rhs", more_traits)

/* A `get_asm_names` callback that names each result after its result group. */
void name_results_after_groups(struct namer *namer, const struct op *op);
/* Names a constant `true` or `false`, or `prefix` followed by its value and its integer type, as in
 * %c4_i32. */
void name_integer_constant(struct namer *namer, const struct op *op, const char *prefix);

/* Reports that the cast `op` violates `constraint`, with its operand and result types. Returns false. */
bool report_cast_types(struct job *job, const struct op *op, const char *constraint);

#endif
