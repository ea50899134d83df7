/* The vector ops that create vectors or rearrange their elements. */
#include "core/interpreter/compute/vector.h"

static const struct scalar poison = {.flags = SCALAR_UNINITIALIZED};

const struct shaped *vector_create_result(struct interpreter *interpreter, const struct op *op,
                                          uint32_t index)
{
    const struct type *type = op->results[index]->type;
    struct shaped *vector = shaped_create(interpreter, STORAGE_VALUE, type->element, type->rank, type->shape);
    interpreter_count_steps(interpreter, shaped_get_element_count(vector));
    interpreter_set_shaped(interpreter, op->results[index], vector);
    return vector;
}

struct scalar vector_get_element(struct interpreter *interpreter, const struct runtime_value *value,
                                 int64_t linear_index)
{
    return value->shaped ? shaped_load_at(interpreter, value->shaped, linear_index) : value->scalar;
}

/* Copies `count` consecutive elements. */
static void copy_elements(struct interpreter *interpreter, const struct runtime_value *source,
                          int64_t source_start, const struct shaped *target, int64_t target_start,
                          int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        shaped_store_at(interpreter, target, target_start + i,
                        vector_get_element(interpreter, source, source_start + i));
}

/* The result starts as a copy of operand `index`, which has as many elements. */
static const struct shaped *copy_operand_to_result(struct interpreter *interpreter, const struct op *op,
                                                   uint32_t index)
{
    const struct shaped *result = vector_create_result(interpreter, op, 0);
    copy_elements(interpreter, interpreter_get_operand(interpreter, op, index), 0, result, 0,
                  shaped_get_element_count(result));
    return result;
}

/* The result's element at `indices` is the first operand's at `start` + the sum of `indices[i] * strides[i]`.
 */
static void set_strided_result(struct interpreter *interpreter, const struct op *op, uint32_t index,
                               int64_t start, const int64_t *strides)
{
    const struct shaped *result = vector_create_result(interpreter, op, index);
    int64_t *indices = allocate_indices(interpreter, result->rank);
    for (bool has_next = has_elements(result); has_next; has_next = advance_element(indices, result)) {
        int64_t linear_index = start;
        for (uint32_t i = 0; i < result->rank; i++)
            linear_index += indices[i] * strides[i];
        shaped_store(
            interpreter, result, indices,
            vector_get_element(interpreter, interpreter_get_operand(interpreter, op, 0), linear_index));
    }
}

static int64_t *copy_strides(struct interpreter *interpreter, const struct shaped *vector)
{
    return arena_copy(&interpreter->job->scratch, vector->strides, vector->rank * sizeof *vector->strides);
}

static void execute_broadcast(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *source = interpreter_get_operand(interpreter, op, 0)->shaped;
    uint32_t rank = op->results[0]->type->rank;
    int64_t *strides = allocate_indices(interpreter, rank);
    for (uint32_t i = 0; source && i < source->rank; i++)
        strides[rank - source->rank + i] = source->sizes[i] == 1 ? 0 : source->strides[i];
    set_strided_result(interpreter, op, 0, 0, strides);
}

static void execute_transpose(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *source = interpreter_get_shaped(interpreter, op, 0);
    int64_t *strides = allocate_indices(interpreter, source->rank);
    for (uint32_t i = 0; i < source->rank; i++)
        strides[i] = source->strides[op_get_attr(op, "permutation")->ints[i]];
    set_strided_result(interpreter, op, 0, 0, strides);
}

static void execute_shape_cast(struct interpreter *interpreter, const struct op *op)
{
    copy_operand_to_result(interpreter, op, 0);
}

static void execute_bitcast(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *source = interpreter_get_shaped(interpreter, op, 0),
                        *result = vector_create_result(interpreter, op, 0);
    int64_t source_width = source->element->width, width = result->element->width;
    for (int64_t i = 0, count = shaped_get_element_count(result); i < count; i++) {
        scalar_bits bits = 0;
        uint8_t flags = 0;
        for (int64_t bit = 0; bit < width; bit++) {
            struct scalar part = shaped_load_at(interpreter, source, (i * width + bit) / source_width);
            bits |= (scalar_get_bits(&part) >> (i * width + bit) % source_width & 1) << bit;
            flags |= part.flags;
        }
        shaped_store_at(interpreter, result, i, scalar_from_bits(bits, flags));
    }
}

static void execute_shuffle(struct interpreter *interpreter, const struct op *op)
{
    const struct attr *mask = op_get_attr(op, "mask");
    const struct shaped *result = vector_create_result(interpreter, op, 0);
    int64_t row_size = shaped_get_element_count(result) / mask->count;
    int64_t first_count = shaped_get_element_count(interpreter_get_shaped(interpreter, op, 0));
    for (uint32_t i = 0; i < mask->count; i++) {
        int64_t start = mask->ints[i] * row_size;
        bool is_second = start >= first_count;
        if (start >= 0) /* otherwise the row is poison */
            copy_elements(interpreter, interpreter_get_operand(interpreter, op, is_second),
                          start - is_second * first_count, result, i * row_size, row_size);
    }
}

static void execute_interleave(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *result = vector_create_result(interpreter, op, 0);
    for (int64_t i = 0, count = shaped_get_element_count(result); i < count; i++)
        copy_elements(interpreter, interpreter_get_operand(interpreter, op, i % 2), i / 2, result, i, 1);
}

static void execute_deinterleave(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *source = interpreter_get_shaped(interpreter, op, 0);
    int64_t *strides = copy_strides(interpreter, source);
    strides[source->rank - 1] = 2;
    for (uint32_t i = 0; i < 2; i++)
        set_strided_result(interpreter, op, i, i, strides);
}

/* The linear index of "static_position" in `vector`, or -1 if it is out of bounds, which gives poison. */
static int64_t locate_position(struct interpreter *interpreter, const struct op *op,
                               const struct shaped *vector, uint32_t first_operand)
{
    const int64_t *indices =
        interpreter_get_mixed_indices(interpreter, op, "static_position", &first_operand);
    int64_t start = 0;
    for (uint32_t i = 0; i < op_get_attr(op, "static_position")->count; i++) {
        if (indices[i] < 0 || indices[i] >= vector->sizes[i])
            return -1;
        start += indices[i] * vector->strides[i];
    }
    return start;
}

static void execute_extract(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *source = interpreter_get_shaped(interpreter, op, 0);
    int64_t start = locate_position(interpreter, op, source, 1);
    if (!type_is_shaped(op->results[0]->type)) {
        interpreter_set_scalar(interpreter, op->results[0],
                               start < 0 ? poison : shaped_load_at(interpreter, source, start));
        return;
    }
    const struct shaped *result = vector_create_result(interpreter, op, 0);
    if (start >= 0)
        copy_elements(interpreter, interpreter_get_operand(interpreter, op, 0), start, result, 0,
                      shaped_get_element_count(result));
}

/* The result is the second operand, with the elements of the first from `start` on. */
static void insert_elements(struct interpreter *interpreter, const struct op *op, int64_t start)
{
    const struct runtime_value *value = interpreter_get_operand(interpreter, op, 0);
    copy_elements(interpreter, value, 0, copy_operand_to_result(interpreter, op, 1), start,
                  value->shaped ? shaped_get_element_count(value->shaped) : 1);
}

static void execute_insert(struct interpreter *interpreter, const struct op *op)
{
    int64_t start = locate_position(interpreter, op, interpreter_get_shaped(interpreter, op, 1), 2);
    if (start < 0)
        vector_create_result(interpreter, op, 0);
    else
        insert_elements(interpreter, op, start);
}

static void execute_scalable_extract(struct interpreter *interpreter, const struct op *op)
{
    set_strided_result(interpreter, op, 0, op_get_attr(op, "pos")->integer, (const int64_t[]){1});
}

static void execute_scalable_insert(struct interpreter *interpreter, const struct op *op)
{
    insert_elements(interpreter, op, op_get_attr(op, "pos")->integer);
}

/* The slices' strides are always 1. */
static int64_t locate_offsets(const struct op *op, const struct shaped *vector)
{
    const struct attr *offsets = op_get_attr(op, "offsets");
    int64_t start = 0;
    for (uint32_t i = 0; i < offsets->count; i++)
        start += offsets->items[i]->integer * vector->strides[i];
    return start;
}

static void execute_extract_strided_slice(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *source = interpreter_get_shaped(interpreter, op, 0);
    set_strided_result(interpreter, op, 0, locate_offsets(op, source), source->strides);
}

static void execute_insert_strided_slice(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *source = interpreter_get_shaped(interpreter, op, 0),
                        *result = copy_operand_to_result(interpreter, op, 1);
    int64_t *indices = allocate_indices(interpreter, result->rank),
            *source_indices = indices + result->rank - source->rank;
    int64_t start = locate_offsets(op, result);
    for (bool has_next = has_elements(source); has_next; has_next = advance_element(source_indices, source))
        shaped_store_at(interpreter, result, start + shaped_locate(interpreter, result, indices),
                        shaped_load(interpreter, source, source_indices));
}

static void execute_from_elements(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *result = vector_create_result(interpreter, op, 0);
    for (uint32_t i = 0; i < op->operand_count; i++)
        shaped_store_at(interpreter, result, i, interpreter_get_scalar(interpreter, op, i));
}

static void execute_to_elements(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *source = interpreter_get_shaped(interpreter, op, 0);
    for (uint32_t i = 0; i < op->result_count; i++)
        interpreter_set_scalar(interpreter, op->results[i], shaped_load_at(interpreter, source, i));
}

static void execute_step(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *result = vector_create_result(interpreter, op, 0);
    for (int64_t i = 0, count = shaped_get_element_count(result); i < count; i++)
        shaped_store_at(interpreter, result, i, (struct scalar){.bits = (uint64_t)i});
}

static void execute_vscale(struct interpreter *interpreter, const struct op *op)
{
    interpreter_set_scalar(interpreter, op->results[0], (struct scalar){.bits = 1});
}

const struct op_handler vector_shape_handlers[] = {
    {"vector.bitcast", .execute = execute_bitcast},
    {"vector.broadcast", .execute = execute_broadcast},
    {"vector.deinterleave", .execute = execute_deinterleave},
    {"vector.extract", .execute = execute_extract},
    {"vector.extract_strided_slice", .execute = execute_extract_strided_slice},
    {"vector.from_elements", .execute = execute_from_elements},
    {"vector.insert", .execute = execute_insert},
    {"vector.insert_strided_slice", .execute = execute_insert_strided_slice},
    {"vector.interleave", .execute = execute_interleave},
    {"vector.scalable.extract", .execute = execute_scalable_extract},
    {"vector.scalable.insert", .execute = execute_scalable_insert},
    {"vector.shape_cast", .execute = execute_shape_cast},
    {"vector.shuffle", .execute = execute_shuffle},
    {"vector.step", .execute = execute_step},
    {"vector.to_elements", .execute = execute_to_elements},
    {"vector.transpose", .execute = execute_transpose},
    {"vector.vscale", .execute = execute_vscale},
    {0},
};
