/* Expressions are simplified as they are built, by the same local rules as MLIR's: constants fold and move to
 * the right, like terms merge, and divisions distribute where a divisor is known. */
#include "core/ir/affine.h"

#include "core/ir/job.h"

#include <stdckdint.h>

static uint64_t get_magnitude(int64_t value)
{
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

static uint64_t compute_gcd(uint64_t a, uint64_t b)
{
    while (b) {
        uint64_t remainder = a % b;
        a = b;
        b = remainder;
    }
    return a;
}

static bool is_constant(const struct affine_expr *expr)
{
    return expr->kind == AFFINE_CONSTANT;
}

/* `divisor` is not 0. */
static bool is_multiple(const struct affine_expr *expr, int64_t divisor)
{
    return expr->divisor % get_magnitude(divisor) == 0;
}

static uint64_t compute_known_divisor(const struct affine_expr *expr)
{
    const struct affine_expr *left = expr->left, *right = expr->right;
    uint64_t product;
    switch (expr->kind) {
    case AFFINE_CONSTANT:
        return get_magnitude(expr->value);
    case AFFINE_ADD:
    case AFFINE_MOD:
        return compute_gcd(left->divisor, right->divisor);
    case AFFINE_MUL:
        return ckd_mul(&product, left->divisor, right->divisor) ? 1 : product;
    case AFFINE_FLOOR_DIV:
    case AFFINE_CEIL_DIV:
        if (is_constant(right) && right->value && is_multiple(left, right->value))
            return left->divisor / get_magnitude(right->value);
        return 1;
    default:
        return 1;
    }
}

static bool expr_equals(const void *item, const void *key)
{
    const struct affine_expr *a = item, *b = key;
    return a->kind == b->kind && a->value == b->value && a->left == b->left && a->right == b->right;
}

static const struct affine_expr *intern_expr(struct job *job, struct affine_expr key)
{
    uint64_t hash = hash_word((uint64_t)key.kind << 56, (uint64_t)key.value);
    hash = hash_pointer(hash_pointer(hash, key.left), key.right);
    const struct affine_expr *interned = set_find(&job->affine_exprs, hash, expr_equals, &key);
    if (interned)
        return interned;
    key.has_dims = key.kind == AFFINE_DIM;
    if (key.kind < AFFINE_CONSTANT) {
        key.depth = 1 + (key.left->depth > key.right->depth ? key.left->depth : key.right->depth);
        key.has_dims = key.left->has_dims || key.right->has_dims;
    }
    key.divisor = compute_known_divisor(&key);
    const struct affine_expr *expr = arena_copy(&job->arena, &key, sizeof key);
    set_add(&job->arena, &job->affine_exprs, hash, expr);
    return expr;
}

const struct affine_expr *affine_get_constant(struct job *job, int64_t value)
{
    return intern_expr(job, (struct affine_expr){.kind = AFFINE_CONSTANT, .value = value});
}

const struct affine_expr *affine_get_dim(struct job *job, uint32_t index)
{
    struct affine_expr key = {.kind = AFFINE_DIM, .value = index};
    if (index >= COUNT_OF(job->cached_dim_exprs))
        return intern_expr(job, key);
    if (!job->cached_dim_exprs[index])
        job->cached_dim_exprs[index] = intern_expr(job, key);
    return job->cached_dim_exprs[index];
}

const struct affine_expr *affine_get_symbol(struct job *job, uint32_t index)
{
    return intern_expr(job, (struct affine_expr){.kind = AFFINE_SYMBOL, .value = index});
}

/* False on overflow, division by zero, or a modulus that is not positive. */
static bool fold_constants(enum affine_kind kind, int64_t a, int64_t b, int64_t *result)
{
    if (kind == AFFINE_ADD)
        return !ckd_add(result, a, b);
    if (kind == AFFINE_MUL)
        return !ckd_mul(result, a, b);
    if (b == 0 || (b < 0 && kind == AFFINE_MOD) || (a == INT64_MIN && b == -1))
        return false;
    int64_t quotient = a / b, remainder = a % b;
    bool negative = (a < 0) != (b < 0);
    if (kind == AFFINE_MOD)
        *result = remainder < 0 ? remainder + b : remainder;
    else if (kind == AFFINE_FLOOR_DIV)
        *result = quotient - (remainder && negative);
    else
        *result = quotient + (remainder && !negative);
    return true;
}

/* Whether it is `something KIND constant`. */
static bool has_constant_rhs(const struct affine_expr *expr, enum affine_kind kind)
{
    return expr->kind == kind && is_constant(expr->right);
}

static const struct affine_expr *build_with_constant(struct job *job, enum affine_kind kind,
                                                     const struct affine_expr *left, int64_t constant)
{
    return affine_get_binary(job, kind, left, affine_get_constant(job, constant));
}

/* The simplifiers return null when no rule applies. */
static const struct affine_expr *simplify_binary(struct job *job, enum affine_kind kind,
                                                 const struct affine_expr *left,
                                                 const struct affine_expr *right);

/* In `(e KIND c) KIND right`, folds c with a constant `right`, or else reassociates c to the outside. */
static const struct affine_expr *move_constant_out(struct job *job, enum affine_kind kind,
                                                   const struct affine_expr *left,
                                                   const struct affine_expr *right)
{
    int64_t joined;
    if (!is_constant(right))
        return affine_get_binary(job, kind, affine_get_binary(job, kind, left->left, right), left->right);
    if (!fold_constants(kind, left->right->value, right->value, &joined))
        return nullptr;
    return build_with_constant(job, kind, left->left, joined);
}

/* a * e + b * e */
static const struct affine_expr *merge_like_terms(struct job *job, const struct affine_expr *left,
                                                  const struct affine_expr *right)
{
    bool left_scaled = has_constant_rhs(left, AFFINE_MUL), right_scaled = has_constant_rhs(right, AFFINE_MUL);
    const struct affine_expr *term = left_scaled ? left->left : left;
    int64_t sum;
    if (term != (right_scaled ? right->left : right) ||
        !fold_constants(AFFINE_ADD, left_scaled ? left->right->value : 1,
                        right_scaled ? right->right->value : 1, &sum))
        return nullptr;
    return build_with_constant(job, AFFINE_MUL, term, sum);
}

/* e - (e floordiv q) * q is e mod q. */
static const struct affine_expr *match_remainder(struct job *job, const struct affine_expr *left,
                                                 const struct affine_expr *right)
{
    if (!has_constant_rhs(right, AFFINE_MUL))
        return nullptr;
    const struct affine_expr *quotient = right->left;
    int64_t factor = right->right->value;
    if (factor == -1 && quotient->kind == AFFINE_MUL) {
        const struct affine_expr *divisor = quotient->right;
        quotient = quotient->left;
        if (quotient->kind == AFFINE_FLOOR_DIV && quotient->left == left && quotient->right == divisor)
            return affine_get_binary(job, AFFINE_MOD, left, divisor);
        return nullptr;
    }
    if (quotient->kind != AFFINE_FLOOR_DIV)
        return nullptr;
    const struct affine_expr *divisor = quotient->right;
    if (quotient->left == left && is_constant(divisor) && divisor->value > 0 && factor == -divisor->value)
        return affine_get_binary(job, AFFINE_MOD, left, divisor);
    const struct affine_expr *tail =
        left->kind == AFFINE_ADD ? simplify_binary(job, AFFINE_ADD, left->right, right) : nullptr;
    return tail ? affine_get_binary(job, AFFINE_ADD, left->left, tail) : nullptr;
}

static const struct affine_expr *simplify_add(struct job *job, const struct affine_expr *left,
                                              const struct affine_expr *right)
{
    if (is_constant(left) || (!left->has_dims && right->has_dims))
        return affine_get_binary(job, AFFINE_ADD, right, left);
    if (is_constant(right) && right->value == 0)
        return left;
    const struct affine_expr *merged = merge_like_terms(job, left, right);
    if (merged)
        return merged;
    if (has_constant_rhs(left, AFFINE_ADD))
        return move_constant_out(job, AFFINE_ADD, left, right);
    return match_remainder(job, left, right);
}

static const struct affine_expr *simplify_mul(struct job *job, const struct affine_expr *left,
                                              const struct affine_expr *right)
{
    if (left->has_dims && right->has_dims)
        return nullptr;
    if (right->has_dims || is_constant(left))
        return affine_get_binary(job, AFFINE_MUL, right, left);
    if (is_constant(right) && (right->value == 0 || right->value == 1))
        return right->value ? left : right;
    return has_constant_rhs(left, AFFINE_MUL) ? move_constant_out(job, AFFINE_MUL, left, right) : nullptr;
}

static const struct affine_expr *simplify_div(struct job *job, enum affine_kind kind,
                                              const struct affine_expr *left, int64_t divisor)
{
    int64_t factor;
    if (divisor == 1)
        return left;
    if (has_constant_rhs(left, AFFINE_MUL) && is_multiple(left->right, divisor) &&
        fold_constants(kind, left->right->value, divisor, &factor))
        return build_with_constant(job, AFFINE_MUL, left->left, factor);
    if (kind == AFFINE_FLOOR_DIV && left->kind == AFFINE_ADD &&
        (is_multiple(left->left, divisor) || is_multiple(left->right, divisor))) {
        const struct affine_expr *first = build_with_constant(job, kind, left->left, divisor);
        return affine_get_binary(job, AFFINE_ADD, first,
                                 build_with_constant(job, kind, left->right, divisor));
    }
    return nullptr;
}

static const struct affine_expr *simplify_mod(struct job *job, const struct affine_expr *left,
                                              int64_t modulus)
{
    if (is_multiple(left, modulus))
        return affine_get_constant(job, 0);
    if (left->kind == AFFINE_ADD && is_multiple(left->left, modulus))
        return build_with_constant(job, AFFINE_MOD, left->right, modulus);
    if (left->kind == AFFINE_ADD && is_multiple(left->right, modulus))
        return build_with_constant(job, AFFINE_MOD, left->left, modulus);
    if (has_constant_rhs(left, AFFINE_MOD) && left->right->value > 0 && left->right->value % modulus == 0)
        return build_with_constant(job, AFFINE_MOD, left->left, modulus);
    return nullptr;
}

static const struct affine_expr *simplify_binary(struct job *job, enum affine_kind kind,
                                                 const struct affine_expr *left,
                                                 const struct affine_expr *right)
{
    int64_t folded;
    job_poll(job);
    if (is_constant(left) && is_constant(right))
        return fold_constants(kind, left->value, right->value, &folded) ? affine_get_constant(job, folded)
                                                                        : nullptr;
    if (kind == AFFINE_ADD)
        return simplify_add(job, left, right);
    if (kind == AFFINE_MUL)
        return simplify_mul(job, left, right);
    if (!is_constant(right) || right->value == 0)
        return nullptr;
    if (kind == AFFINE_MOD)
        return right->value > 0 ? simplify_mod(job, left, right->value) : nullptr;
    return simplify_div(job, kind, left, right->value);
}

/* The canonical order of two variables: dimensions before symbols, each by position. */
static bool are_operands_unordered(const struct affine_expr *left, const struct affine_expr *right)
{
    if (left->kind < AFFINE_DIM || right->kind < AFFINE_DIM)
        return false;
    return left->kind == right->kind ? left->value > right->value : left->kind > right->kind;
}

const struct affine_expr *affine_get_binary(struct job *job, enum affine_kind kind,
                                            const struct affine_expr *left, const struct affine_expr *right)
{
    assert(kind < AFFINE_CONSTANT && left && right);
    const struct affine_expr *simpler = simplify_binary(job, kind, left, right);
    if (simpler)
        return simpler;
    bool swap = (kind == AFFINE_ADD || kind == AFFINE_MUL) && are_operands_unordered(left, right);
    return intern_expr(
        job, (struct affine_expr){.kind = kind, .left = swap ? right : left, .right = swap ? left : right});
}

const struct affine_expr *affine_substitute(struct job *job, const struct affine_expr *expr,
                                            const struct affine_expr *const *dims,
                                            const struct affine_expr *const *symbols)
{
    if (expr->kind == AFFINE_DIM)
        return dims ? dims[expr->value] : expr;
    if (expr->kind == AFFINE_SYMBOL)
        return symbols ? symbols[expr->value] : expr;
    if (expr->kind == AFFINE_CONSTANT)
        return expr;
    const struct affine_expr *left = affine_substitute(job, expr->left, dims, symbols);
    const struct affine_expr *right = affine_substitute(job, expr->right, dims, symbols);
    return left == expr->left && right == expr->right ? expr
                                                      : affine_get_binary(job, expr->kind, left, right);
}

bool affine_evaluate(const struct affine_expr *expr, const int64_t *dims, const int64_t *symbols,
                     int64_t *result)
{
    if (expr->kind >= AFFINE_CONSTANT) {
        *result = expr->kind == AFFINE_CONSTANT ? expr->value
                                                : (expr->kind == AFFINE_DIM ? dims : symbols)[expr->value];
        return true;
    }
    int64_t left, right;
    return affine_evaluate(expr->left, dims, symbols, &left) &&
           affine_evaluate(expr->right, dims, symbols, &right) && (expr->kind <= AFFINE_MUL || right > 0) &&
           fold_constants(expr->kind, left, right, result);
}

static bool map_equals(const void *item, const void *key)
{
    const struct affine_map *a = item, *b = key;
    if (a->dim_count != b->dim_count || a->symbol_count != b->symbol_count ||
        a->result_count != b->result_count || !a->is_equality != !b->is_equality)
        return false;
    for (uint32_t i = 0; i < a->result_count; i++)
        if (a->results[i] != b->results[i] || (a->is_equality && a->is_equality[i] != b->is_equality[i]))
            return false;
    return true;
}

const struct affine_map *affine_map_intern(struct job *job, const struct affine_map *key)
{
    size_t size = key->result_count * sizeof *key->results;
    uint64_t hash =
        hash_bytes(hash_word(0, map_make_key(key->dim_count, key->symbol_count)), key->results, size);
    if (key->is_equality)
        hash = hash_bytes(hash, key->is_equality, key->result_count);
    const struct affine_map *interned = set_find(&job->affine_maps, hash, map_equals, key);
    if (interned)
        return interned;
    struct affine_map *map = arena_copy(&job->arena, key, sizeof *key);
    map->results = arena_copy(&job->arena, key->results, size);
    if (key->is_equality)
        map->is_equality = arena_copy(&job->arena, key->is_equality, key->result_count);
    set_add(&job->arena, &job->affine_maps, hash, map);
    return map;
}

/* If `dims` is null, the results are d0, d1, and so on. */
static const struct affine_map *build_map_from_dims(struct job *job, uint32_t dim_count, const int64_t *dims,
                                                    uint32_t count)
{
    struct arena_mark mark = arena_get_mark(&job->scratch);
    const struct affine_expr **results = ARENA_ARRAY(&job->scratch, const struct affine_expr *, count);
    for (uint32_t i = 0; i < count; i++)
        results[i] = affine_get_dim(job, dims ? (uint32_t)dims[i] : i);
    const struct affine_map *map = affine_map_intern(
        job, &(struct affine_map){.dim_count = dim_count, .result_count = count, .results = results});
    arena_release(&job->scratch, mark);
    return map;
}

const struct affine_map *affine_map_get_identity(struct job *job, uint32_t rank)
{
    return build_map_from_dims(job, rank, nullptr, rank);
}

const struct affine_map *affine_map_from_dims(struct job *job, uint32_t dim_count, const int64_t *dims,
                                              uint32_t count)
{
    return build_map_from_dims(job, dim_count, dims, count);
}

bool affine_map_is_identity(const struct affine_map *map)
{
    if (map->dim_count != map->result_count)
        return false;
    for (uint32_t i = 0; i < map->result_count; i++)
        if (map->results[i]->kind != AFFINE_DIM || map->results[i]->value != i)
            return false;
    return true;
}

/* Checks one fixed-size window of dimensions at a time, to avoid allocating. */
static bool has_repeated_dim(const struct affine_map *map)
{
    constexpr uint32_t WORD_COUNT = 8;
    constexpr uint32_t WINDOW_DIM_COUNT = 64 * WORD_COUNT;
    for (int64_t first = 0; first < map->dim_count; first += WINDOW_DIM_COUNT) {
        uint64_t seen[WORD_COUNT] = {};
        for (uint32_t i = 0; i < map->result_count; i++) {
            uint64_t bit_index = (uint64_t)(map->results[i]->value - first);
            if (map->results[i]->kind != AFFINE_DIM || bit_index >= WINDOW_DIM_COUNT)
                continue;
            if (seen[bit_index / 64] >> bit_index % 64 & 1)
                return true;
            seen[bit_index / 64] |= (uint64_t)1 << bit_index % 64;
        }
    }
    return false;
}

bool affine_map_is_projected_permutation(const struct affine_map *map, bool allow_zero)
{
    if (map->symbol_count || map->result_count > map->dim_count)
        return false;
    for (uint32_t i = 0; i < map->result_count; i++) {
        const struct affine_expr *result = map->results[i];
        if (result->kind != AFFINE_DIM && !(allow_zero && is_constant(result) && result->value == 0))
            return false;
    }
    return !has_repeated_dim(map);
}

bool affine_map_is_permutation(const struct affine_map *map)
{
    return map->dim_count == map->result_count && affine_map_is_projected_permutation(map, false);
}
