#include "core/analysis/dependence.h"

#include "core/analysis/buffers/lifetime.h"
#include "core/analysis/cached_analyses.h"
#include "core/analysis/tensor_flow.h"
#include "core/ir/effects.h"
#include "core/ir/region_branch.h"
#include "core/ir/symbols.h"

enum event_kind {
    EVENT_READ,
    EVENT_WRITE, /* also a free, and any observable or unknown effect */
    EVENT_EXIT,  /* the op may not return */
    EVENT_KIND_COUNT,
};

/* A location is one of these, or MEMORY_FIRST_ALLOCATION plus the id of an allocation's result. */
enum memory_location : uint32_t {
    MEMORY_NONE,
    MEMORY_UNKNOWN,
    MEMORY_ALL, /* only as a key: the events of every location */
    MEMORY_FIRST_ALLOCATION,
};

/* The effects of an op, including its nested ops. */
struct op_summary {
    uint32_t locations[EVENT_KIND_COUNT];
    uint32_t ordinal; /* in an indexed block, from 1 and never decreasing; 0 until it is known */
    bool is_known, is_asynchronous;
    bool has_speculatability, is_speculatable; /* computed on demand */
};

struct event {
    uint32_t ordinal;
    const struct op *op;
};

typedef VEC(struct event) event_vec; /* sorted by ordinal */

struct dependences dependence_analyze(struct job *job, struct op *root)
{
    return (struct dependences){.job = job, .storage = analysis_get_storage(job, root)};
}

/* ---- Summaries */

/* The pointer is valid until the next call. */
static struct op_summary *get_entry(struct dependences *dependences, const struct op *op)
{
    struct job *job = dependences->job;
    /* Sizes the table once, with 25% extra capacity for the ops that the pass creates. */
    if (!dependences->summaries.items)
        (void)TABLE_AT(&job->lists, &dependences->summaries, (size_t)job->op_count + job->op_count / 4);
    return &TABLE_AT(&job->lists, &dependences->summaries, op->id);
}

static void add_location(struct op_summary *summary, enum event_kind kind, uint32_t location)
{
    uint32_t *known = &summary->locations[kind];
    if (location != MEMORY_NONE)
        *known = *known == MEMORY_NONE || *known == location ? location : MEMORY_UNKNOWN;
}

static void add_memref_accesses(struct op_summary *summary, const struct op *op)
{
    for (uint32_t i = 0; i < op->operand_count; i++) {
        unsigned effects = operand_get_effects(&op->operands[i]);
        if (!effects)
            continue;
        const struct value *root = buffer_find_view_root(op_get_operand(op, i));
        uint32_t location = buffer_is_allocation(root) ? MEMORY_FIRST_ALLOCATION + root->id : MEMORY_UNKNOWN;
        if (effects & EFFECT_READ)
            add_location(summary, EVENT_READ, location);
        if (effects & (EFFECT_WRITE | EFFECT_FREE | EFFECT_ESCAPE))
            add_location(summary, EVENT_WRITE, location);
    }
}

/* A write that must be in place, or a free, forces a copy of each alias that is still needed. */
constexpr unsigned COPY_FORCING_CONSTRAINTS = STORAGE_FIXED_DESTINATION | STORAGE_FREED;

struct tensor_accesses {
    const struct tensor_storage *storage;
    struct op_summary *summary;
};

/* Returns a mask of enum memory_effect. A tensor that is not pinned has none: the in-place analysis copies it
 * before a write becomes visible. */
static unsigned get_tensor_effects(const struct tensor_storage *storage, const struct value *tensor,
                                   struct operand_behaviour behaviour)
{
    unsigned constraints = storage_get_constraints(storage, tensor) & ~STORAGE_CONTIGUOUS;
    bool writes = (constraints & STORAGE_PINNED & ~STORAGE_MEMORY_SPACE) && access_writes(behaviour.access);
    /* A view reads its source if it is forced to be a copy. */
    bool may_be_copied = (constraints & COPY_FORCING_CONSTRAINTS) && behaviour.alias != ALIAS_NONE;
    bool reads = constraints && (behaviour.access != ACCESS_NONE || may_be_copied);
    return (reads ? EFFECT_READ : 0) | (writes ? EFFECT_WRITE : 0);
}

/* Like a view, a value that control flow forwards may have to be copied. */
static unsigned get_forwarding_effects(const struct tensor_storage *storage, const struct operand *operand)
{
    return operand && storage_get_constraints(storage, operand->value) & COPY_FORCING_CONSTRAINTS
               ? EFFECT_READ
               : 0;
}

static void add_forwarded_read(void *data, const struct operand *operand, const struct value *,
                               const struct value *)
{
    const struct tensor_accesses *accesses = data;
    if (get_forwarding_effects(accesses->storage, operand))
        add_location(accesses->summary, EVENT_READ, MEMORY_UNKNOWN);
}

static void add_tensor_access(void *data, const struct operand *operand, struct operand_behaviour behaviour)
{
    const struct tensor_accesses *accesses = data;
    unsigned effects = get_tensor_effects(accesses->storage, operand->value, behaviour);
    if (effects & EFFECT_READ)
        add_location(accesses->summary, EVENT_READ, MEMORY_UNKNOWN);
    if (effects & EFFECT_WRITE)
        add_location(accesses->summary, EVENT_WRITE, MEMORY_UNKNOWN);
}

static struct op_summary get_summary(struct dependences *dependences, const struct op *op);

/* Whether `op` itself has no event and no asynchronous region, by a test that most ops pass quickly. */
static inline bool is_trivially_pure(const struct dependences *dependences, const struct op *op)
{
    if ((op->def->traits & (OP_EFFECTS_LISTED | OP_OBSERVABLE | OP_CALL | OP_ASYNCHRONOUS)) !=
        OP_EFFECTS_LISTED)
        return false;
    if (op->region_count &&
        (op->region_count > 1 || !op_has_payload_regions(op) || op->regions->first != op->regions->last))
        return false;
    unsigned classes = 0;
    for (uint32_t i = 0; i < op->operand_count; i++)
        classes |= op_get_operand(op, i)->type->classes;
    return !(classes & TYPES_IN_MEMREF) &&
           (!(classes & TYPES_IN_TENSOR) || !dependences->storage.constraints ||
            !storage_get_op_constraints(&dependences->storage, op));
}

static void add_nested_effects(struct dependences *dependences, struct op_summary *summary,
                               const struct op *op)
{
    for (const struct op *inner = op_walk_next(op, op); inner;
         inner = inner->next ? inner->next : op_walk_skip(inner, op)) {
        if (!inner->region_count && is_trivially_pure(dependences, inner))
            continue;
        struct op_summary nested = get_summary(dependences, inner);
        for (enum event_kind kind = 0; kind < EVENT_KIND_COUNT; kind++)
            add_location(summary, kind, nested.locations[kind]);
        summary->is_asynchronous |= nested.is_asynchronous;
    }
}

/* Deallocation may replace a returned buffer by a clone, which reads it. */
static void add_returned_reads(const struct dependences *dependences, struct op_summary *summary,
                               const struct op *terminator)
{
    for (uint32_t i = 0; i < terminator->operand_count; i++) {
        const struct value *returned = op_get_operand(terminator, i);
        if (type_is_memref(returned->type)
                ? !buffer_is_allocation(buffer_find_view_root(returned))
                : get_tensor_effects(&dependences->storage, returned,
                                     (struct operand_behaviour){.access = ACCESS_READ}))
            add_location(summary, EVENT_READ, MEMORY_UNKNOWN);
    }
}

/* Callees are summarized first, so no summary depends on a missing one. A function with several blocks may
 * loop forever, and gets no summary. */
static void summarize_callees(struct dependences *dependences, const struct op *call)
{
    struct job *job = dependences->job;
    struct op *root = op_get_parent(call);
    while (op_get_parent(root))
        root = op_get_parent(root);
    dependences->has_callee_summaries = true;
    struct arena_mark mark = arena_get_mark(&job->scratch);
    const struct call_graph *graph = analysis_get_call_graph(job, root);
    for (const struct call_node *node = graph->nodes; node < graph->nodes + graph->count; node++) {
        if (!node->callers.count || !node->body || node->body->next || node->is_recursive)
            continue;
        struct op_summary summary = {.is_known = true};
        add_nested_effects(dependences, &summary, node->function);
        add_returned_reads(dependences, &summary, node->body->last);
        map_put(&job->lists, &dependences->callee_summaries, node->function->id,
                arena_copy(&job->lists, &summary, sizeof summary));
    }
    arena_release(&job->scratch, mark);
}

/* Returns null unless the callee's body determines the effects of `call`. */
static const struct op_summary *find_callee_summary(struct dependences *dependences, const struct op *call)
{
    const struct op *callee = call_get_callee(dependences->job, call);
    /* `is_independent` applies only within one function. */
    if (!callee || !op_get_body(callee) || dependences->is_independent)
        return nullptr;
    if (!dependences->has_callee_summaries)
        summarize_callees(dependences, call);
    return map_get(&dependences->callee_summaries, callee->id);
}

static struct op_summary summarize_own_effects(struct dependences *dependences, const struct op *op)
{
    struct job *job = dependences->job;
    const struct op_summary *called =
        op_has_trait(op, OP_CALL) ? find_callee_summary(dependences, op) : nullptr;
    if (called)
        return *called;
    unsigned effects = op_get_own_effects(op);
    struct op_summary summary = {
        .is_known = true,
        .is_asynchronous = op_runs_regions_asynchronously(op),
    };
    if (op_itself_may_not_return(op))
        add_location(&summary, EVENT_EXIT, MEMORY_UNKNOWN);
    if (dependences->is_independent && dependences->is_independent(op))
        return summary;
    /* A parallel insertion is observable only so that it stays alive: it writes just its loop's result. */
    bool is_observable = (effects & OP_HAS_OBSERVABLE_EFFECT) &&
                         !(op->def->buffer && op->def->buffer->subset == SUBSET_INSERT &&
                           op_has_trait(op, OP_EFFECTS_LISTED) && op_has_trait(op, OP_ALWAYS_RETURNS));
    if (is_observable || summary.is_asynchronous)
        add_location(&summary, EVENT_WRITE, MEMORY_UNKNOWN);
    else if (effects)
        add_memref_accesses(&summary, op);
    if (storage_get_op_constraints(&dependences->storage, op)) {
        struct tensor_accesses accesses = {&dependences->storage, &summary};
        struct arena_mark mark = arena_get_mark(&job->scratch);
        visit_tensor_flows(
            &(struct tensor_flow_visitor){job, add_forwarded_read, add_tensor_access, &accesses}, op);
        arena_release(&job->scratch, mark);
    }
    return summary;
}

static struct op_summary get_summary(struct dependences *dependences, const struct op *op)
{
    const struct op_summary *known = get_entry(dependences, op);
    if (known->is_known)
        return *known;
    job_poll(dependences->job);
    struct op_summary summary = is_trivially_pure(dependences, op) ? (struct op_summary){.is_known = true}
                                                                   : summarize_own_effects(dependences, op);
    if (op->region_count)
        add_nested_effects(dependences, &summary, op);
    struct op_summary *entry = &dependences->summaries.items[op->id];
    summary.ordinal = entry->ordinal;
    return *entry = summary;
}

static bool is_speculatable(struct dependences *dependences, const struct op *op)
{
    if (!op->region_count)
        return op_has_trait(op, OP_TERMINATOR) ? !op_get_own_effects(op) : op_itself_is_speculatable(op);
    if (!get_entry(dependences, op)->has_speculatability) {
        bool holds =
            op_has_trait(op, OP_TERMINATOR) ? !op_get_own_effects(op) : op_itself_is_speculatable(op);
        for (const struct op *inner = op_walk_next(op, op); holds && inner; inner = op_walk_skip(inner, op))
            holds = is_speculatable(dependences, inner);
        get_entry(dependences, op)->is_speculatable = holds;
        get_entry(dependences, op)->has_speculatability = true;
    }
    return get_entry(dependences, op)->is_speculatable;
}

/* ---- The index of a block */

static uint64_t get_event_key(const struct block *block, enum event_kind kind, uint32_t location)
{
    return map_make_key(block->id * EVENT_KIND_COUNT + kind, location);
}

/* The index of the first event at or after `ordinal`. */
static uint32_t find_event(const event_vec *events, uint32_t ordinal)
{
    uint32_t low = 0;
    for (uint32_t high = events->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (events->items[middle].ordinal < ordinal)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void insert_event(struct dependences *dependences, uint64_t key, struct event event)
{
    struct arena *arena = &dependences->job->lists;
    event_vec *events = map_get(&dependences->events, key);
    if (!events) {
        events = ARENA_NEW(arena, event_vec);
        map_put(arena, &dependences->events, key, events);
    }
    uint32_t index = find_event(events, event.ordinal + 1);
    VEC_PUSH(arena, events, event);
    memmove(&events->items[index + 1], &events->items[index], (events->count - 1 - index) * sizeof event);
    events->items[index] = event;
}

static void index_op(struct dependences *dependences, const struct op *op, uint32_t ordinal)
{
    struct op_summary summary = get_summary(dependences, op);
    get_entry(dependences, op)->ordinal = ordinal;
    for (enum event_kind kind = 0; kind < EVENT_KIND_COUNT; kind++) {
        if (summary.locations[kind] == MEMORY_NONE)
            continue;
        struct event event = {ordinal, op};
        insert_event(dependences, get_event_key(op->block, kind, summary.locations[kind]), event);
        insert_event(dependences, get_event_key(op->block, kind, MEMORY_ALL), event);
    }
}

static bool *get_indexed_flag(struct dependences *dependences, const struct block *block)
{
    return &TABLE_AT(&dependences->job->lists, &dependences->is_indexed, block->id);
}

/* An op that was added after its block was indexed has the ordinal of the next older one. */
static uint32_t get_ordinal(struct dependences *dependences, const struct op *op)
{
    if (!*get_indexed_flag(dependences, op->block)) {
        *get_indexed_flag(dependences, op->block) = true;
        uint32_t ordinal = 0;
        FOR_EACH_OP (each, op->block)
            index_op(dependences, each, ++ordinal);
    }
    const struct op *older = op;
    while (older && !get_entry(dependences, older)->ordinal)
        older = older->next;
    uint32_t ordinal = older ? get_entry(dependences, older)->ordinal : UINT32_MAX - 1;
    for (; op != older; op = op->next)
        get_entry(dependences, op)->ordinal = ordinal;
    return ordinal;
}

/* From `first` up to but not including `end`, which is null for the end of the block. */
struct op_range {
    const struct op *first, *end;
};

static bool has_listed_event(struct dependences *dependences, struct op_range range, enum event_kind kind,
                             uint32_t location)
{
    uint32_t low = get_ordinal(dependences, range.first);
    const event_vec *events =
        map_get(&dependences->events, get_event_key(range.first->block, kind, location));
    if (!events)
        return false;
    uint32_t high = range.end ? get_ordinal(dependences, range.end) : UINT32_MAX;
    for (uint32_t i = find_event(events, low); i < events->count && events->items[i].ordinal <= high; i++) {
        /* The list still has the events of ops that were moved or erased. */
        const struct op *op = events->items[i].op;
        if (!op->erased && op->block == range.first->block &&
            (op == range.first || op_is_before(range.first, op)) &&
            (!range.end || (op != range.end && op_is_before(op, range.end))))
            return true;
    }
    return false;
}

/* Whether the range has an event of that kind at a location that may overlap `location`. */
static bool has_event(struct dependences *dependences, struct op_range range, enum event_kind kind,
                      uint32_t location)
{
    if (location == MEMORY_NONE || range.first == range.end)
        return false;
    /* A short range is not worth the index of its whole block. */
    constexpr uint32_t MAX_SCANNED_OP_COUNT = 16;
    const struct op *op = range.first;
    for (uint32_t i = 0; !*get_indexed_flag(dependences, range.first->block) && i < MAX_SCANNED_OP_COUNT;
         i++) {
        uint32_t other = get_summary(dependences, op).locations[kind];
        if (other != MEMORY_NONE &&
            (other == location || other == MEMORY_UNKNOWN || location == MEMORY_UNKNOWN))
            return true;
        op = op->next;
        if (!op || op == range.end)
            return false;
    }
    if (location == MEMORY_UNKNOWN)
        return has_listed_event(dependences, range, kind, MEMORY_ALL);
    return has_listed_event(dependences, range, kind, location) ||
           has_listed_event(dependences, range, kind, MEMORY_UNKNOWN);
}

/* ---- Queries */

static bool has_conflict(struct dependences *dependences, struct op_range range, struct op_summary summary)
{
    uint32_t written = summary.locations[EVENT_WRITE];
    if (!written && !summary.locations[EVENT_READ] && !summary.locations[EVENT_EXIT])
        return false;
    /* An op that may not return determines whether the other op's writes execute. */
    return has_event(dependences, range, EVENT_WRITE, summary.locations[EVENT_READ]) ||
           has_event(dependences, range, EVENT_WRITE, summary.locations[EVENT_EXIT]) ||
           has_event(dependences, range, EVENT_WRITE, written) ||
           has_event(dependences, range, EVENT_READ, written) ||
           (written && has_event(dependences, range, EVENT_EXIT, MEMORY_UNKNOWN));
}

bool dependence_always_reaches(struct dependences *dependences, const struct op *first, const struct op *end)
{
    return !has_event(dependences, (struct op_range){first, end}, EVENT_EXIT, MEMORY_UNKNOWN);
}

bool dependence_may_access_memory(struct dependences *dependences, const struct op *first,
                                  const struct op *end)
{
    struct op_range range = {first, end};
    return has_event(dependences, range, EVENT_READ, MEMORY_UNKNOWN) ||
           has_event(dependences, range, EVENT_WRITE, MEMORY_UNKNOWN);
}

bool dependence_can_move_before(struct dependences *dependences, const struct op *op, const struct op *anchor)
{
    assert(op->block == anchor->block);
    if (op == anchor || op->next == anchor)
        return true;
    struct op_summary summary = get_summary(dependences, op);
    if (op_has_trait(op, OP_TERMINATOR) || summary.is_asynchronous)
        return false;
    if (op_is_before(op, anchor)) {
        /* An op that may not return guards all that follow it. */
        return !summary.locations[EVENT_EXIT] &&
               !has_conflict(dependences, (struct op_range){op->next, anchor}, summary);
    }
    return !has_conflict(dependences, (struct op_range){anchor, op}, summary) &&
           (is_speculatable(dependences, op) || dependence_always_reaches(dependences, anchor, op));
}

bool dependence_can_hoist(struct dependences *dependences, const struct op *op)
{
    const struct op *parent = op_get_parent(op), *first = op->block->first;
    struct op_summary summary = get_summary(dependences, op);
    if (op_has_trait(op, OP_TERMINATOR) || op_has_trait(parent, OP_ISOLATED) ||
        op_runs_regions_asynchronously(parent) || summary.locations[EVENT_WRITE] ||
        summary.locations[EVENT_EXIT])
        return false;
    uint32_t read = summary.locations[EVENT_READ];
    uint32_t written = read ? get_summary(dependences, parent).locations[EVENT_WRITE] : MEMORY_NONE;
    if (written && (read == written || read == MEMORY_UNKNOWN || written == MEMORY_UNKNOWN))
        return false;
    return is_speculatable(dependences, op) ||
           (op->block == op_get_body(parent) && loop_runs_at_least_once(parent) &&
            dependence_always_reaches(dependences, first, op));
}

void dependence_move_before(struct dependences *dependences, struct op *op, struct op *anchor)
{
    if (op == anchor)
        return;
    uint32_t ordinal = *get_indexed_flag(dependences, anchor->block) ? get_ordinal(dependences, anchor) : 0;
    op_insert_before(op, anchor);
    if (ordinal)
        index_op(dependences, op, ordinal);
}

bool dependence_can_erase(struct dependences *dependences, const struct op *op)
{
    if (!op_is_trivially_dead(op))
        return false;
    if (!dependences->storage.constraints)
        return true;
    for (const struct op *inner = op; inner; inner = op_walk_next(inner, op))
        for (uint32_t i = 0; i < inner->operand_count; i++)
            if (storage_is_pinned(&dependences->storage, op_get_operand(inner, i)))
                return false;
    return true;
}

bool dependence_can_delay_read(struct dependences *dependences, const struct value *tensor,
                               const struct op *copy, const struct op *user)
{
    unsigned constraints = storage_get_constraints(&dependences->storage, tensor);
    if (constraints & STORAGE_PINNED)
        return false;
    if (!(constraints & (STORAGE_READ_ONLY_MEMORY | STORAGE_EXPOSED)))
        return true;
    const struct op *ancestor = op_find_ancestor_in_block(user, copy->block);
    return ancestor &&
           !has_event(dependences, (struct op_range){copy, ancestor->next}, EVENT_WRITE, MEMORY_UNKNOWN);
}

/* ---- The order of a whole block */

/* The accesses to one memory so far, as op indices. */
struct access_history {
    uint32_t last_write; /* 1 plus its index, or 0 */
    index_vec reads;     /* since then */
};

struct argument_access {
    const struct value *argument; /* see storage_get_disjoint_argument(); null for any other memory */
    bool writes;
};

struct edge_collector {
    struct dependences *dependences;
    dependence_edge_visitor *visit_edge;
    void *data;
    VEC(struct argument_access) accesses; /* of the current op */
};

static void add_ordered_access(const struct edge_collector *collector, struct access_history *history,
                               uint32_t index, bool writes)
{
    if (history->last_write && history->last_write - 1 != index)
        collector->visit_edge(collector->data, history->last_write - 1, index);
    for (; writes && history->reads.count; history->reads.count--)
        if (VEC_LAST(&history->reads) != index)
            collector->visit_edge(collector->data, VEC_LAST(&history->reads), index);
    if (writes)
        history->last_write = index + 1;
    else
        VEC_PUSH(&collector->dependences->job->lists, &history->reads, index);
}

static void add_argument_access(struct edge_collector *collector, const struct value *value, unsigned effects)
{
    struct dependences *dependences = collector->dependences;
    if (!effects)
        return;
    bool is_local = !(effects & (EFFECT_FREE | EFFECT_ESCAPE));
    VEC_PUSH(&dependences->job->lists, &collector->accesses,
             (struct argument_access){is_local ? storage_get_disjoint_argument(&dependences->storage, value)
                                               : nullptr,
                                      effects & EFFECT_WRITE});
}

static void add_tensor_argument_access(void *data, const struct operand *operand,
                                       struct operand_behaviour behaviour)
{
    struct edge_collector *collector = data;
    add_argument_access(collector, operand->value,
                        get_tensor_effects(&collector->dependences->storage, operand->value, behaviour));
}

static void add_forwarded_argument_read(void *data, const struct operand *operand, const struct value *source,
                                        const struct value *)
{
    struct edge_collector *collector = data;
    add_argument_access(collector, source, get_forwarding_effects(&collector->dependences->storage, operand));
}

/* Fills `collector->accesses`. Returns whether `op` accesses only disjoint arguments. */
static bool collect_argument_accesses(struct edge_collector *collector, const struct op *op)
{
    struct job *job = collector->dependences->job;
    collector->accesses.count = 0;
    for (const struct op *inner = op; inner; inner = op_walk_next(inner, op)) {
        job_poll(job);
        if (op_has_trait(inner, OP_CALL) || (op_get_own_effects(inner) & OP_HAS_OBSERVABLE_EFFECT) ||
            op_runs_regions_asynchronously(inner) || op_itself_may_not_return(inner))
            return false;
        for (uint32_t i = 0; i < inner->operand_count; i++)
            add_argument_access(collector, op_get_operand(inner, i),
                                operand_get_effects(&inner->operands[i]));
        struct arena_mark mark = arena_get_mark(&job->scratch);
        visit_tensor_flows(&(struct tensor_flow_visitor){job, add_forwarded_argument_read,
                                                         add_tensor_argument_access, collector},
                           inner);
        arena_release(&job->scratch, mark);
    }
    for (uint32_t i = 0; i < collector->accesses.count; i++)
        if (!collector->accesses.items[i].argument)
            return false;
    return true;
}

static bool writes_disjoint_argument(struct edge_collector *collector, const struct block *block)
{
    if (!collector->dependences->storage.sources.count)
        return false;
    FOR_EACH_OP (op, block)
        if (get_summary(collector->dependences, op).locations[EVENT_WRITE] &&
            collect_argument_accesses(collector, op))
            return true;
    return false;
}

void dependence_visit_edges(struct dependences *dependences, const struct block *block,
                            dependence_edge_visitor *visit_edge, void *data)
{
    struct arena *lists = &dependences->job->lists;
    struct edge_collector collector = {.dependences = dependences, .visit_edge = visit_edge, .data = data};
    /* If arguments are distinguished, an access to one counts as a read of `all`, and any other as a write.
     */
    bool separates_arguments = writes_disjoint_argument(&collector, block);
    struct access_history all = {};
    struct map by_argument = {};
    uint32_t index = 0, last_exit = 0; /* 1 plus its index */
    for (const struct op *op = block->first; op; op = op->next, index++) {
        struct op_summary summary = get_summary(dependences, op);
        bool writes = summary.locations[EVENT_WRITE], exits = summary.locations[EVENT_EXIT];
        bool accesses = writes || exits || summary.locations[EVENT_READ];
        if (last_exit && (accesses || !is_speculatable(dependences, op)))
            visit_edge(data, last_exit - 1, index);
        last_exit = exits ? index + 1 : last_exit;
        if (!accesses)
            continue;
        bool is_separate = separates_arguments && collect_argument_accesses(&collector, op);
        add_ordered_access(&collector, &all, index, separates_arguments ? !is_separate : writes);
        for (uint32_t i = 0; is_separate && i < collector.accesses.count; i++) {
            struct argument_access access = collector.accesses.items[i];
            if (!map_get(&by_argument, access.argument->id))
                map_put(lists, &by_argument, access.argument->id, ARENA_NEW(lists, struct access_history));
            add_ordered_access(&collector, map_get(&by_argument, access.argument->id), index, access.writes);
        }
    }
}
