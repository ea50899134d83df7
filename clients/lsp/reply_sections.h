/* The report sections in a compiler's JSON reply. "operands" and "aliases" have a record for each tensor, and
 * a hover needs few of them, so those two sections stay text until records are selected. */
#ifndef BUFD_CLIENTS_LSP_REPLY_SECTIONS_H
#define BUFD_CLIENTS_LSP_REPLY_SECTIONS_H

#include "proto/reply.h"

#include <jansson.h>

/* Overwrites `body`. Returns null if it is not JSON, or if allocation fails. */
json_t *reply_parse_lazily(struct reply_bytes body);

/* A report for each part of the file. A part that does not compile has no sections. */
const json_t *reply_get_parts(const json_t *reply);
const json_t *reply_get_section(const json_t *reply, size_t part, const char *section);

/* Returns a new array of the records whose JSON text contains `substring`. `section` is one that stays text,
 * or null. */
json_t *section_parse_matching(const json_t *section, const char *substring);

#endif
