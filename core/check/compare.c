#include "core/check/compare.h"

#include "core/check/symbolic.h"
#include "core/ir/float.h"
#include "core/ir/symbols.h"

#include <inttypes.h>
#include <math.h>

enum difference_kind {
    DIFFERENCE_NONE,
    DIFFERENCE_UNKNOWN,
    DIFFERENCE_SHAPE,
    DIFFERENCE_ELEMENT,
    DIFFERENCE_TERM
};

struct difference {
    enum difference_kind kind;
    int64_t element_index;
    struct term_difference term;
};

/* Floats are compared by their bits, but all NaNs are equal. */
static bool are_scalars_equal(const struct type *type, struct scalar a, struct scalar b)
{
    return (a.bits == b.bits && a.high == b.high) ||
           (type->kind == TYPE_FLOAT && isnan(scalar_to_double(type, a)) && isnan(scalar_to_double(type, b)));
}

/* Where the source's element is uninitialized, the output's may be anything. */
static struct difference find_difference(const struct comparison *comparison, const struct snapshot *expected,
                                         const struct snapshot *actual)
{
    if (!actual->is_recorded)
        return (struct difference){.kind = DIFFERENCE_UNKNOWN};
    if (expected->rank != actual->rank || expected->element != actual->element ||
        (expected->rank && memcmp(expected->sizes, actual->sizes, expected->rank * sizeof(int64_t)) != 0))
        return (struct difference){.kind = DIFFERENCE_SHAPE};
    if (!expected->elements || !actual->elements) {
        struct term_difference term =
            symbolic_compare_results(comparison->request->symbolic, expected->term, actual->term);
        return (struct difference){.term = term,
                                   .kind = term.relation == TERMS_EQUAL       ? DIFFERENCE_NONE
                                           : term.relation >= TERMS_DIFFERENT ? DIFFERENCE_TERM
                                                                              : DIFFERENCE_UNKNOWN};
    }
    struct difference difference = {};
    for (int64_t i = 0; i < expected->element_count; i++) {
        job_poll(comparison->request->job);
        struct scalar a = expected->elements[i], b = actual->elements[i];
        if (a.flags & SCALAR_UNINITIALIZED)
            continue;
        if ((a.flags | b.flags) & SCALAR_UNKNOWN)
            difference.kind = DIFFERENCE_UNKNOWN;
        else if (b.flags || !are_scalars_equal(expected->element, a, b))
            return (struct difference){.kind = DIFFERENCE_ELEMENT, .element_index = i};
    }
    return difference;
}

static const char *scalar_to_text(struct job *job, const struct type *type, struct scalar scalar)
{
    if (scalar.flags)
        return "uninitialized";
    if (type->kind == TYPE_COMPLEX)
        return arena_printf(&job->arena, "(%s, %s)",
                            scalar_to_text(job, type->element, (struct scalar){.bits = scalar.bits}),
                            scalar_to_text(job, type->element, (struct scalar){.bits = scalar.high}));
    if (type->kind == TYPE_FLOAT)
        return arena_printf(&job->arena, "%.*g", type->width > 32 ? 17 : 9, scalar_to_double(type, scalar));
    return arena_printf(&job->arena, "%" PRId64,
                        type->width == 1 ? (int64_t)scalar.bits : scalar_to_signed(type, scalar));
}

static const char *format_element_indices(struct job *job, const struct snapshot *snapshot,
                                          int64_t linear_index)
{
    const char *text = "]";
    for (uint32_t i = snapshot->rank; i-- > 0; linear_index /= snapshot->sizes[i])
        text = arena_printf(&job->arena, "%s%" PRId64 "%s", i ? ", " : " at [",
                            linear_index % snapshot->sizes[i], text);
    return snapshot->rank ? text : "";
}

static bool compare_snapshots(struct comparison *comparison, const struct snapshot *expected,
                              const struct snapshot *actual, const char *code, const char *subject)
{
    struct check_reporter *reporter = comparison->reporter;
    struct job *job = reporter->job;
    struct difference difference = find_difference(comparison, expected, actual);
    if (difference.kind <= DIFFERENCE_UNKNOWN) {
        comparison->unknown_count += difference.kind == DIFFERENCE_UNKNOWN;
        return true;
    }
    const struct op *function = comparison->request->signature->output_function;
    const struct op *op = actual->last_write ? actual->last_write : function;
    if (difference.kind == DIFFERENCE_SHAPE) {
        check_report_violation(reporter, function, code,
                               "the shape of %s is %s, but in the source program it is %s", subject,
                               sizes_to_text(job, actual->sizes, actual->rank),
                               sizes_to_text(job, expected->sizes, expected->rank));
    } else if (difference.kind == DIFFERENCE_TERM) {
        check_report_violation(reporter, difference.term.writer ? difference.term.writer : function, code,
                               "%s %s", subject, term_relation_to_text(difference.term.relation));
    } else {
        struct scalar element = actual->elements[difference.element_index];
        check_report_violation(
            reporter, op, element.flags ? violation_kind_get_name(VIOLATION_UNINITIALIZED) : code,
            "%s%s is %s, but in the source program it is %s%s", subject,
            format_element_indices(job, expected, difference.element_index),
            scalar_to_text(job, actual->element, element),
            scalar_to_text(job, expected->element, expected->elements[difference.element_index]),
            actual->last_write ? "; this op is the last that writes to its buffer" : "");
    }
    check_report_note(reporter, CHECK_OUTPUT, actual->allocation, "the buffer is allocated here");
    return false;
}

static const struct snapshot *get_bound_snapshot(const struct comparison *comparison,
                                                 struct result_binding binding)
{
    return &(binding.is_returned ? comparison->output->results
                                 : comparison->output->arguments)[binding.index];
}

static bool is_result_equal(void *data, uint32_t result, struct result_binding binding)
{
    const struct comparison *comparison = data;
    return find_difference(comparison, &comparison->source->results[result],
                           get_bound_snapshot(comparison, binding))
               .kind <= DIFFERENCE_UNKNOWN;
}

static bool compare_results(struct comparison *comparison)
{
    struct job *job = comparison->request->job;
    const struct signature_map *signature = comparison->request->signature;
    uint32_t result_count = signature->source_type->result_count;
    const struct result_binding *bindings =
        signature->output_type->result_count < result_count
            ? signature_map_find_bindings(job, signature, is_result_equal, comparison)
            : nullptr;
    bindings = bindings ? bindings : signature->bindings;
    for (uint32_t i = 0; i < result_count; i++) {
        const char *subject =
            bindings[i].is_returned
                ? arena_printf(&job->lists, "result #%u", i)
                : arena_printf(&job->lists, "result #%u (in argument #%u)", i, bindings[i].index);
        if (compare_snapshots(comparison, &comparison->source->results[i],
                              get_bound_snapshot(comparison, bindings[i]), "different-result", subject))
            continue;
        op_vec returns = function_get_returns(job, signature->source_function);
        if (returns.count == 1)
            check_report_note(comparison->reporter, CHECK_SOURCE, op_get_operand(returns.items[0], i)->op,
                              "the source program computes the result here");
        return false;
    }
    return true;
}

/* Returns the next whitespace-separated word. Skips the descriptor that printMemref* prints, since addresses
 * and layouts may differ. */
static struct str scan_word(struct str text, size_t *offset)
{
    static const char descriptor_start[] = "base@", descriptor_end[] = "data =";
    for (;;) {
        while (*offset < text.length && (unsigned char)text.data[*offset] <= ' ')
            ++*offset;
        size_t start = *offset;
        while (*offset < text.length && (unsigned char)text.data[*offset] > ' ')
            ++*offset;
        struct str word =
            start < text.length ? (struct str){text.data + start, *offset - start} : str_from_text("");
        const char *end = str_equal_text(word, descriptor_start)
                              ? memmem(word.data, text.length - start, descriptor_end, strlen(descriptor_end))
                              : nullptr;
        if (!end)
            return str_equal_text(word, "-nan") ? str_from_text("nan") : word;
        *offset = (size_t)(end - text.data);
    }
}

static const struct op *find_print_op(const struct observation *observation, size_t end_offset)
{
    for (uint32_t i = 0; i < observation->print_events.count; i++)
        if (observation->print_events.items[i].length >= end_offset)
            return observation->print_events.items[i].op;
    return nullptr;
}

bool compare_printed_text(struct comparison *comparison)
{
    size_t source_offset = 0, output_offset = 0;
    for (uint64_t index = 0;; index++) {
        job_poll(comparison->request->job);
        struct str expected = scan_word(comparison->source->printed_text, &source_offset);
        struct str actual = scan_word(comparison->output->printed_text, &output_offset);
        if (!expected.length && !actual.length)
            return true;
        bool is_unknown =
            memchr(expected.data, '?', expected.length); /* as vector.print shows SCALAR_UNKNOWN */
        comparison->unknown_count += is_unknown;
        if (is_unknown || str_equal(expected, actual))
            continue;
        const struct op *op = actual.length ? find_print_op(comparison->output, output_offset) : nullptr;
        comparison->has_different_word = expected.length != 0;
        const struct str nothing = str_from_text("nothing");
        check_report_violation(
            comparison->reporter, op ? op : comparison->request->signature->output_function,
            "different-output", "prints %.*s as value #%" PRIu64 ", but the source program prints %.*s",
            STR_ARG(actual.length ? actual : nothing), index, STR_ARG(expected.length ? expected : nothing));
        return false;
    }
}

bool compare_observations(struct comparison *comparison)
{
    struct arena *arena = &comparison->request->job->lists;
    const struct observation *source = comparison->source, *output = comparison->output;
    if (!compare_printed_text(comparison) || !compare_results(comparison))
        return false;
    const struct type *type = comparison->request->signature->source_type;
    for (uint32_t i = 0; i < type->input_count; i++)
        if (source->arguments[i].is_recorded &&
            !compare_snapshots(comparison, &source->arguments[i], &output->arguments[i], "changed-argument",
                               arena_printf(arena, "%sargument #%u",
                                            type_is_tensor(type->inputs[i]) ? "the read-only " : "", i)))
            return false;
    for (uint32_t i = 0; i < source->globals.count; i++) {
        const struct global_snapshot *expected = &source->globals.items[i],
                                     *actual = &output->globals.items[i];
        if (expected->contents.is_recorded && actual->contents.is_recorded &&
            !compare_snapshots(
                comparison, &expected->contents, &actual->contents, "different-global",
                arena_printf(arena, "the global @%.*s", STR_ARG(symbol_get_name(expected->global)))))
            return false;
    }
    return true;
}
