/* expand-realloc: a buffer that must grow is copied into a new one, and any other is viewed at its new size.
 */
#include "core/dialects/arith/arith.h"
#include "core/dialects/memref/memref.h"
#include "core/dialects/scf/scf.h"
#include "core/passes/dealloc/utils.h"

static struct value *build_grown_buffer(struct builder *builder, const struct op *realloc,
                                        struct fold_result old_size, bool emit_dealloc)
{
    struct job *job = builder->job;
    struct value *source = op_get_operand(realloc, 0),
                 *size = op_get_operand(realloc, realloc->operand_count - 1);
    const struct attr *alignment = op_get_attr(realloc, "alignment");
    struct builder builder_with_cause = *builder;
    builder_with_cause.cause =
        realloc->cause ? realloc->cause : cause_create(job, CAUSE_REALLOC, site_from_op(realloc));
    struct value *grown = memref_build_alloc(&builder_with_cause, realloc->results[0]->type, &size,
                                             alignment ? alignment->integer : 0);
    struct slice front = slice_from_sizes(job, &old_size, 1);
    memref_build_copy(&builder_with_cause, source, memref_build_subview(builder, grown, &front, nullptr));
    if (emit_dealloc)
        memref_build_dealloc(builder, source);
    return grown;
}

static struct value *build_resized_view(struct builder *builder, const struct op *realloc,
                                        struct fold_result size)
{
    struct fold_result stride = fold_result_from_constant(1);
    return memref_build_reinterpret_cast(builder, op_get_operand(realloc, 0), realloc->results[0]->type,
                                         fold_result_from_constant(0), &size, &stride);
}

void expand_realloc(struct job *job, struct op *realloc, bool emit_dealloc)
{
    assert(op_is(realloc, &memref_realloc_op));
    struct builder builder = builder_create_before(job, realloc);
    const struct type *type = realloc->results[0]->type;
    struct fold_result old_size = shaped_build_size(&builder, op_get_operand(realloc, 0), 0);
    struct fold_result new_size = *op_get_result_sizes(job, realloc, 1);
    struct value *result;
    if (!old_size.value && !new_size.value) {
        result = old_size.constant < new_size.constant
                     ? build_grown_buffer(&builder, realloc, old_size, emit_dealloc)
                     : build_resized_view(&builder, realloc, new_size);
    } else {
        struct value *old_value = build_index_value(&builder, old_size);
        struct value *grows = build_cmpi(&builder, CMP_ULT, old_value, build_index_value(&builder, new_size));
        struct op *if_op = build_scf_if(&builder, grows, &type, 1, true);
        builder = builder_create_at_end(&builder, if_op->regions[SCF_THEN].first);
        build_scf_yield(&builder, VALUES(build_grown_buffer(&builder, realloc, old_size, emit_dealloc)));
        builder = builder_create_at_end(&builder, if_op->regions[SCF_ELSE].first);
        build_scf_yield(&builder, VALUES(build_resized_view(&builder, realloc, new_size)));
        result = if_op->results[0];
    }
    value_inherit_name(result, realloc->results[0]);
    op_replace(realloc, &result);
}

static bool run_expand_realloc(struct job *job, struct op *root, const void *data)
{
    const struct expand_realloc_options *options = data;
    op_vec ops = op_collect_pre_order(job, root);
    for (uint32_t i = 0; i < ops.count; i++)
        if (ops.items[i]->def == &memref_realloc_op)
            expand_realloc(job, ops.items[i], options->emit_deallocs);
    return true;
}

static const struct pass_option option_table[] = {
    {"emit-deallocs", OPTION_BOOL, offsetof(struct expand_realloc_options, emit_deallocs), "true", nullptr,
     "Free the old buffer after copying it"},
    {0},
};

const struct pass_def expand_realloc_pass = {
    .name = "expand-realloc",
    .summary = "Replace memref.realloc by an allocation and a copy where the buffer grows",
    .options = option_table,
    .options_size = sizeof(struct expand_realloc_options),
    .run = run_expand_realloc,
};
