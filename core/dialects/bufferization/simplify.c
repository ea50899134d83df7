/* A tensor has value semantics and a clone is a copy, so the source can replace either only while nothing
 * writes to memory that they may share. Each search for such a write is bounded, which keeps the total time
 * linear. */
#include "core/dialects/bufferization/simplify.h"

#include "core/dialects/arith/arith.h"
#include "core/dialects/bufferization/bufferization.h"
#include "core/dialects/memref/memref.h"
#include "core/dialects/scf/forwarding.h"
#include "core/dialects/tensor/tensor.h"
#include "core/dialects/utils/rules.h"
#include "core/ir/buffer_roots.h"
#include "core/ir/effects.h"
#include "core/ir/region_branch.h"

/* The maximum number of ops or uses that one search visits. */
constexpr int MAX_SEARCH_LENGTH = 128;

/* ---- Writes */

/* Whether `op` itself, excluding nested ops, may modify `buffer`. A writable to_tensor counts as a write. */
static bool may_modify_buffer(const struct op *op, const struct value *buffer)
{
    if (!op_has_trait(op, OP_EFFECTS_LISTED))
        return true;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const struct operand *operand = &op->operands[i];
        bool is_to_tensor = op->def == &bufferization_to_tensor_op;
        bool writes = is_to_tensor ? op_get_attr(op, "writable") != nullptr
                                   : operand_get_effects(operand) & ~(unsigned)EFFECT_READ;
        if (writes && buffer_values_may_alias(operand->value, buffer))
            return true;
    }
    return false;
}

/* Whether nothing changes `buffer` from after `start` until `end` runs, in the same block or deeper. */
static bool is_unchanged_between(const struct op *start, const struct op *end, const struct value *buffer)
{
    const struct op *last = op_find_ancestor_in_block(end, start->block), *root = op_get_parent(start);
    if (!last || !op_is_before(start, last))
        return false;
    /* A region around `end` may run again, so all of its ops are checked. */
    const struct op *stop = last == end ? end : op_walk_skip(last, root);
    int budget = MAX_SEARCH_LENGTH;
    for (const struct op *op = start->next; op != stop; op = op_walk_next(op, root))
        if (!budget-- || may_modify_buffer(op, buffer))
            return false;
    return true;
}

/* Whether every use of `buffer` and of its views only reads, or returns it. */
static bool is_only_read(const struct value *buffer, int *budget)
{
    FOR_EACH_USE (use, buffer) {
        const struct op *user = use->op;
        if ((*budget)-- <= 0 || may_modify_buffer(user, buffer))
            return false;
        if (op_has_trait(user, OP_TERMINATOR) ? !op_has_trait(user, OP_RETURN)
                                              : user->region_count && !op_has_payload_regions(user))
            return false;
        for (uint32_t i = 0; i < user->result_count; i++)
            if (type_is_memref(user->results[i]->type) && !buffer_is_allocation(user->results[i]) &&
                !is_only_read(user->results[i], budget))
                return false;
    }
    return true;
}

static bool is_never_written(const struct op *to_buffer)
{
    int budget = MAX_SEARCH_LENGTH;
    return op_get_attr(to_buffer, "read_only") || is_only_read(to_buffer->results[0], &budget);
}

static bool cast_is_safe(struct job *job, const struct type *from, const struct type *to)
{
    return from == to ||
           (memref_are_cast_compatible(job, from, to) && memref_cast_keeps_layout(job, from, to));
}

/* ---- Tensors */

/* Replaces each `user_def` op that takes the result of `conversion` by a `replacement_def` op on its operand.
 */
static bool forward_source_to_users(struct rewriter *rewriter, const struct op *conversion,
                                    const struct op_def *user_def, const struct op_def *replacement_def)
{
    struct job *job = rewriter->builder.job;
    op_vec users = {};
    FOR_EACH_USE (use, conversion->results[0])
        if (use->op->def == user_def)
            VEC_PUSH(&job->scratch, &users, use->op);
    for (uint32_t i = 0; i < users.count; i++) {
        struct op *user = users.items[i];
        struct value **operands = op_get_operand_values(job, user, (struct range){0, user->operand_count});
        operands[0] = op_get_operand(conversion, 0);
        struct builder builder = builder_create_before(job, user);
        struct op *replacement =
            build_simple_op(&builder, replacement_def, operands, user->operand_count, user->results[0]->type);
        rewriter_add_to_worklist(rewriter, replacement);
        rewriter_replace(rewriter, user, replacement->results[0]);
    }
    return users.count > 0;
}

static bool fold_tensor_round_trip(struct rewriter *rewriter, struct op *op)
{
    const struct value *buffer = op_get_operand(op, 0);
    const struct op *producer = buffer->op;
    if (!op_is(producer, &bufferization_to_buffer_op) ||
        op_get_operand(producer, 0)->type != op->results[0]->type)
        return false;
    bool unchanged =
        value_has_one_use(buffer) || is_never_written(producer) || is_unchanged_between(producer, op, buffer);
    return unchanged && rewriter_replace(rewriter, op, op_get_operand(producer, 0));
}

bool simplify_to_tensor(struct rewriter *rewriter, struct op *op)
{
    return fold_tensor_round_trip(rewriter, op) ||
           forward_source_to_users(rewriter, op, &tensor_dim_op, &memref_dim_op);
}

static bool fold_buffer_round_trip(struct rewriter *rewriter, struct op *op)
{
    const struct value *tensor = op_get_operand(op, 0);
    const struct op *producer = tensor->op;
    if (!op_is(producer, &bufferization_to_tensor_op))
        return false;
    struct value *source = op_get_operand(producer, 0);
    const struct type *type = op->results[0]->type;
    /* A writable tensor may be shared only with its single user; any other tensor only if it is never
     * written. */
    bool may_share = op_get_attr(producer, "writable") ? value_has_one_use(tensor) : is_never_written(op);
    return may_share && cast_is_safe(rewriter->builder.job, source->type, type) &&
           is_unchanged_between(producer, op, source) &&
           rewriter_replace(rewriter, op, memref_build_cast(&rewriter->builder, source, type));
}

/* Converts the source of a tensor.cast, and casts the memref instead. */
static bool fold_tensor_cast(struct rewriter *rewriter, struct op *op)
{
    struct builder *builder = &rewriter->builder;
    const struct op *cast = op_get_operand(op, 0)->op;
    const struct type *type = op->results[0]->type;
    if (!op_is(cast, &tensor_cast_op) || type->unranked || op_get_operand(cast, 0)->type->unranked)
        return false;
    struct value *source = op_get_operand(cast, 0);
    const struct type *source_type =
        type_convert_to_memref(builder->job, source->type, type->layout, type->space);
    if (!memref_are_cast_compatible(builder->job, source_type, type))
        return false;
    struct value *buffer = build_to_buffer(builder, source, source_type, op_get_attr(op, "read_only"));
    rewriter_add_to_worklist(rewriter, buffer->op);
    return rewriter_replace(rewriter, op, memref_build_cast(builder, buffer, type));
}

bool simplify_to_buffer(struct rewriter *rewriter, struct op *op)
{
    if (fold_buffer_round_trip(rewriter, op) || fold_tensor_cast(rewriter, op))
        return true;
    bool changed = forward_source_to_users(rewriter, op, &memref_dim_op, &tensor_dim_op);
    /* The tensor of a to_tensor has the contents of an earlier time, so reading it later could force a copy.
     */
    bool forwards_loads =
        !op_is(op_get_operand(op, 0)->op, &bufferization_to_tensor_op) && is_never_written(op);
    return (forwards_loads && forward_source_to_users(rewriter, op, &memref_load_op, &tensor_extract_op)) ||
           changed;
}

bool simplify_alloc_tensor(struct rewriter *rewriter, struct op *op)
{
    struct job *job = rewriter->builder.job;
    struct value *result = op->results[0];
    const struct type *old = result->type;
    if (!op_get_operand_group(op, ALLOC_TENSOR_SIZES).count)
        return false;
    const struct fold_result *sizes = op_get_result_sizes(job, op, 0);
    int64_t *shape = ARENA_ARRAY(&job->scratch, int64_t, old->rank);
    value_vec dynamic = {0};
    for (uint32_t i = 0; i < old->rank; i++) {
        shape[i] = fold_result_get_constant(sizes[i]) < 0 ? DYNAMIC : fold_result_get_constant(sizes[i]);
        if (shape[i] == DYNAMIC)
            VEC_PUSH(&job->scratch, &dynamic, sizes[i].value);
        else if (sizes[i].value)
            rewriter_add_to_worklist(rewriter, sizes[i].value->op);
    }
    if (dynamic.count == type_count_dynamic_dims(old))
        return false;
    struct type key = *old;
    key.shape = shape;
    result->type = type_intern(job, &key);
    op_set_operand_group(job, op, ALLOC_TENSOR_SIZES, dynamic.items, dynamic.count);
    struct builder after = builder_create_after(job, op);
    struct value *cast = tensor_build_cast(&after, result, old);
    value_replace_uses_except(result, cast, cast->op);
    rewriter_notify_modified(rewriter, cast->op);
    return true;
}

/* ---- Clones */

static bool is_only_freed(const struct value *buffer)
{
    FOR_EACH_USE (use, buffer)
        if (use->op->def != &memref_dealloc_op)
            return false;
    return true;
}

/* The memref.dealloc of the clone, of its source or of the source's base that comes before any write to
 * either; or null. */
static struct op *find_redundant_dealloc(const struct op *clone)
{
    const struct value *source = op_get_operand(clone, 0), *copy = clone->results[0];
    const struct value *base = buffer_find_view_root(source);
    const struct op *root = op_get_parent(clone);
    int budget = MAX_SEARCH_LENGTH;
    for (struct op *op = clone->next; op && budget--; op = op_walk_next(op, root)) {
        if (op->block == clone->block && op->def == &memref_dealloc_op &&
            (op_get_operand(op, 0) == source || op_get_operand(op, 0) == base ||
             op_get_operand(op, 0) == copy))
            return op;
        if (may_modify_buffer(op, source) || may_modify_buffer(op, copy))
            break;
    }
    return nullptr;
}

bool simplify_clone(struct rewriter *rewriter, struct op *op)
{
    struct value *source = op_get_operand(op, 0), *copy = op->results[0];
    if (is_only_freed(copy)) {
        while (copy->first_use)
            rewriter_erase(rewriter, copy->first_use->op);
        return rewriter_erase(rewriter, op);
    }
    struct op *redundant = find_redundant_dealloc(op);
    if (!redundant || !cast_is_safe(rewriter->builder.job, source->type, copy->type))
        return simplify_accessed_casts(rewriter, op);
    rewriter_erase(rewriter, redundant);
    return rewriter_replace(rewriter, op, memref_build_cast(&rewriter->builder, source, copy->type));
}

/* ---- bufferization.dealloc */

/* An allocation is its own base buffer. */
static bool fold_base_buffers(struct rewriter *rewriter, struct op *op)
{
    bool changed = false;
    for (uint32_t i = 0; i < dealloc_get_memref_count(op); i++) {
        struct op *metadata = dealloc_get_memref(op, i)->op;
        if (op_is(metadata, &memref_extract_strided_metadata_op) &&
            op_is(op_get_operand(metadata, 0)->op, &memref_alloc_op)) {
            rewriter_set_operand(rewriter, &op->operands[i], op_get_operand(metadata, 0));
            if (op_is_trivially_dead(metadata))
                rewriter_erase(rewriter, metadata);
            changed = true;
        }
    }
    return changed;
}

/* Marks the memrefs that are never freed, that have no other use, or that are duplicates. */
static uint32_t mark_redundant_memrefs(struct rewriter *rewriter, struct op *op, bool *dropped)
{
    uint32_t count = dealloc_get_memref_count(op), kept = 0;
    struct map conditions = {0};
    for (uint32_t i = 0; i < count; i++) {
        const struct value *buffer = dealloc_get_memref(op, i);
        struct value *condition = dealloc_get_condition(op, i);
        struct operand *earlier = map_get(&conditions, buffer->id);
        int64_t known;
        bool is_redundant = (value_get_constant_int(condition, &known) && !known) ||
                            (op_is(buffer->op, &memref_alloc_op) && value_has_one_use(buffer));
        if (!is_redundant && !earlier) {
            map_put(&rewriter->builder.job->scratch, &conditions, buffer->id, &op->operands[count + i]);
            kept++;
            continue;
        }
        if (!is_redundant)
            rewriter_set_operand(rewriter, earlier, build_ori(&rewriter->builder, earlier->value, condition));
        dropped[i] = dropped[count + i] = true;
    }
    return kept;
}

/* Marks the retained memrefs that are duplicates, and all of them if there is nothing to free. */
static void mark_redundant_retained(struct rewriter *rewriter, struct op *op, bool frees_nothing,
                                    bool *dropped)
{
    struct map results = {0};
    struct value *false_value =
        frees_nothing && op->result_count ? build_bool_constant(&rewriter->builder, false) : nullptr;
    for (uint32_t i = 0; i < op->result_count; i++) {
        uint32_t id = dealloc_get_retained(op, i)->id;
        struct value *known = false_value ? false_value : map_get(&results, id);
        dropped[i] = known != nullptr;
        if (known)
            rewriter_replace_uses(rewriter, op->results[i], known);
        else
            map_put(&rewriter->builder.job->scratch, &results, id, op->results[i]);
    }
}

bool simplify_dealloc(struct rewriter *rewriter, struct op *op)
{
    struct job *job = rewriter->builder.job;
    bool changed = fold_base_buffers(rewriter, op);
    bool *dropped = ARENA_ARRAY(&job->scratch, bool, op->operand_count);
    bool *dropped_results = dropped + op->operand_count - op->result_count;
    bool frees_nothing = !mark_redundant_memrefs(rewriter, op, dropped);
    mark_redundant_retained(rewriter, op, frees_nothing, dropped_results);
    if (frees_nothing)
        return rewriter_erase(rewriter, op);
    if (!memchr(dropped, true, op->operand_count))
        return changed;
    erase_operands_and_notify(rewriter, op, dropped);
    op_erase_results(op, dropped_results);
    return true;
}
