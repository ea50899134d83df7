#include "core/ir/source.h"

#include "core/ir/attr.h"
#include "core/ir/job.h"

position source_add_path_segment(struct job *job, position parent, const char *key, int32_t index)
{
    VEC_PUSH(&job->arena, &job->source.path_segments, (struct path_segment){key, parent, index});
    return job->source.path_segments.count;
}

static void append_json_pointer(struct job *job, position at)
{
    if (!at)
        return;
    struct path_segment segment = job->source.path_segments.items[at - 1];
    append_json_pointer(job, segment.parent);
    if (segment.key) {
        buffer_append_char(&job->text, '/');
        buffer_append_text(&job->text, segment.key);
    }
    if (segment.index >= 0) {
        buffer_append_char(&job->text, '/');
        buffer_append_int(&job->text, segment.index);
    }
}

static const char *format_json_pointer(struct job *job, position at)
{
    size_t start = job->text.length;
    buffer_reserve(&job->text, 0);
    append_json_pointer(job, at);
    struct str text = {job->text.data + start, job->text.length - start};
    job->text.length = start;
    return arena_copy_str(&job->arena, text).data;
}

static void index_lines(struct job *job)
{
    struct source *source = &job->source;
    const char *line = source->text.data, *end = line + source->text.length;
    for (;;) {
        VEC_PUSH(&job->arena, &source->line_starts, (uint32_t)(line - source->text.data));
        const char *newline = memchr(line, '\n', (size_t)(end - line));
        if (!newline)
            return;
        line = newline + 1;
    }
}

static uint32_t find_line_index(const index_vec *starts, uint32_t offset)
{
    uint32_t low = 0, high = starts->count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (starts->items[middle] <= offset)
            low = middle;
        else
            high = middle;
    }
    return low;
}

struct source_location source_get_location(struct job *job, position at)
{
    struct source *source = &job->source;
    if (at && at <= source->path_segments.count)
        return (struct source_location){.pointer = format_json_pointer(job, at)};
    if (!at || source->is_bytecode || at - 1 > source->text.length)
        return (struct source_location){};
    if (!source->line_starts.count)
        index_lines(job);
    const index_vec *starts = &source->line_starts;
    uint32_t line = find_line_index(starts, at - 1), start = starts->items[line];
    size_t end = line + 1 < starts->count ? starts->items[line + 1] - 1 : source->text.length;
    if (end > start && source->text.data[end - 1] == '\r')
        end--;
    return (struct source_location){
        .line = source->lines_before + line + 1,
        .column = at - start,
        .line_text = {source->text.data + start, end - start},
    };
}

position source_get_position(struct job *job, uint32_t line, uint32_t column)
{
    struct source *source = &job->source;
    if (!source->line_starts.count)
        index_lines(job);
    uint32_t index = line - source->lines_before - 1;
    return index < source->line_starts.count ? source->line_starts.items[index] + column : 0;
}

const struct attr *find_file_location(const struct attr *loc)
{
    if (!loc || loc->integer == LOCATION_FILE)
        return loc;
    const struct attr *file = nullptr;
    for (uint32_t i = loc->integer == LOCATION_FUSED; !file && i < loc->count; i++)
        file = find_file_location(loc->items[i]);
    return file;
}
