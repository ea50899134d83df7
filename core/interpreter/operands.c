/* Reading operands, and passing them on. */
#include "core/interpreter/heap.h"
#include "core/interpreter/structural.h"
#include "core/ir/slice.h"
#include "core/text/text.h"

#include <inttypes.h>

struct shaped *interpreter_get_shaped(struct interpreter *interpreter, const struct op *op, uint32_t index)
{
    struct shaped *shaped = interpreter_get_operand(interpreter, op, index)->shaped;
    if (shaped)
        return shaped;
    const struct type *type = op_get_operand(op, index)->type;
    if (!type_is_memref(type))
        interpreter_raise_unsupported(interpreter, "operand %u of type '%s' has no elements", index,
                                      type_to_text(interpreter->job, type));
    interpreter_raise_violation(interpreter, VIOLATION_UNINITIALIZED, "operand %u is an uninitialized memref",
                                index);
}

int64_t *interpreter_get_indices(struct interpreter *interpreter, const struct op *op, uint32_t first,
                                 uint32_t count)
{
    int64_t *indices = arena_allocate_uninitialized(&interpreter->job->scratch, count * sizeof *indices);
    for (uint32_t i = 0; i < count; i++)
        indices[i] = interpreter_get_index(interpreter, op, first + i);
    return indices;
}

static int64_t *join_indices(struct interpreter *interpreter, const struct op *op, const int64_t *statics,
                             uint32_t count, uint32_t *next_operand)
{
    int64_t *indices = arena_allocate_uninitialized(&interpreter->job->scratch, count * sizeof *indices);
    for (uint32_t i = 0; i < count; i++)
        indices[i] =
            statics[i] == DYNAMIC ? interpreter_get_index(interpreter, op, (*next_operand)++) : statics[i];
    return indices;
}

int64_t *interpreter_get_mixed_indices(struct interpreter *interpreter, const struct op *op, const char *name,
                                       uint32_t *next_operand)
{
    const struct attr *statics = op_get_attr(op, name);
    return join_indices(interpreter, op, statics->ints, statics->count, next_operand);
}

int64_t *interpreter_get_sizes(struct interpreter *interpreter, const struct op *op, const struct type *type,
                               uint32_t first_operand)
{
    if (type->unranked)
        interpreter_raise_unsupported(interpreter, "cannot create a value of the unranked type '%s'",
                                      type_to_text(interpreter->job, type));
    return join_indices(interpreter, op, type->shape, type->rank, &first_operand);
}

bool interpreter_get_condition(struct interpreter *interpreter, const struct op *op)
{
    struct scalar condition = interpreter_get_scalar(interpreter, op, 0);
    interpreter_require_defined(interpreter, condition, "a branch condition");
    return condition.bits & 1;
}

struct shaped *interpreter_take_destination(struct interpreter *interpreter, const struct op *op,
                                            uint32_t index)
{
    struct shaped *shaped = interpreter_get_shaped(interpreter, op, index);
    const struct value *value = op_get_operand(op, index);
    if (type_is_memref(value->type))
        return shaped_retain(shaped);
    const struct last_use *use = interpreter->ops[op->id].last_uses;
    while (use && use->value != value)
        use = use->next;
    if (!use || use->direct_use_count != 1 || use->is_used_in_regions || shaped->reference_count != 1 ||
        shaped->storage->reference_count != 1) {
        struct shaped *copy = shaped_clone(interpreter, STORAGE_VALUE, shaped);
        shaped_inherit_buffer(copy, shaped);
        return copy;
    }
    shaped->is_modified = true;
    return shaped_retain(shaped);
}

void interpreter_take_operands(struct interpreter *interpreter, const struct op *op, struct range range,
                               struct runtime_value *values)
{
    for (uint32_t i = 0; i < range.count; i++)
        values[i] = runtime_value_retain(interpreter_get_operand(interpreter, op, range.first + i));
    for (const struct last_use *use = interpreter->ops[op->id].last_uses; use; use = use->next)
        if (!use->is_used_in_regions)
            interpreter_set_value(interpreter, use->value, (struct runtime_value){});
}

void interpreter_forward_operands(struct interpreter *interpreter, const struct op *op, struct range range,
                                  struct value *const *targets)
{
    if (!range.count)
        return;
    struct arena *scratch = &interpreter->job->scratch;
    struct arena_mark mark = arena_get_mark(scratch);
    struct runtime_value *values = arena_allocate_uninitialized(scratch, range.count * sizeof *values);
    interpreter_take_operands(interpreter, op, range, values);
    for (uint32_t i = 0; i < range.count; i++)
        interpreter_set_value(interpreter, targets[i], values[i]);
    arena_release(scratch, mark);
}

void interpreter_yield_results(struct interpreter *interpreter, const struct region *region)
{
    const struct op *terminator = interpreter_run_region(interpreter, region);
    interpreter_require_count(interpreter, terminator->operand_count, region->op->result_count,
                              "yielded values");
    interpreter_forward_operands(interpreter, terminator, op_get_operands_from(terminator, 0),
                                 region->op->results);
}

/* ---- Conformance to types */

static void require_match(struct interpreter *interpreter, const struct shaped *shaped,
                          const struct type *type, const char *quantity, int64_t actual, int64_t expected)
{
    if (expected != DYNAMIC && actual != expected)
        heap_raise_violation(interpreter, shaped->storage, VIOLATION_INVALID_CAST,
                             "the value has %s %" PRId64 " where the type '%s' requires %" PRId64, quantity,
                             actual, type_to_text(interpreter->job, type), expected);
}

/* The stride of a unit dimension, and the layout of an empty memref, do not affect any address. */
bool shaped_has_layout(struct interpreter *interpreter, const struct shaped *shaped, const struct type *type)
{
    if (type->unranked || type->rank != shaped->rank)
        return type->unranked;
    struct strided_layout layout = {};
    if (type->layout && !memref_get_strided_layout(interpreter->job, type, &layout))
        interpreter_raise_unsupported(interpreter, "the layout of '%s' is not strided",
                                      type_to_text(interpreter->job, type));
    bool matches = layout.offset == DYNAMIC || layout.offset == shaped->offset;
    int64_t row_major_stride = 1;
    for (uint32_t i = shaped->rank; i-- > 0;) {
        int64_t expected = layout.strides ? layout.strides[i] : row_major_stride;
        matches &= shaped->sizes[i] == 1 || expected == DYNAMIC || expected == shaped->strides[i];
        row_major_stride = dynamic_mul(row_major_stride, shaped->sizes[i]);
    }
    return matches || !row_major_stride;
}

[[noreturn]] static void raise_layout_mismatch(struct interpreter *interpreter, const struct shaped *shaped,
                                               const struct type *type)
{
    const char *strides = "";
    for (uint32_t i = 0; i < shaped->rank; i++)
        strides = arena_printf(&interpreter->job->scratch, "%s%s%" PRId64, strides, i ? ", " : "",
                               shaped->strides[i]);
    heap_raise_violation(interpreter, shaped->storage, VIOLATION_INVALID_CAST,
                         "the buffer has strides [%s] and offset %" PRId64
                         ", which contradicts the type '%s'",
                         strides, shaped->offset, type_to_text(interpreter->job, type));
}

void interpreter_set_shaped(struct interpreter *interpreter, const struct value *value, struct shaped *shaped)
{
    const struct type *type = value->type;
    if (!type->unranked) {
        require_match(interpreter, shaped, type, "rank", shaped->rank, type->rank);
        for (uint32_t i = 0; i < type->rank; i++)
            require_match(interpreter, shaped, type, "size", shaped->sizes[i], type->shape[i]);
        if (type_is_memref(type) && !shaped_has_layout(interpreter, shaped, type))
            raise_layout_mismatch(interpreter, shaped, type);
    }
    interpreter_set_value(interpreter, value, (struct runtime_value){.shaped = shaped});
}
