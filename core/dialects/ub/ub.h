/* The ub dialect: values and paths that are undefined. */
#ifndef BUFD_DIALECTS_UB_UB_H
#define BUFD_DIALECTS_UB_UB_H

#include "core/ir/ir.h"

extern const struct op_def ub_poison_op, ub_unreachable_op;

#endif
