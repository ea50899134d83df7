#include "tests/fuzz/differential/stress_passes.h"

#include "core/analysis/dependence.h"
#include "tests/fuzz/differential/emitter.h"

#include <inttypes.h>

/* The ops that may be moved or erased, in pre-order. */
static op_vec collect_statements(struct job *job, const struct op *root)
{
    op_vec ops = {};
    FOR_EACH_NESTED_OP (op, root)
        if (op->next && is_statement_position(op))
            VEC_PUSH(&job->lists, &ops, op);
    return ops;
}

static bool hoist_ops(struct job *job, struct op *root, const void *)
{
    struct dependences dependences = dependence_analyze(job, root);
    op_vec ops = collect_statements(job, root);
    for (uint32_t i = 0; i < ops.count; i++) {
        struct op *op = ops.items[i], *anchor = op;
        while (anchor->previous && !uses_result_of(op, anchor->previous) &&
               dependence_can_move_before(&dependences, op, anchor->previous))
            anchor = anchor->previous;
        dependence_move_before(&dependences, op, anchor);
    }
    return true;
}

static bool sink_ops(struct job *job, struct op *root, const void *)
{
    struct dependences dependences = dependence_analyze(job, root);
    op_vec ops = collect_statements(job, root);
    for (uint32_t i = ops.count; i-- > 0;) {
        struct op *op = ops.items[i], *anchor = op->next;
        while (anchor->next && !uses_result_of(anchor, op) &&
               dependence_can_move_before(&dependences, op, anchor->next))
            anchor = anchor->next;
        dependence_move_before(&dependences, op, anchor);
    }
    return true;
}

struct block_graph {
    op_vec ops;
    bool *edges; /* by `earlier * ops.count + later` */
    bool *is_scheduled;
};

static void add_edge(void *data, uint32_t earlier, uint32_t later)
{
    struct block_graph *graph = data;
    graph->edges[(size_t)earlier * graph->ops.count + later] = true;
}

static bool is_ready(const struct block_graph *graph, uint32_t index)
{
    for (uint32_t earlier = 0; earlier < index; earlier++)
        if (!graph->is_scheduled[earlier] && graph->edges[(size_t)earlier * graph->ops.count + index])
            return false;
    return !graph->is_scheduled[index];
}

/* Always schedules the last op that is ready. */
static void reverse_block(struct dependences *dependences, const struct block *block)
{
    struct arena *arena = &dependences->job->lists;
    struct block_graph graph = {};
    FOR_EACH_OP (op, block)
        VEC_PUSH(arena, &graph.ops, op);
    uint32_t count = graph.ops.count;
    graph.edges = ARENA_ARRAY(arena, bool, (size_t)count *count);
    graph.is_scheduled = ARENA_ARRAY(arena, bool, count);
    dependence_visit_edges(dependences, block, add_edge, &graph);
    for (uint32_t later = 0; later < count; later++)
        for (uint32_t earlier = 0; earlier < later; earlier++)
            if (uses_result_of(graph.ops.items[later], graph.ops.items[earlier]))
                add_edge(&graph, earlier, later);
    for (uint32_t scheduled_count = 0; scheduled_count + 1 < count; scheduled_count++) {
        uint32_t index = count - 2;
        while (!is_ready(&graph, index))
            index--;
        graph.is_scheduled[index] = true;
        op_insert_before(graph.ops.items[index], block->last);
    }
}

static bool reverse_ops(struct job *job, struct op *root, const void *)
{
    struct dependences dependences = dependence_analyze(job, root);
    op_vec ops = collect_statements(job, root), first_ops = {};
    for (uint32_t i = 0; i < ops.count; i++)
        if (!ops.items[i]->previous)
            VEC_PUSH(&job->lists, &first_ops, ops.items[i]);
    for (uint32_t i = 0; i < first_ops.count; i++)
        reverse_block(&dependences, first_ops.items[i]->block);
    return true;
}

static bool erase_ops(struct job *job, struct op *root, const void *)
{
    struct dependences dependences = dependence_analyze(job, root);
    op_vec ops = collect_statements(job, root);
    for (uint32_t i = ops.count; i-- > 0;)
        if (dependence_can_erase(&dependences, ops.items[i]))
            op_erase(ops.items[i]);
    return true;
}

/* Moves `tensor` to every second element of a new buffer. */
static void relocate_tensor(struct emitter *e, struct value *tensor)
{
    const char *dimensions = "", *offsets = "", *sizes = "", *strides = "";
    for (uint32_t d = 0; d < tensor->type->rank; d++) {
        int64_t size = tensor->type->shape[d];
        dimensions = format_text(e, "%s%" PRId64 "x", dimensions, 2 * size);
        offsets = append_item(e, offsets, "1");
        sizes = append_item(e, sizes, format_text(e, "%" PRId64, size));
        strides = append_item(e, strides, "2");
    }
    const char *type = format_text(e, "tensor<%s%s>", dimensions, format_type(e, tensor->type->element));
    const char *window = format_text(e, "[%s] [%s] [%s]", offsets, sizes, strides);
    struct op *slice = emit_op(e,
                               "%%e = tensor.empty() : %s\n"
                               "%%i = tensor.insert_slice %s into %%e%s : %s into %s\n"
                               "tensor.extract_slice %%i%s : %s to %s",
                               type, NAME(tensor), window, TYPE(tensor), type, window, type, TYPE(tensor));
    value_replace_uses_except(tensor, slice->results[0], slice->previous);
}

static bool relocate_tensors(struct job *job, struct op *root, const void *)
{
    struct tensor_storage storage = storage_analyze(job, root);
    struct mutator mutator = {.job = job, .module = root};
    op_vec ops = collect_statements(job, root);
    for (uint32_t i = 0; i < ops.count; i++) {
        struct value *result = ops.items[i]->result_count ? ops.items[i]->results[0] : nullptr;
        if (result && type_is_tensor(result->type) && is_supported_shaped_type(result->type) &&
            type_has_static_shape(result->type) && storage_can_relocate(&storage, result))
            relocate_tensor(&(struct emitter){&mutator, result->op->next, 0}, result);
    }
    return true;
}

static const struct pass_def stress_passes[] = {
    {.name = "stress-hoist", .run = hoist_ops},           {.name = "stress-sink", .run = sink_ops},
    {.name = "stress-reverse", .run = reverse_ops},       {.name = "stress-erase", .run = erase_ops},
    {.name = "stress-relocate", .run = relocate_tensors},
};

static bool append_product_passes(struct job *job, struct pipeline *pipeline, const char *start,
                                  const char *end)
{
    if (start >= end)
        return true;
    const struct pipeline *part =
        pipeline_parse(job, arena_copy_str(&job->arena, (struct str){start, (size_t)(end - start)}));
    for (uint32_t i = 0; part && i < part->entries.count; i++)
        VEC_PUSH(&job->arena, &pipeline->entries, part->entries.items[i]);
    return part;
}

const struct pipeline *parse_pipeline_with_stress_passes(struct job *job, struct str text)
{
    struct pipeline *pipeline = ARENA_NEW(&job->arena, struct pipeline);
    const char *start = text.data, *end = text.data + text.length;
    for (const char *name = start; name < end; name++) {
        for (size_t i = 0; i < COUNT_OF(stress_passes); i++) {
            if (*name != 's' ||
                !str_starts_with((struct str){name, (size_t)(end - name)}, stress_passes[i].name))
                continue;
            if (name > start && !append_product_passes(job, pipeline, start, name - 1))
                return nullptr;
            VEC_PUSH(&job->arena, &pipeline->entries,
                     (struct pipeline_entry){.pass = &stress_passes[i], .anchor = ANCHOR_MODULE});
            start = name + strlen(stress_passes[i].name);
            start += start < end;
        }
    }
    return append_product_passes(job, pipeline, start, end) ? pipeline : nullptr;
}
