/* The buffer models of the vector dialect's ops, for `op_def.buffer`. */
#ifndef BUFD_DIALECTS_VECTOR_BUFFER_MODELS_H
#define BUFD_DIALECTS_VECTOR_BUFFER_MODELS_H

#include "core/ir/op_def.h"

extern const struct buffer_model vector_transfer_read_buffer;
extern const struct buffer_model vector_transfer_write_buffer;
extern const struct buffer_model vector_gather_buffer;
extern const struct buffer_model vector_scatter_buffer;
extern const struct buffer_model vector_mask_buffer;
extern const struct buffer_model vector_yield_buffer;

#endif
