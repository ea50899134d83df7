/* Queries and edits of the bodies of linalg ops, for the passes that fuse and recompute them. */
#ifndef BUFD_PASSES_TENSOR_PAYLOAD_H
#define BUFD_PASSES_TENSOR_PAYLOAD_H

#include "core/analysis/dependence.h"
#include "core/dialects/linalg/linalg.h"

/* Fusion stops at these sizes, which bounds the work for each fused op. */
constexpr uint32_t MAX_PAYLOAD_OP_COUNT = 96;
constexpr uint32_t MAX_FUSED_OPERAND_COUNT = 16;
constexpr uint32_t MAX_VIEW_DEPTH = 4;
/* The cost of a call to the math library. An addition costs 1. */
constexpr uint32_t LIBRARY_CALL_COST = 16;

struct payload {
    /* The op is on tensors, and is no named contraction, convolution, copy or fill. Its body is small, has no
     * effects, always returns and has no fast-math flags. Otherwise the other fields are undefined. */
    bool is_fusible;
    bool uses_index;
    uint32_t op_count;
    uint32_t cost;      /* of one iteration */
    value_vec captures; /* the tensors that the body reads with tensor.extract; in the scratch arena */
};

/* `op` may be any op. */
struct payload payload_analyze(struct job *job, struct op *op);
/* Whether `op` is a structured op with one result, and computes each element in one iteration. */
bool is_elementwise_producer(struct job *job, const struct op *op);
/* The tensors whose elements `op` reads, in the scratch arena. */
value_vec payload_collect_reads(struct job *job, const struct op *op, const struct payload *payload);

/* The index of the result of `map` that is `loop`, or -1. */
int64_t find_loop_result(const struct affine_map *map, uint32_t loop);
/* The static size of `loop`, or DYNAMIC. */
int64_t get_loop_extent(const struct op *op, const struct linalg_loops *loops, uint32_t loop);
/* Whether `op` reads an element of operand `index` in more than one iteration. */
bool reads_elements_repeatedly(const struct op *op, const struct linalg_loops *loops, uint32_t index);
/* Whether `op` has a reduction loop and reads the elements of every input repeatedly, as a matrix product
 * does. */
bool is_contraction(const struct op *op, const struct linalg_loops *loops);
/* Whether each index of operand `index` is a loop of its own, or 0 in a dimension of size 1. */
bool reads_whole_operand(const struct op *op, const struct linalg_loops *loops, uint32_t index);
/* Sets `is_bounded[i]` for each loop i that is a result of `map`, so that the operand gives its size. */
void mark_bounded_loops(const struct affine_map *map, bool *is_bounded);

/* Edits the inputs of a linalg.generic. The op is invalid until input_editor_finish(). */
struct input_editor {
    struct job *job;
    struct op *op;
    uint32_t old_input_count, old_operand_count;
    VEC(struct edited_operand) operands; /* by block argument */
};

/* Generalizes a named op. */
struct input_editor input_editor_start(struct job *job, struct op *op);
/* Returns the element of `tensor` at `map` as a block argument, which is new unless the op has that input. */
struct value *input_editor_add(struct input_editor *editor, struct value *tensor,
                               const struct affine_map *map);
/* Removes each input that reads `tensor` at `map`, and replaces its block argument by `element`. */
void input_editor_replace(struct input_editor *editor, const struct value *tensor,
                          const struct affine_map *map, struct value *element);
void input_editor_finish(struct input_editor *editor);

/* Builds the value of `index`, a loop or a constant, in the body of a linalg op. */
struct value *build_loop_index(struct builder *builder, const struct affine_expr *index);

/* Erases `op` while it is an unused view, and then likewise its source. Returns the first op that remains. */
struct op *erase_unused_views(struct op *op);
/* Erases the fusible `op` if its result is unused, even if it reads a pinned tensor. */
void erase_if_unused(struct dependences *dependences, struct op *op);

#endif
