/* The custom syntax of tosa's ops. */
#include "core/dialects/tosa/tosa.h"
#include "core/ir/dense.h"
#include "core/text/generic.h"
#include "core/text/parser.h"
#include "core/text/printer.h"

/* ---- The standard syntax */

static void parse_attrs(struct op_parser *parser, const struct op_def *def)
{
    struct job *job = parser->job;
    if (!accept_token(parser, "{"))
        return;
    struct str_map seen = {};
    for (bool more = list_has_first(parser, '}'); more; more = list_has_next(parser, '}')) {
        position at = parser_get_position(parser);
        struct str name =
            arena_copy_str(&job->arena, parse_keyword_or_string(parser, "the name of an attribute"));
        if (!name.length || strlen(name.data) != name.length)
            parse_error(parser, at, "expected a non-empty attribute name without a NUL byte, found %s",
                        attr_to_text(job, attr_get_string(job, name)));
        void **slot = str_map_get_or_insert(&job->scratch, &seen, name);
        if (*slot)
            parse_error(parser, at, "duplicate key '%s' in a dictionary", name.data);
        *slot = parser;
        const struct attr_def *declared = op_def_find_attr(def, name);
        const struct enum_def *enumeration = declared ? declared->enumeration : nullptr;
        const struct attr *value = !accept_token(parser, "=") ? attr_get_unit(job)
                                   : enumeration && peek_char(parser) != '#'
                                       ? parse_enum_value(parser, enumeration)
                                       : parse_attr(parser);
        if (enumeration && value->kind != ATTR_ENUM)
            parse_error(parser, at, "expected a case of #%s for '%s'", enumeration->name, name.data);
        parser_set_attr(parser, name.data, value);
    }
}

static void check_required_attrs(struct op_parser *parser, const struct op_def *def, position at)
{
    for (const struct attr_def *attr = def->attrs; attr && attr->name; attr++)
        if (!attr->optional && !attr->default_text && !parser_get_attr(parser, attr->name))
            parse_error(parser, at, "'%s' requires the attribute '%s'", def->name, attr->name);
}

/* Returns whether `groups` is one variadic group. Otherwise there must be a group for each of `count` values.
 */
static bool check_value_count(struct op_parser *parser, const struct value_group *groups, uint32_t count,
                              const char *noun, position at)
{
    if (groups && groups->arity == ARITY_VARIADIC)
        return true;
    uint32_t expected_count = 0;
    while (groups && groups[expected_count].name)
        expected_count++;
    if (count != expected_count)
        parse_error(parser, at, "'%s' expected %u %s, found %u", parser_get_op_def(parser)->name,
                    expected_count, noun, count);
    return false;
}

void tosa_parse_op(struct op_parser *parser)
{
    const struct op_def *def = parser_get_op_def(parser);
    position at = parser_get_position(parser);
    value_ref_vec operands = {};
    for (bool more = peek_char(parser) == '%'; more; more = accept_token(parser, ",")) {
        struct value_ref operand = parse_value_ref(parser);
        VEC_PUSH(&parser->job->scratch, &operands, operand);
    }
    bool is_variadic = check_value_count(parser, def->operands, operands.count, "operands", at);
    parse_attrs(parser, def);
    check_required_attrs(parser, def, at);
    parse_token(parser, ":");
    at = parser_get_position(parser);
    type_vec inputs = {}, results = {};
    parse_signature(parser, &inputs, &results);
    if (inputs.count != operands.count)
        parse_error(parser, at, "expected %u operand types, found %u", operands.count, inputs.count);
    for (uint32_t i = 0; i < operands.count; i++)
        parser_add_operand(parser, is_variadic ? 0 : i, operands.items[i], inputs.items[i]);
    is_variadic = check_value_count(parser, def->results, results.count, "results", at);
    for (uint32_t i = 0; i < results.count; i++)
        parser_add_result(parser, is_variadic ? 0 : i, results.items[i]);
}

void tosa_print_op(struct op_printer *printer, const struct op *op)
{
    print_text(printer, " ");
    print_operands(printer, op, (struct range){0, op->operand_count});
    uint32_t printed_count = 0;
    for (uint32_t i = 0; i < op->attr_count; i++) {
        const struct named_attr *entry = &op->attrs[i];
        const struct attr_def *declared = op_def_find_attr(op->def, entry->name);
        if (declared && entry->value == attr_def_get_default(printer->job, declared))
            continue;
        print_text(printer, printed_count++ ? ", " : " {");
        if (!declared || !declared->enumeration) {
            print_entry(printer, entry);
            continue;
        }
        for (const struct enum_case *candidate = declared->enumeration->cases; candidate->name; candidate++)
            if (candidate->value == (uint64_t)entry->value->integer)
                print_format(printer, "%s = %s", declared->name, candidate->name);
    }
    print_text(printer, printed_count ? "} : " : " : ");
    print_functional_type(printer, op);
}

/* ---- Control flow */

/* Parses `(types) -> types`, which are the types of the operands in `group` and of the results. */
static type_vec parse_inputs_and_results(struct op_parser *parser, uint32_t group)
{
    type_vec inputs = {}, results = {};
    parse_signature(parser, &inputs, &results);
    parser_set_operand_types(parser, group, inputs.items, inputs.count);
    parser_add_results(parser, 0, results.items, results.count);
    return inputs;
}

/* Each region declares its own arguments, so the names in the assignment list are not defined. */
void tosa_parse_if(struct op_parser *parser)
{
    parse_operand(parser, 0);
    argument_vec arguments = {};
    bool has_inputs = peek_char(parser) == '(';
    if (has_inputs)
        parse_assignment_list(parser, 1, &arguments);
    parse_token(parser, ":");
    parser_set_operand_type(parser, 0, parse_type(parser));
    if (has_inputs) {
        parse_inputs_and_results(parser, 1);
    } else {
        type_vec results = accept_arrow_types(parser);
        parser_add_results(parser, 0, results.items, results.count);
    }
    parse_region(parser, 0, nullptr, 0);
    if (accept_token(parser, "else"))
        parse_region(parser, 1, nullptr, 0);
    accept_attr_dict(parser);
}

void tosa_print_if(struct op_printer *printer, const struct op *op)
{
    struct range inputs = op_get_operand_group(op, 1);
    print_format(printer, " %v", op_get_operand(op, 0));
    if (inputs.count) {
        print_text(printer, " ");
        print_assignment_list(printer, op_get_body(op)->arguments, op, inputs);
    }
    print_format(printer, " : %t", op_get_operand(op, 0)->type);
    if (inputs.count) {
        print_text(printer, " (");
        print_operand_types(printer, op, inputs);
        print_text(printer, op->result_count ? ")" : ") -> ()");
    }
    print_arrow_types(printer, op);
    print_text(printer, " ");
    print_region(printer, &op->regions[0], REGION_ARGUMENTS | REGION_TERMINATORS);
    if (op->regions[1].first) {
        print_text(printer, " else ");
        print_region(printer, &op->regions[1], REGION_ARGUMENTS | REGION_TERMINATORS);
    }
    print_attr_dict(printer, op, nullptr);
}

void tosa_parse_while(struct op_parser *parser)
{
    argument_vec arguments = {};
    if (peek_char(parser) == '(')
        parse_assignment_list(parser, 0, &arguments);
    parse_token(parser, ":");
    type_vec inputs = parse_inputs_and_results(parser, 0);
    for (uint32_t i = 0; i < arguments.count; i++)
        arguments.items[i].type = inputs.items[i];
    parse_region(parser, 0, arguments.items, arguments.count);
    parse_token(parser, "do");
    parse_region(parser, 1, nullptr, 0);
    accept_attr_dict_with_keyword(parser);
}

void tosa_print_while(struct op_printer *printer, const struct op *op)
{
    if (op->operand_count) {
        print_text(printer, " ");
        print_assignment_list(printer, op_get_body(op)->arguments, op, (struct range){0, op->operand_count});
    }
    print_text(printer, " : ");
    print_functional_type(printer, op);
    print_text(printer, " ");
    print_region(printer, &op->regions[0], REGION_TERMINATORS);
    print_text(printer, " do ");
    print_region(printer, &op->regions[1], REGION_ARGUMENTS | REGION_TERMINATORS);
    print_attr_dict_with_keyword(printer, op, nullptr);
}

/* ---- Variables. "var_shape" has -1 for a dynamic size. */

const struct type *tosa_get_variable_type(struct job *job, const struct op *op)
{
    constexpr int64_t MAX_VARIABLE_RANK = 256;
    const struct attr *sizes = op_get_attr(op, "var_shape");
    if (sizes->kind != ATTR_DENSE || sizes->type->rank != 1 || sizes->type->element->kind != TYPE_INDEX ||
        sizes->type->shape[0] > MAX_VARIABLE_RANK)
        return nullptr;
    uint32_t rank = (uint32_t)sizes->type->shape[0];
    int64_t *shape = ARENA_ARRAY(&job->scratch, int64_t, rank);
    for (uint32_t i = 0; i < rank; i++) {
        int64_t size = dense_get_integer(sizes, i);
        if (size < -1)
            return nullptr;
        shape[i] = size == -1 ? DYNAMIC : size;
    }
    return type_get_tensor(job, shape, rank, op_get_attr(op, "type")->type);
}

void tosa_parse_variable(struct op_parser *parser)
{
    struct job *job = parser->job;
    parser_set_attr(parser, "sym_name", parse_symbol_name(parser));
    accept_attr_dict(parser);
    const struct type *type;
    if (accept_token(parser, "=")) {
        position at = parser_get_position(parser);
        const struct attr *value = parse_attr(parser);
        type = value->type;
        if (!type || !type_matches(type, TYPES_IN_RANKED_TENSOR))
            parse_error(parser, at, "expected an initial value of a ranked tensor type, found %s",
                        attr_to_text(parser_get_job(parser), value));
        parser_set_attr(parser, "initial_value", value);
    } else {
        parse_token(parser, ":");
        type = parse_type_of_class(parser, TYPES_IN_RANKED_TENSOR);
    }
    int64_t *sizes = ARENA_ARRAY(&job->scratch, int64_t, type->rank), rank = type->rank;
    for (uint32_t i = 0; i < type->rank; i++)
        sizes[i] = type->shape[i] == DYNAMIC ? -1 : type->shape[i];
    parser_set_attr(parser, "var_shape",
                    attr_get_dense_integers(job, type_get_tensor(job, &rank, 1, type_get_index(job)), sizes));
    parser_set_attr(parser, "type", attr_get_type_attr(job, type->element));
}

void tosa_print_variable(struct op_printer *printer, const struct op *op)
{
    print_text(printer, " ");
    print_declared_attr(printer, op, "sym_name");
    print_attr_dict(printer, op, ELIDE("sym_name", "var_shape", "type", "initial_value"));
    const struct attr *value = op_get_attr(op, "initial_value");
    if (value)
        print_format(printer, " = %a", value);
    else
        print_format(printer, " : %t", tosa_get_variable_type(printer->job, op));
}
