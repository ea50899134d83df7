#include "clients/lsp/snapshot.h"

#include "proto/json_writer.h"
#include "proto/reply.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

/* The server cannot recover the document's text after an allocation failure, so it exits. */
[[noreturn]] static void exit_out_of_memory(struct budget *)
{
    fputs("bufd-lsp: out of memory\n", stderr);
    _Exit(reply_get_exit_code(REPLY_FAILED));
}

static index_vec find_lines(struct snapshot *snapshot, const char *endings)
{
    index_vec starts = {};
    const char *text = snapshot->text.data, *end = text + snapshot->text.length;
    VEC_PUSH(&snapshot->arena, &starts, 0);
    for (const char *at = text; (at += strcspn(at, endings)) < end; at++)
        if (*at && !(at[0] == '\r' && at[1] == '\n'))
            VEC_PUSH(&snapshot->arena, &starts, (uint32_t)(at + 1 - text));
    return starts;
}

static size_t skip_ascii(struct str text, size_t at)
{
    for (uint64_t word; at + sizeof word <= text.length; at += sizeof word) {
        memcpy(&word, text.data + at, sizeof word);
        if (word & 0x8080808080808080U)
            break;
    }
    while (at < text.length && !(text.data[at] & 0x80))
        at++;
    return at;
}

/* The text is valid UTF-8: jansson checked each piece, and edits fall between characters. */
static void find_wide_characters(struct snapshot *snapshot)
{
    uint32_t saved = 0;
    for (size_t at = 0; (at = skip_ascii(snapshot->text, at)) < snapshot->text.length;) {
        uint8_t lead = snapshot->text.data[at];
        uint32_t size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
        saved += size == 2 ? 1 : 2;
        at += size;
        VEC_PUSH(&snapshot->arena, &snapshot->wide_characters, (struct wide_character){at, at - saved});
    }
}

static struct snapshot *create_from_pieces(const char *uri, bool counts_utf16, const struct str pieces[3])
{
    struct snapshot *snapshot = malloc(sizeof *snapshot);
    if (!snapshot)
        exit_out_of_memory(nullptr);
    *snapshot = (struct snapshot){
        .reference_count = 1, .budget.on_exhausted = exit_out_of_memory, .counts_utf16 = counts_utf16};
    pthread_mutex_init(&snapshot->names_lock, nullptr);
    arena_init(&snapshot->arena, &snapshot->budget);
    snapshot->uri = arena_copy_str(&snapshot->arena, str_from_text(uri)).data;

    size_t length = pieces[0].length + pieces[1].length + pieces[2].length;
    char *next = arena_allocate_uninitialized(&snapshot->arena, length + 1);
    snapshot->text = (struct str){next, length};
    for (int i = 0; i < 3; i++)
        next = mempcpy(next, pieces[i].data, pieces[i].length);
    *next = '\0';

    snapshot->compiler_lines = snapshot->editor_lines = find_lines(snapshot, "\n");
    if (memchr(snapshot->text.data, '\r', length))
        snapshot->editor_lines = find_lines(snapshot, "\r\n");
    if (counts_utf16)
        find_wide_characters(snapshot);
    return snapshot;
}

struct snapshot *snapshot_create(const char *uri, bool counts_utf16, struct str text)
{
    return create_from_pieces(uri, counts_utf16, (struct str[]){text, str_from_text(""), str_from_text("")});
}

struct snapshot *snapshot_edit(const struct snapshot *old, struct source_range replaced, struct str text)
{
    assert(replaced.start <= replaced.end && replaced.end <= old->text.length);
    struct str before = snapshot_get_text(old, (struct source_range){0, replaced.start});
    struct str after = snapshot_get_text(old, (struct source_range){replaced.end, old->text.length});
    return create_from_pieces(old->uri, old->counts_utf16, (struct str[]){before, text, after});
}

struct snapshot *snapshot_retain(struct snapshot *snapshot)
{
    snapshot->reference_count++;
    return snapshot;
}

void snapshot_release(struct snapshot *snapshot)
{
    if (!snapshot || --snapshot->reference_count)
        return;
    for (int i = 0; i < REPORT_REQUEST_COUNT; i++)
        json_decref(snapshot->replies[i]);
    pthread_mutex_destroy(&snapshot->names_lock);
    arena_destroy(&snapshot->arena);
    free(snapshot);
}

/* ---- Lines and columns */

uint32_t snapshot_get_line_number(const struct snapshot *snapshot, uint32_t offset)
{
    uint32_t count;
    FIND_PARTITION_POINT(count, snapshot->editor_lines, snapshot->editor_lines.items[count] <= offset);
    return count - 1;
}

uint32_t snapshot_get_compiler_line_number(const struct snapshot *snapshot, uint32_t offset)
{
    uint32_t count;
    FIND_PARTITION_POINT(count, snapshot->compiler_lines, snapshot->compiler_lines.items[count] <= offset);
    return count;
}

static struct source_range get_line_range(const struct snapshot *snapshot, const index_vec *starts,
                                          json_int_t line)
{
    uint32_t length = snapshot->text.length;
    if (line >= starts->count)
        return (struct source_range){length, length};
    if (line + 1 == starts->count)
        return (struct source_range){starts->items[line], length};
    struct source_range source_range = {starts->items[line], starts->items[line + 1] - 1};
    source_range.end -=
        source_range.end > source_range.start && snapshot->text.data[source_range.end - 1] == '\r';
    return source_range;
}

struct source_range snapshot_get_line(const struct snapshot *snapshot, uint32_t offset)
{
    return get_line_range(snapshot, &snapshot->editor_lines, snapshot_get_line_number(snapshot, offset));
}

static uint32_t offset_to_code_units(const struct snapshot *snapshot, uint32_t offset)
{
    const struct wide_character *wide = snapshot->wide_characters.items;
    uint32_t count;
    FIND_PARTITION_POINT(count, snapshot->wide_characters, wide[count].offset <= offset);
    return count ? wide[count - 1].units + (offset - wide[count - 1].offset) : offset;
}

static uint32_t code_units_to_offset(const struct snapshot *snapshot, uint32_t units)
{
    const struct wide_character *wide = snapshot->wide_characters.items;
    uint32_t count;
    FIND_PARTITION_POINT(count, snapshot->wide_characters, wide[count].units <= units);
    return count ? wide[count - 1].offset + (units - wide[count - 1].units) : units;
}

static uint32_t find_character_start(const struct snapshot *snapshot, uint32_t offset)
{
    while ((snapshot->text.data[offset] & 0xC0) == 0x80)
        offset--;
    return offset;
}

static uint32_t add_clamped(uint32_t start, json_int_t distance, uint32_t end)
{
    return distance < end - start ? start + distance : end;
}

/* `*offset` may be inside a character. */
static bool read_exact_position(const struct snapshot *snapshot, const json_t *json, uint32_t *offset)
{
    json_int_t line, column;
    if (json_unpack((json_t *)json, "{sI sI}", "line", &line, "character", &column) || line < 0 || column < 0)
        return false;
    struct source_range source_range = get_line_range(snapshot, &snapshot->editor_lines, line);
    uint32_t units = add_clamped(offset_to_code_units(snapshot, source_range.start), column,
                                 offset_to_code_units(snapshot, source_range.end));
    *offset = code_units_to_offset(snapshot, units);
    return true;
}

bool snapshot_read_position(const struct snapshot *snapshot, const json_t *json, uint32_t *offset)
{
    if (!read_exact_position(snapshot, json, offset))
        return false;
    *offset = find_character_start(snapshot, *offset);
    return true;
}

bool snapshot_splits_surrogate_pair(const struct snapshot *snapshot, const json_t *json)
{
    uint32_t offset;
    return snapshot->counts_utf16 && read_exact_position(snapshot, json, &offset) &&
           find_character_start(snapshot, offset) != offset;
}

bool snapshot_read_range(const struct snapshot *snapshot, const json_t *json,
                         struct source_range *source_range)
{
    return snapshot_read_position(snapshot, json_object_get(json, "start"), &source_range->start) &&
           snapshot_read_position(snapshot, json_object_get(json, "end"), &source_range->end) &&
           source_range->start <= source_range->end;
}

void snapshot_put_position(const struct snapshot *snapshot, struct buffer *out, const char *key,
                           uint32_t offset)
{
    uint32_t line = snapshot_get_line_number(snapshot, offset);
    open_object(out, key);
    put_number(out, "line", line);
    put_number(out, "character",
               offset_to_code_units(snapshot, offset) -
                   offset_to_code_units(snapshot, snapshot->editor_lines.items[line]));
    close_object(out);
}

void snapshot_put_range(const struct snapshot *snapshot, struct buffer *out, const char *key,
                        struct source_range source_range)
{
    open_object(out, key);
    snapshot_put_position(snapshot, out, "start", source_range.start);
    snapshot_put_position(snapshot, out, "end", source_range.end);
    close_object(out);
}

void snapshot_put_location(const struct snapshot *snapshot, struct buffer *out, const char *key,
                           struct source_range source_range)
{
    open_object(out, key);
    put_text(out, "uri", snapshot->uri);
    snapshot_put_range(snapshot, out, "range", source_range);
    close_object(out);
}

uint32_t snapshot_get_site_offset(const struct snapshot *snapshot, const json_t *site)
{
    json_int_t line = json_integer_value(json_object_get(site, "line"));
    json_int_t column = json_integer_value(json_object_get(site, "column"));
    if (line < 1 || column < 1)
        return INVALID_OFFSET;
    struct source_range source_range = get_line_range(snapshot, &snapshot->compiler_lines, line - 1);
    return find_character_start(snapshot, add_clamped(source_range.start, column - 1, source_range.end));
}
