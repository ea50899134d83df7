/* The buffer models of the scf dialect's ops, for `op_def.buffer`. */
#ifndef BUFD_DIALECTS_SCF_BUFFER_MODELS_H
#define BUFD_DIALECTS_SCF_BUFFER_MODELS_H

#include "core/ir/op_def.h"

extern const struct buffer_model scf_for_buffer;
extern const struct buffer_model scf_while_buffer;
extern const struct buffer_model scf_if_buffer;
extern const struct buffer_model scf_index_switch_buffer;
extern const struct buffer_model scf_execute_region_buffer;
extern const struct buffer_model scf_forall_buffer;
extern const struct buffer_model scf_in_parallel_buffer;
extern const struct buffer_model scf_yield_buffer;
extern const struct buffer_model scf_condition_buffer;

#endif
