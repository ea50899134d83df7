#ifndef BUFD_PASSES_BUFFERIZE_BUFFERIZE_PASSES_H
#define BUFD_PASSES_BUFFERIZE_BUFFERIZE_PASSES_H

#include "core/passes/bufferize/bufferize.h"

/* The passes of this directory; ends in null. */
extern const struct pass_def *const bufferize_passes[];

#endif
