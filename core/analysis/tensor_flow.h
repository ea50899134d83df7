/* How an op forwards the buffers of its tensor operands, if no operand is copied. */
#ifndef BUFD_ANALYSIS_TENSOR_FLOW_H
#define BUFD_ANALYSIS_TENSOR_FLOW_H

#include "core/ir/buffer_model.h"

struct tensor_flow_visitor {
    struct job *job;
    /* `target` may share the buffer of `source`. `operand` is the use of `source` that causes it, or null if
     * both are results or region arguments of one op. May be null. */
    void (*visit_flow)(void *data, const struct operand *operand, const struct value *source,
                       const struct value *target);
    /* For each tensor operand that the op itself may access, as opposed to passing it to a region, a block or
     * a function body. */
    void (*visit_access)(void *data, const struct operand *operand, struct operand_behaviour behaviour);
    void *data;
};

/* Visits `op` without its regions. A call flows into its callee's arguments; the caller of this function
 * handles the flow from a return to the results of calls. Returns the op's behaviour, or zero for control
 * flow. */
struct op_behaviour visit_tensor_flows(const struct tensor_flow_visitor *visitor, const struct op *op);

static inline bool op_has_tensor_values(const struct op *op)
{
    if (values_contain_tensor(op->results, op->result_count))
        return true;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (type_is_tensor(op_get_operand(op, i)->type))
            return true;
    return false;
}

/* A constant, or a function argument with `bufferization.writable = false`. */
bool is_read_only_tensor(const struct value *tensor);
/* Whether `map` indexes the shaped `type` as the identity does. Front ends index a dimension of size 1 with
 * the constant 0. */
bool affine_map_is_identity_for_shape(const struct affine_map *map, const struct type *type);

#endif
