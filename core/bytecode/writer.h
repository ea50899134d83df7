/* The writer's state and its primitives. Strings, attributes, types and op names get their index on first
 * use. All memory is in the job's arena, since scratch memory is released between ops. */
#ifndef BUFD_BYTECODE_WRITER_H
#define BUFD_BYTECODE_WRITER_H

#include "core/bytecode/encoding.h"
#include "core/bytecode/property_layouts.h"

/* Data that is copied or decoded only when its stream is appended to the output. */
struct deferred_data {
    uint32_t offset; /* in `bytes` */
    bool is_hex;
    struct str data;
};

/* The contents of a section. */
struct stream {
    struct bytecode_writer *writer;
    VEC(char) bytes;
    VEC(struct deferred_data) deferred;
    size_t deferred_size;
};

/* Distinct strings, in the order of their indices. */
struct string_table {
    VEC(struct str) list;
    struct str_map indices;
};

/* The attributes or the types. */
struct entry_table {
    VEC(const void *) list;
    index_vec indices; /* by id; each plus 1 */
    uint32_t written_count;
    struct stream data, sizes;
};

struct bytecode_writer {
    struct job *job;
    uint32_t version;
    struct string_table strings, dialects, properties, resource_keys;
    struct entry_table attrs, types;
    struct map op_names_by_def;
    struct stream op_names, ir, property_entry;
    index_vec value_indices, block_indices; /* by id */
};

/* ---- stream.c */

static inline size_t stream_get_size(const struct stream *stream)
{
    return stream->bytes.count + stream->deferred_size;
}

/* Returns `size` uninitialized bytes at the end of `stream`. */
char *stream_extend(struct stream *stream, size_t size);
void write_byte(struct stream *stream, uint8_t byte);
void write_bytes(struct stream *stream, struct str bytes);
/* `data` must outlive the writer. If `is_hex`, it contains two digits for each byte. */
void write_deferred(struct stream *stream, struct str data, bool is_hex);
void write_varint(struct stream *stream, uint64_t value);
void write_signed_varint(struct stream *stream, int64_t value);
void write_flagged_varint(struct stream *stream, uint64_t value, bool flag);
/* Pads the size of `stream` to a multiple of `alignment`. */
void write_padding(struct stream *stream, uint32_t alignment);
/* Returns the index of `text`, and adds a copy of it to `table` if it is new. */
uint32_t string_table_add(struct job *job, struct string_table *table, struct str text);
void write_string(struct stream *stream, struct str text);

/* ---- write_entries.c */

uint32_t get_attr_index(struct bytecode_writer *writer, const struct attr *attr);
uint32_t get_type_index(struct bytecode_writer *writer, const struct type *type);
void write_attr(struct stream *stream, const struct attr *attr);
void write_type(struct stream *stream, const struct type *type);
/* Encodes the attributes and types that have an index, and those that they refer to. */
void write_entries(struct bytecode_writer *writer);

/* ---- write_attr.c and write_type.c. These return false and write nothing if the item has no code. */

bool encode_attr(struct stream *stream, const struct attr *attr);
bool encode_type(struct stream *stream, const struct type *type);

/* ---- write_ops.c. Fills `writer->ir` and `writer->op_names`. */

void write_ir_section(struct bytecode_writer *writer, struct op *module);

#endif
