/* Finds read-after-write conflicts.
 *
 * A write can conflict with a read only if it executes after the definition that the read expects and before
 * the read. Interval overlap therefore selects few candidate pairs, and each is then tested exactly. In the
 * worst case most candidates are not conflicts. To stay near-linear, each query has a pair limit, backed by a
 * limit for the function; once both are exhausted, the next candidate counts as a conflict. */
#include "core/analysis/inplace/conflicts.h"

#include "core/analysis/inplace/subsets.h"
#include "core/ir/region_branch.h"

constexpr uint32_t MAX_VIEW_CHAIN_LENGTH = 8;
constexpr uint32_t MIN_QUERY_PAIR_COUNT = 64;
constexpr uint32_t PAIR_COUNT_PER_INTERVAL = 4;

/* ---- Intervals of reads and writes */

void conflicts_add_read(const struct function_analysis *state, struct interval_allocator *allocator,
                        struct interval_tree *set, const struct tensor_use *read)
{
    struct point_range range = use_get_read_range(state, read);
    const struct block_info *gap = read->owner->block_info->gap;
    for (uint32_t seen = 0; gap && gap->gap_begin >= range.first && seen < MAX_GAP_COUNT;
         gap = gap->outer_gap, seen++) {
        if (gap->gap_loop && gap->gap_loop->begin > range.first)
            continue;
        interval_tree_insert(allocator, set,
                             (struct interval){.use = read, .first = gap->begin, .last = range.last});
        range.last = gap->gap_begin;
    }
    interval_tree_insert(allocator, set,
                         (struct interval){.use = read, .first = range.first, .last = range.last});
}

void conflicts_add_write(struct interval_allocator *allocator, struct interval_tree *set,
                         const struct tensor_use *write)
{
    struct point_range range = use_get_write_range(write);
    interval_tree_insert(allocator, set,
                         (struct interval){.use = write, .first = range.last, .last = range.last});
    if (range.first != range.last)
        interval_tree_insert(allocator, set,
                             (struct interval){.use = write, .first = range.first, .last = range.first});
}

/* ---- Pair limits */

void conflicts_begin_query(struct function_analysis *state, uint32_t size)
{
    state->query_pair_limit = MIN_QUERY_PAIR_COUNT + (uint64_t)PAIR_COUNT_PER_INTERVAL * size;
}

static bool consume_pair_limit(struct function_analysis *state)
{
    uint64_t *remaining = state->query_pair_limit ? &state->query_pair_limit : &state->function_pair_limit;
    if (!*remaining)
        return false;
    job_poll(state->job);
    --*remaining;
    return true;
}

/* ---- Execution order */

/* Whether control can reach `to` from `from`, in the same region, without passing `definition_point`. */
static bool is_block_reachable(struct function_analysis *state, struct block_info *from,
                               const struct block_info *to, uint32_t definition_point)
{
    const struct loop_info *loop = find_outermost_loop_after(to->loop, definition_point);
    uint32_t last = loop ? loop->end : to->end;
    state->block_worklist.count = 0;
    VEC_PUSH(state->arena, &state->block_worklist, from);
    from->last_search_id = ++state->search_count;
    while (state->block_worklist.count) {
        const struct block_info *block_info = VEC_POP(&state->block_worklist);
        if (cfg_dominates(block_info->cfg, to->cfg))
            return true;
        const struct op *terminator = block_info->block->last;
        for (uint32_t i = 0; terminator && i < terminator->successor_count; i++) {
            struct block_info *next = state->analysis->block_infos[op_get_successor(terminator, i)->id];
            if (!consume_pair_limit(state))
                return true;
            if (next->last_search_id == state->search_count || next->begin <= definition_point ||
                next->begin > last)
                continue;
            next->last_search_id = state->search_count;
            VEC_PUSH(state->arena, &state->block_worklist, next);
        }
    }
    return false;
}

/* `write` precedes `read` in program order. Returns false if no control-flow path leads from one to the
 * other. */
static bool may_execute_before(struct function_analysis *state, const struct op_info *write,
                               const struct op_info *read, uint32_t definition_point)
{
    struct block_info *from = write->block_info;
    while (from->end < read->begin && from->parent && from->parent->end < read->begin)
        from = from->parent->block_info;
    if (from->end > read->begin)
        return true;
    if (from->cfg) {
        const struct block_info *to = read->block_info;
        while (to->parent != from->parent)
            to = to->parent->block_info;
        if (to->block->region == from->block->region)
            return is_block_reachable(state, from, to, definition_point);
    }
    return !from->parent || !op_has_exclusive_regions(from->parent->op);
}

/* ---- Parts of a buffer */

static bool have_same_extent(const struct function_analysis *state, const struct tensor_use *a,
                             const struct tensor_use *b)
{
    return use_get_tensor(state, a)->extent == use_get_tensor(state, b)->extent;
}

/* Returns the slice that contains every element that `use` accesses, or 0. */
static subset_index get_accessed_subset(const struct function_analysis *state, const struct tensor_use *use,
                                        bool is_write)
{
    const struct op_info *info = use->owner;
    bool is_sliced = info->is_insertion ? is_write && use->is_subset_destination : use->is_subset_source;
    return is_sliced && info->subset ? info->subset : use_get_tensor(state, use)->enclosing_subset;
}

/* Returns the tensor that the tensor `index` is an unwritten view of, or 0. */
static tensor_index get_view_source(const struct function_analysis *state, tensor_index index)
{
    const struct tensor_info *tensor = get_tensor(state, index);
    if (!tensor->sources)
        return 0;
    const struct tensor_use *source = get_use(state, tensor->sources);
    bool is_view = !source->next_source && !source->writes && source->has_one_target &&
                   source->owner->op == tensor->value->op && !op_has_trait(source->owner->op, OP_CALL);
    return is_view ? source->tensor : 0;
}

/* Whether `tensor` is a view of `source`, or of a tensor that `source` is a cast or reshape of. */
static bool is_view_of(const struct function_analysis *state, tensor_index tensor, tensor_index source)
{
    for (uint32_t length = 0; length < MAX_VIEW_CHAIN_LENGTH && get_tensor(state, source)->equivalent_use &&
                              get_view_source(state, source);
         length++)
        source = get_view_source(state, source);
    for (uint32_t length = 0; length < 2 * MAX_VIEW_CHAIN_LENGTH && tensor;
         length++, tensor = get_view_source(state, tensor))
        if (tensor == source)
            return true;
    return false;
}

/* An insertion does not change its source if that already occupies the destination slice or has its own
 * buffer. */
static bool insertion_preserves_tensor(struct function_analysis *state, const struct tensor_use *write,
                                       tensor_index read)
{
    const struct op_info *info = write->owner;
    FOR_EACH_TENSOR_USE (use, info)
        if (use->is_subset_source && is_view_of(state, read, use->tensor))
            return info->subset ? subset_contains(state, info->subset,
                                                  use_get_tensor(state, use)->enclosing_subset, UINT32_MAX)
                                : have_same_extent(state, use, write);
    return false;
}

static bool access_disjoint_elements(struct function_analysis *state, const struct tensor_use *read,
                                     const struct tensor_use *write, uint32_t definition_point)
{
    if (write->is_subset_destination && insertion_preserves_tensor(state, write, read->tensor))
        return true;
    subset_index written = get_accessed_subset(state, write, true);
    if (!written)
        return false;
    const struct loop_info *loop =
        find_outermost_loop_after(write->owner->block_info->loop, definition_point);
    uint32_t invariant_before = loop ? loop->begin : UINT32_MAX;
    /* An insertion needs only those elements of its destination that it does not replace. */
    if (read->is_subset_destination && read->owner->subset &&
        subset_contains(state, read->owner->subset, use_get_tensor(state, write)->enclosing_subset,
                        invariant_before))
        return true;
    return subsets_are_disjoint(state, get_accessed_subset(state, read, false), written, invariant_before);
}

/* ---- Testing a pair */

/* Insertions without results in one block all update one shared output. */
static bool are_sibling_insertions(const struct tensor_use *read, const struct tensor_use *write)
{
    return read->is_subset_destination && write->is_subset_destination && !read->target && !write->target &&
           read->owner->block_info == write->owner->block_info;
}

static bool is_safe_within_op(const struct function_analysis *state, const struct tensor_use *read,
                              const struct tensor_use *write)
{
    if (!use_has_operand(write))
        return write->is_elementwise;
    return read == write ||
           (read->is_elementwise && write->is_elementwise && have_same_extent(state, read, write));
}

static bool conflicts_with_read(struct function_analysis *state, const struct tensor_use *read,
                                const struct tensor_use *write)
{
    tensor_index definition = use_get_expected_definition(state, read);
    if (read->reads_early_copy || (write->has_one_target && write->target == definition))
        return false;
    /* A free or an overwrite needs only the buffer, so only a free conflicts with it. */
    if (!write->frees && !(read->reads && (read->frees || use_get_tensor(state, read)->definition)))
        return false;
    uint32_t definition_point = get_tensor(state, definition)->point;
    const struct loop_info *loop = find_outermost_loop_after(read->owner->block_info->loop, definition_point);
    bool both_repeat = loop && write->owner->end >= loop->begin;
    if (!both_repeat && read->owner == write->owner && is_safe_within_op(state, read, write))
        return false;
    if (use_has_operand(write) && !write->frees &&
        (are_sibling_insertions(read, write) ||
         access_disjoint_elements(state, read, write, definition_point)))
        return false;
    return both_repeat || write->owner->end >= read->owner->begin ||
           may_execute_before(state, write->owner, read->owner, definition_point);
}

static bool conflicts_with_pin(struct function_analysis *state, const struct tensor_use *pin,
                               const struct tensor_use *write)
{
    if (pin == write)
        return false;
    if (pin->pin != PIN_EXCLUSIVE || !use_has_operand(write) || write->frees)
        return true;
    const struct loop_info *loop =
        find_outermost_loop_after(write->owner->block_info->loop, pin->owner->begin - 1);
    return !subsets_are_disjoint(state, use_get_tensor(state, pin)->enclosing_subset,
                                 get_accessed_subset(state, write, true), loop ? loop->begin : UINT32_MAX);
}

struct conflict_query {
    struct function_analysis *state;
    struct interval_tree others;
    const struct interval *read;
    const struct tensor_use *write;
};

static bool is_conflict(const struct conflict_query *query)
{
    if (!consume_pair_limit(query->state))
        return true;
    const struct interval *read = query->read;
    /* A write that memory_backed.c attributes to a tensor was already checked against that tensor's own
     * class. */
    const struct tensor_use *write = query->write;
    if (!use_has_operand(write) && write->tensor &&
        use_get_tensor(query->state, write)->class == use_get_tensor(query->state, read->use)->class)
        return false;
    return read->is_pin ? conflicts_with_pin(query->state, read->use, query->write)
                        : conflicts_with_read(query->state, read->use, query->write);
}

static bool test_read(const struct interval *read, void *data)
{
    struct conflict_query *query = data;
    query->read = read;
    return is_conflict(query);
}

static bool test_write(const struct interval *write, void *data)
{
    struct conflict_query *query = data;
    query->write = write->use;
    return is_conflict(query);
}

static bool search_writes(const struct interval *read, void *data)
{
    struct conflict_query *query = data;
    query->read = read;
    return interval_tree_find(query->others, read->first, read->last, test_write, query);
}

static bool search_reads(const struct interval *write, void *data)
{
    struct conflict_query *query = data;
    query->write = write->use;
    return interval_tree_find(query->others, write->first, write->last, test_read, query);
}

static bool describe_conflict(const struct conflict_query *query, struct out_of_place_reason *found)
{
    const struct tensor_use *read = query->read->use;
    tensor_index definition =
        query->read->is_pin ? read->tensor : use_get_expected_definition(query->state, read);
    *found = (struct out_of_place_reason){CAUSE_CONFLICT, definition, query->write, read};
    return true;
}

bool conflicts_find_between(struct function_analysis *state, struct interval_tree reads,
                            struct interval_tree writes, struct out_of_place_reason *found)
{
    if (!reads.count || !writes.count)
        return false;
    bool by_reads = reads.count < writes.count;
    struct conflict_query query = {.state = state, .others = by_reads ? writes : reads};
    return interval_tree_find(by_reads ? reads : writes, 0, query.others.root->subtree_last,
                              by_reads ? search_writes : search_reads, &query) &&
           describe_conflict(&query, found);
}

bool conflicts_find_for_write(struct function_analysis *state, struct interval_tree reads,
                              const struct tensor_use *write, struct out_of_place_reason *found)
{
    struct point_range range = use_get_write_range(write);
    struct conflict_query query = {.state = state, .write = write};
    return (interval_tree_find(reads, range.last, range.last, test_read, &query) ||
            (range.first != range.last &&
             interval_tree_find(reads, range.first, range.first, test_read, &query))) &&
           describe_conflict(&query, found);
}

bool conflicts_find_for_pin(struct function_analysis *state, const struct interval *pin,
                            struct interval_tree writes, struct out_of_place_reason *found)
{
    struct conflict_query query = {.state = state, .others = writes};
    return search_writes(pin, &query) && describe_conflict(&query, found);
}
