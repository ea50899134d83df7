/* The builtin types. */
#include "core/bytecode/reader.h"
#include "core/text/text.h"

static const struct type *const *read_type_list(struct cursor *cursor, uint32_t *count)
{
    *count = read_count(cursor);
    const struct type **types = ARENA_ARRAY(&cursor->reader->job->scratch, const struct type *, *count);
    for (uint32_t i = 0; i < *count; i++)
        types[i] = read_type(cursor);
    return types;
}

static void read_shape(struct cursor *cursor, struct type *key)
{
    key->rank = read_count(cursor);
    int64_t *shape = ARENA_ARRAY(&cursor->reader->job->scratch, int64_t, key->rank);
    for (uint32_t i = 0; i < key->rank; i++)
        if ((shape[i] = read_signed_varint(cursor)) < 0 && shape[i] != DYNAMIC)
            reject_bytecode(cursor, "expected a size of 0 or more, found %lld", (long long)shape[i]);
    key->shape = shape;
}

static bool is_layout(const struct attr *attr)
{
    return attr->kind == ATTR_AFFINE_MAP || attr->kind == ATTR_STRIDED;
}

static void read_memref(struct cursor *cursor, enum type_code code, struct type *key)
{
    struct job *job = cursor->reader->job;
    key->kind = TYPE_MEMREF;
    key->unranked = code >= TYPE_CODE_UNRANKED_MEMREF;
    if (code == TYPE_CODE_MEMREF_WITH_SPACE || code == TYPE_CODE_UNRANKED_MEMREF_WITH_SPACE)
        key->space = read_attr(cursor);
    if (key->space && is_layout(key->space))
        reject_bytecode(cursor, "expected a memory space, found '%.80s'", attr_to_text(job, key->space));
    if (!key->unranked)
        read_shape(cursor, key);
    key->element = read_type(cursor);
    key->layout = key->unranked ? nullptr : read_attr(cursor);
    if (key->layout && !is_layout(key->layout) && key->layout->kind != ATTR_OPAQUE)
        reject_bytecode(cursor, "expected a layout, found '%.80s'", attr_to_text(job, key->layout));
}

static void read_tensor(struct cursor *cursor, enum type_code code, struct type *key)
{
    key->kind = TYPE_TENSOR;
    key->unranked = code == TYPE_CODE_UNRANKED_TENSOR;
    if (code == TYPE_CODE_TENSOR_WITH_ENCODING)
        key->encoding = read_attr(cursor);
    if (!key->unranked)
        read_shape(cursor, key);
    key->element = read_type(cursor);
}

static void read_vector(struct cursor *cursor, bool is_scalable, struct type *key)
{
    key->kind = TYPE_VECTOR;
    struct str flags = is_scalable ? read_blob(cursor) : (struct str){};
    read_shape(cursor, key);
    if (is_scalable && flags.length != key->rank)
        reject_bytecode(cursor, "expected %u scalable flags, found %zu", key->rank, flags.length);
    bool *scalable = ARENA_ARRAY(&cursor->reader->job->scratch, bool, key->rank);
    for (size_t i = 0; i < flags.length; i++)
        scalable[i] = flags.data[i];
    key->scalable = scalable;
    key->element = read_type(cursor);
}

static void read_integer_type(struct cursor *cursor, struct type *key)
{
    static const enum signedness signedness[] = {SIGNLESS, SIGNED, UNSIGNED};
    uint64_t fields = read_varint(cursor);
    key->kind = TYPE_INTEGER;
    key->width = check_index(cursor, fields >> 2, 1 << 24, "an integer width");
    key->signedness = signedness[check_index(cursor, fields & 3, COUNT_OF(signedness), "a signedness")];
}

static const void *decode_type(struct cursor *cursor, const struct table_entry *entry)
{
    struct job *job = cursor->reader->job;
    if (entry->is_text)
        return require_parsed(cursor, text_parse_type(job, str_from_text(entry->bytes.data), 0));
    struct type key = {};
    enum type_code code = read_index(cursor, TYPE_CODE_COUNT, "a type code");
    switch (code) {
    case TYPE_CODE_INDEX:
        return type_get_index(job);
    case TYPE_CODE_INTEGER:
        read_integer_type(cursor, &key);
        break;
    case TYPE_CODE_NONE:
        key.kind = TYPE_NONE;
        break;
    case TYPE_CODE_FUNCTION:
    case TYPE_CODE_TUPLE:
        key.kind = code == TYPE_CODE_TUPLE ? TYPE_TUPLE : TYPE_FUNCTION;
        key.inputs = read_type_list(cursor, &key.input_count);
        key.results = code == TYPE_CODE_TUPLE ? nullptr : read_type_list(cursor, &key.result_count);
        break;
    case TYPE_CODE_COMPLEX:
        key.kind = TYPE_COMPLEX;
        key.element = read_type(cursor);
        break;
    case TYPE_CODE_MEMREF:
    case TYPE_CODE_MEMREF_WITH_SPACE:
    case TYPE_CODE_UNRANKED_MEMREF:
    case TYPE_CODE_UNRANKED_MEMREF_WITH_SPACE:
        read_memref(cursor, code, &key);
        break;
    case TYPE_CODE_TENSOR:
    case TYPE_CODE_TENSOR_WITH_ENCODING:
    case TYPE_CODE_UNRANKED_TENSOR:
        read_tensor(cursor, code, &key);
        break;
    case TYPE_CODE_VECTOR:
    case TYPE_CODE_SCALABLE_VECTOR:
        read_vector(cursor, code == TYPE_CODE_SCALABLE_VECTOR, &key);
        break;
    default:
        return type_get_float(job, encoded_float_kinds[code - TYPE_CODE_FIRST_FLOAT]);
    }
    const struct type *type = type_intern(job, &key);
    /* The text parser has the rules for element types, ranks, layouts and memory spaces. */
    if (key.element)
        require_parsed(cursor, text_parse_type(job, str_from_text(type_to_text(job, type)), 0));
    return type;
}

const struct type *resolve_type(const struct cursor *cursor, uint64_t index)
{
    return resolve_entry(cursor, &cursor->reader->types, index, decode_type);
}

const struct type *read_type(struct cursor *cursor)
{
    struct cursor start = *cursor;
    return resolve_type(&start, read_varint(cursor));
}
