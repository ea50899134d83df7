/* How an op on tensors would behave on buffers: which operands it reads and writes, and which results share
 * them. Zero is the conservative default. An op without a model reads and writes every operand, may return
 * any of them, and owns no writable value.
 *
 * The analysis derives the following from the op's definition, once the op has a model, even an empty one.
 * What the model says about those is ignored:
 *   - FLOW_ALTERNATIVES: each result is one of the values that the terminators yield at its index.
 *   - FLOW_LOOP and FLOW_WHILE: all about the initial values, region arguments and results.
 *   - The operands of terminators under those flows are read, and stay in place.
 *   - `branch`: an operand is one of the values that its successor's argument can be.
 *   - OP_CALL: all, from the callee's summary. OP_RETURN: reads. OP_FUNCTION: its arguments.
 *   - OP_PARALLEL: runs of the region may overlap, unless `trip_count` is 0 or 1.
 * A region may run many times unless its flow is FLOW_ALTERNATIVES or FLOW_DEFINITION. */
#ifndef BUFD_IR_BUFFER_MODEL_H
#define BUFD_IR_BUFFER_MODEL_H

#include "core/ir/slice.h"

struct op_rewrite;

enum tensor_access {
    ACCESS_READ_WRITE, /* includes a partial write */
    ACCESS_READ,
    ACCESS_WRITE, /* the old contents do not matter */
    ACCESS_NONE,
};

enum tensor_alias {
    ALIAS_ANY, /* any tensor result may overlap it */
    ALIAS_NONE,
    ALIAS_EQUIVALENT, /* the result is this whole buffer, element for element: a destination, or a cast */
    ALIAS_RESHAPE,    /* the result is this whole buffer, indexed in another way */
    ALIAS_VIEW,       /* the result is a part of this buffer */
    ALIAS_SELECT,     /* the result is this buffer or another operand's */
};

struct operand_behaviour {
    enum tensor_access access;
    enum tensor_alias alias;
    /* The index of the result that `alias` refers to. For an operand group, it applies to the first tensor,
     * and increases by one for each further tensor. */
    uint32_t result;
    bool must_be_in_place; /* a conflict that requires a copy of it is an error */
    /* The op accesses the operands that have this flag element by element, reading each element before
     * writing it and never afterwards. Two such operands may therefore share a buffer. */
    bool elementwise;
    bool frees; /* deallocates the buffer, so no tensor that shares it may be read afterwards */
};

/* What a tensor result is when it aliases no operand. */
enum tensor_source {
    TENSOR_READ_ONLY, /* a buffer that must not be written: a constant, a global */
    TENSOR_NEW,       /* a buffer that nothing else refers to */
    TENSOR_UNDEFINED, /* the same, without contents */
};

enum subset_role {
    SUBSET_NONE,
    SUBSET_EXTRACT,      /* result 0 is a slice of `subset_source` */
    SUBSET_INSERT,       /* copies `subset_source` into a slice of `subset_destination` */
    SUBSET_INSERT_WHOLE, /* copies `subset_source` over all of `subset_destination` */
};

/* How the op ties a tensor to memory that other ops can reach without it. */
enum memory_binding {
    BINDING_NONE,
    BINDING_LOADS_GLOBAL,  /* result 0 is the buffer of the global that `global_attr` names */
    BINDING_STORES_GLOBAL, /* overwrites that global with a copy of its tensor operand */
    BINDING_FROM_BUFFER,   /* result 0 is the memref operand, which any other memref or tensor may overlap */
    BINDING_FROM_RESTRICT_BUFFER, /* the same, but the op guarantees that no other tensor comes from that
                                   * memory
                                   */
    BINDING_TO_BUFFER,            /* result 0, a memref, is the tensor operand's buffer */
};

/* One op's behaviour. Only the entries for tensors matter. */
struct op_behaviour {
    struct operand_behaviour *operands; /* one for each operand */
    enum tensor_source source;          /* of all its results */
    enum memory_binding binding;
};

/* The values of one induction variable. */
struct induction_range {
    struct fold_result step;
    int64_t trip_count; /* may be DYNAMIC */
};

struct buffer_model {
    /* One entry for each operand group of the definition, from BEHAVIOURS(). Omitted entries are zero. */
    const struct operand_behaviour *operand_groups;
    uint32_t operand_group_count;
    enum tensor_source source;
    enum memory_binding binding;
    const char *global_attr;
    /* For irregular ops: corrects what the fields above gave. It must not build or change IR. */
    void (*refine)(struct job *job, const struct op *op, struct op_behaviour *behaviour);
    /* If it is set, `refine` depends only on the op's signature and on this key, and its results are cached.
     */
    uint32_t (*get_refine_key)(const struct op *op);

    enum subset_role subset;
    uint32_t subset_source, subset_destination; /* operand group indices */
    /* The offsets, sizes and strides, in the scratch arena. If null, op_get_slice() applies. */
    struct slice (*get_slice)(struct job *job, const struct op *op);

    /* As in scf.forall: with N results, the last N operands are read and written, all runs of the region see
     * them as its last N arguments, and they become the results. This overrides the op's flow. */
    bool shared_outputs;
    /* Of a loop: one range for each region argument before the carried values, in the scratch arena. */
    const struct induction_range *(*get_induction_ranges)(struct job *job, const struct op *op);

    /* Whether `operand` cannot be a buffer of type `buffer`, which is unranked or has a layout. The op then
     * receives a contiguous copy. May be null. */
    bool (*rejects_layout)(struct job *job, const struct operand *operand, const struct type *buffer);
    /* Its region allows only certain ops, so whatever they need is built before this op. */
    bool closed_region;

    /* Only for an op that is defined outside core/dialects, such as by an op model. The rewrites of the
     * dialects' ops are in core/passes/bufferize/rewrite. */
    const struct op_rewrite *rewrite;
};

/* As in `{BEHAVIOURS([1] = {ACCESS_READ_WRITE, ALIAS_EQUIVALENT}), .refine = ...}`. */
#define BEHAVIOURS(...)                                                                                      \
    .operand_groups = (const struct operand_behaviour[]){__VA_ARGS__},                                       \
    .operand_group_count = COUNT_OF(((const struct operand_behaviour[]){__VA_ARGS__}))

/* The behavior that the model of `op` declares, without what the analysis derives. The caller allocates
 * `behaviour->operands`, with one entry for each operand. */
void op_get_buffer_behaviour(struct job *job, const struct op *op, struct op_behaviour *behaviour);

/* Whether the op of `operand` needs a contiguous copy of a buffer of type `buffer`. */
bool operand_rejects_layout(struct job *job, const struct operand *operand, const struct type *buffer);
/* For `buffer_model.rejects_layout`: `buffer` has a layout that is not strided. */
bool layout_lacks_strides(struct job *job, const struct operand *operand, const struct type *buffer);
/* The memref type with the shape and element type of `shaped`, and a dynamic offset and strides. */
const struct type *type_convert_to_fully_dynamic_buffer(struct job *job, const struct type *shaped,
                                                        const struct attr *space);

static inline bool op_has_closed_region(const struct op *op)
{
    return op->def->buffer && op->def->buffer->closed_region;
}

static inline bool access_reads(enum tensor_access access)
{
    return access == ACCESS_READ_WRITE || access == ACCESS_READ;
}

static inline bool access_writes(enum tensor_access access)
{
    return access == ACCESS_READ_WRITE || access == ACCESS_WRITE;
}

#endif
