#include "server/worker_main.h"

#include "core/support/splice.h"
#include "proto/heap_settings.h"
#include "proto/json_load.h"
#include "server/channel.h"
#include "server/sandbox.h"
#include "server/shared_memory.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <uv.h>

struct worker_state {
    struct channel *channel;
    size_t sequence; /* of the current request */
    struct compiler *compiler;
    struct compiler_stats reported_stats;
};

/* Exit handlers must not run: a sanitizer's need system calls that the sandbox denies. */
static void exit_unless(bool condition, const char *action)
{
    if (condition)
        return;
    dprintf(STDERR_FILENO, WORKER_PROGRAM_NAME ": cannot %s: %s\n", action, strerror(errno));
    _exit(EXIT_SERVICE_FAILED);
}

static const char *read_string(const char **cursor)
{
    const char *string = *cursor;
    *cursor += strlen(string) + 1;
    return string;
}

/* Leaves `state->compiler` null if allocation fails. */
static void load_settings(struct worker_state *state, const struct channel_request *header,
                          const char **cursor)
{
    compiler_destroy(state->compiler);
    state->compiler = nullptr;
    state->reported_stats = (struct compiler_stats){};
    struct named_pipeline *pipelines = calloc(header->pipeline_count + 1, sizeof *pipelines);
    struct op_model_document *models = calloc(header->op_model_count + 1, sizeof *models);
    if (pipelines && models) {
        for (size_t i = 0; i < header->pipeline_count; i++) {
            pipelines[i].name = read_string(cursor);
            pipelines[i].text = read_string(cursor);
        }
        for (size_t i = 0; i < header->op_model_count; i++) {
            models[i].location = read_string(cursor);
            models[i].text = read_string(cursor);
            models[i].size = strlen(models[i].text);
        }
        const struct compiler_settings settings = {
            .pipelines = pipelines,
            .pipeline_count = header->pipeline_count,
            .op_models = models,
            .op_model_count = header->op_model_count,
            .cache_bytes = header->parsed_cache_bytes,
        };
        state->compiler = compiler_create(&settings, nullptr);
    }
    free(models);
    free(pipelines);
}

static char *map_received_file(size_t size)
{
    int descriptor = receive_descriptor(WORKER_SOCKET_FD);
    char *mapping = shared_memory_map(descriptor, size, PROT_READ);
    close_descriptor(&descriptor);
    return mapping;
}

/* `body` is null if the body is in `payload`. */
static void compile_payload(struct worker_state *state, struct channel_slot *slot, const char *payload,
                            const char *body, struct reply *reply)
{
    const struct channel_request *header = &slot->request;
    if (header->has_settings)
        load_settings(state, header, &payload);
    exit_unless(state->compiler, "load the settings");
    struct request_option options[CHANNEL_OPTIONS_MAX];
    for (size_t i = 0; i < header->option_count; i++) {
        options[i].name = read_string(&payload);
        options[i].value = read_string(&payload);
    }
    const struct request request = {
        .syntax = header->syntax,
        .body = body ? body : payload,
        .body_size = header->body_size,
        .options = options,
        .option_count = header->option_count,
        .requests_json = header->requests_json,
        .allows_splices = body, /* the reply overwrites a body that is in the channel */
    };
    const struct request_limits limits = {
        .memory_bytes = header->memory_limit,
        .nesting = state->channel->max_nesting,
        .cancel = &slot->is_cancelled,
        .share = &state->channel->job_memory,
    };
    compile_request(state->compiler, &request, &limits, reply);
}

/* Frees each chunk's pages once it is in the file, so that a large reply is never resident twice. */
static bool move_to_file(int descriptor, size_t offset, struct reply_bytes part)
{
    constexpr size_t CHUNK_BYTES = 16 << 20;
    for (size_t done = 0; done < part.size;) {
        char *chunk = part.data + done;
        size_t size = CHUNK_BYTES - (uintptr_t)chunk % CHUNK_BYTES;
        if (size > part.size - done)
            size = part.size - done;
        if (!shared_memory_write(descriptor, offset + done, chunk, size))
            return false;
        if (size == CHUNK_BYTES)
            madvise(chunk, size, MADV_DONTNEED);
        done += size;
    }
    return true;
}

/* Either `buffer` is null or `descriptor` is -1. */
struct reply_writer {
    char *buffer;
    int descriptor;
    size_t offset;
    bool has_failed;
};

/* Bytes that are not `is_borrowed` may be zeroed. */
static void append_bytes(struct reply_writer *writer, const char *bytes, size_t size, bool is_borrowed)
{
    if (!size || writer->has_failed)
        return;
    if (writer->buffer)
        memcpy(writer->buffer + writer->offset, bytes, size);
    else if (is_borrowed)
        writer->has_failed = !shared_memory_write(writer->descriptor, writer->offset, bytes, size);
    else
        writer->has_failed =
            !move_to_file(writer->descriptor, writer->offset, (struct reply_bytes){(char *)bytes, size});
    writer->offset += size;
}

static bool write_parts(struct worker_state *state, struct channel_slot *slot, const struct reply *reply)
{
    const struct splice *splices = (const struct splice *)reply->splices.data;
    size_t splice_count = reply->splices.size / sizeof *splices, *sizes = slot->reply.part_sizes;
    sizes[PART_BODY] = reply->body.size;
    sizes[PART_MESSAGES] = reply->messages.size;
    sizes[PART_REPORT] = reply->report.size;
    for (size_t i = 0; i < splice_count; i++)
        sizes[PART_BODY] += splices[i].bytes.length;
    char *buffer =
        channel_get_buffer(state->channel, state->sequence, slot->uses_large_buffer, sum_part_sizes(sizes));
    struct reply_writer writer = {.buffer = buffer, .descriptor = buffer ? -1 : shared_memory_create(0)};
    size_t offset = 0;
    for (size_t i = 0; i < splice_count; offset = splices[i++].offset) {
        append_bytes(&writer, reply->body.data + offset, splices[i].offset - offset, false);
        append_bytes(&writer, splices[i].bytes.data, splices[i].bytes.length, true);
    }
    append_bytes(&writer, reply->body.data + offset, reply->body.size - offset, false);
    append_bytes(&writer, reply->messages.data, reply->messages.size, false);
    append_bytes(&writer, reply->report.data, reply->report.size, false);
    bool is_sent = !writer.has_failed && (buffer || (shared_memory_seal(writer.descriptor) &&
                                                     send_descriptor(WORKER_SOCKET_FD, writer.descriptor)));
    close_descriptor(&writer.descriptor);
    return is_sent;
}

static void subtract_counters(struct compiler_cache_stats *stats, struct compiler_cache_stats earlier)
{
    stats->hits -= earlier.hits;
    stats->misses -= earlier.misses;
}

static void write_reply(struct worker_state *state, struct channel_slot *slot, const struct reply *reply)
{
    struct channel_reply *header = &slot->reply;
    header->outcome = reply->outcome;
    if (!write_parts(state, slot, reply)) {
        header->outcome = REPLY_OVER_BUDGET;
        memset(header->part_sizes, 0, sizeof header->part_sizes);
    }
    header->is_json = reply->is_json;
    header->peak_memory_bytes = reply->peak_memory_bytes;
    header->rejected_bytes = state->channel->job_memory.rejected_bytes;
    header->timing_count = reply->timing_count;
    for (size_t i = 0; i < reply->timing_count; i++) {
        header->timings[i].nanoseconds = reply->timings[i].nanoseconds;
        strncpy(header->timings[i].name, reply->timings[i].name, STAGE_NAME_BYTES - 1);
    }
    struct compiler_stats stats = header->parsed = compiler_get_stats(state->compiler);
    subtract_counters(&header->parsed.pipelines, state->reported_stats.pipelines);
    subtract_counters(&header->parsed.op_models, state->reported_stats.op_models);
    state->reported_stats = stats;
}

static void serve_slot(struct worker_state *state, struct channel_slot *slot)
{
    const struct channel_request *header = &slot->request;
    char *buffer =
        channel_get_buffer(state->channel, state->sequence, slot->uses_large_buffer, header->payload_size);
    size_t body_file_size = header->body_offset + header->body_size + 1;
    char *payload_file = buffer ? nullptr : map_received_file(header->payload_size);
    char *body_file = header->has_body_file ? map_received_file(body_file_size) : nullptr;
    exit_unless((buffer || payload_file) && (body_file || !header->has_body_file), "map the request");
    struct reply reply;
    compile_payload(state, slot, buffer ? buffer : payload_file,
                    body_file ? body_file + header->body_offset : nullptr, &reply);
    write_reply(state, slot, &reply);
    reply_free(&reply);
    shared_memory_unmap(payload_file, header->payload_size);
    shared_memory_unmap(body_file, body_file_size);
}

static void wait_for_request(struct channel *channel, struct channel_slot *slot)
{
    for (unsigned expected = SLOT_QUEUED;
         !atomic_compare_exchange_strong(&slot->state, &expected, SLOT_RUNNING); expected = SLOT_QUEUED) {
        channel->is_worker_asleep = true;
        if (slot->state != SLOT_QUEUED)
            eventfd_read(WORKER_REQUEST_EVENT_FD, &(eventfd_t){});
        channel->is_worker_asleep = false;
    }
}

static void serve_requests(void *data)
{
    struct worker_state state = {.channel = data};
    struct channel *channel = state.channel;
    errno = -sandbox_enter(WORKER_SOCKET_FD);
    exit_unless(!errno, "install the seccomp filter");
    eventfd_write(WORKER_REPLY_EVENT_FD, 1); /* the first event means ready */
    for (;; state.sequence++) {
        struct channel_slot *slot = channel_get_slot(channel, state.sequence);
        wait_for_request(channel, slot);
        channel->job_memory.rejected_bytes = 0;
        serve_slot(&state, slot);
        memory_share_release(&channel->job_memory);
        slot->state = SLOT_DONE;
        if (channel_get_slot(channel, state.sequence + CHANNEL_LOW_WATERMARK)->state != SLOT_QUEUED &&
            !atomic_exchange(&channel->is_reply_signalled, true))
            eventfd_write(WORKER_REPLY_EVENT_FD, 1);
    }
}

static void configure_process(void)
{
    prctl(PR_SET_NAME, WORKER_PROGRAM_NAME);
    /* A terminal or a service manager may signal the whole group, and a drain still needs the workers. */
    static const int ignored_signals[] = {SIGHUP, SIGINT, SIGTERM, SIGPIPE, SIGXFSZ};
    for (size_t i = 0; i < sizeof ignored_signals / sizeof *ignored_signals; i++)
        signal(ignored_signals[i], SIG_IGN);

    /* The kernel's OOM killer then prefers a worker to the daemon. */
    int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    dprintf(score, "1000");
    close_descriptor(&score);

    heap_retain_freed_pages();
    json_enable_job_arenas();
}

static struct channel *map_channel(void)
{
    struct channel *channel = shared_memory_map(WORKER_CHANNEL_FD, sizeof *channel, PROT_READ | PROT_WRITE);
    exit_unless(channel, "map the channel");
    channel->job_memory.pool =
        shared_memory_map(WORKER_MEMORY_POOL_FD, sizeof(struct memory_pool), PROT_READ | PROT_WRITE);
    exit_unless(channel->job_memory.pool, "map the memory pool");
    close(WORKER_CHANNEL_FD);
    close(WORKER_MEMORY_POOL_FD);
    return channel;
}

void run_worker_if_requested(const char *program_name)
{
    if (!program_name || strcmp(program_name, WORKER_PROGRAM_NAME) != 0)
        return;
    configure_process();
    struct channel *channel = map_channel();
    closefrom(WORKER_FD_END);
    exit_unless(prctl(PR_SET_PDEATHSIG, SIGKILL) == 0, "set the parent death signal");
    if (getppid() != channel->daemon_pid)
        _exit(EXIT_SERVICE_FAILED);

    /* The main thread's stack follows `ulimit -s`. The compiler recurses over nesting, and over nothing else.
     */
    size_t stack_multiple =
        (channel->max_nesting + COMPILER_DEFAULT_NESTING_LIMIT - 1) / COMPILER_DEFAULT_NESTING_LIMIT;
    const uv_thread_options_t options = {.flags = UV_THREAD_HAS_STACK_SIZE,
                                         .stack_size = COMPILER_STACK_BYTES * stack_multiple};
    uv_thread_t thread;
    errno = -uv_thread_create_ex(&thread, &options, serve_requests, channel);
    exit_unless(!errno, "start the compile thread");
    uv_thread_join(&thread);
    _exit(EXIT_SERVICE_FAILED);
}
