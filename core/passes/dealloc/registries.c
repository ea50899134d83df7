/* Adds the registries of stored buffers to the program: their parameters, their updates and their frees. */
#include "core/dialects/bufferization/bufferization.h"
#include "core/ir/symbols.h"
#include "core/passes/dealloc/free_code.h"
#include "core/passes/dealloc/ownership_analysis.h"
#include "core/passes/dealloc/registry_code.h"
#include "core/passes/utils/signature.h"

/* ---- Preparatory rewrites */

static void redirect_calls_to_clones(struct job *job, op_vec calls)
{
    struct map clones = {}; /* by the id of the original */
    op_vec originals = {};
    for (uint32_t i = 0; i < calls.count; i++) {
        struct op *callee = call_get_callee(job, calls.items[i]);
        if (!map_get(&clones, callee->id)) {
            map_put(&job->scratch, &clones, callee->id, function_clone_private(job, callee));
            VEC_PUSH(&job->scratch, &originals, callee);
        }
    }
    for (uint32_t i = 0; i < originals.count; i++)
        FOR_EACH_NESTED_OP (op, (struct op *)map_get(&clones, originals.items[i]->id))
            if (op_has_trait(op, OP_CALL) || op->def->token_role == TOKEN_START)
                VEC_PUSH(&job->scratch, &calls, op);
    for (uint32_t i = 0; i < calls.count; i++) {
        const struct op *callee = call_get_callee(job, calls.items[i]);
        const struct op *clone = callee ? map_get(&clones, callee->id) : nullptr;
        if (clone)
            op_set_attr(job, calls.items[i], "callee", attr_get_symbol_ref(job, symbol_get_name(clone)));
    }
}

bool prepare_registries(const struct ownership_analysis *analysis)
{
    const struct container_sets *sets = analysis->container_sets;
    if (!sets)
        return false;
    bool changed = sets->calls_to_redirect.count;
    /* Only the lowered form tells which operands a bufferization.dealloc frees. */
    for (uint32_t i = 0; i < sets->uses.count; i++) {
        struct op *op = sets->uses.items[i].op;
        if (op_is(op, &bufferization_dealloc_op) && !op->erased) {
            lower_dealloc(analysis->job, op, nullptr);
            changed = true;
        }
    }
    redirect_calls_to_clones(analysis->job, sets->calls_to_redirect);
    return changed;
}

/* ---- Emission */

static struct registry_values add_parameters(struct job *job, const struct registry *registry)
{
    struct op *function = registry->function;
    struct block *body = op_get_body(function);
    struct registry_values values;
    for (enum registry_field field = 0; field < REGISTRY_FIELD_COUNT; field++)
        values.fields[field] =
            block_add_argument(job, body, registry_get_field_type(job, field, registry->base_type));
    type_vec inputs = {};
    for (uint32_t i = 0; i < body->argument_count; i++)
        VEC_PUSH(&job->scratch, &inputs, body->arguments[i]->type);
    const struct type *type = function_get_type(function);
    signature_set_attrs(job, function, "arg_attrs",
                        signature_get_attrs(job, function, "arg_attrs", inputs.count));
    function_set_type(job, function,
                      type_get_function(job, inputs.items, inputs.count, type->results, type->result_count));
    return values;
}

static struct registry_values create_local_registry(struct job *job, const struct registry *registry)
{
    struct builder location = builder_create_before(job, registry->region->op);
    struct builder start = builder_at_start(&location, registry->region->first);
    return build_registry(&start, registry->base_type, true);
}

static void free_at_exits(const struct ownership_analysis *analysis, const struct registry *registry,
                          const struct registry_values *values, struct map *exits_by_region)
{
    const block_vec *exits = get_region_exits(analysis->job, exits_by_region, registry->region);
    for (uint32_t i = 0; i < exits->count; i++) {
        struct builder builder = builder_create_at_exit(analysis->job, exits->items[i], registry->region->op);
        build_registry_free(&builder, values,
                            registry->returns_tensor ? build_returned_addresses(&builder, analysis->flow,
                                                                                registry->base_type->space)
                                                     : (value_vec){});
    }
}

static void pass_registry(struct builder *builder, const struct registry_use *use,
                          const struct registry_values *values)
{
    struct job *job = builder->job;
    if (!values && use->parameter->may_be_filled)
        diag_warning(job, use->op->location, "buffer-escapes",
                     "the buffers that the callee of '%s' allocates and stores escape, so they are not freed "
                     "automatically",
                     use->op->def->name);
    struct registry_values passed =
        values ? *values : build_registry(builder, use->parameter->base_type, false);
    op_append_operands(job, use->op, passed.fields, REGISTRY_FIELD_COUNT);
    signature_set_attrs(job, use->op, "arg_attrs",
                        signature_get_attrs(job, use->op, "arg_attrs", use->op->operand_count));
}

void emit_registries(struct ownership_analysis *analysis)
{
    struct job *job = analysis->job;
    const struct container_sets *sets = analysis->container_sets;
    if (!sets || !sets->registries.count)
        return;
    struct registry_values *values =
        ARENA_ARRAY(&job->scratch, struct registry_values, sets->registries.count);
    for (uint32_t i = 0; i < sets->registries.count; i++)
        values[i] = (sets->registries.items[i]->region ? create_local_registry
                                                       : add_parameters)(job, sets->registries.items[i]);
    for (uint32_t i = 0; i < sets->uses.count; i++) {
        const struct registry_use *use = &sets->uses.items[i];
        if (use->op->erased)
            continue;
        job_poll(job);
        const struct registry_values *registry = use->registry ? &values[use->registry->index] : nullptr;
        struct builder builder =
            (use->kind == REGISTRY_ADD ? builder_create_after : builder_create_before)(job, use->op);
        if (use->kind == REGISTRY_PASS)
            pass_registry(&builder, use, registry);
        else
            (use->kind == REGISTRY_ADD ? build_registry_add : build_registry_release)(&builder, registry,
                                                                                      use->buffer);
    }
    struct map exits_by_region = {};
    for (uint32_t i = 0; i < sets->registries.count; i++)
        if (sets->registries.items[i]->region)
            free_at_exits(analysis, sets->registries.items[i], &values[i], &exits_by_region);
    analysis->result->needs_cleanup = true;
}
