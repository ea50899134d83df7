/* The buffer models of the linalg dialect's ops, for `op_def.buffer`. */
#ifndef BUFD_DIALECTS_LINALG_BUFFER_MODELS_H
#define BUFD_DIALECTS_LINALG_BUFFER_MODELS_H

#include "core/ir/op_def.h"

extern const struct buffer_model linalg_structured_buffer; /* generic, map, reduce and every named op */
extern const struct buffer_model linalg_softmax_buffer;
extern const struct buffer_model linalg_pack_buffer;
extern const struct buffer_model linalg_unpack_buffer;

#endif
