#include "server/transfer.h"

#include "server/shared_memory.h"

#include <assert.h>
#include <sys/eventfd.h>
#include <sys/uio.h>

struct payload {
    struct iovec pieces[2 * CHANNEL_OPTIONS_MAX + 2];
    size_t piece_count;
    size_t size;
    bool has_settings, has_body_file;
};

static void add_piece(struct payload *payload, const char *bytes, size_t size)
{
    payload->pieces[payload->piece_count++] = (struct iovec){(void *)bytes, size};
    payload->size += size;
}

static void describe_payload(const struct transfer *transfer, const struct task *task,
                             struct payload *payload)
{
    const struct settings *settings = task->upload->settings;
    const struct request *request = &task->request;
    payload->piece_count = payload->size = 0;
    payload->has_settings = digest_compare(&transfer->fingerprint, &settings->fingerprint) != 0;
    if (payload->has_settings)
        add_piece(payload, settings->compiler_strings, settings->compiler_strings_size);
    for (size_t i = 0; i < request->option_count; i++) {
        add_piece(payload, request->options[i].name, strlen(request->options[i].name) + 1);
        add_piece(payload, request->options[i].value, strlen(request->options[i].value) + 1);
    }
    payload->has_body_file =
        task->upload->descriptor >= 0 && payload->size + request->body_size >= CHANNEL_LARGE_BUFFER_BYTES;
    if (!payload->has_body_file)
        add_piece(payload, request->body, request->body_size + 1);
}

bool transfer_can_prefetch(const struct transfer *transfer, const struct task *task)
{
    struct payload payload;
    describe_payload(transfer, task, &payload);
    /* One slot stays free, so that the worker's check of the low watermark never wraps around. */
    return transfer->task_count < CHANNEL_SLOT_COUNT - 1 && !payload.has_settings && !payload.has_body_file &&
           payload.size <= CHANNEL_SMALL_BUFFER_BYTES;
}

static bool send_payload_file(int socket, const struct payload *payload)
{
    int descriptor = shared_memory_create(0);
    bool is_sent = true;
    for (size_t i = 0, offset = 0; is_sent && i < payload->piece_count;
         offset += payload->pieces[i++].iov_len)
        is_sent =
            shared_memory_write(descriptor, offset, payload->pieces[i].iov_base, payload->pieces[i].iov_len);
    is_sent = is_sent && send_descriptor(socket, descriptor);
    close_descriptor(&descriptor);
    return is_sent;
}

bool transfer_send_task(struct transfer *transfer, struct task *task)
{
    struct payload payload;
    describe_payload(transfer, task, &payload);
    size_t sequence = transfer->first_sequence + transfer->task_count;
    assert(!transfer->task_count || transfer_can_prefetch(transfer, task));
    bool is_large = transfer->task_count == 0;
    char *buffer = channel_get_buffer(transfer->channel, sequence, is_large, payload.size);
    for (size_t i = 0; buffer && i < payload.piece_count; i++)
        buffer = mempcpy(buffer, payload.pieces[i].iov_base, payload.pieces[i].iov_len);
    if ((!buffer && !send_payload_file(transfer->socket, &payload)) ||
        (payload.has_body_file && !send_descriptor(transfer->socket, task->upload->descriptor)))
        return false;

    const struct settings *settings = task->upload->settings;
    struct channel_slot *slot = channel_get_slot(transfer->channel, sequence);
    slot->uses_large_buffer = is_large;
    slot->request = (struct channel_request){
        .payload_size = payload.size,
        .pipeline_count = json_object_size(settings->pipelines),
        .op_model_count = json_array_size(settings->op_models),
        .parsed_cache_bytes = PARSED_CACHE_BYTES,
        .option_count = task->request.option_count,
        .body_offset = task->request.body - task->upload->body,
        .body_size = task->request.body_size,
        .memory_limit = mebibytes_to_bytes(settings->job_memory_mb),
        .syntax = task->request.syntax,
        .has_settings = payload.has_settings,
        .has_body_file = payload.has_body_file,
        .requests_json = task->request.requests_json,
    };
    atomic_store_explicit(&slot->is_cancelled, false, memory_order_relaxed);
    slot->state = SLOT_QUEUED;
    if (atomic_exchange(&transfer->channel->is_worker_asleep, false))
        eventfd_write(transfer->request_event, 1);

    task->sequence = sequence;
    transfer->tasks[sequence % CHANNEL_SLOT_COUNT] = task;
    transfer->task_count++;
    transfer->is_large_buffer_used |= is_large;
    transfer->fingerprint = settings->fingerprint;
    return true;
}

struct task *transfer_revoke_task(struct transfer *transfer)
{
    size_t sequence = transfer->first_sequence + transfer->task_count - 1;
    unsigned expected = SLOT_QUEUED;
    if (transfer->task_count < 2 ||
        !atomic_compare_exchange_strong(&channel_get_slot(transfer->channel, sequence)->state, &expected,
                                        SLOT_EMPTY))
        return nullptr;
    transfer->task_count--;
    return transfer->tasks[sequence % CHANNEL_SLOT_COUNT];
}

struct task *transfer_get_first_task(const struct transfer *transfer)
{
    return transfer->task_count ? transfer->tasks[transfer->first_sequence % CHANNEL_SLOT_COUNT] : nullptr;
}

enum slot_state transfer_get_first_state(const struct transfer *transfer)
{
    return transfer->task_count ? channel_get_slot(transfer->channel, transfer->first_sequence)->state
                                : SLOT_EMPTY;
}

void transfer_remove_first_task(struct transfer *transfer)
{
    assert(transfer->task_count > 0);
    transfer->first_sequence++;
    transfer->task_count--;
    transfer->is_large_buffer_used = false;
}

/* Validation applies to a copy, which the worker cannot change. */
static bool copy_header(const struct channel_reply *shared, struct channel_reply *header)
{
    memcpy(header, shared, offsetof(struct channel_reply, timings));
    if (header->outcome > REPLY_FAILED || header->timing_count > REPLY_TIMINGS_MAX)
        return false;
    for (size_t i = 0; i < header->timing_count; i++) {
        header->timings[i] = shared->timings[i];
        header->timings[i].name[STAGE_NAME_BYTES - 1] = '\0';
    }
    for (enum reply_part part = 0; part < PART_COUNT; part++)
        if (header->part_sizes[part] > SIZE_MAX / PART_COUNT)
            return false;
    return !header->is_json || header->outcome == REPLY_OVER_BUDGET ||
           header->part_sizes[PART_BODY] >= REPLY_HEAD_SIZE;
}

static bool read_parts(struct transfer *transfer, const struct channel_reply *header, struct task *task,
                       struct memory_budget *memory)
{
    size_t size = sum_part_sizes(header->part_sizes);
    char *buffer =
        channel_get_buffer(transfer->channel, task->sequence, transfer->is_large_buffer_used, size);
    if (buffer) {
        task->result = result_copy_parts(header, buffer, memory);
        return true;
    }
    /* At the descriptor limit, the kernel drops the one that was sent. */
    int descriptor = receive_descriptor(transfer->socket);
    bool is_valid = descriptor < 0 || shared_memory_is_sealed(descriptor, size);
    char *mapping = is_valid ? shared_memory_map(descriptor, size, PROT_READ) : nullptr;
    close_descriptor(&descriptor);
    /* A process has a limited number of mappings, so the cache keeps only the large ones. */
    if (mapping && size > CHANNEL_LARGE_BUFFER_BYTES) {
        task->result = result_adopt_mapping(header, mapping, memory);
    } else if (mapping) {
        task->result = result_copy_parts(header, mapping, memory);
        shared_memory_unmap(mapping, size);
    }
    return is_valid;
}

bool transfer_read_reply(struct transfer *transfer, struct memory_budget *memory, struct metrics *metrics)
{
    struct task *task = transfer_get_first_task(transfer);
    struct channel_slot *slot = channel_get_slot(transfer->channel, task->sequence);
    struct channel_reply header;
    if (!copy_header(&slot->reply, &header) || !read_parts(transfer, &header, task, memory))
        return false;
    atomic_store_explicit(&slot->state, SLOT_EMPTY, memory_order_relaxed);
    transfer->has_replied = true;
    task->outcome = header.outcome;
    task->rejected_bytes = header.rejected_bytes;
    transfer->pipeline_cache_bytes = header.parsed.pipelines.bytes;
    transfer->op_model_cache_bytes = header.parsed.op_models.bytes;
    metrics_count_compile(metrics, &header);
    return true;
}
