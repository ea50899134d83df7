/* The values that a region-branch op forwards form one or two groups. A group has predecessors, which are
 * operand ranges of the op or of its terminators, and successor inputs, which are results or block
 * arguments. Forwarded value i of a group passes operand i of each predecessor to input i. Each
 * simplification handles all forwarded values in one traversal, so its time is linear in their number. */
#include "core/dialects/scf/forwarding.h"

#include "core/dialects/arith/fold.h"
#include "core/dialects/scf/scf.h"
#include "core/dialects/tensor/tensor.h"
#include "core/ir/buffer_model.h"
#include "core/ir/effects.h"

/* The maximum length of the use-def chain from a yielded tensor to the iter_arg that has the same shape. */
constexpr uint32_t MAX_SHAPE_SEARCH_LENGTH = 64;

struct predecessor {
    struct op *op;
    uint32_t first;
};

struct forwarding_group {
    uint32_t first_value, count;
    VEC(struct predecessor) predecessors;
    struct block *block; /* its last arguments are the inputs; may be null */
    bool defines_results;
};

struct forwarded_value {
    const struct forwarding_group *group;
    uint32_t index;
    struct value *inputs[2]; /* the block argument and the result; either may be null */
    struct value *invariant; /* the only outer value that reaches it so far */
    bool is_overdefined;
    bool is_live;
};

struct forwarding {
    struct rewriter *rewriter;
    struct job *job;
    struct op *op;
    struct forwarding_group groups[2];
    uint32_t group_count;
    struct forwarded_value *values;
    uint32_t value_count;
    VEC(struct forwarded_value *) worklist;
};

/* ---- Forwarding groups */

static struct forwarding_group *add_group(struct forwarding *flow, uint32_t count, struct block *block,
                                          bool defines_results)
{
    assert(flow->group_count < COUNT_OF(flow->groups));
    struct forwarding_group *group = &flow->groups[flow->group_count++];
    *group = (struct forwarding_group){
        .first_value = flow->value_count, .count = count, .block = block, .defines_results = defines_results};
    flow->value_count += count;
    return group;
}

static void add_predecessor(struct forwarding *flow, struct forwarding_group *group, struct op *op)
{
    assert(op->operand_count >= group->count);
    VEC_PUSH(&flow->job->scratch, &group->predecessors,
             (struct predecessor){op, op->operand_count - group->count});
}

/* Returns false if a block ends in an op that is not a known terminator. */
static bool find_groups(struct forwarding *flow)
{
    struct op *op = flow->op;
    if (op_is_while_like(op)) {
        struct block *before = op->regions[SCF_BEFORE].first, *after = op->regions[SCF_AFTER].first;
        struct forwarding_group *entry = add_group(flow, op->operand_count, before, false);
        add_predecessor(flow, entry, op);
        add_predecessor(flow, entry, after->last);
        add_predecessor(flow, add_group(flow, op->result_count, after, true), before->last);
        return true;
    }
    bool is_loop = op_is_for_like(op);
    struct forwarding_group *group =
        add_group(flow, op->result_count, is_loop ? op_get_body(op) : nullptr, true);
    if (is_loop)
        add_predecessor(flow, group, op);
    for (uint32_t i = 0; i < op->region_count; i++) {
        FOR_EACH_BLOCK (block, &op->regions[i]) {
            if (!op_has_trait(block->last, OP_TERMINATOR))
                return false;
            if (!block->last->successor_count && !terminator_is_unreachable(block->last))
                add_predecessor(flow, group, block->last);
        }
    }
    return true;
}

static uint32_t get_first_input_index(const struct forwarding_group *group)
{
    return group->block->argument_count - group->count;
}

static void create_forwarded_values(struct forwarding *flow)
{
    flow->values = ARENA_ARRAY(&flow->job->scratch, struct forwarded_value, flow->value_count);
    for (uint32_t c = 0; c < flow->group_count; c++) {
        const struct forwarding_group *group = &flow->groups[c];
        for (uint32_t i = 0; i < group->count; i++)
            flow->values[group->first_value + i] = (struct forwarded_value){
                .group = group,
                .index = i,
                .inputs = {group->block ? group->block->arguments[get_first_input_index(group) + i] : nullptr,
                           group->defines_results ? flow->op->results[i] : nullptr},
            };
    }
}

static struct operand *get_forwarded_operand(const struct forwarded_value *forwarded, uint32_t predecessor)
{
    struct predecessor from = forwarded->group->predecessors.items[predecessor];
    return &from.op->operands[from.first + forwarded->index];
}

/* Returns the forwarded value whose input is the block argument `value`, or null. */
static struct forwarded_value *find_value_for_argument(const struct forwarding *flow,
                                                       const struct value *value)
{
    for (uint32_t c = 0; value->block && c < flow->group_count; c++) {
        const struct forwarding_group *group = &flow->groups[c];
        if (value->block == group->block && value->index >= get_first_input_index(group))
            return &flow->values[group->first_value + value->index - get_first_input_index(group)];
    }
    return nullptr;
}

/* Returns the forwarded value that `use`, an operand inside a loop, passes on, or null. */
static struct forwarded_value *find_value_for_use(const struct forwarding *flow, const struct operand *use)
{
    for (uint32_t c = 0; c < flow->group_count; c++) {
        const struct forwarding_group *group = &flow->groups[c];
        struct predecessor last = VEC_LAST(&group->predecessors);
        if (use->op == last.op && operand_get_index(use) >= last.first)
            return &flow->values[group->first_value + operand_get_index(use) - last.first];
    }
    return nullptr;
}

/* `value` must be visible at a predecessor. */
static bool is_defined_in_op(const struct forwarding *flow, const struct value *value)
{
    return block_get_parent_op(value_get_block(value)) == flow->op;
}

static bool replace_input_uses(struct forwarding *flow, struct value *input, struct value *replacement)
{
    if (!input || !input->first_use)
        return false;
    rewriter_replace_uses(flow->rewriter, input, replacement);
    return true;
}

/* ---- Invariant values, found by optimistic propagation */

/* Records that `value` reaches `forwarded`. A null `value` is the overdefined lattice element. */
static void join_lattice_value(struct forwarding *flow, struct forwarded_value *forwarded,
                               struct value *value)
{
    if (forwarded->is_overdefined ||
        (value && forwarded->invariant && values_are_same(value, forwarded->invariant)))
        return;
    forwarded->is_overdefined = !value || forwarded->invariant;
    forwarded->invariant = forwarded->is_overdefined ? nullptr : value;
    VEC_PUSH(&flow->job->scratch, &flow->worklist, forwarded);
}

static void find_invariants(struct forwarding *flow)
{
    for (struct forwarded_value *forwarded = flow->values; forwarded < flow->values + flow->value_count;
         forwarded++) {
        for (uint32_t s = 0; s < forwarded->group->predecessors.count; s++) {
            struct value *value = get_forwarded_operand(forwarded, s)->value;
            if (!find_value_for_argument(flow, value))
                join_lattice_value(flow, forwarded,
                                   !is_defined_in_op(flow, value) || value_get_constant(value) ? value
                                                                                               : nullptr);
        }
    }
    while (flow->worklist.count) {
        const struct forwarded_value *forwarded = VEC_POP(&flow->worklist);
        if (!forwarded->inputs[0])
            continue;
        FOR_EACH_USE (use, forwarded->inputs[0]) {
            struct forwarded_value *next = find_value_for_use(flow, use);
            if (next)
                join_lattice_value(flow, next, forwarded->invariant);
        }
    }
}

static bool forward_invariants(struct forwarding *flow)
{
    find_invariants(flow);
    bool changed = false;
    for (struct forwarded_value *forwarded = flow->values; forwarded < flow->values + flow->value_count;
         forwarded++) {
        if (!forwarded->invariant)
            continue;
        if (is_defined_in_op(flow, forwarded->invariant))
            op_insert_before(forwarded->invariant->op, flow->op);
        changed |= replace_input_uses(flow, forwarded->inputs[0], forwarded->invariant);
        changed |= replace_input_uses(flow, forwarded->inputs[1], forwarded->invariant);
    }
    return changed;
}

/* ---- Duplicate values */

static bool have_same_operands(const void *item, const void *key)
{
    const struct forwarded_value *a = item, *b = key;
    for (uint32_t s = 0; a->group == b->group && s < a->group->predecessors.count; s++)
        if (get_forwarded_operand(a, s)->value != get_forwarded_operand(b, s)->value)
            return false;
    return a->group == b->group && a->group->predecessors.count;
}

static bool merge_duplicates(struct forwarding *flow)
{
    struct set seen = {};
    bool changed = false;
    for (struct forwarded_value *forwarded = flow->values;
         flow->value_count > 1 && forwarded < flow->values + flow->value_count; forwarded++) {
        uint64_t hash = 0;
        for (uint32_t s = 0; s < forwarded->group->predecessors.count; s++)
            hash = hash_word(hash, get_forwarded_operand(forwarded, s)->value->id);
        const struct forwarded_value *first = set_find(&seen, hash, have_same_operands, forwarded);
        if (!first)
            set_add(&flow->job->scratch, &seen, hash, forwarded);
        for (size_t r = 0; first && r < COUNT_OF(forwarded->inputs); r++)
            changed |= replace_input_uses(flow, forwarded->inputs[r], first->inputs[r]);
    }
    return changed;
}

/* ---- Dead values, including those whose only uses compute their own next value */

struct liveness {
    struct forwarding *flow;
    struct map live_ops; /* the removable ops that are live, by id */
    value_vec worklist;
};

/* Returns whether `op` is directly in a loop body and can be erased if its results are dead. A
 * materialization may write the memref behind its destination. */
static bool is_removable(const struct forwarding *flow, const struct op *op)
{
    return flow->groups[0].block && op_get_parent(op) == flow->op && !op->region_count &&
           !op_has_trait(op, OP_TERMINATOR | OP_SYMBOL) &&
           !(op->def->buffer && op->def->buffer->subset == SUBSET_INSERT_WHOLE) &&
           !(op_get_own_effects(op) & (OP_WRITES | OP_HAS_OBSERVABLE_EFFECT));
}

static bool has_non_removable_use(const struct forwarding *flow, const struct value *value)
{
    FOR_EACH_USE (use, value)
        if (!find_value_for_use(flow, use) && !is_removable(flow, use->op))
            return true;
    return false;
}

static void mark_forwarded_value_live(struct liveness *liveness, struct forwarded_value *forwarded)
{
    for (uint32_t s = 0; !forwarded->is_live && s < forwarded->group->predecessors.count; s++)
        VEC_PUSH(&liveness->flow->job->scratch, &liveness->worklist,
                 get_forwarded_operand(forwarded, s)->value);
    forwarded->is_live = true;
}

static void mark_value_live(struct liveness *liveness, const struct value *value)
{
    struct arena *scratch = &liveness->flow->job->scratch;
    struct forwarded_value *forwarded = find_value_for_argument(liveness->flow, value);
    struct op *op = value->op;
    if (forwarded) {
        mark_forwarded_value_live(liveness, forwarded);
    } else if (op && is_removable(liveness->flow, op) && !map_get(&liveness->live_ops, op->id)) {
        map_put(scratch, &liveness->live_ops, op->id, op);
        for (uint32_t i = 0; i < op->operand_count; i++)
            VEC_PUSH(scratch, &liveness->worklist, op_get_operand(op, i));
    }
}

static void propagate_liveness(struct liveness *liveness)
{
    struct forwarding *flow = liveness->flow;
    for (uint32_t c = 0; c < flow->group_count && flow->groups[c].block; c++)
        FOR_EACH_OP (op, flow->groups[c].block)
            for (uint32_t i = 0; i < op->result_count; i++)
                if (has_non_removable_use(flow, op->results[i]))
                    mark_value_live(liveness, op->results[i]);
    while (liveness->worklist.count)
        mark_value_live(liveness, VEC_POP(&liveness->worklist));
}

/* Marks the forwarded values with a non-removable use as live. Returns whether all are live. */
static bool mark_used_values_live(struct liveness *liveness)
{
    struct forwarding *flow = liveness->flow;
    bool all_live = true;
    for (struct forwarded_value *forwarded = flow->values; forwarded < flow->values + flow->value_count;
         forwarded++) {
        const struct value *argument = forwarded->inputs[0], *result = forwarded->inputs[1];
        if ((result && result->first_use) || (argument && has_non_removable_use(flow, argument)))
            mark_forwarded_value_live(liveness, forwarded);
        all_live &= forwarded->is_live;
    }
    return all_live;
}

/* Returns the mask of dead items for a list of `total` items that ends with those of `group`. */
static bool *get_dead_mask(const struct forwarding *flow, const struct forwarding_group *group,
                           uint32_t total)
{
    bool *erased = ARENA_ARRAY(&flow->job->scratch, bool, total);
    for (uint32_t i = 0; i < group->count; i++)
        erased[total - group->count + i] = !flow->values[group->first_value + i].is_live;
    return erased;
}

void erase_operands_and_notify(struct rewriter *rewriter, struct op *op, const bool *erased)
{
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (erased[i])
            rewriter_set_operand(rewriter, &op->operands[i], nullptr);
    op_erase_operands(rewriter->builder.job, op, erased);
}

static void erase_dead_operands(struct forwarding *flow, const struct forwarding_group *group)
{
    for (uint32_t s = 0; s < group->predecessors.count; s++) {
        struct op *predecessor = group->predecessors.items[s].op;
        erase_operands_and_notify(flow->rewriter, predecessor,
                                  get_dead_mask(flow, group, predecessor->operand_count));
    }
}

static void erase_dead_inputs(struct liveness *liveness, const struct forwarding_group *group)
{
    struct forwarding *flow = liveness->flow;
    if (group->defines_results)
        op_erase_results(flow->op, get_dead_mask(flow, group, group->count));
    if (!group->block)
        return;
    for (struct op *op = group->block->last, *previous; op; op = previous) {
        previous = op->previous;
        if (is_removable(flow, op) && !map_get(&liveness->live_ops, op->id))
            rewriter_erase(flow->rewriter, op);
    }
    block_erase_arguments(group->block, get_dead_mask(flow, group, group->block->argument_count));
}

static bool erase_dead_values(struct forwarding *flow)
{
    struct liveness liveness = {.flow = flow};
    if (mark_used_values_live(&liveness))
        return false;
    propagate_liveness(&liveness);
    uint32_t live_count = 0;
    for (uint32_t i = 0; i < flow->value_count; i++)
        live_count += flow->values[i].is_live;
    if (live_count == flow->value_count)
        return false;
    for (uint32_t c = 0; c < flow->group_count; c++)
        erase_dead_operands(flow, &flow->groups[c]);
    for (uint32_t c = 0; c < flow->group_count; c++)
        erase_dead_inputs(&liveness, &flow->groups[c]);
    return true;
}

/* ---- Type refinement: forwarded tensors whose sources all have a more static type */

/* Returns the source of `value` if it is a tensor.cast that only erases static sizes, and otherwise null. */
static struct value *get_more_static_source(const struct value *value)
{
    if (!op_is(value->op, &tensor_cast_op))
        return nullptr;
    struct value *source = op_get_operand(value->op, 0);
    const struct type *from = source->type, *to = value->type;
    if (from == to || from->unranked || from->encoding != to->encoding)
        return nullptr;
    for (uint32_t i = 0; i < to->rank; i++)
        if (to->shape[i] != DYNAMIC && from->shape[i] == DYNAMIC)
            return nullptr;
    return source;
}

static bool has_shape_of(const struct value *value, const struct value *argument)
{
    for (uint32_t length = 0; value != argument && length < MAX_SHAPE_SEARCH_LENGTH; length++) {
        if (!op_is(value->op, &tensor_insert_slice_op) && !op_is(value->op, &tensor_insert_op))
            return false;
        value = op_get_operand(value->op, 1);
    }
    return value == argument;
}

static const struct type *get_refined_type(const struct forwarded_value *forwarded)
{
    const struct value *first = forwarded->group->predecessors.count
                                    ? get_more_static_source(get_forwarded_operand(forwarded, 0)->value)
                                    : nullptr;
    for (uint32_t s = 1; first && s < forwarded->group->predecessors.count; s++) {
        const struct value *value = get_forwarded_operand(forwarded, s)->value,
                           *source = get_more_static_source(value);
        if (!(source && source->type == first->type) && !has_shape_of(value, forwarded->inputs[0]))
            return nullptr;
    }
    return first ? first->type : nullptr;
}

static void set_input_type(struct forwarding *flow, struct value *input, const struct type *type)
{
    struct builder builder = input->op ? builder_create_after(flow->job, input->op)
                                       : builder_at_start(&flow->rewriter->builder, input->block);
    const struct type *old = input->type;
    input->type = type;
    struct value *cast = tensor_build_cast(&builder, input, old);
    value_replace_uses_except(input, cast, cast->op);
    rewriter_notify_modified(flow->rewriter, cast->op);
}

static bool refine_types(struct forwarding *flow)
{
    bool changed = false;
    for (struct forwarded_value *forwarded = flow->values; forwarded < flow->values + flow->value_count;
         forwarded++) {
        const struct type *type = get_refined_type(forwarded);
        if (!type)
            continue;
        for (uint32_t s = 0; s < forwarded->group->predecessors.count; s++) {
            struct operand *operand = get_forwarded_operand(forwarded, s);
            struct value *source = get_more_static_source(operand->value);
            struct builder builder = builder_create_before(flow->job, operand->op);
            rewriter_set_operand(flow->rewriter, operand,
                                 source ? source : tensor_build_cast(&builder, operand->value, type));
        }
        for (size_t r = 0; r < COUNT_OF(forwarded->inputs); r++)
            if (forwarded->inputs[r])
                set_input_type(flow, forwarded->inputs[r], type);
        changed = true;
    }
    return changed;
}

bool simplify_forwarding(struct rewriter *rewriter, struct op *op)
{
    assert(op_is_region_branch(op));
    if (!op->result_count && !op_is_while_like(op))
        return false;
    struct forwarding flow = {.rewriter = rewriter, .job = rewriter->builder.job, .op = op};
    if (!find_groups(&flow) || !flow.value_count)
        return false;
    create_forwarded_values(&flow);
    bool changed = forward_invariants(&flow);
    changed |= merge_duplicates(&flow);
    /* Erasing forwarded values invalidates `flow`. */
    changed |= erase_dead_values(&flow) || refine_types(&flow);
    if (changed)
        rewriter_add_to_worklist(rewriter, op);
    return changed;
}

/* ---- Regions that run once or never */

void inline_block(struct rewriter *rewriter, struct op *op, struct block *block,
                  struct value *const *arguments)
{
    for (uint32_t i = 0; arguments && i < block->argument_count; i++)
        rewriter_replace_uses(rewriter, block->arguments[i], arguments[i]);
    while (block->first != block->last)
        op_insert_before(block->first, op);
}

bool replace_with_block(struct rewriter *rewriter, struct op *op, struct block *block,
                        struct value *const *arguments)
{
    if (!block)
        return rewriter_erase(rewriter, op);
    inline_block(rewriter, op, block, arguments);
    struct range yielded = {block->last->operand_count - op->result_count, op->result_count};
    return rewriter_replace_all(rewriter, op,
                                op_get_operand_values(rewriter->builder.job, block->last, yielded));
}

bool replace_with_inits(struct rewriter *rewriter, struct op *loop)
{
    assert(!op_is_while_like(loop));
    struct range inits = loop_get_inits(loop);
    return rewriter_replace_all(rewriter, loop, op_get_operand_values(rewriter->builder.job, loop, inits));
}

bool replace_with_iteration(struct rewriter *rewriter, struct op *loop, struct value *start)
{
    assert(op_is_for_like(loop));
    struct value **arguments =
        ARENA_ARRAY(&rewriter->builder.job->scratch, struct value *, loop->result_count + 1);
    arguments[0] = start;
    for (uint32_t i = 0; i < loop->result_count; i++)
        arguments[i + 1] = loop_get_tied_init(loop, i)->value;
    return replace_with_block(rewriter, loop, op_get_body(loop), arguments);
}

bool erase_empty_else(struct rewriter *rewriter, struct op *op)
{
    struct block *else_block = op->regions[SCF_ELSE].first;
    if (op->result_count || !else_block || else_block->first != else_block->last)
        return false;
    block_erase(else_block);
    rewriter_add_to_worklist(rewriter, op);
    return true;
}
