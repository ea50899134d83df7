/* The table of the ops that compute values. */
#include "core/interpreter/compute/vector.h"

const struct dialect_handlers compute_handlers[] = {
    {"arith", elementwise_handlers},        {"math", elementwise_handlers},
    {"index", elementwise_handlers},        {"complex", elementwise_handlers},
    {"affine", affine_index_handlers},      {"linalg", linalg_data_handlers},
    {"linalg", linalg_structured_handlers}, {"vector", vector_print_handlers},
    {"vector", vector_memory_handlers},     {"vector", vector_shape_handlers},
    {"vector", vector_reduction_handlers},  {"vector", vector_mask_handlers},
    {"affine", affine_vector_handlers},     {0},
};
