/* Dispatch, regions and failures. */
#include "core/interpreter/heap.h"
#include "core/interpreter/structural.h"

#include <inttypes.h>

/* Of regions and calls together. It bounds the C stack. */
constexpr uint32_t MAX_EXECUTION_DEPTH = 2048;
constexpr uint64_t FIRST_ADDRESS = 1 << 16;

const struct dialect_handlers structural_handlers[] = {
    {"affine", affine_structure_handlers},
    {"async", async_handlers},
    {"bufferization", bufferization_handlers},
    {"builtin", builtin_handlers},
    {"cf", cf_handlers},
    {"func", func_handlers},
    {"gpu", gpu_handlers},
    {"memref", memref_handlers},
    {"ml_program", ml_program_handlers},
    {"scf", scf_handlers},
    {"shape", shape_handlers},
    {"tensor", tensor_handlers},
    {"ub", ub_handlers},
    {},
};

const char *violation_kind_get_name(enum violation_kind kind)
{
    static const char *const names[] = {
        [VIOLATION_NONE] = "none",
        [VIOLATION_LEAK] = "leak",
        [VIOLATION_DOUBLE_FREE] = "double-free",
        [VIOLATION_INVALID_FREE] = "invalid-free",
        [VIOLATION_USE_AFTER_FREE] = "use-after-free",
        [VIOLATION_OUT_OF_BOUNDS] = "out-of-bounds",
        [VIOLATION_UNINITIALIZED] = "uninitialized-value",
        [VIOLATION_OVERLAPPING_COPY] = "overlapping-copy",
        [VIOLATION_MISALIGNED] = "misaligned",
        [VIOLATION_INVALID_CAST] = "invalid-cast",
        [VIOLATION_SHAPE_MISMATCH] = "shape-mismatch",
        [VIOLATION_CONSTANT_WRITE] = "constant-write",
        [VIOLATION_RACE] = "race",
        [VIOLATION_ASSERTION] = "failed-assertion",
        [VIOLATION_UNDEFINED_BEHAVIOR] = "undefined-behavior",
    };
    return names[kind];
}

/* Grows a table by id to at least `needed` zeroed entries. */
static void *grow_table(struct arena *arena, void *table, uint32_t *capacity, uint32_t needed,
                        size_t entry_size)
{
    return table && needed <= *capacity ? table
                                        : vec_grow_zeroed(arena, table, capacity, needed + 1, entry_size);
}

void interpreter_grow_tables(struct interpreter *interpreter)
{
    interpreter->values = grow_table(interpreter->arena, interpreter->values, &interpreter->value_count,
                                     interpreter->job->value_count, sizeof *interpreter->values);
    interpreter->ops = grow_table(interpreter->arena, interpreter->ops, &interpreter->op_count,
                                  interpreter->job->op_count, sizeof *interpreter->ops);
}

struct interpreter *interpreter_create(struct job *job, const struct interpreter_options *options)
{
    struct interpreter *interpreter = ARENA_NEW(&job->lists, struct interpreter);
    interpreter->job = job;
    interpreter->arena = &job->lists;
    interpreter->step_limit = options->step_limit ? options->step_limit : UINT64_MAX;
    interpreter->hooks = options->hooks;
    interpreter->heap = ARENA_NEW(interpreter->arena, struct heap);
    interpreter->heap->next_address = FIRST_ADDRESS;
    interpreter_grow_tables(interpreter);
    return interpreter;
}

bool interpreter_run(struct interpreter *interpreter,
                     void (*work)(struct interpreter *interpreter, void *data), void *data)
{
    if (interpreter->failure.status != EXECUTION_COMPLETED)
        return false;
    interpreter_grow_tables(interpreter);
    jmp_buf recovery;
    jmp_buf *outer_recovery = interpreter->recovery;
    const struct op *outer_op = interpreter->current_op;
    interpreter->recovery = &recovery;
    if (!setjmp(recovery))
        work(interpreter, data);
    interpreter->recovery = outer_recovery;
    interpreter->current_op = outer_op;
    return interpreter->failure.status == EXECUTION_COMPLETED;
}

const struct execution_failure *interpreter_get_failure(const struct interpreter *interpreter)
{
    return &interpreter->failure;
}

struct str interpreter_get_output(const struct interpreter *interpreter)
{
    return (struct str){interpreter->output.items ? interpreter->output.items : "",
                        interpreter->output.count};
}

uint64_t interpreter_get_step_count(const struct interpreter *interpreter)
{
    return interpreter->step_count;
}

void interpreter_print(struct interpreter *interpreter, const char *format, ...)
{
    struct arena_mark mark = arena_get_mark(&interpreter->job->scratch);
    va_list arguments;
    va_start(arguments, format);
    struct str text = str_from_text(arena_vprintf(&interpreter->job->scratch, format, arguments));
    va_end(arguments);
    VEC_RESERVE(interpreter->arena, &interpreter->output, interpreter->output.count + text.length);
    memcpy(interpreter->output.items + interpreter->output.count, text.data, text.length);
    interpreter->output.count += (uint32_t)text.length;
    arena_release(&interpreter->job->scratch, mark);
}

/* ---- Failures */

[[noreturn]] static void unwind_execution(struct interpreter *interpreter, enum execution_status status)
{
    assert(interpreter->recovery);
    interpreter->failure.status = status;
    interpreter->failure.op = interpreter->current_op;
    longjmp(*interpreter->recovery, 1);
}

#define FORMAT_FAILURE_MESSAGE(interpreter, format)                                                          \
    do {                                                                                                     \
        va_list arguments;                                                                                   \
        va_start(arguments, format);                                                                         \
        (interpreter)->failure.message = arena_vprintf((interpreter)->arena, format, arguments);             \
        va_end(arguments);                                                                                   \
    } while (0)

void interpreter_raise_violation(struct interpreter *interpreter, enum violation_kind kind,
                                 const char *format, ...)
{
    FORMAT_FAILURE_MESSAGE(interpreter, format);
    interpreter->failure.kind = kind;
    unwind_execution(interpreter, EXECUTION_VIOLATION);
}

void interpreter_raise_unsupported(struct interpreter *interpreter, const char *format, ...)
{
    FORMAT_FAILURE_MESSAGE(interpreter, format);
    unwind_execution(interpreter, EXECUTION_UNSUPPORTED);
}

void interpreter_raise_limit(struct interpreter *interpreter, const char *format, ...)
{
    FORMAT_FAILURE_MESSAGE(interpreter, format);
    unwind_execution(interpreter, EXECUTION_LIMIT);
}

void interpreter_raise_undefined_value(struct interpreter *interpreter, struct scalar scalar,
                                       const char *usage)
{
    if (scalar.flags & SCALAR_UNINITIALIZED)
        interpreter_raise_violation(interpreter, VIOLATION_UNINITIALIZED,
                                    "an uninitialized value is used as %s", usage);
    interpreter_raise_unsupported(interpreter, "a value that was not computed is used as %s", usage);
}

void interpreter_raise_step_limit(struct interpreter *interpreter)
{
    interpreter_raise_limit(interpreter, "the execution exceeds the limit of %" PRIu64 " steps",
                            interpreter->step_limit);
}

void interpreter_require_count(struct interpreter *interpreter, uint32_t actual, uint32_t expected,
                               const char *what)
{
    if (actual != expected)
        interpreter_raise_unsupported(interpreter, "expected %u %s, but found %u", expected, what, actual);
}

/* ---- Dispatch */

static bool does_name_match(const char *pattern, const char *name)
{
    while (*pattern && *pattern == *name) {
        pattern++;
        name++;
    }
    return *pattern == '*' || *pattern == *name;
}

static const struct op_handler *search_table(const struct op_handler *handler, const struct op_def *def)
{
    while (handler->name && !does_name_match(handler->name, def->name))
        handler++;
    return handler->name ? handler : nullptr;
}

static const struct op_handler *search_handlers(const struct dialect_handlers *tables,
                                                const struct op_def *def)
{
    struct str dialect = op_def_get_dialect_name(def);
    const struct op_handler *handler = nullptr;
    for (; tables->dialect && !handler; tables++)
        if (str_equal_text(dialect, tables->dialect))
            handler = search_table(tables->handlers, def);
    return handler;
}

const struct op_handler *interpreter_find_handler(struct interpreter *interpreter, const struct op_def *def)
{
    const struct op_handler *handler = map_get(&interpreter->handlers_by_def, (uintptr_t)def);
    if (handler)
        return handler;
    /* The other handlers rely on the verifier of their op. */
    if (def->traits & OP_UNREGISTERED)
        return search_table(unregistered_handlers, def);
    handler = search_handlers(structural_handlers, def);
    if (!handler)
        handler = search_handlers(compute_handlers, def);
    if (handler)
        map_put(interpreter->arena, &interpreter->handlers_by_def, (uintptr_t)def, handler);
    return handler;
}

static void dispatch_op(struct interpreter *interpreter, const struct op *op)
{
    const struct op_handler *handler = interpreter->ops[op->id].handler;
    if (!handler) {
        handler = interpreter->ops[op->id].handler = interpreter_find_handler(interpreter, op->def);
        if (!handler)
            interpreter_raise_unsupported(interpreter, "cannot execute '%s'", op->def->name);
    }
    handler->execute(interpreter, op);
}

/* Returns the block's terminator, which it does not execute. */
static const struct op *run_block(struct interpreter *interpreter, const struct block *block)
{
    struct arena *scratch = &interpreter->job->scratch;
    struct arena_mark mark = arena_get_mark(scratch);
    for (const struct op *op = block->first;; op = op->next) {
        interpreter->current_op = op;
        interpreter_count_steps(interpreter, 1);
        if (!op->next)
            return op;
        if (!interpreter->hooks.execute || !interpreter->hooks.execute(interpreter, op))
            dispatch_op(interpreter, op);
        if (interpreter->has_writable_tensors)
            interpreter_write_back_results(interpreter, op);
        for (const struct last_use *use = interpreter->ops[op->id].last_uses; use; use = use->next)
            interpreter_set_value(interpreter, use->value, (struct runtime_value){});
        if (scratch->next != mark.next)
            arena_release(scratch, mark);
    }
}

const struct op *interpreter_run_region(struct interpreter *interpreter, const struct region *region)
{
    if (++interpreter->depth > MAX_EXECUTION_DEPTH)
        interpreter_raise_limit(interpreter, "calls and regions are nested deeper than the limit of %u",
                                MAX_EXECUTION_DEPTH);
    const struct op *outer_op = interpreter->current_op;
    for (const struct block *block = region->first;; block = interpreter->next_block) {
        if (!block || !block->first)
            interpreter_raise_unsupported(interpreter, "cannot execute an empty region or block");
        const struct op *terminator = run_block(interpreter, block);
        if (!terminator->successor_count) {
            /* ub.unreachable is the only exit that does not return to the parent op. */
            if (!op_has_trait(terminator, OP_TERMINATOR) || op_has_trait(terminator, OP_UNREGISTERED))
                interpreter_raise_unsupported(interpreter, "cannot execute '%s'", terminator->def->name);
            if (!terminator->operand_count && strcmp(terminator->def->name, "ub.unreachable") == 0)
                interpreter_raise_violation(interpreter, VIOLATION_UNDEFINED_BEHAVIOR,
                                            "control reaches 'ub.unreachable'");
            interpreter->current_op = outer_op;
            interpreter->depth--;
            return terminator;
        }
        dispatch_op(interpreter, terminator);
    }
}
