/* The analysis and the rewrite know functions, calls and returns by their traits. */
#include "core/dialects/func/buffer_models.h"

#include "core/ir/buffer_model.h"

const struct buffer_model func_func_buffer = {};
const struct buffer_model func_call_buffer = {};
const struct buffer_model func_return_buffer = {};
