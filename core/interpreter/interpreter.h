/* Executes tensor programs with value semantics, and buffer programs on a checked heap. It knows each op by
 * its name, and uses neither the analyses nor the ops' effects and buffer models, so it cannot share their
 * faults.
 *
 * An interpreter and its values live in `job->lists` until the caller releases that arena. The module must be
 * verified, and must not change meanwhile. */
#ifndef BUFD_INTERPRETER_INTERPRETER_H
#define BUFD_INTERPRETER_INTERPRETER_H

#include "core/interpreter/value.h"

enum execution_status {
    EXECUTION_COMPLETED,
    EXECUTION_VIOLATION,
    EXECUTION_UNSUPPORTED, /* an op, a type or an external function, or a branch on an unknown value */
    EXECUTION_LIMIT,       /* of steps, call depth or allocation size */
};

/* In a source program, each of these but a leak is undefined behavior, so nothing follows about its output.
 */
enum violation_kind {
    VIOLATION_NONE,
    VIOLATION_LEAK,
    VIOLATION_DOUBLE_FREE,
    VIOLATION_INVALID_FREE,
    VIOLATION_USE_AFTER_FREE,
    VIOLATION_OUT_OF_BOUNDS,
    VIOLATION_UNINITIALIZED,
    VIOLATION_OVERLAPPING_COPY,
    VIOLATION_MISALIGNED,
    VIOLATION_INVALID_CAST, /* a value's sizes, strides or offset contradict its type */
    VIOLATION_SHAPE_MISMATCH,
    VIOLATION_CONSTANT_WRITE,
    VIOLATION_RACE,
    VIOLATION_ASSERTION,
    VIOLATION_UNDEFINED_BEHAVIOR, /* any other, such as a division by zero */
};

/* Why an execution stopped. Any of the ops may be null. */
struct execution_failure {
    enum execution_status status;
    enum violation_kind kind;
    const char *message;
    const struct op *op;
    const struct op *allocation, *deallocation;
    const struct op *conflicting_access; /* of a race */
};

/* Of the heap allocations that ops made, and of copies between buffers. */
struct heap_statistics {
    uint64_t allocation_count, free_count, copy_count;
    uint64_t allocated_bytes, live_bytes, peak_bytes, copied_bytes;
};

/* For executing whole ops abstractly. An abstract storage has no bytes: its loads yield SCALAR_UNKNOWN and
 * its stores are dropped, but every access is still checked. Any callback may be null. */
struct interpreter_hooks {
    /* Whether a new storage of `size` bytes is abstract. */
    bool (*is_abstract)(struct interpreter *interpreter, const struct type *element, int64_t size);
    /* Runs before each op that is not a terminator. Returns true if it has executed the op. */
    bool (*execute)(struct interpreter *interpreter, const struct op *op);
    /* These replace the data movement when a storage is abstract. All tensor, memref and bufferization ops
     * move data through them. */
    void (*copy)(struct interpreter *interpreter, const struct shaped *source, const struct shaped *target);
    void (*fill)(struct interpreter *interpreter, const struct shaped *target, struct scalar value);
    void (*initialize)(struct interpreter *interpreter, const struct shaped *target,
                       const struct attr *elements);
    struct scalar (*load)(struct interpreter *interpreter, const struct shaped *source, int64_t displacement);
    void (*store)(struct interpreter *interpreter, const struct shaped *target, int64_t displacement,
                  struct scalar value);
    void *data;
};

struct interpreter_options {
    uint64_t step_limit; /* ops executed plus elements moved, over all calls; 0 for none */
    struct interpreter_hooks hooks;
};

struct interpreter *interpreter_create(struct job *job, const struct interpreter_options *options);

/* The functions below that return bool return false after a failure, which ends the interpreter's use. */

/* Runs `work`, and catches its failure. The functions of value.h may be called only inside it, or by a
 * handler. Calls may nest. */
[[nodiscard]] bool interpreter_run(struct interpreter *interpreter,
                                   void (*work)(struct interpreter *interpreter, void *data), void *data);
/* `arguments` are borrowed, and `results` receives one owned value for each result of `function`. Globals
 * keep their contents between calls. A call of exit() completes a function without results, and disables the
 * leak check. A returned memref is checked to be live, but not to be initialized. */
[[nodiscard]] bool interpreter_call(struct interpreter *interpreter, const struct op *function,
                                    const struct runtime_value *arguments, struct runtime_value *results);
/* Fails with VIOLATION_LEAK if a heap allocation is live and neither `results` nor a global refers to it. */
[[nodiscard]] bool interpreter_check_leaks(struct interpreter *interpreter,
                                           const struct runtime_value *results, uint32_t result_count);

const struct execution_failure *interpreter_get_failure(const struct interpreter *interpreter);
const struct heap_statistics *interpreter_get_heap_statistics(const struct interpreter *interpreter);
/* All that the program has printed. */
struct str interpreter_get_output(const struct interpreter *interpreter);
uint64_t interpreter_get_step_count(const struct interpreter *interpreter);
/* The contents of a memref.global or ml_program.global, borrowed. Call it inside interpreter_run(). */
struct runtime_value *interpreter_get_global(struct interpreter *interpreter, const struct op *global);

/* In kebab case, such as "use-after-free". */
const char *violation_kind_get_name(enum violation_kind kind);

#endif
