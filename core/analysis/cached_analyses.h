/* The analyses that core/analysis/cache.h keeps across passes. Call these before the pass changes the IR. */
#ifndef BUFD_ANALYSIS_CACHED_ANALYSES_H
#define BUFD_ANALYSIS_CACHED_ANALYSES_H

#include "core/analysis/cache.h"
#include "core/analysis/calls/call_graph.h"
#include "core/analysis/storage.h"

const struct call_graph *analysis_get_call_graph(struct job *job, struct op *root);
struct tensor_storage analysis_get_storage(struct job *job, struct op *root);

#endif
