/* The two passes behind the option `donate-arguments`. The attribute ALIASING_OUTPUT_ATTR on an argument
 * names the result that is donated to it, from the first pass to the second. */
#ifndef BUFD_PASSES_PIPELINES_DONATION_H
#define BUFD_PASSES_PIPELINES_DONATION_H

#include "core/ir/signature_changes.h"
#include "core/passes/pass.h"

constexpr uint32_t NO_DONOR = UINT32_MAX;

/* Returns, for each result of `function`, the index of the argument that names it or NO_DONOR, in the scratch
 * arena. Returns null after reporting an invalid attribute. */
uint32_t *donation_find_donors(struct job *job, const struct op *function);

extern const struct pass_def donate_arguments_pass, drop_donated_results_pass;

#endif
