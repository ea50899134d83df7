#include "core/ir/dense.h"

#include "core/ir/job.h"
#include "core/support/hex.h"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are copied to and from their stored bytes");

size_t dense_get_element_size(const struct type *element)
{
    switch (element->kind) {
    case TYPE_INTEGER:
    case TYPE_INDEX:
    case TYPE_FLOAT:
        return element->width ? (element->width + 7) / 8 : 1;
    case TYPE_COMPLEX:
        return 2 * dense_get_element_size(element->element);
    default:
        return 0;
    }
}

static uint64_t load_low_word(const struct type *type, const void *bytes)
{
    uint64_t word = 0;
    memcpy(&word, bytes, type->width < 64 ? dense_get_element_size(type) : sizeof word);
    return type->width < 64 ? word & (((uint64_t)1 << type->width) - 1) : word;
}

int64_t word_from_bytes(const struct type *type, const void *bytes)
{
    uint64_t word = load_low_word(type, bytes);
    bool extends = type->signedness == SIGNED || (type->signedness == SIGNLESS && type->width > 1);
    if (!extends || type->kind == TYPE_FLOAT || type->width >= 64 || !type->width)
        return (int64_t)word;
    uint64_t sign = (uint64_t)1 << (type->width - 1);
    return (int64_t)((word ^ sign) - sign);
}

const struct attr *number_from_bytes(struct job *job, const struct type *type, const void *bytes)
{
    struct attr key = {.kind = type->kind == TYPE_FLOAT ? ATTR_FLOAT : ATTR_INTEGER,
                       .type = type,
                       .integer = word_from_bytes(type, bytes)};
    if (type->width > 64) {
        size_t size = dense_get_element_size(type);
        uint8_t *copy = arena_copy(&job->scratch, bytes, size);
        copy[size - 1] &= 0xff >> (8 * size - type->width);
        key.text = (struct str){(const char *)copy, size};
    }
    return attr_intern(job, &key);
}

void number_to_bytes(const struct attr *number, void *bytes)
{
    uint64_t word = load_low_word(number->type, &number->integer);
    memcpy(bytes, number->type->width > 64 ? (const void *)number->text.data : &word,
           dense_get_element_size(number->type));
}

void dense_read_bytes(const struct attr *dense, size_t offset, size_t size, void *bytes)
{
    assert(dense->integer == DENSE_HEX || dense->integer == DENSE_BYTES);
    assert((offset + size) * (dense->integer == DENSE_HEX ? 2 : 1) <= dense->text.length);
    if (dense->integer == DENSE_HEX)
        hex_decode(dense->text.data + 2 * offset, size, bytes);
    else
        memcpy(bytes, dense->text.data + offset, size);
}

/* Decodes one number, or the two parts of a complex number. Returns the part count. */
static uint32_t decode_element_parts(struct job *job, const struct type *element, const char *bytes,
                                     const struct attr *parts[2])
{
    if (element->kind != TYPE_COMPLEX) {
        parts[0] = number_from_bytes(job, element, bytes);
        return 1;
    }
    parts[0] = number_from_bytes(job, element->element, bytes);
    parts[1] = number_from_bytes(job, element->element, bytes + dense_get_element_size(element->element));
    return 2;
}

const struct attr *dense_get_element(struct job *job, const struct attr *dense, int64_t index)
{
    if (dense->integer == DENSE_STRINGS)
        return dense->items[index];
    if (dense->integer == DENSE_SPLAT)
        return dense->count == 1 ? dense->items[0] : attr_get_array(job, dense->items, 2);
    size_t size = dense_get_element_size(dense->type->element);
    char *bytes = arena_allocate_uninitialized(&job->scratch, size);
    dense_read_bytes(dense, (size_t)index * size, size, bytes);
    const struct attr *parts[2];
    return decode_element_parts(job, dense->type->element, bytes, parts) == 1 ? parts[0]
                                                                              : attr_get_array(job, parts, 2);
}

int64_t dense_get_integer(const struct attr *dense, int64_t index)
{
    if (dense->integer == DENSE_SPLAT)
        return dense->items[0]->integer;
    uint64_t word = 0;
    size_t size = dense_get_element_size(dense->type->element);
    dense_read_bytes(dense, (size_t)index * size, size < sizeof word ? size : sizeof word, &word);
    return word_from_bytes(dense->type->element, &word);
}

bool bytes_are_periodic(struct str bytes, size_t period)
{
    return bytes.length >= period && memcmp(bytes.data, bytes.data + period, bytes.length - period) == 0;
}

const struct attr *attr_get_dense_from_bytes(struct job *job, const struct type *shaped, struct str bytes)
{
    const struct attr *parts[2];
    struct attr key = {.kind = ATTR_DENSE, .type = shaped};
    if (bytes_are_periodic(bytes, dense_get_element_size(shaped->element))) {
        key.integer = DENSE_SPLAT;
        key.count = decode_element_parts(job, shaped->element, bytes.data, parts);
        key.items = parts;
    } else {
        key.integer = DENSE_BYTES;
        key.text = bytes;
    }
    return attr_intern(job, &key);
}

static const struct attr *intern_dense_strings(struct job *job, const struct type *shaped,
                                               const struct attr *const *strings, size_t count)
{
    if (bytes_are_periodic((struct str){(const char *)strings, count * sizeof *strings}, sizeof *strings))
        return attr_get_splat(job, shaped, strings[0]);
    struct attr key = {.kind = ATTR_DENSE,
                       .type = shaped,
                       .integer = DENSE_STRINGS,
                       .items = strings,
                       .count = (uint32_t)count};
    return attr_intern(job, &key);
}

const struct attr *attr_get_dense(struct job *job, const struct type *shaped,
                                  const struct attr *const *elements)
{
    size_t count = (size_t)type_get_element_count(shaped), size = dense_get_element_size(shaped->element);
    if (!size)
        return intern_dense_strings(job, shaped, elements, count);
    char *bytes = arena_allocate_uninitialized(&job->scratch, get_array_size(count, size));
    for (size_t i = 0; i < count; i++) {
        bool has_parts = elements[i]->kind == ATTR_ARRAY;
        number_to_bytes(has_parts ? elements[i]->items[0] : elements[i], bytes + i * size);
        if (has_parts)
            number_to_bytes(elements[i]->items[1], bytes + i * size + size / 2);
    }
    return attr_get_dense_from_bytes(job, shaped, (struct str){bytes, count * size});
}

const struct attr *attr_get_dense_integers(struct job *job, const struct type *shaped, const int64_t *values)
{
    size_t count = (size_t)type_get_element_count(shaped);
    const struct attr **elements = ARENA_ARRAY(&job->scratch, const struct attr *, count);
    for (size_t i = 0; i < count; i++)
        elements[i] = attr_get_integer(job, shaped->element, values[i]);
    return attr_get_dense(job, shaped, elements);
}
