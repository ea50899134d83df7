/* The ops of the tensor dialect. */
#include "core/dialects/dialects.h"
#include "core/dialects/tensor/buffer_models.h"
#include "core/dialects/tensor/callbacks.h"
#include "core/ir/buffer_model.h"

constexpr uint32_t RANKED = TYPES_IN_RANKED_TENSOR;
constexpr uint32_t NUMBERS = TYPES_IN_TENSOR | TYPES_OF_INTEGER | TYPES_OF_FLOAT;
constexpr uint32_t POSITIONS = RANKED | TYPES_OF_SIGNLESS | TYPES_OF_INDEX;

static const struct value_group any_source[] = {{"source", .types = TYPES_IN_TENSOR}, {0}};
static const struct value_group any_result[] = {{"result", .types = TYPES_IN_TENSOR}, {0}};
static const struct value_group ranked_result[] = {{"result", .types = RANKED}, {0}};
static const struct value_group index_result[] = {{"result", .types = TYPES_INDEX}, {0}};
static const struct value_group updated_dest[] = {{"result", .types = RANKED, .same_type_as = "dest"}, {0}};
static const struct value_group insert_slice_operands[] = {
    {"source", .types = RANKED}, {"dest", .types = RANKED}, SLICE_OPERANDS, {0}};
static const struct region_def element_body[] = {
    {"body", .single_block = true, .terminator = &tensor_yield_op}, {0}};

#define INSERT_SLICE_SYNTAX                                                                                  \
    "$source `into` $dest " SLICE_SYNTAX " attr-dict `:` type($source) `into` type($dest)"

/* ---- New tensors */

const struct op_def tensor_empty_op = {
    .name = "tensor.empty",
    .traits = OP_EFFECTS_LISTED,
    .is_speculatable = has_only_static_shapes,
    .operands = OPERANDS(INDEX_LIST("dynamicSizes")),
    .results = ranked_result,
    .assembly_format = "`(` $dynamicSizes `)` attr-dict `:` type($result)",
    .verify_signature = tensor_verify_empty,
    .canonicalize = simplify_constant_sizes,
    .buffer = &tensor_empty_buffer,
    .shape = &leading_sizes_shape,
};

const struct op_def tensor_from_elements_op = {
    .name = "tensor.from_elements",
    .traits = OP_EFFECTS_LISTED,
    .is_speculatable = has_only_static_shapes,
    .operands = OPERANDS(
        {"elements", ARITY_VARIADIC, .same_type_as = "result", .type_transform = type_transform_element}),
    .results = ranked_result,
    .assembly_format = "$elements attr-dict `:` type($result)",
    .result_name = "from_elements",
    .verify = tensor_verify_from_elements,
    .buffer = &tensor_from_elements_buffer,
};

const struct op_def tensor_splat_op = {
    .name = "tensor.splat",
    .traits = OP_EFFECTS_LISTED,
    .is_speculatable = has_only_static_shapes,
    .operands = OPERANDS({"input", .same_type_as = "result", .type_transform = type_transform_element},
                         INDEX_LIST("dynamicSizes")),
    .results = ranked_result,
    .assembly_format = "$input (`[` $dynamicSizes^ `]`)? attr-dict `:` type($result)",
    .result_name = "splat",
    .verify = tensor_verify_splat,
    .buffer = &tensor_splat_buffer,
    .shape = &trailing_sizes_shape,
};

const struct op_def tensor_generate_op = {
    .name = "tensor.generate",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS(INDEX_LIST("dynamicExtents")),
    .results = ranked_result,
    .regions = element_body,
    .assembly_format = "$dynamicExtents $body attr-dict `:` type($result)",
    .result_name = "generated",
    .verify = tensor_verify_generate,
    .flow = FLOW_PAYLOAD,
    .canonicalize = simplify_constant_sizes,
    .buffer = &tensor_generate_buffer,
    .shape = &leading_sizes_shape,
};

const struct op_def tensor_pad_op = {
    .name = "tensor.pad",
    .traits = OP_EFFECTS_LISTED | OP_OPERAND_SEGMENTS,
    .operands = OPERANDS({"source", .types = RANKED}, INDEX_LIST("low"), INDEX_LIST("high")),
    .results = ranked_result,
    .attrs = ATTRS({"static_low", .accepts = ATTRS_DENSE_I64}, {"static_high", .accepts = ATTRS_DENSE_I64},
                   {"nofold", .accepts = ATTRS_UNIT}),
    .regions = element_body,
    .assembly_format = "$source (`nofold` $nofold^)? `low` `` custom<DynamicIndexList>($low, $static_low) "
                       "`high` `` custom<DynamicIndexList>($high, $static_high) "
                       "$body attr-dict `:` type($source) `to` type($result)",
    .result_name = "padded",
    .verify = tensor_verify_pad,
    .flow = FLOW_PAYLOAD,
    .buffer = &tensor_pad_buffer,
};

const struct op_def tensor_yield_op = {
    .name = "tensor.yield",
    .traits = OP_EFFECTS_LISTED | OP_TERMINATOR,
    .operands = OPERANDS({"value", .effects = EFFECT_ESCAPE}),
    .parents = PARENTS(&tensor_generate_op, &tensor_pad_op),
    .assembly_format = "$value attr-dict `:` type($value)",
};

const struct op_def tensor_concat_op = {
    .name = "tensor.concat",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({"inputs", ARITY_VARIADIC, .types = RANKED}),
    .results = ranked_result,
    .attrs = ATTRS({"dim", .accepts = ATTRS_I64}),
    .assembly_format = "`dim` `(` $dim `)` $inputs attr-dict `:` functional-type(operands, results)",
    .result_name = "concat",
    .verify = tensor_verify_concat,
    .buffer = &tensor_concat_buffer,
};

/* ---- Types and shapes */

const struct op_def tensor_bitcast_op = {
    .name = "tensor.bitcast",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({"source", .types = NUMBERS}),
    .results = RESULTS({"result", .types = NUMBERS}),
    .assembly_format = CAST_SYNTAX,
    .verify = tensor_verify_bitcast,
};

static bool are_cast_compatible(struct job *, const struct type *source, const struct type *target)
{
    return tensor_are_cast_compatible(source, target);
}

static const struct shape_interface cast_shape = {
    .kind = SHAPE_OP_CAST,
    .get_shape_source = cast_get_ranked_source,
    .are_cast_compatible = are_cast_compatible,
};

const struct op_def tensor_cast_op = {
    .name = "tensor.cast",
    .traits = OP_EFFECTS_LISTED,
    .is_speculatable = has_only_static_shapes,
    .operands = any_source,
    .results = any_result,
    .assembly_format = CAST_SYNTAX,
    .result_name = "cast",
    .verify = tensor_verify_cast,
    .canonicalize = simplify_cast,
    .buffer = &tensor_cast_buffer,
    .shape = &cast_shape,
};

const struct op_def tensor_dim_op = {
    .name = "tensor.dim",
    .traits = OP_EFFECTS_LISTED | OP_QUERY,
    .is_speculatable = is_dim_in_range,
    .operands = OPERANDS({"source", .types = TYPES_IN_TENSOR}, {"index", .types = TYPES_INDEX}),
    .results = index_result,
    .assembly_format = DIM_SYNTAX,
    .result_name = "dim",
    .verify = verify_dim,
    .canonicalize = tensor_simplify_dim,
    .buffer = &tensor_dim_buffer,
    .shape = &dim_shape,
};

const struct op_def tensor_rank_op = {
    .name = "tensor.rank",
    .traits = OP_EFFECTS_LISTED | OP_QUERY | OP_SPECULATABLE,
    .operands = any_source,
    .results = index_result,
    .assembly_format = "$source attr-dict `:` type($source)",
    .result_name = "rank",
    .canonicalize = simplify_rank,
    .buffer = &tensor_rank_buffer,
};

const struct op_def tensor_reshape_op = {
    .name = "tensor.reshape",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({"source", .types = TYPES_IN_TENSOR}, {"shape", .types = POSITIONS}),
    .results = any_result,
    .assembly_format = RESHAPE_SYNTAX,
    .result_name = "reshape",
    .verify = verify_reshape,
    .buffer = &tensor_reshape_buffer,
};

const struct op_def tensor_expand_shape_op = {
    .name = "tensor.expand_shape",
    .traits = OP_EFFECTS_LISTED,
    .is_speculatable = has_only_static_shapes,
    .operands = OPERANDS({"src", .types = RANKED}, INDEX_LIST("output_shape")),
    .results = ranked_result,
    .attrs = expand_attrs,
    .assembly_format = EXPAND_SYNTAX,
    .directives = expand_directives,
    .result_name = "expanded",
    .upgrade = upgrade_expand_shape,
    .verify_signature = verify_expand,
    .canonicalize = simplify_reshape,
    .buffer = &tensor_expand_shape_buffer,
    .shape = &expand_shape,
};

const struct op_def tensor_collapse_shape_op = {
    .name = "tensor.collapse_shape",
    .traits = OP_EFFECTS_LISTED,
    .is_speculatable = has_only_static_shapes,
    .operands = OPERANDS({"src", .types = RANKED}),
    .results = ranked_result,
    .attrs = collapse_attrs,
    .assembly_format = COLLAPSE_SYNTAX,
    .result_name = "collapsed",
    .verify_signature = verify_collapse,
    .canonicalize = simplify_reshape,
    .buffer = &tensor_collapse_shape_buffer,
    .shape = &collapse_shape,
};

/* ---- Elements and slices */

const struct op_def tensor_extract_op = {
    .name = "tensor.extract",
    .traits = OP_EFFECTS_LISTED,
    .is_speculatable = is_extraction_in_bounds,
    .operands = OPERANDS({"tensor", .types = RANKED}, INDEX_LIST("indices")),
    .results = RESULTS({"result", .same_type_as = "tensor", .type_transform = type_transform_element}),
    .assembly_format = "$tensor `[` $indices `]` attr-dict `:` type($tensor)",
    .result_name = "extracted",
    .verify = verify_indices,
    .canonicalize = tensor_simplify_extract,
    .buffer = &tensor_extract_buffer,
};

const struct op_def tensor_insert_op = {
    .name = "tensor.insert",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({"scalar", .same_type_as = "dest", .type_transform = type_transform_element},
                         {"dest", .types = RANKED}, INDEX_LIST("indices")),
    .results = updated_dest,
    .assembly_format = "$scalar `into` $dest `[` $indices `]` attr-dict `:` type($dest)",
    .result_name = "inserted",
    .verify = verify_indices,
    .buffer = &tensor_insert_buffer,
    .shape = &insert_shape,
};

static const struct shape_interface extract_slice_shape = {
    .kind = SHAPE_OP_EXTRACT_SLICE,
    .get_result_sizes = extract_slice_get_sizes,
};

const struct op_def tensor_extract_slice_op = {
    .name = "tensor.extract_slice",
    .traits = OP_EFFECTS_LISTED | OP_OPERAND_SEGMENTS,
    .is_speculatable = is_static_slice,
    .operands = OPERANDS({"source", .types = RANKED}, SLICE_OPERANDS),
    .results = ranked_result,
    .attrs = slice_attrs,
    .assembly_format = "$source " SLICE_SYNTAX " attr-dict `:` type($source) `to` type($result)",
    .result_name = "extracted_slice",
    .verify_signature = tensor_verify_extract_slice,
    .canonicalize = tensor_simplify_extract_slice,
    .buffer = &tensor_extract_slice_buffer,
    .shape = &extract_slice_shape,
};

const struct op_def tensor_insert_slice_op = {
    .name = "tensor.insert_slice",
    .traits = OP_EFFECTS_LISTED | OP_OPERAND_SEGMENTS,
    .is_speculatable = is_static_slice,
    .operands = insert_slice_operands,
    .results = updated_dest,
    .attrs = slice_attrs,
    .assembly_format = INSERT_SLICE_SYNTAX,
    .result_name = "inserted_slice",
    .verify_signature = tensor_verify_insert_slice,
    .canonicalize = tensor_simplify_insert_slice,
    .buffer = &tensor_insert_slice_buffer,
    .shape = &insert_shape,
};

/* The parent must be a terminator that combines parallel writes. */
static bool verify_parallel_insert_slice(struct job *job, const struct op *op)
{
    const struct op *parent = op_get_parent(op);
    if (!op_has_trait(parent, OP_TERMINATOR) || !op_has_closed_region(parent))
        return op_error(job, op, "expects parent op 'scf.forall.in_parallel', but got '%s'",
                        parent->def->name);
    return tensor_verify_insert_slice(job, op);
}

/* The op has no result, so OP_OBSERVABLE keeps dead code elimination from erasing it. */
const struct op_def tensor_parallel_insert_slice_op = {
    .name = "tensor.parallel_insert_slice",
    .traits = OP_EFFECTS_LISTED | OP_OBSERVABLE | OP_OPERAND_SEGMENTS | OP_ALWAYS_RETURNS,
    .is_speculatable = is_static_slice,
    .operands = insert_slice_operands,
    .attrs = slice_attrs,
    .assembly_format = INSERT_SLICE_SYNTAX,
    .verify = verify_parallel_insert_slice,
    .canonicalize = tensor_simplify_insert_slice,
    .buffer = &tensor_parallel_insert_slice_buffer,
};

const struct op_def tensor_gather_op = {
    .name = "tensor.gather",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({"source", .types = RANKED}, {"indices", .types = POSITIONS}),
    .results = ranked_result,
    .attrs = ATTRS({"gather_dims", .accepts = ATTRS_DENSE_I64}, {"unique", .accepts = ATTRS_UNIT}),
    .assembly_format = "$source `[` $indices `]` `gather_dims` `(` $gather_dims `)` (`unique` $unique^)? "
                       "attr-dict `:` functional-type(operands, results)",
    .result_name = "gather",
    .verify = tensor_verify_gather,
};

const struct op_def tensor_scatter_op = {
    .name = "tensor.scatter",
    .traits = OP_EFFECTS_LISTED,
    .operands =
        OPERANDS({"source", .types = RANKED}, {"dest", .types = RANKED}, {"indices", .types = POSITIONS}),
    .results = ranked_result,
    .attrs = ATTRS({"scatter_dims", .accepts = ATTRS_DENSE_I64}, {"unique", .accepts = ATTRS_UNIT}),
    .assembly_format = "$source `into` $dest `[` $indices `]` `scatter_dims` `(` $scatter_dims `)` "
                       "(`unique` $unique^)? attr-dict `:` functional-type(operands, results)",
    .result_name = "scatter",
    .verify = tensor_verify_scatter,
};

static const struct op_def *const ops[] = {
    &tensor_bitcast_op,
    &tensor_cast_op,
    &tensor_collapse_shape_op,
    &tensor_concat_op,
    &tensor_dim_op,
    &tensor_empty_op,
    &tensor_expand_shape_op,
    &tensor_extract_op,
    &tensor_extract_slice_op,
    &tensor_from_elements_op,
    &tensor_gather_op,
    &tensor_generate_op,
    &tensor_insert_op,
    &tensor_insert_slice_op,
    &tensor_pad_op,
    &tensor_parallel_insert_slice_op,
    &tensor_rank_op,
    &tensor_reshape_op,
    &tensor_scatter_op,
    &tensor_splat_op,
    &tensor_yield_op,
    nullptr,
};

static const struct op_def *const *const op_lists[] = {ops, nullptr};

const struct dialect tensor_dialect = {.name = "tensor", .ops = op_lists};
