/* Generates the functions that tell a caller how much memory to pass. They take the dynamic dimensions of the
 * function's arguments, in order. If some size depends on an integer argument, they take the arguments. */
#include "core/dialects/func/func.h"
#include "core/ir/symbols.h"
#include "core/passes/memory/workspace/workspace.h"

struct size_function_builder {
    struct job *job;
    struct op *function;
    struct builder module; /* the insertion point for the functions */
    bool takes_arguments;
    type_vec inputs;
    uint32_t *first_dims; /* by argument: the index of its first dynamic dimension in `inputs` */
};

static struct value *build_input(struct builder *builder, const struct size_atom *input, void *data)
{
    const struct size_function_builder *state = data;
    if (state->takes_arguments)
        return size_build_input(builder, input, builder->block->arguments[input->value->index]);
    uint32_t index = state->first_dims[input->value->index];
    for (int32_t dim = 0; dim < input->dim; dim++)
        index += input->value->type->shape[dim] == DYNAMIC;
    return builder->block->arguments[index];
}

static bool build_size_function(struct size_function_builder *state, const char *suffix,
                                const struct size_expr *const *exprs, uint32_t count)
{
    struct job *job = state->job;
    const char *name =
        arena_printf(&job->arena, "%.*s_%s", STR_ARG(symbol_get_name(state->function)), suffix);
    if (symbol_lookup(job, state->function, str_from_text(name)))
        return workspace_report_error(
            job, state->function,
            arena_printf(&job->scratch, "the name of its generated function @%s is already defined", name));
    const struct type **types = ARENA_ARRAY(&job->scratch, const struct type *, count);
    struct value **results = ARENA_ARRAY(&job->scratch, struct value *, count);
    for (uint32_t i = 0; i < count; i++)
        types[i] = type_get_index(job);
    struct op *function = build_func_func(
        &state->module, str_from_text(name),
        type_get_function(job, state->inputs.items, state->inputs.count, types, count), false);
    op_set_attr(job, function, "llvm.emit_c_interface",
                op_get_attr(state->function, "llvm.emit_c_interface"));
    struct size_builder sizes = {.builder = builder_create_at_end(&state->module, op_get_body(function)),
                                 .build_input = build_input,
                                 .data = state};
    for (uint32_t i = 0; i < count; i++)
        results[i] = size_builder_build(&sizes, exprs[i]);
    size_builder_check_overflow(&sizes);
    build_simple_op(&sizes.builder, &func_return_op, results, count, nullptr);
    return true;
}

static bool depends_on_scalar(const struct workspace_function *function)
{
    for (uint32_t i = 0; i < function->out_parameter_count; i++)
        for (uint32_t dim = 0; dim < function->out_parameters[i].argument->type->rank; dim++)
            if (function->out_parameters[i].dims[dim]->properties.has_scalar)
                return true;
    return function->size->properties.has_scalar;
}

bool workspace_build_size_functions(const struct workspace_planner *planner, const struct call_node *node)
{
    struct job *job = planner->job;
    const struct workspace_function *function = &planner->functions[node->index];
    struct size_function_builder state = {
        .job = job,
        .function = node->function,
        .module = builder_create_after(job, node->function),
        .takes_arguments = depends_on_scalar(function),
        .first_dims = ARENA_ARRAY(&job->scratch, uint32_t, function->input_count),
    };
    for (uint32_t i = 0; i < function->input_count; i++) {
        const struct type *type = node->body->arguments[i]->type;
        state.first_dims[i] = state.inputs.count;
        if (state.takes_arguments)
            VEC_PUSH(&job->scratch, &state.inputs, type);
        for (uint32_t dim = 0; !state.takes_arguments && dim < type->rank; dim++)
            if (type->shape[dim] == DYNAMIC)
                VEC_PUSH(&job->scratch, &state.inputs, type_get_index(job));
    }
    if (!build_size_function(&state, "workspace_size", &function->size, 1))
        return false;
    for (uint32_t i = 0; i < function->out_parameter_count; i++) {
        const struct out_parameter *parameter = &function->out_parameters[i];
        uint32_t rank = parameter->argument->type->rank;
        const char *suffix = arena_printf(&job->scratch, "result_shape_%u", parameter->result_index);
        if (rank && !build_size_function(&state, suffix, parameter->dims, rank))
            return false;
    }
    return true;
}
