/* The custom form of functions: private @name(%a: f32 {attrs}) -> f32 attributes {...} {body} */
#include "core/text/function.h"

#include "core/ir/symbols.h"
#include "core/text/parser.h"
#include "core/text/printer.h"

/* ---- Parsing */

/* A declaration gives only types. */
static struct argument parse_unnamed_argument(struct op_parser *parser)
{
    struct argument argument = {.type = parse_type(parser)};
    if (peek_brace(parser))
        argument.attrs = parse_dictionary(parser);
    accept_trailing_location(parser);
    return argument;
}

static argument_vec parse_parenthesized_arguments(struct op_parser *parser, bool may_be_named)
{
    argument_vec list = {};
    parse_char(parser, '(');
    bool named = may_be_named && *parser->cursor == '%';
    for (bool more = list_has_first(parser, ')'); more; more = list_has_next(parser, ')')) {
        struct argument argument =
            named ? parse_argument(parser, ARGUMENT_TYPE | ARGUMENT_ATTRS) : parse_unnamed_argument(parser);
        VEC_PUSH(&parser->job->scratch, &list, argument);
    }
    return list;
}

static argument_vec parse_results(struct op_parser *parser)
{
    argument_vec results = {};
    if (!accept_token(parser, "->"))
        return results;
    if (*parser->cursor == '(')
        return parse_parenthesized_arguments(parser, false);
    struct argument result = {.type = parse_type(parser)};
    VEC_PUSH(&parser->job->scratch, &results, result);
    return results;
}

static const struct type **get_argument_types(struct job *job, const argument_vec *list)
{
    const struct type **types = ARENA_ARRAY(&job->scratch, const struct type *, list->count);
    for (uint32_t i = 0; i < list->count; i++)
        types[i] = list->items[i].type;
    return types;
}

static void set_dictionaries(struct op_parser *parser, const char *name, const argument_vec *list)
{
    struct job *job = parser->job;
    bool has_attrs = false;
    for (uint32_t i = 0; i < list->count; i++)
        has_attrs |= list->items[i].attrs && list->items[i].attrs->count;
    if (!has_attrs)
        return;
    const struct attr **items = ARENA_ARRAY(&job->scratch, const struct attr *, list->count);
    for (uint32_t i = 0; i < list->count; i++)
        items[i] = list->items[i].attrs ? list->items[i].attrs : attr_get_dictionary(job, nullptr, 0);
    parser_set_attr(parser, name, attr_get_array(job, items, list->count));
}

argument_vec parse_function_signature(struct op_parser *parser)
{
    struct job *job = parser->job;
    parser_set_attr(parser, "sym_name", parse_symbol_name(parser));
    argument_vec arguments = parse_parenthesized_arguments(parser, true), results = parse_results(parser);
    const struct type *type = type_get_function(job, get_argument_types(job, &arguments), arguments.count,
                                                get_argument_types(job, &results), results.count);
    parser_set_attr(parser, "function_type", attr_get_type_attr(job, type));
    set_dictionaries(parser, "arg_attrs", &arguments);
    set_dictionaries(parser, "res_attrs", &results);
    return arguments;
}

void parse_function(struct op_parser *parser)
{
    if (peek_visibility(parser))
        parser_set_attr(parser, "sym_visibility", attr_get_string(parser->job, parse_keyword(parser)));
    argument_vec arguments = parse_function_signature(parser);
    accept_attr_dict_with_keyword(parser);
    if (!peek_brace(parser))
        return;
    position at = get_cursor_position(parser);
    bool named = arguments.count && arguments.items[0].ref.name.length;
    if (!parse_region(parser, 0, arguments.items, named ? arguments.count : 0)->first)
        parse_error(parser, at, "expected a non-empty body for the function %s, found '{}'",
                    parser_quote(parser, parser_get_attr(parser, "sym_name")->text));
}

/* ---- Printing */

static const struct attr *get_dictionary_at(const struct attr *dictionaries, uint32_t index)
{
    return dictionaries && dictionaries->items[index]->count ? dictionaries->items[index] : nullptr;
}

static void print_dictionary_at(struct op_printer *printer, const struct attr *dictionaries, uint32_t index)
{
    const struct attr *dictionary = get_dictionary_at(dictionaries, index);
    if (dictionary)
        print_attr_entries(printer, dictionary->entries, dictionary->count);
}

static void print_arguments(struct op_printer *printer, const struct op *op, const struct type *type)
{
    const struct attr *dictionaries = op_get_attr(op, "arg_attrs");
    const struct block *body = op_get_body(op);
    put_char(printer, '(');
    for (uint32_t i = 0; i < type->input_count; i++) {
        put_comma(printer, i);
        if (body) {
            print_value(printer, body->arguments[i]);
            PUT_LITERAL(printer, ": ");
        }
        print_type(printer, type->inputs[i]);
        if (!body) {
            print_dictionary_at(printer, dictionaries, i);
            continue;
        }
        bool was_collecting = pause_alias_collection(printer);
        print_dictionary_at(printer, dictionaries, i);
        resume_alias_collection(printer, was_collecting);
        print_argument_location(printer, body->arguments[i]);
    }
    put_char(printer, ')');
}

static void print_results(struct op_printer *printer, const struct op *op, const struct type *type)
{
    const struct attr *dictionaries = op_get_attr(op, "res_attrs");
    if (!type->result_count)
        return;
    bool wrapped = type->result_count > 1 || type->results[0]->kind == TYPE_FUNCTION ||
                   get_dictionary_at(dictionaries, 0);
    print_text(printer, wrapped ? " -> (" : " -> ");
    for (uint32_t i = 0; i < type->result_count; i++) {
        put_comma(printer, i);
        print_type(printer, type->results[i]);
        print_dictionary_at(printer, dictionaries, i);
    }
    if (wrapped)
        put_char(printer, ')');
}

void print_function_signature(struct op_printer *printer, const struct op *op)
{
    print_symbol_name(printer, symbol_get_name(op));
    const struct type *type = function_get_type(op);
    print_arguments(printer, op, type);
    print_results(printer, op, type);
}

void print_function(struct op_printer *printer, const struct op *op)
{
    const struct attr *visibility = op_get_attr(op, "sym_visibility");
    put_char(printer, ' ');
    if (visibility) {
        put_str(printer, visibility->text);
        put_char(printer, ' ');
    }
    print_function_signature(printer, op);
    print_attr_dict_with_keyword(
        printer, op, ELIDE("sym_name", "sym_visibility", "function_type", "arg_attrs", "res_attrs"));
    if (op_get_body(op)) {
        put_char(printer, ' ');
        print_region(printer, &op->regions[0], REGION_TERMINATORS);
    }
}
