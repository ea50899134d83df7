/* Which ops can restrict the buffers that their tensors may have, judged from their definitions alone. */
#ifndef BUFD_IR_STORAGE_TRAITS_H
#define BUFD_IR_STORAGE_TRAITS_H

#include "core/ir/ir.h"

/* The op accesses the elements of its first operand, and cannot do so in every layout. */
bool op_accesses_by_layout(const struct op *op);
/* False only if the storage analysis can find no constraint in such an op. */
bool op_may_constrain_storage(const struct op *op);

#endif
