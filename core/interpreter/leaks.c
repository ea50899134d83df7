/* The leak check: a heap allocation must be freed, or be reachable from a result or a global. */
#include "core/interpreter/heap.h"

#include <inttypes.h>

struct leak_roots {
    const struct runtime_value *results;
    uint32_t result_count;
};

typedef VEC(const struct shaped *) shaped_vec;

static void mark_reachable(struct interpreter *interpreter, shaped_vec *reached, const struct shaped *shaped)
{
    if (shaped && shaped->source_buffer && !shaped->is_modified)
        shaped = shaped->source_buffer;
    if (!shaped || shaped->storage->is_reachable)
        return;
    shaped->storage->is_reachable = true;
    VEC_PUSH(&interpreter->job->scratch, reached, shaped);
}

static void mark_stored_memrefs(struct interpreter *interpreter, shaped_vec *reached,
                                const struct storage *storage)
{
    const struct heap *heap = interpreter->heap;
    for (int64_t at = 0; storage->bytes && at + (int64_t)sizeof(uint64_t) <= storage->size;
         at += storage->element_size) {
        uint64_t handle;
        memcpy(&handle, storage->bytes + at, sizeof handle);
        if (handle - 1 < heap->stored_memrefs.count)
            mark_reachable(interpreter, reached, heap->stored_memrefs.items[handle - 1]);
    }
}

static void find_leak(struct interpreter *interpreter, void *data)
{
    const struct leak_roots *roots = data;
    shaped_vec reached = {};
    for (uint32_t i = 0; i < roots->result_count; i++)
        mark_reachable(interpreter, &reached, roots->results[i].shaped);
    for (uint32_t i = 0; i < interpreter->globals.count; i++)
        mark_reachable(interpreter, &reached,
                       interpreter_get_global(interpreter, interpreter->globals.items[i])->shaped);
    for (uint32_t i = 0; i < reached.count; i++)
        if (type_is_memref(reached.items[i]->element))
            mark_stored_memrefs(interpreter, &reached, reached.items[i]->storage);

    const struct storage *first = nullptr;
    uint64_t leak_count = 0;
    for (const struct storage *storage = interpreter->heap->last_heap; storage; storage = storage->previous)
        if (!storage->is_reachable) {
            first = storage;
            leak_count++;
        }
    for (uint32_t i = 0; i < reached.count; i++)
        reached.items[i]->storage->is_reachable = false;
    if (!first)
        return;
    interpreter->current_op = first->allocation;
    heap_raise_violation(interpreter, first, VIOLATION_LEAK,
                         "a buffer of %" PRId64 " bytes is never freed (leaked allocations: %" PRIu64 ")",
                         first->size, leak_count);
}

bool interpreter_check_leaks(struct interpreter *interpreter, const struct runtime_value *results,
                             uint32_t result_count)
{
    return interpreter->has_exited ||
           interpreter_run(interpreter, find_leak, &(struct leak_roots){results, result_count});
}
