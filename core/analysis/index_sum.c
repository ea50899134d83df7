#include "core/analysis/index_sum.h"

/* Deeper arithmetic is opaque, so less is proved about it. */
constexpr uint32_t MAX_EXPRESSION_DEPTH = 24;

static struct index_sum expand_value(struct index_table *table, const struct value *value, uint32_t depth);

bool index_sum_add_scaled(const struct index_sum *a, const struct index_sum *b, int64_t factor,
                          struct index_sum *result)
{
    struct index_sum sum = {.constant = dynamic_add(a->constant, dynamic_mul(b->constant, factor))};
    for (uint32_t i = 0, k = 0; i < a->count || k < b->count;) {
        uint32_t left = i < a->count ? a->terms[i].atom->id : UINT32_MAX;
        uint32_t right = k < b->count ? b->terms[k].atom->id : UINT32_MAX;
        struct index_term term = left <= right ? a->terms[i++] : (struct index_term){b->terms[k].atom, 0};
        if (right <= left)
            term.coefficient = dynamic_add(term.coefficient, dynamic_mul(b->terms[k++].coefficient, factor));
        if (!term.coefficient)
            continue;
        if (term.coefficient == DYNAMIC || sum.count == MAX_INDEX_TERM_COUNT)
            return false;
        assert(!sum.count || sum.terms[sum.count - 1].atom->id < term.atom->id);
        sum.terms[sum.count++] = term;
        sum.time = term.atom->time > sum.time ? term.atom->time : sum.time;
    }
    *result = sum;
    return sum.constant != DYNAMIC;
}

int64_t index_sum_get_difference(const struct index_sum *a, const struct index_sum *b)
{
    struct index_sum difference;
    return index_sum_add_scaled(a, b, -1, &difference) && !difference.count ? difference.constant : DYNAMIC;
}

bool index_sum_equal(const struct index_sum *a, const struct index_sum *b)
{
    return a->constant == b->constant && a->count == b->count &&
           (!a->count || memcmp(a->terms, b->terms, a->count * sizeof *a->terms) == 0);
}

uint64_t index_sum_hash(uint64_t hash, const struct index_sum *sum)
{
    hash = hash_word(hash, sum->constant);
    for (uint32_t i = 0; i < sum->count; i++)
        hash = hash_word(hash_word(hash, sum->terms[i].atom->id), sum->terms[i].coefficient);
    return hash;
}

static const struct index_atom *create_atom(struct index_table *table, struct index_atom atom)
{
    atom.id = table->atom_count++;
    return arena_copy(&table->job->scratch, &atom, sizeof atom);
}

static struct index_sum wrap_atom(const struct index_atom *atom)
{
    return (struct index_sum){.terms = {{atom, 1}}, .count = 1, .time = atom->time};
}

static bool is_same_operation(const void *item, const void *key)
{
    const struct index_atom *a = item, *b = key;
    return a->kind == b->kind && index_sum_equal(a->left, b->left) && index_sum_equal(a->right, b->right);
}

static const struct index_atom *intern_operation(struct index_table *table, enum affine_kind kind,
                                                 const struct index_sum *left, const struct index_sum *right)
{
    struct arena *arena = &table->job->scratch;
    struct index_atom key = {.left = left,
                             .right = right,
                             .kind = kind,
                             .time = left->time > right->time ? left->time : right->time};
    uint64_t hash = index_sum_hash(index_sum_hash(kind, left), right);
    const struct index_atom *atom = set_find(&table->operations, hash, is_same_operation, &key);
    if (!atom) {
        key.left = arena_copy(arena, left, sizeof *left);
        key.right = arena_copy(arena, right, sizeof *right);
        atom = create_atom(table, key);
        set_add(arena, &table->operations, hash, atom);
    }
    return atom;
}

static bool expand_expr(struct index_table *table, const struct affine_expr *expr, const struct op *op,
                        uint32_t depth, struct index_sum *sum)
{
    if (expr->kind == AFFINE_CONSTANT) {
        *sum = (struct index_sum){.constant = expr->value};
        return true;
    }
    if (expr->kind == AFFINE_DIM) {
        *sum = expand_value(table, op_get_operand(op, expr->value), depth + 1);
        return true;
    }
    struct index_sum left, right;
    if (expr->kind == AFFINE_SYMBOL || depth >= MAX_EXPRESSION_DEPTH ||
        !expand_expr(table, expr->left, op, depth + 1, &left) ||
        !expand_expr(table, expr->right, op, depth + 1, &right))
        return false;
    if (expr->kind == AFFINE_ADD)
        return index_sum_add_scaled(&left, &right, 1, sum);
    if (expr->kind == AFFINE_MUL && !right.count)
        return index_sum_add_scaled(&(struct index_sum){}, &left, right.constant, sum);
    if (expr->kind == AFFINE_MUL && !left.count)
        return index_sum_add_scaled(&(struct index_sum){}, &right, left.constant, sum);
    *sum = wrap_atom(intern_operation(table, expr->kind, &left, &right));
    return true;
}

static struct index_sum expand_value(struct index_table *table, const struct value *value, uint32_t depth)
{
    struct index_sum sum = {};
    if (value_get_constant_int(value, &sum.constant))
        return sum;
    const struct index_sum *known = map_get(&table->sums, value->id);
    if (known)
        return *known;
    const struct op *op = value->op;
    const struct affine_expr *expr = op && op->def->get_index_expr && depth < MAX_EXPRESSION_DEPTH
                                         ? op->def->get_index_expr(table->job, op)
                                         : nullptr;
    if (!expr || !expand_expr(table, expr, op, depth, &sum))
        sum = wrap_atom(create_atom(
            table, (struct index_atom){.value = value, .time = table->get_time(value, table->data)}));
    struct arena *arena = &table->job->scratch;
    map_put(arena, &table->sums, value->id, arena_copy(arena, &sum, sizeof sum));
    return sum;
}

struct index_sum index_sum_from_fold_result(struct index_table *table, struct fold_result index)
{
    return index.value ? expand_value(table, index.value, 0) : (struct index_sum){.constant = index.constant};
}

bool index_sum_from_expr(struct index_table *table, const struct affine_expr *expr, const struct op *op,
                         struct index_sum *result)
{
    return expand_expr(table, expr, op, 0, result);
}
