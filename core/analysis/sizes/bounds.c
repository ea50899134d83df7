/* Proofs of inequalities, and bounds by interval arithmetic. */
#include "core/analysis/sizes/expr.h"

/* ---- Proofs */

/* The number of expressions that one proof may examine. */
constexpr uint32_t MAX_PROOF_STEP_COUNT = 96;

struct proof {
    struct job *job;
    uint32_t step_count;
};

static bool prove_nonnegative(struct proof *proof, const struct size_expr *expr);

/* Whether the atoms of `monomial` are nonnegative, apart from the one at `skipped_index`. */
static bool has_nonnegative_atoms(const struct size_monomial *monomial, uint32_t skipped_index)
{
    for (uint32_t i = 0; i < monomial->degree; i++)
        if (i != skipped_index && !monomial->atoms[i]->properties.is_nonnegative)
            return false;
    return true;
}

/* Whether `high` has the same atoms as `low`, each to at least the same power. */
static bool has_higher_powers(const struct size_monomial *high, const struct size_monomial *low)
{
    uint32_t matched_count = 0;
    for (uint32_t i = 0; i < high->degree; i++) {
        if (matched_count < low->degree && high->atoms[i] == low->atoms[matched_count])
            matched_count++;
        else if (!i || high->atoms[i] != high->atoms[i - 1])
            return false;
    }
    return matched_count == low->degree;
}

/* Uses n * n >= n, for integers, to offset the negative terms. */
static bool prove_by_powers(const struct size_expr *expr)
{
    int64_t coefficients[MAX_SIZE_TERM_COUNT];
    for (uint32_t i = 0; i < expr->term_count; i++) {
        if (!has_nonnegative_atoms(expr->terms[i].monomial, UINT32_MAX))
            return false;
        coefficients[i] = expr->terms[i].coefficient;
    }
    for (uint32_t i = 0; i < expr->term_count; i++) {
        for (uint32_t k = 0; k < expr->term_count && coefficients[i] < 0; k++) {
            if (coefficients[k] <= 0 || !has_higher_powers(expr->terms[k].monomial, expr->terms[i].monomial))
                continue;
            int64_t sum = coefficients[i] + coefficients[k];
            coefficients[i] = sum < 0 ? sum : 0;
            coefficients[k] = sum < 0 ? 0 : sum;
        }
        if (coefficients[i] < 0)
            return false;
    }
    return expr->constant >= 0;
}

/* Proves rest + cofactor * atom >= 0 by replacing `atom` with a bound: a lower one if `is_positive`, which is
 * the sign of `cofactor`. */
static bool prove_without_atom(struct proof *proof, const struct size_expr *rest,
                               const struct size_expr *cofactor, bool is_positive,
                               const struct size_atom *atom)
{
    struct job *job = proof->job;
    if (atom->kind == SIZE_MINIMUM || atom->kind == SIZE_MAXIMUM) {
        bool needs_one = (atom->kind == SIZE_MAXIMUM) == is_positive;
        for (uint32_t i = 0; i < atom->operand_count; i++)
            if (prove_nonnegative(
                    proof, size_add(job, rest, size_multiply(job, cofactor, atom->operands[i]))) == needs_one)
                return needs_one;
        return !needs_one;
    }
    if (is_positive && atom->properties.is_nonnegative && prove_nonnegative(proof, rest))
        return true;
    const struct size_expr *bound = is_positive ? atom->lower : atom->upper;
    if (atom->kind != SIZE_UNKNOWN) {
        const struct size_expr *dividend = atom->operands[0], *divisor = atom->operands[1];
        if (atom->kind == SIZE_FLOOR_DIV && !divisor->term_count) {
            /* dividend - (divisor - 1) <= divisor * atom <= dividend */
            rest = size_scale(job, rest, divisor->constant);
            bound = size_add_constant(job, dividend, is_positive ? 1 - divisor->constant : 0);
        } else if (!is_positive && atom->kind == SIZE_MOD) {
            bound = size_add_constant(job, divisor, divisor->term_count ? 0 : -1);
        } else if (!is_positive && dividend->properties.is_nonnegative) {
            bound = dividend;
        }
    }
    return prove_nonnegative(proof, size_add(job, rest, size_multiply(job, cofactor, bound)));
}

/* Eliminates the latest atom that has bounds, which no other atom of `expr` can contain. */
static bool prove_nonnegative(struct proof *proof, const struct size_expr *expr)
{
    if (!expr || expr->properties.is_nonnegative)
        return expr;
    if (expr->properties.nominal < 0 || ++proof->step_count > MAX_PROOF_STEP_COUNT)
        return false;
    if (prove_by_powers(expr))
        return true;
    const struct size_term *term = nullptr;
    uint32_t index = 0;
    for (uint32_t i = 0; i < expr->term_count; i++) {
        const struct size_monomial *monomial = expr->terms[i].monomial;
        for (uint32_t k = 0; k < monomial->degree; k++) {
            if (monomial->atoms[k]->properties.depth && has_nonnegative_atoms(monomial, k) &&
                (!term || monomial->atoms[k]->id > term->monomial->atoms[index]->id)) {
                term = &expr->terms[i];
                index = k;
            }
        }
    }
    struct job *job = proof->job;
    return term && prove_without_atom(proof, size_subtract(job, expr, size_from_term(job, *term, UINT32_MAX)),
                                      size_from_term(job, *term, index), term->coefficient > 0,
                                      term->monomial->atoms[index]);
}

bool size_is_nonnegative(struct job *job, const struct size_expr *expr)
{
    if (!expr || expr->properties.is_nonnegative)
        return expr;
    /* The expression is interned, and the outcome depends on nothing else. */
    enum size_sign *sign = &((struct size_expr *)expr)->sign;
    if (*sign == SIGN_UNTESTED)
        *sign = prove_nonnegative(&(struct proof){.job = job}, expr) ? SIGN_NONNEGATIVE : SIGN_UNPROVED;
    return *sign == SIGN_NONNEGATIVE;
}

bool size_is_at_most(struct job *job, const struct size_expr *a, const struct size_expr *b)
{
    if (!a || !b || a == b)
        return a && b;
    if (!a->term_count && !b->term_count)
        return a->constant <= b->constant;
    return a->properties.nominal <= b->properties.nominal &&
           size_is_nonnegative(job, size_subtract(job, b, a));
}

/* ---- Bounds */

struct bound_query {
    struct job *job;
    size_bound_function *get_bound;
    void *data;
    struct map results; /* by atom id and side; the query itself stands for null */
};

static const struct size_expr *bound_expr(struct bound_query *query, const struct size_expr *expr,
                                          bool is_upper);

static const struct size_expr *bound_extremum(struct bound_query *query, const struct size_atom *atom,
                                              bool is_upper)
{
    bool needs_all = (atom->kind == SIZE_MAXIMUM) == is_upper;
    const struct size_expr *result = nullptr;
    for (uint32_t i = 0; i < atom->operand_count; i++) {
        const struct size_expr *bound = bound_expr(query, atom->operands[i], is_upper);
        if (bound && result)
            bound = (atom->kind == SIZE_MAXIMUM ? size_max : size_min)(query->job, result, bound);
        if (!bound && needs_all)
            return nullptr;
        result = bound ? bound : result;
    }
    return result;
}

static const struct size_expr *bound_division(struct bound_query *query, const struct size_atom *atom,
                                              bool is_upper)
{
    struct job *job = query->job;
    const struct size_expr *dividend = bound_expr(query, atom->operands[0], is_upper);
    const struct size_expr *least = size_clamp(job, bound_expr(query, atom->operands[1], false));
    const struct size_expr *greatest = size_clamp(job, bound_expr(query, atom->operands[1], true));
    bool has_fixed_divisor = least && least == greatest;
    if (atom->kind == SIZE_MOD) {
        if (has_fixed_divisor && dividend && dividend == bound_expr(query, atom->operands[0], !is_upper))
            return size_mod(job, dividend, least);
        const struct size_expr *limit =
            is_upper ? size_clamp(job, size_add_constant(job, greatest, -1)) : nullptr;
        if (limit && dividend && size_is_nonnegative(job, bound_expr(query, atom->operands[0], false)))
            return size_min(job, dividend, limit);
        /* Such a modulus is the wraparound of an integer type, whose range is too loose to serve as a bound.
         */
        return limit && !limit->term_count && limit->constant >= INT32_MAX ? nullptr : limit;
    }
    if (has_fixed_divisor || atom->operands[0]->properties.is_nonnegative)
        return size_floor_div(job, dividend, is_upper ? least : greatest);
    return is_upper ? size_clamp(job, dividend) : size_min(job, dividend, size_from_constant(job, 0));
}

static const struct size_expr *bound_atom(struct bound_query *query, const struct size_atom *atom,
                                          bool is_upper)
{
    struct job *job = query->job;
    uint64_t key = map_make_key(atom->id, is_upper);
    const void *cached = map_get(&query->results, key);
    if (cached)
        return cached == query ? nullptr : cached;
    const struct size_expr *bound;
    if (atom->value) {
        bound = query->get_bound(job, atom, is_upper, query->data);
        if (size_get_atom(bound) != atom)
            bound = bound_expr(query, bound, is_upper);
    } else if (atom->kind == SIZE_MINIMUM || atom->kind == SIZE_MAXIMUM) {
        bound = bound_extremum(query, atom, is_upper);
    } else {
        bound = bound_division(query, atom, is_upper);
    }
    if (!is_upper && atom->properties.is_nonnegative)
        bound = bound ? size_clamp(job, bound) : size_from_constant(job, 0);
    map_put(&job->scratch, &query->results, key, bound ? (const void *)bound : query);
    return bound;
}

static const struct size_expr *bound_monomial(struct bound_query *query, const struct size_monomial *monomial,
                                              bool is_upper)
{
    bool is_monotonic = monomial->degree == 1 || has_nonnegative_atoms(monomial, UINT32_MAX);
    const struct size_expr *product = size_from_constant(query->job, 1);
    for (uint32_t i = 0; i < monomial->degree; i++) {
        const struct size_expr *bound = bound_atom(query, monomial->atoms[i], is_upper);
        if (!is_monotonic && bound != bound_atom(query, monomial->atoms[i], !is_upper))
            return nullptr;
        product = size_multiply(query->job, product, bound);
    }
    return product;
}

static const struct size_expr *bound_expr(struct bound_query *query, const struct size_expr *expr,
                                          bool is_upper)
{
    if (!expr || !expr->term_count)
        return expr;
    const struct size_expr *sum = size_from_constant(query->job, expr->constant);
    for (uint32_t i = 0; sum && i < expr->term_count; i++) {
        const struct size_term *term = &expr->terms[i];
        sum = size_add_scaled(query->job, sum,
                              bound_monomial(query, term->monomial, is_upper == (term->coefficient > 0)),
                              term->coefficient);
    }
    return sum;
}

const struct size_expr *size_get_bound(struct job *job, const struct size_expr *expr, bool is_upper,
                                       size_bound_function *get_bound, void *data)
{
    struct arena_mark mark = arena_get_mark(&job->scratch);
    struct bound_query query = {.job = job, .get_bound = get_bound, .data = data};
    const struct size_expr *bound = bound_expr(&query, expr, is_upper);
    arena_release(&job->scratch, mark);
    return bound;
}

static const struct size_expr *bound_unknown(struct job *job, const struct size_atom *atom, bool is_upper,
                                             void *)
{
    return atom->kind == SIZE_INPUT ? size_from_atom(job, atom) : is_upper ? atom->upper : atom->lower;
}

const struct size_expr *size_get_upper_bound(struct job *job, const struct size_expr *expr)
{
    return size_is_known_on_entry(expr) ? expr : size_get_bound(job, expr, true, bound_unknown, nullptr);
}

const struct size_expr *size_get_lower_bound(struct job *job, const struct size_expr *expr)
{
    return size_is_known_on_entry(expr) ? expr : size_get_bound(job, expr, false, bound_unknown, nullptr);
}
