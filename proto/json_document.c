/* jansson takes about 15 ns for each byte, and a module repeats a few shapes of object many times. So each
 * distinct shape goes to jansson only once.
 *
 * A scan moves the contents of the string values to a table, which leaves a skeleton such as
 * {"name":"","operands":["",""]}. An object in an array is then replaced by the index of its skeleton, as a
 * string, which cannot be confused with the other strings because they are empty. The scan checks no grammar:
 * the text is valid if its strings are, and jansson accepts every skeleton. */
#include "proto/json_document.h"

#include "proto/json_load.h"
#include "proto/json_text.h"
#include "proto/json_writer.h"
#include "proto/token_text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

struct open_bracket {
    size_t offset; /* in the skeleton */
    bool is_array;
};

struct scanner {
    struct job *job;
    struct arena *arena;
    const char *cursor, *end;
    struct buffer *skeleton;
    VEC(struct open_bracket) brackets;
    char *next_string; /* has room for the rest of the text */
    VEC(struct str) strings;
    struct str_map references; /* from a skeleton to the struct str that replaces it */
    VEC(const struct json_shape *) shapes;
};

/* ---- Strings */

/* The code unit of the \uXXXX at `escape`, or -1. */
static long parse_unicode_escape(const char *escape, const char *end)
{
    if (end - escape < 6 || escape[0] != '\\' || escape[1] != 'u')
        return -1;
    long unit = 0;
    for (int i = 2; i < 6; i++) {
        unsigned char digit = escape[i];
        if (!isxdigit(digit))
            return -1;
        unit = unit * 16 + (isdigit(digit) ? digit - '0' : (digit | ' ') - 'a' + 10);
    }
    return unit;
}

static char *put_utf8(char *to, long code_point)
{
    static const unsigned char lead_marks[] = {0x00, 0xC0, 0xE0, 0xF0};
    int following = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    *to++ = (char)(lead_marks[following] | code_point >> 6 * following);
    while (following--)
        *to++ = (char)(0x80 | (code_point >> 6 * following & 0x3F));
    return to;
}

/* Decodes the escape at `from` to `*to`, and returns its size, or 0 if it is not valid. */
static size_t decode_escape(char **to, const char *from, const char *end)
{
    static const char simple[256] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                     ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};
    if (simple[(unsigned char)from[1]]) {
        *(*to)++ = simple[(unsigned char)from[1]];
        return 2;
    }
    long unit = parse_unicode_escape(from, end);
    if (unit < 0)
        return 0;
    if (unit < 0xD800 || unit > 0xDFFF) {
        *to = put_utf8(*to, unit);
        return 6;
    }
    long low = parse_unicode_escape(from + 6, end);
    if (unit > 0xDBFF || low < 0xDC00 || low > 0xDFFF)
        return 0;
    *to = put_utf8(*to, 0x10000 + ((unit - 0xD800) << 10) + (low - 0xDC00));
    return 12;
}

/* Decodes from the cursor, which is after an opening quote, and moves it past the closing one. Returns the
 * end of the decoded bytes, which are never longer than their source, or null if the string is invalid. */
static char *decode_string(struct scanner *scanner, char *to)
{
    for (const char *from = scanner->cursor, *end = scanner->end;;) {
        size_t size = json_copy_plain(to, from, end - from);
        from += size;
        to += size;
        if (from < end && *from == '"') {
            scanner->cursor = from + 1;
            return to;
        }
        if (end - from < 2)
            return nullptr;
        if (*from == '\\') {
            size = decode_escape(&to, from, end);
        } else {
            size = utf8_get_sequence_size(from, end - from);
            to = mempcpy(to, from, size);
        }
        if (!size)
            return nullptr;
        from += size;
    }
}

/* Also takes the colon after a key, and the comma after a value. */
static bool scan_string(struct scanner *scanner)
{
    constexpr size_t SHORT_KEY_BYTES = 16;
    const char *quote = scanner->cursor - 1, *text_end = scanner->end;
    char *start = scanner->next_string, *end = decode_string(scanner, start);
    if (!end)
        return false;
    const char *next = json_skip_space(scanner->cursor, text_end);
    char separator = next < text_end ? *next : '\0';
    size_t size = separator == ':' ? (size_t)(next + 1 - quote) : strlen("\"\"") + (separator == ',');
    char *skeleton = buffer_reserve(scanner->skeleton, size + SHORT_KEY_BYTES);
    scanner->skeleton->length += size;
    scanner->cursor = next + (separator == ':' || separator == ',');
    if (separator != ':') {
        scanner->next_string = end + 1;
        VEC_PUSH(scanner->arena, &scanner->strings, (struct str){start, end - start});
        *end = '\0';
        memcpy(skeleton, "\"\",", sizeof "\"\",");
    } else if (size <= SHORT_KEY_BYTES && (size_t)(text_end - quote) >= SHORT_KEY_BYTES) {
        memcpy(skeleton, quote, SHORT_KEY_BYTES); /* a constant size needs no call */
    } else {
        memcpy(skeleton, quote, size);
    }
    return true;
}

/* ---- Shapes */

/* Its memory is allocated in advance, so that the job cannot unwind while it has a tree to release. */
struct shape_builder {
    const struct scanner *scanner;
    struct json_shape *next_shape;
    char *next_key;
};

/* jansson's limit on nesting bounds the recursion. */
static void build_shape(struct shape_builder *builder, json_t *value, struct json_shape *shape)
{
    if (json_string_length(value)) {
        *shape = *builder->scanner->shapes.items[strtoul(json_string_value(value), nullptr, 10)];
        return;
    }
    struct json_shape *children = builder->next_shape;
    *shape = (struct json_shape){.type = json_typeof(value),
                                 .child_count = json_array_size(value) + json_object_size(value),
                                 .string_count = json_is_string(value),
                                 .children = children};
    if (json_is_integer(value))
        shape->integer = json_integer_value(value);
    else if (json_is_real(value))
        shape->real = json_real_value(value);
    builder->next_shape += shape->child_count;
    void *member = json_object_iter(value);
    for (uint32_t i = 0; i < shape->child_count; i++) {
        build_shape(builder, member ? json_object_iter_value(member) : json_array_get(value, i),
                    &children[i]);
        children[i].string_offset = shape->string_count;
        shape->string_count += children[i].string_count;
        if (!member)
            continue;
        char *key = builder->next_key, *key_end = stpcpy(key, json_object_iter_key(member));
        children[i].key = (struct str){key, key_end - key};
        builder->next_key = key_end + 1;
        member = json_object_iter_next(value, member);
    }
}

/* Returns null if jansson rejects `skeleton`. */
static const struct json_shape *load_shape(struct scanner *scanner, struct str skeleton)
{
    struct job *job = scanner->job;
    size_t max_value_count = 1;
    for (size_t i = 0; i < skeleton.length; i++)
        max_value_count += skeleton.data[i] == ',' || skeleton.data[i] == '[' || skeleton.data[i] == '{';
    struct json_shape *root =
        arena_allocate_uninitialized(scanner->arena, get_array_size(max_value_count, sizeof *root));
    struct shape_builder builder = {scanner, root + 1,
                                    arena_allocate_uninitialized(scanner->arena, skeleton.length)};
    struct arena_mark mark = arena_get_mark(&job->scratch);
    json_t *tree = json_load_in_arena(job, &job->scratch, skeleton, nullptr);
    if (tree)
        build_shape(&builder, tree, root);
    json_decref(tree);
    arena_release(&job->scratch, mark);
    return tree ? root : nullptr;
}

/* Replaces the object that the skeleton has from `offset` to its end. */
static bool replace_object(struct scanner *scanner, size_t offset)
{
    struct arena *lists = &scanner->job->lists;
    struct str object = {scanner->skeleton->data + offset, scanner->skeleton->length - offset};
    const struct str *reference = str_map_get(&scanner->references, object);
    if (!reference) {
        const struct json_shape *shape = load_shape(scanner, object);
        if (!shape)
            return false;
        struct str text = str_from_text(arena_printf(lists, "\"%u\"", scanner->shapes.count));
        VEC_PUSH(lists, &scanner->shapes, shape);
        reference = *str_map_get_or_insert(lists, &scanner->references, arena_copy_str(lists, object)) =
            arena_copy(lists, &text, sizeof text);
    }
    scanner->skeleton->length = offset;
    buffer_append(scanner->skeleton, *reference);
    return true;
}

static bool close_bracket(struct scanner *scanner)
{
    if (!scanner->brackets.count)
        return false;
    struct open_bracket closed = VEC_POP(&scanner->brackets);
    return closed.is_array || !scanner->brackets.count || !VEC_LAST(&scanner->brackets).is_array ||
           replace_object(scanner, closed.offset);
}

static bool scan_text(struct scanner *scanner)
{
    struct buffer *skeleton = scanner->skeleton;
    bool is_valid = true;
    while (is_valid && scanner->cursor < scanner->end) {
        char byte = *scanner->cursor++;
        if (byte == '"') {
            job_poll(scanner->job);
            is_valid = scan_string(scanner);
            continue;
        }
        buffer_append_char(skeleton, byte);
        if (byte == '{' || byte == '[') {
            job_poll(scanner->job);
            VEC_PUSH(&scanner->job->lists, &scanner->brackets,
                     (struct open_bracket){skeleton->length - 1, byte == '['});
            is_valid = scanner->brackets.count <= JSON_PARSER_MAX_DEPTH;
        } else if (byte == '}' || byte == ']') {
            is_valid = close_bracket(scanner);
        } else if (json_is_space(byte)) {
            scanner->cursor = json_skip_space(scanner->cursor, scanner->end);
        }
    }
    return is_valid;
}

struct json_view json_document_load(struct job *job, struct arena *arena, struct str text,
                                    json_error_t *error)
{
    text = skip_byte_order_mark(text);
    struct job_mark mark = job_get_mark(job);
    struct scanner scanner = {.job = job,
                              .arena = arena,
                              .cursor = text.data,
                              .end = text.data + text.length,
                              .skeleton = &job->text,
                              .next_string = arena_allocate_uninitialized(arena, text.length)};
    size_t start = job->text.length;
    buffer_reserve(&job->text, 0);
    VEC_RESERVE(arena, &scanner.strings, 1);
    const struct json_shape *shape =
        scan_text(&scanner)
            ? load_shape(&scanner, (struct str){job->text.data + start, job->text.length - start})
            : nullptr;
    job->text.length = start;
    if (!shape) /* only the original text gives the error's position */
        json_decref(json_load_in_arena(job, &job->scratch, text, error));
    job_release(job, mark);
    return (struct json_view){shape, scanner.strings.items};
}

/* ---- Formatting */

static void put_view(struct job *job, struct buffer *out, struct json_view view)
{
    static const char *const tokens[] = {[JSON_OBJECT] = "{",
                                         [JSON_ARRAY] = "[",
                                         [JSON_TRUE] = "true",
                                         [JSON_FALSE] = "false",
                                         [JSON_NULL] = "null"};
    const struct json_shape *shape = view.shape;
    job_poll(job);
    if (shape->type == JSON_STRING)
        buffer_append_json_string(out, view.strings[0]);
    else if (shape->type == JSON_INTEGER)
        buffer_append_int(out, shape->integer);
    else if (shape->type == JSON_REAL)
        buffer_printf(out, trunc(shape->real) == shape->real ? "%.1f" : "%.17g", shape->real);
    else
        buffer_append_text(out, tokens[shape->type]);
    for (uint32_t i = 0; i < shape->child_count; i++) {
        buffer_append_text(out, i ? "," : "");
        if (shape->type == JSON_OBJECT) {
            buffer_append_json_string(out, shape->children[i].key);
            buffer_append_char(out, ':');
        }
        put_view(job, out, json_view_get_child(view, i));
    }
    if (shape->type == JSON_OBJECT || shape->type == JSON_ARRAY)
        buffer_append_char(out, shape->type == JSON_OBJECT ? '}' : ']');
}

struct str json_view_format(struct job *job, struct arena *arena, struct json_view view)
{
    size_t start = job->text.length;
    put_view(job, &job->text, view);
    struct str text = {job->text.data + start, job->text.length - start};
    job->text.length = start;
    return arena_copy_str(arena, text);
}
