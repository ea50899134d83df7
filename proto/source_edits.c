#include "proto/source_edits.h"

/* Returns the number of leading edits whose offset is at most `offset`. */
static uint32_t find_insertion_index(const source_edit_vec *edits, uint32_t offset)
{
    uint32_t low = 0, high = edits->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (edits->items[middle].offset <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool overlaps_any_edit(const source_edit_vec *edits, struct source_edit edit)
{
    uint32_t index = find_insertion_index(edits, edit.offset);
    const struct source_edit *previous = index ? &edits->items[index - 1] : nullptr;
    return (previous && (edit.offset < previous->offset + previous->length ||
                         (edit.length && edit.offset == previous->offset))) ||
           (index < edits->count && edits->items[index].offset < edit.offset + edit.length);
}

bool source_edits_merge(struct arena *arena, source_edit_vec *edits, const source_edit_vec *added)
{
    for (uint32_t i = 0; i < added->count; i++)
        if (overlaps_any_edit(edits, added->items[i]))
            return false;
    for (uint32_t i = 0; i < added->count; i++) {
        struct source_edit edit = added->items[i];
        uint32_t index = find_insertion_index(edits, edit.offset);
        VEC_PUSH(arena, edits, edit);
        memmove(edits->items + index + 1, edits->items + index, (edits->count - 1 - index) * sizeof edit);
        edits->items[index] = edit;
    }
    return true;
}

bool source_edits_equal(const source_edit_vec *a, const source_edit_vec *b)
{
    bool is_equal = a->count == b->count;
    for (uint32_t i = 0; is_equal && i < a->count; i++)
        is_equal = a->items[i].offset == b->items[i].offset && a->items[i].length == b->items[i].length &&
                   str_equal(a->items[i].text, b->items[i].text);
    return is_equal;
}

void source_edits_apply(const source_edit_vec *edits, struct str source, struct buffer *out)
{
    size_t start = 0;
    for (uint32_t i = 0; i < edits->count; i++) {
        const struct source_edit *edit = &edits->items[i];
        assert(edit->offset >= start);
        buffer_append(out, (struct str){source.data + start, edit->offset - start});
        buffer_append(out, edit->text);
        start = edit->offset + edit->length;
    }
    buffer_append(out, (struct str){source.data + start, source.length - start});
}

bool source_edits_read(struct arena *arena, const json_t *fix, size_t source_length, source_edit_vec *edits)
{
    *edits = (source_edit_vec){};
    json_t *list = json_object_get(fix, "edits");
    json_int_t end = 0;
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_int_t offset, length;
        struct str text;
        if (json_unpack(json_array_get(list, i), "{sI sI ss%}", "offset", &offset, "length", &length, "text",
                        &text.data, &text.length) != 0 ||
            offset < end || length < 0 || length > (json_int_t)source_length - offset)
            return false;
        end = offset + length;
        VEC_PUSH(arena, edits, (struct source_edit){(uint32_t)offset, (uint32_t)length, text});
    }
    return true;
}
