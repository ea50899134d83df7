/* Fuses a tensor.pad into consumers that read each element of it, or of a slice of it, once. The consumer
 * tests the index and extracts from the source, so a stencil needs no padded copy. */
#include "core/dialects/arith/arith.h"
#include "core/dialects/scf/scf.h"
#include "core/dialects/tensor/tensor.h"
#include "core/ir/effects.h"
#include "core/passes/tensor/fusion.h"
#include "core/passes/utils/aliasing_operand.h"

/* Loop index i of a consumer reads the source at `offset + i * stride`. */
struct padded_dim {
    int64_t offset, stride;
    bool may_be_outside;
};

/* Returns null unless the site reads the pad or a slice of the same rank, with static offsets and strides. */
static struct padded_dim *get_padded_dims(struct job *job, const struct op *pad,
                                          const struct fusion_site *site)
{
    const struct type *source = op_get_operand(pad, 0)->type, *read = site->tensor->type;
    const struct op *view = site->tensor->op == pad ? nullptr : site->tensor->op;
    if (view &&
        (!op_is_slice_extraction(view) || op_get_operand(view, 0)->op != pad || read->rank != source->rank))
        return nullptr;
    struct slice slice = view ? op_get_slice(job, view) : slice_from_sizes(job, nullptr, source->rank);
    const struct fold_result *low = tensor_pad_get_low(job, pad), *high = tensor_pad_get_high(job, pad);
    struct padded_dim *dims = ARENA_ARRAY(&job->scratch, struct padded_dim, source->rank + 1);
    for (uint32_t i = 0; i < source->rank; i++) {
        int64_t before = fold_result_get_constant(low[i]), after = fold_result_get_constant(high[i]);
        int64_t offset = dynamic_add(fold_result_get_constant(slice.offsets[i]), dynamic_mul(before, -1));
        int64_t stride = fold_result_get_constant(slice.strides[i]);
        if (offset == DYNAMIC || stride <= 0 || before < 0)
            return nullptr;
        int64_t last = dynamic_add(offset, dynamic_mul(dynamic_add(read->shape[i], -1), stride));
        bool is_inside = offset >= 0 && (after == 0 || (last != DYNAMIC && last < source->shape[i]));
        dims[i] = (struct padded_dim){offset, stride, !is_inside};
    }
    return dims;
}

static struct value *build_padded_element(struct job *job, const struct op *pad,
                                          const struct fusion_site *site, const struct padded_dim *dims)
{
    struct value *source = op_get_operand(pad, 0), *padding = tensor_pad_get_constant_value(pad);
    struct builder outer = builder_create_before(job, site->consumer);
    struct builder builder = builder_create_before(job, op_get_body(site->consumer)->first);
    value_vec operands = {};
    VEC_PUSH(&job->scratch, &operands, source);
    struct value *is_inside = nullptr;
    for (uint32_t i = 0; i < source->type->rank; i++) {
        struct fold_result index = fold_result_from_value(build_loop_index(&builder, site->map->results[i]));
        if (dims[i].stride != 1)
            index = build_folded_index_binary(&builder, &arith_muli_op, index,
                                              fold_result_from_constant(dims[i].stride));
        if (dims[i].offset)
            index = build_folded_index_binary(&builder, &arith_addi_op, index,
                                              fold_result_from_constant(dims[i].offset));
        VEC_PUSH(&job->scratch, &operands, build_index_value(&builder, index));
        if (!dims[i].may_be_outside)
            continue;
        /* A negative index is large as an unsigned number. */
        struct value *size = build_index_value(&outer, shaped_build_size(&outer, source, i));
        struct value *is_in_range = build_cmpi(&builder, CMP_ULT, VEC_LAST(&operands), size);
        is_inside = is_inside ? build_andi(&builder, is_inside, is_in_range) : is_in_range;
    }
    const struct type *type = source->type->element;
    if (!is_inside)
        return build_simple_op(&builder, &tensor_extract_op, operands.items, operands.count, type)
            ->results[0];
    struct op *branch = build_scf_if(&builder, is_inside, &type, 1, true);
    builder = builder_create_at_end(&builder, branch->regions[SCF_THEN].first);
    build_scf_yield(
        &builder,
        build_simple_op(&builder, &tensor_extract_op, operands.items, operands.count, type)->results, 1);
    builder = builder_create_at_end(&builder, branch->regions[SCF_ELSE].first);
    if (value_get_block(padding) == op_get_body(pad))
        padding = build_clone(&builder, padding->op, nullptr)->results[0];
    build_scf_yield(&builder, &padding, 1);
    return branch->results[0];
}

void fuse_pad(struct fusion_state *state, struct op *pad)
{
    constexpr uint32_t OP_COUNT_PER_DIMENSION = 4;
    struct job *job = state->job;
    struct value *source = op_get_operand(pad, 0);
    if (op_get_attr(pad, "nofold") || !tensor_pad_get_constant_value(pad) || op_get_effects(pad) ||
        !is_plain_tensor(source->type))
        return;
    uint32_t op_count = OP_COUNT_PER_DIMENSION * (source->type->rank + 1);
    site_vec sites = fusion_collect_sites(state, pad, op_count);
    if (!sites.count)
        return;
    struct padded_dim **dims = ARENA_ARRAY(&job->scratch, struct padded_dim *, sites.count);
    for (uint32_t i = 0; i < sites.count; i++) {
        const struct fusion_site *site = &sites.items[i];
        dims[i] = get_padded_dims(job, pad, site);
        if (!dims[i] || site->is_repeated ||
            read_ranges_may_overwrite(&state->ranges, site->consumer, source) ||
            memchr(fusion_find_bounded_loops(state, pad, site), false, site->loops.count))
            return;
    }
    value_vec reads = {&source, 1, 1};
    const struct fusion_site *last = fusion_find_last_site(state, sites);
    int64_t extension = read_ranges_get_extension(&state->ranges, reads, pad, last->consumer);
    /* A consumer of the whole pad could have overwritten it, and now needs a buffer besides the source. */
    bool was_in_place = last->tensor->op == pad && last->tensor->type == last->consumer->results[0]->type;
    if (extension > (was_in_place ? 0 : cost_model_get_bytes(&state->ranges.model, pad->results[0])))
        return;
    for (uint32_t i = 0; i < sites.count; i++) {
        struct input_editor editor = input_editor_start(job, sites.items[i].consumer);
        fusion_finish_site(state, &editor, &sites.items[i],
                           build_padded_element(job, pad, &sites.items[i], dims[i]), op_count, reads);
    }
}
