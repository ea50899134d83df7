/* The high-level ops of the async dialect. Most async.runtime ops and all async.coro ops are unregistered. */
#ifndef BUFD_DIALECTS_ASYNC_H
#define BUFD_DIALECTS_ASYNC_H

#include "core/ir/op_def.h"

extern const struct op_def async_execute_op, async_yield_op, async_await_op, async_await_all_op,
    async_create_group_op, async_add_to_group_op, async_func_op, async_call_op, async_return_op;

/* The operand groups of async.execute. */
enum { ASYNC_EXECUTE_DEPENDENCIES, ASYNC_EXECUTE_BODY_OPERANDS };

#endif
