/* The queries. A value's expressions are computed from its defining op on first use; functions.c computes
 * those that depend on control flow, and the others in program order, which keeps the recursion shallow. */
#include "core/analysis/cache.h"
#include "core/analysis/sizes/state.h"
#include "core/ir/data_layout.h"
#include "core/ir/shape_interface.h"

/* A value that needs a longer chain of values that are not computed yet is unknown. */
constexpr uint32_t MAX_QUERY_DEPTH = 256;

static bool is_shaped_value(const struct value *value)
{
    return type_is_tensor(value->type) || type_is_memref(value->type);
}

uint32_t size_get_slot_count(const struct value *value)
{
    return is_shaped_value(value) ? value->type->rank : 1;
}

uint32_t size_get_region_depth(const struct value *value)
{
    uint32_t depth = 0;
    for (const struct op *op = block_get_parent_op(value_get_block(value)); op; op = op_get_parent(op))
        depth++;
    return depth;
}

const struct size_expr *size_create_unknown(struct size_analysis *sizes, const struct value *value,
                                            uint32_t slot, enum size_unknown_reason reason,
                                            const struct size_expr *lower, const struct size_expr *upper)
{
    struct size_atom key = {
        .kind = SIZE_UNKNOWN,
        .reason = reason,
        .value = value,
        .dim = is_shaped_value(value) ? (int32_t)slot : SIZE_SCALAR,
        .region_depth = size_get_region_depth(value),
        .lower = lower && lower->properties.depth < MAX_SIZE_DEPTH ? lower : nullptr,
        .upper = upper && upper->properties.depth < MAX_SIZE_DEPTH ? upper : nullptr,
        .properties.is_nonnegative = is_shaped_value(value) || size_is_nonnegative(sizes->job, lower),
    };
    return size_from_atom(sizes->job, &key);
}

const struct size_expr *size_join(struct size_analysis *sizes, const struct value *value, uint32_t slot,
                                  const struct size_expr *a, const struct size_expr *b)
{
    struct job *job = sizes->job;
    if (a == b)
        return a;
    bool has_bounds = is_shaped_value(value) || value->type->kind == TYPE_INDEX || value->type->width == 64;
    return size_create_unknown(
        sizes, value, slot, SIZE_DEPENDS_ON_BRANCH,
        has_bounds ? size_min(job, size_get_lower_bound(job, a), size_get_lower_bound(job, b)) : nullptr,
        has_bounds ? size_max(job, size_get_upper_bound(job, a), size_get_upper_bound(job, b)) : nullptr);
}

static const struct size_expr **record_slots(struct size_analysis *sizes, const struct value *value,
                                             const struct size_expr **slots)
{
    TABLE_AT(sizes->arena, &sizes->values, value->id) = slots;
    VEC_PUSH(sizes->arena, &sizes->computed_values, value);
    return slots;
}

const struct size_expr **size_create_slots(struct size_analysis *sizes, const struct value *value)
{
    const struct size_expr **slots =
        ARENA_ARRAY(sizes->arena, const struct size_expr *, size_get_slot_count(value));
    for (uint32_t i = 0; is_shaped_value(value) && i < value->type->rank; i++)
        slots[i] = size_from_constant(sizes->job, value->type->shape[i]);
    return record_slots(sizes, value, slots);
}

static const struct size_expr *compute_argument(struct size_analysis *sizes, const struct value *argument,
                                                uint32_t slot)
{
    struct job *job = sizes->job;
    const struct op *parent = block_get_parent_op(argument->block);
    if (!parent || argument->block->previous)
        return size_create_unknown(sizes, argument, slot, SIZE_DEPENDS_ON_BRANCH, nullptr, nullptr);
    if (op_has_trait(parent, OP_FUNCTION)) {
        struct size_atom key = {.kind = SIZE_INPUT,
                                .value = argument,
                                .dim = is_shaped_value(argument) ? (int32_t)slot : SIZE_SCALAR,
                                .properties.is_nonnegative = is_shaped_value(argument)};
        return size_apply_bindings(sizes, size_from_atom(job, &key));
    }
    if (size_get_rule(sizes, parent)->rule == RULE_SCF_FORALL && is_shaped_value(argument))
        return size_get_dim(sizes,
                            op_get_operand(parent, parent->operand_count -
                                                       (argument->block->argument_count - argument->index)),
                            slot);
    struct size_range range = {};
    size_get_induction_range(sizes, parent, argument->index, &range);
    return size_create_unknown(sizes, argument, slot, SIZE_DEPENDS_ON_ITERATION, range.lower,
                               size_add_constant(job, range.upper, -1));
}

static enum size_unknown_reason get_unknown_reason(const struct op *op)
{
    if (!op || op_has_trait(op, OP_CALL))
        return op ? SIZE_DEPENDS_ON_CALL : SIZE_NOT_MODELLED;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const struct type *type = op_get_operand(op, i)->type;
        if (type->kind != TYPE_INDEX && type->kind != TYPE_INTEGER && !op_has_trait(op, OP_QUERY))
            return op->results[0]->type->classes & TYPES_IN_SCALAR ? SIZE_DEPENDS_ON_DATA : SIZE_NOT_MODELLED;
    }
    return SIZE_NOT_MODELLED;
}

/* The result of a structured op shares the slots of its init, if those are computed. */
static const struct size_expr **find_shared_slots(struct size_analysis *sizes, const struct value *value)
{
    const struct shape_interface *shape = value->op ? value->op->def->shape : nullptr;
    if (!shape || !shape->get_indexing_maps || !shape->get_shape_source || shape->get_result_sizes)
        return nullptr;
    const struct value *source = shape->get_shape_source(value);
    return source && source->type == value->type && source->id < sizes->values.capacity
               ? sizes->values.items[source->id]
               : nullptr;
}

const struct size_expr *const *size_get_slots(struct size_analysis *sizes, const struct value *value)
{
    if (value->id < sizes->values.capacity && sizes->values.items[value->id])
        return sizes->values.items[value->id];
    const struct size_expr **shared = find_shared_slots(sizes, value);
    if (shared)
        return record_slots(sizes, value, shared);
    struct job *job = sizes->job;
    job_poll(job);
    struct arena_mark mark = arena_get_mark(&job->scratch);
    /* A slot is null while it is computed, which ends the cycles that unreachable blocks may have. */
    const struct size_expr **slots = size_create_slots(sizes, value);
    bool may_recurse = ++sizes->depth <= MAX_QUERY_DEPTH;
    for (uint32_t i = 0; i < size_get_slot_count(value); i++) {
        if (!slots[i] && may_recurse)
            slots[i] = !value->op               ? compute_argument(sizes, value, i)
                       : is_shaped_value(value) ? size_compute_dim(sizes, value, i)
                                                : size_compute_integer(sizes, value);
        if (!slots[i])
            slots[i] = size_create_unknown(sizes, value, i, get_unknown_reason(value->op), nullptr, nullptr);
    }
    sizes->depth--;
    arena_release(&job->scratch, mark);
    return slots;
}

const struct size_expr *size_get_dim(struct size_analysis *sizes, const struct value *shaped, uint32_t dim)
{
    assert(!shaped->type->unranked && dim < shaped->type->rank);
    return shaped->type->shape[dim] != DYNAMIC ? size_from_constant(sizes->job, shaped->type->shape[dim])
                                               : size_get_slots(sizes, shaped)[dim];
}

const struct size_expr *size_get_fold_result(struct size_analysis *sizes, struct fold_result index)
{
    return index.value ? size_get_integer(sizes, index.value)
                       : size_from_constant(sizes->job, index.constant);
}

const struct size_expr *size_get_bytes(struct size_analysis *sizes, const struct value *shaped)
{
    struct job *job = sizes->job;
    const struct type *type = shaped->type;
    if (type->unranked)
        return nullptr;
    const struct size_expr *bytes = TABLE_AT(sizes->arena, &sizes->static_factors, type->id);
    if (!bytes) {
        int64_t factor = data_layout_get_element(type->element).size;
        for (uint32_t i = 0; i < type->rank; i++)
            if (type->shape[i] != DYNAMIC)
                factor = dynamic_mul(factor, type->shape[i]);
        bytes = sizes->static_factors.items[type->id] = size_from_constant(job, factor);
    }
    for (uint32_t i = 0; i < type->rank; i++)
        if (type->shape[i] == DYNAMIC)
            bytes = size_multiply(job, bytes, size_clamp(job, size_get_dim(sizes, shaped, i)));
    return bytes;
}

bool size_have_equal_shapes(struct size_analysis *sizes, const struct value *a, const struct value *b)
{
    if (a->type->unranked || b->type->unranked || a->type->rank != b->type->rank)
        return false;
    for (uint32_t i = 0; i < a->type->rank; i++) {
        int64_t left = a->type->shape[i], right = b->type->shape[i];
        if (left != DYNAMIC && right != DYNAMIC ? left != right
                                                : size_get_dim(sizes, a, i) != size_get_dim(sizes, b, i))
            return false;
    }
    return true;
}

const struct size_expr *size_get_trip_count(struct size_analysis *sizes, const struct op *loop)
{
    struct job *job = sizes->job;
    const struct size_expr *count = size_from_constant(job, 1);
    struct size_range range;
    uint32_t rank = 0;
    for (; size_get_induction_range(sizes, loop, rank, &range); rank++)
        count = size_multiply(job, count,
                              size_clamp(job, size_ceil_div(job, size_subtract(job, range.upper, range.lower),
                                                            size_clamp(job, range.step))));
    return rank ? count : nullptr;
}

struct call_translation {
    struct size_analysis *sizes;
    const struct op *call;
};

static const struct size_expr *replace_by_call_operand(struct size_substitution *substitution,
                                                       const struct size_atom *atom)
{
    const struct call_translation *translation = substitution->data;
    const struct value *operand = op_get_operand(translation->call, atom->value->index);
    return atom->dim == SIZE_SCALAR ? size_get_integer(translation->sizes, operand)
                                    : size_get_dim(translation->sizes, operand, atom->dim);
}

const struct size_expr *size_translate_to_caller(struct size_analysis *sizes, const struct op *call,
                                                 const struct size_expr *expr)
{
    if (!size_is_known_on_entry(expr))
        return nullptr;
    struct arena *scratch = &sizes->job->scratch;
    struct arena_mark mark = arena_get_mark(scratch);
    struct size_substitution substitution = {.job = sizes->job,
                                             .arena = scratch,
                                             .replace = replace_by_call_operand,
                                             .data = &(struct call_translation){sizes, call}};
    expr = size_substitute(&substitution, expr);
    arena_release(scratch, mark);
    return expr;
}

static void initialize_analysis(struct size_analysis *sizes, struct job *job, struct op *root,
                                struct arena *arena)
{
    sizes->job = job;
    sizes->arena = arena;
    if (job->has_dynamic_shapes)
        size_analyze_functions(sizes, root);
}

static const void *allocate_analysis(struct job *job, struct op *)
{
    return ARENA_NEW(&job->scratch, struct size_analysis);
}

/* Queries extend the tables later, so they are in the cache's arena, and only temporaries are in `scratch`.
 */
struct size_analysis *analysis_get_sizes(struct job *job, struct op *root)
{
    static const struct analysis_def analysis = {ANALYSIS_SIZES, allocate_analysis};
    struct size_analysis *sizes = (struct size_analysis *)analysis_cache_get(job, root, &analysis);
    if (!sizes->job)
        initialize_analysis(sizes, job, root, &job->analyses);
    return sizes;
}

struct size_analysis *size_analysis_create_for_complete_runs(struct job *job, struct op *root)
{
    struct size_analysis *sizes = ARENA_NEW(&job->lists, struct size_analysis);
    sizes->assumes_completion = true;
    initialize_analysis(sizes, job, root, &job->lists);
    return sizes;
}
