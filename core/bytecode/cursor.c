/* The reader's errors, and the primitive encodings. */
#include "core/bytecode/reader.h"

#include <inttypes.h>

void reader_fail(struct bytecode_reader *reader)
{
    longjmp(reader->error_handler, 1);
}

void reject_bytecode(const struct cursor *cursor, const char *format, ...)
{
    struct job *job = cursor->reader->job;
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(&job->arena, format, arguments);
    va_end(arguments);
    diag_error(job, location_from_position(0), "bad-bytecode", "invalid bytecode at offset %zu, in %s: %s",
               cursor_get_offset(cursor), cursor->name, message);
    reader_fail(cursor->reader);
}

void reject_dialect_encoding(const struct cursor *cursor, struct str dialect, const char *subject)
{
    diag_error(
        cursor->reader->job, location_from_position(0), "bytecode-dialect",
        "cannot decode %s at offset %zu: the dialect '%.*s' has its own bytecode encoding; convert the "
        "file to text with a program that has that dialect, as in 'mlir-opt --mlir-print-op-generic'",
        subject, cursor_get_offset(cursor), STR_ARG(dialect));
    reader_fail(cursor->reader);
}

const void *require_parsed(const struct cursor *cursor, const void *item)
{
    if (item)
        return item;
    struct diagnostics *diagnostics = &cursor->reader->job->diagnostics;
    struct diagnostic error = VEC_POP(&diagnostics->list);
    while (error.severity != SEVERITY_ERROR)
        error = VEC_POP(&diagnostics->list);
    diagnostics->error_count--;
    reject_bytecode(cursor, "%s", error.message);
}

static size_t get_remaining_size(const struct cursor *cursor)
{
    return (size_t)(cursor->end - cursor->next);
}

void require_end(const struct cursor *cursor)
{
    if (get_remaining_size(cursor))
        reject_bytecode(cursor, "expected its end, found %zu more bytes", get_remaining_size(cursor));
}

void check_nesting(const struct cursor *cursor, uint32_t depth)
{
    uint32_t limit = cursor->reader->job->limits.nesting;
    if (depth > limit)
        reject_bytecode(cursor, "expected a nesting depth of at most %u, found %u", limit, depth);
}

struct str read_bytes(struct cursor *cursor, uint64_t size)
{
    if (size > get_remaining_size(cursor))
        reject_bytecode(cursor, "it is truncated: expected %" PRIu64 " more bytes, found %zu", size,
                        get_remaining_size(cursor));
    cursor->next += size;
    return (struct str){cursor->next - size, size};
}

uint8_t read_byte(struct cursor *cursor)
{
    return (uint8_t)*read_bytes(cursor, 1).data;
}

struct str read_blob(struct cursor *cursor)
{
    return read_bytes(cursor, read_varint(cursor));
}

/* The trailing zero bits of the first byte count the bytes that follow it. */
uint64_t read_varint(struct cursor *cursor)
{
    job_poll(cursor->reader->job);
    uint64_t first = read_byte(cursor), rest = 0;
    if (first & 1)
        return first >> 1;
    unsigned size = first ? (unsigned)__builtin_ctzll(first) : sizeof rest;
    memcpy(&rest, read_bytes(cursor, size).data, size);
    return first ? (rest << 8 | first) >> (size + 1) : rest;
}

int64_t read_signed_varint(struct cursor *cursor)
{
    uint64_t zigzag = read_varint(cursor);
    return (int64_t)((zigzag >> 1) ^ -(zigzag & 1));
}

uint64_t read_flagged_varint(struct cursor *cursor, bool *flag)
{
    uint64_t value = read_varint(cursor);
    *flag = value & 1;
    return value >> 1;
}

uint32_t check_count(const struct cursor *cursor, uint64_t count)
{
    if (count > get_remaining_size(cursor))
        reject_bytecode(cursor, "it is truncated: expected %" PRIu64 " items, found %zu bytes", count,
                        get_remaining_size(cursor));
    return (uint32_t)count;
}

uint32_t read_count(struct cursor *cursor)
{
    return check_count(cursor, read_varint(cursor));
}

uint32_t check_index(const struct cursor *cursor, uint64_t index, uint32_t count, const char *noun)
{
    if (index >= count)
        reject_bytecode(cursor, "expected %s less than %u, found %" PRIu64, noun, count, index);
    return (uint32_t)index;
}

uint32_t read_index(struct cursor *cursor, uint32_t count, const char *noun)
{
    struct cursor start = *cursor;
    return check_index(&start, read_varint(cursor), count, noun);
}

struct str get_table_string(const struct cursor *cursor, uint64_t index)
{
    struct bytecode_reader *reader = cursor->reader;
    struct str text =
        reader->strings.items[check_index(cursor, index, reader->strings.count, "a string index")];
    reader->expanded_size += text.length;
    return text;
}

struct str read_string(struct cursor *cursor)
{
    struct cursor start = *cursor;
    return get_table_string(&start, read_varint(cursor));
}

uint32_t read_alignment(struct cursor *cursor)
{
    uint64_t alignment = read_varint(cursor);
    if (!alignment || alignment & (alignment - 1) || alignment > UINT32_MAX)
        reject_bytecode(cursor, "expected a 32-bit power of 2 as an alignment, found %" PRIu64, alignment);
    return (uint32_t)alignment;
}

void skip_padding(struct cursor *cursor, uint32_t alignment)
{
    while (cursor_get_offset(cursor) & (alignment - 1)) {
        struct cursor start = *cursor;
        uint8_t byte = read_byte(cursor);
        if (byte != PADDING_BYTE)
            reject_bytecode(&start, "expected the padding byte 0x%02X, found 0x%02X", PADDING_BYTE, byte);
    }
}

const char *get_section_name(enum section_id id)
{
    static const char *const names[SECTION_COUNT] = {
        [SECTION_STRINGS] = "the string section",
        [SECTION_DIALECTS] = "the dialect section",
        [SECTION_ENTRIES] = "the attribute and type section",
        [SECTION_ENTRY_SIZES] = "the attribute and type offset section",
        [SECTION_IR] = "the IR section",
        [SECTION_RESOURCES] = "the resource section",
        [SECTION_RESOURCE_SIZES] = "the resource offset section",
        [SECTION_DIALECT_VERSION] = "the dialect version section",
        [SECTION_PROPERTIES] = "the property section",
    };
    return names[id];
}

struct cursor read_section(struct cursor *cursor, enum section_id *id)
{
    struct cursor start = *cursor;
    uint8_t header = read_byte(cursor);
    *id = check_index(&start, header & ~SECTION_ALIGNED_FLAG, SECTION_COUNT, "a section id");
    uint64_t size = read_varint(cursor);
    if (header & SECTION_ALIGNED_FLAG)
        skip_padding(cursor, read_alignment(cursor));
    return cursor_create(cursor->reader, read_bytes(cursor, size), get_section_name(*id));
}

/* An entry may refer to another several times, so its text can be exponentially larger than the input. */
static void check_expanded_size(const struct cursor *cursor)
{
    constexpr uint64_t BASE_LIMIT = 4 << 20;
    constexpr uint64_t LIMIT_PER_BYTE = 16;
    struct bytecode_reader *reader = cursor->reader;
    uint64_t limit = BASE_LIMIT + LIMIT_PER_BYTE * reader->job->source.text.length;
    if (reader->expanded_size > limit)
        reject_bytecode(cursor,
                        "expected its references to expand to at most %" PRIu64 " bytes, found %" PRIu64,
                        limit, reader->expanded_size);
}

static void decode_entry(struct bytecode_reader *reader, struct table_entry *entry, bool is_type,
                         entry_decoder *decode)
{
    struct cursor cursor = cursor_create(reader, entry->bytes, is_type ? "a type" : "an attribute");
    struct str dialect = reader->dialects.items[entry->dialect_index];
    if (entry->is_being_decoded)
        reject_bytecode(&cursor, "it refers to itself; expected no cycle among entries");
    if (entry->is_text && (!entry->bytes.length || cursor.end[-1]))
        reject_bytecode(&cursor, "expected a NUL as the last of its %zu bytes of text", entry->bytes.length);
    if (!entry->is_text && !str_equal_text(dialect, "builtin"))
        reject_dialect_encoding(&cursor, dialect, cursor.name);
    check_nesting(&cursor, reader->entry_depth++);
    struct arena_mark mark = arena_get_mark(&reader->job->scratch);
    uint64_t outer_size = reader->expanded_size;
    reader->expanded_size = entry->bytes.length;
    entry->is_being_decoded = true;
    entry->item = decode(&cursor, entry);
    if (!entry->is_text)
        require_end(&cursor);
    check_nesting(&cursor, is_type ? ((const struct type *)entry->item)->depth
                                   : ((const struct attr *)entry->item)->depth);
    check_expanded_size(&cursor);
    entry->expanded_size = reader->expanded_size;
    reader->expanded_size = outer_size;
    arena_release(&reader->job->scratch, mark);
    reader->entry_depth--;
}

const void *resolve_entry(const struct cursor *cursor, table_entry_vec *table, uint64_t index,
                          entry_decoder *decode)
{
    struct bytecode_reader *reader = cursor->reader;
    bool is_type = table == &reader->types;
    struct table_entry *entry = &table->items[check_index(cursor, index, table->count,
                                                          is_type ? "a type index" : "an attribute index")];
    if (!entry->item)
        decode_entry(reader, entry, is_type, decode);
    reader->expanded_size += entry->expanded_size;
    if (reader->entry_depth)
        check_expanded_size(cursor);
    return entry->item;
}
