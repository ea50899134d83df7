/* The compiler's errors, and its conflicts as warnings at the write. */
#include "clients/lsp/handlers.h"

#include "proto/json_writer.h"
#include "proto/report_reading.h"

/* LSP's DiagnosticSeverity. */
enum level { LEVEL_ERROR = 1, LEVEL_WARNING = 2, LEVEL_INFORMATION = 3 };

static void open_diagnostic(struct query *query, const json_t *site, enum level level, const char *code,
                            const char *message)
{
    struct buffer *out = &query->job.output;
    job_poll(&query->job);
    open_object(out, nullptr);
    snapshot_put_range(query->snapshot, out, "range", token_get_site_range(query->snapshot, site));
    put_number(out, "severity", level);
    put_text(out, "source", "bufd");
    put_text(out, "code", code);
    put_text(out, "message", message);
    open_array(out, "relatedInformation");
}

static void put_related(struct query *query, const json_t *site, const char *message)
{
    struct buffer *out = &query->job.output;
    open_object(out, nullptr);
    snapshot_put_location(query->snapshot, out, "location", token_get_site_range(query->snapshot, site));
    put_text(out, "message", message);
    close_object(out);
}

static void close_diagnostic(struct buffer *out)
{
    close_array(out);
    close_object(out);
}

static void put_compiler_diagnostic(struct query *query, const json_t *diagnostic)
{
    const char *severity = member_get_text(diagnostic, "severity");
    enum level level = strcmp(severity, "error") == 0     ? LEVEL_ERROR
                       : strcmp(severity, "warning") == 0 ? LEVEL_WARNING
                                                          : LEVEL_INFORMATION;
    open_diagnostic(query, diagnostic, level, member_get_text(diagnostic, "code"),
                    member_get_text(diagnostic, "message"));
    FOR_EACH_ITEM (note, json_object_get(diagnostic, "notes"))
        put_related(query, json_object_get(note, "line") ? note : diagnostic,
                    member_get_text(note, "message"));
    close_diagnostic(&query->job.output);
}

static void put_conflict(struct query *query, const json_t *conflict)
{
    struct arena *arena = &query->job.arena;
    open_diagnostic(query, json_object_get(conflict, "subject"), LEVEL_WARNING,
                    member_get_text(conflict, "kind"), member_get_text(conflict, "message"));
    for (const struct cause_role *role = cause_roles; role->key; role++) {
        const json_t *site = json_object_get(conflict, role->key);
        const char *value = member_get_text(site, "value");
        if (site)
            put_related(query, site,
                        arena_printf(arena, "%s %s", *value ? value : "the tensor", role->description));
    }
    close_diagnostic(&query->job.output);
}

static void put_publication(struct query *query, const json_t *reply)
{
    struct buffer *out = &query->job.output;
    open_object(out, nullptr);
    put_text(out, "uri", query->snapshot->uri);
    if (reply) {
        put_key(out, "version");
        buffer_append_int(out, query->snapshot->version);
    }
    open_array(out, "diagnostics");
    FOR_EACH_ITEM (diagnostic, json_object_get(reply, "diagnostics"))
        put_compiler_diagnostic(query, diagnostic);
    FOR_EACH_ITEM (report, reply_get_parts(reply))
        FOR_EACH_ITEM (conflict, json_object_get(report, "conflicts"))
            put_conflict(query, conflict);
    close_array(out);
    close_object(out);
}

bool publish_diagnostics(struct query *query)
{
    put_publication(query, query_get_reply(query, REPORT_REQUEST_CONFLICTS));
    return true;
}

bool clear_diagnostics(struct query *query)
{
    put_publication(query, nullptr);
    return true;
}
