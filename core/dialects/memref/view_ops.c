/* The ops that create a view of a buffer, or query its shape and layout. */
#include "core/dialects/memref/callbacks.h"

static const struct value_group any_source[] = {{"source", .types = ANY_MEMREF}, {0}};
static const struct value_group ranked_source[] = {{"source", .types = RANKED_MEMREF}, {0}};
static const struct value_group any_view[] = {{"result", .types = ANY_MEMREF, .source = BUFFER_VIEW}, {0}};
static const struct value_group ranked_view[] = {{"result", .types = RANKED_MEMREF, .source = BUFFER_VIEW},
                                                 {0}};
static const struct value_group index_result[] = {{"result", .types = TYPES_INDEX}, {0}};

bool memref_verify_same_space(struct job *job, const struct op *op)
{
    return op_get_operand_type(op, 0)->space == op_get_result_type(op)->space ||
           op_error(job, op, "requires source and result in the same memory space, but got '%s' and '%s'",
                    type_to_text(job, op_get_operand_type(op, 0)), type_to_text(job, op_get_result_type(op)));
}

static bool verify_strided(struct job *job, const struct op *op, const struct type *type,
                           struct strided_layout *layout)
{
    return memref_get_strided_layout(job, type, layout) ||
           op_error(job, op, "requires a strided layout, but got '%s'", type_to_text(job, type));
}

static bool report_result_mismatch(struct job *job, const struct op *op, const struct type *expected)
{
    if (!expected)
        return op_error(
            job, op,
            "cannot be applied to the layout of '%s'; expected a layout for which the result is strided too",
            type_to_text(job, op_get_operand_type(op, 0)));
    return op_error(job, op, "expected result type '%s', but got '%s'", type_to_text(job, expected),
                    type_to_text(job, op_get_result_type(op)));
}

/* ---- Casts */

static bool verify_cast(struct job *job, const struct op *op)
{
    return memref_are_cast_compatible(job, op_get_operand_type(op, 0), op_get_result_type(op)) ||
           report_incompatible_cast(job, op);
}

static const struct shape_interface cast_shape = {
    .kind = SHAPE_OP_CAST,
    .get_shape_source = cast_get_ranked_source,
    .are_cast_compatible = memref_are_cast_compatible,
    .cast_keeps_layout = memref_cast_keeps_layout,
};

const struct op_def memref_cast_op = {
    .name = "memref.cast",
    .traits = OP_EFFECTS_LISTED,
    .operands = any_source,
    .results = any_view,
    .assembly_format = CAST_SYNTAX,
    .result_name = "cast",
    .verify = verify_cast,
    .canonicalize = simplify_cast,
    .shape = &cast_shape,
};

static bool verify_space_cast(struct job *job, const struct op *op)
{
    struct type moved = *op_get_operand_type(op, 0);
    moved.space = op_get_result_type(op)->space;
    return type_intern(job, &moved) == op_get_result_type(op) || report_incompatible_cast(job, op);
}

const struct op_def memref_memory_space_cast_op = {
    .name = "memref.memory_space_cast",
    .traits = OP_EFFECTS_LISTED,
    .operands = any_source,
    .results = any_view,
    .assembly_format = CAST_SYNTAX,
    .result_name = "memspacecast",
    .verify = verify_space_cast,
};

/* Each static entry of `claimed`, which comes from the type, equals the same entry of `given`. */
static bool static_values_match(const int64_t *claimed, const struct attr *given)
{
    for (uint32_t i = 0; i < given->count; i++)
        if (claimed[i] != DYNAMIC && claimed[i] != given->ints[i])
            return false;
    return true;
}

static bool verify_reinterpret_cast(struct job *job, const struct op *op)
{
    const struct type *type = op_get_result_type(op);
    struct strided_layout layout;
    if (!verify_same_element(job, op, op_get_operand_type(op, 0), type) ||
        !memref_verify_same_space(job, op) || !verify_strided(job, op, type, &layout))
        return false;
    const int64_t *type_values[] = {&layout.offset, type->shape, layout.strides};
    for (uint32_t i = 0; i < COUNT_OF(type_values); i++) {
        if (!verify_index_list(job, op, slice_attrs[i].name, 1 + i, i ? type->rank : 1))
            return false;
        if (!static_values_match(type_values[i], op_get_attr(op, slice_attrs[i].name)))
            return op_error(job, op, "has %s that differ from those of '%s': got %s",
                            op->def->operands[1 + i].name, type_to_text(job, type),
                            attr_to_text(job, op_get_attr(op, slice_attrs[i].name)));
    }
    return true;
}

static struct fold_result *get_reinterpret_cast_sizes(struct job *job, const struct op *op)
{
    return op_get_slice(job, op).sizes;
}

static const struct shape_interface reinterpret_cast_shape = {.get_result_sizes = get_reinterpret_cast_sizes};

const struct op_def memref_reinterpret_cast_op = {
    .name = "memref.reinterpret_cast",
    .traits = OP_EFFECTS_LISTED | OP_OPERAND_SEGMENTS,
    .operands = OPERANDS({"source", .types = ANY_MEMREF}, SLICE_OPERANDS),
    .results = ranked_view,
    .attrs = slice_attrs,
    .assembly_format =
        "$source `to` `offset` `` `:` custom<DynamicIndexList>($offsets, $static_offsets) `` `,` "
        "`sizes` `` `:` custom<DynamicIndexList>($sizes, $static_sizes) `` `,` "
        "`strides` `` `:` custom<DynamicIndexList>($strides, $static_strides) "
        "attr-dict `:` type($source) `to` type($result)",
    .result_name = "reinterpret_cast",
    .verify = verify_reinterpret_cast,
    .canonicalize = memref_simplify_reinterpret_cast,
    .shape = &reinterpret_cast_shape,
};

static bool verify_view(struct job *job, const struct op *op)
{
    const struct type *source = op_get_operand_type(op, 0);
    if (source->rank != 1 || source->element != type_get_integer(job, 8))
        return op_error(job, op, "requires a source of rank 1 with i8 elements, but got '%s'",
                        type_to_text(job, source));
    if (!has_identity_layout(source) || !has_identity_layout(op_get_result_type(op)))
        return op_error(job, op,
                        "requires source and result to have the identity layout, but got '%s' and '%s'",
                        type_to_text(job, source), type_to_text(job, op_get_result_type(op)));
    return memref_verify_same_space(job, op) && verify_dynamic_sizes(job, op, op->operand_count - 2);
}

const struct op_def memref_view_op = {
    .name = "memref.view",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({"source", .types = RANKED_MEMREF}, {"byte_shift", .types = TYPES_INDEX},
                         INDEX_LIST("sizes")),
    .results = ranked_view,
    .assembly_format =
        "$source `[` $byte_shift `]` `` `[` $sizes `]` attr-dict `:` type($source) `to` type($result)",
    .result_name = "view",
    .verify = verify_view,
    .shape = &trailing_sizes_shape,
};

/* ---- Assumptions for the code generator */

const struct op_def memref_assume_alignment_op = {
    .name = "memref.assume_alignment",
    .traits = OP_EFFECTS_LISTED,
    .operands = ranked_source,
    .results = RESULTS({"result", .same_type_as = "source", .source = BUFFER_VIEW}),
    .attrs = ATTRS({"alignment", .accepts = ATTRS_I32}),
    .assembly_format = "$source `,` $alignment attr-dict `:` type($source)",
    .result_name = "assume_align",
    .verify = verify_alignment,
};

static bool verify_distinct_objects(struct job *job, const struct op *op)
{
    return (op->operand_count && op->operand_count == op->result_count) ||
           op_error(
               job, op,
               "requires one or more operands, and a result for each, but got %u operands and %u results",
               op->operand_count, op->result_count);
}

/* Each result is a view of the corresponding operand, which a result group cannot declare. */
const struct op_def memref_distinct_objects_op = {
    .name = "memref.distinct_objects",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({"sources", ARITY_VARIADIC, .types = RANKED_MEMREF, .effects = EFFECT_EXPOSE}),
    .results = RESULTS({"views", ARITY_VARIADIC, .same_type_as = "sources"}),
    .assembly_format = "$sources attr-dict `:` type($sources)",
    .verify = verify_distinct_objects,
};

/* ---- Slices, reshapes and transposes */

static bool verify_subview(struct job *job, const struct op *op)
{
    const struct type *source = op_get_operand_type(op, 0), *type = op_get_result_type(op);
    struct strided_layout layout;
    if (!verify_slice(job, op, source) || !verify_same_element(job, op, source, type) ||
        !memref_verify_same_space(job, op) || !verify_strided(job, op, type, &layout))
        return false;
    struct slice slice = op_get_slice(job, op);
    const struct type *full = memref_infer_subview_type(job, source, &slice, nullptr);
    if (!full)
        return report_result_mismatch(job, op, nullptr);
    if (full->layout->integer == layout.offset &&
        match_reduced_dims(job, full->rank, full->shape, full->layout->ints, type, layout.strides))
        return true;
    return op_error(job, op, "expected result type '%s' or a rank-reduced version, but got '%s'",
                    type_to_text(job, full), type_to_text(job, type));
}

/* Where several unit dimensions could be the dropped one, the strides tell which it is. */
static bool *get_subview_dropped_dims(struct job *job, const struct op *op)
{
    struct slice slice = op_get_slice(job, op);
    const struct type *full = memref_infer_subview_type(job, op_get_operand_type(op, 0), &slice, nullptr);
    struct strided_layout part;
    if (!full || !memref_get_strided_layout(job, op_get_result_type(op), &part))
        return nullptr;
    return match_reduced_dims(job, full->rank, full->shape, full->layout->ints, op_get_result_type(op),
                              part.strides);
}

static const struct shape_interface subview_shape = {
    .kind = SHAPE_OP_EXTRACT_SLICE,
    .get_result_sizes = extract_slice_get_sizes,
    .get_dropped_dims = get_subview_dropped_dims,
};

const struct op_def memref_subview_op = {
    .name = "memref.subview",
    .traits = OP_EFFECTS_LISTED | OP_OPERAND_SEGMENTS,
    .operands = OPERANDS({"source", .types = RANKED_MEMREF}, SLICE_OPERANDS),
    .results = ranked_view,
    .attrs = slice_attrs,
    .assembly_format = "$source " SLICE_SYNTAX " attr-dict `:` type($source) `to` type($result)",
    .result_name = "subview",
    .verify = verify_subview,
    .canonicalize = memref_simplify_subview,
    .shape = &subview_shape,
};

const struct op_def memref_reshape_op = {
    .name = "memref.reshape",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS(
        {"source", .types = ANY_MEMREF},
        {"shape", .types = RANKED_MEMREF | TYPES_OF_SIGNLESS | TYPES_OF_INDEX, .effects = EFFECT_READ}),
    .results = any_view,
    .assembly_format = RESHAPE_SYNTAX,
    .result_name = "reshape",
    .verify = verify_reshape,
};

static bool verify_expand_shape(struct job *job, const struct op *op)
{
    if (!verify_expand(job, op))
        return false;
    const struct type *type = op_get_result_type(op);
    if (!static_values_match(type->shape, op_get_attr(op, "static_output_shape")))
        return op_error(job, op, "has an output shape that differs from that of '%s': got %s",
                        type_to_text(job, type), attr_to_text(job, op_get_attr(op, "static_output_shape")));
    const struct type *expected = memref_infer_expanded_type(
        job, op_get_operand_type(op, 0), op_get_attr(op, "reassociation"), type->shape, type->rank);
    return expected == type || report_result_mismatch(job, op, expected);
}

const struct op_def memref_expand_shape_op = {
    .name = "memref.expand_shape",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({"src", .types = RANKED_MEMREF}, INDEX_LIST("output_shape")),
    .results = ranked_view,
    .attrs = expand_attrs,
    .assembly_format = EXPAND_SYNTAX,
    .directives = expand_directives,
    .result_name = "expand_shape",
    .upgrade = upgrade_expand_shape,
    .verify_signature = verify_expand_shape,
    .canonicalize = simplify_reshape,
    .shape = &expand_shape,
};

static bool verify_collapse_shape(struct job *job, const struct op *op)
{
    if (!verify_collapse(job, op))
        return false;
    const struct type *expected =
        memref_infer_collapsed_type(job, op_get_operand_type(op, 0), op_get_attr(op, "reassociation"));
    return expected == op_get_result_type(op) || report_result_mismatch(job, op, expected);
}

const struct op_def memref_collapse_shape_op = {
    .name = "memref.collapse_shape",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({"src", .types = RANKED_MEMREF}),
    .results = ranked_view,
    .attrs = collapse_attrs,
    .assembly_format = COLLAPSE_SYNTAX,
    .result_name = "collapse_shape",
    .verify_signature = verify_collapse_shape,
    .canonicalize = simplify_reshape,
    .shape = &collapse_shape,
};

/* (i, j) -> (j, i) */
static void parse_permutation(struct op_parser *parser)
{
    struct job *job = parser_get_job(parser);
    struct str_map dims = {};
    uint32_t rank = 0;
    parse_token(parser, "(");
    for (; !accept_token(parser, ")"); rank++) {
        if (rank)
            parse_token(parser, ",");
        *str_map_get_or_insert(&job->scratch, &dims, parse_keyword(parser)) =
            (void *)affine_get_dim(job, rank);
    }
    parse_token(parser, "->");
    parse_token(parser, "(");
    int_vec order = {};
    while (!accept_token(parser, ")")) {
        if (order.count)
            parse_token(parser, ",");
        position at = parser_get_position(parser);
        struct str name = parse_keyword(parser);
        const struct affine_expr *dim = str_map_get(&dims, name);
        if (!dim)
            parse_error(parser, at,
                        "use of undeclared identifier '%.*s'; expected one of the dimensions before '->'",
                        STR_ARG(name));
        VEC_PUSH(&job->scratch, &order, dim->value);
    }
    parser_set_attr(parser, "permutation",
                    attr_get_affine_map(job, affine_map_from_dims(job, rank, order.items, order.count)));
}

static void print_dims(struct op_printer *printer, const struct affine_map *map)
{
    print_text(printer, "(");
    for (uint32_t i = 0; i < map->result_count; i++) {
        print_text(printer, i ? ", d" : "d");
        print_integer(printer, map->results[i]->value);
    }
    print_text(printer, ")");
}

static void print_permutation(struct op_printer *printer, const struct op *op)
{
    const struct affine_map *map = op_get_attr(op, "permutation")->map;
    print_dims(printer, affine_map_get_identity(printer_get_job(printer), map->dim_count));
    print_text(printer, " -> ");
    print_dims(printer, map);
}

static bool verify_transpose(struct job *job, const struct op *op)
{
    const struct type *source = op_get_operand_type(op, 0), *type = op_get_result_type(op);
    const struct affine_map *map = op_get_attr(op, "permutation")->map;
    if (!affine_map_is_permutation(map) || map->dim_count != source->rank)
        return op_error(job, op, "expected a permutation map of the same rank as the input, %u, but got %s",
                        source->rank, attr_to_text(job, op_get_attr(op, "permutation")));
    int64_t *order = ARENA_ARRAY(&job->scratch, int64_t, source->rank);
    for (uint32_t i = 0; i < source->rank; i++)
        order[i] = map->results[i]->value;
    struct strided_layout layout;
    if (!verify_strided(job, op, type, &layout))
        return false;
    const struct type *expected = memref_infer_transposed_type(job, source, order);
    return expected == type_replace_layout(
                           job, type, attr_get_strided(job, layout.strides, type->rank, layout.offset)) ||
           report_result_mismatch(job, op, expected);
}

const struct op_def memref_transpose_op = {
    .name = "memref.transpose",
    .traits = OP_EFFECTS_LISTED,
    .operands = ranked_source,
    .results = ranked_view,
    .attrs = ATTRS({"permutation", .accepts = ATTRS_AFFINE_MAP}),
    .assembly_format =
        "$source custom<Permutation>($permutation) attr-dict `:` type($source) `to` type($result)",
    .directives = DIRECTIVES({"Permutation", parse_permutation, print_permutation}),
    .result_name = "transpose",
    .verify = verify_transpose,
    .canonicalize = memref_simplify_transpose,
};

/* ---- Queries */

const struct op_def memref_dim_op = {
    .name = "memref.dim",
    .traits = OP_EFFECTS_LISTED | OP_QUERY,
    .is_speculatable = is_dim_in_range,
    .operands = OPERANDS({"source", .types = ANY_MEMREF}, {"index", .types = TYPES_INDEX}),
    .results = index_result,
    .assembly_format = DIM_SYNTAX,
    .result_name = "dim",
    .verify = verify_dim,
    .canonicalize = memref_simplify_dim,
    .shape = &dim_shape,
};

const struct op_def memref_rank_op = {
    .name = "memref.rank",
    .traits = OP_EFFECTS_LISTED | OP_QUERY,
    .operands = any_source,
    .results = index_result,
    .assembly_format = "$source attr-dict `:` type($source)",
    .canonicalize = simplify_rank,
};

const struct op_def memref_extract_aligned_pointer_as_index_op = {
    .name = "memref.extract_aligned_pointer_as_index",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({"source", .types = ANY_MEMREF, .effects = EFFECT_EXPOSE}),
    .results = index_result,
    .assembly_format = "$source `:` type($source) `->` type($result) attr-dict",
    .result_name = "intptr",
};

static void name_metadata(struct namer *namer, const struct op *op)
{
    uint32_t rank = op_get_operand_type(op, 0)->rank;
    namer_set_name(namer, op->results[METADATA_BASE], str_from_text("base_buffer"));
    namer_set_name(namer, op->results[METADATA_OFFSET], str_from_text("offset"));
    if (rank) {
        namer_set_name(namer, op->results[METADATA_SIZES], str_from_text("sizes"));
        namer_set_name(namer, op->results[METADATA_SIZES + rank], str_from_text("strides"));
    }
}

static bool verify_metadata(struct job *job, const struct op *op)
{
    const struct type *source = op_get_operand_type(op, 0);
    const struct type *base = type_get_memref(job, nullptr, 0, source->element, nullptr, source->space);
    struct strided_layout layout;
    if (op->result_count != METADATA_SIZES + 2 * source->rank)
        return op_error(job, op,
                        "expected a base buffer, an offset, %u sizes and as many strides, but got %u results",
                        source->rank, op->result_count);
    return verify_strided(job, op, source, &layout) &&
           (base == op_get_result_type(op) || report_result_mismatch(job, op, base));
}

const struct op_def memref_extract_strided_metadata_op = {
    .name = "memref.extract_strided_metadata",
    .traits = OP_EFFECTS_LISTED,
    .operands = ranked_source,
    .results = RESULTS({"base_buffer", .types = RANKED_MEMREF, .source = BUFFER_VIEW},
                       {"offset", .types = TYPES_INDEX}, INDEX_LIST("sizes_and_strides")),
    .assembly_format = "$source `:` type($source) `->` type(results) attr-dict",
    .get_asm_names = name_metadata,
    .verify = verify_metadata,
    .canonicalize = memref_simplify_metadata,
};

const struct op_def *const memref_view_ops[] = {
    &memref_cast_op,
    &memref_memory_space_cast_op,
    &memref_reinterpret_cast_op,
    &memref_view_op,
    &memref_assume_alignment_op,
    &memref_distinct_objects_op,
    &memref_subview_op,
    &memref_reshape_op,
    &memref_expand_shape_op,
    &memref_collapse_shape_op,
    &memref_transpose_op,
    &memref_dim_op,
    &memref_rank_op,
    &memref_extract_aligned_pointer_as_index_op,
    &memref_extract_strided_metadata_op,
    nullptr,
};
