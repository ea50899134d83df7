#ifndef BUFD_PASSES_BUFFERIZE_LOWERING_HINT_H
#define BUFD_PASSES_BUFFERIZE_LOWERING_HINT_H

#include "core/ir/ir.h"

/* For an op on tensors that has no form on buffers: what the user must do first, for an error message. */
const char *get_lowering_hint(struct job *job, const struct op *op);

#endif
