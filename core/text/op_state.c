/* The functions with which format strings and parse callbacks add parts to the op being parsed. */
#include "core/text/op_state.h"

#include <assert.h>

void op_state_init(struct op_state *state, const struct assembly_format *format, position at)
{
    assert(format->group_count <= MAX_GROUP_COUNT);
    constexpr uint32_t COMMON_GROUP_COUNT = 8;
    memset(state, 0, offsetof(struct op_state, counts));
    memset(state->counts, 0, COMMON_GROUP_COUNT * sizeof *state->counts);
    if (format->group_count > COMMON_GROUP_COUNT)
        memset(state->counts, 0, sizeof state->counts);
    state->format = format;
    state->position = at;
}

const struct op_def *parser_get_op_def(const struct op_parser *parser)
{
    return parser->op->format->def;
}

/* ---- Attributes */

static struct named_attr *find_attr(const struct op_parser *parser, struct str name)
{
    const named_attr_vec *attrs = &parser->op->attrs;
    for (uint32_t i = 0; i < attrs->count; i++)
        if (str_equal(attrs->items[i].name, name))
            return &attrs->items[i];
    return nullptr;
}

const struct attr *parser_get_attr(const struct op_parser *parser, const char *name)
{
    const struct named_attr *entry = find_attr(parser, str_from_text(name));
    return entry ? entry->value : nullptr;
}

void parser_set_attr(struct op_parser *parser, const char *name, const struct attr *value)
{
    struct named_attr new_entry = {str_from_text(name), value}, *entry = find_attr(parser, new_entry.name);
    if (entry)
        entry->value = value;
    else
        VEC_PUSH(&parser->job->scratch, &parser->op->attrs, new_entry);
}

const struct attr *parse_declared_attr(struct op_parser *parser, const char *name)
{
    const struct attr *value =
        parse_attr_as(parser, format_find_attr(parser->op->format, str_from_text(name))->def);
    parser_set_attr(parser, name, value);
    return value;
}

bool accept_attr_dict(struct op_parser *parser)
{
    if (!peek_brace(parser))
        return false;
    const struct attr *dictionary = parse_dictionary(parser);
    for (uint32_t i = 0; i < dictionary->count; i++)
        VEC_PUSH(&parser->job->scratch, &parser->op->attrs, dictionary->entries[i]);
    return true;
}

bool accept_attr_dict_with_keyword(struct op_parser *parser)
{
    if (!accept_token(parser, "attributes"))
        return false;
    if (!accept_attr_dict(parser))
        parse_error_expected_char(parser, '{');
    return true;
}

/* ---- Operands and results */

void op_state_add_value(struct op_parser *parser, uint32_t group, struct value_ref ref,
                        const struct type *type)
{
    assert(group < MAX_GROUP_COUNT);
    struct op_state *state = parser->op;
    VEC_PUSH(&parser->job->scratch, &state->values, (struct pending_value){ref, type, group});
    state->counts[group]++;
}

void parser_add_operand(struct op_parser *parser, uint32_t group, struct value_ref ref,
                        const struct type *type)
{
    op_state_add_value(parser, group, ref, type);
}

void parse_operand(struct op_parser *parser, uint32_t group)
{
    op_state_add_value(parser, group, parse_value_ref(parser), nullptr);
}

uint32_t parse_operand_list(struct op_parser *parser, uint32_t group)
{
    uint32_t count = 0;
    for (bool more = *parser->cursor == '%'; more; more = accept_char(parser, ','), count++)
        parse_operand(parser, group);
    return count;
}

uint32_t parser_get_operand_count(const struct op_parser *parser, uint32_t group)
{
    return parser->op->counts[group];
}

const struct type *parser_get_operand_type(const struct op_parser *parser, uint32_t group, uint32_t index)
{
    const struct op_state *state = parser->op;
    for (uint32_t i = 0; i < state->values.count; i++)
        if (state->values.items[i].group == group && index-- == 0)
            return state->values.items[i].type;
    return nullptr;
}

void parser_set_operand_type(struct op_parser *parser, uint32_t group, const struct type *type)
{
    struct op_state *state = parser->op;
    for (uint32_t i = 0; i < state->values.count; i++)
        if (state->values.items[i].group == group && !state->values.items[i].type)
            state->values.items[i].type = type;
}

[[noreturn]] static void reject_type_count(struct op_parser *parser, uint32_t operands, uint32_t types)
{
    parse_error(parser, parser->op->position, "'%s' expected %u types, one for each operand, found %u",
                parser_get_op_def(parser)->name, operands, types);
}

void parser_set_operand_types(struct op_parser *parser, uint32_t group, const struct type *const *types,
                              uint32_t count)
{
    struct op_state *state = parser->op;
    uint32_t untyped = 0;
    for (uint32_t i = 0; i < state->values.count; i++) {
        struct pending_value *value = &state->values.items[i];
        if (value->group == group && !value->type && untyped++ < count)
            value->type = types[untyped - 1];
    }
    if (untyped != count)
        reject_type_count(parser, untyped, count);
}

uint32_t parse_typed_operands(struct op_parser *parser, uint32_t group)
{
    uint32_t first = parser->op->values.count, count = parse_operand_list(parser, group), types = 0;
    if (!count)
        return 0;
    parse_char(parser, ':');
    do {
        const struct type *type = parse_type(parser);
        if (types < count)
            parser->op->values.items[first + types].type = type;
        types++;
    } while (accept_char(parser, ','));
    if (types != count)
        reject_type_count(parser, count, types);
    return count;
}

const struct attr *parse_index_list(struct op_parser *parser, uint32_t group, const char *brackets)
{
    struct job *job = parser->job;
    int64_t storage[8];
    int_vec statics = {storage, 0, COUNT_OF(storage)};
    parse_char(parser, brackets[0]);
    for (bool more = list_has_first(parser, brackets[1]); more; more = list_has_next(parser, brackets[1])) {
        int64_t number = DYNAMIC;
        position at = get_cursor_position(parser);
        bool is_value = *parser->cursor == '%';
        if (is_value)
            op_state_add_value(parser, group, parse_value_ref(parser), parser_get_index_type(parser));
        else
            number = parse_integer(parser);
        if (!is_value && number == DYNAMIC)
            parse_error(parser, at, "expected an index greater than the minimum 64-bit integer, found %lld",
                        (long long)number);
        VEC_PUSH(&job->scratch, &statics, number);
    }
    return attr_get_int_array(job, 64, statics.items, statics.count);
}

const struct attr *parse_affine_indices(struct op_parser *parser, uint32_t group)
{
    value_ref_vec dims = {0}, symbols = {};
    VEC(const struct affine_expr *) results = {};
    parse_char(parser, '[');
    for (bool more = list_has_first(parser, ']'); more; more = list_has_next(parser, ']')) {
        const struct affine_expr *result = parse_affine_expr_of_values(parser, &dims, &symbols);
        VEC_PUSH(&parser->job->scratch, &results, result);
    }
    struct affine_map map = {.dim_count = dims.count,
                             .symbol_count = symbols.count,
                             .results = results.items,
                             .result_count = results.count};
    const struct type *index = parser_get_index_type(parser);
    for (uint32_t i = 0; i < dims.count; i++)
        parser_add_operand(parser, group, dims.items[i], index);
    for (uint32_t i = 0; i < symbols.count; i++)
        parser_add_operand(parser, group, symbols.items[i], index);
    return attr_get_affine_map(parser->job, affine_map_intern(parser->job, &map));
}

void parser_add_result(struct op_parser *parser, uint32_t group, const struct type *type)
{
    op_state_add_value(parser, parser->op->format->operand_group_count + group, (struct value_ref){}, type);
}

void parser_add_results(struct op_parser *parser, uint32_t group, const struct type *const *types,
                        uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        parser_add_result(parser, group, types[i]);
}

/* ---- Successors and regions */

uint32_t parse_successor(struct op_parser *parser, uint32_t group)
{
    struct block *block = parse_block_use(parser);
    VEC_PUSH(&parser->job->scratch, &parser->op->successors, block);
    if (!accept_char(parser, '('))
        return 0;
    uint32_t count = parse_typed_operands(parser, group);
    parse_char(parser, ')');
    return count;
}

struct argument parse_argument(struct op_parser *parser, unsigned parts)
{
    struct argument argument = {.ref = parse_value_ref(parser)};
    if (argument.ref.number)
        parse_error(parser, argument.ref.position,
                    "expected an argument name without a result number, found '%.*s#%u'",
                    STR_ARG(argument.ref.name), argument.ref.number);
    if (parts & ARGUMENT_TYPE) {
        parse_char(parser, ':');
        argument.type = parse_type(parser);
    }
    if ((parts & ARGUMENT_ATTRS) && peek_brace(parser))
        argument.attrs = parse_dictionary(parser);
    argument.loc = accept_trailing_location(parser);
    return argument;
}

void parse_argument_list(struct op_parser *parser, unsigned parts, argument_vec *arguments)
{
    parse_char(parser, '(');
    for (bool more = list_has_first(parser, ')'); more; more = list_has_next(parser, ')')) {
        struct argument argument = parse_argument(parser, parts);
        VEC_PUSH(&parser->job->scratch, arguments, argument);
    }
}

uint32_t parse_assignment_list(struct op_parser *parser, uint32_t group, argument_vec *arguments)
{
    uint32_t count = 0;
    parse_char(parser, '(');
    for (bool more = list_has_first(parser, ')'); more; more = list_has_next(parser, ')'), count++) {
        struct argument argument = parse_argument(parser, 0);
        VEC_PUSH(&parser->job->scratch, arguments, argument);
        parse_char(parser, '=');
        parse_operand(parser, group);
    }
    return count;
}

struct region *parser_get_region(struct op_parser *parser, uint32_t index)
{
    struct arena *scratch = &parser->job->scratch;
    struct op_state *state = parser->op;
    while (state->regions.count <= index)
        VEC_PUSH(scratch, &state->regions, nullptr);
    if (!state->regions.items[index])
        state->regions.items[index] = ARENA_NEW(scratch, struct region);
    return state->regions.items[index];
}
