/* The rewrite of scf.forall. The other scf ops are region branches, which need no rewrite. */
#include "core/passes/bufferize/rewrite/dialect_rewrites.h"

#include "core/dialects/scf/buffer_models.h"
#include "core/dialects/scf/scf.h"
#include "core/ir/region_branch.h"

/* A mask of `total` entries, of which the last `count` are set. */
static bool *make_suffix_mask(struct job *job, uint32_t total, uint32_t count)
{
    assert(count <= total);
    bool *flags = ARENA_ARRAY(&job->scratch, bool, total);
    memset(flags + total - count, true, count);
    return flags;
}

/* The body writes the shared buffers directly, so the loop carries nothing. */
static bool rewrite_forall(struct bufferizer *bufferizer, struct op *op)
{
    struct job *job = bufferizer->job;
    uint32_t count = op->result_count;
    FOR_EACH_OP (write, scf_forall_get_in_parallel_block(op))
        if (op_has_trait(write, OP_UNREGISTERED))
            return bufferize_error(job, write,
                                   "an unknown op cannot write the outputs of 'scf.forall'; expected "
                                   "'tensor.parallel_insert_slice'");
    for (uint32_t i = 0; i < count; i++) {
        bufferizer_replace(bufferizer, op->results[i], loop_get_tied_init(op, i)->value);
        bufferizer_replace(bufferizer, loop_get_tied_iter_arg(op, i), loop_get_tied_init(op, i)->value);
    }
    block_erase_arguments(op_get_body(op), make_suffix_mask(job, op_get_body(op)->argument_count, count));
    op_erase_operands(job, op, make_suffix_mask(job, op->operand_count, count));
    op_erase_results(op, make_suffix_mask(job, count, count));
    return true;
}

const struct op_rewrite scf_rewrites[] = {
    {&scf_forall_buffer, .rewrite = rewrite_forall},
    {},
};
