/* The complex dialect: arithmetic on complex numbers. */
#ifndef BUFD_DIALECTS_COMPLEX_COMPLEX_H
#define BUFD_DIALECTS_COMPLEX_COMPLEX_H

#include "core/ir/ir.h"

extern const struct op_def complex_constant_op, complex_add_op, complex_sub_op, complex_mul_op,
    complex_div_op;

#endif
