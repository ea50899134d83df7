/* Random pipelines that bufferize a program and free its buffers. */
#ifndef BUFD_TESTS_FUZZ_DIFFERENTIAL_PIPELINES_H
#define BUFD_TESTS_FUZZ_DIFFERENTIAL_PIPELINES_H

#include "core/support/buffer.h"

void append_random_pipeline(uint64_t *random, struct buffer *out);
/* Appends `pipeline` without its optional pass or option number `index`. Returns false if there is none. */
bool append_reduced_pipeline(struct str pipeline, uint32_t index, struct buffer *out);

#endif
