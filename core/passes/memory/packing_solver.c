/* Time is divided into sections, one for each maximal set of items that are live together. The search fills
 * memory from offset 0 upwards. Each section has a floor, below which no unplaced item of the section can
 * lie. A valley is a run of sections with equal floors whose neighbours are higher. A decision takes an item
 * that fits at the floor of a valley, and either places it there or requires it to rest on another unplaced
 * item. Any packing can be lowered until each item rests on another or on offset 0, so this is complete.
 *
 * A branch fails when a section's floor plus its unplaced bytes exceeds the capacity. Sections that fail
 * gain weight and are decided earlier, and the search restarts with new priorities on the Luby sequence. */
#include "core/passes/memory/packing_solver.h"

#include <assert.h>

constexpr uint64_t NO_OFFSET = UINT64_MAX;
constexpr int64_t FAILURES_PER_RESTART = 100;
constexpr double WEIGHT_DECAY = 0.9;

/* The search changes only fields of type uint64_t, through set_undoably(). */
struct item {
    struct packed_item *source;
    uint32_t first, end; /* its sections */
    uint64_t size;
    uint64_t min_offset;
    uint64_t support;         /* the highest end of a placed item that it overlaps in time */
    uint64_t rejected_offset; /* no packing that extends the placed items has it there */
    uint64_t is_placed;       /* at `min_offset` */
    double priority;
    VEC(struct item *) neighbours; /* the items that it overlaps in time */
};

struct section {
    uint64_t floor, unplaced_bytes;
    uint64_t crossing_count;   /* of unplaced items that are also live in the previous section */
    const struct item *lowest; /* while its `min_offset` equals `floor`, the floor cannot rise */
    double weight;
    VEC(struct item *) items;
};

/* Sections that unplaced items connect. Different components are independent subproblems. */
struct component {
    uint32_t first, end;
};

struct decision {
    struct item *item;
    uint32_t undo_count;
    struct component component;
};

struct undo_record {
    uint64_t *field, value;
};

struct packing_solver {
    struct job *job;
    struct item *items;
    struct section *sections; /* followed by one without items */
    uint32_t item_count, section_count, restart_count;
    uint64_t capacity;
    int64_t remaining_steps;
    VEC(struct decision) decisions;
    VEC(struct undo_record) undo_log;
};

/* ---- Setup */

/* Returns a program point of each section: the last start before an end. */
static index_vec find_section_points(struct job *job, struct packed_item *const *items, uint32_t count)
{
    index_vec points = {}, live_ends = {};
    for (uint32_t i = 0; i < count; i++) {
        job_poll(job);
        VEC_PUSH(&job->scratch, &live_ends, items[i]->end);
        uint32_t next_start = i + 1 < count ? items[i + 1]->start : UINT32_MAX, live_count = 0;
        for (uint32_t j = 0; j < live_ends.count; j++)
            if (live_ends.items[j] > next_start)
                live_ends.items[live_count++] = live_ends.items[j];
        if (live_count < live_ends.count)
            VEC_PUSH(&job->scratch, &points, items[i]->start);
        live_ends.count = live_count;
    }
    return points;
}

static void add_to_sections(struct packing_solver *solver, struct item *item, const uint32_t *points)
{
    struct arena *scratch = &solver->job->scratch;
    const struct section *first = &solver->sections[item->first];
    for (uint32_t i = 0; i < first->items.count; i++) {
        VEC_PUSH(scratch, &item->neighbours, first->items.items[i]);
        VEC_PUSH(scratch, &first->items.items[i]->neighbours, item);
    }
    for (item->end = item->first; item->end < solver->section_count && points[item->end] < item->source->end;
         item->end++) {
        struct section *section = &solver->sections[item->end];
        VEC_PUSH(scratch, &section->items, item);
        section->lowest = item;
        section->unplaced_bytes += item->size;
        section->crossing_count += item->end > item->first;
    }
}

struct packing_solver *packing_solver_create(struct job *job, struct packed_item *const *items,
                                             uint32_t count)
{
    index_vec points = find_section_points(job, items, count);
    struct packing_solver *solver = ARENA_NEW(&job->scratch, struct packing_solver);
    *solver = (struct packing_solver){
        .job = job,
        .items = ARENA_ARRAY(&job->scratch, struct item, count),
        .sections = ARENA_ARRAY(&job->scratch, struct section, points.count + 1),
        .item_count = count,
        .section_count = points.count,
    };
    for (uint32_t i = 0, first = 0; i < count; i++) {
        job_poll(job);
        assert(items[i]->size && items[i]->start < items[i]->end);
        while (first < points.count && points.items[first] < items[i]->start)
            first++;
        solver->items[i] = (struct item){
            .source = items[i], .first = first, .size = items[i]->size, .rejected_offset = NO_OFFSET};
        add_to_sections(solver, &solver->items[i], points.items);
    }
    return solver;
}

uint64_t packing_solver_get_max_load(const struct packing_solver *solver)
{
    uint64_t max_load = 0;
    for (uint32_t s = 0; s < solver->section_count; s++)
        if (solver->sections[s].unplaced_bytes > max_load)
            max_load = solver->sections[s].unplaced_bytes;
    return max_load;
}

/* ---- Propagation. Each function returns false if the capacity can no longer be met. */

static void set_undoably(struct packing_solver *solver, uint64_t *field, uint64_t value)
{
    VEC_PUSH(&solver->job->scratch, &solver->undo_log, (struct undo_record){field, *field});
    *field = value;
}

static void undo_until(struct packing_solver *solver, uint32_t undo_count)
{
    while (solver->undo_log.count > undo_count) {
        struct undo_record record = VEC_POP(&solver->undo_log);
        *record.field = record.value;
    }
}

static bool raise_floors(struct packing_solver *solver, uint32_t first, uint32_t end)
{
    solver->remaining_steps -= end - first;
    for (struct section *section = &solver->sections[first]; section < &solver->sections[end]; section++) {
        if (!section->unplaced_bytes ||
            (!section->lowest->is_placed && section->lowest->min_offset <= section->floor))
            continue;
        uint64_t floor = NO_OFFSET;
        solver->remaining_steps -= section->items.count;
        for (uint32_t i = 0; i < section->items.count; i++) {
            const struct item *item = section->items.items[i];
            if (!item->is_placed && item->min_offset < floor) {
                floor = item->min_offset;
                section->lowest = item;
            }
        }
        if (floor > section->floor)
            set_undoably(solver, &section->floor, floor);
        if (floor + section->unplaced_bytes > solver->capacity) {
            section->weight++;
            return false;
        }
    }
    return true;
}

static bool have_same_sections(const struct item *a, const struct item *b)
{
    return a->first == b->first && a->end == b->end;
}

static bool place_item(struct packing_solver *solver, struct item *item)
{
    uint64_t top = item->min_offset + item->size;
    uint32_t first = item->first, end = item->end;
    assert(top <= solver->capacity);
    solver->remaining_steps -= item->neighbours.count + end - first;
    set_undoably(solver, &item->is_placed, true);
    for (uint32_t s = first; s < end; s++) {
        struct section *section = &solver->sections[s];
        assert(section->floor == item->min_offset);
        set_undoably(solver, &section->floor, top);
        set_undoably(solver, &section->unplaced_bytes, section->unplaced_bytes - item->size);
        if (s > first)
            set_undoably(solver, &section->crossing_count, section->crossing_count - 1);
    }
    for (uint32_t i = 0; i < item->neighbours.count; i++) {
        struct item *other = item->neighbours.items[i];
        if (other->is_placed)
            continue;
        /* Adjacent items with the same sections can be swapped, and the other order has failed. */
        if (other->rejected_offset == item->min_offset && have_same_sections(item, other))
            set_undoably(solver, &other->rejected_offset, top);
        if (other->support < top)
            set_undoably(solver, &other->support, top);
        if (other->min_offset < top) {
            set_undoably(solver, &other->min_offset, top);
            first = other->first < first ? other->first : first;
            end = other->end > end ? other->end : end;
        }
    }
    return raise_floors(solver, first, end);
}

/* Requires `item` to rest on an item that is still unplaced. */
static bool postpone_item(struct packing_solver *solver, struct item *item)
{
    uint64_t offset = solver->capacity;
    solver->remaining_steps -= item->neighbours.count;
    for (uint32_t i = 0; i < item->neighbours.count; i++) {
        const struct item *other = item->neighbours.items[i];
        if (!other->is_placed && other->min_offset + other->size < offset)
            offset = other->min_offset + other->size;
    }
    if (offset + item->size > solver->capacity) {
        solver->sections[item->first].weight++;
        return false;
    }
    assert(offset > item->min_offset);
    set_undoably(solver, &item->min_offset, offset);
    return raise_floors(solver, item->first, item->end);
}

/* Placing `item` has failed, so placing an identical item would fail too. */
static bool reject_placement(struct packing_solver *solver, struct item *item)
{
    set_undoably(solver, &item->rejected_offset, item->min_offset);
    for (uint32_t i = 0; i < item->neighbours.count; i++) {
        struct item *other = item->neighbours.items[i];
        if (!other->is_placed && other->size == item->size && have_same_sections(item, other))
            set_undoably(solver, &other->rejected_offset, item->min_offset);
    }
    return postpone_item(solver, item);
}

/* ---- Branching */

/* The first component that starts at or after section `first`; empty if all items are placed. */
static struct component find_component(const struct packing_solver *solver, uint32_t first)
{
    while (first < solver->section_count && !solver->sections[first].unplaced_bytes)
        first++;
    uint32_t end = first + (first < solver->section_count);
    while (solver->sections[end].crossing_count)
        end++;
    return (struct component){first, end};
}

static bool is_at_floor(const struct item *item, const struct section *section)
{
    return !item->is_placed && item->min_offset == section->floor;
}

/* Highest for a section with many failures, few candidates and little spare capacity. */
static double score_section(struct packing_solver *solver, const struct section *section)
{
    uint32_t candidate_count = 0;
    for (uint32_t i = 0; i < section->items.count; i++)
        candidate_count += is_at_floor(section->items.items[i], section);
    solver->remaining_steps -= section->items.count / 2;
    uint64_t slack = solver->capacity - section->floor - section->unplaced_bytes;
    return (1 + section->weight) / candidate_count / ((double)slack / (double)solver->capacity + 0.01);
}

static const struct section *select_section(struct packing_solver *solver, struct component component)
{
    const struct section *sections = solver->sections, *best = &sections[component.first];
    double best_score = 0;
    solver->remaining_steps -= component.end - component.first;
    for (uint32_t first = component.first, end; first < component.end; first = end) {
        uint64_t floor = sections[first].floor;
        for (end = first + 1; end < component.end && sections[end].floor == floor;)
            end++;
        if ((first > component.first && sections[first - 1].floor < floor) ||
            (end < component.end && sections[end].floor < floor))
            continue;
        for (uint32_t s = first; s < end; s++) {
            double score = score_section(solver, &sections[s]);
            if (score > best_score) {
                best_score = score;
                best = &sections[s];
            }
        }
    }
    return best;
}

/* 0 if the valley continues past this side of `item`, 1 if it ends there, and 2 if placing the item also
 * makes the two floors equal. `adjacent` is null at the end of the component. */
static unsigned score_side(const struct item *item, const struct section *adjacent)
{
    return adjacent
               ? (adjacent->floor > item->min_offset) + (adjacent->floor == item->min_offset + item->size)
               : 1;
}

static bool must_be_postponed(const struct item *item)
{
    return item->support != item->min_offset || item->rejected_offset == item->min_offset;
}

static struct item *select_item(struct packing_solver *solver, const struct section *section,
                                struct component component)
{
    struct item *best = nullptr;
    double best_score = 0;
    solver->remaining_steps -= section->items.count;
    for (uint32_t i = 0; i < section->items.count; i++) {
        struct item *item = section->items.items[i];
        if (!is_at_floor(item, section))
            continue;
        if (must_be_postponed(item))
            return item;
        unsigned fit =
            score_side(item, item->first > component.first ? &solver->sections[item->first - 1] : nullptr) +
            score_side(item, item->end < component.end ? &solver->sections[item->end] : nullptr);
        double score = item->priority * (1U << 2 * fit);
        if (score > best_score) {
            best_score = score;
            best = item;
        }
    }
    if (!best)
        unreachable(); /* `section->floor` is the `min_offset` of one of its unplaced items */
    return best;
}

/* Restarts alternate among the orders by area, by length and by size, and later ones add noise. */
static void assign_priorities(struct packing_solver *solver)
{
    uint32_t restart = solver->restart_count++;
    for (uint32_t i = 0; i < solver->item_count; i++) {
        struct item *item = &solver->items[i];
        double length = item->end - item->first, size = (double)item->size;
        double noise = restart < 3 ? 0 : (double)hash_word(hash_word(0, restart), i) / (double)UINT64_MAX;
        const double factors[] = {1, length * length * length, size};
        item->priority = length * size * factors[restart % COUNT_OF(factors)] * (1 + 2 * noise * noise);
    }
    for (uint32_t s = 0; s < solver->section_count; s++)
        solver->sections[s].weight *= WEIGHT_DECAY;
}

/* Undoes the last placement within or around the failed `component`, and takes its other branch. Decisions in
 * other components cannot have caused the failure. Returns false if no decision is left. */
static bool backtrack_search(struct packing_solver *solver, struct component *component,
                             int64_t *remaining_failures)
{
    while (solver->decisions.count) {
        struct decision decision = VEC_POP(&solver->decisions);
        if (decision.component.end <= component->first || decision.component.first >= component->end)
            continue;
        --*remaining_failures;
        undo_until(solver, decision.undo_count);
        *component = decision.component;
        if (reject_placement(solver, decision.item))
            return true;
    }
    return false;
}

static enum solver_result search_until_restart(struct packing_solver *solver, int64_t remaining_failures)
{
    for (struct component component = find_component(solver, 0); component.first < component.end;
         component = find_component(solver, component.first)) {
        job_poll(solver->job);
        if (remaining_failures < 0 || solver->remaining_steps < 0)
            return SOLVER_STEP_LIMIT;
        struct item *item = select_item(solver, select_section(solver, component), component);
        bool is_forced = must_be_postponed(item);
        if (!is_forced)
            VEC_PUSH(&solver->job->scratch, &solver->decisions,
                     (struct decision){item, solver->undo_log.count, component});
        if (!(is_forced ? postpone_item(solver, item) : place_item(solver, item)) &&
            !backtrack_search(solver, &component, &remaining_failures))
            return SOLVER_INFEASIBLE;
    }
    for (uint32_t i = 0; i < solver->item_count; i++) {
        assert(solver->items[i].is_placed);
        solver->items[i].source->offset = solver->items[i].min_offset;
    }
    return SOLVER_FEASIBLE;
}

enum solver_result packing_solver_run(struct packing_solver *solver, uint64_t capacity,
                                      int64_t *remaining_steps)
{
    if (capacity < packing_solver_get_max_load(solver))
        return SOLVER_INFEASIBLE;
    solver->capacity = capacity;
    solver->remaining_steps = *remaining_steps;
    enum solver_result result = SOLVER_STEP_LIMIT;
    /* `length` takes the values of the Luby sequence: 1, 1, 2, 1, 1, 2, 4, ... */
    for (int64_t group = 1, length = 1; result == SOLVER_STEP_LIMIT && solver->remaining_steps >= 0;) {
        assign_priorities(solver);
        result = search_until_restart(solver, FAILURES_PER_RESTART * length);
        undo_until(solver, 0);
        solver->decisions.count = 0;
        bool ends_group = (group & -group) == length;
        group += ends_group;
        length = ends_group ? 1 : 2 * length;
    }
    *remaining_steps = solver->remaining_steps;
    return result;
}
