/* A sum of N terms and a constant cannot overflow if each term is at most (2^63 - 1 - |constant|) / N in
 * magnitude, which is one comparison for each distinct monomial. A product a * b cannot if |a| is at most
 * (2^63 - 1) / max(|b|, 1). */
#include "core/passes/utils/size_builder.h"

#include "core/dialects/arith/arith.h"

#include <stdlib.h>

struct size_builder size_builder_create_at_entry(struct job *job, const struct op *function)
{
    struct builder builder = builder_create_before(job, op_get_body(function)->first);
    builder.location = function->location;
    builder.cause = nullptr;
    return (struct size_builder){.builder = builder};
}

struct value *size_build_input(struct builder *builder, const struct size_atom *input, struct value *argument)
{
    struct job *job = builder->job;
    const struct type *index_type = type_get_index(job);
    if (input->dim == SIZE_SCALAR && argument->type == index_type)
        return argument;
    if (input->dim == SIZE_SCALAR)
        return build_simple_op(builder, &arith_index_cast_op, VALUES(argument), index_type)->results[0];
    const struct op_def *dim_op =
        job_find_op(job, str_from_text(type_is_tensor(argument->type) ? "tensor.dim" : "memref.dim"));
    struct value *dim = build_index_constant(builder, input->dim);
    return build_simple_op(builder, dim_op, VALUES(argument, dim), index_type)->results[0];
}

static struct value *build_constant_size(struct size_builder *builder, int64_t constant)
{
    return size_builder_build(builder, size_from_constant(builder->builder.job, constant));
}

static struct value *build_division(struct size_builder *builder, const struct size_atom *atom)
{
    struct builder *ops = &builder->builder;
    struct value *dividend = size_builder_build(builder, atom->operands[0]);
    struct value *divisor = size_builder_build(builder, atom->operands[1]);
    if (atom->operands[1]->term_count)
        divisor = build_binary(ops, &arith_maxsi_op, divisor, build_constant_size(builder, 1));
    if (atom->operands[0]->properties.is_nonnegative)
        return build_binary(ops, atom->kind == SIZE_MOD ? &arith_remsi_op : &arith_divsi_op, dividend,
                            divisor);
    struct value *quotient = build_binary(ops, &arith_floordivsi_op, dividend, divisor);
    return atom->kind == SIZE_MOD ? build_subi(ops, dividend, build_muli(ops, quotient, divisor)) : quotient;
}

static struct value *build_atom(struct size_builder *builder, const struct size_atom *atom)
{
    struct builder *ops = &builder->builder;
    struct value *value = map_get(&builder->atoms, atom->id);
    if (value)
        return value;
    assert(atom->kind != SIZE_UNKNOWN);
    if (atom->kind == SIZE_INPUT) {
        value = builder->build_input
                    ? builder->build_input(ops, atom, builder->data)
                    : size_build_input(ops, atom, atom->value->block->arguments[atom->value->index]);
    } else if (atom->kind == SIZE_MINIMUM || atom->kind == SIZE_MAXIMUM) {
        value = size_builder_build(builder, atom->operands[0]);
        for (uint32_t i = 1; i < atom->operand_count; i++)
            value = build_binary(ops, atom->kind == SIZE_MINIMUM ? &arith_minsi_op : &arith_maxsi_op, value,
                                 size_builder_build(builder, atom->operands[i]));
    } else {
        value = build_division(builder, atom);
    }
    map_put(&ops->job->scratch, &builder->atoms, atom->id, value);
    return value;
}

static struct value *build_magnitude(struct size_builder *builder, struct value *value, bool is_nonnegative)
{
    struct builder *ops = &builder->builder;
    return is_nonnegative ? value
                          : build_binary(ops, &arith_maxsi_op, value,
                                         build_subi(ops, build_constant_size(builder, 0), value));
}

static struct size_check *add_check(struct size_builder *builder, struct size_check check)
{
    struct arena *scratch = &builder->builder.job->scratch;
    struct size_check *added = arena_copy(scratch, &check, sizeof check);
    VEC_PUSH(scratch, &builder->checks, added);
    return added;
}

/* Returns the check on the product, whose limit the caller lowers. */
static struct size_check *build_monomial(struct size_builder *builder, const struct size_monomial *monomial)
{
    struct builder *ops = &builder->builder;
    struct size_check *cached = map_get(&builder->monomials, monomial->id);
    if (cached)
        return cached;
    struct size_check product = {.value = build_atom(builder, monomial->atoms[0]),
                                 .limit = INT64_MAX,
                                 .is_nonnegative = monomial->atoms[0]->properties.is_nonnegative};
    for (uint32_t i = 1; i < monomial->degree; i++) {
        struct value *factor = build_atom(builder, monomial->atoms[i]);
        bool is_nonnegative = monomial->atoms[i]->properties.is_nonnegative;
        struct value *divisor = build_magnitude(builder, factor, is_nonnegative);
        divisor = build_binary(ops, &arith_maxui_op, divisor, build_constant_size(builder, 1));
        add_check(builder, product)->limit_value =
            build_binary(ops, &arith_divui_op, build_constant_size(builder, INT64_MAX), divisor);
        product.value = build_muli(ops, product.value, factor);
        product.is_nonnegative &= is_nonnegative;
    }
    cached = add_check(builder, product);
    map_put(&ops->job->scratch, &builder->monomials, monomial->id, cached);
    return cached;
}

struct value *size_builder_build(struct size_builder *builder, const struct size_expr *expr)
{
    assert(size_is_known_on_entry(expr));
    struct builder *ops = &builder->builder;
    struct value *sum = map_get(&builder->exprs, expr->id);
    if (sum)
        return sum;
    job_poll(ops->job);
    for (uint32_t i = 0; i < expr->term_count; i++) {
        int64_t coefficient = expr->terms[i].coefficient;
        struct size_check *product = build_monomial(builder, expr->terms[i].monomial);
        int64_t limit = (INT64_MAX - llabs(expr->constant)) / expr->term_count / llabs(coefficient);
        product->limit = limit < product->limit ? limit : product->limit;
        struct value *term = coefficient == 1
                                 ? product->value
                                 : build_muli(ops, product->value, build_constant_size(builder, coefficient));
        sum = sum ? build_addi(ops, sum, term) : term;
    }
    if (!sum)
        sum = build_index_constant(ops, expr->constant);
    else if (expr->constant)
        sum = build_addi(ops, sum, build_constant_size(builder, expr->constant));
    map_put(&ops->job->scratch, &builder->exprs, expr->id, sum);
    return sum;
}

void size_builder_check_overflow(struct size_builder *builder)
{
    struct builder *ops = &builder->builder;
    struct job *job = ops->job;
    struct value *condition = nullptr;
    for (uint32_t i = 0; i < builder->checks.count; i++) {
        const struct size_check *check = builder->checks.items[i];
        if (!check->limit_value && check->limit == INT64_MAX)
            continue;
        struct value *limit =
            check->limit_value ? check->limit_value : build_constant_size(builder, check->limit);
        struct value *fits =
            build_cmpi(ops, CMP_ULE, build_magnitude(builder, check->value, check->is_nonnegative), limit);
        condition = condition ? build_andi(ops, condition, fits) : fits;
    }
    builder->checks.count = 0;
    builder->monomials = (struct map){};
    if (!condition)
        return;
    struct op *assertion =
        build_simple_op(ops, job_find_op(job, str_from_text("cf.assert")), VALUES(condition), nullptr);
    op_set_attr(job, assertion, "msg",
                attr_get_string(job, str_from_text("a buffer size overflows the index type")));
}
