/* The interface through which an op's `rewrite` converts it from tensors to buffers.
 *
 * The copies that resolve conflicts are already in the IR, so each op is rewritten in place. All buffer types
 * are inferred first. Ops are then rewritten in program order, each before its nested ops. When `rewrite`
 * runs, the operands are buffers, and the results and region arguments have their buffer types. It may keep
 * those values, or map them to other buffers with bufferizer_replace().
 *
 * Functions, calls, returns, branches and region branches need no `rewrite`. Operands that they forward to a
 * value, and operands with ALIAS_SELECT, are converted to that value's type. */
#ifndef BUFD_PASSES_BUFFERIZE_REWRITE_BUFFERIZER_H
#define BUFD_PASSES_BUFFERIZE_REWRITE_BUFFERIZER_H

#include "core/ir/buffer_model.h"
#include "core/ir/builder.h"

struct bufferizer;

/* How to rewrite the ops that have the buffer model `model`. Like an external model in MLIR, it is attached
 * to them from outside their dialect. */
struct op_rewrite {
    const struct buffer_model *model;
    /* Replaces `op` with its form on buffers. Returns false after reporting an error. May be null. */
    bool (*rewrite)(struct bufferizer *bufferizer, struct op *op);
    /* The op that the generic rewrites produce, with the same operand groups and attributes. If null, the op
     * keeps its definition. */
    const struct op_def *buffer_op;

    /* The type of a result's buffer. The IR is still on tensors, so use bufferizer_get_operand_type() for
     * operands. Returns null if the memory space is unknown. Without this callback:
     *   - ALIAS_EQUIVALENT keeps the operand's layout, and other aliases get a fully dynamic one;
     *   - a result that aliases nothing is contiguous, or fully dynamic if it is TENSOR_READ_ONLY. */
    const struct type *(*get_result_type)(struct bufferizer *bufferizer, const struct value *result);
    /* For an op that may need a rewrite although no operand or result is a tensor. */
    bool (*has_tensor_semantics)(const struct op *op);
};

struct buffer_settings {
    const struct attr *default_space;
    bool must_infer_space, space_from_encoding;
    int64_t alignment;
    const struct op_def *alloc_op, *copy_op;
    const struct op_def *free_op; /* Null: buffers are not freed */
};

struct tensor_state {
    const struct type *type; /* of its buffer; null until that is known */
    struct value *buffer;    /* its replacement; null if it is retyped in place */
    uint32_t source;     /* of a result: 1 plus the index of the one operand whose buffer it shares, or 0 */
    uint32_t first_edge; /* for type inference; as `type_edge.next` */
};

/* Scratch memory is released after each op, so the growing members are in the job's other arenas. */
struct bufferizer {
    struct job *job;
    struct builder builder; /* just before the op being rewritten */
    struct buffer_settings settings;
    struct tensor_state *tensors;     /* by value id */
    struct value **original_operands; /* the operands of the op being rewritten, before substitution */
    op_vec removable;                 /* ops to erase at the end if nothing uses them */
    struct map rewrites;              /* from a buffer model to its op_rewrite */
    struct map view_types;            /* see get_cached_view_type() */
    struct map constant_pools;        /* by the id of a symbol table */
    VEC(const struct type *) allocation_types; /* by tensor type id */
    const struct op *last_allocation;          /* whose attributes the next one usually shares */
};

/* ---- Generic implementations of `op_rewrite.rewrite` */

/* The op on buffers keeps its results: a view, a query, or an op that returns new buffers. */
bool bufferize_as_view(struct bufferizer *bufferizer, struct op *op);
/* The op on buffers writes its destinations, and has no results tied to them. */
bool bufferize_in_destination_style(struct bufferizer *bufferizer, struct op *op);

/* ---- Types */

/* A contiguous buffer for the tensor type, in the default memory space; null if there is no default. */
const struct type *bufferizer_get_allocation_type(struct bufferizer *bufferizer, const struct type *tensor);
/* For `get_result_type`: the buffer that a tensor operand will be. */
const struct type *bufferizer_get_operand_type(struct bufferizer *bufferizer, const struct operand *operand);
/* Generic implementations of `get_result_type`: contiguous, in the default memory space or in that of operand
 * 0.
 */
const struct type *get_new_buffer_type(struct bufferizer *bufferizer, const struct value *result);
const struct type *get_new_buffer_type_in_operand_space(struct bufferizer *bufferizer,
                                                        const struct value *result);

/* The type of `buffer` after a cast to the shape and element of `shaped`. */
const struct type *type_as_cast_buffer(struct job *job, const struct type *shaped, const struct type *buffer);

/* ---- For rewrites */

/* The rewrite of `op`, in constant time. Every field is zero if it has none. */
const struct op_rewrite *bufferizer_get_rewrite(const struct bufferizer *bufferizer, const struct op *op);

/* The one operand whose buffer `result` shares, or null. */
static inline struct operand *bufferizer_get_source(const struct bufferizer *bufferizer,
                                                    const struct value *result)
{
    uint32_t source = bufferizer->tensors[result->id].source;
    return source ? &result->op->operands[source - 1] : nullptr;
}

/* A builder before `op`, or before its parent if that has a closed region. */
static inline struct builder bufferizer_create_builder_before(struct job *job, struct op *op)
{
    struct op *parent = op_get_parent(op), *anchor = op_has_closed_region(parent) ? parent : op;
    return (struct builder){.job = job, .block = anchor->block, .before = anchor, .location = op->location};
}

/* Maps `tensor`, a result or region argument of the op being rewritten, to `buffer`, which has the same type.
 */
void bufferizer_replace(struct bufferizer *bufferizer, const struct value *tensor, struct value *buffer);
/* Replaces the only result, and erases the op. Returns true. */
bool bufferizer_replace_op(struct bufferizer *bufferizer, struct op *op, struct value *buffer);
void bufferizer_erase_if_unused(struct bufferizer *bufferizer, struct op *op);

/* Report causes for the op being rewritten, named after its result or after `operand`. */
const struct cause *bufferizer_create_cause(struct bufferizer *bufferizer, enum cause_kind kind,
                                            const struct op *op);
const struct cause *bufferizer_create_operand_cause(struct bufferizer *bufferizer, enum cause_kind kind,
                                                    const struct operand *operand);
/* Reports "cannot bufferize 'tensor.pad': ...". Returns false. */
bool bufferize_error(struct job *job, const struct op *op, const char *format, ...) PRINTF_LIKE(3, 4);

#endif
