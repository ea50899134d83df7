/* A batch has a fixed number of slots. An item takes one from when it is submitted until its reply has been
 * read, so a client that stops reading stops its batch, and memory stays bounded. */
#include "server/batch.h"

#include "server/connection.h"
#include "server/response.h"
#include "server/server.h"
#include "server/validation.h"

#include <ctype.h>
#include <stdlib.h>

constexpr size_t SLOTS_PER_WORKER = 4;
/* A longer line is scanned and hashed in libuv's thread pool, since that would block the event loop. */
constexpr size_t MAX_INLINE_SCAN_BYTES = 1 << 20;

struct item {
    size_t line_number;
    struct str line;      /* in the upload; null if only blank lines were left */
    struct request_id id; /* in `line`; empty if it has none */
    struct digest digest; /* of `line` without `id` */
};

struct line_scanner {
    char *cursor, *end;
    bool is_hashed;
    struct item item; /* the last one scanned */
};

struct slot {
    struct waiter waiter;
    struct batch *batch;
    struct item item;
    bool key_excludes_id;
    struct result *result;
    bool is_cached;
    STAILQ_ENTRY(slot) link;
};

struct batch {
    struct http_request *http_request; /* null after batch_destroy() */
    struct upload *upload;
    bool is_aborted;

    struct line_scanner scanner; /* the thread pool owns it while `is_scanning` */
    bool is_scanning;
    uv_work_t scan;

    STAILQ_HEAD(, slot) idle;
    STAILQ_HEAD(, slot) completed; /* the first is being sent */
    char head[REPLY_HEAD_MAX + 32];
    size_t head_size;
    size_t sent; /* of the first response: its head, then its body */

    size_t slots_in_use;
    size_t slot_count;
    struct slot slots[];
};

/* The error for a malformed line can quote its id, so lines that differ in their id cannot share it. */
static bool needs_resubmission(const struct slot *slot)
{
    return slot->key_excludes_id && slot->is_cached && slot->result->status == MHD_HTTP_BAD_REQUEST;
}

static void resume_stream(struct batch *batch)
{
    struct connection *connection = batch->http_request->connection;
    if (connection->is_suspended) {
        connection_set_timer(connection, batch->upload->settings->idle_timeout_ms);
        connection_resume(connection);
    }
}

static void complete_item(struct waiter *waiter, struct result *result, enum http_error_kind error)
{
    struct slot *slot = waiter->owner;
    struct batch *batch = slot->batch;
    struct server *server = batch->http_request->server;
    server->metrics.http_errors[error]++;
    slot->is_cached = result && waiter_has_cached_result(waiter);
    slot->result = result
                       ? result_retain(result)
                       : http_error_create_result((struct http_error){.kind = error}, batch->upload->settings,
                                                  true, &server->scheduler.memory);
    if (!slot->result || slot->result->body.size < REPLY_HEAD_SIZE) {
        batch->http_request->error = HTTP_ERROR_MEMORY_FULL;
        batch_abort(batch);
        return;
    }
    server->metrics.batch_items += !needs_resubmission(slot);
    STAILQ_INSERT_TAIL(&batch->completed, slot, link);
    resume_stream(batch);
}

/* Omits the id, so that the same request under another id hits the cache. */
static struct digest hash_line(struct str line, struct request_id id)
{
    struct sha256_ctx hash;
    size_t id_end = id.offset + id.size;
    sha256_init(&hash);
    digest_add(&hash, &id.offset, sizeof id.offset);
    digest_add(&hash, line.data, id.offset);
    digest_add(&hash, line.data + id_end, line.length - id_end);
    return digest_finish(&hash);
}

/* Fills `scanner->item` from the next non-blank line, and replaces its newline by a NUL. */
static void scan_line(struct line_scanner *scanner)
{
    struct item *item = &scanner->item;
    *item = (struct item){.line_number = item->line_number};
    while (!item->line.data && scanner->cursor < scanner->end) {
        char *start = scanner->cursor, *newline = memchr(start, '\n', scanner->end - start);
        size_t length = (newline ? newline : scanner->end) - start;
        if (newline)
            *newline = '\0';
        scanner->cursor += length + 1;
        item->line_number++;
        if (strspn(start, " \t\r") < length)
            item->line = (struct str){start, length};
    }
    if (!item->line.data)
        return;
    request_find_id(item->line.data, item->line.length, &item->id);
    if (scanner->is_hashed)
        item->digest = hash_line(item->line, item->id);
}

static bool is_next_line_long(const struct line_scanner *scanner)
{
    if ((size_t)(scanner->end - scanner->cursor) <= MAX_INLINE_SCAN_BYTES)
        return false;
    const char *start = scanner->cursor, *limit = start + MAX_INLINE_SCAN_BYTES;
    while (start < limit && isspace((unsigned char)*start))
        start++;
    return !memchr(start, '\n', limit - start);
}

static void submit_item(struct batch *batch, struct slot *slot)
{
    const struct item *item = &slot->item;
    struct submission submission = {
        .request = upload_get_request(batch->upload, REQUEST_JSON),
        .upload = batch->upload,
        .body_digest = item->digest,
        .priority = PRIORITY_BATCH,
        .bypasses_cache = !batch->scanner.is_hashed,
        .is_admitted = true,
    };
    submission.request.body = item->line.data;
    submission.request.body_size = item->line.length;
    if (item->id.size && !slot->key_excludes_id) {
        struct sha256_ctx hash;
        sha256_init(&hash);
        digest_add(&hash, &item->digest, sizeof item->digest);
        digest_add(&hash, item->line.data + item->id.offset, item->id.size);
        submission.body_digest = digest_finish(&hash);
    }
    slot->waiter = (struct waiter){.on_complete = complete_item, .owner = slot};
    scheduler_submit(&batch->http_request->server->scheduler, &submission, &slot->waiter);
}

static void start_scanned_item(struct batch *batch)
{
    const struct item *item = &batch->scanner.item;
    if (!item->line.data || batch->is_aborted)
        return;
    struct slot *slot = STAILQ_FIRST(&batch->idle);
    STAILQ_REMOVE_HEAD(&batch->idle, link);
    *slot = (struct slot){.batch = batch, .item = *item, .key_excludes_id = item->id.size};
    batch->slots_in_use++;
    submit_item(batch, slot);
}

static void run_scan(uv_work_t *scan)
{
    scan_line(&((struct batch *)scan->data)->scanner);
}

static void finish_scan(uv_work_t *scan, int);

static void fill_idle_slots(struct batch *batch)
{
    struct line_scanner *scanner = &batch->scanner;
    while (!batch->is_aborted && !batch->is_scanning && scanner->cursor < scanner->end &&
           !STAILQ_EMPTY(&batch->idle)) {
        batch->is_scanning = is_next_line_long(scanner);
        if (batch->is_scanning) {
            uv_queue_work(&batch->http_request->server->loop, &batch->scan, run_scan, finish_scan);
        } else {
            scan_line(scanner);
            start_scanned_item(batch);
        }
    }
}

static void free_if_unused(struct batch *batch)
{
    if (batch->http_request || batch->is_scanning)
        return;
    upload_release(batch->upload);
    free(batch);
}

static void finish_scan(uv_work_t *scan, int)
{
    struct batch *batch = scan->data;
    batch->is_scanning = false;
    if (batch->http_request) {
        start_scanned_item(batch);
        fill_idle_slots(batch);
        resume_stream(batch);
    }
    free_if_unused(batch);
}

/* "item" is the request's line number, which identifies a malformed line that has no id. */
static void write_head(struct batch *batch, const struct slot *slot)
{
    const struct item *item = &slot->item;
    size_t size = snprintf(batch->head, sizeof batch->head, "{\"item\":%zu", item->line_number);
    batch->head_size = size + reply_write_head(batch->head + size, item->line.data + item->id.offset,
                                               item->id.size, slot->result->status, slot->is_cached);
    batch->head[size] = ',';
}

static void dequeue_result(struct batch *batch, struct slot *slot)
{
    STAILQ_REMOVE_HEAD(&batch->completed, link);
    result_release(slot->result);
    slot->result = nullptr;
    batch->sent = 0;
}

/* Copies the next bytes of the first response to `block`, and returns their count. */
static size_t copy_response(struct batch *batch, char *block, size_t capacity)
{
    struct slot *slot = STAILQ_FIRST(&batch->completed);
    if (needs_resubmission(slot)) {
        dequeue_result(batch, slot);
        slot->key_excludes_id = false;
        submit_item(batch, slot);
        return 0;
    }
    if (batch->sent == 0)
        write_head(batch, slot);
    struct reply_bytes body = slot->result->body;
    size_t total = batch->head_size + body.size - REPLY_HEAD_SIZE;
    bool in_head = batch->sent < batch->head_size;
    size_t remaining = (in_head ? batch->head_size : total) - batch->sent;
    size_t size = remaining < capacity ? remaining : capacity;
    memcpy(block, in_head ? batch->head + batch->sent : body.data + body.size - remaining, size);
    batch->sent += size;
    if (batch->sent == total) {
        dequeue_result(batch, slot);
        batch->slots_in_use--;
        STAILQ_INSERT_TAIL(&batch->idle, slot, link);
        fill_idle_slots(batch);
    }
    return size;
}

static ssize_t read_stream(void *data, uint64_t, char *block, size_t capacity)
{
    struct batch *batch = data;
    struct http_request *http_request = batch->http_request;
    size_t size = 0;
    while (size < capacity && !batch->is_aborted && !STAILQ_EMPTY(&batch->completed))
        size += copy_response(batch, block + size, capacity - size);
    http_request->sent_bytes += size;
    if (batch->is_aborted)
        return MHD_CONTENT_READER_END_WITH_ERROR;
    if (size)
        connection_set_timer(http_request->connection, http_request->settings->idle_timeout_ms);
    else if (batch->slots_in_use || batch->is_scanning)
        connection_suspend(
            http_request->connection); /* otherwise libmicrohttpd would call again immediately */
    else
        return MHD_CONTENT_READER_END_OF_STREAM;
    return (ssize_t)size;
}

void batch_serve(struct http_request *http_request)
{
    struct http_error error =
        validate_nonempty_body((struct str){http_request->upload->body, http_request->upload->size});
    if (!error.kind &&
        scheduler_is_full(&http_request->server->scheduler, PRIORITY_BATCH, http_request->settings))
        error.kind = HTTP_ERROR_QUEUE_FULL;
    if (error.kind) {
        respond_with_error(http_request, error);
        return;
    }
    size_t slot_count = SLOTS_PER_WORKER * http_request->settings->workers;
    struct batch *batch = calloc(1, sizeof *batch + slot_count * sizeof(struct slot));
    if (!batch) {
        respond_with_error(http_request, (struct http_error){.kind = HTTP_ERROR_MEMORY_FULL});
        return;
    }
    http_request->batch = batch;
    batch->http_request = http_request;
    batch->upload = upload_retain(http_request->upload);
    batch->scanner = (struct line_scanner){.cursor = batch->upload->body,
                                           .end = batch->upload->body + batch->upload->size,
                                           .is_hashed = !http_request->headers.bypasses_cache};
    batch->scan.data = batch;
    batch->slot_count = slot_count;
    STAILQ_INIT(&batch->completed);
    STAILQ_INIT(&batch->idle);
    for (size_t i = 0; i < slot_count; i++)
        STAILQ_INSERT_TAIL(&batch->idle, &batch->slots[i], link);
    fill_idle_slots(batch);
    respond_with_stream(http_request, "application/x-ndjson", read_stream, batch);
}

void batch_abort(struct batch *batch)
{
    batch->is_aborted = true;
    for (size_t i = 0; i < batch->slot_count; i++)
        scheduler_withdraw(&batch->slots[i].waiter);
    connection_resume(batch->http_request->connection);
}

void batch_destroy(struct batch *batch)
{
    batch_abort(batch);
    for (size_t i = 0; i < batch->slot_count; i++)
        if (batch->slots[i].result)
            result_release(batch->slots[i].result);
    batch->http_request = nullptr;
    free_if_unused(batch);
}
