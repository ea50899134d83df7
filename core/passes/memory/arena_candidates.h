/* The allocations of one function and memory space, with the sizes that an arena may reserve for them. */
#ifndef BUFD_PASSES_MEMORY_ARENA_CANDIDATES_H
#define BUFD_PASSES_MEMORY_ARENA_CANDIDATES_H

#include "core/analysis/calls/call_graph.h"
#include "core/passes/memory/arena_layout.h"

constexpr uint32_t MAX_SPACE_COUNT = 8;

/* A heap allocation, or the allocations during one call. */
struct allocation {
    struct op *op, *free;
    const struct size_expr *size;      /* null if it cannot be packed */
    const struct size_expr *condition; /* 1 if its loops and branches run it, else 0; null if unknown */
    struct packed_item range;          /* with its nominal size */
    uint32_t outer_start, outer_end;   /* the range of its ancestor in the function's body */
    bool is_after_exit, is_returned;
    bool is_packed;
    struct value *bytes; /* for a returned buffer that holds temporaries: its new allocation */
};

struct module_packer {
    struct job *job;
    enum packing_effort effort;
    struct size_analysis *sizes;
    const struct call_graph *graph;
    const bool *has_non_call_use; /* by op id; computed on first use */
    uint64_t *peaks;              /* by call node index: its nominal heap bytes in the default space */
    index_vec slots;              /* by value id: the index of its allocation, plus 1 */
    const struct size_expr *one;
    const struct attr *spaces[MAX_SPACE_COUNT]; /* of the current function */
    uint32_t space_count;
};

struct packer {
    struct job *job;
    struct module_packer *module;
    const struct call_node *node;
    struct op *function;
    const struct attr *space;
    VEC(struct allocation) allocations;
    uint32_t program_point;
    bool is_symbolic;
    struct arena_layout layout;
};

/* Fills `allocations` and `is_symbolic`, and adds the function's other memory spaces to those of the module.
 */
void packer_collect_allocations(struct packer *packer);
/* It can be packed, and every execution that reaches the arena's allocation reaches it too. */
bool allocation_is_unconditional(const struct packer *packer, const struct allocation *allocation);
/* An op that may not return can be the guard that rejects a huge size. The dimensions of existing buffers
 * need no guard. */
bool size_may_precede_exit(const struct size_expr *size);

#endif
