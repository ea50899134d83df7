#include "tests/fuzz/fuzz.h"

#include "proto/compiler.h"

#include <stdio.h>
#include <stdlib.h>

constexpr int NESTING_LIMIT = 64;

#define ACROSS_FUNCTIONS "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops"

static const char *const named_pipelines[] = {"upstream", "default", "compact"};

/* Together these run every pass individually. */
static const char *const other_pipelines[] = {
    "canonicalize,cse,symbol-dce",
    "convert-elementwise-to-linalg,eliminate-empty-tensors,empty-tensor-to-alloc-tensor,"
    "one-shot-bufferize{allow-unknown-ops},cse,canonicalize",
    "one-shot-bufferize{bufferize-function-boundaries test-analysis-only print-conflicts dump-alias-sets}",
    ACROSS_FUNCTIONS " copy-before-write function-boundary-type-conversion=identity-layout-map},"
                     "drop-equivalent-buffer-results,buffer-results-to-out-params{hoist-static-allocs}",
    ACROSS_FUNCTIONS " analysis-heuristic=top-down},buffer-hoisting,buffer-loop-hoisting,"
                     "promote-buffers-to-stack,buffer-deallocation-pipeline,optimize-allocation-liveness",
    ACROSS_FUNCTIONS
    "},expand-realloc,ownership-based-buffer-deallocation{private-function-dynamic-ownership},"
    "canonicalize,buffer-deallocation-simplification,bufferization-lower-deallocations,"
    "convert-bufferization-to-memref",
    "bufd-choose-destinations,bufd-hoist-reads,bufd-write-in-destination,bufd-decompose,bufd-refill,"
    "bufd-fold-transposes,bufd-forward-copies,bufd-inline",
    ACROSS_FUNCTIONS "},bufd-swap-buffers,buffer-deallocation-pipeline,bufd-reuse-buffers,bufd-allocate-late,"
                     "bufd-pack-arena",
};

static struct compiler *get_shared_compiler(void)
{
    static struct compiler *compiler;
    char *error = nullptr;
    if (!compiler && !(compiler = compiler_create(nullptr, &error)))
        abort();
    return compiler;
}

/* A copy with a NUL after its end, for free(). */
static char *copy_with_terminator(struct str text)
{
    char *copy = calloc(text.length + 1, 1);
    if (!copy)
        abort();
    return text.data ? memcpy(copy, text.data, text.length) : copy;
}

static struct reply compile_case(const struct fuzz_case *input, const char *output, unsigned nesting)
{
    char *pipeline = copy_with_terminator(input->pipeline),
         *op_models = copy_with_terminator(input->op_models);
    struct request_option options[] = {
        {"input", input->is_json ? "json" : "mlir"},
        {"pipeline", input->pipeline.length ? pipeline : "none"},
        {"output", output},
        {"report", input->pipeline.length ? "all" : "none"},
        {"debug_info", input->module.length % 5 ? "false" : "true"},
        {"verify_each", "true"},
        {"op_models", op_models},
    };
    struct request request = {.syntax = REQUEST_TEXT,
                              .body = input->module.data,
                              .body_size = input->module.length,
                              .options = options,
                              .option_count = COUNT_OF(options) - !input->op_models.data};
    struct reply reply;
    compile_request(get_shared_compiler(), &request,
                    &(struct request_limits){.memory_bytes = FUZZ_MEMORY_LIMIT, .nesting = nesting}, &reply);
    free(op_models);
    free(pipeline);
    return reply;
}

[[noreturn]] static void report_finding(const char *problem, const struct fuzz_case *input,
                                        const struct reply *reply)
{
    fprintf(stderr, "finding: %s, with the pipeline '%.*s':\n%.*s", problem, STR_ARG(input->pipeline),
            (int)reply->messages.size, reply->messages.data ? reply->messages.data : "");
    abort();
}

/* Output may nest a little deeper than its input, so only the input has the low limit. */
static void check_round_trip(const struct fuzz_case *original, const struct reply *reply, const char *output)
{
    char *text = copy_with_terminator((struct str){reply->body.data, reply->body.size});
    struct fuzz_case again = {.module = {text, reply->body.size},
                              .is_json = strcmp(output, "json") == 0,
                              .op_models = original->op_models};
    struct reply second = compile_case(&again, "none", 0);
    if (second.outcome != REPLY_OK && second.outcome != REPLY_OVER_BUDGET)
        report_finding("the output cannot be read", original, &second);
    reply_free(&second);
    free(text);
}

/* Whether `text` contains the note that a pass produced invalid IR. */
static bool reports_pass_failure(const void *text, size_t size)
{
    static const char words[] = "' left the module like this";
    return size && memmem(text, size, words, strlen(words));
}

static bool compile_and_check(const struct fuzz_case *input, const char *output)
{
    struct reply reply = compile_case(input, output, NESTING_LIMIT);
    if (reply.outcome == REPLY_FAILED)
        report_finding("the compiler failed", input, &reply);
    if (reply.outcome == REPLY_OVER_BUDGET)
        report_finding("a small input needs too much memory", input, &reply);
    if ((reply.outcome == REPLY_REJECTED || reply.outcome == REPLY_MALFORMED) && !reply.messages.size)
        report_finding("the input was rejected without a message", input, &reply);
    if (reports_pass_failure(reply.messages.data, reply.messages.size))
        report_finding("a pass made invalid IR", input, &reply);
    bool compiled = reply.outcome == REPLY_OK;
    if (compiled && strcmp(output, "none") != 0)
        check_round_trip(input, &reply, output);
    reply_free(&reply);
    return compiled;
}

/* Running every pipeline on each input would be slow, so the input's size selects one. */
static void run_case(struct fuzz_case input)
{
    static const char *const outputs[] = {"mlir", "mlir", "generic", "json", "bytecode", "none", "none"};
    size_t choice = input.module.length;
    if (input.pipeline.data) {
        compile_and_check(&input, outputs[choice % COUNT_OF(outputs)]);
    } else if (compile_and_check(&input, outputs[choice % COUNT_OF(outputs)])) {
        input.pipeline = str_from_text(named_pipelines[choice % COUNT_OF(named_pipelines)]);
        compile_and_check(&input, outputs[(choice + 4) % COUNT_OF(outputs)]);
        input.pipeline = str_from_text(other_pipelines[choice % COUNT_OF(other_pipelines)]);
        compile_and_check(&input, "none");
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (reports_pass_failure(data, size))
        return 0; /* an error would quote it */
    char *text = copy_with_terminator((struct str){(const char *)data, size});
    run_case(fuzz_decode((struct str){text, size}));
    free(text);
    return 0;
}

struct str fuzz_split_text(struct str *text, const char *separator)
{
    const char *found = memmem(text->data, text->length, separator, strlen(separator));
    struct str before = {text->data, found ? (size_t)(found - text->data) : text->length};
    size_t skipped = before.length + (found ? strlen(separator) : 0);
    *text = (struct str){text->data + skipped, text->length - skipped};
    return before;
}
