/* Ops, blocks and regions. A region declares its block and value counts first, and operands are indices into
 * the values of the enclosing regions, up to the innermost isolated op. */
#include "core/bytecode/reader.h"
#include "core/text/generic.h"

struct forward_operand {
    struct op *op;
    uint32_t index;
    struct forward_operand *next;
};

struct region_scope {
    struct block **blocks;
    uint32_t block_count;
    uint32_t next_value, value_end; /* indices into `reader->values` */
};

static void read_block(struct cursor *cursor, struct region_scope *scope, struct block *block);

/* ---- Values */

static void define_values(const struct cursor *cursor, struct region_scope *scope,
                          struct value *const *values, uint32_t count)
{
    struct bytecode_reader *reader = cursor->reader;
    if (count > scope->value_end - scope->next_value)
        reject_bytecode(cursor, "expected at most %u more values in this region, found %u",
                        scope->value_end - scope->next_value, count);
    for (uint32_t i = 0; i < count; i++) {
        struct value_slot *slot = &reader->values.items[scope->next_value++];
        slot->value = values[i];
        for (const struct forward_operand *use = slot->forward_operands; use; use = use->next) {
            operand_set(&use->op->operands[use->index], slot->value);
            reader->forward_operand_count--;
        }
    }
}

/* Returns the slots of the operands, and sets those of `spec` that are already defined. */
static struct value_slot **read_operands(struct cursor *cursor, struct op_spec *spec)
{
    struct bytecode_reader *reader = cursor->reader;
    spec->operand_count = read_count(cursor);
    struct value **operands = ARENA_ARRAY(&reader->job->scratch, struct value *, spec->operand_count);
    struct value_slot **slots = ARENA_ARRAY(&reader->job->scratch, struct value_slot *, spec->operand_count);
    uint32_t first = reader->first_visible_value;
    for (uint32_t i = 0; i < spec->operand_count; i++) {
        slots[i] =
            &reader->values.items[first + read_index(cursor, reader->values.count - first, "a value index")];
        operands[i] = slots[i]->value;
    }
    spec->operands = operands;
    return slots;
}

static void record_forward_operands(struct bytecode_reader *reader, struct op *op, struct value_slot **slots)
{
    for (uint32_t i = 0; i < op->operand_count; i++) {
        if (slots[i]->value)
            continue;
        struct forward_operand use = {op, i, slots[i]->forward_operands};
        slots[i]->forward_operands = arena_copy(&reader->job->lists, &use, sizeof use);
        reader->forward_operand_count++;
    }
}

/* No output depends on the order of uses. */
static void skip_use_list_orders(struct cursor *cursor, uint32_t value_count)
{
    for (uint32_t order_count = value_count > 1 ? read_count(cursor) : 1; order_count; order_count--) {
        if (value_count > 1)
            read_index(cursor, value_count, "a value index");
        bool has_pairs;
        for (uint32_t count = check_count(cursor, read_flagged_varint(cursor, &has_pairs)); count; count--)
            read_varint(cursor);
    }
}

/* ---- Regions */

static void read_region(struct cursor *cursor, struct region *region)
{
    struct bytecode_reader *reader = cursor->reader;
    struct job *job = reader->job;
    uint32_t first_value = reader->values.count;
    struct region_scope scope = {.block_count = read_count(cursor), .next_value = first_value};
    if (!scope.block_count)
        return;
    uint32_t value_count = read_count(cursor);
    VEC_RESERVE(&job->lists, &reader->values, (size_t)first_value + value_count);
    memset(reader->values.items + first_value, 0, value_count * sizeof *reader->values.items);
    scope.value_end = reader->values.count += value_count;
    scope.blocks = ARENA_ARRAY(&job->scratch, struct block *, scope.block_count);
    for (uint32_t i = 0; i < scope.block_count; i++)
        scope.blocks[i] = region_add_block(job, region);
    for (uint32_t i = 0; i < scope.block_count; i++)
        read_block(cursor, &scope, scope.blocks[i]);
    if (scope.next_value != scope.value_end)
        reject_bytecode(cursor, "expected %u values in this region, found %u", value_count,
                        scope.next_value - first_value);
    reader->values.count = first_value;
}

static void read_regions(struct cursor *cursor, struct op *op, bool is_isolated)
{
    struct bytecode_reader *reader = cursor->reader;
    check_nesting(cursor, reader->region_depth++);
    uint32_t outer_first_value = reader->first_visible_value;
    if (is_isolated)
        reader->first_visible_value = reader->values.count;
    bool has_section = is_isolated && reader->version >= VERSION_REGION_SECTIONS;
    enum section_id id = SECTION_IR;
    struct cursor section = has_section ? read_section(cursor, &id) : (struct cursor){};
    if (id != SECTION_IR)
        reject_bytecode(&section, "expected an IR section with the regions of '%s'", op->def->name);
    for (uint32_t i = 0; i < op->region_count; i++)
        read_region(has_section ? &section : cursor, &op->regions[i]);
    if (has_section)
        require_end(&section);
    reader->first_visible_value = outer_first_value;
    reader->region_depth--;
}

/* ---- Ops */

static void resolve_op_name(struct bytecode_reader *reader, struct op_name_entry *entry,
                            struct location location)
{
    struct job *job = reader->job;
    const char *name = arena_printf(&job->arena, "%.*s%s%.*s", STR_ARG(entry->dialect),
                                    entry->name.length ? "." : "", STR_ARG(entry->name));
    uint32_t first_diagnostic = job->diagnostics.list.count;
    entry->def = generic_find_op(job, str_from_text(name), location.position);
    for (uint32_t i = first_diagnostic; i < job->diagnostics.list.count; i++)
        job->diagnostics.list.items[i].location = location;
    if (!entry->def)
        reader_fail(reader);
    entry->layout = find_property_layout(job, entry->def->name, reader->version);
    entry->properties_name =
        arena_printf(&job->arena, "the properties of '%s' from '%.40s'", name, reader->producer.data);
}

static void read_result_types(struct cursor *cursor, struct op_spec *spec)
{
    spec->result_count = read_count(cursor);
    const struct type **types =
        ARENA_ARRAY(&cursor->reader->job->scratch, const struct type *, spec->result_count);
    for (uint32_t i = 0; i < spec->result_count; i++)
        types[i] = read_type(cursor);
    spec->result_types = types;
}

static void read_successors(struct cursor *cursor, const struct region_scope *scope, struct op_spec *spec)
{
    spec->successor_count = read_count(cursor);
    struct block **blocks = ARENA_ARRAY(&cursor->reader->job->scratch, struct block *, spec->successor_count);
    for (uint32_t i = 0; i < spec->successor_count; i++)
        blocks[i] = scope->blocks[read_index(cursor, scope->block_count, "a block index")];
    spec->successors = blocks;
}

static void read_op(struct cursor *cursor, struct region_scope *scope, struct block *block)
{
    struct bytecode_reader *reader = cursor->reader;
    struct job *job = reader->job;
    struct arena_mark mark = arena_get_mark(&job->scratch);
    struct location location = location_from_position((position)cursor_get_offset(cursor) + 1);
    struct op_name_entry *name =
        &reader->op_names.items[read_index(cursor, reader->op_names.count, "an op name index")];
    unsigned mask = check_index(cursor, read_byte(cursor), 2 * MASK_PROPERTIES, "an op mask");
    location.loc = read_location(cursor);
    if (!name->def)
        resolve_op_name(reader, name, location);
    struct op_spec spec = {.def = name->def};
    if (mask & MASK_ATTRS) {
        const struct attr *dictionary = read_attr_of_kind(cursor, ATTR_DICTIONARY, "a dictionary");
        spec.attrs = dictionary->entries;
        spec.attr_count = dictionary->count;
    }
    const struct attr *properties = mask & MASK_PROPERTIES ? read_properties(cursor, name) : nullptr;
    if (mask & MASK_RESULTS)
        read_result_types(cursor, &spec);
    struct value_slot **operand_slots = mask & MASK_OPERANDS ? read_operands(cursor, &spec) : nullptr;
    if (mask & MASK_SUCCESSORS)
        read_successors(cursor, scope, &spec);
    if (mask & MASK_USE_LIST_ORDERS)
        skip_use_list_orders(cursor, spec.result_count);
    bool is_isolated = false;
    if (mask & MASK_REGIONS)
        spec.region_count = check_count(cursor, read_flagged_varint(cursor, &is_isolated));

    struct op *op = generic_create_op(job, location, &spec, properties);
    if (!op)
        reader_fail(reader);
    op_insert(op, block, nullptr);
    if (operand_slots)
        record_forward_operands(reader, op, operand_slots);
    define_values(cursor, scope, op->results, op->result_count);
    if (op->region_count)
        read_regions(cursor, op, is_isolated);
    if (reader->forward_operand_count)
        VEC_PUSH(&job->lists, &reader->unfinished_ops, op);
    else
        generic_finish_op(job, op);
    arena_release(&job->scratch, mark);
}

/* ---- Blocks */

static void read_arguments(struct cursor *cursor, struct block *block)
{
    struct job *job = cursor->reader->job;
    uint32_t version = cursor->reader->version;
    for (uint32_t count = read_count(cursor); count; count--) {
        bool has_location = true;
        uint64_t type_index = version >= VERSION_OPTIONAL_ARGUMENT_LOCATIONS
                                  ? read_flagged_varint(cursor, &has_location)
                                  : read_varint(cursor);
        struct value *argument = block_add_argument(job, block, resolve_type(cursor, type_index));
        value_as_argument(argument)->loc =
            has_location
                ? read_location(cursor)
                : attr_intern(job, &(struct attr){.kind = ATTR_LOCATION, .integer = LOCATION_UNKNOWN});
    }
    if (version >= VERSION_USE_LIST_ORDERS && read_byte(cursor))
        skip_use_list_orders(cursor, block->argument_count);
}

static void read_block(struct cursor *cursor, struct region_scope *scope, struct block *block)
{
    bool has_arguments;
    uint32_t op_count = check_count(cursor, read_flagged_varint(cursor, &has_arguments));
    if (has_arguments)
        read_arguments(cursor, block);
    define_values(cursor, scope, block->arguments, block->argument_count);
    while (op_count--)
        read_op(cursor, scope, block);
}

struct op *read_ir_section(struct cursor *cursor)
{
    struct bytecode_reader *reader = cursor->reader;
    struct job *job = reader->job;
    struct op_spec spec = {.def = job_get_op_def(job, str_from_text("builtin.module")), .region_count = 1};
    struct op *module = op_create(job, location_from_position(0), &spec);
    struct block *body = region_add_block(job, &module->regions[0]);
    read_block(cursor, &(struct region_scope){.blocks = &body, .block_count = 1}, body);
    require_end(cursor);
    for (uint32_t i = 0; i < reader->unfinished_ops.count; i++)
        generic_finish_op(job, reader->unfinished_ops.items[i]);
    if (body->first != body->last || !op_is(body->first, spec.def))
        return module;
    module = body->first;
    op_detach(module);
    return module;
}
