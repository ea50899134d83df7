/* Decides for each operand whether it is in place. A decision is final. Since no class contains a conflict,
 * only the read-write pairs that a decision would bring into one class are tested. */
#include "core/analysis/inplace/decisions.h"

#include "core/analysis/inplace/alias_classes.h"
#include "core/analysis/inplace/concurrency.h"
#include "core/analysis/inplace/conflicts.h"
#include "core/analysis/inplace/decision_order.h"
#include "core/analysis/inplace/memory.h"
#include "core/analysis/inplace/tensors.h"

constexpr uint64_t MIN_FUNCTION_PAIR_COUNT = 1 << 18;
constexpr uint64_t PAIR_COUNT_PER_USE = 64;
constexpr uint32_t MAX_CHAIN_LENGTH = 64;
constexpr uint32_t MAX_EARLY_COPY_COUNT = 64;

/* The class that would result if `use` were in place. */
struct candidate {
    struct tensor_use *use;
    struct alias_class *classes[2]; /* of its tensor and of its target; they may be equal */
    const struct interval *pin;     /* null if there is no pin */
    unsigned flags;                 /* a mask of enum class_flag */
};

/* `pin` is the storage for `candidate.pin`. */
static struct candidate create_candidate(struct function_analysis *state, struct tensor_use *use,
                                         struct interval *pin)
{
    struct candidate candidate = {.use = use, .classes = {use_get_class(state, use)}};
    candidate.classes[1] =
        use->target ? alias_class_get(state, get_tensor(state, use->target)) : candidate.classes[0];
    candidate.flags = candidate.classes[0]->flags | candidate.classes[1]->flags;
    if (use->writes && use->owner->block_info->parallel_begin)
        candidate.flags |= concurrency_get_write_flags(state, use);
    if (use->writes && use->must_be_in_place)
        candidate.flags |= CLASS_HAS_REQUIRED_WRITE;
    if (use->pin != PIN_NONE) {
        bool escapes = false;
        *pin = memory_get_pin_interval(state, use, &escapes);
        candidate.pin = pin;
        candidate.flags |= escapes ? CLASS_ESCAPES : 0;
    }
    return candidate;
}

/* Returns any write of the class that `candidate` would create, or null. */
static const struct tensor_use *find_any_write(const struct function_analysis *state,
                                               const struct candidate *candidate)
{
    if (candidate->use->writes)
        return candidate->use;
    use_index write =
        candidate->classes[0]->write ? candidate->classes[0]->write : candidate->classes[1]->write;
    return write ? get_use(state, write) : nullptr;
}

/* ---- Conflicts. The ranges of the classes select the queries that their intervals must answer. */

static bool ranges_overlap(struct point_range a, struct point_range b)
{
    return a.first <= b.last && b.first <= a.last;
}

static bool write_may_conflict(const struct tensor_use *use, const struct alias_class *class)
{
    if (!use->writes && !use->frees)
        return false;
    /* Only a read of a result starts at the end of its op, and the write that defines it is no conflict. */
    const struct op_info *info = use->owner;
    if (class->read_range.first == info->end && use->has_one_target && info->op->result_count == 1 &&
        !op_has_trait(info->op, OP_TERMINATOR))
        return false;
    return ranges_overlap(use_get_write_range(use), class->read_range);
}

static bool pin_may_conflict(const struct interval *pin, const struct alias_class *class)
{
    return pin && ranges_overlap((struct point_range){pin->first, pin->last}, class->write_range);
}

static bool classes_may_conflict(const struct alias_class *a, const struct alias_class *b)
{
    return a != b &&
           (ranges_overlap(a->read_range, b->write_range) || ranges_overlap(b->read_range, a->write_range));
}

static bool find_use_conflict(struct function_analysis *state, const struct candidate *candidate,
                              struct alias_class *class, struct out_of_place_reason *found)
{
    bool tests_write = write_may_conflict(candidate->use, class),
         tests_pin = pin_may_conflict(candidate->pin, class);
    if (!tests_write && !tests_pin)
        return false;
    struct interval_buffer buffer;
    const struct class_intervals *intervals = alias_class_get_temporary_intervals(state, class, &buffer);
    return (tests_write && conflicts_find_for_write(state, intervals->reads, candidate->use, found)) ||
           (tests_pin && conflicts_find_for_pin(state, candidate->pin, intervals->writes, found));
}

/* Classes only grow, so a conflict between two large classes is cached. */
static bool find_class_conflict(struct function_analysis *state, struct alias_class *first,
                                struct alias_class *second, struct out_of_place_reason *found)
{
    bool is_cached = first->size > MAX_SMALL_CLASS_SIZE && second->size > MAX_SMALL_CLASS_SIZE;
    uint64_t key = first->leader < second->leader ? map_make_key(first->leader, second->leader)
                                                  : map_make_key(second->leader, first->leader);
    const struct out_of_place_reason *known = is_cached ? map_get(&state->conflict_cache, key) : nullptr;
    if (known && !known->read->reads_early_copy) {
        *found = *known;
        return true;
    }
    struct interval_buffer buffers[2];
    const struct class_intervals *a = alias_class_get_temporary_intervals(state, first, &buffers[0]);
    const struct class_intervals *b = alias_class_get_temporary_intervals(state, second, &buffers[1]);
    if (!conflicts_find_between(state, a->reads, b->writes, found) &&
        !conflicts_find_between(state, b->reads, a->writes, found) &&
        !conflicts_find_between(state, a->reads, b->frees, found) &&
        !conflicts_find_between(state, b->reads, a->frees, found))
        return false;
    if (is_cached)
        map_put(state->arena, &state->conflict_cache, key, arena_copy(state->arena, found, sizeof *found));
    return true;
}

static bool find_conflict(struct function_analysis *state, const struct candidate *candidate,
                          struct out_of_place_reason *found)
{
    struct alias_class *a = candidate->classes[0], *b = candidate->classes[1];
    conflicts_begin_query(state, a == b ? 0 : a->size < b->size ? a->size : b->size);
    return find_use_conflict(state, candidate, a, found) ||
           (a != b && find_use_conflict(state, candidate, b, found)) ||
           (classes_may_conflict(a, b) && find_class_conflict(state, a, b, found));
}

/* ---- Decisions */

/* Follows views and updates back, as long as there is only one source. */
static const struct tensor_info *find_chain_start(const struct function_analysis *state,
                                                  const struct tensor_info *tensor)
{
    for (uint32_t length = 0;
         length < MAX_CHAIN_LENGTH && tensor->sources && !get_use(state, tensor->sources)->next_source;
         length++)
        tensor = use_get_tensor(state, get_use(state, tensor->sources));
    return tensor;
}

static bool may_be_memory_backed(const struct function_analysis *state, const struct tensor_info *tensor)
{
    if (!state->memory_backed_tensors.count)
        return false;
    tensor = find_chain_start(state, tensor);
    return tensor->sources || tensor->is_shared;
}

/* Parallel writes that no tensor reads are kept in place if they may be meant for a memref. */
static bool has_race(const struct function_analysis *state, const struct tensor_use *use, unsigned flags)
{
    bool may_target_memref =
        (flags & CLASS_HAS_PARALLEL_WRITE) &&
        ((flags & CLASS_HAS_REQUIRED_WRITE) || may_be_memory_backed(state, use_get_tensor(state, use)));
    return ((flags & CLASS_HAS_PARALLEL_WRITE) && ((flags & CLASS_READ) || !may_target_memref)) ||
           ((flags & CLASS_HAS_OVERLAPPING_TILES) && (flags & CLASS_HAS_INTERMEDIATE_WRITE));
}

static bool find_out_of_place_reason(struct function_analysis *state, const struct candidate *candidate,
                                     struct out_of_place_reason *found)
{
    const struct tensor_use *use = candidate->use, *write = find_any_write(state, candidate);
    if (!write)
        return (use->frees || (candidate->flags & CLASS_HAS_FREE)) && find_conflict(state, candidate, found);
    const struct alias_class *a = candidate->classes[0], *b = candidate->classes[1];
    tensor_index read_only = alias_class_select_read_only(state, a, b);
    if (!read_only && !(candidate->flags & CLASS_HAS_REQUIRED_WRITE))
        read_only = a->borrowed ? a->borrowed : b->borrowed;
    if (state->skips_analysis && use->writes && !use->must_be_in_place)
        *found = (struct out_of_place_reason){.kind = CAUSE_NO_ANALYSIS, .write = write};
    else if (read_only && get_tensor(state, read_only)->is_read_only_by_option &&
             find_conflict(state, candidate, found))
        return true;
    else if (read_only)
        *found =
            (struct out_of_place_reason){.kind = CAUSE_READ_ONLY, .definition = read_only, .write = write};
    else if (has_race(state, use, candidate->flags))
        *found =
            (struct out_of_place_reason){.kind = CAUSE_PARALLEL, .definition = use->tensor, .write = write};
    else
        return find_conflict(state, candidate, found);
    return true;
}

static void commit_in_place(struct function_analysis *state, const struct candidate *candidate)
{
    struct tensor_use *use = candidate->use;
    candidate->classes[0]->flags |= candidate->flags;
    alias_class_commit_use(state, use, candidate->pin);
    if (use->target)
        alias_class_merge(state, use_get_tensor(state, use), get_tensor(state, use->target));
}

static void decide_use(struct function_analysis *state, struct tensor_use *use)
{
    assert(!use->is_out_of_place && "a decision is final");
    job_poll(state->job);
    struct interval pin;
    struct candidate candidate = create_candidate(state, use, &pin);
    struct out_of_place_reason reason;
    /* An insertion without a result, or a free, would be lost if it applied to a copy. */
    bool is_unconditional =
        (use->is_subset_destination && !use->target) || (use->frees && use->must_be_in_place);
    if (is_unconditional || !find_out_of_place_reason(state, &candidate, &reason))
        commit_in_place(state, &candidate);
    else
        use_set_out_of_place(state, use, &reason);
}

/* Returns the first of `uses` that is out of place, or null. */
static const struct tensor_use *decide_uses(struct function_analysis *state, const use_vec *uses)
{
    const struct tensor_use *rejected = nullptr;
    for (uint32_t i = 0; i < uses->count; i++) {
        struct tensor_use *use = uses->items[i];
        if (use_needs_decision(use))
            decide_use(state, use);
        if (use->is_out_of_place && !rejected)
            rejected = use;
    }
    return rejected;
}

/* Whether `tensor` is a writable to_tensor, or derives from one through views and updates. */
static bool derives_from_writable_memref(const struct function_analysis *state,
                                         const struct tensor_info *tensor)
{
    tensor = find_chain_start(state, tensor);
    const struct op *op = tensor->value->op;
    return op && op->def->buffer && op->def->buffer->binding == BINDING_FROM_BUFFER &&
           op_get_attr(op, "writable");
}

/* A copy at `source` would divert a required write from its memref, so the conflicting reads of the same
 * tensor get the copies instead. */
static void copy_for_conflicting_reads(struct function_analysis *state, struct tensor_use *source)
{
    struct tensor_info *tensor = use_get_tensor(state, source);
    if (source->writes || !tensor->value->op || !derives_from_writable_memref(state, tensor))
        return;
    for (uint32_t count = 0; count < MAX_EARLY_COPY_COUNT; count++) {
        struct interval pin;
        struct candidate candidate = create_candidate(state, source, &pin);
        struct out_of_place_reason reason;
        if (!find_out_of_place_reason(state, &candidate, &reason) || reason.kind != CAUSE_CONFLICT)
            return;
        struct tensor_use *read = (struct tensor_use *)reason.read;
        if (read->tensor != source->tensor || read->leads_to_destination || read->must_be_in_place ||
            read->reads_early_copy)
            return;
        read->reads_early_copy = true;
        VEC_PUSH(state->arena, &state->protective_copies, (struct protective_copy){read, tensor, reason});
    }
}

/* A required write or a free must apply to the memref that its tensor comes from. So, under every heuristic,
 * the operands in between are decided before any that could conflict with them. */
static void decide_destination_chains(struct function_analysis *state)
{
    use_vec pending = {};
    for (uint32_t i = 0; i < state->required_uses.count; i++)
        if (state->required_uses.items[i]->writes || state->required_uses.items[i]->frees)
            VEC_PUSH(state->arena, &pending, state->required_uses.items[i]);
    while (pending.count) {
        const struct tensor_use *use = VEC_POP(&pending);
        if (use->is_out_of_place)
            continue;
        FOR_EACH_SOURCE_OF (source, state, use_get_tensor(state, use)) {
            if (source->leads_to_destination)
                continue;
            source->leads_to_destination = true;
            if (!source->is_decided_early) {
                copy_for_conflicting_reads(state, source);
                decide_use(state, source);
            }
            source->is_decided_early = true;
            VEC_PUSH(state->arena, &pending, source);
        }
    }
}

const struct tensor_use *decide_operands(struct function_analysis *state)
{
    state->function_pair_limit = MIN_FUNCTION_PAIR_COUNT + PAIR_COUNT_PER_USE * state->use_count;
    for (uint32_t i = 0; i < state->grouped_tensors.count; i++)
        alias_class_merge(state, state->grouped_tensors.items[i],
                          tensor_get_group_leader(state, state->grouped_tensors.items[i]));
    concurrency_add_pins(state);
    const struct tensor_use *rejected = decide_uses(state, &state->required_uses);
    decide_uses(state, &state->preferred_uses);
    if (state->memory_backed_tensors.count)
        decide_destination_chains(state);

    index_vec order = compute_decision_order(state);
    assert(order.count == state->ops_by_end.count);
    for (uint32_t i = 0; i < order.count; i++) {
        const struct op_info *info = &state->ops[order.items[i]];
        FOR_EACH_TENSOR_USE (use, info)
            if (use_needs_decision(use) && !use->is_decided_early)
                decide_use(state, use);
    }
    return rejected;
}
