/* The tensor dialect, with value semantics. */
#include "core/interpreter/structural.h"
#include "core/ir/slice.h"

#include <inttypes.h>

static struct shaped *create_result(struct interpreter *interpreter, const struct op *op,
                                    const int64_t *sizes)
{
    const struct type *type = op->results[0]->type;
    struct shaped *result = shaped_create(interpreter, STORAGE_VALUE, type->element, type->rank, sizes);
    interpreter_set_shaped(interpreter, op->results[0], result);
    return result;
}

/* The result's dynamic sizes are the operands from `first_size` on. */
static struct shaped *create_sized_result(struct interpreter *interpreter, const struct op *op,
                                          uint32_t first_size)
{
    return create_result(interpreter, op,
                         interpreter_get_sizes(interpreter, op, op->results[0]->type, first_size));
}

static void fill_with_value(struct interpreter *interpreter, const struct shaped *target,
                            struct runtime_value value)
{
    if (!type_is_shaped(target->element)) {
        shaped_fill(interpreter, target, value.scalar);
        return;
    }
    for (int64_t i = 0, count = shaped_get_element_count(target); i < count; i++) {
        interpreter_count_steps(interpreter, 1);
        shaped_store_value(interpreter, target, i, value);
    }
}

static void execute_empty(struct interpreter *interpreter, const struct op *op)
{
    create_sized_result(interpreter, op, 0);
}

static void execute_from_elements(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *result = create_sized_result(interpreter, op, 0);
    for (uint32_t i = 0; i < op->operand_count; i++)
        shaped_store_value(interpreter, result, i, *interpreter_get_operand(interpreter, op, i));
}

static void execute_splat(struct interpreter *interpreter, const struct op *op)
{
    fill_with_value(interpreter, create_sized_result(interpreter, op, 1),
                    *interpreter_get_operand(interpreter, op, 0));
}

static bool is_inside(const int64_t *indices, const int64_t *low, const struct shaped *interior)
{
    for (uint32_t i = 0; i < interior->rank; i++)
        if (indices[i] < low[i] || indices[i] - low[i] >= interior->sizes[i])
            return false;
    return true;
}

/* Runs the body for each element of `result`, except those of `interior`, which may be null, at offsets
 * `low`. */
static void generate_elements(struct interpreter *interpreter, const struct op *op,
                              const struct shaped *result, const int64_t *low, const struct shaped *interior)
{
    const struct block *body = op_get_body(op);
    int64_t *indices = ARENA_ARRAY(&interpreter->job->scratch, int64_t, result->rank);
    for (int64_t i = 0, count = shaped_get_element_count(result); i < count;
         i++, advance_indices(indices, result->sizes, result->rank)) {
        interpreter_count_steps(interpreter, 1);
        if (interior && is_inside(indices, low, interior))
            continue;
        for (uint32_t dim = 0; dim < result->rank; dim++)
            interpreter_set_index(interpreter, body->arguments[dim], indices[dim]);
        const struct op *yield = interpreter_run_region(interpreter, &op->regions[0]);
        shaped_store_value(interpreter, result, i, *interpreter_get_operand(interpreter, yield, 0));
    }
}

static void execute_generate(struct interpreter *interpreter, const struct op *op)
{
    generate_elements(interpreter, op, create_sized_result(interpreter, op, 0), nullptr, nullptr);
}

/* Copies `source` into `target` at `offsets`. */
static void copy_to_offsets(struct interpreter *interpreter, const struct shaped *source,
                            const struct shaped *target, const int64_t *offsets)
{
    if (!shaped_get_element_count(source))
        return;
    struct shaped *view = shaped_create_view(interpreter, target, target->rank);
    view->offset += shaped_locate(interpreter, target, offsets);
    memcpy(view->sizes, source->sizes, source->rank * sizeof *view->sizes);
    shaped_copy(interpreter, source, view);
    shaped_release(interpreter, view);
}

/* Whether the body only yields a constant or a value from outside. */
static bool has_uniform_body(const struct op *op)
{
    const struct block *body = op_get_body(op);
    bool is_trivial = body->first == body->last || (body->first->next == body->last &&
                                                    strcmp(body->first->def->name, "arith.constant") == 0);
    return is_trivial && op_get_operand(body->last, 0)->block != body;
}

static void execute_pad(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *source = interpreter_get_shaped(interpreter, op, 0);
    uint32_t next_operand = 1;
    const int64_t *low = interpreter_get_mixed_indices(interpreter, op, "static_low", &next_operand);
    int64_t *sizes = interpreter_get_mixed_indices(interpreter, op, "static_high", &next_operand);
    for (uint32_t i = 0; i < source->rank; i++) {
        if (low[i] < 0 || sizes[i] < 0)
            interpreter_raise_violation(interpreter, VIOLATION_UNDEFINED_BEHAVIOR,
                                        "dimension %u has the negative padding %" PRId64, i,
                                        low[i] < 0 ? low[i] : sizes[i]);
        sizes[i] = dynamic_add(dynamic_add(low[i], sizes[i]), source->sizes[i]);
    }
    const struct shaped *result = create_result(interpreter, op, sizes);
    if (has_uniform_body(op)) {
        const struct op *yield = interpreter_run_region(interpreter, &op->regions[0]);
        fill_with_value(interpreter, result, *interpreter_get_operand(interpreter, yield, 0));
    } else {
        generate_elements(interpreter, op, result, low, source);
    }
    copy_to_offsets(interpreter, source, result, low);
}

static void execute_concat(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *first = interpreter_get_shaped(interpreter, op, 0);
    int64_t dim = op_get_attr(op, "dim")->integer;
    int64_t *sizes = arena_copy(&interpreter->job->scratch, first->sizes, first->rank * sizeof *sizes);
    for (uint32_t i = 1; i < op->operand_count; i++) {
        const struct shaped *input = interpreter_get_shaped(interpreter, op, i);
        for (uint32_t j = 0; j < first->rank; j++)
            if (j != dim && input->sizes[j] != sizes[j])
                interpreter_raise_violation(interpreter, VIOLATION_SHAPE_MISMATCH,
                                            "dimension %u has size %" PRId64 " in input %u, but %" PRId64
                                            " in input 0",
                                            j, input->sizes[j], i, sizes[j]);
        sizes[dim] = dynamic_add(sizes[dim], input->sizes[dim]);
    }
    const struct shaped *result = create_result(interpreter, op, sizes);
    int64_t *offsets = ARENA_ARRAY(&interpreter->job->scratch, int64_t, first->rank);
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const struct shaped *input = interpreter_get_shaped(interpreter, op, i);
        copy_to_offsets(interpreter, input, result, offsets);
        offsets[dim] += input->sizes[dim];
    }
}

static void execute_bitcast(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *source = interpreter_get_shaped(interpreter, op, 0);
    struct shaped *view = shaped_create_view(interpreter, source, source->rank);
    view->element = op->results[0]->type->element;
    interpreter_set_shaped(interpreter, op->results[0], view);
}

static void execute_insert(struct interpreter *interpreter, const struct op *op)
{
    struct shaped *result = interpreter_take_destination(interpreter, op, 1);
    int64_t displacement =
        shaped_locate(interpreter, result, interpreter_get_indices(interpreter, op, 2, result->rank));
    shaped_store_value(interpreter, result, displacement, *interpreter_get_operand(interpreter, op, 0));
    if (result->writes_through) {
        displacement = shaped_locate(interpreter, result->source_buffer,
                                     interpreter_get_indices(interpreter, op, 2, result->rank));
        shaped_store_value(interpreter, result->source_buffer, displacement,
                           *interpreter_get_operand(interpreter, op, 0));
        result->is_modified = false;
    }
    interpreter_set_shaped(interpreter, op->results[0], result);
}

static struct shaped *create_checked_slice(struct interpreter *interpreter, const struct op *op,
                                           const struct shaped *source, uint32_t first_operand,
                                           const struct type *type)
{
    struct shaped *slice = shaped_create_slice(interpreter, op, source, first_operand, type);
    if (slice->invalid_view)
        interpreter_raise_violation(interpreter, VIOLATION_OUT_OF_BOUNDS,
                                    "the slice exceeds the bounds of its tensor");
    return slice;
}

static void execute_extract_slice(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *source = interpreter_get_shaped(interpreter, op, 0);
    struct shaped *slice = create_checked_slice(interpreter, op, source, 1, op->results[0]->type);
    struct shaped *result = shaped_clone(interpreter, STORAGE_VALUE, slice);
    shaped_release(interpreter, slice);
    result->is_modified = source->is_modified;
    result->is_read_only = source->is_read_only;
    if (source->source_buffer)
        result->source_buffer =
            shaped_create_slice(interpreter, op, source->source_buffer, 1, op->results[0]->type);
    interpreter_set_shaped(interpreter, op->results[0], result);
}

void shaped_insert_slice(struct interpreter *interpreter, const struct op *op,
                         const struct shaped *destination)
{
    struct shaped *slice = create_checked_slice(interpreter, op, destination, 2, op_get_operand(op, 0)->type);
    shaped_copy(interpreter, interpreter_get_shaped(interpreter, op, 0), slice);
    shaped_release(interpreter, slice);
}

static void execute_insert_slice(struct interpreter *interpreter, const struct op *op)
{
    struct shaped *result = interpreter_take_destination(interpreter, op, 1);
    shaped_insert_slice(interpreter, op, result);
    if (result->writes_through) {
        shaped_insert_slice(interpreter, op, result->source_buffer);
        result->is_modified = false;
    }
    interpreter_set_shaped(interpreter, op->results[0], result);
}

/* Copies one slice of `indexed` for each tuple in `coordinates`, to or from consecutive parts of `packed`. */
static void transfer_slices(struct interpreter *interpreter, const struct attr *dims,
                            const struct shaped *coordinates, const struct shaped *indexed,
                            const struct shaped *packed, bool is_gather)
{
    struct shaped *slice = shaped_create_view(interpreter, indexed, indexed->rank);
    for (uint32_t i = 0; i < dims->count; i++)
        slice->sizes[dims->ints[i]] = 1;
    struct shaped *part = shaped_create_view(interpreter, packed, indexed->rank);
    shaped_set_row_major(part, slice->sizes);
    int64_t *indices = ARENA_ARRAY(&interpreter->job->scratch, int64_t, indexed->rank);
    int64_t part_size = shaped_get_element_count(part),
            coordinate_count = shaped_get_element_count(coordinates);
    for (int64_t next = 0; part_size && next < coordinate_count; part->offset += part_size) {
        interpreter_count_steps(interpreter, 1);
        for (uint32_t i = 0; i < dims->count; i++) {
            struct scalar coordinate = shaped_load_at(interpreter, coordinates, next++);
            interpreter_require_defined(interpreter, coordinate, "an index");
            indices[dims->ints[i]] = scalar_to_signed(coordinates->element, coordinate);
        }
        slice->offset = indexed->offset + shaped_locate(interpreter, indexed, indices);
        shaped_copy(interpreter, is_gather ? slice : part, is_gather ? part : slice);
    }
    shaped_release(interpreter, slice);
    shaped_release(interpreter, part);
}

static void execute_gather(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *source = interpreter_get_shaped(interpreter, op, 0);
    const struct shaped *coordinates = interpreter_get_shaped(interpreter, op, 1);
    const struct attr *dims = op_get_attr(op, "gather_dims");
    int64_t *sizes =
        ARENA_ARRAY(&interpreter->job->scratch, int64_t, (size_t)coordinates->rank + source->rank);
    uint32_t rank = coordinates->rank - 1;
    memcpy(sizes, coordinates->sizes, rank * sizeof *sizes);
    bool keeps_unit_dims = op->results[0]->type->rank == rank + source->rank;
    for (uint32_t i = 0, gathered_count = 0; i < source->rank; i++) {
        bool is_gathered = gathered_count < dims->count && dims->ints[gathered_count] == i;
        gathered_count += is_gathered;
        if (!is_gathered || keeps_unit_dims)
            sizes[rank++] = is_gathered ? 1 : source->sizes[i];
    }
    transfer_slices(interpreter, dims, coordinates, source, create_result(interpreter, op, sizes), true);
}

static void execute_scatter(struct interpreter *interpreter, const struct op *op)
{
    struct shaped *result = interpreter_take_destination(interpreter, op, 1);
    transfer_slices(interpreter, op_get_attr(op, "scatter_dims"), interpreter_get_shaped(interpreter, op, 2),
                    result, interpreter_get_shaped(interpreter, op, 0), false);
    interpreter_set_shaped(interpreter, op->results[0], result);
}

const struct op_handler tensor_handlers[] = {
    {"tensor.extract", .execute = execute_load},
    {"tensor.insert", .execute = execute_insert},
    {"tensor.empty", .execute = execute_empty},
    {"tensor.extract_slice", .execute = execute_extract_slice},
    {"tensor.insert_slice", .execute = execute_insert_slice},
    {"tensor.from_elements", .execute = execute_from_elements},
    {"tensor.splat", .execute = execute_splat},
    {"tensor.generate", .execute = execute_generate},
    {"tensor.pad", .execute = execute_pad},
    {"tensor.concat", .execute = execute_concat},
    {"tensor.bitcast", .execute = execute_bitcast},
    {"tensor.cast", .execute = execute_cast},
    {"tensor.dim", .execute = execute_dim},
    {"tensor.rank", .execute = execute_rank},
    {"tensor.reshape", .execute = execute_reshape},
    {"tensor.expand_shape", .execute = execute_expand_shape},
    {"tensor.collapse_shape", .execute = execute_collapse_shape},
    {"tensor.gather", .execute = execute_gather},
    {"tensor.scatter", .execute = execute_scatter},
    {},
};
