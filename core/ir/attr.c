#include "core/ir/attr.h"

#include "core/ir/job.h"
#include "core/ir/named_attrs.h"

#include <stdlib.h>

static bool has_items(const struct attr *attr)
{
    switch (attr->kind) {
    case ATTR_ARRAY:
    case ATTR_SYMBOL:
    case ATTR_DENSE:
    case ATTR_SPARSE:
    case ATTR_DISTINCT:
        return true;
    case ATTR_LOCATION:
        return attr->integer != LOCATION_FILE;
    default:
        return false;
    }
}

static bool has_pointer(const struct attr *attr)
{
    return attr->kind == ATTR_AFFINE_MAP || attr->kind == ATTR_INTEGER_SET || attr->kind == ATTR_ENUM;
}

/* Items are interned pointers and ints have no padding, so both kinds of array compare bytewise. */
static size_t get_payload_size(const struct attr *attr)
{
    size_t element_size = attr->kind == ATTR_DICTIONARY ? sizeof *attr->entries
                          : has_items(attr)             ? sizeof *attr->items
                                                        : sizeof *attr->ints;
    return attr->count * element_size;
}

/* Bytecode stores each constant once, so the address identifies a large one, and its bytes stay unread. */
static bool is_identified_by_address(const struct job *job, const struct attr *key)
{
    constexpr size_t MIN_SIZE = 4096;
    return key->text.length >= MIN_SIZE && key->kind == ATTR_DENSE && job->source.is_bytecode &&
           str_is_view_of(key->text, job->source.text);
}

static uint64_t hash_attr(const struct job *job, const struct attr *key)
{
    uint64_t hash = hash_word(hash_word(key->kind, (uint64_t)key->integer), (uintptr_t)key->type);
    if (key->text.length)
        hash = is_identified_by_address(job, key) ? hash_pointer(hash, key->text.data)
                                                  : hash_bytes(hash, key->text.data, key->text.length);
    if (has_pointer(key))
        return hash_pointer(hash, key->map);
    if (key->kind != ATTR_DICTIONARY)
        return key->count ? hash_bytes(hash, key->ints, get_payload_size(key)) : hash;
    for (uint32_t i = 0; i < key->count; i++) {
        const struct named_attr *entry = &key->entries[i];
        hash = hash_pointer(hash_bytes(hash, entry->name.data, entry->name.length), entry->value);
    }
    return hash;
}

static bool attr_equals(const void *item, const void *key)
{
    const struct attr *a = item, *b = key;
    if (a->kind != b->kind || a->type != b->type || a->integer != b->integer || a->count != b->count ||
        !str_equal(a->text, b->text))
        return false;
    if (has_pointer(a))
        return a->map == b->map;
    if (a->kind != ATTR_DICTIONARY)
        return a->count == 0 || memcmp(a->ints, b->ints, get_payload_size(a)) == 0;
    for (uint32_t i = 0; i < a->count; i++)
        if (a->entries[i].value != b->entries[i].value || !str_equal(a->entries[i].name, b->entries[i].name))
            return false;
    return true;
}

static uint32_t compute_attr_depth(const struct attr *attr)
{
    uint32_t depth = attr->type ? attr->type->depth + 1 : 0;
    bool nests = attr->kind == ATTR_DICTIONARY || has_items(attr);
    for (uint32_t i = 0; nests && i < attr->count; i++) {
        const struct attr *inner = attr->kind == ATTR_DICTIONARY ? attr->entries[i].value : attr->items[i];
        if (inner && inner->depth >= depth)
            depth = inner->depth + 1;
    }
    return depth;
}

/* Appends the prefix sums that get_segment_start() reads. Most i32 arrays are segment sizes, and a switch may
 * have 100,000 segments. */
static const int64_t *copy_with_prefix_sums(struct job *job, const struct attr *key)
{
    int64_t *ints = arena_allocate_uninitialized(&job->arena, 2 * get_payload_size(key)), total = 0;
    for (uint32_t i = 0; i < key->count; i++) {
        ints[i] = key->ints[i];
        ints[key->count + i] = total;
        total += ints[i];
    }
    return ints;
}

/* Passes compare names often. As views, they would keep pages throughout the source resident. */
static bool is_name(const struct attr *key)
{
    constexpr size_t MAX_NAME_LENGTH = 256;
    return (key->kind == ATTR_STRING || key->kind == ATTR_SYMBOL) && key->text.length <= MAX_NAME_LENGTH;
}

const struct attr *attr_intern(struct job *job, const struct attr *key)
{
    uint64_t hash = hash_attr(job, key);
    const struct attr *interned = set_find(&job->attrs, hash, attr_equals, key);
    if (interned)
        return interned;

    struct attr *attr = arena_copy(&job->arena, key, sizeof *key);
    if (key->kind == ATTR_DENSE_ARRAY && key->type->width == 32)
        attr->ints = copy_with_prefix_sums(job, key);
    else if (!has_pointer(key))
        attr->ints = arena_copy(&job->arena, key->ints, get_payload_size(key));
    if (!key->text.length)
        attr->text = str_from_text("");
    else if (is_name(key) || !str_is_view_of(key->text, job->source.text))
        attr->text = arena_copy_str(&job->arena, key->text);
    attr->depth = compute_attr_depth(attr);
    attr->id = job->attrs.by_hash.count;
    set_add(&job->arena, &job->attrs, hash, attr);
    return attr;
}

const struct attr *attr_get_unit(struct job *job)
{
    return attr_intern(job, &(struct attr){.kind = ATTR_UNIT});
}

const struct attr *attr_get_bool(struct job *job, bool value)
{
    return attr_get_integer(job, type_get_bool(job), value);
}

/* The bytes of an integer wider than 64 bits, extended from `value`. */
static struct str extend_to_wide_bytes(struct job *job, const struct type *type, int64_t value)
{
    size_t size = (type->width + 7) / 8;
    unsigned char *bytes = arena_allocate_uninitialized(&job->scratch, size);
    for (size_t i = 0; i < size; i++)
        bytes[i] = i < 8 ? (unsigned char)((uint64_t)value >> (8 * i)) : value < 0 ? 0xff : 0;
    if (type->width % 8)
        bytes[size - 1] &= (1U << type->width % 8) - 1;
    return (struct str){(const char *)bytes, size};
}

const struct attr *attr_get_integer(struct job *job, const struct type *type, int64_t value)
{
    struct attr key = {.kind = ATTR_INTEGER, .type = type, .integer = value};
    if (type->width > 64) {
        key.text = extend_to_wide_bytes(job, type, value);
    } else if (type->width < 64) {
        uint64_t mask = ((uint64_t)1 << type->width) - 1, bits = (uint64_t)value & mask;
        bool extends = type->signedness == SIGNED || (type->signedness == SIGNLESS && type->width > 1);
        key.integer = (int64_t)(extends && bits > mask / 2 ? bits | ~mask : bits);
    }
    return attr_intern(job, &key);
}

const struct attr *attr_get_index(struct job *job, int64_t value)
{
    return attr_get_integer(job, type_get_index(job), value);
}

const struct attr *attr_get_i64(struct job *job, int64_t value)
{
    return attr_get_integer(job, type_get_integer(job, 64), value);
}

const struct attr *attr_get_string(struct job *job, struct str text)
{
    return attr_intern(job, &(struct attr){.kind = ATTR_STRING, .text = text});
}

const struct attr *attr_get_type_attr(struct job *job, const struct type *type)
{
    return attr_intern(job, &(struct attr){.kind = ATTR_TYPE, .type = type});
}

const struct attr *attr_get_array(struct job *job, const struct attr *const *items, uint32_t count)
{
    return attr_intern(job, &(struct attr){.kind = ATTR_ARRAY, .items = items, .count = count});
}

const struct attr *attr_get_dictionary(struct job *job, struct named_attr *entries, uint32_t count)
{
    named_attrs_sort(entries, count);
    return attr_intern(job, &(struct attr){.kind = ATTR_DICTIONARY, .entries = entries, .count = count});
}

const struct attr *attr_get_symbol_ref(struct job *job, struct str name)
{
    return attr_intern(job, &(struct attr){.kind = ATTR_SYMBOL, .text = name});
}

const struct attr *attr_get_int_array(struct job *job, uint32_t width, const int64_t *values, uint32_t count)
{
    struct attr key = {
        .kind = ATTR_DENSE_ARRAY, .type = type_get_integer(job, width), .ints = values, .count = count};
    return attr_intern(job, &key);
}

const struct attr *attr_get_affine_map(struct job *job, const struct affine_map *map)
{
    return attr_intern(
        job, &(struct attr){.kind = map->is_equality ? ATTR_INTEGER_SET : ATTR_AFFINE_MAP, .map = map});
}

const struct attr *attr_get_strided(struct job *job, const int64_t *strides, uint32_t rank, int64_t offset)
{
    return attr_intern(
        job, &(struct attr){.kind = ATTR_STRIDED, .ints = strides, .count = rank, .integer = offset});
}

const struct attr *attr_get_enum(struct job *job, const struct enum_def *enumeration, uint64_t value)
{
    if (!enumeration->name)
        return attr_get_integer(job, type_get_integer(job, enumeration->is_i32 ? 32 : 64), (int64_t)value);
    return attr_intern(
        job, &(struct attr){.kind = ATTR_ENUM, .enumeration = enumeration, .integer = (int64_t)value});
}

const struct attr *attr_get_splat(struct job *job, const struct type *shaped, const struct attr *element)
{
    struct attr key = {
        .kind = ATTR_DENSE, .type = shaped, .integer = DENSE_SPLAT, .items = &element, .count = 1};
    return attr_intern(job, &key);
}

const struct attr *attr_get_splat_value(const struct attr *attr)
{
    return attr->kind == ATTR_DENSE && attr->integer == DENSE_SPLAT && attr->count == 1 ? attr->items[0]
                                                                                        : nullptr;
}

static int compare_names(const void *a, const void *b)
{
    return str_compare(((const struct named_attr *)a)->name, ((const struct named_attr *)b)->name);
}

void named_attrs_sort(struct named_attr *entries, uint32_t count)
{
    constexpr uint32_t MAX_INSERTION_SORT_COUNT = 8;
    for (uint32_t sorted = 1; sorted < count; sorted++) {
        for (uint32_t i = sorted; i && compare_names(&entries[i - 1], &entries[i]) > 0; i--) {
            if (count > MAX_INSERTION_SORT_COUNT) {
                qsort(entries, count, sizeof *entries, compare_names);
                return;
            }
            struct named_attr moved = entries[i];
            entries[i] = entries[i - 1];
            entries[i - 1] = moved;
        }
    }
}

uint32_t named_attrs_set_entry(const struct named_attr *entries, uint32_t count, struct named_attr changed,
                               struct named_attr *result)
{
    uint32_t index = 0, kept = 0;
    for (; index < count && str_compare(entries[index].name, changed.name) < 0; index++)
        result[kept++] = entries[index];
    index += index < count && str_equal(entries[index].name, changed.name);
    if (changed.value)
        result[kept++] = changed;
    for (; index < count; index++)
        result[kept++] = entries[index];
    return kept;
}

const struct attr *dictionary_get(const struct attr *dictionary, const char *name)
{
    return dictionary ? named_attrs_get(dictionary->entries, dictionary->count, str_from_text(name))
                      : nullptr;
}

const struct attr *dictionary_set_entry(struct job *job, const struct attr *dictionary, const char *name,
                                        const struct attr *value)
{
    uint32_t count = dictionary ? dictionary->count : 0;
    struct named_attr *entries = ARENA_ARRAY(&job->scratch, struct named_attr, count + 1);
    struct named_attr changed = {str_from_text(name), value};
    count = named_attrs_set_entry(dictionary ? dictionary->entries : nullptr, count, changed, entries);
    return attr_get_dictionary(job, entries, count);
}
