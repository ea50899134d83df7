#include "core/ir/storage_traits.h"

#include "core/ir/buffer_model.h"
#include "core/ir/effects.h"

/* A reshape or a slice that rejects a layout falls back to a copy that costs no more than the one saved. */
bool op_accesses_by_layout(const struct op *op)
{
    const struct buffer_model *model = op->def->buffer;
    return model && model->rejects_layout && model->operand_group_count && model->subset == SUBSET_NONE &&
           model->operand_groups[0].access != ACCESS_NONE && model->operand_groups[0].alias != ALIAS_RESHAPE;
}

bool op_may_constrain_storage(const struct op *op)
{
    const struct buffer_model *model = op->def->buffer;
    if (op->region_count && op_runs_regions_asynchronously(op))
        return true;
    if (!model)
        return false;
    if (model->binding != BINDING_NONE || op_accesses_by_layout(op))
        return true;
    for (uint32_t group = 0; group < model->operand_group_count; group++)
        if (model->operand_groups[group].must_be_in_place || model->operand_groups[group].frees)
            return true;
    /* An explicit allocation may name a memory space. */
    return op->def->results && op->def->results[0].source == BUFFER_HEAP;
}
