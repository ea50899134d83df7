#include "core/analysis/cached_analyses.h"
#include "core/analysis/cost/memory_graph.h"
#include "core/analysis/sizes/sizes.h"
#include "core/analysis/statistics/live_bytes.h"
#include "core/ir/data_layout.h"

struct cost_model cost_model_create(struct job *job, struct op *root)
{
    struct cost_model model = {.job = job, .sizes = analysis_get_sizes(job, root)};
    if (!(job->traits_seen & OP_CALL))
        return model;
    const struct call_graph *graph = analysis_get_call_graph(job, root);
    for (const struct call_node *node = graph->nodes; node < graph->nodes + graph->count; node++)
        if (node->callers.count && node->body)
            cost_model_measure_function(&model, node->function);
    return model;
}

int64_t cost_model_get_bytes(struct cost_model *model, const struct value *shaped)
{
    int64_t *cached = &TABLE_AT(&model->job->lists, &model->type_bytes, shaped->type->id);
    if (!*cached)
        *cached = data_layout_get_buffer_size(shaped->type);
    int64_t bytes = *cached;
    if (bytes == DYNAMIC) {
        const struct size_expr *size = size_get_bytes(model->sizes, shaped);
        bytes = size ? size_get_nominal(size) : 0;
    }
    return bytes < 0 ? 0 : bytes < MAX_MODELLED_BYTES ? bytes : MAX_MODELLED_BYTES;
}

static uint32_t count_ops(const struct block *block)
{
    uint32_t count = 0;
    FOR_EACH_OP (op, block)
        count++;
    return count;
}

struct memory_cost cost_model_measure_nested_block(struct cost_model *model, const struct block *block)
{
    struct arena_mark mark = arena_get_mark(&model->job->scratch);
    struct memory_graph graph = memory_graph_build(model, block, count_ops(block));
    struct memory_cost cost = model->visit_graph ? model->visit_graph(model->data, &graph)
                                                 : memory_graph_measure(&graph, nullptr, nullptr);
    arena_release(&model->job->scratch, mark);
    return cost;
}

struct memory_cost cost_model_measure_block(struct cost_model *model, const struct block *block)
{
    struct memory_cost cost = cost_model_measure_nested_block(model, block);
    model->captures.count = 0;
    return cost;
}

struct memory_cost cost_model_measure_function(struct cost_model *model, const struct op *function)
{
    struct memory_cost total = {};
    FOR_EACH_BLOCK (block, &function->regions[0]) {
        struct memory_cost cost = cost_model_measure_block(model, block);
        total.peak_bytes = cost.peak_bytes > total.peak_bytes ? cost.peak_bytes : total.peak_bytes;
        total.copied_bytes = add_saturating(total.copied_bytes, cost.copied_bytes);
    }
    struct arena *lists = &model->job->lists;
    map_put(lists, &model->function_costs, function->id, arena_copy(lists, &total, sizeof total));
    return total;
}

struct memory_profile cost_model_profile_block(struct cost_model *model, const struct block *block)
{
    struct arena *scratch = &model->job->scratch;
    struct memory_profile profile = {.count = count_ops(block)};
    profile.ops = ARENA_ARRAY(scratch, struct op *, profile.count);
    profile.live_bytes = ARENA_ARRAY(scratch, int64_t, profile.count);
    struct arena_mark mark = arena_get_mark(scratch);
    struct memory_graph graph = memory_graph_build(model, block, profile.count);
    model->captures.count = 0;
    profile.cost = memory_graph_measure(&graph, nullptr, profile.live_bytes);
    for (uint32_t i = 0; i < profile.count; i++) {
        profile.ops[i] = graph.nodes.items[i].op;
        if (profile.live_bytes[i] > profile.live_bytes[profile.peak_index])
            profile.peak_index = i;
    }
    arena_release(scratch, mark);
    return profile;
}
