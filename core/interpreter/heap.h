/* Storages and their lifetimes. */
#ifndef BUFD_INTERPRETER_HEAP_H
#define BUFD_INTERPRETER_HEAP_H

#include "core/interpreter/handler.h"

/* Four for each power of two. */
constexpr size_t SIZE_CLASS_COUNT = 256;

struct heap {
    struct heap_statistics statistics;
    uint64_t next_address;
    struct storage *last_heap, *last_stack; /* the tails of the lists of live allocations */
    VEC(struct shaped *) stored_memrefs;    /* a memref element holds an index into this, plus 1 */
    VEC(struct shaped *) environment;       /* the strings that putenv() has retained */
    void *free_blocks[SIZE_CLASS_COUNT];
};

/* Uninitialized memory that can be reused before the interpreter ends. */
void *heap_allocate_block(struct interpreter *interpreter, size_t size);
void heap_release_block(struct interpreter *interpreter, void *block, size_t size);

/* Fails if the interpreter cannot store elements of this type. */
uint32_t heap_get_element_size(struct interpreter *interpreter, const struct type *element);
int64_t heap_get_element_alignment(const struct type *element);
/* A new buffer with the layout of the ranked memref `type`, whose dynamic strides are row-major and whose
 * dynamic offset is 0. */
struct shaped *heap_allocate_memref(struct interpreter *interpreter, enum storage_kind kind,
                                    const struct type *type, const int64_t *sizes);
void heap_free(struct interpreter *interpreter, struct storage *storage);

static inline uint64_t heap_enter_scope(const struct interpreter *interpreter)
{
    return interpreter->heap->next_address;
}

/* Ends the stack allocations made since heap_enter_scope() returned `scope`. */
void heap_exit_scope(struct interpreter *interpreter, uint64_t scope, const struct op *scope_op);

/* Raises a violation that names the allocation and free sites of `storage`. */
[[noreturn]] void heap_raise_violation(struct interpreter *interpreter, const struct storage *storage,
                                       enum violation_kind kind, const char *format, ...) PRINTF_LIKE(4, 5);
/* Fails if `storage` is freed. */
void heap_require_live(struct interpreter *interpreter, const struct storage *storage, const char *action);

#endif
