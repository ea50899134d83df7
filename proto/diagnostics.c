#include "proto/diagnostics.h"

#include "core/text/text.h"
#include "proto/excerpt.h"
#include "proto/json_writer.h"

static struct str abbreviate_message(struct job *job, const char *text)
{
    return abbreviate_text(&job->arena, str_from_text(text), MAX_REPORTED_TEXT_LENGTH);
}

/* Exchanges the job's source with the one that `diagnostic` refers to. A second call restores it. */
static void swap_source(struct job *job, struct source *const *sources, const struct diagnostic *diagnostic)
{
    struct source *other = sources ? sources[diagnostic - job->diagnostics.list.items] : nullptr;
    if (other) {
        struct source own = job->source;
        job->source = *other;
        *other = own;
    }
}

static void render_diagnostic(struct job *job, struct source *const *sources,
                              const struct diagnostic *diagnostic, struct buffer *out)
{
    swap_source(job, sources, diagnostic);
    struct source_location source_location = source_get_location(job, diagnostic->location.position);
    /* Bytecode has no lines, so the op's own location is shown instead. */
    const struct attr *file =
        job->source.is_bytecode ? find_file_location(diagnostic->location.loc) : nullptr;
    if (file) {
        buffer_append_printable(out, abbreviate_text(&job->arena, file->text, MAX_REPORTED_TEXT_LENGTH));
        buffer_printf(out, ":%u:%u: ", (unsigned)file->ints[0], (unsigned)file->ints[1]);
    } else if (job->source.filename) {
        buffer_append_printable(out, abbreviate_message(job, job->source.filename));
        if (source_location.line)
            buffer_printf(out, ":%u:%u", source_location.line, source_location.column);
        if (source_location.pointer && *source_location.pointer) {
            buffer_append_char(out, ':');
            buffer_append_printable(out, str_from_text(source_location.pointer));
        }
        buffer_append_text(out, ": ");
    }
    buffer_printf(out, "%s: ", severity_get_name(diagnostic->severity));
    buffer_append_printable(out, abbreviate_message(job, diagnostic->message));
    buffer_append_char(out, '\n');
    const struct attr *loc = diagnostic->location.loc;
    if (job->source.is_bytecode && loc && loc != file && loc->integer != LOCATION_UNKNOWN) {
        buffer_append_text(out, "  at ");
        buffer_append_printable(out, abbreviate_message(job, attr_to_text(job, loc)));
        buffer_append_char(out, '\n');
    }
    if (source_location.line) {
        buffer_append_repeated(out, ' ', buffer_append_excerpt(out, source_location));
        buffer_append_text(out, "^\n");
    }
    swap_source(job, sources, diagnostic);
}

static void write_text(struct job *job, struct source *const *sources, struct buffer *out)
{
    for (uint32_t i = 0; i < job->diagnostics.list.count; i++) {
        job_poll(job);
        render_diagnostic(job, sources, &job->diagnostics.list.items[i], out);
    }
}

void put_printed_text(struct job *job, size_t start, const char *key, struct buffer *out)
{
    struct str text = {job->text.data + start, job->text.length - start};
    put_str(out, key, abbreviate_text(&job->arena, text, MAX_REPORTED_TEXT_LENGTH));
    job->text.length = start;
}

void location_write_json(struct job *job, struct location location, struct buffer *out)
{
    struct source_location source_location = source_get_location(job, location.position);
    if (source_location.line) {
        put_number(out, "line", source_location.line);
        put_number(out, "column", source_location.column);
    }
    put_text(out, "pointer", source_location.pointer);
    if (location.loc) {
        size_t start = job->text.length;
        text_print_attr(job, location.loc, &job->text);
        put_printed_text(job, start, "loc", out);
    }
}

static void write_diagnostic_location(struct job *job, struct source *const *sources,
                                      const struct diagnostic *diagnostic, struct buffer *out)
{
    if (sources && sources[diagnostic - job->diagnostics.list.items])
        put_bool(out, "in_output", true);
    swap_source(job, sources, diagnostic);
    location_write_json(job, diagnostic->location, out);
    swap_source(job, sources, diagnostic);
}

/* `count` includes the diagnostic and the notes that follow it. */
static void write_diagnostic_json(struct job *job, struct source *const *sources,
                                  const struct diagnostic *diagnostic, uint32_t count, struct buffer *out)
{
    open_object(out, nullptr);
    put_text(out, "severity", severity_get_name(diagnostic->severity));
    put_text(out, "code", diagnostic->code);
    put_str(out, "message", abbreviate_message(job, diagnostic->message));
    write_diagnostic_location(job, sources, diagnostic, out);
    open_array(out, "notes");
    for (uint32_t i = 1; i < count; i++) {
        open_object(out, nullptr);
        put_str(out, "message", abbreviate_message(job, diagnostic[i].message));
        write_diagnostic_location(job, sources, &diagnostic[i], out);
        close_object(out);
    }
    close_array(out);
    job->text.length = 0;
    for (uint32_t i = 0; i < count; i++)
        render_diagnostic(job, sources, &diagnostic[i], &job->text);
    put_str(out, "rendered", buffer_as_str(&job->text));
    close_object(out);
}

static void write_json(struct job *job, struct source *const *sources, struct buffer *out)
{
    const struct diagnostic *list = job->diagnostics.list.items;
    uint32_t total = job->diagnostics.list.count;
    for (uint32_t first = 0, count; first < total; first += count) {
        job_poll(job);
        for (count = 1; first + count < total && list[first + count].severity == SEVERITY_NOTE;)
            count++;
        write_diagnostic_json(job, sources, &list[first], count, out);
    }
}

void diagnostics_write_text(struct job *job, struct buffer *out)
{
    write_text(job, nullptr, out);
}

void diagnostics_write_json(struct job *job, struct buffer *out)
{
    write_json(job, nullptr, out);
}

void diagnostics_write(struct job *job, struct source *const *sources, bool as_json, struct buffer *out)
{
    (as_json ? write_json : write_text)(job, sources, out);
}
