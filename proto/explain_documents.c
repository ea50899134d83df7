/* Machine-readable form of an explanation: bufd's own JSON, and SARIF 2.1.0 for code review tools. */
#include "proto/explain.h"

#include "core/ir/attr.h"
#include "proto/json_writer.h"

#include <ctype.h>

/* Writes nothing if `tree` is null. Unlike jansson's writer, this one holds no memory when the job unwinds.
 * The keys of a report need no escaping, and its numbers are whole and not negative. */
static void put_tree(struct buffer *out, const char *key, const json_t *tree)
{
    if (json_is_object(tree)) {
        open_object(out, key);
        const char *name;
        json_t *member;
        json_object_foreach ((json_t *)tree, name, member)
            put_tree(out, name, member);
        close_object(out);
    } else if (json_is_array(tree)) {
        open_array(out, key);
        for (size_t i = 0; i < json_array_size(tree); i++)
            put_tree(out, nullptr, json_array_get(tree, i));
        close_array(out);
    } else if (json_is_string(tree)) {
        put_str(out, key, (struct str){json_string_value(tree), json_string_length(tree)});
    } else if (json_is_integer(tree)) {
        put_number(out, key, json_integer_value(tree));
    } else if (json_is_boolean(tree)) {
        put_bool(out, key, json_is_true(tree));
    } else if (tree) {
        put_null(out, key);
    }
}

static void put_groups(struct buffer *out, const char *key, const record_group_vec *groups, bool has_fixes)
{
    open_array(out, key);
    for (uint32_t i = 0; i < groups->count; i++) {
        const struct record_group *group = &groups->items[i];
        open_object(out, nullptr);
        if (group->bytes.unknown)
            put_null(out, "bytes");
        put_number(out, group->bytes.unknown ? "bytes_known" : "bytes", group->bytes.value);
        if (has_fixes) {
            open_array(out, "fixes");
            for (uint32_t index = 0; index < group->fixes.count; index++)
                put_number(out, nullptr, group->fixes.items[index]->index);
            close_array(out);
            put_text(out, "reason", group->reason);
        }
        open_array(out, "records");
        for (uint32_t index = 0; index < group->records.count; index++)
            put_tree(out, nullptr, group->records.items[index]);
        close_array(out);
        close_object(out);
    }
    close_array(out);
}

static void put_edit(struct job *job, struct buffer *out, const struct source_edit *edit)
{
    struct source_location start = source_get_location(job, edit->offset + 1),
                           end = source_get_location(job, edit->offset + edit->length + 1);
    open_object(out, nullptr);
    put_number(out, "offset", edit->offset);
    put_number(out, "length", edit->length);
    put_number(out, "line", start.line);
    put_number(out, "column", start.column);
    put_number(out, "end_line", end.line);
    put_number(out, "end_column", end.column);
    put_str(out, "text", edit->text);
    close_object(out);
}

static void put_fix(const struct explanation *explanation, struct buffer *out, const char *key,
                    const struct fix *fix)
{
    static const char *const kind_names[] = {
        [FIX_SOURCE] = "source", [FIX_OPTION] = "option", [FIX_PIPELINE] = "pipeline"};
    static const char *const saved_statistics[] = {"copied_bytes", "peak_bytes"};
    if (!fix)
        return;
    open_object(out, key);
    put_text(out, "kind", kind_names[fix->kind]);
    put_text(out, "title", fix->title);
    put_text(out, "abi_change", fix->abi_change);
    open_object(out, "saving");
    for (size_t i = 0; i < COUNT_OF(saved_statistics); i++) {
        const char *name = saved_statistics[i];
        struct statistic before = member_get_statistic(json_object_get(explanation->report, "stats"), name),
                         after = member_get_statistic(fix->stats, name);
        if (before.unknown || after.unknown)
            put_null(out, name);
        else
            put_number(out, name, before.value - after.value);
    }
    put_text(out, "text", explanation_format_saving(explanation, fix));
    close_object(out);
    put_tree(out, "stats", fix->stats);
    put_text(out, "pipeline", fix->pipeline);
    if (fix->kind == FIX_SOURCE) {
        open_array(out, "edits");
        for (uint32_t i = 0; i < fix->edits.count; i++)
            put_edit(explanation->job, out, &fix->edits.items[i]);
        close_array(out);
    }
    close_object(out);
}

static void put_document(const struct explanation *explanation, struct buffer *out, const char *key)
{
    open_object(out, key);
    put_bool(out, "ok", explanation_is_ok(explanation));
    put_tree(out, "stats", json_object_get(explanation->report, "stats"));
    open_array(out, "gates");
    for (const struct gate *gate = explanation->gates; gate < explanation->gates + GATE_COUNT; gate++) {
        if (!gate->text)
            continue;
        open_object(out, nullptr);
        put_text(out, "figure", gate->statistic_name);
        put_number(out, "limit", gate->limit);
        put_bool(out, "passed", !gate->failure);
        put_text(out, "message", gate->failure);
        close_object(out);
    }
    close_array(out);
    put_groups(out, "copies", &explanation->copies, true);
    open_array(out, "fixes");
    for (uint32_t i = 0; i < explanation->fixes.count; i++)
        put_fix(explanation, out, nullptr, explanation->fixes.items[i]);
    close_array(out);
    put_fix(explanation, out, "combined_fix", explanation->combined_fix);
    put_fix(explanation, out, "combined_abi_fix", explanation->combined_abi_fix);
    put_number(out, "trials", explanation->trial_count);
    put_groups(out, "at_peak", &explanation->at_peak, false);
    put_groups(out, "allocations", &explanation->allocations, false);
    put_tree(out, "functions", json_object_get(explanation->report, "functions"));
    put_tree(out, "diagnostics", json_object_get(explanation->reply, "diagnostics"));
    close_object(out);
}

struct sarif {
    const struct explanation *explanation;
    struct job *job;
    struct buffer *out;
    const char *uri;
    VEC(const char *) rules;
    struct str_map known_rules;
    bool *is_fix_written; /* by index */
};

static const char *path_to_uri(struct job *job, struct str path)
{
    job->text.length = 0;
    buffer_append_text(&job->text, str_starts_with(path, "/") ? "file://" : "");
    for (size_t i = 0; i < path.length; i++) {
        unsigned char byte = path.data[i];
        buffer_printf(&job->text, isalnum(byte) || (byte && strchr("/-._~", byte)) ? "%c" : "%%%02X", byte);
    }
    return arena_copy_str(&job->arena, buffer_as_str(&job->text)).data;
}

/* In a SARIF message, a single brace starts a placeholder (section 3.11.5), and square brackets enclose the
 * text of a link (section 3.11.6), which a parenthesis follows. */
static void put_message(const struct sarif *sarif, const char *key, const char *text)
{
    struct buffer *escaped = &sarif->job->text;
    bool resembles_link = strstr(text, "](");
    escaped->length = 0;
    for (; *text; text++) {
        if (*text == '{' || *text == '}')
            buffer_append_char(escaped, *text);
        else if (resembles_link && (*text == '[' || *text == ']'))
            buffer_append_char(escaped, '\\');
        buffer_append_char(escaped, *text);
    }
    open_object(sarif->out, key);
    put_str(sarif->out, "text", buffer_as_str(escaped));
    close_object(sarif->out);
}

static void put_artifact(struct buffer *out, const char *uri)
{
    open_object(out, "artifactLocation");
    put_text(out, "uri", uri);
    close_object(out);
}

static uint32_t get_code_point_column(struct source_location location)
{
    uint32_t column = 1;
    for (size_t i = 0; i + 1 < location.column && i < location.line_text.length; i++)
        column += (location.line_text.data[i] & 0xC0) != 0x80;
    return column;
}

/* Opens a location. A `line` or `column` of 0 is unknown. */
static void open_location(struct buffer *out, const char *uri, uint64_t line, uint64_t column)
{
    open_object(out, nullptr);
    open_object(out, "physicalLocation");
    put_artifact(out, uri);
    if (line) {
        open_object(out, "region");
        put_number(out, "startLine", line);
        if (column)
            put_number(out, "startColumn", column);
        close_object(out);
    }
    close_object(out);
}

static void open_site_location(const struct sarif *sarif, const json_t *site)
{
    struct source_location location = member_get_location(sarif->job, site);
    open_location(sarif->out, sarif->uri, location.line, get_code_point_column(location));
    if (location.pointer) {
        open_array(sarif->out, "logicalLocations");
        open_object(sarif->out, nullptr);
        put_text(sarif->out, "fullyQualifiedName", location.pointer);
        buffer_append_text(sarif->out, "}]");
    }
}

/* The schema requires related locations to be distinct, which their ids ensure. */
static void close_related_location(const struct sarif *sarif, const char *message, uint32_t *next_id)
{
    put_message(sarif, "message", message);
    put_number(sarif->out, "id", (*next_id)++);
    close_object(sarif->out);
}

/* Writes the user's own source location of `site` as a related location, if it has one. */
static void put_user_location(const struct sarif *sarif, const json_t *site, const char *message,
                              uint32_t *next_id)
{
    const struct attr *file = site_find_user_location(sarif->job, site);
    if (!file || file->count < 2)
        return;
    open_location(sarif->out, path_to_uri(sarif->job, file->text), file->ints[0], file->ints[1]);
    close_related_location(sarif, message, next_id);
}

static void put_related_site(const struct sarif *sarif, const json_t *site, const char *message,
                             uint32_t *next_id)
{
    open_site_location(sarif, site);
    close_related_location(sarif, message, next_id);
    put_user_location(sarif, site, message, next_id);
}

/* Opens a result and its list of related locations. */
static void open_result(struct sarif *sarif, const char *rule, const char *level, const json_t *site,
                        const char *message)
{
    struct buffer *out = sarif->out;
    job_poll(sarif->job);
    void **known = str_map_get_or_insert(&sarif->job->arena, &sarif->known_rules, str_from_text(rule));
    if (!*known)
        VEC_PUSH(&sarif->job->arena, &sarif->rules, rule);
    *known = sarif;
    open_object(out, nullptr);
    put_text(out, "ruleId", rule);
    put_text(out, "level", level);
    put_message(sarif, "message", message);
    open_array(out, "locations");
    open_site_location(sarif, site);
    buffer_append_text(out, "}]");
    open_array(out, "relatedLocations");
}

static void put_sarif_fix(const struct sarif *sarif, const struct fix *fix)
{
    struct buffer *out = sarif->out;
    open_object(out, nullptr);
    put_message(sarif, "description", fix->title);
    open_array(out, "artifactChanges");
    open_object(out, nullptr);
    put_artifact(out, sarif->uri);
    open_array(out, "replacements");
    for (uint32_t i = 0; i < fix->edits.count; i++) {
        const struct source_edit *edit = &fix->edits.items[i];
        struct source_location start = source_get_location(sarif->job, edit->offset + 1),
                               end = source_get_location(sarif->job, edit->offset + edit->length + 1);
        /* Replacements must be distinct, and no two insertions at one position have the same text. */
        open_object(out, nullptr);
        open_object(out, "deletedRegion");
        put_number(out, "startLine", start.line);
        put_number(out, "startColumn", get_code_point_column(start));
        put_number(out, "endLine", end.line);
        put_number(out, "endColumn", get_code_point_column(end));
        close_object(out);
        open_object(out, "insertedContent");
        put_str(out, "text", edit->text);
        buffer_append_text(out, "}}");
    }
    buffer_append_text(out, "]}]}");
}

static const char *format_copy_message(const struct sarif *sarif, const struct record_group *group,
                                       const json_t *record)
{
    struct arena *arena = &sarif->job->arena;
    struct statistic bytes = member_get_statistic(record, "total_bytes");
    const char *message = arena_printf(arena, "%s copied: %s.",
                                       bytes.unknown ? "A dynamic amount" : format_size(sarif->job, bytes),
                                       member_get_text(json_object_get(record, "cause"), "message"));
    for (uint32_t i = 0; i < group->fixes.count; i++) {
        const struct fix *fix = group->fixes.items[i];
        message = arena_printf(arena, "%s Fix: %s, which %s in the module%s%s.", message, fix->title,
                               explanation_format_saving(sarif->explanation, fix),
                               fix->abi_change ? ", and changes the ABI: " : "",
                               fix->abi_change ? fix->abi_change : "");
    }
    return group->reason ? arena_printf(arena, "%s No fix: %s.", message, group->reason) : message;
}

/* The edits of a fix are written once, with the first copy that it is for. */
static void put_copy_result(struct sarif *sarif, const struct record_group *group, const json_t *record)
{
    struct arena *arena = &sarif->job->arena;
    const json_t *cause = json_object_get(record, "cause");
    open_result(sarif, arena_printf(arena, "copy/%s", member_get_text(cause, "kind")),
                group->fixes.count ? "warning" : "note", record, format_copy_message(sarif, group, record));
    uint32_t next_id = 0;
    put_user_location(sarif, record, "the op that needs the copy comes from here", &next_id);
    for (const struct cause_role *role = cause_roles; role->key; role++) {
        const json_t *site = json_object_get(cause, role->key);
        const char *value = member_get_text(site, "value");
        if (site)
            put_related_site(sarif, site,
                             arena_printf(arena, "%s %s", *value ? value : "it", role->description),
                             &next_id);
    }
    close_array(sarif->out);
    open_array(sarif->out, "fixes");
    for (uint32_t i = 0; i < group->fixes.count; i++) {
        const struct fix *fix = group->fixes.items[i];
        if (fix->kind == FIX_SOURCE && !sarif->is_fix_written[fix->index])
            put_sarif_fix(sarif, fix);
        sarif->is_fix_written[fix->index] = true;
    }
    buffer_append_text(sarif->out, "]}");
}

static void put_diagnostic_result(struct sarif *sarif, const json_t *diagnostic)
{
    const char *severity = member_get_text(diagnostic, "severity");
    open_result(sarif, member_get_text(diagnostic, "code"),
                strcmp(severity, "remark") == 0 ? "note" : severity, diagnostic,
                member_get_text(diagnostic, "message"));
    uint32_t next_id = 0;
    put_user_location(sarif, diagnostic, "the op comes from here", &next_id);
    const json_t *notes = json_object_get(diagnostic, "notes");
    for (size_t i = 0; i < json_array_size(notes); i++)
        put_related_site(sarif, json_array_get(notes, i),
                         member_get_text(json_array_get(notes, i), "message"), &next_id);
    buffer_append_text(sarif->out, "]}");
}

static void put_results(struct sarif *sarif)
{
    const struct explanation *explanation = sarif->explanation;
    open_array(sarif->out, "results");
    const json_t *diagnostics = json_object_get(explanation->reply, "diagnostics");
    for (size_t i = 0; i < json_array_size(diagnostics); i++)
        put_diagnostic_result(sarif, json_array_get(diagnostics, i));
    for (const struct gate *gate = explanation->gates; gate < explanation->gates + GATE_COUNT; gate++) {
        if (gate->failure) {
            open_result(sarif, gate->flag, "error", nullptr, gate->failure);
            buffer_append_text(sarif->out, "]}");
        }
    }
    for (uint32_t i = 0; i < explanation->copies.count; i++) {
        const struct record_group *group = &explanation->copies.items[i];
        for (uint32_t index = 0; index < group->records.count; index++)
            put_copy_result(sarif, group, group->records.items[index]);
    }
    close_array(sarif->out);
}

static void put_sarif(const struct explanation *explanation, struct buffer *out, const char *key)
{
    struct job *job = explanation->job;
    struct sarif sarif = {.explanation = explanation,
                          .job = job,
                          .out = out,
                          .uri = path_to_uri(job, str_from_text(job->source.filename)),
                          .is_fix_written = ARENA_ARRAY(&job->arena, bool, explanation->fixes.count)};
    open_object(out, key);
    put_text(out, "$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    put_text(out, "version", "2.1.0");
    open_array(out, "runs");
    open_object(out, nullptr);
    put_text(out, "columnKind", "unicodeCodePoints");
    put_results(&sarif);
    open_object(out, "tool");
    open_object(out, "driver");
    put_text(out, "name", "bufd");
    put_text(out, "version", BUFD_VERSION);
    open_array(out, "rules");
    for (uint32_t i = 0; i < sarif.rules.count; i++) {
        open_object(out, nullptr);
        put_text(out, "id", sarif.rules.items[i]);
        close_object(out);
    }
    buffer_append_text(out, "]}}}]}");
}

void explanation_write(const struct explanation *explanation, struct buffer *out)
{
    if (explanation->options->format == EXPLAIN_TEXT) {
        explanation_write_text(explanation, out);
        return;
    }
    (explanation->options->format == EXPLAIN_JSON ? put_document : put_sarif)(explanation, out, nullptr);
    buffer_append_char(out, '\n');
}

void explanation_put_members(const struct explanation *explanation, struct buffer *out)
{
    put_document(explanation, out, "explanation");
    if (explanation->options->format == EXPLAIN_SARIF)
        put_sarif(explanation, out, "explanation_sarif");
    if (explanation->options->format == EXPLAIN_TEXT) {
        struct buffer *text = &explanation->job->output;
        assert(text != out && !text->length);
        explanation_write_text(explanation, text);
        put_str(out, "explanation_text", buffer_as_str(text));
        text->length = 0;
    }
}
