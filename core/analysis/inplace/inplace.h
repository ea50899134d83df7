/* The One-Shot analysis: decides which tensor operands bufferize in place, and lists the copies that the
 * others need. Once those copies are in the IR, every op can be bufferized in place.
 *
 * The analysis does not modify the IR. Its results, except for causes, are in the scratch arena, and cover
 * only the ops and values that existed when it ran. */
#ifndef BUFD_ANALYSIS_INPLACE_INPLACE_H
#define BUFD_ANALYSIS_INPLACE_INPLACE_H

#include "core/ir/ir.h"

enum inplace_heuristic {
    HEURISTIC_BOTTOM_UP,
    HEURISTIC_TOP_DOWN,
    HEURISTIC_BOTTOM_UP_FROM_TERMINATORS,
    HEURISTIC_FUZZER,
};

struct inplace_options {
    bool function_boundaries; /* without it, functions, calls and returns are unknown ops */
    bool allow_return_allocs_from_loops;
    bool check_parallel_regions;
    bool copy_before_write; /* skip the analysis: every write gets a copy */
    /* If a loop moves a buffer with other aliases between iter_args, copy its init instead of each yield. */
    bool copies_rotating_inits;
    enum inplace_heuristic heuristic;
    uint64_t fuzzer_seed;
    bool record; /* add the requested sections to `job->report` */
    /* Saves memory if inplace_may_alias(), inplace_is_written() and inplace_annotate() will not be called. */
    bool discards_aliases;

    /* Optional callbacks, which receive `data`. */
    bool (*is_excluded)(const struct op *op, void *data);         /* treat it as an unknown op */
    bool (*is_unanalysed)(const struct op *function, void *data); /* copy before every write in it */
    /* Prevents `function` from writing `argument`. If a conflict also prevents it, that is reported as the
     * cause. */
    bool (*is_read_only)(const struct op *function, uint32_t argument, void *data);
    void *data;
};

/* A new buffer that the rewrite must allocate. Exactly one of `operand` and `result` is set. Copies are
 * needed for out-of-place operands, for yielded values that a loop cannot carry in place, and for
 * memory-backed tensors whose memory may be written while they are live. */
/* If both `operand` and `result` are set, the copy is just after the op of `result`, and only `operand` uses
 * it. */
struct tensor_copy {
    struct operand *operand; /* copy its value just before its op, and use the copy here */
    struct value *result;    /* copy it just after its op, and replace all its uses with the copy */
    bool needs_contents;     /* false: allocate only */
    const struct cause *cause;
};

struct tensor_copies {
    const struct tensor_copy *items; /* grouped by function */
    uint32_t count;
};

struct argument_effects {
    bool read, written;
};

struct call_graph;
struct inplace;

/* `root` is a module or a function. Returns null after an error. */
[[nodiscard]] struct inplace *inplace_analyze(struct job *job, struct op *root,
                                              const struct inplace_options *options);

struct tensor_copies inplace_get_copies(const struct inplace *analysis);
/* Whether two tensors of one function may alias. */
bool inplace_may_alias(const struct inplace *analysis, const struct value *a, const struct value *b);
/* Whether an op writes in place to a buffer that `tensor` may alias. */
bool inplace_is_written(const struct inplace *analysis, const struct value *tensor);

/* True only if the regions of `op` neither use nor define a tensor, apart from those in nested functions. */
bool inplace_has_tensorless_regions(const struct inplace *analysis, const struct op *op);

/* These return how a call accesses a tensor argument, and the index of the argument that a result is
 * equivalent to, or -1. */
struct argument_effects inplace_get_argument_effects(const struct inplace *analysis,
                                                     const struct op *function, uint32_t argument);
int32_t inplace_get_equivalent_argument(const struct inplace *analysis, const struct op *function,
                                        uint32_t result);
/* The functions under the root, callees first. */
const struct call_graph *inplace_get_call_graph(const struct inplace *analysis);

enum inplace_annotation {
    ANNOTATE_DECISIONS = 1 << 0,  /* test-analysis-only */
    ANNOTATE_CONFLICTS = 1 << 1,  /* print-conflicts */
    ANNOTATE_ALIAS_SETS = 1 << 2, /* dump-alias-sets */
};

/* Writes the results into the IR as attributes, in MLIR's format. `annotations` is a mask of enum
 * inplace_annotation. Alias sets list values by the names that `get_name` returns, which should be the
 * printer's. */
void inplace_annotate(const struct inplace *analysis, unsigned annotations,
                      struct str (*get_name)(const struct value *value, void *data), void *data);

#endif
