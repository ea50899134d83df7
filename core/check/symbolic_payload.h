/* Runs one iteration of a structured op's body on fingerprints instead of numbers. */
#ifndef BUFD_CHECK_SYMBOLIC_PAYLOAD_H
#define BUFD_CHECK_SYMBOLIC_PAYLOAD_H

#include "core/check/symbolic_contents.h"

/* An op's result has at least the kind of each operand. */
enum fingerprint_kind {
    FINGERPRINT_CONSTANT,   /* `bits` is the value */
    FINGERPRINT_EXPRESSION, /* `bits` is a hash of the scalar expression over the program's inputs */
    FINGERPRINT_OPAQUE,     /* the same, over elements of the source that have no such hash themselves */
    FINGERPRINT_UNINITIALIZED,
    FINGERPRINT_UNKNOWN,
    FINGERPRINT_PENDING, /* it depends on an element that is not evaluated yet */
};

struct fingerprint {
    enum fingerprint_kind kind;
    uint64_t bits;
};

struct fingerprint fingerprint_from_scalar(struct scalar scalar);
/* Appends `operand` to the operands of `expression`. */
struct fingerprint fingerprint_combine(struct fingerprint expression, struct fingerprint operand);

static inline bool fingerprint_is_known(struct fingerprint fingerprint)
{
    return fingerprint.kind <= FINGERPRINT_OPAQUE;
}

static inline bool fingerprints_are_equal(struct fingerprint a, struct fingerprint b)
{
    return fingerprint_is_known(a) && a.kind == b.kind && a.bits == b.bits;
}

/* What an operand or a captured value was in one execution. */
struct payload_binding {
    const struct term *term; /* null for a scalar, and for a buffer that is not read */
    const int64_t *sizes;
    uint32_t rank;
    struct fingerprint scalar;
};

struct symbolic_payload {
    value_vec captures; /* their bindings follow those of the operands */
    VEC(struct payload_step) steps;
    uint32_t operand_count, register_count;
    uint32_t *yielded; /* the register of each init */
};

/* Returns null if the body has loops, effects, or values that are not scalars. */
const struct symbolic_payload *symbolic_payload_compile(struct interpreter *interpreter, const struct op *op);

struct payload_iteration {
    const struct payload_binding *bindings;
    const int64_t *loop_indices;
    /* Returns the element at the row-major `index` of `bindings[binding]`. */
    struct fingerprint (*load)(void *data, uint32_t binding, int64_t index);
    void *data;
};

/* The caller sets the first `operand_count` registers to the body's arguments. */
void symbolic_payload_run(const struct symbolic_payload *payload, const struct payload_iteration *iteration,
                          struct fingerprint *registers);

/* A hash of the name and, unless they are ignored, the attributes. Loads from tensors and memrefs are equal.
 */
uint64_t hash_op_kind(const struct op *op, bool ignores_attributes);

#endif
