/* What pipelines need of the deallocation passes. */
#ifndef BUFD_PASSES_DEALLOC_DEALLOC_PASSES_H
#define BUFD_PASSES_DEALLOC_DEALLOC_PASSES_H

#include "core/passes/dealloc/utils.h"

/* The passes of this directory; ends in null. */
extern const struct pass_def *const dealloc_passes[];

/* Both describe the result of the last run of the ownership pass on the module. */
extern const struct pass_condition dealloc_ops_condition, dealloc_cleanup_condition;

#endif
