/* Maps the diagnostics and reports of each stage to the user's source, which is `job->source`. Between
 * stages, each op carries its position in that source as its location. */
#ifndef BUFD_CLIENTS_DELEGATION_SOURCE_MAPPING_H
#define BUFD_CLIENTS_DELEGATION_SOURCE_MAPPING_H

#include "proto/client_job.h"

#include <jansson.h>

/* Adds the diagnostics in the program's standard error to the job. */
void add_program_diagnostics(struct job *job, struct str messages);

/* Adds the `diagnostics` of a JSON reply to the job. Appends `messages`, which the same compile printed, to
 * `out`, with each diagnostic at its position in the user's source. */
void add_native_diagnostics(struct job *job, json_t *diagnostics, struct str messages, struct buffer *out);

/* In each object of `tree`, replaces "line" and "column" by those in "loc", or removes them. */
void map_positions_to_source(struct job *job, json_t *tree);

#endif
