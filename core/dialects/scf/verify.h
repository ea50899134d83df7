/* The checks of the scf ops that their definitions cannot express. The generic verifier checks the types
 * of forwarded values. */
#ifndef BUFD_DIALECTS_SCF_VERIFY_H
#define BUFD_DIALECTS_SCF_VERIFY_H

#include "core/ir/ir.h"

bool verify_scf_for(struct job *job, const struct op *op);
bool verify_scf_index_switch(struct job *job, const struct op *op);
bool verify_scf_forall(struct job *job, const struct op *op);
bool verify_scf_parallel(struct job *job, const struct op *op);
bool verify_scf_reduce(struct job *job, const struct op *op);

bool verify_no_region_arguments(struct job *job, const struct op *op);
/* For an op with the regions of scf.if. */
bool verify_then_else(struct job *job, const struct op *op);
/* Verifies that the body has `rank` induction variables of type `type`, and then `iter_arg_count`
 * arguments. */
bool verify_loop_arguments(struct job *job, const struct op *loop, const struct type *type, uint32_t rank,
                           uint32_t iter_arg_count);
/* Verifies that the `operands` of `op` have the result types of `loop`. */
bool verify_types_match_results(struct job *job, const struct op *op, struct range operands,
                                const struct op *loop);

#endif
