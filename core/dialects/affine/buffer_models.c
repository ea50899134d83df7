/* How the affine ops read, write and alias the buffers of their tensors. */
#include "core/dialects/affine/buffer_models.h"

#include "core/ir/buffer_model.h"

const struct buffer_model affine_for_buffer = {};
const struct buffer_model affine_if_buffer = {};
const struct buffer_model affine_parallel_buffer = {};
const struct buffer_model affine_yield_buffer = {};
