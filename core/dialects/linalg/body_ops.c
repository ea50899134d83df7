/* The structured ops with an explicit body or permutation: generic, map, reduce, transpose and broadcast; and
 * linalg.yield and linalg.index. */
#include "core/dialects/linalg/structured.h"
#include "core/text/generic.h"

constexpr unsigned READ_WRITE_EFFECTS = EFFECT_READ | EFFECT_WRITE;

const struct value_group structured_operands[] = {
    {"inputs", ARITY_VARIADIC, .effects = EFFECT_READ},
    {"outputs", ARITY_VARIADIC, .types = RANKED_DATA, .effects = READ_WRITE_EFFECTS},
    {0},
};
const struct value_group structured_results[] = {{"results", ARITY_VARIADIC, .types = TYPES_IN_RANKED_TENSOR},
                                                 {0}};
const struct region_def structured_regions[] = {
    {"body", .single_block = true, .terminator = &linalg_yield_op}, {0}};

/* ---- Shared syntax */

static void parse_operand_group(struct op_parser *parser, const char *keyword, uint32_t group)
{
    if (!accept_token(parser, keyword))
        return;
    parse_token(parser, "(");
    parse_typed_operands(parser, group);
    parse_token(parser, ")");
}

void parse_ins_and_outs(struct op_parser *parser)
{
    parse_operand_group(parser, "ins", GROUP_INPUTS);
    parse_operand_group(parser, "outs", GROUP_INITS);
}

static void print_operand_group(struct op_printer *printer, const char *opening, const struct op *op,
                                struct range operands)
{
    if (!operands.count)
        return;
    print_text(printer, opening);
    print_typed_operands(printer, op, operands);
    print_text(printer, ")");
}

void print_ins_and_outs(struct op_printer *printer, const struct op *op)
{
    struct range inits = linalg_get_inits(op);
    print_operand_group(printer, " ins(", op, (struct range){0, inits.first});
    print_operand_group(printer, " outs(", op, inits);
}

void parse_arrow_results(struct op_parser *parser)
{
    type_vec types = accept_arrow_types(parser);
    parser_add_results(parser, 0, types.items, types.count);
}

static void name_arguments(struct namer *namer, const struct op *op)
{
    const struct block *body = op_get_body(op);
    uint32_t input_count = linalg_get_inputs(op).count;
    struct str output = op_is(op, &linalg_generic_op) ? str_from_text("out") : str_from_text("init");
    for (uint32_t i = 0; body && i < body->argument_count; i++)
        namer_set_name(namer, body->arguments[i], i < input_count ? str_from_text("in") : output);
}

/* ---- generic */

static void parse_generic(struct op_parser *parser)
{
    parse_loop_traits(parser, &linalg_iterator_enum);
    parse_ins_and_outs(parser);
    if (accept_token(parser, "attrs")) {
        parse_token(parser, "=");
        accept_attr_dict(parser);
    }
    parse_region(parser, 0, nullptr, 0);
    parse_arrow_results(parser);
}

static void print_generic(struct op_printer *printer, const struct op *op)
{
    constexpr uint32_t REQUIRED_ATTR_COUNT = 3;
    bool has_more = op->attr_count > REQUIRED_ATTR_COUNT;
    const struct attr *doc = has_more ? op_get_attr(op, "doc") : nullptr;
    const struct attr *call = has_more ? op_get_attr(op, "library_call") : nullptr;
    print_text(printer, " {");
    if (doc)
        print_format(printer, "doc = %a, ", doc);
    print_loop_traits(printer, op);
    if (call)
        print_format(printer, ", library_call = %a", call);
    print_text(printer, "}");
    print_ins_and_outs(printer, op);
    if (op->attr_count - (doc != nullptr) - (call != nullptr) > REQUIRED_ATTR_COUNT) {
        print_text(printer, " attrs = ");
        print_attr_dict(printer, op, ELIDE("doc", INDEXING_MAPS, ITERATOR_TYPES, "library_call"));
    }
    print_text(printer, " ");
    print_region(printer, op->regions, REGION_ARGUMENTS | REGION_TERMINATORS);
    print_arrow_types(printer, op);
}

static struct linalg_loops infer_generic_loops(struct job *job, const struct op *op)
{
    const struct attr *kinds = op_get_attr(op, ITERATOR_TYPES);
    bool *is_reduction = ARENA_ARRAY(&job->scratch, bool, kinds->count);
    for (uint32_t i = 0; i < kinds->count; i++)
        is_reduction[i] = kinds->items[i]->integer == ITERATOR_REDUCTION;
    return (struct linalg_loops){.count = kinds->count, .is_reduction = is_reduction};
}

const struct op_def linalg_generic_op = {
    STRUCTURED_OP("generic"),
    .traits = OP_EFFECTS_LISTED | OP_OPERAND_SEGMENTS | OP_FIXED_REGION_SYNTAX,
    .operands = structured_operands,
    .attrs = ATTRS({INDEXING_MAPS, .accepts = ATTRS_AFFINE_MAPS},
                   {ITERATOR_TYPES, ATTRS_ENUMS, .enumeration = &linalg_iterator_enum},
                   {"doc", ATTRS_STRING, .optional = true}, {"library_call", ATTRS_STRING, .optional = true}),
    .parse = parse_generic,
    .print = print_generic,
    .get_asm_names = name_arguments,
    .data = &(const struct structured_def){.infer_loops = infer_generic_loops, .takes_maps = true},
};

/* ---- The syntax of map, reduce, transpose and broadcast. All but map have one attribute, a list. */

static void parse_destination_style(struct op_parser *parser)
{
    accept_attr_dict(parser);
    parse_ins_and_outs(parser);
    for (uint32_t i = 0; i < parser_get_operand_count(parser, GROUP_INITS); i++)
        if (type_is_tensor(parser_get_operand_type(parser, GROUP_INITS, i)))
            parser_add_result(parser, 0, parser_get_operand_type(parser, GROUP_INITS, i));
    const struct attr_def *list = parser_get_op_def(parser)->attrs;
    if (list) {
        parse_token(parser, list->name);
        parse_token(parser, "=");
        parse_declared_attr(parser, list->name);
    }
    accept_attr_dict(parser);
}

static void print_destination_style(struct op_printer *printer, const struct op *op)
{
    const struct attr_def *list = op->def->attrs;
    print_ins_and_outs(printer, op);
    if (list) {
        print_format(printer, " %s = ", list->name);
        print_declared_attr(printer, op, list->name);
        print_text(printer, " ");
    }
    print_attr_dict(printer, op, list ? ELIDE(list->name) : nullptr);
}

/* A body of one op has a short form, `{ arith.addf }`. In a map that op takes the inputs; in a reduce it
 * takes the output and then the inputs. The next two functions map its operands to the body's arguments. */
static uint32_t get_short_form_operand_count(const struct op_def *def, const struct block *body)
{
    return body->argument_count - (def == &linalg_map_op);
}

static struct value *get_short_form_operand(const struct op_def *def, const struct block *body,
                                            uint32_t index)
{
    if (def == &linalg_map_op)
        return body->arguments[index];
    return body->arguments[index ? index - 1 : body->argument_count - 1];
}

static void build_short_body(struct op_parser *parser, position at, struct op_spec *spec)
{
    struct job *job = parser_get_job(parser);
    if (!parser_get_operand_count(parser, GROUP_INITS))
        parse_error(parser, at, "expected an output in 'outs', but got none");
    struct block *body = region_add_block(job, parser_get_region(parser, 0));
    for (uint32_t group = GROUP_INPUTS; group <= GROUP_INITS; group++)
        for (uint32_t i = 0; i < parser_get_operand_count(parser, group); i++)
            block_add_argument(job, body,
                               structured_get_element_type(parser_get_operand_type(parser, group, i)));

    spec->operand_count = get_short_form_operand_count(parser_get_op_def(parser), body);
    struct value **operands = ARENA_ARRAY(&job->scratch, struct value *, spec->operand_count);
    for (uint32_t i = 0; i < spec->operand_count; i++)
        operands[i] = get_short_form_operand(parser_get_op_def(parser), body, i);
    spec->operands = operands;
    spec->result_types = &body->arguments[body->argument_count - 1]->type;
    spec->result_count = 1;
    struct builder builder = {.job = job, .block = body, .location = location_from_position(at)};
    linalg_build_yield(&builder, build_op(&builder, spec)->results, 1);
}

static void parse_with_short_body(struct op_parser *parser)
{
    struct job *job = parser_get_job(parser);
    position at = parser_get_position(parser);
    struct str name = parse_keyword(parser);
    struct op_spec spec = {.def = generic_find_op(job, name, at)};
    if (!spec.def)
        parser_fail(parser);
    if (peek_char(parser) == '{') {
        const struct attr *attrs = parse_attr(parser);
        spec.attrs = attrs->entries;
        spec.attr_count = attrs->count;
    }
    parse_token(parser, "}");
    parse_destination_style(parser);
    build_short_body(parser, at, &spec);
}

static void parse_with_body(struct op_parser *parser)
{
    if (accept_token(parser, "{")) {
        parse_with_short_body(parser);
        return;
    }
    parse_destination_style(parser);
    argument_vec arguments = {};
    if (peek_token(parser, "("))
        parse_argument_list(parser, ARGUMENT_TYPE | ARGUMENT_ATTRS, &arguments);
    parse_region(parser, 0, arguments.items, arguments.count);
}

static bool has_short_form(const struct op *op)
{
    const struct block *body = op_get_body(op);
    const struct op *payload = body->first, *yield = body->last;
    if (payload->next != yield || payload->result_count != 1 || payload->region_count ||
        payload->has_properties || yield->operand_count != 1 || op_get_operand(yield, 0)->op != payload ||
        !payload->operand_count || payload->operand_count != get_short_form_operand_count(op->def, body))
        return false;
    for (uint32_t i = 0; i < payload->operand_count; i++)
        if (op_get_operand(payload, i) != get_short_form_operand(op->def, body, i))
            return false;
    return true;
}

/* MLIR prints every default attribute here, except "fastmath". */
static void print_short_body(struct op_printer *printer, const struct op *payload)
{
    struct job *job = printer_get_job(printer);
    named_attr_vec attrs = {};
    for (uint32_t i = 0; i < payload->attr_count; i++) {
        const struct attr *value = payload->attrs[i].value;
        if (!str_equal_text(payload->attrs[i].name, "fastmath") || value->kind != ATTR_ENUM || value->integer)
            VEC_PUSH(&job->scratch, &attrs, payload->attrs[i]);
    }
    for (const struct attr_def *def = payload->def->attrs; def && def->name; def++) {
        if (!def->default_text || def->optional || op_get_attr(payload, def->name) ||
            strcmp(def->name, "fastmath") == 0)
            continue;
        const struct attr *value = text_parse_attr(job, str_from_text(def->default_text), 0);
        VEC_PUSH(&job->scratch, &attrs, make_named_attr(def->name, value));
    }
    named_attrs_sort(attrs.items, attrs.count);
    print_format(printer, " { %s", payload->def->name);
    print_attr_entries(printer, attrs.items, attrs.count);
    print_text(printer, " }");
}

static void print_with_body(struct op_printer *printer, const struct op *op)
{
    const struct block *body = op_get_body(op);
    bool is_short = has_short_form(op);
    if (is_short)
        print_short_body(printer, body->first);
    print_destination_style(printer, op);
    if (is_short)
        return;
    print_indent(printer, 2);
    print_newline(printer, 0);
    print_text(printer, "(");
    for (uint32_t i = 0; i < body->argument_count; i++) {
        print_text(printer, i ? ", " : "");
        print_argument(printer, body->arguments[i], ARGUMENT_TYPE);
    }
    print_text(printer, ") ");
    print_region(printer, op->regions, REGION_TERMINATORS);
    print_indent(printer, -2);
}

/* ---- map and reduce */

static const char *format_operand_types(struct job *job, const struct op *op)
{
    constexpr uint32_t MAX_LISTED_COUNT = 8;
    const char *text = op->operand_count ? "" : "no operands";
    for (uint32_t i = 0; i < op->operand_count && i < MAX_LISTED_COUNT; i++)
        text = arena_printf(&job->scratch, "%s%s'%s'", text, i ? ", " : "",
                            type_to_text(job, op_get_operand_type(op, i)));
    return op->operand_count > MAX_LISTED_COUNT ? arena_printf(&job->scratch, "%s, ...", text) : text;
}

static bool have_equal_shapes(const struct op *op, struct range operands)
{
    for (uint32_t i = 1; i < operands.count; i++)
        if (!shapes_are_equal(op_get_operand_type(op, operands.first),
                              op_get_operand_type(op, operands.first + i)))
            return false;
    return true;
}

static const char *check_map(struct job *job, const struct op *op)
{
    return have_equal_shapes(op, (struct range){0, op->operand_count})
               ? nullptr
               : arena_printf(&job->scratch,
                              "expected the inputs and the output to have one shape, but got %s",
                              format_operand_types(job, op));
}

static struct linalg_loops infer_map_loops(struct job *job, const struct op *op)
{
    const struct affine_map *identity = affine_map_get_identity(job, op_get_operand_type(op, 0)->rank);
    return structured_make_loops(job, op, nullptr, identity, identity);
}

/* Before MLIR 22 the body had no argument for the output. */
static void upgrade_map(struct job *job, struct op *op)
{
    struct block *body = op->region_count ? op_get_body(op) : nullptr;
    if (body && body->argument_count + 1 == op->operand_count)
        block_add_argument(job, body,
                           structured_get_element_type(op_get_operand_type(op, body->argument_count)));
}

const struct op_def linalg_map_op = {
    STRUCTURED_OP("map"),
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({"inputs", ARITY_VARIADIC, .types = RANKED_DATA, .effects = EFFECT_READ},
                         {"init", .types = RANKED_DATA, .effects = READ_WRITE_EFFECTS}),
    .parse = parse_with_body,
    .print = print_with_body,
    .result_name = "mapped",
    .get_asm_names = name_arguments,
    .upgrade = upgrade_map,
    .data = &(const struct structured_def){.infer_loops = infer_map_loops, .check = check_map},
};

/* `whole` is `part` with the op's "dimensions" added. */
static const char *check_dimensions(struct job *job, const struct op *op, const struct type *whole,
                                    const struct type *part)
{
    const bool *listed = dims_to_mask(job, op_get_attr(op, "dimensions"), whole->rank);
    if (!listed)
        return arena_printf(&job->scratch, "expected distinct dimensions of '%s', but got %s",
                            type_to_text(job, whole), attr_to_text(job, op_get_attr(op, "dimensions")));
    if (!shape_matches_kept_dims(whole, listed, part))
        return arena_printf(&job->scratch,
                            "expected '%s' to have the shape of '%s' without the listed dimensions",
                            type_to_text(job, part), type_to_text(job, whole));
    return nullptr;
}

static const char *check_reduce(struct job *job, const struct op *op)
{
    if (!op->operand_count || !have_equal_shapes(op, linalg_get_inputs(op)) ||
        !have_equal_shapes(op, linalg_get_inits(op)))
        return arena_printf(&job->scratch,
                            "expected inputs of one shape, and as many outputs of one shape, but got %s",
                            format_operand_types(job, op));
    return check_dimensions(job, op, op_get_operand_type(op, 0),
                            op_get_operand_type(op, op->operand_count - 1));
}

static struct linalg_loops infer_reduce_loops(struct job *job, const struct op *op)
{
    uint32_t rank = op_get_operand_type(op, 0)->rank;
    const bool *reduced = dims_to_mask(job, op_get_attr(op, "dimensions"), rank);
    return structured_make_loops(job, op, reduced, affine_map_get_identity(job, rank),
                                 get_map_without_dims(job, rank, reduced));
}

static const struct attr_def dimensions_attr[] = {{"dimensions", .accepts = ATTRS_DENSE_I64}, {0}};

const struct op_def linalg_reduce_op = {
    STRUCTURED_OP("reduce"),
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({"inputs", ARITY_VARIADIC, .types = RANKED_DATA, .effects = EFFECT_READ},
                         {"inits", ARITY_VARIADIC, .types = RANKED_DATA, .effects = READ_WRITE_EFFECTS}),
    .attrs = dimensions_attr,
    .parse = parse_with_body,
    .print = print_with_body,
    .result_name = "reduced",
    .get_asm_names = name_arguments,
    .data = &(const struct structured_def){.infer_loops = infer_reduce_loops, .check = check_reduce},
};

/* ---- transpose and broadcast */

static const struct value_group input_and_init[] = {{"input", .types = RANKED_DATA, .effects = EFFECT_READ},
                                                    {"init", .types = RANKED_DATA, .effects = EFFECT_WRITE},
                                                    {0}};

static const char *check_transpose(struct job *job, const struct op *op)
{
    const struct type *input = op_get_operand_type(op, 0), *init = op_get_operand_type(op, 1);
    const struct attr *permutation = op_get_attr(op, "permutation");
    if (input->rank != init->rank || !is_dim_permutation(job, permutation, init->rank))
        return arena_printf(&job->scratch,
                            "expected an input, an output and a permutation of one rank, but got %s and %s",
                            format_operand_types(job, op), attr_to_text(job, permutation));
    for (uint32_t i = 0; i < init->rank; i++)
        if (init->shape[i] != input->shape[permutation->ints[i]])
            return arena_printf(&job->scratch,
                                "expected the output to have the permuted shape of the input, but dimension "
                                "%u of '%s' differs from dimension %" PRId64 " of '%s'",
                                i, type_to_text(job, init), permutation->ints[i], type_to_text(job, input));
    return nullptr;
}

static struct linalg_loops infer_transpose_loops(struct job *job, const struct op *op)
{
    const struct attr *permutation = op_get_attr(op, "permutation");
    uint32_t rank = permutation->count;
    int64_t *inverse = ARENA_ARRAY(&job->scratch, int64_t, rank);
    for (uint32_t i = 0; i < rank; i++)
        inverse[permutation->ints[i]] = i;
    return structured_make_loops(job, op, nullptr, affine_map_from_dims(job, rank, inverse, rank),
                                 affine_map_get_identity(job, rank));
}

const struct op_def linalg_transpose_op = {
    STRUCTURED_OP("transpose"),
    .traits = OP_EFFECTS_LISTED,
    .operands = input_and_init,
    .attrs = ATTRS({"permutation", .accepts = ATTRS_DENSE_I64}),
    .parse = parse_destination_style,
    .print = print_destination_style,
    .result_name = "transposed",
    .add_implicit_parts = structured_add_implicit_parts,
    .data = &(const struct structured_def){.infer_loops = infer_transpose_loops,
                                           .check = check_transpose,
                                           .payload = PAYLOAD_FORWARD},
};

static const char *check_broadcast(struct job *job, const struct op *op)
{
    return check_dimensions(job, op, op_get_operand_type(op, 1), op_get_operand_type(op, 0));
}

static struct linalg_loops infer_broadcast_loops(struct job *job, const struct op *op)
{
    uint32_t rank = op_get_operand_type(op, 1)->rank;
    const bool *added = dims_to_mask(job, op_get_attr(op, "dimensions"), rank);
    return structured_make_loops(job, op, nullptr, get_map_without_dims(job, rank, added),
                                 affine_map_get_identity(job, rank));
}

const struct op_def linalg_broadcast_op = {
    STRUCTURED_OP("broadcast"),
    .traits = OP_EFFECTS_LISTED,
    .operands = input_and_init,
    .attrs = dimensions_attr,
    .parse = parse_destination_style,
    .print = print_destination_style,
    .result_name = "broadcasted",
    .add_implicit_parts = structured_add_implicit_parts,
    .data = &(const struct structured_def){.infer_loops = infer_broadcast_loops,
                                           .check = check_broadcast,
                                           .payload = PAYLOAD_FORWARD},
};

/* ---- Ops inside a body. Their parent verifies their operands and attributes. */

static bool verify_in_body(struct job *job, const struct op *op)
{
    const struct op *parent = op_get_parent(op);
    return linalg_is_structured(parent) || (parent && op_has_trait(parent, OP_UNREGISTERED)) ||
           op_error(job, op, "expected a structured linalg op as its parent, but got '%s'",
                    parent ? parent->def->name : "none");
}

static void parse_yield(struct op_parser *parser)
{
    uint32_t count = parse_operand_list(parser, 0);
    accept_attr_dict(parser);
    if (!count)
        return;
    parse_token(parser, ":");
    type_vec types = parse_type_list(parser);
    parser_set_operand_types(parser, 0, types.items, types.count);
}

static void print_yield(struct op_printer *printer, const struct op *op)
{
    struct range values = {0, op->operand_count};
    print_text(printer, values.count ? " " : "");
    print_operands(printer, op, values);
    print_attr_dict(printer, op, nullptr);
    print_text(printer, values.count ? " : " : "");
    print_operand_types(printer, op, values);
}

const struct op_def linalg_yield_op = {
    .name = "linalg.yield",
    .traits = OP_EFFECTS_LISTED | OP_TERMINATOR,
    .operands = OPERANDS({"values", ARITY_VARIADIC, .effects = EFFECT_ESCAPE}),
    .parse = parse_yield,
    .print = print_yield,
    .verify = verify_in_body,
};

const struct op_def linalg_index_op = {
    .name = "linalg.index",
    .traits = OP_EFFECTS_LISTED,
    .results = RESULTS({"result", .types = TYPES_INDEX}),
    .attrs = ATTRS({"dim", .accepts = ATTRS_I64}),
    .assembly_format = "$dim attr-dict `:` type($result)",
    .verify = verify_in_body,
};

const struct op_def *const linalg_body_ops[] = {
    &linalg_generic_op,   &linalg_map_op,   &linalg_reduce_op, &linalg_transpose_op,
    &linalg_broadcast_op, &linalg_yield_op, &linalg_index_op,  nullptr,
};
