/* The ops that move vectors from and to tensors and memrefs. A lane that is masked off accesses nothing. */
#include "core/interpreter/compute/vector.h"
#include "core/interpreter/heap.h"
#include "core/interpreter/structural.h"
#include "core/text/text.h"

/* The operands of a load or a store. */
struct vector_access {
    const struct shaped *memory, *vector;
    const int64_t *origin; /* the indices into `memory` */
    uint32_t next_operand; /* after those indices */
    bool is_write;
};

/* `memory_operand` is followed by its indices. A tensor that is written becomes the result. */
static struct vector_access open_access(struct interpreter *interpreter, const struct op *op,
                                        uint32_t memory_operand, const struct shaped *stored)
{
    struct vector_access access = {.vector = stored, .is_write = stored != nullptr};
    if (stored && op->result_count) {
        struct shaped *tensor = interpreter_take_destination(interpreter, op, memory_operand);
        interpreter_set_shaped(interpreter, op->results[0], tensor);
        access.memory = tensor;
    } else {
        access.memory = interpreter_get_shaped(interpreter, op, memory_operand);
    }
    if (stored)
        interpreter_count_steps(interpreter, shaped_get_element_count(stored));
    else
        access.vector = vector_create_result(interpreter, op, 0);
    /* An affine op applies a map to its index operands. */
    const struct attr *map =
        op_def_find_attr(op->def, str_from_text("map")) ? op_get_attr(op, "map") : nullptr;
    uint32_t index_count = map ? map->map->dim_count + map->map->symbol_count : access.memory->rank;
    access.origin = interpreter_get_indices(interpreter, op, memory_operand + 1, index_count);
    access.next_operand = memory_operand + 1 + index_count;
    if (map) {
        int64_t *origin = allocate_indices(interpreter, access.memory->rank);
        for (uint32_t i = 0; i < access.memory->rank; i++)
            origin[i] = evaluate_affine_expr(interpreter, map->map->results[i], access.origin,
                                             access.origin + map->map->dim_count);
        access.origin = origin;
    }
    return access;
}

/* The number of lanes in one element of `memory`. */
static int64_t get_lane_count(const struct shaped *memory)
{
    return type_is_shaped(memory->element) ? type_get_element_count(memory->element) : 1;
}

/* Copies one element of the memory to the lanes from `lane` on. */
static void set_lanes(struct interpreter *interpreter, const struct vector_access *access, int64_t lane,
                      const struct runtime_value *element)
{
    for (int64_t i = 0; i < get_lane_count(access->memory); i++)
        shaped_store_at(interpreter, access->vector, lane + i, vector_get_element(interpreter, element, i));
}

/* Moves the memory's element at `displacement` from or to the lanes from `lane` on. */
static void move_element(struct interpreter *interpreter, const struct vector_access *access, int64_t lane,
                         int64_t displacement)
{
    const struct type *type = access->memory->element;
    struct runtime_value element = {};
    if (!access->is_write) {
        element = shaped_load_value(interpreter, access->memory, displacement);
        set_lanes(interpreter, access, lane, &element);
    } else if (type_is_shaped(type)) {
        element.shaped = shaped_create(interpreter, STORAGE_VALUE, type->element, type->rank, type->shape);
        for (int64_t i = 0; i < get_lane_count(access->memory); i++)
            shaped_store_at(interpreter, element.shaped, i,
                            shaped_load_at(interpreter, access->vector, lane + i));
        shaped_store_value(interpreter, access->memory, displacement, element);
    } else {
        shaped_store_at(interpreter, access->memory, displacement,
                        shaped_load_at(interpreter, access->vector, lane));
    }
    shaped_release(interpreter, element.shaped);
}

static void require_matching_elements(struct interpreter *interpreter, const struct vector_access *access)
{
    if (type_get_element(access->memory->element) != access->vector->element)
        interpreter_raise_unsupported(
            interpreter, "the vector has elements of type '%s', expected the memory's '%s'",
            type_to_text(interpreter->job, access->vector->element),
            type_to_text(interpreter->job, type_get_element(access->memory->element)));
}

/* ---- Transfers */

/* A transfer's mask has the dimensions of the memory that the permutation map uses, in the memory's order. */
static int64_t locate_mask_lane(const struct vector_access *access, const struct affine_map *map,
                                const int64_t *indices)
{
    int64_t lane = 0;
    for (uint32_t dim = 0; dim < map->dim_count; dim++)
        for (uint32_t i = 0; i < map->result_count; i++)
            if (map->results[i]->kind == AFFINE_DIM && map->results[i]->value == dim)
                lane = lane * access->vector->sizes[i] + indices[i];
    return lane;
}

/* False if the element is beyond the end of a dimension that is not declared to be in bounds. */
static bool get_transfer_indices(const struct vector_access *access, const struct affine_map *map,
                                 const struct attr *in_bounds, const int64_t *indices,
                                 int64_t *memory_indices)
{
    for (uint32_t dim = 0; dim < access->memory->rank; dim++)
        memory_indices[dim] = access->origin[dim];
    for (uint32_t i = 0; i < map->result_count; i++) {
        if (map->results[i]->kind != AFFINE_DIM)
            continue;
        int64_t dim = map->results[i]->value;
        if (ckd_add(&memory_indices[dim], memory_indices[dim], indices[i]))
            memory_indices[dim] = INT64_MAX;
        if (memory_indices[dim] >= access->memory->sizes[dim] && !in_bounds->items[i]->integer)
            return false;
    }
    return true;
}

static void run_transfer(struct interpreter *interpreter, const struct op *op,
                         const struct vector_access *access)
{
    require_matching_elements(interpreter, access);
    const struct affine_map *map = op_get_attr(op, "permutation_map")->map;
    const struct attr *in_bounds = op_get_attr(op, "in_bounds");
    uint32_t mask_operand = access->next_operand + !access->is_write; /* a read has a padding operand */
    const struct shaped *mask = mask_operand < op->operand_count
                                    ? interpreter_get_shaped(interpreter, op, mask_operand)
                                    : vector_get_enclosing_mask(interpreter, op);
    int64_t *indices = allocate_indices(interpreter, map->result_count), lane = 0;
    int64_t *memory_indices = allocate_indices(interpreter, access->memory->rank);
    do {
        if (get_transfer_indices(access, map, in_bounds, indices, memory_indices) &&
            (!mask || vector_is_lane_enabled(interpreter, mask, locate_mask_lane(access, map, indices))))
            move_element(interpreter, access, lane,
                         shaped_locate(interpreter, access->memory, memory_indices));
        else if (!access->is_write)
            set_lanes(interpreter, access, lane,
                      interpreter_get_operand(interpreter, op, access->next_operand));
        lane += get_lane_count(access->memory);
    } while (advance_indices(indices, access->vector->sizes, map->result_count));
}

static void execute_transfer_read(struct interpreter *interpreter, const struct op *op)
{
    struct vector_access access = open_access(interpreter, op, 0, nullptr);
    run_transfer(interpreter, op, &access);
}

static void execute_transfer_write(struct interpreter *interpreter, const struct op *op)
{
    struct vector_access access = open_access(interpreter, op, 1, interpreter_get_shaped(interpreter, op, 0));
    run_transfer(interpreter, op, &access);
}

/* ---- Loads and stores. As in compiled code, a lane may pass the end of a row, but not of the allocation. */

/* The sum of `(origin + offsets) * strides`, where `offsets` are those of the last `count` dimensions. */
static int64_t compute_displacement(struct interpreter *interpreter, const struct vector_access *access,
                                    const int64_t *strides, const int64_t *offsets, uint32_t count)
{
    int64_t sum = 0, term;
    for (uint32_t dim = 0, rank = access->memory->rank; dim < rank; dim++)
        if (ckd_add(&term, access->origin[dim], dim + count >= rank ? offsets[dim + count - rank] : 0) ||
            ckd_mul(&term, term, strides[dim]) || ckd_add(&sum, sum, term))
            interpreter_raise_violation(
                interpreter, VIOLATION_OUT_OF_BOUNDS,
                "the address of a vector lane overflows at index %lld of dimension %u",
                (long long)access->origin[dim], dim);
    return sum;
}

/* Moves the lanes that `mask` enables. If `is_compressed`, they are consecutive in memory. */
static void run_contiguous_access(struct interpreter *interpreter, const struct vector_access *access,
                                  const struct shaped *mask, bool is_compressed)
{
    require_matching_elements(interpreter, access);
    const struct shaped *memory = access->memory;
    uint32_t rank = type_is_shaped(memory->element) ? 0 : access->vector->rank;
    int64_t *indices = allocate_indices(interpreter, rank), lane = 0, moved_count = 0;
    do {
        if (vector_is_lane_enabled(interpreter, mask, lane)) {
            move_element(interpreter, access, lane,
                         is_compressed
                             ? compute_displacement(interpreter, access, memory->strides, &moved_count, 1)
                             : compute_displacement(interpreter, access, memory->strides, indices, rank));
            moved_count++;
        }
        lane++;
    } while (advance_indices(indices, access->vector->sizes, rank));
}

static void execute_vector_load(struct interpreter *interpreter, const struct op *op)
{
    struct vector_access access = open_access(interpreter, op, 0, nullptr);
    run_contiguous_access(interpreter, &access, nullptr, false);
}

static void execute_vector_store(struct interpreter *interpreter, const struct op *op)
{
    struct vector_access access = open_access(interpreter, op, 1, interpreter_get_shaped(interpreter, op, 0));
    run_contiguous_access(interpreter, &access, nullptr, false);
}

/* ---- Masked accesses, whose last operands are a mask, and the stored or pass-through vector */

struct masked_form {
    bool is_write, is_compressed;
};

static struct vector_access open_masked_access(struct interpreter *interpreter, const struct op *op)
{
    const struct masked_form *form = interpreter_get_handler_data(interpreter, op);
    const struct shaped *value = interpreter_get_shaped(interpreter, op, op->operand_count - 1);
    struct vector_access access = open_access(interpreter, op, 0, form->is_write ? value : nullptr);
    if (!form->is_write)
        shaped_copy(interpreter, value, access.vector);
    return access;
}

static void execute_masked_access(struct interpreter *interpreter, const struct op *op)
{
    const struct masked_form *form = interpreter_get_handler_data(interpreter, op);
    struct vector_access access = open_masked_access(interpreter, op);
    run_contiguous_access(interpreter, &access, interpreter_get_shaped(interpreter, op, access.next_operand),
                          form->is_compressed);
}

/* In a tensor, `offset` counts elements in row-major order, whatever the strides of its representation. */
static int64_t locate_in_tensor(struct interpreter *interpreter, const struct vector_access *access,
                                int64_t offset)
{
    const struct shaped *tensor = access->memory;
    int64_t *indices = allocate_indices(interpreter, tensor->rank), count = shaped_get_element_count(tensor);
    int64_t *strides = allocate_indices(interpreter, tensor->rank);
    for (uint32_t dim = tensor->rank; count && dim-- > 0;)
        strides[dim] = dim + 1 < tensor->rank ? strides[dim + 1] * tensor->sizes[dim + 1] : 1;
    int64_t linear_index = compute_displacement(interpreter, access, strides, &offset, 1);
    if (linear_index < 0 || linear_index >= count)
        interpreter_raise_violation(interpreter, VIOLATION_OUT_OF_BOUNDS,
                                    "element %lld is out of bounds for a tensor of %lld elements",
                                    (long long)linear_index, (long long)count);
    for (uint32_t dim = 0; dim < tensor->rank; dim++)
        indices[dim] = linear_index / strides[dim] % tensor->sizes[dim];
    return shaped_locate(interpreter, tensor, indices);
}

static void execute_indexed_access(struct interpreter *interpreter, const struct op *op)
{
    struct vector_access access = open_masked_access(interpreter, op);
    require_matching_elements(interpreter, &access);
    const struct shaped *offsets = interpreter_get_shaped(interpreter, op, access.next_operand);
    const struct shaped *mask = interpreter_get_shaped(interpreter, op, access.next_operand + 1);
    const struct shaped *enclosing_mask = vector_get_enclosing_mask(interpreter, op);
    for (int64_t lane = 0, count = shaped_get_element_count(offsets); lane < count; lane++) {
        if (!vector_is_lane_enabled(interpreter, enclosing_mask, lane) ||
            !vector_is_lane_enabled(interpreter, mask, lane))
            continue;
        struct scalar element = shaped_load_at(interpreter, offsets, lane);
        interpreter_require_defined(interpreter, element, "an index");
        int64_t offset = scalar_to_signed(offsets->element, element);
        move_element(interpreter, &access, lane,
                     type_is_tensor(op_get_operand(op, 0)->type)
                         ? locate_in_tensor(interpreter, &access, offset)
                         : compute_displacement(interpreter, &access, access.memory->strides, &offset, 1));
    }
}

/* The source has a static shape and is contiguous. */
static void execute_type_cast(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *source = interpreter_get_shaped(interpreter, op, 0);
    const struct type *type = op->results[0]->type;
    struct shaped *view = shaped_create_view(interpreter, source, type->rank);
    view->base += source->offset * source->element_size;
    view->offset = 0;
    view->element = type->element;
    view->element_size = heap_get_element_size(interpreter, type->element);
    if (view->element_size * get_lane_count(source) != source->element_size * get_lane_count(view))
        interpreter_raise_unsupported(
            interpreter, "cannot view memory as '%s'; expected vectors without padding or bit-packing",
            type_to_text(interpreter->job, type));
    shaped_set_row_major(view, type->shape);
    interpreter_set_shaped(interpreter, op->results[0], view);
}

#define FORM(...) &(const struct masked_form){__VA_ARGS__}

const struct op_handler vector_memory_handlers[] = {
    {"vector.transfer_read", .execute = execute_transfer_read},
    {"vector.transfer_write", .execute = execute_transfer_write},
    {"vector.load", .execute = execute_vector_load},
    {"vector.store", .execute = execute_vector_store},
    {"vector.maskedload", execute_masked_access, FORM(.is_write = false)},
    {"vector.maskedstore", execute_masked_access, FORM(.is_write = true)},
    {"vector.expandload", execute_masked_access, FORM(.is_compressed = true)},
    {"vector.compressstore", execute_masked_access, FORM(.is_write = true, .is_compressed = true)},
    {"vector.gather", execute_indexed_access, FORM(.is_write = false)},
    {"vector.scatter", execute_indexed_access, FORM(.is_write = true)},
    {"vector.type_cast", .execute = execute_type_cast},
    {0},
};

const struct op_handler affine_vector_handlers[] = {
    {"affine.vector_load", .execute = execute_vector_load},
    {"affine.vector_store", .execute = execute_vector_store},
    {0},
};
