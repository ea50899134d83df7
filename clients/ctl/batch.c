/* bufctl batch: a pool of threads, each with its own client, takes files from one list.
 *
 * Each file is a separate request, not a line of /v1/batch. A proxy can therefore route it to the node
 * that has it cached, and a node failure affects only the files in flight on that node. */
#include "clients/ctl/batch_plan.h"
#include "clients/ctl/command.h"
#include "proto/client_job.h"
#include "proto/compiler.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

constexpr int JOBS_MAX = 1024;
constexpr unsigned REMOTE_JOBS = 16;
constexpr int BAR_WIDTH = 30;
constexpr uint64_t REDRAW_NS = 50 * 1000 * 1000;
/* The batch aborts when the consecutive service failures exceed the job count by this many. */
constexpr size_t MAX_EXCESS_FAILURE_COUNT = 8;

struct batch {
    const struct invocation *invocation;
    struct batch_plan plan;
    unsigned job_count;
    bool shows_progress;
    atomic_size_t next_file;

    pthread_mutex_t mutex; /* guards the rest, and standard error */
    size_t finished_count;
    size_t by_exit_code[EXIT_UNCHECKED + 1];
    size_t consecutive_failure_count;
    uint64_t drawn_ns;
};

struct runner {
    struct batch *batch;
    struct client *client;
    pthread_t thread;
};

static atomic_bool is_stopping;
static atomic_int stopping_signal;

static void stop_on_signal(int number)
{
    stopping_signal = number;
    is_stopping = true;
}

static void clear_progress(struct batch *batch)
{
    if (batch->shows_progress)
        fputs("\r\033[K", stderr);
    batch->drawn_ns = 0;
}

static void draw_progress(struct batch *batch)
{
    uint64_t now = clock_get_nanoseconds();
    if (!batch->shows_progress || now - batch->drawn_ns < REDRAW_NS)
        return;
    batch->drawn_ns = now;
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, '#', BAR_WIDTH * batch->finished_count / batch->plan.count);
    fprintf(stderr, "\r[%-*s] %zu/%zu, %zu failed\033[K", BAR_WIDTH, bar, batch->finished_count,
            batch->plan.count, batch->finished_count - batch->by_exit_code[EXIT_DONE]);
}

/* Returns null, or the reason why `*path` could not be written. The module comes last, so that its presence
 * means the file is done. */
static const char *save_outputs(const struct batch_file *file, struct compiled_file *compiled,
                                const char **path)
{
    struct reply_bytes report = compiled->reply.report;
    *path = file->report;
    if (*path && !write_file_with_directories(*path, report.data, report.size))
        return strerror(errno);
    *path = file->output;
    const char *reason = *path ? compiled_file_write(compiled, *path) : nullptr;
    if (!reason || errno != ENOENT || compiled->input.error)
        return reason;
    char resolved[PATH_MAX];
    return create_parent_directories(*path, resolved) ? compiled_file_write(compiled, resolved)
                                                      : strerror(errno);
}

static void finish_file(struct batch *batch, const struct batch_file *file, struct compiled_file *compiled)
{
    const struct reply *reply = &compiled->reply;
    const char *unwritten_path = nullptr;
    const char *write_error =
        reply->outcome == REPLY_OK ? save_outputs(file, compiled, &unwritten_path) : nullptr;
    int code = write_error ? EXIT_SERVICE_FAILED : reply_get_exit_code(reply->outcome);
    pthread_mutex_lock(&batch->mutex);
    if (reply->messages.size || write_error)
        clear_progress(batch);
    if (reply->outcome > REPLY_REJECTED || reply->outcome == REPLY_MALFORMED)
        fprintf(stderr, "%s: ", file->input); /* these messages have no source location */
    if (reply->messages.size)
        fwrite(reply->messages.data, 1, reply->messages.size, stderr);
    if (write_error)
        report_error(code, "cannot write %s: %s", unwritten_path, write_error);
    batch->finished_count++;
    batch->by_exit_code[code]++;
    batch->consecutive_failure_count =
        reply->outcome == REPLY_FAILED ? batch->consecutive_failure_count + 1 : 0;
    if (batch->consecutive_failure_count >= batch->job_count + MAX_EXCESS_FAILURE_COUNT)
        is_stopping = true;
    draw_progress(batch);
    pthread_mutex_unlock(&batch->mutex);
}

static void *run_batch_thread(void *data)
{
    struct runner *runner = data;
    struct batch *batch = runner->batch;
    for (size_t index; !is_stopping && (index = batch->next_file++) < batch->plan.count;) {
        const struct batch_file *file = &batch->plan.files[index];
        struct compiled_file compiled;
        command_compile_file(runner->client, batch->invocation, file->input, &is_stopping, &compiled);
        if (compiled.reply.outcome != REPLY_CANCELLED)
            finish_file(batch, file, &compiled);
        compiled_file_destroy(&compiled);
    }
    return nullptr;
}

static int print_summary(struct batch *batch, size_t retries, double seconds)
{
    const size_t *counts = batch->by_exit_code;
    size_t skipped = batch->plan.count - batch->finished_count;
    clear_progress(batch);
    fprintf(stderr, "%zu file%s in %.2f s: %zu compiled, %zu rejected, %zu failed", batch->plan.count,
            batch->plan.count == 1 ? "" : "s", seconds, counts[EXIT_DONE], counts[EXIT_REJECTED],
            counts[EXIT_USAGE] + counts[EXIT_SERVICE_FAILED]);
    if (counts[EXIT_UNCHECKED])
        fprintf(stderr, ", %zu not checked", counts[EXIT_UNCHECKED]);
    if (skipped)
        fprintf(stderr, ", %zu not done", skipped);
    if (retries)
        fprintf(stderr, "; %zu retr%s", retries, retries == 1 ? "y" : "ies");
    fputc('\n', stderr);
    int worst = EXIT_SERVICE_FAILED;
    while (!skipped && worst > EXIT_DONE && !counts[worst])
        worst--;
    return worst == EXIT_DONE && counts[EXIT_UNCHECKED] ? EXIT_UNCHECKED : worst;
}

static void run_threads(struct runner *runners, size_t count)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, COMPILER_STACK_BYTES);
    size_t started = 0;
    while (started < count &&
           pthread_create(&runners[started].thread, &attributes, run_batch_thread, &runners[started]) == 0)
        started++;
    for (size_t i = 0; i < started; i++)
        pthread_join(runners[i].thread, nullptr);
    pthread_attr_destroy(&attributes);
}

static int run_batch(struct batch *batch)
{
    uint64_t start_ns = clock_get_nanoseconds();
    struct runner runners[JOBS_MAX];
    size_t thread_count = batch->job_count < batch->plan.count ? batch->job_count : batch->plan.count;
    size_t opened = 0;
    for (struct client *client; opened < thread_count && (client = command_open_client(batch->invocation));)
        runners[opened++] = (struct runner){.batch = batch, .client = client};
    if (opened == thread_count)
        run_threads(runners, opened);
    size_t retries = 0;
    for (size_t i = 0; i < opened; i++) {
        retries += client_get_retry_count(runners[i].client);
        client_close(runners[i].client);
    }
    return opened < thread_count
               ? EXIT_USAGE
               : print_summary(batch, retries, (double)(clock_get_nanoseconds() - start_ns) / 1e9);
}

static unsigned get_default_job_count(const struct client_options *client)
{
    cpu_set_t cpus;
    if (client_options_has_server(client) || sched_getaffinity(0, sizeof cpus, &cpus) != 0)
        return REMOTE_JOBS;
    return CPU_COUNT(&cpus);
}

static int prepare_batch(struct batch *batch, struct invocation *invocation)
{
    struct batch_plan *plan = &batch->plan;
    if (!invocation->operand_count)
        return report_error(EXIT_USAGE, "batch needs files or directories; see bufctl batch --help");
    plan->writes_modules = !request_options_has_value(&invocation->options, "output", "none");
    if (plan->output_directory ? !*plan->output_directory : plan->writes_reports || plan->writes_modules)
        return report_error(EXIT_USAGE,
                            "give -o DIRECTORY for the outputs, or --emit none only to check the files");
    if (batch->job_count > JOBS_MAX)
        return report_error(EXIT_USAGE, "--jobs is at most %d, but got %u", JOBS_MAX, batch->job_count);
    if (!batch->job_count)
        batch->job_count = get_default_job_count(&invocation->client);
    if (plan->writes_reports && !request_options_get(&invocation->options, "report"))
        request_options_set(&invocation->options, "report", "default");
    invocation->client.is_batch = true;
    plan->input_extension =
        request_options_has_value(&invocation->options, "input", "json") ? ".json" : ".mlir";
    plan->output_extension = request_options_has_value(&invocation->options, "output", "json") ? ".json"
                             : request_options_has_value(&invocation->options, "output", "bytecode")
                                 ? ".mlirbc"
                                 : ".mlir";
    if (!batch_plan_collect_files(plan, invocation))
        return EXIT_USAGE;
    return plan->count ? EXIT_DONE : report_error(EXIT_USAGE, "found no %s files", plan->input_extension);
}

int run_batch_command(int argc, char **argv)
{
    struct invocation invocation;
    struct batch batch = {
        .invocation = &invocation,
        .shows_progress = isatty(STDERR_FILENO),
        .mutex = PTHREAD_MUTEX_INITIALIZER,
    };
    const struct flag flags[] = {
        {"output", "DIRECTORY", "write the outputs here, laid out like the inputs", 'o',
         .text = &batch.plan.output_directory},
        {"emit", "FORM", "mlir, generic, json, bytecode or none [mlir]", .request_option = "output"},
        {"reports", nullptr, "also write OUTPUT.report.json for each", .is_on = &batch.plan.writes_reports},
        {"jobs", "N", "files in flight [16 with a server, otherwise one per CPU]", 'j',
         .number = &batch.job_count},
        {0},
    };
    const struct command command = {
        .usage = "batch [OPTION]... -o DIRECTORY PATH...",
        .description =
            "Bufferize each file, and every .mlir and .mlirbc file under each directory. A file that fails\n"
            "does not stop the others. The exit status is that of the worst.",
        .flags = flags,
        .compiles = true,
    };
    command_parse(&command, argc, argv, &invocation);
    int code = prepare_batch(&batch, &invocation);
    if (code == EXIT_DONE) {
        /* A signal lets the files that are being written finish, and is raised again after the summary. */
        const struct sigaction once = {.sa_handler = stop_on_signal, .sa_flags = SA_RESETHAND};
        sigaction(SIGINT, &once, nullptr);
        sigaction(SIGTERM, &once, nullptr);
        code = run_batch(&batch);
    }
    batch_plan_free(&batch.plan);
    if (stopping_signal)
        raise(stopping_signal);
    return code;
}
