/* The ml_program dialect: the globals and entry points of a machine-learning program. */
#ifndef BUFD_DIALECTS_ML_PROGRAM_ML_PROGRAM_H
#define BUFD_DIALECTS_ML_PROGRAM_ML_PROGRAM_H

#include "core/ir/ir.h"

/* A global has the attributes "sym_name" and "type", and optionally "value", "is_mutable" and
 * "sym_visibility". A load or store refers to it with "global", a symbol reference that may be nested. */
extern const struct op_def ml_program_global_op, ml_program_global_load_op, ml_program_global_load_const_op,
    ml_program_global_store_op;

#endif
