/* The command that shows the bufferized IR. LSP cannot show a document that has no file, so the IR is
 * written to a private directory that is removed when the server exits. */
#include "clients/lsp/handlers.h"

#include "clients/files/files.h"
#include "proto/json_writer.h"
#include "proto/report_reading.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#define DIRECTORY_PREFIX "/bufd-lsp-output-"

constexpr size_t STEM_MAX = 100;
constexpr int MESSAGE_INFO = 3;

bool is_shown_output(const char *uri)
{
    return strstr(uri, DIRECTORY_PREFIX);
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *)
{
    return remove(path);
}

void remove_shown_outputs(struct session *session)
{
    if (session->output_directory)
        nftw(session->output_directory, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
    free(session->output_directory);
}

static bool create_output_directory(struct query *query)
{
    const char *temporary = getenv("TMPDIR");
    char *path = (char *)arena_printf(&query->job.arena, "%s" DIRECTORY_PREFIX "XXXXXX",
                                      temporary && *temporary ? temporary : P_tmpdir);
    if (!query->session->output_directory && mkdtemp(path))
        query->session->output_directory = realpath(path, nullptr);
    return query->session->output_directory;
}

/* Named after the document, for the editor's tab. */
static const char *format_output_path(struct query *query)
{
    const char *name = basename(query->snapshot->uri);
    size_t length = 0;
    while (length < STEM_MAX && name[length] != '.' && char_is(name[length], CHAR_NAME))
        length++;
    return arena_printf(&query->job.arena, "%s/%.*s.bufferized.mlir", query->session->output_directory,
                        (int)length, name);
}

static const char *path_to_file_uri(struct job *job, const char *path)
{
    buffer_append_text(&job->text, "file://");
    for (; *path; path++) {
        if (*path == '/' || char_is(*path, CHAR_NAME))
            buffer_append_char(&job->text, *path);
        else
            buffer_printf(&job->text, "%%%02X", (uint8_t)*path);
    }
    return arena_copy_str(&job->arena, buffer_as_str(&job->text)).data;
}

static bool fail_to_compile(struct query *query, const json_t *reply)
{
    const json_t *first = json_array_get(json_object_get(reply, "diagnostics"), 0);
    return query_fail(
        query, RPC_REQUEST_FAILED,
        arena_printf(&query->job.arena, "cannot bufferize: %s", member_get_text(first, "message")));
}

/* The arguments are the document's URI and an optional pipeline. */
bool handle_show_command(struct query *query)
{
    struct job *job = &query->job;
    const char *pipeline = json_string_value(json_array_get(json_object_get(query->params, "arguments"), 1));
    const json_t *reply = query_compile_output(query, pipeline ? pipeline : query->session->pipeline);
    const char *text = member_get_text(reply, "module");
    if (!json_is_true(json_object_get(reply, "ok")) && !text[strspn(text, PART_MARKER "\n")])
        return fail_to_compile(query, reply);
    const char *path = create_output_directory(query) ? format_output_path(query) : nullptr;
    if (!path || !write_file_atomically(path, text, strlen(text)))
        return query_fail(query, RPC_REQUEST_FAILED,
                          arena_printf(&job->arena, "cannot write a temporary file: %s", strerror(errno)));

    const char *uri = path_to_file_uri(job, path);
    if (query->session->can_show_documents)
        transport_request("window/showDocument", json_pack("{ss sb}", "uri", uri, "takeFocus", true));
    else
        transport_notify("window/showMessage", json_pack("{si ss+}", "type", MESSAGE_INFO, "message",
                                                         "The bufferized IR is in ", uri));
    open_object(&job->output, nullptr);
    put_text(&job->output, "uri", uri);
    put_text(&job->output, "text", text);
    close_object(&job->output);
    return true;
}
