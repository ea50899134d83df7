/* The custom forms of linalg.generic and vector.contract write their iterator types as strings. */
#include "core/dialects/utils/rules.h"

const struct enum_case iterator_cases[] = {
    {"parallel", ITERATOR_PARALLEL}, {"reduction", ITERATOR_REDUCTION}, {0}};

static void parse_dictionary_or_alias(struct op_parser *parser, position at)
{
    if (accept_attr_dict(parser))
        return;
    const struct attr *traits = parse_attr(parser);
    if (traits->kind != ATTR_DICTIONARY)
        parse_error(parser, at, "expected a dictionary with 'indexing_maps' and 'iterator_types', but got %s",
                    attr_to_text(parser_get_job(parser), traits));
    for (uint32_t i = 0; i < traits->count; i++)
        parser_set_attr(parser, arena_copy_str(&parser_get_job(parser)->arena, traits->entries[i].name).data,
                        traits->entries[i].value);
}

void parse_loop_traits(struct op_parser *parser, const struct enum_def *iterators)
{
    struct job *job = parser_get_job(parser);
    position at = parser_get_position(parser);
    parse_dictionary_or_alias(parser, at);
    const struct attr *names = parser_get_attr(parser, "iterator_types");
    if (!names || names->kind != ATTR_ARRAY)
        parse_error(parser, at, "expected 'iterator_types' array attribute, found %s",
                    names ? attr_to_text(job, names) : "none");

    const struct attr **kinds = ARENA_ARRAY(&job->scratch, const struct attr *, names->count);
    for (uint32_t i = 0; i < names->count; i++) {
        const struct attr *name = names->items[i];
        if (i && name == names->items[i - 1]) {
            kinds[i] = kinds[i - 1];
            continue;
        }
        const struct enum_case *kind = iterator_cases;
        while (kind->name && (name->kind != ATTR_STRING || !str_equal_text(name->text, kind->name)))
            kind++;
        if (!kind->name)
            parse_error(parser, at, "unexpected iterator type %s: expected \"parallel\" or \"reduction\"",
                        attr_to_text(job, name));
        kinds[i] = attr_get_enum(job, iterators, kind->value);
    }
    parser_set_attr(parser, "iterator_types", attr_get_array(job, kinds, names->count));
}

void print_loop_traits(struct op_printer *printer, const struct op *op)
{
    print_text(printer, "indexing_maps = ");
    print_attr(printer, op_get_attr(op, "indexing_maps"));
    print_text(printer, ", iterator_types = [");
    const struct attr *kinds = op_get_attr(op, "iterator_types");
    for (uint32_t i = 0; i < kinds->count; i++) {
        print_text(printer, i ? ", \"" : "\"");
        print_text(printer, kinds->items[i]->integer == ITERATOR_PARALLEL ? "parallel\"" : "reduction\"");
    }
    print_text(printer, "]");
}
