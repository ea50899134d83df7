/* bufd-forward-copies and bufd-fold-transposes remove ops that only move elements. A copy is replaced by its
 * source, and a transpose or broadcast is composed into the indexing maps of its users. Reduction loops keep
 * their order, so floating-point results do not change. */
#include "core/dialects/linalg/linalg.h"
#include "core/dialects/tensor/tensor.h"
#include "core/ir/effects.h"
#include "core/ir/region_branch.h"
#include "core/passes/tensor/access_maps.h"
#include "core/passes/tensor/splat.h"
#include "core/passes/tensor/tensor_passes.h"
#include "core/passes/utils/aliasing_operand.h"

constexpr uint32_t MAX_RESHAPE_DEPTH = 3;
constexpr uint32_t MAX_OPERAND_COUNT = 16;

/* If `op` only moves elements, returns the map from its result's indices to its input's. Otherwise returns
 * null. */
static const struct affine_map *get_input_access_map(struct job *job, const struct op *op)
{
    if (!only_moves_elements(op))
        return nullptr;
    const struct type *input = op_get_operand(op, 0)->type, *result = op->results[0]->type;
    if (!is_plain_tensor(input) || !is_plain_tensor(result))
        return nullptr;
    struct linalg_loops loops = linalg_get_loops(job, op);
    const struct affine_map *read = loops.maps[0], *written = loops.maps[1];
    if (!loops.all_parallel || !affine_map_is_permutation(written) ||
        !affine_map_is_projected_permutation(read, true))
        return nullptr;
    return substitute_dims(job, read, invert_permutation(job, written), loops.count);
}

/* ---- Copies */

static struct value *drop_unit_dims(struct builder *builder, struct value *tensor)
{
    struct job *job = builder->job;
    const struct type *type = tensor->type;
    int_vec shape = {};
    for (uint32_t i = 0; i < type->rank; i++)
        if (type->shape[i] != 1)
            VEC_PUSH(&job->scratch, &shape, type->shape[i]);
    if (shape.count == type->rank)
        return tensor;
    struct slice all = slice_from_sizes(job, shaped_build_sizes(builder, tensor), type->rank);
    return tensor_build_extract_slice(builder, tensor, &all,
                                      type_get_tensor(job, shape.items, shape.count, type->element));
}

static struct value *insert_unit_dims(struct builder *builder, struct value *tensor, struct value *like)
{
    struct job *job = builder->job;
    uint32_t rank = tensor->type->rank, group = 0;
    if (rank == like->type->rank)
        return tensor;
    uint32_t *sizes = ARENA_ARRAY(&job->scratch, uint32_t, rank + 1);
    for (uint32_t i = 0; i < like->type->rank; i++) {
        sizes[group]++;
        group += like->type->shape[i] != 1 && group + 1 < rank;
    }
    return tensor_build_expand_shape(builder, tensor, reshape_make_reassociation(job, sizes, rank),
                                     shaped_build_sizes(builder, like), like->type->rank);
}

/* Whether every user of the result of `copy` may read its input instead. */
static bool can_read_input(struct dependences *dependences, const struct op *copy, operand_vec uses)
{
    const struct value *input = op_get_operand(copy, 0);
    bool is_in_memory = storage_get_constraints(&dependences->storage, input) & STORAGE_READ_ONLY_MEMORY;
    for (uint32_t i = 0; i < uses.count; i++) {
        const struct op *user = uses.items[i]->op;
        /* Any other user may forward the buffer to a later read. */
        bool only_reads = linalg_is_structured(user)
                              ? operand_get_index(uses.items[i]) < linalg_get_inputs(user).count
                              : !user->region_count && user->result_count == 1 && !op_get_effects(user) &&
                                    !type_is_tensor(user->results[0]->type) &&
                                    !type_is_memref(user->results[0]->type);
        if ((is_in_memory && !only_reads) || !dependence_can_delay_read(dependences, input, copy, user))
            return false;
    }
    return true;
}

static bool is_any_return(operand_vec uses)
{
    for (uint32_t i = 0; i < uses.count; i++)
        if (op_has_trait(uses.items[i]->op, OP_RETURN))
            return true;
    return false;
}

/* Whether `copy` only feeds an insertion, and its input cannot be computed in that insertion's destination.
 * The elements then move once either way, and `copy` can write the destination itself. */
static bool is_copy_into_slice(const struct op *copy)
{
    const struct value *source = op_get_operand(copy, 0), *result = copy->results[0];
    if (!value_has_one_use(result) || !op_is_slice_insertion(result->first_use->op) ||
        operand_get_index(result->first_use) != 0 || result->first_use->op->block != copy->block ||
        !op_is_empty_tensor(op_get_operand(copy, 1)->op))
        return false;
    for (uint32_t depth = 0; depth < MAX_RESHAPE_DEPTH && value_has_one_use(source); depth++) {
        if (!op_is_tensor_view(source->op) || op_is_slice_extraction(source->op))
            return op_is_slice_extraction(source->op);
        source = op_get_operand(source->op, 0);
    }
    return true;
}

static bool forward_copy(struct dependences *dependences, struct op *op, const struct affine_map *access)
{
    struct job *job = dependences->job;
    struct value *input = op_get_operand(op, 0), *result = op->results[0];
    /* A linalg.copy of a slice is an explicit request for a contiguous buffer. A returned tensor needs its
     * own buffer. */
    bool makes_contiguous = op_is(op, &linalg_copy_op) && op_is_slice_extraction(input->op);
    if (makes_contiguous || is_copy_into_slice(op) ||
        !preserves_element_order(access, input->type, result->type) ||
        (input->type != result->type && !type_has_static_shape(result->type)))
        return false;
    operand_vec uses = collect_uses_through_views(job, result);
    if (is_any_return(uses) || !storage_can_share(&dependences->storage, result, input) ||
        !can_read_input(dependences, op, uses))
        return false;
    struct builder builder = builder_create_before_op_or_wrapper(job, op);
    if (input->type != result->type)
        input = insert_unit_dims(&builder, drop_unit_dims(&builder, input), result);
    value_replace_uses(result, input);
    return true;
}

/* StableHLO's lowering wraps each scalar of a reduction's body in a tensor, which would be allocated for
 * every element. `op` is a tensor.from_elements of rank 0. */
static void forward_element(struct dependences *dependences, struct op *op)
{
    if (storage_get_constraints(&dependences->storage, op->results[0]))
        return;
    FOR_EACH_USE_SAFE (use, op->results[0])
        if (op_is(use->op, &tensor_extract_op))
            op_replace(use->op, (struct value *[]){op_get_operand(op, 0)});
    if (!op->results[0]->first_use)
        op_erase(op);
}

static bool wraps_scalar(const struct op *op)
{
    return op_is(op, &tensor_from_elements_op) && !op->results[0]->type->rank;
}

/* ---- Transposes */

static const struct value *strip_views(const struct value *tensor)
{
    for (uint32_t i = 0; i < MAX_RESHAPE_DEPTH && op_is_tensor_view(tensor->op); i++)
        tensor = op_get_operand(tensor->op, 0);
    return tensor;
}

/* Each loop needs an operand that it indexes directly, which gives its upper bound. Other views of the tensor
 * that `use` reads do not count, because they are folded too. */
static bool bounds_every_loop(struct job *job, const struct affine_map *const *maps,
                              const struct operand *use)
{
    const struct op *op = use->op;
    bool *bounded = ARENA_ARRAY(&job->scratch, bool, maps[0]->dim_count);
    for (uint32_t i = 0; i < op->operand_count; i++) {
        if (i != operand_get_index(use) && strip_views(op_get_operand(op, i)) == strip_views(use->value))
            continue;
        for (uint32_t r = 0; r < maps[i]->result_count; r++)
            if (maps[i]->results[r]->kind == AFFINE_DIM)
                bounded[maps[i]->results[r]->value] = true;
    }
    return !memchr(bounded, false, maps[0]->dim_count);
}

/* A named op with an "indexing_maps" attribute, such as linalg.matmul, needs no generalization if `map` only
 * swaps the last two results of `old`. */
static bool can_stay_named(const struct op *op, const struct affine_map *old, const struct affine_map *map)
{
    uint32_t rank = map->result_count;
    if (!op_def_find_attr(op->def, str_from_text("indexing_maps")) || rank < 2 || old->result_count != rank)
        return false;
    for (uint32_t i = 0; i < rank; i++)
        if (map->results[i] != old->results[i + 2 < rank ? i : 2 * rank - 3 - i])
            return false;
    return true;
}

static bool fold_into_input(struct job *job, struct operand *use, const struct affine_map *access,
                            struct value *source)
{
    struct op *op = use->op;
    uint32_t index = operand_get_index(use);
    if (!linalg_is_structured(op) || index >= linalg_get_inputs(op).count ||
        op->operand_count > MAX_OPERAND_COUNT)
        return false;
    struct linalg_loops loops = linalg_get_loops(job, op);
    const struct affine_map *old = loops.maps[index];
    const struct affine_map **maps = arena_copy(&job->scratch, loops.maps, op->operand_count * sizeof *maps);
    maps[index] = substitute_dims(job, access, old->results, loops.count);
    if (!source)
        return !old->symbol_count && bounds_every_loop(job, maps, use);
    if (!op_is(op, &linalg_generic_op) && !can_stay_named(op, old, maps[index]))
        linalg_generalize(job, op);
    linalg_set_indexing_maps(job, op, maps);
    operand_set(&op->operands[index], source);
    return true;
}

/* Makes every user of `tensor` read `source` through `access`. If `source` is null, only checks that this is
 * possible. */
static bool fold_into_users(struct job *job, struct value *tensor, const struct affine_map *access,
                            struct value *source, uint32_t reshape_depth)
{
    bool all = true;
    FOR_EACH_USE_SAFE (use, tensor) {
        struct op *user = use->op;
        const struct affine_map *composed =
            reshape_depth < MAX_RESHAPE_DEPTH ? compose_with_view(job, access, user) : nullptr;
        all = composed ? fold_into_users(job, user->results[0], composed, source, reshape_depth + 1)
                       : fold_into_input(job, use, access, source);
        if (!all)
            break;
        if (composed && source)
            op_erase(user);
    }
    return all;
}

/* The first input that `op` reads transposed, or null if it reads any writable input with the identity map.
 */
static struct operand *find_transposed_input(struct op *op, const struct linalg_loops *loops)
{
    struct operand *found = nullptr;
    for (uint32_t i = 0; i + 1 < op->operand_count; i++) {
        if (!is_plain_tensor(op_get_operand(op, i)->type) || is_read_only_tensor(op_get_operand(op, i)))
            continue;
        if (affine_map_is_identity(loops->maps[i]))
            return nullptr;
        if (!found && affine_map_is_permutation(loops->maps[i]))
            found = &op->operands[i];
    }
    return found;
}

/* Gives the result of the element-wise `op` the layout of its transposed input, and folds the transpose into
 * its users. The op can then run in place, and a later inverse transpose cancels. */
static void propagate_transpose(struct dependences *dependences, struct op *op)
{
    struct job *job = dependences->job;
    struct value *result = op->results[0];
    if (!op_is(op, &linalg_generic_op) || op->operand_count > MAX_OPERAND_COUNT ||
        !is_plain_tensor(result->type))
        return;
    struct linalg_loops loops = linalg_get_loops(job, op);
    const struct operand *input = find_transposed_input(op, &loops);
    struct aliasing_operand aliasing =
        input ? get_aliasing_operand(job, result) : (struct aliasing_operand){};
    if (aliasing.kind != ALIASING_OVERWRITE || !op_is_empty_tensor(aliasing.source->value->op) ||
        !affine_map_is_identity(loops.maps[operand_get_index(aliasing.source)]) || linalg_uses_index(op))
        return;
    /* The loops are interchanged, which would reorder the effects of the body. */
    if ((op_get_effects(op) & (OP_WRITES | OP_HAS_OBSERVABLE_EFFECT)) || op_may_not_return(op))
        return;
    const struct affine_map *order = loops.maps[operand_get_index(input)];
    if (!fold_into_users(job, result, order, nullptr, 0))
        return;
    fold_into_users(job, result, order, result, 0);

    const struct affine_expr *const *inverse = invert_permutation(job, order);
    const struct affine_map **maps = arena_copy(&job->scratch, loops.maps, op->operand_count * sizeof *maps);
    for (uint32_t i = 0; i + 1 < op->operand_count; i++)
        maps[i] = substitute_dims(job, maps[i], inverse, loops.count);
    linalg_set_indexing_maps(job, op, maps);
    result->type = type_replace_element(job, input->value->type, result->type->element);
    struct builder builder = builder_create_before(job, op);
    value_vec sizes = shaped_build_dynamic_sizes(&builder, input->value);
    operand_set_and_erase_dead(dependences, aliasing.source,
                               tensor_build_empty(&builder, result->type, sizes.items));
}

/* Folds a splat tensor into its users as a broadcast of its element. */
static bool fold_splat(struct dependences *dependences, struct op *op)
{
    struct job *job = dependences->job;
    struct value *result = op->results[0];
    struct splat splat;
    if (!match_splat(job, result, &splat) || !splat_is_defined(splat))
        return false;
    const struct affine_map *access = affine_map_from_dims(job, result->type->rank, nullptr, 0);
    if (!fold_into_users(job, result, access, nullptr, 0))
        return false;
    struct builder builder = builder_create_before_op_or_wrapper(job, op);
    fold_into_users(job, result, access, build_splat_element(&builder, splat), 0);
    erase_if_dead(dependences, op);
    return true;
}

static void simplify_move(struct dependences *dependences, struct op *op, bool folds_transposes)
{
    struct job *job = dependences->job;
    if (storage_is_pinned(&dependences->storage, op->results[0]) ||
        (folds_transposes && fold_splat(dependences, op)))
        return;
    const struct affine_map *access = get_input_access_map(job, op);
    if (!access) {
        if (folds_transposes)
            propagate_transpose(dependences, op);
        return;
    }
    struct value *result = op->results[0];
    if (!forward_copy(dependences, op, access) && folds_transposes &&
        fold_into_users(job, result, access, nullptr, 0) &&
        can_read_input(dependences, op, collect_uses_through_views(job, result)))
        fold_into_users(job, result, access, op_get_operand(op, 0), 0);
    erase_if_dead(dependences, op);
}

static bool remove_moves(struct job *job, struct op *root, bool folds_transposes)
{
    op_vec ops = {};
    FOR_EACH_NESTED_OP (op, root)
        if (op->result_count == 1 && (only_moves_elements(op) || wraps_scalar(op) ||
                                      (folds_transposes && (linalg_is_structured(op) || op_is_for_like(op)))))
            VEC_PUSH(&job->scratch, &ops, op);
    if (!ops.count)
        return true;
    struct dependences dependences = dependence_analyze(job, root);
    for (uint32_t i = 0; i < ops.count; i++) {
        struct arena_mark mark = arena_get_mark(&job->scratch);
        if (!ops.items[i]->erased && wraps_scalar(ops.items[i]))
            forward_element(&dependences, ops.items[i]);
        else if (!ops.items[i]->erased)
            simplify_move(&dependences, ops.items[i], folds_transposes);
        arena_release(&job->scratch, mark);
        job_poll(job);
    }
    return true;
}

static bool forward_copies(struct job *job, struct op *root, const void *)
{
    return remove_moves(job, root, false);
}

static bool fold_transposes(struct job *job, struct op *root, const void *)
{
    return remove_moves(job, root, true);
}

const struct pass_def forward_copies_pass = {
    .name = "bufd-forward-copies",
    .summary = "Replace a tensor that is a copy of another tensor by its source",
    .run = forward_copies,
};

const struct pass_def fold_transposes_pass = {
    .name = "bufd-fold-transposes",
    .summary = "Fold transposes and broadcasts into the indexing maps of their users",
    .run = fold_transposes,
};
