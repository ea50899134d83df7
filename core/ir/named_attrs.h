/* Editing a sorted list of named attributes, for ops and dictionaries alike. */
#ifndef BUFD_IR_NAMED_ATTRS_H
#define BUFD_IR_NAMED_ATTRS_H

#include "core/ir/attr.h"

/* Writes the list with one entry set, or removed if its value is null, and returns the new count. `result`
 * may be `entries` unless the entry is new. */
uint32_t named_attrs_set_entry(const struct named_attr *entries, uint32_t count, struct named_attr changed,
                               struct named_attr *result);

#endif
