/* Compiles the parts of a split file, on several threads if the request's limits allow them. */
#ifndef BUFD_PROTO_SPLIT_PARTS_H
#define BUFD_PROTO_SPLIT_PARTS_H

#include "proto/compile_context.h"

/* Returns the worst outcome. The buffers of `state` get the same bytes for any number of threads. */
enum job_outcome compile_parts(struct compile_context *state);

#endif
