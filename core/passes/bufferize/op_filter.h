/* Decides which ops one-shot-bufferize leaves on tensors, for both the analysis and the rewrite.
 *
 * Some ops cannot be rewritten independently, so they inherit the decision: a terminator from its parent, a
 * call from its callee, and a load or store from its global. */
#ifndef BUFD_PASSES_BUFFERIZE_OP_FILTER_H
#define BUFD_PASSES_BUFFERIZE_OP_FILTER_H

#include "core/passes/bufferize/bufferize.h"

enum filter_decision : uint8_t { FILTER_UNDECIDED, FILTER_INCLUDED, FILTER_EXCLUDED };

struct op_filter {
    struct job *job;
    const struct one_shot_options *options;
    struct str_map selected_functions, unanalysed_functions;
    struct map function_values;      /* the functions that a func.constant references, by op id */
    enum filter_decision *decisions; /* by op id; null if no op is excluded */
    uint32_t op_count;
};

/* Returns false after reporting an error. */
[[nodiscard]] bool op_filter_init(struct op_filter *filter, struct job *job, struct op *root,
                                  const struct one_shot_options *options);
/* Callbacks for `inplace_options`. `data` is the `struct op_filter`. */
bool op_filter_excludes(const struct op *op, void *data);
bool op_filter_skips_analysis(const struct op *function, void *data);

bool signature_has_tensors(const struct type *type);

#endif
