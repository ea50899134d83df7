/* Replaces each tensor.empty with a bufferization.alloc_tensor, which cse does not deduplicate. */
#include "core/dialects/bufferization/bufferization.h"
#include "core/dialects/tensor/tensor.h"
#include "core/passes/bufferize/bufferize.h"

static bool run_empty_to_alloc(struct job *job, struct op *root, const void *)
{
    op_vec ops = op_collect_pre_order(job, root);
    for (uint32_t i = 0; i < ops.count; i++) {
        job_poll(job);
        struct op *op = ops.items[i];
        if (!op_is(op, &tensor_empty_op))
            continue;
        if (!op_has_used_result(op)) {
            op_erase(op);
            continue;
        }
        op_set_def(job, op, &bufferization_alloc_tensor_op);
        op_set_attr(job, op, OPERAND_SEGMENT_SIZES,
                    make_segment_sizes_attr(job, INTS(op->operand_count, 0, 0)).value);
    }
    return true;
}

const struct pass_def empty_tensor_to_alloc_tensor_pass = {
    .name = "empty-tensor-to-alloc-tensor",
    .summary = "Replace tensor.empty by bufferization.alloc_tensor",
    .run = run_empty_to_alloc,
};
