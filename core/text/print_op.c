/* Ops, blocks and regions. */
#include "core/text/generic.h"
#include "core/text/print_cache.h"

/* ---- Locations */

/* Returns the loc(...) attribute of `location`, or else its file, line and column in the input. */
static const struct attr *get_location_attr(struct job *job, struct location location, bool is_root)
{
    if (location.loc)
        return location.loc;
    struct source_location source = job->source.path_segments.count
                                        ? (struct source_location){}
                                        : source_get_location(job, location.position);
    struct attr key = {.kind = ATTR_LOCATION, .integer = LOCATION_UNKNOWN};
    int64_t coordinates[] = {source.line, source.column};
    if (source.line || (is_root && !job->source.path_segments.count)) {
        key.integer = LOCATION_FILE;
        key.text = str_from_text(job->source.filename ? job->source.filename : "");
        key.ints = coordinates;
        key.count = COUNT_OF(coordinates);
    }
    return attr_intern(job, &key);
}

const struct attr *get_op_location_attr(struct job *job, const struct op *op)
{
    return get_location_attr(job, op->location, !op->block);
}

const struct attr *get_argument_location_attr(struct job *job, const struct value *argument)
{
    struct location location = {value_get_loc(argument), argument->position};
    if (!location.loc && !location.position)
        location = block_get_parent_op(argument->block)->location;
    return get_location_attr(job, location, false);
}

void print_argument_location(struct op_printer *printer, const struct value *argument)
{
    if (!printer->debug_info)
        return;
    const struct attr *loc = get_argument_location_attr(printer->job, argument);
    if (printer->collects_aliases)
        aliases_visit_attr(printer->aliases, loc, false);
    put_char(printer, ' ');
    print_attr_body(printer, loc);
}

void print_argument(struct op_printer *printer, const struct value *argument, unsigned parts)
{
    print_value(printer, argument);
    if (parts & ARGUMENT_TYPE) {
        PUT_LITERAL(printer, ": ");
        print_type(printer, argument->type);
    }
    print_argument_location(printer, argument);
}

/* ---- Blocks and regions */

static uint32_t get_block_number(const struct op_printer *printer, const struct block *block)
{
    const index_vec *numbers = &printer->names->by_block;
    return block->id < numbers->capacity ? numbers->items[block->id] : 0;
}

static void print_block_number(struct op_printer *printer, uint32_t number)
{
    PUT_LITERAL(printer, "^bb");
    print_integer(printer, number);
}

void print_block_name(struct op_printer *printer, const struct block *block)
{
    print_block_number(printer, get_block_number(printer, block));
}

void print_successor(struct op_printer *printer, const struct op *op, uint32_t successor,
                     struct range operands)
{
    print_block_name(printer, op_get_successor(op, successor));
    if (operands.count) {
        put_char(printer, '(');
        print_typed_operands(printer, op, operands);
        put_char(printer, ')');
    }
}

void print_successor_names(struct op_printer *printer, const struct op *op)
{
    for (uint32_t i = 0; i < op->successor_count; i++) {
        put_comma(printer, i);
        print_block_name(printer, op_get_successor(op, i));
    }
}

/* For each block by its number, the numbers of the blocks that branch to it, in order. */
static index_vec *list_predecessors(struct op_printer *printer, const struct region *region)
{
    index_vec *lists =
        ARENA_ARRAY(printer->table_arena, index_vec, (size_t)get_block_number(printer, region->last) + 1);
    FOR_EACH_BLOCK (block, region)
        for (uint32_t i = 0; block->last && i < block->last->successor_count; i++)
            VEC_PUSH(printer->table_arena,
                     &lists[get_block_number(printer, op_get_successor(block->last, i))],
                     get_block_number(printer, block));
    return lists;
}

static void print_predecessors(struct op_printer *printer, const index_vec *predecessors)
{
    PUT_LITERAL(printer, "  // ");
    if (predecessors->count > 1)
        print_integer(printer, predecessors->count);
    print_text(printer, predecessors->count > 1 ? " preds: "
                        : predecessors->count   ? "pred: "
                                                : "no predecessors");
    for (uint32_t i = 0; i < predecessors->count; i++) {
        put_comma(printer, i);
        print_block_number(printer, predecessors->items[i]);
    }
}

static void print_block_header(struct op_printer *printer, const struct block *block)
{
    print_newline(printer, 0);
    print_block_name(printer, block);
    for (uint32_t i = 0; i < block->argument_count; i++) {
        if (!i)
            put_char(printer, '(');
        put_comma(printer, i);
        print_argument(printer, block->arguments[i], ARGUMENT_TYPE);
    }
    if (block->argument_count)
        put_char(printer, ')');
    put_char(printer, ':');
}

static void print_ops(struct op_printer *printer, const struct block *block, bool with_terminator)
{
    printer->indent += 2;
    FOR_EACH_OP (op, block) {
        if (!with_terminator && !op->next && op_has_trait(op, OP_TERMINATOR))
            break;
        print_newline(printer, 0);
        print_op(printer, op);
    }
    printer->indent -= 2;
}

static void print_blocks(struct op_printer *printer, const struct region *region, unsigned parts)
{
    const char *outer_dialect = printer->default_dialect;
    printer->default_dialect = region->op->def->default_dialect;
    put_char(printer, '{');
    const struct block *entry = region->first;
    if (entry) {
        if (((parts & REGION_ARGUMENTS) && entry->argument_count) ||
            ((parts & REGION_EMPTY_BLOCK) && !entry->first))
            print_block_header(printer, entry);
        print_ops(printer, entry, parts & REGION_TERMINATORS);
    }
    const index_vec *predecessors = entry != region->last ? list_predecessors(printer, region) : nullptr;
    for (const struct block *block = entry ? entry->next : nullptr; predecessors && block;
         block = block->next) {
        print_block_header(printer, block);
        print_predecessors(printer, &predecessors[get_block_number(printer, block)]);
        print_ops(printer, block, true);
    }
    print_newline(printer, 0);
    put_char(printer, '}');
    printer->default_dialect = outer_dialect;
}

static void print_substitute(struct op_printer *printer, const struct region *region, unsigned parts)
{
    struct output_range text = TABLE_AT(printer->table_arena, &printer->cached_regions, region->first->id);
    if (text.length) {
        copy_output_range(printer->out, text);
        return;
    }
    size_t start = printer->out->length;
    print_blocks(printer, region, parts);
    printer->cached_regions.items[region->first->id] = get_range_since(printer, start);
}

void print_region(struct op_printer *printer, const struct region *region, unsigned parts)
{
    struct print_recording *recording = printer->recording;
    if (recording)
        print_cache_record_region(printer, region, parts);
    printer->recording = nullptr;
    auto substitutes = &printer->names->substitutes;
    if (region->first && region->first->id < substitutes->capacity && substitutes->items[region->first->id])
        print_substitute(printer, substitutes->items[region->first->id], parts);
    else
        print_blocks(printer, region, parts);
    printer->recording = recording;
    if (recording)
        recording->text_start = printer->out->length;
}

/* ---- The generic form */

/* MLIR numbers the aliases in an op's regions first, then those in its types, then those in its attributes.
 */
static void visit_generic_op(struct aliases *aliases, const struct op *op)
{
    for (uint32_t i = 0; i < op->operand_count; i++)
        aliases_visit_type(aliases, op_get_operand(op, i)->type);
    for (uint32_t i = 0; i < op->result_count; i++)
        aliases_visit_type(aliases, op->results[i]->type);
    for (uint32_t i = 0; i < op->attr_count; i++)
        aliases_visit_attr(aliases, op->attrs[i].value, false);
}

static void print_properties(struct op_printer *printer, const struct generic_view *view)
{
    if (!view->opaque_properties && !view->properties.count)
        return;
    bool was_collecting = pause_alias_collection(printer);
    PUT_LITERAL(printer, " <");
    if (view->opaque_properties)
        print_attr(printer, view->opaque_properties);
    else
        print_entries(printer, view->properties.items, view->properties.count);
    put_char(printer, '>');
    resume_alias_collection(printer, was_collecting);
}

static void print_generic_op(struct op_printer *printer, const struct op *op,
                             const struct assembly_format *format)
{
    struct arena_mark mark = arena_get_mark(&printer->job->scratch);
    struct generic_view view = generic_get_view(printer->job, (struct op *)op);
    put_string(printer->out, format->name);
    put_char(printer, '(');
    print_operands(printer, op, (struct range){0, op->operand_count});
    put_char(printer, ')');
    if (op->successor_count) {
        put_char(printer, '[');
        print_successor_names(printer, op);
        put_char(printer, ']');
    }
    if (printer->collects_aliases && !op->region_count)
        visit_generic_op(printer->aliases, op);
    print_properties(printer, &view);
    for (uint32_t i = 0; i < op->region_count; i++) {
        print_text(printer, i ? ", " : " (");
        print_region(printer, &op->regions[i], REGION_ARGUMENTS | REGION_TERMINATORS | REGION_EMPTY_BLOCK);
    }
    if (op->region_count)
        put_char(printer, ')');
    if (printer->collects_aliases && op->region_count)
        visit_generic_op(printer->aliases, op);
    print_attr_entries(printer, view.attributes.items, view.attributes.count);
    PUT_LITERAL(printer, " : ");
    print_functional_type(printer, op);
    arena_release(&printer->job->scratch, mark);
}

/* ---- Ops */

static void print_op_name(struct op_printer *printer, const struct assembly_format *format)
{
    const char *dialect = printer->default_dialect;
    size_t prefix = format->dialect_length;
    if (!dialect || !prefix || *dialect != *format->name.data ||
        !str_equal_text((struct str){format->name.data, prefix - 1}, dialect))
        prefix = 0;
    put_str(printer, (struct str){format->name.data + prefix, format->name.length - prefix});
}

void print_op_inline(struct op_printer *printer, const struct op *op)
{
    assert(!printer->recording);
    const struct op_def *def = op->def;
    struct print_recording recording;
    if (!printer->generic && print_cache_print(printer, op, &recording))
        return;
    const struct assembly_format *format = format_get(printer->job, def);
    if (printer->generic || !(def->assembly_format || def->print) ||
        (format->may_need_generic_form && !format_can_print(printer, op, format))) {
        printer->recording = nullptr;
        print_generic_op(printer, op, format);
        return;
    }
    print_op_name(printer, format);
    if (def->assembly_format)
        print_by_format(printer, op, format);
    else
        def->print(printer, op);
    if (printer->recording)
        print_cache_finish_recording(printer);
}

/* Returns the start of the suffix #N in the name of `result`, or null if it has none. */
static const char *find_result_number(const struct op_printer *printer, const struct value *result)
{
    struct str name = value_names_get(printer->names, result);
    return memchr(name.data, '#', name.length);
}

static void print_result_groups(struct op_printer *printer, const struct op *op)
{
    for (uint32_t first = 0, end; first < op->result_count; first = end) {
        struct str name = value_names_get(printer->names, op->results[first]);
        const char *mark = find_result_number(printer, op->results[first]), *next;
        for (end = first + 1; end < op->result_count &&
                              (next = find_result_number(printer, op->results[end])) && next[1] != '0';)
            end++;
        put_comma(printer, first);
        put_str(printer, (struct str){name.data, mark ? (size_t)(mark - name.data) : name.length});
        if (mark) {
            put_char(printer, ':');
            print_integer(printer, end - first);
        }
    }
}

bool printer_ends_in_omitted_operand(const struct op_printer *printer)
{
    if (!printer->omitted_operand)
        return false;
    size_t at = printer->omitted_operand;
    while (at < printer->out->length && printer->out->data[at] == ' ')
        at++;
    return at == printer->out->length;
}

void print_op(struct op_printer *printer, const struct op *op)
{
    job_poll(printer->job);
    if (printer->tracks_ops)
        VEC_PUSH(printer->table_arena, &printer->op_starts,
                 (struct op_start){printer->out->length, op->location.position});
    const struct attr *loc = printer->debug_info ? get_op_location_attr(printer->job, op) : nullptr;
    if (loc && printer->collects_aliases)
        aliases_visit_attr(printer->aliases, loc, true);
    if (op->result_count == 1)
        put_value_name(printer, op->results[0]);
    else
        print_result_groups(printer, op);
    if (op->result_count)
        PUT_LITERAL(printer, " = ");
    printer->omitted_operand = 0;
    print_op_inline(printer, op);
    if (loc && printer->local_scope) {
        print_format(printer, " %a", loc);
    } else if (loc) {
        PUT_LITERAL(printer, " loc(");
        aliases_print_attr(printer->aliases, loc, printer->out);
        put_char(printer, ')');
    } else if (printer_ends_in_omitted_operand(printer) && op->next && op->next->result_count) {
        /* A parser would mistake the next op's result name for that operand. */
        PUT_LITERAL(printer, " loc(unknown)");
    }
}
