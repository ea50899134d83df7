/* How the ml_program ops read, write and alias the buffers of their tensors. */
#include "core/dialects/ml_program/buffer_models.h"

#include "core/ir/buffer_model.h"

const struct buffer_model ml_program_global_buffer = {};

const struct buffer_model ml_program_global_load_buffer = {
    .source = TENSOR_READ_ONLY,
    .binding = BINDING_LOADS_GLOBAL,
    .global_attr = "global",
};

const struct buffer_model ml_program_global_store_buffer = {
    BEHAVIOURS({.access = ACCESS_READ, .alias = ALIAS_NONE}),
    .binding = BINDING_STORES_GLOBAL,
    .global_attr = "global",
};
