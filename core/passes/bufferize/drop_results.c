/* Drops each function result that is always the same argument. Callers use the corresponding call operand
 * instead. */
#include "core/dialects/memref/memref.h"
#include "core/ir/symbols.h"
#include "core/passes/bufferize/bufferize.h"
#include "core/passes/utils/signature.h"

static const struct value *strip_casts(const struct value *value)
{
    while (op_is(value->op, &memref_cast_op))
        value = op_get_operand(value->op, 0);
    return value;
}

/* The argument of `function` that is operand `index` of all `returns`, ignoring casts; or null. */
static const struct value *find_returned_argument(struct job *job, const struct op *function, op_vec returns,
                                                  uint32_t index)
{
    const struct value *returned = op_get_operand(returns.items[0], index), *argument = strip_casts(returned);
    if (argument->block != op_get_body(function))
        return nullptr;
    for (uint32_t i = 1; i < returns.count; i++)
        if (strip_casts(op_get_operand(returns.items[i], index)) != argument)
            return nullptr;
    return argument->type == returned->type || memref_are_cast_compatible(job, argument->type, returned->type)
               ? argument
               : nullptr;
}

static bool drop_results(struct job *job, const struct call_node *node, const void *)
{
    op_vec returns = function_get_returns(job, node->function);
    uint32_t count = returns.count ? returns.items[0]->operand_count : 0;
    struct result_change *changes =
        ARENA_ARRAY(&job->scratch, struct result_change, function_get_type(node->function)->result_count);
    for (uint32_t i = 0; i < count; i++) {
        const struct value *argument = find_returned_argument(job, node->function, returns, i);
        if (argument)
            changes[i] = (struct result_change){RESULT_EQUIVALENT, argument->index};
        for (uint32_t c = 0; argument && c < node->callers.count; c++) {
            struct op *call = node->callers.items[c].op;
            struct builder builder = builder_create_after(job, call);
            struct value *result = call->results[i];
            if (result->first_use)
                value_replace_uses(
                    result, memref_build_cast(&builder, op_get_operand(call, argument->index), result->type));
        }
    }
    signature_drop_results(job, node, changes);
    return true;
}

static bool run_drop_results(struct job *job, struct op *root, const void *data)
{
    const struct drop_results_options *options = data;
    return change_signatures(job, root, options->modify_public_functions, drop_results, nullptr);
}

static const struct pass_option drop_results_option_table[] = {
    {.name = "modify-public-functions",
     .kind = OPTION_BOOL,
     .offset = offsetof(struct drop_results_options, modify_public_functions),
     .help = "Change public functions too"},
    {0},
};

const struct pass_def drop_equivalent_buffer_results_pass = {
    .name = "drop-equivalent-buffer-results",
    .summary = "Drop the function results that are arguments",
    .options = drop_results_option_table,
    .options_size = sizeof(struct drop_results_options),
    .run = run_drop_results,
    .needs_module = true,
};
