/* loc(...). Printed files define most location aliases after the module, so the location of an op or an
 * argument may refer to an alias that is not defined yet. */
#include "core/text/parser.h"
#include "core/text/text.h"

/* A placeholder for the alias that `attr.text` names. It is not interned. */
struct deferred_location {
    struct attr attr;
    position position;
};

constexpr int LOCATION_DEFERRED = -1;

static const struct attr *parse_location_body(struct op_parser *parser);

static const struct attr *intern_location(struct op_parser *parser, enum location_form form, struct str text,
                                          const struct attr *const *items, uint32_t count)
{
    struct attr key = {.kind = ATTR_LOCATION, .integer = form, .text = text, .items = items, .count = count};
    const struct attr *attr = attr_intern(parser->job, &key);
    check_depth(parser, attr->depth);
    return attr;
}

static const struct attr *get_unknown_location(struct op_parser *parser)
{
    return intern_location(parser, LOCATION_UNKNOWN, (struct str){}, nullptr, 0);
}

static int64_t parse_coordinate(struct op_parser *parser)
{
    position at = get_cursor_position(parser);
    int64_t number = parse_integer(parser);
    if (number < 0 || number > UINT32_MAX)
        parse_error(parser, at, "expected a line or column from 0 to %u, found %lld", UINT32_MAX,
                    (long long)number);
    return number;
}

/* line, line:column, and those with `to line:column` or `to :column`. */
static const struct attr *parse_file_location(struct op_parser *parser, struct str file)
{
    int64_t coordinates[4] = {parse_coordinate(parser)};
    struct attr key = {
        .kind = ATTR_LOCATION, .integer = LOCATION_FILE, .text = file, .ints = coordinates, .count = 2};
    if (accept_char(parser, ':')) {
        coordinates[1] = parse_coordinate(parser);
        if (accept_token(parser, "to")) {
            coordinates[2] = *parser->cursor == ':' ? coordinates[0] : parse_coordinate(parser);
            parse_char(parser, ':');
            coordinates[3] = parse_coordinate(parser);
            key.count = coordinates[2] == coordinates[0] && coordinates[3] == coordinates[1] ? 2 : 4;
        }
    }
    return attr_intern(parser->job, &key);
}

static const struct attr *parse_name_or_file_location(struct op_parser *parser)
{
    struct str text = parse_string(parser);
    if (accept_char(parser, ':'))
        return parse_file_location(parser, text);
    const struct attr *child = nullptr;
    if (accept_char(parser, '(')) {
        child = parse_location_body(parser);
        parse_char(parser, ')');
    }
    return intern_location(parser, LOCATION_NAME, text, &child, child && child->integer != LOCATION_UNKNOWN);
}

static const struct attr *parse_call_site(struct op_parser *parser)
{
    const struct attr *parts[2];
    parse_char(parser, '(');
    parts[0] = parse_location_body(parser);
    parse_token(parser, "at");
    parts[1] = parse_location_body(parser);
    parse_char(parser, ')');
    return intern_location(parser, LOCATION_CALL_SITE, (struct str){}, parts, 2);
}

/* Appends `part` to `items` unless it is unknown or a duplicate. Flattens a fused `part` with the same
 * metadata. */
static void add_fused_location(struct job *job, attr_vec *items, struct map *seen, const struct attr *part)
{
    if (part->integer == LOCATION_FUSED && part->items[0] == items->items[0]) {
        for (uint32_t i = 1; i < part->count; i++)
            add_fused_location(job, items, seen, part->items[i]);
    } else if (part->integer != LOCATION_UNKNOWN && !map_get(seen, part->id)) {
        map_put(&job->scratch, seen, part->id, part);
        VEC_PUSH(&job->scratch, items, part);
    }
}

static const struct attr *parse_fused_location(struct op_parser *parser)
{
    struct job *job = parser->job;
    const struct attr *metadata = nullptr;
    if (accept_char(parser, '<')) {
        metadata = parse_attr(parser);
        parse_char(parser, '>');
    }
    attr_vec items = {};
    struct map seen = {};
    VEC_PUSH(&job->scratch, &items, metadata);
    parse_char(parser, '[');
    for (bool more = list_has_first(parser, ']'); more; more = list_has_next(parser, ']'))
        add_fused_location(job, &items, &seen, parse_location_body(parser));
    if (items.count == 1)
        VEC_PUSH(&job->scratch, &items, get_unknown_location(parser));
    if (!metadata && items.count == 2)
        return items.items[1];
    return intern_location(parser, LOCATION_FUSED, (struct str){}, items.items, items.count);
}

static const struct attr *require_location(struct op_parser *parser, const struct attr *attr, position at)
{
    if (attr->kind != ATTR_LOCATION)
        parse_error(parser, at, "expected a location, found %s",
                    parser_quote(parser, str_from_text(attr_to_text(parser->job, attr))));
    return attr;
}

static const struct attr *parse_location_body(struct op_parser *parser)
{
    position at = get_cursor_position(parser);
    const struct attr *attr;
    enter_nested(parser);
    if (*parser->cursor == '#')
        attr = require_location(parser, parse_prefixed_attr(parser, nullptr), at);
    else if (*parser->cursor == '"')
        attr = parse_name_or_file_location(parser);
    else if (accept_token(parser, "callsite"))
        attr = parse_call_site(parser);
    else if (accept_token(parser, "fused"))
        attr = parse_fused_location(parser);
    else if (accept_token(parser, "unknown"))
        attr = get_unknown_location(parser);
    else
        parse_error_expected(parser, "a location");
    leave_nested(parser);
    return attr;
}

const struct attr *parse_location(struct op_parser *parser)
{
    parse_char(parser, '(');
    const struct attr *attr = parse_location_body(parser);
    parse_char(parser, ')');
    return attr;
}

static const struct attr *parse_deferrable_alias(struct op_parser *parser)
{
    position at = get_cursor_position(parser);
    struct str name = peek_prefixed_name(parser);
    consume_token(parser, name);
    const struct attr *known = use_attr_alias(parser, name, at);
    if (known)
        return require_location(parser, known, at);
    struct deferred_location *deferred = ARENA_NEW(&parser->job->arena, struct deferred_location);
    deferred->attr = (struct attr){.kind = ATTR_LOCATION, .integer = LOCATION_DEFERRED, .text = name};
    deferred->position = at;
    parser->has_deferred_locations = true;
    return &deferred->attr;
}

const struct attr *accept_trailing_location(struct op_parser *parser)
{
    if (*parser->cursor != 'l' || !accept_token(parser, "loc"))
        return nullptr;
    parse_char(parser, '(');
    const struct attr *attr =
        *parser->cursor == '#' ? parse_deferrable_alias(parser) : parse_location_body(parser);
    parse_char(parser, ')');
    return attr;
}

static void resolve_location(struct op_parser *parser, const struct attr **slot)
{
    if (!*slot || (*slot)->integer != LOCATION_DEFERRED)
        return;
    const struct deferred_location *deferred = (const struct deferred_location *)*slot;
    const struct attr *attr = use_attr_alias(parser, deferred->attr.text, deferred->position);
    if (!attr)
        parse_error(parser, deferred->position, "the location alias '%.*s' is never defined",
                    STR_ARG(deferred->attr.text));
    *slot = require_location(parser, attr, deferred->position);
}

void resolve_deferred_locations(struct op_parser *parser, struct op *root)
{
    for (struct op *op = root; op && parser->has_deferred_locations; op = op_walk_next(op, root)) {
        resolve_location(parser, &op->location.loc);
        for (uint32_t r = 0; r < op->region_count; r++)
            FOR_EACH_BLOCK (block, &op->regions[r])
                for (uint32_t i = 0; i < block->argument_count; i++)
                    resolve_location(parser, &value_as_argument(block->arguments[i])->loc);
    }
}
