/* Types are interned in the job, so equal types are equal pointers. */
#ifndef BUFD_IR_TYPE_H
#define BUFD_IR_TYPE_H

#include "core/support/vec.h"

struct job;
struct attr;

/* A size, stride or offset that is known only at run time. */
constexpr int64_t DYNAMIC = INT64_MIN;

enum type_kind {
    TYPE_INTEGER,
    TYPE_INDEX,
    TYPE_FLOAT,
    TYPE_NONE,
    TYPE_COMPLEX,
    TYPE_TUPLE,
    TYPE_FUNCTION,
    TYPE_VECTOR,
    TYPE_TENSOR,
    TYPE_MEMREF,
    TYPE_OPAQUE, /* of another dialect */
};

enum signedness { SIGNLESS, SIGNED, UNSIGNED };

enum float_kind {
    FLOAT_F16,
    FLOAT_BF16,
    FLOAT_TF32,
    FLOAT_F32,
    FLOAT_F64,
    FLOAT_F80,
    FLOAT_F128,
    FLOAT_F8E5M2,
    FLOAT_F8E4M3,
    FLOAT_F8E4M3FN,
    FLOAT_F8E5M2FNUZ,
    FLOAT_F8E4M3FNUZ,
    FLOAT_F8E4M3B11FNUZ,
    FLOAT_F8E3M4,
    FLOAT_F8E8M0FNU,
    FLOAT_F6E2M3FN,
    FLOAT_F6E3M2FN,
    FLOAT_F4E2M1FN,
    FLOAT_KIND_COUNT
};

/* What a type is, as bits: one TYPES_IN_* for its container, and TYPES_OF_* for its element, or for itself if
 * it is a scalar. As a constraint, a half with no bits set allows anything. */
enum type_class {
    TYPES_IN_SCALAR = 1 << 0,
    TYPES_IN_VECTOR = 1 << 1,
    TYPES_IN_RANKED_TENSOR = 1 << 2,
    TYPES_IN_UNRANKED_TENSOR = 1 << 3,
    TYPES_IN_RANKED_MEMREF = 1 << 4,
    TYPES_IN_UNRANKED_MEMREF = 1 << 5,
    TYPES_IN_TENSOR = TYPES_IN_RANKED_TENSOR | TYPES_IN_UNRANKED_TENSOR,
    TYPES_IN_MEMREF = TYPES_IN_RANKED_MEMREF | TYPES_IN_UNRANKED_MEMREF,
    TYPES_IN_SHAPED = TYPES_IN_VECTOR | TYPES_IN_TENSOR | TYPES_IN_MEMREF,
    TYPES_IN_VALUE = TYPES_IN_SCALAR | TYPES_IN_VECTOR | TYPES_IN_TENSOR, /* what arith works on */

    TYPES_OF_BOOL = 1 << 8, /* i1, which is TYPES_OF_SIGNLESS too */
    TYPES_OF_SIGNLESS = 1 << 9,
    TYPES_OF_INTEGER = 1 << 10, /* of any signedness */
    TYPES_OF_INDEX = 1 << 11,
    TYPES_OF_FLOAT = 1 << 12,
    TYPES_OF_COMPLEX = 1 << 13,
    TYPES_OF_I32 = 1 << 14,
    TYPES_OF_OTHER = 1 << 15,

    /* Each of these allows one type, so the assembly format can omit it. */
    TYPES_INDEX = TYPES_IN_SCALAR | TYPES_OF_INDEX,
    TYPES_BOOL = TYPES_IN_SCALAR | TYPES_OF_BOOL,
    TYPES_I32 = TYPES_IN_SCALAR | TYPES_OF_I32,
};

struct type {
    enum type_kind kind;
    uint32_t classes; /* of enum type_class; set by interning */
    uint32_t id;      /* dense within the job, for side tables; set by interning */
    uint32_t depth;   /* of nesting; set by interning */

    uint32_t width; /* integer, index and float, in bits */
    enum signedness signedness;
    enum float_kind float_kind;

    bool unranked;
    uint32_t rank;
    const int64_t *shape;
    const bool *scalable;        /* vector: per dimension, or null if none is */
    const struct type *element;  /* complex, vector, tensor, memref */
    const struct attr *encoding; /* tensor; may be null */
    const struct attr *layout;   /* memref; null for the identity */
    const struct attr *space;    /* memref; null for the default */

    const struct type *const *inputs; /* function; a tuple's members */
    const struct type *const *results;
    uint32_t input_count, result_count;

    struct str source_text; /* opaque: all of it, with the `!` */
};

typedef VEC(const struct type *) type_vec;

/* Copies the arrays of `key`, whose unused fields are zero. An identity layout, memory space 0 and a
 * `scalable` of all false become null. To vary a type: copy it, change a field and intern that. */
const struct type *type_intern(struct job *job, const struct type *key);

const struct type *type_get_index(struct job *job);
const struct type *type_get_integer(struct job *job, uint32_t width); /* signless */
const struct type *type_get_bool(struct job *job);
const struct type *type_get_float(struct job *job, enum float_kind kind);
const struct type *type_get_vector(struct job *job, const int64_t *shape, uint32_t rank,
                                   const struct type *element);
const struct type *type_get_tensor(struct job *job, const int64_t *shape, uint32_t rank,
                                   const struct type *element);
const struct type *type_get_memref(struct job *job, const int64_t *shape, uint32_t rank,
                                   const struct type *element, const struct attr *layout,
                                   const struct attr *space);
const struct type *type_get_function(struct job *job, const struct type *const *inputs, uint32_t input_count,
                                     const struct type *const *results, uint32_t result_count);

/* The same container around another element; for a scalar, `element` itself. */
const struct type *type_replace_element(struct job *job, const struct type *type, const struct type *element);
const struct type *type_replace_layout(struct job *job, const struct type *memref, const struct attr *layout);
/* The tensor with a shaped type's shape and element; the memref with them, ranked or not. */
const struct type *type_convert_to_tensor(struct job *job, const struct type *shaped);
const struct type *type_convert_to_memref(struct job *job, const struct type *shaped,
                                          const struct attr *layout, const struct attr *space);

static inline bool type_matches(const struct type *type, uint32_t constraint)
{
    uint32_t shared = type->classes & constraint;
    return (!(constraint & 0xff) || (shared & 0xff)) && (!(constraint >> 8) || (shared >> 8));
}

static inline bool type_is_tensor(const struct type *type)
{
    return type->kind == TYPE_TENSOR;
}

static inline bool type_is_memref(const struct type *type)
{
    return type->kind == TYPE_MEMREF;
}

static inline bool type_is_shaped(const struct type *type)
{
    return type->classes & TYPES_IN_SHAPED;
}

/* A shaped type's element, or the type itself. */
static inline const struct type *type_get_element(const struct type *type)
{
    return type_is_shaped(type) ? type->element : type;
}

uint32_t type_count_dynamic_dims(const struct type *shaped);
bool type_has_static_shape(const struct type *shaped);
/* DYNAMIC if the shape is not static or the product overflows. */
int64_t type_get_element_count(const struct type *shaped);
/* Either is unranked, or the ranks agree and so does every dimension that both know. */
bool type_shapes_are_compatible(const struct type *a, const struct type *b);
/* Describes `constraint`, for diagnostics. */
const char *type_class_to_text(struct job *job, uint32_t constraint);

#endif
