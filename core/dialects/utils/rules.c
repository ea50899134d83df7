/* Verifiers and predicates for shapes, indices and lists of dimensions. */
#include "core/dialects/utils/rules.h"

const struct attr_def alignment_attrs[] = {ALIGNMENT_ATTR, {0}};

const struct attr_def access_attrs[] = {
    {.name = "nontemporal", .accepts = ATTRS_BOOL, .optional = true, .default_text = "false"},
    ALIGNMENT_ATTR,
    {0},
};

bool shapes_are_equal(const struct type *a, const struct type *b)
{
    return !a->unranked && !b->unranked && a->rank == b->rank &&
           (!a->rank || memcmp(a->shape, b->shape, a->rank * sizeof *a->shape) == 0);
}

bool has_identity_layout(const struct type *shaped)
{
    const struct attr *layout = shaped->layout;
    return !layout ||
           (layout->kind == ATTR_STRIDED && layout->count == 1 && layout->ints[0] == 1 && !layout->integer);
}

bool has_no_elements(const struct type *shaped)
{
    for (uint32_t i = 0; i < shaped->rank; i++)
        if (shaped->shape[i] == 0)
            return true;
    return false;
}

bool *dims_to_mask(struct job *job, const struct attr *dims, uint32_t rank)
{
    bool *listed = ARENA_ARRAY(&job->scratch, bool, rank);
    for (uint32_t i = 0; i < dims->count; i++) {
        int64_t dim = dims->ints[i];
        if (dim < 0 || dim >= rank || listed[dim])
            return nullptr;
        listed[dim] = true;
    }
    return listed;
}

bool is_dim_permutation(struct job *job, const struct attr *dims, uint32_t rank)
{
    return dims->count == rank && dims_to_mask(job, dims, rank);
}

bool shape_matches_kept_dims(const struct type *shaped, const bool *dropped, const struct type *kept)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < shaped->rank; i++)
        if (!dropped[i] && (count == kept->rank || kept->shape[count++] != shaped->shape[i]))
            return false;
    return count == kept->rank;
}

struct value *build_single_result_op(struct builder *builder, const struct op_def *def,
                                     struct value *const *operands, uint32_t operand_count,
                                     const struct named_attr *attrs, uint32_t attr_count,
                                     const struct type *type)
{
    struct op_spec spec = {.def = def,
                           .operands = operands,
                           .operand_count = operand_count,
                           .result_types = &type,
                           .result_count = 1,
                           .attrs = attrs,
                           .attr_count = attr_count};
    return build_op(builder, &spec)->results[0];
}

bool verify_indices(struct job *job, const struct op *op)
{
    uint32_t group = 1;
    while (op->def->operands[group].arity != ARITY_VARIADIC)
        group++;
    const struct type *indexed = op_get_operand_type(op, group - 1);
    uint32_t count = op_get_operand_group(op, group).count;
    return count == indexed->rank || op_error(job, op, "requires %u indices for '%s', but got %u",
                                              indexed->rank, type_to_text(job, indexed), count);
}

bool verify_alignment(struct job *job, const struct op *op)
{
    const struct attr *alignment = op_get_attr(op, "alignment");
    return !alignment || (alignment->integer > 0 && !(alignment->integer & (alignment->integer - 1))) ||
           op_error(job, op, "alignment must be a positive power of 2, but is %" PRId64, alignment->integer);
}

bool verify_access(struct job *job, const struct op *op)
{
    return verify_indices(job, op) && verify_alignment(job, op);
}

bool verify_dynamic_sizes(struct job *job, const struct op *op, uint32_t count)
{
    const struct type *type = op_get_result_type(op);
    return count == type_count_dynamic_dims(type) ||
           op_error(job, op, "requires %u dynamic sizes for '%s', but got %u", type_count_dynamic_dims(type),
                    type_to_text(job, type), count);
}

bool verify_index_list(struct job *job, const struct op *op, const char *name, uint32_t group,
                       uint32_t length)
{
    const struct attr *statics = op_get_attr(op, name);
    const char *group_name = op->def->operands[group].name;
    if (statics->count != length)
        return op_error(job, op, "expected %u values for '%s', but got %u", length, group_name,
                        statics->count);
    uint32_t dynamic_count = 0, given = op_get_operand_group(op, group).count;
    for (uint32_t i = 0; i < length; i++)
        dynamic_count += statics->ints[i] == DYNAMIC;
    return dynamic_count == given || op_error(job, op, "expected %u dynamic values for '%s', but got %u",
                                              dynamic_count, group_name, given);
}

bool verify_same_element(struct job *job, const struct op *op, const struct type *a, const struct type *b)
{
    return type_get_element(a) == type_get_element(b) ||
           op_error(job, op, "requires the same element type in '%s' and '%s'", type_to_text(job, a),
                    type_to_text(job, b));
}

bool report_incompatible_cast(struct job *job, const struct op *op)
{
    return op_error(job, op, "operand type '%s' and result type '%s' are cast incompatible",
                    type_to_text(job, op_get_operand_type(op, 0)), type_to_text(job, op_get_result_type(op)));
}

bool verify_no_arguments(struct job *job, const struct op *op)
{
    return !op_get_body(op)->argument_count ||
           op_error(job, op, "region should have no arguments, but has %u", op_get_body(op)->argument_count);
}

bool verify_tensor_result(struct job *job, const struct op *op, const struct type *dest)
{
    return (op->result_count ? op_get_result_type(op) == dest : !type_is_tensor(dest)) ||
           op_error(job, op,
                    "must have a result of its destination's type exactly when that is a tensor; the "
                    "destination is '%s'",
                    type_to_text(job, dest));
}
