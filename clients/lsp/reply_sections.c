#include "clients/lsp/reply_sections.h"

#include "core/support/str.h"
#include "proto/json_text.h"

static const char *const lazy_sections[] = {"operands", "aliases"};

/* `start` is at an opening bracket. Returns the address after the matching one, or `end`. */
static const char *skip_container(const char *start, const char *end)
{
    ptrdiff_t depth = 0;
    for (const char *cursor = start; cursor < end; cursor++) {
        if (*cursor == '"' && (cursor = json_find_closing_quote(cursor + 1, end)) == end)
            break;
        depth += (*cursor == '{' || *cursor == '[') - (*cursor == '}' || *cursor == ']');
        if (!depth)
            return cursor + 1;
    }
    return end;
}

/* Empties each array named `key`, and returns a list of their texts. No string can contain the pattern, whose
 * second quote is not escaped. */
static json_t *extract_arrays(struct reply_bytes *body, const char *key)
{
    char pattern[32];
    size_t pattern_length = snprintf(pattern, sizeof pattern, "\"%s\":[", key);
    json_t *texts = json_array();
    const char *source = body->data, *end = source + body->size;
    char *destination = body->data;
    for (const char *found; (found = memmem(source, end - source, pattern, pattern_length));) {
        const char *array = found + pattern_length - 1, *last_byte = skip_container(array, end) - 1;
        if (last_byte == array)
            break;
        json_array_append_new(texts, json_stringn_nocheck(array, last_byte + 1 - array));
        destination = (char *)memmove(destination, source, array + 1 - source) + (array + 1 - source);
        source = last_byte;
    }
    memmove(destination, source, end - source);
    body->size -= source - destination;
    return texts;
}

json_t *reply_parse_lazily(struct reply_bytes body)
{
    if (!body.data)
        return nullptr;
    json_t *texts[COUNT_OF(lazy_sections)];
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        texts[i] = extract_arrays(&body, lazy_sections[i]);
    json_t *reply = json_loadb(body.data, body.size, JSON_ALLOW_NUL, nullptr);
    const json_t *parts = reply_get_parts(reply);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        for (size_t part = 0, text_index = 0; part < json_array_size(parts); part++)
            if (reply_get_section(reply, part, lazy_sections[i]))
                json_object_set(json_array_get(parts, part), lazy_sections[i],
                                json_array_get(texts[i], text_index++));
        json_decref(texts[i]);
    }
    return reply;
}

const json_t *reply_get_parts(const json_t *reply)
{
    return json_object_get(json_object_get(reply, "report"), "parts");
}

const json_t *reply_get_section(const json_t *reply, size_t part, const char *section)
{
    return json_object_get(json_array_get(reply_get_parts(reply), part), section);
}

json_t *section_parse_matching(const json_t *section, const char *substring)
{
    json_t *records = json_array();
    if (!json_is_string(section))
        return records;
    const char *separator = json_string_value(section), *end = separator + json_string_length(section);
    for (const char *match; (match = strstr(separator, substring));) {
        const char *record = separator;
        while (separator <= match) {
            record = separator + 1;
            separator = skip_container(record, end);
        }
        json_array_append_new(records, json_loadb(record, separator - record, JSON_ALLOW_NUL, nullptr));
    }
    return records;
}
