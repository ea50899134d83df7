/* Sets of intervals of program points, with overlap queries. Merging takes logarithmic time per interval. */
#ifndef BUFD_ANALYSIS_INPLACE_INTERVAL_TREE_H
#define BUFD_ANALYSIS_INPLACE_INTERVAL_TREE_H

#include "core/support/arena.h"

struct tensor_use;

/* From `first` to `last`, inclusive. */
struct interval {
    struct interval *left, *right;
    const struct tensor_use *use;
    uint32_t first, last;
    uint32_t subtree_last; /* the maximum of `last` in its subtree */
    uint32_t priority : 31;
    uint32_t is_pin : 1; /* `use` pins the buffer throughout the interval, instead of reading it at the end */
};

struct interval_tree {
    struct interval *root;
    uint32_t count;
};

/* Trees that will be merged must share one allocator, which assigns the treap priorities. */
struct interval_allocator {
    struct arena *arena;
    struct interval *buffer; /* if not null, it replaces `arena`, and must be large enough */
    uint32_t count;
};

typedef bool interval_predicate(const struct interval *interval, void *data);

/* Inserts a copy of `use`, `first`, `last` and `is_pin` of `interval`. */
void interval_tree_insert(struct interval_allocator *source, struct interval_tree *set,
                          struct interval interval);
/* Moves the nodes of `from` into `set`, which invalidates `from`. */
void interval_tree_merge(struct interval_tree *set, struct interval_tree from);
/* Returns the earliest interval that overlaps `first` to `last` and satisfies `test`, or null. */
const struct interval *interval_tree_find(struct interval_tree set, uint32_t first, uint32_t last,
                                          interval_predicate *test, void *data);

#endif
