/* The rewrites of the built-in ops: one constant table for each dialect, terminated by an empty entry. */
#ifndef BUFD_PASSES_BUFFERIZE_REWRITE_DIALECT_REWRITES_H
#define BUFD_PASSES_BUFFERIZE_REWRITE_DIALECT_REWRITES_H

#include "core/passes/bufferize/rewrite/bufferizer.h"

extern const struct op_rewrite affine_rewrites[], arith_rewrites[], bufferization_rewrites[],
    linalg_rewrites[], ml_program_rewrites[], scf_rewrites[], tensor_rewrites[], vector_rewrites[];

/* Indexes every table in `bufferizer->rewrites`, for bufferizer_get_rewrite(). */
void register_dialect_rewrites(struct bufferizer *bufferizer);

#endif
