/* Ops, blocks, regions and the file as a whole. */
#include "core/text/generic.h"
#include "core/text/op_state.h"
#include "core/text/text.h"

#include <assert.h>

static void parse_op(struct op_parser *parser, struct block *block);

/* ---- Blocks and regions */

static void add_argument(struct op_parser *parser, struct block *block, const struct argument *argument)
{
    struct value *value = block_add_argument(parser->job, block, argument->type);
    value_as_argument(value)->loc = argument->loc;
    scope_define(parser, argument->ref, &value, 1);
}

/* ^name(arguments): */
static struct block *parse_block_header(struct op_parser *parser, struct region *region)
{
    struct block *block = parse_block_label(parser, region->first ? nullptr : block_create(parser->job));
    block_insert(block, region, nullptr);
    if (accept_char(parser, '(')) {
        for (bool more = list_has_first(parser, ')'); more; more = list_has_next(parser, ')')) {
            struct argument argument = parse_argument(parser, ARGUMENT_TYPE);
            add_argument(parser, block, &argument);
        }
    }
    parse_char(parser, ':');
    return block;
}

static void parse_region_into(struct op_parser *parser, struct region *region,
                              const struct argument *arguments, uint32_t count)
{
    if (!peek_brace(parser))
        parse_error_expected(parser, "'{' to begin a region");
    check_depth(parser, ++parser->region_depth);
    parse_char(parser, '{');
    struct block_scope scope;
    scope_enter(parser, &scope);
    if (count && *parser->cursor == '^')
        parse_error(parser, get_cursor_position(parser),
                    "expected no label on an entry block whose arguments are already named, found %s",
                    parser_quote(parser, peek_prefixed_name(parser)));
    struct block *block = nullptr;
    if (count || (*parser->cursor != '^' && *parser->cursor != '}'))
        block = region_add_block(parser->job, region);
    for (uint32_t i = 0; i < count; i++)
        add_argument(parser, block, &arguments[i]);
    while (!accept_char(parser, '}')) {
        if (*parser->cursor == '^')
            block = parse_block_header(parser, region);
        else
            parse_op(parser, block);
    }
    scope_leave(parser);
    parser->region_depth--;
}

struct region *parse_region(struct op_parser *parser, uint32_t index, const struct argument *arguments,
                            uint32_t count)
{
    struct region *region = parser_get_region(parser, index);
    parse_region_into(parser, region, arguments, count);
    return region;
}

/* ---- The generic form */

static struct value **use_operands(struct op_parser *parser, const value_ref_vec *refs, const type_vec *types,
                                   position at)
{
    if (types->count != refs->count)
        parse_error(parser, at, "expected %u operand types, found %u", refs->count, types->count);
    struct value **operands = ARENA_ARRAY(&parser->job->scratch, struct value *, refs->count);
    for (uint32_t i = 0; i < refs->count; i++)
        operands[i] = scope_use(parser, refs->items[i], types->items[i]);
    return operands;
}

static value_ref_vec parse_generic_operands(struct op_parser *parser)
{
    value_ref_vec refs = {};
    parse_char(parser, '(');
    for (bool more = list_has_first(parser, ')'); more; more = list_has_next(parser, ')')) {
        struct value_ref ref = parse_value_ref(parser);
        VEC_PUSH(&parser->job->scratch, &refs, ref);
    }
    return refs;
}

static const struct attr *accept_properties(struct op_parser *parser)
{
    if (!accept_char(parser, '<'))
        return nullptr;
    const struct attr *properties = parse_attr(parser);
    parse_char(parser, '>');
    return properties;
}

static struct op *parse_generic_op(struct op_parser *parser, struct op_state *state)
{
    struct job *job = parser->job;
    position at = get_cursor_position(parser);
    const struct op_def *def = generic_find_op(job, parse_string(parser), at);
    if (!def)
        parser_fail(parser);
    memset(state, 0, offsetof(struct op_state, counts));
    value_ref_vec refs = parse_generic_operands(parser);
    for (bool more = accept_char(parser, '['); more; more = list_has_next(parser, ']')) {
        struct block *block = parse_block_use(parser);
        VEC_PUSH(&job->scratch, &state->successors, block);
    }
    const struct attr *properties = accept_properties(parser);
    if (def->default_dialect)
        parser->default_dialect = def->default_dialect;
    for (bool more = accept_char(parser, '('); more; more = list_has_next(parser, ')'))
        parse_region(parser, state->regions.count, nullptr, 0);
    accept_attr_dict(parser);
    parse_char(parser, ':');
    position types_at = get_cursor_position(parser);
    type_vec inputs = {0}, results = {};
    parse_signature(parser, &inputs, &results);

    struct op_spec spec = {
        .def = def,
        .operands = use_operands(parser, &refs, &inputs, types_at),
        .operand_count = refs.count,
        .result_types = results.items,
        .result_count = results.count,
        .attrs = state->attrs.items,
        .attr_count = state->attrs.count,
        .region_count = state->regions.count,
        .successors = state->successors.items,
        .successor_count = state->successors.count,
    };
    struct op *op = generic_create_op(job, location_from_position(at), &spec, properties);
    if (!op)
        parser_fail(parser);
    for (uint32_t i = 0; i < op->region_count; i++)
        region_move_blocks(state->regions.items[i], &op->regions[i]);
    return op;
}

/* ---- The custom form */

/* An op name as it appears in the input. A name without a dot also depends on the default dialect. */
struct op_name {
    struct str source_text;
    const char *dialect;
    const struct assembly_format *format;
};

static bool is_same_name(const void *item, const void *key)
{
    const struct op_name *a = item, *b = key;
    return str_equal(a->source_text, b->source_text) && (!a->dialect || a->dialect == b->dialect);
}

static const struct op_def *find_short_name(struct op_parser *parser, struct str name)
{
    const char *dialects[] = {parser->default_dialect, "builtin", "func"};
    const struct op_def *def = nullptr;
    for (size_t i = 0; !def && i < COUNT_OF(dialects); i++)
        if (dialects[i])
            def = job_find_op(parser->job, str_from_text(arena_printf(&parser->job->scratch, "%s.%.*s",
                                                                      dialects[i], STR_ARG(name))));
    return def;
}

static const struct assembly_format *find_format(struct op_parser *parser, struct str source_text)
{
    struct job *job = parser->job;
    uint64_t hash = hash_bytes(0, source_text.data, source_text.length);
    struct op_name key = {.source_text = source_text,
                          .dialect = parser->default_dialect ? parser->default_dialect : ""};
    const struct op_name *cached = set_find(&parser->op_names, hash, is_same_name, &key);
    if (cached)
        return cached->format;

    bool is_full = memchr(source_text.data, '.', source_text.length);
    const struct op_def *def =
        is_full ? job_find_op(job, get_current_name(source_text)) : find_short_name(parser, source_text);
    /* A built-in op without custom syntax belongs to a partial dialect, and MLIR has a syntax for it. */
    if (!def || (!def->assembly_format && !def->parse && context_get_op_entry(job->context, def))) {
        report_unknown_op(job, source_text, get_cursor_position(parser));
        parser_fail(parser);
    }
    if (!def->assembly_format && !def->parse)
        parse_error(parser, get_cursor_position(parser),
                    "'%s' has no custom syntax: write it in generic form", def->name);
    key.format = format_get(job, def);
    key.dialect = is_full ? nullptr : key.dialect;
    set_add(&job->arena, &parser->op_names, hash, arena_copy(&job->arena, &key, sizeof key));
    return key.format;
}

static struct op *parse_custom_op(struct op_parser *parser, struct op_state *state)
{
    struct str name = peek_keyword(parser);
    if (!name.length)
        parse_error_at_cursor(parser, "an operation");
    const struct assembly_format *format = find_format(parser, name);
    struct pending_value values[6];
    struct named_attr attrs[6];
    op_state_init(state, format, get_cursor_position(parser));
    state->values.items = values;
    state->values.capacity = COUNT_OF(values);
    state->attrs = (named_attr_vec){attrs, 0, COUNT_OF(attrs)};
    consume_token(parser, name);
    parser->default_dialect = format->def->default_dialect;
    if (format->def->assembly_format)
        parse_by_format(parser, format);
    else
        format->def->parse(parser);
    struct op *op = op_state_build(parser);
    state->values.items = nullptr;
    state->attrs.items = nullptr;
    return op;
}

/* ---- Ops */

/* Parses `%a, %b:2 =`. The `number` of each name is its result count. */
static void parse_result_names(struct op_parser *parser, value_ref_vec *names)
{
    do {
        if (*parser->cursor != '%')
            parse_error_expected(parser, "the name of a result");
        struct value_ref name = {peek_prefixed_name(parser), 1, get_cursor_position(parser)};
        consume_token(parser, name.name);
        if (accept_char(parser, ':')) {
            int64_t count = parse_integer(parser);
            if (count < 1 || count > UINT32_MAX)
                parse_error(parser, name.position,
                            "expected a result count from 1 to %u for '%.*s', found %lld", UINT32_MAX,
                            STR_ARG(name.name), (long long)count);
            name.number = (uint32_t)count;
        }
        VEC_PUSH(&parser->job->scratch, names, name);
    } while (accept_char(parser, ','));
    parse_char(parser, '=');
}

static void name_results(struct op_parser *parser, const struct op *op, const value_ref_vec *names)
{
    uint64_t total = 0;
    for (uint32_t i = 0; i < names->count; i++)
        total += names->items[i].number;
    if (total != op->result_count)
        parse_error(parser, names->items[0].position, "'%s' expected names for %u results, found %llu",
                    op->def->name, op->result_count, (unsigned long long)total);
    for (uint32_t i = 0, first = 0; i < names->count; first += names->items[i++].number)
        scope_define(parser, names->items[i], &op->results[first], names->items[i].number);
}

/* Parses an op from its name on. `outer` is the state of the op around it, or null. */
static struct op *parse_uncached_op(struct op_parser *parser, struct block *block, struct op_state *outer)
{
    struct op_state *state = parser->op;
    const char *outer_dialect = parser->default_dialect, *start = parser->cursor;
    struct op *op = *start == '"' ? parse_generic_op(parser, state) : parse_custom_op(parser, state);
    parser->op = outer;
    parser->default_dialect = outer_dialect;
    const char *end = parser->previous_end, *next = parser->cursor;
    op->location.loc = accept_trailing_location(parser);
    op_insert(op, block, nullptr);
    if (op->attr_count || op->def->upgrade)
        generic_finish_op(parser->job, op);
    op_cache_finish_recording(parser, op, start, end, next);
    return op;
}

static void parse_op(struct op_parser *parser, struct block *block)
{
    struct job *job = parser->job;
    struct arena_mark mark = arena_get_mark(&job->scratch);
    struct value_ref first_name;
    value_ref_vec names = {&first_name, 0, 1};
    struct op_state state, *outer = parser->op;
    job_poll(job);
    parser->op = &state;
    if (*parser->cursor == '%')
        parse_result_names(parser, &names);
    struct op *op = op_cache_accept(parser);
    if (op) {
        parser->op = outer;
        op->location.loc = accept_trailing_location(parser);
        op_insert(op, block, nullptr);
    } else {
        op = parse_uncached_op(parser, block, outer);
    }
    if (names.count)
        name_results(parser, op, &names);
    arena_release(&job->scratch, mark);
}

/* ---- The file */

static void check_encoding(struct op_parser *parser)
{
    struct str text = parser->job->source.text;
    if (str_starts_with(text, "\xff\xfe") || str_starts_with(text, "\xfe\xff"))
        parse_error(parser, 0, "expected UTF-8 text, found a UTF-16 byte-order mark; save the file as UTF-8");
    if (text.length >= UINT32_MAX)
        parse_error(parser, 0, "expected less than 4 GB of text in a module, found %zu bytes", text.length);
    if (str_starts_with(text, "\xef\xbb\xbf"))
        advance_to(parser, text.data + 3);
}

static const void *parse_file(struct op_parser *parser)
{
    struct job *job = parser->job;
    check_encoding(parser);
    const struct op_def *module_def = job_find_op(job, str_from_text("builtin.module"));
    struct op *module =
        op_create(job, location_from_position(0), &(struct op_spec){.def = module_def, .region_count = 1});
    struct block *body = region_add_block(job, &module->regions[0]);
    struct block_scope scope;
    scope_enter(parser, &scope);
    while (parser->cursor != parser->end) {
        if (*parser->cursor == '#' || *parser->cursor == '!')
            parse_alias_definition(parser);
        else if (peek_token(parser, "{-#"))
            parse_resource_section(parser);
        else
            parse_op(parser, body);
    }
    scope_leave(parser);
    scope_check_all_defined(parser);
    assert(!parser->blocks && !parser->depth && !parser->region_depth);
    if (op_is(body->first, module_def) && body->first == body->last) {
        module = body->first;
        op_detach(module);
    }
    resolve_deferred_locations(parser, module);
    return module;
}

struct op *text_parse_module(struct job *job)
{
    constexpr uint32_t MIN_CACHE_SLOT_COUNT = 64;
    constexpr uint32_t MAX_CACHE_SLOT_COUNT = 1024;
    constexpr size_t INPUT_BYTES_PER_SLOT = 128;
    struct op_parser parser;
    parser_init(&parser, job, job->source.text);
    uint32_t slots = MIN_CACHE_SLOT_COUNT;
    while (slots < MAX_CACHE_SLOT_COUNT && slots * INPUT_BYTES_PER_SLOT < job->source.text.length)
        slots *= 2;
    parser.cache = ARENA_ARRAY(&job->arena, struct parse_cache_entry, slots);
    parser.cache_mask = slots - 1;
    parser.op_cache = ARENA_NEW(&job->lists, struct op_cache);
    return (struct op *)parser_run(&parser, parse_file);
}
