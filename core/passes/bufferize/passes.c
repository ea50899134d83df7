#include "core/passes/bufferize/bufferize_passes.h"

const struct pass_def *const bufferize_passes[] = {
    &one_shot_bufferize_pass,
    &eliminate_empty_tensors_pass,
    &empty_tensor_to_alloc_tensor_pass,
    &convert_elementwise_to_linalg_pass,
    &drop_equivalent_buffer_results_pass,
    &buffer_results_to_out_params_pass,
    nullptr,
};
