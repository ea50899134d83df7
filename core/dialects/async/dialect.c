/* The definitions of async's ops. An op that synchronizes does not list its effects: the writes of another
 * thread become visible there, so no memory access may move across it. */
#include "core/dialects/async/async.h"
#include "core/dialects/async/syntax.h"
#include "core/dialects/dialects.h"
#include "core/dialects/utils/result_names.h"
#include "core/dialects/utils/tokens.h"
#include "core/text/text.h"

/* A memref that is stored in an !async.value escapes, as if it were stored to memory. */
#define PAYLOAD_OPERANDS OPERANDS({.name = "operands", .arity = ARITY_VARIADIC, .effects = EFFECT_ESCAPE})
#define OPTIONAL_DICTIONARIES(attr_name)                                                                     \
    {.name = (attr_name), .accepts = ATTRS_DICTIONARIES, .optional = true}

static bool verify_execute(struct job *job, const struct op *op)
{
    uint32_t operand_count = op_get_operand_group(op, ASYNC_EXECUTE_BODY_OPERANDS).count;
    const struct block *body = op_get_body(op);
    if (!verify_token_types(job, op, op->results[0], "!async.token"))
        return false;
    if (body->argument_count != operand_count)
        return op_error(job, op, "has %u body operands, but its region has %u arguments", operand_count,
                        body->argument_count);
    for (uint32_t i = 0; i < operand_count; i++) {
        const struct type *type = op_get_operand(op, op->operand_count - operand_count + i)->type;
        if (body->arguments[i]->type != async_get_payload_type(job, type, op->location.position))
            return op_error(job, op, "region argument #%u has type '%s', expected the payload type of '%s'",
                            i, type_to_text(job, body->arguments[i]->type), type_to_text(job, type));
    }
    return body->last->operand_count == op->result_count - 1 ||
           op_error(job, body->last, "yields %u values, but its parent has %u results after the token",
                    body->last->operand_count, op->result_count - 1);
}

const struct op_def async_execute_op = {
    .name = "async.execute",
    .token_role = TOKEN_CHAIN,
    .traits = OP_ASYNCHRONOUS | OP_OPERAND_SEGMENTS | OP_ALLOCATION_SCOPE,
    .operands = OPERANDS(
        {.name = "dependencies", .arity = ARITY_VARIADIC, .types = TYPES_IN_SCALAR | TYPES_OF_OTHER},
        {.name = "bodyOperands", .arity = ARITY_VARIADIC, .types = TYPES_IN_SCALAR | TYPES_OF_OTHER}),
    .results =
        RESULTS({.name = "token", .types = TYPES_IN_SCALAR | TYPES_OF_OTHER},
                {.name = "bodyResults", .arity = ARITY_VARIADIC, .types = TYPES_IN_SCALAR | TYPES_OF_OTHER}),
    .regions = REGIONS({.name = "bodyRegion", .single_block = true, .terminator = &async_yield_op}),
    .verify = verify_execute,
    .parse = async_parse_execute,
    .print = async_print_execute,
    .get_asm_names = name_results_by_group,
};

const struct op_def async_yield_op = {
    .name = "async.yield",
    .token_role = TOKEN_YIELD,
    .traits = OP_TERMINATOR | OP_EFFECTS_LISTED,
    .operands = PAYLOAD_OPERANDS,
    .parents = PARENTS(&async_execute_op),
    .assembly_format = "($operands^ `:` type($operands))? attr-dict",
};

static bool verify_await(struct job *job, const struct op *op)
{
    const struct type *awaited = op_get_operand(op, 0)->type;
    const struct type *payload = async_get_payload_type(job, awaited, op->location.position);
    const struct type *result = op->result_count ? op->results[0]->type : nullptr;
    return result == payload ||
           op_error(job, op, "of '%s' has the result types (%s), expected (%s)", type_to_text(job, awaited),
                    result ? type_to_text(job, result) : "", payload ? type_to_text(job, payload) : "");
}

const struct op_def async_await_op = {
    .name = "async.await",
    .token_role = TOKEN_AWAIT,
    .operands = OPERANDS({.name = "operand", .types = TYPES_IN_SCALAR | TYPES_OF_OTHER}),
    .results = RESULTS({.name = "result", .arity = ARITY_OPTIONAL}),
    .parse = async_parse_await,
    .print = async_print_await,
    .verify = verify_await,
};

const struct op_def async_await_all_op = {
    .name = "async.await_all",
    .token_role = TOKEN_AWAIT,
    .operands = OPERANDS({.name = "operand", .types = TYPES_IN_SCALAR | TYPES_OF_OTHER}),
    .parse = async_parse_await_all,
    .print = async_print_await_all,
};

/* Observable, so that two groups of one size stay distinct. */
const struct op_def async_create_group_op = {
    .name = "async.create_group",
    .traits = OP_EFFECTS_LISTED | OP_OBSERVABLE | OP_ALWAYS_RETURNS,
    .operands = OPERANDS({.name = "size", .types = TYPES_INDEX}),
    .results = RESULTS({.name = "result", .types = TYPES_IN_SCALAR | TYPES_OF_OTHER}),
    .assembly_format = "$size `:` type($result) attr-dict",
};

const struct op_def async_add_to_group_op = {
    .name = "async.add_to_group",
    .token_role = TOKEN_JOIN,
    .traits = OP_EFFECTS_LISTED | OP_OBSERVABLE | OP_ALWAYS_RETURNS,
    .operands =
        OPERANDS({.name = "operand", .types = TYPES_IN_SCALAR | TYPES_OF_OTHER},
                 {.name = "group", .same_type_as = "operand", .type_transform = async_get_group_type}),
    .results = RESULTS({.name = "rank", .types = TYPES_INDEX}),
    .assembly_format = "$operand `,` $group `:` type($operand) attr-dict",
};

const struct op_def async_func_op = {
    .name = "async.func",
    .traits = OP_FUNCTION | OP_SYMBOL | OP_ISOLATED | OP_ALLOCATION_SCOPE,
    .attrs = ATTRS({.name = "sym_name", .accepts = ATTRS_SYMBOL_NAME},
                   {.name = "function_type", .accepts = ATTRS_TYPE},
                   {.name = "sym_visibility", .accepts = ATTRS_STRING, .optional = true},
                   OPTIONAL_DICTIONARIES("arg_attrs"), OPTIONAL_DICTIONARIES("res_attrs")),
    .regions = REGIONS({.name = "body", .arity = ARITY_OPTIONAL}),
    .flow = FLOW_DEFINITION,
    .parse = parse_function,
    .print = print_function,
    .default_dialect = "async",
};

/* Not OP_CALL: the callee continues to use its arguments after the op, so its summary does not apply. */
const struct op_def async_call_op = {
    .name = "async.call",
    .token_role = TOKEN_START,
    .operands = OPERANDS({.name = "operands", .arity = ARITY_VARIADIC}),
    .results =
        RESULTS({.name = "results", .arity = ARITY_VARIADIC, .types = TYPES_IN_SCALAR | TYPES_OF_OTHER}),
    .attrs = ATTRS({.name = "callee", .accepts = ATTRS_FLAT_SYMBOL}, OPTIONAL_DICTIONARIES("arg_attrs"),
                   OPTIONAL_DICTIONARIES("res_attrs")),
    .assembly_format = "$callee `(` $operands `)` attr-dict `:` functional-type($operands, results)",
};

/* Not OP_RETURN: its operands are the payloads of the function's results, not those results. */
const struct op_def async_return_op = {
    .name = "async.return",
    .token_role = TOKEN_YIELD,
    .traits = OP_TERMINATOR | OP_EFFECTS_LISTED,
    .operands = PAYLOAD_OPERANDS,
    .parents = PARENTS(&async_func_op),
    .assembly_format = "attr-dict ($operands^ `:` type($operands))?",
};

/* With these two, a program delays a task until a point of its choice. */
static const struct op_def async_runtime_create_op = {
    .name = "async.runtime.create",
    .results = RESULTS({.name = "result", .types = TYPES_IN_SCALAR | TYPES_OF_OTHER}),
    .assembly_format = "attr-dict `:` type($result)",
};

static const struct op_def async_runtime_set_available_op = {
    .name = "async.runtime.set_available",
    .operands = OPERANDS({.name = "operand", .types = TYPES_IN_SCALAR | TYPES_OF_OTHER}),
    .assembly_format = "$operand attr-dict `:` type($operand)",
};

static const struct op_def *const ops[] = {
    &async_execute_op,
    &async_yield_op,
    &async_await_op,
    &async_await_all_op,
    &async_create_group_op,
    &async_add_to_group_op,
    &async_func_op,
    &async_call_op,
    &async_return_op,
    &async_runtime_create_op,
    &async_runtime_set_available_op,
    nullptr,
};
static const struct op_def *const *const op_lists[] = {ops, nullptr};

const struct dialect async_dialect = {.name = "async", .ops = op_lists, .is_partial = true};
