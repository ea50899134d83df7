#include "clients/lsp/query.h"

#include "clients/common/memory_limit.h"

#include "proto/json_writer.h"

#include <stdlib.h>

struct query *query_create(struct session *session, query_handler *handler, json_t *id, json_t *params,
                           struct snapshot *snapshot)
{
    struct query *query = malloc(sizeof *query);
    if (!query)
        return nullptr;
    *query = (struct query){.session = session,
                            .handler = handler,
                            .id = json_deep_copy(id),
                            .replies = json_array(),
                            .params = json_deep_copy(params),
                            .snapshot = snapshot_retain(snapshot)};
    source_parser_init_job(session->parser, &query->job,
                           (struct job_limits){.memory_bytes = get_memory_limit_bytes(
                                                   session->memory_limit_mb, snapshot->text.length),
                                               .cancelled = &query->cancelled});
    return query;
}

void query_destroy(struct query *query)
{
    job_destroy(&query->job);
    json_decref(query->replies); /* before another thread can release the snapshot's references to them */
    snapshot_release(query->snapshot);
    json_decref(query->params);
    json_decref(query->id);
    free(query);
}

void query_cancel(struct query *query, enum rpc_error reason)
{
    if (!query->cancelled)
        query->error = reason;
    query->cancelled = true;
}

bool query_fail(struct query *query, enum rpc_error error, const char *message)
{
    query->error = error;
    query->error_message = message;
    return false;
}

static void put_id(struct buffer *out, const json_t *id)
{
    size_t size = json_dumpb(id, nullptr, 0, JSON_ENCODE_ANY);
    put_key(out, "id");
    char *destination = buffer_reserve(out, size);
    out->length += json_dumpb(id, destination, size, JSON_ENCODE_ANY);
}

static bool write_message(struct job *job, void *data)
{
    struct query *query = data;
    struct buffer *out = &job->output;
    job_check_limits(job);
    open_object(out, nullptr);
    put_text(out, "jsonrpc", "2.0");
    if (query->id)
        put_id(out, query->id);
    else
        put_text(out, "method", "textDocument/publishDiagnostics");
    put_key(out, query->id ? "result" : "params");
    if (!query->handler(query))
        return false;
    close_object(out);
    job_check_limits(job);
    return true;
}

void query_run(struct query *query)
{
    enum job_outcome outcome = job_run(&query->job, write_message, query);
    if (outcome == JOB_DONE)
        transport_send(buffer_as_str(&query->job.output));
    else if (query->id && outcome == JOB_OUT_OF_MEMORY)
        transport_send_error(query->id, RPC_REQUEST_FAILED, "out of memory");
    else if (query->id)
        transport_send_error(query->id, query->error,
                             outcome == JOB_REJECTED ? query->error_message : "cancelled");
}

bool query_read_name(struct query *query, const struct name **name)
{
    uint32_t offset;
    if (!snapshot_read_position(query->snapshot, json_object_get(query->params, "position"), &offset))
        return query_fail(query, RPC_INVALID_PARAMS,
                          "expected \"position\" to have the integers \"line\" and \"character\"");
    *name = names_find_at(snapshot_get_names(query->snapshot), offset);
    return true;
}

bool query_read_range(struct query *query, struct source_range *range)
{
    return snapshot_read_range(query->snapshot, json_object_get(query->params, "range"), range) ||
           query_fail(query, RPC_INVALID_PARAMS,
                      "expected \"range\" to have the positions \"start\" and \"end\"");
}

/* ---- The compiler */

static const char *const sections[REPORT_REQUEST_COUNT] = {
    [REPORT_REQUEST_CONFLICTS] = "conflicts",
    [REPORT_REQUEST_DETAILS] = "copies,buffers,functions,operands,aliases",
};

static json_t *own_tree(struct query *query, json_t *tree)
{
    if (json_array_append_new(query->replies, tree) != 0)
        budget_raise_exhausted(&query->job.budget);
    job_check_limits(&query->job);
    return tree;
}

/* Returns the reply, which `query` owns. Sets `*is_final` if the reply is cacheable. With `explains`, `text`
 * is one part, and the reply has its explanation. */
static json_t *compile_text(struct query *query, struct str text, const char *pipeline, const char *report,
                            bool explains, bool *is_final)
{
    const struct session *session = query->session;
    const struct request_option options[] = {
        {"pipeline", pipeline},
        {"output", report ? "none" : "mlir"},
        {"report", report ? report : "none"},
        {explains ? "explain" : "split_input_file", explains ? "json" : "true"},
        {"split_marker", PART_MARKER},
        {"dimensions", session->dimensions},
        {"op_models", session->op_models_text},
    };
    struct request request = {
        .syntax = REQUEST_TEXT,
        .body = text.data,
        .body_size = text.length,
        .options = options,
        .option_count = COUNT_OF(options) - !session->op_models_text,
        .requests_json = true,
    };
    struct reply reply;
    client_send(session->client, &request, &query->cancelled, &reply);
    json_t *tree = query->cancelled ? nullptr : reply_parse_lazily(reply.body);
    *is_final = tree && reply_is_cacheable(reply.outcome);
    reply_free(&reply);
    if (!tree)
        tree = json_pack("{s[{ss ss}]}", "diagnostics", "severity", "error", "message",
                         "the server's reply is not JSON");
    return own_tree(query, tree);
}

const json_t *query_get_reply(struct query *query, enum report_request report_request)
{
    json_t **kept = &query->snapshot->replies[report_request];
    if (*kept)
        return *kept;
    bool is_final;
    json_t *reply = compile_text(query, query->snapshot->text, query->session->pipeline,
                                 sections[report_request], false, &is_final);
    if (is_final)
        *kept = json_incref(reply);
    return reply;
}

const json_t *query_explain_part(struct query *query, struct source_range part)
{
    struct str text = arena_copy_str(&query->job.arena, (struct str){query->snapshot->text.data, part.end});
    /* Blanking the earlier parts keeps every position. */
    for (char *byte = (char *)text.data; byte < text.data + part.start; byte++)
        *byte = *byte == '\n' ? '\n' : ' ';
    return json_object_get(compile_text(query, text, query->session->pipeline, "none", true, &(bool){}),
                           "explanation");
}

const json_t *query_compile_output(struct query *query, const char *pipeline)
{
    return compile_text(query, query->snapshot->text, pipeline, nullptr, false, &(bool){});
}

const json_t *query_select_records(struct query *query, const json_t *section, const char *substring)
{
    return own_tree(query, section_parse_matching(section, substring));
}

const struct op *query_parse_part(struct query *query, struct source_range part)
{
    return source_parse_module(&query->job, snapshot_get_text(query->snapshot, part));
}
