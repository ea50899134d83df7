/* The math dialect: elementary functions on scalars, vectors and tensors. */
#ifndef BUFD_DIALECTS_MATH_MATH_H
#define BUFD_DIALECTS_MATH_MATH_H

#include "core/ir/ir.h"

extern const struct op_def math_absf_op, math_ceil_op, math_erf_op, math_exp_op, math_floor_op, math_log_op,
    math_powf_op, math_round_op, math_rsqrt_op, math_sqrt_op, math_tanh_op;

#endif
