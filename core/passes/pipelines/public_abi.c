#include "core/passes/pipelines/public_abi.h"

#include "core/analysis/calls/call_graph.h"
#include "core/analysis/inplace/inplace.h"
#include "core/dialects/bufferization/bufferization.h"
#include "core/dialects/memref/memref.h"
#include "core/ir/symbols.h"
#include "core/passes/bufferize/shared_outputs.h"
#include "core/passes/dealloc/dealloc.h"
#include "core/passes/pipelines/donation.h"
#include "core/passes/pipelines/result_layouts.h"
#include "core/passes/pipelines/upstream_writes.h"

struct function_abi {
    struct op *function;
    const struct type *tensor_signature; /* when it was recorded */
    const struct attr *argument_attrs;   /* as the user wrote them */
    bool *unwritten;                     /* for each argument */
    enum result_layout *layouts;         /* for each result */
    bool *is_donated;                    /* for each result */
    const struct type *signature;        /* on buffers, if some layout in the module is unknown */
};

struct module_abi {
    VEC(struct function_abi *) functions;
    struct map by_function; /* by op id */
};

struct abi_state {
    struct job *job;
    const struct inplace *analysis; /* null while the ABI is derived from the uses alone */
    struct layout_inference *inference;
    struct upstream_writes *writes; /* null if `analysis` is */
    bool is_complete;               /* no layout and no write is unknown so far */
    bool donates_arguments;
};

static struct op *get_next_op_outside_functions(const struct op *op, const struct op *module)
{
    return op_has_trait(op, OP_FUNCTION) ? op_walk_skip(op, module) : op_walk_next(op, module);
}

static bool has_tensor(const struct type *const *types, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (type_is_tensor(types[i]))
            return true;
    return false;
}

static bool is_public_tensor_function(const struct op *op)
{
    const struct type *type = op_has_trait(op, OP_FUNCTION) && symbol_is_public(op) && op_get_body(op)
                                  ? function_get_type(op)
                                  : nullptr;
    return type &&
           (has_tensor(type->inputs, type->input_count) || has_tensor(type->results, type->result_count));
}

static bool is_unwritten_argument(struct abi_state *state, const struct op *function, uint32_t index)
{
    const struct value *argument = op_get_body(function)->arguments[index];
    if (state->analysis)
        return !inplace_get_argument_effects(state->analysis, function, index).written ||
               !upstream_may_write(state->writes, argument);
    enum write_prediction prediction = upstream_predict_write(state->job, argument);
    state->is_complete &= prediction != WRITE_UNKNOWN;
    return prediction == WRITE_NEVER;
}

static void record_function_abi(struct abi_state *state, struct function_abi *abi)
{
    struct job *job = state->job;
    const struct op *function = abi->function;
    const struct type *type = function_get_type(function);
    abi->argument_attrs = op_get_attr(function, "arg_attrs");
    abi->unwritten = ARENA_ARRAY(&job->arena, bool, type->input_count);
    abi->layouts = ARENA_ARRAY(&job->arena, enum result_layout, type->result_count);
    abi->is_donated = ARENA_ARRAY(&job->arena, bool, type->result_count);
    for (uint32_t i = 0; i < type->input_count; i++) {
        const struct attr *alias = state->donates_arguments
                                       ? function_get_argument_attr(function, i, ALIASING_OUTPUT_ATTR)
                                       : nullptr;
        if (alias && (uint64_t)alias->integer < type->result_count)
            abi->is_donated[alias->integer] = true;
        abi->unwritten[i] =
            !alias && type_is_tensor(type->inputs[i]) && is_unwritten_argument(state, function, i);
    }
    for (uint32_t i = 0; i < type->result_count; i++) {
        bool is_tensor = type_is_tensor(type->results[i]) && !abi->is_donated[i];
        abi->layouts[i] = is_tensor ? infer_result_layout(state->inference, function, i) : RESULT_UNKNOWN;
        state->is_complete &= !is_tensor || abi->layouts[i] != RESULT_UNKNOWN;
    }
}

/* The rewrites that give the memref behind a to_tensor the same contents as under `upstream`. In the job's
 * arena. */
struct protections {
    op_vec unwritten;         /* the to_tensor ops that lose `writable` */
    value_vec cloned_results; /* of calls: `upstream` writes a clone of the operand that they return */
};

static bool may_return_operand(const struct inplace *analysis, const struct value *result)
{
    for (uint32_t i = 0; i < result->op->operand_count; i++)
        if (type_is_tensor(op_get_operand(result->op, i)->type) &&
            inplace_may_alias(analysis, op_get_operand(result->op, i), result))
            return true;
    return false;
}

/* The program can observe the memref behind a to_tensor, as a caller can observe an argument. */
static struct protections find_protections(const struct abi_state *state, const struct op *module)
{
    struct job *job = state->job;
    struct protections protections = {};
    FOR_EACH_NESTED_OP (op, module) {
        if (op_is(op, &bufferization_to_tensor_op) &&
            (!inplace_is_written(state->analysis, op->results[0]) ||
             !upstream_may_write(state->writes, op->results[0])) &&
            !upstream_caller_may_require_write(state->writes, op->results[0]))
            VEC_PUSH(&job->arena, &protections.unwritten, op);
        for (uint32_t i = 0; op_has_trait(op, OP_CALL) && i < op->result_count; i++)
            if (upstream_writes_clone_of_memory(state->writes, op->results[i]) &&
                may_return_operand(state->analysis, op->results[i]))
                VEC_PUSH(&job->arena, &protections.cloned_results, op->results[i]);
    }
    return protections;
}

static struct value *build_tensor_copy(struct builder *builder, struct value *tensor)
{
    struct op *op = build_simple_op(builder, &bufferization_alloc_tensor_op, &tensor, 1, tensor->type);
    op_set_attr(builder->job, op, OPERAND_SEGMENT_SIZES,
                make_segment_sizes_attr(builder->job, INTS(0, 1, 0)).value);
    return op->results[0];
}

static void apply_protections(struct job *job, const struct protections *protections)
{
    for (uint32_t i = 0; i < protections->unwritten.count; i++)
        op_set_attr(job, protections->unwritten.items[i], "writable", nullptr);
    for (uint32_t i = 0; i < protections->cloned_results.count; i++) {
        struct value *result = protections->cloned_results.items[i];
        struct builder builder = builder_create_after(job, result->op);
        builder.cause = cause_create(job, CAUSE_FUNCTION_ABI, site_from_op(result->op));
        struct value *copy = build_tensor_copy(&builder, result);
        value_inherit_name(copy, result);
        value_replace_uses_except(result, copy, copy->op);
    }
}

/* Runs only if a result's layout is unknown. */
static bool record_signatures(const struct abi_state *state, struct op *module,
                              const struct one_shot_options *upstream, const struct module_abi *recorded_abi)
{
    const struct call_graph *graph = inplace_get_call_graph(state->analysis);
    const struct type **signatures = one_shot_infer_signatures(state->job, module, state->analysis, upstream);
    for (uint32_t i = 0; signatures && i < recorded_abi->functions.count; i++) {
        struct function_abi *abi = recorded_abi->functions.items[i];
        abi->signature = signatures[call_graph_get_node(graph, abi->function) - graph->nodes];
    }
    return signatures != nullptr;
}

/* Returns false if the ABI may depend on an in-place decision, or if the analysis may reject the module. */
static bool try_record_without_analysis(struct job *job, struct op *module, bool donates_arguments,
                                        const struct module_abi *recorded_abi)
{
    if (job->op_models || job_may_contain_op(job, &bufferization_materialize_in_destination_op) ||
        job_may_contain_op(job, &bufferization_dealloc_tensor_op))
        return false;
    if (job_may_contain_op(job, &bufferization_to_tensor_op))
        FOR_EACH_NESTED_OP (op, module)
            if (op_is(op, &bufferization_to_tensor_op) &&
                ((job->traits_seen & OP_CALL) || op_get_attr(op, "writable")))
                return false;
    struct abi_state state = {.job = job,
                              .inference = layout_inference_create(job, module, nullptr),
                              .is_complete = true,
                              .donates_arguments = donates_arguments};
    for (uint32_t i = 0; state.is_complete && i < recorded_abi->functions.count; i++)
        record_function_abi(&state, recorded_abi->functions.items[i]);
    return state.is_complete;
}

/* Records the ABI, and removes `writable` from each to_tensor that `upstream` does not write.
 * The result is in the job's arena. Returns false after reporting an error. */
static bool record_module_abi(struct job *job, struct op *module, const struct one_shot_options *upstream,
                              bool donates_arguments, struct module_abi *recorded_abi)
{
    *recorded_abi = (struct module_abi){};
    for (struct op *op = module; (op = get_next_op_outside_functions(op, module));) {
        if (!is_public_tensor_function(op))
            continue;
        struct function_abi *abi = ARENA_NEW(&job->arena, struct function_abi);
        abi->function = op;
        abi->tensor_signature = function_get_type(op);
        VEC_PUSH(&job->arena, &recorded_abi->functions, abi);
        map_put(&job->arena, &recorded_abi->by_function, op->id, abi);
    }
    bool borrows_memrefs = job_may_contain_op(job, &bufferization_to_tensor_op);
    if (!recorded_abi->functions.count && !borrows_memrefs)
        return true;
    struct job_mark mark = job_get_mark(job);
    bool is_recorded = try_record_without_analysis(job, module, donates_arguments, recorded_abi);
    job_release(job, mark);
    if (is_recorded)
        return true;
    struct inplace_options options = {
        .function_boundaries = true, .allow_return_allocs_from_loops = true, .check_parallel_regions = true};
    const struct inplace *analysis = inplace_analyze(job, module, &options);
    if (!analysis)
        return false;
    struct abi_state state = {job,
                              analysis,
                              layout_inference_create(job, module, analysis),
                              upstream_writes_create(job, module, analysis),
                              true,
                              donates_arguments};
    for (uint32_t i = 0; i < recorded_abi->functions.count; i++)
        record_function_abi(&state, recorded_abi->functions.items[i]);
    struct protections protections =
        borrows_memrefs ? find_protections(&state, module) : (struct protections){};
    bool done = state.is_complete || upstream->boundary_layout != LAYOUT_INFER ||
                record_signatures(&state, module, upstream, recorded_abi);
    apply_protections(job, &protections);
    job_release(job, mark);
    return done;
}

static const struct attr *get_marked_argument_attrs(struct job *job, const struct function_abi *abi)
{
    uint32_t count = function_get_type(abi->function)->input_count;
    const struct attr **items = ARENA_ARRAY(&job->scratch, const struct attr *, count);
    const struct attr *none = attr_get_dictionary(job, nullptr, 0), *no = attr_get_bool(job, false);
    const struct attr *mark_only = dictionary_set_entry(job, none, "bufferization.writable", no);
    for (uint32_t i = 0; i < count; i++) {
        items[i] = abi->argument_attrs ? abi->argument_attrs->items[i] : none;
        if (abi->unwritten[i])
            items[i] = items[i] == none ? mark_only
                                        : dictionary_set_entry(job, items[i], "bufferization.writable", no);
    }
    return attr_get_array(job, items, count);
}

/* Adds or removes `bufferization.writable = false` on the arguments that must not be written. */
static void set_read_only_marks(struct job *job, const struct module_abi *recorded_abi, bool marked)
{
    for (uint32_t i = 0; i < recorded_abi->functions.count; i++) {
        const struct function_abi *abi = recorded_abi->functions.items[i];
        op_set_attr(job, abi->function, "arg_attrs",
                    marked ? get_marked_argument_attrs(job, abi) : abi->argument_attrs);
    }
}

static bool is_read_only_argument(const struct op *function, uint32_t argument, void *recorded_abi)
{
    const struct function_abi *abi =
        map_get(&((const struct module_abi *)recorded_abi)->by_function, function->id);
    return abi && abi->unwritten[argument];
}

static struct value *convert_layout(struct builder builder, struct value *buffer, const struct type *type,
                                    bool casts, const struct cause *cause)
{
    if (casts || memref_cast_keeps_layout(builder.job, buffer->type, type))
        return memref_build_cast(&builder, buffer, type);
    builder.cause = cause;
    return build_buffer_copy(&builder, buffer, type);
}

/* Converts result `index` to `type`. Each call in the module converts it back to the old type for its users.
 */
static void convert_result(struct job *job, const struct call_node *node, op_vec returns, uint32_t index,
                           const struct type *type)
{
    const struct type *old = function_get_type(node->function)->results[index];
    bool casts = memref_cast_keeps_layout(job, old, type);
    for (uint32_t i = 0; i < returns.count; i++) {
        struct operand *returned = &returns.items[i]->operands[index];
        const struct cause *cause = cause_create(job, CAUSE_LAYOUT, site_from_operand(returned));
        operand_set(returned, convert_layout(builder_create_before(job, returned->op), returned->value, type,
                                             casts, cause));
    }
    /* A later pass may return a contiguous clone or out-parameter instead, which must have the old type too.
     */
    casts = casts && memref_cast_keeps_layout(job, type_replace_layout(job, old, nullptr), old);
    for (uint32_t i = 0; i < node->callers.count; i++) {
        struct value *result = node->callers.items[i].op->results[index];
        operand_vec uses = {};
        FOR_EACH_USE (use, result)
            VEC_PUSH(&job->scratch, &uses, use);
        result->type = type;
        struct value *converted = convert_layout(builder_create_after(job, result->op), result, old, casts,
                                                 cause_create(job, CAUSE_LAYOUT, site_from_op(result->op)));
        for (uint32_t u = 0; u < uses.count; u++)
            operand_set(uses.items[u], converted);
    }
}

static const struct type *get_recorded_result_type(struct job *job, const struct function_abi *abi,
                                                   uint32_t result)
{
    const struct type *type = function_get_type(abi->function)->results[result];
    enum result_layout layout = abi->layouts[result];
    if (!type_is_memref(type) || type->unranked || abi->is_donated[result])
        return type;
    if (abi->signature)
        return abi->signature->results[result];
    if (layout == RESULT_UNKNOWN)
        return type;
    return type_replace_layout(
        job, type, layout == RESULT_CONTIGUOUS ? nullptr : layout_get_fully_dynamic(job, type->rank));
}

static void restore_function_layouts(struct job *job, struct op *module, const struct function_abi *abi,
                                     const struct call_graph **graph)
{
    struct type signature = *function_get_type(abi->function);
    const struct type **results =
        arena_copy(&job->scratch, signature.results, signature.result_count * sizeof *results);
    op_vec returns = function_get_returns(job, abi->function);
    for (uint32_t i = 0; i < signature.result_count; i++) {
        const struct type *recorded_type = get_recorded_result_type(job, abi, i);
        if (recorded_type == results[i])
            continue;
        if (!*graph)
            *graph = call_graph_build(job, module);
        convert_result(job, call_graph_get_node(*graph, abi->function), returns, i,
                       results[i] = recorded_type);
    }
    signature.results = results;
    function_set_type(job, abi->function, type_intern(job, &signature));
}

/* Casts or copies each result whose inferred layout differs from the recorded one. */
static void restore_module_layouts(struct job *job, struct op *module, const struct module_abi *recorded_abi)
{
    const struct call_graph *graph = nullptr;
    for (uint32_t i = 0; i < recorded_abi->functions.count; i++)
        restore_function_layouts(job, module, recorded_abi->functions.items[i], &graph);
}

/* A pipeline may run a pass that changes signatures between this pass and one-shot-bufferize. */
static void remove_changed_functions(struct module_abi *recorded_abi)
{
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < recorded_abi->functions.count; i++) {
        struct function_abi *abi = recorded_abi->functions.items[i];
        if (!abi->function->erased && function_get_type(abi->function) == abi->tensor_signature)
            recorded_abi->functions.items[kept_count++] = abi;
        else
            map_remove(&recorded_abi->by_function, abi->function->id);
    }
    recorded_abi->functions.count = kept_count;
}

/* The marks are removed first, so that the report does not attribute copies to the user's attributes. */
static bool bufferize_with_recorded_abi(struct job *job, struct op *root, const void *given_options,
                                        void *data)
{
    struct module_abi *recorded_abi = data;
    remove_changed_functions(recorded_abi);
    set_read_only_marks(job, recorded_abi, false);
    struct one_shot_options options = *(const struct one_shot_options *)given_options;
    /* The copies change the layouts of results, which are restored below. */
    options.copies_rotating_inits = true;
    options.is_read_only = is_read_only_argument;
    options.data = recorded_abi;
    if (!pass_run(job, &one_shot_bufferize_pass, root, &options))
        return false;
    if (options.boundary_layout == LAYOUT_INFER)
        restore_module_layouts(job, root, recorded_abi);
    return true;
}

static bool run_preserve_abi(struct job *job, struct op *root, const void *data)
{
    const struct abi_options *options = data;
    struct one_shot_options *upstream = pass_create_default_options(job, &one_shot_bufferize_pass);
    upstream->function_boundaries = upstream->allow_return_allocs_from_loops = true;
    upstream->boundary_layout = options->boundary_layout;
    upstream->unknown_layout = options->unknown_layout;
    upstream->alignment = options->alignment;
    upstream->allow_unknown_ops = options->allow_unknown_ops;

    isolate_shared_outputs(job, root);
    struct module_abi *recorded_abi = ARENA_NEW(&job->arena, struct module_abi);
    if (!record_module_abi(job, root, upstream, options->donates_arguments, recorded_abi))
        return false;
    set_read_only_marks(job, recorded_abi, true);
    pass_get_module_state(job, root)->wrapper =
        (struct pass_wrapper){&one_shot_bufferize_pass, bufferize_with_recorded_abi, recorded_abi};
    return true;
}

static const struct pass_option option_table[] = {ABI_OPTIONS(0), {}};

const struct pass_def preserve_abi_pass = {
    .name = "bufd-preserve-abi",
    .summary = "Record the ABI of public functions, which the next one-shot-bufferize then keeps",
    .options = option_table,
    .options_size = sizeof(struct abi_options),
    .run = run_preserve_abi,
    .needs_module = true,
};
