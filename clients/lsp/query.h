/* One operation on one snapshot: an editor's request, or the diagnostics check after an edit.
 *
 * A query runs in a job, which owns its memory and unwinds on cancellation, so a handler must own no other
 * resource. A handler writes its JSON result to `job.output`. */
#ifndef BUFD_CLIENTS_LSP_QUERY_H
#define BUFD_CLIENTS_LSP_QUERY_H

#include "clients/common/client.h"
#include "clients/lsp/names.h"
#include "clients/lsp/reply_sections.h"
#include "clients/lsp/transport.h"
#include "proto/source_query.h"

/* Set up before the first query. `client` and `output_directory` belong to the worker. */
struct session {
    struct client *client;
    const char *pipeline;
    const char *dimensions;
    const char *op_models_text; /* may be null */
    const struct source_parser *parser;
    unsigned memory_limit_mb; /* 0 for the default */
    bool counts_utf16;
    bool can_show_documents;
    bool supports_symbol_hierarchy;
    bool supports_action_literals;
    bool prefers_markdown;
    char *output_directory; /* made on first use */
};

struct query;
/* Returns false after query_fail(). */
typedef bool query_handler(struct query *query);

struct query {
    struct session *session;
    query_handler *handler;
    json_t *id; /* null for a check, whose result is published as diagnostics */
    json_t *params;
    struct snapshot *snapshot;

    struct job job;
    json_t *replies; /* the compiler replies that it owns */
    atomic_bool cancelled;
    _Atomic(enum rpc_error) error;
    const char *error_message;
    struct query *next;
};

/* Copies `id` and `params`, so that threads share no JSON, and retains `snapshot`. Returns null if
 * allocation fails. */
struct query *query_create(struct session *session, query_handler *handler, json_t *id, json_t *params,
                           struct snapshot *snapshot);
/* Runs `query` and sends its response. */
void query_run(struct query *query);
void query_destroy(struct query *query);
/* Thread-safe. */
void query_cancel(struct query *query, enum rpc_error reason);
bool query_fail(struct query *query, enum rpc_error error, const char *message);

/* These read the parameters, and fail the query if they are wrong. `*name` is null if none is there. */
[[nodiscard]] bool query_read_name(struct query *query, const struct name **name);
[[nodiscard]] bool query_read_range(struct query *query, struct source_range *range);

/* ---- The compiler. Only for queries that the worker runs. */

/* Returns the compiler's JSON reply for the snapshot, which caches it for later queries. */
const json_t *query_get_reply(struct query *query, enum report_request report_request);
/* Returns the explanation of one part, with its verified fixes. Its positions are those of the file. */
const json_t *query_explain_part(struct query *query, struct source_range part);
/* The reply that holds the bufferized module. */
const json_t *query_compile_output(struct query *query, const char *pipeline);

/* section_parse_matching(), with a result that `query` owns. */
const json_t *query_select_records(struct query *query, const json_t *section, const char *substring);

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare */
#define FOR_EACH_ITEM(item, array)                                                                           \
    for (const json_t *item##_array = (array), *item = nullptr; item##_array; item##_array = nullptr)        \
        for (size_t item##_index = 0; ((item) = json_array_get(item##_array, item##_index)); item##_index++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Parses one part in this process, for the queries of source_query.h. Returns null after a syntax error.
 * Offsets in the module are relative to `part.start`. */
const struct op *query_parse_part(struct query *query, struct source_range part);

#endif
