/* bufd-tile: wraps producers and their consumers in a loop over tiles of a parallel dimension, so that the
 * tensors between them exist one tile at a time.
 *
 * The ops of a block are visited from the highest live bytes down, and each gets a group. The target is the
 * highest peak that remains; a group whose range is not above it is discarded. The body of each new loop is
 * then tiled in the same way. */
#include "core/passes/tensor/tile.h"

#include "core/dialects/arith/arith.h"
#include "core/dialects/linalg/linalg.h"
#include "core/dialects/tensor/tensor.h"
#include "core/ir/effects.h"
#include "core/passes/tensor/tensor_passes.h"

#include <stdlib.h>

/* Of the regions around a block, new loops included. It bounds how often an op is measured. */
constexpr uint32_t MAX_DEPTH = 4;
/* A peak is tiled only if it exceeds the target by 1 / MIN_GAIN_DIVISOR of it. */
constexpr int64_t MIN_GAIN_DIVISOR = 32;
/* Tiles need not be smaller than 1 / BOUNDARY_TO_TILE_RATIO of what is live throughout their loop. */
constexpr int64_t BOUNDARY_TO_TILE_RATIO = 8;

typedef VEC(struct tile_group) group_vec;

static int64_t tile_block(struct tiler *tiler, struct block *block, int64_t target_bytes, uint32_t depth);

static bool exceeds_target(const struct tiler *tiler, int64_t bytes, int64_t target_bytes)
{
    return bytes - target_bytes > max_int64(target_bytes / MIN_GAIN_DIVISOR, tiler->options->min_tile_bytes);
}

static int compare_live_bytes(const void *left, const void *right)
{
    const struct tile_node *a = *(struct tile_node *const *)left, *b = *(struct tile_node *const *)right;
    if (a->live_bytes != b->live_bytes)
        return a->live_bytes > b->live_bytes ? -1 : 1;
    return a->index > b->index ? -1 : a->index < b->index;
}

static int compare_positions(const void *left, const void *right)
{
    const struct tile_group *a = left, *b = right;
    return a->first < b->first ? -1 : a->first > b->first;
}

static bool has_tileable_regions(const struct tile_node *node)
{
    const struct op *op = node->op;
    return op->region_count && !linalg_is_structured(op) && node->kind != NODE_PAD &&
           !op_runs_regions_asynchronously(op) && !op_has_trait(op, OP_FUNCTION);
}

/* Returns the bytes that are then live at `node`. */
static int64_t tile_regions(struct tiler *tiler, const struct tile_node *node, int64_t target_bytes,
                            uint32_t depth)
{
    int64_t old_bytes = 0, new_bytes = 0;
    for (uint32_t i = 0; i < node->op->region_count; i++)
        FOR_EACH_BLOCK (block, &node->op->regions[i])
            old_bytes = max_int64(old_bytes, cost_model_measure_block(&tiler->model, block).peak_bytes);
    int64_t outer_bytes = max_int64(node->live_bytes - old_bytes, 0);
    int64_t inner_target_bytes = max_int64(target_bytes - outer_bytes, outer_bytes / BOUNDARY_TO_TILE_RATIO);
    for (uint32_t i = 0; i < node->op->region_count; i++)
        FOR_EACH_BLOCK (block, &node->op->regions[i])
            new_bytes = max_int64(new_bytes, tile_block(tiler, block, inner_target_bytes, depth + 1));
    return outer_bytes + new_bytes;
}

/* Raises `*target_bytes` to the peak that the groups are expected to leave. */
static group_vec find_groups(struct tiler *tiler, const struct tile_graph *graph, int64_t *target_bytes,
                             uint32_t depth)
{
    struct job *job = tiler->job;
    VEC(struct tile_node *) peaks = {};
    for (uint32_t i = 0; i < graph->nodes.count; i++)
        if (exceeds_target(tiler, graph->nodes.items[i]->live_bytes, *target_bytes))
            VEC_PUSH(&job->scratch, &peaks, graph->nodes.items[i]);
    if (peaks.count)
        qsort(peaks.items, peaks.count, sizeof *peaks.items, compare_live_bytes);
    group_vec groups = {};
    for (uint32_t i = 0; i < peaks.count && exceeds_target(tiler, peaks.items[i]->live_bytes, *target_bytes);
         i++) {
        const struct tile_node *node = peaks.items[i];
        if (node->is_taken)
            continue;
        struct tile_group group;
        int64_t bytes = node->live_bytes;
        if (has_tileable_regions(node)) {
            bytes = tile_regions(tiler, node, *target_bytes, depth);
        } else if (tile_find_group(tiler, graph, node->index, !groups.count, &group)) {
            bytes = tile_estimate_nested_peak(&group);
            VEC_PUSH(&job->scratch, &groups, group);
        }
        *target_bytes = max_int64(*target_bytes, bytes);
    }
    return groups;
}

/* Returns the step of the largest tiles that take at most `tile_bytes`, or else that of the smallest allowed.
 * A divisor of the unit count is preferred, because its tiles have static shapes. */
static int64_t choose_step(const struct tile_group *group, int64_t tile_bytes)
{
    constexpr int64_t MAX_TRIAL_COUNT = 1024;
    if (group->unit_count == DYNAMIC)
        return (group->nominal_extent + group->max_tile_count - 1) / group->max_tile_count;
    int64_t min_step = (group->unit_count + group->max_tile_count - 1) / group->max_tile_count;
    int64_t tile_count = max_int64((group->interior_bytes + tile_bytes - 1) / tile_bytes, 2);
    int64_t step = max_int64(min_step, group->unit_count / tile_count);
    for (int64_t smaller = step; smaller >= max_int64(min_step, step - MAX_TRIAL_COUNT); smaller--)
        if (group->unit_count % smaller == 0)
            return smaller;
    int64_t limit = min_int64(step + min_int64(step, MAX_TRIAL_COUNT), group->unit_count / 2);
    for (int64_t larger = step; larger <= limit; larger++)
        if (group->unit_count % larger == 0)
            return larger;
    return step;
}

/* A tensor.dim would keep its source out of every group, so it takes the size from where that is defined.
 * Returns whether the block has changed. */
static bool resolve_dims(struct job *job, const struct block *block)
{
    if (!job_may_contain_op(job, &tensor_dim_op))
        return false;
    bool has_changed = false;
    FOR_EACH_OP_SAFE (op, block) {
        int64_t dim;
        struct value *source = op_is(op, &tensor_dim_op) ? op_get_operand(op, 0) : nullptr;
        if (!source || !source->op || source->type->unranked ||
            !value_get_constant_int(op_get_operand(op, 1), &dim) || dim < 0 || dim >= source->type->rank)
            continue;
        struct builder builder = builder_create_before(job, op);
        struct value *size = build_index_value(&builder, shaped_build_size(&builder, source, (uint32_t)dim));
        op_replace(op, &size);
        has_changed = true;
    }
    return has_changed;
}

/* Tries to lower the peak of `block` to `target_bytes`. Returns the expected peak. */
static int64_t tile_block(struct tiler *tiler, struct block *block, int64_t target_bytes, uint32_t depth)
{
    struct memory_profile profile = cost_model_profile_block(&tiler->model, block);
    if (depth > MAX_DEPTH || !exceeds_target(tiler, profile.cost.peak_bytes, target_bytes))
        return profile.cost.peak_bytes;
    if (resolve_dims(tiler->job, block))
        profile = cost_model_profile_block(&tiler->model, block);
    struct tile_graph graph = tile_graph_build(tiler, block, &profile);
    group_vec groups = find_groups(tiler, &graph, &target_bytes, depth);
    if (groups.count)
        qsort(groups.items, groups.count, sizeof *groups.items, compare_positions);
    for (uint32_t i = 0; i < groups.count; i++) {
        struct tile_group *group = &groups.items[i];
        int64_t boundary_bytes = group->boundary_bytes - group->reused_bytes;
        int64_t tile_bytes = target_bytes - boundary_bytes;
        /* The boundary of a dynamic dimension may be far smaller than its nominal size. */
        if (group->unit_count != DYNAMIC)
            tile_bytes = max_int64(tile_bytes, boundary_bytes / BOUNDARY_TO_TILE_RATIO);
        group->step = choose_step(group, max_int64(tile_bytes, 1));
        int64_t unit_count = group->unit_count == DYNAMIC ? group->nominal_extent : group->unit_count;
        if (exceeds_target(tiler, group->untiled_bytes, target_bytes) &&
            tile_estimate_peak(group, unit_count / group->step) + group->reused_bytes <=
                group->untiled_bytes) {
            struct block *body = op_get_body(tile_rewrite_group(tiler, &graph, group));
            if (exceeds_target(tiler, group->interior_bytes / (unit_count / group->step), tile_bytes))
                tile_block(tiler, body, tile_bytes, depth + 1);
        }
    }
    return target_bytes;
}

static bool tile_functions(struct job *job, struct op *root, const void *options)
{
    struct tiler tiler = {
        .job = job,
        .options = options,
        .dependences = dependence_analyze(job, root),
        .model = cost_model_create(job, root),
    };
    uint32_t block_count = job->block_count;
    FOR_EACH_OP (function, op_get_body(root)) {
        if (!op_has_trait(function, OP_FUNCTION))
            continue;
        FOR_EACH_BLOCK (block, &function->regions[0])
            tile_block(&tiler, block, tiler.options->min_peak_bytes, 0);
    }
    /* Only a new size analysis follows the sizes through the new loops. */
    if (job->block_count != block_count)
        analysis_cache_invalidate(job, 0);
    return true;
}

static const struct pass_option option_table[] = {
    {"min-peak-bytes", OPTION_INT, offsetof(struct tile_options, min_peak_bytes), "65536", nullptr,
     "The peak below which a function is not tiled further"},
    {"min-tile-bytes", OPTION_INT, offsetof(struct tile_options, min_tile_bytes), "16384", nullptr,
     "The least memory that one iteration works on, and the least that a loop must save"},
    {"min-tile-extent", OPTION_INT, offsetof(struct tile_options, min_tile_extent), "16", nullptr,
     "The least size of a tiled innermost dimension, and the fewest rows in a tile of a contraction"},
    {},
};

const struct pass_def tile_pass = {
    .name = "bufd-tile",
    .summary = "Tile producers and consumers together along parallel dimensions, where that lowers the peak",
    .options = option_table,
    .options_size = sizeof(struct tile_options),
    .run = tile_functions,
    .preserved_analyses = ANALYSIS_SIZES,
};
