/* The equalities that an op requires of its operands' shapes, and the unification of a function's inputs. */
#include "core/analysis/sizes/state.h"
#include "core/ir/shape_interface.h"
#include "core/ir/symbols.h"

/* The number of inputs of one function that may be bound to more than an input or a constant. It limits the
 * recursion of size_apply_bindings(). */
constexpr uint32_t MAX_COMPOUND_BINDING_COUNT = 16;

/* ---- Collection */

static void add_equality(struct size_analysis *sizes, size_constraint_vec *constraints,
                         const struct size_expr *left, const struct size_expr *right)
{
    if (left != right && size_is_known_on_entry(left) && size_is_known_on_entry(right))
        VEC_PUSH(sizes->arena, constraints, (struct size_constraint){left, right});
}

static void add_nonnegative(struct size_analysis *sizes, size_constraint_vec *constraints,
                            const struct size_expr *expr)
{
    const struct size_atom *atom = size_get_atom(expr);
    if (atom && atom->kind == SIZE_INPUT && !atom->properties.is_nonnegative)
        VEC_PUSH(sizes->arena, constraints, (struct size_constraint){expr, nullptr});
}

static bool is_ranked(const struct value *value)
{
    return (type_is_tensor(value->type) || type_is_memref(value->type)) && !value->type->unranked;
}

/* The dimensions that one loop indexes directly are equal. */
static void collect_loop_constraints(struct size_analysis *sizes, const struct op *op,
                                     size_constraint_vec *constraints)
{
    const struct affine_map *const *maps = op->def->shape->get_indexing_maps(sizes->job, op);
    const struct size_expr **extents =
        ARENA_ARRAY(&sizes->job->scratch, const struct size_expr *, maps[0]->dim_count);
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const struct value *operand = op_get_operand(op, i);
        if (!is_ranked(operand))
            continue;
        const struct size_expr *const *slots =
            size_tracks_type(operand->type) ? size_get_slots(sizes, operand) : nullptr;
        for (uint32_t dim = 0; dim < maps[i]->result_count; dim++) {
            if (maps[i]->results[dim]->kind != AFFINE_DIM)
                continue;
            const struct size_expr **extent = &extents[maps[i]->results[dim]->value];
            const struct size_expr *size = slots ? slots[dim] : size_get_dim(sizes, operand, dim);
            if (size_is_known_on_entry(*extent))
                add_equality(sizes, constraints, *extent, size);
            else
                *extent = size;
        }
    }
}

/* The ranked operands agree in every dimension but `free_dim`. */
static void collect_same_shape_constraints(struct size_analysis *sizes, const struct op *op, int64_t free_dim,
                                           size_constraint_vec *constraints)
{
    const struct value *first = nullptr;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const struct value *operand = op_get_operand(op, i);
        if (!is_ranked(operand))
            continue;
        first = first ? first : operand;
        for (uint32_t dim = 0; first->type->rank == operand->type->rank && dim < first->type->rank; dim++)
            if (dim != free_dim)
                add_equality(sizes, constraints, size_get_dim(sizes, first, dim),
                             size_get_dim(sizes, operand, dim));
    }
}

static void collect_call_constraints(struct size_analysis *sizes, const struct op *call,
                                     size_constraint_vec *constraints)
{
    const struct op *function = call_get_callee(sizes->job, call);
    const struct function_sizes *callee = function ? map_get(&sizes->functions, function->id) : nullptr;
    for (uint32_t i = 0; callee && i < callee->constraints.count; i++) {
        struct size_constraint constraint = callee->constraints.items[i];
        const struct size_expr *left = size_translate_to_caller(sizes, call, constraint.left);
        if (constraint.right)
            add_equality(sizes, constraints, left, size_translate_to_caller(sizes, call, constraint.right));
        else
            add_nonnegative(sizes, constraints, left);
    }
}

void size_collect_constraints(struct size_analysis *sizes, const struct op *op,
                              size_constraint_vec *constraints)
{
    bool has_dynamic_operand = false;
    for (uint32_t i = 0; i < op->operand_count && !has_dynamic_operand; i++)
        has_dynamic_operand =
            is_ranked(op_get_operand(op, i)) && size_tracks_type(op_get_operand(op, i)->type);
    struct arena_mark mark = arena_get_mark(&sizes->job->scratch);
    bool is_structured = op->def->shape && op->def->shape->get_indexing_maps;
    enum size_rule rule = has_dynamic_operand && !is_structured ? size_get_rule(sizes, op)->rule : RULE_NONE;
    if (op_has_trait(op, OP_CALL))
        collect_call_constraints(sizes, op, constraints);
    else if (has_dynamic_operand && is_structured)
        collect_loop_constraints(sizes, op, constraints);
    else if (rule == RULE_CONCAT)
        collect_same_shape_constraints(sizes, op, op_get_attr(op, "dim")->integer, constraints);
    else if (has_dynamic_operand && op_has_trait(op, OP_COPY | OP_ELEMENTWISE) && rule != RULE_SELECT)
        collect_same_shape_constraints(sizes, op, -1, constraints);
    arena_release(&sizes->job->scratch, mark);

    for (uint32_t i = 0; i < op->result_count; i++)
        for (uint32_t dim = 0; is_ranked(op->results[i]) && dim < op->results[i]->type->rank; dim++)
            if (op->results[i]->type->shape[dim] == DYNAMIC)
                add_nonnegative(sizes, constraints, size_get_dim(sizes, op->results[i], dim));
}

/* ---- Unification */

static const struct size_atom *get_input(const struct size_expr *expr)
{
    const struct size_atom *atom = size_get_atom(expr);
    return atom && atom->kind == SIZE_INPUT ? atom : nullptr;
}

/* Follows the chain of inputs from `atom`, and halves it. */
static const struct size_expr *replace_by_binding(struct size_substitution *substitution,
                                                  const struct size_atom *atom)
{
    struct size_analysis *sizes = substitution->data;
    for (;;) {
        const struct size_expr *binding = map_get(&sizes->bindings, atom->id);
        if (!binding)
            return size_from_atom(sizes->job, atom);
        const struct size_atom *next = get_input(binding);
        if (!next)
            return size_substitute(substitution, binding);
        const struct size_expr *next_binding = map_get(&sizes->bindings, next->id);
        if (next_binding)
            map_put(sizes->arena, &sizes->bindings, atom->id, next_binding);
        atom = next;
    }
}

const struct size_expr *size_apply_bindings(struct size_analysis *sizes, const struct size_expr *expr)
{
    struct arena *scratch = &sizes->job->scratch;
    struct arena_mark mark = arena_get_mark(scratch);
    struct size_substitution substitution = {
        .job = sizes->job, .arena = scratch, .replace = replace_by_binding, .data = sizes};
    const struct size_expr *result = size_substitute(&substitution, expr);
    arena_release(scratch, mark);
    return result ? result : expr;
}

static bool mentions_input(const struct size_expr *expr, const struct size_atom *input)
{
    for (uint32_t i = 0; i < expr->term_count; i++)
        for (uint32_t k = 0; k < expr->terms[i].monomial->degree; k++)
            if (expr->terms[i].monomial->atoms[k] == input)
                return true;
    return false;
}

/* Whether `a` is the better representative: it is known to be nonnegative, or else it is the earlier one. */
static bool is_preferred(const struct size_atom *a, const struct size_atom *b)
{
    if (a->properties.is_nonnegative != b->properties.is_nonnegative)
        return a->properties.is_nonnegative;
    return a->value->index != b->value->index ? a->value->index < b->value->index : a->dim < b->dim;
}

/* Whether `expr` is a polynomial in unbound inputs. */
static bool is_resolved(const struct size_analysis *sizes, const struct size_expr *expr)
{
    for (uint32_t i = 0; i < expr->term_count; i++)
        for (uint32_t k = 0; k < expr->terms[i].monomial->degree; k++)
            if (map_get(&sizes->bindings, expr->terms[i].monomial->atoms[k]->id))
                return false;
    return !expr->properties.depth;
}

static bool bind_input(struct size_analysis *sizes, const struct size_atom *input,
                       const struct size_expr *binding)
{
    if (!input || !is_resolved(sizes, binding) || mentions_input(binding, input) ||
        map_get(&sizes->bindings, input->id))
        return false;
    if (binding->term_count && !get_input(binding) &&
        (!binding->properties.is_nonnegative || ++sizes->compound_binding_count > MAX_COMPOUND_BINDING_COUNT))
        return false;
    map_put(sizes->arena, &sizes->bindings, input->id, binding);
    return true;
}

static bool unify_constraint(struct size_analysis *sizes, struct size_constraint constraint)
{
    const struct size_expr *left = size_apply_bindings(sizes, constraint.left);
    const struct size_atom *left_input = get_input(left);
    if (!constraint.right) {
        if (!left_input || left_input->properties.is_nonnegative)
            return false;
        struct size_atom key = *left_input;
        key.properties.is_nonnegative = true;
        return bind_input(sizes, left_input, size_from_atom(sizes->job, &key));
    }
    const struct size_expr *right = size_apply_bindings(sizes, constraint.right);
    const struct size_atom *right_input = get_input(right);
    if (!left_input || (right_input && is_preferred(left_input, right_input)))
        return bind_input(sizes, right_input, left);
    return bind_input(sizes, left_input, right);
}

void size_unify_inputs(struct size_analysis *sizes, size_constraint_vec *constraints)
{
    uint32_t count = 0;
    sizes->compound_binding_count = 0;
    for (uint32_t i = 0; i < constraints->count; i++)
        if (unify_constraint(sizes, constraints->items[i]))
            constraints->items[count++] = constraints->items[i];
    constraints->count = count;
}
