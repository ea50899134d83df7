/* Parses an op by interpreting the elements of its assembly format. */
#include "core/text/op_state.h"

#include <assert.h>

static void parse_format_elements(struct op_parser *parser, const struct assembly_format *format,
                                  uint32_t first, uint32_t end);

static enum arity get_arity(const struct assembly_format *format, uint32_t group)
{
    return group < format->group_count ? format->groups[group].def->arity : ARITY_VARIADIC;
}

/* Returns how many of `count` values belong to `group`. Each ARITY_ONE group in `groups` gets one value, and
 * the first other group gets the rest. */
static uint32_t get_group_size(struct op_parser *parser, struct range groups, uint32_t group, uint32_t count)
{
    const struct assembly_format *format = parser->op->format;
    uint32_t single_count = 0, variadic_group = UINT32_MAX;
    for (uint32_t i = groups.first + groups.count; i-- > groups.first;) {
        single_count += get_arity(format, i) == ARITY_ONE;
        variadic_group = get_arity(format, i) == ARITY_ONE ? variadic_group : i;
    }
    if (count < single_count || (count > single_count && variadic_group == UINT32_MAX))
        parse_error(parser, parser->op->position, "'%s' expected %s%u %s, found %u", format->def->name,
                    variadic_group == UINT32_MAX ? "" : "at least ", single_count,
                    groups.first ? "results" : "operands", count);
    return group == variadic_group ? count - single_count : get_arity(format, group) == ARITY_ONE;
}

static void parse_all_operands(struct op_parser *parser, const struct assembly_format *format)
{
    struct op_state *state = parser->op;
    uint32_t at = state->values.count, count = parse_operand_list(parser, 0);
    struct range groups = format_get_groups(format, ALL_OPERANDS);
    if (!groups.count && count)
        parse_error(parser, state->position, "'%s' expected 0 operands, found %u", format->def->name, count);
    for (uint32_t group = 0; group < groups.count; group++) {
        state->counts[group] = get_group_size(parser, groups, group, count);
        for (uint32_t i = 0; i < state->counts[group]; i++)
            state->values.items[at++].group = group;
    }
}

static void parse_operand_group(struct op_parser *parser, const struct assembly_format *format,
                                uint32_t group)
{
    if (group == ALL_OPERANDS)
        parse_all_operands(parser, format);
    else if (get_arity(format, group) == ARITY_VARIADIC)
        parse_operand_list(parser, group);
    else if (get_arity(format, group) == ARITY_ONE || *parser->cursor == '%')
        parse_operand(parser, group);
}

static void assign_types(struct op_parser *parser, const struct assembly_format *format, uint16_t target,
                         type_vec types)
{
    struct range groups = format_get_groups(format, target);
    if (!groups.count && types.count)
        parse_error(parser, parser->op->position, "'%s' expected 0 %s types, found %u", format->def->name,
                    target == ALL_RESULTS ? "result" : "operand", types.count);
    bool to_results = groups.first >= format->operand_group_count;
    uint32_t at = 0;
    for (uint32_t group = groups.first, last = groups.first + groups.count - 1;
         group - groups.first < groups.count; group++) {
        uint32_t remaining = types.count - at,
                 count = to_results ? get_group_size(parser, groups, group, types.count)
                                    : parser->op->counts[group];
        if (count > remaining || group == last)
            count = remaining;
        const struct type *const *group_types = count ? &types.items[at] : nullptr;
        if (to_results)
            parser_add_results(parser, group - format->operand_group_count, group_types, count);
        else
            parser_set_operand_types(parser, group, group_types, count);
        at += count;
    }
}

static void parse_group_types(struct op_parser *parser, const struct assembly_format *format, uint16_t target)
{
    enum arity arity = get_arity(format, target);
    if (arity == ARITY_ONE && target < format->operand_group_count) {
        parser_set_operand_type(parser, target, parse_type(parser));
    } else if (arity == ARITY_ONE) {
        op_state_add_value(parser, target, (struct value_ref){}, parse_type(parser));
    } else {
        const struct type *storage[4];
        type_vec types = {storage, 0, COUNT_OF(storage)};
        for (bool more = peek_type(parser); more;
             more = arity == ARITY_VARIADIC && accept_char(parser, ',')) {
            const struct type *type = parse_type(parser);
            VEC_PUSH(&parser->job->scratch, &types, type);
        }
        assign_types(parser, format, target, types);
    }
}

static void parse_functional_type(struct op_parser *parser, const struct assembly_format *format,
                                  const struct format_element *element)
{
    type_vec inputs = {0}, results = {};
    parse_signature(parser, &inputs, &results);
    assign_types(parser, format, element->first, inputs);
    assign_types(parser, format, element->second, results);
}

static void parse_regions(struct op_parser *parser, const struct assembly_format *format, uint32_t region)
{
    if (region < format->region_count) {
        parse_region(parser, region, nullptr, 0);
        return;
    }
    uint32_t index = region == ALL_REGIONS ? 0 : region;
    for (bool more = peek_brace(parser); more; more = accept_char(parser, ','))
        parse_region(parser, index++, nullptr, 0);
}

static void parse_successors(struct op_parser *parser)
{
    for (bool more = *parser->cursor == '^'; more; more = accept_char(parser, ',')) {
        struct block *block = parse_block_use(parser);
        VEC_PUSH(&parser->job->scratch, &parser->op->successors, block);
    }
}

static void add_attr(struct op_parser *parser, const struct attr_info *attr, const struct attr *value)
{
    VEC_PUSH(&parser->job->scratch, &parser->op->attrs, (struct named_attr){attr->name, value});
}

/* Whether the next token can start `element`, the first element of an optional group. */
static bool peek_element(struct op_parser *parser, const struct assembly_format *format,
                         const struct format_element *element)
{
    switch (element->kind) {
    case FORMAT_LITERAL:
        return peek_token(parser, element->text.data);
    case FORMAT_OPERANDS:
        return *parser->cursor == '%';
    case FORMAT_ATTR:
        return peek_declared_attr(parser, format->attrs[element->first].def);
    case FORMAT_REGIONS:
        return peek_brace(parser);
    case FORMAT_SUCCESSORS:
    case FORMAT_SUCCESSOR:
        return *parser->cursor == '^';
    case FORMAT_TYPES:
    case FORMAT_FUNCTIONAL_TYPE:
        return peek_type(parser);
    case FORMAT_INDEX_LIST:
    case FORMAT_AFFINE_INDICES:
        return *parser->cursor == *element->text.data;
    case FORMAT_VISIBILITY:
        return peek_visibility(parser);
    default:
        return true;
    }
}

static void parse_optional_group(struct op_parser *parser, const struct assembly_format *format,
                                 uint32_t index)
{
    const struct format_element *group = &format->elements[index];
    uint32_t first = index + 1;
    while (first + 1 < group->second &&
           (format->elements[first].kind == FORMAT_SPACE || format->elements[first].kind == FORMAT_NEWLINE))
        first++;
    const struct format_element *opening = &format->elements[first];
    const char *start = parser->cursor;
    /* A directive or a nested group that consumes no input also counts as absent. */
    if (peek_element(parser, format, opening))
        parse_format_elements(parser, format, first, opening->end);
    if (parser->cursor != start)
        parse_format_elements(parser, format, opening->end, group->second);
    else
        parse_format_elements(parser, format, group->second, group->end);
}

static void parse_oilist(struct op_parser *parser, const struct assembly_format *format, uint32_t index)
{
    uint64_t seen = 0;
    for (uint32_t at = index + 1, number = 0; at < format->elements[index].end;) {
        const char *keyword = format->elements[at + 1].text.data;
        if (!peek_token(parser, keyword)) {
            at = format->elements[at].end;
            number++;
            continue;
        }
        if (seen >> number & 1)
            parse_error(parser, get_cursor_position(parser),
                        "expected the clause '%s' at most once, found it twice", keyword);
        assert(number < 64);
        seen |= (uint64_t)1 << number;
        parse_format_elements(parser, format, at + 1, format->elements[at].end);
        at = index + 1;
        number = 0;
    }
}

static inline void parse_format_element(struct op_parser *parser, const struct assembly_format *format,
                                        uint32_t index)
{
    const struct format_element *element = &format->elements[index];
    switch (element->kind) {
    case FORMAT_LITERAL:
        if (element->first)
            parse_char(parser, (char)element->first);
        else
            parse_token(parser, element->text.data);
        break;
    case FORMAT_OPERANDS:
        parse_operand_group(parser, format, element->first);
        break;
    case FORMAT_ATTR:
        add_attr(parser, &format->attrs[element->first],
                 parse_attr_as(parser, format->attrs[element->first].def));
        break;
    case FORMAT_UNIT_ATTR:
        add_attr(parser, &format->attrs[element->first], attr_get_unit(parser->job));
        break;
    case FORMAT_REGIONS:
        parse_regions(parser, format, element->first);
        break;
    case FORMAT_SUCCESSORS:
        parse_successors(parser);
        break;
    case FORMAT_TYPES:
        parse_group_types(parser, format, element->first);
        break;
    case FORMAT_FUNCTIONAL_TYPE:
        parse_functional_type(parser, format, element);
        break;
    case FORMAT_ATTR_DICT:
        (element->qualified ? accept_attr_dict_with_keyword : accept_attr_dict)(parser);
        break;
    case FORMAT_INDEX_LIST:
        add_attr(parser, &format->attrs[element->second],
                 parse_index_list(parser, element->first, element->text.data));
        break;
    case FORMAT_AFFINE_INDICES:
        add_attr(parser, &format->attrs[element->second], parse_affine_indices(parser, element->first));
        break;
    case FORMAT_SUCCESSOR:
        parse_successor(parser, element->first);
        break;
    case FORMAT_VISIBILITY:
        if (peek_visibility(parser))
            add_attr(parser, &format->attrs[element->first],
                     attr_get_string(parser->job, parse_keyword(parser)));
        break;
    case FORMAT_DIRECTIVE:
        format->def->directives[element->first].parse(parser);
        break;
    case FORMAT_OPTIONAL_GROUP:
        parse_optional_group(parser, format, index);
        break;
    case FORMAT_OILIST:
        parse_oilist(parser, format, index);
        break;
    case FORMAT_SPACE:
    case FORMAT_NEWLINE:
    case FORMAT_CLAUSE:
        break;
    }
}

static void parse_format_elements(struct op_parser *parser, const struct assembly_format *format,
                                  uint32_t first, uint32_t end)
{
    assert(end <= format->element_count);
    for (uint32_t index = first; index < end; index = format->elements[index].end)
        parse_format_element(parser, format, index);
}

void parse_by_format(struct op_parser *parser, const struct assembly_format *format)
{
    parse_format_elements(parser, format, 0, format->element_count);
}
