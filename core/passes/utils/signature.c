#include "core/passes/utils/signature.h"

#include "core/ir/builder.h"
#include "core/ir/symbol_uses.h"
#include "core/ir/symbols.h"

attr_vec signature_get_attrs(struct job *job, const struct op *op, const char *list, uint32_t count)
{
    const struct attr *array = op_get_attr(op, list);
    attr_vec dictionaries = {0};
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(&job->scratch, &dictionaries, array && i < array->count ? array->items[i] : nullptr);
    return dictionaries;
}

void signature_set_attrs(struct job *job, struct op *op, const char *list, attr_vec dictionaries)
{
    bool any = false;
    for (uint32_t i = 0; i < dictionaries.count; i++)
        any |= dictionaries.items[i] && dictionaries.items[i]->count;
    for (uint32_t i = 0; any && i < dictionaries.count; i++)
        if (!dictionaries.items[i])
            dictionaries.items[i] = attr_get_dictionary(job, nullptr, 0);
    op_set_attr(job, op, list, any ? attr_get_array(job, dictionaries.items, dictionaries.count) : nullptr);
}

bool change_signatures(struct job *job, struct op *root, bool includes_public,
                       bool (*change)(struct job *job, const struct call_node *node, const void *options),
                       const void *options)
{
    const struct call_graph *graph = call_graph_build(job, root);
    const bool *referenced = nullptr;
    for (uint32_t i = 0; i < graph->count; i++) {
        job_poll(job);
        const struct op *function = call_graph_forward(graph, i);
        if (!op_get_body(function) || !function->def->buffer ||
            (symbol_is_public(function) && !includes_public))
            continue;
        if (!referenced)
            referenced = find_symbols_with_non_call_uses(job, root);
        struct arena_mark mark = arena_get_mark(&job->scratch);
        if (!referenced[function->id] && !change(job, &graph->nodes[i], options))
            return false;
        arena_release(&job->scratch, mark);
    }
    return true;
}

static void drop_result_attrs(struct job *job, struct op *op, const bool *dropped, uint32_t count)
{
    attr_vec attrs = signature_get_attrs(job, op, "res_attrs", count);
    attrs.count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!dropped[i])
            attrs.items[attrs.count++] = attrs.items[i];
    signature_set_attrs(job, op, "res_attrs", attrs);
}

void signature_drop_results(struct job *job, const struct call_node *node,
                            const struct result_change *changes)
{
    const struct type *old = function_get_type(node->function);
    bool *dropped = ARENA_ARRAY(&job->scratch, bool, old->result_count);
    type_vec kept = {0};
    for (uint32_t i = 0; i < old->result_count; i++) {
        dropped[i] = changes[i].passing != RESULT_RETURNED;
        if (!dropped[i])
            VEC_PUSH(&job->scratch, &kept, old->results[i]);
    }
    if (kept.count == old->result_count)
        return;
    signature_change_record(job, node->function, changes);
    function_set_type(job, node->function,
                      type_get_function(job, old->inputs, old->input_count, kept.items, kept.count));
    drop_result_attrs(job, node->function, dropped, old->result_count);
    op_vec returns = function_get_returns(job, node->function);
    for (uint32_t i = 0; i < returns.count; i++)
        op_erase_operands(job, returns.items[i], dropped);
    for (uint32_t i = 0; i < node->callers.count; i++) {
        op_erase_results(node->callers.items[i].op, dropped);
        drop_result_attrs(job, node->callers.items[i].op, dropped, old->result_count);
    }
}

struct op *function_clone_private(struct job *job, struct op *function)
{
    struct builder builder = builder_create_after(job, function);
    struct op *clone = build_clone(&builder, function, nullptr);
    op_set_attr(job, clone, "sym_visibility", attr_get_string(job, str_from_text("private")));
    symbol_declare(job, clone);
    return clone;
}
