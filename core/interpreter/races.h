/* Finds data races from access sets. Concurrent tasks, which are the iterations of parallel loops and the
 * asynchronous regions, run one after another on a logical clock. The detector keeps the earlier times that
 * are not ordered before the running task, and each element keeps the times of its accesses. */
#ifndef BUFD_INTERPRETER_RACES_H
#define BUFD_INTERPRETER_RACES_H

#include "core/interpreter/handler.h"

struct time_interval {
    uint64_t begin, end; /* half-open */
};

/* Sorted and disjoint. */
typedef VEC(struct time_interval) interval_vec;

struct token_state {
    uint64_t end_time;      /* all earlier times are ordered before the token, */
    interval_vec unordered; /* except these */
    struct runtime_value payload;
    const struct type *payload_type; /* null if it has none */
    uint64_t member_count;           /* of a group */
};

struct race_detector {
    uint64_t time;
    uint32_t task_depth;
    uint32_t reduction_depth; /* a reduction runs after its operands are complete, so it is not checked */
    bool is_atomic;           /* the current access */
    uint16_t held_lock;       /* the id of the spin lock that the running task holds, or 0 */
    struct map lock_ids;      /* by address */
    uint32_t lock_count;
    interval_vec unordered, spare;
    VEC(struct token_state) tokens;
};

/* The state of one parallel loop or asynchronous region. It lives in the scratch arena. */
struct task_group {
    uint64_t begin_time, iteration_time;
    interval_vec outer_unordered;
};

static inline bool races_are_possible(const struct interpreter *interpreter)
{
    return interpreter->races && !interpreter->races->reduction_depth &&
           (interpreter->races->task_depth || interpreter->races->unordered.count);
}

/* Call it after a write: concurrent writes of equal bytes are no race.
 * Checks and records an access to `size` bytes at `byte_offset`. Call it only if races_are_possible(). */
void races_record_access(struct interpreter *interpreter, struct storage *storage, int64_t byte_offset,
                         int64_t size, bool is_write);
/* Accesses under the same spin lock do not race. `address` identifies the lock. */
void races_set_lock(struct interpreter *interpreter, uintptr_t address, bool is_held);
void races_check_free(struct interpreter *interpreter, const struct storage *storage);
/* Starts to record the accesses to `storage`. That is implicit for a buffer. */
void races_create_history(struct interpreter *interpreter, struct storage *storage);
void races_release_history(struct interpreter *interpreter, struct storage *storage);

struct task_group races_begin_tasks(struct interpreter *interpreter);
/* Starts an iteration, which is not ordered after the earlier ones. */
void races_begin_iteration(struct interpreter *interpreter, struct task_group *group);
/* Orders what follows after all the iterations. */
void races_join_iterations(struct interpreter *interpreter, struct task_group *group);
/* Ends an asynchronous region, which stays unordered until a token that was made in it is awaited. */
void races_detach_task(struct interpreter *interpreter, struct task_group *group);

/* A token that is ready once all that is ordered before this point is done. */
struct scalar races_create_token(struct interpreter *interpreter);
/* The state is valid until the next token is created. Fails if `token` is not a token. */
struct token_state *races_get_token(struct interpreter *interpreter, struct scalar token);
void races_await_token(struct interpreter *interpreter, struct scalar token);
/* Makes `group` wait for `token` too. */
void races_add_to_group(struct interpreter *interpreter, struct scalar group, struct scalar token);

#endif
