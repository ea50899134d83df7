/* The vector ops that do arithmetic, and vector.print. */
#include "core/dialects/arith/arith.h"
#include "core/dialects/vector/common.h"

/* clang-format off */
#define KIND_ATTR {"kind", ATTRS_ENUM, .enumeration = &vector_kind_enum}
/* clang-format on */

enum { KIND_ADD, KIND_MUL };

static void add_default_kind(struct job *job, struct op *op)
{
    if (!op_get_attr(op, "kind"))
        op_set_attr(job, op, "kind", attr_get_enum(job, &vector_kind_enum, KIND_ADD));
}

/* Apart from add and mul, a kind is for floats exactly if its name ends in f. */
static bool verify_kind(struct job *job, const struct op *op)
{
    int64_t kind = op_get_attr(op, "kind")->integer;
    const char *name = vector_kind_enum.cases[kind].name;
    const struct type *element = type_get_element(op_get_result_type(op));
    uint32_t allowed = name[strlen(name) - 1] == 'f' ? TYPES_OF_FLOAT : TYPES_OF_INTEGER | TYPES_OF_INDEX;
    return type_matches(element, kind <= KIND_MUL ? allowed | TYPES_OF_FLOAT : allowed) ||
           op_error(job, op, "cannot combine elements of type '%s' by '%s'", type_to_text(job, element),
                    name);
}

/* ---- contract */

enum { GROUP_LHS, GROUP_RHS, GROUP_ACC };

static void parse_factors(struct op_parser *parser)
{
    parse_operand(parser, GROUP_LHS);
    parse_token(parser, ",");
    parse_operand(parser, GROUP_RHS);
    if (accept_token(parser, ","))
        parse_operand(parser, GROUP_ACC);
    accept_attr_dict(parser);
    parse_token(parser, ":");
    parser_set_operand_type(parser, GROUP_LHS, parse_type_of_class(parser, VECTOR));
    parse_token(parser, ",");
    parser_set_operand_type(parser, GROUP_RHS, parse_type(parser));
}

static void parse_contract(struct op_parser *parser)
{
    parse_loop_traits(parser, &vector_iterator_enum);
    parse_factors(parser);
    /* MLIR reads and ignores any further types. */
    if (accept_token(parser, ","))
        parse_type_list(parser);
    parse_token(parser, "into");
    parser_add_result(parser, 0, parse_type(parser));
}

static void print_contract(struct op_printer *printer, const struct op *op)
{
    print_text(printer, " {");
    print_loop_traits(printer, op);
    print_format(printer, ", kind = %a} ", op_get_attr(op, "kind"));
    print_operands(printer, op, (struct range){0, op->operand_count});
    print_attr_dict(printer, op, ELIDE("indexing_maps", "iterator_types", "kind"));
    print_format(printer, " : %t, %t into %t", op_get_operand_type(op, GROUP_LHS),
                 op_get_operand_type(op, GROUP_RHS), op_get_result_type(op));
}

static bool verify_contract(struct job *job, const struct op *op)
{
    const struct attr *maps = op_get_attr(op, "indexing_maps");
    uint32_t loop_count = op_get_attr(op, "iterator_types")->count;
    if (maps->count != op->operand_count)
        return op_error(job, op, "expected an indexing map for each operand: %u, but got %u",
                        op->operand_count, maps->count);
    struct vector_dim *extents = ARENA_ARRAY(&job->scratch, struct vector_dim, loop_count);
    for (uint32_t i = 0; i < maps->count; i++) {
        const struct affine_map *map = maps->items[i]->map;
        const struct type *type = op_get_operand_type(op, i);
        if (map->dim_count != loop_count || map->result_count != vector_get_rank(type) ||
            !affine_map_is_projected_permutation(map, false))
            return op_error(job, op, "expected indexing map #%u to project %u loops onto rank %u, but got %s",
                            i, loop_count, vector_get_rank(type), attr_to_text(job, maps->items[i]));
        for (uint32_t dim = 0; dim < map->result_count; dim++) {
            struct vector_dim *extent = &extents[map->results[dim]->value];
            if (extent->size && extent->size != type->shape[dim])
                return op_error(job, op,
                                "expected dimension %u of operand #%u to have size %" PRId64
                                ", but got %" PRId64,
                                dim, i, extent->size, type->shape[dim]);
            *extent = vector_get_dim(type, dim);
        }
    }
    return verify_same_element(job, op, op_get_operand_type(op, GROUP_LHS),
                               op_get_operand_type(op, GROUP_RHS)) &&
           verify_kind(job, op);
}

static const struct op_def contract_op = {
    .name = "vector.contract",
    .traits = OP_EFFECTS_LISTED,
    .operands =
        OPERANDS({"lhs", .types = VECTOR}, {"rhs", .types = VECTOR}, {"acc", .same_type_as = "result"}),
    .results = RESULTS({"result", .types = TYPES_IN_SCALAR | VECTOR}),
    .attrs = ATTRS({"indexing_maps", .accepts = ATTRS_AFFINE_MAPS},
                   {"iterator_types", ATTRS_ENUMS, .enumeration = &vector_iterator_enum}, KIND_ATTR),
    .parse = parse_contract,
    .print = print_contract,
    .upgrade = add_default_kind,
    .verify = verify_contract,
};

/* ---- outerproduct */

/* Null unless `lhs` has rank 1 and `rhs` rank 1 or less. */
static const struct type *infer_outer_product_type(struct job *job, const struct type *lhs,
                                                   const struct type *rhs)
{
    if (lhs->rank != 1 || vector_get_rank(rhs) > 1)
        return nullptr;
    struct vector_dim dims[] = {vector_get_dim(lhs, 0), vector_get_dims(job, rhs)[0]};
    return vector_type_from_dims(job, dims, 1 + vector_get_rank(rhs), lhs->element);
}

static void parse_outer_product(struct op_parser *parser)
{
    position at = parser_get_position(parser);
    parse_factors(parser);
    struct job *job = parser_get_job(parser);
    const struct type *lhs = parser_get_operand_type(parser, GROUP_LHS, 0),
                      *rhs = parser_get_operand_type(parser, GROUP_RHS, 0);
    const struct type *type = infer_outer_product_type(job, lhs, rhs);
    if (!type)
        parse_error(parser, at, "expected a vector of rank 1, and another or a scalar, but got '%s' and '%s'",
                    type_to_text(job, lhs), type_to_text(job, rhs));
    parser_add_result(parser, 0, type);
}

static void print_outer_product(struct op_printer *printer, const struct op *op)
{
    print_text(printer, " ");
    print_operands(printer, op, (struct range){0, op->operand_count});
    if (op->operand_count > GROUP_ACC)
        print_attr_dict(printer, op, nullptr);
    print_format(printer, " : %t, %t", op_get_operand_type(op, GROUP_LHS),
                 op_get_operand_type(op, GROUP_RHS));
}

static bool verify_outer_product(struct job *job, const struct op *op)
{
    const struct type *lhs = op_get_operand_type(op, GROUP_LHS), *rhs = op_get_operand_type(op, GROUP_RHS);
    if (infer_outer_product_type(job, lhs, rhs) != op_get_result_type(op))
        return op_error(job, op,
                        "expected a vector of rank 1, another or a scalar, and a result with both shapes, "
                        "but got '%s', '%s' and '%s'",
                        type_to_text(job, lhs), type_to_text(job, rhs),
                        type_to_text(job, op_get_result_type(op)));
    return verify_same_element(job, op, lhs, rhs) && verify_kind(job, op);
}

static const struct op_def outer_product_op = {
    .name = "vector.outerproduct",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({"lhs", .types = VECTOR}, {"rhs", .types = TYPES_IN_SCALAR | VECTOR},
                         {"acc", ARITY_OPTIONAL, .same_type_as = "result"}),
    .results = RESULTS({"result", .types = VECTOR}),
    .attrs = ATTRS(KIND_ATTR),
    .parse = parse_outer_product,
    .print = print_outer_product,
    .upgrade = add_default_kind,
    .verify = verify_outer_product,
};

static const struct op_def fma_op = {
    .name = "vector.fma",
    .traits = OP_EFFECTS_LISTED | OP_ELEMENTWISE,
    .operands = OPERANDS({"lhs", .types = VECTOR | TYPES_OF_FLOAT}, {"rhs", .same_type_as = "lhs"},
                         {"acc", .same_type_as = "lhs"}),
    .results = RESULTS({"result", .same_type_as = "lhs"}),
    .assembly_format = "$lhs `,` $rhs `,` $acc attr-dict `:` type($lhs)",
};

/* ---- Reductions */

static bool verify_reduction(struct job *job, const struct op *op)
{
    return op_get_operand_type(op, 0)->rank <= 1
               ? verify_kind(job, op)
               : op_error(job, op, "expected a vector of rank 0 or 1, but got '%s'",
                          type_to_text(job, op_get_operand_type(op, 0)));
}

static const struct op_def reduction_op = {
    .name = "vector.reduction",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({"vector", .types = VECTOR}, {"acc", ARITY_OPTIONAL, .same_type_as = "result"}),
    .results = RESULTS({"result", .same_type_as = "vector", .type_transform = type_transform_element}),
    .attrs = ATTRS(KIND_ATTR,
                   {"fastmath", ATTRS_ENUM, &arith_fastmath_enum, .default_text = "#arith.fastmath<none>"}),
    .assembly_format = "$kind `,` $vector (`,` $acc^)? (`fastmath` `` $fastmath^)? attr-dict "
                       "`:` type($vector) `into` type($result)",
    .verify = verify_reduction,
};

/* The second operand has the shape of the first without the dimensions that `reduced` lists. */
static bool verify_reduced_shape(struct job *job, const struct op *op, const struct attr *reduced)
{
    const struct type *source = op_get_operand_type(op, 0);
    const bool *listed = dims_to_mask(job, reduced, source->rank);
    if (!listed)
        return op_error(job, op, "expected to reduce distinct dimensions of '%s', but got %s",
                        type_to_text(job, source), attr_to_text(job, reduced));
    struct vector_dim *dims = vector_get_dims(job, source);
    uint32_t rank = 0;
    for (uint32_t i = 0; i < source->rank; i++)
        if (!listed[i])
            dims[rank++] = dims[i];
    return verify_vector_of_dims(job, op, op_get_operand_type(op, 1), dims, rank, source->element);
}

static bool verify_multi_reduction(struct job *job, const struct op *op)
{
    return verify_reduced_shape(job, op, op_get_attr(op, "reduction_dims"));
}

static const struct op_def multi_reduction_op = {
    .name = "vector.multi_reduction",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({"source", .types = VECTOR}, {"acc", .same_type_as = "result"}),
    .results = RESULTS({.name = "result"}),
    .attrs = ATTRS(KIND_ATTR, {"reduction_dims", .accepts = ATTRS_DENSE_I64}),
    .assembly_format =
        "$kind `,` $source `,` $acc attr-dict $reduction_dims `:` type($source) `to` type($result)",
    .verify = verify_multi_reduction,
};

static bool verify_scan(struct job *job, const struct op *op)
{
    return verify_reduced_shape(job, op,
                                attr_get_int_array(job, 64, &op_get_attr(op, "reduction_dim")->integer, 1)) &&
           verify_kind(job, op);
}

static const struct op_def scan_op = {
    .name = "vector.scan",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({"source", .types = VECTOR}, {"initial_value", .types = VECTOR}),
    .results =
        RESULTS({"dest", .same_type_as = "source"}, {"accumulated_value", .same_type_as = "initial_value"}),
    .attrs = ATTRS(KIND_ATTR, {"reduction_dim", .accepts = ATTRS_I64}, {"inclusive", .accepts = ATTRS_BOOL}),
    .assembly_format =
        "$kind `,` $source `,` $initial_value attr-dict `:` type($source) `,` type($initial_value)",
    .get_asm_names = vector_name_results_by_group,
    .verify = verify_scan,
};

/* ---- Others */

static bool verify_step(struct job *job, const struct op *op)
{
    return op_get_result_type(op)->rank == 1 || op_error(job, op, "expected a result of rank 1, but got '%s'",
                                                         type_to_text(job, op_get_result_type(op)));
}

static const struct op_def step_op = {
    .name = "vector.step",
    .traits = OP_EFFECTS_LISTED,
    .results = RESULTS({"result", .types = VECTOR | TYPES_OF_INDEX}),
    .assembly_format = "attr-dict `:` type($result)",
    .verify = verify_step,
};

static const struct op_def vscale_op = {
    .name = "vector.vscale",
    .traits = OP_EFFECTS_LISTED,
    .results = RESULTS({"result", .types = TYPES_INDEX}),
    .assembly_format = "attr-dict",
    .result_name = "vscale",
};

static bool verify_print(struct job *job, const struct op *op)
{
    return !op->operand_count || !op_get_attr(op, "stringLiteral") ||
           op_error(job, op, "cannot print both a value and a string, but got a '%s' and a 'stringLiteral'",
                    type_to_text(job, op_get_operand_type(op, 0)));
}

static const struct op_def print_op = {
    .name = "vector.print",
    .traits = OP_EFFECTS_LISTED | OP_OBSERVABLE | OP_ALWAYS_RETURNS,
    .operands =
        OPERANDS({"source", ARITY_OPTIONAL,
                  .types = TYPES_IN_SCALAR | VECTOR | TYPES_OF_INTEGER | TYPES_OF_INDEX | TYPES_OF_FLOAT}),
    .attrs = ATTRS(
        {"punctuation", ATTRS_ENUM, &vector_punctuation_enum, .default_text = "#vector.punctuation<newline>"},
        {"stringLiteral", ATTRS_STRING, .optional = true}),
    .assembly_format =
        "($source^ `:` type($source))? oilist(`str` $stringLiteral | `punctuation` $punctuation) attr-dict",
    .verify = verify_print,
};

const struct op_def *const vector_compute_ops[] = {
    &contract_op, &outer_product_op, &fma_op,    &reduction_op, &multi_reduction_op,
    &scan_op,     &step_op,          &vscale_op, &print_op,     nullptr,
};
