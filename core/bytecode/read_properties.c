/* The native encoding of an op's properties. */
#include "core/bytecode/reader.h"

/* Either the leading sizes, or the nonzero ones with their index in the low bits. */
static const struct attr *read_segment_sizes(struct cursor *cursor, uint32_t segment_count)
{
    constexpr uint32_t MAX_INDEX_WIDTH = 8;
    int64_t sizes[MAX_SEGMENT_COUNT] = {};
    bool is_sparse;
    uint32_t count =
        check_index(cursor, read_flagged_varint(cursor, &is_sparse), segment_count + 1, "a segment count");
    uint32_t index_width = is_sparse && count ? read_index(cursor, MAX_INDEX_WIDTH + 1, "an index width") : 0;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t fields = read_varint(cursor);
        uint64_t index = is_sparse ? fields & ((1U << index_width) - 1) : i;
        sizes[check_index(cursor, index, segment_count, "a segment index")] =
            check_index(cursor, fields >> index_width, INT32_MAX, "a segment size");
    }
    return attr_get_int_array(cursor->reader->job, 32, sizes, segment_count);
}

/* Returns null for an absent property. */
static const struct attr *read_property(struct cursor *cursor, const struct property *property)
{
    struct job *job = cursor->reader->job;
    switch (property->encoding) {
    case PROPERTY_OPTIONAL: {
        bool is_present;
        uint64_t index = read_flagged_varint(cursor, &is_present);
        return is_present ? resolve_attr(cursor, index) : nullptr;
    }
    case PROPERTY_SEGMENTS:
        return read_segment_sizes(cursor, property->segment_count);
    case PROPERTY_FLAG:
        return read_byte(cursor) ? attr_get_unit(job) : nullptr;
    case PROPERTY_I32:
        return attr_get_integer(job, type_get_integer(job, 32), read_index(cursor, UINT32_MAX, "flags"));
    default:
        return read_attr(cursor);
    }
}

static const struct attr *decode_properties(struct cursor *cursor, const struct op_name_entry *name)
{
    struct job *job = cursor->reader->job;
    if (!name->was_registered)
        return read_attr(cursor);
    if (!name->layout.count)
        reject_dialect_encoding(cursor, name->dialect, cursor->name);
    struct named_attr *entries = ARENA_ARRAY(&job->scratch, struct named_attr, name->layout.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < name->layout.count; i++) {
        const struct property *property = &name->layout.items[i];
        entries[count] = (struct named_attr){property->name, read_property(cursor, property)};
        count += entries[count].value != nullptr;
    }
    return count ? attr_get_dictionary(job, entries, count) : nullptr;
}

const struct attr *read_properties(struct cursor *cursor, const struct op_name_entry *name)
{
    struct bytecode_reader *reader = cursor->reader;
    uint32_t index = read_index(cursor, reader->properties.count, "a property index");
    struct cursor entry = cursor_create(reader, reader->properties.items[index], name->properties_name);
    const struct attr *properties = decode_properties(&entry, name);
    require_end(&entry);
    return properties;
}
