/* The analysis and the rewrite follow each edge by the op's `branch`. */
#include "core/dialects/cf/buffer_models.h"

#include "core/ir/buffer_model.h"

const struct buffer_model cf_branch_buffer = {};
