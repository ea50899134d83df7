#include "clients/ctl/explain_fix.h"

#include "clients/ctl/command.h"
#include "proto/report_reading.h"
#include "proto/source_edits.h"

#include <errno.h>

constexpr int CONTEXT_LINE_COUNT = 3;

/* Whole lines of the source, and their replacement. */
struct changed_lines {
    size_t start, end;
    struct str text;
};

/* Returns the start of the line that is `count` lines before the one that contains `offset`. */
static size_t find_line_start(struct str source, size_t offset, int count)
{
    while (offset && (source.data[offset - 1] != '\n' || count-- > 0))
        offset--;
    return offset;
}

/* Returns the offset after the `count`th line ending from `offset`. */
static size_t skip_lines(struct str source, size_t offset, int count)
{
    while (count && offset < source.length)
        count -= source.data[offset++] == '\n';
    return offset;
}

static bool ends_line(struct str text)
{
    return !text.length || text.data[text.length - 1] == '\n';
}

/* Joins the edits from `*index` that share lines, and advances `*index` past them. */
static struct changed_lines take_changed_lines(struct job *job, const source_edit_vec *edits, uint32_t *index)
{
    struct str source = job->source.text;
    size_t start = find_line_start(source, edits->items[*index].offset, 0), copied_end = start, end;
    struct buffer *text = &job->text;
    text->length = 0;
    do {
        const struct source_edit *edit = &edits->items[(*index)++];
        buffer_append(text, (struct str){source.data + copied_end, edit->offset - copied_end});
        buffer_append(text, edit->text);
        end = copied_end = edit->offset + edit->length;
        if (!ends_line(buffer_as_str(text)) || !ends_line((struct str){source.data, end}))
            end = skip_lines(source, end, 1);
    } while (*index < edits->count && edits->items[*index].offset < end);
    buffer_append(text, (struct str){source.data + copied_end, end - copied_end});
    return (struct changed_lines){start, end, arena_copy_str(&job->arena, buffer_as_str(text))};
}

/* Appends each line of `text` after `prefix`, unless `out` is null. Returns their count. */
static size_t append_lines(struct buffer *out, char prefix, struct str text)
{
    size_t count = 0;
    for (size_t start = 0, end; start < text.length; start = end, count++) {
        end = skip_lines(text, start, 1);
        if (out) {
            buffer_append_char(out, prefix);
            buffer_append(out, (struct str){text.data + start, end - start});
        }
    }
    if (out && !ends_line(text))
        buffer_append_text(out, "\n\\ No newline at end of file\n");
    return count;
}

static struct str get_range(struct str source, size_t start, size_t end)
{
    return (struct str){source.data + start, end - start};
}

static void append_unified_diff(struct job *job, const source_edit_vec *edits, const char *path)
{
    struct str source = job->source.text;
    VEC(struct changed_lines) changes = {};
    for (uint32_t index = 0; index < edits->count;)
        VEC_PUSH(&job->arena, &changes, take_changed_lines(job, edits, &index));
    buffer_printf(&job->output, "--- %s\n+++ %s\n", path, path);
    size_t old_line = 1, new_line = 1, offset = 0;
    for (uint32_t index = 0; index < changes.count;) {
        size_t start = find_line_start(source, changes.items[index].start, CONTEXT_LINE_COUNT);
        size_t skipped_count = append_lines(nullptr, ' ', get_range(source, offset, start));
        size_t common_count = 0, removed_count = 0, added_count = 0;
        struct buffer *hunk = &job->text;
        hunk->length = 0;
        offset = start;
        do {
            struct changed_lines change = changes.items[index++];
            common_count += append_lines(hunk, ' ', get_range(source, offset, change.start));
            removed_count += append_lines(hunk, '-', get_range(source, change.start, change.end));
            added_count += append_lines(hunk, '+', change.text);
            offset = change.end;
        } while (index < changes.count &&
                 changes.items[index].start <= skip_lines(source, offset, 2 * CONTEXT_LINE_COUNT));
        size_t end = skip_lines(source, offset, CONTEXT_LINE_COUNT);
        common_count += append_lines(hunk, ' ', get_range(source, offset, end));
        offset = end;
        buffer_printf(&job->output, "@@ -%zu,%zu +%zu,%zu @@\n", old_line + skipped_count,
                      common_count + removed_count, new_line + skipped_count, common_count + added_count);
        buffer_append(&job->output, buffer_as_str(hunk));
        old_line += skipped_count + common_count + removed_count;
        new_line += skipped_count + common_count + added_count;
    }
}

static int rewrite_file(struct job *job, const source_edit_vec *edits, const char *path)
{
    job->text.length = 0;
    source_edits_apply(edits, job->source.text, &job->text);
    struct input_file current;
    if (!input_file_open(&current, path))
        return report_error(EXIT_REJECTED, "cannot read %s: %s", path, current.error);
    bool is_unchanged = str_equal((struct str){current.data, current.size}, job->source.text);
    input_file_close(&current);
    if (!is_unchanged)
        return report_error(EXIT_REJECTED, "%s changed while it was explained, so no edit was applied", path);
    if (!write_file_atomically(path, job->text.data, job->text.length))
        return report_error(EXIT_SERVICE_FAILED, "cannot write %s: %s", path, strerror(errno));
    return EXIT_DONE;
}

int apply_source_fix(struct job *job, const struct fix_options *options, const char *path,
                     const json_t *document)
{
    if (!options->writes_file && !options->prints_diff)
        return EXIT_DONE;
    const json_t *abi_fix = json_object_get(document, "combined_abi_fix");
    const json_t *fix = options->allows_abi_changes ? abi_fix : json_object_get(document, "combined_fix");
    if (!options->allows_abi_changes && json_object_get(abi_fix, "abi_change"))
        report_error(EXIT_DONE,
                     "omitting the source edits that change the ABI; --allow-abi-changes includes them");
    else if (!fix)
        report_error(EXIT_DONE, "%s has no verified source edit", path);
    if (!fix)
        return EXIT_DONE;
    source_edit_vec edits;
    if (!source_edits_read(&job->arena, fix, job->source.text.length, &edits))
        return report_error(EXIT_SERVICE_FAILED, "the edits in the reply do not fit %s", path);
    if (options->prints_diff)
        append_unified_diff(job, &edits, path);
    int exit_code = options->writes_file ? rewrite_file(job, &edits, path) : EXIT_DONE;
    if (options->writes_file && exit_code == EXIT_DONE)
        report_error(EXIT_DONE, "edited %s, which %s", path,
                     member_get_text(json_object_get(fix, "saving"), "text"));
    return exit_code;
}
