#include "clients/delegation/source_mapping.h"

#include "proto/diagnostics.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>

struct file_position {
    struct str filename;
    uint32_t line, column;
};

/* Parses ":LINE:COLUMN". Returns the address after it, or null. */
static const char *parse_line_and_column(const char *text, struct file_position *result)
{
    uint32_t *numbers[] = {&result->line, &result->column};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (text[0] != ':' || !isdigit((unsigned char)text[1]))
            return nullptr;
        char *end;
        *numbers[i] = strtoul(text + 1, &end, 10);
        text = end;
    }
    return text;
}

/* Decodes the MLIR string whose opening quote is at `*cursor`, and advances past it. */
static struct str parse_string(struct job *job, const char **cursor)
{
    const char *from = *cursor + 1;
    char *decoded = arena_allocate(&job->arena, strlen(from) + 1);
    size_t length = 0;
    while (*from && *from != '"') {
        if (*from == '\\' && isxdigit((unsigned char)from[1]) && isxdigit((unsigned char)from[2])) {
            decoded[length++] = (char)strtoul((char[]){from[1], from[2], '\0'}, nullptr, 16);
            from += 3;
        } else {
            from += *from == '\\' && from[1];
            decoded[length++] = *from++;
        }
    }
    *cursor = from + (*from == '"');
    return (struct str){decoded, length};
}

/* Finds the first "FILE":LINE:COLUMN in `loc`, which may be null. */
static bool find_file_position(struct job *job, const char *loc, struct file_position *result)
{
    while (loc && (loc = strchr(loc, '"'))) {
        result->filename = parse_string(job, &loc);
        if (parse_line_and_column(loc, result))
            return true;
    }
    return false;
}

static position get_source_position(struct job *job, struct file_position file_position)
{
    if (!job->source.text.length || !str_equal_text(file_position.filename, job->source.filename))
        return 0;
    return source_get_position(job, file_position.line, file_position.column);
}

static void add_program_diagnostic(struct job *job, const char *line)
{
    /* mlir-opt 22 prints this for an `expected-*` comment even without --verify-diagnostics. */
    if (fnmatch("*: error: expected * was not produced", line, 0) == 0)
        return;
    for (const char *colon = line; (colon = strchr(colon, ':')); colon++) {
        struct file_position file_position = {.filename = {line, colon - line}};
        const char *rest = parse_line_and_column(colon, &file_position);
        for (enum severity severity = SEVERITY_ERROR; severity <= SEVERITY_NOTE; severity++) {
            const char *label = arena_printf(&job->arena, ": %s: ", severity_get_name(severity));
            const char *label_start = rest ? rest : colon;
            if (strncmp(label_start, label, strlen(label)) != 0)
                continue;
            bool is_orphan_note = severity == SEVERITY_NOTE && !job->diagnostics.list.count;
            if (!is_orphan_note)
                diag_add(job, severity,
                         location_from_position(rest ? get_source_position(job, file_position) : 0),
                         severity == SEVERITY_NOTE ? nullptr : "delegated", label_start + strlen(label));
            return;
        }
    }
}

void add_program_diagnostics(struct job *job, struct str messages)
{
    char *rest = (char *)arena_copy_str(&job->arena, messages).data;
    for (const char *line; (line = strsep(&rest, "\n"));)
        if (!isspace((unsigned char)*line) && !(rest && rest[strspn(rest, " \t")] == '^'))
            add_program_diagnostic(job, line);
}

static const char *copy_member(struct job *job, const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? arena_printf(&job->arena, "%s", text) : nullptr;
}

static void add_native_diagnostic(struct job *job, const json_t *object, struct buffer *out)
{
    const char *severity_name = copy_member(job, object, "severity");
    const char *message = copy_member(job, object, "message"), *filename = job->source.filename;
    enum severity severity = SEVERITY_ERROR;
    while (severity < SEVERITY_NOTE &&
           !(severity_name && strcmp(severity_name, severity_get_name(severity)) == 0))
        severity++;
    struct file_position file_position;
    bool has_position = find_file_position(job, copy_member(job, object, "loc"), &file_position);
    position at = has_position ? get_source_position(job, file_position) : 0;
    diag_add(job, severity, location_from_position(at), copy_member(job, object, "code"),
             message ? message : "");

    struct diagnostics all = job->diagnostics;
    job->diagnostics.list.items += all.list.count - 1;
    job->diagnostics.list.count = 1;
    if (has_position && !at)
        job->source.filename = arena_printf(&job->arena, "%.*s:%u:%u", STR_ARG(file_position.filename),
                                            file_position.line, file_position.column);
    diagnostics_write_text(job, out);
    job->source.filename = filename;
    job->diagnostics = all;
}

void add_native_diagnostics(struct job *job, json_t *diagnostics, struct str messages, struct buffer *out)
{
    for (size_t i = 0; i < json_array_size(diagnostics); i++) {
        const json_t *diagnostic = json_array_get(diagnostics, i);
        const json_t *rendered = json_object_get(diagnostic, "rendered");
        const json_t *notes = json_object_get(diagnostic, "notes");
        const char *found = json_is_string(rendered)
                                ? memmem(messages.data, messages.length, json_string_value(rendered),
                                         json_string_length(rendered))
                                : nullptr;
        if (found) {
            size_t end = found - messages.data + json_string_length(rendered);
            buffer_append(out, (struct str){messages.data, found - messages.data});
            messages = (struct str){messages.data + end, messages.length - end};
        }
        add_native_diagnostic(job, diagnostic, out);
        for (size_t k = 0; k < json_array_size(notes); k++)
            add_native_diagnostic(job, json_array_get(notes, k), out);
    }
    buffer_append(out, messages);
}

void map_positions_to_source(struct job *job, json_t *tree)
{
    for (size_t i = 0; i < json_array_size(tree); i++)
        map_positions_to_source(job, json_array_get(tree, i));
    for (void *member = json_object_iter(tree); member; member = json_object_iter_next(tree, member))
        map_positions_to_source(job, json_object_iter_value(member));
    if (!json_object_get(tree, "line"))
        return;
    struct file_position file_position;
    if (find_file_position(job, json_string_value(json_object_get(tree, "loc")), &file_position) &&
        get_source_position(job, file_position)) {
        json_integer_set(json_object_get(tree, "line"), file_position.line);
        json_integer_set(json_object_get(tree, "column"), file_position.column);
    } else {
        json_object_del(tree, "line");
        json_object_del(tree, "column");
    }
}
