#include "clients/lsp/server.h"

#include "clients/lsp/handlers.h"
#include "clients/lsp/worker.h"
#include "proto/report_reading.h"

#include <search.h>
#include <stdio.h>

enum server_state { STATE_STARTING, STATE_SERVING, STATE_SHUT_DOWN };
constexpr int SYNC_INCREMENTAL = 2;

struct server {
    struct session *session;
    struct worker worker;
    enum server_state state;
    void *documents; /* a search tree of the latest snapshots */
};

/* ---- Documents */

static int compare_uris(const void *a, const void *b)
{
    return strcmp(((const struct snapshot *)a)->uri, ((const struct snapshot *)b)->uri);
}

static struct snapshot *find_document(struct server *server, const char *uri)
{
    struct snapshot **found =
        tfind(&(struct snapshot){.uri = uri ? uri : ""}, &server->documents, compare_uris);
    return found ? *found : nullptr;
}

static const char *get_document_uri(const json_t *params)
{
    return member_get_text(json_object_get(params, "textDocument"), "uri");
}

/* A new check supersedes the pending checks of its document. A request is cancelled only if its snapshot
 * is outdated. The show command is never cancelled, since the user invoked it explicitly. */
static void cancel_if_superseded(struct query *query, const void *data)
{
    const struct snapshot *latest = data;
    if (query->handler != handle_show_command && strcmp(query->snapshot->uri, latest->uri) == 0 &&
        (!query->id || query->snapshot != latest))
        query_cancel(query, RPC_CONTENT_MODIFIED);
}

static void schedule_diagnostics(struct server *server, query_handler *publisher, struct snapshot *snapshot)
{
    worker_visit(&server->worker, cancel_if_superseded, snapshot);
    struct query *check = query_create(server->session, publisher, nullptr, nullptr, snapshot);
    if (check)
        worker_add(&server->worker, check);
}

/* Takes ownership of `snapshot`. */
static bool update_document(struct server *server, struct snapshot *snapshot, const json_t *params)
{
    snapshot->version =
        json_integer_value(json_object_get(json_object_get(params, "textDocument"), "version"));
    struct snapshot **slot = tsearch(snapshot, &server->documents, compare_uris);
    if (!slot) {
        snapshot_release(snapshot);
        return false;
    }
    schedule_diagnostics(server, is_shown_output(snapshot->uri) ? clear_diagnostics : publish_diagnostics,
                         snapshot);
    if (*slot != snapshot)
        snapshot_release(*slot);
    *slot = snapshot;
    return true;
}

static bool read_text(const json_t *object, struct str *text)
{
    return json_unpack((json_t *)object, "{ss%}", "text", &text->data, &text->length) == 0;
}

static bool open_document(struct server *server, const json_t *params)
{
    struct str text;
    return *get_document_uri(params) && read_text(json_object_get(params, "textDocument"), &text) &&
           update_document(server,
                           snapshot_create(get_document_uri(params), server->session->counts_utf16, text),
                           params);
}

/* Takes `snapshot`. Both halves of the surrogate pair that `edge` splits become characters of their own.
 */
static struct snapshot *separate_surrogates(struct snapshot *snapshot, const json_t *edge)
{
    uint32_t offset;
    if (!snapshot_splits_surrogate_pair(snapshot, edge) || !snapshot_read_position(snapshot, edge, &offset))
        return snapshot;
    struct snapshot *separated = snapshot_edit(snapshot, (struct source_range){offset, offset + 4},
                                               str_from_text(REPLACEMENT_CHARACTER REPLACEMENT_CHARACTER));
    snapshot_release(snapshot);
    return separated;
}

/* Null if the change is malformed. */
static struct snapshot *apply_change(const struct snapshot *old, const json_t *change)
{
    const json_t *range = json_object_get(change, "range");
    struct source_range replaced = {0, old->text.length};
    struct str text;
    if (!read_text(change, &text) || (json_is_object(range) && !snapshot_read_range(old, range, &replaced)) ||
        old->text.length - (replaced.end - replaced.start) + text.length > MESSAGE_BYTES_MAX)
        return nullptr;
    return snapshot_edit(old, replaced, text);
}

static bool change_document(struct server *server, const json_t *params)
{
    struct snapshot *snapshot = find_document(server, get_document_uri(params));
    const json_t *changes = json_object_get(params, "contentChanges");
    if (!snapshot || !json_array_size(changes))
        return snapshot && json_is_array(changes);
    snapshot_retain(snapshot);
    FOR_EACH_ITEM (change, changes) {
        const json_t *range = json_object_get(change, "range");
        snapshot = separate_surrogates(snapshot, json_object_get(range, "start"));
        snapshot = separate_surrogates(snapshot, json_object_get(range, "end"));
        struct snapshot *next = apply_change(snapshot, change);
        snapshot_release(snapshot);
        if (!next)
            return false;
        snapshot = next;
    }
    return update_document(server, snapshot, params);
}

/* A save recompiles, which recovers from an unreachable daemon. */
static bool save_document(struct server *server, const json_t *params)
{
    struct snapshot *snapshot = find_document(server, get_document_uri(params));
    if (snapshot && !is_shown_output(snapshot->uri))
        schedule_diagnostics(server, publish_diagnostics, snapshot);
    return snapshot;
}

static bool close_document(struct server *server, const json_t *params)
{
    struct snapshot *snapshot = find_document(server, get_document_uri(params));
    if (!snapshot)
        return false;
    schedule_diagnostics(server, clear_diagnostics, snapshot);
    tdelete(snapshot, &server->documents, compare_uris);
    snapshot_release(snapshot);
    return true;
}

static void release_document(void *snapshot)
{
    snapshot_release(snapshot);
}

/* ---- Notifications */

static void cancel_if_id(struct query *query, const void *id)
{
    if (json_equal(query->id, id))
        query_cancel(query, RPC_CANCELLED);
}

static bool cancel_request(struct server *server, const json_t *params)
{
    worker_visit(&server->worker, cancel_if_id, json_object_get(params, "id"));
    return true;
}

static const struct {
    const char *method;
    bool (*handle)(struct server *server, const json_t *params);
} notifications[] = {
    {"textDocument/didOpen", open_document}, {"textDocument/didChange", change_document},
    {"textDocument/didSave", save_document}, {"textDocument/didClose", close_document},
    {"$/cancelRequest", cancel_request},
};

static void handle_notification(struct server *server, const char *method, const json_t *params)
{
    for (size_t i = 0; server->state == STATE_SERVING && i < COUNT_OF(notifications); i++)
        if (strcmp(method, notifications[i].method) == 0 && !notifications[i].handle(server, params))
            fprintf(stderr, "bufd-lsp: ignored a %s that is malformed or names no open document\n", method);
}

/* ---- Requests */

static const struct request_kind {
    const char *method;
    query_handler *handler;
    bool compiles;
} requests[] = {
    {"textDocument/definition", handle_definition, false},
    {"textDocument/references", handle_references, false},
    {"textDocument/documentSymbol", handle_document_symbols, false},
    {"textDocument/hover", handle_hover, true},
    {"textDocument/inlayHint", handle_inlay_hints, true},
    {"textDocument/codeAction", handle_code_actions, true},
    {"workspace/executeCommand", handle_show_command, true},
};

/* The client lists its formats in order of preference. */
static bool prefers_markdown(const json_t *formats)
{
    const char *first = json_string_value(json_array_get(formats, 0));
    return first && strcmp(first, "markdown") == 0;
}

static void read_capabilities(struct session *session, const json_t *capabilities)
{
    session->counts_utf16 = true;
    FOR_EACH_ITEM (encoding, json_object_get(json_object_get(capabilities, "general"), "positionEncodings"))
        if (json_is_string(encoding) && strcmp(json_string_value(encoding), "utf-8") == 0)
            session->counts_utf16 = false;
    const json_t *showing = json_object_get(json_object_get(capabilities, "window"), "showDocument");
    session->can_show_documents = json_is_true(json_object_get(showing, "support"));
    const json_t *document = json_object_get(capabilities, "textDocument");
    session->supports_symbol_hierarchy = json_is_true(
        json_object_get(json_object_get(document, "documentSymbol"), "hierarchicalDocumentSymbolSupport"));
    session->supports_action_literals =
        json_is_object(json_object_get(json_object_get(document, "codeAction"), "codeActionLiteralSupport"));
    session->prefers_markdown =
        prefers_markdown(json_object_get(json_object_get(document, "hover"), "contentFormat"));
}

static void handle_initialize(struct server *server, json_t *id, const json_t *params)
{
    struct session *session = server->session;
    read_capabilities(session, json_object_get(params, "capabilities"));
    server->state = STATE_SERVING;

    json_t *capabilities = json_pack("{ss}", "positionEncoding", session->counts_utf16 ? "utf-16" : "utf-8");
    json_object_set_new(capabilities, "textDocumentSync",
                        json_pack("{sb si sb}", "openClose", true, "change", SYNC_INCREMENTAL, "save", true));
    static const char *const providers[] = {"definitionProvider", "referencesProvider",
                                            "documentSymbolProvider", "hoverProvider", "inlayHintProvider"};
    for (size_t i = 0; i < COUNT_OF(providers); i++)
        json_object_set_new(capabilities, providers[i], json_true());
    json_object_set_new(capabilities, "codeActionProvider",
                        session->supports_action_literals
                            ? json_pack("{s[ss]}", "codeActionKinds", "quickfix", "source")
                            : json_true());
    json_object_set_new(capabilities, "executeCommandProvider",
                        json_pack("{s[s]}", "commands", SHOW_COMMAND));
    transport_send_result(id, json_pack("{so s{ss ss}}", "capabilities", capabilities, "serverInfo", "name",
                                        "bufd-lsp", "version", BUFD_VERSION));
}

static void send_error_with_value(json_t *id, enum rpc_error code, const char *prefix, const char *value)
{
    json_t *message = json_sprintf("%s '%s'", prefix, value);
    transport_send_error(id, code, message ? json_string_value(message) : prefix);
    json_decref(message);
}

static void start_query(struct server *server, const struct request_kind *kind, json_t *id, json_t *params)
{
    const char *uri = get_document_uri(params);
    if (kind->handler == handle_show_command) {
        if (strcmp(member_get_text(params, "command"), SHOW_COMMAND) != 0) {
            send_error_with_value(id, RPC_INVALID_PARAMS, "the only command is " SHOW_COMMAND ", but got",
                                  member_get_text(params, "command"));
            return;
        }
        uri = json_string_value(json_array_get(json_object_get(params, "arguments"), 0));
    }
    struct snapshot *snapshot = find_document(server, uri);
    struct query *query =
        snapshot ? query_create(server->session, kind->handler, id, params, snapshot) : nullptr;
    if (!snapshot) {
        send_error_with_value(id, RPC_INVALID_PARAMS, "expected the URI of an open document, but got",
                              uri ? uri : "");
    } else if (!query) {
        transport_send_error(id, RPC_REQUEST_FAILED, "out of memory");
    } else if (kind->compiles) {
        worker_add(&server->worker, query);
    } else {
        query_run(query);
        query_destroy(query);
    }
}

static void handle_request(struct server *server, const char *method, json_t *id, json_t *params)
{
    const struct request_kind *kind = requests;
    while (kind < requests + COUNT_OF(requests) && strcmp(method, kind->method) != 0)
        kind++;
    bool is_initialize = strcmp(method, "initialize") == 0;
    if (server->state == STATE_STARTING && is_initialize) {
        handle_initialize(server, id, params);
    } else if (server->state == STATE_STARTING) {
        send_error_with_value(id, RPC_NOT_INITIALIZED, "the first request must be initialize, but got",
                              method);
    } else if (server->state == STATE_SHUT_DOWN || is_initialize) {
        transport_send_error(id, RPC_INVALID_REQUEST,
                             server->state == STATE_SHUT_DOWN ? "expected 'exit' after 'shutdown'"
                                                              : "got a second 'initialize' request");
    } else if (strcmp(method, "shutdown") == 0) {
        server->state = STATE_SHUT_DOWN;
        worker_stop(&server->worker);
        transport_send_result(id, json_null());
    } else if (kind < requests + COUNT_OF(requests)) {
        start_query(server, kind, id, params);
    } else {
        send_error_with_value(id, RPC_METHOD_NOT_FOUND, "bufd-lsp has no such method:", method);
    }
}

/* Returns false for `exit`. */
static bool handle_message(struct server *server, json_t *message)
{
    const char *method = json_string_value(json_object_get(message, "method"));
    json_t *id = json_object_get(message, "id"), *params = json_object_get(message, "params");
    bool has_valid_id = json_is_integer(id) || json_is_string(id);
    bool is_response = json_object_get(message, "result") || json_object_get(message, "error");
    if (method && has_valid_id)
        handle_request(server, method, id, params);
    else if (method && !id && strcmp(method, "exit") == 0)
        return false;
    else if (method && !id)
        handle_notification(server, method, params);
    else if (!is_response)
        transport_send_error(has_valid_id ? id : nullptr, RPC_INVALID_REQUEST,
                             "expected a method, and an id that is a string or an integer");
    return true;
}

int serve_session(struct session *session)
{
    struct server server = {.session = session};
    if (!worker_start(&server.worker)) {
        fputs("bufd-lsp: cannot start a thread\n", stderr);
        return reply_get_exit_code(REPLY_FAILED);
    }
    bool is_running = true;
    for (json_t *message; is_running && (message = transport_read()); json_decref(message))
        is_running = handle_message(&server, message);
    worker_stop(&server.worker);
    tdestroy(server.documents, release_document);
    remove_shown_outputs(session);
    return server.state != STATE_SHUT_DOWN;
}
