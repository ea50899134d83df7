/* The iterations of scf.forall share the buffer of each output, while each must see its initial value. */
#ifndef BUFD_PASSES_BUFFERIZE_SHARED_OUTPUTS_H
#define BUFD_PASSES_BUFFERIZE_SHARED_OUTPUTS_H

#include "core/ir/ir.h"

/* Redirects each access to a shared output that may reach beyond the iteration's own tiles to the loop's
 * operand, which has the same value. The in-place analysis then keeps that apart from the output. */
void isolate_shared_outputs(struct job *job, const struct op *root);

#endif
