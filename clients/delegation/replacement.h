/* Replaces a command's bufferization and deallocation passes by one of bufd's pipelines. */
#ifndef BUFD_CLIENTS_DELEGATION_REPLACEMENT_H
#define BUFD_CLIENTS_DELEGATION_REPLACEMENT_H

#include "clients/delegation/pass_list.h"

/* `pipeline_name` is "default" or "compact". If the replacement would change the ABI or ignore an option,
 * leaves `list` unchanged and returns the reason. Otherwise returns null, also if nothing bufferizes. */
const char *replace_bufferization(struct arena *arena, const char *pipeline_name, struct pass_list *list);

/* Removes each affine-loop-fusion that follows a pass that reuses buffers. MLIR 22's pass moves loops across
 * other accesses to a reused buffer, which changes results. Returns whether it removed one. */
bool remove_unsafe_fusion(struct pass_list *list);

#endif
