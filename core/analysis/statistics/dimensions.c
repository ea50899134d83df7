#include "core/analysis/statistics/dimensions.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

constexpr uint32_t MAX_DIMENSION_COUNT = 256;

/* A number that the request omits is DYNAMIC. */
struct dimension {
    const char *name; /* may be null */
    struct str argument;
    int64_t dim, value, bound;
};

static bool report_entry(struct job *job, const char *entry, const char *problem)
{
    return diag_error(job, location_from_position(0), "bad-request", "dimensions: '%.80s' %s", entry,
                      problem);
}

static size_t get_identifier_length(const char *text, const char *punctuation)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || (text[length] && strchr(punctuation, text[length])))
        length++;
    return length;
}

/* Consumes `prefix` and a number, if both follow. */
static int64_t parse_number_after(const char **cursor, const char *prefix)
{
    if (!str_starts_with(str_from_text(*cursor), prefix) ||
        !isdigit((unsigned char)(*cursor)[strlen(prefix)]))
        return DYNAMIC;
    char *end;
    errno = 0;
    int64_t number = strtoll(*cursor + strlen(prefix), &end, 10);
    *cursor = errno ? *cursor : end;
    return number;
}

static bool parse_dimension(struct job *job, const char *entry, struct dimension *dimension)
{
    const char *cursor = entry;
    size_t length = get_identifier_length(cursor, "_");
    if (length && cursor[length] == ':' && !isdigit((unsigned char)*cursor)) {
        dimension->name = arena_copy_str(&job->arena, (struct str){cursor, length}).data;
        cursor += length + 1;
    }
    dimension->argument =
        (struct str){cursor, *cursor == '%' ? 1 + get_identifier_length(cursor + 1, "_.$-") : 0};
    cursor += dimension->argument.length;
    dimension->dim = parse_number_after(&cursor, "[");
    bool is_closed = dimension->dim == DYNAMIC || *cursor == ']';
    cursor += dimension->dim != DYNAMIC && is_closed;
    dimension->value = parse_number_after(&cursor, "=");
    dimension->bound = parse_number_after(&cursor, "<=");
    if (*cursor || !is_closed || dimension->argument.length < 2)
        return report_entry(job, entry,
                            "is malformed; expected [NAME:]%ARGUMENT[[DIM]][=VALUE][<=BOUND], as in "
                            "seq:%tokens[1]=40<=2048");
    return dimension->bound == DYNAMIC || dimension->value <= dimension->bound ||
           report_entry(job, entry, "has a value above its bound");
}

/* Null unless `dimension` names a dynamic dimension of `argument`, or `argument` as an integer. An argument
 * without a name is %argN. */
static const struct size_expr *match_argument(struct job *job, struct size_analysis *sizes,
                                              const struct dimension *dimension, const struct value *argument)
{
    const struct type *type = argument->type;
    if (!str_equal(dimension->argument,
                   argument->name_length
                       ? value_get_name(argument)
                       : str_from_text(arena_printf(&job->scratch, "%%arg%u", argument->index))))
        return nullptr;
    if (dimension->dim == DYNAMIC)
        return type->kind == TYPE_INDEX || type->kind == TYPE_INTEGER ? size_get_integer(sizes, argument)
                                                                      : nullptr;
    bool is_dynamic = dimension->dim < type->rank && type->shape[dimension->dim] == DYNAMIC;
    return is_dynamic ? size_get_dim(sizes, argument, dimension->dim) : nullptr;
}

/* Several entries may name dimensions that the program requires to be equal. */
static bool merge_dimension(struct job *job, const struct size_atom *input, const struct dimension *dimension)
{
    struct dimension *merged = map_get(&job->report.dimensions, input->id);
    if (!merged) {
        map_put(&job->arena, &job->report.dimensions, input->id,
                arena_copy(&job->arena, dimension, sizeof *dimension));
        return true;
    }
    if (merged->value != DYNAMIC && dimension->value != DYNAMIC && merged->value != dimension->value)
        return false;
    merged->name = merged->name ? merged->name : dimension->name;
    merged->value = merged->value != DYNAMIC ? merged->value : dimension->value;
    if (merged->bound == DYNAMIC || (dimension->bound != DYNAMIC && dimension->bound < merged->bound))
        merged->bound = dimension->bound;
    return merged->bound == DYNAMIC || merged->value <= merged->bound;
}

static bool bind_entry(struct job *job, const struct call_graph *graph, struct size_analysis *sizes,
                       const char *entry)
{
    struct dimension dimension = {};
    if (!parse_dimension(job, entry, &dimension))
        return false;
    bool is_matched = false;
    for (const struct call_node *node = graph->nodes; node < graph->nodes + graph->count; node++) {
        for (uint32_t i = 0; node->body && !node->callers.count && i < node->body->argument_count; i++) {
            job_poll(job);
            const struct size_expr *size = match_argument(job, sizes, &dimension, node->body->arguments[i]);
            is_matched |= size != nullptr;
            if (size_get_atom(size) && !merge_dimension(job, size_get_atom(size), &dimension))
                return report_entry(job, entry, "contradicts an earlier entry for an equal dimension");
        }
    }
    if (!is_matched)
        diag_warning(
            job, location_from_position(0), "unknown-dimension",
            "dimensions: '%.80s' matches nothing; expected a dynamic dimension of an entry function's "
            "argument, as in %%input[0], or an integer argument, as in %%count",
            entry);
    return true;
}

bool dimensions_bind(struct job *job, const struct call_graph *graph, struct size_analysis *sizes)
{
    const char *cursor = job->report.dimensions_text;
    for (uint32_t count = 1; cursor && *cursor; count++) {
        char *entry = arena_allocate(&job->scratch, strcspn(cursor, ",") + 1);
        size_t length = 0;
        for (; *cursor && *cursor != ','; cursor++)
            if (!isspace((unsigned char)*cursor))
                entry[length++] = *cursor;
        cursor += *cursor == ',';
        if (count > MAX_DIMENSION_COUNT)
            return report_entry(job, entry, "is past the limit of 256 entries");
        if (length && !bind_entry(job, graph, sizes, entry))
            return false;
    }
    return true;
}

static const struct dimension *get_dimension(const struct job *job, const struct size_atom *atom)
{
    static const struct dimension unbound = {.value = DYNAMIC, .bound = DYNAMIC};
    const struct dimension *dimension = map_get(&job->report.dimensions, atom->id);
    return dimension ? dimension : &unbound;
}

static const char *get_name(const struct size_atom *atom, void *job)
{
    return get_dimension(job, atom)->name;
}

static int64_t get_value(const struct size_atom *atom, void *job)
{
    return get_dimension(job, atom)->value;
}

static const struct size_expr *get_bound(struct job *job, const struct size_atom *atom, bool is_upper, void *)
{
    const struct dimension *dimension = get_dimension(job, atom);
    return size_from_constant(job,
                              dimension->value == DYNAMIC && is_upper ? dimension->bound : dimension->value);
}

const char *dimensions_format(struct job *job, const struct size_expr *formula)
{
    return size_format(job, formula, get_name, job);
}

int64_t dimensions_evaluate(struct job *job, const struct size_expr *formula)
{
    return size_evaluate(job, formula, get_value, job);
}

int64_t dimensions_get_maximum(struct job *job, const struct size_expr *formula)
{
    return size_get_constant(size_get_bound(job, formula, true, get_bound, nullptr));
}
