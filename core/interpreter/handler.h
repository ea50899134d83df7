/* What the code that executes one op can use. A handler reads its operands and sets its results; a failure
 * unwinds past it. Whatever it allocates in `job->scratch` is released after the op. */
#ifndef BUFD_INTERPRETER_HANDLER_H
#define BUFD_INTERPRETER_HANDLER_H

#include "core/interpreter/interpreter.h"

struct op_handler {
    const char *name; /* of the op; a final `*` matches any suffix */
    void (*execute)(struct interpreter *interpreter, const struct op *op);
    const void *data; /* see interpreter_get_handler_data() */
};

struct dialect_handlers {
    const char *dialect;
    const struct op_handler *handlers; /* ends in {0}; the first match is used */
};

/* Both end in {0}. A dialect may have several entries. */
extern const struct dialect_handlers structural_handlers[], compute_handlers[];

struct op_state_cache {
    const struct op_handler *handler; /* null until the op first runs */
    void *data;
    struct last_use *last_uses; /* the values that are dead after the op */
};

struct interpreter {
    struct job *job;
    struct arena *arena;          /* lives as long as the interpreter */
    struct runtime_value *values; /* by value id; each owns its `shaped` */
    struct op_state_cache *ops;   /* by op id */
    const struct op *current_op;
    uint64_t step_count, step_limit;
    struct interpreter_hooks hooks;

    /* The rest is private to the interpreter's core. */
    uint32_t value_count, op_count, depth;
    bool may_exit, has_exited; /* through exit(), which leaves the entry function no results */
    bool has_writable_tensors; /* some tensor has had `writes_through` */
    struct execution_failure failure;
    jmp_buf *recovery;
    struct map handlers_by_def;
    struct map referenced_functions; /* by op id */
    VEC(char) output;
    const struct block *next_block; /* chosen by the last branch */
    struct str_map resources;       /* the blobs' source text, by key */
    VEC(const struct op *) globals; /* those that are initialized */
    struct heap *heap;
    struct race_detector *races; /* null until the first parallel or asynchronous op */
};

/* ---- Failures. Each is attributed to `current_op`. */

[[noreturn]] void interpreter_raise_violation(struct interpreter *interpreter, enum violation_kind kind,
                                              const char *format, ...) PRINTF_LIKE(3, 4);
[[noreturn]] void interpreter_raise_unsupported(struct interpreter *interpreter, const char *format, ...)
    PRINTF_LIKE(2, 3);
[[noreturn]] void interpreter_raise_limit(struct interpreter *interpreter, const char *format, ...)
    PRINTF_LIKE(2, 3);
[[noreturn]] void interpreter_raise_undefined_value(struct interpreter *interpreter, struct scalar scalar,
                                                    const char *usage);
[[noreturn]] void interpreter_raise_step_limit(struct interpreter *interpreter);

/* Fails if `scalar` has a flag. `usage` completes "an uninitialized value is used as", as in "an index". */
static inline void interpreter_require_defined(struct interpreter *interpreter, struct scalar scalar,
                                               const char *usage)
{
    if (scalar.flags)
        interpreter_raise_undefined_value(interpreter, scalar, usage);
}

/* Call it in each loop over elements. It also polls the job. */
static inline void interpreter_count_steps(struct interpreter *interpreter, uint64_t count)
{
    if (ckd_add(&interpreter->step_count, interpreter->step_count, count) ||
        interpreter->step_count > interpreter->step_limit)
        interpreter_raise_step_limit(interpreter);
    if (count > 4096)
        job_check_limits(interpreter->job);
    job_poll(interpreter->job);
}

/* ---- Operands, which are borrowed */

static inline struct runtime_value *interpreter_get_value(struct interpreter *interpreter,
                                                          const struct value *value)
{
    return &interpreter->values[value->id];
}

static inline struct runtime_value *interpreter_get_operand(struct interpreter *interpreter,
                                                            const struct op *op, uint32_t index)
{
    return interpreter_get_value(interpreter, op_get_operand(op, index));
}

static inline struct scalar interpreter_get_scalar(struct interpreter *interpreter, const struct op *op,
                                                   uint32_t index)
{
    return interpreter_get_operand(interpreter, op, index)->scalar;
}

/* Fails if the operand is not a vector, tensor or memref with a value. */
struct shaped *interpreter_get_shaped(struct interpreter *interpreter, const struct op *op, uint32_t index);

/* An integer or index operand that must be defined, sign-extended. */
static inline int64_t interpreter_get_index(struct interpreter *interpreter, const struct op *op,
                                            uint32_t index)
{
    struct scalar scalar = interpreter_get_scalar(interpreter, op, index);
    interpreter_require_defined(interpreter, scalar, "an index, a size or a bound");
    return scalar_to_signed(op_get_operand(op, index)->type, scalar);
}

/* `count` such operands from `first` on, in the scratch arena. */
int64_t *interpreter_get_indices(struct interpreter *interpreter, const struct op *op, uint32_t first,
                                 uint32_t count);
/* Joins the static array `name` with one operand for each DYNAMIC entry, from `*next_operand` on, and
 * advances that. The result is in the scratch arena. */
int64_t *interpreter_get_mixed_indices(struct interpreter *interpreter, const struct op *op, const char *name,
                                       uint32_t *next_operand);
/* A new reference to a destination operand that the op may write to. For a memref it is the memref. For a
 * tensor or vector it is the operand itself if nothing else can observe that, and otherwise a copy. */
struct shaped *interpreter_take_destination(struct interpreter *interpreter, const struct op *op,
                                            uint32_t index);

/* ---- Results and block arguments */

/* Takes over the reference in `content`. */
static inline void interpreter_set_value(struct interpreter *interpreter, const struct value *value,
                                         struct runtime_value content)
{
    struct runtime_value *slot = interpreter_get_value(interpreter, value);
    shaped_release(interpreter, slot->shaped);
    *slot = content;
}

static inline void interpreter_set_scalar(struct interpreter *interpreter, const struct value *value,
                                          struct scalar scalar)
{
    interpreter_get_value(interpreter, value)->scalar = scalar;
}

/* Takes over the reference, and fails if `shaped` contradicts the type of `value`. */
void interpreter_set_shaped(struct interpreter *interpreter, const struct value *value,
                            struct shaped *shaped);

/* A new reference to the same value. */
static inline struct runtime_value runtime_value_retain(const struct runtime_value *value)
{
    shaped_retain(value->shaped);
    return *value;
}

/* ---- Regions */

/* Runs `region`, whose entry arguments the caller has set, and returns the terminator that leaves it. That op
 * is not executed: the caller reads its operands. */
const struct op *interpreter_run_region(struct interpreter *interpreter, const struct region *region);

/* ---- Other state */

static inline const void *interpreter_get_handler_data(const struct interpreter *interpreter,
                                                       const struct op *op)
{
    return interpreter->ops[op->id].handler->data;
}

/* A pointer, initially null, in which a handler may cache what it derives from `op`, in `interpreter->arena`.
 */
static inline void **interpreter_get_op_cache(struct interpreter *interpreter, const struct op *op)
{
    return &interpreter->ops[op->id].data;
}

/* Null if no handler executes ops of this kind. */
const struct op_handler *interpreter_find_handler(struct interpreter *interpreter, const struct op_def *def);
/* Grows `values` and `ops` after a handler has created IR, such as the implicit body of a named op. This
 * invalidates pointers into them. */
void interpreter_grow_tables(struct interpreter *interpreter);
/* Appends to the program's output. */
void interpreter_print(struct interpreter *interpreter, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
