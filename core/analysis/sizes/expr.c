/* Interning, and the ring operations on polynomials. */
#include "core/analysis/sizes/expr.h"

#include "core/ir/slice.h"

#include <math.h>

constexpr size_t CACHE_ENTRY_COUNT = 256;

/* `a` plus `b` times `factor`, or `a` times `b` if `factor` is DYNAMIC. */
struct cached_operation {
    const struct size_expr *a, *b, *result;
    int64_t factor;
};

/* The layers of a model repeat the same sizes, so two direct-mapped caches precede the sets. */
struct size_pool {
    struct set atoms, monomials, exprs;
    const struct size_expr *constants[CACHE_ENTRY_COUNT];
    struct cached_operation operations[CACHE_ENTRY_COUNT];
};

static struct size_pool *get_pool(struct job *job)
{
    if (!job->size_pool)
        job->size_pool = ARENA_NEW(&job->arena, struct size_pool);
    return job->size_pool;
}

static void inherit_properties(struct size_properties *whole, const struct size_properties *part)
{
    if (part->unknown && (!whole->unknown || part->unknown->region_depth > whole->unknown->region_depth))
        whole->unknown = part->unknown;
    if (part->depth > whole->depth)
        whole->depth = part->depth;
    whole->has_scalar |= part->has_scalar;
}

/* ---- Expressions */

static bool is_same_expr(const void *item, const void *key)
{
    const struct size_expr *a = item, *b = key;
    return a->constant == b->constant && a->term_count == b->term_count &&
           (!a->term_count || memcmp(a->terms, b->terms, a->term_count * sizeof *a->terms) == 0);
}

static struct size_properties compute_expr_properties(const struct size_expr *expr)
{
    struct size_properties properties = {.nominal = (double)expr->constant,
                                         .is_nonnegative = expr->constant >= 0};
    for (uint32_t i = 0; i < expr->term_count; i++) {
        const struct size_term *term = &expr->terms[i];
        double product = (double)term->coefficient;
        properties.is_nonnegative &= term->coefficient > 0;
        for (uint32_t k = 0; k < term->monomial->degree; k++) {
            const struct size_properties *factor = &term->monomial->atoms[k]->properties;
            inherit_properties(&properties, factor);
            properties.is_nonnegative &= factor->is_nonnegative;
            product *= factor->nominal;
        }
        properties.nominal += product;
    }
    return properties;
}

static const struct size_expr *intern_expr(struct job *job, int64_t constant, const struct size_term *terms,
                                           uint32_t term_count)
{
    if (constant == DYNAMIC)
        return nullptr;
    struct size_expr key = {.constant = constant, .terms = terms, .term_count = term_count};
    uint64_t hash = hash_word(0, constant);
    for (uint32_t i = 0; i < term_count; i++)
        hash = hash_word(hash_word(hash, terms[i].coefficient), terms[i].monomial->id);
    struct set *exprs = &get_pool(job)->exprs;
    const struct size_expr *expr = set_find(exprs, hash, is_same_expr, &key);
    if (expr)
        return expr;
    key.id = exprs->by_hash.count;
    key.terms = term_count ? arena_copy(&job->arena, terms, term_count * sizeof *terms) : nullptr;
    key.properties = compute_expr_properties(&key);
    expr = arena_copy(&job->arena, &key, sizeof key);
    set_add(&job->arena, exprs, hash, expr);
    return expr;
}

const struct size_expr *size_from_constant(struct job *job, int64_t constant)
{
    const struct size_expr **cached = &get_pool(job)->constants[hash_word(0, constant) % CACHE_ENTRY_COUNT];
    if (!*cached || (*cached)->constant != constant)
        *cached = intern_expr(job, constant, nullptr, 0);
    return *cached;
}

/* ---- Monomials */

static bool is_same_monomial(const void *item, const void *key)
{
    const struct size_monomial *a = item, *b = key;
    return a->degree == b->degree && memcmp(a->atoms, b->atoms, a->degree * sizeof *a->atoms) == 0;
}

/* `coefficient` times the product of the atoms of `key`, which may have none. */
static const struct size_expr *intern_product(struct job *job, int64_t coefficient, struct size_monomial *key)
{
    if (!key->degree || !coefficient || coefficient == DYNAMIC)
        return size_from_constant(job, coefficient);
    uint64_t hash = 0;
    for (uint32_t i = 0; i < key->degree; i++)
        hash = hash_word(hash, key->atoms[i]->id);
    struct set *monomials = &get_pool(job)->monomials;
    const struct size_monomial *monomial = set_find(monomials, hash, is_same_monomial, key);
    if (!monomial) {
        key->id = monomials->by_hash.count;
        monomial = arena_copy(&job->arena, key, sizeof *key);
        set_add(&job->arena, monomials, hash, monomial);
    }
    return intern_expr(job, 0, &(struct size_term){coefficient, monomial}, 1);
}

const struct size_expr *size_from_term(struct job *job, struct size_term term, uint32_t skipped_index)
{
    struct size_monomial key = {};
    for (uint32_t i = 0; i < term.monomial->degree; i++)
        if (i != skipped_index)
            key.atoms[key.degree++] = term.monomial->atoms[i];
    return intern_product(job, term.coefficient, &key);
}

static const struct size_expr *multiply_terms(struct job *job, struct size_term a, struct size_term b)
{
    const struct size_monomial *left = a.monomial, *right = b.monomial;
    if (left->degree + right->degree > MAX_SIZE_DEGREE)
        return nullptr;
    struct size_monomial key = {};
    for (uint32_t i = 0, k = 0; i < left->degree || k < right->degree;) {
        bool takes_left =
            k == right->degree || (i < left->degree && left->atoms[i]->id <= right->atoms[k]->id);
        key.atoms[key.degree++] = takes_left ? left->atoms[i++] : right->atoms[k++];
    }
    return intern_product(job, dynamic_mul(a.coefficient, b.coefficient), &key);
}

/* ---- Atoms */

static bool is_same_atom(const void *item, const void *key)
{
    const struct size_atom *a = item, *b = key;
    return a->kind == b->kind && a->reason == b->reason && a->value == b->value && a->dim == b->dim &&
           a->region_depth == b->region_depth && a->lower == b->lower && a->upper == b->upper &&
           (!a->value || a->properties.is_nonnegative == b->properties.is_nonnegative) &&
           a->operand_count == b->operand_count &&
           (!a->operand_count ||
            memcmp(a->operands, b->operands, a->operand_count * sizeof *a->operands) == 0);
}

static struct size_properties compute_leaf_properties(const struct size_atom *atom)
{
    struct size_properties properties = {
        .nominal = atom->upper ? atom->upper->properties.nominal : (double)NOMINAL_DIMENSION,
        .is_nonnegative = atom->properties.is_nonnegative,
        .has_scalar = atom->dim == SIZE_SCALAR,
    };
    const struct size_expr *bounds[] = {atom->lower, atom->upper};
    for (size_t i = 0; i < COUNT_OF(bounds); i++)
        if (bounds[i] && bounds[i]->properties.depth >= properties.depth)
            properties.depth = bounds[i]->properties.depth + 1;
    return properties;
}

static struct size_properties compute_operation_properties(const struct size_atom *atom)
{
    struct size_properties properties = atom->operands[0]->properties;
    for (uint32_t i = 1; i < atom->operand_count; i++) {
        const struct size_properties *operand = &atom->operands[i]->properties;
        inherit_properties(&properties, operand);
        if (atom->kind == SIZE_MINIMUM) {
            properties.nominal = fmin(properties.nominal, operand->nominal);
            properties.is_nonnegative &= operand->is_nonnegative;
        } else if (atom->kind == SIZE_MAXIMUM) {
            properties.nominal = fmax(properties.nominal, operand->nominal);
            properties.is_nonnegative |= operand->is_nonnegative;
        } else {
            double divisor = fmax(operand->nominal, 1), quotient = floor(properties.nominal / divisor);
            properties.nominal = atom->kind == SIZE_MOD ? properties.nominal - quotient * divisor : quotient;
            properties.is_nonnegative |= atom->kind == SIZE_MOD;
        }
    }
    properties.depth++;
    return properties;
}

const struct size_expr *size_from_atom(struct job *job, const struct size_atom *key)
{
    uint64_t hash = hash_word(hash_word(key->kind, key->value ? key->value->id : 0), key->dim);
    for (uint32_t i = 0; i < key->operand_count; i++)
        hash = hash_word(hash, key->operands[i]->id);
    struct set *atoms = &get_pool(job)->atoms;
    const struct size_atom *atom = set_find(atoms, hash, is_same_atom, key);
    if (!atom) {
        struct size_properties properties =
            key->value ? compute_leaf_properties(key) : compute_operation_properties(key);
        if (properties.depth > MAX_SIZE_DEPTH)
            return nullptr;
        struct size_atom *created = arena_copy(&job->arena, key, sizeof *key);
        created->id = atoms->by_hash.count;
        created->properties = properties;
        if (key->kind == SIZE_UNKNOWN)
            created->properties.unknown = created;
        if (key->operand_count)
            created->operands =
                arena_copy(&job->arena, key->operands, key->operand_count * sizeof *key->operands);
        set_add(&job->arena, atoms, hash, created);
        atom = created;
    }
    return intern_product(job, 1, &(struct size_monomial){.degree = 1, .atoms = {atom}});
}

/* ---- Ring operations */

static struct cached_operation *get_cache_entry(struct job *job, const struct size_expr *a,
                                                const struct size_expr *b, int64_t factor)
{
    return &get_pool(job)->operations[hash_word(map_make_key(a->id, b->id), factor) % CACHE_ENTRY_COUNT];
}

static const struct size_expr *add_terms(struct job *job, const struct size_expr *a,
                                         const struct size_expr *b, int64_t factor)
{
    struct size_term terms[MAX_SIZE_TERM_COUNT];
    uint32_t count = 0;
    for (uint32_t i = 0, k = 0; i < a->term_count || k < b->term_count;) {
        uint32_t left = i < a->term_count ? a->terms[i].monomial->id : UINT32_MAX;
        uint32_t right = k < b->term_count ? b->terms[k].monomial->id : UINT32_MAX;
        struct size_term term = left <= right ? a->terms[i++] : (struct size_term){0, b->terms[k].monomial};
        if (right <= left)
            term.coefficient = dynamic_add(term.coefficient, dynamic_mul(b->terms[k++].coefficient, factor));
        if (!term.coefficient)
            continue;
        if (term.coefficient == DYNAMIC || count == MAX_SIZE_TERM_COUNT)
            return nullptr;
        terms[count++] = term;
    }
    return intern_expr(job, dynamic_add(a->constant, dynamic_mul(b->constant, factor)), terms, count);
}

const struct size_expr *size_add_scaled(struct job *job, const struct size_expr *a, const struct size_expr *b,
                                        int64_t factor)
{
    if (!a || !b)
        return nullptr;
    job_poll(job);
    if (factor == DYNAMIC)
        return add_terms(job, a, b, factor);
    struct cached_operation *cached = get_cache_entry(job, a, b, factor);
    if (cached->a != a || cached->b != b || cached->factor != factor)
        *cached = (struct cached_operation){a, b, add_terms(job, a, b, factor), factor};
    return cached->result;
}

const struct size_expr *size_add(struct job *job, const struct size_expr *a, const struct size_expr *b)
{
    return size_add_scaled(job, a, b, 1);
}

const struct size_expr *size_subtract(struct job *job, const struct size_expr *a, const struct size_expr *b)
{
    return size_add_scaled(job, a, b, -1);
}

const struct size_expr *size_add_constant(struct job *job, const struct size_expr *a, int64_t constant)
{
    return a ? intern_expr(job, dynamic_add(a->constant, constant), a->terms, a->term_count) : nullptr;
}

const struct size_expr *size_scale(struct job *job, const struct size_expr *a, int64_t factor)
{
    return factor == 1 ? a : size_add_scaled(job, size_from_constant(job, 0), a, factor);
}

static const struct size_expr *multiply_polynomials(struct job *job, const struct size_expr *a,
                                                    const struct size_expr *b)
{
    if (!a->term_count)
        return size_scale(job, b, a->constant);
    const struct size_expr *product = size_scale(job, a, b->constant);
    for (uint32_t k = 0; k < b->term_count; k++) {
        if (a->constant)
            product = size_add_scaled(job, product, intern_expr(job, 0, &b->terms[k], 1), a->constant);
        for (uint32_t i = 0; i < a->term_count; i++)
            product = size_add(job, product, multiply_terms(job, a->terms[i], b->terms[k]));
    }
    return product;
}

const struct size_expr *size_multiply(struct job *job, const struct size_expr *a, const struct size_expr *b)
{
    if (!a || !b || a->term_count * b->term_count > MAX_SIZE_TERM_COUNT)
        return nullptr;
    struct cached_operation *cached = get_cache_entry(job, a, b, DYNAMIC);
    if (cached->a != a || cached->b != b || cached->factor != DYNAMIC) {
        const struct size_expr *product = multiply_polynomials(job, a, b);
        *cached = (struct cached_operation){a, b, product, DYNAMIC};
    }
    return cached->result;
}
