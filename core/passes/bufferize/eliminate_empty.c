/* If a tensor is computed in a tensor.empty and then inserted into a destination, replaces the tensor.empty
 * with the corresponding subset of that destination. The contents of a tensor.empty are undefined, so any
 * tensor of the same shape is a valid replacement. The in-place analysis later decides whether this removes
 * the copy. */
#include "core/analysis/inplace/inplace.h"
#include "core/analysis/overlap.h"
#include "core/dialects/bufferization/bufferization.h"
#include "core/dialects/linalg/linalg.h"
#include "core/dialects/tensor/tensor.h"
#include "core/ir/cfg.h"
#include "core/ir/region_branch.h"
#include "core/ir/symbols.h"
#include "core/passes/bufferize/bufferize.h"
#include "core/passes/bufferize/rewrite/bufferizer.h"
#include "core/passes/utils/motion.h"
#include "core/passes/utils/op_classes.h"

enum { SOURCE, DESTINATION }; /* the operands of every insertion */

/* An operand whose buffer may end up as the insertion's source. */
struct candidate {
    struct operand *use;
    bool is_exclusive; /* it always does, and the values in between have no other users */
    /* If not null, the tensor has the destination's dynamic sizes only where this block executes. */
    const struct block *scope;
};

struct elimination {
    struct job *job;
    struct op *root;
    VEC(struct candidate) candidates;
    VEC(bool) visited; /* by value id; no chain is walked twice */
    struct tensor_storage storage;
    /* Without the storage constraints: the in-place analysis orders the accesses to tensors. */
    struct dependences dependences;
    struct inplace *analysis; /* run when a loop or a call first needs it */
    uint32_t analyzed_value_count;
    bool failed;
};

/* ---- Reverse use-def traversal from the source */

static const struct inplace *get_analysis(struct elimination *elimination)
{
    if (!elimination->analysis && !elimination->failed) {
        elimination->analyzed_value_count = elimination->job->value_count;
        elimination->analysis =
            inplace_analyze(elimination->job, elimination->root,
                            &(struct inplace_options){.function_boundaries = true,
                                                      .allow_return_allocs_from_loops = true,
                                                      .check_parallel_regions = true});
        elimination->failed = !elimination->analysis;
    }
    return elimination->analysis;
}

/* Whether `block` yields the buffer of its argument. `from_end` indexes both lists from the end, starting
 * at 1. */
static bool yields_argument_buffer(struct elimination *elimination, const struct block *block,
                                   uint32_t from_end)
{
    const struct inplace *analysis = get_analysis(elimination);
    const struct value *argument = block->arguments[block->argument_count - from_end];
    const struct value *yielded = op_get_operand(block->last, block->last->operand_count - from_end);
    return analysis && yielded->id < elimination->analyzed_value_count && argument->type == yielded->type &&
           inplace_may_alias(analysis, argument, yielded);
}

/* The operand of a loop or a call that is the same buffer as `result`, or null. */
static struct operand *find_equivalent_operand(struct elimination *elimination, const struct value *result)
{
    struct op *op = result->op;
    if (op_has_trait(op, OP_CALL)) {
        const struct inplace *analysis = get_analysis(elimination);
        int32_t index = analysis ? inplace_get_equivalent_argument(
                                       analysis, call_get_callee(elimination->job, op), result->index)
                                 : -1;
        return index < 0 ? nullptr : &op->operands[index];
    }
    if (op_is_while_like(op) && op->operand_count != op->result_count)
        return nullptr;
    for (uint32_t r = 0; r < op->region_count && !op->def->buffer->shared_outputs; r++)
        if (!yields_argument_buffer(elimination, op->regions[r].first, op->result_count - result->index))
            return nullptr;
    return loop_get_tied_init(op, result->index);
}

static void add_candidate(struct elimination *elimination, struct candidate candidate)
{
    if (!candidate.scope || op_find_ancestor_in_block(candidate.use->op, candidate.scope))
        VEC_PUSH(&elimination->job->scratch, &elimination->candidates, candidate);
}

static void add_yielded_candidates(struct elimination *elimination, const struct value *result,
                                   const struct block *scope)
{
    bool has_known_sizes = type_has_static_shape(result->type) || op_has_closed_region(result->op);
    for (uint32_t r = 0; r < result->op->region_count; r++)
        FOR_EACH_BLOCK (block, &result->op->regions[r])
            if (!block->last->successor_count && block->last->def->buffer)
                add_candidate(elimination, (struct candidate){&block->last->operands[result->index], false,
                                                              has_known_sizes ? scope : block});
}

/* A tensor that a select or a region branch may discard has the destination's sizes only if its shape is
 * static. */
static void add_operand_candidates(struct elimination *elimination, const struct value *result,
                                   bool exclusive, const struct block *scope)
{
    struct op *op = result->op;
    bool has_static_shape = type_has_static_shape(result->type);
    if (op_has_exclusive_regions(op)) {
        add_yielded_candidates(elimination, result, scope);
        return;
    }
    if (op_has_trait(op, OP_CALL) || op_is_loop_like(op) || op->def->buffer->shared_outputs) {
        struct operand *carried = find_equivalent_operand(elimination, result);
        if (carried && carried->value->type == result->type)
            add_candidate(elimination, (struct candidate){carried, exclusive, scope});
        return;
    }
    struct op_behaviour behaviour = {
        .operands = ARENA_ARRAY(&elimination->job->scratch, struct operand_behaviour, op->operand_count)};
    op_get_buffer_behaviour(elimination->job, op, &behaviour);
    for (uint32_t i = 0; i < op->operand_count; i++) {
        enum tensor_alias alias = behaviour.operands[i].alias;
        if (behaviour.operands[i].result != result->index ||
            (op_get_operand(op, i)->type != result->type && !op_has_shape_kind(op, SHAPE_OP_CAST)))
            continue;
        if (alias == ALIAS_EQUIVALENT || (alias == ALIAS_SELECT && has_static_shape))
            add_candidate(elimination, (struct candidate){&op->operands[i],
                                                          exclusive && alias == ALIAS_EQUIVALENT, scope});
    }
}

/* ---- Legality of the replacement */

/* A linalg.copy between tensors of one type counts too. */
static bool is_materialization(const struct op *op)
{
    if (op_is(op, &linalg_copy_op))
        return op->result_count == 1 && op_get_operand(op, SOURCE)->type == op->results[0]->type;
    return op->def->buffer && op->def->buffer->subset == SUBSET_INSERT_WHOLE;
}

static bool is_restricted_store(const struct op *op)
{
    return !op->result_count && is_materialization(op) && op_get_attr(op, "restrict");
}

/* After the replacement, `user` writes the destination's memory, which the in-place analysis does not track.
 * No op between `user` and `insertion` may access memory. */
static bool may_write_early(struct elimination *elimination, const struct op *insertion,
                            const struct op *user)
{
    const struct op *first = op_find_ancestor_in_block(user, insertion->block);
    return first && !dependence_may_access_memory(&elimination->dependences, first, insertion);
}

/* Whether the insertion is certain to run once `op`, which comes before it, has started. */
static bool always_reaches(struct elimination *elimination, const struct op *op, struct op *insertion)
{
    const struct op *end = bufferizer_create_builder_before(elimination->job, insertion).before;
    const struct op *first = op_find_ancestor_in_block(op, end->block);
    return first && dependence_always_reaches(&elimination->dependences, first, end);
}

/* Whether the destination subset is valid at `op`: either its shape and indices are static, or `insertion`
 * always executes after `op`. */
static bool is_destination_valid_at(struct elimination *elimination, struct op *insertion,
                                    const struct value *empty, const struct op *op)
{
    return (insertion->operand_count == 2 && op_get_operand(insertion, SOURCE)->type == empty->type &&
            type_has_static_shape(empty->type) &&
            type_has_static_shape(op_get_operand(insertion, DESTINATION)->type)) ||
           always_reaches(elimination, op, insertion);
}

/* Whether the tensors between `candidate` and `insertion` may be computed in the destination. */
static bool can_share_destination(struct elimination *elimination, struct op *insertion,
                                  struct candidate candidate)
{
    const struct value *destination = op_get_operand(insertion, DESTINATION);
    if (storage_get_constraints(&elimination->storage, candidate.use->value) &
        (STORAGE_FREED | STORAGE_CONTIGUOUS))
        return false;
    if (op_has_closed_region(op_get_parent(insertion)) &&
        !overlap_is_tile_exclusive(elimination->job, insertion))
        return false;
    if (type_is_memref(destination->type))
        return candidate.is_exclusive && is_restricted_store(insertion) &&
               candidate.use->op->block == insertion->block &&
               may_write_early(elimination, insertion, candidate.use->op);
    return !(storage_get_constraints(&elimination->storage, destination) & STORAGE_WRITABLE_MEMORY) ||
           may_write_early(elimination, bufferizer_create_builder_before(elimination->job, insertion).before,
                           candidate.use->op);
}

static bool is_valid_insertion_point(struct elimination *elimination, const struct op *insertion_point,
                                     const struct op *insertion, const struct op *user)
{
    if (!insertion_point ||
        !(op_contains(insertion_point, user) || op_dominates(elimination->job, insertion_point, user)))
        return false;
    for (uint32_t i = DESTINATION; i < insertion->operand_count; i++)
        if (!value_dominates(elimination->job, op_get_operand(insertion, i), insertion_point))
            return false;
    return true;
}

/* Returns an op that dominates `use` and is dominated by the destination and its indices, or null. */
static struct op *find_insertion_point(struct elimination *elimination, const struct op *insertion,
                                       const struct operand *use)
{
    /* Before a branch op, `cse` can give all its regions one view, which makes the final copy fold. */
    struct op *outer = op_find_ancestor_in_block(use->value->op, insertion->block);
    if (outer && op_has_exclusive_regions(outer) &&
        is_valid_insertion_point(elimination, outer, insertion, use->op))
        return outer;
    if (is_valid_insertion_point(elimination, use->value->op, insertion, use->op))
        return use->value->op;
    for (uint32_t i = DESTINATION; i < insertion->operand_count; i++) {
        const struct value *needed = op_get_operand(insertion, i);
        struct op *insertion_point = needed->op ? needed->op->next : needed->block->first;
        if (is_valid_insertion_point(elimination, insertion_point, insertion, use->op))
            return insertion_point;
    }
    return nullptr;
}

/* Computes the destination and its indices before `user`, if they do not depend on it. */
static bool hoist_destination(struct elimination *elimination, const struct op *insertion, struct op *user)
{
    struct motion motion = {
        .dependences = &elimination->dependences, .anchor = user, .moves_any_dependency = true};
    for (uint32_t i = DESTINATION; i < insertion->operand_count; i++) {
        const struct value *value = op_get_operand(insertion, i);
        if (!value_dominates(elimination->job, value, user) &&
            (value_get_block(value) != user->block || !motion_add_value(&motion, value)))
            return false;
    }
    motion_apply(&motion);
    return true;
}

static struct value *build_destination(struct builder *builder, struct op *insertion)
{
    struct job *job = builder->job;
    const struct type *type = op_get_operand(insertion, SOURCE)->type;
    struct value *destination = op_get_operand(insertion, DESTINATION);
    if (!is_materialization(insertion)) {
        struct slice slice = op_get_slice(job, insertion);
        return tensor_build_extract_slice(builder, destination, &slice, type);
    }
    if (type_is_tensor(destination->type))
        return destination;
    return bufferization_build_destination_tensor(builder, insertion);
}

static void replace_empty(struct elimination *elimination, struct op *insertion, struct candidate candidate)
{
    struct job *job = elimination->job;
    const struct value *empty = candidate.use->value;
    const struct type *destination = op_get_operand(insertion, DESTINATION)->type;
    const struct type *destination_type =
        is_materialization(insertion) ? destination : op_get_operand(insertion, SOURCE)->type;
    if (type_is_memref(destination))
        destination_type = type_convert_to_tensor(job, destination);
    if (!tensor_are_cast_compatible(destination_type, empty->type) ||
        !is_destination_valid_at(elimination, insertion, empty, candidate.use->op) ||
        !can_share_destination(elimination, insertion, candidate))
        return;
    struct op *insertion_point = find_insertion_point(elimination, insertion, candidate.use);
    if (!insertion_point || !is_destination_valid_at(elimination, insertion, empty, insertion_point)) {
        insertion_point = bufferizer_create_builder_before(job, candidate.use->op).before;
        if (!hoist_destination(elimination, insertion, insertion_point))
            return;
    }
    struct builder builder = builder_create_before(job, insertion_point);
    builder.location = empty->op->location;
    struct value *replacement =
        tensor_build_cast(&builder, build_destination(&builder, insertion), empty->type);
    value_inherit_name(replacement, empty);
    operand_set(candidate.use, replacement);
}

static void eliminate_for_insertion(struct elimination *elimination, struct op *insertion)
{
    add_candidate(elimination, (struct candidate){&insertion->operands[SOURCE], true, nullptr});
    while (elimination->candidates.count) {
        job_poll(elimination->job);
        struct candidate candidate = VEC_POP(&elimination->candidates);
        const struct value *value = candidate.use->value;
        if (op_is_empty_tensor(value->op)) {
            replace_empty(elimination, insertion, candidate);
            continue;
        }
        bool *visited = &TABLE_AT(&elimination->job->scratch, &elimination->visited, value->id);
        if (*visited || !value->op || !value->op->def->buffer)
            continue;
        *visited = true;
        add_operand_candidates(elimination, value, candidate.is_exclusive && value_has_one_use(value),
                               candidate.scope);
    }
}

static bool run_eliminate_empty(struct job *job, struct op *root, const void *)
{
    struct elimination elimination = {.job = job,
                                      .root = root,
                                      .storage = storage_analyze(job, root),
                                      .dependences = {.job = job, .is_independent = is_restricted_store}};
    op_vec ops = op_collect_post_order(job, root);
    for (uint32_t i = 0; i < ops.count && !elimination.failed; i++) {
        struct op *op = ops.items[i];
        if (op_is_slice_insertion(op) || is_materialization(op))
            eliminate_for_insertion(&elimination, op);
    }
    return !elimination.failed;
}

const struct pass_def eliminate_empty_tensors_pass = {
    .name = "eliminate-empty-tensors",
    .summary = "Compute tensors directly in the destination of their insertion",
    .run = run_eliminate_empty,
};
