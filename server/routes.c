#include "server/routes.h"

#include "proto/compiler.h"
#include "proto/documents.h"
#include "proto/transport.h"
#include "proto/unknown_name.h"
#include "server/assets.h"
#include "server/batch.h"
#include "server/monitoring.h"
#include "server/response.h"
#include "server/server.h"
#include "server/validation.h"

#include <stdlib.h>

#define JSON "application/json"

/* The page runs only embedded scripts, and connects only to the daemon. */
#define PAGE_POLICY                                                                                          \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; "       \
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

static void respond_to_compile(struct waiter *waiter, struct result *result, enum http_error_kind error)
{
    if (result)
        respond_with_result(waiter->owner, result);
    else
        respond_with_error(waiter->owner, (struct http_error){.kind = error});
}

/* See TRANSPORT_OP_MODELS_SIZE_HEADER. */
static struct http_error extract_op_models(struct http_request *http_request, struct request *request,
                                           char detail[HTTP_ERROR_DETAIL_BYTES])
{
    size_t size = header_get_number(&http_request->headers, HEADER_OP_MODELS_SIZE);
    if (!size)
        return (struct http_error){.kind = HTTP_ERROR_NONE};
    if (size >= request->body_size || strlen(request->body) != size)
        return http_error_format(HTTP_ERROR_MALFORMED, detail,
                                 TRANSPORT_OP_MODELS_SIZE_HEADER " is %zu, which does not fit the body; "
                                                                 "expected a NUL at that offset",
                                 size);
    if (!upload_add_option(http_request->upload, "op_models", request->body))
        return (struct http_error){.kind = HTTP_ERROR_MEMORY_FULL};
    request->option_count++;
    request->body += size + 1;
    request->body_size -= size + 1;
    return (struct http_error){.kind = HTTP_ERROR_NONE};
}

static bool is_verbatim(const struct headers *headers)
{
    return header_is(headers, HEADER_VERBATIM, "true") ||
           str_starts_with(headers->values[HEADER_USER_AGENT], TRANSPORT_USER_AGENT_PREFIX);
}

static void serve_compile(struct http_request *http_request)
{
    struct upload *upload = http_request->upload;
    bool is_batch = header_is(&http_request->headers, HEADER_PRIORITY, TRANSPORT_PRIORITY_BATCH);
    bool is_json = header_is(&http_request->headers, HEADER_CONTENT_TYPE, JSON);
    struct submission submission = {
        .request = upload_get_request(upload, is_json ? REQUEST_JSON : REQUEST_TEXT),
        .upload = upload,
        .body_digest = digest_finish(&upload->hash),
        .priority = is_batch ? PRIORITY_BATCH : PRIORITY_INTERACTIVE,
        .bypasses_cache = !upload->is_hashed,
    };
    submission.request.requests_json = http_request->responds_in_json;
    char detail[HTTP_ERROR_DETAIL_BYTES];
    struct http_error error = extract_op_models(http_request, &submission.request, detail);
    struct str body = {submission.request.body, submission.request.body_size};
    if (!error.kind && !is_verbatim(&http_request->headers))
        error = is_json ? validate_nonempty_body(body) : validate_module_text(body, detail);
    if (error.kind) {
        respond_with_error(http_request, error);
        return;
    }
    http_request->waiter = (struct waiter){.on_complete = respond_to_compile, .owner = http_request};
    scheduler_submit(&http_request->server->scheduler, &submission, &http_request->waiter);
}

static const char *get_accepted_format(const struct headers *headers)
{
    if (headers->sarif_quality > 0 && headers->sarif_quality >= headers->json_quality &&
        headers->sarif_quality >= headers->text_quality)
        return "sarif";
    return headers_prefer_json(headers) && headers->json_quality > 0 ? "json" : "text";
}

/* A compile with the options `explain` and `explain_only`. The query may give the first as `format`. */
static void serve_explain(struct http_request *http_request)
{
    struct upload *upload = http_request->upload;
    const char *format = get_accepted_format(&http_request->headers);
    for (size_t i = 0; i < upload->option_count; i++) {
        struct request_option *option = &upload->options[i];
        if (strcmp(option->name, "format") != 0 && strcmp(option->name, "explain") != 0)
            continue;
        format = option->value;
        char *name = strdup("explain");
        if (name) {
            free((char *)option->name);
            option->name = name;
        }
    }
    if (!upload_add_option(upload, "explain", format) || !upload_add_option(upload, "explain_only", "true")) {
        respond_with_error(http_request, (struct http_error){.kind = HTTP_ERROR_MEMORY_FULL});
        return;
    }
    if (strcmp(format, "text") != 0)
        http_request->document_type = strcmp(format, "sarif") == 0 ? SARIF_MEDIA_TYPE : JSON;
    serve_compile(http_request);
}

static void serve_status(struct http_request *http_request)
{
    respond_with_bytes(http_request, JSON, monitoring_render_status(http_request->server));
}

static void serve_pipelines(struct http_request *http_request)
{
    respond_with_bytes(http_request, JSON, compiler_describe(http_request->settings->compiler));
}

static void serve_metrics(struct http_request *http_request)
{
    respond_with_bytes(http_request, "text/plain; version=0.0.4; charset=utf-8",
                       monitoring_render_metrics(http_request->server));
}

static void serve_health(struct http_request *http_request)
{
    if (http_request->server->is_draining)
        respond_with_error(http_request, (struct http_error){.kind = HTTP_ERROR_DRAINING});
    else
        respond_with_constant(http_request, "text/plain", "ok\n", strlen("ok\n"));
}

static void serve_openapi(struct http_request *http_request)
{
    respond_with_constant(http_request, JSON, openapi_document, openapi_document_size);
}

static const struct asset *find_asset(const char *path)
{
    for (const struct asset *asset = web_assets; asset->path; asset++)
        if (strcmp(path, asset->path) == 0)
            return asset;
    return nullptr;
}

static void serve_page(struct http_request *http_request)
{
    const struct asset *asset = find_asset(http_request->path);
    if (asset)
        respond_with_constant(http_request, asset->content_type, asset->start, asset->end - asset->start);
    else
        respond_with_error(http_request,
                           (struct http_error){HTTP_ERROR_NOT_FOUND, "this bufd was built without its page"});
}

static const struct route routes[] = {
    {"/v1/compile", serve_compile, .takes_body = true, .hashes_body = true},
    {"/v1/explain", serve_explain, .takes_body = true, .hashes_body = true},
    {"/v1/batch", batch_serve, .takes_body = true, .has_json_errors = true},
    {"/v1/status", serve_status, .has_json_errors = true},
    {"/v1/pipelines", serve_pipelines, .has_json_errors = true},
    {"/metrics", serve_metrics, .access = ACCESS_TOKEN},
    {"/healthz", serve_health, .access = ACCESS_PROBE},
    {"/openapi.json", serve_openapi, .access = ACCESS_PUBLIC, .has_json_errors = true},
    {"/", serve_page, .access = ACCESS_PUBLIC, .content_security_policy = PAGE_POLICY},
};

constexpr size_t ROUTE_COUNT = sizeof routes / sizeof *routes;

const struct route *route_find(const char *path)
{
    for (const struct route *route = routes; route < routes + ROUTE_COUNT; route++)
        if (strcmp(path, route->path) == 0 || (route->serve == serve_page && find_asset(path)))
            return route;
    return nullptr;
}

const char *route_suggest(const char *path, char *message)
{
    const char *paths[ROUTE_COUNT + 1] = {};
    for (size_t i = 0; i < ROUTE_COUNT; i++)
        paths[i] = routes[i].path;
    return format_unknown_name(message, "path", path, paths);
}
