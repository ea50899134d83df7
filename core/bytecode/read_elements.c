/* Numbers, and the attributes that contain elements. */
#include "core/bytecode/reader.h"
#include "core/ir/dense.h"
#include "core/text/text.h"

#include <inttypes.h>

[[noreturn]] static void reject_type(const struct cursor *cursor, const char *expected,
                                     const struct type *type)
{
    reject_bytecode(cursor, "expected %s, found '%.80s'", expected, type_to_text(cursor->reader->job, type));
}

/* Up to 8 bits take a byte, up to 64 a signed varint, and more a list of those without leading zeros. */
const struct attr *read_number(struct cursor *cursor, bool is_float)
{
    struct job *job = cursor->reader->job;
    const struct type *type = read_type(cursor);
    if (!type_matches(type,
                      TYPES_IN_SCALAR | (is_float ? TYPES_OF_FLOAT : TYPES_OF_INTEGER | TYPES_OF_INDEX)))
        reject_type(cursor, is_float ? "a float type" : "an integer or index type", type);
    uint32_t capacity = type->width > 64 ? (type->width + 63) / 64 : 1;
    int64_t *words = ARENA_ARRAY(&job->scratch, int64_t, capacity);
    uint32_t count = type->width > 64 ? read_index(cursor, capacity + 1, "a word count") : 1;
    for (uint32_t i = 0; i < count; i++)
        words[i] = type->width <= 8 ? read_byte(cursor) : read_signed_varint(cursor);
    return number_from_bytes(job, type, words);
}

static void check_data_size(const struct cursor *cursor, struct str bytes, uint64_t expected)
{
    if (bytes.length != expected)
        reject_bytecode(cursor, "expected %" PRIu64 " bytes of elements, found %zu", expected, bytes.length);
}

const struct attr *read_dense_array(struct cursor *cursor)
{
    struct job *job = cursor->reader->job;
    const struct type *element = read_type(cursor);
    if (!element->width || (element->width % 8 && element->width != 1))
        reject_type(cursor, "i1, or an integer or float type of whole bytes", element);
    uint32_t count = read_count(cursor);
    struct str bytes = read_blob(cursor);
    size_t size = dense_get_element_size(element);
    check_data_size(cursor, bytes, count * size);
    int64_t *ints = ARENA_ARRAY(&job->scratch, int64_t, count);
    for (uint32_t i = 0; i < count; i++)
        ints[i] = word_from_bytes(element, bytes.data + i * size);
    return attr_intern(job, &(struct attr){.kind = ATTR_DENSE_ARRAY,
                                           .type = element,
                                           .ints = ints,
                                           .count = count,
                                           .text = element->width > 64 ? bytes : (struct str){}});
}

static const struct type *read_static_type(struct cursor *cursor)
{
    const struct type *type = read_type(cursor);
    if (!type_is_shaped(type) || !type_has_static_shape(type))
        reject_type(cursor, "a shaped type with a static shape", type);
    return type;
}

static const struct attr *unpack_bits(const struct cursor *cursor, const struct type *type, struct str bits)
{
    struct job *job = cursor->reader->job;
    if (str_equal(bits, (struct str){"\0", 1}) || str_equal_text(bits, "\xff"))
        return attr_get_splat(job, type, attr_get_integer(job, type->element, *bits.data != 0));
    uint64_t count = (uint64_t)type_get_element_count(type);
    check_data_size(cursor, bits, (count + 7) / 8);
    char *bytes = arena_allocate_uninitialized(&job->scratch, count);
    for (size_t i = 0; i < count; i++)
        bytes[i] = (char)((uint8_t)bits.data[i / 8] >> i % 8 & 1);
    return attr_get_dense_from_bytes(job, type, (struct str){bytes, count});
}

const struct attr *read_dense_numbers(struct cursor *cursor)
{
    struct job *job = cursor->reader->job;
    const struct type *type = read_static_type(cursor);
    size_t size = dense_get_element_size(type->element);
    if (!size)
        reject_type(cursor, "a number type for the elements", type->element);
    struct str bytes = read_blob(cursor);
    if (is_bit_packed(type->element))
        return unpack_bits(cursor, type, bytes);
    if (type->element->kind == TYPE_INTEGER && !type->element->width && type_get_element_count(type))
        return attr_get_splat(job, type, attr_get_integer(job, type->element, 0));
    if (bytes.length != size)
        check_data_size(cursor, bytes, get_array_size((size_t)type_get_element_count(type), size));
    return attr_get_dense_from_bytes(job, type, bytes);
}

const struct attr *read_dense_strings(struct cursor *cursor)
{
    struct job *job = cursor->reader->job;
    const struct type *type = read_static_type(cursor);
    if (dense_get_element_size(type->element))
        reject_type(cursor, "a dialect's type for string elements", type->element);
    if (read_varint(cursor))
        return attr_get_splat(job, type, attr_get_string(job, read_string(cursor)));
    uint32_t count = check_count(cursor, (uint64_t)type_get_element_count(type));
    const struct attr **strings = ARENA_ARRAY(&job->scratch, const struct attr *, count);
    for (uint32_t i = 0; i < count; i++)
        strings[i] = attr_get_string(job, read_string(cursor));
    return attr_get_dense(job, type, strings);
}

const struct attr *read_dense_resource(struct cursor *cursor)
{
    struct bytecode_reader *reader = cursor->reader;
    const struct type *type = read_type(cursor);
    if (!type_is_shaped(type))
        reject_type(cursor, "a shaped type", type);
    struct str key =
        reader->resource_keys.items[read_index(cursor, reader->resource_keys.count, "a resource index")];
    reader->expanded_size += key.length;
    return attr_intern(reader->job, &(struct attr){.kind = ATTR_RESOURCE, .type = type, .text = key});
}

const struct attr *read_sparse(struct cursor *cursor)
{
    struct job *job = cursor->reader->job;
    const struct type *type = read_static_type(cursor);
    const struct attr *parts[2];
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        parts[i] = read_attr_of_kind(cursor, ATTR_DENSE, "dense elements");
    const struct type *indices = parts[0]->type, *values = parts[1]->type;
    if (values->rank != 1 || values->element != type->element ||
        (!type->rank && values->shape[0] > MAX_LISTED_ELEMENT_COUNT))
        reject_type(cursor, "a list of the sparse type's elements", values);
    if (indices->element != type_get_integer(job, 64) || !indices->rank ||
        indices->shape[0] != values->shape[0])
        reject_type(cursor, "i64 indices for each sparse value", indices);
    /* The text parser checks that the indices are in bounds. */
    const struct attr *sparse =
        attr_intern(job, &(struct attr){.kind = ATTR_SPARSE, .type = type, .items = parts, .count = 2});
    return require_parsed(cursor, text_parse_attr(job, str_from_text(attr_to_text(job, sparse)), 0));
}
