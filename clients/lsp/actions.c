/* Code actions: the verified source edits of `bufctl explain`, the correction of an op name, and the command
 * that shows the IR. */
#include "clients/lsp/handlers.h"

#include "proto/json_writer.h"
#include "proto/report_reading.h"
#include "proto/source_edits.h"

#include <ctype.h>

/* Each part costs the trial compiles of one explanation. */
constexpr unsigned MAX_EXPLAINED_PART_COUNT = 4;

struct action_builder {
    struct query *query;
    struct source_range lines; /* the requested range, extended to whole lines */
};

static bool is_in_requested_range(const struct action_builder *builder, const json_t *site)
{
    uint32_t offset = snapshot_get_site_offset(builder->query->snapshot, site);
    return offset >= builder->lines.start && offset <= builder->lines.end;
}

static bool cause_is_in_requested_range(const struct action_builder *builder, const json_t *cause)
{
    bool is_in_range = is_in_requested_range(builder, json_object_get(cause, "subject"));
    for (const struct cause_role *role = cause_roles; role->key; role++)
        is_in_range |= is_in_requested_range(builder, json_object_get(cause, role->key));
    return is_in_range;
}

static void put_fix(struct query *query, const char *title, const source_edit_vec *edits)
{
    struct buffer *out = &query->job.output;
    open_object(out, nullptr);
    put_text(out, "title", title);
    put_text(out, "kind", "quickfix");
    open_object(out, "edit");
    open_object(out, "changes");
    buffer_append_json_string(out, str_from_text(query->snapshot->uri));
    buffer_append_char(out, ':');
    open_array(out, nullptr);
    for (uint32_t i = 0; i < edits->count; i++) {
        uint32_t start = edits->items[i].offset;
        open_object(out, nullptr);
        snapshot_put_range(query->snapshot, out, "range",
                           (struct source_range){start, start + edits->items[i].length});
        put_str(out, "newText", edits->items[i].text);
        close_object(out);
    }
    close_array(out);
    close_object(out);
    close_object(out);
    close_object(out);
}

static void add_op_name_fix(struct query *query, const json_t *diagnostic)
{
    static const char opening[] = "did you mean '";
    const char *note = member_get_text(json_array_get(json_object_get(diagnostic, "notes"), 0), "message");
    if (strcmp(member_get_text(diagnostic, "code"), "unknown-op") != 0 ||
        !str_starts_with(str_from_text(note), opening))
        return;
    struct str name = {note + strlen(opening), strcspn(note + strlen(opening), "'")};
    struct source_range op = token_get_site_range(query->snapshot, diagnostic);
    if (query->snapshot->text.data[op.start] == '"')
        op = (struct source_range){op.start + 1, op.end - 1};
    put_fix(query, arena_printf(&query->job.arena, "Change to %.*s", STR_ARG(name)),
            &(source_edit_vec){&(struct source_edit){op.start, op.end - op.start, name}, 1, 1});
}

/* ---- Verified source edits */

static void add_source_fix(struct query *query, const json_t *fix)
{
    struct arena *arena = &query->job.arena;
    source_edit_vec edits;
    if (!source_edits_read(arena, fix, query->snapshot->text.length, &edits) || !edits.count)
        return;
    const char *abi_change = member_get_text(fix, "abi_change");
    char *title = (char *)arena_printf(arena, "%s (%s%s%s)", member_get_text(fix, "title"),
                                       member_get_text(json_object_get(fix, "saving"), "text"),
                                       *abi_change ? "; changes the ABI: " : "", abi_change);
    title[0] = (char)toupper((unsigned char)title[0]);
    put_fix(query, title, &edits);
}

static bool has_copy_in_requested_range(const struct action_builder *builder, const json_t *records)
{
    FOR_EACH_ITEM (record, records)
        if (cause_is_in_requested_range(builder, json_object_get(record, "cause")))
            return true;
    return false;
}

static void add_source_fixes(const struct action_builder *builder, struct source_range part)
{
    struct query *query = builder->query;
    const json_t *explanation = query_explain_part(query, part),
                 *fixes = json_object_get(explanation, "fixes");
    bool *is_added = ARENA_ARRAY(&query->job.arena, bool, json_array_size(fixes));
    FOR_EACH_ITEM (group, json_object_get(explanation, "copies")) {
        if (!has_copy_in_requested_range(builder, json_object_get(group, "records")))
            continue;
        FOR_EACH_ITEM (reference, json_object_get(group, "fixes")) {
            size_t index = json_integer_value(reference);
            if (index < json_array_size(fixes) && !is_added[index]) {
                is_added[index] = true;
                add_source_fix(query, json_array_get(fixes, index));
            }
        }
    }
}

/* ---- The request */

static void add_quick_fixes(const struct action_builder *builder)
{
    struct query *query = builder->query;
    FOR_EACH_ITEM (diagnostic,
                   json_object_get(query_get_reply(query, REPORT_REQUEST_CONFLICTS), "diagnostics"))
        if (is_in_requested_range(builder, diagnostic))
            add_op_name_fix(query, diagnostic);
    const struct names *names = snapshot_get_names(query->snapshot);
    unsigned explained_count = 0;
    FOR_EACH_ITEM (report, reply_get_parts(query_get_reply(query, REPORT_REQUEST_DETAILS)))
        if (report_index < names->parts.count &&
            has_copy_in_requested_range(builder, json_object_get(report, "copies")) &&
            explained_count++ < MAX_EXPLAINED_PART_COUNT)
            add_source_fixes(builder, names->parts.items[report_index]);
}

static const char show_command_title[] = "Show the bufferized IR";

static void put_show_command(struct query *query, const char *key)
{
    struct buffer *out = &query->job.output;
    open_object(out, key);
    put_text(out, "title", show_command_title);
    put_text(out, "command", SHOW_COMMAND);
    open_array(out, "arguments");
    put_text(out, nullptr, query->snapshot->uri);
    close_array(out);
    close_object(out);
}

static void add_show_command(struct query *query)
{
    struct buffer *out = &query->job.output;
    if (!query->session->supports_action_literals) {
        put_show_command(query, nullptr);
        return;
    }
    open_object(out, nullptr);
    put_text(out, "title", show_command_title);
    put_text(out, "kind", "source");
    put_show_command(query, "command");
    close_object(out);
}

static bool is_kind_requested(const struct query *query, const char *kind)
{
    const json_t *only = json_object_get(json_object_get(query->params, "context"), "only");
    FOR_EACH_ITEM (requested, only)
        if (json_is_string(requested) && strcmp(json_string_value(requested), kind) == 0)
            return true;
    return !json_array_size(only);
}

bool handle_code_actions(struct query *query)
{
    struct source_range range;
    if (!query_read_range(query, &range))
        return false;
    struct action_builder builder = {
        .query = query,
        .lines = {snapshot_get_line(query->snapshot, range.start).start,
                  snapshot_get_line(query->snapshot, range.end).end},
    };
    open_array(&query->job.output, nullptr);
    if (query->session->supports_action_literals && is_kind_requested(query, "quickfix"))
        add_quick_fixes(&builder);
    if (is_kind_requested(query, "source"))
        add_show_command(query);
    close_array(&query->job.output);
    return true;
}
