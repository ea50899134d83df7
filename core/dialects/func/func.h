/* The func dialect. */
#ifndef BUFD_DIALECTS_FUNC_H
#define BUFD_DIALECTS_FUNC_H

#include "core/ir/builder.h"

extern const struct op_def func_func_op, func_call_op, func_call_indirect_op, func_constant_op,
    func_return_op;

/* Creates a function with an empty entry block, and adds it to its symbol table. If `name` is already defined
 * there, it gets a unique suffix. */
struct op *build_func_func(struct builder *builder, struct str name, const struct type *type,
                           bool is_private);

#endif
