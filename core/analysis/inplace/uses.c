/* Translates an op's buffer model, region branches or callee summary into uses, and into alias edges from
 * uses to the tensors that would share their buffers. If one operand may alias several values, those form a
 * group that is always one class, so that no use has more than one target. */
#include "core/analysis/inplace/uses.h"

#include "core/analysis/inplace/concurrency.h"
#include "core/analysis/inplace/loops.h"
#include "core/analysis/inplace/memory.h"
#include "core/analysis/inplace/memory_backed.h"
#include "core/analysis/inplace/subsets.h"
#include "core/analysis/inplace/summary.h"
#include "core/analysis/inplace/tensors.h"
#include "core/ir/region_branch.h"

static void create_uses(struct function_analysis *state, struct op_info *info)
{
    const struct op *op = info->op;
    use_index next = state->use_count;
    for (uint32_t i = 0, count = op->operand_count; i < count; i++) {
        struct value *value = op_get_operand(op, i);
        if (!type_is_tensor(value->type))
            continue;
        struct tensor_info *tensor = tensor_get_or_create(state, value);
        state->uses[next] = (struct tensor_use){.owner = info,
                                                .operand_index = i,
                                                .tensor = tensor_get_index(state, tensor),
                                                .next = tensor->uses};
        tensor->uses = next++;
    }
    info->uses = &state->uses[state->use_count];
    info->use_count = next - state->use_count;
    state->use_count = next;
}

/* Returns null unless `values[index]` exists and is a tensor. */
static inline struct tensor_info *get_tensor_at(struct function_analysis *state, struct value *const *values,
                                                uint32_t count, uint32_t index)
{
    return index < count && type_is_tensor(values[index]->type) ? tensor_get_or_create(state, values[index])
                                                                : nullptr;
}

static inline struct tensor_info *get_result_tensor(struct function_analysis *state, const struct op *op,
                                                    uint32_t index)
{
    return get_tensor_at(state, op->results, op->result_count, index);
}

/* `target` may be null. `use->writes` must already be set. */
static inline void add_alias_edge(struct function_analysis *state, struct tensor_use *use,
                                  struct tensor_info *target, enum tensor_alias alias)
{
    if (!target)
        return;
    target->is_select = alias == ALIAS_SELECT && (target->is_select || !target->sources);
    if (use->writes)
        target->is_written = true;
    else
        target->has_unwritten_source = true;
    if (alias == ALIAS_RESHAPE)
        target->is_reshaped = true;
    if (alias == ALIAS_EQUIVALENT || alias == ALIAS_RESHAPE)
        target->equivalent_use = use_get_index(state, use);
    else if (alias == ALIAS_VIEW || alias == ALIAS_ANY)
        target->is_partial = true;
    use->target = tensor_get_index(state, target);
    use->has_one_target = true;
    use->next_source = target->sources;
    target->sources = use_get_index(state, use);
}

/* ---- Ops whose results may alias any operand */

struct alias_group {
    struct tensor_info *first;
    uint32_t size;
    bool read_only;
};

static void group_values(struct function_analysis *state, struct alias_group *group,
                         struct value *const *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        struct tensor_info *tensor = get_tensor_at(state, values, count, i);
        if (!tensor || tensor == group->first)
            continue;
        tensor->is_partial = true;
        if (group->read_only)
            tensor_set_read_only(tensor, CLASS_CONSTANT);
        if (group->first)
            tensor_join_group(state, tensor, group->first);
        else
            group->first = tensor;
        group->size++;
    }
}

static void add_group_alias_edge(struct function_analysis *state, struct tensor_use *use,
                                 const struct alias_group *group)
{
    add_alias_edge(state, use, group->first, ALIAS_ANY);
    use->has_one_target = group->size == 1;
    use->reads |= group->size > 1 && !use->writes;
}

static void describe_unknown(struct function_analysis *state, struct op_info *info)
{
    const struct op *op = info->op;
    struct alias_group group = {.read_only = true};
    group_values(state, &group, op->results, op->result_count);
    for (uint32_t i = 0; i < op->region_count; i++)
        if (op->regions[i].first)
            group_values(state, &group, op->regions[i].first->arguments,
                         op->regions[i].first->argument_count);
    for (uint32_t i = 0; i < op->successor_count; i++)
        group_values(state, &group, op_get_successor(op, i)->arguments,
                     op_get_successor(op, i)->argument_count);
    FOR_EACH_TENSOR_USE (use, info) {
        use->reads = use->writes = true;
        add_group_alias_edge(state, use, &group);
    }
}

/* ---- Control flow */

static void describe_branch(struct function_analysis *state, struct op_info *info)
{
    const struct op *op = info->op;
    for (uint32_t edge = 0; edge < op->successor_count; edge++) {
        const struct block *block = op_get_successor(op, edge);
        struct range passed = op->def->branch->get_operands(op, edge);
        for (uint32_t i = 0; i < passed.count; i++)
            if (type_is_tensor(op_get_operand(op, passed.first + i)->type))
                add_alias_edge(state, op_info_get_use(info, passed.first + i),
                               get_tensor_at(state, block->arguments, block->argument_count, i),
                               ALIAS_SELECT);
    }
    FOR_EACH_TENSOR_USE (use, info)
        use->reads = !use->target;
}

static void describe_yield(struct function_analysis *state, struct op_info *info)
{
    const struct op_info *owner = info->block_info->parent;
    bool is_return = op_has_trait(info->op, OP_RETURN);
    bool gives_results = !is_return && owner && owner->is_known && op_has_exclusive_regions(owner->op);
    if (is_return)
        VEC_PUSH(state->arena, &state->returns, info);
    FOR_EACH_TENSOR_USE (use, info) {
        use->reads = use->must_be_in_place = true;
        if (gives_results)
            add_alias_edge(state, use, get_result_tensor(state, owner->op, use->operand_index), ALIAS_SELECT);
    }
}

/* A loop result has the extent of its init operand only if every iteration yields a whole buffer. */
static void propagate_yielded_extents(struct function_analysis *state, const struct op_info *info)
{
    FOR_EACH_TENSOR_USE (use, info) {
        struct tensor_info *result = loops_get_iter_arg(state, use).result;
        if (result) {
            result->is_partial |= use_get_tensor(state, use)->extent != 0;
            result->is_reshaped |= use_get_tensor(state, use)->is_reshaped;
        }
    }
}

static bool has_positive_trip_count(const struct op *op)
{
    return op->def->get_trip_count && op->def->get_trip_count(op) > 0;
}

/* Writes to iter_args are not in the classes of the init operands, so the loop op counts as writing those. */
static void describe_loop(struct function_analysis *state, struct op_info *info, bool is_shared)
{
    const struct op *op = info->op;
    const struct block *body = op_get_body(op);
    bool is_while = !is_shared && op_is_while_like(op);
    uint32_t first = is_while ? 0 : op->operand_count - op->result_count;
    for (uint32_t i = 0; i < op->result_count; i++)
        get_result_tensor(state, op, i);
    FOR_EACH_TENSOR_USE (use, info) {
        uint32_t index = use->operand_index - first;
        use->reads = true;
        if (use->operand_index < first)
            continue;
        use->writes = true;
        use->pin = PIN_EXCLUSIVE;
        struct tensor_info *result = get_result_tensor(state, op, index);
        if (result && result->value->type == op_get_operand(op, use->operand_index)->type)
            add_alias_edge(state, use, result, ALIAS_EQUIVALENT);
        if (is_while || is_shared || !body || !has_positive_trip_count(op))
            continue;
        struct tensor_info *argument = get_tensor_at(state, body->arguments, body->argument_count,
                                                     body->argument_count - op->result_count + index);
        if (argument) {
            argument->forwards_init = true;
            use->reads = false;
        }
    }
}

/* ---- Calls */

static void describe_call_results(struct function_analysis *state, const struct op_info *info,
                                  const struct call_summary *summary)
{
    for (uint32_t i = 0; i < summary->result_count; i++) {
        const struct signature_entry *entry = &summary->entries[i];
        struct tensor_info *result = get_result_tensor(state, info->op, i);
        if (!result)
            continue;
        result->is_partial = !summary->is_final || (entry->flags & SIGNATURE_PARTIAL);
        result->is_reshaped = true;
        if (entry->group != i)
            tensor_join_group(state, result, get_result_tensor(state, info->op, entry->group));
        if (entry->flags & CLASS_CONSTANT)
            tensor_set_read_only(result, CLASS_CONSTANT);
        if (summary->is_final && entry->equivalent >= 0)
            result->equivalent_use = use_get_index(state, op_info_get_use(info, entry->equivalent));
        unsigned borrowed = entry->flags & (CLASS_FROM_GLOBAL | CLASS_FROM_BUFFER);
        if (borrowed & CLASS_FROM_BUFFER)
            result->is_borrowed = true;
        if (borrowed)
            memory_backed_add_tensor(state, (struct memory_backed_tensor){result, BINDING_NONE, borrowed});
    }
}

static void describe_call(struct function_analysis *state, struct op_info *info,
                          const struct call_summary *summary)
{
    describe_call_results(state, info, summary);
    FOR_EACH_TENSOR_USE (use, info) {
        const struct signature_entry *entry = summary_get_argument(summary, use->operand_index);
        use->reads = entry->flags & SIGNATURE_READ;
        use->writes = entry->flags & SIGNATURE_WRITTEN;
        use->frees = entry->flags & SIGNATURE_FREED;
        use->pin = entry->flags & CLASS_ESCAPES ? PIN_ESCAPED : use->writes ? PIN_EXCLUSIVE : PIN_NONE;
        struct tensor_info *result = get_result_tensor(state, info->op, entry->group);
        if (!result)
            continue;
        add_alias_edge(state, use, result, ALIAS_SELECT);
        result->is_select = false;
        use->has_one_target = !(summary->entries[entry->group].flags & SIGNATURE_SHARED);
        use->reads |= !use->has_one_target && !use->writes;
    }
}

/* ---- Ops with a buffer model */

static void describe_new_result(struct function_analysis *state, struct tensor_info *result,
                                const struct op_behaviour *behaviour)
{
    enum memory_binding binding = behaviour->binding;
    bool is_memory_backed = binding == BINDING_LOADS_GLOBAL || binding == BINDING_FROM_BUFFER ||
                            binding == BINDING_FROM_RESTRICT_BUFFER;
    if (behaviour->source == TENSOR_READ_ONLY ||
        (is_memory_backed && binding != BINDING_FROM_RESTRICT_BUFFER))
        tensor_set_read_only(result, CLASS_CONSTANT);
    if (behaviour->source == TENSOR_UNDEFINED)
        result->definition = 0;
    unsigned memory_kinds = binding == BINDING_LOADS_GLOBAL ? CLASS_FROM_GLOBAL : CLASS_FROM_BUFFER;
    if (is_memory_backed)
        memory_backed_add_tensor(state, (struct memory_backed_tensor){result, binding, memory_kinds});
}

static enum memory_binding describe_by_model(struct function_analysis *state, struct op_info *info)
{
    const struct op *op = info->op;
    VEC_RESERVE(state->arena, &state->behaviours, op->operand_count);
    struct op_behaviour behaviour = {.operands = state->behaviours.items};
    struct arena_mark mark = arena_get_mark(state->arena);
    op_get_buffer_behaviour(state->job, op, &behaviour);
    arena_release(state->arena, mark);
    bool has_relevant_regions = state->analysis->op_numberings[op->id].has_relevant_regions;
    struct alias_group group = {};
    FOR_EACH_TENSOR_USE (use, info)
        if (behaviour.operands[use->operand_index].alias == ALIAS_ANY && !group.first)
            group_values(state, &group, op->results, op->result_count);
    FOR_EACH_TENSOR_USE (use, info) {
        const struct operand_behaviour *operand_model = &behaviour.operands[use->operand_index];
        use->reads = access_reads(operand_model->access);
        use->writes = access_writes(operand_model->access);
        use->frees = operand_model->frees;
        use->must_be_in_place = operand_model->must_be_in_place || operand_model->frees;
        use->is_elementwise = operand_model->elementwise;
        if (behaviour.binding == BINDING_TO_BUFFER)
            use->pin = PIN_EXPOSED;
        else if (use->writes && has_relevant_regions)
            use->pin = PIN_NESTED;
        if (operand_model->alias != ALIAS_NONE && group.first)
            add_group_alias_edge(state, use, &group);
        else if (operand_model->alias != ALIAS_NONE)
            add_alias_edge(state, use, get_result_tensor(state, op, operand_model->result),
                           operand_model->alias);
    }
    if (op->def->buffer->subset != SUBSET_NONE)
        subset_describe_op(state, info);
    for (uint32_t i = 0; i < op->result_count; i++) {
        struct tensor_info *result = get_result_tensor(state, op, i);
        if (result && !result->sources && !op_has_exclusive_regions(op) &&
            !(result->is_grouped && tensor_get_group_leader(state, result)->sources))
            describe_new_result(state, result, &behaviour);
    }
    return behaviour.binding;
}

/* ---- Entry points */

static bool carries_tensors(const struct op *op)
{
    return op->def->buffer->shared_outputs || op_is_loop_like(op);
}

/* The results of an op with exclusive regions alias what its terminators yield, so an unknown terminator
 * makes them read-only. */
static void describe_unknown_yield(struct function_analysis *state, const struct op_info *info)
{
    const struct op_info *owner = info->block_info->parent;
    if (!owner || !op_has_trait(info->op, OP_TERMINATOR) || info->op->successor_count)
        return;
    FOR_EACH_TENSOR_USE (use, info) {
        struct tensor_info *result = get_result_tensor(state, owner->op, use->operand_index);
        if (result && op_has_exclusive_regions(owner->op))
            tensor_set_read_only(result, CLASS_CONSTANT);
    }
}

/* A use that only forwards its buffer counts as a read if its target is read: if the use were out of place,
 * its copy would read the buffer at that point. */
static void record_read(struct function_analysis *state, struct tensor_use *use)
{
    if (!use->reads && (use->writes || !use->target || !get_tensor(state, use->target)->is_read))
        return;
    struct tensor_info *forwarding = use_mark_read(state, use);
    if (forwarding)
        tensor_propagate_read(state, forwarding);
}

static void record_early_decision(struct function_analysis *state, struct tensor_use *use)
{
    /* MLIR cannot copy an unranked tensor, so it decides the views of one first. */
    bool is_unranked_view = use->target && !use->writes && use_get_tensor(state, use)->value->type->unranked;
    if (!use->must_be_in_place && !use->frees && !is_unranked_view)
        return;
    use->is_decided_early = true;
    state->has_free |= use->frees;
    bool is_required = use->must_be_in_place && !op_has_trait(use->owner->op, OP_TERMINATOR);
    VEC_PUSH(state->arena, is_required ? &state->required_uses : &state->preferred_uses, use);
}

static void record_uses(struct function_analysis *state, struct op_info *info)
{
    bool has_write = false, has_pin = false;
    FOR_EACH_TENSOR_USE (use, info) {
        record_read(state, use);
        record_early_decision(state, use);
        has_write |= use->writes || use->frees;
        has_pin |= use->pin != PIN_NONE;
    }
    info->has_write = has_write;
    info->has_pin = has_pin;
    if (has_pin || concurrency_may_be_asynchronous(info))
        concurrency_record_uses(state, info);
    if (op_has_trait(info->op, OP_TERMINATOR) && loops_get_terminated_loop(info)) {
        propagate_yielded_extents(state, info);
        VEC_PUSH(state->arena, &state->loop_terminators, info);
    }
}

void uses_describe_operands(struct function_analysis *state, struct op_info *info, bool has_memref_operand)
{
    const struct op *op = info->op;
    const struct call_summary *callee = nullptr;
    enum memory_binding binding = BINDING_NONE;
    create_uses(state, info);
    if (info->is_known && op_has_trait(op, OP_CALL))
        callee = summary_lookup(state->analysis, op);

    if (callee) {
        describe_call(state, info, callee);
    } else if (!info->is_known || op_has_trait(op, OP_CALL) || (op->successor_count && !op->def->branch)) {
        describe_unknown(state, info);
        describe_unknown_yield(state, info);
    } else if (op->successor_count) {
        describe_branch(state, info);
    } else if (op_has_trait(op, OP_TERMINATOR | OP_RETURN)) {
        describe_yield(state, info);
    } else if (carries_tensors(op)) {
        describe_loop(state, info, op->def->buffer->shared_outputs);
    } else if (info->use_count || values_contain_tensor(op->results, op->result_count)) {
        binding = describe_by_model(state, info);
    }
    if (info->use_count)
        record_uses(state, info);
    if (has_memref_operand || callee || binding == BINDING_STORES_GLOBAL ||
        !op_has_trait(op, OP_EFFECTS_LISTED))
        memory_record_writes(state, info, binding, callee);
}

static void describe_parameter(const struct function_analysis *state, const struct op *function,
                               struct tensor_info *argument)
{
    const struct inplace_options *options = &state->analysis->options;
    bool is_declared = argument_is_read_only(function, argument->value->index);
    argument->is_read_only_by_option = !is_declared && options->is_read_only &&
                                       options->is_read_only(function, argument->value->index, options->data);
    argument->class_flags |= CLASS_ARGUMENT;
    if (is_declared || argument->is_read_only_by_option)
        tensor_set_read_only(argument, 0);
}

void uses_describe_arguments(struct function_analysis *state, const struct block_info *block_info)
{
    const struct block *block = block_info->block;
    const struct op *owner = block_get_parent_op(block);
    bool is_entry = block == block->region->first;
    for (uint32_t i = 0; i < block->argument_count; i++) {
        struct tensor_info *argument = get_tensor_at(state, block->arguments, block->argument_count, i);
        if (!argument)
            continue;
        bool is_known =
            block_info->parent ? block_info->parent->is_known : op_is_known(state->analysis, owner);
        bool is_own = is_known && is_entry && (op_has_trait(owner, OP_FUNCTION) || carries_tensors(owner));
        tensor_define_argument(state, argument, block_info->begin, is_own);
        if (!is_known || (is_entry && !is_own))
            tensor_set_read_only(argument, CLASS_CONSTANT);
        else if (is_entry && op_has_trait(owner, OP_FUNCTION))
            describe_parameter(state, owner, argument);
    }
}

/* A shared output that is not the destination of an insertion must keep its initial contents. */
static void protect_shared_outputs(struct function_analysis *state, const struct op *op)
{
    const struct block *body = op_get_body(op);
    for (uint32_t i = 0; body && i < body->argument_count; i++) {
        struct tensor_info *argument = get_tensor_at(state, body->arguments, body->argument_count, i);
        if (argument && !argument->is_inserted_into)
            tensor_set_read_only(argument, 0);
        else if (argument)
            concurrency_check_shared_output(state, argument);
    }
}

/* A pin is needed only if another write of the op, or a write in its regions, could conflict with it. */
static void remove_unneeded_pins(const struct function_analysis *state, const struct op_info *info)
{
    if (state->last_write_point > info->begin)
        return;
    uint32_t write_count = 0;
    FOR_EACH_TENSOR_USE (use, info)
        write_count += use->writes || use->frees;
    FOR_EACH_TENSOR_USE (use, info)
        if (use->pin == PIN_NESTED || (use->pin == PIN_EXCLUSIVE && write_count == 1))
            use->pin = PIN_NONE;
}

void uses_describe_results(struct function_analysis *state, struct op_info *info)
{
    const struct op *op = info->op;
    if (info->has_pin)
        remove_unneeded_pins(state, info);
    if (info->has_write)
        state->last_write_point = info->end;
    bool may_be_pinned = false;
    if (info->is_known && op->region_count && carries_tensors(op)) {
        if (op->def->buffer->shared_outputs)
            protect_shared_outputs(state, op);
        /* Loop results are not in the classes of the iter_args, so they do not inherit the pins on those. */
        may_be_pinned = concurrency_pins_outlive_loop(state, info);
    }
    for (uint32_t i = 0; i < op->result_count; i++) {
        struct tensor_info *result = get_result_tensor(state, op, i);
        if (!result)
            continue;
        tensor_define_result(state, result, info);
        if (may_be_pinned)
            tensor_set_read_only(result, CLASS_CONSTANT);
    }
}
