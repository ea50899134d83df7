/* The memref dialect. */
#include "core/dialects/memref/memref.h"
#include "core/interpreter/heap.h"
#include "core/interpreter/races.h"
#include "core/interpreter/structural.h"
#include "core/ir/region_branch.h"
#include "core/ir/slice.h"
#include "core/text/text.h"

#include <inttypes.h>

static void allocate_result(struct interpreter *interpreter, const struct op *op, enum storage_kind kind)
{
    const struct type *type = op->results[0]->type;
    if (op->operand_count > type_count_dynamic_dims(type))
        interpreter_raise_unsupported(interpreter, "cannot allocate '%s'; expected a layout without symbols",
                                      type_to_text(interpreter->job, type));
    struct shaped *buffer =
        heap_allocate_memref(interpreter, kind, type, interpreter_get_sizes(interpreter, op, type, 0));
    shaped_apply_alignment(interpreter, op, buffer);
    interpreter_set_shaped(interpreter, op->results[0], buffer);
}

static void execute_alloc(struct interpreter *interpreter, const struct op *op)
{
    allocate_result(interpreter, op, STORAGE_HEAP);
}

static void execute_alloca(struct interpreter *interpreter, const struct op *op)
{
    allocate_result(interpreter, op, STORAGE_STACK);
}

static void execute_dealloc(struct interpreter *interpreter, const struct op *op)
{
    heap_free(interpreter, interpreter_get_shaped(interpreter, op, 0)->storage);
}

static void execute_realloc(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *source = interpreter_get_shaped(interpreter, op, 0);
    const struct type *type = op->results[0]->type;
    struct shaped *result = heap_allocate_memref(interpreter, STORAGE_HEAP, type,
                                                 interpreter_get_sizes(interpreter, op, type, 1));
    shaped_apply_alignment(interpreter, op, result);
    struct shaped *from = shaped_create_view(interpreter, source, 1),
                  *to = shaped_create_view(interpreter, result, 1);
    from->sizes[0] = to->sizes[0] = source->sizes[0] < result->sizes[0] ? source->sizes[0] : result->sizes[0];
    shaped_copy(interpreter, from, to);
    shaped_release(interpreter, from);
    shaped_release(interpreter, to);
    heap_free(interpreter, source->storage);
    interpreter_set_shaped(interpreter, op->results[0], result);
}

static void execute_alloca_scope(struct interpreter *interpreter, const struct op *op)
{
    uint64_t scope = heap_enter_scope(interpreter);
    interpreter_yield_results(interpreter, &op->regions[0]);
    heap_exit_scope(interpreter, scope, op);
}

static void execute_get_global(struct interpreter *interpreter, const struct op *op)
{
    const struct op *global = interpreter_resolve_symbol(interpreter, op, "name");
    interpreter_set_value(interpreter, op->results[0],
                          runtime_value_retain(interpreter_get_global(interpreter, global)));
}

/* ---- Accesses */

static void require_aligned(struct interpreter *interpreter, const struct shaped *buffer,
                            int64_t displacement, int64_t alignment)
{
    uint64_t byte_offset =
        (uint64_t)buffer->base + ((uint64_t)buffer->offset + (uint64_t)displacement) * buffer->element_size;
    if (alignment > 0 && (buffer->storage->address + byte_offset) % (uint64_t)alignment)
        heap_raise_violation(interpreter, buffer->storage, VIOLATION_MISALIGNED,
                             "requires an alignment of %" PRId64 ", but the address is at offset %" PRIu64
                             " of an allocation with an alignment of %" PRId64,
                             alignment, byte_offset, buffer->storage->alignment);
}

/* The displacement that the indices after the memref at `operand` select. */
static int64_t locate_access(struct interpreter *interpreter, const struct op *op, uint32_t operand)
{
    const struct shaped *buffer = interpreter_get_shaped(interpreter, op, operand);
    int64_t displacement = shaped_locate(interpreter, buffer,
                                         interpreter_get_indices(interpreter, op, operand + 1, buffer->rank));
    const struct attr *alignment = op->attr_count ? op_get_attr(op, "alignment") : nullptr;
    if (alignment)
        require_aligned(interpreter, buffer, displacement, alignment->integer);
    return displacement;
}

static void execute_memref_load(struct interpreter *interpreter, const struct op *op)
{
    interpreter_set_value(interpreter, op->results[0],
                          shaped_load_value(interpreter, interpreter_get_shaped(interpreter, op, 0),
                                            locate_access(interpreter, op, 0)));
}

static void execute_store(struct interpreter *interpreter, const struct op *op)
{
    shaped_store_value(interpreter, interpreter_get_shaped(interpreter, op, 1),
                       locate_access(interpreter, op, 1), *interpreter_get_operand(interpreter, op, 0));
}

static void execute_copy(struct interpreter *interpreter, const struct op *op)
{
    shaped_copy(interpreter, interpreter_get_shaped(interpreter, op, 0),
                interpreter_get_shaped(interpreter, op, 1));
}

static void set_atomic(struct interpreter *interpreter, bool is_atomic)
{
    if (interpreter->races)
        interpreter->races->is_atomic = is_atomic;
}

/* An exchange in a while loop that replaces 0 acquires a spin lock, and one that stores 0 releases it. */
static void track_spin_lock(struct interpreter *interpreter, const struct op *op, uintptr_t address,
                            struct scalar old, struct scalar updated)
{
    if (!interpreter->races || op->region_count || op_get_attr(op, "kind")->integer != MEMREF_ATOMIC_ASSIGN)
        return;
    if (!updated.bits || (!old.bits && op_is_while_like(op_get_parent(op))))
        races_set_lock(interpreter, address, updated.bits != 0);
}

/* For memref.atomic_rmw, and for memref.generic_atomic_rmw, which has a region instead of a value operand. */
static void execute_atomic_rmw(struct interpreter *interpreter, const struct op *op)
{
    uint32_t operand = op->region_count ? 0 : 1;
    const struct shaped *buffer = interpreter_get_shaped(interpreter, op, operand);
    int64_t displacement = locate_access(interpreter, op, operand);
    set_atomic(interpreter, true);
    struct scalar old = shaped_load_at(interpreter, buffer, displacement), updated;
    if (op->region_count) {
        interpreter_set_scalar(interpreter, op_get_body(op)->arguments[0], old);
        updated =
            interpreter_get_scalar(interpreter, interpreter_run_region(interpreter, &op->regions[0]), 0);
    } else {
        updated = apply_reduction(interpreter, op_get_attr(op, "kind")->integer, buffer->element, old,
                                  interpreter_get_scalar(interpreter, op, 0));
    }
    shaped_store_at(interpreter, buffer, displacement, updated);
    set_atomic(interpreter, false);
    track_spin_lock(interpreter, op, (uintptr_t)buffer->storage->bytes + (uintptr_t)displacement, old,
                    updated);
    interpreter_set_scalar(interpreter, op->results[0], old);
}

/* ---- Views */

static void execute_subview(struct interpreter *interpreter, const struct op *op)
{
    interpreter_set_shaped(interpreter, op->results[0],
                           shaped_create_slice(interpreter, op, interpreter_get_shaped(interpreter, op, 0), 1,
                                               op->results[0]->type));
}

/* Sets a result whose sizes come from operands. A negative size makes any access to it a violation. */
static void set_sized_view(struct interpreter *interpreter, const struct op *op, struct shaped *view)
{
    for (uint32_t i = 0; i < view->rank; i++)
        if (view->sizes[i] < 0)
            view->invalid_view = op;
    interpreter_set_shaped(interpreter, op->results[0], view);
}

static void execute_reinterpret_cast(struct interpreter *interpreter, const struct op *op)
{
    uint32_t rank = op->results[0]->type->rank, next_operand = 1;
    struct shaped *view = shaped_create_view(interpreter, interpreter_get_shaped(interpreter, op, 0), rank);
    view->invalid_view = nullptr;
    view->offset = interpreter_get_mixed_indices(interpreter, op, "static_offsets", &next_operand)[0];
    memcpy(view->sizes, interpreter_get_mixed_indices(interpreter, op, "static_sizes", &next_operand),
           rank * sizeof(int64_t));
    memcpy(view->strides, interpreter_get_mixed_indices(interpreter, op, "static_strides", &next_operand),
           rank * sizeof(int64_t));
    set_sized_view(interpreter, op, view);
}

static void execute_view(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *source = interpreter_get_shaped(interpreter, op, 0);
    const struct type *type = op->results[0]->type;
    int64_t shift = interpreter_get_index(interpreter, op, 1);
    struct shaped *view = shaped_create_view(interpreter, source, type->rank);
    view->element = type->element;
    view->element_size = heap_get_element_size(interpreter, type->element);
    view->base = dynamic_add(source->base, shift);
    shaped_set_row_major(view, interpreter_get_sizes(interpreter, op, type, 2));
    int64_t size = dynamic_mul(shaped_get_element_count(view), view->element_size);
    if (shift < 0 || size < 0 || source->sizes[0] < 0 || size > source->sizes[0] - shift)
        view->invalid_view = op;
    if (size)
        require_aligned(interpreter, view, 0, heap_get_element_alignment(type->element));
    set_sized_view(interpreter, op, view);
}

static void execute_transpose(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *source = interpreter_get_shaped(interpreter, op, 0);
    const struct affine_map *permutation = op_get_attr(op, "permutation")->map;
    struct shaped *view = shaped_create_view(interpreter, source, source->rank);
    for (uint32_t i = 0; i < source->rank; i++) {
        view->sizes[i] = source->sizes[permutation->results[i]->value];
        view->strides[i] = source->strides[permutation->results[i]->value];
    }
    interpreter_set_shaped(interpreter, op->results[0], view);
}

static void execute_assume_alignment(struct interpreter *interpreter, const struct op *op)
{
    require_aligned(interpreter, interpreter_get_shaped(interpreter, op, 0), 0,
                    op_get_attr(op, "alignment")->integer);
    if (op->result_count)
        execute_cast(interpreter, op);
}

static void execute_distinct_objects(struct interpreter *interpreter, const struct op *op)
{
    interpreter_forward_operands(interpreter, op, op_get_operands_from(op, 0), op->results);
}

static void execute_extract_pointer(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *source = interpreter_get_shaped(interpreter, op, 0);
    interpreter_set_index(interpreter, op->results[0],
                          (int64_t)(source->storage->address + (uint64_t)source->base));
}

static void execute_extract_strided_metadata(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *source = interpreter_get_shaped(interpreter, op, 0);
    struct shaped *base = shaped_create_view(interpreter, source, 0);
    base->offset = 0;
    interpreter_set_shaped(interpreter, op->results[0], base);
    interpreter_set_index(interpreter, op->results[1], source->offset);
    for (uint32_t i = 0; i < source->rank; i++) {
        interpreter_set_index(interpreter, op->results[2 + i], source->sizes[i]);
        interpreter_set_index(interpreter, op->results[2 + source->rank + i], source->strides[i]);
    }
}

const struct op_handler memref_handlers[] = {
    {"memref.load", .execute = execute_memref_load},
    {"memref.store", .execute = execute_store},
    {"memref.alloc", .execute = execute_alloc},
    {"memref.dealloc", .execute = execute_dealloc},
    {"memref.copy", .execute = execute_copy},
    {"memref.subview", .execute = execute_subview},
    {"memref.cast", .execute = execute_cast},
    {"memref.view", .execute = execute_view},
    {"memref.dim", .execute = execute_dim},
    {"memref.alloca", .execute = execute_alloca},
    {"memref.alloca_scope", .execute = execute_alloca_scope},
    {"memref.realloc", .execute = execute_realloc},
    {"memref.get_global", .execute = execute_get_global},
    {"memref.prefetch", .execute = execute_nothing},
    {"memref.atomic_rmw", .execute = execute_atomic_rmw},
    {"memref.generic_atomic_rmw", .execute = execute_atomic_rmw},
    {"memref.memory_space_cast", .execute = execute_cast},
    {"memref.reinterpret_cast", .execute = execute_reinterpret_cast},
    {"memref.assume_alignment", .execute = execute_assume_alignment},
    {"memref.distinct_objects", .execute = execute_distinct_objects},
    {"memref.reshape", .execute = execute_reshape},
    {"memref.expand_shape", .execute = execute_expand_shape},
    {"memref.collapse_shape", .execute = execute_collapse_shape},
    {"memref.transpose", .execute = execute_transpose},
    {"memref.rank", .execute = execute_rank},
    {"memref.extract_aligned_pointer_as_index", .execute = execute_extract_pointer},
    {"memref.extract_strided_metadata", .execute = execute_extract_strided_metadata},
    {},
};
