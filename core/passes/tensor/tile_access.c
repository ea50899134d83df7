/* For each kind of op that bufd-tile handles: which tiles of its operands one tile of its result needs. */
#include "core/analysis/sizes/sizes.h"
#include "core/dialects/linalg/linalg.h"
#include "core/dialects/tensor/tensor.h"
#include "core/passes/tensor/tile.h"

constexpr struct tile_request WHOLE_REQUEST = {.dim = WHOLE_TENSOR};
/* Bounds each extent, stride and window size, so that their products do not overflow. */
constexpr int64_t MAX_EXTENT = INT32_MAX;

/* ---- Structured ops */

/* linalg.softmax accesses both operands like an element-wise op, and reduces along one dimension. */
static struct linalg_loops get_softmax_loops(struct job *job, const struct op *op)
{
    uint32_t rank = op->results[0]->type->rank;
    bool *is_reduction = ARENA_ARRAY(&job->scratch, bool, rank);
    is_reduction[op_get_attr(op, "dimension")->integer] = true;
    const struct affine_map **maps = ARENA_ARRAY(&job->scratch, const struct affine_map *, 2);
    maps[0] = maps[1] = affine_map_get_identity(job, rank);
    return (struct linalg_loops){rank, is_reduction, false, maps};
}

const struct loop_nest *tile_get_loop_nest(struct tiler *tiler, struct tile_node *node)
{
    if (node->loop_nest)
        return node->loop_nest;
    struct job *job = tiler->job;
    const struct op *op = node->op;
    bool is_softmax = op_is(op, &linalg_softmax_op);
    struct linalg_loops loops = is_softmax ? get_softmax_loops(job, op) : linalg_get_loops(job, op);
    struct loop_nest *nest = ARENA_NEW(&job->scratch, struct loop_nest);
    *nest = (struct loop_nest){
        .count = loops.count,
        .maps = loops.maps,
        .is_reduction = loops.is_reduction,
        .reads_init = ARENA_ARRAY(&job->scratch, bool, op->result_count),
        .has_reduction = !loops.all_parallel,
        .is_tileable = is_softmax || op_get_body(op) || !linalg_uses_index(op),
    };
    for (uint32_t i = 0; i < op->result_count; i++)
        nest->reads_init[i] =
            !is_softmax && get_aliasing_operand(job, op->results[i]).kind != ALIASING_OVERWRITE;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const struct type *type = op_get_operand(op, i)->type;
        nest->is_tileable &= !type_is_shaped(type) || is_plain_tensor(type);
    }
    /* A nested structured op would have its own linalg.index ops. */
    if (op->region_count)
        FOR_EACH_NESTED_OP (inner, op)
            nest->is_tileable &= !linalg_is_structured(inner);
    return node->loop_nest = nest;
}

struct tile_access *tile_get_init(const struct tile_node *node, uint32_t result_index)
{
    const struct op *op = node->op;
    struct tile_access *access = node->accesses;
    while (access->operand != &op->operands[op->operand_count - op->result_count + result_index])
        access++;
    return access;
}

static bool uses_loop(const struct affine_expr *expr, int32_t loop)
{
    return expr->kind == AFFINE_DIM
               ? expr->value == loop
               : expr->has_dims && (uses_loop(expr->left, loop) || uses_loop(expr->right, loop));
}

/* Matches `loop` or `loop * factor`, with a positive factor. */
static bool match_scaled_loop(const struct affine_expr *expr, int64_t *loop, int64_t *factor)
{
    *factor = 1;
    if (expr->kind == AFFINE_MUL && expr->right->kind == AFFINE_CONSTANT) {
        *factor = expr->right->value;
        expr = expr->left;
    }
    *loop = expr->value;
    return expr->kind == AFFINE_DIM && *factor > 0 && *factor <= MAX_EXTENT;
}

/* The static trip count of `loop`, or DYNAMIC. */
static int64_t get_loop_extent(const struct tile_node *node, int64_t loop)
{
    for (uint32_t i = 0; i < node->op->operand_count; i++) {
        const struct affine_map *map = node->loop_nest->maps[i];
        for (uint32_t dim = 0; dim < map->result_count; dim++)
            if (map->results[dim]->kind == AFFINE_DIM && map->results[dim]->value == loop)
                return op_get_operand(node->op, i)->type->shape[dim];
    }
    return DYNAMIC;
}

/* The window of an input that `index` accesses, as in `row * stride + filter_row * dilation`. */
static bool get_sliding_window(const struct tile_node *node, const struct affine_expr *index,
                               struct tile_window *window)
{
    int64_t loop, stride, reach = 0;
    if (index->kind == AFFINE_ADD) {
        bool is_left = uses_loop(index->left, node->loop);
        int64_t dilation;
        if (!match_scaled_loop(is_left ? index->right : index->left, &loop, &dilation) || loop == node->loop)
            return false;
        int64_t filter_extent = get_loop_extent(node, loop);
        if (filter_extent < 1 || filter_extent > MAX_EXTENT)
            return false;
        reach = (filter_extent - 1) * dilation;
        index = is_left ? index->left : index->right;
    }
    if (!match_scaled_loop(index, &loop, &stride) || node->window.extent == DYNAMIC || node->window.halo ||
        node->window.clamp_extent)
        return false;
    *window = (struct tile_window){.extent = node->window.extent * stride, .halo = reach + 1 - stride};
    return window->extent <= MAX_EXTENT && reach <= MAX_EXTENT;
}

static bool propagate_to_operand(const struct tile_node *node, struct tile_access *access, bool is_init)
{
    const struct affine_map *map = node->loop_nest->maps[operand_get_index(access->operand)];
    access->request = WHOLE_REQUEST;
    for (uint32_t dim = 0; dim < map->result_count; dim++) {
        const struct affine_expr *index = map->results[dim];
        if (!uses_loop(index, node->loop))
            continue;
        if (access->request.dim != WHOLE_TENSOR)
            return false;
        access->request = (struct tile_request){(int32_t)dim, node->window};
        if (index->kind != AFFINE_DIM &&
            (is_init || !get_sliding_window(node, index, &access->request.window)))
            return false;
    }
    return !is_init || access->request.dim != WHOLE_TENSOR;
}

/* A tensor.extract in the body reads only a tile if one of its indices is that of the tiled loop. */
static struct tile_request get_captured_request(const struct tiler *tiler, const struct tile_node *node,
                                                const struct tile_access *access)
{
    const struct op *user = access->operand->op;
    const struct value *tensor = access->operand->value;
    const struct tile_tensor *result = node->results[0];
    if (!op_is(user, &tensor_extract_op) || !is_plain_tensor(tensor->type))
        return WHOLE_REQUEST;
    for (uint32_t dim = 0; dim < tensor->type->rank; dim++) {
        const struct op *index = op_get_operand(user, 1 + dim)->op;
        uint32_t result_dim = (uint32_t)result->tile_request.dim;
        if (op_is(index, &linalg_index_op) && op_get_attr(index, "dim")->integer == node->loop &&
            tensor->type->shape[dim] == result->value->type->shape[result_dim] &&
            size_get_dim(tiler->model.sizes, tensor, dim) ==
                size_get_dim(tiler->model.sizes, result->value, result_dim))
            return (struct tile_request){(int32_t)dim, node->window};
    }
    return WHOLE_REQUEST;
}

static bool propagate_through_compute(struct tiler *tiler, struct tile_node *node, uint32_t result_index,
                                      struct tile_request request)
{
    const struct loop_nest *nest = tile_get_loop_nest(tiler, node);
    const struct op *op = node->op;
    uint32_t first_init = op->operand_count - op->result_count;
    const struct affine_expr *index = nest->maps[first_init + result_index]->results[request.dim];
    /* Overlapping tiles compute some elements twice, which is profitable only for an element-wise op. */
    if (!nest->is_tileable || index->kind != AFFINE_DIM || nest->is_reduction[index->value] ||
        (nest->has_reduction && request.window.halo > 0))
        return false;
    node->loop = (int32_t)index->value;
    for (uint32_t i = 0; i < node->access_count; i++) {
        struct tile_access *access = &node->accesses[i];
        if (access->operand->op != op) {
            access->request = get_captured_request(tiler, node, access);
            continue;
        }
        uint32_t operand_index = operand_get_index(access->operand);
        if (!propagate_to_operand(node, access, operand_index >= first_init))
            return false;
        if (operand_index >= first_init)
            node->results[operand_index - first_init]->tile_request = access->request;
    }
    return true;
}

/* ---- Pads and concatenations */

static bool propagate_through_pad(struct job *job, struct tile_node *node, struct tile_request request)
{
    int64_t low = fold_result_get_constant(tensor_pad_get_low(job, node->op)[request.dim]),
            high = fold_result_get_constant(tensor_pad_get_high(job, node->op)[request.dim]);
    const struct type *source = op_get_operand(node->op, 0)->type;
    if (node->access_count != 1 || !tensor_pad_get_constant_value(node->op))
        return false;
    if (low || high) {
        /* With a halo of at least the padding, each tile contains a part of the source. */
        if (low < 0 || high < 0 || max_int64(low, high) > request.window.halo ||
            request.window.clamp_extent || request.window.divisor || source->shape[request.dim] <= 0)
            return false;
        request.window.shift = low;
        request.window.clamp_extent = source->shape[request.dim];
    }
    node->accesses[0].request = request;
    return true;
}

static bool propagate_through_concat(struct tile_node *node, struct tile_request request)
{
    for (uint32_t i = 0; i < node->access_count; i++) {
        /* A repeated input is copied, and overlapping or dynamic tiles would copy more of it. */
        for (uint32_t earlier = 0; earlier < i; earlier++)
            if (node->accesses[earlier].tensor == node->accesses[i].tensor)
                return false;
        node->accesses[i].request = request;
    }
    return op_get_attr(node->op, "dim")->integer != request.dim;
}

/* ---- Views */

static bool propagate_through_slice(const struct tiler *tiler, struct tile_node *node,
                                    struct tile_request request)
{
    const bool *dropped = slice_get_dropped_dims(tiler->job, node->op);
    uint32_t dim = 0;
    for (int32_t kept_count = 0; dropped[dim] || kept_count < request.dim; dim++)
        kept_count += !dropped[dim];
    struct slice slice = op_get_slice(tiler->job, node->op);
    node->accesses[0].request = (struct tile_request){(int32_t)dim, request.window};
    return fold_result_get_constant(slice.offsets[dim]) == 0 &&
           fold_result_get_constant(slice.strides[dim]) == 1 &&
           size_get_fold_result(tiler->model.sizes, slice.sizes[dim]) ==
               size_get_dim(tiler->model.sizes, op_get_operand(node->op, 0), dim);
}

/* The outermost dimension of a reassociation group whose size is not 1, and the product of those after it. */
static uint32_t get_outermost_dim(const struct type *expanded, struct range dims, int64_t *inner_extent)
{
    uint32_t end = dims.first + dims.count, outermost = dims.first;
    while (outermost + 1 < end && expanded->shape[outermost] == 1)
        outermost++;
    *inner_extent = 1;
    for (uint32_t dim = outermost + 1; dim < end; dim++)
        *inner_extent = dynamic_mul(*inner_extent, expanded->shape[dim]);
    return outermost;
}

static bool propagate_through_reshape(struct tile_node *node, struct tile_request request)
{
    const struct attr *groups = op_get_attr(node->op, "reassociation");
    const struct type *source = op_get_operand(node->op, 0)->type, *result = node->op->results[0]->type;
    bool expands = op_is(node->op, &tensor_expand_shape_op);
    if (!groups->count)
        return false;
    uint32_t group = expands ? 0 : (uint32_t)request.dim;
    while (expands && group + 1 < groups->count &&
           reshape_get_group(groups, group + 1).first <= (uint32_t)request.dim)
        group++;
    int64_t inner_extent;
    uint32_t outermost =
        get_outermost_dim(expands ? result : source, reshape_get_group(groups, group), &inner_extent);
    if ((expands && outermost != (uint32_t)request.dim) || inner_extent < 1)
        return false;
    uint32_t source_dim = expands ? group : outermost;
    if (inner_extent > 1) {
        if (request.window.extent != DYNAMIC && tile_request_is_partition(request, result))
            request.window.extent = source->shape[source_dim];
        else if (!expands && request.window.halo >= inner_extent && !request.window.divisor)
            request.window.divisor = inner_extent;
        else
            return false;
    }
    request.dim = (int32_t)source_dim;
    node->accesses[0].request = request;
    return true;
}

bool tile_propagate_request(struct tiler *tiler, struct tile_node *node, uint32_t result_index,
                            struct tile_request request)
{
    if (request.window.extent > MAX_EXTENT)
        return false;
    node->window = request.window;
    node->results[result_index]->tile_request = request;
    switch (node->kind) {
    case NODE_COMPUTE:
        return propagate_through_compute(tiler, node, result_index, request);
    case NODE_PAD:
        return propagate_through_pad(tiler->job, node, request);
    case NODE_CONCAT:
        return propagate_through_concat(node, request);
    case NODE_VIEW:
        return op_is(node->op, &tensor_extract_slice_op) ? propagate_through_slice(tiler, node, request)
                                                         : propagate_through_reshape(node, request);
    default:
        return false;
    }
}
