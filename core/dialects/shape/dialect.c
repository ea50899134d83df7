/* The definitions of shape.assuming and its terminator. The dialect's other ops are unregistered. */
#include "core/dialects/dialects.h"
#include "core/ir/buffer_model.h"

static const struct op_def assuming_yield_op;

static bool verify_assuming(struct job *job, const struct op *op)
{
    uint32_t argument_count = op_get_body(op)->argument_count;
    return !argument_count || op_error(job, op, "expects no region arguments, but has %u", argument_count);
}

/* The model is empty, because the region-branch interface describes both ops to bufferization. */
static const struct buffer_model forwarding_model = {};

/* It has no `get_trip_count`: the witness guards the region, so only speculatable ops may move out of it. */
static const struct op_def assuming_op = {
    .name = "shape.assuming",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({.name = "witness", .types = TYPES_IN_SCALAR | TYPES_OF_OTHER}),
    .results = RESULTS({.name = "results", .arity = ARITY_VARIADIC}),
    .regions = REGIONS({.name = "doRegion", .single_block = true, .terminator = &assuming_yield_op}),
    .verify = verify_assuming,
    .flow = FLOW_ALTERNATIVES,
    .buffer = &forwarding_model,
};

static const struct op_def assuming_yield_op = {
    .name = "shape.assuming_yield",
    .traits = OP_TERMINATOR | OP_EFFECTS_LISTED,
    .operands = OPERANDS({.name = "operands", .arity = ARITY_VARIADIC}),
    .parents = PARENTS(&assuming_op),
    .buffer = &forwarding_model,
};

static const struct op_def *const ops[] = {&assuming_op, &assuming_yield_op, nullptr};
static const struct op_def *const *const op_lists[] = {ops, nullptr};

const struct dialect shape_dialect = {.name = "shape", .ops = op_lists, .is_partial = true};
