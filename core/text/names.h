/* The names that values and blocks have in the output, which are those that mlir-opt gives them. */
#ifndef BUFD_TEXT_NAMES_H
#define BUFD_TEXT_NAMES_H

#include "core/ir/ir.h"

#include <assert.h>

/* The number of readable bytes after each name, so that a short name is copied with one fixed-size move. */
constexpr size_t NAME_PADDING = 16;

struct name_range {
    uint32_t offset, length;
};

struct value_names {
    VEC(char) text;
    VEC(struct name_range) by_value; /* indexed by value id; empty for a value outside the root */
    index_vec by_block;              /* indexed by block id: the block's index in its region */
    /* Indexed by the id of an entry block: the region to print in place of its own, which has no names. */
    VEC(const struct region *) substitutes;
};

/* Names all values under `root`, in the scratch arena. With `generic`, it numbers them across the whole
 * module, ignores name hints, and adds the implicit parts of every op. `allows_substitutes` is for a printer
 * that needs no locations; see repeated_regions.h. */
struct value_names *assign_value_names(struct job *job, struct op *root, bool generic,
                                       bool allows_substitutes);

/* Such as %0#1 or %arg0. */
static inline struct str value_names_get(const struct value_names *names, const struct value *value)
{
    assert(value->id < names->by_value.capacity);
    struct name_range range = names->by_value.items[value->id];
    return (struct str){names->text.items + range.offset, range.length};
}

#endif
