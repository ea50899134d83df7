/* Conditions under which an allocation may be hoisted, or share its memory with another. */
#ifndef BUFD_PASSES_MEMORY_ALLOCATIONS_H
#define BUFD_PASSES_MEMORY_ALLOCATIONS_H

#include "core/analysis/dependence.h"

#define MANUAL_DEALLOCATION "bufferization.manual_deallocation"

constexpr int64_t MAX_SPECULATED_BYTES = 1 << 20;
constexpr int64_t MAX_BYTES_BEFORE_EXIT = 1 << 30;

/* A memref.alloc with the identity layout and no discardable attribute, such as
 * `bufferization.manual_deallocation`. Its type, sizes and alignment describe it completely, so another
 * allocation may replace it. `op` may be null. */
bool allocation_is_replaceable(const struct op *op);
/* Its "alignment" attribute, or 0. */
int64_t allocation_get_alignment(const struct op *allocation);
/* For a memref.dealloc: its operand, if an op of the same block defines that. Otherwise null. */
struct value *allocation_get_freed_in_block(const struct op *op);

/* `allocation` may execute on a path where it did not before: its size is static and at most 1 MiB. A dynamic
 * size may be negative or too large where the program's guard is false. */
bool allocation_is_speculatable(const struct op *allocation);

/* `allocation` may execute before an op that may not return, such as cf.assert or a call: its size is static
 * and at most 1 GiB. For any other size, that op may be the guard that rejects it. */
bool allocation_may_precede_exit(const struct op *allocation);

/* `op` runs its iterations one after another, and all of them end before it does. */
bool op_is_sequential_loop(const struct op *op);

/* Whether `allocation` may run once before its parent op, a sequential loop, in place of once per iteration.
 * The caller checks that no buffer outlives its iteration. */
bool allocation_can_hoist_from_loop(struct dependences *dependences, const struct op *allocation);
/* Makes the insertion point before that loop legal for such an allocation: unless it is speculatable, a loop
 * that may have no iterations is wrapped in an scf.if that tests its bounds. */
void allocation_guard_loop(struct dependences *dependences, const struct op *allocation);
/* Guards that loop, and moves `allocation` before it and `free`, unless that is null, after it. */
void allocation_hoist_from_loop(struct dependences *dependences, struct op *allocation, struct op *free);

#endif
