#include "core/check/symbolic_fingerprints.h"

constexpr uint64_t MIN_EVALUATION_LIMIT = 100000;
constexpr uint64_t EVALUATIONS_PER_COMPUTATION = 64;
/* A tile loop may overwrite an element once in each iteration. */
constexpr uint32_t MAX_OLD_ELEMENT_AGE = 64;
/* For the earlier contents of an operand, whose inputs have been evaluated if they are the expected ones. */
constexpr uint64_t MAX_EVALUATIONS_PER_OLD_ELEMENT = 16;

struct evaluated_element {
    struct element element;
    struct fingerprint fingerprint;
};

struct fingerprint_table {
    struct job *job;
    uint64_t remaining_count;    /* of evaluations */
    struct map by_element;       /* to a `struct evaluated_element` */
    struct map computed[2];      /* by program; from a fingerprint, alone or with its op's signature */
    VEC(struct element) pending; /* a stack */
    VEC(struct evaluated_element *) output_elements; /* in the order of their evaluation */
};

struct fingerprint_table *fingerprint_table_create(struct symbolic_state *state)
{
    struct fingerprint_table *table = ARENA_NEW(&state->job->lists, struct fingerprint_table);
    table->job = state->job;
    table->remaining_count =
        MIN_EVALUATION_LIMIT + EVALUATIONS_PER_COMPUTATION * ((uint64_t)state->traces[CHECK_SOURCE].count +
                                                              state->traces[CHECK_OUTPUT].count);
    return table;
}

static uint64_t get_element_key(struct element element)
{
    return hash_word(hash_word(hash_pointer(0, element.computation), element.key), (uint64_t)element.index);
}

static bool is_computed_by(const struct fingerprint_table *table, enum check_program program,
                           struct fingerprint fingerprint)
{
    return fingerprint_is_known(fingerprint) && map_get(&table->computed[program], fingerprint.bits);
}

/* Adds `element` to the pending ones unless it has been evaluated. */
static struct fingerprint look_up_element(struct fingerprint_table *table, struct element element)
{
    switch (element.kind) {
    case ELEMENT_UNINITIALIZED:
        return (struct fingerprint){.kind = FINGERPRINT_UNINITIALIZED};
    case ELEMENT_UNKNOWN:
        return (struct fingerprint){.kind = FINGERPRINT_UNKNOWN};
    case ELEMENT_CONSTANT:
        return (struct fingerprint){FINGERPRINT_CONSTANT, element.key};
    case ELEMENT_INPUT:
        return (struct fingerprint){FINGERPRINT_EXPRESSION, get_element_key(element)};
    case ELEMENT_COMPUTED:
        break;
    }
    if (element.computation->representative)
        element.computation = element.computation->representative;
    const struct evaluated_element *known = map_get(&table->by_element, get_element_key(element));
    if (known)
        return known->fingerprint;
    VEC_PUSH(&table->job->lists, &table->pending, element);
    return (struct fingerprint){.kind = FINGERPRINT_PENDING};
}

/* ---- One element */

struct evaluation {
    struct fingerprint_table *table;
    struct element element;
    uint32_t old_binding, age; /* that binding is read as it was `age` writes ago */
    /* Set by such a read. */
    bool has_old_contents;
    struct fingerprint old_contents;
    const struct op *writer;
};

static struct fingerprint load_element(void *data, uint32_t binding, int64_t index)
{
    struct evaluation *evaluation = data;
    struct fingerprint_table *table = evaluation->table;
    const struct term *term = evaluation->element.computation->structure->bindings[binding].term;
    if (!term || index < 0 || index >= term->element_count)
        return (struct fingerprint){.kind = FINGERPRINT_UNKNOWN};
    struct element element = term_get_element(table->job, term, index, 0);
    struct fingerprint current = look_up_element(table, element);
    if (!evaluation->age || binding != evaluation->old_binding)
        return current;
    /* The overwrite may cover only some of the elements that are read. */
    struct element old = term_get_element(table->job, term, index, evaluation->age);
    struct fingerprint earlier = look_up_element(table, old);
    evaluation->has_old_contents |= old.kind != ELEMENT_UNINITIALIZED;
    if (earlier.kind == FINGERPRINT_PENDING)
        return earlier;
    if (old.kind == ELEMENT_COMPUTED ? !is_computed_by(table, CHECK_SOURCE, earlier)
                                     : !fingerprint_is_known(earlier))
        return current;
    evaluation->writer = element.writer;
    evaluation->old_contents = earlier;
    return earlier;
}

static struct fingerprint load_operand(struct evaluation *evaluation, uint32_t operand,
                                       const int64_t *loop_indices)
{
    const struct computation_structure *structure = evaluation->element.computation->structure;
    const struct payload_binding *binding = &structure->bindings[operand];
    if (!binding->term)
        return binding->scalar;
    int64_t index = 0;
    for (uint32_t d = 0; d < binding->rank; d++) {
        int64_t coordinate;
        if (!affine_evaluate(structure->maps[operand]->results[d], loop_indices, nullptr, &coordinate) ||
            coordinate < 0 || coordinate >= binding->sizes[d])
            return (struct fingerprint){.kind = FINGERPRINT_UNKNOWN};
        index = index * binding->sizes[d] + coordinate;
    }
    return load_element(evaluation, operand, index);
}

/* Sets the first and the last iteration that write `element`, and returns how many do. Returns 0 if the
 * result's map does not tell. */
static uint64_t find_iterations(struct element element, int64_t *first, int64_t *last)
{
    const struct computation_structure *structure = element.computation->structure;
    uint32_t init = structure->first_init + (uint32_t)element.key;
    for (uint32_t loop = 0; loop < structure->loop_count; loop++)
        last[loop] = structure->trip_counts[loop] - 1;
    int64_t index = element.index;
    for (uint32_t d = structure->bindings[init].rank; d-- > 0; index /= structure->bindings[init].sizes[d]) {
        const struct affine_expr *expr = structure->maps[init]->results[d];
        if (expr->kind == AFFINE_DIM)
            first[expr->value] = last[expr->value] = index % structure->bindings[init].sizes[d];
        else if (structure->bindings[init].sizes[d] != 1)
            return 0;
    }
    uint64_t count = 1;
    for (uint32_t loop = 0; loop < structure->loop_count; loop++)
        count *= (uint64_t)(last[loop] - first[loop] + 1);
    return count;
}

static struct fingerprint compute_structured_element(struct evaluation *evaluation)
{
    struct arena *scratch = &evaluation->table->job->scratch;
    const struct computation_structure *structure = evaluation->element.computation->structure;
    const struct symbolic_payload *payload = structure->payload;
    int64_t *points[] = {ARENA_ARRAY(scratch, int64_t, structure->loop_count),
                         ARENA_ARRAY(scratch, int64_t, structure->loop_count)};
    uint64_t iteration_count = find_iterations(evaluation->element, points[0], points[1]);
    if (!iteration_count)
        return (struct fingerprint){.kind = FINGERPRINT_UNKNOWN};
    const struct fingerprint *previous = nullptr;
    for (uint32_t point = 0; point < COUNT_OF(points) && point < iteration_count; point++) {
        struct fingerprint *registers = ARENA_ARRAY(scratch, struct fingerprint, payload->register_count);
        for (uint32_t i = 0; i < payload->operand_count; i++)
            registers[i] = previous && i >= structure->first_init
                               ? previous[payload->yielded[i - structure->first_init]]
                               : load_operand(evaluation, i, points[point]);
        symbolic_payload_run(
            payload,
            &(struct payload_iteration){structure->bindings, points[point], load_element, evaluation},
            registers);
        previous = registers;
    }
    struct fingerprint result = previous[payload->yielded[evaluation->element.key]];
    if (iteration_count <= COUNT_OF(points))
        return result;
    return fingerprint_combine((struct fingerprint){FINGERPRINT_EXPRESSION, iteration_count}, result);
}

/* For an op whose body is not known, the first element stands for each input. */
static struct fingerprint compute_opaque_element(struct fingerprint_table *table, struct element element)
{
    const struct computation *computation = element.computation;
    struct fingerprint result = {
        FINGERPRINT_EXPRESSION,
        hash_word(hash_word(computation->signature, element.key), (uint64_t)element.index)};
    for (uint32_t i = 0; i < computation->inputs.count; i++) {
        const struct term *term = computation->inputs.items[i].term;
        if (term->element_count)
            result =
                fingerprint_combine(result, look_up_element(table, term_get_element(table->job, term, 0, 0)));
    }
    result.kind = result.kind == FINGERPRINT_UNINITIALIZED ? FINGERPRINT_UNKNOWN : result.kind;
    return result;
}

static struct fingerprint compute_element(struct evaluation *evaluation)
{
    struct job *job = evaluation->table->job;
    job_poll(job);
    if (!evaluation->element.computation->structure)
        return compute_opaque_element(evaluation->table, evaluation->element);
    struct arena_mark mark = arena_get_mark(&job->scratch);
    struct fingerprint result = compute_structured_element(evaluation);
    arena_release(&job->scratch, mark);
    return result;
}

/* ---- Dependencies */

static void record_element(struct fingerprint_table *table, struct evaluated_element evaluated)
{
    struct arena *arena = &table->job->lists;
    enum check_program program = evaluated.element.computation->program;
    uint64_t key = get_element_key(evaluated.element);
    /* The output can still reach such an element, through a computation that has a representative. */
    if (program == CHECK_SOURCE && !fingerprint_is_known(evaluated.fingerprint))
        evaluated.fingerprint = (struct fingerprint){FINGERPRINT_OPAQUE, key};
    struct evaluated_element *copy = arena_copy(arena, &evaluated, sizeof evaluated);
    map_put(arena, &table->by_element, key, copy);
    if (!fingerprint_is_known(evaluated.fingerprint))
        return;
    map_put(arena, &table->computed[program], evaluated.fingerprint.bits, copy);
    map_put(arena, &table->computed[program],
            hash_word(evaluated.fingerprint.bits, evaluated.element.computation->signature), copy);
    if (program == CHECK_OUTPUT)
        VEC_PUSH(arena, &table->output_elements, copy);
}

/* Evaluates the pending elements, each after its inputs. Returns false at `limit` or at the table's limit. */
static bool evaluate_pending(struct fingerprint_table *table, uint64_t limit)
{
    while (table->pending.count) {
        struct element element = VEC_LAST(&table->pending);
        if (map_get(&table->by_element, get_element_key(element))) {
            table->pending.count--;
            continue;
        }
        if (!limit || !table->remaining_count) {
            table->pending.count = 0;
            return false;
        }
        limit--;
        table->remaining_count--;
        struct fingerprint result = compute_element(&(struct evaluation){.table = table, .element = element});
        if (result.kind != FINGERPRINT_PENDING)
            record_element(table, (struct evaluated_element){element, result});
    }
    return true;
}

struct fingerprint fingerprint_evaluate(struct fingerprint_table *table, struct element element)
{
    struct fingerprint result = look_up_element(table, element);
    if (result.kind != FINGERPRINT_PENDING)
        return result;
    return evaluate_pending(table, UINT64_MAX) ? look_up_element(table, element)
                                               : (struct fingerprint){.kind = FINGERPRINT_UNKNOWN};
}

/* ---- Results */

void fingerprint_mark_sampled(struct fingerprint_table *table)
{
    for (uint32_t i = 0; i < table->output_elements.count; i++)
        if (is_computed_by(table, CHECK_SOURCE, table->output_elements.items[i]->fingerprint))
            table->output_elements.items[i]->element.computation->is_sampled = true;
}

/* Where the source has ops with the same signature, it is one of those that must compute the element. */
static uint64_t get_comparison_key(const struct evaluated_element *evaluated)
{
    const struct computation *computation = evaluated->element.computation;
    return computation->has_source_signature ? hash_word(evaluated->fingerprint.bits, computation->signature)
                                             : evaluated->fingerprint.bits;
}

static bool is_repaired_by_old_contents(struct evaluation *evaluation)
{
    struct fingerprint_table *table = evaluation->table;
    table->remaining_count--;
    struct fingerprint result = compute_element(evaluation);
    if (evaluate_pending(table, MAX_EVALUATIONS_PER_OLD_ELEMENT) && result.kind == FINGERPRINT_PENDING)
        result = compute_element(evaluation);
    table->pending.count = 0;
    if (result.kind == FINGERPRINT_CONSTANT || !fingerprint_is_known(result))
        return false;
    /* An op that only moves the element has its fingerprint, so the source must move it with the same op. */
    uint64_t key = fingerprints_are_equal(result, evaluation->old_contents)
                       ? hash_word(result.bits, evaluation->element.computation->signature)
                       : result.bits;
    const struct evaluated_element *expected = map_get(&table->computed[CHECK_SOURCE], key);
    return expected && !expected->element.computation->is_matched &&
           !map_get(&table->computed[CHECK_OUTPUT], key);
}

struct overwritten_read fingerprint_find_overwritten_read(struct fingerprint_table *table)
{
    table->remaining_count = MIN_EVALUATION_LIMIT;
    for (uint32_t i = 0, count = table->output_elements.count; i < count && table->remaining_count; i++) {
        const struct evaluated_element *evaluated = table->output_elements.items[i];
        const struct computation_structure *structure = evaluated->element.computation->structure;
        if (!structure || map_get(&table->computed[CHECK_SOURCE], get_comparison_key(evaluated)))
            continue;
        uint32_t binding_count = structure->payload->operand_count + structure->payload->captures.count;
        for (uint32_t binding = 0; binding < binding_count; binding++) {
            for (uint32_t age = 1;
                 structure->bindings[binding].term && age <= MAX_OLD_ELEMENT_AGE && table->remaining_count;
                 age++) {
                struct evaluation evaluation = {
                    .table = table, .element = evaluated->element, .old_binding = binding, .age = age};
                if (is_repaired_by_old_contents(&evaluation))
                    return (struct overwritten_read){evaluated->element.computation, binding,
                                                     evaluation.writer};
                if (!evaluation.has_old_contents)
                    break;
            }
        }
    }
    return (struct overwritten_read){};
}
