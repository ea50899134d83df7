/* bufd-donate-arguments: selects the donated results on tensors, and makes each one an update of its
 * argument, so that the later passes compute it in place and copy only where the program needs the old
 * contents. */
#include "core/analysis/updated_arguments.h"
#include "core/dialects/tensor/tensor.h"
#include "core/dialects/utils/shapes.h"
#include "core/ir/symbol_uses.h"
#include "core/ir/symbols.h"
#include "core/passes/pipelines/donation.h"
#include "core/passes/utils/aliasing_operand.h"
#include "core/passes/utils/signature.h"
#include "core/text/text.h"

struct donation {
    const struct call_node *node;
    uint32_t *donors; /* by result */
};

typedef VEC(struct donation) donation_vec;

/* On buffers, the two types may have different layouts. */
static bool can_hold_result(struct job *job, const struct type *argument, const struct type *result)
{
    if (type_is_memref(argument) && type_is_memref(result))
        return type_convert_to_tensor(job, argument) == type_convert_to_tensor(job, result);
    return type_is_tensor(argument) && argument == result;
}

/* Returns why `argument` cannot receive the result that `alias` names, or null if it can. */
static const char *check_alias(struct job *job, const struct type *signature, const uint32_t *donors,
                               const struct value *argument, const struct attr *alias)
{
    if (alias->kind != ATTR_INTEGER || alias->integer < 0 || alias->integer >= signature->result_count)
        return arena_printf(&job->scratch, "expected a result index below %u", signature->result_count);
    const struct type *result = signature->results[alias->integer];
    if (!can_hold_result(job, argument->type, result))
        return arena_printf(&job->scratch,
                            "expected equal tensor types, but got '%s' and the result type '%s'",
                            type_to_text(job, argument->type), type_to_text(job, result));
    if (donors[alias->integer] != NO_DONOR)
        return arena_printf(&job->scratch, "argument #%u already names that result", donors[alias->integer]);
    return is_read_only_tensor(argument) ? "the argument has bufferization.writable = false" : nullptr;
}

uint32_t *donation_find_donors(struct job *job, const struct op *function)
{
    const struct type *signature = function_get_type(function);
    uint32_t *donors = ARENA_ARRAY(&job->scratch, uint32_t, signature->result_count);
    for (uint32_t i = 0; i < signature->result_count; i++)
        donors[i] = NO_DONOR;
    for (uint32_t i = 0; i < signature->input_count; i++) {
        const struct value *argument = op_get_body(function)->arguments[i];
        const struct attr *alias = function_get_argument_attr(function, i, ALIASING_OUTPUT_ATTR);
        const char *problem = alias ? check_alias(job, signature, donors, argument, alias) : nullptr;
        if (problem) {
            diag_error(job, site_from_value(argument).location, "donation",
                       "cannot donate argument #%u with " ALIASING_OUTPUT_ATTR " = %s: %s", i,
                       attr_to_text(job, alias), problem);
            return nullptr;
        }
        if (alias)
            donors[alias->integer] = i;
    }
    return donors;
}

/* Also names each such result in its argument's attributes. */
static void add_inferred_donors(struct job *job, struct donation donation,
                                const struct updated_arguments *updates)
{
    struct op *function = donation.node->function;
    attr_vec attrs = signature_get_attrs(job, function, "arg_attrs", donation.node->body->argument_count);
    for (uint32_t i = 0; i < function_get_type(function)->result_count; i++) {
        const struct value *argument = updated_arguments_get(updates, donation.node, i);
        if (!argument || donation.donors[i] != NO_DONOR || is_read_only_tensor(argument) ||
            dictionary_get(attrs.items[argument->index], ALIASING_OUTPUT_ATTR))
            continue;
        donation.donors[i] = argument->index;
        attrs.items[argument->index] = dictionary_set_entry(job, attrs.items[argument->index],
                                                            ALIASING_OUTPUT_ATTR, attr_get_i64(job, i));
    }
    signature_set_attrs(job, function, "arg_attrs", attrs);
}

static bool has_donor(struct donation donation)
{
    for (uint32_t i = 0; i < function_get_type(donation.node->function)->result_count; i++)
        if (donation.donors[i] != NO_DONOR)
            return true;
    return false;
}

/* Calls in the module keep their value semantics, by calling a private clone with the old signature. */
static void redirect_callers(struct job *job, const struct op *root, donation_vec donations)
{
    struct map clones = {}; /* by the function's op id */
    for (uint32_t i = 0; i < donations.count; i++) {
        struct op *function = donations.items[i].node->function;
        if (donations.items[i].node->callers.count)
            map_put(&job->scratch, &clones, function->id, function_clone_private(job, function));
    }
    for (struct op *op = op_walk_next(root, root); op && clones.count; op = op_walk_next(op, root)) {
        job_poll(job);
        const struct op *callee = op_has_trait(op, OP_CALL) ? call_get_callee(job, op) : nullptr;
        const struct op *clone = callee ? map_get(&clones, callee->id) : nullptr;
        if (clone)
            op_set_attr(job, op, "callee", attr_get_symbol_ref(job, symbol_get_name(clone)));
    }
}

static void insert_into_argument(struct job *job, struct operand *returned, struct value *argument)
{
    struct builder builder = builder_create_before(job, returned->op);
    struct slice whole = slice_from_sizes(job, shaped_build_sizes(&builder, argument), argument->type->rank);
    operand_set(returned, tensor_build_insert_slice(&builder, returned->value, argument, &whole));
}

static void insert_named_results(struct job *job, struct donation donation,
                                 const struct updated_arguments *updates)
{
    op_vec returns = function_get_returns(job, donation.node->function);
    for (uint32_t i = 0; i < function_get_type(donation.node->function)->result_count; i++) {
        struct value *argument =
            donation.donors[i] == NO_DONOR ? nullptr : donation.node->body->arguments[donation.donors[i]];
        if (!argument || !is_plain_tensor(argument->type) ||
            updated_arguments_get(updates, donation.node, i) == argument)
            continue;
        for (uint32_t r = 0; r < returns.count; r++)
            insert_into_argument(job, &returns.items[r]->operands[i], argument);
    }
}

static bool run_donate_arguments(struct job *job, struct op *root, const void *)
{
    const struct call_graph *graph = call_graph_build(job, root);
    const struct updated_arguments *updates = updated_arguments_analyze(job, graph);
    const bool *has_non_call_use = find_symbols_with_non_call_uses(job, root);
    donation_vec donations = {};
    for (const struct call_node *node = graph->nodes; node < graph->nodes + graph->count; node++) {
        job_poll(job);
        if (!node->body || !node->function->def->buffer || !symbol_is_public(node->function))
            continue;
        struct donation donation = {node, donation_find_donors(job, node->function)};
        if (!donation.donors)
            return false;
        if (!has_non_call_use[node->function->id])
            add_inferred_donors(job, donation, updates);
        else if (has_donor(donation))
            return diag_error(job, node->function->location, "donation",
                              "cannot donate the arguments of @%.*s: the function is used as a value, so its "
                              "type cannot change",
                              STR_ARG(symbol_get_name(node->function)));
        if (has_donor(donation))
            VEC_PUSH(&job->scratch, &donations, donation);
    }
    redirect_callers(job, root, donations);
    for (uint32_t i = 0; i < donations.count; i++)
        insert_named_results(job, donations.items[i], updates);
    return true;
}

const struct pass_def donate_arguments_pass = {
    .name = "bufd-donate-arguments",
    .summary = "Select the results of public functions that are written to an argument, before bufferization",
    .run = run_donate_arguments,
    .needs_module = true,
};
