/* bufd-pack-arena: packs a function's temporaries into one allocation for each memory space, the arena. A
 * temporary is allocated and freed in one block, so its live range is an interval in program order,
 * regardless of enclosing loops and branches. Dynamic sizes and offsets are computed on entry.
 *
 * A returned buffer that is allocated while the arena is live adds to the peak in any case. It is therefore
 * allocated at the start of the arena's live range, and temporaries that are freed before its original
 * allocation point reuse its memory.
 *
 * A private function that allocates nothing else takes its arena as an argument. The arena is then a
 * temporary of each caller. */
#include "core/dialects/func/func.h"
#include "core/dialects/memref/memref.h"
#include "core/ir/effects.h"
#include "core/ir/symbol_uses.h"
#include "core/ir/symbols.h"
#include "core/passes/memory/added_arguments.h"
#include "core/passes/memory/arena_candidates.h"
#include "core/passes/memory/memory_passes.h"

constexpr uint32_t MAX_ATTEMPT_COUNT = 6;
constexpr uint64_t NEGLIGIBLE_PEAK_BYTES = 4096;

struct pack_options {
    bool is_exhaustive;
};

/* ---- Selection */

static struct allocation *get_item_owner(const struct packer *packer, uint32_t index)
{
    return packer->layout.items.items[index].owner;
}

/* Starts a layout of the temporaries of at most `max_bytes`, and of the returned buffers that they may use.
 * The caller frees such a buffer through its base allocation. */
static void select_temporaries(struct packer *packer, uint64_t max_bytes, bool uses_results)
{
    struct job *job = packer->job;
    struct arena_layout *layout = &packer->layout;
    *layout = (struct arena_layout){
        .job = job, .alignment = ARENA_ALIGNMENT_BYTES, .effort = packer->module->effort};
    const struct block *entry = op_get_body(packer->function);
    uint32_t end = 0;
    for (uint32_t i = 0; i < packer->allocations.count; i++) {
        struct allocation *allocation = &packer->allocations.items[i];
        struct packed_item range = allocation->range;
        if (allocation->size && allocation->free && range.size <= max_bytes) {
            VEC_PUSH(&job->scratch, &layout->items,
                     (struct layout_item){allocation->size, range.start, range.end, .owner = allocation});
            end = range.end > end ? range.end : end;
        } else if (uses_results && allocation->is_returned && !allocation->free && !entry->next &&
                   allocation->op->block == entry && allocation_is_unconditional(packer, allocation) &&
                   layout->items.count) {
            VEC_PUSH(&job->scratch, &layout->results,
                     (struct layout_result){allocation->size, range.start, .owner = allocation});
        }
    }
    while (layout->results.count && VEC_LAST(&layout->results).start > end)
        layout->results.count--;
    arena_layout_assign_results(layout);
}

/* The function's nominal peak, without the gaps in the arena. The layout applies if `is_packed` is set. */
static uint64_t estimate_peak(struct packer *packer, bool is_packed)
{
    struct job *job = packer->job;
    const struct arena_layout *layout = &packer->layout;
    uint32_t count = packer->allocations.count;
    struct packed_item *ranges = ARENA_ARRAY(&job->scratch, struct packed_item, count + 1);
    for (uint32_t i = 0; i < count; i++)
        ranges[i] = packer->allocations.items[i].range;
    struct packed_item *arena = &ranges[count];
    for (uint32_t i = 0; is_packed && i < layout->items.count; i++) {
        const struct allocation *allocation = get_item_owner(packer, i);
        if (layout->packed[i].is_excluded)
            continue;
        arena->start = arena->start ? arena->start : allocation->outer_start;
        ranges[allocation - packer->allocations.items].is_excluded = true;
        uint32_t result = layout->packed[i].bin;
        uint32_t end =
            allocation->outer_end > allocation->range.end ? allocation->outer_end : allocation->range.end;
        if (result)
            ranges[(struct allocation *)layout->results.items[result - 1].owner - packer->allocations.items]
                .start = arena->start;
        else if (end > arena->end)
            arena->end = end;
    }
    arena->is_excluded = !arena->end;
    if (arena->end)
        arena->size = packing_compute_max_load(job, layout->packed, layout->items.count).bytes;
    return packing_compute_max_load(job, ranges, count + 1).bytes;
}

/* The arena lives longer than its temporaries, so it can overlap with allocations that they did not. The
 * largest temporaries then keep their own allocations. Returns false if no selection keeps the peak. */
static bool select_without_raising_peak(struct packer *packer, uint64_t peak)
{
    /* A nominal peak is only an estimate of the peak at run time. */
    uint64_t limit = peak + NEGLIGIBLE_PEAK_BYTES + (packer->is_symbolic ? peak / 4 : peak / 128);
    uint64_t max_bytes = UINT64_MAX;
    for (uint32_t attempt = 0; attempt < MAX_ATTEMPT_COUNT; attempt++) {
        select_temporaries(packer, max_bytes, !attempt);
        if (!packer->layout.items.count || estimate_peak(packer, true) <= limit)
            return packer->layout.items.count;
        max_bytes = 0;
        for (uint32_t i = 0; i < packer->layout.items.count; i++)
            max_bytes = packer->layout.packed[i].size > max_bytes ? packer->layout.packed[i].size : max_bytes;
        max_bytes >>= attempt + 1;
    }
    return false;
}

/* ---- Rewriting */

static struct value *allocate_bytes(struct size_builder *sizes, struct builder *builder,
                                    const struct size_expr *size, const struct attr *space)
{
    struct value *dynamic_size = size->term_count ? size_builder_build(sizes, size) : nullptr;
    return memref_build_alloc(builder, type_get_byte_buffer(builder->job, size_get_constant(size), space),
                              &dynamic_size, ARENA_ALIGNMENT_BYTES);
}

/* The arena lives until `last_free`; if that is not in the entry block, until each return. */
static void free_arena(struct packer *packer, struct value *arena, const struct op *last_free)
{
    struct job *job = packer->job;
    struct op *last = op_find_ancestor_in_block(last_free, op_get_body(packer->function));
    op_vec ends = last ? (op_vec){&last, 1, 1} : function_get_returns(job, packer->function);
    for (uint32_t i = 0; i < ends.count; i++) {
        struct builder builder =
            last ? builder_create_after(job, last) : builder_create_before(job, ends.items[i]);
        memref_build_dealloc(&builder, arena);
    }
}

static void replace_with_view(struct job *job, const struct allocation *allocation, struct value *bytes,
                              struct value *offset)
{
    struct op *alloc = allocation->op;
    struct builder builder = builder_create_before(job, alloc);
    builder.cause = alloc->cause ? alloc->cause : cause_create(job, CAUSE_EXPLICIT, site_from_op(alloc));
    struct value *view =
        memref_build_view(&builder, bytes, offset, alloc->results[0]->type,
                          op_get_operand_values(job, alloc, (struct range){0, alloc->operand_count}));
    if (allocation->free)
        op_erase(allocation->free);
    op_replace(alloc, &view);
}

/* Whether the callers can allocate the arena, which is the function's only allocation, around each call. */
static bool can_move_arena_to_callers(struct packer *packer, const struct op *start)
{
    struct module_packer *module = packer->module;
    const struct call_node *node = packer->node;
    if (!node->callers.count || node->is_recursive || packer->space || module->space_count > 1 ||
        !op_is(packer->function, &func_func_op) || symbol_is_public(packer->function))
        return false;
    for (uint32_t i = 0; i < packer->allocations.count; i++)
        if (!packer->allocations.items[i].is_packed)
            return false;
    for (uint32_t i = 0; i < node->callers.count; i++)
        if (!op_is(node->callers.items[i].op, &func_call_op) || !node->callers.items[i].caller)
            return false;
    bool is_safe = size_may_precede_exit(packer->layout.size);
    for (const struct op *op = start->previous; op && !is_safe; op = op->previous)
        if (op_may_not_return(op))
            return false;
    return !module->has_non_call_use[packer->function->id];
}

static struct value *move_arena_to_callers(struct packer *packer, const struct cause *cause)
{
    struct job *job = packer->job;
    const struct size_expr *size = packer->layout.size;
    for (uint32_t i = 0; i < packer->node->callers.count; i++) {
        struct op *call = packer->node->callers.items[i].op;
        struct size_builder sizes = size_builder_at_call(job, call);
        struct builder builder = sizes.builder;
        builder.cause = cause;
        struct value *arena = allocate_bytes(&sizes, &builder, size, nullptr);
        call_append_operands(job, call, &arena, 1);
        builder = builder_create_after(job, call);
        memref_build_dealloc(&builder, arena);
    }
    return function_append_workspace(job, packer->function,
                                     type_get_byte_buffer(job, size_get_constant(size), nullptr));
}

/* Builds every offset and size. A dynamic one is built on entry, where no argument has been freed. */
static struct size_builder build_sizes(struct packer *packer, const struct builder *start)
{
    struct job *job = packer->job;
    const struct arena_layout *layout = &packer->layout;
    struct size_builder sizes = size_builder_create_at_entry(job, packer->function);
    if (!packer->is_symbolic)
        sizes.builder.before = start->before;
    for (uint32_t i = 0; i < layout->items.count; i++) {
        const struct layout_item *item = &layout->items.items[i];
        if (item->offset)
            size_builder_build(&sizes, item->offset);
        if (item->result && layout->results.items[item->result - 1].size->term_count)
            size_builder_build(
                &sizes, size_align(job, layout->results.items[item->result - 1].size, layout->alignment));
    }
    if (layout->size->term_count)
        size_builder_build(&sizes, layout->size);
    size_builder_check_overflow(&sizes);
    return sizes;
}

static void replace_allocations(struct packer *packer, struct size_builder *sizes, struct value *arena)
{
    struct job *job = packer->job;
    const struct arena_layout *layout = &packer->layout;
    struct value *zero = size_builder_build(sizes, size_from_constant(job, 0));
    for (uint32_t i = 0; i < layout->items.count; i++) {
        const struct layout_item *item = &layout->items.items[i];
        const struct allocation *result =
            item->result ? layout->results.items[item->result - 1].owner : nullptr;
        if (item->offset)
            replace_with_view(job, item->owner, result ? result->bytes : arena,
                              size_builder_build(sizes, item->offset));
    }
    for (uint32_t i = 0; i < layout->results.count; i++) {
        const struct allocation *result = layout->results.items[i].owner;
        if (result->bytes)
            replace_with_view(job, result, result->bytes, zero);
    }
}

/* Returns whether the function allocates nothing any more. */
static bool apply_layout(struct packer *packer)
{
    struct job *job = packer->job;
    const struct arena_layout *layout = &packer->layout;
    const struct allocation *first = nullptr, *last = nullptr;
    uint32_t packed_count = 0;
    for (uint32_t i = 0; i < layout->items.count; i++) {
        struct allocation *allocation = get_item_owner(packer, i);
        allocation->is_packed = layout->items.items[i].offset != nullptr;
        packed_count += allocation->is_packed;
        first = first || !allocation->is_packed ? first : allocation;
        if (allocation->is_packed && !layout->items.items[i].result &&
            (!last || allocation->range.end > last->range.end))
            last = allocation;
    }
    if (!first)
        return false;
    struct block *entry = op_get_body(packer->function);
    struct op *anchor = op_find_ancestor_in_block(first->op, entry);
    struct builder start = builder_create_before(job, anchor ? anchor : entry->last);
    start.location = packer->function->location;
    start.cause = cause_create(job, CAUSE_ARENA, site_from_op(packer->function));
    bool is_argument = can_move_arena_to_callers(packer, start.before);
    /* A single temporary gains only if its size varies with an iteration, which prevents hoisting. */
    if (packed_count == 1 && last && !is_argument &&
        size_is_known_on_entry(size_get_bytes(packer->module->sizes, last->op->results[0])))
        return false;
    struct size_builder sizes = build_sizes(packer, &start);
    for (uint32_t i = 0; i < layout->items.count; i++) {
        uint32_t index = layout->items.items[i].result;
        struct allocation *result = index ? layout->results.items[index - 1].owner : nullptr;
        if (result && !result->bytes)
            result->bytes = allocate_bytes(&sizes, &start, size_align(job, result->size, layout->alignment),
                                           packer->space);
    }
    struct value *arena = is_argument ? move_arena_to_callers(packer, start.cause) : nullptr;
    if (last && !is_argument) {
        arena = allocate_bytes(&sizes, &start, layout->size, packer->space);
        free_arena(packer, arena, last->free);
    }
    replace_allocations(packer, &sizes, arena);
    return is_argument;
}

static void pack_space(struct module_packer *module, const struct call_node *node, const struct attr *space)
{
    struct packer packer = {
        .job = module->job, .module = module, .node = node, .function = node->function, .space = space};
    packer_collect_allocations(&packer);
    if (!packer.allocations.count)
        return;
    uint64_t peak = estimate_peak(&packer, false);
    if (select_without_raising_peak(&packer, peak)) {
        arena_layout_assign_offsets(&packer.layout);
        if (packer.layout.size && apply_layout(&packer))
            peak = 0;
    }
    if (!space)
        module->peaks[node->index] = peak < MAX_ARENA_ITEM_BYTES ? peak : MAX_ARENA_ITEM_BYTES;
}

static bool pack_arena(struct job *job, struct op *root, const void *data)
{
    const struct pack_options *options = data;
    struct module_packer module = {
        .job = job,
        .effort = options->is_exhaustive ? PACKING_EXHAUSTIVE : PACKING_SHORT_SEARCH,
        .sizes = analysis_get_sizes(job, root),
        .graph = call_graph_build(job, root),
        .one = size_from_constant(job, 1),
    };
    module.peaks = ARENA_ARRAY(&job->scratch, uint64_t, module.graph->count);
    for (uint32_t i = 0; i < module.graph->count; i++) {
        const struct call_node *node = &module.graph->nodes[i];
        if (node->body && node->callers.count && !module.has_non_call_use)
            module.has_non_call_use = find_symbols_with_non_call_uses(job, root);
        module.space_count = node->body ? 1 : 0;
        for (uint32_t k = 0; k < module.space_count; k++) {
            struct arena_mark mark = arena_get_mark(&job->scratch);
            pack_space(&module, node, module.spaces[k]);
            arena_release(&job->scratch, mark);
        }
    }
    return true;
}

static const struct pass_option option_table[] = {
    EXHAUSTIVE_OPTION(offsetof(struct pack_options, is_exhaustive)),
    {},
};

const struct pass_def pack_arena_pass = {
    .name = "bufd-pack-arena",
    .summary = "Pack each function's temporaries by lifetime into one allocation, after deallocation",
    .options = option_table,
    .options_size = sizeof(struct pack_options),
    .run = pack_arena,
};
