/* Passes that make every change that a legality query allows, whether or not it helps. The product's passes
 * propose few such changes, so these reach more of each query. Their names start with `stress-`. */
#ifndef BUFD_TESTS_FUZZ_DIFFERENTIAL_STRESS_PASSES_H
#define BUFD_TESTS_FUZZ_DIFFERENTIAL_STRESS_PASSES_H

#include "core/passes/pipeline.h"

/* As pipeline_parse(), but `text` may also name stress passes at its top level. */
const struct pipeline *parse_pipeline_with_stress_passes(struct job *job, struct str text);

#endif
