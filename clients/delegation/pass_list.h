/* A textual pipeline as a flat list of passes, whichever program has them. */
#ifndef BUFD_CLIENTS_DELEGATION_PASS_LIST_H
#define BUFD_CLIENTS_DELEGATION_PASS_LIST_H

#include "core/support/buffer.h"
#include "core/support/vec.h"

struct anchor {
    struct str name;
    const struct anchor *parent; /* null directly under the top module */
    uint32_t depth;              /* 1 directly under the top module */
};

struct listed_pass {
    struct str name;
    struct str suffix;           /* "{options}", the "(body)" of one of bufd's conditions, or empty */
    const struct anchor *anchor; /* null on the top module */
    bool is_delegated;
};

struct pass_list {
    VEC(struct listed_pass) passes;
    /* Otherwise the passes are given to the program as flags, which nest implicitly. */
    bool has_anchors;
};

/* The list points into `text`. Returns false if `text` is malformed. */
[[nodiscard]] bool pass_list_parse(struct arena *arena, const char *text, struct pass_list *list);
/* Appends the passes from `start` up to `end` as "builtin.module(...)". */
void pass_list_print(const struct pass_list *list, uint32_t start, uint32_t end, struct buffer *out);

/* Returns the text between the braces. */
struct str pass_get_options(const struct listed_pass *pass);
/* Removes the first `name` or `name=value` from `*options` and returns it; empty after the last. */
struct str pass_options_take_first(struct str *options);
/* Whether no mlir-opt has this pass. */
bool pass_is_bufd_only(const struct listed_pass *pass);

#endif
