/* Control flow and value forwarding through regions and branches: the counterpart of MLIR's
 * RegionBranchOpInterface, LoopLikeOpInterface and BranchOpInterface. Every result derives from
 * `op_def.flow`, so op models get the same treatment as built-in ops. Ops must have been verified. */
#ifndef BUFD_IR_REGION_BRANCH_H
#define BUFD_IR_REGION_BRANCH_H

#include "core/ir/ir.h"

/* ---- Classification of ops */

/* At most one region executes, once, and yields the results: scf.if, scf.index_switch, scf.execute_region. */
static inline bool op_has_exclusive_regions(const struct op *op)
{
    return op->def->flow == FLOW_ALTERNATIVES;
}

/* One region, with an init, an iter_arg and a yielded operand for each result: scf.for, affine.for. */
static inline bool op_is_for_like(const struct op *op)
{
    return op->def->flow == FLOW_LOOP;
}

/* A "before" region that ends in a condition, and an "after" region: scf.while. */
static inline bool op_is_while_like(const struct op *op)
{
    return op->def->flow == FLOW_WHILE;
}

/* A loop that carries values from one iteration to the next. Excludes scf.forall and scf.parallel. */
static inline bool op_is_loop_like(const struct op *op)
{
    return op_is_for_like(op) || op_is_while_like(op);
}

/* Whether the op's definition states which values receive the operands of its regions' terminators. */
static inline bool op_is_region_branch(const struct op *op)
{
    return op_has_exclusive_regions(op) || op_is_loop_like(op);
}

/* The regions execute any number of times during the op and yield no buffer: linalg.generic, scf.forall. */
static inline bool op_has_payload_regions(const struct op *op)
{
    return op->def->flow == FLOW_PAYLOAD;
}

/* The regions do not execute at the op's position: func.func, builtin.module. */
static inline bool op_has_definition_regions(const struct op *op)
{
    return op->def->flow == FLOW_DEFINITION;
}

/* The definition does not describe the op's regions. Also true for an op without regions. */
static inline bool op_has_unknown_region_flow(const struct op *op)
{
    return op->def->flow == FLOW_UNKNOWN;
}

/* Whether a region may execute more than once per execution of `op` (MLIR's isRepetitiveRegion). */
static inline bool op_has_repetitive_regions(const struct op *op)
{
    return !op_has_exclusive_regions(op) && !op_has_definition_regions(op);
}

/* Whether `region` is the "before" region of a while-like op. Operand 0 of its terminator is the condition.
 */
static inline bool region_is_while_condition(const struct region *region)
{
    return op_is_while_like(region->op) && region_get_index(region) == 0;
}

/* ---- Loop-carried values */

/* The operands that initialize the iter_args of region 0, for a loop-like op or one with shared outputs. */
static inline struct range loop_get_inits(const struct op *loop)
{
    uint32_t count = op_is_while_like(loop) ? loop->operand_count : loop->result_count;
    return (struct range){loop->operand_count - count, count};
}

/* The number of iter_args of a region of such an op. They are the last arguments of its entry block. */
static inline uint32_t region_get_iter_arg_count(const struct region *region)
{
    return op_is_while_like(region->op) ? region->first->argument_count : region->op->result_count;
}

static inline struct value *const *region_get_iter_args(const struct region *region)
{
    uint32_t first = region->first->argument_count - region_get_iter_arg_count(region);
    return first ? region->first->arguments + first : region->first->arguments;
}

/* The init and the iter_arg tied to result `result_index` of a for-like op or one with shared outputs. */
static inline struct operand *loop_get_tied_init(const struct op *loop, uint32_t result_index)
{
    assert(result_index < loop->result_count && loop->result_count <= loop->operand_count);
    return &loop->operands[loop->operand_count - loop->result_count + result_index];
}

static inline struct value *loop_get_tied_iter_arg(const struct op *loop, uint32_t result_index)
{
    const struct block *body = op_get_body(loop);
    assert(result_index < loop->result_count && loop->result_count <= body->argument_count);
    return body->arguments[body->argument_count - loop->result_count + result_index];
}

/* The yielded operand tied to result `result_index` of a for-like op whose body is a single block. */
static inline struct operand *loop_get_tied_yield(const struct op *loop, uint32_t result_index)
{
    const struct op *terminator = op_get_body(loop)->last;
    assert(result_index < terminator->operand_count);
    return &terminator->operands[result_index];
}

/* ---- Successor operands and successor inputs */

/* The values that one control-flow edge forwards. An edge that no definition describes has no operands. */
struct successor_operands {
    struct range operands;
    struct value *const *inputs; /* inputs[i] receives operand `operands.first + i` */
    /* The results that receive the same operands if the loop exits instead; null if it cannot exit here. */
    struct value *const *exit_inputs;
};

/* Forwards the last operands of `op` to the iter_args of `region`. */
static inline struct successor_operands forward_to_iter_args(const struct op *op, uint32_t count,
                                                             const struct region *region,
                                                             struct value *const *exit_inputs)
{
    if (!count)
        return (struct successor_operands){};
    const struct block *entry = region->first;
    return (struct successor_operands){
        {op->operand_count - count, count}, entry->arguments + entry->argument_count - count, exit_inputs};
}

/* The edge from a loop-like op into its first region. */
static inline struct successor_operands loop_get_entry_operands(const struct op *loop)
{
    return forward_to_iter_args(loop, loop_get_inits(loop).count, loop->regions,
                                op_is_while_like(loop) ? nullptr : loop->results);
}

/* The edge from a branch to the block `op_get_successor(terminator, successor_index)`. */
static inline struct successor_operands branch_get_successor_operands(const struct op *terminator,
                                                                      uint32_t successor_index)
{
    assert(successor_index < terminator->successor_count);
    const struct block *successor = op_get_successor(terminator, successor_index);
    if (!terminator->def->branch || !successor->argument_count)
        return (struct successor_operands){};
    return (struct successor_operands){terminator->def->branch->get_operands(terminator, successor_index),
                                       successor->arguments, nullptr};
}

/* Whether `terminator`, which has no successor blocks, ends the execution, as ub.unreachable does. */
static inline bool terminator_is_unreachable(const struct op *terminator)
{
    return !terminator->def->operands && op_has_trait(terminator, OP_OBSERVABLE);
}

/* The edge out of a region, from a terminator that has no successor blocks. */
static inline struct successor_operands terminator_get_successor_operands(const struct op *terminator)
{
    const struct op *parent = op_get_parent(terminator);
    if (!op_is_region_branch(parent) || op_has_trait(terminator, OP_RETURN) ||
        terminator_is_unreachable(terminator))
        return (struct successor_operands){};
    if (op_has_exclusive_regions(parent))
        return (struct successor_operands){{0, parent->result_count}, parent->results, nullptr};
    if (op_is_for_like(parent))
        return forward_to_iter_args(terminator, parent->result_count, parent->regions, parent->results);
    if (region_is_while_condition(terminator->block->region))
        return forward_to_iter_args(terminator, parent->result_count, &parent->regions[1], parent->results);
    return forward_to_iter_args(terminator, terminator->operand_count, parent->regions, nullptr);
}

/* The last op of `block` if it is a terminator or, being unregistered, may be one; otherwise null. */
static inline struct op *block_get_terminator(const struct block *block)
{
    struct op *last = block->last;
    bool is_terminator = last && (op_has_trait(last, OP_TERMINATOR) || last->successor_count ||
                                  (op_has_trait(last, OP_UNREGISTERED) &&
                                   !op_has_trait(block_get_parent_op(block), OP_NO_TERMINATOR)));
    return is_terminator ? last : nullptr;
}

#endif
