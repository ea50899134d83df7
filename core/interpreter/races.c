#include "core/interpreter/races.h"

#include "core/interpreter/heap.h"

#include <inttypes.h>

struct access_record {
    const struct op *op;
    uint64_t time : 47; /* 0 if there was no access */
    bool is_atomic : 1;
    uint16_t lock; /* the id of the lock that was held, or 0 */
};

/* Of one element. */
struct access_history {
    /* An earlier read that is still unordered conflicts with more of the later iterations than a later read.
     * The last read matters once the earlier one's task is awaited. */
    struct access_record write, unordered_read, last_read;
    uint64_t written_hash;
};

static size_t get_history_count(const struct storage *storage)
{
    return (size_t)(storage->size / storage->element_size);
}

static bool is_unordered(const struct race_detector *races, uint64_t time)
{
    uint32_t low = 0, high = races->unordered.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (races->unordered.items[middle].end <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low < races->unordered.count && races->unordered.items[low].begin <= time;
}

static void check_history(struct interpreter *interpreter, const struct storage *storage, size_t index,
                          bool is_write, bool is_redundant, const char *action)
{
    const struct race_detector *races = interpreter->races;
    const struct access_history *history = &storage->history[index];
    const struct access_record records[] = {history->write, history->unordered_read, history->last_read};
    for (size_t i = is_redundant; i < (is_write ? COUNT_OF(records) : 1); i++) {
        if (!is_unordered(races, records[i].time) || (races->is_atomic && records[i].is_atomic) ||
            (races->held_lock && races->held_lock == records[i].lock))
            continue;
        interpreter->failure.conflicting_access = records[i].op;
        heap_raise_violation(interpreter, storage, VIOLATION_RACE,
                             "%s element %zu of an allocation, which a concurrent iteration or task %s",
                             action, index, i ? "reads" : "writes");
    }
}

void races_create_history(struct interpreter *interpreter, struct storage *storage)
{
    size_t byte_count = get_history_count(storage) * sizeof *storage->history;
    if (!storage->is_abstract)
        storage->history = memset(heap_allocate_block(interpreter, byte_count), 0, byte_count);
}

void races_record_access(struct interpreter *interpreter, struct storage *storage, int64_t byte_offset,
                         int64_t size, bool is_write)
{
    const struct race_detector *races = interpreter->races;
    if (storage->is_abstract || storage->is_constant || !size)
        return;
    if (!storage->history)
        races_create_history(interpreter, storage);
    struct access_record record = {interpreter->current_op, races->time, races->is_atomic, races->held_lock};
    size_t last = (size_t)((byte_offset + size - 1) / storage->element_size);
    for (size_t index = (size_t)(byte_offset / storage->element_size); index <= last; index++) {
        struct access_history *history = &storage->history[index];
        uint64_t hash =
            is_write ? hash_bytes(0, storage->bytes + index * storage->element_size, storage->element_size)
                     : 0;
        bool is_redundant = is_write && !races->is_atomic && !races->held_lock &&
                            hash == history->written_hash && is_unordered(races, history->write.time);
        check_history(interpreter, storage, index, is_write, is_redundant, is_write ? "writes" : "reads");
        if (is_redundant)
            continue;
        if (is_write)
            history->written_hash = hash;
        if (!is_write && !is_unordered(races, history->unordered_read.time))
            history->unordered_read = record;
        *(is_write ? &history->write : &history->last_read) = record;
    }
}

void races_set_lock(struct interpreter *interpreter, uintptr_t address, bool is_held)
{
    struct race_detector *races = interpreter->races;
    uint16_t *id = map_get(&races->lock_ids, address);
    if (is_held && !id) {
        id = ARENA_NEW(interpreter->arena, uint16_t);
        *id = (uint16_t)(races->lock_count++ % UINT16_MAX + 1);
        map_put(interpreter->arena, &races->lock_ids, address, id);
    }
    if (is_held)
        races->held_lock = *id;
    else if (id && *id == races->held_lock)
        races->held_lock = 0;
}

void races_check_free(struct interpreter *interpreter, const struct storage *storage)
{
    if (!storage->history || !races_are_possible(interpreter))
        return;
    for (size_t index = 0, count = get_history_count(storage); index < count; index++)
        check_history(interpreter, storage, index, true, false, "frees");
}

void races_release_history(struct interpreter *interpreter, struct storage *storage)
{
    if (storage->history)
        heap_release_block(interpreter, storage->history,
                           get_history_count(storage) * sizeof *storage->history);
    storage->history = nullptr;
}

/* ---- Sets of times */

static void append_interval(struct arena *arena, interval_vec *set, uint64_t begin, uint64_t end)
{
    if (begin >= end)
        return;
    if (set->count && VEC_LAST(set).end >= begin)
        VEC_LAST(set).end = end > VEC_LAST(set).end ? end : VEC_LAST(set).end;
    else
        VEC_PUSH(arena, set, (struct time_interval){begin, end});
}

/* Appends the parts of `source` within [begin, end). */
static void append_clipped(struct arena *arena, interval_vec *set, const interval_vec *source, uint64_t begin,
                           uint64_t end)
{
    for (uint32_t i = 0; i < source->count; i++) {
        struct time_interval item = source->items[i];
        append_interval(arena, set, item.begin > begin ? item.begin : begin, item.end < end ? item.end : end);
    }
}

static void append_all(struct arena *arena, interval_vec *set, const interval_vec *source)
{
    append_clipped(arena, set, source, 0, UINT64_MAX);
}

/* Removes from `*set` the times that are ordered before `token`. */
static void remove_ordered_times(struct interpreter *interpreter, interval_vec *set,
                                 const struct token_state *token)
{
    interval_vec result = interpreter->races->spare;
    result.count = 0;
    interpreter_count_steps(interpreter, (uint64_t)set->count + token->unordered.count);
    for (uint32_t i = 0, j = 0; i < set->count && j < token->unordered.count;) {
        struct time_interval a = set->items[i], b = token->unordered.items[j];
        append_interval(interpreter->arena, &result, a.begin > b.begin ? a.begin : b.begin,
                        a.end < b.end ? a.end : b.end);
        *(a.end < b.end ? &i : &j) += 1;
    }
    append_clipped(interpreter->arena, &result, set, token->end_time, UINT64_MAX);
    interpreter->races->spare = *set;
    *set = result;
}

/* ---- Tasks */

static struct race_detector *get_detector(struct interpreter *interpreter)
{
    if (!interpreter->races) {
        interpreter->races = ARENA_NEW(interpreter->arena, struct race_detector);
        interpreter->races->time = 1;
    }
    return interpreter->races;
}

struct task_group races_begin_tasks(struct interpreter *interpreter)
{
    struct race_detector *races = get_detector(interpreter);
    races->task_depth++;
    races->time++;
    struct task_group group = {.begin_time = races->time, .iteration_time = races->time};
    append_all(&interpreter->job->scratch, &group.outer_unordered, &races->unordered);
    return group;
}

/* Restores the set from before the group, with the tasks that the last iteration has left running. */
static void end_iteration(struct interpreter *interpreter, struct task_group *group)
{
    struct race_detector *races = interpreter->races;
    append_clipped(&interpreter->job->scratch, &group->outer_unordered, &races->unordered,
                   group->iteration_time, UINT64_MAX);
    races->unordered.count = 0;
    append_all(interpreter->arena, &races->unordered, &group->outer_unordered);
    races->time++;
}

/* Adds all the times since `begin_time`. */
static void add_recent_times(struct interpreter *interpreter, uint64_t begin_time)
{
    interval_vec *set = &interpreter->races->unordered;
    while (set->count && VEC_LAST(set).begin >= begin_time)
        set->count--;
    append_interval(interpreter->arena, set, begin_time, interpreter->races->time);
}

void races_begin_iteration(struct interpreter *interpreter, struct task_group *group)
{
    end_iteration(interpreter, group);
    add_recent_times(interpreter, group->begin_time);
    group->iteration_time = interpreter->races->time;
}

void races_join_iterations(struct interpreter *interpreter, struct task_group *group)
{
    end_iteration(interpreter, group);
    interpreter->races->task_depth--;
}

void races_detach_task(struct interpreter *interpreter, struct task_group *group)
{
    races_join_iterations(interpreter, group);
    add_recent_times(interpreter, group->begin_time);
}

/* ---- Tokens */

struct scalar races_create_token(struct interpreter *interpreter)
{
    struct race_detector *races = get_detector(interpreter);
    struct token_state token = {.end_time = ++races->time};
    interpreter_count_steps(interpreter, races->unordered.count);
    append_all(interpreter->arena, &token.unordered, &races->unordered);
    VEC_PUSH(interpreter->arena, &races->tokens, token);
    return (struct scalar){.bits = races->tokens.count};
}

struct token_state *races_get_token(struct interpreter *interpreter, struct scalar token)
{
    struct race_detector *races = get_detector(interpreter);
    interpreter_require_defined(interpreter, token, "a token");
    if (token.bits - 1 >= races->tokens.count)
        interpreter_raise_unsupported(interpreter, "the value %" PRIu64 " is not a token", token.bits);
    return &races->tokens.items[token.bits - 1];
}

void races_await_token(struct interpreter *interpreter, struct scalar token)
{
    const struct token_state *state = races_get_token(interpreter, token);
    remove_ordered_times(interpreter, &interpreter->races->unordered, state);
}

void races_add_to_group(struct interpreter *interpreter, struct scalar group, struct scalar token)
{
    struct token_state *state = races_get_token(interpreter, group),
                       member = *races_get_token(interpreter, token);
    if (group.bits == token.bits)
        return;
    if (member.end_time > state->end_time) {
        append_interval(interpreter->arena, &state->unordered, state->end_time, member.end_time);
        state->end_time = member.end_time;
    }
    remove_ordered_times(interpreter, &state->unordered, &member);
    state->member_count++;
}
