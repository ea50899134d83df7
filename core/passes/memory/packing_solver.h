/* Decides whether items with live ranges fit in a given capacity, by a complete backtracking search. */
#ifndef BUFD_PASSES_MEMORY_PACKING_SOLVER_H
#define BUFD_PASSES_MEMORY_PACKING_SOLVER_H

#include "core/passes/memory/packing.h"

enum solver_result : uint8_t { SOLVER_FEASIBLE, SOLVER_INFEASIBLE, SOLVER_STEP_LIMIT };

/* In the scratch arena. `items` is sorted by `start`, and no item is empty. */
struct packing_solver *packing_solver_create(struct job *job, struct packed_item *const *items,
                                             uint32_t count);
/* The most bytes that are live at once, which is a lower bound on the capacity. */
uint64_t packing_solver_get_max_load(const struct packing_solver *solver);
/* Sets the items' offsets if the result is SOLVER_FEASIBLE, and leaves them unchanged otherwise. Subtracts
 * its work from `*remaining_steps`, and stops when that is negative. */
enum solver_result packing_solver_run(struct packing_solver *solver, uint64_t capacity,
                                      int64_t *remaining_steps);

#endif
