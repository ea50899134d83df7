/* The definitions of func's ops. The IR verifier checks calls and returns against the function type. */
#include "core/dialects/dialects.h"
#include "core/dialects/func/buffer_models.h"
#include "core/dialects/func/func.h"
#include "core/ir/rewriter.h"
#include "core/ir/symbols.h"
#include "core/text/syntax.h"
#include "core/text/text.h"

#include <assert.h>

#define VALUE_ATTRS                                                                                          \
    {.name = "arg_attrs", .accepts = ATTRS_DICTIONARIES, .optional = true},                                  \
    {                                                                                                        \
        .name = "res_attrs", .accepts = ATTRS_DICTIONARIES, .optional = true                                 \
    }

/* What the value of a `bufferization.*` argument attribute must be, or null if `entry` is valid. */
static const char *get_violated_constraint(const struct op *function, struct named_attr entry)
{
    const struct attr *value = entry.value;
    if (str_equal_text(entry.name, "bufferization.writable")) {
        if (value->kind != ATTR_INTEGER || !type_matches(value->type, TYPES_BOOL))
            return "it must be true or false";
        return op_get_body(function)
                   ? nullptr
                   : "it is invalid on a function without a body; use 'bufferization.access'";
    }
    if (str_equal_text(entry.name, "bufferization.access")) {
        bool is_valid = value->kind == ATTR_STRING &&
                        (str_equal_text(value->text, "none") || str_equal_text(value->text, "read") ||
                         str_equal_text(value->text, "write") || str_equal_text(value->text, "read-write"));
        return is_valid ? nullptr : "it must be \"none\", \"read\", \"write\" or \"read-write\"";
    }
    if (str_equal_text(entry.name, "bufferization.buffer_layout")) {
        bool is_valid =
            value->kind == ATTR_AFFINE_MAP || value->kind == ATTR_STRIDED || value->kind == ATTR_OPAQUE;
        return is_valid ? nullptr : "it must be a memref layout";
    }
    return "the bufferization dialect defines only 'access', 'buffer_layout' and 'writable' for arguments";
}

static bool verify_bufferization_attrs(struct job *job, const struct op *op)
{
    const struct attr *arguments = op_get_attr(op, "arg_attrs");
    for (uint32_t i = 0; arguments && i < arguments->count; i++) {
        for (uint32_t k = 0; k < arguments->items[i]->count; k++) {
            struct named_attr entry = arguments->items[i]->entries[k];
            const char *constraint =
                str_starts_with(entry.name, "bufferization.") ? get_violated_constraint(op, entry) : nullptr;
            if (constraint)
                return op_error(job, op, "argument #%u has '%.*s' = %s, but %s", i, STR_ARG(entry.name),
                                attr_to_text(job, entry.value), constraint);
        }
    }
    return true;
}

static bool verify_func(struct job *job, const struct op *op)
{
    const struct attr *visibility = op_get_attr(op, "sym_visibility");
    if (visibility && !str_equal_text(visibility->text, "public") &&
        !str_equal_text(visibility->text, "private") && !str_equal_text(visibility->text, "nested"))
        return op_error(job, op, "visibility must be public, private or nested, not %s",
                        attr_to_text(job, visibility));
    if (!op_get_body(op) && symbol_is_public(op))
        return op_error(job, op, "symbol declaration cannot have public visibility; mark @%.*s private",
                        STR_ARG(symbol_get_name(op)));
    const struct op *parent = op_get_parent(op);
    if (parent && !op_has_trait(parent, OP_SYMBOL_TABLE | OP_UNREGISTERED))
        return op_error(job, op, "expected a symbol table, such as a module, as its parent, found '%s'",
                        parent->def->name);
    return verify_bufferization_attrs(job, op);
}

const struct op_def func_func_op = {
    .name = "func.func",
    .traits = OP_FUNCTION | OP_SYMBOL | OP_ISOLATED | OP_AFFINE_SCOPE | OP_ALLOCATION_SCOPE,
    .attrs = ATTRS({.name = "sym_name", .accepts = ATTRS_SYMBOL_NAME},
                   {.name = "function_type", .accepts = ATTRS_TYPE},
                   {.name = "sym_visibility", .accepts = ATTRS_STRING, .optional = true},
                   {.name = "no_inline", .accepts = ATTRS_UNIT, .optional = true}, VALUE_ATTRS),
    .regions = REGIONS({.name = "body", .arity = ARITY_OPTIONAL}),
    .parse = parse_function,
    .print = print_function,
    .default_dialect = "func",
    .verify = verify_func,
    .flow = FLOW_DEFINITION,
    .buffer = &func_func_buffer,
};

const struct op_def func_return_op = {
    .name = "func.return",
    .traits = OP_TERMINATOR | OP_RETURN | OP_EFFECTS_LISTED,
    .operands = OPERANDS({.name = "operands", .arity = ARITY_VARIADIC}),
    .parents = PARENTS(&func_func_op),
    .assembly_format = "attr-dict ($operands^ `:` type($operands))?",
    .buffer = &func_return_buffer,
};

const struct op_def func_call_op = {
    .name = "func.call",
    .traits = OP_CALL,
    .operands = OPERANDS({.name = "operands", .arity = ARITY_VARIADIC}),
    .results = RESULTS({.name = "results", .arity = ARITY_VARIADIC}),
    .attrs = ATTRS({.name = "callee", .accepts = ATTRS_FLAT_SYMBOL},
                   {.name = "no_inline", .accepts = ATTRS_UNIT, .optional = true}, VALUE_ATTRS),
    .assembly_format = "$callee `(` $operands `)` attr-dict `:` functional-type($operands, results)",
    .buffer = &func_call_buffer,
};

/* ---- Functions as values */

static bool verify_constant(struct job *job, const struct op *op)
{
    const struct attr *name = op_get_attr(op, "value");
    const struct op *function = symbol_resolve(job, op, name);
    if (!op_is(function, &func_func_op))
        return op_error(job, op, "reference to undefined function '%.*s'", STR_ARG(name->text));
    if (function_get_type(function) != op->results[0]->type)
        return op_error(
            job, op,
            "reference to function with mismatched type: expected '%s', the type of @%.*s, found '%s'",
            type_to_text(job, function_get_type(function)), STR_ARG(name->text),
            type_to_text(job, op->results[0]->type));
    return true;
}

const struct op_def func_constant_op = {
    .name = "func.constant",
    .traits = OP_CONSTANT | OP_EFFECTS_LISTED,
    .results = RESULTS({.name = "result"}),
    .attrs = ATTRS({.name = "value", .accepts = ATTRS_FLAT_SYMBOL}),
    .assembly_format = "attr-dict $value `:` type(results)",
    .result_name = "f",
    .verify = verify_constant,
};

enum { CALLEE_GROUP, ARGUMENTS_GROUP };

static void parse_call_indirect(struct op_parser *parser)
{
    parse_operand(parser, CALLEE_GROUP);
    parse_token(parser, "(");
    parse_operand_list(parser, ARGUMENTS_GROUP);
    parse_token(parser, ")");
    accept_attr_dict(parser);
    parse_token(parser, ":");
    position at = parser_get_position(parser);
    const struct type *type = parse_type(parser);
    if (type->kind != TYPE_FUNCTION)
        parse_error(parser, at, "expected a function type, found '%s'",
                    type_to_text(parser_get_job(parser), type));
    parser_set_operand_type(parser, CALLEE_GROUP, type);
    parser_set_operand_types(parser, ARGUMENTS_GROUP, type->inputs, type->input_count);
    parser_add_results(parser, 0, type->results, type->result_count);
}

static void print_call_indirect(struct op_printer *printer, const struct op *op)
{
    print_format(printer, " %v(", op_get_operand(op, 0));
    print_operands(printer, op, op_get_operand_group(op, ARGUMENTS_GROUP));
    print_text(printer, ")");
    print_attr_dict(printer, op, nullptr);
    print_format(printer, " : %t", op_get_operand(op, 0)->type);
}

static bool verify_call_indirect(struct job *job, const struct op *op)
{
    const struct type *type = op_get_operand(op, 0)->type;
    const struct type **types =
        ARENA_ARRAY(&job->scratch, const struct type *, op->operand_count + op->result_count);
    for (uint32_t i = 0; i < op->operand_count; i++)
        types[i] = op_get_operand(op, i)->type;
    for (uint32_t i = 0; i < op->result_count; i++)
        types[op->operand_count + i] = op->results[i]->type;
    const struct type *actual =
        type_get_function(job, types + 1, op->operand_count - 1, types + op->operand_count, op->result_count);
    return actual == type || op_error(job, op, "has the signature '%s', expected the callee's type '%s'",
                                      type_to_text(job, actual), type_to_text(job, type));
}

static struct op *build_call(struct builder *builder, const struct attr *callee, const struct type *type,
                             struct value *const *arguments, uint32_t count)
{
    struct named_attr attr = make_named_attr("callee", callee);
    struct op_spec spec = {.def = &func_call_op,
                           .operands = arguments,
                           .operand_count = count,
                           .result_types = type->results,
                           .result_count = type->result_count,
                           .attrs = &attr,
                           .attr_count = 1};
    return build_op(builder, &spec);
}

/* Replaces an indirect call of a func.constant by a direct call. */
static bool canonicalize_call_indirect(struct rewriter *rewriter, struct op *op)
{
    const struct value *callee = op_get_operand(op, 0);
    if (!op_is(callee->op, &func_constant_op))
        return false;
    struct range range = op_get_operand_group(op, ARGUMENTS_GROUP);
    struct value **arguments = op_get_operand_values(rewriter->builder.job, op, range);
    struct op *call =
        build_call(&rewriter->builder, value_get_constant(callee), callee->type, arguments, range.count);
    return rewriter_replace_all(rewriter, op, call->results);
}

const struct op_def func_call_indirect_op = {
    .name = "func.call_indirect",
    .operands = OPERANDS({.name = "callee"}, {.name = "arguments", .arity = ARITY_VARIADIC}),
    .results = RESULTS({.name = "results", .arity = ARITY_VARIADIC, .source = BUFFER_HEAP}),
    .attrs = ATTRS(VALUE_ATTRS),
    .parse = parse_call_indirect,
    .print = print_call_indirect,
    .verify = verify_call_indirect,
    .canonicalize = canonicalize_call_indirect,
};

/* ---- Builders */

struct op *build_func_func(struct builder *builder, struct str name, const struct type *type, bool is_private)
{
    assert(type->kind == TYPE_FUNCTION);
    struct job *job = builder->job;
    struct named_attr attrs[] = {
        make_named_attr("function_type", attr_get_type_attr(job, type)),
        make_named_attr("sym_name", attr_get_string(job, name)),
        make_named_attr("sym_visibility",
                        is_private ? attr_get_string(job, str_from_text("private")) : nullptr),
    };
    struct op_spec spec = {
        .def = &func_func_op, .attrs = attrs, .attr_count = COUNT_OF(attrs), .region_count = 1};
    struct op *function = build_op(builder, &spec);
    struct block *body = region_add_block(job, &function->regions[0]);
    for (uint32_t i = 0; i < type->input_count; i++)
        block_add_argument(job, body, type->inputs[i]);
    symbol_declare(job, function);
    return function;
}

static const struct op_def *const ops[] = {&func_func_op,          &func_return_op,   &func_call_op,
                                           &func_call_indirect_op, &func_constant_op, nullptr};
static const struct op_def *const *const op_lists[] = {ops, nullptr};

const struct dialect func_dialect = {.name = "func", .ops = op_lists};
