/* The types of async are stored as text, like those of any other dialect. */
#include "core/dialects/async/syntax.h"

#include "core/dialects/async/async.h"
#include "core/text/text.h"

static const struct type *get_opaque_type(struct job *job, const char *text)
{
    return type_intern(job, &(struct type){.kind = TYPE_OPAQUE, .source_text = str_from_text(text)});
}

const struct type *async_get_token_type(struct job *job)
{
    return get_opaque_type(job, "!async.token");
}

const struct type *async_get_group_type(struct job *job, const struct type *)
{
    return get_opaque_type(job, "!async.group");
}

const struct type *async_get_payload_type(struct job *job, const struct type *type, position at)
{
    static const char prefix[] = "!async.value<";
    struct str text = type->source_text;
    if (type->kind != TYPE_OPAQUE || !str_starts_with(text, prefix))
        return nullptr;
    const struct type *payload = map_get(&job->syntax_cache, (uintptr_t)type);
    if (payload)
        return payload;
    text = (struct str){text.data + strlen(prefix), text.length - strlen(prefix) - strlen(">")};
    payload = text_parse_type(job, arena_copy_str(&job->arena, text), at);
    if (payload)
        map_put(&job->arena, &job->syntax_cache, (uintptr_t)type, (void *)payload);
    return payload;
}

/* Parses !async.value<T> into `type`, and returns T. */
static const struct type *parse_value_type(struct op_parser *parser, const struct type **type)
{
    struct job *job = parser_get_job(parser);
    position at = parser_get_position(parser);
    *type = parse_type(parser);
    if (*type == async_get_token_type(job) && parser_get_op_def(parser) == &async_await_op)
        return nullptr;
    const struct type *payload = async_get_payload_type(job, *type, at);
    if (!payload)
        parse_error(parser, at, "expected '!async.value<T>' with a valid type T, found '%.80s'",
                    type_to_text(job, *type));
    return payload;
}

/* [%token] (%value as %payload: !async.value<T>) -> types attributes {...} {body} */
void async_parse_execute(struct op_parser *parser)
{
    struct job *job = parser_get_job(parser);
    const struct type *token = async_get_token_type(job);
    if (accept_token(parser, "[")) {
        parse_operand_list(parser, ASYNC_EXECUTE_DEPENDENCIES);
        parser_set_operand_type(parser, ASYNC_EXECUTE_DEPENDENCIES, token);
        parse_token(parser, "]");
    }
    argument_vec arguments = {};
    if (accept_token(parser, "(")) {
        for (bool more = !peek_token(parser, ")"); more; more = accept_token(parser, ",")) {
            struct value_ref operand = parse_value_ref(parser);
            parse_token(parser, "as");
            struct argument argument = parse_argument(parser, 0);
            parse_token(parser, ":");
            const struct type *type;
            argument.type = parse_value_type(parser, &type);
            parser_add_operand(parser, ASYNC_EXECUTE_BODY_OPERANDS, operand, type);
            VEC_PUSH(&job->scratch, &arguments, argument);
        }
        parse_token(parser, ")");
    }
    type_vec results = accept_arrow_types(parser);
    parser_add_result(parser, 0, token);
    parser_add_results(parser, 1, results.items, results.count);
    accept_attr_dict_with_keyword(parser);
    parse_region(parser, 0, arguments.items, arguments.count);
}

void async_print_execute(struct op_printer *printer, const struct op *op)
{
    struct range dependencies = op_get_operand_group(op, ASYNC_EXECUTE_DEPENDENCIES);
    if (dependencies.count) {
        print_text(printer, " [");
        print_operands(printer, op, dependencies);
        print_text(printer, "]");
    }
    struct range values = op_get_operand_group(op, ASYNC_EXECUTE_BODY_OPERANDS);
    for (uint32_t i = 0; i < values.count; i++) {
        const struct value *value = op_get_operand(op, values.first + i);
        print_format(printer, "%s%v as %v: %t%s", i ? ", " : " (", value, op_get_body(op)->arguments[i],
                     value->type, i + 1 == values.count ? ")" : "");
    }
    uint32_t value_count = op->result_count - 1;
    if (value_count) {
        print_text(printer, value_count > 1 ? " -> (" : " -> ");
        print_value_types(printer, op->results + 1, value_count);
        print_text(printer, value_count > 1 ? ")" : "");
    }
    print_attr_dict_with_keyword(printer, op, nullptr);
    print_text(printer, " ");
    print_region(printer, op->regions, REGION_TERMINATORS);
}

void async_parse_await(struct op_parser *parser)
{
    parse_operand(parser, 0);
    parse_token(parser, ":");
    const struct type *type, *payload = parse_value_type(parser, &type);
    parser_set_operand_type(parser, 0, type);
    if (payload)
        parser_add_result(parser, 0, payload);
    accept_attr_dict(parser);
}

void async_print_await(struct op_printer *printer, const struct op *op)
{
    print_text(printer, " ");
    print_typed_operands(printer, op, (struct range){0, 1});
    print_attr_dict(printer, op, nullptr);
}

void async_parse_await_all(struct op_parser *parser)
{
    parser_add_operand(parser, 0, parse_value_ref(parser),
                       async_get_group_type(parser_get_job(parser), nullptr));
    accept_attr_dict(parser);
}

void async_print_await_all(struct op_printer *printer, const struct op *op)
{
    print_format(printer, " %v", op_get_operand(op, 0));
    print_attr_dict(printer, op, nullptr);
}
