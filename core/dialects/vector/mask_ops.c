/* The ops that create masks, and vector.mask, which applies one to the single op in its region. */
#include "core/dialects/vector/buffer_models.h"
#include "core/dialects/vector/common.h"
#include "core/ir/builder.h"

static const struct value_group mask_result[] = {{"result", .types = MASK}, {0}};

static bool verify_bound_count(struct job *job, const struct op *op, uint32_t count)
{
    uint32_t rank = op_get_result_type(op)->rank;
    return count == (rank ? rank : 1) ||
           op_error(job, op, "expected one size for each dimension of the mask '%s', but got %u sizes",
                    type_to_text(job, op_get_result_type(op)), count);
}

static bool verify_constant_mask(struct job *job, const struct op *op)
{
    const struct attr *sizes = op_get_attr(op, "mask_dim_sizes");
    const struct type *type = op_get_result_type(op);
    if (!verify_bound_count(job, op, sizes->count))
        return false;
    for (uint32_t i = 0; i < sizes->count; i++)
        if (sizes->ints[i] < 0 || sizes->ints[i] > (type->rank ? type->shape[i] : 1))
            return op_error(job, op, "size #%u is out of the bounds of '%s': got %" PRId64, i,
                            type_to_text(job, type), sizes->ints[i]);
    return true;
}

static const struct op_def constant_mask_op = {
    .name = "vector.constant_mask",
    .traits = OP_EFFECTS_LISTED,
    .results = mask_result,
    .attrs = ATTRS({"mask_dim_sizes", .accepts = ATTRS_DENSE_I64}),
    .assembly_format = "$mask_dim_sizes attr-dict `:` type($result)",
    .verify = verify_constant_mask,
};

static bool verify_create_mask(struct job *job, const struct op *op)
{
    return verify_bound_count(job, op, op->operand_count);
}

static const struct op_def create_mask_op = {
    .name = "vector.create_mask",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS(INDEX_LIST("sizes")),
    .results = mask_result,
    .assembly_format = "$sizes attr-dict `:` type($result)",
    .verify = verify_create_mask,
};

/* ---- vector.mask */

enum { GROUP_MASK, GROUP_PASSTHRU };

/* The custom form leaves out the terminator, which yields the results of the masked op. */
static void add_yield(struct job *job, struct region *region, position at)
{
    struct block *body = region->first ? region->first : region_add_block(job, region);
    struct op *masked = body->last;
    if (op_is(masked, &vector_yield_op))
        return;
    struct builder builder = {
        .job = job, .block = body, .location = masked ? masked->location : location_from_position(at)};
    build_simple_op(&builder, &vector_yield_op, masked ? masked->results : nullptr,
                    masked ? masked->result_count : 0, nullptr);
}

static void parse_mask(struct op_parser *parser)
{
    position at = parser_get_position(parser);
    parse_operand(parser, GROUP_MASK);
    if (accept_token(parser, ","))
        parse_operand(parser, GROUP_PASSTHRU);
    add_yield(parser_get_job(parser), parse_region(parser, 0, nullptr, 0), at);
    accept_attr_dict(parser);
    parse_token(parser, ":");
    parser_set_operand_type(parser, GROUP_MASK, parse_type(parser));
    type_vec types = accept_arrow_types(parser);
    parser_add_results(parser, 0, types.items, types.count);
    if (types.count)
        parser_set_operand_type(parser, GROUP_PASSTHRU, types.items[0]);
    else if (parser_get_operand_count(parser, GROUP_PASSTHRU))
        parse_error(parser, at, "expected a result type for the passthru operand, found none");
}

static void print_mask(struct op_printer *printer, const struct op *op)
{
    print_text(printer, " ");
    print_operands(printer, op, (struct range){0, op->operand_count});
    print_text(printer, " { ");
    print_op_inline(printer, op_get_body(op)->first);
    print_text(printer, " }");
    print_attr_dict(printer, op, nullptr);
    print_format(printer, " : %t", op_get_operand_type(op, GROUP_MASK));
    print_arrow_types(printer, op);
}

static bool is_maskable(const struct op *op)
{
    static const char *const names[] = {"vector.transfer_read",  "vector.transfer_write", "vector.gather",
                                        "vector.contract",       "vector.outerproduct",   "vector.reduction",
                                        "vector.multi_reduction"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(op->def->name, names[i]) == 0)
            return true;
    return op_has_trait(op, OP_UNREGISTERED);
}

static bool verify_mask(struct job *job, const struct op *op)
{
    const struct op *masked = op_get_body(op)->first, *yield = op_get_body(op)->last;
    if (op->operand_count > GROUP_PASSTHRU &&
        (op->result_count != 1 || op_get_operand_type(op, GROUP_PASSTHRU) != op_get_result_type(op)))
        return op_error(job, op, "expects one result, of the passthru operand's type '%s', but got %s",
                        type_to_text(job, op_get_operand_type(op, GROUP_PASSTHRU)),
                        op->result_count == 1
                            ? arena_printf(&job->scratch, "'%s'", type_to_text(job, op_get_result_type(op)))
                            : arena_printf(&job->scratch, "%u results", op->result_count));
    if (masked == yield)
        return verify_no_arguments(job, op);
    if (masked->next != yield || !is_maskable(masked))
        return op_error(job, op, "expects only one operation, which can be masked, but got '%s'%s",
                        masked->def->name, masked->next != yield ? " and further operations" : "");
    bool forwards = yield->operand_count == masked->result_count;
    for (uint32_t i = 0; forwards && i < masked->result_count; i++)
        forwards = op_get_operand(yield, i) == masked->results[i];
    return forwards ? verify_no_arguments(job, op)
                    : op_error(job, op,
                               "expects to yield exactly the results of the masked operation '%s', but "
                               "yields %u other values",
                               masked->def->name, yield->operand_count);
}

const struct op_def vector_mask_op = {
    .name = "vector.mask",
    .traits = OP_EFFECTS_LISTED | OP_STRICT_BODY,
    .operands = OPERANDS({"mask", .types = MASK}, {"passthru", .arity = ARITY_OPTIONAL}),
    .results = RESULTS({"results", .arity = ARITY_VARIADIC}),
    .regions = REGIONS({"body", .single_block = true, .terminator = &vector_yield_op}),
    .parse = parse_mask,
    .print = print_mask,
    .verify = verify_mask,
    .flow = FLOW_ALTERNATIVES,
    .buffer = &vector_mask_buffer,
};

const struct op_def vector_yield_op = {
    .name = "vector.yield",
    .traits = OP_EFFECTS_LISTED | OP_TERMINATOR,
    .operands = OPERANDS({"values", .arity = ARITY_VARIADIC}),
    .assembly_format = "attr-dict ($values^ `:` type($values))?",
    .buffer = &vector_yield_buffer,
};

const struct op_def *const vector_mask_ops[] = {&constant_mask_op, &create_mask_op, &vector_mask_op,
                                                &vector_yield_op, nullptr};
