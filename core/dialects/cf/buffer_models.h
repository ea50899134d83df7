/* The buffer models of the cf dialect's ops, for `op_def.buffer`. */
#ifndef BUFD_DIALECTS_CF_BUFFER_MODELS_H
#define BUFD_DIALECTS_CF_BUFFER_MODELS_H

#include "core/ir/op_def.h"

extern const struct buffer_model cf_branch_buffer; /* br, cond_br and switch */

#endif
