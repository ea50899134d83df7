/* Finds the function results that are updates of an argument: on every path, the result is reached from that
 * argument through destination operands, casts and reshapes, including across loops, branches and calls. */
#ifndef BUFD_ANALYSIS_UPDATED_ARGUMENTS_H
#define BUFD_ANALYSIS_UPDATED_ARGUMENTS_H

#include "core/analysis/calls/call_graph.h"

/* In the scratch arena. */
struct updated_arguments *updated_arguments_analyze(struct job *job, const struct call_graph *graph);
/* The argument that the result updates, which has the same type and sizes; null if there is none. */
struct value *updated_arguments_get(const struct updated_arguments *analysis, const struct call_node *node,
                                    uint32_t result_index);

#endif
