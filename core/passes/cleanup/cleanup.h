/* Passes that simplify the IR around bufferization. */
#ifndef BUFD_PASSES_CLEANUP_CLEANUP_H
#define BUFD_PASSES_CLEANUP_CLEANUP_H

#include "core/dialects/bufferization/bufferization.h"
#include "core/passes/pass.h"

extern const struct pass_def canonicalize_pass, cse_pass, symbol_dce_pass;

/* The passes of this directory; ends in null. */
extern const struct pass_def *const cleanup_passes[];

/* Whether the module may free a tensor, or materialize one in a memref. */
static inline bool storage_affects_cleanup(const struct job *job)
{
    return job_may_contain_op(job, &bufferization_dealloc_tensor_op) ||
           (job_may_contain_op(job, &bufferization_to_tensor_op) &&
            job_may_contain_op(job, &bufferization_materialize_in_destination_op));
}

#endif
