/* The reader's state and its primitives. Every read is bounds-checked, and errors unwind to
 * bytecode_read_module(). */
#ifndef BUFD_BYTECODE_READER_H
#define BUFD_BYTECODE_READER_H

#include "core/bytecode/encoding.h"
#include "core/bytecode/property_layouts.h"

/* The unread part of a section or of an entry in it. */
struct cursor {
    struct bytecode_reader *reader;
    const char *next, *end;
    const char *name; /* of the range, for errors */
};

/* An attribute or a type, which is decoded on its first use. */
struct table_entry {
    struct str bytes;
    const void *item;
    uint64_t expanded_size; /* in bytes, with the entries that it refers to */
    uint32_t dialect_index;
    bool is_text, is_being_decoded;
};

struct op_name_entry {
    struct str dialect, name;
    const struct op_def *def; /* null until its first use */
    property_vec layout;
    const char *properties_name; /* for errors */
    bool was_registered;         /* in the producer, which then used the op's own encoding of properties */
};

/* A value, or the operands that use it before its definition. */
struct value_slot {
    struct value *value;
    struct forward_operand *forward_operands;
};

typedef VEC(struct table_entry) table_entry_vec;

/* The vectors are in `job->lists`. */
struct bytecode_reader {
    struct job *job;
    jmp_buf error_handler;
    uint32_t version;
    struct str producer;
    VEC(struct str) strings, dialects, properties, resource_keys;
    VEC(struct op_name_entry) op_names;
    table_entry_vec attrs, types;
    uint32_t entry_depth, region_depth;
    uint64_t expanded_size; /* of the entry that is being decoded */

    VEC(struct value_slot) values; /* of the enclosing regions */
    uint32_t first_visible_value;  /* the index of value 0 of the innermost isolated op */
    uint32_t forward_operand_count;
    op_vec unfinished_ops; /* that were read while an operand was undefined */
};

/* ---- cursor.c */

static inline size_t cursor_get_offset(const struct cursor *cursor)
{
    return (size_t)(cursor->next - cursor->reader->job->source.text.data);
}

static inline struct cursor cursor_create(struct bytecode_reader *reader, struct str bytes, const char *name)
{
    return (struct cursor){reader, bytes.data, bytes.data + bytes.length, name};
}

/* Unwinds after an error that is already reported. */
[[noreturn]] void reader_fail(struct bytecode_reader *reader);
/* Reports corrupt input at the offset of `cursor`. */
[[noreturn]] void reject_bytecode(const struct cursor *cursor, const char *format, ...) PRINTF_LIKE(2, 3);
/* Reports that `subject` is in the private encoding of `dialect`. */
[[noreturn]] void reject_dialect_encoding(const struct cursor *cursor, struct str dialect,
                                          const char *subject);
/* Returns `item`, a result of the text parser. If it is null, adds the offset to the parser's error. */
const void *require_parsed(const struct cursor *cursor, const void *item) __attribute__((returns_nonnull));
void require_end(const struct cursor *cursor);
void check_nesting(const struct cursor *cursor, uint32_t depth);

uint8_t read_byte(struct cursor *cursor);
struct str read_bytes(struct cursor *cursor, uint64_t size);
struct str read_blob(struct cursor *cursor);
uint64_t read_varint(struct cursor *cursor);
int64_t read_signed_varint(struct cursor *cursor);
/* A varint whose lowest bit is `*flag`. */
uint64_t read_flagged_varint(struct cursor *cursor, bool *flag);
/* These validate the length of a list whose items take at least one byte each. */
uint32_t check_count(const struct cursor *cursor, uint64_t count);
uint32_t read_count(struct cursor *cursor);
/* These validate that an index is less than `count`. */
uint32_t check_index(const struct cursor *cursor, uint64_t index, uint32_t count, const char *noun);
uint32_t read_index(struct cursor *cursor, uint32_t count, const char *noun);
struct str get_table_string(const struct cursor *cursor, uint64_t index);
struct str read_string(struct cursor *cursor);
uint32_t read_alignment(struct cursor *cursor);
void skip_padding(struct cursor *cursor, uint32_t alignment);
/* Returns the contents of the section at `cursor`. */
struct cursor read_section(struct cursor *cursor, enum section_id *id);
const char *get_section_name(enum section_id id);

/* ---- References to attributes and types */

typedef const void *entry_decoder(struct cursor *cursor, const struct table_entry *entry);

/* Returns the item at `index` of `table`. On its first use, `decode` reads it. */
const void *resolve_entry(const struct cursor *cursor, table_entry_vec *table, uint64_t index,
                          entry_decoder *decode) __attribute__((returns_nonnull));
const struct type *resolve_type(const struct cursor *cursor, uint64_t index);
const struct type *read_type(struct cursor *cursor);
const struct attr *resolve_attr(const struct cursor *cursor, uint64_t index);
const struct attr *read_attr(struct cursor *cursor);
const struct attr *read_attr_of_kind(struct cursor *cursor, enum attr_kind kind, const char *expected);
const struct attr *read_location(struct cursor *cursor);

/* ---- read_elements.c. Each starts after the attribute's code. */

const struct attr *read_number(struct cursor *cursor, bool is_float);
const struct attr *read_dense_array(struct cursor *cursor);
const struct attr *read_dense_numbers(struct cursor *cursor);
const struct attr *read_dense_strings(struct cursor *cursor);
const struct attr *read_dense_resource(struct cursor *cursor);
const struct attr *read_sparse(struct cursor *cursor);

/* ---- Ops */

/* Reads an index into the property table, and returns that entry as the attribute of the generic form. */
const struct attr *read_properties(struct cursor *cursor, const struct op_name_entry *name);
/* Reads the IR section, and returns the module. */
struct op *read_ir_section(struct cursor *cursor);

#endif
