/* The header, the sections that contain tables, and the assembly of the output. */
#include "core/bytecode/writer.h"
#include "core/support/hex.h"
#include "core/text/resources.h"
#include "core/text/text.h"

constexpr uint32_t BUILTIN_DIALECT_INDEX = 0;
/* Smaller data is copied, which costs less than another system call. */
constexpr size_t MIN_SPLICE_SIZE = 16 << 10;

/* Appends `part` to `stream` without copying its bytes. */
static void append_stream(struct stream *stream, const struct stream *part)
{
    uint32_t start = 0;
    for (uint32_t i = 0; i <= part->deferred.count; i++) {
        const struct deferred_data *deferred = i < part->deferred.count ? &part->deferred.items[i] : nullptr;
        uint32_t end = deferred ? deferred->offset : part->bytes.count;
        if (end != start)
            write_deferred(stream, (struct str){part->bytes.items + start, end - start}, false);
        if (deferred)
            write_deferred(stream, deferred->data, deferred->is_hex);
        start = end;
    }
}

static void write_section(struct stream *file, enum section_id id, const struct stream *contents,
                          uint32_t alignment)
{
    write_byte(file, id | (alignment > 1 ? SECTION_ALIGNED_FLAG : 0));
    write_varint(file, stream_get_size(contents));
    if (alignment > 1) {
        write_varint(file, alignment);
        write_padding(file, alignment);
    }
    append_stream(file, contents);
}

/* ---- Resources */

struct resource_sections {
    struct stream sizes, data;
    uint32_t alignment; /* the maximum */
};

/* A null `entry` only declares `key`. */
static void write_resource(struct resource_sections *sections, struct str key, const struct resource *entry)
{
    struct stream *data = &sections->data;
    struct job *job = data->writer->job;
    size_t start = stream_get_size(data);
    enum resource_code code = RESOURCE_CODE_BLOB;
    struct resource_blob blob;
    if (entry && resource_get_blob(entry, &blob)) {
        write_varint(data, blob.alignment);
        write_varint(data, blob.is_hex ? blob.data.length / 2 : blob.data.length);
        write_padding(data, blob.alignment);
        write_deferred(data, blob.data, blob.is_hex);
        sections->alignment = blob.alignment > sections->alignment ? blob.alignment : sections->alignment;
    } else if (entry && *entry->value.data == '"') {
        code = RESOURCE_CODE_STRING;
        const struct attr *string = text_parse_attr(job, arena_copy_str(&job->arena, entry->value), 0);
        write_string(data, string ? string->text : entry->value);
    } else if (entry) {
        code = RESOURCE_CODE_BOOL;
        write_byte(data, str_equal_text(entry->value, "true"));
    }
    write_string(&sections->sizes, key);
    write_varint(&sections->sizes, stream_get_size(data) - start);
    write_byte(&sections->sizes, code);
}

/* The builtin group has the keys that attributes refer to, in the order of their indices. */
static void write_builtin_resources(struct resource_sections *sections, resource_vec all)
{
    struct bytecode_writer *writer = sections->data.writer;
    if (!writer->resource_keys.list.count)
        return;
    struct str_map blobs = {};
    for (uint32_t i = 0; i < all.count; i++)
        if (resource_is_blob(&all.items[i]))
            *str_map_get_or_insert(&writer->job->arena, &blobs, all.items[i].key) = &all.items[i];
    write_varint(&sections->sizes, BUILTIN_DIALECT_INDEX);
    write_varint(&sections->sizes, writer->resource_keys.list.count);
    for (uint32_t i = 0; i < writer->resource_keys.list.count; i++) {
        struct str key = writer->resource_keys.list.items[i];
        write_resource(sections, key, str_map_get(&blobs, key));
    }
}

/* Each of the other entries is a group of its own. */
static void write_other_resources(struct resource_sections *sections, resource_vec all, bool are_external)
{
    struct bytecode_writer *writer = sections->data.writer;
    for (uint32_t i = 0; i < all.count; i++) {
        const struct resource *entry = &all.items[i];
        if (entry->external != are_external || resource_is_blob(entry))
            continue;
        write_varint(
            &sections->sizes,
            string_table_add(writer->job, are_external ? &writer->strings : &writer->dialects, entry->owner));
        write_varint(&sections->sizes, 1);
        write_resource(sections, entry->key, entry);
    }
}

static void write_resources(struct stream *file)
{
    struct bytecode_writer *writer = file->writer;
    struct resource_sections sections = {{.writer = writer}, {.writer = writer}, 1};
    resource_vec all = resources_list(writer->job);
    uint32_t external_count = 0;
    for (uint32_t i = 0; i < all.count; i++)
        external_count += all.items[i].external;
    write_varint(&sections.sizes, external_count);
    write_other_resources(&sections, all, true);
    write_builtin_resources(&sections, all);
    write_other_resources(&sections, all, false);
    write_section(file, SECTION_RESOURCE_SIZES, &sections.sizes, 1);
    write_section(file, SECTION_RESOURCES, &sections.data, sections.alignment);
}

/* ---- Tables */

/* An entry that is stored as text names its dialect itself, so all belong to the builtin dialect's group. */
static void write_entry_tables(struct stream *file)
{
    struct bytecode_writer *writer = file->writer;
    struct stream sizes = {.writer = writer}, data = {.writer = writer};
    const struct entry_table *tables[] = {&writer->attrs, &writer->types};
    write_varint(&sizes, writer->attrs.list.count);
    write_varint(&sizes, writer->types.list.count);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (!tables[i]->list.count)
            continue;
        write_varint(&sizes, BUILTIN_DIALECT_INDEX);
        write_varint(&sizes, tables[i]->list.count);
        append_stream(&sizes, &tables[i]->sizes);
        append_stream(&data, &tables[i]->data);
    }
    write_section(file, SECTION_ENTRY_SIZES, &sizes, 1);
    write_section(file, SECTION_ENTRIES, &data, 1);
}

static void write_dialect(struct stream *section, struct str name)
{
    struct bytecode_writer *writer = section->writer;
    if (writer->version < VERSION_DIALECT_VERSIONS) {
        write_string(section, name);
        return;
    }
    const struct str *version = str_map_get(&writer->job->source.dialect_versions, name);
    write_flagged_varint(section, string_table_add(writer->job, &writer->strings, name), version);
    if (version) {
        struct stream contents = {.writer = writer};
        write_bytes(&contents, *version);
        write_section(section, SECTION_DIALECT_VERSION, &contents, 1);
    }
}

static void write_dialects(struct stream *file)
{
    struct bytecode_writer *writer = file->writer;
    struct stream section = {.writer = writer};
    write_varint(&section, writer->dialects.list.count);
    for (uint32_t i = 0; i < writer->dialects.list.count; i++)
        write_dialect(&section, writer->dialects.list.items[i]);
    if (writer->version >= VERSION_OP_NAME_COUNT)
        write_varint(&section, writer->op_names_by_def.count);
    append_stream(&section, &writer->op_names);
    write_section(file, SECTION_DIALECTS, &section, 1);
}

static void write_strings(struct stream *file)
{
    const struct string_table *strings = &file->writer->strings;
    struct stream section = {.writer = file->writer};
    write_varint(&section, strings->list.count);
    for (uint32_t i = strings->list.count; i--;)
        write_varint(&section, strings->list.items[i].length + 1);
    for (uint32_t i = 0; i < strings->list.count; i++) {
        write_bytes(&section, strings->list.items[i]);
        write_byte(&section, 0);
    }
    write_section(file, SECTION_STRINGS, &section, 1);
}

static void write_property_table(struct stream *file)
{
    const struct string_table *properties = &file->writer->properties;
    struct stream section = {.writer = file->writer};
    write_varint(&section, properties->list.count);
    for (uint32_t i = 0; i < properties->list.count; i++) {
        write_varint(&section, properties->list.items[i].length);
        write_bytes(&section, properties->list.items[i]);
    }
    write_section(file, SECTION_PROPERTIES, &section, 1);
}

/* ---- The output */

static bool is_spliceable(const struct job *job, const struct deferred_data *part)
{
    return !part->is_hex && part->data.length >= MIN_SPLICE_SIZE &&
           str_is_view_of(part->data, job->source.text);
}

static void flush_file(const struct stream *file, struct buffer *out, splice_vec *splices)
{
    struct job *job = file->writer->job;
    struct stream parts = {.writer = file->writer};
    append_stream(&parts, file);
    size_t size = parts.deferred_size;
    for (uint32_t i = 0; splices && i < parts.deferred.count; i++)
        size -= is_spliceable(job, &parts.deferred.items[i]) ? parts.deferred.items[i].data.length : 0;
    buffer_reserve(out, size);
    for (uint32_t i = 0; i < parts.deferred.count; i++) {
        const struct deferred_data *part = &parts.deferred.items[i];
        job_poll(job);
        if (splices && is_spliceable(job, part)) {
            VEC_PUSH(&job->arena, splices, (struct splice){out->length, part->data});
        } else if (part->is_hex) {
            hex_decode(part->data.data, part->data.length / 2, (uint8_t *)out->data + out->length);
            out->length += part->data.length / 2;
        } else {
            buffer_append(out, part->data);
        }
    }
}

bool bytecode_write_module(struct job *job, struct op *module, uint32_t version, struct buffer *out,
                           splice_vec *splices)
{
    assert(version <= BYTECODE_CURRENT_VERSION && !out->length);
    struct bytecode_writer writer = {.job = job, .version = version};
    const struct stream empty = {.writer = &writer};
    writer.op_names = writer.ir = writer.property_entry = empty;
    writer.attrs.data = writer.attrs.sizes = writer.types.data = writer.types.sizes = empty;
    string_table_add(job, &writer.dialects, str_from_text("builtin"));
    uint32_t error_count = job->diagnostics.error_count;
    write_ir_section(&writer, module);
    if (job->diagnostics.error_count > error_count)
        return false;
    write_entries(&writer);

    struct stream file = empty;
    write_bytes(&file, str_from_text(BYTECODE_MAGIC));
    write_varint(&file, version);
    write_bytes(&file, (struct str){"bufd", sizeof "bufd"});
    write_entry_tables(&file);
    write_section(&file, SECTION_IR, &writer.ir, 1);
    write_resources(&file);
    write_dialects(&file);
    write_strings(&file);
    if (version >= VERSION_PROPERTIES)
        write_property_table(&file);
    flush_file(&file, out, splices);
    return true;
}
