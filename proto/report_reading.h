/* Accessors for clients that display the report of a JSON reply. */
#ifndef BUFD_PROTO_REPORT_READING_H
#define BUFD_PROTO_REPORT_READING_H

#include "core/ir/job.h"

#include <jansson.h>

/* These treat a null object or an absent member as empty. */
struct statistic member_get_statistic(const json_t *object, const char *key);
const char *member_get_text(const json_t *object, const char *key);
struct source_location member_get_location(struct job *job, const json_t *site);
/* "1.5 MiB", or "dynamic". */
const char *format_size(struct job *job, struct statistic bytes);
/* The member `key`_`suffix`, such as "peak_bytes_formula", or null. */
const json_t *member_get_with_suffix(const json_t *object, const char *key, const char *suffix);
/* Like format_size(), with the statistic's formula and maximum: "at most 1.0 MiB (512 * seq B)". */
const char *member_format_size(struct job *job, const json_t *object, const char *key);

/* The sites that a cause can have, each with its description. A zero entry ends the list. */
extern const struct cause_role {
    const char *key;
    const char *description;
} cause_roles[];

#endif
