/* The callbacks of modelled ops. The verifier checks each op against the properties that its model
 * declares. */
#include "proto/modelled_op.h"

#include "core/dialects/utils/rules.h"
#include "core/ir/region_branch.h"
#include "core/text/text.h"

static bool verify_destination(struct job *job, const struct op *op, uint32_t group)
{
    const struct modelled_op *model = op->def->data;
    uint32_t result_group_index = model->behaviours[group].result;
    const char *name = model->operands[group].name;
    struct range operands = op_get_operand_group(op, group);
    struct range results = op_get_result_group(op, result_group_index);
    uint32_t tensors = 0;
    for (uint32_t i = 0; i < operands.count; i++) {
        const struct type *type = op_get_operand(op, operands.first + i)->type;
        if (!type_is_tensor(type))
            continue;
        if (tensors < results.count && op->results[results.first + tensors]->type != type)
            return op_error(job, op, "result #%u must have the type of its destination '%s', '%s'",
                            results.first + tensors, name, type_to_text(job, type));
        tensors++;
    }
    return tensors == results.count ||
           op_error(job, op, "needs one '%s' result for each tensor in '%s': expected %u, but found %u",
                    model->results[result_group_index].name, name, tensors, results.count);
}

static bool verify_result(struct job *job, const struct op *op, const struct value *result)
{
    const struct modelled_op *model = op->def->data;
    const struct value_group *group = result_get_group(result);
    enum result_provenance provenance = model->provenances[group - model->results];
    if (provenance == PROVENANCE_UNSPECIFIED && type_is_tensor(result->type) && op->def->buffer &&
        !op_is_region_branch(op))
        return op_error(job, op,
                        "returns a tensor as '%s', so its model must give that result a "
                        "\"destination\", \"view_of\" or \"buffer\"",
                        group->name);
    if (provenance != PROVENANCE_VIEW)
        return true;
    const struct type *source = op_get_operand(op, 0)->type;
    if (!(source->classes & (TYPES_IN_TENSOR | TYPES_IN_MEMREF)) || source->kind != result->type->kind)
        return op_error(job, op,
                        "'%s' is a view of '%s', so both must be tensors or both memrefs, "
                        "but got '%s' and '%s'",
                        group->name, model->operands[0].name, type_to_text(job, result->type),
                        type_to_text(job, source));
    return true;
}

static bool verify_sliced(struct job *job, const struct op *op)
{
    const struct modelled_op *model = op->def->data;
    bool inserts = model->buffer.subset == SUBSET_INSERT;
    const struct type *source_type = op_get_operand(op, inserts)->type;
    const struct type *slice_type = inserts ? op_get_operand(op, 0)->type : op->results[0]->type;
    if (!type_matches(source_type, RANKED_DATA) || !type_matches(slice_type, RANKED_DATA))
        return op_error(job, op, "takes slices only of ranked tensors and memrefs, but got '%s' and '%s'",
                        type_to_text(job, source_type), type_to_text(job, slice_type));
    if (!verify_slice(job, op, source_type) || !verify_same_element(job, op, source_type, slice_type))
        return false;
    return match_reduced_dims(job, source_type->rank, op_get_attr(op, "static_sizes")->ints, nullptr,
                              slice_type, nullptr) ||
           op_error(job, op, "the sizes %s of its slice do not match '%s'",
                    attr_to_text(job, op_get_attr(op, "static_sizes")), type_to_text(job, slice_type));
}

static bool verify_alternatives(struct job *job, const struct op *op)
{
    if (op->result_count && !op->region_count)
        return op_error(job, op, "has results, so it needs a region, but got %u results and no region",
                        op->result_count);
    for (uint32_t i = 0; i < op->region_count; i++) {
        const struct block *entry = op->regions[i].first;
        if (!entry && op->result_count)
            return op_error(job, op, "has results, so region #%u must have a block", i);
    }
    return true;
}

/* A shaped block argument without a corresponding operand would have no defined buffer. */
static bool verify_leading_arguments(struct job *job, const struct op *op)
{
    uint32_t iter_arg_count = op_is_for_like(op) ? op->result_count : 0;
    for (uint32_t r = 0; r < op->region_count; r++) {
        const struct block *entry = op->regions[r].first;
        for (uint32_t i = 0; entry && i + iter_arg_count < entry->argument_count; i++)
            if (entry->arguments[i]->type->classes & (TYPES_IN_TENSOR | TYPES_IN_MEMREF))
                return op_error(job, op,
                                "argument #%u of region #%u has type '%s' and no corresponding operand; "
                                "expected a type other than tensor or memref",
                                i, r, type_to_text(job, entry->arguments[i]->type));
    }
    return true;
}

bool modelled_op_verify(struct job *job, const struct op *op)
{
    const struct modelled_op *model = op->def->data;

    for (uint32_t group = 0; group < model->operand_count; group++)
        if (model->behaviours[group].alias == ALIAS_EQUIVALENT && !verify_destination(job, op, group))
            return false;
    for (uint32_t i = 0; i < op->result_count; i++)
        if (!verify_result(job, op, op->results[i]))
            return false;
    if (op_is_for_like(op) && op_get_operand_group(op, model->operand_count - 1).count != op->result_count)
        return op_error(job, op, "needs one result for each operand in '%s': expected %u, but found %u",
                        model->operands[model->operand_count - 1].name,
                        op_get_operand_group(op, model->operand_count - 1).count, op->result_count);
    return (model->buffer.subset == SUBSET_NONE || verify_sliced(job, op)) &&
           (!op_has_exclusive_regions(op) || verify_alternatives(job, op)) &&
           (op_is_while_like(op) || op_has_unknown_region_flow(op) || verify_leading_arguments(job, op));
}

bool modelled_op_rejects_layout(struct job *, const struct operand *operand, const struct type *buffer)
{
    const struct modelled_op *model = operand->op->def->data;
    return buffer->layout && model->contiguous[operand_get_group(operand) - model->operands];
}
