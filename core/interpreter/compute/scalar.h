/* The semantics of the scalar ops of arith, math, index and complex. */
#ifndef BUFD_INTERPRETER_SCALAR_H
#define BUFD_INTERPRETER_SCALAR_H

#include "core/interpreter/handler.h"
#include "core/ir/float.h"

/* The `bits` and `high` of a `struct scalar`. */
typedef float_bits scalar_bits;

constexpr uint32_t MAX_SCALAR_OPERAND_COUNT = 3;

enum scalar_status {
    SCALAR_DEFINED,
    SCALAR_POISON, /* the result may be any value, as after a shift by the width or more */
    /* These two are undefined behavior. */
    SCALAR_DIVISION_BY_ZERO,
    SCALAR_DIVISION_OVERFLOW,
};

/* The most frequent operations, which scalar_apply() inlines. */
enum scalar_fast_path : uint8_t {
    FAST_PATH_NONE,
    FAST_PATH_ADD_F32,
    FAST_PATH_SUB_F32,
    FAST_PATH_MUL_F32,
    FAST_PATH_ADD_INTEGER,
    FAST_PATH_MUL_INTEGER,
    FAST_PATH_SELECT,
};

struct scalar_operation;
typedef enum scalar_status scalar_evaluator(const struct scalar_operation *operation,
                                            const scalar_bits *operands, scalar_bits *result);

/* What computes one result of an op. */
struct scalar_operation {
    scalar_evaluator *evaluate;
    /* The element types of the first operand, of the last operand and of the result. */
    const struct type *input, *last_input, *output;
    uint64_t output_mask; /* the bits of an integer result */
    uint8_t opcode;       /* of an enum that is private to `evaluate` */
    uint8_t mode;         /* the predicate, the rounding mode or the result's index */
    uint8_t operand_count;
    enum scalar_fast_path fast_path;
};

/* A row of a table of op names. Each table ends in {0}. */
struct scalar_definition {
    const char *name;
    scalar_evaluator *evaluate;
    uint8_t opcode;
    enum scalar_fast_path fast_path; /* a float's applies only to f32 */
};

extern const struct scalar_definition integer_definitions[], float_definitions[], complex_definitions[];

/* The definition of the op called `name`, or null. */
const struct scalar_definition *scalar_find_definition(const char *name);
/* Whether `scalar_bits` can represent the values of `type`. */
bool scalar_supports_type(const struct type *type);
/* The operation for result `result_index` of `op`. False if an element type is not supported. */
[[nodiscard]] bool scalar_decode_op(const struct scalar_definition *definition, const struct op *op,
                                    uint32_t result_index, struct scalar_operation *operation);
/* The operation of the op called `name` whose operands and result are all of `type`. */
struct scalar_operation scalar_get_operation(const char *name, const struct type *type,
                                             uint32_t operand_count);
/* The conversion that the op called `name` makes. */
struct scalar_operation scalar_get_cast(const char *name, const struct type *input,
                                        const struct type *output);

static inline scalar_bits scalar_get_bits(const struct scalar *scalar)
{
    return (scalar_bits)scalar->high << 64 | scalar->bits;
}

static inline struct scalar scalar_from_bits(scalar_bits bits, uint8_t flags)
{
    return (struct scalar){(uint64_t)bits, (uint64_t)(bits >> 64), flags};
}

static inline int64_t sign_extend(scalar_bits bits, uint32_t width)
{
    return width ? (int64_t)((uint64_t)bits << (64 - width)) >> (64 - width) : 0;
}

static inline float f32_from_bits(scalar_bits bits)
{
    return (union {
               uint32_t bits;
               float value;
           }){.bits = (uint32_t)bits}
        .value;
}

static inline uint32_t f32_to_bits(float value)
{
    return (union {
               float value;
               uint32_t bits;
           }){.value = value}
        .bits;
}

void scalar_apply_slow(struct interpreter *interpreter, const struct scalar_operation *operation,
                       const struct scalar *a, const struct scalar *b, const struct scalar *c,
                       struct scalar *result);

/* Propagates the operands' flags, and raises undefined behavior. An operand that the operation does not have
 * must repeat another. `result` may be an operand. */
static inline void scalar_apply(struct interpreter *interpreter, const struct scalar_operation *operation,
                                const struct scalar *a, const struct scalar *b, const struct scalar *c,
                                struct scalar *result)
{
    uint64_t bits;
    switch (operation->fast_path) {
    case FAST_PATH_ADD_F32:
        bits = f32_to_bits(f32_from_bits(a->bits) + f32_from_bits(b->bits));
        break;
    case FAST_PATH_SUB_F32:
        bits = f32_to_bits(f32_from_bits(a->bits) - f32_from_bits(b->bits));
        break;
    case FAST_PATH_MUL_F32:
        bits = f32_to_bits(f32_from_bits(a->bits) * f32_from_bits(b->bits));
        break;
    case FAST_PATH_ADD_INTEGER:
        bits = (a->bits + b->bits) & operation->output_mask;
        break;
    case FAST_PATH_MUL_INTEGER:
        bits = (a->bits * b->bits) & operation->output_mask;
        break;
    case FAST_PATH_SELECT: {
        const struct scalar *selected = a->bits ? b : c;
        *result = (struct scalar){selected->bits, selected->high, selected->flags | a->flags};
        return;
    }
    default:
        scalar_apply_slow(interpreter, operation, a, b, c, result);
        return;
    }
    *result = (struct scalar){.bits = bits, .flags = a->flags | b->flags};
}

static inline struct scalar scalar_apply_binary(struct interpreter *interpreter,
                                                const struct scalar_operation *operation, struct scalar a,
                                                struct scalar b)
{
    scalar_apply(interpreter, operation, &a, &b, &b, &a);
    return a;
}

/* Conversions that are exact where long double has the precision of `kind`, and otherwise round to nearest.
 */
long double float_to_long_double(enum float_kind kind, scalar_bits bits);
scalar_bits float_from_long_double(enum float_kind kind, long double value);

#endif
