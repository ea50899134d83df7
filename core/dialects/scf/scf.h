/* The scf dialect: structured loops and branches. */
#ifndef BUFD_DIALECTS_SCF_SCF_H
#define BUFD_DIALECTS_SCF_SCF_H

#include "core/ir/builder.h"
#include "core/ir/region_branch.h"
#include "core/ir/slice.h"

extern const struct op_def scf_for_op, scf_if_op, scf_while_op, scf_condition_op, scf_yield_op,
    scf_execute_region_op, scf_index_switch_op, scf_forall_op, scf_in_parallel_op, scf_parallel_op,
    scf_reduce_op, scf_reduce_return_op;

/* scf.for: these operands, then the initial values. The body takes the induction variable, then the carried
 * values. */
enum { SCF_FOR_LOWER, SCF_FOR_UPPER, SCF_FOR_STEP, SCF_FOR_FIRST_INIT };
/* The regions of scf.if, whose second may have no block, and of scf.while. */
enum { SCF_THEN, SCF_ELSE };
enum { SCF_BEFORE, SCF_AFTER };
/* scf.index_switch: the default region comes first, then one for each of "cases". */
enum { SCF_SWITCH_DEFAULT, SCF_SWITCH_FIRST_CASE };
/* The operand groups of scf.forall and scf.parallel. The last holds the shared outputs or the inits. */
enum { SCF_GROUP_LOWER, SCF_GROUP_UPPER, SCF_GROUP_STEP, SCF_GROUP_INITS };

/* The iteration space of scf.for, scf.forall or scf.parallel. The body's first `rank` arguments are the
 * induction variables. The arrays are in the scratch arena. */
struct loop_bounds {
    uint32_t rank;
    struct fold_result *lower, *upper, *steps;
};

struct loop_bounds scf_get_loop_bounds(struct job *job, const struct op *loop);
/* Returns the trip count of a loop with these bounds. The arguments and the result may be DYNAMIC. */
int64_t loop_compute_trip_count(int64_t lower, int64_t upper, int64_t step);
/* The names of the attributes with the static bounds of scf.forall, by operand group. */
extern const char *const scf_forall_bound_names[SCF_GROUP_INITS];

/* The block of scf.forall's terminator, which holds the parallel writes. */
static inline struct block *scf_forall_get_in_parallel_block(const struct op *forall)
{
    return op_get_body(op_get_body(forall)->last);
}

/* These create empty blocks with their arguments. The caller terminates each with build_scf_yield(). */
struct op *build_scf_if(struct builder *builder, struct value *condition, const struct type *const *types,
                        uint32_t result_count, bool with_else);
struct op *build_scf_for(struct builder *builder, struct value *lower, struct value *upper,
                         struct value *step, struct value *const *inits, uint32_t init_count);
struct op *build_scf_yield(struct builder *builder, struct value *const *values, uint32_t count);

/* Erases each scf.parallel with a constant step <= 0, which any pass that replaces a value can create.
 * Such a loop fails verification, and executing it is undefined behavior. */
void scf_erase_undefined_loops(struct job *job, struct op *root);

#endif
