#include "core/dialects/scf/syntax.h"

#include "core/dialects/scf/scf.h"
#include "core/text/text.h"

/* ---- Shared parts */

static void set_assignment_types(struct op_parser *parser, uint32_t group, argument_vec *arguments,
                                 const struct type *const *types, uint32_t count)
{
    parser_set_operand_types(parser, group, types, count);
    for (uint32_t i = 0; i < count; i++)
        arguments->items[arguments->count - count + i].type = types[i];
}

void parse_optional_iter_args(struct op_parser *parser, const char *keyword, uint32_t group,
                              argument_vec *arguments)
{
    if (!accept_token(parser, keyword))
        return;
    uint32_t count = parse_assignment_list(parser, group, arguments);
    position at = parser_get_position(parser);
    type_vec types = accept_arrow_types(parser);
    if (types.count != count)
        parse_error(
            parser, at,
            "mismatch in number of loop-carried values and defined values: got %u values and %u result types",
            count, types.count);
    set_assignment_types(parser, group, arguments, types.items, count);
    parser_add_results(parser, 0, types.items, count);
}

void print_results_in_parentheses(struct op_printer *printer, const struct op *op)
{
    print_text(printer, " -> (");
    print_value_types(printer, op->results, op->result_count);
    print_text(printer, ")");
}

void print_iter_args(struct op_printer *printer, const struct op *loop, const char *keyword)
{
    uint32_t count = loop->result_count;
    const struct block *body = op_get_body(loop);
    if (!count)
        return;
    print_format(printer, " %s", keyword);
    print_assignment_list(printer, body->arguments + body->argument_count - count, loop,
                          (struct range){loop->operand_count - count, count});
    print_results_in_parentheses(printer, loop);
}

void parse_optional_result_types(struct op_parser *parser)
{
    type_vec types = accept_arrow_types(parser);
    parser_add_results(parser, 0, types.items, types.count);
}

void print_body(struct op_printer *printer, const struct op *op, uint32_t region)
{
    print_text(printer, " ");
    print_region(printer, &op->regions[region], op->result_count ? REGION_TERMINATORS : 0);
}

void parse_then_else(struct op_parser *parser)
{
    parse_optional_result_types(parser);
    parse_region(parser, SCF_THEN, nullptr, 0);
    if (accept_token(parser, "else"))
        parse_region(parser, SCF_ELSE, nullptr, 0);
}

void print_then_else(struct op_printer *printer, const struct op *op)
{
    print_body(printer, op, SCF_THEN);
    if (op->regions[SCF_ELSE].first) {
        print_text(printer, " else");
        print_body(printer, op, SCF_ELSE);
    }
}

argument_vec parse_induction_variables(struct op_parser *parser)
{
    argument_vec variables = {};
    parse_argument_list(parser, 0, &variables);
    for (uint32_t i = 0; i < variables.count; i++)
        variables.items[i].type = type_get_index(parser_get_job(parser));
    return variables;
}

void print_induction_variables(struct op_printer *printer, const struct op *loop, uint32_t rank)
{
    print_text(printer, " (");
    print_values(printer, op_get_body(loop)->arguments, rank);
    print_text(printer, ")");
}

static void parse_optional_unit_attr(struct op_parser *parser, const char *keyword, const char *name)
{
    if (accept_token(parser, keyword))
        parser_set_attr(parser, name, attr_get_unit(parser_get_job(parser)));
}

/* ---- Sequential ops */

void parse_scf_for(struct op_parser *parser)
{
    static const char *const separators[] = {"=", "to", "step"};
    struct job *job = parser_get_job(parser);
    parse_optional_unit_attr(parser, "unsigned", "unsignedCmp");
    argument_vec arguments = {};
    struct argument variable = parse_argument(parser, 0);
    VEC_PUSH(&job->scratch, &arguments, variable);
    for (uint32_t group = 0; group < COUNT_OF(separators); group++) {
        parse_token(parser, separators[group]);
        parse_operand(parser, group);
    }
    parse_optional_iter_args(parser, "iter_args", SCF_GROUP_INITS, &arguments);
    arguments.items[0].type = accept_token(parser, ":") ? parse_type(parser) : type_get_index(job);
    for (uint32_t group = 0; group < COUNT_OF(separators); group++)
        parser_set_operand_type(parser, group, arguments.items[0].type);
    parse_region(parser, 0, arguments.items, arguments.count);
    accept_attr_dict(parser);
}

void print_scf_for(struct op_printer *printer, const struct op *op)
{
    const struct value *variable = op_get_body(op)->arguments[0];
    print_format(printer, "%s %v = %v to %v step %v", op_get_attr(op, "unsignedCmp") ? " unsigned" : "",
                 variable, op_get_operand(op, SCF_FOR_LOWER), op_get_operand(op, SCF_FOR_UPPER),
                 op_get_operand(op, SCF_FOR_STEP));
    print_iter_args(printer, op, "iter_args");
    if (variable->type->kind != TYPE_INDEX)
        print_format(printer, "  : %t", variable->type);
    print_body(printer, op, 0);
    print_attr_dict(printer, op, ELIDE("unsignedCmp"));
}

void parse_scf_while(struct op_parser *parser)
{
    argument_vec arguments = {};
    if (peek_token(parser, "("))
        parse_assignment_list(parser, 0, &arguments);
    parse_token(parser, ":");
    position at = parser_get_position(parser);
    const struct type *type = parse_type(parser);
    if (type->kind != TYPE_FUNCTION || type->input_count != arguments.count)
        parse_error(parser, at,
                    "expected a function type with as many inputs as there are operands (%u), but got '%s'",
                    arguments.count, type_to_text(parser_get_job(parser), type));
    set_assignment_types(parser, 0, &arguments, type->inputs, type->input_count);
    parser_add_results(parser, 0, type->results, type->result_count);
    parse_region(parser, SCF_BEFORE, arguments.items, arguments.count);
    parse_token(parser, "do");
    parse_region(parser, SCF_AFTER, nullptr, 0);
    accept_attr_dict_with_keyword(parser);
}

void print_scf_while(struct op_printer *printer, const struct op *op)
{
    if (op->operand_count) {
        print_text(printer, " ");
        print_assignment_list(printer, op_get_body(op)->arguments, op, (struct range){0, op->operand_count});
    }
    print_text(printer, " : ");
    print_functional_type(printer, op);
    print_text(printer, " ");
    print_region(printer, &op->regions[SCF_BEFORE], REGION_TERMINATORS);
    print_text(printer, " do ");
    print_region(printer, &op->regions[SCF_AFTER], REGION_ARGUMENTS | REGION_TERMINATORS);
    print_attr_dict_with_keyword(printer, op, nullptr);
}

void parse_scf_if(struct op_parser *parser)
{
    parse_operand(parser, 0);
    parse_then_else(parser);
    accept_attr_dict(parser);
}

void print_scf_if(struct op_printer *printer, const struct op *op)
{
    print_format(printer, " %v", op_get_operand(op, 0));
    if (op->result_count)
        print_results_in_parentheses(printer, op);
    print_then_else(printer, op);
    print_attr_dict(printer, op, nullptr);
}

void parse_scf_cases(struct op_parser *parser)
{
    struct job *job = parser_get_job(parser);
    int_vec cases = {};
    while (accept_token(parser, "case")) {
        int64_t value = parse_integer(parser);
        parse_region(parser, SCF_SWITCH_FIRST_CASE + cases.count, nullptr, 0);
        VEC_PUSH(&job->scratch, &cases, value);
    }
    parser_set_attr(parser, "cases", attr_get_int_array(job, 64, cases.items, cases.count));
}

void print_scf_cases(struct op_printer *printer, const struct op *op)
{
    const struct attr *cases = op_get_attr(op, "cases");
    for (uint32_t i = 0; i < cases->count; i++) {
        print_newline(printer, 0);
        print_text(printer, "case ");
        print_integer(printer, cases->ints[i]);
        print_text(printer, " ");
        print_region(printer, &op->regions[SCF_SWITCH_FIRST_CASE + i], REGION_TERMINATORS);
    }
}

void parse_scf_execute_region(struct op_parser *parser)
{
    parse_optional_result_types(parser);
    parse_optional_unit_attr(parser, "no_inline", "no_inline");
    parse_region(parser, 0, nullptr, 0);
    accept_attr_dict(parser);
}

void print_scf_execute_region(struct op_printer *printer, const struct op *op)
{
    print_arrow_types(printer, op);
    print_text(printer, op_get_attr(op, "no_inline") ? " no_inline " : " ");
    print_region(printer, op->regions, REGION_TERMINATORS);
    print_attr_dict(printer, op, ELIDE("no_inline"));
}

/* ---- Parallel loops */

static const char *const bound_keywords[] = {
    [SCF_GROUP_LOWER] = "=", [SCF_GROUP_UPPER] = "to", [SCF_GROUP_STEP] = "step"};

static void parse_forall_bounds(struct op_parser *parser, uint32_t group)
{
    parser_set_attr(parser, scf_forall_bound_names[group], parse_index_list(parser, group, "()"));
}

static void set_forall_bounds(struct op_parser *parser, uint32_t group, int64_t value, uint32_t rank)
{
    struct job *job = parser_get_job(parser);
    int64_t *values = ARENA_ARRAY(&job->scratch, int64_t, rank);
    for (uint32_t i = 0; i < rank; i++)
        values[i] = value;
    parser_set_attr(parser, scf_forall_bound_names[group], attr_get_int_array(job, 64, values, rank));
}

/* Adds the implicit scf.forall.in_parallel terminator, whose block the generic parser cannot create. */
static void ensure_forall_terminator(struct job *job, struct region *region, position at)
{
    struct block *body = region->first ? region->last : region_add_block(job, region);
    if (body->last && op_has_trait(body->last, OP_TERMINATOR))
        return;
    struct builder builder = {.job = job, .block = body, .location = location_from_position(at)};
    struct op *writes = build_op(&builder, &(struct op_spec){.def = &scf_in_parallel_op, .region_count = 1});
    region_add_block(job, writes->regions);
}

void parse_scf_forall(struct op_parser *parser)
{
    position at = parser_get_position(parser);
    argument_vec arguments = parse_induction_variables(parser);
    if (accept_token(parser, "in")) {
        set_forall_bounds(parser, SCF_GROUP_LOWER, 0, arguments.count);
        parse_forall_bounds(parser, SCF_GROUP_UPPER);
        set_forall_bounds(parser, SCF_GROUP_STEP, 1, arguments.count);
    } else {
        for (uint32_t group = 0; group < COUNT_OF(bound_keywords); group++) {
            parse_token(parser, bound_keywords[group]);
            parse_forall_bounds(parser, group);
        }
    }
    parse_optional_iter_args(parser, "shared_outs", SCF_GROUP_INITS, &arguments);
    ensure_forall_terminator(parser_get_job(parser),
                             parse_region(parser, 0, arguments.items, arguments.count), at);
    accept_attr_dict(parser);
}

static void print_forall_bounds(struct op_printer *printer, const struct op *op, uint32_t group,
                                const char *keyword)
{
    print_format(printer, " %s ", keyword);
    print_index_list(printer, op, op_get_operand_group(op, group).first,
                     op_get_attr(op, scf_forall_bound_names[group]), "()");
}

void print_scf_forall(struct op_printer *printer, const struct op *op)
{
    struct loop_bounds bounds = scf_get_loop_bounds(printer_get_job(printer), op);
    bool normalized = true;
    for (uint32_t i = 0; i < bounds.rank; i++)
        normalized &=
            fold_result_get_constant(bounds.lower[i]) == 0 && fold_result_get_constant(bounds.steps[i]) == 1;
    print_induction_variables(printer, op, bounds.rank);
    if (normalized)
        print_forall_bounds(printer, op, SCF_GROUP_UPPER, "in");
    for (uint32_t group = 0; !normalized && group < COUNT_OF(bound_keywords); group++)
        print_forall_bounds(printer, op, group, bound_keywords[group]);
    print_iter_args(printer, op, "shared_outs");
    print_body(printer, op, 0);
    print_attr_dict(printer, op,
                    ELIDE(scf_forall_bound_names[SCF_GROUP_LOWER], scf_forall_bound_names[SCF_GROUP_UPPER],
                          scf_forall_bound_names[SCF_GROUP_STEP]));
}

void parse_scf_in_parallel(struct op_parser *parser)
{
    struct region *region = parse_region(parser, 0, nullptr, 0);
    if (!region->first)
        region_add_block(parser_get_job(parser), region);
    accept_attr_dict(parser);
}

void print_scf_in_parallel(struct op_printer *printer, const struct op *op)
{
    print_text(printer, " ");
    print_region(printer, op->regions, REGION_TERMINATORS);
    print_attr_dict(printer, op, nullptr);
}

static void parse_operands_in_parentheses(struct op_parser *parser, uint32_t group)
{
    parse_token(parser, "(");
    parse_operand_list(parser, group);
    parse_token(parser, ")");
}

static void print_operands_in_parentheses(struct op_printer *printer, const struct op *op, uint32_t group,
                                          const char *keyword)
{
    print_format(printer, " %s (", keyword);
    print_operands(printer, op, op_get_operand_group(op, group));
    print_text(printer, ")");
}

void parse_scf_parallel(struct op_parser *parser)
{
    argument_vec variables = parse_induction_variables(parser);
    for (uint32_t group = 0; group < COUNT_OF(bound_keywords); group++) {
        parse_token(parser, bound_keywords[group]);
        parse_operands_in_parentheses(parser, group);
    }
    if (accept_token(parser, "init"))
        parse_operands_in_parentheses(parser, SCF_GROUP_INITS);
    type_vec types = accept_arrow_types(parser);
    parser_set_operand_types(parser, SCF_GROUP_INITS, types.items, types.count);
    parser_add_results(parser, 0, types.items, types.count);
    parse_region(parser, 0, variables.items, variables.count);
    accept_attr_dict(parser);
}

void print_scf_parallel(struct op_printer *printer, const struct op *op)
{
    print_induction_variables(printer, op, op_get_body(op)->argument_count);
    for (uint32_t group = 0; group < COUNT_OF(bound_keywords); group++)
        print_operands_in_parentheses(printer, op, group, bound_keywords[group]);
    if (op->result_count)
        print_operands_in_parentheses(printer, op, SCF_GROUP_INITS, "init");
    print_arrow_types(printer, op);
    print_text(printer, " ");
    print_region(printer, op->regions, REGION_TERMINATORS);
    print_attr_dict(printer, op, nullptr);
}
