/* The public API: a thin wrapper around compile_request(). */
#include "proto/include/bufd.h"

#include "core/support/bytecode_magic.h"
#include "proto/compiler.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

constexpr size_t CACHE_BYTES = 4 << 20;

struct bufd_compiler {
    struct compiler *compiler;
    struct op_model_document *documents; /* adding a document recreates `compiler` */
    size_t document_count;
};

struct bufd_result {
    struct reply reply;
};

const char *bufd_version(void)
{
    return BUFD_VERSION;
}

static bool recreate_compiler(bufd_compiler *compiler, size_t document_count, char **error)
{
    struct compiler_settings settings = {
        .op_models = compiler->documents, .op_model_count = document_count, .cache_bytes = CACHE_BYTES};
    struct compiler *next = compiler_create(&settings, error);
    if (!next)
        return false;
    compiler_destroy(compiler->compiler);
    compiler->compiler = next;
    compiler->document_count = document_count;
    return true;
}

bufd_compiler *bufd_compiler_create(void)
{
    bufd_compiler *compiler = calloc(1, sizeof *compiler);
    if (compiler && recreate_compiler(compiler, 0, nullptr))
        return compiler;
    free(compiler);
    return nullptr;
}

void bufd_compiler_destroy(bufd_compiler *compiler)
{
    if (!compiler)
        return;
    compiler_destroy(compiler->compiler);
    for (size_t i = 0; i < compiler->document_count; i++)
        free((void *)compiler->documents[i].text);
    free(compiler->documents);
    free(compiler);
}

bufd_status bufd_add_op_models(bufd_compiler *compiler, const char *json, char **error)
{
    size_t count = compiler->document_count + 1;
    struct op_model_document *documents = realloc(compiler->documents, count * sizeof *documents);
    if (documents)
        compiler->documents = documents;
    char *text = documents ? strdup(json) : nullptr;
    if (error)
        *error = text ? nullptr : strdup("out of memory");
    if (!text)
        return BUFD_FAILED;
    documents[count - 1] = (struct op_model_document){"<op models>", text, strlen(text)};
    if (recreate_compiler(compiler, count, error))
        return BUFD_OK;
    free(text);
    return BUFD_MISUSED;
}

static const struct request_option DEFAULT_REPORT = {"report", "default"};

/* Adds the options to `request` and runs it. `options` come after `default_option`, so they override it. */
static bufd_result *run_request(bufd_compiler *compiler, struct request request,
                                struct request_option default_option, const bufd_option *options)
{
    size_t count = 0;
    while (options && options[count].name)
        count++;
    bufd_result *result = malloc(sizeof *result);
    struct request_option *list = calloc(count + 1, sizeof *list);
    if (!result || !list) {
        free(list);
        free(result);
        return nullptr;
    }
    list[0] = default_option;
    for (size_t i = 0; i < count; i++)
        list[i + 1] = (struct request_option){options[i].name, options[i].value};
    request.syntax = REQUEST_TEXT;
    request.options = list;
    request.option_count = count + 1;
    compile_request(compiler->compiler, &request, nullptr, &result->reply);
    free(list);
    return result;
}

/* For a body that no NUL follows. Only text needs one. */
static bufd_result *run_unterminated_request(bufd_compiler *compiler, struct request request,
                                             const bufd_option *options)
{
    if (has_bytecode_magic((struct str){request.body, request.body_size}))
        return run_request(compiler, request, DEFAULT_REPORT, options);
    char *text = calloc(request.body_size + 1, 1);
    if (!text)
        return nullptr;
    request.body = request.body_size ? memcpy(text, request.body, request.body_size) : text;
    bufd_result *result = run_request(compiler, request, DEFAULT_REPORT, options);
    free(text);
    return result;
}

bufd_result *bufd_check(bufd_compiler *compiler, const char *module, const char *output,
                        const bufd_option *options)
{
    return run_request(compiler, (struct request){.body = module, .body_size = strlen(module)},
                       (struct request_option){output ? "check_output" : "check", output}, options);
}

bufd_result *bufd_compile(bufd_compiler *compiler, const char *module, const bufd_option *options,
                          const bufd_callbacks *callbacks)
{
    struct request request = {.body = module, .body_size = strlen(module), .callbacks = callbacks};
    return run_request(compiler, request, DEFAULT_REPORT, options);
}

bufd_result *bufd_compile_bytes(bufd_compiler *compiler, const void *module, size_t size,
                                const bufd_option *options, const bufd_callbacks *callbacks)
{
    struct request request = {.body = module, .body_size = size, .callbacks = callbacks};
    return run_unterminated_request(compiler, request, options);
}

bufd_result *bufd_request(bufd_compiler *compiler, const void *module, size_t size,
                          const bufd_option *options)
{
    struct request request = {.body = module, .body_size = size, .requests_json = true};
    return run_unterminated_request(compiler, request, options);
}

void bufd_result_destroy(bufd_result *result)
{
    if (result)
        reply_free(&result->reply);
    free(result);
}

bufd_status bufd_result_status(const bufd_result *result)
{
    return result ? (bufd_status)reply_get_exit_code(result->reply.outcome) : BUFD_FAILED;
}

const char *bufd_result_output(const bufd_result *result, size_t *size)
{
    if (size)
        *size = result ? result->reply.body.size : 0;
    return result && result->reply.body.data ? result->reply.body.data : "";
}

const char *bufd_result_messages(const bufd_result *result)
{
    if (!result)
        return "error: out of memory\n";
    return result->reply.messages.data ? result->reply.messages.data : "";
}

const char *bufd_result_report(const bufd_result *result)
{
    return result && result->reply.report.data ? result->reply.report.data : "";
}

static int64_t get_statistic(const json_t *stats, const char *name)
{
    const json_t *value = json_object_get(stats, name);
    return json_is_integer(value) ? json_integer_value(value) : -1;
}

/* "stats" is the report's first member, so the rest is not parsed. */
bufd_stats bufd_result_stats(const bufd_result *result)
{
    static const char prefix[] = "{\"stats\":";
    const char *report = bufd_result_report(result);
    json_t *stats = strncmp(report, prefix, strlen(prefix)) == 0
                        ? json_loads(report + strlen(prefix), JSON_DISABLE_EOF_CHECK, nullptr)
                        : nullptr;
    bufd_stats result_stats = {get_statistic(stats, "allocs"), get_statistic(stats, "copies"),
                               get_statistic(stats, "copied_bytes"), get_statistic(stats, "peak_bytes")};
    json_decref(stats);
    return result_stats;
}
