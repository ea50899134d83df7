/* Rules of bufferization and deallocation that executing the source does not enforce. */
#ifndef BUFD_TESTS_FUZZ_DIFFERENTIAL_CONTRACTS_H
#define BUFD_TESTS_FUZZ_DIFFERENTIAL_CONTRACTS_H

#include "core/ir/ir.h"

/* Whether the behavior of `module` may depend on which buffer a bufferizer assigns to a tensor. */
bool may_depend_on_buffer_assignment(struct job *job, const struct op *module);
/* Whether a to_buffer converts a to_tensor. As in mlir-opt, `canonicalize` replaces it by the memref, which
 * may change later. */
bool has_conversion_round_trip(const struct op *module);

#endif
