/* The `canonicalize` and `get_trip_count` callbacks of the scf dialect. */
#ifndef BUFD_DIALECTS_SCF_SIMPLIFY_H
#define BUFD_DIALECTS_SCF_SIMPLIFY_H

#include "core/ir/rewriter.h"

bool simplify_scf_for(struct rewriter *rewriter, struct op *op);
bool simplify_scf_while(struct rewriter *rewriter, struct op *op);
bool simplify_scf_if(struct rewriter *rewriter, struct op *op);
bool simplify_scf_index_switch(struct rewriter *rewriter, struct op *op);
bool simplify_scf_execute_region(struct rewriter *rewriter, struct op *op);
bool simplify_scf_forall(struct rewriter *rewriter, struct op *op);
bool simplify_scf_parallel(struct rewriter *rewriter, struct op *op);

int64_t scf_for_get_trip_count(const struct op *op);
int64_t scf_forall_get_trip_count(const struct op *op);
int64_t scf_parallel_get_trip_count(const struct op *op);

#endif
