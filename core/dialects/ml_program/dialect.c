/* The definitions of ml_program's ops. */
#include "core/dialects/arith/op_def_macros.h"
#include "core/dialects/dialects.h"
#include "core/dialects/ml_program/buffer_models.h"
#include "core/dialects/ml_program/ml_program.h"
#include "core/dialects/scf/op_def_macros.h"
#include "core/ir/rewriter.h"
#include "core/ir/symbols.h"
#include "core/ir/unsupported.h"
#include "core/text/syntax.h"
#include "core/text/text.h"

/* ---- Functions */

static const struct attr_def function_attrs[] = {
    {.name = "sym_name", .accepts = ATTRS_SYMBOL_NAME},
    {.name = "function_type", .accepts = ATTRS_TYPE},
    {.name = "arg_attrs", .accepts = ATTRS_DICTIONARIES, .optional = true},
    {.name = "res_attrs", .accepts = ATTRS_DICTIONARIES, .optional = true},
    {.name = "sym_visibility", .accepts = ATTRS_STRING, .optional = true},
    {0},
};

#define FUNCTION(op_name, is_graph)                                                                          \
    {.name = (op_name),                                                                                      \
     .traits = OP_FUNCTION | OP_SYMBOL | OP_ISOLATED | ((is_graph) ? OP_GRAPH_REGIONS : 0),                  \
     .attrs = function_attrs,                                                                                \
     .regions = REGIONS({.name = "body", .arity = ARITY_OPTIONAL, .single_block = (is_graph)}),              \
     .parse = parse_function,                                                                                \
     .print = print_function,                                                                                \
     .flow = FLOW_DEFINITION}

static const struct op_def func_op = FUNCTION("ml_program.func", false);
static const struct op_def subgraph_op = FUNCTION("ml_program.subgraph", true);
static const struct op_def return_op = {YIELD("ml_program.return", OP_RETURN), .parents = PARENTS(&func_op)};
static const struct op_def output_op = {YIELD("ml_program.output", OP_RETURN),
                                        .parents = PARENTS(&subgraph_op)};

/* ---- Globals */

static void parse_global(struct op_parser *parser)
{
    struct job *job = parser_get_job(parser);
    if (!peek_token(parser, "public") && !peek_token(parser, "private") && !peek_token(parser, "nested"))
        parse_error_at_cursor(parser, "'public', 'private', or 'nested'");
    parser_set_attr(parser, "sym_visibility", attr_get_string(job, parse_keyword(parser)));
    if (accept_token(parser, "mutable"))
        parser_set_attr(parser, "is_mutable", attr_get_unit(job));
    parser_set_attr(parser, "sym_name", parse_symbol_name(parser));
    if (accept_token(parser, "(")) {
        parser_set_attr(parser, "value", parse_attr(parser));
        parse_token(parser, ")");
    }
    parse_token(parser, ":");
    parser_set_attr(parser, "type", attr_get_type_attr(job, parse_type(parser)));
    accept_attr_dict(parser);
}

static void print_global(struct op_printer *printer, const struct op *op)
{
    const struct attr *visibility = op_get_attr(op, "sym_visibility"), *value = op_get_attr(op, "value");
    const char *access = symbol_is_public(op)                         ? "public"
                         : str_equal_text(visibility->text, "nested") ? "nested"
                                                                      : "private";
    print_format(printer, " %s %s", access, op_get_attr(op, "is_mutable") ? "mutable " : "");
    print_symbol_name(printer, symbol_get_name(op));
    if (value)
        print_format(printer, "(%a)", value);
    print_format(printer, " : %t", op_get_attr(op, "type")->type);
    print_attr_dict(printer, op, ELIDE("sym_visibility", "is_mutable", "sym_name", "value", "type"));
}

static bool verify_global(struct job *job, const struct op *op)
{
    return op_get_attr(op, "is_mutable") || op_get_attr(op, "value") ||
           op_error(job, op, "immutable global must have an initial value, but @%.*s has none",
                    STR_ARG(symbol_get_name(op)));
}

const struct op_def ml_program_global_op = {
    .name = "ml_program.global",
    .traits = OP_SYMBOL | OP_EFFECTS_LISTED,
    .attrs =
        ATTRS({.name = "sym_name", .accepts = ATTRS_SYMBOL_NAME}, {.name = "type", .accepts = ATTRS_TYPE},
              {.name = "is_mutable", .accepts = ATTRS_UNIT}, {.name = "value", .optional = true},
              {.name = "sym_visibility", .accepts = ATTRS_STRING, .optional = true}),
    .parse = parse_global,
    .print = print_global,
    .verify = verify_global,
    .buffer = &ml_program_global_buffer,
};

/* ---- Loads and stores. Those of a mutable global are observable, which keeps them in order. */

static const struct attr_def access_attrs[] = {{.name = "global", .accepts = ATTRS_SYMBOL}, {0}};

#define LOAD_RESULT {.name = "result", .source = BUFFER_BORROWED}
#define STORE_OPERAND {.name = "value", .effects = EFFECT_ESCAPE}

static bool verify_access(struct job *job, const struct op *op, const struct value *value)
{
    const struct attr *name = op_get_attr(op, "global");
    const struct op *global = symbol_resolve(job, op, name);
    for (const struct op *table = op_get_parent_with_trait(op, OP_SYMBOL_TABLE); !global && table;
         table = op_get_parent_with_trait(table, OP_SYMBOL_TABLE))
        if ((global = symbol_resolve(job, table, name)) && !job->unsupported)
            record_unsupported_op(
                job, op,
                arena_printf(
                    &job->arena,
                    "a global to be defined in the module that uses it, but %s is in an enclosing module",
                    attr_to_text(job, name)));
    if (!op_is(global, &ml_program_global_op))
        return op_error(job, op, "undefined global: @%.*s", STR_ARG(name->text));
    if (op_get_attr(global, "type")->type != value->type)
        return op_error(job, op, "expected '%s', the type of the global @%.*s, found '%s'",
                        type_to_text(job, op_get_attr(global, "type")->type), STR_ARG(name->text),
                        type_to_text(job, value->type));
    bool is_mutable = op_get_attr(global, "is_mutable");
    if (is_mutable && op->def == &ml_program_global_load_const_op)
        return op_error(job, op, "cannot load as const from mutable global @%.*s", STR_ARG(name->text));
    if (!is_mutable && value->op != op)
        return op_error(job, op, "cannot store to an immutable global @%.*s", STR_ARG(name->text));
    return true;
}

static bool verify_load(struct job *job, const struct op *op)
{
    return verify_access(job, op, op->results[0]);
}

static bool verify_store(struct job *job, const struct op *op)
{
    return verify_access(job, op, op_get_operand(op, 0));
}

static void name_load(struct namer *namer, const struct op *op)
{
    const struct attr *name = op_get_attr(op, "global");
    namer_set_name(namer, op->results[0], (name->count ? name->items[name->count - 1] : name)->text);
}

static bool erase_if_unused(struct rewriter *rewriter, struct op *op)
{
    return !op_has_used_result(op) && rewriter_erase(rewriter, op);
}

#define LOAD(op_name, more_traits)                                                                           \
    {.name = (op_name),                                                                                      \
     .traits = OP_EFFECTS_LISTED | (more_traits),                                                            \
     .results = RESULTS(LOAD_RESULT),                                                                        \
     .attrs = access_attrs,                                                                                  \
     .assembly_format = "$global `:` type($result) attr-dict",                                               \
     .get_asm_names = name_load,                                                                             \
     .verify = verify_load,                                                                                  \
     .canonicalize = erase_if_unused,                                                                        \
     .buffer = &ml_program_global_load_buffer}

const struct op_def ml_program_global_load_op = LOAD("ml_program.global_load", OP_OBSERVABLE);
const struct op_def ml_program_global_load_const_op = LOAD("ml_program.global_load_const", 0);

const struct op_def ml_program_global_store_op = {
    .name = "ml_program.global_store",
    .traits = OP_EFFECTS_LISTED | OP_OBSERVABLE,
    .operands = OPERANDS(STORE_OPERAND),
    .attrs = access_attrs,
    .assembly_format = "$global `=` $value `:` type($value) attr-dict",
    .verify = verify_store,
    .buffer = &ml_program_global_store_buffer,
};

/* ---- Graph ops. Their last operand group and last result group are the tokens that order them. */

static const struct type *get_token_type(struct job *job, const struct type *)
{
    return type_intern(
        job, &(struct type){.kind = TYPE_OPAQUE, .source_text = str_from_text("!ml_program.token")});
}

#define CONSUME_TOKENS {.name = "consumeTokens", .arity = ARITY_VARIADIC, .same_type_as = "produceToken"}
/* get_token_type() ignores its input, so `same_type_as` may name any group. */
#define PRODUCE_TOKEN                                                                                        \
    {.name = "produceToken", .same_type_as = "produceToken", .type_transform = get_token_type}

static uint32_t get_last_group(const struct value_group *groups)
{
    return groups[1].name != nullptr;
}

static void parse_ordering(struct op_parser *parser)
{
    const struct op_def *def = parser_get_op_def(parser);
    parse_token(parser, "ordering");
    parse_token(parser, "(");
    if (accept_token(parser, "("))
        parse_token(parser, ")");
    else
        parse_operand_list(parser, get_last_group(def->operands));
    parse_token(parser, "->");
    parser_add_result(parser, get_last_group(def->results), parse_type(parser));
    parse_token(parser, ")");
}

static void print_ordering(struct op_printer *printer, const struct op *op)
{
    struct range tokens = op_get_operand_group(op, get_last_group(op->def->operands));
    print_text(printer, tokens.count ? "ordering(" : "ordering(()");
    print_operands(printer, op, tokens);
    print_format(printer, " -> %t)", op->results[op->result_count - 1]->type);
}

static const struct directive ordering_directives[] = {{"Ordering", parse_ordering, print_ordering}, {0}};

static const struct op_def load_graph_op = {
    .name = "ml_program.global_load_graph",
    .traits = OP_EFFECTS_LISTED | OP_OBSERVABLE,
    .operands = OPERANDS(CONSUME_TOKENS),
    .results = RESULTS(LOAD_RESULT, PRODUCE_TOKEN),
    .attrs = access_attrs,
    .assembly_format = "$global custom<Ordering>() `:` type($result) attr-dict",
    .directives = ordering_directives,
    .get_asm_names = name_results_after_groups,
    .verify = verify_load,
};

static const struct op_def store_graph_op = {
    .name = "ml_program.global_store_graph",
    .traits = OP_EFFECTS_LISTED | OP_OBSERVABLE,
    .operands = OPERANDS(STORE_OPERAND, CONSUME_TOKENS),
    .results = RESULTS(PRODUCE_TOKEN),
    .attrs = access_attrs,
    .assembly_format = "$global `=` $value custom<Ordering>() `:` type($value) attr-dict",
    .directives = ordering_directives,
    .verify = verify_store,
};

static void parse_token_op(struct op_parser *parser)
{
    parser_add_result(parser, 0, get_token_type(parser_get_job(parser), nullptr));
    accept_attr_dict(parser);
}

static void print_token_op(struct op_printer *printer, const struct op *op)
{
    print_attr_dict(printer, op, nullptr);
}

static const struct op_def token_op = {
    .name = "ml_program.token",
    .traits = OP_EFFECTS_LISTED,
    .results = RESULTS(PRODUCE_TOKEN),
    .parse = parse_token_op,
    .print = print_token_op,
};

static const struct op_def *const ops[] = {
    &func_op,
    &subgraph_op,
    &return_op,
    &output_op,
    &ml_program_global_op,
    &ml_program_global_load_op,
    &ml_program_global_load_const_op,
    &ml_program_global_store_op,
    &load_graph_op,
    &store_graph_op,
    &token_op,
    nullptr,
};
static const struct op_def *const *const op_lists[] = {ops, nullptr};

const struct dialect ml_program_dialect = {.name = "ml_program", .ops = op_lists};
