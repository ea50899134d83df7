/* Ops with their properties, blocks and regions. */
#include "core/bytecode/writer.h"
#include "core/text/generic.h"
#include "core/text/text.h"

struct written_op_name {
    uint32_t index;
    bool is_registered; /* in MLIR */
    property_vec layout;
};

static void write_op(struct stream *stream, struct op *op, uint32_t next_value);

static const struct written_op_name *get_op_name(struct bytecode_writer *writer, const struct op_def *def)
{
    struct job *job = writer->job;
    struct written_op_name *name = map_get(&writer->op_names_by_def, (uintptr_t)def);
    if (name)
        return name;
    struct str dialect = {def->name, strcspn(def->name, ".")};
    name = ARENA_NEW(&job->arena, struct written_op_name);
    name->index = writer->op_names_by_def.count;
    name->layout = find_property_layout(job, def->name, writer->version);
    name->is_registered = name->layout.count || context_find_dialect(job->context, dialect) ||
                          text_is_upstream_dialect(dialect);
    map_put(&job->arena, &writer->op_names_by_def, (uintptr_t)def, name);

    /* Each name is a group of its own. */
    const char *suffix = def->name + dialect.length;
    uint32_t string_index = string_table_add(job, &writer->strings, str_from_text(suffix + (*suffix == '.')));
    write_varint(&writer->op_names, string_table_add(job, &writer->dialects, dialect));
    write_varint(&writer->op_names, 1);
    if (writer->version >= VERSION_PROPERTIES)
        write_flagged_varint(&writer->op_names, string_index, name->is_registered);
    else
        write_varint(&writer->op_names, string_index);
    return name;
}

/* ---- Properties */

/* Removes the entry `name` from `attrs`, and returns its value or null. */
static const struct attr *take_attr(named_attr_vec *attrs, struct str name)
{
    for (uint32_t i = 0; i < attrs->count; i++) {
        struct named_attr entry = attrs->items[i];
        if (str_equal(entry.name, name)) {
            attrs->items[i] = VEC_POP(attrs);
            return entry.value;
        }
    }
    return nullptr;
}

/* Returns false if `value`, which may be null, is invalid for `property`. Unregistered ops are not verified.
 */
static bool encode_property(struct stream *stream, const struct property *property, const struct attr *value)
{
    switch (property->encoding) {
    case PROPERTY_REQUIRED:
        if (value)
            write_attr(stream, value);
        return value;
    case PROPERTY_OPTIONAL:
        write_flagged_varint(stream, value ? get_attr_index(stream->writer, value) : 0, value);
        return true;
    case PROPERTY_FLAG:
        write_byte(stream, value && (value->kind == ATTR_UNIT || value->integer));
        return true;
    case PROPERTY_I32:
        write_varint(stream, value ? (uint32_t)value->integer : 0);
        return !value || value->kind == ATTR_INTEGER;
    case PROPERTY_SEGMENTS:
        if (!value || value->kind != ATTR_DENSE_ARRAY || value->count != property->segment_count)
            return false;
        write_flagged_varint(stream, value->count, false);
        for (uint32_t i = 0; i < value->count; i++)
            write_varint(stream, (uint32_t)value->ints[i]);
    }
    return true;
}

static named_attr_vec copy_attrs(struct job *job, named_attr_vec attrs)
{
    return (named_attr_vec){arena_copy(&job->scratch, attrs.items, attrs.count * sizeof *attrs.items),
                            attrs.count, attrs.count};
}

/* Moves the properties in `layout` from `view` to `writer->property_entry`. If one is invalid, all remain. */
static void encode_properties(struct bytecode_writer *writer, property_vec layout, struct generic_view *view)
{
    named_attr_vec properties = copy_attrs(writer->job, view->properties);
    named_attr_vec attributes = copy_attrs(writer->job, view->attributes);
    for (uint32_t i = 0; i < layout.count; i++) {
        const struct attr *value = take_attr(&properties, layout.items[i].name);
        if (!encode_property(&writer->property_entry, &layout.items[i],
                             value ? value : take_attr(&attributes, layout.items[i].name))) {
            writer->property_entry.bytes.count = 0;
            return;
        }
    }
    view->properties = properties;
    view->attributes = attributes;
}

/* Fills `writer->property_entry`, and returns the attribute dictionary or null. Properties without an
 * encoding go in the dictionary, from which MLIR moves a registered op's inherent attributes back. */
static const struct attr *split_attrs(struct bytecode_writer *writer, struct op *op,
                                      const struct written_op_name *name)
{
    struct job *job = writer->job;
    struct generic_view view = generic_get_view(job, op);
    writer->property_entry.bytes.count = 0;
    if (writer->version >= VERSION_PROPERTIES && name->layout.count) {
        encode_properties(writer, name->layout, &view);
    } else if (writer->version >= VERSION_PROPERTIES && op->has_properties && !name->is_registered) {
        write_attr(&writer->property_entry, op_get_properties(op));
        view.properties.count = 0;
    } else if (op->has_properties && op_get_properties(op)->kind != ATTR_DICTIONARY) {
        diag_error(
            job, op->location, "bad-bytecode",
            "bytecode version %u can store only a dictionary as the properties of '%s', but they are %s",
            writer->version, op->def->name, attr_to_text(job, op_get_properties(op)));
    }
    uint32_t attribute_count = view.attributes.count;
    for (uint32_t i = 0; i < view.properties.count; i++) {
        struct named_attr property = view.properties.items[i];
        const struct attr *attribute = named_attrs_get(view.attributes.items, attribute_count, property.name);
        if (!attribute)
            VEC_PUSH(&job->scratch, &view.attributes, property);
        else if (attribute != property.value)
            diag_error(
                job, op->location, "bad-bytecode",
                "bytecode version %u stores the property '%.*s' of '%s' as an attribute, but the op has "
                "another attribute of that name",
                writer->version, STR_ARG(property.name), op->def->name);
    }
    return view.attributes.count ? attr_get_dictionary(job, view.attributes.items, view.attributes.count)
                                 : nullptr;
}

/* ---- Blocks and regions */

static void write_arguments(struct stream *stream, const struct block *block)
{
    struct bytecode_writer *writer = stream->writer;
    write_varint(stream, block->argument_count);
    for (uint32_t i = 0; i < block->argument_count; i++) {
        const struct value *argument = block->arguments[i];
        const struct attr *location = get_argument_location_attr(writer->job, argument);
        bool is_optional = writer->version >= VERSION_OPTIONAL_ARGUMENT_LOCATIONS;
        bool has_location = !is_optional || location->integer != LOCATION_UNKNOWN;
        if (is_optional)
            write_flagged_varint(stream, get_type_index(writer, argument->type), has_location);
        else
            write_type(stream, argument->type);
        if (has_location)
            write_attr(stream, location);
    }
    if (writer->version >= VERSION_USE_LIST_ORDERS)
        write_byte(stream, 0);
}

static void write_block(struct stream *stream, const struct block *block, uint32_t next_value)
{
    uint32_t op_count = 0;
    FOR_EACH_OP (op, block)
        op_count++;
    write_flagged_varint(stream, op_count, block->argument_count);
    if (block->argument_count)
        write_arguments(stream, block);
    FOR_EACH_OP (op, block)
        write_op(stream, op, next_value);
}

static void number_values(struct bytecode_writer *writer, struct value *const *values, uint32_t count,
                          uint32_t *next_value)
{
    for (uint32_t i = 0; i < count; i++)
        TABLE_AT(&writer->job->arena, &writer->value_indices, values[i]->id) = (*next_value)++;
}

static void write_region(struct stream *stream, const struct region *region, uint32_t first_value)
{
    struct bytecode_writer *writer = stream->writer;
    uint32_t block_count = 0, next_value = first_value;
    FOR_EACH_BLOCK (block, region) {
        TABLE_AT(&writer->job->arena, &writer->block_indices, block->id) = block_count++;
        number_values(writer, block->arguments, block->argument_count, &next_value);
        FOR_EACH_OP (op, block)
            number_values(writer, op->results, op->result_count, &next_value);
    }
    write_varint(stream, block_count);
    if (block_count)
        write_varint(stream, next_value - first_value);
    FOR_EACH_BLOCK (block, region)
        write_block(stream, block, next_value);
}

/* The size of a nested section is a varint of fixed length, which is filled in after its contents. */
static void write_regions(struct stream *stream, const struct op *op, uint32_t next_value)
{
    constexpr size_t SIZE_LENGTH = 5;
    bool is_isolated = op_has_trait(op, OP_ISOLATED);
    bool has_section = is_isolated && stream->writer->version >= VERSION_REGION_SECTIONS;
    write_flagged_varint(stream, op->region_count, is_isolated);
    if (has_section) {
        write_byte(stream, SECTION_IR);
        stream_extend(stream, SIZE_LENGTH);
    }
    uint32_t start = stream->bytes.count;
    for (uint32_t i = 0; i < op->region_count; i++)
        write_region(stream, &op->regions[i], is_isolated ? 0 : next_value);
    if (has_section) {
        uint64_t size = ((uint64_t)(stream->bytes.count - start) << 1 | 1) << (SIZE_LENGTH - 1);
        memcpy(stream->bytes.items + start - SIZE_LENGTH, &size, SIZE_LENGTH);
    }
}

/* ---- Ops */

static void write_op(struct stream *stream, struct op *op, uint32_t next_value)
{
    struct bytecode_writer *writer = stream->writer;
    struct job *job = writer->job;
    const struct written_op_name *name = get_op_name(writer, op->def);
    struct arena_mark mark = arena_get_mark(&job->scratch);
    const struct attr *dictionary = split_attrs(writer, op, name);
    arena_release(&job->scratch, mark);
    struct str properties = {writer->property_entry.bytes.items, writer->property_entry.bytes.count};

    write_varint(stream, name->index);
    write_byte(stream, (dictionary ? MASK_ATTRS : 0) | (properties.length ? MASK_PROPERTIES : 0) |
                           (op->result_count ? MASK_RESULTS : 0) | (op->operand_count ? MASK_OPERANDS : 0) |
                           (op->successor_count ? MASK_SUCCESSORS : 0) |
                           (op->region_count ? MASK_REGIONS : 0));
    write_attr(stream, get_op_location_attr(job, op));
    if (dictionary)
        write_attr(stream, dictionary);
    if (properties.length)
        write_varint(stream, string_table_add(job, &writer->properties, properties));
    if (op->result_count)
        write_varint(stream, op->result_count);
    for (uint32_t i = 0; i < op->result_count; i++)
        write_type(stream, op->results[i]->type);
    if (op->operand_count)
        write_varint(stream, op->operand_count);
    for (uint32_t i = 0; i < op->operand_count; i++)
        write_varint(stream, TABLE_AT(&job->arena, &writer->value_indices, op_get_operand(op, i)->id));
    if (op->successor_count)
        write_varint(stream, op->successor_count);
    for (uint32_t i = 0; i < op->successor_count; i++)
        write_varint(stream, TABLE_AT(&job->arena, &writer->block_indices, op_get_successor(op, i)->id));
    if (op->region_count)
        write_regions(stream, op, next_value);
}

void write_ir_section(struct bytecode_writer *writer, struct op *module)
{
    write_flagged_varint(&writer->ir, 1, false);
    write_op(&writer->ir, module, 0);
}
