/* The first phase of the verifier. */
#ifndef BUFD_IR_VERIFY_STRUCTURE_H
#define BUFD_IR_VERIFY_STRUCTURE_H

#include "core/ir/ir.h"

/* These two check `op` against the declarations in its definition, in this order. They inspect no other op's
 * contents, so they are safe on any IR that a parser can build. The first reads only the op's signature. */
[[nodiscard]] bool verify_declared_signature(struct job *job, const struct op *op);
[[nodiscard]] bool verify_op_structure(struct job *job, const struct op *op);
/* The part of verify_op_structure() that depends on the block and the parent of `op`. */
[[nodiscard]] bool verify_op_placement(struct job *job, const struct op *op);

#endif
