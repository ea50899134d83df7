/* The in-place analysis updates a tile in place only if it is extracted from the tensor that it is inserted
 * into. This brings equivalent programs into that form. */
#ifndef BUFD_PASSES_TENSOR_TILE_EXTRACTIONS_H
#define BUFD_PASSES_TENSOR_TILE_EXTRACTIONS_H

#include "core/passes/utils/aliasing_operand.h"

/* Applies if the source of `insertion` is an update of a slice that names the inserted elements through
 * another tensor: a loop's init instead of its iter_arg, or the tensor of which the destination is itself a
 * slice. Returns whether the source now starts in its destination. If the tiles overwrite all of a read-only
 * init, the loop starts from a tensor.empty instead. */
bool try_pair_with_extraction(struct dependences *dependences, const struct alias_chains *chains,
                              struct op *insertion);

#endif
