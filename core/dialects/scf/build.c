#include "core/dialects/scf/scf.h"

struct op *build_scf_if(struct builder *builder, struct value *condition, const struct type *const *types,
                        uint32_t result_count, bool with_else)
{
    struct op *op = build_op(builder, &(struct op_spec){.def = &scf_if_op,
                                                        .operands = &condition,
                                                        .operand_count = 1,
                                                        .result_types = types,
                                                        .result_count = result_count,
                                                        .region_count = 2});
    region_add_block(builder->job, &op->regions[SCF_THEN]);
    if (with_else)
        region_add_block(builder->job, &op->regions[SCF_ELSE]);
    return op;
}

struct op *build_scf_for(struct builder *builder, struct value *lower, struct value *upper,
                         struct value *step, struct value *const *inits, uint32_t init_count)
{
    struct job *job = builder->job;
    struct value *bounds[] = {lower, upper, step};
    struct op *op = build_op(builder, &(struct op_spec){.def = &scf_for_op,
                                                        .operands = bounds,
                                                        .operand_count = COUNT_OF(bounds),
                                                        .region_count = 1});
    op_append_operands(job, op, inits, init_count);
    struct block *body = region_add_block(job, op->regions);
    block_add_argument(job, body, lower->type);
    for (uint32_t i = 0; i < init_count; i++) {
        block_add_argument(job, body, inits[i]->type);
        op_add_result(job, op, inits[i]->type);
    }
    return op;
}

struct op *build_scf_yield(struct builder *builder, struct value *const *values, uint32_t count)
{
    return build_simple_op(builder, &scf_yield_op, values, count, nullptr);
}
