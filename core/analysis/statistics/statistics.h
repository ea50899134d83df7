/* Totals the allocations and copies of a bufferized program. */
#ifndef BUFD_ANALYSIS_STATISTICS_STATISTICS_H
#define BUFD_ANALYSIS_STATISTICS_STATISTICS_H

#include "core/ir/ir.h"

/* Fills `stats`, `copies`, `buffers` and `functions` of the job's report, if any of them is requested.
 * Returns false after reporting an error in `dimensions_text`. */
bool report_compute_statistics(struct job *job, struct op *module);

#endif
