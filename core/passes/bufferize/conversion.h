/* The rewrite phase of one-shot-bufferize. Its stages are:
 *
 *   copies.c             inserts the copies that the analysis requires, as ops on tensors;
 *   collect_ops.c        builds the worklist, and inserts to_tensor ops for the ops that stay on tensors;
 *   infer_types.c        infers the type of every buffer in one function;
 *   conversion.c         runs each op's rewrite (see rewrite/), one function at a time, callees first;
 *   function_boundary.c  converts function signatures, calls and returns.
 *
 * infer_signatures.c runs the first three alone. */
#ifndef BUFD_PASSES_BUFFERIZE_CONVERSION_H
#define BUFD_PASSES_BUFFERIZE_CONVERSION_H

#include "core/analysis/calls/call_graph.h"
#include "core/analysis/inplace/inplace.h"
#include "core/ir/region_branch.h"
#include "core/passes/bufferize/op_filter.h"
#include "core/passes/bufferize/rewrite/bufferizer.h"

/* `operand` is forwarded to `target`, which may also receive other operands. */
struct type_edge {
    struct operand *operand;
    struct value *target;
    uint32_t next; /* the next edge from the same value: its index in `conversion.edges` plus 1, or 0 */
};

struct value_info {
    bool converted : 1;    /* a tensor that becomes a buffer */
    bool merged : 1;       /* its type is the join of its incoming edges */
    bool keeps_layout : 1; /* of its `tensor_state.source` */
};

/* A contiguous copy for an op that rejects the layout of `original`. */
struct layout_copy {
    struct value *original, *copy;
};

struct conversion {
    struct bufferizer bufferizer;
    struct job *job;
    const struct one_shot_options *options;
    struct op_filter *filter;
    const struct inplace *analysis;

    op_vec worklist;               /* each op comes after the definitions of its operands */
    VEC(struct value_info) values; /* by value id */
    uint32_t value_count;          /* later values are buffers, and are in no table */
    struct map to_tensor_values;   /* from a converted value's id to its to_tensor */
    struct map layout_copies;      /* by the id of the allocation; grows in `job.lists` */

    /* The state of the current function. These grow in `job.lists`. */
    VEC(struct type_edge) edges; /* in worklist order */
    value_vec widened;           /* values whose type changed after their users were typed */
    bool *derives_from_operands; /* by op id: its result types derive from its operand types */
};

/* Each [[nodiscard]] function returns false or null after it reports an error. */

[[nodiscard]] bool convert_to_buffers(struct job *job, struct op *root, const struct inplace *analysis,
                                      struct op_filter *filter, const struct buffer_settings *settings);
/* Returns the type that convert_to_buffers() would give each function, by its index in the call graph of
 * `analysis`. It changes only the order of use lists. */
[[nodiscard]] const struct type **infer_signatures(struct job *job, struct op *root,
                                                   const struct inplace *analysis, struct op_filter *filter,
                                                   const struct buffer_settings *settings);
/* Initializes `conversion`, inserts the copies, builds the worklist and converts the signatures. Returns the
 * worklist range of each function in the call graph, then that of the rest of the module. */
[[nodiscard]] const struct range *conversion_start(struct conversion *conversion, struct job *job,
                                                   struct op *root, const struct inplace *analysis,
                                                   struct op_filter *filter,
                                                   const struct buffer_settings *settings);

void insert_copies(struct job *job, struct tensor_copies copies);

/* Whether `op` is to be rewritten if it uses or defines a tensor. */
bool conversion_includes(const struct conversion *conversion, const struct op *op);
/* Whether the regions of `op` are known to need no conversion, as the bodies of most linalg ops do. Other
 * regions may hold a global of a tensor type. */
static inline bool skips_regions(const struct conversion *conversion, const struct op *op)
{
    return (op_has_payload_regions(op) || op_is_region_branch(op)) &&
           inplace_has_tensorless_regions(conversion->analysis, op);
}

/* Whether a memref can represent each tensor that `op` uses or defines. Only `job.has_unusual_tensors` allows
 * it to fail. */
[[nodiscard]] bool check_tensor_types(struct job *job, const struct op *op);
/* Appends to the worklist the ops of `root`: a function, or a module without its functions. */
[[nodiscard]] bool collect_ops(struct conversion *conversion, struct op *root);

struct builder builder_create_after_definition(struct job *job, const struct value *value);

[[nodiscard]] bool infer_buffer_types(struct conversion *conversion, struct range op_range);
/* These return the buffer type of `tensor`. The second assigns the default type only if none has been
 * inferred. */
[[nodiscard]] const struct type *assign_default_buffer_type(struct conversion *conversion,
                                                            const struct value *tensor);
[[nodiscard]] static inline const struct type *get_or_assign_buffer_type(struct conversion *conversion,
                                                                         const struct value *tensor)
{
    assert(tensor->id < conversion->value_count);
    const struct type *type = conversion->bufferizer.tensors[tensor->id].type;
    return type ? type : assign_default_buffer_type(conversion, tensor);
}

/* Converts the signature of `function`. The result types do not depend on its body. */
[[nodiscard]] bool convert_signature(struct conversion *conversion, struct op *function);
const struct type *get_call_result_type(struct conversion *conversion, const struct value *result);
[[nodiscard]] bool convert_call(struct conversion *conversion, struct op *call);
/* Whether the result types of a function come from its body, and whether that applies to one `result`. */
bool function_infers_results(const struct conversion *conversion, const struct call_node *node);
bool function_may_change_result(const struct call_node *node, uint32_t result);
/* Runs after the body is rewritten: infers the result types, and converts the returned values to them. */
[[nodiscard]] bool finish_function(struct conversion *conversion, const struct call_node *node);

/* If the destination of the materialization `op` is part of a contiguous copy, writes that part to the
 * original buffer too. */
[[nodiscard]] bool write_back_destination(struct conversion *conversion, struct op *op);

#endif
