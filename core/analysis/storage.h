/* Decides whether a tensor may be assigned another buffer, for every pass on tensors.
 *
 * Tensors that may share a buffer form a class, through views, destinations, regions, branches and calls. A
 * constraint on one member applies to the whole class. */
#ifndef BUFD_ANALYSIS_STORAGE_H
#define BUFD_ANALYSIS_STORAGE_H

#include "core/ir/ir.h"
#include "core/support/union_find.h"

/* On a restrict, writable to_tensor: its memory is overwritten before any op observes it, so the writes to
 * the tensor are not observable. */
#define DONATED_MEMORY_ATTR "bufd.donated"

/* `op` may be null. */
bool op_is_donated_memory(const struct op *op);

enum storage_constraint {
    STORAGE_WRITABLE_MEMORY = 1 << 0,   /* a writable to_tensor: each write to it is observable */
    STORAGE_FIXED_DESTINATION = 1 << 1, /* an op must write this buffer in place */
    STORAGE_FREED = 1 << 2,             /* by dealloc_tensor */
    STORAGE_MEMORY_SPACE = 1 << 3,      /* not the default memory space, which a new tensor.empty has */
    STORAGE_ASYNCHRONOUS = 1 << 4,      /* captured by a region that may outlive its op */
    STORAGE_READ_ONLY_MEMORY = 1 << 5,  /* a memref or global that other ops may write or free */
    STORAGE_EXPOSED = 1 << 6,           /* by to_buffer, whose users may rely on layout and alignment */
    STORAGE_CONTIGUOUS = 1 << 7,        /* a user cannot be lowered with an arbitrary strided layout */

    /* The identity of such a tensor's buffer, and the order of accesses to it, are observable. */
    STORAGE_PINNED = STORAGE_WRITABLE_MEMORY | STORAGE_FIXED_DESTINATION | STORAGE_FREED |
                     STORAGE_MEMORY_SPACE | STORAGE_ASYNCHRONOUS,
};

struct tensor_storage {
    uint8_t *constraints; /* by value id; null if no tensor has any */
    uint32_t value_count;
    struct union_find classes; /* of value ids */
    struct map sources;        /* from the root of a class to its only argument or memory-backed tensor */
};

/* In the scratch arena. It stays valid while a pass makes only the changes that the queries below allow. */
struct tensor_storage storage_analyze(struct job *job, struct op *root);

/* Returns a mask of enum storage_constraint. A view built after the analysis has the constraints of its
 * source. */
unsigned storage_get_constraints(const struct tensor_storage *storage, const struct value *tensor);
/* Returns the union of the constraints of all operands and results of `op`. */
unsigned storage_get_op_constraints(const struct tensor_storage *storage, const struct op *op);

/* Whether `op`, or an op in it, materializes a tensor in a memref. It is then not dead, even without users.
 */
bool storage_materializes_in_memory(const struct tensor_storage *storage, const struct op *op);

/* Returns the function argument whose memory `value`, a tensor or memref, may be in, if no value for which
 * this returns another argument overlaps it. Otherwise returns null. Such an argument is a tensor of a public
 * function, or a memref that has a `restrict` to_tensor. */
const struct value *storage_get_disjoint_argument(const struct tensor_storage *storage,
                                                  const struct value *value);

/* Whether `tensor` must keep its buffer, which no other tensor may then share. */
static inline bool storage_is_pinned(const struct tensor_storage *storage, const struct value *tensor)
{
    return storage_get_constraints(storage, tensor) & STORAGE_PINNED;
}

/* Whether a computation that starts in `allocation`, a new buffer of the function, may start in another new
 * buffer instead. Writable memory that joins the class only later, in a loop or a branch, is unaffected. */
static inline bool storage_can_reallocate(const struct tensor_storage *storage,
                                          const struct value *allocation)
{
    return !(storage_get_constraints(storage, allocation) & STORAGE_PINNED & ~STORAGE_WRITABLE_MEMORY);
}

/* Whether `tensor` may live in a buffer with another layout and alignment than its own. */
static inline bool storage_can_relocate(const struct tensor_storage *storage, const struct value *tensor)
{
    return !(storage_get_constraints(storage, tensor) &
             (STORAGE_PINNED | STORAGE_CONTIGUOUS | STORAGE_EXPOSED));
}

/* Whether `tensor` may use the buffer of `destination`, or a slice of it, instead of its own. */
static inline bool storage_can_share(const struct tensor_storage *storage, const struct value *tensor,
                                     const struct value *destination)
{
    return storage_can_relocate(storage, tensor) && !storage_is_pinned(storage, destination);
}

#endif
