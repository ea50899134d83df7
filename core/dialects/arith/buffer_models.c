/* How the arith ops read, write and alias the buffers of their tensors. */
#include "core/dialects/arith/buffer_models.h"

#include "core/ir/buffer_model.h"

const struct buffer_model arith_constant_buffer = {
    .source = TENSOR_READ_ONLY,
};

const struct buffer_model arith_index_cast_buffer = {
    BEHAVIOURS({.access = ACCESS_READ, .alias = ALIAS_NONE}),
    .source = TENSOR_NEW,
};

const struct buffer_model arith_select_buffer = {
    BEHAVIOURS({.access = ACCESS_READ, .alias = ALIAS_NONE}, {.access = ACCESS_NONE, .alias = ALIAS_SELECT},
               {.access = ACCESS_NONE, .alias = ALIAS_SELECT}),
};
