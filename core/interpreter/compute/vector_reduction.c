/* The vector ops that combine elements. A reduction starts from its accumulator and runs in row-major order.
 */
#include "core/interpreter/compute/loop_nest.h"
#include "core/interpreter/compute/vector.h"
#include "core/text/text.h"

#include <math.h>

/* The values of #vector.kind. */
enum combining_kind {
    KIND_ADD,
    KIND_MUL,
    KIND_MINUI,
    KIND_MINSI,
    KIND_MINNUMF,
    KIND_MAXUI,
    KIND_MAXSI,
    KIND_MAXNUMF,
    KIND_AND,
    KIND_OR,
    KIND_XOR,
    KIND_MINIMUMF,
    KIND_MAXIMUMF
};

static const struct combiner {
    const char *integer_op, *float_op;
    double float_identity;
} combiners[] = {
    [KIND_ADD] = {"arith.addi", "arith.addf", 0},
    [KIND_MUL] = {"arith.muli", "arith.mulf", 1},
    [KIND_MINUI] = {.integer_op = "arith.minui"},
    [KIND_MINSI] = {.integer_op = "arith.minsi"},
    [KIND_MINNUMF] = {nullptr, "arith.minnumf", NAN},
    [KIND_MAXUI] = {.integer_op = "arith.maxui"},
    [KIND_MAXSI] = {.integer_op = "arith.maxsi"},
    [KIND_MAXNUMF] = {nullptr, "arith.maxnumf", NAN},
    [KIND_AND] = {.integer_op = "arith.andi"},
    [KIND_OR] = {.integer_op = "arith.ori"},
    [KIND_XOR] = {.integer_op = "arith.xori"},
    [KIND_MINIMUMF] = {nullptr, "arith.minimumf", INFINITY},
    [KIND_MAXIMUMF] = {nullptr, "arith.maximumf", -INFINITY},
};

static enum combining_kind get_kind(const struct op *op)
{
    return (enum combining_kind)op_get_attr(op, "kind")->integer;
}

/* The operation of `kind` on the elements of the first result of `op`. */
static struct scalar_operation get_combiner(struct interpreter *interpreter, const struct op *op,
                                            enum combining_kind kind)
{
    const struct type *type = type_get_element(op->results[0]->type);
    require_supported_type(interpreter, type);
    const char *name = type->kind == TYPE_FLOAT ? combiners[kind].float_op : combiners[kind].integer_op;
    if (!name)
        interpreter_raise_unsupported(interpreter, "the kind of '%s' does not apply to the element type '%s'",
                                      op->def->name, type_to_text(interpreter->job, type));
    return scalar_get_operation(name, type, 2);
}

static struct scalar get_identity(enum combining_kind kind, const struct type *type)
{
    if (type->kind == TYPE_FLOAT)
        return scalar_from_double(type, combiners[kind].float_identity);
    uint64_t ones = truncate_bits(UINT64_MAX, type->width);
    switch (kind) {
    case KIND_MINUI:
    case KIND_AND:
        return (struct scalar){.bits = ones};
    case KIND_MINSI:
        return (struct scalar){.bits = ones >> 1};
    case KIND_MAXSI:
        return (struct scalar){.bits = ones - (ones >> 1)};
    default:
        return (struct scalar){.bits = kind == KIND_MUL};
    }
}

/* A copy of operand `index`, as a vector even if it is a scalar. */
static struct shaped *create_accumulator(struct interpreter *interpreter, const struct op *op, uint32_t index)
{
    const struct runtime_value *initial = interpreter_get_operand(interpreter, op, index);
    if (initial->shaped)
        return shaped_clone(interpreter, STORAGE_VALUE, initial->shaped);
    struct shaped *accumulator =
        shaped_create(interpreter, STORAGE_VALUE, op_get_operand(op, index)->type, 0, nullptr);
    shaped_store_at(interpreter, accumulator, 0, initial->scalar);
    return accumulator;
}

static void set_accumulated_result(struct interpreter *interpreter, const struct value *result,
                                   struct shaped *accumulator)
{
    if (type_is_shaped(result->type)) {
        interpreter_set_shaped(interpreter, result, accumulator);
        return;
    }
    interpreter_set_scalar(interpreter, result, shaped_load_at(interpreter, accumulator, 0));
    shaped_release(interpreter, accumulator);
}

static void accumulate_element(struct interpreter *interpreter, const struct scalar_operation *combiner,
                               const struct shaped *accumulator, int64_t linear_index, struct scalar element)
{
    interpreter_count_steps(interpreter, 1);
    shaped_store_at(interpreter, accumulator, linear_index,
                    scalar_apply_binary(interpreter, combiner,
                                        shaped_load_at(interpreter, accumulator, linear_index), element));
}

static void execute_reduction(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *source = interpreter_get_shaped(interpreter, op, 0),
                        *mask = vector_get_enclosing_mask(interpreter, op);
    struct scalar_operation combiner = get_combiner(interpreter, op, get_kind(op));
    struct scalar result = op->operand_count > 1 ? interpreter_get_scalar(interpreter, op, 1)
                                                 : get_identity(get_kind(op), source->element);
    int64_t count = shaped_get_element_count(source);
    interpreter_count_steps(interpreter, count);
    for (int64_t i = 0; i < count; i++)
        if (vector_is_lane_enabled(interpreter, mask, i))
            result =
                scalar_apply_binary(interpreter, &combiner, result, shaped_load_at(interpreter, source, i));
    interpreter_set_scalar(interpreter, op->results[0], result);
}

/* The linear index of `indices` in the shape of `source` without the dimensions `dropped_dims`. */
static int64_t locate_reduced(const struct shaped *source, const int64_t *indices,
                              const int64_t *dropped_dims, uint32_t dropped_count)
{
    int64_t linear_index = 0;
    for (uint32_t dim = 0; dim < source->rank; dim++) {
        bool is_dropped = false;
        for (uint32_t i = 0; i < dropped_count; i++)
            is_dropped |= dropped_dims[i] == dim;
        if (!is_dropped)
            linear_index = linear_index * source->sizes[dim] + indices[dim];
    }
    return linear_index;
}

static void execute_multi_reduction(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *source = interpreter_get_shaped(interpreter, op, 0),
                        *mask = vector_get_enclosing_mask(interpreter, op);
    const struct attr *dims = op_get_attr(op, "reduction_dims");
    struct scalar_operation combiner = get_combiner(interpreter, op, get_kind(op));
    struct shaped *accumulator = create_accumulator(interpreter, op, 1);
    int64_t *indices = allocate_indices(interpreter, source->rank), lane = 0;
    for (bool has_next = has_elements(source); has_next; has_next = advance_element(indices, source))
        if (vector_is_lane_enabled(interpreter, mask, lane++))
            accumulate_element(interpreter, &combiner, accumulator,
                               locate_reduced(source, indices, dims->ints, dims->count),
                               shaped_load(interpreter, source, indices));
    set_accumulated_result(interpreter, op->results[0], accumulator);
}

/* As in MLIR's lowering, an inclusive scan ignores the initial value, and the second result is the last slice
 * of the first. */
static void execute_scan(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *source = interpreter_get_shaped(interpreter, op, 0),
                        *initial = interpreter_get_shaped(interpreter, op, 1);
    const struct shaped *result = vector_create_result(interpreter, op, 0),
                        *last = vector_create_result(interpreter, op, 1);
    struct scalar_operation combiner = get_combiner(interpreter, op, get_kind(op));
    int64_t dim = op_get_attr(op, "reduction_dim")->integer,
            *indices = allocate_indices(interpreter, source->rank);
    bool is_inclusive = op_get_attr(op, "inclusive")->integer;
    for (bool has_next = has_elements(source); has_next; has_next = advance_element(indices, source)) {
        int64_t lane = shaped_locate(interpreter, source, indices), previous = lane - source->strides[dim];
        int64_t reduced = locate_reduced(source, indices, &dim, 1);
        struct scalar element;
        if (indices[dim])
            element =
                scalar_apply_binary(interpreter, &combiner, shaped_load_at(interpreter, result, previous),
                                    shaped_load_at(interpreter, source, is_inclusive ? lane : previous));
        else
            element = is_inclusive ? shaped_load_at(interpreter, source, lane)
                                   : shaped_load_at(interpreter, initial, reduced);
        shaped_store_at(interpreter, result, lane, element);
        shaped_store_at(interpreter, last, reduced, element);
    }
}

/* Loads a factor of a contraction, extended to `type`. */
static struct scalar load_factor(struct interpreter *interpreter, const struct operand_access *access,
                                 const struct type *type)
{
    struct scalar element = shaped_load_at(interpreter, access->shaped, access->displacement);
    const struct type *source_type = access->shaped->element;
    if (source_type == type)
        return element;
    if (source_type->kind != type->kind)
        interpreter_raise_unsupported(
            interpreter, "cannot contract '%s' into '%s'; expected two integer types or two float types",
            type_to_text(interpreter->job, source_type), type_to_text(interpreter->job, type));
    struct scalar_operation extension =
        scalar_get_cast(type->kind == TYPE_FLOAT ? "arith.extf" : "arith.extsi", source_type, type);
    return scalar_apply_binary(interpreter, &extension, element, element);
}

static void execute_contract(struct interpreter *interpreter, const struct op *op)
{
    const struct attr *maps = op_get_attr(op, "indexing_maps");
    const struct shaped *mask = vector_get_enclosing_mask(interpreter, op);
    struct scalar_operation combiner = get_combiner(interpreter, op, get_kind(op)),
                            multiply = get_combiner(interpreter, op, KIND_MUL);
    struct shaped *accumulator = create_accumulator(interpreter, op, 2);
    struct operand_access accesses[3];
    for (uint32_t i = 0; i < COUNT_OF(accesses); i++)
        accesses[i] = (struct operand_access){.shaped = i < 2 ? interpreter_get_shaped(interpreter, op, i)
                                                              : accumulator,
                                              .map = maps->items[i]->map};
    struct loop_nest nest =
        loop_nest_create(interpreter, accesses[0].map->dim_count, accesses, COUNT_OF(accesses));
    int64_t lane = 0;
    do {
        if (!vector_is_lane_enabled(interpreter, mask, lane++))
            continue;
        struct scalar product = scalar_apply_binary(
            interpreter, &multiply, load_factor(interpreter, &accesses[0], accumulator->element),
            load_factor(interpreter, &accesses[1], accumulator->element));
        accumulate_element(interpreter, &combiner, accumulator, accesses[2].displacement, product);
    } while (loop_nest_advance(&nest, nest.loop_count));
    set_accumulated_result(interpreter, op->results[0], accumulator);
}

static void execute_outerproduct(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *left = interpreter_get_shaped(interpreter, op, 0),
                        *mask = vector_get_enclosing_mask(interpreter, op);
    const struct shaped *accumulator =
        op->operand_count > 2 ? interpreter_get_shaped(interpreter, op, 2) : nullptr;
    const struct shaped *result = vector_create_result(interpreter, op, 0);
    struct scalar_operation combiner = get_combiner(interpreter, op, get_kind(op)),
                            multiply = get_combiner(interpreter, op, KIND_MUL);
    bool is_fused = result->element->kind == TYPE_FLOAT && get_kind(op) == KIND_ADD;
    if (is_fused)
        combiner = scalar_get_operation("math.fma", result->element, 3);
    int64_t count = shaped_get_element_count(result), row_size = count / left->sizes[0];
    for (int64_t i = 0; i < count; i++) {
        struct scalar a = shaped_load_at(interpreter, left, i / row_size);
        struct scalar b =
            vector_get_element(interpreter, interpreter_get_operand(interpreter, op, 1), i % row_size);
        struct scalar element = scalar_apply_binary(interpreter, &multiply, a, b);
        if (accumulator) {
            struct scalar initial = shaped_load_at(interpreter, accumulator, i);
            if (!vector_is_lane_enabled(interpreter, mask, i))
                element = initial;
            else if (is_fused)
                scalar_apply(interpreter, &combiner, &a, &b, &initial, &element);
            else
                element = scalar_apply_binary(interpreter, &combiner, element, initial);
        }
        shaped_store_at(interpreter, result, i, element);
    }
}

const struct op_handler vector_reduction_handlers[] = {
    {"vector.contract", .execute = execute_contract},
    {"vector.fma", .execute = execute_elementwise},
    {"vector.multi_reduction", .execute = execute_multi_reduction},
    {"vector.outerproduct", .execute = execute_outerproduct},
    {"vector.reduction", .execute = execute_reduction},
    {"vector.scan", .execute = execute_scan},
    {0},
};
