/* A treap ordered by `first` and then by `last`. Its expected depth, and so the recursion, is logarithmic. */
#include "core/analysis/inplace/interval_tree.h"

#include <assert.h>

#include "core/support/map.h"

static bool is_ordered_before(const struct interval *a, const struct interval *b)
{
    return a->first != b->first ? a->first < b->first : a->last < b->last;
}

static struct interval *update_subtree_last(struct interval *interval)
{
    interval->subtree_last = interval->last;
    if (interval->left && interval->left->subtree_last > interval->subtree_last)
        interval->subtree_last = interval->left->subtree_last;
    if (interval->right && interval->right->subtree_last > interval->subtree_last)
        interval->subtree_last = interval->right->subtree_last;
    return interval;
}

/* `pivot` is ordered after the intervals that equal it, so that repeated insertions follow one path. */
static void split_tree(struct interval *tree, const struct interval *pivot, struct interval **before,
                       struct interval **after)
{
    if (!tree) {
        *before = *after = nullptr;
    } else if (!is_ordered_before(pivot, tree)) {
        split_tree(tree->right, pivot, &tree->right, after);
        *before = update_subtree_last(tree);
    } else {
        split_tree(tree->left, pivot, before, &tree->left);
        *after = update_subtree_last(tree);
    }
}

static void insert_node(struct interval **link, struct interval *interval)
{
    for (struct interval *parent; (parent = *link) && parent->priority >= interval->priority;) {
        parent->subtree_last = interval->last > parent->subtree_last ? interval->last : parent->subtree_last;
        link = is_ordered_before(interval, parent) ? &parent->left : &parent->right;
    }
    interval->left = interval->right = nullptr;
    interval->subtree_last = interval->last;
    if (*link) {
        split_tree(*link, interval, &interval->left, &interval->right);
        update_subtree_last(interval);
    }
    *link = interval;
}

static void insert_subtree(struct interval **link, struct interval *tree)
{
    while (tree) {
        struct interval *left = tree->left, *right = tree->right;
        insert_node(link, tree);
        if (left)
            insert_subtree(link, left);
        tree = right;
    }
}

void interval_tree_merge(struct interval_tree *set, struct interval_tree from)
{
    assert(!from.root || from.root != set->root);
    struct interval *smaller = from.root;
    if (set->count < from.count) {
        smaller = set->root;
        set->root = from.root;
    }
    insert_subtree(&set->root, smaller);
    set->count += from.count;
}

void interval_tree_insert(struct interval_allocator *source, struct interval_tree *set,
                          struct interval interval)
{
    struct interval *added = source->buffer ? &source->buffer[source->count]
                                            : arena_allocate_uninitialized(source->arena, sizeof *added);
    *added = interval;
    added->priority = hash_word(hash_word(0, source->count++), 0) >> 33;
    set->count++;
    insert_node(&set->root, added);
}

static const struct interval *find_in_subtree(const struct interval *tree, uint32_t first, uint32_t last,
                                              interval_predicate *test, void *data)
{
    for (; tree && tree->subtree_last >= first; tree = tree->right) {
        const struct interval *found = tree->left && tree->left->subtree_last >= first
                                           ? find_in_subtree(tree->left, first, last, test, data)
                                           : nullptr;
        if (found || tree->first > last)
            return found;
        if (tree->last >= first && test(tree, data))
            return tree;
    }
    return nullptr;
}

const struct interval *interval_tree_find(struct interval_tree set, uint32_t first, uint32_t last,
                                          interval_predicate *test, void *data)
{
    return find_in_subtree(set.root, first, last, test, data);
}
