/* The buffer models of the affine dialect's ops, for `op_def.buffer`. */
#ifndef BUFD_DIALECTS_AFFINE_BUFFER_MODELS_H
#define BUFD_DIALECTS_AFFINE_BUFFER_MODELS_H

#include "core/ir/op_def.h"

extern const struct buffer_model affine_for_buffer;
extern const struct buffer_model affine_if_buffer;
extern const struct buffer_model affine_parallel_buffer;
extern const struct buffer_model affine_yield_buffer;

#endif
