/* Estimates the peak memory and the bytes copied that a program on tensors will have once it is bufferized,
 * so that a pass can keep a transformation only where it helps. It counts as the report does: the buffers
 * that a function allocates, results included, and not its arguments or constants.
 *
 * It assumes the rest of the `default` pipeline. A buffer is allocated at its first write and freed after its
 * last read. An update is in place unless the old contents are read later. An element-wise op overwrites an
 * input at its last use, or the destination or iter_arg that receives its result. It ignores the copies that
 * layouts and the ownership of results require. Dynamic sizes and trip counts have their nominal values.
 *
 * A measurement takes linear time and reads the current IR, so it may be repeated after any change. The
 * result is an estimate: never use it to decide what is legal. */
#ifndef BUFD_ANALYSIS_COST_COST_MODEL_H
#define BUFD_ANALYSIS_COST_COST_MODEL_H

#include "core/ir/ir.h"

struct memory_graph;

struct memory_cost {
    int64_t peak_bytes, copied_bytes;
};

/* The tables are in `job->lists`. */
struct cost_model {
    struct job *job;
    struct size_analysis *sizes;
    /* May be null. Replaces the measurement of each block, innermost first, and may reorder its ops. */
    struct memory_cost (*visit_graph)(void *data, const struct memory_graph *graph);
    void *data;

    struct map function_costs;    /* by op id */
    int_vec type_bytes;           /* by type id; 0 until it is needed */
    index_vec node_indices;       /* by op id */
    index_vec version_indices;    /* by value id */
    VEC(struct capture) captures; /* a stack: what the blocks just measured use from outside */
};

/* The live bytes at each op of a block. The arrays are in the scratch arena. */
struct memory_profile {
    struct memory_cost cost;
    struct op **ops;     /* in program order */
    int64_t *live_bytes; /* the most while ops[i] runs: with its operands, its results and its regions */
    uint32_t count;
    uint32_t peak_index; /* of the first op that reaches `cost.peak_bytes` */
};

/* Call it before the pass changes the IR. It measures every function in `root` that has a caller. */
struct cost_model cost_model_create(struct job *job, struct op *root);

/* Also updates the cost of the calls of `function`. */
struct memory_cost cost_model_measure_function(struct cost_model *model, const struct op *function);
/* One execution of `block`. Tensors that are defined outside it take no memory. */
struct memory_cost cost_model_measure_block(struct cost_model *model, const struct block *block);
struct memory_profile cost_model_profile_block(struct cost_model *model, const struct block *block);

/* The size of a tensor or memref, at nominal dimensions; 0 if its rank or element size is unknown. */
int64_t cost_model_get_bytes(struct cost_model *model, const struct value *shaped);

/* Whether `candidate` is lower than `current` in one statistic, and higher in neither. */
static inline bool memory_cost_is_better(struct memory_cost candidate, struct memory_cost current)
{
    return candidate.peak_bytes <= current.peak_bytes && candidate.copied_bytes <= current.copied_bytes &&
           (candidate.peak_bytes < current.peak_bytes || candidate.copied_bytes < current.copied_bytes);
}

#endif
