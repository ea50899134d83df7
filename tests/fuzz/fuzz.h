/* What the fuzz targets share. Each sends its input through the same entry point as the daemon does. */
#ifndef BUFD_TESTS_FUZZ_H
#define BUFD_TESTS_FUZZ_H

#include "core/support/str.h"

#include <stdint.h>

constexpr int FUZZ_MEMORY_LIMIT = 256 << 20;

/* The parts of an input. The module is the last; those that it lacks have no data. */
struct fuzz_case {
    struct str pipeline, op_models, module;
    bool is_json;
};

/* Each target defines this. `input` has a NUL after its end. */
struct fuzz_case fuzz_decode(struct str input);

/* Returns what comes before `separator`, and leaves what follows it in `text`. */
struct str fuzz_split_text(struct str *text, const char *separator);

/* Aborts unless the input is rejected with a diagnostic, or stays valid through every pass and produces
 * output that parses. A valid module without its own pipeline runs through a selection of pipelines. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
