/* bufctl explain --fix and --diff. */
#ifndef BUFD_CLIENTS_CTL_EXPLAIN_FIX_H
#define BUFD_CLIENTS_CTL_EXPLAIN_FIX_H

#include "proto/client_job.h"

#include <jansson.h>

struct fix_options {
    bool writes_file, prints_diff, allows_abi_changes;
};

/* Applies the combined source edits of `document`, an explanation of the source of `job`, to the file at
 * `path`. A diff is appended to `job->output`. Returns the exit code, after printing any error. */
int apply_source_fix(struct job *job, const struct fix_options *options, const char *path,
                     const json_t *document);

#endif
