/* bufd-opt: mlir-opt's command line over the same function that the daemon calls. */
#include "clients/common/memory_limit.h"
#include "clients/files/files.h"
#include "clients/files/overwrites.h"
#include "clients/opt/arguments.h"
#include "proto/compiler.h"
#include "proto/heap_settings.h"
#include "proto/json_load.h"
#include "proto/standard_descriptors.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static bool emits_module(const struct arguments *arguments)
{
    return strcmp(arguments->emit, "none") != 0;
}

static void check_outputs(const struct arguments *arguments)
{
    struct file_use *uses = calloc(3 + arguments->op_model_count + MAX_RESPONSE_FILE_COUNT, sizeof *uses);
    if (!uses)
        exit_with_error(EXIT_SERVICE_FAILED, "out of memory");
    size_t use_count = 0;
    uses[use_count++] = (struct file_use){.path = arguments->input, .role = FILE_REPLACEABLE_INPUT};
    uses[use_count++] = (struct file_use){emits_module(arguments) ? arguments->output : nullptr,
                                          FILE_REPLACING_OUTPUT, "the module"};
    uses[use_count++] = (struct file_use){arguments->report, FILE_OUTPUT, "the report"};
    for (size_t i = 0; i < arguments->op_model_count; i++)
        uses[use_count++] = (struct file_use){.path = arguments->op_models[i], .role = FILE_INPUT};
    for (size_t i = 0; get_response_file_path(i); i++)
        uses[use_count++] = (struct file_use){.path = get_response_file_path(i), .role = FILE_INPUT};
    char error[OVERWRITE_ERROR_MAX];
    bool is_safe = check_overwrites(uses, use_count, error);
    free(uses);
    if (!is_safe)
        exit_with_error(EXIT_USAGE, "%s", error);
}

static void write_output(const char *path, struct reply_bytes bytes)
{
    if (!write_file_atomically(path, bytes.data, bytes.size))
        exit_with_error(EXIT_SERVICE_FAILED, "cannot write '%s': %s", path, strerror(errno));
}

static struct compiler *create_compiler(const struct arguments *arguments)
{
    size_t count = arguments->op_model_count;
    struct input_file *files = calloc(count + 1, sizeof *files);
    struct op_model_document *documents = calloc(count + 1, sizeof *documents);
    if (!files || !documents)
        exit_with_error(EXIT_SERVICE_FAILED, "out of memory");
    for (size_t i = 0; i < count; i++) {
        if (!input_file_open(&files[i], arguments->op_models[i]))
            exit_with_error(EXIT_USAGE, "cannot read '%s': %s", arguments->op_models[i], files[i].error);
        documents[i] = (struct op_model_document){arguments->op_models[i], files[i].data, files[i].size};
    }
    char *error = nullptr;
    struct compiler *compiler =
        compiler_create(&(struct compiler_settings){.op_models = documents, .op_model_count = count}, &error);
    if (!compiler)
        exit_with_error(EXIT_USAGE, "%s", error ? error : "out of memory");
    for (size_t i = 0; i < count; i++)
        input_file_close(&files[i]);
    free(documents);
    free(files);
    return compiler;
}

static void print_timings(const struct reply *reply)
{
    uint64_t total = 0;
    for (size_t i = 0; i < reply->timing_count; i++) {
        fprintf(stderr, "%10.3f ms  %s\n", (double)reply->timings[i].nanoseconds / 1e6,
                reply->timings[i].name);
        total += reply->timings[i].nanoseconds;
    }
    fprintf(stderr, "%10.3f ms  in all, with %.1f MiB of memory at most\n", (double)total / 1e6,
            (double)reply->peak_memory_bytes / (1 << 20));
}

static void write_module(const char *path, const struct reply *reply, struct input_file *input)
{
    if (!write_spliced_file(path, (struct str){reply->body.data, reply->body.size},
                            (const struct splice *)reply->splices.data,
                            reply->splices.size / sizeof(struct splice), input))
        exit_with_error(EXIT_SERVICE_FAILED, "cannot write '%s': %s", path,
                        input->error ? "the input changed while it was being copied" : strerror(errno));
}

/* As in mlir-opt, the good parts of a split file reach standard output, but a failure leaves no file. */
static void write_reply(const struct arguments *arguments, const struct reply *reply,
                        struct input_file *input)
{
    if (reply->messages.size)
        fwrite(reply->messages.data, 1, reply->messages.size, stderr);
    if (reply->outcome == REPLY_OK && arguments->report)
        write_output(arguments->report, reply->report);
    if (emits_module(arguments) && (reply->outcome == REPLY_OK || strcmp(arguments->output, "-") == 0))
        write_module(arguments->output, reply, input);
    if (arguments->timing)
        print_timings(reply);
}

struct local_compiler {
    struct compiler *compiler;
    unsigned memory_limit_mb, thread_count;
};

static void compile_locally(void *data, const struct request *request, struct reply *reply)
{
    const struct local_compiler *local = data;
    const struct request_limits limits = {
        .memory_bytes = get_memory_limit_bytes(local->memory_limit_mb, request->body_size),
        .thread_count = local->thread_count};
    compile_request(local->compiler, request, &limits, reply);
}

static unsigned get_thread_count(const struct arguments *arguments)
{
    cpu_set_t processors;
    return arguments->split && !arguments->disable_threading &&
                   sched_getaffinity(0, sizeof processors, &processors) == 0
               ? (unsigned)CPU_COUNT(&processors)
               : 1;
}

/* Ends as the delegated program did, if that failed. */
static int get_exit_code(enum reply_outcome outcome, int wait_status)
{
    if (WIFSIGNALED(wait_status)) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){}); /* keeps the program's core file */
        signal(WTERMSIG(wait_status), SIG_DFL);
        raise(WTERMSIG(wait_status));
    }
    return WEXITSTATUS(wait_status) ? WEXITSTATUS(wait_status) : (int)reply_get_exit_code(outcome);
}

static int compile_in_process(const struct arguments *arguments)
{
    void *heap_padding = heap_move_to_huge_pages();
    struct compiler *compiler = create_compiler(arguments);
    struct input_file input;
    unsigned thread_count = get_thread_count(arguments);
    /* Only the thread that maps a file survives its truncation. */
    if (!(thread_count > 1 ? input_file_open : input_file_map)(&input, arguments->input))
        exit_with_error(EXIT_REJECTED, "cannot read '%s': %s", arguments->input, input.error);
    struct request_option options[MAX_REQUEST_OPTION_COUNT];
    struct request request = {
        .syntax = REQUEST_TEXT,
        .body = input.data,
        .body_size = input.size,
        .options = options,
        .option_count = arguments_to_options(arguments, options),
        .allows_splices = true,
        .mapped_pages = {input.data, input.mapped_size ? input.size - input.size % getpagesize() : 0},
    };
    struct reply reply;
    struct delegation_settings delegation = arguments->delegation;
    delegation.has_op_models = arguments->op_model_count;
    struct local_compiler local = {compiler, arguments->memory_limit_mb, thread_count};
    int wait_status = delegation_compile(
        &delegation, (struct native_compiler){.compile = compile_locally, .data = &local}, &request, &reply);
    if (!input_file_check_unchanged(&input))
        exit_with_error(EXIT_REJECTED, "cannot read '%s': %s", arguments->input, input.error);
    write_reply(arguments, &reply, &input);
    input_file_close(&input);
    reply_free(&reply);
    compiler_destroy(compiler);
    free(heap_padding);
    return get_exit_code(reply.outcome, wait_status);
}

int main(int argc, char **argv)
{
    reserve_standard_descriptors();
    json_enable_job_arenas();
    struct arguments arguments;
    expand_response_files(&argc, &argv);
    arguments_parse(&arguments, argc, argv);
    if (!arguments.help && !arguments.version)
        check_outputs(&arguments);
    int status = EXIT_DONE;
    if (arguments.help)
        print_help(stdout);
    else if (arguments.version)
        puts("bufd-opt " BUFD_VERSION);
    else if (arguments.server)
        exec_bufctl(&arguments);
    else
        status = compile_in_process(&arguments);
    arguments_destroy(&arguments);
    return status;
}
