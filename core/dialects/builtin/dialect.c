#include "core/dialects/builtin/builtin.h"
#include "core/dialects/dialects.h"
#include "core/ir/rewriter.h"

static bool verify_module(struct job *job, const struct op *op)
{
    if (op_get_body(op)->argument_count)
        return op_error(job, op, "region should have no arguments, found %u",
                        op_get_body(op)->argument_count);
    for (uint32_t i = 0; i < op->attr_count; i++) {
        struct str name = op->attrs[i].name;
        if (!memchr(name.data, '.', name.length) && !op_def_find_attr(op->def, name))
            return op_error(job, op, "can only have attributes with a dialect's prefix, not '%.*s'",
                            STR_ARG(name));
    }
    return true;
}

const struct op_def builtin_module_op = {
    .name = "builtin.module",
    .traits = OP_ISOLATED | OP_NO_TERMINATOR | OP_GRAPH_REGIONS | OP_SYMBOL_TABLE | OP_AFFINE_SCOPE,
    .attrs = ATTRS({.name = "sym_name", .accepts = ATTRS_SYMBOL_NAME, .optional = true},
                   {.name = "sym_visibility", .accepts = ATTRS_STRING, .optional = true}),
    .regions = REGIONS({.name = "body", .single_block = true}),
    .assembly_format = "($sym_name^)? attr-dict-with-keyword $body",
    .default_dialect = "builtin",
    .verify = verify_module,
    .flow = FLOW_DEFINITION,
};

static bool verify_cast(struct job *job, const struct op *op)
{
    return op->result_count || op_error(job, op, "expected at least one result, found 0");
}

static bool has_same_types(const struct op *op, const struct op *source)
{
    if (op->result_count != source->operand_count)
        return false;
    for (uint32_t i = 0; i < op->result_count; i++)
        if (op->results[i]->type != op_get_operand(source, i)->type)
            return false;
    return true;
}

/* The cast whose results are exactly the operands of `op`, or null. */
static const struct op *get_producer_cast(const struct op *op)
{
    const struct op *source = op->operand_count ? op_get_operand(op, 0)->op : nullptr;
    if (!op_is(source, op->def) || source->result_count != op->operand_count)
        return nullptr;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (op_get_operand(op, i) != source->results[i])
            return nullptr;
    return source;
}

/* Folds an identity cast, and a cast that inverts the cast that produces its operands. */
static bool canonicalize_cast(struct rewriter *rewriter, struct op *op)
{
    const struct op *source = has_same_types(op, op) ? op : get_producer_cast(op);
    if (!source || !has_same_types(op, source))
        return false;
    struct range all = {0, source->operand_count};
    return rewriter_replace_all(rewriter, op, op_get_operand_values(rewriter->builder.job, source, all));
}

const struct op_def builtin_unrealized_conversion_cast_op = {
    .name = "builtin.unrealized_conversion_cast",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({.name = "inputs", .arity = ARITY_VARIADIC, .effects = EFFECT_EXPOSE}),
    .results = RESULTS({.name = "outputs", .arity = ARITY_VARIADIC}),
    .assembly_format = "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict",
    .verify = verify_cast,
    .canonicalize = canonicalize_cast,
};

static const struct op_def *const ops[] = {&builtin_module_op, &builtin_unrealized_conversion_cast_op,
                                           nullptr};
static const struct op_def *const *const op_lists[] = {ops, nullptr};

const struct dialect builtin_dialect = {.name = "builtin", .ops = op_lists};
