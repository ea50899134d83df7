/* Finds the valid name with the smallest edit distance to a misspelled one. */
#ifndef BUFD_SUPPORT_NAME_MATCHER_H
#define BUFD_SUPPORT_NAME_MATCHER_H

#include "core/support/str.h"

/* Initialize `query`, add every valid name as a candidate, then read `best`. */
struct name_matcher {
    struct str query;
    const char *best;
    size_t distance;
};

void name_matcher_add_candidate(struct name_matcher *matcher, const char *candidate);
/* Whether `distance` is small enough to suggest `best`. */
bool name_matcher_has_match(const struct name_matcher *matcher);

#endif
