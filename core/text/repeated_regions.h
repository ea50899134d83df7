/* Finds regions that are printed exactly as another one is, such as the bodies of most linalg.generic ops.
 * The values of such a region need no names, and its text is copied. */
#ifndef BUFD_TEXT_REPEATED_REGIONS_H
#define BUFD_TEXT_REPEATED_REGIONS_H

#include "core/ir/ir.h"

/* Returns a region of an earlier call that has the same text in custom form, apart from locations; or else
 * `region`, which may be added to `seen`. */
const struct region *find_equal_region(struct arena *arena, struct map *seen, const struct region *region);

#endif
