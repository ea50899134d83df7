/* jansson crashes if an allocation fails, so the size of a tree is bounded from the text's punctuation, and a
 * text over the memory limit is rejected before parsing. */
#include "proto/json_load.h"

#include "core/ir/job.h"
#include "proto/json_text.h"
#include "proto/request.h"

#include <stdlib.h>

constexpr size_t POLL_BYTES = 1 << 16;

/* Upper bounds on the bytes that jansson allocates for each element, including malloc's overhead and spare
 * capacity. Text is stored at most six times: four in the steps of a doubling buffer, once in its token, and
 * once as a key. */
constexpr size_t PARSER_COST = 256;
constexpr size_t OBJECT_COST = 240;
constexpr size_t ARRAY_COST = 160;
constexpr size_t ITEM_COST = 72;
constexpr size_t MEMBER_COST = 128;
constexpr size_t STRING_COST = 80;
constexpr size_t BYTE_COST = 6;

struct chunk_reader {
    const struct job_limits *limits;
    struct str rest;
    size_t bytes_since_poll;
};

/* jansson's allocation functions are global and have no context parameter. */
static bool are_arenas_enabled;
static thread_local char *arena_cursor, *arena_end; /* of a block that has room for the whole tree */

static void *allocate_tree_memory(size_t size)
{
    char *bytes = arena_cursor;
    if (!bytes)
        return malloc(size);
    size = (size + 7) & ~(size_t)7;
    if (size > (size_t)(arena_end - bytes))
        return nullptr;
    arena_cursor += size;
    return bytes;
}

static void free_tree_memory(void *bytes)
{
    if (!arena_cursor)
        free(bytes);
}

void json_enable_job_arenas(void)
{
    json_set_alloc_funcs(allocate_tree_memory, free_tree_memory);
    are_arenas_enabled = true;
}

size_t json_get_tree_size_bound(struct str text)
{
    static const unsigned char costs[256] = {
        ['{'] = OBJECT_COST, ['['] = ARRAY_COST, [','] = ITEM_COST, [':'] = MEMBER_COST, ['"'] = STRING_COST,
    };
    size_t bytes = PARSER_COST + BYTE_COST * text.length;
    for (size_t i = 0; i < text.length; i++) {
        bytes += costs[(unsigned char)text.data[i]];
        if (text.data[i] == '"')
            i = json_find_closing_quote(text.data + i + 1, text.data + text.length) - text.data;
    }
    return bytes;
}

/* jansson's read callback. It must not unwind the job, so it ends the parse when the job has to stop. */
static size_t read_chunk(void *buffer, size_t capacity, void *context)
{
    struct chunk_reader *reader = context;
    const struct job_limits *limits = reader->limits;
    if (reader->bytes_since_poll >= POLL_BYTES) {
        reader->bytes_since_poll = 0;
        if ((limits->cancelled && *limits->cancelled) ||
            (limits->deadline && clock_get_nanoseconds() > limits->deadline))
            return (size_t)-1;
    }
    size_t size = reader->rest.length < capacity ? reader->rest.length : capacity;
    if (size) {
        memcpy(buffer, reader->rest.data, size);
        reader->rest = (struct str){reader->rest.data + size, reader->rest.length - size};
    }
    reader->bytes_since_poll += size;
    return size;
}

json_t *json_load_in_arena(struct job *job, struct arena *arena, struct str text, json_error_t *error)
{
    size_t size_bound = json_get_tree_size_bound(text);
    char *block = arena_allocate_uninitialized(arena, size_bound);
    arena_cursor = are_arenas_enabled ? block : nullptr;
    arena_end = block + size_bound;
    json_t *root =
        json_load_callback(read_chunk, &(struct chunk_reader){&job->limits, text, 0}, JSON_LOAD_FLAGS, error);
    arena_cursor = nullptr;
    if (!root)
        job_check_limits(job);
    else if (are_arenas_enabled)
        root->refcount = (size_t)-1; /* json_decref() ignores such a value */
    return root;
}

static bool read_id(const char *body, const char *start, const char *end, struct request_id *id)
{
    if (end - start > REQUEST_ID_MAX)
        end = start + REQUEST_ID_MAX;
    const char *stop = start;
    if (stop < end && *stop == '"') {
        stop = json_find_closing_quote(start + 1, end);
        stop += stop < end;
    } else {
        while (stop < end && *stop && strchr("+-.0123456789Ee", *stop))
            stop++;
    }
    json_t *value = json_loadb(start, stop - start, JSON_LOAD_FLAGS, nullptr);
    bool valid = json_is_string(value) || json_is_integer(value);
    json_decref(value);
    if (valid)
        *id = (struct request_id){.offset = start - body, .size = stop - start};
    return valid;
}

bool request_find_id(const char *body, size_t body_size, struct request_id *id)
{
    const char *end = body + body_size;
    ptrdiff_t depth = 0;
    for (const char *cursor = body; cursor < end; cursor++) {
        depth += (*cursor == '{' || *cursor == '[') - (*cursor == '}' || *cursor == ']');
        if (*cursor != '"')
            continue;
        const char *start = cursor + 1;
        cursor = json_find_closing_quote(start, end);
        if (cursor == end)
            break;
        if (depth == 1 && cursor - start == 2 && memcmp(start, "id", 2) == 0 &&
            json_is_key_end(cursor + 1, end))
            return read_id(body, json_skip_space(json_skip_space(cursor + 1, end) + 1, end), end, id);
    }
    return false;
}
