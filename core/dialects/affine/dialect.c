#include "core/dialects/affine/maps.h"
#include "core/dialects/dialects.h"

static const struct op_def *const *const op_lists[] = {affine_index_ops, affine_control_ops,
                                                       affine_memory_ops, nullptr};

const struct dialect affine_dialect = {.name = "affine", .ops = op_lists};
