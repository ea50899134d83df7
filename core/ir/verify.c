/* The first phase checks each op against the declarations in its definition. The second checks relations
 * between ops, and can rely on the structure of every op that it inspects. */
#include "core/ir/verify.h"

#include "core/ir/cfg.h"
#include "core/ir/op_signature.h"
#include "core/ir/region_branch.h"
#include "core/ir/symbols.h"
#include "core/ir/unsupported.h"
#include "core/ir/verify_structure.h"

struct verifier {
    struct job *job;
    bool is_freshly_parsed;
    uint16_t *signature_ids; /* by op id */
    /* By signature id: how many of the two phases an op with that signature has passed. */
    uint8_t passed_phase_counts[MAX_SIGNATURE_COUNT];
};

/* The types that a list of operands must have: those of `values`, or `types`. */
struct expected_types {
    struct value *const *values;
    const struct type *const *types;
    uint32_t count;
    const char *description;
};

static struct expected_types get_result_types(const struct op *op)
{
    return (struct expected_types){
        .values = op->results, .count = op->result_count, .description = "the results of its parent"};
}

static struct expected_types get_last_argument_types(const struct block *block, uint32_t count)
{
    uint32_t skipped = block->argument_count > count ? block->argument_count - count : 0;
    return (struct expected_types){.values = skipped ? block->arguments + skipped : block->arguments,
                                   .count = block->argument_count - skipped,
                                   .description = "the arguments of the successor block"};
}

static struct expected_types get_argument_types(const struct block *block)
{
    return get_last_argument_types(block, block->argument_count);
}

static struct range get_operands_from(const struct op *op, uint32_t first)
{
    return first < op->operand_count ? (struct range){first, op->operand_count - first} : (struct range){};
}

static bool verify_forwarded_operands(struct job *job, const struct op *op, struct range forwarded,
                                      struct expected_types targets)
{
    if (forwarded.count != targets.count)
        return op_error(job, op, "forwards %u values to %s, expected %u", forwarded.count,
                        targets.description, targets.count);
    for (uint32_t i = 0; i < forwarded.count; i++) {
        const struct type *type = op_get_operand(op, forwarded.first + i)->type;
        const struct type *expected = targets.values  ? targets.values[i]->type
                                      : targets.types ? targets.types[i]
                                                      : nullptr;
        if (type != expected)
            return op_error(job, op, "operand #%u has type '%s', expected '%s' to match %s",
                            forwarded.first + i, job->context->type_text(job, type),
                            job->context->type_text(job, expected), targets.description);
    }
    return true;
}

/* Checks the terminators that exit `region`. One that declares no operands, such as ub.unreachable, does not
 * exit. */
static bool verify_region_terminators(struct job *job, const struct region *region, uint32_t first,
                                      struct expected_types targets)
{
    FOR_EACH_BLOCK (block, region) {
        const struct op *last = block->last;
        if (!last || last->successor_count || !op_has_trait(last, OP_TERMINATOR | OP_UNREGISTERED))
            continue;
        if (terminator_is_unreachable(last) && op_has_exclusive_regions(region->op) &&
            region->first != region->last)
            continue;
        if (!last->def->operands) {
            if (last->operand_count != first + targets.count && !op_has_trait(region->op, OP_NO_TERMINATOR) &&
                !job->unsupported)
                record_unsupported_op(job, last,
                                      arena_printf(&job->arena,
                                                   "every block that ends a region to yield its values, but "
                                                   "'%s' has %u operands instead of %u",
                                                   last->def->name, last->operand_count,
                                                   first + targets.count));
        } else if (!verify_forwarded_operands(job, last, get_operands_from(last, first), targets)) {
            return false;
        }
    }
    return true;
}

static bool verify_nonempty_regions(struct job *job, const struct op *op, uint32_t count)
{
    if (op->region_count != count)
        return op_error(job, op, "expected %u regions, but found %u", count, op->region_count);
    for (uint32_t i = 0; i < count; i++)
        if (!op->regions[i].first)
            return op_error(job, op, "region #%u is empty, expected at least one block", i);
    return true;
}

static bool verify_loop(struct job *job, const struct op *op)
{
    if (op->operand_count < op->result_count)
        return op_error(job, op, "has %u operands, expected an initial value for each of its %u results",
                        op->operand_count, op->result_count);
    struct range inits = {op->operand_count - op->result_count, op->result_count};
    struct expected_types results = get_result_types(op);
    results.description = "its results";
    return verify_nonempty_regions(job, op, 1) && verify_forwarded_operands(job, op, inits, results) &&
           verify_forwarded_operands(job, op, inits, get_last_argument_types(op_get_body(op), inits.count)) &&
           verify_region_terminators(job, op->regions, 0, get_result_types(op));
}

static bool verify_while(struct job *job, const struct op *op)
{
    if (!verify_nonempty_regions(job, op, 2))
        return false;
    const struct region *before = &op->regions[0], *after = &op->regions[1];
    return verify_forwarded_operands(job, op, get_operands_from(op, 0), get_argument_types(before->first)) &&
           verify_region_terminators(job, before, 1, get_result_types(op)) &&
           verify_region_terminators(job, before, 1, get_argument_types(after->first)) &&
           verify_region_terminators(job, after, 0, get_argument_types(before->first));
}

static bool verify_region_branches(struct job *job, const struct op *op)
{
    if (op_is_for_like(op))
        return verify_loop(job, op);
    if (op_is_while_like(op))
        return verify_while(job, op);
    for (uint32_t i = 0; op_has_exclusive_regions(op) && i < op->region_count; i++)
        if (!verify_region_terminators(job, &op->regions[i], 0, get_result_types(op)))
            return false;
    return true;
}

static bool verify_branch(struct job *job, const struct op *op)
{
    for (uint32_t i = 0; op->def->branch && i < op->successor_count; i++)
        if (!verify_forwarded_operands(job, op, op->def->branch->get_operands(op, i),
                                       get_argument_types(op_get_successor(op, i))))
            return false;
    return true;
}

static bool verify_return(struct job *job, const struct op *op)
{
    const struct op *function = op_get_parent(op);
    if (!function || !op_has_trait(function, OP_FUNCTION))
        return op_error(job, op, "expects its parent op to be a function, but found '%s'",
                        function ? function->def->name : "none");
    const struct type *type = function_get_type(function);
    struct expected_types results = {
        .types = type->results, .count = type->result_count, .description = "the function's results"};
    return verify_forwarded_operands(job, op, get_operands_from(op, 0), results);
}

static bool verify_call_results(struct job *job, const struct op *call, const struct type *callee_type)
{
    if (call->result_count != callee_type->result_count)
        return op_error(job, call, "incorrect number of results for callee: found %u, expected %u",
                        call->result_count, callee_type->result_count);
    for (uint32_t i = 0; i < call->result_count; i++)
        if (call->results[i]->type != callee_type->results[i])
            return op_error(job, call,
                            "result type mismatch at index %u: found '%s', but the callee returns '%s'", i,
                            job->context->type_text(job, call->results[i]->type),
                            job->context->type_text(job, callee_type->results[i]));
    return true;
}

static bool verify_call(struct job *job, const struct op *op)
{
    const struct op *callee = call_get_callee(job, op);
    if (!callee) {
        const struct attr *name = op_get_attr(op, "callee");
        return op_error(job, op, "'%.*s' does not reference a valid function",
                        STR_ARG(name ? name->text : str_from_text("")));
    }
    const struct type *type = function_get_type(callee);
    struct expected_types inputs = {
        .types = type->inputs, .count = type->input_count, .description = "the callee's parameters"};
    if (verify_call_results(job, op, type) &&
        verify_forwarded_operands(job, op, get_operands_from(op, 0), inputs))
        return true;
    diag_note(job, callee->location, "the callee is defined here");
    return false;
}

/* Dominance is not required in a graph region or in an unreachable block. */
static bool is_exempt_from_dominance(struct job *job, const struct op *user, const struct region *defining)
{
    for (; user->block->region != defining; user = op_get_parent(user))
        if (!cfg_get_node(region_get_cfg(job, user->block->region), user->block)->reachable)
            return true;
    if (!cfg_get_node(region_get_cfg(job, defining), user->block)->reachable)
        return true;
    bool is_graph =
        defining->first == defining->last && op_has_trait(defining->op, OP_GRAPH_REGIONS | OP_UNREGISTERED);
    if (is_graph)
        record_unsupported_op(job, user, "each value to be defined before its uses, even in a graph region");
    return is_graph;
}

static bool verify_use(struct job *job, const struct op *op, uint32_t index)
{
    const struct value *value = op_get_operand(op, index);
    const struct block *defining_block = value_get_block(value);
    if (defining_block == op->block && (!value->op || op_is_before(value->op, op)))
        return true;
    const struct op *user = op;
    while (defining_block && user && user->block && user->block->region != defining_block->region) {
        user = op_get_parent(user);
        if (user && op_has_trait(user, OP_ISOLATED)) {
            op_error(job, op, "using value defined outside the region as operand #%u", index);
            diag_note(job, user->location, "required by region isolation constraints");
            return false;
        }
    }
    if (defining_block && user && user->block &&
        (value_dominates(job, value, user) || is_exempt_from_dominance(job, op, defining_block->region)))
        return true;
    diag_error(job, op->location, "dominance", "operand #%u does not dominate this use", index);
    if (defining_block)
        diag_note(job, site_from_value(value).location, "operand defined here");
    return false;
}

static bool run_callback(struct job *job, const struct op *op,
                         bool (*verify)(struct job *job, const struct op *op))
{
    struct arena_mark mark = arena_get_mark(&job->scratch);
    bool valid = verify(job, op);
    arena_release(&job->scratch, mark);
    return valid;
}

/* Whether an earlier op has the same signature and regions, and so has passed the checks of those. */
static bool is_verified_repeat(const struct verifier *verifier, const struct op *op)
{
    return op->repeats_parsed_op && verifier->is_freshly_parsed;
}

/* Runs `verify` unless an op with the same signature has passed it. `phase` is 1 or 2. */
static inline bool verify_signature_once(struct verifier *verifier, const struct op *op, uint8_t phase,
                                         bool (*verify)(struct job *job, const struct op *op))
{
    uint16_t id = verifier->signature_ids[op->id];
    if (id && verifier->passed_phase_counts[id] >= phase)
        return true;
    verifier->passed_phase_counts[id] = phase;
    return run_callback(verifier->job, op, verify);
}

static bool verify_semantics(struct job *job, const struct op *op)
{
    return (!op->def->verify || run_callback(job, op, op->def->verify)) && verify_region_branches(job, op) &&
           verify_branch(job, op) && (!op_has_trait(op, OP_RETURN) || verify_return(job, op)) &&
           (!op_has_trait(op, OP_CALL) || verify_call(job, op));
}

static bool verify_nested_structure(struct verifier *verifier, const struct op *root)
{
    struct job *job = verifier->job;
    static_assert(MAX_SIGNATURE_COUNT <= UINT16_MAX);
    for (const struct op *op = root; op;) {
        job_poll(job);
        if (is_verified_repeat(verifier, op)) {
            if (!verify_op_placement(job, op))
                return false;
            op = op_walk_skip(op, root);
            continue;
        }
        verifier->signature_ids[op->id] = (uint16_t)op_get_signature_id(job, op);
        if (!verify_signature_once(verifier, op, 1, verify_declared_signature) ||
            !verify_op_structure(job, op))
            return false;
        op = op_walk_next(op, root);
    }
    return true;
}

static bool verify_tree(struct verifier *verifier, const struct op *op)
{
    struct job *job = verifier->job;
    job_poll(job);
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (!verify_use(job, op, i))
            return false;
    uint32_t region_count =
        op->repeats_closed_body && is_verified_repeat(verifier, op) ? 0 : op->region_count;
    for (const struct region *region = op->regions; region < op->regions + region_count; region++) {
        const struct cfg *cfg = region->first != region->last ? region_get_cfg(job, region) : nullptr;
        job->has_unreachable_blocks |= cfg && cfg->reachable_count < cfg->count;
        FOR_EACH_BLOCK (block, region)
            FOR_EACH_OP (inner, block)
                if (!verify_tree(verifier, inner))
                    return false;
    }
    return (!op->def->verify_signature || is_verified_repeat(verifier, op) ||
            verify_signature_once(verifier, op, 2, op->def->verify_signature)) &&
           verify_semantics(job, op);
}

static bool run_verifier(struct job *job, const struct op *root, bool is_freshly_parsed)
{
    struct arena_mark mark = arena_get_mark(&job->scratch);
    struct verifier verifier = {.job = job, .is_freshly_parsed = is_freshly_parsed};
    verifier.signature_ids = arena_allocate_uninitialized(&job->scratch, job->op_count * sizeof(uint16_t));
    bool valid = verify_nested_structure(&verifier, root) && verify_tree(&verifier, root);
    arena_release(&job->scratch, mark);
    return valid;
}

bool verify_op_recursively(struct job *job, const struct op *root)
{
    return run_verifier(job, root, false);
}

bool verify_parsed_module(struct job *job, const struct op *module)
{
    return run_verifier(job, module, true);
}

bool verify_strict_bodies(struct job *job, const struct op *root)
{
    for (const struct op *op = root; op && (job->traits_seen & OP_STRICT_BODY); op = op_walk_next(op, root)) {
        if (op_has_trait(op, OP_STRICT_BODY) && !verify_semantics(job, op)) {
            diag_note(job, op->location, "the rewritten ops are not allowed in the body of this '%s'",
                      op->def->name);
            return false;
        }
    }
    return true;
}
