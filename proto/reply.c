/* Outcomes, and the parts of a reply that do not depend on a compile. */
#include "proto/reply_writing.h"

#include "proto/diagnostics.h"
#include "proto/json_writer.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

static const struct {
    const char *name;
    unsigned http_status;
    enum exit_code exit_code;
    bool cacheable;
} outcomes[] = {
    [REPLY_OK] = {"ok", 200, EXIT_DONE, true},
    [REPLY_MALFORMED] = {"malformed", 400, EXIT_USAGE, true},
    [REPLY_REJECTED] = {"rejected", 422, EXIT_REJECTED, true},
    [REPLY_UNCHECKED] = {"unchecked", 424, EXIT_UNCHECKED, true},
    [REPLY_OVER_BUDGET] = {"over-budget", 413, EXIT_SERVICE_FAILED, false},
    [REPLY_TIMED_OUT] = {"timed-out", 504, EXIT_SERVICE_FAILED, false},
    [REPLY_CANCELLED] = {"cancelled", 499, EXIT_SERVICE_FAILED, false},
    [REPLY_FAILED] = {"failed", 500, EXIT_SERVICE_FAILED, false},
};

unsigned reply_get_http_status(enum reply_outcome outcome)
{
    return outcomes[outcome].http_status;
}

enum exit_code reply_get_exit_code(enum reply_outcome outcome)
{
    return outcomes[outcome].exit_code;
}

const char *reply_get_outcome_name(enum reply_outcome outcome)
{
    return outcomes[outcome].name;
}

bool reply_is_cacheable(enum reply_outcome outcome)
{
    return outcomes[outcome].cacheable;
}

void reply_bytes_unmap(struct reply_bytes *mapping)
{
    if (mapping->data)
        munmap(mapping->data, mapping->size);
    *mapping = (struct reply_bytes){};
}

void reply_free(struct reply *reply)
{
    free(reply->body.data);
    free(reply->messages.data);
    free(reply->report.data);
    free(reply->splices.data);
    reply_bytes_unmap(&reply->mapping);
    reply->body = reply->messages = reply->report = reply->splices = (struct reply_bytes){};
}

size_t reply_write_head(char head[REPLY_HEAD_MAX], const char *id, size_t id_size, unsigned status,
                        bool cached)
{
    size_t size = 0;
    head[size++] = '{';
    if (id_size)
        size += snprintf(head + size, REPLY_HEAD_MAX - size, "\"id\":%.*s,", (int)id_size, id);
    if (status)
        size += snprintf(head + size, REPLY_HEAD_MAX - size, "\"status\":%u,", status);
    return size + snprintf(head + size, REPLY_HEAD_MAX - size, "\"cached\":%s,", cached ? "true" : "false");
}

struct reply_bytes reply_bytes_take(struct buffer *buffer)
{
    struct reply_bytes bytes = {};
    if (buffer->data)
        bytes.data = buffer_take(buffer, &bytes.size);
    return bytes;
}

struct reply_bytes reply_bytes_from(bool (*write)(struct job *job, void *data), void *data)
{
    struct job job;
    job_init(&job, nullptr, (struct job_limits){});
    struct reply_bytes bytes = {};
    if (job_run(&job, write, data) == JOB_DONE)
        bytes = reply_bytes_take(&job.output);
    job_destroy(&job);
    return bytes;
}

const char *reply_get_content_type(bool is_json)
{
    return is_json ? "application/json" : "text/plain; charset=utf-8";
}

void reply_set_kind(struct reply *reply, enum reply_outcome outcome, bool is_json)
{
    reply->outcome = outcome;
    reply->is_json = is_json;
    reply->content_type = reply_get_content_type(is_json);
}

void reply_open_json(struct buffer *out, const char *error)
{
    buffer_append_text(out, error ? REPLY_HEAD "\"ok\":false" : REPLY_HEAD "\"ok\":true");
    put_text(out, "error", error);
}

struct error_reply {
    bool as_json;
    const char *code;
    const char *message;
};

static bool write_error_reply(struct job *job, void *data)
{
    const struct error_reply *error = data;
    struct buffer *out = &job->output;
    job->source.filename = nullptr;
    diag_add(job, SEVERITY_ERROR, location_from_position(0), error->code, error->message);
    if (!error->as_json) {
        diagnostics_write_text(job, out);
        return true;
    }
    reply_open_json(out, error->code);
    open_array(out, "diagnostics");
    diagnostics_write_json(job, out);
    buffer_append_text(out, "]}\n");
    return true;
}

void reply_init_error(struct reply *reply, enum reply_outcome outcome, bool as_json, const char *code,
                      const char *message)
{
    *reply = (struct reply){};
    struct reply_bytes bytes =
        reply_bytes_from(write_error_reply, &(struct error_reply){as_json, code, message});
    /* If this allocation failed too, the reply is empty. It is not marked as JSON, since it lacks
     * REPLY_HEAD. */
    reply_set_kind(reply, outcome, as_json && bytes.data);
    *(reply->is_json ? &reply->body : &reply->messages) = bytes;
}
