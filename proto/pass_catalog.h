/* The compiler's passes and pipelines, for clients that take them as command-line flags. */
#ifndef BUFD_PROTO_PASS_CATALOG_H
#define BUFD_PROTO_PASS_CATALOG_H

#include "core/support/name_matcher.h"

#include <stdio.h>

/* Whether a pass or a pass pipeline has this name. */
bool pass_catalog_contains(struct str name);
/* Adds the name of each pass and pass pipeline as a candidate. */
void pass_catalog_add_candidates(struct name_matcher *matcher);

/* These print the lists of --help. */
void pass_catalog_print_pipelines(FILE *out);
void pass_catalog_print_passes(FILE *out);

#endif
