#include "tests/fuzz/differential/contracts.h"

#include "core/ir/buffer_roots.h"
#include "core/ir/effects.h"
#include "core/ir/symbols.h"
#include "tests/fuzz/differential/emitter.h"

static bool is_materialization(const struct op *op)
{
    return is_op_named(op, "bufferization.materialize_in_destination");
}

/* Whether the freed tensor has no later use and no memref, and is an allocation of the same block or its only
 * update. */
static bool frees_own_allocation(const struct op *free_op)
{
    const struct value *tensor = op_get_operand(free_op, 0);
    FOR_EACH_USE (use, tensor) {
        const struct op *user = op_find_ancestor_in_block(use->op, free_op->block);
        if (use->op != free_op && (!user || use->op->def == free_op->def || op_is_before(free_op, user) ||
                                   is_op_named(use->op, "bufferization.to_buffer")))
            return false;
    }
    if (is_op_named(tensor->op, "linalg.fill") || is_op_named(tensor->op, "tensor.insert")) {
        tensor = op_get_operand(tensor->op, 1);
        if (!value_has_one_use(tensor))
            return false;
    }
    return (is_op_named(tensor->op, "bufferization.alloc_tensor") ||
            is_op_named(tensor->op, "tensor.empty")) &&
           tensor->op->block == free_op->block;
}

/* An update of a writable tensor may or may not be in place. Its memref then has unspecified contents until a
 * materialization overwrites all of it. */
struct writable_tensor {
    const struct value *tensor, *memref;
    value_vec views;   /* the tensor, its slices, and the results of materializations in them */
    value_vec derived; /* the other tensors that may be in its buffer */
    bool is_unspecified;
};

static bool may_access_memref(const struct op *op, const struct value *memref)
{
    if (op_has_trait(op, OP_QUERY) || is_op_named(op, "memref.dealloc"))
        return false;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (type_is_memref(op_get_operand(op, i)->type) &&
            buffer_values_may_alias(op_get_operand(op, i), memref))
            return true;
    return op_has_trait(op, OP_CALL) && !buffer_is_allocation(buffer_find_view_root(memref));
}

static void track_tensor_uses(struct job *job, struct writable_tensor *state, const struct op *op)
{
    if (op->result_count && (is_materialization(op) || is_op_named(op, "tensor.extract_slice"))) {
        struct value *viewed = op_get_operand(op, is_materialization(op));
        if (contains_value(&state->views, viewed)) {
            VEC_PUSH(&job->arena, &state->views, op->results[0]);
            return;
        }
    }
    bool is_user = false;
    for (uint32_t i = 0; i < op->operand_count; i++)
        is_user |= contains_value(&state->views, op_get_operand(op, i)) ||
                   contains_value(&state->derived, op_get_operand(op, i));
    const struct op *owner = op_has_trait(op, OP_TERMINATOR) ? op_get_parent(op) : op;
    state->is_unspecified |= is_user && (op_has_trait(op, OP_CALL | OP_RETURN) || op->successor_count);
    for (uint32_t i = 0; is_user && i < owner->result_count; i++) {
        if (type_is_tensor(owner->results[i]->type)) {
            VEC_PUSH(&job->arena, &state->derived, owner->results[i]);
            state->is_unspecified = true;
        }
    }
}

static bool may_read_unspecified_memory(struct job *job, const struct op *to_tensor)
{
    struct writable_tensor state = {to_tensor->results[0], op_get_operand(to_tensor, 0), {}, {}, false};
    VEC_PUSH(&job->arena, &state.views, to_tensor->results[0]);
    for (const struct op *top = to_tensor->next; top; top = top->next) {
        bool is_accessed = false;
        for (const struct op *op = top; op; op = op_walk_next(op, top)) {
            track_tensor_uses(job, &state, op);
            is_accessed |= may_access_memref(op, state.memref);
        }
        if (is_materialization(top) &&
            (op_get_operand(top, 1) == state.tensor || op_get_operand(top, 1) == state.memref))
            state.is_unspecified = false;
        else if (is_accessed && (state.is_unspecified || op_has_trait(top, OP_ASYNCHRONOUS)))
            return true;
    }
    const struct value *root = buffer_find_view_root(state.memref);
    return to_tensor->block->last->successor_count ||
           (state.is_unspecified && !(buffer_is_allocation(root) && root->op->block == to_tensor->block));
}

static bool is_indirect_call(const struct op *op)
{
    return is_op_named(op, "func.call_indirect");
}

static bool is_select_of_allocations(const struct value *buffer)
{
    return is_op_named(buffer->op, "arith.select") && buffer_is_allocation(op_get_operand(buffer->op, 1)) &&
           buffer_is_allocation(op_get_operand(buffer->op, 2));
}

/* Deallocation may clone a returned memref that the callee has not allocated, which ends its aliasing. */
static bool may_observe_cloned_result(struct job *job, const struct op *module, const struct op *call)
{
    const struct op *callee = is_indirect_call(call) ? nullptr : call_get_callee(job, call),
                    *caller = op_get_parent_with_trait(call, OP_FUNCTION);
    op_vec returns = callee && op_get_body(callee) ? function_get_returns(job, callee) : (op_vec){};
    bool may_clone = is_indirect_call(call) && call->result_count && type_is_memref(call->results[0]->type);
    for (uint32_t r = 0; r < returns.count; r++) {
        value_vec roots = {};
        for (uint32_t i = 0; i < returns.items[r]->operand_count; i++) {
            struct value *root = buffer_find_view_root(op_get_operand(returns.items[r], i));
            may_clone |= type_is_memref(root->type) &&
                         (!buffer_is_allocation(root) || contains_value(&roots, root)) &&
                         !(returns.items[r]->operand_count == 1 && is_select_of_allocations(root));
            VEC_PUSH(&job->arena, &roots, root);
        }
    }
    /* The clone also reads the memref, which a task may be writing, or which may be invalid. */
    for (const struct op *op = module; may_clone && op; op = op_walk_next(op, module))
        if (op_has_trait(op, OP_ASYNCHRONOUS))
            return true;
    for (const struct op *op = callee; may_clone && op; op = op_walk_next(op, callee))
        if ((is_op_named(op, "memref.subview") && !type_has_static_shape(op_get_operand(op, 0)->type)) ||
            (is_op_named(op, "memref.load") && type_is_memref(op->results[0]->type)))
            return true;
    const struct op *first = op_get_parent(call) == caller && !call->block->previous ? call : caller;
    for (const struct op *op = first; may_clone && (op = op_walk_next(op, caller));)
        if (op != call && (is_materialization(op) || (op_get_own_effects(op) & OP_WRITES)))
            return true;
    return false;
}

/* Deallocation leaves a buffer to the program if a task frees it, or a public function that receives it. */
static bool frees_foreign_buffer(const struct op *free_op)
{
    const struct op *function = op_get_parent_with_trait(free_op, OP_FUNCTION);
    if (op_get_parent_with_trait(free_op, OP_ASYNCHRONOUS))
        return true;
    const struct value *root = buffer_find_view_root(op_get_operand(free_op, 0));
    for (uint32_t i = 0; function && !buffer_is_allocation(root) && i < op_get_body(function)->argument_count;
         i++)
        if (type_is_memref(op_get_body(function)->arguments[i]->type) && symbol_is_public(function))
            return true;
    return false;
}

/* Whether the callee may convert, with `restrict`, one of two arguments that alias. */
static bool may_break_restrict(struct job *job, const struct op *call)
{
    bool has_aliases = false;
    for (uint32_t i = 0; i < call->operand_count; i++)
        for (uint32_t k = 0; k < i && type_is_memref(op_get_operand(call, i)->type); k++)
            has_aliases |= type_is_memref(op_get_operand(call, k)->type) &&
                           buffer_values_may_alias(op_get_operand(call, i), op_get_operand(call, k));
    const struct op *callee = has_aliases ? call_get_callee(job, call) : nullptr;
    for (const struct op *op = callee; op; op = op_walk_next(op, callee))
        if (op_get_attr(op, "restrict"))
            return true;
    return false;
}

/* Whether `op` has `restrict` on a view of a buffer, and another such op has it on a different view. */
static bool may_break_restrict_with_view(const struct op *op)
{
    const struct value *view = op_get_attr(op, "restrict") ? op_find_first_memref_operand(op) : nullptr;
    const struct op *function = op_get_parent_with_trait(op, OP_FUNCTION);
    for (const struct op *other = function; view && other; other = op_walk_next(other, function)) {
        const struct value *other_view =
            op_get_attr(other, "restrict") ? op_find_first_memref_operand(other) : nullptr;
        if (other_view && view != buffer_find_view_root(view) &&
            other_view != buffer_find_view_root(other_view) && other_view != view &&
            buffer_find_view_root(other_view) == buffer_find_view_root(view))
            return true;
    }
    return false;
}

/* Whether iterations must share a destination, or may read undefined elements while others write them. */
static bool may_race_in_forall(const struct op *op)
{
    const struct op *loop = op_get_parent_with_trait(op, OP_PARALLEL);
    if (!is_op_named(loop, "scf.forall"))
        return false;
    if (is_materialization(op) && op->result_count)
        return !op_contains(loop, block_get_parent_op(value_get_block(op_get_operand(op, 1))));
    const struct block *body = op_get_body(loop);
    bool may_read = !strstr(op->def->name, "_slice") && !op_has_trait(op, OP_QUERY);
    for (uint32_t i = 1; may_read && i <= loop->result_count; i++)
        for (uint32_t k = 0; k < op->operand_count; k++)
            if (op_get_operand(op, k) == body->arguments[body->argument_count - i] &&
                is_undefined_tensor(op_get_operand(loop, loop->operand_count - i)))
                return true;
    return false;
}

/* The interpreter does not detect races on the globals of ml_program. */
static bool may_race_on_global(const struct op *module)
{
    bool has_store = false, has_concurrent_access = false;
    FOR_EACH_NESTED_OP (op, module) {
        bool is_store = is_op_named(op, "ml_program.global_store");
        has_store |= is_store;
        has_concurrent_access |=
            (is_store || is_op_named(op, "ml_program.global_load") || op_has_trait(op, OP_CALL)) &&
            op_get_parent_with_trait(op, OP_ASYNCHRONOUS | OP_PARALLEL);
    }
    return has_store && has_concurrent_access;
}

/* Nor does it detect a race between a reduction region and a task. */
static bool may_race_in_reduction(const struct op *module)
{
    bool has_task = false, has_access = false;
    FOR_EACH_NESTED_OP (op, module) {
        has_task |= op_has_trait(op, OP_ASYNCHRONOUS);
        has_access |= is_op_named(op, "scf.reduce") && (op_get_effects(op) & (OP_READS | OP_WRITES));
    }
    return has_task && has_access;
}

bool may_depend_on_buffer_assignment(struct job *job, const struct op *module)
{
    FOR_EACH_NESTED_OP (op, module) {
        if (is_op_named(op, "memref.extract_aligned_pointer_as_index") || is_op_named(op, "gpu.alloc") ||
            (is_op_named(op, "memref.dealloc") && frees_foreign_buffer(op)) ||
            ((op_has_trait(op, OP_CALL) || is_indirect_call(op)) &&
             may_observe_cloned_result(job, module, op)) ||
            (op_has_trait(op, OP_CALL) && may_break_restrict(job, op)))
            return true;
        if ((is_op_named(op, "bufferization.dealloc_tensor") && !frees_own_allocation(op)) ||
            may_break_restrict_with_view(op) || may_race_in_forall(op))
            return true;
        if (is_op_named(op, "bufferization.to_tensor") && op_get_attr(op, "writable") &&
            may_read_unspecified_memory(job, op))
            return true;
    }
    return may_race_on_global(module) || may_race_in_reduction(module);
}

bool has_conversion_round_trip(const struct op *module)
{
    FOR_EACH_NESTED_OP (op, module)
        if (is_op_named(op, "bufferization.to_buffer") &&
            is_op_named(op_get_operand(op, 0)->op, "bufferization.to_tensor"))
            return true;
    return false;
}
