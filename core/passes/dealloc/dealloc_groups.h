/* Analyzes one ownership transfer: the buffers that it forwards, frees and compares. */
#ifndef BUFD_PASSES_DEALLOC_DEALLOC_GROUPS_H
#define BUFD_PASSES_DEALLOC_DEALLOC_GROUPS_H

#include "core/passes/dealloc/ownership_analysis.h"

struct dealloc_group_builder;

struct dealloc_group_builder *dealloc_group_builder_create(struct ownership_analysis *analysis);
/* Records `transfer`, whose position fields are set. `released` lists the owners that are released there.
 * A `branch` without receivers is a function return. */
void analyze_transfer(struct dealloc_group_builder *builder, struct ownership_transfer transfer,
                      struct successor_operands branch, owner_vec released);

#endif
