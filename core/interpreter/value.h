/* The values that a program computes. Vectors, tensors and memrefs are all strided views of a storage. */
#ifndef BUFD_INTERPRETER_VALUE_H
#define BUFD_INTERPRETER_VALUE_H

#include "core/ir/ir.h"

struct interpreter;

/* An op's result has the union of the flags of the operands that it depends on. */
enum scalar_flag {
    SCALAR_UNINITIALIZED = 1 << 0, /* read from memory that was never written, or poison */
    SCALAR_UNKNOWN = 1 << 1,       /* read from an abstract storage, or not computed */
};

/* A bit pattern, zero-extended from its type's width. `high` has bits 64 to 127, or a complex number's
 * imaginary part. */
struct scalar {
    uint64_t bits, high;
    uint8_t flags; /* of enum scalar_flag */
};

enum storage_kind {
    STORAGE_VALUE,    /* of a tensor or vector; immutable once it is shared */
    STORAGE_HEAP,     /* must be freed */
    STORAGE_STACK,    /* ends with its allocation scope */
    STORAGE_GLOBAL,   /* of a memref.global */
    STORAGE_BORROWED, /* owned by the caller, or the buffer of a tensor: must not be freed */
};

struct storage {
    uint8_t *bytes; /* null if it is abstract or freed */
    uint8_t *flags; /* the scalar flags of each byte */
    int64_t size;   /* in bytes */
    enum storage_kind kind;
    uint32_t reference_count;
    bool is_abstract; /* see interpreter_hooks */
    bool is_freed;
    bool is_constant;            /* a write is a violation */
    bool is_reachable;           /* used by the leak check */
    uint32_t element_size;       /* of the type that it was allocated with */
    int64_t alignment;           /* that its address is known to have */
    uint64_t address;            /* simulated, and never reused */
    const struct op *allocation; /* null if the caller created it */
    const struct op *deallocation;
    const struct op *last_write; /* buffers only; null if no op wrote to it */
    void *hook_data;
    struct access_history *history;  /* for the race detector */
    struct storage *previous, *next; /* among the live heap or stack allocations */
};

/* Element (i, j) is at byte `base + (offset + i * strides[0] + j * strides[1]) * element_size`. A new tensor
 * or vector is row-major, but a slice of one need not be. */
struct shaped {
    struct storage *storage;
    const struct type *element;
    uint32_t element_size, rank;
    uint32_t reference_count;
    int64_t base, offset;
    int64_t *sizes, *strides;
    const struct op
        *invalid_view;   /* the subview that exceeded its source, which makes any access a violation */
    bool writes_through; /* an update by its last user also updates `source_buffer` */
    bool is_read_only; /* `source_buffer` was not converted as `writable`, so nothing is materialized in it */
    bool is_modified;  /* the tensor derives from `source_buffer`, but has other contents */
    struct shaped *source_buffer; /* the memref that this tensor was made from, or null */
};

/* `shaped` is null for a scalar. A token is a scalar that identifies it. */
struct runtime_value {
    struct scalar scalar;
    struct shaped *shaped;
};

/* ---- Scalars. `type` is an integer, index or float type. */

static inline uint64_t truncate_bits(uint64_t bits, uint32_t width)
{
    return width >= 64 ? bits : bits & ((UINT64_C(1) << width) - 1);
}

static inline struct scalar scalar_from_integer(const struct type *type, int64_t value)
{
    return (struct scalar){.bits = truncate_bits((uint64_t)value, type->width),
                           .high = type->width > 64 && value < 0 ? truncate_bits(UINT64_MAX, type->width - 64)
                                                                 : 0};
}

/* The low 64 bits, sign-extended. */
static inline int64_t scalar_to_signed(const struct type *type, struct scalar scalar)
{
    uint32_t shift = type->width >= 64 || !type->width ? 0 : 64 - type->width;
    return (int64_t)(scalar.bits << shift) >> shift;
}

struct scalar scalar_from_double(const struct type *type, double value);
double scalar_to_double(const struct type *type, struct scalar scalar);

/* ---- Creation and ownership. Each function that returns a `struct shaped *` returns a new reference. */

/* A row-major array of uninitialized elements. STORAGE_VALUE makes a tensor or a vector. */
struct shaped *shaped_create(struct interpreter *interpreter, enum storage_kind kind,
                             const struct type *element, uint32_t rank, const int64_t *sizes);
/* A view of the storage of `source`, with its base and offset. The caller fills in `sizes` and `strides`,
 * which are copied from `source` if the rank is the same. */
struct shaped *shaped_create_view(struct interpreter *interpreter, const struct shaped *source,
                                  uint32_t rank);
/* A row-major copy in a new storage. */
struct shaped *shaped_clone(struct interpreter *interpreter, enum storage_kind kind,
                            const struct shaped *source);
/* The value of a number, complex, dense, sparse or resource attribute, as a `type`. The caller owns it. */
struct runtime_value runtime_value_from_attr(struct interpreter *interpreter, const struct attr *attr,
                                             const struct type *type);
/* Gives `storage` a new address that is a multiple of `alignment`, and of no larger power of two. */
void storage_set_alignment(struct interpreter *interpreter, struct storage *storage, int64_t alignment);
void shaped_destroy(struct interpreter *interpreter, struct shaped *shaped);

/* Both accept null. */
static inline struct shaped *shaped_retain(struct shaped *shaped)
{
    if (shaped)
        shaped->reference_count++;
    return shaped;
}

static inline void shaped_release(struct interpreter *interpreter, struct shaped *shaped)
{
    if (shaped && --shaped->reference_count == 0)
        shaped_destroy(interpreter, shaped);
}

/* ---- Element access. Each function checks the access, and does not return after a violation. */

/* Saturates at INT64_MAX. */
int64_t shaped_get_element_count(const struct shaped *shaped);
/* The sum of `indices[i] * strides[i]`, after checking each index against its size. */
int64_t shaped_locate(struct interpreter *interpreter, const struct shaped *shaped, const int64_t *indices);
/* `displacement` is a sum as above; in a row-major array it is the element's linear index. These two check it
 * against the allocation only. The element type must be a scalar or complex type. */
struct scalar shaped_load_at(struct interpreter *interpreter, const struct shaped *shaped,
                             int64_t displacement);
void shaped_store_at(struct interpreter *interpreter, const struct shaped *shaped, int64_t displacement,
                     struct scalar value);

static inline struct scalar shaped_load(struct interpreter *interpreter, const struct shaped *shaped,
                                        const int64_t *indices)
{
    return shaped_load_at(interpreter, shaped, shaped_locate(interpreter, shaped, indices));
}

static inline void shaped_store(struct interpreter *interpreter, const struct shaped *shaped,
                                const int64_t *indices, struct scalar value)
{
    shaped_store_at(interpreter, shaped, shaped_locate(interpreter, shaped, indices), value);
}

/* For any element type, vectors and memrefs included. The caller owns the loaded value. */
struct runtime_value shaped_load_value(struct interpreter *interpreter, const struct shaped *shaped,
                                       int64_t displacement);
void shaped_store_value(struct interpreter *interpreter, const struct shaped *shaped, int64_t displacement,
                        struct runtime_value value);

void shaped_fill(struct interpreter *interpreter, const struct shaped *target, struct scalar value);
/* The sizes must be equal, and the views must be disjoint or identical. */
void shaped_copy(struct interpreter *interpreter, const struct shaped *source, const struct shaped *target);
/* Checks that all of `shaped` is live, inside its allocation and, for a write, not constant. */
void shaped_check_access(struct interpreter *interpreter, const struct shaped *shaped, bool is_write);

/* Advances `indices` in row-major order. After the last element it returns false, with `indices` all zero. */
static inline bool advance_indices(int64_t *indices, const int64_t *sizes, uint32_t rank)
{
    for (uint32_t i = rank; i-- > 0;) {
        if (++indices[i] < sizes[i])
            return true;
        indices[i] = 0;
    }
    return false;
}

#endif
