/* Collects ops to move up within a block, together with their dependencies. The dependence analysis decides
 * what is legal; the limits here only bound the compile time. */
#ifndef BUFD_PASSES_UTILS_MOTION_H
#define BUFD_PASSES_UTILS_MOTION_H

#include "core/analysis/dependence.h"

constexpr uint32_t MAX_MOVED_OP_COUNT = 96;

/* Initialize `dependences` and `anchor`. No op moves before motion_apply(). */
struct motion {
    struct dependences *dependences;
    struct op *anchor;
    bool moves_any_dependency; /* otherwise only views, constants, fills, insertions and scalar ops */
    struct op *ops[MAX_MOVED_OP_COUNT]; /* in topological order */
    uint32_t count;
    uint32_t visit_count;
};

/* Adds the ops that must move for `value` to be defined before the anchor. Returns false if one of them
 * cannot. */
[[nodiscard]] bool motion_add_value(struct motion *motion, const struct value *value);
/* Adds `op`, an op of any kind in the anchor's block, and its dependencies. Returns false if one of them
 * cannot move. */
[[nodiscard]] bool motion_add_op(struct motion *motion, struct op *op);
void motion_apply(const struct motion *motion);

#endif
