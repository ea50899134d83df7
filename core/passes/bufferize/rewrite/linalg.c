/* The rewrites of the linalg ops. Most keep their form, write their inits and lose their results. */
#include "core/passes/bufferize/rewrite/dialect_rewrites.h"

#include "core/dialects/arith/arith.h"
#include "core/dialects/linalg/buffer_models.h"
#include "core/dialects/linalg/linalg.h"
#include "core/dialects/memref/memref.h"
#include "core/dialects/scf/scf.h"

/* MLIR 22 has no pack or unpack on buffers, so each becomes one linalg.generic over its destination that
 * reads every element from the source, without a temporary buffer. With static tiles and no padding, an
 * indexing map gives the source indices; otherwise the body computes them and loads the element. */
enum { PACK_SOURCE, PACK_DESTINATION, PACK_PADDING };

/* The dimensions of the packed buffer that correspond to one dimension of the unpacked buffer. */
struct packed_dim {
    uint32_t outer, inner; /* dimensions of the packed buffer */
    bool tiled;            /* if false, `inner` and `tile` are unused */
    struct fold_result tile;
};

struct packing {
    bool is_pack;
    struct value *source, *destination, *padding;
    uint32_t rank; /* of the unpacked buffer */
    struct packed_dim *dims;
    bool static_tiles;
};

static struct packing get_packing(struct job *job, const struct op *op)
{
    struct packing packing = {
        .is_pack = op_is(op, &linalg_pack_op),
        .source = op_get_operand(op, PACK_SOURCE),
        .destination = op_get_operand(op, PACK_DESTINATION),
        .static_tiles = true,
    };

    if (packing.is_pack && op_get_operand_group(op, PACK_PADDING).count)
        packing.padding = op_get_operand(op, PACK_PADDING);
    packing.rank = (packing.is_pack ? packing.source : packing.destination)->type->rank;
    packing.dims = ARENA_ARRAY(&job->scratch, struct packed_dim, packing.rank);

    const struct attr *order = op_get_attr(op, "outer_dims_perm");
    for (uint32_t i = 0; i < packing.rank; i++)
        packing.dims[order && order->count ? order->ints[i] : i].outer = i;
    const struct attr *tiled = op_get_attr(op, "inner_dims_pos");
    const struct fold_result *tiles = op_get_fold_results(job, op, op_get_attr(op, "static_inner_tiles"),
                                                          PACK_PADDING + (packing.padding != nullptr));
    for (uint32_t i = 0; i < tiled->count; i++) {
        struct packed_dim *dim = &packing.dims[tiled->ints[i]];
        dim->tiled = true;
        dim->inner = packing.rank + i;
        dim->tile = tiles[i];
        packing.static_tiles &= fold_result_get_constant(tiles[i]) > 0;
    }
    return packing;
}

/* The map from destination indices to source indices. */
static const struct affine_map *get_source_map(struct job *job, const struct packing *packing)
{
    uint32_t count = packing->source->type->rank;
    const struct affine_expr **results = ARENA_ARRAY(&job->scratch, const struct affine_expr *, count);
    for (uint32_t d = 0; d < packing->rank; d++) {
        const struct packed_dim *dim = &packing->dims[d];
        const struct affine_expr *tile =
            affine_get_constant(job, dim->tiled ? fold_result_get_constant(dim->tile) : 1);
        if (packing->is_pack) {
            results[d] = affine_get_binary(job, AFFINE_MUL, affine_get_dim(job, dim->outer), tile);
            if (dim->tiled)
                results[d] = affine_get_binary(job, AFFINE_ADD, results[d], affine_get_dim(job, dim->inner));
        } else {
            results[dim->outer] = affine_get_binary(job, AFFINE_FLOOR_DIV, affine_get_dim(job, d), tile);
            if (dim->tiled)
                results[dim->inner] = affine_get_binary(job, AFFINE_MOD, affine_get_dim(job, d), tile);
        }
    }
    return affine_map_intern(job, &(struct affine_map){.dim_count = packing->destination->type->rank,
                                                       .result_count = count,
                                                       .results = results});
}

/* Computes the source indices in the body of the linalg.generic. */
static struct value **build_source_indices(struct builder *body, const struct packing *packing)
{
    struct value **indices = ARENA_ARRAY(&body->job->scratch, struct value *, packing->source->type->rank);
    for (uint32_t d = 0; d < packing->rank; d++) {
        const struct packed_dim *dim = &packing->dims[d];
        struct value *index = linalg_build_index(body, packing->is_pack ? dim->outer : d);
        struct value *tile = dim->tiled ? build_index_value(body, dim->tile) : nullptr;
        if (!tile) {
            indices[packing->is_pack ? d : dim->outer] = index;
        } else if (packing->is_pack) {
            struct value *start = build_muli(body, index, tile);
            indices[d] = build_addi(body, start, linalg_build_index(body, dim->inner));
        } else {
            indices[dim->outer] = build_binary(body, &arith_divui_op, index, tile);
            indices[dim->inner] = build_binary(body, &arith_remui_op, index, tile);
        }
    }
    return indices;
}

static struct value *build_load_or_padding(struct builder *body, const struct packing *packing,
                                           struct value *const *indices)
{
    struct value *inside = nullptr;
    for (uint32_t d = 0; packing->padding && d < packing->rank; d++) {
        if (!packing->dims[d].tiled)
            continue;
        struct value *size = build_index_value(body, shaped_build_size(body, packing->source, d));
        struct value *below = build_cmpi(body, CMP_ULT, indices[d], size);
        inside = inside ? build_andi(body, inside, below) : below;
    }
    if (!inside)
        return memref_build_load(body, packing->source, indices);
    struct op *if_op = build_scf_if(body, inside, &packing->padding->type, 1, true);
    struct builder branch = builder_create_at_end(body, if_op->regions[SCF_THEN].first);
    struct value *element = memref_build_load(&branch, packing->source, indices);
    build_scf_yield(&branch, &element, 1);
    branch = builder_create_at_end(body, if_op->regions[SCF_ELSE].first);
    build_scf_yield(&branch, &packing->padding, 1);
    return if_op->results[0];
}

static bool rewrite_packing(struct bufferizer *bufferizer, struct op *op)
{
    struct job *job = bufferizer->job;
    struct packing packing = get_packing(job, op);
    bool mapped = packing.static_tiles && !packing.padding;
    uint32_t loop_count = packing.destination->type->rank;
    struct value *operands[] = {packing.source, packing.destination};

    const struct affine_map *maps[] = {mapped ? get_source_map(job, &packing) : nullptr,
                                       affine_map_get_identity(job, loop_count)};

    struct op *generic =
        linalg_build_generic(&bufferizer->builder, operands + !mapped, mapped, 1,
                             &(struct linalg_loops){.count = loop_count, .maps = maps + !mapped});
    generic->cause = bufferizer_create_cause(bufferizer, CAUSE_PACK, op);

    struct builder body = builder_create_at_end(&bufferizer->builder, op_get_body(generic));
    struct value *element =
        mapped ? op_get_body(generic)->arguments[0]
               : build_load_or_padding(&body, &packing, build_source_indices(&body, &packing));
    linalg_build_yield(&body, &element, 1);
    return bufferizer_replace_op(bufferizer, op, packing.destination);
}

const struct op_rewrite linalg_rewrites[] = {
    {&linalg_structured_buffer, .rewrite = bufferize_in_destination_style},
    {&linalg_softmax_buffer, .rewrite = bufferize_in_destination_style},
    {&linalg_pack_buffer, .rewrite = rewrite_packing},
    {&linalg_unpack_buffer, .rewrite = rewrite_packing},
    {},
};
