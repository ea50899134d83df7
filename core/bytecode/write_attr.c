/* The builtin attributes and locations. */
#include "core/bytecode/writer.h"
#include "core/ir/dense.h"

static void write_string_attr(struct stream *stream, struct str text)
{
    write_attr(stream, attr_get_string(stream->writer->job, text));
}

static void write_attrs(struct stream *stream, const struct attr *const *items, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        write_attr(stream, items[i]);
}

static void write_attr_list(struct stream *stream, const struct attr *const *items, uint32_t count)
{
    write_varint(stream, count);
    write_attrs(stream, items, count);
}

static void write_code_and_type(struct stream *stream, enum attr_code code, const struct type *type)
{
    write_varint(stream, code);
    write_type(stream, type);
}

/* ---- Numbers and elements */

static void encode_number(struct stream *stream, const struct attr *number)
{
    uint32_t width = number->type->width, word_count = width > 64 ? (width + 63) / 64 : 1;
    int64_t *words = ARENA_ARRAY(&stream->writer->job->scratch, int64_t, word_count);
    number_to_bytes(number, words);
    write_code_and_type(stream, number->kind == ATTR_FLOAT ? ATTR_CODE_FLOAT : ATTR_CODE_INTEGER,
                        number->type);
    if (width <= 8) {
        write_byte(stream, (uint8_t)words[0]);
        return;
    }
    while (word_count > 1 && !words[word_count - 1])
        word_count--;
    if (width > 64)
        write_varint(stream, word_count);
    for (uint32_t i = 0; i < word_count; i++)
        write_signed_varint(stream, words[i]);
}

static void encode_dense_array(struct stream *stream, const struct attr *array)
{
    size_t size = dense_get_element_size(array->type);
    write_code_and_type(stream, ATTR_CODE_DENSE_ARRAY, array->type);
    write_varint(stream, array->count);
    write_varint(stream, array->count * size);
    write_bytes(stream, array->text);
    for (uint32_t i = 0; size <= sizeof *array->ints && i < array->count; i++)
        write_bytes(stream, (struct str){(const char *)&array->ints[i], size});
}

static void write_packed_bits(struct stream *stream, const struct attr *dense)
{
    bool is_splat = dense->integer == DENSE_SPLAT;
    size_t size = is_splat ? 1 : (dense->text.length + 7) / 8;
    write_varint(stream, size);
    uint8_t *bits =
        memset(stream_extend(stream, size), is_splat && dense->items[0]->integer ? 0xFF : 0, size);
    for (size_t i = 0; i < dense->text.length; i++)
        bits[i / 8] |= (dense->text.data[i] & 1) << i % 8;
}

static bool encode_dense(struct stream *stream, const struct attr *dense)
{
    const struct type *element = dense->type->element;
    size_t size = dense_get_element_size(element);
    if (element->kind == TYPE_INTEGER && !element->width)
        return false;
    write_code_and_type(stream, size ? ATTR_CODE_DENSE_NUMBERS : ATTR_CODE_DENSE_STRINGS, dense->type);
    if (!size) {
        write_varint(stream, dense->integer == DENSE_SPLAT);
        for (uint32_t i = 0; i < dense->count; i++)
            write_string(stream, dense->items[i]->text);
    } else if (is_bit_packed(element)) {
        write_packed_bits(stream, dense);
    } else if (dense->integer == DENSE_SPLAT) {
        write_varint(stream, size);
        for (uint32_t i = 0; i < dense->count; i++)
            number_to_bytes(dense->items[i], stream_extend(stream, size / dense->count));
    } else {
        bool is_hex = dense->integer == DENSE_HEX;
        write_varint(stream, is_hex ? dense->text.length / 2 : dense->text.length);
        write_deferred(stream, dense->text, is_hex);
    }
    return true;
}

/* ---- Locations */

static void encode_location(struct stream *stream, const struct attr *location)
{
    struct job *job = stream->writer->job;
    switch ((enum location_form)location->integer) {
    case LOCATION_UNKNOWN:
        write_varint(stream, ATTR_CODE_UNKNOWN_LOCATION);
        break;
    case LOCATION_FILE:
        write_varint(stream, location->count == 2 ? ATTR_CODE_FILE_LOCATION : ATTR_CODE_FILE_RANGE_LOCATION);
        write_string_attr(stream, location->text);
        if (location->count != 2)
            write_varint(stream, location->count);
        for (uint32_t i = 0; i < location->count; i++)
            write_varint(stream, (uint64_t)location->ints[i]);
        break;
    case LOCATION_NAME:
        write_varint(stream, ATTR_CODE_NAME_LOCATION);
        write_string_attr(stream, location->text);
        write_attr(stream, location->count ? location->items[0]
                                           : attr_intern(job, &(struct attr){.kind = ATTR_LOCATION,
                                                                             .integer = LOCATION_UNKNOWN}));
        break;
    case LOCATION_CALL_SITE:
        write_varint(stream, ATTR_CODE_CALL_SITE_LOCATION);
        write_attrs(stream, location->items, location->count);
        break;
    case LOCATION_FUSED:
        write_varint(stream,
                     location->items[0] ? ATTR_CODE_FUSED_LOCATION_WITH_METADATA : ATTR_CODE_FUSED_LOCATION);
        write_attr_list(stream, location->items + 1, location->count - 1);
        if (location->items[0])
            write_attr(stream, location->items[0]);
        break;
    }
}

/* ---- Attributes */

static void encode_dictionary(struct stream *stream, const struct attr *dictionary)
{
    write_varint(stream, ATTR_CODE_DICTIONARY);
    write_varint(stream, dictionary->count);
    for (uint32_t i = 0; i < dictionary->count; i++) {
        write_string_attr(stream, dictionary->entries[i].name);
        write_attr(stream, dictionary->entries[i].value);
    }
}

bool encode_attr(struct stream *stream, const struct attr *attr)
{
    struct bytecode_writer *writer = stream->writer;
    switch (attr->kind) {
    case ATTR_UNIT:
        write_varint(stream, ATTR_CODE_UNIT);
        break;
    case ATTR_INTEGER:
    case ATTR_FLOAT:
        encode_number(stream, attr);
        break;
    case ATTR_STRING:
        write_varint(stream, attr->type ? ATTR_CODE_TYPED_STRING : ATTR_CODE_STRING);
        write_string(stream, attr->text);
        if (attr->type)
            write_type(stream, attr->type);
        break;
    case ATTR_TYPE:
        write_code_and_type(stream, ATTR_CODE_TYPE, attr->type);
        break;
    case ATTR_ARRAY:
        write_varint(stream, ATTR_CODE_ARRAY);
        write_attr_list(stream, attr->items, attr->count);
        break;
    case ATTR_DICTIONARY:
        encode_dictionary(stream, attr);
        break;
    case ATTR_SYMBOL:
        write_varint(stream, attr->count ? ATTR_CODE_SYMBOL : ATTR_CODE_FLAT_SYMBOL);
        write_string_attr(stream, attr->text);
        if (attr->count)
            write_attr_list(stream, attr->items, attr->count);
        break;
    case ATTR_DENSE_ARRAY:
        encode_dense_array(stream, attr);
        break;
    case ATTR_DENSE:
        return encode_dense(stream, attr);
    case ATTR_RESOURCE:
        write_code_and_type(stream, ATTR_CODE_RESOURCE, attr->type);
        write_varint(stream, string_table_add(writer->job, &writer->resource_keys, attr->text));
        break;
    case ATTR_SPARSE:
        write_code_and_type(stream, ATTR_CODE_SPARSE, attr->type);
        write_attrs(stream, attr->items, attr->count);
        break;
    case ATTR_LOCATION:
        encode_location(stream, attr);
        break;
    case ATTR_DISTINCT:
        write_varint(stream, ATTR_CODE_DISTINCT);
        write_attr(stream, attr->items[0]);
        break;
    case ATTR_AFFINE_MAP:
    case ATTR_INTEGER_SET:
    case ATTR_STRIDED:
    case ATTR_ENUM:
    case ATTR_OPAQUE:
        return false;
    }
    return true;
}
