#include "core/passes/memory/arena_candidates.h"

#include "core/dialects/memref/memref.h"
#include "core/ir/buffer_roots.h"
#include "core/ir/data_layout.h"
#include "core/ir/effects.h"
#include "core/ir/region_branch.h"
#include "core/passes/memory/allocations.h"

/* The number of unconditional sizes with which a conditional one is compared. */
constexpr uint32_t MAX_REFERENCE_SIZE_COUNT = 16;

/* ---- Collection */

static const struct size_expr *get_packable_size(const struct packer *packer, const struct op *op)
{
    const struct type *type = op->results[0]->type;
    if (!allocation_is_replaceable(op) || type_is_memref(type->element) ||
        allocation_get_alignment(op) > ARENA_ALIGNMENT_BYTES ||
        data_layout_get_element(type->element).alignment > ARENA_ALIGNMENT_BYTES)
        return nullptr;
    const struct size_expr *size =
        buffer_get_size_bound(packer->job, packer->module->sizes, op->results[0], false);
    return size && (size->term_count || (size->constant > 0 && size->constant < MAX_ARENA_ITEM_BYTES))
               ? size
               : nullptr;
}

static void record_space(struct module_packer *module, const struct attr *space)
{
    for (uint32_t i = 0; i < module->space_count; i++)
        if (module->spaces[i] == space)
            return;
    if (module->space_count < MAX_SPACE_COUNT)
        module->spaces[module->space_count++] = space;
}

static struct allocation *find_allocation(const struct packer *packer, const struct value *buffer)
{
    const index_vec *slots = &packer->module->slots;
    uint32_t slot = buffer && buffer->id < slots->capacity ? slots->items[buffer->id] : 0;
    return slot && buffer->type->space == packer->space ? &packer->allocations.items[slot - 1] : nullptr;
}

static void collect_allocation(struct packer *packer, struct op *op, const struct size_expr *condition)
{
    struct job *job = packer->job;
    const struct value *buffer = op->results[0];
    record_space(packer->module, buffer->type->space);
    if (buffer->type->space != packer->space)
        return;
    const struct size_expr *size = get_packable_size(packer, op);
    const struct size_expr *estimate = size ? size : size_get_bytes(packer->module->sizes, buffer);
    VEC_PUSH(
        &job->scratch, &packer->allocations,
        (struct allocation){.op = op,
                            .size = size,
                            .condition = condition,
                            .range = {.size = arena_layout_get_nominal_size(estimate, ARENA_ALIGNMENT_BYTES),
                                      .start = packer->program_point,
                                      .end = UINT32_MAX}});
    TABLE_AT(&job->lists, &packer->module->slots, buffer->id) = packer->allocations.count;
}

static void collect_call(struct packer *packer, struct op *call)
{
    const struct call_node *callee = call_graph_get_node(packer->module->graph, call);
    uint64_t peak = callee && !packer->space ? packer->module->peaks[callee->index] : 0;
    if (peak)
        VEC_PUSH(
            &packer->job->scratch, &packer->allocations,
            (struct allocation){
                .op = call,
                .range = {.size = peak, .start = packer->program_point, .end = packer->program_point + 1}});
}

static const struct size_expr *get_loop_condition(const struct packer *packer, const struct op *loop,
                                                  const struct size_expr *outer)
{
    struct job *job = packer->job;
    if (!outer || loop_runs_at_least_once(loop))
        return outer;
    const struct size_expr *trip_count = size_get_trip_count(packer->module->sizes, loop);
    return size_is_known_on_entry(trip_count) ? size_min(job, outer, trip_count) : nullptr;
}

static void collect_regions(struct packer *packer, const struct op *parent,
                            const struct size_expr *condition);

static void collect_op(struct packer *packer, struct op *op, const struct size_expr *condition)
{
    struct allocation *freed = find_allocation(packer, allocation_get_freed_in_block(op));
    packer->program_point++;
    if (op_is(op, &memref_alloc_op)) {
        collect_allocation(packer, op, condition);
    } else if (freed) {
        freed->free = op;
        freed->range.end = packer->program_point;
    } else if (op_has_trait(op, OP_CALL)) {
        collect_call(packer, op);
    } else if (op_has_trait(op, OP_RETURN)) {
        for (uint32_t i = 0; i < op->operand_count && packer->allocations.count; i++) {
            const struct value *value = op_get_operand(op, i);
            struct allocation *returned =
                type_is_memref(value->type) ? find_allocation(packer, buffer_find_view_root(value)) : nullptr;
            if (returned)
                returned->is_returned = true;
        }
    } else if (op_is_sequential_loop(op)) {
        collect_regions(packer, op, get_loop_condition(packer, op, condition));
    } else if (op_has_exclusive_regions(op) && !op_has_trait(op, OP_ISOLATED | OP_PARALLEL) &&
               !op_runs_regions_asynchronously(op)) {
        collect_regions(packer, op, op->region_count > 1 ? nullptr : condition);
    }
}

static void collect_regions(struct packer *packer, const struct op *parent, const struct size_expr *condition)
{
    for (uint32_t r = 0; r < parent->region_count; r++) {
        FOR_EACH_BLOCK (block, &parent->regions[r]) {
            FOR_EACH_OP (op, block) {
                uint32_t first = packer->allocations.count, start = packer->program_point + 1;
                collect_op(packer, op, block == op_get_body(parent) ? condition : nullptr);
                for (uint32_t i = first; parent == packer->function && i < packer->allocations.count; i++) {
                    packer->allocations.items[i].outer_start = start;
                    packer->allocations.items[i].outer_end = packer->program_point + 1;
                }
            }
        }
    }
}

/* ---- Conditional temporaries */

bool size_may_precede_exit(const struct size_expr *size)
{
    return size->term_count ? !size->properties.has_scalar : size->constant <= MAX_BYTES_BEFORE_EXIT;
}

static void mark_allocations_after_exits(struct packer *packer)
{
    const struct op *cursor = nullptr;
    for (uint32_t i = 0; i < packer->allocations.count; i++) {
        struct allocation *allocation = &packer->allocations.items[i];
        if (!allocation->size)
            continue;
        if (!cursor)
            cursor = op_find_ancestor_in_block(allocation->op, op_get_body(packer->function));
        if (!cursor)
            return;
        if (size_may_precede_exit(allocation->size))
            continue;
        while (cursor != allocation->op && !op_itself_may_not_return(cursor))
            cursor = op_walk_next(cursor, packer->function);
        allocation->is_after_exit = cursor != allocation->op;
    }
}

bool allocation_is_unconditional(const struct packer *packer, const struct allocation *allocation)
{
    return allocation->size && allocation->condition == packer->module->one && !allocation->is_after_exit;
}

struct reference_sizes {
    const struct size_expr *items[MAX_REFERENCE_SIZE_COUNT];
    uint32_t count;
};

static bool is_covered(struct job *job, const struct reference_sizes *references,
                       const struct size_expr *size)
{
    for (uint32_t i = 0; i < references->count; i++)
        if (size_is_at_most(job, size, references->items[i]))
            return true;
    return false;
}

static void add_reference_size(struct job *job, struct reference_sizes *references,
                               const struct size_expr *size)
{
    if (is_covered(job, references, size))
        return;
    uint32_t count = 0;
    for (uint32_t i = 0; i < references->count; i++)
        if (!size_is_at_most(job, references->items[i], size))
            references->items[count++] = references->items[i];
    if (count < MAX_REFERENCE_SIZE_COUNT)
        references->items[count++] = size;
    references->count = count;
}

/* The arena is allocated on every path. So it includes a conditional temporary only if that is speculatable,
 * or no larger than a buffer that every path allocates, or with a size of 0 where its loop does not run. */
static void restrict_conditional_temporaries(struct packer *packer)
{
    struct job *job = packer->job;
    struct reference_sizes references = {};
    struct allocation *first = packer->allocations.items, *end = first + packer->allocations.count;
    for (const struct allocation *allocation = first; allocation < end; allocation++)
        if (allocation_is_unconditional(packer, allocation))
            add_reference_size(job, &references, allocation->size);
    add_reference_size(job, &references, size_from_constant(job, MAX_SPECULATED_BYTES));
    for (struct allocation *allocation = first; allocation < end; allocation++) {
        job_poll(job);
        if (allocation->size && !allocation_is_unconditional(packer, allocation) &&
            !is_covered(job, &references, allocation->size))
            allocation->size = allocation->is_after_exit || !size_get_constant(allocation->condition)
                                   ? nullptr
                                   : size_multiply(job, allocation->size, allocation->condition);
        packer->is_symbolic |= allocation->size && allocation->size->term_count;
    }
}

void packer_collect_allocations(struct packer *packer)
{
    collect_regions(packer, packer->function, packer->module->one);
    if (!packer->allocations.count)
        return;
    mark_allocations_after_exits(packer);
    restrict_conditional_temporaries(packer);
}
