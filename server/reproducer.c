#include "server/reproducer.h"

#include "server/log.h"

#include <ctype.h>
#include <stdlib.h>

struct reproducer {
    uv_work_t work;
    struct upload *upload;
    struct request request;
    char directory[PATH_MAX];
    int error; /* an errno value */
};

static const char *get_body_name(const struct request *request)
{
    return request->syntax == REQUEST_JSON ? "request.json" : "request.mlir";
}

static void write_body(FILE *file, const struct request *request)
{
    fwrite(request->body, 1, request->body_size, file);
}

static void write_percent_encoded(FILE *file, char separator, const char *text)
{
    fputc(separator, file);
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++)
        fprintf(file, isalnum(*byte) || strchr("-._", *byte) ? "%c" : "%%%02X", *byte);
}

static void write_curl_config(FILE *file, const struct request *request)
{
    fputs("url = \"http://localhost/v1/compile", file);
    for (size_t i = 0; i < request->option_count; i++) {
        write_percent_encoded(file, i ? '&' : '?', request->options[i].name);
        write_percent_encoded(file, '=', request->options[i].value);
    }
    fprintf(file, "\"\ndata-binary = \"@%s\"\n", get_body_name(request));
    if (request->syntax == REQUEST_JSON)
        fputs("header = \"Content-Type: application/json\"\n", file);
    if (request->requests_json)
        fputs("header = \"Accept: application/json\"\n", file);
}

/* Leaves no file on failure. */
static bool write_file(struct reproducer *reproducer, const char *name,
                       void (*write_contents)(FILE *file, const struct request *request))
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", reproducer->directory, name);
    FILE *file = fopen(path, "wxe");
    if (file) {
        write_contents(file, &reproducer->request);
        bool has_failed = ferror(file);
        if (fclose(file) == 0 && !has_failed)
            return true;
    }
    reproducer->error = errno;
    unlink(path);
    return false;
}

/* Only the daemon's user can read the new directory. */
static void write_files(uv_work_t *work)
{
    struct reproducer *reproducer = work->data;
    if (!mkdtemp(reproducer->directory))
        reproducer->error = errno;
    else if (write_file(reproducer, get_body_name(&reproducer->request), write_body))
        write_file(reproducer, "request.curl", write_curl_config);
}

static void log_outcome(uv_work_t *work, int)
{
    struct reproducer *reproducer = work->data;
    const char *request_id = reproducer->upload->request_id;
    if (reproducer->error)
        log_error("cannot save request %s in %s: %s", request_id, reproducer->directory,
                  strerror(reproducer->error));
    else
        log_info("saved request %s in %s", request_id, reproducer->directory);
    upload_release(reproducer->upload);
    free(reproducer);
}

void reproducer_save(uv_loop_t *loop, const struct task *task)
{
    struct reproducer *reproducer = malloc(sizeof *reproducer);
    if (!reproducer)
        return;
    *reproducer = (struct reproducer){
        .work.data = reproducer, .upload = upload_retain(task->upload), .request = task->request};
    snprintf(reproducer->directory, sizeof reproducer->directory, "%s/crash-XXXXXX",
             task->upload->settings->crash_directory);
    uv_queue_work(loop, &reproducer->work, write_files, log_outcome);
}
