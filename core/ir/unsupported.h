/* Some valid MLIR can be parsed and printed, but not transformed. A non-empty pipeline rejects it. */
#ifndef BUFD_IR_UNSUPPORTED_H
#define BUFD_IR_UNSUPPORTED_H

#include "core/ir/job.h"

/* For verifiers. `reason` completes "passes need ...". Returns true, since the op is valid. */
static inline bool record_unsupported_op(struct job *job, const struct op *op, const char *reason)
{
    if (!job->unsupported) {
        job->unsupported = op;
        job->unsupported_reason = reason;
    }
    return true;
}

#endif
