/* The verifier. Passes may rely on everything that it and the ops' own `verify` callbacks check. */
#ifndef BUFD_IR_VERIFY_H
#define BUFD_IR_VERIFY_H

#include "core/ir/ir.h"

/* Reports the first error in `root` or its nested ops. */
[[nodiscard]] bool verify_op_recursively(struct job *job, const struct op *root);
/* The same, but faster, for a module that has not changed since it was read. */
[[nodiscard]] bool verify_parsed_module(struct job *job, const struct op *module);
/* After a rewrite: reports the first OP_STRICT_BODY op whose rewritten body is invalid. */
[[nodiscard]] bool verify_strict_bodies(struct job *job, const struct op *root);

#endif
