/* The body of a structured linalg op, compiled to a flat list of instructions on scalar registers. */
#ifndef BUFD_INTERPRETER_COMPUTE_PAYLOAD_H
#define BUFD_INTERPRETER_COMPUTE_PAYLOAD_H

#include "core/interpreter/compute/scalar.h"

struct payload_instruction {
    struct scalar_operation operation;
    const struct scalar *a, *b, *c;
    struct scalar *result;
    const struct op *op; /* to which a failure is attributed */
};

/* A register that is loaded from a value defined outside the body. */
struct payload_capture {
    const struct value *value;
    struct scalar *target;
};

struct payload {
    const struct block *body;
    bool is_compiled;            /* false if the body has other than scalar ops; the rest is then unset */
    bool is_multiply_add_f32;    /* it yields argument 2 + argument 0 * argument 1 */
    struct scalar *arguments;    /* by operand */
    struct scalar *loop_indices; /* by loop; null if the body uses none */
    struct scalar **yielded;     /* by init */
    VEC(struct payload_instruction) instructions;
    VEC(struct payload_capture) captures;
};

/* A named op's body is built in a detached copy of the op. */
const struct block *payload_get_body(struct interpreter *interpreter, const struct op *op);
/* The result is in `interpreter->arena`. `op` is not changed, even if its body is implicit. */
struct payload payload_compile(struct interpreter *interpreter, const struct op *op, uint32_t loop_count);

static inline void payload_run(struct interpreter *interpreter, const struct payload *payload)
{
    const struct op *op = interpreter->current_op;
    for (size_t i = 0; i < payload->instructions.count; i++) {
        const struct payload_instruction *instruction = &payload->instructions.items[i];
        interpreter->current_op = instruction->op;
        scalar_apply(interpreter, &instruction->operation, instruction->a, instruction->b, instruction->c,
                     instruction->result);
    }
    interpreter->current_op = op;
}

#endif
