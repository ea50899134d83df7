/* Iterates the functions' set summaries to a fixed point, callees first. Then activates, callers first, the
 * registries that may hold a buffer. */
#include "core/analysis/buffers/function_sets.h"
#include "core/ir/slice.h"
#include "core/ir/symbol_uses.h"

typedef VEC(struct set_function *) set_function_vec;

/* `op` is a function or an OP_CALL. */
static struct set_function *get_function(const struct module_sets *module, const struct op *op)
{
    const struct call_node *node = call_graph_get_node(module->flow->call_graph, op);
    return node && node->body ? &module->functions[node->index] : nullptr;
}

struct set_function *module_sets_get_callee(const struct module_sets *module, const struct op *op)
{
    if (op->def->token_role == TOKEN_START)
        return get_function(module, async_call_get_callee(module->flow->job, op));
    return op_has_trait(op, OP_CALL) ? get_function(module, op) : nullptr;
}

static struct set_function *get_enclosing_function(const struct module_sets *module, const struct op *op)
{
    return get_function(module,
                        op_has_trait(op, OP_FUNCTION) ? op : op_get_parent_with_trait(op, OP_FUNCTION));
}

/* ---- Functions */

static void count_reference(void *module, struct op *symbol)
{
    struct set_function *function = get_function(module, symbol);
    if (function)
        function->reference_count++;
}

static void collect_functions(struct module_sets *module, const struct op *root)
{
    const struct buffer_flow *flow = module->flow;
    const struct call_graph *graph = flow->call_graph;
    for (uint32_t i = 0; i < graph->count; i++) {
        struct op *function = module->functions[i].function = graph->nodes[i].function;
        module->functions[i].nodes = flow->function_nodes[i];
        for (struct op *op = function; (op = function_walk_next(op, function));) {
            struct set_function *callee = module_sets_get_callee(module, op);
            if (callee)
                VEC_PUSH(&flow->job->scratch, &callee->calls, op);
        }
    }
    visit_symbol_uses(flow->job, root, count_reference, module);
    for (struct set_function *each = module->functions; each < module->functions + graph->count; each++)
        each->is_internal = module->options->can_change_signatures && !symbol_is_public(each->function) &&
                            each->reference_count == each->calls.count;
}

/* ---- Summaries */

static uint32_t count_entries(const struct set_function *function)
{
    const struct type *type = function_get_type(function->function);
    return type->input_count + type->result_count;
}

static bool summaries_are_equal(const struct set_summary *a, const struct set_summary *b,
                                uint32_t entry_count)
{
    if (!a->first_entries || a->parameters.count != b->parameters.count)
        return false;
    for (uint32_t i = 0; i < entry_count; i++)
        if (a->first_entries[i] != b->first_entries[i] || a->flags[i] != b->flags[i])
            return false;
    for (uint32_t i = 0; i < a->parameters.count; i++)
        if (a->parameters.items[i].registry->may_be_filled != b->parameters.items[i].registry->may_be_filled)
            return false;
    return true;
}

static bool may_release_elements(const struct set_function *function)
{
    const struct type *type = function_get_type(function->function);
    for (uint32_t i = 0; i < type->input_count; i++)
        if (type_is_container(type->inputs[i]) &&
            (function->called.summary.flags[i] & (SET_RELEASES | SET_UNBOUNDED)))
            return true;
    return false;
}

/* A function that has no summary yet is analyzed in its turn. */
static void enqueue_function(const struct module_sets *module, set_function_vec *queue,
                             struct set_function *function)
{
    if (function->is_pending || !function->called.summary.first_entries)
        return;
    VEC_PUSH(&module->flow->job->scratch, queue, function);
    function->is_pending = true;
}

static void update_summary(struct module_sets *module, set_function_vec *queue, struct set_function *function)
{
    struct set_summary previous = function->called.summary;
    function->is_pending = false;
    function->called = function_sets_build(module, function, false);
    if (summaries_are_equal(&previous, &function->called.summary, count_entries(function)))
        return;
    for (uint32_t i = 0; i < function->calls.count; i++)
        enqueue_function(module, queue, get_enclosing_function(module, function->calls.items[i]));
    if (module->may_release_indirectly || function->reference_count == function->calls.count ||
        !may_release_elements(function))
        return;
    module->may_release_indirectly = true;
    for (uint32_t i = 0; i < module->flow->call_graph->count; i++)
        enqueue_function(module, queue, &module->functions[i]);
}

/* Each recursive component reaches its fixed point before its callers are analyzed. */
static void solve_summaries(struct module_sets *module)
{
    const struct call_graph *graph = module->flow->call_graph;
    set_function_vec queue = {};
    for (uint32_t i = 0; i < graph->count; i++) {
        struct set_function *function = &module->functions[i];
        if (graph->nodes[i].body && (function->is_internal || function->reference_count))
            update_summary(module, &queue, function);
        if (i + 1 < graph->count && graph->nodes[i + 1].component == graph->nodes[i].component)
            continue;
        for (uint32_t next = 0; next < queue.count; next++)
            update_summary(module, &queue, queue.items[next]);
        queue.count = 0;
    }
}

/* ---- Active registries */

static struct function_sets *get_emitted_sets(struct set_function *function)
{
    return function->is_internal ? &function->called : &function->exported;
}

static struct registry *get_parameter(const struct set_use *use)
{
    return use->callee ? use->callee->called.summary.parameters.items[use->parameter_index].registry
                       : nullptr;
}

static void activate_registries(const struct module_sets *module)
{
    struct arena *scratch = &module->flow->job->scratch;
    VEC(const struct function_sets *) pending = {};
    for (uint32_t f = 0; f < module->flow->call_graph->count; f++) {
        const struct function_sets *sets = get_emitted_sets(&module->functions[f]);
        for (uint32_t i = 0; i < sets->registries.count; i++) {
            struct registry *registry = sets->registries.items[i];
            registry->is_active = registry->region && registry->may_be_filled;
        }
        VEC_PUSH(scratch, &pending, sets);
    }
    while (pending.count) {
        job_poll(module->flow->job);
        const struct function_sets *sets = VEC_POP(&pending);
        for (uint32_t i = 0; i < sets->uses.count; i++) {
            const struct set_use *use = &sets->uses.items[i];
            struct registry *parameter = get_parameter(use);
            if (parameter && !parameter->is_active && use->registry && use->registry->is_active) {
                parameter->is_active = true;
                VEC_PUSH(scratch, &pending, &use->callee->called);
            }
        }
    }
}

static bool has_active_parameter(const struct set_summary *summary)
{
    for (uint32_t i = 0; i < summary->parameters.count; i++)
        if (summary->parameters.items[i].registry->is_active)
            return true;
    return false;
}

static void collect_results(const struct module_sets *module, struct set_function *function,
                            struct container_sets *result)
{
    struct arena *scratch = &module->flow->job->scratch;
    const struct function_sets *sets = get_emitted_sets(function);
    if (!function->is_internal && has_active_parameter(&function->called.summary))
        for (uint32_t i = 0; i < function->calls.count; i++)
            VEC_PUSH(scratch, &result->calls_to_redirect, function->calls.items[i]);
    for (uint32_t i = 0; i < function->nodes.count; i++)
        result->scopes[function->nodes.first + i] = sets->scopes[i];
    for (uint32_t i = 0; i < sets->registries.count; i++) {
        sets->registries.items[i]->index = result->registries.count;
        if (sets->registries.items[i]->is_active)
            VEC_PUSH(scratch, &result->registries, sets->registries.items[i]);
    }
    for (uint32_t i = 0; i < sets->uses.count; i++) {
        const struct set_use *use = &sets->uses.items[i];
        const struct registry *registry = use->registry && use->registry->is_active ? use->registry : nullptr;
        const struct registry *parameter = get_parameter(use);
        if (parameter ? !parameter->is_active : !registry)
            continue;
        VEC_PUSH(scratch, &result->uses,
                 (struct registry_use){use->kind, use->op, use->buffer, registry, parameter});
        if (use->kind == REGISTRY_ADD)
            result->scopes[buffer_flow_get_node(module->flow, use->buffer)->index].is_registered = true;
    }
}

struct container_sets *container_sets_build(struct buffer_flow *flow, struct op *root,
                                            const struct container_options *options)
{
    struct arena *scratch = &flow->job->scratch;
    const struct call_graph *graph = flow->call_graph;
    struct module_sets module = {.flow = flow,
                                 .options = options,
                                 .functions = ARENA_ARRAY(scratch, struct set_function, graph->count)};
    collect_functions(&module, root);
    solve_summaries(&module);
    for (uint32_t i = 0; i < graph->count; i++)
        if (graph->nodes[i].body && !module.functions[i].is_internal)
            module.functions[i].exported = function_sets_build(&module, &module.functions[i], true);
    activate_registries(&module);
    struct container_sets *result = ARENA_NEW(scratch, struct container_sets);
    result->scopes = ARENA_ARRAY(scratch, struct container_scope, flow->nodes.count);
    for (uint32_t i = 0; i < graph->count; i++)
        collect_results(&module, &module.functions[i], result);
    return result;
}

const struct type *buffer_get_base_type(struct job *job, const struct type *type)
{
    struct strided_layout layout;
    if (!type->unranked && type->layout && !memref_get_strided_layout(job, type, &layout))
        return type;
    return type_get_memref(job, nullptr, 0, type->element, nullptr, type->space);
}
