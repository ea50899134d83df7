/* Common subexpression elimination. Blocks are visited in the pre-order of their dominator tree, so a known
 * op that does not dominate the current one can never replace another, so the current op takes its table
 * entry. */
#include "core/analysis/cached_analyses.h"
#include "core/dialects/bufferization/bufferization.h"
#include "core/dialects/linalg/linalg.h"
#include "core/dialects/vector/vector.h"
#include "core/ir/buffer_model.h"
#include "core/ir/cfg.h"
#include "core/ir/effects.h"
#include "core/passes/cleanup/cleanup.h"

struct expression {
    struct op *op;
    uint64_t context; /* the isolated op around it; for a read, its interval of ops without a write */
};

struct eliminator {
    struct job *job;
    struct tensor_storage storage; /* only if a tensor may be freed */
    struct set known;
    bool *may_replace_later_op;   /* by op id: a later op may yet be replaced by it */
    struct map equivalent_values; /* by value id, while two regions are compared */
    uint64_t interval_count;
};

static bool is_commutative(const struct op *op)
{
    return op_has_trait(op, OP_COMMUTATIVE) && op->operand_count == 2;
}

static uint64_t hash_attrs(uint64_t hash, const struct op *op)
{
    for (uint32_t i = 0; i < op->attr_count; i++)
        hash = hash_pointer(hash, op->attrs[i].value);
    return hash_pointer(hash, op->def);
}

static uint64_t hash_expression(const struct expression *expression)
{
    const struct op *op = expression->op;
    uint64_t hash = hash_attrs(hash_pointer(expression->context, op->results[0]->type), op);
    if (is_commutative(op))
        return hash_word(hash,
                         hash_word(0, op_get_operand(op, 0)->id) + hash_word(0, op_get_operand(op, 1)->id));
    for (uint32_t i = 0; i < op->operand_count; i++)
        hash = hash_word(hash, op_get_operand(op, i)->id);
    for (uint32_t r = 0; r < op->region_count; r++) {
        const struct block *block = op->regions[r].first;
        for (const struct op *inner = block ? block->first : nullptr; inner; inner = inner->next) {
            hash = hash_attrs(hash, inner);
            for (uint32_t i = 0; i < inner->operand_count; i++)
                if (value_get_block(op_get_operand(inner, i)) != block)
                    hash = hash_word(hash, op_get_operand(inner, i)->id);
        }
    }
    return hash;
}

static bool are_values_equivalent(const struct eliminator *state, const struct value *a,
                                  const struct value *b)
{
    return a == b || map_get(&state->equivalent_values, a->id) == b;
}

static bool map_equivalent_values(struct eliminator *state, struct value *const *a, struct value *const *b,
                                  uint32_t count, bool remember)
{
    for (uint32_t i = 0; i < count; i++) {
        if (a[i]->type != b[i]->type)
            return false;
        if (remember)
            map_put(&state->job->scratch, &state->equivalent_values, a[i]->id, b[i]);
    }
    return true;
}

static bool are_ops_equivalent(struct eliminator *state, const struct op *a, const struct op *b, bool nested);

static bool are_regions_equivalent(struct eliminator *state, const struct region *left,
                                   const struct region *right)
{
    const struct block *a = left->first, *b = right->first;
    if (!a || !b)
        return a == b;
    if (a->next || b->next || a->argument_count != b->argument_count ||
        !map_equivalent_values(state, a->arguments, b->arguments, a->argument_count, true))
        return false;
    const struct op *x = a->first, *y = b->first;
    while (x && y && are_ops_equivalent(state, x, y, true)) {
        x = x->next;
        y = y->next;
    }
    return !x && !y;
}

static bool are_operands_equivalent(const struct eliminator *state, const struct op *a, const struct op *b)
{
    if (is_commutative(a) && are_values_equivalent(state, op_get_operand(a, 0), op_get_operand(b, 1)) &&
        are_values_equivalent(state, op_get_operand(a, 1), op_get_operand(b, 0)))
        return true;
    for (uint32_t i = 0; i < a->operand_count; i++)
        if (!are_values_equivalent(state, op_get_operand(a, i), op_get_operand(b, i)))
            return false;
    return true;
}

/* `a` is the newer op: it is compared only once, so its entries in `equivalent_values` never become stale. */
static bool are_ops_equivalent(struct eliminator *state, const struct op *a, const struct op *b, bool nested)
{
    if (a->def != b->def || a->operand_count != b->operand_count || a->result_count != b->result_count ||
        a->attr_count != b->attr_count || a->region_count != b->region_count ||
        !are_operands_equivalent(state, a, b))
        return false;
    for (uint32_t i = 0; i < a->attr_count; i++)
        if (a->attrs[i].value != b->attrs[i].value || !str_equal(a->attrs[i].name, b->attrs[i].name))
            return false;
    for (uint32_t i = 0; i < a->region_count; i++)
        if (!are_regions_equivalent(state, &a->regions[i], &b->regions[i]))
            return false;
    return map_equivalent_values(state, a->results, b->results, a->result_count, nested);
}

struct query {
    struct eliminator *state;
    struct expression expression;
};

static bool matches_expression(const void *item, const void *key)
{
    const struct expression *known = item;
    const struct query *query = key;
    if (known->context != query->expression.context || known->op->erased)
        return false;
    bool same = are_ops_equivalent(query->state, query->expression.op, known->op, false);
    query->state->equivalent_values = (struct map){};
    return same;
}

/* The only user of a value has no duplicate, unless the value may still gain uses by replacing another. */
static bool is_unique(const struct eliminator *state, const struct op *op)
{
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const struct value *value = op_get_operand(op, i);
        if (value_has_one_use(value) && !(value->op && state->may_replace_later_op[value->op->id]))
            return true;
    }
    return false;
}

/* Each such buffer starts with the tensor's contents, whatever has been written to another. */
static bool exposes_writable_buffer(const struct op *op)
{
    return op->def->buffer && op->def->buffer->binding == BINDING_TO_BUFFER && !op_get_attr(op, "read_only");
}

/* The result of a masked op depends on its vector.mask, and that of linalg.index on its enclosing body. */
static bool depends_on_parent(const struct op *op)
{
    return op_is(op, &linalg_index_op) || op_is(op_get_parent(op), &vector_mask_op);
}

static void eliminate_op(struct eliminator *state, struct op *op, uint64_t context)
{
    struct query query = {state, {op, context}};
    uint64_t hash = hash_expression(&query.expression);
    struct expression *known = set_find(&state->known, hash, matches_expression, &query);
    if (known && op_dominates(state->job, known->op, op)) {
        op_replace(op, known->op->results);
        return;
    }
    if (!known) {
        known = ARENA_NEW(&state->job->scratch, struct expression);
        set_add(&state->job->scratch, &state->known, hash, known);
    }
    *known = query.expression;
    state->may_replace_later_op[op->id] = true;
}

static unsigned visit_regions(struct eliminator *state, const struct op *op, uint64_t scope);

/* Returns the effects of the block's ops. */
static unsigned visit_block(struct eliminator *state, const struct block *block, uint64_t scope)
{
    unsigned all = 0;
    uint64_t interval = ++state->interval_count;
    FOR_EACH_OP_SAFE (op, block) {
        job_poll(state->job);
        unsigned effects = op_get_own_effects(op) | visit_regions(state, op, scope);
        if (storage_materializes_in_memory(&state->storage, op))
            effects |= OP_WRITES;
        all |= effects;
        if (effects & (OP_WRITES | OP_HAS_OBSERVABLE_EFFECT))
            interval = ++state->interval_count;
        else if (op_is_trivially_dead(op))
            op_erase(op);
        else if (op->result_count && !(effects & OP_ALLOCATES) && !exposes_writable_buffer(op) &&
                 !(storage_get_op_constraints(&state->storage, op) & STORAGE_FREED) && !is_unique(state, op))
            eliminate_op(state, op, effects & OP_READS || depends_on_parent(op) ? interval : scope);
    }
    return all;
}

static unsigned visit_graph(struct eliminator *state, const struct region *region, uint64_t scope)
{
    const struct cfg *cfg = region_get_cfg(state->job, region);
    struct block **order = ARENA_ARRAY(&state->job->scratch, struct block *, cfg->count);
    for (uint32_t i = 0; i < cfg->count; i++)
        order[cfg->nodes[i].reachable ? cfg->nodes[i].subtree_begin : i] = cfg->nodes[i].block;
    unsigned effects = 0;
    for (uint32_t i = 0; i < cfg->count; i++)
        effects |= visit_block(state, order[i], scope);
    return effects;
}

static unsigned visit_regions(struct eliminator *state, const struct op *op, uint64_t scope)
{
    unsigned effects = 0;
    if (op_has_trait(op, OP_ISOLATED | OP_UNREGISTERED))
        scope = ++state->interval_count;
    for (uint32_t i = 0; i < op->region_count; i++) {
        const struct region *region = &op->regions[i];
        if (region->first)
            effects |= region->first->next ? visit_graph(state, region, scope)
                                           : visit_block(state, region->first, scope);
    }
    return effects;
}

static bool run_cse(struct job *job, struct op *root, const void *)
{
    struct eliminator state = {
        .job = job,
        .may_replace_later_op = ARENA_ARRAY(&job->scratch, bool, job->op_count),
    };
    if (storage_affects_cleanup(job))
        state.storage = analysis_get_storage(job, root);
    visit_regions(&state, root, 0);
    return true;
}

const struct pass_def cse_pass = {
    .name = "cse",
    .class_name = "CSE",
    .summary = "Eliminate common subexpressions",
    .run = run_cse,
};
