#include "core/dialects/dialects.h"
#include "core/dialects/memref/callbacks.h"

static const struct op_def *const *const op_lists[] = {memref_allocation_ops, memref_access_ops,
                                                       memref_view_ops, nullptr};

const struct dialect memref_dialect = {.name = "memref", .ops = op_lists};
