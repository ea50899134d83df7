#include "core/dialects/arith/fold.h"

#include <assert.h>

static uint32_t get_element_width(const struct value *value)
{
    return type_get_element(value->type)->width;
}

/* The evaluator supports widths from 1 to 64 bits, and a splat requires a static shape. */
static bool is_foldable(const struct type *type)
{
    uint32_t width = type_get_element(type)->width;
    return width >= 1 && width <= 64 && !type_is_memref(type) &&
           (!type_is_shaped(type) || type_has_static_shape(type));
}

/* If `value` is a scalar or splat integer constant, stores it sign-extended in `*result`. */
static bool match_constant_int(const struct value *value, int64_t *result)
{
    const struct attr *constant = value_get_constant(value);
    if (constant && constant->kind == ATTR_DENSE)
        constant = attr_get_splat_value(constant);
    if (!constant || constant->kind != ATTR_INTEGER || !is_foldable(value->type))
        return false;
    *result = int_sign_extend(constant->integer, get_element_width(value));
    return true;
}

static bool is_constant_int(const struct value *value, int64_t expected)
{
    int64_t known;
    return match_constant_int(value, &known) && known == int_sign_extend(expected, get_element_width(value));
}

static struct value *build_constant_if_foldable(struct builder *builder, const struct type *type,
                                                int64_t value)
{
    return is_foldable(type) ? build_int_constant(builder, type, value) : nullptr;
}

bool values_are_same(const struct value *a, const struct value *b)
{
    if (a == b)
        return true;
    const struct attr *constant = value_get_constant(a);
    return constant && a->type == b->type && constant == value_get_constant(b);
}

/* If `value` is `def(x, operand)`, or `def(operand, x)` for a commutative op, returns x; otherwise null. */
static struct value *match_other_operand(const struct value *value, const struct op_def *def,
                                         const struct value *operand)
{
    if (!op_is(value->op, def))
        return nullptr;
    struct value *left = op_get_operand(value->op, 0), *right = op_get_operand(value->op, 1);
    if (values_are_same(right, operand))
        return left;
    return op_has_trait(value->op, OP_COMMUTATIVE) && values_are_same(left, operand) ? right : nullptr;
}

struct value *get_negated_condition(const struct value *condition)
{
    for (uint32_t i = 0; op_is(condition->op, &arith_xori_op) && i < 2; i++)
        if (is_constant_int(op_get_operand(condition->op, i), -1))
            return op_get_operand(condition->op, 1 - i);
    return nullptr;
}

/* ---- Binary ops */

static struct value *fold_constants(struct builder *builder, const struct int_semantics *semantics,
                                    const struct type *type, int64_t left, int64_t right)
{
    int64_t result, narrow;
    if (!int_evaluate(semantics->operation, type_get_element(type)->width, left, right, &result))
        return nullptr;
    if (semantics->is_width_independent && (!int_evaluate(semantics->operation, 32, left, right, &narrow) ||
                                            narrow != int_sign_extend(result, 32)))
        return nullptr;
    return build_int_constant(builder, type, result);
}

/* Returns `left` if `right` is the `identity` element, `right` if it is the `absorbing` one, and otherwise
 * null. */
static struct value *fold_identity_or_absorbing(struct value *left, struct value *right, int64_t identity,
                                                int64_t absorbing)
{
    return is_constant_int(right, identity) ? left : is_constant_int(right, absorbing) ? right : nullptr;
}

static struct value *fold_constant_right(struct builder *builder, enum int_operation operation,
                                         struct value *left, struct value *right)
{
    switch (operation) {
    case INT_ADD:
    case INT_SUB:
    case INT_XOR:
    case INT_SHIFT_LEFT:
    case INT_SHIFT_RIGHT_SIGNED:
    case INT_SHIFT_RIGHT_UNSIGNED:
        return is_constant_int(right, 0) ? left : nullptr;
    case INT_MUL:
        return fold_identity_or_absorbing(left, right, 1, 0);
    case INT_AND:
    case INT_MIN_UNSIGNED:
        return fold_identity_or_absorbing(left, right, -1, 0);
    case INT_OR:
    case INT_MAX_UNSIGNED:
        return fold_identity_or_absorbing(left, right, 0, -1);
    case INT_MAX_SIGNED:
    case INT_MIN_SIGNED:
        return nullptr;
    case INT_REM_SIGNED:
    case INT_REM_UNSIGNED:
        return is_constant_int(right, 1) ? build_int_constant(builder, left->type, 0) : nullptr;
    default:
        return is_constant_int(right, 1) ? left : nullptr;
    }
}

static bool is_idempotent(enum int_operation operation)
{
    return operation == INT_AND || operation == INT_OR ||
           (operation >= INT_MAX_SIGNED && operation <= INT_MIN_UNSIGNED);
}

/* Folds the cases in which `left` is `right` or is computed from it, such as (x - y) + y. */
static struct value *fold_related(struct builder *builder, const struct op_def *def, struct value *left,
                                  struct value *right)
{
    enum int_operation operation = ((const struct int_semantics *)def->data)->operation;
    if (is_idempotent(operation) && (left == right || match_other_operand(left, def, right)))
        return left;
    if ((operation == INT_SUB || operation == INT_XOR) && left == right)
        return build_constant_if_foldable(builder, left->type, 0);
    switch (operation) {
    case INT_ADD:
        return match_other_operand(left, &arith_subi_op, right);
    case INT_SUB:
        return match_other_operand(left, &arith_addi_op, right);
    case INT_XOR:
        return get_negated_condition(left) == right ? build_int_constant(builder, left->type, -1)
                                                    : match_other_operand(left, def, right);
    case INT_AND:
    case INT_OR:
        if (get_negated_condition(left) == right)
            return build_int_constant(builder, left->type, operation == INT_AND ? 0 : -1);
        return match_other_operand(left, operation == INT_AND ? &arith_ori_op : &arith_andi_op, right)
                   ? right
                   : nullptr;
    default:
        return nullptr;
    }
}

struct value *fold_int_binary(struct builder *builder, const struct op_def *def, struct value *left,
                              struct value *right)
{
    const struct int_semantics *semantics = def->data;
    int64_t a, b;
    bool left_known = match_constant_int(left, &a), right_known = match_constant_int(right, &b);
    if (left_known && right_known)
        return fold_constants(builder, semantics, left->type, a, b);
    bool commutes = def->traits & OP_COMMUTATIVE;
    struct value *folded = nullptr;
    if (right_known)
        folded = fold_constant_right(builder, semantics->operation, left, right);
    else if (left_known && commutes)
        folded = fold_constant_right(builder, semantics->operation, right, left);
    if (!folded)
        folded = fold_related(builder, def, left, right);
    return folded || !commutes ? folded : fold_related(builder, def, right, left);
}

struct value *build_binary(struct builder *builder, const struct op_def *def, struct value *left,
                           struct value *right)
{
    assert(left->type == right->type);
    struct value *folded =
        def->canonicalize == canonicalize_int_binary ? fold_int_binary(builder, def, left, right) : nullptr;
    return folded ? folded : build_simple_op(builder, def, VALUES(left, right), left->type)->results[0];
}

struct value *build_not(struct builder *builder, struct value *condition)
{
    int64_t known;
    if (value_get_constant_int(condition, &known))
        return build_bool_constant(builder, !known);
    struct value *negated_operand = get_negated_condition(condition);
    if (negated_operand)
        return negated_operand;
    return build_binary(builder, &arith_xori_op, condition, build_int_constant(builder, condition->type, 1));
}

/* In an unreachable block an op may use its own result, so `folded` may be that result. */
static bool replace_if_folded(struct rewriter *rewriter, struct op *op, struct value *folded)
{
    return folded && folded != op->results[0] && rewriter_replace(rewriter, op, folded);
}

/* Moves a constant operand to the right, so that CSE finds equal ops. */
static bool move_constant_right(struct rewriter *rewriter, struct op *op)
{
    struct value *left = op_get_operand(op, 0), *right = op_get_operand(op, 1);
    if (!value_get_constant(left) || value_get_constant(right))
        return false;
    operand_set(&op->operands[0], right);
    operand_set(&op->operands[1], left);
    rewriter_notify_modified(rewriter, op);
    return true;
}

bool canonicalize_int_binary(struct rewriter *rewriter, struct op *op)
{
    struct value *folded =
        fold_int_binary(&rewriter->builder, op->def, op_get_operand(op, 0), op_get_operand(op, 1));
    return replace_if_folded(rewriter, op, folded) ||
           (op_has_trait(op, OP_COMMUTATIVE) && move_constant_right(rewriter, op));
}

bool is_int_binary_speculatable(const struct op *op)
{
    const struct int_semantics *semantics = op->def->data;
    if (semantics->operation < INT_DIV_SIGNED)
        return true;
    int64_t divisor;
    if (!match_constant_int(op_get_operand(op, 1), &divisor))
        return false;
    if (semantics->is_width_independent)
        divisor = int_sign_extend(divisor, 32);
    /* The minimum signed value divided by -1 overflows. */
    return divisor != 0 && divisor != -1;
}

const struct affine_expr *get_int_binary_expr(struct job *job, const struct op *op)
{
    enum int_operation operation = ((const struct int_semantics *)op->def->data)->operation;
    assert(operation <= INT_MUL);
    const struct affine_expr *right = affine_get_dim(job, 1);
    if (operation == INT_SUB)
        right = affine_get_binary(job, AFFINE_MUL, right, affine_get_constant(job, -1));
    return affine_get_binary(job, operation == INT_MUL ? AFFINE_MUL : AFFINE_ADD, affine_get_dim(job, 0),
                             right);
}

/* ---- Comparisons */

struct value *fold_int_compare(struct builder *builder, const struct op_def *def,
                               enum int_predicate predicate, struct value *left, struct value *right)
{
    const struct int_semantics *semantics = def->data;
    int64_t a = 0, b = 0;
    if (!is_foldable(left->type))
        return nullptr;
    if (left == right || (match_constant_int(left, &a) && match_constant_int(right, &b))) {
        bool is_true = int_compare(predicate, get_element_width(left), a, b);
        if (semantics->is_width_independent && is_true != int_compare(predicate, 32, a, b))
            return nullptr;
        return build_int_constant(builder, type_transform_to_bool(builder->job, left->type), is_true);
    }
    bool is_bool = type_get_element(left->type)->classes & TYPES_OF_BOOL;
    return is_bool && predicate <= CMP_NE && is_constant_int(right, predicate == CMP_EQ) ? left : nullptr;
}

static const enum int_predicate swapped_predicates[] = {
    [CMP_EQ] = CMP_EQ,   [CMP_NE] = CMP_NE,   [CMP_SLT] = CMP_SGT, [CMP_SLE] = CMP_SGE, [CMP_SGT] = CMP_SLT,
    [CMP_SGE] = CMP_SLE, [CMP_ULT] = CMP_UGT, [CMP_ULE] = CMP_UGE, [CMP_UGT] = CMP_ULT, [CMP_UGE] = CMP_ULE,
};

bool canonicalize_int_compare(struct rewriter *rewriter, struct op *op)
{
    struct builder *builder = &rewriter->builder;
    const char *name = op->def->attrs[0].name;
    struct attr key = *op_get_attr(op, name);
    enum int_predicate predicate = (enum int_predicate)key.integer;
    if (replace_if_folded(
            rewriter, op,
            fold_int_compare(builder, op->def, predicate, op_get_operand(op, 0), op_get_operand(op, 1))))
        return true;
    if (!move_constant_right(rewriter, op))
        return false;
    key.integer = swapped_predicates[predicate];
    op_set_attr(builder->job, op, name, attr_intern(builder->job, &key));
    return true;
}

/* ---- Casts */

bool canonicalize_int_cast(struct rewriter *rewriter, struct op *op)
{
    const struct int_semantics *semantics = op->def->data;
    struct value *source = op_get_operand(op, 0), *result = op->results[0];
    int64_t known;
    if (match_constant_int(source, &known) && is_foldable(result->type)) {
        if (semantics->is_width_independent && (known < 0 || known > INT32_MAX))
            return false;
        if (!type_matches(type_get_element(result->type), TYPES_OF_SIGNLESS | TYPES_OF_INDEX))
            return false;
        if (semantics->zero_extends)
            known = (int64_t)int_zero_extend(known, get_element_width(source));
        return rewriter_replace(rewriter, op, build_int_constant(&rewriter->builder, result->type, known));
    }
    /* Folds a round trip through a type that is at least as wide. */
    struct op *inner = source->op;
    if (semantics->is_width_independent || !inner || inner->def->canonicalize != canonicalize_int_cast ||
        ((const struct int_semantics *)inner->def->data)->is_width_independent)
        return false;
    struct value *original = op_get_operand(inner, 0);
    return original->type == result->type && get_element_width(source) >= get_element_width(result) &&
           replace_if_folded(rewriter, op, original);
}

/* ---- Select */

/* select(a == b, a, b) is b, and select(a != b, a, b) is a. */
static struct value *fold_select_of_compared(const struct op *compare, struct value *if_true,
                                             struct value *if_false)
{
    struct value *left = op_get_operand(compare, 0), *right = op_get_operand(compare, 1);
    if (!(left == if_true && right == if_false) && !(left == if_false && right == if_true))
        return nullptr;
    int64_t predicate = op_get_attr(compare, "predicate")->integer;
    return predicate == CMP_EQ ? if_false : predicate == CMP_NE ? if_true : nullptr;
}

struct value *fold_select(struct builder *builder, struct value *condition, struct value *if_true,
                          struct value *if_false)
{
    int64_t known;
    if (match_constant_int(condition, &known))
        return known ? if_true : if_false;
    if (values_are_same(if_true, if_false))
        return if_true;
    if (condition->type == if_true->type) {
        if ((if_true == condition || is_constant_int(if_true, 1)) &&
            (if_false == condition || is_constant_int(if_false, 0)))
            return condition;
        if (is_constant_int(if_true, 0) && is_constant_int(if_false, 1))
            return build_not(builder, condition);
    }
    return op_is(condition->op, &arith_cmpi_op) ? fold_select_of_compared(condition->op, if_true, if_false)
                                                : nullptr;
}

bool canonicalize_select(struct rewriter *rewriter, struct op *op)
{
    struct value *condition = op_get_operand(op, 0), *if_true = op_get_operand(op, 1),
                 *if_false = op_get_operand(op, 2);
    if (replace_if_folded(rewriter, op, fold_select(&rewriter->builder, condition, if_true, if_false)))
        return true;
    struct value *negated_operand = get_negated_condition(condition);
    if (negated_operand && negated_operand != condition) {
        rewriter_set_operand(rewriter, &op->operands[0], negated_operand);
        operand_set(&op->operands[1], if_false);
        operand_set(&op->operands[2], if_true);
        return true;
    }
    for (uint32_t index = 1; index <= 2; index++) {
        struct op *inner = op_get_operand(op, index)->op;
        if (op_is(inner, op->def) && inner != op && op_get_operand(inner, 0) == condition) {
            rewriter_set_operand(rewriter, &op->operands[index], op_get_operand(inner, index));
            return true;
        }
    }
    return false;
}
