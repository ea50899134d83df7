/* The builtin dialect. */
#ifndef BUFD_DIALECTS_BUILTIN_H
#define BUFD_DIALECTS_BUILTIN_H

#include "core/ir/builder.h"

extern const struct op_def builtin_module_op, builtin_unrealized_conversion_cast_op;

#endif
