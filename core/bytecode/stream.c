/* The writer's primitive encodings. */
#include "core/bytecode/writer.h"

char *stream_extend(struct stream *stream, size_t size)
{
    VEC_RESERVE(&stream->writer->job->arena, &stream->bytes, stream->bytes.count + size);
    stream->bytes.count += (uint32_t)size;
    return stream->bytes.items + stream->bytes.count - size;
}

void write_byte(struct stream *stream, uint8_t byte)
{
    *stream_extend(stream, 1) = (char)byte;
}

void write_bytes(struct stream *stream, struct str bytes)
{
    if (bytes.length)
        memcpy(stream_extend(stream, bytes.length), bytes.data, bytes.length);
}

void write_deferred(struct stream *stream, struct str data, bool is_hex)
{
    VEC_PUSH(&stream->writer->job->arena, &stream->deferred,
             (struct deferred_data){stream->bytes.count, is_hex, data});
    stream->deferred_size += is_hex ? data.length / 2 : data.length;
}

void write_varint(struct stream *stream, uint64_t value)
{
    job_poll(stream->writer->job);
    if (value < 128) {
        write_byte(stream, (uint8_t)(value << 1 | 1));
        return;
    }
    size_t size = (64 - (size_t)__builtin_clzll(value) + 6) / 7;
    if (size > sizeof value) {
        write_byte(stream, 0);
        size = sizeof value;
    } else {
        value = (value << 1 | 1) << (size - 1);
    }
    write_bytes(stream, (struct str){(const char *)&value, size});
}

void write_signed_varint(struct stream *stream, int64_t value)
{
    write_varint(stream, (uint64_t)value << 1 ^ (value < 0 ? UINT64_MAX : 0));
}

void write_flagged_varint(struct stream *stream, uint64_t value, bool flag)
{
    write_varint(stream, value << 1 | flag);
}

void write_padding(struct stream *stream, uint32_t alignment)
{
    size_t size = -stream_get_size(stream) & (alignment - 1);
    memset(stream_extend(stream, size), PADDING_BYTE, size);
}

uint32_t string_table_add(struct job *job, struct string_table *table, struct str text)
{
    const uint32_t *index = str_map_get(&table->indices, text);
    if (index)
        return *index;
    text = arena_copy_str(&job->arena, text);
    *str_map_get_or_insert(&job->arena, &table->indices, text) =
        arena_copy(&job->arena, &table->list.count, sizeof table->list.count);
    VEC_PUSH(&job->arena, &table->list, text);
    return table->list.count - 1;
}

void write_string(struct stream *stream, struct str text)
{
    write_varint(stream, string_table_add(stream->writer->job, &stream->writer->strings, text));
}
