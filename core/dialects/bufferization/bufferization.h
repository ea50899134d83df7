/* The bufferization dialect: conversions between tensors and buffers, and conditional deallocation. */
#ifndef BUFD_DIALECTS_BUFFERIZATION_BUFFERIZATION_H
#define BUFD_DIALECTS_BUFFERIZATION_BUFFERIZATION_H

#include "core/ir/builder.h"

/* Unit attributes: to_tensor has "restrict" and "writable", as has materialize_in_destination, whose operands
 * are the source and the destination. to_buffer has "read_only". */
extern const struct op_def bufferization_to_tensor_op, bufferization_to_buffer_op,
    bufferization_alloc_tensor_op, bufferization_dealloc_tensor_op, bufferization_clone_op,
    bufferization_dealloc_op, bufferization_materialize_in_destination_op;

/* The operand groups of alloc_tensor, which may also have a "memory_space". */
enum { ALLOC_TENSOR_SIZES, ALLOC_TENSOR_COPY, ALLOC_TENSOR_SIZE_HINT };
/* The operand groups of dealloc. It has a condition for each memref, and a result for each retained one. */
enum { DEALLOC_MEMREFS, DEALLOC_CONDITIONS, DEALLOC_RETAINED };

/* The `copy` operand, which provides the initial contents, or null. */
static inline struct operand *alloc_tensor_get_copy(const struct op *op)
{
    struct range copy = op_get_operand_group(op, ALLOC_TENSOR_COPY);
    return copy.count ? &op->operands[copy.first] : nullptr;
}

static inline uint32_t dealloc_get_memref_count(const struct op *op)
{
    return (op->operand_count - op->result_count) / 2;
}

static inline struct value *dealloc_get_memref(const struct op *op, uint32_t index)
{
    return op_get_operand(op, index);
}

static inline struct value *dealloc_get_condition(const struct op *op, uint32_t index)
{
    return op_get_operand(op, dealloc_get_memref_count(op) + index);
}

static inline struct value *dealloc_get_retained(const struct op *op, uint32_t index)
{
    return op_get_operand(op, op->operand_count - op->result_count + index);
}

/* Without "restrict" or "writable". */
struct value *build_to_tensor(struct builder *builder, struct value *buffer, const struct type *type);
/* A restrict, writable to_tensor of the memref that `materialization` writes. That op loses its `restrict`.
 */
struct value *bufferization_build_destination_tensor(struct builder *builder, struct op *materialization);
struct value *build_to_buffer(struct builder *builder, struct value *tensor, const struct type *type,
                              bool read_only);
struct value *build_bufferization_clone(struct builder *builder, struct value *buffer);
struct op *build_bufferization_dealloc(struct builder *builder, struct value *const *memrefs,
                                       struct value *const *conditions, uint32_t count,
                                       struct value *const *retained, uint32_t retained_count);

#endif
