#include "core/analysis/statistics/ops.h"

#include "core/ir/data_layout.h"
#include "core/ir/effects.h"
#include "core/ir/region_branch.h"
#include "core/ir/symbols.h"

const struct allocation UNKNOWN_ALLOCATION = {DYNAMIC, -1, nullptr};

const struct allocation *statistics_get_allocation(const struct statistics_state *state,
                                                   const struct value *buffer)
{
    return state->allocations[buffer->id] ? state->allocations[buffer->id] : &UNKNOWN_ALLOCATION;
}

const struct allocation *statistics_create_allocation(struct statistics_state *state, struct allocation key)
{
    return arena_copy(&state->job->scratch, &key, sizeof key);
}

bool statistics_join_allocation(struct statistics_state *state, const struct allocation **slot,
                                const struct allocation *other)
{
    const struct allocation *old = *slot;
    if (!old || old == other)
        *slot = other;
    else
        *slot = statistics_create_allocation(
            state, (struct allocation){old->bytes == other->bytes ? old->bytes : DYNAMIC, -1,
                                       old->formula == other->formula ? old->formula : nullptr});
    return old && (old->bytes != (*slot)->bytes || old->formula != (*slot)->formula);
}

static struct statistic get_memref_size(struct statistics_state *state, const struct value *buffer)
{
    const struct type *memref = buffer->type;
    struct statistic bytes = statistic_from_count(data_layout_get_element(memref->element).size);
    bytes.unknown |= memref->unranked;
    for (uint32_t i = 0; i < memref->rank; i++)
        bytes = statistic_multiply(state->job, bytes, statistic_from_count(memref->shape[i]));
    if (bytes.unknown && state->sizes)
        statistic_set_formula(state->job, &bytes, size_get_bytes(state->sizes, buffer));
    return bytes;
}

static const struct cause *get_op_cause(struct job *job, const struct op *op)
{
    return op->cause ? op->cause : cause_create(job, CAUSE_EXPLICIT, site_from_op(op));
}

/* Accounts for an op during which `extra` additional bytes are live. */
static void update_peak(struct statistics_state *state, struct byte_range extra,
                        const struct size_expr *extra_formula)
{
    struct job *job = state->job;
    struct peak *peak = &state->peak;
    struct byte_range total = byte_range_add(live_bytes_get_total(state->live), extra);
    state->allocation_count += extra.max > 0;
    if (total.min > state->live.min_peak)
        state->live.min_peak = total.min;
    const struct size_expr *formula =
        size_add(job, size_add(job, state->live.max_heap, state->live.max_stack), extra_formula);
    peak->formula = size_max(job, peak->formula, formula);
    if (peak->formula ? size_get_nominal(formula) > peak->nominal_bytes : total.max > peak->bytes) {
        peak->point = state->current.point_count;
        peak->nominal_bytes = size_get_nominal(formula);
    }
    peak->bytes = total.max > peak->bytes ? total.max : peak->bytes;
}

static struct allocation allocate_bytes(struct statistics_state *state, bool on_stack, struct statistic bytes)
{
    struct byte_range *storage = on_stack ? &state->live.stack : &state->live.heap;
    const struct size_expr **storage_formula = on_stack ? &state->live.max_stack : &state->live.max_heap;
    const struct size_expr *formula = state->sizes ? statistic_get_formula(state->job, bytes) : nullptr;
    struct byte_range size = {(int64_t)bytes.value, (int64_t)bytes.value};
    state->is_unbounded |= bytes.unknown;
    state->peak.is_loose |= bytes.is_bound;
    update_peak(state, size, formula);
    *storage = byte_range_add(*storage, size);
    *storage_formula = size_add(state->job, *storage_formula, formula);
    return (struct allocation){size.max, -1, formula};
}

static struct buffer_record *record_buffer(struct statistics_state *state, const struct value *buffer,
                                           struct allocation allocation, struct statistic execution_count)
{
    struct job *job = state->job;
    allocation.record = job->report.buffers.count;
    state->allocations[buffer->id] = statistics_create_allocation(state, allocation);
    struct buffer_record record = {
        .op = buffer->op,
        .function = state->current.name,
        .cause = get_op_cause(job, buffer->op),
        .bytes = get_memref_size(state, buffer),
        .execution_count = execution_count,
        .first_point = state->current.point_count,
        .last_point = UINT32_MAX,
    };
    if (record.bytes.unknown && state->sizes)
        record.unknown_reason = size_format_unknown_reason(job, size_get_bytes(state->sizes, buffer));
    VEC_PUSH(&job->arena, &job->report.buffers, record);
    return &VEC_LAST(&job->report.buffers);
}

static void record_allocation(struct statistics_state *state, const struct value *buffer, bool on_stack,
                              struct statistic execution_count)
{
    struct allocation allocation = allocate_bytes(state, on_stack, get_memref_size(state, buffer));
    record_buffer(state, buffer, allocation, execution_count)->on_stack = on_stack;
    if (!on_stack)
        statistic_add(state->job, &state->current.statistics.allocs, execution_count);
}

static struct buffer_record *get_buffer_record(const struct statistics_state *state,
                                               const struct allocation *allocation)
{
    return allocation->record >= 0 ? &state->job->report.buffers.items[allocation->record] : nullptr;
}

static void record_view(struct statistics_state *state, const struct value *view,
                        struct statistic execution_count)
{
    const struct operand *source = view->op->operands;
    while (!type_is_memref(source->value->type))
        source++;
    const struct allocation *allocation = state->allocations[view->id] =
        statistics_get_allocation(state, source->value);
    const struct buffer_record *record = get_buffer_record(state, allocation);
    if (!record || record->cause->kind != CAUSE_ARENA)
        return;
    struct buffer_record *part = record_buffer(state, view, *allocation, execution_count);
    part->in_arena = true;
    part->last_point = part->first_point;
}

static void record_select(struct statistics_state *state, const struct value *result)
{
    for (uint32_t i = 0; i < result->op->operand_count; i++)
        if (type_is_memref(op_get_operand(result->op, i)->type))
            statistics_join_allocation(state, &state->allocations[result->id],
                                       statistics_get_allocation(state, op_get_operand(result->op, i)));
}

/* An op with further operands or with results, such as bufferization.dealloc or memref.realloc, may or may
 * not free its operand. */
static void record_free(struct statistics_state *state, const struct operand *freed)
{
    const struct allocation *allocation = statistics_get_allocation(state, freed->value);
    bool is_certain = freed->op->operand_count == 1 && !freed->op->result_count;
    int64_t change = allocation->bytes == DYNAMIC ? INT64_MIN : -allocation->bytes;
    state->live.heap = byte_range_add(
        state->live.heap, (struct byte_range){change, is_certain && change != INT64_MIN ? change : 0});
    if (is_certain && allocation->formula)
        state->live.max_heap = size_subtract(state->job, state->live.max_heap, allocation->formula);
    else
        state->peak.is_loose = true;
    state->free_count++;
    /* A realloc may or may not allocate. */
    statistics_mark_unbounded(state, freed->op->result_count && type_is_memref(freed->op->results[0]->type));
    struct buffer_record *record = get_buffer_record(state, allocation);
    if (record && record->op->block == freed->op->block)
        record->last_point = state->current.point_count;
}

/* Clones count as copies, and so does an op whose body only yields its one input to its one output, with
 * equal indexing maps. */
static bool is_copy(const struct op *op)
{
    if (!op->operand_count || !type_is_memref(op_get_operand(op, 0)->type))
        return false;
    if (op_has_trait(op, OP_COPY))
        return true;
    if (op->result_count == 1 && type_is_memref(op->results[0]->type) && !op_has_trait(op, OP_CALL))
        return result_get_buffer_source(op->results[0]) == BUFFER_HEAP &&
               (operand_get_effects(op->operands) & EFFECT_READ);
    const struct block *body = op->operand_count == 2 && op->region_count == 1 ? op_get_body(op) : nullptr;
    if (!body || !body->first || body->first != body->last || body->first->operand_count != 1 ||
        !body->argument_count || op_get_operand(body->first, 0) != body->arguments[0] ||
        !op_has_payload_regions(op))
        return false;
    const struct attr *maps = op_get_attr(op, "indexing_maps");
    return maps ? maps->kind == ATTR_ARRAY && maps->count == 2 && maps->items[0] == maps->items[1]
                : !op->attr_count;
}

static void record_copy(struct statistics_state *state, const struct op *op, struct statistic execution_count)
{
    struct job *job = state->job;
    struct statistic bytes = get_memref_size(state, op_get_operand(op, 0));
    if (bytes.unknown && op->operand_count > 1 && type_is_memref(op_get_operand(op, 1)->type)) {
        struct statistic target_bytes = get_memref_size(state, op_get_operand(op, 1));
        if (!target_bytes.unknown || !bytes.formula || (target_bytes.formula && !target_bytes.is_bound))
            bytes = target_bytes;
    }
    VEC_PUSH(&job->arena, &job->report.copies,
             (struct copy_record){op, state->current.name, get_op_cause(job, op), bytes, execution_count});
    statistic_add(state->job, &state->current.statistics.copies, execution_count);
    statistic_add(state->job, &state->current.statistics.copied_bytes,
                  statistic_multiply(state->job, bytes, execution_count));
}

/* A function without a body returns new buffers. One with a layout may be a part of a larger allocation. */
static void record_external_results(struct statistics_state *state, const struct op *call)
{
    for (uint32_t i = 0; i < call->result_count; i++) {
        const struct value *result = call->results[i];
        if (!type_is_memref(result->type))
            continue;
        struct statistic bytes = get_memref_size(state, result);
        bytes.unknown |= result->type->layout != nullptr;
        state->allocations[result->id] =
            statistics_create_allocation(state, allocate_bytes(state, false, bytes));
    }
}

static const struct size_expr *translate_formula(const struct statistics_state *state, const struct op *call,
                                                 const struct size_expr *formula)
{
    return state->sizes
               ? size_get_upper_bound(state->job, size_translate_to_caller(state->sizes, call, formula))
               : nullptr;
}

void statistics_translate_to_caller(const struct statistics_state *state, const struct op *call,
                                    struct statistic *statistic)
{
    if (!statistic->formula)
        return;
    bool was_bound = statistic->is_bound;
    statistic_set_formula(state->job, statistic,
                          size_translate_to_caller(state->sizes, call, statistic->formula));
    statistic->is_bound |= was_bound;
}

static void record_call(struct statistics_state *state, const struct op *call,
                        struct statistic execution_count)
{
    const struct call_node *callee = call_graph_get_node(state->graph, call);
    if (callee)
        VEC_PUSH(&state->job->scratch, &state->calls,
                 (struct call_edge){state->node, callee, execution_count});
    const struct function_state *entry = callee ? &state->functions[callee->index] : nullptr;
    if (!entry || !callee->body)
        record_external_results(state, call);
    if (!entry || !entry->results)
        return;
    struct memory_statistics cost = entry->statistics;
    struct statistic *parts[] = {&cost.allocs, &cost.copies, &cost.copied_bytes, &cost.peak_bytes};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        statistics_translate_to_caller(state, call, parts[i]);
    statistics_add_totals(state->job, &state->current.statistics, &cost, execution_count);
    state->is_unbounded |= entry->is_unbounded;
    state->peak.is_loose |= cost.peak_bytes.is_bound;
    update_peak(state, (struct byte_range){entry->exit.min_peak, (int64_t)cost.peak_bytes.value},
                state->sizes ? statistic_get_formula(state->job, cost.peak_bytes) : nullptr);
    state->live.heap = byte_range_add(state->live.heap, entry->exit.heap);
    state->live.max_heap =
        size_add(state->job, state->live.max_heap, translate_formula(state, call, entry->exit.max_heap));
    for (uint32_t i = 0; i < call->result_count; i++) {
        const struct allocation *returned = entry->results[i];
        state->allocations[call->results[i]->id] =
            returned ? statistics_create_allocation(
                           state, (struct allocation){returned->bytes, -1,
                                                      translate_formula(state, call, returned->formula)})
                     : nullptr;
    }
}

/* Whether `op` may call a function without a call graph edge, possibly asynchronously. */
static bool is_indirect_call(const struct statistics_state *state, const struct op *op)
{
    if (op_has_trait(op, OP_EFFECTS_LISTED | OP_CALL | OP_TERMINATOR))
        return false;
    return (op->operand_count && op_get_operand(op, 0)->type->kind == TYPE_FUNCTION) ||
           function_resolve(state->job, op, op_get_attr(op, "callee"));
}

static void record_operands(struct statistics_state *state, const struct op *op)
{
    for (uint32_t i = 0; i < op->operand_count; i++) {
        if (!type_is_memref(op_get_operand(op, i)->type))
            continue;
        struct buffer_record *record =
            get_buffer_record(state, statistics_get_allocation(state, op_get_operand(op, i)));
        if (record && record->in_arena)
            record->last_point = state->current.point_count;
        if (operand_get_effects(&op->operands[i]) & EFFECT_FREE)
            record_free(state, &op->operands[i]);
    }
}

static void record_results(struct statistics_state *state, const struct op *op,
                           struct statistic execution_count)
{
    for (uint32_t i = 0; i < op->result_count; i++) {
        const struct value *result = op->results[i];
        enum buffer_source source =
            type_is_memref(result->type) ? result_get_buffer_source(result) : BUFFER_UNKNOWN;
        if (source == BUFFER_HEAP || source == BUFFER_STACK)
            record_allocation(state, result, source == BUFFER_STACK, execution_count);
        else if (source == BUFFER_VIEW)
            record_view(state, result, execution_count);
        else if (source == BUFFER_SELECT)
            record_select(state, result);
    }
}

void statistics_record_op(struct statistics_state *state, const struct op *op,
                          struct statistic execution_count)
{
    job_poll(state->job);
    if (op_has_trait(op, OP_CALL))
        record_call(state, op, execution_count);
    else
        record_results(state, op, execution_count);
    statistics_mark_unbounded(state, is_indirect_call(state, op));
    if (is_copy(op))
        record_copy(state, op, execution_count);
    record_operands(state, op);
    state->current.point_count++;
}
