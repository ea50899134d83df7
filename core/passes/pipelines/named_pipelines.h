/* The pass pipelines. docs/pipelines.md describes them. */
#ifndef BUFD_PASSES_PIPELINES_NAMED_PIPELINES_H
#define BUFD_PASSES_PIPELINES_NAMED_PIPELINES_H

#include "core/passes/pass.h"

/* The pipelines, and the passes that exist only to be part of them. Ends in null. */
extern const struct pass_def *const pipeline_passes[];

extern const struct pass_condition calls_return_buffers_condition;

#endif
