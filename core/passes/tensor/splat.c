/* The search only crosses ops that move elements without changing them. An iter_arg therefore adds no new
 * element value, and it suffices to visit the loop's init and yielded operands. */
#include "core/passes/tensor/splat.h"

#include "core/dialects/arith/arith.h"
#include "core/dialects/linalg/linalg.h"
#include "core/dialects/tensor/tensor.h"
#include "core/ir/region_branch.h"
#include "core/passes/utils/aliasing_operand.h"

constexpr uint32_t MAX_VISIT_COUNT = 16;

struct iter_arg_list {
    const struct value *argument;
    const struct iter_arg_list *outer;
};

struct splat_search {
    struct job *job;
    struct splat found;
    uint32_t visit_count;
};

bool only_moves_elements(const struct op *op)
{
    if (op->operand_count != 2 || op->result_count != 1 ||
        type_get_element(op_get_operand(op, 0)->type) != type_get_element(op_get_operand(op, 1)->type))
        return false;
    if (op_is(op, &linalg_transpose_op) || op_is(op, &linalg_broadcast_op) || op_is(op, &linalg_copy_op))
        return true;
    const struct block *body =
        op_is(op, &linalg_generic_op) || op_is(op, &linalg_map_op) ? op_get_body(op) : nullptr;
    return body && body->first == body->last && op_get_operand(body->first, 0) == body->arguments[0];
}

static bool merge_splat(struct splat_search *search, struct splat other)
{
    if (!splat_is_defined(search->found))
        search->found = other;
    return splat_is_defined(other) && search->found.value == other.value &&
           search->found.constant == other.constant;
}

/* Inside a loop `scalar` must be a constant, because any other value may differ between iterations. */
static bool merge_scalar(struct splat_search *search, struct value *scalar,
                         const struct iter_arg_list *iter_args)
{
    const struct attr *constant = value_get_constant(scalar);
    return merge_splat(search, constant || iter_args ? (struct splat){.constant = constant}
                                                     : (struct splat){.value = scalar});
}

static bool contains_iter_arg(const struct value *argument, const struct iter_arg_list *iter_args)
{
    while (iter_args && iter_args->argument != argument)
        iter_args = iter_args->outer;
    return iter_args != nullptr;
}

static bool visit_tensor(struct splat_search *search, const struct value *tensor,
                         const struct iter_arg_list *iter_args)
{
    const struct op *op = tensor->op;
    if (!op || ++search->visit_count > MAX_VISIT_COUNT)
        return !op && contains_iter_arg(tensor, iter_args);
    if (op_is_empty_tensor(op))
        return true;
    if (value_get_constant(tensor))
        return merge_splat(search,
                           (struct splat){.constant = attr_get_splat_value(value_get_constant(tensor))});
    if (op_is(op, &linalg_fill_op) || op_is(op, &tensor_splat_op))
        return op_get_operand(op, 0)->type == tensor->type->element &&
               merge_scalar(search, op_get_operand(op, 0), iter_args);
    if (op_is(op, &tensor_insert_slice_op))
        return visit_tensor(search, op_get_operand(op, 0), iter_args) &&
               visit_tensor(search, op_get_operand(op, 1), iter_args);
    if (op_is_for_like(op) && !op_get_body(op)->next) {
        struct iter_arg_list inner = {loop_get_tied_iter_arg(op, tensor->index), iter_args};
        return visit_tensor(search, loop_get_tied_init(op, tensor->index)->value, iter_args) &&
               visit_tensor(search, loop_get_tied_yield(op, tensor->index)->value, &inner);
    }
    if (op->region_count)
        return only_moves_elements(op) && type_is_tensor(op_get_operand(op, 0)->type) &&
               visit_tensor(search, op_get_operand(op, 0), iter_args) &&
               get_aliasing_operand(search->job, tensor).kind == ALIASING_OVERWRITE;
    struct aliasing_operand aliasing = get_aliasing_operand(search->job, tensor);
    return aliasing_is_view(aliasing) && aliasing.source->value->type->element == tensor->type->element &&
           visit_tensor(search, aliasing.source->value, iter_args);
}

bool match_splat(struct job *job, const struct value *tensor, struct splat *splat)
{
    struct splat_search search = {.job = job};
    if (!is_plain_tensor(tensor->type) || !visit_tensor(&search, tensor, nullptr))
        return false;
    *splat = search.found;
    return !splat_is_defined(*splat) ||
           type_matches(tensor->type->element,
                        TYPES_IN_SCALAR | TYPES_OF_SIGNLESS | TYPES_OF_INDEX | TYPES_OF_FLOAT);
}

struct value *build_splat_element(struct builder *builder, struct splat splat)
{
    return splat.value ? splat.value : build_constant(builder, splat.constant);
}
