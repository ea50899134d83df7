/* The linalg ops that have a destination but no loop nest: softmax, pack, unpack and the Winograd transforms.
 */
#include "core/dialects/linalg/structured.h"

constexpr uint32_t RANKED = TYPES_IN_RANKED_TENSOR;

#define INS_AND_OUTS "`ins` `(` $input `:` type($input) `)` `outs` `(` $output `:` type($output) `)`"

/* ---- softmax */

static bool verify_softmax(struct job *job, const struct op *op)
{
    const struct type *input = op_get_operand_type(op, 0), *output = op_get_operand_type(op, 1);
    if (!type_shapes_are_compatible(input, output))
        return op_error(job, op, "requires input and output of one shape, but got '%s' and '%s'",
                        type_to_text(job, input), type_to_text(job, output));
    if ((uint64_t)op_get_attr(op, "dimension")->integer >= input->rank)
        return op_error(job, op, "expected a dimension of '%s', but got %" PRId64, type_to_text(job, input),
                        op_get_attr(op, "dimension")->integer);
    return verify_same_element(job, op, input, output) && verify_tensor_result(job, op, output);
}

const struct op_def linalg_softmax_op = {
    .name = "linalg.softmax",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({"input", .types = RANKED_DATA, .effects = EFFECT_READ},
                         {"output", .types = RANKED_DATA, .effects = EFFECT_READ | EFFECT_WRITE}),
    .results = RESULTS({"result", ARITY_OPTIONAL, .types = RANKED}),
    .attrs = ATTRS({"dimension", .accepts = ATTRS_I64}),
    .assembly_format = "attr-dict `dimension` `(` $dimension `)` " INS_AND_OUTS " (`->` type($result)^)?",
    .verify = verify_softmax,
    .buffer = &linalg_softmax_buffer,
};

/* ---- pack and unpack */

static int64_t get_tile_count(int64_t size, int64_t tile)
{
    return size == DYNAMIC || tile == DYNAMIC ? DYNAMIC : size / tile + (size % tile != 0);
}

static bool verify_packed_shape(struct job *job, const struct op *op, const struct type *unpacked,
                                const struct type *packed, bool needs_full_tiles)
{
    const struct attr *dims = op_get_attr(op, "inner_dims_pos"), *order = op_get_attr(op, "outer_dims_perm");
    const int64_t *tiles = op_get_attr(op, "static_inner_tiles")->ints;
    int64_t *outer = arena_copy(&job->scratch, unpacked->shape, unpacked->rank * sizeof *outer);
    for (uint32_t i = 0; i < dims->count; i++) {
        int64_t tile = tiles[i] == DYNAMIC ? packed->shape[unpacked->rank + i] : tiles[i];
        int64_t *size = &outer[dims->ints[i]];
        if ((tile <= 0 && tile != DYNAMIC) || !sizes_are_compatible(tile, packed->shape[unpacked->rank + i]))
            return op_error(job, op,
                            "expected positive tile sizes that match the last dimensions of '%s', but tile "
                            "#%u has size %" PRId64,
                            type_to_text(job, packed), i, tile);
        if (needs_full_tiles && *size != DYNAMIC && tiles[i] != DYNAMIC && *size % tile)
            return op_error(job, op,
                            "needs a padding value, since tile #%u does not divide its dimension: %" PRId64
                            " is not a multiple of %" PRId64,
                            i, *size, tile);
        *size = get_tile_count(*size, tiles[i]);
    }
    for (uint32_t i = 0; i < unpacked->rank; i++) {
        int64_t size = outer[order && order->count ? order->ints[i] : i];
        if (!sizes_are_compatible(size, packed->shape[i]))
            return op_error(job, op, "expected dimension %u of '%s' to have size %" PRId64, i,
                            type_to_text(job, packed), size);
    }
    return true;
}

static bool verify_tiling(struct job *job, const struct op *op, const struct type *unpacked,
                          const struct type *packed, uint32_t tiles_group, bool needs_full_tiles)
{
    const struct attr *dims = op_get_attr(op, "inner_dims_pos"), *order = op_get_attr(op, "outer_dims_perm");
    if (!dims_to_mask(job, dims, unpacked->rank))
        return op_error(job, op, "expected 'inner_dims_pos' to be distinct dimensions of '%s', but got %s",
                        type_to_text(job, unpacked), attr_to_text(job, dims));
    if (order && order->count && !is_dim_permutation(job, order, unpacked->rank))
        return op_error(job, op, "expected 'outer_dims_perm' to be a permutation of rank %u, but got %s",
                        unpacked->rank, attr_to_text(job, order));
    if (packed->rank != unpacked->rank + dims->count)
        return op_error(job, op, "expected the packed tensor to have rank %u, but got '%s'",
                        unpacked->rank + dims->count, type_to_text(job, packed));
    return verify_index_list(job, op, "static_inner_tiles", tiles_group, dims->count) &&
           verify_same_element(job, op, unpacked, packed) &&
           verify_packed_shape(job, op, unpacked, packed, needs_full_tiles);
}

static bool verify_pack(struct job *job, const struct op *op)
{
    enum { GROUP_PADDING = 2, GROUP_TILES };
    return verify_tiling(job, op, op_get_operand_type(op, 0), op_get_operand_type(op, 1), GROUP_TILES,
                         !op_get_operand_group(op, GROUP_PADDING).count);
}

static bool verify_unpack(struct job *job, const struct op *op)
{
    constexpr uint32_t GROUP_TILES = 2;
    return verify_tiling(job, op, op_get_operand_type(op, 1), op_get_operand_type(op, 0), GROUP_TILES, false);
}

static const struct value_group updated_dest[] = {{"result", .types = RANKED, .same_type_as = "dest"}, {0}};
static const struct attr_def tiling_attrs[] = {
    {"outer_dims_perm", ATTRS_DENSE_I64, .optional = true, .default_text = "array<i64>"},
    {"inner_dims_pos", .accepts = ATTRS_DENSE_I64},
    {"static_inner_tiles", .accepts = ATTRS_DENSE_I64},
    {0},
};

#define TILING_SYNTAX                                                                                        \
    "(`outer_dims_perm` `=` $outer_dims_perm^)? `inner_dims_pos` `=` $inner_dims_pos "                       \
    "`inner_tiles` `=` custom<DynamicIndexList>($inner_tiles, $static_inner_tiles) "                         \
    "`into` $dest attr-dict `:` type($source) `->` type($dest)"

const struct op_def linalg_pack_op = {
    .name = "linalg.pack",
    .traits = OP_EFFECTS_LISTED | OP_OPERAND_SEGMENTS,
    .operands = OPERANDS(
        {"source", .types = RANKED}, {"dest", .types = RANKED},
        {"padding_value", ARITY_OPTIONAL, .same_type_as = "source", .type_transform = type_transform_element},
        INDEX_LIST("inner_tiles")),
    .results = updated_dest,
    .attrs = tiling_attrs,
    .assembly_format =
        "$source (`padding_value` `(` $padding_value^ `:` type($padding_value) `)`)? " TILING_SYNTAX,
    .result_name = "pack",
    .verify = verify_pack,
    .buffer = &linalg_pack_buffer,
};

const struct op_def linalg_unpack_op = {
    .name = "linalg.unpack",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({"source", .types = RANKED}, {"dest", .types = RANKED}, INDEX_LIST("inner_tiles")),
    .results = updated_dest,
    .attrs = tiling_attrs,
    .assembly_format = "$source " TILING_SYNTAX,
    .result_name = "unpack",
    .verify = verify_unpack,
    .buffer = &linalg_unpack_buffer,
};

/* ---- Winograd transforms, which are only parsed, verified and printed */

struct winograd_ranks {
    uint32_t input, output;
};

static bool verify_winograd(struct job *job, const struct op *op)
{
    const struct winograd_ranks *ranks = op->def->data;
    const struct type *input = op_get_operand_type(op, 0), *output = op_get_operand_type(op, 1);
    if (input->rank != ranks->input || output->rank != ranks->output)
        return op_error(job, op,
                        "expected an input of rank %u and an output of rank %u, but got ranks %u and %u",
                        ranks->input, ranks->output, input->rank, output->rank);
    return verify_same_element(job, op, input, output);
}

static const struct enum_def winograd_sizes = {
    .cases = (const struct enum_case[]){{"F_2_3", 0}, {"F_4_3", 1}, {"F_2_5", 2}, {0}}, .is_i32 = true};
static const struct value_group winograd_operands[] = {
    {"input", .types = RANKED}, {"output", .types = RANKED}, {0}};
static const struct value_group winograd_results[] = {{"result", .same_type_as = "output"}, {0}};
static const struct attr_def winograd_attrs[] = {{"fmr", ATTRS_ENUM, .enumeration = &winograd_sizes}, {0}};

/* clang-format off */
#define WINOGRAD(part, input_rank, output_rank)                                                              \
    &(const struct op_def){                                                                                  \
        .name = "linalg.winograd_" part "_transform", .traits = OP_EFFECTS_LISTED,                           \
        .operands = winograd_operands, .results = winograd_results, .attrs = winograd_attrs,                 \
        .assembly_format = "attr-dict `fmr` `(` $fmr `)` " INS_AND_OUTS " `->` type($result)",               \
        .verify = verify_winograd, .data = &(const struct winograd_ranks){input_rank, output_rank}}
/* clang-format on */

const struct op_def *const linalg_other_ops[] = {
    &linalg_softmax_op,      &linalg_pack_op,          &linalg_unpack_op, WINOGRAD("filter", 4, 4),
    WINOGRAD("input", 4, 6), WINOGRAD("output", 6, 4), nullptr,
};
