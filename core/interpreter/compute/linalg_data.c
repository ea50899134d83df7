/* The linalg ops that have no loop nest: pack, unpack and softmax. */
#include "core/interpreter/compute/compute.h"
#include "core/text/text.h"

#include <math.h>

static void finish_destination(struct interpreter *interpreter, const struct op *op,
                               struct shaped *destination)
{
    if (op->result_count)
        interpreter_set_shaped(interpreter, op->results[0], destination);
    else
        shaped_release(interpreter, destination);
}

/* ---- pack and unpack */

struct tiling {
    const struct shaped *packed, *unpacked;
    const struct attr *tiled_dims;
    int64_t *outer_dims; /* the unpacked dimension of each outer dimension */
    int64_t *tile_sizes; /* by unpacked dimension; 1 if it is not tiled */
};

static struct tiling get_tiling(struct interpreter *interpreter, const struct op *op,
                                const struct shaped *packed, const struct shaped *unpacked,
                                uint32_t first_tile_operand)
{
    uint32_t rank = unpacked->rank;
    struct tiling tiling = {packed, unpacked, op_get_attr(op, "inner_dims_pos"),
                            allocate_indices(interpreter, rank), allocate_indices(interpreter, rank)};
    const struct attr *permutation = op_get_attr(op, "outer_dims_perm");
    const int64_t *tiles =
        interpreter_get_mixed_indices(interpreter, op, "static_inner_tiles", &first_tile_operand);
    for (uint32_t i = 0; i < rank; i++) {
        tiling.outer_dims[i] = permutation && permutation->count ? permutation->ints[i] : i;
        tiling.tile_sizes[i] = 1;
    }
    for (uint32_t i = 0; i < tiling.tiled_dims->count; i++) {
        if (tiles[i] <= 0 || tiles[i] != packed->sizes[rank + i])
            interpreter_raise_violation(
                interpreter, VIOLATION_SHAPE_MISMATCH,
                "expected tile #%u to have the positive size %lld of its packed dimension, but got %lld", i,
                (long long)packed->sizes[rank + i], (long long)tiles[i]);
        tiling.tile_sizes[tiling.tiled_dims->ints[i]] = tiles[i];
    }
    for (uint32_t i = 0; i < rank; i++) {
        int64_t size = unpacked->sizes[tiling.outer_dims[i]], tile = tiling.tile_sizes[tiling.outer_dims[i]];
        int64_t tile_count = size / tile + (size % tile != 0);
        if (packed->sizes[i] < tile_count)
            interpreter_raise_violation(interpreter, VIOLATION_SHAPE_MISMATCH,
                                        "expected packed dimension %u to have size %lld, but got %lld", i,
                                        (long long)tile_count, (long long)packed->sizes[i]);
    }
    interpreter_count_steps(interpreter, shaped_get_element_count(packed));
    return tiling;
}

/* False if `packed_indices` are those of padding. */
static bool get_unpacked_indices(const struct tiling *tiling, const int64_t *packed_indices, int64_t *indices)
{
    uint32_t rank = tiling->unpacked->rank;
    for (uint32_t i = 0; i < rank; i++)
        indices[tiling->outer_dims[i]] = packed_indices[i] * tiling->tile_sizes[tiling->outer_dims[i]];
    for (uint32_t i = 0; i < tiling->tiled_dims->count; i++)
        indices[tiling->tiled_dims->ints[i]] += packed_indices[rank + i];
    for (uint32_t i = 0; i < rank; i++)
        if (indices[i] >= tiling->unpacked->sizes[i])
            return false;
    return true;
}

static void move_element(struct interpreter *interpreter, const struct shaped *source,
                         const int64_t *source_indices, const struct shaped *target,
                         const int64_t *target_indices)
{
    struct runtime_value element =
        shaped_load_value(interpreter, source, shaped_locate(interpreter, source, source_indices));
    shaped_store_value(interpreter, target, shaped_locate(interpreter, target, target_indices), element);
    shaped_release(interpreter, element.shaped);
}

static void execute_pack(struct interpreter *interpreter, const struct op *op)
{
    constexpr uint32_t PADDING = 2;
    bool has_padding = op_get_operand_group(op, PADDING).count;
    const struct shaped *source = interpreter_get_shaped(interpreter, op, 0);
    struct shaped *packed = interpreter_take_destination(interpreter, op, 1);
    struct tiling tiling = get_tiling(interpreter, op, packed, source, PADDING + has_padding);
    int64_t *indices = allocate_indices(interpreter, packed->rank),
            *source_indices = allocate_indices(interpreter, source->rank);
    for (bool has_next = has_elements(packed); has_next; has_next = advance_element(indices, packed)) {
        job_poll(interpreter->job);
        if (get_unpacked_indices(&tiling, indices, source_indices))
            move_element(interpreter, source, source_indices, packed, indices);
        else if (has_padding)
            shaped_store_value(interpreter, packed, shaped_locate(interpreter, packed, indices),
                               *interpreter_get_operand(interpreter, op, PADDING));
        else
            interpreter_raise_violation(interpreter, VIOLATION_UNDEFINED_BEHAVIOR,
                                        "a tile of '%s' is incomplete; expected a padding value",
                                        type_to_text(interpreter->job, op_get_operand(op, 0)->type));
    }
    finish_destination(interpreter, op, packed);
}

static void execute_unpack(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *packed = interpreter_get_shaped(interpreter, op, 0);
    struct shaped *target = interpreter_take_destination(interpreter, op, 1);
    struct tiling tiling = get_tiling(interpreter, op, packed, target, 2);
    int64_t *indices = allocate_indices(interpreter, packed->rank),
            *target_indices = allocate_indices(interpreter, target->rank);
    for (bool has_next = has_elements(packed); has_next; has_next = advance_element(indices, packed)) {
        job_poll(interpreter->job);
        if (get_unpacked_indices(&tiling, indices, target_indices))
            move_element(interpreter, packed, indices, target, target_indices);
    }
    finish_destination(interpreter, op, target);
}

/* ---- softmax */

struct softmax {
    const struct shaped *input, *output;
    uint32_t dimension;
    struct scalar_operation max, subtract, exp, add, divide;
};

/* The steps of MLIR's decomposition, for the row through `indices`. The input's row is read before the
 * output's is written, element by element. */
static void compute_softmax_row(struct interpreter *interpreter, const struct softmax *softmax,
                                int64_t *indices)
{
    const struct shaped *input = softmax->input, *output = softmax->output;
    int64_t *index = &indices[softmax->dimension], size = input->sizes[softmax->dimension];
    struct scalar maximum = scalar_from_double(input->element, -INFINITY),
                  sum = scalar_from_double(input->element, 0);
    for (*index = 0; *index < size; ++*index)
        maximum = scalar_apply_binary(interpreter, &softmax->max, shaped_load(interpreter, input, indices),
                                      maximum);
    for (*index = 0; *index < size; ++*index) {
        struct scalar power = scalar_apply_binary(interpreter, &softmax->subtract,
                                                  shaped_load(interpreter, input, indices), maximum);
        power = scalar_apply_binary(interpreter, &softmax->exp, power, power);
        sum = scalar_apply_binary(interpreter, &softmax->add, power, sum);
        shaped_store(interpreter, output, indices, power);
    }
    for (*index = 0; *index < size; ++*index)
        shaped_store(interpreter, output, indices,
                     scalar_apply_binary(interpreter, &softmax->divide,
                                         shaped_load(interpreter, output, indices), sum));
}

static void execute_softmax(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *input = interpreter_get_shaped(interpreter, op, 0);
    const struct type *type = input->element;
    if (type->kind != TYPE_FLOAT)
        interpreter_raise_unsupported(interpreter, "cannot compute a softmax of elements of type '%s'",
                                      type_to_text(interpreter->job, type));
    struct shaped *output = interpreter_take_destination(interpreter, op, 1);
    require_equal_sizes(interpreter, input, output);
    struct softmax softmax = {
        .input = input,
        .output = output,
        .dimension = (uint32_t)op_get_attr(op, "dimension")->integer,
        .max = scalar_get_operation("arith.maxnumf", type, 2),
        .subtract = scalar_get_operation("arith.subf", type, 2),
        .exp = scalar_get_operation("math.exp", type, 1),
        .add = scalar_get_operation("arith.addf", type, 2),
        .divide = scalar_get_operation("arith.divf", type, 2),
    };
    int64_t *indices = allocate_indices(interpreter, input->rank);
    int64_t *row_counts =
        arena_copy(&interpreter->job->scratch, input->sizes, input->rank * sizeof *input->sizes);
    row_counts[softmax.dimension] = 1;
    for (bool has_row = has_elements(input); has_row;
         has_row = advance_indices(indices, row_counts, input->rank)) {
        interpreter_count_steps(interpreter, input->sizes[softmax.dimension]);
        compute_softmax_row(interpreter, &softmax, indices);
    }
    finish_destination(interpreter, op, output);
}

const struct op_handler linalg_data_handlers[] = {
    {"linalg.pack", .execute = execute_pack},
    {"linalg.unpack", .execute = execute_unpack},
    {"linalg.softmax", .execute = execute_softmax},
    {0},
};
