/* Properties of each tensor that do not depend on in-place decisions: which definition its contents come
 * from, which part of a buffer it covers, and whether it is read. */
#include "core/analysis/inplace/tensors.h"

#include "core/analysis/inplace/subsets.h"

void tensor_set_read_only(struct tensor_info *tensor, unsigned class_flags)
{
    assert(!tensor->class);
    tensor->is_read_only = true;
    tensor->class_flags |= class_flags;
}

static void define_tensor(struct function_analysis *state, struct tensor_info *tensor, uint32_t point)
{
    assert(!tensor->point && "a tensor is defined once");
    state->tensors_by_point.items[state->tensors_by_point.count++] = tensor_get_index(state, tensor);
    tensor->point = tensor->last_definition_point = tensor->storage_point = point;
}

static void inherit_storage_point(const struct function_analysis *state, struct tensor_info *tensor)
{
    FOR_EACH_SOURCE_OF (source, state, tensor)
        if (use_get_tensor(state, source)->storage_point < tensor->storage_point)
            tensor->storage_point = use_get_tensor(state, source)->storage_point;
}

void tensor_define_argument(struct function_analysis *state, struct tensor_info *tensor, uint32_t point,
                            bool is_whole)
{
    define_tensor(state, tensor, point);
    inherit_storage_point(state, tensor);
    if (is_whole)
        tensor->extent = 0;
}

static void inherit_contents(const struct function_analysis *state, struct tensor_info *tensor,
                             const struct op_info *info)
{
    tensor_index first = 0;
    uint32_t latest = 0;
    FOR_EACH_SOURCE_OF (source, state, tensor) {
        const struct tensor_info *from = use_get_tensor(state, source);
        if (!from->definition)
            continue;
        if (!first || get_tensor(state, from->definition)->point < get_tensor(state, first)->point)
            first = from->definition;
        if (from->last_definition_point > latest)
            latest = from->last_definition_point;
    }
    /* A call that need not return its operand may return new contents. */
    bool may_be_new = !first && op_has_trait(info->op, OP_CALL) && !tensor->equivalent_use;
    if (latest <= info->begin && !may_be_new) {
        tensor->definition = first;
        tensor->last_definition_point = latest;
    }
}

static void inherit_extent(struct function_analysis *state, struct tensor_info *tensor)
{
    const struct tensor_use *first_source = get_use(state, tensor->sources);
    const struct tensor_info *first = use_get_tensor(state, first_source);
    tensor_index extent = first->extent;
    subset_index within = first->enclosing_subset;
    bool is_reshaped = tensor->is_reshaped || first->is_reshaped, differs = tensor->is_partial;
    FOR_EACH_LINKED (source, state->uses, first_source->next_source, next_source) {
        const struct tensor_info *from = use_get_tensor(state, source);
        within = subset_find_common_ancestor(state, within, from->enclosing_subset);
        is_reshaped |= from->is_reshaped;
        differs |= from->extent != extent;
    }
    tensor->extent = differs ? tensor_get_index(state, tensor) : extent;
    tensor->is_reshaped = !differs && is_reshaped;
    if (!tensor->enclosing_subset)
        tensor->enclosing_subset = within;
}

void tensor_define_result(struct function_analysis *state, struct tensor_info *tensor,
                          const struct op_info *info)
{
    define_tensor(state, tensor, info->end);
    if (tensor->is_grouped) {
        tensor->storage_point = tensor_get_group_leader(state, tensor)->storage_point;
    } else if (tensor->sources) {
        inherit_extent(state, tensor);
        if (!tensor->is_written) {
            inherit_contents(state, tensor, info);
            inherit_storage_point(state, tensor);
        }
    } else if (!tensor->is_partial) {
        tensor->extent = 0;
    }
}

static void mark_source_read(struct function_analysis *state, struct tensor_use *source)
{
    struct tensor_info *pending = use_mark_read(state, source);
    if (pending)
        VEC_PUSH(state->arena, &state->read_worklist, pending);
}

static struct tensor_use *get_init_use(const struct function_analysis *state, const struct value *iter_arg)
{
    const struct block *body = value_get_block(iter_arg);
    const struct op_info *loop =
        &state->ops[state->analysis->op_numberings[block_get_parent_op(body)->id].index];
    return op_info_get_use(loop, loop->op->operand_count - (body->argument_count - iter_arg->index));
}

void tensor_propagate_read(struct function_analysis *state, struct tensor_info *tensor)
{
    for (;; tensor = VEC_POP(&state->read_worklist)) {
        if (tensor->forwards_init)
            mark_source_read(state, get_init_use(state, tensor->value));
        FOR_EACH_SOURCE_OF (source, state, tensor)
            if (!source->writes)
                mark_source_read(state, source);
        if (!state->read_worklist.count)
            return;
    }
}

void tensor_join_group(struct function_analysis *state, struct tensor_info *tensor, struct tensor_info *first)
{
    map_put(state->arena, &state->group_leaders, tensor_get_index(state, tensor), first);
    tensor->is_grouped = tensor->is_shared = first->is_shared = true;
    VEC_PUSH(state->arena, &state->grouped_tensors, tensor);
}

struct tensor_info *tensor_get_group_leader(const struct function_analysis *state, struct tensor_info *tensor)
{
    return tensor->is_grouped ? map_get(&state->group_leaders, tensor_get_index(state, tensor)) : tensor;
}
