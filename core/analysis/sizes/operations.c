/* The operations that create atoms, with their simplifications, and substitution. */
#include "core/analysis/sizes/expr.h"

/* A minimum or maximum with more operands becomes an operand of another. */
constexpr uint32_t MAX_EXTREMUM_OPERAND_COUNT = 32;

/* ---- Division */

static int64_t floor_divide(int64_t a, int64_t divisor)
{
    return a / divisor - (a % divisor < 0);
}

static int64_t compute_gcd(int64_t a, int64_t b)
{
    while (b) {
        int64_t remainder = a % b;
        a = b;
        b = remainder;
    }
    return a < 0 ? -a : a;
}

static const struct size_expr *create_division(struct job *job, enum size_atom_kind kind,
                                               const struct size_expr *a, const struct size_expr *b)
{
    const struct size_expr *operands[] = {a, b};
    return a && b ? size_from_atom(
                        job, &(struct size_atom){.kind = kind, .operands = operands, .operand_count = 2})
                  : nullptr;
}

/* Writes `a` as divisor * quotient + factor * dividend + offset, where `factor` divides `divisor` and
 * 0 <= offset < factor. Only `dividend` then needs an atom, with the divisor `divisor / factor`. */
static const struct size_expr *divide_by_constant(struct job *job, enum size_atom_kind kind,
                                                  const struct size_expr *a, int64_t divisor)
{
    int64_t factor = divisor, remainder = a->constant % divisor + (a->constant % divisor < 0 ? divisor : 0);
    for (uint32_t i = 0; i < a->term_count; i++)
        factor = compute_gcd(factor, a->terms[i].coefficient);
    const struct size_expr *quotient = size_from_constant(job, floor_divide(a->constant, divisor));
    const struct size_expr *dividend = size_from_constant(job, remainder / factor);
    for (uint32_t i = 0; i < a->term_count; i++) {
        struct size_term term = a->terms[i];
        bool is_multiple = term.coefficient % divisor == 0;
        term.coefficient /= is_multiple ? divisor : factor;
        const struct size_expr **sum = is_multiple ? &quotient : &dividend;
        *sum = size_add(job, *sum, size_from_term(job, term, UINT32_MAX));
    }
    const struct size_expr *atom =
        factor == divisor ? size_from_constant(job, 0)
                          : create_division(job, kind, dividend, size_from_constant(job, divisor / factor));
    return kind == SIZE_MOD ? size_add_constant(job, size_scale(job, atom, factor), remainder % factor)
                            : size_add(job, quotient, atom);
}

static const struct size_expr *divide_sizes(struct job *job, enum size_atom_kind kind,
                                            const struct size_expr *a, const struct size_expr *b)
{
    if (!a || !size_is_nonnegative(job, b))
        return nullptr;
    return b->term_count ? create_division(job, kind, a, b)
                         : divide_by_constant(job, kind, a, b->constant ? b->constant : 1);
}

const struct size_expr *size_floor_div(struct job *job, const struct size_expr *a, const struct size_expr *b)
{
    return divide_sizes(job, SIZE_FLOOR_DIV, a, b);
}

const struct size_expr *size_ceil_div(struct job *job, const struct size_expr *a, const struct size_expr *b)
{
    return size_floor_div(job, size_add_constant(job, size_add(job, a, b), -1), b);
}

const struct size_expr *size_mod(struct job *job, const struct size_expr *a, const struct size_expr *b)
{
    return divide_sizes(job, SIZE_MOD, a, b);
}

const struct size_expr *size_align(struct job *job, const struct size_expr *a, int64_t alignment)
{
    assert(alignment > 0);
    return size_scale(job, size_ceil_div(job, a, size_from_constant(job, alignment)), alignment);
}

/* ---- Minimum and maximum */

/* Its operands are sorted by id, and none provably dominates another. */
struct extremum {
    enum size_atom_kind kind;
    const struct size_expr *operands[2 * MAX_EXTREMUM_OPERAND_COUNT];
    uint32_t count;
};

static bool dominates_operand(struct job *job, enum size_atom_kind kind, const struct size_expr *a,
                              const struct size_expr *b)
{
    return kind == SIZE_MAXIMUM ? size_is_at_most(job, b, a) : size_is_at_most(job, a, b);
}

static void add_operand(struct job *job, struct extremum *extremum, const struct size_expr *operand)
{
    for (uint32_t i = 0; i < extremum->count; i++)
        if (dominates_operand(job, extremum->kind, extremum->operands[i], operand))
            return;
    uint32_t count = 0;
    for (uint32_t i = 0; i < extremum->count; i++)
        if (!dominates_operand(job, extremum->kind, operand, extremum->operands[i]))
            extremum->operands[count++] = extremum->operands[i];
    extremum->count = count + 1;
    for (; count && extremum->operands[count - 1]->id > operand->id; count--)
        extremum->operands[count] = extremum->operands[count - 1];
    extremum->operands[count] = operand;
}

static const struct size_atom *get_flattened_atom(enum size_atom_kind kind, const struct size_expr *expr)
{
    const struct size_atom *atom = size_get_atom(expr);
    return atom && atom->kind == kind && atom->operand_count <= MAX_EXTREMUM_OPERAND_COUNT ? atom : nullptr;
}

static const struct size_expr *create_extremum(struct job *job, enum size_atom_kind kind,
                                               const struct size_expr *a, const struct size_expr *b)
{
    if (!a || !b)
        return nullptr;
    if (!a->term_count && !b->term_count)
        return (a->constant > b->constant) == (kind == SIZE_MAXIMUM) ? a : b;
    struct extremum extremum = {kind, {a}, 1};
    const struct size_atom *left = get_flattened_atom(kind, a), *right = get_flattened_atom(kind, b);
    if (left) {
        extremum.count = left->operand_count;
        memcpy(extremum.operands, left->operands, left->operand_count * sizeof *left->operands);
    }
    for (uint32_t i = 0; i < (right ? right->operand_count : 1); i++)
        add_operand(job, &extremum, right ? right->operands[i] : b);
    if (extremum.count == 1)
        return extremum.operands[0];
    return size_from_atom(
        job,
        &(struct size_atom){.kind = kind, .operands = extremum.operands, .operand_count = extremum.count});
}

const struct size_expr *size_min(struct job *job, const struct size_expr *a, const struct size_expr *b)
{
    return create_extremum(job, SIZE_MINIMUM, a, b);
}

const struct size_expr *size_max(struct job *job, const struct size_expr *a, const struct size_expr *b)
{
    return create_extremum(job, SIZE_MAXIMUM, a, b);
}

const struct size_expr *size_clamp(struct job *job, const struct size_expr *a)
{
    return !a || a->properties.is_nonnegative ? a : size_max(job, a, size_from_constant(job, 0));
}

/* ---- Substitution */

static const struct size_expr *substitute_atom(struct size_substitution *substitution,
                                               const struct size_atom *atom)
{
    const struct size_expr *result = map_get(&substitution->results, atom->id);
    if (result)
        return result;
    struct job *job = substitution->job;
    result = atom->value ? substitution->replace(substitution, atom)
                         : size_substitute(substitution, atom->operands[0]);
    for (uint32_t i = 1; result && i < atom->operand_count; i++) {
        const struct size_expr *operand = size_substitute(substitution, atom->operands[i]);
        result = atom->kind == SIZE_MINIMUM || atom->kind == SIZE_MAXIMUM
                     ? create_extremum(job, atom->kind, result, operand)
                     : divide_sizes(job, atom->kind, result, size_clamp(job, operand));
    }
    if (result)
        map_put(substitution->arena, &substitution->results, atom->id, result);
    return result;
}

const struct size_expr *size_substitute(struct size_substitution *substitution, const struct size_expr *expr)
{
    if (!expr || !expr->term_count)
        return expr;
    struct job *job = substitution->job;
    const struct size_expr *sum = size_from_constant(job, expr->constant);
    for (uint32_t i = 0; sum && i < expr->term_count; i++) {
        const struct size_monomial *monomial = expr->terms[i].monomial;
        const struct size_expr *product = substitute_atom(substitution, monomial->atoms[0]);
        for (uint32_t k = 1; product && k < monomial->degree; k++)
            product = size_multiply(job, product, substitute_atom(substitution, monomial->atoms[k]));
        sum = size_add_scaled(job, sum, product, expr->terms[i].coefficient);
    }
    return sum;
}

struct evaluation {
    int64_t (*get_value)(const struct size_atom *atom, void *data);
    void *data;
};

static const struct size_expr *replace_by_value(struct size_substitution *substitution,
                                                const struct size_atom *atom)
{
    const struct evaluation *evaluation = substitution->data;
    return size_from_constant(substitution->job, evaluation->get_value(atom, evaluation->data));
}

int64_t size_evaluate(struct job *job, const struct size_expr *expr,
                      int64_t (*get_value)(const struct size_atom *atom, void *data), void *data)
{
    struct arena_mark mark = arena_get_mark(&job->scratch);
    struct size_substitution substitution = {.job = job,
                                             .arena = &job->scratch,
                                             .replace = replace_by_value,
                                             .data = &(struct evaluation){get_value, data}};
    int64_t value = size_get_constant(size_substitute(&substitution, expr));
    arena_release(&job->scratch, mark);
    return value;
}
