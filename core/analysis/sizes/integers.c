/* The values of indices and integers. The table stores a narrow integer modulo 2^width, where addition and
 * multiplication are exact; an op that needs its signed or unsigned value reduces it first. */
#include "core/analysis/sizes/state.h"
#include "core/ir/dense.h"
#include "core/ir/effects.h"
#include "core/ir/shape_interface.h"

/* Larger coefficients indicate a hash, which wraps on purpose, and not a size. */
constexpr int64_t MAX_NARROW_COEFFICIENT = 1 << 16;
constexpr int64_t MAX_SCALAR_COEFFICIENT = 1 << 30;
/* The number of ops to search for the definition of an element. */
constexpr uint32_t MAX_ELEMENT_SEARCH_LENGTH = 64;

static uint32_t get_width(const struct value *integer)
{
    return integer->type->kind == TYPE_INDEX ? 64 : integer->type->width;
}

static bool has_coefficient_above(const struct size_expr *expr, int64_t limit)
{
    for (uint32_t i = 0; i < expr->term_count; i++)
        if (expr->terms[i].coefficient > limit || expr->terms[i].coefficient < -limit)
            return true;
    return false;
}

/* Whether `expr` is taken to be in the signed range of `width` bits. */
static bool fits_width(const struct size_expr *expr, uint32_t width)
{
    const struct size_atom *atom = size_get_atom(expr);
    if (width >= 64 || (atom && atom->value && atom->dim == SIZE_SCALAR))
        return width >= 64 || get_width(atom->value) <= width;
    return width >= 32 && expr->term_count && !expr->properties.has_scalar &&
           !has_coefficient_above(expr, MAX_NARROW_COEFFICIENT) && expr->constant <= MAX_NARROW_COEFFICIENT &&
           expr->constant >= -MAX_NARROW_COEFFICIENT;
}

static const struct size_expr *get_residue(struct size_analysis *sizes, const struct value *integer)
{
    return size_get_slots(sizes, integer)[0];
}

const struct size_expr *size_get_integer(struct size_analysis *sizes, const struct value *integer)
{
    struct job *job = sizes->job;
    const struct size_expr *expr = get_residue(sizes, integer);
    uint32_t width = get_width(integer);
    if (!expr || fits_width(expr, width))
        return expr;
    int64_t half = width && width < 63 ? INT64_C(1) << (width - 1) : DYNAMIC;
    expr = size_mod(job, size_add_constant(job, expr, half), size_from_constant(job, dynamic_mul(half, 2)));
    expr = size_add_constant(job, expr, dynamic_mul(half, -1));
    return expr ? expr : size_create_unknown(sizes, integer, 0, SIZE_NOT_MODELLED, nullptr, nullptr);
}

/* Null for an unsigned value that may be 2^63 or more. */
static const struct size_expr *get_extended(struct size_analysis *sizes, const struct value *integer,
                                            bool is_unsigned)
{
    const struct size_expr *expr = size_get_integer(sizes, integer);
    if (!is_unsigned || size_is_nonnegative(sizes->job, expr))
        return expr;
    uint32_t width = get_width(integer);
    return width < 63 ? size_mod(sizes->job, get_residue(sizes, integer),
                                 size_from_constant(sizes->job, INT64_C(1) << width))
                      : nullptr;
}

/* ---- Affine expressions */

/* The dimensions, and then the symbols, are the operands of `op` from `first_operand` on. */
static const struct size_expr *convert_affine(struct size_analysis *sizes, const struct affine_expr *expr,
                                              const struct op *op, uint32_t first_operand, uint32_t dim_count)
{
    static const struct size_expr *(*const operations[])(struct job *, const struct size_expr *,
                                                         const struct size_expr *) = {
        [AFFINE_ADD] = size_add,
        [AFFINE_MUL] = size_multiply,
        [AFFINE_MOD] = size_mod,
        [AFFINE_FLOOR_DIV] = size_floor_div,
        [AFFINE_CEIL_DIV] = size_ceil_div};
    if (expr->kind == AFFINE_CONSTANT)
        return size_from_constant(sizes->job, expr->value);
    if (expr->kind == AFFINE_DIM || expr->kind == AFFINE_SYMBOL)
        return size_get_integer(sizes, op_get_operand(op, first_operand + expr->value +
                                                              (expr->kind == AFFINE_SYMBOL ? dim_count : 0)));
    if (expr->depth > MAX_SIZE_TERM_COUNT)
        return nullptr;
    const struct size_expr *left = convert_affine(sizes, expr->left, op, first_operand, dim_count);
    const struct size_expr *right = convert_affine(sizes, expr->right, op, first_operand, dim_count);
    return operations[expr->kind](sizes->job, left,
                                  expr->kind <= AFFINE_MUL ? right : size_clamp(sizes->job, right));
}

static const struct size_expr *convert_extremum(struct size_analysis *sizes, struct index_extremum extremum,
                                                const struct op *op, uint32_t first_operand,
                                                uint32_t dim_count)
{
    const struct size_expr *result = nullptr;
    for (uint32_t i = 0; i < extremum.count; i++) {
        const struct size_expr *candidate =
            convert_affine(sizes, extremum.candidates[i], op, first_operand, dim_count);
        result = !i ? candidate : (extremum.is_maximum ? size_max : size_min)(sizes->job, result, candidate);
    }
    return result;
}

/* ---- Arithmetic */

/* Division that rounds toward zero. */
static const struct size_expr *divide_truncating(struct job *job, const struct size_expr *a,
                                                 const struct size_expr *b)
{
    if (size_is_nonnegative(job, a))
        return size_floor_div(job, a, b);
    const struct size_expr *positive = size_floor_div(job, size_clamp(job, a), b);
    return size_subtract(job, positive, size_floor_div(job, size_clamp(job, size_scale(job, a, -1)), b));
}

static const struct size_expr *get_power_of_two(struct job *job, const struct size_expr *exponent)
{
    int64_t count = size_get_constant(exponent);
    return count >= 0 && count < 63 ? size_from_constant(job, INT64_C(1) << count) : nullptr;
}

/* A mask of the low bits is a remainder, and one of the high bits rounds down. */
static const struct size_expr *apply_mask(struct job *job, const struct size_expr *a,
                                          const struct size_expr *b)
{
    int64_t mask = size_get_constant(b);
    if (mask == DYNAMIC || mask == INT64_MAX)
        return nullptr;
    int64_t modulus = mask < 0 ? -mask : mask + 1;
    if (modulus & (modulus - 1))
        return nullptr;
    const struct size_expr *divisor = size_from_constant(job, modulus);
    return mask < 0 ? size_scale(job, size_floor_div(job, a, divisor), modulus) : size_mod(job, a, divisor);
}

static const struct size_expr *compute_binary(struct size_analysis *sizes, const struct op *op,
                                              const struct op_size_rule *rule)
{
    struct job *job = sizes->job;
    const struct value *left = op_get_operand(op, 0), *right = op_get_operand(op, 1);
    bool is_modular = rule->rule <= RULE_SHIFT_LEFT;
    const struct size_expr *a =
        is_modular ? get_residue(sizes, left) : get_extended(sizes, left, rule->is_unsigned);
    const struct size_expr *b =
        is_modular ? get_residue(sizes, right) : get_extended(sizes, right, rule->is_unsigned);
    switch (rule->rule) {
    case RULE_ADD:
        return size_add(job, a, b);
    case RULE_SUBTRACT:
        return size_subtract(job, a, b);
    case RULE_MULTIPLY:
        return size_multiply(job, a, b);
    case RULE_SHIFT_LEFT:
        return size_multiply(job, a, get_power_of_two(job, b));
    case RULE_SHIFT_RIGHT:
        return size_floor_div(job, a, get_power_of_two(job, b));
    case RULE_AND:
        return apply_mask(job, a, b);
    case RULE_DIVIDE:
        return divide_truncating(job, a, b);
    case RULE_FLOOR_DIVIDE:
        return size_floor_div(job, a, b);
    case RULE_CEIL_DIVIDE:
        return size_ceil_div(job, a, b);
    case RULE_REMAINDER:
        if (size_is_nonnegative(job, a))
            return size_mod(job, a, b);
        return size_subtract(job, a, size_multiply(job, b, divide_truncating(job, a, b)));
    case RULE_MIN:
        return size_min(job, a, b);
    default:
        return size_max(job, a, b);
    }
}

/* Recognizes a condition that is constant, and a minimum or maximum. */
static const struct size_expr *compute_select(struct size_analysis *sizes, const struct op *op)
{
    enum { EQ, NE, SLT, SLE, SGT, SGE, ULT, ULE, UGT, UGE };
    struct job *job = sizes->job;
    const struct size_expr *if_true = size_get_integer(sizes, op_get_operand(op, 1));
    const struct size_expr *if_false = size_get_integer(sizes, op_get_operand(op, 2));
    const struct op *compare = op_get_operand(op, 0)->op;
    if (!compare || size_get_rule(sizes, compare)->rule != RULE_COMPARE ||
        !size_tracks_type(op_get_operand(compare, 0)->type))
        return size_join(sizes, op->results[0], 0, if_true, if_false);
    int64_t predicate = op_get_attr(compare, compare->def->attrs[0].name)->integer;
    bool is_unsigned = predicate >= ULT;
    predicate -= is_unsigned ? ULT - SLT : 0;
    bool is_reversed = predicate >= SGT;
    const struct size_expr *a = get_extended(sizes, op_get_operand(compare, is_reversed), is_unsigned);
    const struct size_expr *b = get_extended(sizes, op_get_operand(compare, !is_reversed), is_unsigned);
    const struct size_expr *gap = size_subtract(job, b, a), *change = size_subtract(job, if_true, if_false);
    if (gap && change && predicate <= NE) {
        /* Where a == b, both results are equal, so the result for a != b always applies. */
        if (change == gap || change == size_scale(job, gap, -1) ||
            size_is_nonnegative(job, size_add_constant(job, gap, -1)) ||
            size_is_at_most(job, gap, size_from_constant(job, -1)))
            return predicate == EQ ? if_false : if_true;
        if (size_get_constant(gap) == 0)
            return predicate == EQ ? if_true : if_false;
    } else if (gap && change) {
        int64_t least_gap = predicate == SLT || predicate == SGT;
        if (size_is_at_most(job, size_from_constant(job, least_gap), gap))
            return if_true;
        if (size_is_at_most(job, gap, size_from_constant(job, least_gap - 1)))
            return if_false;
        if (change == gap || change == size_scale(job, gap, -1))
            return (change == gap ? size_max : size_min)(job, if_true, if_false);
    }
    return size_join(sizes, op->results[0], 0, if_true, if_false);
}

/* ---- Elements of shape tensors */

/* The constant index of an access to a 0-D or 1-D value, whose indices start at `first_operand`. */
static int64_t get_access_index(struct size_analysis *sizes, const struct op *op, uint32_t first_operand)
{
    if (op->operand_count != first_operand + 1)
        return op->operand_count == first_operand ? 0 : DYNAMIC;
    return size_get_constant(size_get_integer(sizes, op_get_operand(op, first_operand)));
}

/* Whether `buffer` is an allocation that only stores in `block` can write. */
static bool is_written_only_by_stores(struct size_analysis *sizes, const struct value *buffer,
                                      const struct block *block)
{
    enum buffer_source source = buffer->op ? result_get_buffer_source(buffer) : BUFFER_UNKNOWN;
    uint32_t use_count = 0;
    FOR_EACH_USE (use, buffer) {
        enum size_rule rule = size_get_rule(sizes, use->op)->rule;
        bool is_shape_or_destination = operand_get_index(use) == 1;
        bool is_allowed = rule == RULE_STORE_ELEMENT ? is_shape_or_destination && use->op->block == block
                          : rule == RULE_RESHAPE
                              ? is_shape_or_destination
                              : rule == RULE_READ_ELEMENT || operand_get_effects(use) == EFFECT_FREE;
        if (!is_allowed || ++use_count > MAX_ELEMENT_SEARCH_LENGTH)
            return false;
    }
    return source == BUFFER_HEAP || source == BUFFER_STACK;
}

static const struct size_expr *find_stored_element(struct size_analysis *sizes, const struct value *buffer,
                                                   int64_t index, const struct op *reader)
{
    bool is_private = is_written_only_by_stores(sizes, buffer, reader->block);
    const struct op *op = reader->previous;
    for (uint32_t i = 0; op && i < MAX_ELEMENT_SEARCH_LENGTH; i++, op = op->previous) {
        if (size_get_rule(sizes, op)->rule == RULE_STORE_ELEMENT && op_get_operand(op, 1) == buffer) {
            int64_t stored_index = get_access_index(sizes, op, 2);
            if (stored_index == index || stored_index == DYNAMIC)
                return stored_index == index ? size_get_integer(sizes, op_get_operand(op, 0)) : nullptr;
        } else if (!is_private &&
                   (op->region_count || (op_get_own_effects(op) & (OP_WRITES | OP_HAS_OBSERVABLE_EFFECT)))) {
            return nullptr;
        }
    }
    return nullptr;
}

const struct size_expr *size_get_element(struct size_analysis *sizes, const struct value *shaped,
                                         int64_t index, const struct op *reader)
{
    if (index < 0 || !size_tracks_type(shaped->type->element))
        return nullptr;
    if (type_is_memref(shaped->type))
        return find_stored_element(sizes, shaped, index, reader);
    for (uint32_t i = 0; shaped->op && i < MAX_ELEMENT_SEARCH_LENGTH; i++) {
        const struct op *op = shaped->op;
        const struct attr *constant = value_get_constant(shaped);
        if (constant && constant->kind == ATTR_DENSE && index < type_get_element_count(constant->type))
            return size_from_constant(sizes->job, dense_get_integer(constant, index));
        enum size_rule rule = size_get_rule(sizes, op)->rule;
        if (rule == RULE_FROM_ELEMENTS)
            return index < op->operand_count ? size_get_integer(sizes, op_get_operand(op, index)) : nullptr;
        int64_t inserted_index = rule == RULE_INSERT_ELEMENT ? get_access_index(sizes, op, 2) : DYNAMIC;
        if (inserted_index == index)
            return size_get_integer(sizes, op_get_operand(op, 0));
        if (inserted_index == DYNAMIC && !op_has_shape_kind(op, SHAPE_OP_CAST))
            return nullptr;
        shaped = op_get_operand(op, rule == RULE_INSERT_ELEMENT);
    }
    return nullptr;
}

/* ---- Ops */

static const struct size_expr *get_dim_if_ranked(struct size_analysis *sizes, const struct value *shaped,
                                                 int64_t dim)
{
    return !shaped->type->unranked && dim >= 0 && dim < shaped->type->rank ? size_get_dim(sizes, shaped, dim)
                                                                           : nullptr;
}

static const struct size_expr *apply_rule(struct size_analysis *sizes, const struct value *integer)
{
    const struct op *op = integer->op;
    const struct op_size_rule *rule = size_get_rule(sizes, op);
    if (rule->rule >= RULE_ADD && rule->rule <= RULE_MAX)
        return compute_binary(sizes, op, rule);
    switch (rule->rule) {
    case RULE_INTEGER_CAST:
        if (!size_tracks_type(op_get_operand(op, 0)->type))
            return nullptr;
        return get_width(integer) <= get_width(op_get_operand(op, 0))
                   ? get_residue(sizes, op_get_operand(op, 0))
                   : get_extended(sizes, op_get_operand(op, 0), rule->is_unsigned);
    case RULE_SELECT:
        return compute_select(sizes, op);
    case RULE_READ_ELEMENT:
        return size_get_element(sizes, op_get_operand(op, 0), get_access_index(sizes, op, 1), op);
    case RULE_STRIDED_METADATA:
        return get_dim_if_ranked(sizes, op_get_operand(op, 0), (int64_t)integer->index - 2);
    default:
        break;
    }
    if (op_has_shape_kind(op, SHAPE_OP_DIM))
        return get_dim_if_ranked(sizes, op_get_operand(op, 0), get_access_index(sizes, op, 1));
    if (op->def->get_extremum)
        return convert_extremum(sizes, op->def->get_extremum(sizes->job, op), op, 0, 0);
    const struct affine_expr *expr =
        op->def->get_index_expr ? op->def->get_index_expr(sizes->job, op) : nullptr;
    return expr ? convert_affine(sizes, expr, op, 0, 0) : nullptr;
}

const struct size_expr *size_compute_integer(struct size_analysis *sizes, const struct value *integer)
{
    int64_t constant;
    if (!size_tracks_type(integer->type))
        return nullptr;
    if (value_get_constant_int(integer, &constant))
        return size_from_constant(sizes->job, constant);
    const struct size_expr *expr = apply_rule(sizes, integer);
    return expr && expr->properties.has_scalar && has_coefficient_above(expr, MAX_SCALAR_COEFFICIENT)
               ? nullptr
               : expr;
}

/* ---- Loops */

static const struct size_expr *get_affine_bound(struct size_analysis *sizes, const struct op *loop,
                                                bool is_upper)
{
    const struct affine_map *map = op_get_attr(loop, is_upper ? "upperBoundMap" : "lowerBoundMap")->map;
    return convert_extremum(sizes, (struct index_extremum){map->results, map->result_count, !is_upper}, loop,
                            op_get_operand_group(loop, is_upper).first, map->dim_count);
}

/* Operand group `group` has the lower bounds, the upper bounds or the steps. */
static const struct size_expr *get_scf_bound(struct size_analysis *sizes, const struct op *loop,
                                             uint32_t group, uint32_t index)
{
    static const char *const forall_attr_names[] = {"staticLowerBound", "staticUpperBound", "staticStep"};
    uint32_t first = op_get_operand_group(loop, group).first;
    if (size_get_rule(sizes, loop)->rule == RULE_SCF_FORALL)
        return size_get_fold_result(
            sizes,
            op_get_fold_results(sizes->job, loop, op_get_attr(loop, forall_attr_names[group]), first)[index]);
    const struct size_expr *bound = size_get_integer(sizes, op_get_operand(loop, first + index));
    return !op_get_attr(loop, "unsignedCmp") || size_is_nonnegative(sizes->job, bound) ? bound : nullptr;
}

bool size_get_induction_range(struct size_analysis *sizes, const struct op *loop, uint32_t index,
                              struct size_range *range)
{
    enum size_rule rule = size_get_rule(sizes, loop)->rule;
    if (rule < RULE_SCF_FOR ||
        index >= op_get_body(loop)->argument_count - (rule == RULE_SCF_PARALLEL ? 0 : loop->result_count))
        return false;
    if (rule == RULE_AFFINE_FOR) {
        range->lower = get_affine_bound(sizes, loop, false);
        range->upper = get_affine_bound(sizes, loop, true);
        range->step = size_from_constant(sizes->job, op_get_attr(loop, "step")->integer);
    } else {
        range->lower = get_scf_bound(sizes, loop, 0, index);
        range->upper = get_scf_bound(sizes, loop, 1, index);
        range->step = get_scf_bound(sizes, loop, 2, index);
    }
    return true;
}
