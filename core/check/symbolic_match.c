/* Value numbering across the two traces. A computation of the output may have no counterpart, as after fusion
 * or tiling. Its elements are compared by their fingerprints, which a simplification may change. So only
 * evidence that no legal transformation explains is a violation: if all ops correspond, any known difference;
 * otherwise only an expected element that was overwritten or never written. */
#include "core/check/symbolic_fingerprints.h"

constexpr uint32_t SAMPLE_COUNT = 8;
constexpr uint32_t MAX_CANDIDATE_COUNT = 512;
constexpr uint32_t MAX_OVERWRITE_AGE = 4;
enum comparison_mode {
    COMPARE_EXACTLY,      /* asks only whether the two are known to be equal */
    COMPARE_IDENTITIES,   /* an element of a computation without a representative matches anything */
    COMPARE_FINGERPRINTS, /* such an element is evaluated */
};

/* The computations with one signature. */
struct op_class {
    VEC(struct computation *) representatives;
    uint32_t execution_counts[2]; /* by program */
    bool has_fingerprints;        /* the representatives are in `by_fingerprints` */
};

struct matcher {
    struct symbolic_state *state;
    struct map classes; /* by signature */
    struct map by_content_hash,
        by_fingerprints; /* lists of representatives; the second is filled on demand */
};

/* Replaces a computation by its representative. */
static struct element get_canonical_element(struct job *job, const struct term *term, int64_t index,
                                            uint32_t age)
{
    struct element element = term_get_element(job, term, index, age);
    if (element.kind != ELEMENT_COMPUTED)
        return element;
    element.computation = element.computation->representative;
    return element.computation ? element : (struct element){.kind = ELEMENT_UNKNOWN};
}

static bool are_elements_equal(struct element a, struct element b)
{
    return a.kind == b.kind && a.key == b.key && a.index == b.index && a.computation == b.computation;
}

/* Only one program may have loaded the input's element as a scalar, and stored it again. */
static bool is_input_with_value(struct element input, struct element constant)
{
    return input.kind == ELEMENT_INPUT && constant.kind == ELEMENT_CONSTANT &&
           constant.key == get_input_integer(input.index);
}

static int64_t get_sample_index(const struct term *term, uint32_t sample)
{
    if (term->element_count <= SAMPLE_COUNT || !sample)
        return sample % term->element_count;
    return sample == 1 ? term->element_count - 1
                       : (int64_t)(hash_word(hash_word(0, sample), 0) % (uint64_t)term->element_count);
}

static struct fingerprint get_fingerprint(const struct symbolic_state *state, const struct term *term,
                                          int64_t index)
{
    return fingerprint_evaluate(state->fingerprints, term_get_element(state->job, term, index, 0));
}

static struct term_difference compare_fingerprints(const struct symbolic_state *state,
                                                   const struct term *expected_term,
                                                   const struct term *actual_term, int64_t index)
{
    struct fingerprint expected = get_fingerprint(state, expected_term, index);
    if (!fingerprint_is_known(expected))
        return (struct term_difference){.relation = expected.kind == FINGERPRINT_UNKNOWN ? TERMS_UNDECIDED
                                                                                         : TERMS_EQUAL};
    struct fingerprint actual = get_fingerprint(state, actual_term, index);
    struct element element = term_get_element(state->job, actual_term, index, 0);
    const struct op *writer = element.writer;
    if (fingerprints_are_equal(expected, actual))
        return (struct term_difference){.relation = TERMS_EQUAL};
    if (actual.kind == FINGERPRINT_UNINITIALIZED && expected.kind != FINGERPRINT_OPAQUE)
        return (struct term_difference){TERMS_UNINITIALIZED, writer};
    bool is_identifiable = expected.kind != FINGERPRINT_CONSTANT && fingerprint_is_known(actual) &&
                           (!element.computation || element.computation->structure);
    for (uint32_t age = 1; is_identifiable && age <= MAX_OVERWRITE_AGE; age++)
        if (fingerprints_are_equal(
                expected, fingerprint_evaluate(state->fingerprints,
                                               term_get_element(state->job, actual_term, index, age))))
            return (struct term_difference){TERMS_OVERWRITTEN, writer};
    return (struct term_difference){.relation = TERMS_UNDECIDED};
}

static struct term_difference compare_identities(struct job *job, const struct term *expected_term,
                                                 const struct term *actual_term, int64_t index, bool is_exact)
{
    struct element expected = get_canonical_element(job, expected_term, index, 0);
    struct element actual = get_canonical_element(job, actual_term, index, 0);
    if (expected.kind == ELEMENT_UNKNOWN || actual.kind == ELEMENT_UNKNOWN)
        return (struct term_difference){.relation = TERMS_UNDECIDED};
    if (are_elements_equal(expected, actual) || (expected.kind == ELEMENT_UNINITIALIZED && !is_exact))
        return (struct term_difference){.relation = TERMS_EQUAL};
    if (!is_exact && actual.kind == ELEMENT_UNINITIALIZED && expected.computation &&
        expected.computation->reads_uninitialized)
        return (struct term_difference){.relation = TERMS_EQUAL};
    if (is_exact || actual.kind == ELEMENT_UNINITIALIZED)
        return (struct term_difference){is_exact ? TERMS_DIFFERENT : TERMS_UNINITIALIZED, actual.writer};
    if (is_input_with_value(expected, actual) || is_input_with_value(actual, expected))
        return (struct term_difference){.relation = TERMS_UNDECIDED};
    /* The output may have simplified the expected computation away, or folded it to a constant. */
    if (expected.computation && !expected.computation->is_matched)
        return (struct term_difference){.relation = TERMS_UNDECIDED};
    for (uint32_t age = 1; age <= MAX_OVERWRITE_AGE; age++)
        if (are_elements_equal(expected, get_canonical_element(job, actual_term, index, age)))
            return (struct term_difference){TERMS_OVERWRITTEN, actual.writer};
    return (struct term_difference){TERMS_DIFFERENT, actual.writer};
}

static struct term_difference compare_elements(const struct symbolic_state *state,
                                               const struct term *expected, const struct term *actual,
                                               int64_t index, enum comparison_mode mode)
{
    struct term_difference difference =
        compare_identities(state->job, expected, actual, index, mode == COMPARE_EXACTLY);
    if (mode == COMPARE_EXACTLY || difference.relation == TERMS_EQUAL ||
        difference.relation == TERMS_UNINITIALIZED)
        return difference;
    /* A computation may have been folded away for one user, and still be there for another. */
    if (mode == COMPARE_IDENTITIES &&
        (difference.relation == TERMS_UNDECIDED ||
         term_get_element(state->job, actual, index, 0).kind == ELEMENT_COMPUTED))
        return difference;
    struct term_difference evaluated = compare_fingerprints(state, expected, actual, index);
    return evaluated.relation == TERMS_UNDECIDED ? difference : evaluated;
}

/* Compares fixed samples, and the elements at which any write starts or ends, up to the first difference. */
static struct term_difference compare_terms(const struct symbolic_state *state, const struct term *expected,
                                            const struct term *actual, enum comparison_mode mode)
{
    struct term_difference worst = {
        .relation = expected->element_count == actual->element_count ? TERMS_EQUAL : TERMS_DIFFERENT};
    for (uint32_t round = 0; expected->element_count && round < 3 && worst.relation < TERMS_DIFFERENT;
         round++) {
        struct index_list indices = round ? term_find_boundaries(round == 1 ? actual : expected)
                                          : (struct index_list){.count = SAMPLE_COUNT};
        for (uint32_t i = 0; i < indices.count && worst.relation < TERMS_DIFFERENT; i++) {
            struct term_difference difference = compare_elements(
                state, expected, actual, round ? indices.items[i] : get_sample_index(expected, i), mode);
            worst = difference.relation > worst.relation ? difference : worst;
        }
    }
    return worst;
}

struct input_comparison {
    struct term_difference worst;
    uint32_t worst_input, equal_count, different_count;
};

static struct input_comparison compare_inputs(const struct symbolic_state *state,
                                              const struct computation *expected,
                                              const struct computation *actual, enum comparison_mode mode)
{
    struct input_comparison comparison = {};
    if (expected->inputs.count != actual->inputs.count)
        return (struct input_comparison){.worst.relation = TERMS_UNDECIDED};
    for (uint32_t i = 0; i < expected->inputs.count; i++) {
        const struct term *term = expected->inputs.items[i].term;
        struct term_difference difference = compare_terms(state, term, actual->inputs.items[i].term, mode);
        /* An equal constant, such as a zero accumulator, does not identify an op. */
        comparison.equal_count += difference.relation == TERMS_EQUAL && term->element_count &&
                                  term_get_element(state->job, term, 0, 0).kind >= ELEMENT_INPUT;
        comparison.different_count += difference.relation >= TERMS_DIFFERENT;
        if (difference.relation > comparison.worst.relation) {
            comparison.worst = difference;
            comparison.worst_input = i;
        }
    }
    return comparison;
}

static uint64_t hash_contents(struct job *job, const struct computation *computation)
{
    uint64_t hash = computation->signature;
    for (uint32_t i = 0; i < computation->inputs.count; i++) {
        const struct term *term = computation->inputs.items[i].term;
        for (uint32_t sample = 0; term->element_count && sample < SAMPLE_COUNT; sample++) {
            struct element element = get_canonical_element(job, term, get_sample_index(term, sample), 0);
            hash =
                hash_pointer(hash_word(hash_word(hash + element.kind, element.key), (uint64_t)element.index),
                             element.computation);
        }
    }
    return hash;
}

static struct op_class *get_op_class(struct matcher *matcher, const struct computation *computation)
{
    struct arena *arena = &matcher->state->job->lists;
    struct op_class *op_class = map_get(&matcher->classes, computation->signature);
    if (!op_class)
        map_put(arena, &matcher->classes, computation->signature,
                op_class = ARENA_NEW(arena, struct op_class));
    return op_class;
}

static struct computation *find_equal_computation(struct matcher *matcher,
                                                  const struct computation *computation, uint64_t hash)
{
    struct computation *candidate = map_get(&matcher->by_content_hash, hash);
    for (uint32_t i = 0; candidate && i < SAMPLE_COUNT; i++, candidate = candidate->next_with_same_hash)
        if (compare_inputs(matcher->state, candidate, computation, COMPARE_EXACTLY).worst.relation ==
            TERMS_EQUAL)
            return candidate;
    return nullptr;
}

static void number_source_computations(struct matcher *matcher)
{
    struct job *job = matcher->state->job;
    auto trace = &matcher->state->traces[CHECK_SOURCE];
    for (uint32_t i = 0; i < trace->count; i++) {
        struct computation *computation = trace->items[i];
        struct op_class *op_class = get_op_class(matcher, computation);
        uint64_t hash = hash_contents(job, computation);
        op_class->execution_counts[CHECK_SOURCE]++;
        computation->representative = find_equal_computation(matcher, computation, hash);
        if (computation->representative)
            continue;
        computation->representative = computation;
        computation->next_with_same_hash = map_get(&matcher->by_content_hash, hash);
        map_put(&job->lists, &matcher->by_content_hash, hash, computation);
        VEC_PUSH(&job->lists, &op_class->representatives, computation);
    }
}

/* Common subexpression elimination may have removed the duplicates. */
static bool is_class_one_to_one(const struct op_class *op_class)
{
    return op_class->representatives.count <= op_class->execution_counts[CHECK_OUTPUT] &&
           op_class->execution_counts[CHECK_OUTPUT] <= op_class->execution_counts[CHECK_SOURCE];
}

/* `operand` is UINT32_MAX for a captured buffer. */
static void report_wrong_operand(struct check_reporter *reporter, const struct op *op, uint32_t operand,
                                 struct term_difference difference)
{
    check_report_violation(
        reporter, op,
        difference.relation == TERMS_UNINITIALIZED ? violation_kind_get_name(VIOLATION_UNINITIALIZED)
                                                   : "different-operand",
        "%s of '%s' %s",
        operand == UINT32_MAX ? "a buffer in the body"
                              : arena_printf(&reporter->job->arena, "operand #%u", operand),
        op->def->name, term_relation_to_text(difference.relation));
    check_report_note(reporter, CHECK_OUTPUT, difference.writer, "this op writes the wrong value");
}

static void report_wrong_input(struct check_reporter *reporter, const struct computation *computation,
                               const struct computation *expected, struct input_comparison comparison)
{
    report_wrong_operand(reporter, computation->op,
                         computation->inputs.items[comparison.worst_input].operand_index, comparison.worst);
    check_report_note(reporter, CHECK_SOURCE, expected->op,
                      "the source op with the most similar operands is here");
}

/* Returns 0 unless the first element of every input has a known fingerprint. */
static uint64_t hash_fingerprints(const struct symbolic_state *state, const struct computation *computation)
{
    struct fingerprint hash = {FINGERPRINT_EXPRESSION, computation->signature};
    for (uint32_t i = 0; i < computation->inputs.count; i++)
        if (computation->inputs.items[i].term->element_count)
            hash = fingerprint_combine(hash, get_fingerprint(state, computation->inputs.items[i].term, 0));
    return fingerprint_is_known(hash) ? hash.bits : 0;
}

static void index_fingerprints(struct matcher *matcher, struct op_class *op_class)
{
    for (uint32_t i = 0; !op_class->has_fingerprints && i < op_class->representatives.count; i++) {
        struct computation *computation = op_class->representatives.items[i];
        uint64_t hash = hash_fingerprints(matcher->state, computation);
        computation->next_with_same_fingerprints = map_get(&matcher->by_fingerprints, hash);
        if (hash)
            map_put(&matcher->state->job->lists, &matcher->by_fingerprints, hash, computation);
    }
    op_class->has_fingerprints = true;
}

/* For a computation that reads the results of ops without a counterpart. Returns false after reporting a
 * wrong operand. */
static bool match_by_fingerprints(struct matcher *matcher, struct computation *computation,
                                  struct check_reporter *reporter)
{
    struct op_class *op_class = get_op_class(matcher, computation);
    computation->has_source_signature = op_class->representatives.count;
    if (!computation->has_source_signature)
        return true;
    index_fingerprints(matcher, op_class);
    struct computation *first =
        map_get(&matcher->by_fingerprints, hash_fingerprints(matcher->state, computation));
    struct computation *candidate = first;
    for (uint32_t i = 0; candidate && i < SAMPLE_COUNT;
         i++, candidate = candidate->next_with_same_fingerprints) {
        struct input_comparison comparison =
            compare_inputs(matcher->state, candidate, computation, COMPARE_FINGERPRINTS);
        if (comparison.worst.relation == TERMS_EQUAL) {
            computation->representative = candidate;
            return true;
        }
        if (comparison.worst.relation >= TERMS_OVERWRITTEN && !first->next_with_same_fingerprints &&
            is_class_one_to_one(op_class)) {
            report_wrong_input(reporter, computation, candidate, comparison);
            return false;
        }
    }
    return true;
}

static bool is_closer_match(struct input_comparison a, struct input_comparison b)
{
    return a.different_count != b.different_count ? a.different_count < b.different_count
           : a.equal_count != b.equal_count       ? a.equal_count > b.equal_count
                                                  : a.worst.relation > b.worst.relation;
}

/* For a computation with no exact counterpart. If all but one candidate are excluded, it is taken to be that
 * one, so the check resumes after a fused op. Returns false after reporting that all are excluded. */
static bool match_by_elimination(struct matcher *matcher, struct computation *computation,
                                 struct check_reporter *reporter)
{
    const struct symbolic_state *state = matcher->state;
    const struct op_class *op_class = get_op_class(matcher, computation);
    if (!is_class_one_to_one(op_class) || op_class->representatives.count > MAX_CANDIDATE_COUNT)
        return true;
    struct computation *closest = nullptr;
    struct input_comparison best = {};
    uint32_t tie_count = 0;
    for (uint32_t i = 0; i < op_class->representatives.count; i++) {
        struct computation *candidate = op_class->representatives.items[i];
        if (candidate->is_matched &&
            op_class->representatives.count == op_class->execution_counts[CHECK_OUTPUT])
            continue;
        struct input_comparison comparison =
            compare_inputs(state, candidate, computation, COMPARE_IDENTITIES);
        if (!closest || is_closer_match(comparison, best)) {
            closest = candidate;
            best = comparison;
            tie_count = 0;
        } else {
            tie_count += comparison.different_count == best.different_count &&
                         comparison.equal_count == best.equal_count;
        }
    }
    bool is_identified = closest && !tie_count && (best.equal_count || op_class->representatives.count == 1);
    if (!best.different_count) {
        computation->representative = is_identified ? closest : nullptr;
        return true;
    }
    if (!state->is_one_to_one && !(is_identified && best.worst.relation >= TERMS_OVERWRITTEN))
        return true;
    report_wrong_input(reporter, computation, closest, best);
    return false;
}

bool symbolic_check_dataflow(struct symbolic_state *state, struct check_reporter *reporter,
                             struct symbolic_coverage *coverage)
{
    struct matcher matcher = {.state = state};
    state->fingerprints = fingerprint_table_create(state);
    number_source_computations(&matcher);
    auto trace = &state->traces[CHECK_OUTPUT];
    for (uint32_t i = 0; i < trace->count; i++)
        get_op_class(&matcher, trace->items[i])->execution_counts[CHECK_OUTPUT]++;
    state->is_one_to_one = true;
    for (size_t program = 0; program < COUNT_OF(state->traces); program++)
        for (uint32_t i = 0; i < state->traces[program].count; i++)
            state->is_one_to_one &=
                is_class_one_to_one(get_op_class(&matcher, state->traces[program].items[i]));
    *coverage =
        (struct symbolic_coverage){.op_count = trace->count, .has_sampled_loops = state->has_sampled_loops};
    for (uint32_t i = 0; i < trace->count; i++) {
        struct computation *computation = trace->items[i];
        computation->representative =
            find_equal_computation(&matcher, computation, hash_contents(state->job, computation));
        if (!computation->representative && !match_by_fingerprints(&matcher, computation, reporter))
            return false;
        computation->is_compared = computation->representative;
        coverage->matched_op_count += computation->is_compared;
        if (!computation->representative && !match_by_elimination(&matcher, computation, reporter))
            return false;
        if (computation->representative) {
            computation->representative->is_matched = true;
            state->has_assumed_match |= !computation->is_compared;
        }
    }
    state->has_inexact_match = coverage->matched_op_count < coverage->op_count;
    return true;
}

bool symbolic_check_samples(struct symbolic_state *state, struct check_reporter *reporter,
                            struct symbolic_coverage *coverage)
{
    fingerprint_mark_sampled(state->fingerprints);
    auto trace = &state->traces[CHECK_OUTPUT];
    for (uint32_t i = 0; i < trace->count; i++)
        coverage->sampled_op_count += trace->items[i]->is_sampled && !trace->items[i]->is_compared;
    struct overwritten_read read = fingerprint_find_overwritten_read(state->fingerprints);
    if (!read.computation)
        return true;
    const struct op *op = read.computation->op;
    report_wrong_operand(reporter, op, read.binding < op->operand_count ? read.binding : UINT32_MAX,
                         (struct term_difference){TERMS_OVERWRITTEN, read.writer});
    return false;
}

struct term_difference symbolic_compare_results(struct symbolic_state *state, const struct term *expected,
                                                const struct term *actual)
{
    if (!expected || !actual)
        return (struct term_difference){.relation = TERMS_UNDECIDED};
    struct term_difference difference = compare_terms(
        state, expected, actual, state->has_inexact_match ? COMPARE_FINGERPRINTS : COMPARE_IDENTITIES);
    if ((difference.relation == TERMS_EQUAL && state->has_assumed_match) ||
        (difference.relation == TERMS_DIFFERENT && state->has_inexact_match))
        difference.relation = TERMS_UNDECIDED;
    return difference;
}

const char *term_relation_to_text(enum term_relation relation)
{
    if (relation == TERMS_UNINITIALIZED)
        return "has uninitialized elements that are initialized in the source program";
    return relation == TERMS_OVERWRITTEN
               ? "has been overwritten, so its value differs from the source program's"
               : "has a different value than in the source program";
}
