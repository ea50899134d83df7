/* The builtin attributes and locations. */
#include "core/bytecode/reader.h"
#include "core/text/text.h"

static struct str read_string_attr(struct cursor *cursor)
{
    return read_attr_of_kind(cursor, ATTR_STRING, "a string")->text;
}

static const struct attr *read_flat_symbol(struct cursor *cursor)
{
    const struct attr *symbol = read_attr_of_kind(cursor, ATTR_SYMBOL, "a symbol");
    if (symbol->count)
        reject_bytecode(cursor, "expected a symbol without nested references, found %u", symbol->count);
    return symbol;
}

/* Reads a list into `key`, after `first` null items. */
static const struct attr **read_items(struct cursor *cursor, struct attr *key, uint32_t first,
                                      const struct attr *(*read_item)(struct cursor *cursor))
{
    key->count = first + read_count(cursor);
    const struct attr **items = ARENA_ARRAY(&cursor->reader->job->scratch, const struct attr *, key->count);
    for (uint32_t i = first; i < key->count; i++)
        items[i] = read_item(cursor);
    key->items = items;
    return items;
}

static const struct attr *read_dictionary(struct cursor *cursor)
{
    struct job *job = cursor->reader->job;
    uint32_t count = read_count(cursor);
    struct named_attr *entries = ARENA_ARRAY(&job->scratch, struct named_attr, count);
    for (uint32_t i = 0; i < count; i++) {
        entries[i].name = read_string_attr(cursor);
        if (!entries[i].name.length)
            reject_bytecode(cursor, "expected a non-empty attribute name, found an empty string");
        entries[i].value = read_attr(cursor);
    }
    const struct attr *dictionary = attr_get_dictionary(job, entries, count);
    for (uint32_t i = 1; i < count; i++)
        if (str_equal(entries[i - 1].name, entries[i].name))
            reject_bytecode(cursor, "duplicate key '%.*s' in a dictionary", STR_ARG(entries[i].name));
    return dictionary;
}

/* A range stores 0 to 4 coordinates. With 3, it ends on the line where it starts. */
static const struct attr *read_file_location(struct cursor *cursor, bool is_range)
{
    int64_t coordinates[4] = {};
    struct attr key = {.kind = ATTR_LOCATION,
                       .integer = LOCATION_FILE,
                       .text = read_string_attr(cursor),
                       .ints = coordinates};
    uint32_t count = is_range ? read_index(cursor, COUNT_OF(coordinates) + 1, "a coordinate count") : 2;
    for (uint32_t i = 0; i < count; i++)
        coordinates[i] = (uint32_t)read_varint(cursor);
    if (count == 3) {
        coordinates[3] = coordinates[2];
        coordinates[2] = coordinates[0];
    }
    key.count = count <= 2 || (coordinates[2] == coordinates[0] && coordinates[3] == coordinates[1]) ? 2 : 4;
    return attr_intern(cursor->reader->job, &key);
}

static const struct attr *read_composite_location(struct cursor *cursor, enum attr_code code)
{
    const struct attr *parts[2];
    struct attr key = {.kind = ATTR_LOCATION, .items = parts};
    if (code == ATTR_CODE_CALL_SITE_LOCATION) {
        key.integer = LOCATION_CALL_SITE;
        parts[key.count++] = read_location(cursor);
        parts[key.count++] = read_location(cursor);
    } else if (code == ATTR_CODE_NAME_LOCATION) {
        key.integer = LOCATION_NAME;
        key.text = read_string_attr(cursor);
        parts[0] = read_location(cursor);
        key.count = parts[0]->integer != LOCATION_UNKNOWN;
    } else {
        key.integer = LOCATION_FUSED;
        const struct attr **items = read_items(cursor, &key, 1, read_location);
        if (code == ATTR_CODE_FUSED_LOCATION_WITH_METADATA)
            items[0] = read_attr(cursor);
    }
    return attr_intern(cursor->reader->job, &key);
}

static const void *decode_attr(struct cursor *cursor, const struct table_entry *entry)
{
    struct job *job = cursor->reader->job;
    if (entry->is_text)
        return require_parsed(cursor, text_parse_attr(job, str_from_text(entry->bytes.data), 0));
    struct attr key = {};
    const struct attr *referent;
    enum attr_code code = read_index(cursor, ATTR_CODE_COUNT, "an attribute code");
    switch (code) {
    case ATTR_CODE_ARRAY:
        key.kind = ATTR_ARRAY;
        read_items(cursor, &key, 0, read_attr);
        break;
    case ATTR_CODE_DICTIONARY:
        return read_dictionary(cursor);
    case ATTR_CODE_STRING:
    case ATTR_CODE_TYPED_STRING:
        key = (struct attr){.kind = ATTR_STRING, .text = read_string(cursor)};
        if (code == ATTR_CODE_TYPED_STRING && (key.type = read_type(cursor))->kind == TYPE_NONE)
            key.type = nullptr;
        break;
    case ATTR_CODE_FLAT_SYMBOL:
    case ATTR_CODE_SYMBOL:
        key = (struct attr){.kind = ATTR_SYMBOL, .text = read_string_attr(cursor)};
        if (code == ATTR_CODE_SYMBOL)
            read_items(cursor, &key, 0, read_flat_symbol);
        break;
    case ATTR_CODE_TYPE:
        return attr_get_type_attr(job, read_type(cursor));
    case ATTR_CODE_UNIT:
        return attr_get_unit(job);
    case ATTR_CODE_INTEGER:
    case ATTR_CODE_FLOAT:
        return read_number(cursor, code == ATTR_CODE_FLOAT);
    case ATTR_CODE_FILE_LOCATION:
    case ATTR_CODE_FILE_RANGE_LOCATION:
        return read_file_location(cursor, code == ATTR_CODE_FILE_RANGE_LOCATION);
    case ATTR_CODE_UNKNOWN_LOCATION:
        key = (struct attr){.kind = ATTR_LOCATION, .integer = LOCATION_UNKNOWN};
        break;
    case ATTR_CODE_RESOURCE:
        return read_dense_resource(cursor);
    case ATTR_CODE_DENSE_ARRAY:
        return read_dense_array(cursor);
    case ATTR_CODE_DENSE_NUMBERS:
        return read_dense_numbers(cursor);
    case ATTR_CODE_DENSE_STRINGS:
        return read_dense_strings(cursor);
    case ATTR_CODE_SPARSE:
        return read_sparse(cursor);
    case ATTR_CODE_DISTINCT:
        referent = read_attr(cursor);
        key = (struct attr){.kind = ATTR_DISTINCT,
                            .integer = entry - cursor->reader->attrs.items,
                            .items = &referent,
                            .count = 1};
        break;
    default:
        return read_composite_location(cursor, code);
    }
    return attr_intern(job, &key);
}

const struct attr *resolve_attr(const struct cursor *cursor, uint64_t index)
{
    return resolve_entry(cursor, &cursor->reader->attrs, index, decode_attr);
}

const struct attr *read_attr(struct cursor *cursor)
{
    struct cursor start = *cursor;
    return resolve_attr(&start, read_varint(cursor));
}

const struct attr *read_attr_of_kind(struct cursor *cursor, enum attr_kind kind, const char *expected)
{
    struct cursor start = *cursor;
    const struct attr *attr = read_attr(cursor);
    if (attr->kind != kind)
        reject_bytecode(&start, "expected %s, found '%.80s'", expected,
                        attr_to_text(cursor->reader->job, attr));
    return attr;
}

const struct attr *read_location(struct cursor *cursor)
{
    return read_attr_of_kind(cursor, ATTR_LOCATION, "a location");
}
