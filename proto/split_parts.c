#include "proto/split_parts.h"

#include "proto/json_writer.h"

#include <pthread.h>

/* A batch takes about a millisecond, which outweighs starting a thread. */
constexpr size_t MIN_BATCH_BYTES = 32 << 10;

struct part_iterator {
    const char *start; /* of the next part; null after the last */
    uint32_t lines_before;
};

/* Each part after the first starts on the line after its marker. */
static struct str take_part(const struct compile_options *options, struct part_iterator *iterator)
{
    const char *start = iterator->start, *end = options->module.text.data + options->module.text.length;
    const char *marker = memmem(start, end - start, options->split_marker, strlen(options->split_marker));
    while (marker && iterator->start <= marker) {
        const char *newline = memchr(iterator->start, '\n', end - iterator->start);
        iterator->start = newline ? newline + 1 : end;
        iterator->lines_before++;
    }
    if (!marker)
        iterator->start = nullptr;
    return (struct str){start, (marker ? marker : end) - start};
}

static bool write_split_marker(struct job *, void *data)
{
    struct compile_context *state = data;
    if (state->options.output != OUTPUT_NONE) {
        buffer_append_text(&state->output, state->options.output_split_marker);
        buffer_append_char(&state->output, '\n');
    }
    return true;
}

/* Compiles the parts from `iterator` up to the one that starts at `end`, or to the last if that is null. */
static enum job_outcome compile_part_range(struct compile_context *state, struct part_iterator iterator,
                                           const char *end)
{
    struct job *job = &state->job;
    enum job_outcome worst_outcome = JOB_DONE;
    while (iterator.start != end) {
        state->lines_before = iterator.lines_before;
        state->part = take_part(&state->options, &iterator);
        enum job_outcome outcome = job_run(job, compile_part, state);
        worst_outcome = outcome > worst_outcome ? outcome : worst_outcome;
        if (!iterator.start || worst_outcome > JOB_REJECTED)
            break;
        reset_job(job);
        if (job_run(job, write_split_marker, state) != JOB_DONE)
            return job->outcome;
    }
    return worst_outcome;
}

/* ---- Threads. Each takes batches of consecutive parts, and compiles them in a context of its own. */

/* The lengths of a context's buffers. */
struct buffer_lengths {
    size_t output, diagnostics, report;
};

struct batch {
    struct part_iterator first;
    const char *end;
    const struct compile_context *context; /* that has the results */
    struct buffer_lengths before, after;
};

struct part_worker {
    struct parallel_compile *shared;
    struct compile_context context;
    struct reply reply; /* for its timings */
    enum job_outcome worst_outcome;
    pthread_t thread;
};

struct parallel_compile {
    struct compile_context *state;
    VEC(struct batch) batches;
    atomic_uint next_batch_index;
    struct part_worker *workers;
    uint32_t worker_count;
};

static struct buffer_lengths get_buffer_lengths(const struct compile_context *state)
{
    return (struct buffer_lengths){state->output.length, state->diagnostics.length, state->report.length};
}

static void *run_worker(void *data)
{
    struct part_worker *worker = data;
    struct parallel_compile *shared = worker->shared;
    for (uint32_t index; (index = shared->next_batch_index++) < shared->batches.count;) {
        struct batch *batch = &shared->batches.items[index];
        batch->context = &worker->context;
        batch->before = get_buffer_lengths(&worker->context);
        enum job_outcome outcome = compile_part_range(&worker->context, batch->first, batch->end);
        batch->after = get_buffer_lengths(&worker->context);
        worker->worst_outcome = outcome > worker->worst_outcome ? outcome : worker->worst_outcome;
        if (outcome > JOB_REJECTED)
            shared->next_batch_index = shared->batches.count;
    }
    return nullptr;
}

static bool create_batches_and_workers(struct job *, void *data)
{
    struct parallel_compile *shared = data;
    struct compile_context *state = shared->state;
    for (struct part_iterator iterator = {state->options.module.text.data, 0}; iterator.start;) {
        struct batch batch = {.first = iterator};
        while (iterator.start && (size_t)(iterator.start - batch.first.start) < MIN_BATCH_BYTES)
            take_part(&state->options, &iterator);
        batch.end = iterator.start;
        VEC_PUSH(&state->json_arena, &shared->batches, batch);
    }
    uint32_t count = state->limits.thread_count;
    shared->worker_count = count < shared->batches.count ? count : shared->batches.count;
    shared->workers = ARENA_ARRAY(&state->json_arena, struct part_worker, shared->worker_count);
    return shared->worker_count > 1;
}

static void init_worker(struct parallel_compile *shared, struct part_worker *worker)
{
    const struct compile_context *state = shared->state;
    worker->shared = shared;
    worker->context = (struct compile_context){
        .compiler = state->compiler,
        .request = state->request,
        .limits = state->limits,
        .reply = &worker->reply,
        .as_json = state->as_json,
        .stage_start = state->stage_start,
        .options = state->options,
        .cached_op_models = state->cached_op_models,
        .pipeline = state->pipeline,
    };
    /* The joined results need a share too. */
    worker->context.limits.memory_bytes /= shared->worker_count + 1;
    compile_context_init(&worker->context);
}

static void append_range(struct buffer *to, const struct buffer *from, size_t start, size_t end, bool is_json)
{
    if (start == end)
        return;
    if (is_json) {
        start += from->data[start] == ',';
        put_key(to, nullptr);
    }
    buffer_append(to, (struct str){from->data + start, end - start});
}

static bool join_results(struct job *, void *data)
{
    const struct parallel_compile *shared = data;
    struct compile_context *state = shared->state;
    for (uint32_t i = 0; i < shared->batches.count; i++) {
        const struct batch *batch = &shared->batches.items[i];
        const struct compile_context *from = batch->context;
        append_range(&state->output, &from->output, batch->before.output, batch->after.output, false);
        append_range(&state->diagnostics, &from->diagnostics, batch->before.diagnostics,
                     batch->after.diagnostics, state->as_json);
        append_range(&state->report, &from->report, batch->before.report, batch->after.report, true);
        state->has_output |= from->has_output;
    }
    for (const struct part_worker *worker = shared->workers; worker != shared->workers + shared->worker_count;
         worker++) {
        for (size_t i = 0; i < worker->reply.timing_count; i++)
            add_timing(state->reply, worker->reply.timings[i].name, worker->reply.timings[i].nanoseconds);
        state->job.budget.peak += worker->context.job.budget.peak;
    }
    end_stage(state, nullptr);
    return true;
}

/* Returns false, with no result, if a part needs more than its thread's share of the memory limit. */
static bool run_workers(struct parallel_compile *shared, enum job_outcome *outcome)
{
    struct part_worker *workers = shared->workers;
    for (uint32_t i = 0; i < shared->worker_count; i++)
        init_worker(shared, &workers[i]);
    uint32_t running_count = 1;
    while (running_count < shared->worker_count &&
           pthread_create(&workers[running_count].thread, nullptr, run_worker, &workers[running_count]) == 0)
        running_count++;
    run_worker(&workers[0]);
    *outcome = JOB_DONE;
    for (uint32_t i = 0; i < running_count; i++) {
        if (i)
            pthread_join(workers[i].thread, nullptr);
        *outcome = workers[i].worst_outcome > *outcome ? workers[i].worst_outcome : *outcome;
    }
    bool has_result = *outcome != JOB_OUT_OF_MEMORY;
    if (*outcome <= JOB_REJECTED && job_run(&shared->state->job, join_results, shared) != JOB_DONE)
        *outcome = shared->state->job.outcome;
    for (uint32_t i = 0; i < shared->worker_count; i++)
        compile_context_destroy(&workers[i].context);
    return has_result;
}

/* Callbacks, pass logs and a pool's share belong to one thread. */
static bool may_use_threads(const struct compile_context *state)
{
    const struct pass_log_options *log = &state->options.pass_log;
    return state->limits.thread_count > 1 && !state->limits.share && !state->request->callbacks &&
           !log->print_ir_before && !log->print_ir_after && !log->print_ir_after_failure &&
           !log->dump_pass_pipeline && !log->pass_statistics;
}

enum job_outcome compile_parts(struct compile_context *state)
{
    struct parallel_compile shared = {.state = state};
    enum job_outcome outcome;
    if (may_use_threads(state) && job_run(&state->job, create_batches_and_workers, &shared) == JOB_DONE &&
        run_workers(&shared, &outcome))
        return outcome;
    return compile_part_range(state, (struct part_iterator){state->options.module.text.data, 0}, nullptr);
}
