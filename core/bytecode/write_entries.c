/* The tables of attributes and types. An entry may refer to a later one, so they are their own worklists. */
#include "core/bytecode/writer.h"
#include "core/text/printer.h"

static uint32_t get_entry_index(struct job *job, struct entry_table *table, uint32_t id, const void *item)
{
    uint32_t *index = &TABLE_AT(&job->arena, &table->indices, id);
    if (!*index) {
        VEC_PUSH(&job->arena, &table->list, item);
        *index = table->list.count;
    }
    return *index - 1;
}

uint32_t get_attr_index(struct bytecode_writer *writer, const struct attr *attr)
{
    return get_entry_index(writer->job, &writer->attrs, attr->id, attr);
}

uint32_t get_type_index(struct bytecode_writer *writer, const struct type *type)
{
    return get_entry_index(writer->job, &writer->types, type->id, type);
}

void write_attr(struct stream *stream, const struct attr *attr)
{
    write_varint(stream, get_attr_index(stream->writer, attr));
}

void write_type(struct stream *stream, const struct type *type)
{
    write_varint(stream, get_type_index(stream->writer, type));
}

/* An entry without an encoding is stored as the text that MLIR prints for it. */
static void write_entry_text(struct stream *stream, const void *item, bool is_type)
{
    struct buffer *text = &stream->writer->job->text;
    struct op_printer printer = {.job = stream->writer->job, .out = text};
    size_t start = text->length;
    if (is_type)
        print_type(&printer, item);
    else
        print_attr(&printer, item);
    write_bytes(stream, (struct str){text->data + start, text->length - start});
    write_byte(stream, 0);
    text->length = start;
}

void write_entries(struct bytecode_writer *writer)
{
    struct job *job = writer->job;
    for (;;) {
        bool is_type = writer->attrs.written_count == writer->attrs.list.count;
        struct entry_table *table = is_type ? &writer->types : &writer->attrs;
        if (table->written_count == table->list.count)
            return;
        const void *item = table->list.items[table->written_count++];
        struct arena_mark mark = arena_get_mark(&job->scratch);
        size_t start = stream_get_size(&table->data);
        bool has_code = is_type ? encode_type(&table->data, item) : encode_attr(&table->data, item);
        if (!has_code)
            write_entry_text(&table->data, item, is_type);
        write_flagged_varint(&table->sizes, stream_get_size(&table->data) - start, has_code);
        arena_release(&job->scratch, mark);
    }
}
