/* The buffer models of the bufferization dialect's ops, for `op_def.buffer`. */
#ifndef BUFD_DIALECTS_BUFFERIZATION_BUFFER_MODELS_H
#define BUFD_DIALECTS_BUFFERIZATION_BUFFER_MODELS_H

#include "core/ir/op_def.h"

extern const struct buffer_model bufferization_alloc_tensor_buffer;
extern const struct buffer_model bufferization_dealloc_tensor_buffer;
extern const struct buffer_model bufferization_materialize_in_destination_buffer;
extern const struct buffer_model bufferization_to_buffer_buffer;
extern const struct buffer_model bufferization_to_tensor_buffer;

#endif
