/* bufd-inline: inlines functions that use tensors, so that the other passes optimize across the calls. A
 * private function with one call is always inlined. A small function is inlined at every call, within a
 * budget of cloned ops for the module. */
#include "core/analysis/cached_analyses.h"
#include "core/dialects/scf/scf.h"
#include "core/ir/effects.h"
#include "core/ir/symbol_uses.h"
#include "core/passes/tensor/tensor_passes.h"
#include "core/passes/utils/aliasing_operand.h"

constexpr uint32_t MAX_CLONED_OP_COUNT = 64;
constexpr uint32_t MIN_CLONE_BUDGET = 4096;

struct callee_info {
    uint32_t op_count, depth; /* op count and nesting depth of its body */
    uint32_t reference_count;
    bool inlinable;
    bool needs_top_level; /* its affine ops may use the function's arguments as symbols */
};

struct inliner {
    struct job *job;
    const struct call_graph *graph;
    struct tensor_storage storage;
    struct callee_info *callees; /* by node index */
    uint32_t budget;             /* number of ops that may still be cloned */
};

static struct callee_info *get_callee_info(const struct inliner *inliner, const struct op *function)
{
    const struct call_node *node = call_graph_get_node(inliner->graph, function);
    return node ? &inliner->callees[node->index] : nullptr;
}

static void count_reference(void *inliner, struct op *symbol)
{
    struct callee_info *callee = get_callee_info(inliner, symbol);
    if (callee)
        callee->reference_count++;
}

static uint32_t get_nesting_depth(const struct op *op)
{
    uint32_t depth = 0;
    while ((op = op_get_parent(op)))
        depth++;
    return depth;
}

static bool creates_tensor_from_buffer(const struct op *op)
{
    const struct buffer_model *model = op->def->buffer;
    return model && (model->binding == BINDING_FROM_BUFFER || model->binding == BINDING_FROM_RESTRICT_BUFFER);
}

/* An inlined stack allocation would grow the stack in each iteration of a caller's loop. A buffer that
 * aliases a tensor may be written, and only the call isolates the caller's tensors from that write. */
static bool prevents_inlining(const struct op *op)
{
    for (uint32_t i = 0; i < op->result_count; i++)
        if (type_is_memref(op->results[i]->type) &&
            (result_get_buffer_source(op->results[i]) == BUFFER_STACK || op_has_tensor_values(op)))
            return true;
    return op_has_trait(op, OP_UNREGISTERED | OP_SYMBOL) || creates_tensor_from_buffer(op) ||
           op_runs_regions_asynchronously(op);
}

static void analyze_callee(struct callee_info *callee, const struct call_node *node)
{
    const struct op *function = node->function;
    const struct block *body = op_get_body(function);
    if (!body || body->next || node->is_recursive || !op_has_trait(body->last, OP_RETURN) ||
        op_get_attr(function, "no_inline") || op_get_attr(function, "res_attrs"))
        return;
    for (uint32_t i = 0; i < body->argument_count; i++)
        if (function_get_argument_attr(function, i, "bufferization.access"))
            return;
    bool has_tensors = false;
    uint32_t outer_depth = get_nesting_depth(function);
    FOR_EACH_NESTED_OP (op, function) {
        if (prevents_inlining(op))
            return;
        callee->op_count++;
        has_tensors |= op_has_tensor_values(op);
        callee->needs_top_level |= str_equal_text(op_def_get_dialect_name(op->def), "affine");
        uint32_t depth = op->region_count ? get_nesting_depth(op) - outer_depth : 0;
        callee->depth = depth > callee->depth ? depth : callee->depth;
    }
    callee->inlinable = has_tensors;
}

static void move_body(struct job *job, struct op *call, struct block *body)
{
    struct op *end = body->last;
    for (uint32_t i = 0; i < body->argument_count; i++)
        value_replace_uses(body->arguments[i], op_get_operand(call, i));
    struct value **results = op_get_operand_values(job, end, (struct range){0, end->operand_count});
    op_erase(end);
    block_move_ops(body, call->block, call);
    op_replace(call, results);
}

static void clone_body(struct job *job, struct op *call, const struct block *body)
{
    struct builder builder = builder_create_before(job, call);
    struct map mapping = {};
    for (uint32_t i = 0; i < body->argument_count; i++)
        map_put(&job->scratch, &mapping, body->arguments[i]->id, op_get_operand(call, i));
    for (const struct op *op = body->first; op != body->last; op = op->next)
        build_clone(&builder, op, &mapping);
    for (uint32_t i = 0; i < call->result_count; i++) {
        struct value *returned = op_get_operand(body->last, i), *copy = map_get(&mapping, returned->id);
        value_replace_uses(call->results[i], copy ? copy : returned);
    }
    op_erase(call);
}

/* Without the call, the in-place decisions, memory spaces and layouts of such a tensor may differ. The values
 * of the callee have the constraints of all calls, while the analysis does not know those of a cloned call.
 */
static bool passes_constrained_tensor(const struct tensor_storage *storage, const struct block *body)
{
    unsigned constraints = storage_get_op_constraints(storage, body->last);
    for (uint32_t i = 0; i < body->argument_count; i++)
        constraints |= storage_get_constraints(storage, body->arguments[i]);
    return constraints & (STORAGE_PINNED | STORAGE_CONTIGUOUS);
}

static bool can_inline(const struct inliner *inliner, const struct op *call, const struct op *function,
                       const struct callee_info *callee)
{
    const struct op *parent = op_get_parent(call);
    return callee->inlinable && !op_get_attr(call, "no_inline") &&
           !passes_constrained_tensor(&inliner->storage, op_get_body(function)) &&
           op_get_parent_with_trait(call, OP_SYMBOL_TABLE) == op_get_parent(function) &&
           (op_has_trait(parent, OP_FUNCTION) || (!callee->needs_top_level && parent->def->buffer)) &&
           get_nesting_depth(call) + callee->depth + 2 < inliner->job->limits.nesting;
}

static bool try_inline(struct inliner *inliner, struct op *call)
{
    struct job *job = inliner->job;
    struct op *function = call_get_callee(job, call);
    struct callee_info *callee = get_callee_info(inliner, function);
    if (!callee || !can_inline(inliner, call, function, callee))
        return false;
    bool keeps_callee = callee->reference_count > 1 || symbol_is_public(function);
    if (keeps_callee) {
        if (callee->op_count > MAX_CLONED_OP_COUNT || callee->op_count > inliner->budget)
            return false;
        inliner->budget -= callee->op_count;
        map_put(&job->arena, &job->report.inlined, function->id, function);
        visit_symbol_uses(job, function, count_reference, inliner);
    }
    assert(callee->reference_count > 0);
    callee->reference_count--;
    /* Renumbering the block once is cheaper than updating the order at each call. */
    call->block->ordered = false;
    if (keeps_callee) {
        clone_body(job, call, op_get_body(function));
    } else {
        move_body(job, call, op_get_body(function));
        op_erase(function);
    }
    return true;
}

static void inline_calls_in_function(struct inliner *inliner, struct op *function)
{
    for (struct op *op = function, *next; (next = op_walk_next(op, function));) {
        job_poll(inliner->job);
        struct arena_mark mark = arena_get_mark(&inliner->job->scratch);
        /* After inlining, the walk continues at the first inlined op. */
        if (!op_has_trait(next, OP_CALL) || !try_inline(inliner, next))
            op = next;
        arena_release(&inliner->job->scratch, mark);
    }
}

static bool inline_calls(struct job *job, struct op *root, const void *)
{
    if (!(job->traits_seen & OP_CALL))
        return true;
    struct inliner inliner = {.job = job,
                              .graph = analysis_get_call_graph(job, root),
                              .budget = MIN_CLONE_BUDGET + job->op_count / 8};
    const struct call_graph *graph = inliner.graph;
    inliner.callees = ARENA_ARRAY(&job->scratch, struct callee_info, graph->count);
    bool any = false;
    for (uint32_t i = 0; i < graph->count; i++) {
        if (graph->nodes[i].callers.count)
            analyze_callee(&inliner.callees[i], &graph->nodes[i]);
        any |= inliner.callees[i].inlinable;
    }
    if (!any)
        return true;
    inliner.storage = analysis_get_storage(job, root);
    visit_symbol_uses(job, root, count_reference, &inliner);
    /* Callers come first, so that each body moves once, and is unchanged since analyze_callee(). */
    for (uint32_t i = graph->count; i-- > 0;)
        if (!graph->nodes[i].function->erased)
            inline_calls_in_function(&inliner, graph->nodes[i].function);
    /* A constant argument may have become an invalid loop step. */
    scf_erase_undefined_loops(job, root);
    return true;
}

const struct pass_def inline_calls_pass = {
    .name = "bufd-inline",
    .summary = "Inline small functions on tensors, and private ones that are called once",
    .run = inline_calls,
    .needs_module = true,
};
