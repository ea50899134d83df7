/* The buffer models of the func dialect's ops, for `op_def.buffer`. */
#ifndef BUFD_DIALECTS_FUNC_BUFFER_MODELS_H
#define BUFD_DIALECTS_FUNC_BUFFER_MODELS_H

#include "core/ir/op_def.h"

extern const struct buffer_model func_func_buffer;
extern const struct buffer_model func_call_buffer;
extern const struct buffer_model func_return_buffer;

#endif
