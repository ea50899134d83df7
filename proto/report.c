/* Serialization only: the passes record the causes, and the statistics analysis computes the values. */
#include "proto/report.h"

#include "core/analysis/statistics/arithmetic.h"
#include "core/analysis/statistics/dimensions.h"
#include "core/text/text.h"
#include "proto/diagnostics.h"
#include "proto/excerpt.h"
#include "proto/json_writer.h"
#include "proto/options.h"
#include "proto/report_signature.h"

static struct site abbreviate_site(struct job *job, struct site site)
{
    if (site.op)
        site.op = abbreviate_text(&job->arena, str_from_text(site.op), MAX_REPORTED_NAME_LENGTH).data;
    site.value = abbreviate_text(&job->arena, site.value, MAX_REPORTED_NAME_LENGTH);
    return site;
}

static void put_function_name(struct job *job, const char *key, struct str name, struct buffer *out)
{
    put_str(out, key, abbreviate_text(&job->arena, name, MAX_REPORTED_SYMBOL_LENGTH));
}

static void put_site_members(struct job *job, const struct site *site, struct buffer *out)
{
    job_poll(job);
    struct site abbreviated = abbreviate_site(job, *site);
    location_write_json(job, site->location, out);
    put_text(out, "op", abbreviated.op);
    if (abbreviated.value.length)
        put_str(out, "value", abbreviated.value);
}

static void put_site(struct job *job, const char *key, const struct site *site, struct buffer *out)
{
    if (!site->op)
        return;
    open_object(out, key);
    put_site_members(job, site, out);
    close_object(out);
}

static void put_cause(struct job *job, const char *key, const struct cause *cause, struct buffer *out)
{
    if (!cause)
        return;
    struct cause_details details = *cause->details;
    struct cause abbreviated = {cause->kind, cause->subject, &details};
    struct site *sites[] = {&abbreviated.subject, &details.definition, &details.write, &details.read};
    for (size_t i = 0; i < COUNT_OF(sites); i++)
        *sites[i] = abbreviate_site(job, *sites[i]);
    cause = &abbreviated;
    open_object(out, key);
    put_text(out, "kind", cause_kind_get_name(cause->kind));
    put_text(out, "message", cause_format_message(job, cause));
    put_site(job, "subject", &cause->subject, out);
    put_site(job, "definition", &details.definition, out);
    put_site(job, "write", &details.write, out);
    put_site(job, "read", &details.read, out);
    if (details.read_only_argument)
        put_bool(out, "read_only_argument", true);
    close_object(out);
}

struct statistic_keys {
    const char *value, *known, *formula, *maximum, *is_bound;
};

/* An unknown statistic is null, unless the request gives values to the inputs of an exact formula. With
 * `accepts_bound`, the formula may be an upper bound. */
static void put_statistic(struct job *job, struct buffer *out, struct statistic_keys keys,
                          struct statistic statistic, bool accepts_bound)
{
    const char *formula = dimensions_format(job, statistic.formula);
    int64_t value = statistic.unknown ? DYNAMIC : (int64_t)statistic.value;
    if (statistic.formula && (accepts_bound || !statistic.is_bound))
        value = dimensions_evaluate(job, statistic.formula);
    if (value < 0) {
        put_null(out, keys.value);
        put_number(out, keys.known, statistic.value);
        int64_t maximum = dimensions_get_maximum(job, statistic.formula);
        if (maximum >= 0)
            put_number(out, keys.maximum, maximum);
    } else {
        put_number(out, keys.value, value);
    }
    put_text(out, keys.formula, formula);
    if (statistic.is_bound && (formula || value >= 0))
        put_bool(out, keys.is_bound, true);
}

#define STATISTIC_KEYS(key)                                                                                  \
    (struct statistic_keys){key, key "_known", key "_formula", key "_max", key "_is_bound"}
#define PUT_STATISTIC(out, key, statistic) put_statistic(job, out, STATISTIC_KEYS(key), statistic, false)

static void open_stats(struct job *job, struct buffer *out, const struct memory_statistics *statistics)
{
    open_object(out, "stats");
    PUT_STATISTIC(out, "allocs", statistics->allocs);
    PUT_STATISTIC(out, "copies", statistics->copies);
    PUT_STATISTIC(out, "copied_bytes", statistics->copied_bytes);
    put_statistic(job, out, STATISTIC_KEYS("peak_bytes"), statistics->peak_bytes, true);
}

/* Opens an object with the members that copy records and buffer records share. */
static void open_record(struct job *job, const struct op *op, struct str function, struct statistic bytes,
                        struct statistic execution_count, struct buffer *out)
{
    open_object(out, nullptr);
    put_text(out, "op", op->def->name);
    put_function_name(job, "function", function, out);
    location_write_json(job, op->location, out);
    PUT_STATISTIC(out, "bytes", bytes);
    PUT_STATISTIC(out, "times", execution_count);
    PUT_STATISTIC(out, "total_bytes", statistic_multiply(job, bytes, execution_count));
}

static void put_conflicts(struct job *job, struct buffer *out)
{
    for (uint32_t i = 0; i < job->report.conflicts.count; i++)
        put_cause(job, nullptr, job->report.conflicts.items[i], out);
}

static void put_copies(struct job *job, struct buffer *out)
{
    for (uint32_t i = 0; i < job->report.copies.count; i++) {
        const struct copy_record *copy = &job->report.copies.items[i];
        open_record(job, copy->op, copy->function, copy->bytes, copy->execution_count, out);
        put_cause(job, "cause", copy->cause, out);
        close_object(out);
    }
}

static void put_buffers(struct job *job, struct buffer *out)
{
    for (uint32_t i = 0; i < job->report.buffers.count; i++) {
        const struct buffer_record *buffer = &job->report.buffers.items[i];
        open_record(job, buffer->op, buffer->function, buffer->bytes, buffer->execution_count, out);
        if (buffer->op->result_count) {
            size_t start = job->text.length;
            text_print_type(job, buffer->op->results[0]->type, &job->text);
            put_printed_text(job, start, "type", out);
        }
        put_text(out, "bytes_reason", buffer->unknown_reason);
        put_text(out, "storage", buffer->on_stack ? "stack" : buffer->in_arena ? "arena" : "heap");
        put_number(out, "first", buffer->first_point);
        put_number(out, "last", buffer->last_point);
        put_bool(out, "live_at_peak", buffer->live_at_peak);
        put_cause(job, "cause", buffer->cause, out);
        close_object(out);
    }
}

static void put_summary(struct job *job, const struct function_summary *summary, struct buffer *out)
{
    location_write_json(job, summary->location, out);
    open_array(out, "arguments");
    for (uint32_t i = 0; i < summary->argument_count; i++) {
        const struct argument_summary *argument = &summary->arguments[i];
        open_object(out, nullptr);
        put_number(out, "index", argument->index);
        put_site_members(job, &argument->site, out);
        put_bool(out, "read", argument->read);
        put_bool(out, "written", argument->written);
        if (argument->returned_as >= 0)
            put_number(out, "returned_as", argument->returned_as);
        close_object(out);
    }
    close_array(out);
}

static void put_functions(struct job *job, struct buffer *out)
{
    /* Nested modules can define the same function name. Such a name gets no summary. */
    struct function_summary ambiguous;
    struct str_map summaries = {};
    for (uint32_t i = 0; i < job->report.summaries.count; i++) {
        struct function_summary *summary = &job->report.summaries.items[i];
        struct function_summary **known =
            (struct function_summary **)str_map_get_or_insert(&job->scratch, &summaries, summary->name);
        bool same =
            !*known || (*known != &ambiguous && (*known)->location.position == summary->location.position);
        *known = same ? summary : &ambiguous;
    }
    for (uint32_t i = 0; i < job->report.functions.count; i++) {
        const struct function_statistics *function = &job->report.functions.items[i];
        job_poll(job);
        open_object(out, nullptr);
        put_function_name(job, "name", function->name, out);
        put_bool(out, "entry", function->is_entry);
        open_stats(job, out, &function->statistics);
        close_object(out);
        put_number(out, "steps", function->point_count);
        put_number(out, "peak_step", function->peak_point);
        report_put_signature(job, function->function, out);
        const struct function_summary *summary = str_map_get(&summaries, function->name);
        if (summary && summary != &ambiguous)
            put_summary(job, summary, out);
        close_object(out);
    }
}

static void put_operands(struct job *job, struct buffer *out)
{
    for (uint32_t i = 0; i < job->report.operands.count; i++) {
        const struct in_place_decision *decision = &job->report.operands.items[i];
        open_object(out, nullptr);
        put_site_members(job, &decision->site, out);
        put_number(out, "index", decision->index);
        put_bool(out, "in_place", !decision->out_of_place_reason);
        put_cause(job, "cause", decision->out_of_place_reason, out);
        close_object(out);
    }
}

static void put_aliases(struct job *job, struct buffer *out)
{
    for (uint32_t i = 0; i < job->report.aliases.count; i++) {
        const struct alias_set *set = &job->report.aliases.items[i];
        open_array(out, nullptr);
        for (uint32_t member = 0; member < set->count; member++)
            put_site(job, nullptr, &set->members[member], out);
        close_array(out);
    }
}

static void put_lines(struct job *job, const index_vec *line_origins, struct buffer *out)
{
    open_array(out, "lines");
    for (uint32_t i = 0; i < line_origins->count; i++) {
        job_poll(job);
        put_number(out, nullptr, source_get_location(job, line_origins->items[i]).line);
    }
    close_array(out);
}

void report_write_json(struct job *job, const index_vec *line_origins, struct buffer *out)
{
    static const struct {
        enum report_section section;
        const char *key;
        void (*put_items)(struct job *job, struct buffer *out);
    } lists[] = {
        {REPORT_CONFLICTS, "conflicts", put_conflicts}, {REPORT_COPIES, "copies", put_copies},
        {REPORT_BUFFERS, "buffers", put_buffers},       {REPORT_FUNCTIONS, "functions", put_functions},
        {REPORT_OPERANDS, "operands", put_operands},    {REPORT_ALIASES, "aliases", put_aliases},
    };
    unsigned requested = job->report.requested_sections;
    open_object(out, nullptr);
    if (requested & REPORT_STATS) {
        open_stats(job, out, &job->report.stats);
        put_bool(out, "has_tensors", job->report.has_tensors);
        close_object(out);
    }
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (requested & lists[i].section) {
            open_array(out, lists[i].key);
            lists[i].put_items(job, out);
            close_array(out);
        }
    }
    if (requested & REPORT_LINES)
        put_lines(job, line_origins, out);
    close_object(out);
}
