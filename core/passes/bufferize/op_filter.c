#include "core/passes/bufferize/op_filter.h"

#include "core/dialects/func/func.h"
#include "core/ir/symbols.h"
#include "core/passes/bufferize/rewrite/bufferizer.h"

bool signature_has_tensors(const struct type *type)
{
    for (uint32_t i = 0; i < type->input_count; i++)
        if (type_is_tensor(type->inputs[i]))
            return true;
    for (uint32_t i = 0; i < type->result_count; i++)
        if (type_is_tensor(type->results[i]))
            return true;
    return false;
}

static struct str_map create_name_set(struct job *job, struct str_list names)
{
    struct str_map set = {0};
    for (uint32_t i = 0; i < names.count; i++)
        *str_map_get_or_insert(&job->scratch, &set, names.items[i]) = job;
    return set;
}

/* Indirect calls are unknown ops, so each function that they may call must keep its signature. */
static bool find_function_values(struct op_filter *filter, struct op *root)
{
    struct job *job = filter->job;
    if (!job_may_contain_op(job, &func_constant_op))
        return true;
    FOR_EACH_NESTED_OP (op, root) {
        if (!op_is(op, &func_constant_op))
            continue;
        const struct op *function = symbol_resolve(job, op, op_get_attr(op, "value"));
        if (!function)
            continue;
        if (!filter->options->allow_unknown_ops && signature_has_tensors(function_get_type(function)))
            return bufferize_error(job, op,
                                   "@%.*s has tensors in its signature and is used as a value; call it "
                                   "directly, or set allow-unknown-ops",
                                   STR_ARG(symbol_get_name(function)));
        map_put(&job->scratch, &filter->function_values, function->id, function);
    }
    return true;
}

bool op_filter_init(struct op_filter *filter, struct job *job, struct op *root,
                    const struct one_shot_options *options)
{
    *filter = (struct op_filter){
        .job = job,
        .options = options,
        .selected_functions = create_name_set(job, options->selected_functions),
        .unanalysed_functions = create_name_set(job, options->unanalysed_functions),
        .op_count = job->op_count,
    };
    if (options->function_boundaries && !find_function_values(filter, root))
        return false;
    if (options->allowed_dialects.count || options->denied_dialects.count || options->allowed_ops.count ||
        options->denied_ops.count || options->selected_functions.count || filter->function_values.count)
        filter->decisions = ARENA_ARRAY(&job->scratch, enum filter_decision, job->op_count);
    return true;
}

static bool list_contains(struct str_list list, struct str name)
{
    for (uint32_t i = 0; i < list.count; i++)
        if (str_equal(list.items[i], name))
            return true;
    return false;
}

static bool options_exclude_op(const struct one_shot_options *options, const struct op *op)
{
    struct str name = str_from_text(op->def->name), dialect = op_def_get_dialect_name(op->def);
    if (list_contains(options->denied_dialects, dialect) || list_contains(options->denied_ops, name))
        return true;
    return (options->allowed_dialects.count || options->allowed_ops.count) &&
           !list_contains(options->allowed_dialects, dialect) && !list_contains(options->allowed_ops, name);
}

/* Whether the options exclude an op in a closed region of `op` or of its terminator. */
static bool options_exclude_nested_op(const struct one_shot_options *options, const struct op *op)
{
    if (!op->region_count || !op_get_body(op))
        return false;
    const struct op *container = op_has_closed_region(op) ? op : op_get_body(op)->last;
    if (!container || !op_has_closed_region(container))
        return false;
    FOR_EACH_OP (nested_op, op_get_body(container))
        if (!op_has_trait(nested_op, OP_TERMINATOR) && options_exclude_op(options, nested_op))
            return true;
    return false;
}

static bool is_in_selected_function(const struct op_filter *filter, const struct op *op)
{
    if (!filter->options->selected_functions.count)
        return true;
    const struct op *function =
        op_has_trait(op, OP_FUNCTION) ? op : op_get_parent_with_trait(op, OP_FUNCTION);
    return function && str_map_get(&filter->selected_functions, symbol_get_name(function));
}

/* The op whose decision `op` inherits, or null. */
static const struct op *get_deciding_op(struct job *job, const struct op *op)
{
    const struct buffer_model *model = op->def->buffer;
    const struct op *parent = op_get_parent(op);
    if (!model || !parent)
        return nullptr;
    if (op_has_trait(op, OP_TERMINATOR) || op_has_closed_region(parent))
        return parent;
    if (op_has_trait(op, OP_CALL))
        return call_get_callee(job, op);
    const struct attr *global = model->global_attr ? op_get_attr(op, model->global_attr) : nullptr;
    return global && global->kind == ATTR_SYMBOL ? symbol_resolve(job, op, global) : nullptr;
}

bool op_filter_excludes(const struct op *op, void *data)
{
    struct op_filter *filter = data;
    if (!filter->decisions || op->id >= filter->op_count)
        return false;
    enum filter_decision *decision = &filter->decisions[op->id];
    if (*decision == FILTER_UNDECIDED) {
        *decision = FILTER_EXCLUDED; /* terminates a cycle of inheritance, which only op models can create */
        const struct op *deciding_op = get_deciding_op(filter->job, op);
        bool excluded = deciding_op ? op_filter_excludes(deciding_op, filter)
                                    : options_exclude_op(filter->options, op) ||
                                          options_exclude_nested_op(filter->options, op) ||
                                          !is_in_selected_function(filter, op) ||
                                          map_get(&filter->function_values, op->id);
        *decision = excluded ? FILTER_EXCLUDED : FILTER_INCLUDED;
    }
    return *decision == FILTER_EXCLUDED;
}

bool op_filter_skips_analysis(const struct op *function, void *data)
{
    const struct op_filter *filter = data;
    return str_map_get(&filter->unanalysed_functions, symbol_get_name(function)) != nullptr;
}
