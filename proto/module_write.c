/* Writes the JSON encoding. A value keeps its source name if that is unique in its scope, so that a report
 * on the result uses the same names. Empty members are omitted. */
#include "proto/module_json.h"

#include "core/text/generic.h"
#include "core/text/resources.h"
#include "core/text/text.h"
#include "proto/json_writer.h"

/* A range of the output that already contains a serialized type, attribute or name, for reuse. */
struct output_range {
    size_t offset, size;
};

typedef VEC(struct output_range) output_range_table;

/* The names taken within one op that is isolated from above. */
struct scope {
    struct str_map used_names;
    uint32_t next_number;
};

struct writer {
    struct job *job;
    struct buffer *out;
    bool debug_info;
    struct scope *scope;
    output_range_table types, attrs, names;
    index_vec labels;
};

static bool copy_output_range(struct buffer *out, struct output_range range)
{
    if (range.size) {
        char *to = buffer_reserve(out, range.size);
        memcpy(to, out->data + range.offset, range.size);
        out->length += range.size;
    }
    return range.size;
}

static struct output_range add_string(struct buffer *out, struct str text)
{
    size_t offset = out->length;
    buffer_append_json_string(out, text);
    return (struct output_range){offset, out->length - offset};
}

static void put_type(struct writer *writer, const char *key, const struct type *type)
{
    struct job *job = writer->job;
    struct output_range *range = &TABLE_AT(&job->arena, &writer->types, type->id);
    put_key(writer->out, key);
    if (copy_output_range(writer->out, *range))
        return;
    job->text.length = 0;
    text_print_type(job, type, &job->text);
    *range = add_string(writer->out, buffer_as_str(&job->text));
}

static void put_attr(struct writer *writer, const char *key, const struct attr *attr)
{
    struct job *job = writer->job;
    struct output_range *range = &TABLE_AT(&job->arena, &writer->attrs, attr->id);
    put_key(writer->out, key);
    if (copy_output_range(writer->out, *range))
        return;
    job->text.length = 0;
    text_print_attr(job, attr, &job->text);
    *range = add_string(writer->out, buffer_as_str(&job->text));
}

/* Writes a name with non-printable bytes as an MLIR string literal. */
static void put_name(struct writer *writer, const char *key, struct str name)
{
    bool plain = !str_starts_with(name, "\"");
    for (size_t i = 0; i < name.length; i++)
        plain &= (signed char)name.data[i] >= ' ';
    if (plain)
        put_str(writer->out, key, name);
    else
        put_attr(writer, key, attr_get_string(writer->job, name));
}

static struct str choose_name(struct writer *writer, const struct value *value)
{
    struct arena *arena = &writer->job->arena;
    struct str name = value_get_name(value);
    struct str stem = name.length ? name : str_from_text("%");
    for (;;) {
        void **slot = name.length ? str_map_get_or_insert(arena, &writer->scope->used_names, name) : nullptr;
        if (slot && !*slot) {
            *slot = writer;
            return name;
        }
        name = str_from_text(arena_printf(arena, "%.*s_%u", STR_ARG(stem), writer->scope->next_number++));
    }
}

static void put_value(struct writer *writer, const char *key, const struct value *value)
{
    struct output_range *range = &TABLE_AT(&writer->job->arena, &writer->names, value->id);
    put_key(writer->out, key);
    if (!copy_output_range(writer->out, *range))
        *range = add_string(writer->out, choose_name(writer, value));
}

static void put_location(struct writer *writer, struct location location)
{
    struct job *job = writer->job;
    struct source_location source_location = !location.loc && writer->debug_info
                                                 ? source_get_location(job, location.position)
                                                 : (struct source_location){};
    if (source_location.line) {
        struct attr key = {.kind = ATTR_LOCATION, .integer = LOCATION_FILE, .count = 2};
        key.text = str_from_text(job->source.filename);
        const int64_t numbers[] = {source_location.line, source_location.column};
        key.ints = numbers;
        location.loc = attr_intern(job, &key);
    }
    if (location.loc)
        put_attr(writer, "loc", location.loc);
}

static void put_definitions(struct writer *writer, const char *key, struct value *const *values,
                            uint32_t count)
{
    if (!count)
        return;
    open_array(writer->out, key);
    for (uint32_t i = 0; i < count; i++) {
        open_object(writer->out, nullptr);
        put_value(writer, "name", values[i]);
        put_type(writer, "type", values[i]->type);
        if (values[i]->block)
            put_location(writer, (struct location){value_get_loc(values[i]), values[i]->position});
        close_object(writer->out);
    }
    close_array(writer->out);
}

static void put_entries(struct writer *writer, const char *key, const named_attr_vec *entries)
{
    if (!entries->count)
        return;
    open_object(writer->out, key);
    for (uint32_t i = 0; i < entries->count; i++) {
        put_name(writer, nullptr, entries->items[i].name);
        buffer_append_char(writer->out, ':');
        put_attr(writer, nullptr, entries->items[i].value);
    }
    close_object(writer->out);
}

static void put_label(struct writer *writer, const char *key, const struct block *block)
{
    put_key(writer->out, key);
    buffer_append_text(writer->out, "\"^bb");
    buffer_append_unsigned(writer->out, TABLE_AT(&writer->job->arena, &writer->labels, block->id));
    buffer_append_char(writer->out, '"');
}

static void put_op(struct writer *writer, struct op *op);

static void put_region(struct writer *writer, const struct region *region)
{
    struct buffer *out = writer->out;
    uint32_t count = 0;
    FOR_EACH_BLOCK (block, region)
        TABLE_AT(&writer->job->arena, &writer->labels, block->id) = count++;
    open_array(out, nullptr);
    FOR_EACH_BLOCK (block, region) {
        open_object(out, nullptr);
        if (count > 1)
            put_label(writer, "label", block);
        put_definitions(writer, "arguments", block->arguments, block->argument_count);
        open_array(out, "ops");
        FOR_EACH_OP (op, block)
            put_op(writer, op);
        close_array(out);
        close_object(out);
    }
    close_array(out);
}

static void put_regions(struct writer *writer, const struct op *op)
{
    if (!op->region_count)
        return;
    struct scope inner = {};
    struct scope *outer = writer->scope;
    if (op_has_trait(op, OP_ISOLATED))
        writer->scope = &inner;
    open_array(writer->out, "regions");
    for (uint32_t i = 0; i < op->region_count; i++)
        put_region(writer, &op->regions[i]);
    close_array(writer->out);
    writer->scope = outer;
}

static void put_uses(struct writer *writer, const struct op *op)
{
    if (op->operand_count) {
        open_array(writer->out, "operands");
        for (uint32_t i = 0; i < op->operand_count; i++)
            put_value(writer, nullptr, op_get_operand(op, i));
        close_array(writer->out);
    }
    if (op->successor_count) {
        open_array(writer->out, "successors");
        for (uint32_t i = 0; i < op->successor_count; i++)
            put_label(writer, nullptr, op_get_successor(op, i));
        close_array(writer->out);
    }
}

static void put_op(struct writer *writer, struct op *op)
{
    struct job *job = writer->job;
    job_poll(job);
    open_object(writer->out, nullptr);
    put_name(writer, "name", str_from_text(op->def->name));
    put_definitions(writer, "results", op->results, op->result_count);
    put_uses(writer, op);
    struct arena_mark mark = arena_get_mark(&job->scratch);
    struct generic_view view = generic_get_view(job, op);
    if (view.opaque_properties)
        put_attr(writer, "properties", view.opaque_properties);
    put_entries(writer, "properties", &view.properties);
    put_entries(writer, "attributes", &view.attributes);
    arena_release(&job->scratch, mark);
    put_regions(writer, op);
    put_location(writer, op->location);
    close_object(writer->out);
}

static void put_resources(struct writer *writer)
{
    struct buffer *out = writer->out;
    resource_vec resources = resources_list(writer->job);
    if (!resources.count)
        return;
    open_array(out, "resources");
    for (uint32_t i = 0; i < resources.count; i++) {
        const struct resource *resource = &resources.items[i];
        open_object(out, nullptr);
        put_str(out, "owner", resource->owner);
        put_name(writer, "key", resource->key);
        put_str(out, "value", resource_get_text(writer->job, resource));
        if (resource->external)
            put_bool(out, "external", true);
        close_object(out);
    }
    close_array(out);
}

void module_write_json(struct job *job, struct op *module, bool debug_info, struct buffer *out)
{
    struct scope scope = {};
    struct writer writer = {.job = job, .out = out, .debug_info = debug_info, .scope = &scope};
    buffer_append_char(out, '{');
    put_number(out, "version", MODULE_JSON_VERSION);
    open_array(out, "ops");
    put_op(&writer, module);
    close_array(out);
    put_resources(&writer);
    close_object(out);
    job->text.length = 0;
}
