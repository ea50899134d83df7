/* The buffer models of the arith dialect's ops, for `op_def.buffer`. */
#ifndef BUFD_DIALECTS_ARITH_BUFFER_MODELS_H
#define BUFD_DIALECTS_ARITH_BUFFER_MODELS_H

#include "core/ir/op_def.h"

extern const struct buffer_model arith_constant_buffer;
extern const struct buffer_model arith_index_cast_buffer;
extern const struct buffer_model arith_select_buffer;

#endif
