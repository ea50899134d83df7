/* The buffer models of the ml_program dialect's ops, for `op_def.buffer`. */
#ifndef BUFD_DIALECTS_ML_PROGRAM_BUFFER_MODELS_H
#define BUFD_DIALECTS_ML_PROGRAM_BUFFER_MODELS_H

#include "core/ir/op_def.h"

extern const struct buffer_model ml_program_global_buffer;
extern const struct buffer_model ml_program_global_load_buffer; /* global_load and global_load_const */
extern const struct buffer_model ml_program_global_store_buffer;

#endif
