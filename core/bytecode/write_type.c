/* The builtin types. */
#include "core/bytecode/writer.h"

static void write_type_list(struct stream *stream, const struct type *const *types, uint32_t count)
{
    write_varint(stream, count);
    for (uint32_t i = 0; i < count; i++)
        write_type(stream, types[i]);
}

static enum type_code get_shaped_type_code(const struct type *type)
{
    if (type->kind == TYPE_VECTOR)
        return type->scalable ? TYPE_CODE_SCALABLE_VECTOR : TYPE_CODE_VECTOR;
    if (type->kind == TYPE_MEMREF && type->unranked)
        return type->space ? TYPE_CODE_UNRANKED_MEMREF_WITH_SPACE : TYPE_CODE_UNRANKED_MEMREF;
    if (type->kind == TYPE_MEMREF)
        return type->space ? TYPE_CODE_MEMREF_WITH_SPACE : TYPE_CODE_MEMREF;
    if (type->unranked)
        return TYPE_CODE_UNRANKED_TENSOR;
    return type->encoding ? TYPE_CODE_TENSOR_WITH_ENCODING : TYPE_CODE_TENSOR;
}

static void encode_shaped_type(struct stream *stream, const struct type *type)
{
    struct job *job = stream->writer->job;
    write_varint(stream, get_shaped_type_code(type));
    if (type->space || type->encoding)
        write_attr(stream, type->space ? type->space : type->encoding);
    if (type->scalable) {
        write_varint(stream, type->rank);
        write_bytes(stream, (struct str){(const char *)type->scalable, type->rank});
    }
    if (!type->unranked)
        write_varint(stream, type->rank);
    for (uint32_t i = 0; i < type->rank; i++)
        write_signed_varint(stream, type->shape[i]);
    write_type(stream, type->element);
    if (type_is_memref(type) && !type->unranked)
        write_attr(stream, type->layout ? type->layout
                                        : attr_get_affine_map(job, affine_map_get_identity(job, type->rank)));
}

static bool encode_float_type(struct stream *stream, const struct type *type)
{
    for (size_t i = 0; i < COUNT_OF(encoded_float_kinds); i++) {
        if (encoded_float_kinds[i] == type->float_kind) {
            write_varint(stream, TYPE_CODE_FIRST_FLOAT + i);
            return true;
        }
    }
    return false;
}

bool encode_type(struct stream *stream, const struct type *type)
{
    switch (type->kind) {
    case TYPE_INTEGER:
        write_varint(stream, TYPE_CODE_INTEGER);
        write_varint(stream, (uint64_t)type->width << 2 | type->signedness);
        break;
    case TYPE_INDEX:
        write_varint(stream, TYPE_CODE_INDEX);
        break;
    case TYPE_FLOAT:
        return encode_float_type(stream, type);
    case TYPE_NONE:
        write_varint(stream, TYPE_CODE_NONE);
        break;
    case TYPE_COMPLEX:
        write_varint(stream, TYPE_CODE_COMPLEX);
        write_type(stream, type->element);
        break;
    case TYPE_TUPLE:
    case TYPE_FUNCTION:
        write_varint(stream, type->kind == TYPE_TUPLE ? TYPE_CODE_TUPLE : TYPE_CODE_FUNCTION);
        write_type_list(stream, type->inputs, type->input_count);
        if (type->kind == TYPE_FUNCTION)
            write_type_list(stream, type->results, type->result_count);
        break;
    case TYPE_VECTOR:
    case TYPE_TENSOR:
    case TYPE_MEMREF:
        encode_shaped_type(stream, type);
        break;
    case TYPE_OPAQUE:
        return false;
    }
    return true;
}
