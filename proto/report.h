/* The job's report as JSON. docs/api.md describes each section. */
#ifndef BUFD_PROTO_REPORT_H
#define BUFD_PROTO_REPORT_H

#include "core/ir/job.h"

/* Writes one object with the requested sections of `job->report`. `line_origins` is the source position of
 * each output line. */
void report_write_json(struct job *job, const index_vec *line_origins, struct buffer *out);

#endif
