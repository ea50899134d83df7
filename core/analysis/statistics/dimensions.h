/* The names, values and upper bounds that a request gives to the inputs of the report's formulas. */
#ifndef BUFD_ANALYSIS_STATISTICS_DIMENSIONS_H
#define BUFD_ANALYSIS_STATISTICS_DIMENSIONS_H

#include "core/analysis/calls/call_graph.h"
#include "core/analysis/sizes/sizes.h"

/* Applies `report.dimensions_text`, a comma-separated list of [NAME:]%ARGUMENT[[DIM]][=VALUE][<=BOUND], to
 * the functions that nothing calls. Returns false after reporting an error. */
[[nodiscard]] bool dimensions_bind(struct job *job, const struct call_graph *graph,
                                   struct size_analysis *sizes);

/* These three accept a null `formula`. The numbers are DYNAMIC unless each input has a value; for the
 * maximum, a value or a bound. */
const char *dimensions_format(struct job *job, const struct size_expr *formula);
int64_t dimensions_evaluate(struct job *job, const struct size_expr *formula);
int64_t dimensions_get_maximum(struct job *job, const struct size_expr *formula);

#endif
