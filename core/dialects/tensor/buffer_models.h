/* The buffer models of the tensor dialect's ops, for `op_def.buffer`. */
#ifndef BUFD_DIALECTS_TENSOR_BUFFER_MODELS_H
#define BUFD_DIALECTS_TENSOR_BUFFER_MODELS_H

#include "core/ir/op_def.h"

extern const struct buffer_model tensor_cast_buffer;
extern const struct buffer_model tensor_collapse_shape_buffer;
extern const struct buffer_model tensor_concat_buffer;
extern const struct buffer_model tensor_dim_buffer;
extern const struct buffer_model tensor_empty_buffer;
extern const struct buffer_model tensor_expand_shape_buffer;
extern const struct buffer_model tensor_extract_buffer;
extern const struct buffer_model tensor_extract_slice_buffer;
extern const struct buffer_model tensor_from_elements_buffer;
extern const struct buffer_model tensor_generate_buffer;
extern const struct buffer_model tensor_insert_buffer;
extern const struct buffer_model tensor_insert_slice_buffer;
extern const struct buffer_model tensor_pad_buffer;
extern const struct buffer_model tensor_parallel_insert_slice_buffer;
extern const struct buffer_model tensor_rank_buffer;
extern const struct buffer_model tensor_reshape_buffer;
extern const struct buffer_model tensor_splat_buffer;

#endif
