/* The header, and the sections that contain tables. */
#include "core/bytecode/reader.h"
#include "core/text/resources.h"
#include "core/text/text.h"

#include <inttypes.h>

static void read_header(struct cursor *file)
{
    struct bytecode_reader *reader = file->reader;
    if (!has_bytecode_magic(reader->job->source.text))
        reject_bytecode(file, "expected the magic number 4D 4C EF 52");
    read_bytes(file, strlen(BYTECODE_MAGIC));
    struct cursor start = *file;
    uint64_t version = read_varint(file);
    if (version > BYTECODE_CURRENT_VERSION)
        reject_bytecode(&start, "expected a version from 0 to %u, found %" PRIu64, BYTECODE_CURRENT_VERSION,
                        version);
    reader->version = (uint32_t)version;
    reader->producer = read_bytes(file, strnlen(file->next, (size_t)(file->end - file->next)));
    read_byte(file);
}

/* An absent section has a null `reader`. */
static void find_sections(struct cursor *file, struct cursor sections[SECTION_COUNT])
{
    while (file->next != file->end) {
        struct cursor start = *file;
        enum section_id id;
        struct cursor section = read_section(file, &id);
        if (sections[id].reader)
            reject_bytecode(&start, "expected %s once, found it twice", section.name);
        sections[id] = section;
    }
    bool has_resources = sections[SECTION_RESOURCES].reader || sections[SECTION_RESOURCE_SIZES].reader;
    for (enum section_id id = 0; id < SECTION_COUNT; id++) {
        bool is_required = id == SECTION_PROPERTIES
                               ? file->reader->version >= VERSION_PROPERTIES
                               : id <= SECTION_IR || (has_resources && id != SECTION_DIALECT_VERSION);
        if (is_required && !sections[id].reader)
            reject_bytecode(file, "it is truncated: expected %s, found the end", get_section_name(id));
    }
}

/* The sizes are in reverse order, and include a NUL. */
static void read_strings(struct cursor *cursor)
{
    struct bytecode_reader *reader = cursor->reader;
    uint32_t count = read_count(cursor);
    VEC_RESERVE(&reader->job->lists, &reader->strings, count);
    reader->strings.count = count;
    for (uint32_t i = count; i--;) {
        uint64_t size = read_varint(cursor);
        if (!size || size > (size_t)(cursor->end - cursor->next) || cursor->end[-1])
            reject_bytecode(cursor, "expected a NUL-terminated string of %" PRIu64 " bytes at index %u", size,
                            i);
        cursor->end -= size;
        reader->strings.items[i] = (struct str){cursor->end, size - 1};
    }
    require_end(cursor);
}

static uint32_t read_dialect_index(struct cursor *cursor)
{
    return read_index(cursor, cursor->reader->dialects.count, "a dialect index");
}

/* From `first_version` on, the string index has a flag. */
static struct str read_flagged_string(struct cursor *cursor, uint32_t first_version, bool *flag)
{
    *flag = false;
    return cursor->reader->version >= first_version
               ? get_table_string(cursor, read_flagged_varint(cursor, flag))
               : read_string(cursor);
}

/* Only the dialect can decode its version, so the bytes are kept for the writer. */
static void read_dialect_version(struct cursor *cursor, struct str dialect)
{
    struct job *job = cursor->reader->job;
    enum section_id id;
    struct cursor section = read_section(cursor, &id);
    if (id != SECTION_DIALECT_VERSION)
        reject_bytecode(&section, "expected a section with the version of the dialect '%.*s'",
                        STR_ARG(dialect));
    struct str bytes = {section.next, (size_t)(section.end - section.next)};
    *str_map_get_or_insert(&job->arena, &job->source.dialect_versions, dialect) =
        arena_copy(&job->arena, &bytes, sizeof bytes);
}

static void read_dialects(struct cursor *cursor)
{
    struct bytecode_reader *reader = cursor->reader;
    for (uint32_t count = read_count(cursor); count; count--) {
        bool has_version;
        struct str name = read_flagged_string(cursor, VERSION_DIALECT_VERSIONS, &has_version);
        if (has_version)
            read_dialect_version(cursor, name);
        VEC_PUSH(&reader->job->lists, &reader->dialects, name);
    }
    if (reader->version >= VERSION_OP_NAME_COUNT)
        read_count(cursor);
    while (cursor->next != cursor->end) {
        struct op_name_entry entry = {.dialect = reader->dialects.items[read_dialect_index(cursor)]};
        for (uint32_t count = read_count(cursor); count; count--) {
            entry.name = read_flagged_string(cursor, VERSION_PROPERTIES, &entry.was_registered);
            VEC_PUSH(&reader->job->lists, &reader->op_names, entry);
        }
    }
}

static void read_entry_table(struct cursor *sizes, struct cursor *data, uint32_t total,
                             table_entry_vec *table)
{
    VEC_RESERVE(&sizes->reader->job->lists, table, total);
    while (table->count < total) {
        uint32_t dialect_index = read_dialect_index(sizes);
        for (uint32_t count = read_index(sizes, total - table->count + 1, "a group size"); count; count--) {
            bool has_own_encoding;
            struct str bytes = read_bytes(data, read_flagged_varint(sizes, &has_own_encoding));
            table->items[table->count++] = (struct table_entry){
                .bytes = bytes, .dialect_index = dialect_index, .is_text = !has_own_encoding};
        }
    }
}

static void read_entry_tables(struct cursor *sizes, struct cursor *data)
{
    uint32_t attr_count = read_count(sizes), type_count = read_count(sizes);
    read_entry_table(sizes, data, attr_count, &sizes->reader->attrs);
    read_entry_table(sizes, data, type_count, &sizes->reader->types);
    require_end(sizes);
}

static void read_property_table(struct cursor *cursor)
{
    struct bytecode_reader *reader = cursor->reader;
    for (uint32_t count = cursor->next == cursor->end ? 0 : read_count(cursor); count; count--) {
        struct str bytes = read_blob(cursor);
        VEC_PUSH(&reader->job->lists, &reader->properties, bytes);
    }
    require_end(cursor);
}

/* ---- Resources */

static void read_resource_value(struct cursor *cursor, enum resource_code code, struct resource *entry)
{
    struct job *job = cursor->reader->job;
    if (code == RESOURCE_CODE_BLOB) {
        entry->alignment = read_alignment(cursor);
        uint64_t size = read_varint(cursor);
        skip_padding(cursor, entry->alignment);
        entry->value = read_bytes(cursor, size);
    } else if (resource_is_blob(entry)) {
        reject_bytecode(cursor, "expected a blob for the resource '%.*s', found a %s", STR_ARG(entry->key),
                        code == RESOURCE_CODE_BOOL ? "boolean" : "string");
    } else if (code == RESOURCE_CODE_BOOL) {
        entry->value = str_from_text(read_byte(cursor) ? "true" : "false");
    } else {
        entry->value = str_from_text(attr_to_text(job, attr_get_string(job, read_string(cursor))));
    }
    require_end(cursor);
}

static void read_resource_group(struct cursor *sizes, struct cursor *data, struct str owner, bool is_external)
{
    struct bytecode_reader *reader = sizes->reader;
    struct job *job = reader->job;
    if (!resource_is_valid_owner(owner))
        reject_bytecode(sizes, "expected a bare identifier as the owner of a resource, found '%.*s'",
                        STR_ARG(owner));
    for (uint32_t count = read_count(sizes); count; count--) {
        struct resource entry = {.external = is_external, .owner = owner, .key = read_string(sizes)};
        struct str bytes = read_bytes(data, read_varint(sizes));
        enum resource_code code =
            check_index(sizes, read_byte(sizes), RESOURCE_CODE_STRING + 1, "a resource kind");
        if (!is_external)
            VEC_PUSH(&job->lists, &reader->resource_keys, entry.key);
        /* A dialect may declare a key without a value. */
        if (!bytes.length && !is_external)
            continue;
        struct cursor value = cursor_create(reader, bytes, "a resource");
        read_resource_value(&value, code, &entry);
        VEC_PUSH(&job->arena, &job->source.resources, entry);
    }
}

static void read_resources(struct cursor *sizes, struct cursor *data)
{
    for (uint32_t count = read_count(sizes); count; count--)
        read_resource_group(sizes, data, read_string(sizes), true);
    while (sizes->next != sizes->end)
        read_resource_group(sizes, data, sizes->reader->dialects.items[read_dialect_index(sizes)], false);
}

/* ---- The file */

static struct op *read_file(struct bytecode_reader *reader)
{
    struct cursor file = cursor_create(reader, reader->job->source.text, "the file");
    struct cursor sections[SECTION_COUNT] = {};
    read_header(&file);
    find_sections(&file, sections);
    read_strings(&sections[SECTION_STRINGS]);
    read_dialects(&sections[SECTION_DIALECTS]);
    read_entry_tables(&sections[SECTION_ENTRY_SIZES], &sections[SECTION_ENTRIES]);
    if (sections[SECTION_PROPERTIES].reader)
        read_property_table(&sections[SECTION_PROPERTIES]);
    if (sections[SECTION_RESOURCES].reader)
        read_resources(&sections[SECTION_RESOURCE_SIZES], &sections[SECTION_RESOURCES]);
    return read_ir_section(&sections[SECTION_IR]);
}

struct op *bytecode_read_module(struct job *job)
{
    assert(job->source.text.length < UINT32_MAX);
    job->source.is_bytecode = true;
    struct bytecode_reader reader = {.job = job};
    if (setjmp(reader.error_handler))
        return nullptr;
    return read_file(&reader);
}
