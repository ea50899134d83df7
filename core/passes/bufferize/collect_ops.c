/* Builds the worklist of ops to rewrite. Each op follows the definitions of its operands and precedes its
 * nested ops. An op that stays on tensors receives each converted operand through a to_tensor op. */
#include "core/passes/bufferize/conversion.h"
#include "core/passes/bufferize/lowering_hint.h"

#include "core/dialects/bufferization/bufferization.h"
#include "core/ir/cfg.h"
#include "core/ir/effects.h"
#include "core/ir/symbols.h"

constexpr uint32_t BOUNDARY_TRAITS = OP_FUNCTION | OP_CALL | OP_RETURN;

bool conversion_includes(const struct conversion *conversion, const struct op *op)
{
    if (!op->def->buffer || (op_has_trait(op, BOUNDARY_TRAITS) && !conversion->options->function_boundaries))
        return false;
    return !conversion->filter->decisions || op_is(op, &bufferization_to_tensor_op) ||
           !op_filter_excludes(op, conversion->filter);
}

static bool involves_tensors(const struct conversion *conversion, const struct op *op)
{
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (type_is_tensor(op_get_operand(op, i)->type))
            return true;
    if (values_contain_tensor(op->results, op->result_count))
        return true;
    for (uint32_t r = 0; r < op->region_count; r++)
        FOR_EACH_BLOCK (block, &op->regions[r])
            if (values_contain_tensor(block->arguments, block->argument_count))
                return true;
    if (op_has_trait(op, OP_FUNCTION))
        return signature_has_tensors(function_get_type(op));
    const struct op_rewrite *rewrite = bufferizer_get_rewrite(&conversion->bufferizer, op);
    return rewrite->has_tensor_semantics && rewrite->has_tensor_semantics(op);
}

static struct value_info *get_value_info(struct conversion *conversion, const struct value *value)
{
    return &TABLE_AT(&conversion->job->scratch, &conversion->values, value->id);
}

static void mark_converted(struct conversion *conversion, struct value *const *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (type_is_tensor(values[i]->type))
            get_value_info(conversion, values[i])->converted = true;
}

struct builder builder_create_after_definition(struct job *job, const struct value *value)
{
    struct builder builder =
        builder_create_after(job, value->op ? value->op : block_get_parent_op(value->block));
    builder.cause = nullptr;
    return value->op ? builder : builder_at_start(&builder, value->block);
}

/* The to_tensor op directly follows the definition of `value`, before any write to its buffer. */
static struct value *get_or_create_to_tensor(struct conversion *conversion, struct value *value)
{
    struct job *job = conversion->job;
    struct value *view = map_get(&conversion->to_tensor_values, value->id);
    if (view)
        return view;
    struct builder builder = builder_create_after_definition(job, value);
    view = build_to_tensor(&builder, value, value->type);
    value_inherit_name(view, value);
    map_put(&job->scratch, &conversion->to_tensor_values, value->id, view);
    VEC_PUSH(&job->scratch, &conversion->worklist, view->op);
    return view;
}

static bool may_stay_on_tensors(const struct conversion *conversion, const struct op *op)
{
    const struct one_shot_options *options = conversion->options;
    return options->allow_unknown_ops || op->def->buffer || op_filter_excludes(op, conversion->filter) ||
           (!options->function_boundaries && str_equal_text(op_def_get_dialect_name(op->def), "func")) ||
           op_is_trivially_dead(op);
}

static bool keep_on_tensors(struct conversion *conversion, struct op *op)
{
    if (!may_stay_on_tensors(conversion, op))
        return diag_error(conversion->job, op->location, "not-bufferizable",
                          "op was not bufferized: '%s' has no form on buffers; %s, or set allow-unknown-ops",
                          op->def->name, get_lowering_hint(conversion->job, op));
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (get_value_info(conversion, op_get_operand(op, i))->converted)
            operand_set(&op->operands[i], get_or_create_to_tensor(conversion, op_get_operand(op, i)));
    return true;
}

static bool collect_regions(struct conversion *conversion, struct op *op, bool included);

static inline bool collect_op(struct conversion *conversion, struct op *op, bool included)
{
    if (involves_tensors(conversion, op)) {
        if (included) {
            if (conversion->job->has_unusual_tensors && !check_tensor_types(conversion->job, op))
                return false;
            VEC_PUSH(&conversion->job->scratch, &conversion->worklist, op);
            /* The result of a to_tensor stays a tensor, for the ops that are not bufferized. */
            if (!op_is(op, &bufferization_to_tensor_op))
                mark_converted(conversion, op->results, op->result_count);
        } else if (!keep_on_tensors(conversion, op)) {
            return false;
        }
    }
    return !op->region_count || skips_regions(conversion, op) || collect_regions(conversion, op, included);
}

/* Whether a block's arguments, its branch and its region-exiting terminator are converted. */
struct block_conversion {
    bool converts_arguments, converts_branch, converts_exit;
};

static bool collect_block(struct conversion *conversion, struct block *block, struct block_conversion flags)
{
    if (flags.converts_arguments)
        mark_converted(conversion, block->arguments, block->argument_count);
    FOR_EACH_OP (op, block) {
        job_poll(conversion->job);
        if (op_has_trait(op, OP_FUNCTION))
            continue;
        bool included = conversion_includes(conversion, op);
        if (op_has_trait(op, OP_TERMINATOR))
            included &= op->successor_count ? flags.converts_branch : flags.converts_exit;
        if (!collect_op(conversion, op, included))
            return false;
    }
    return true;
}

static bool branches_are_known(const struct cfg *cfg)
{
    for (uint32_t i = 0; i < cfg->count; i++) {
        const struct op *branch = cfg->nodes[i].branch;
        if (branch && !(branch->def->branch && branch->def->buffer))
            return false;
    }
    return true;
}

static bool collect_region(struct conversion *conversion, struct region *region, bool included)
{
    if (region->first == region->last)
        return !region->first || collect_block(conversion, region->first,
                                               (struct block_conversion){included, included, included});
    const struct cfg *cfg = region_get_cfg(conversion->job, region);
    bool branches = included && branches_are_known(cfg);
    for (uint32_t i = 0; i < cfg->count; i++)
        if (!collect_block(conversion, cfg_iterate_node(cfg, i)->block,
                           (struct block_conversion){i == 0 ? included : branches, branches, included}))
            return false;
    return true;
}

static bool collect_regions(struct conversion *conversion, struct op *op, bool included)
{
    for (uint32_t r = 0; r < op->region_count; r++)
        if (!collect_region(conversion, &op->regions[r], included))
            return false;
    return true;
}

bool collect_ops(struct conversion *conversion, struct op *root)
{
    return collect_op(conversion, root, conversion_includes(conversion, root));
}
