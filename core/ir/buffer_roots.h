/* The alias queries that need no flow graph, for IR that is being rewritten. Each costs the length of the
 * view chains. */
#ifndef BUFD_IR_BUFFER_ROOTS_H
#define BUFD_IR_BUFFER_ROOTS_H

#include "core/ir/ir.h"

/* Null if `op` has no memref operand. */
struct value *op_find_first_memref_operand(const struct op *op);
/* The memref of which `buffer` is a view, through any number of views; `buffer` itself if it is no view. */
struct value *buffer_find_view_root(const struct value *buffer);
/* Whether `op` is a view whose aligned pointer is operand 1 bytes after that of its source. */
bool op_shifts_address(const struct op *op);
/* Whether `root` is the result of an op that allocates it, on the heap or on the stack. */
bool buffer_is_allocation(const struct value *root);
/* Whether two memrefs of one function may have the same allocation. */
bool buffer_values_may_alias(const struct value *a, const struct value *b);

#endif
