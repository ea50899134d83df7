/* Builders of arith ops. They fold their operands, so that passes need not handle the trivial cases. */
#include "core/dialects/arith/fold.h"

#include <assert.h>

struct value *build_addi(struct builder *builder, struct value *left, struct value *right)
{
    return build_binary(builder, &arith_addi_op, left, right);
}

struct value *build_subi(struct builder *builder, struct value *left, struct value *right)
{
    return build_binary(builder, &arith_subi_op, left, right);
}

struct value *build_muli(struct builder *builder, struct value *left, struct value *right)
{
    return build_binary(builder, &arith_muli_op, left, right);
}

struct value *build_andi(struct builder *builder, struct value *left, struct value *right)
{
    return build_binary(builder, &arith_andi_op, left, right);
}

struct value *build_ori(struct builder *builder, struct value *left, struct value *right)
{
    return build_binary(builder, &arith_ori_op, left, right);
}

struct value *build_cmpi(struct builder *builder, enum int_predicate predicate, struct value *left,
                         struct value *right)
{
    assert(left->type == right->type);
    struct job *job = builder->job;
    struct value *folded = fold_int_compare(builder, &arith_cmpi_op, predicate, left, right);
    if (folded)
        return folded;
    struct op *op = build_simple_op(builder, &arith_cmpi_op, VALUES(left, right),
                                    type_transform_to_bool(job, left->type));
    op_set_attr(job, op, "predicate", attr_get_i64(job, predicate));
    return op->results[0];
}

struct value *build_select(struct builder *builder, struct value *condition, struct value *if_true,
                           struct value *if_false)
{
    assert(if_true->type == if_false->type);
    struct value *folded = fold_select(builder, condition, if_true, if_false);
    if (folded)
        return folded;
    return build_simple_op(builder, &arith_select_op, VALUES(condition, if_true, if_false), if_true->type)
        ->results[0];
}

struct fold_result build_folded_index_binary(struct builder *builder, const struct op_def *def,
                                             struct fold_result left, struct fold_result right)
{
    const struct int_semantics *semantics = def->data;
    int64_t a = fold_result_get_constant(left), b = fold_result_get_constant(right), result;
    if (a != DYNAMIC && b != DYNAMIC && int_evaluate(semantics->operation, 64, a, b, &result) &&
        result != DYNAMIC)
        return fold_result_from_constant(result);
    struct value *left_value = build_index_value(builder, left);
    return fold_result_from_value(build_binary(builder, def, left_value, build_index_value(builder, right)));
}

struct value *build_cast_to_index(struct builder *builder, struct value *integer)
{
    const struct type *index = type_get_index(builder->job);
    return integer->type == index
               ? integer
               : build_simple_op(builder, &arith_index_cast_op, &integer, 1, index)->results[0];
}
