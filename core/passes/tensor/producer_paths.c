#include "core/passes/tensor/producer_paths.h"

#include "core/dialects/bufferization/bufferization.h"
#include "core/dialects/linalg/linalg.h"
#include "core/dialects/tensor/tensor.h"
#include "core/ir/region_branch.h"

constexpr uint32_t MAX_USE_COUNT = 64;
constexpr uint32_t MAX_DESTINATION_USE_COUNT = 256;

/* ---- Uses of the source and the destination */

/* Whether `op` is before `other`, or in another branch of an op around both. */
static bool precedes_or_excludes(const struct op *op, const struct op *other)
{
    for (const struct op *outer = other; outer && outer->block; outer = op_get_parent(outer)) {
        const struct op *ancestor = op_find_ancestor_in_block(op, outer->block);
        if (ancestor)
            return ancestor == outer ? outer != other && op_has_exclusive_regions(outer)
                                     : op_is_before(ancestor, outer);
    }
    return false;
}

/* By its buffer model, the user of `use` loads one element, or accesses the tensor element-wise. */
static bool is_declared_element_access(const struct alias_chains *chains, const struct operand *use)
{
    const struct op *user = use->op;
    if (!user->def->buffer || user->region_count || user->result_count != 1 ||
        user->def->buffer->subset != SUBSET_NONE)
        return false;
    struct aliasing_operand aliasing = chain_get_aliasing_operand(chains, user->results[0]);
    struct operand_behaviour behaviour = operand_get_declared_behaviour(use);
    if (aliasing.source == use)
        return aliasing.kind == ALIASING_OVERWRITE;
    return behaviour.access == ACCESS_READ && behaviour.alias == ALIAS_NONE &&
           (behaviour.elementwise || user->results[0]->type == use->value->type->element);
}

/* An overwrite counts as a read, because it can get another destination. */
static bool is_read_only_use(const struct alias_chains *chains, const struct operand *use)
{
    const struct op *user = use->op;
    if (!linalg_is_structured(user))
        return is_declared_element_access(chains, use) || op_has_trait(user, OP_QUERY) ||
               ((op_is_slice_insertion(user) || op_is(user, &bufferization_materialize_in_destination_op)) &&
                operand_get_index(use) == 0);
    uint32_t inputs = linalg_get_inputs(user).count, index = operand_get_index(use);
    return index < inputs ||
           (index - inputs < user->result_count &&
            chain_get_aliasing_operand(chains, user->results[index - inputs]).kind == ALIASING_OVERWRITE);
}

static bool check_read_uses(const struct alias_chains *chains, const struct value *tensor,
                            const struct op *last, uint32_t *use_count)
{
    FOR_EACH_USE (use, tensor) {
        if (++*use_count > MAX_USE_COUNT || (last && use->op != last && !precedes_or_excludes(use->op, last)))
            return false;
        if (op_is_slice_extraction(use->op) ? !check_read_uses(chains, use->op->results[0], last, use_count)
                                            : use->op != last && !is_read_only_use(chains, use))
            return false;
    }
    return true;
}

bool has_only_read_uses(const struct alias_chains *chains, const struct value *tensor, const struct op *last)
{
    return check_read_uses(chains, tensor, last, &(uint32_t){});
}

/* Whether `tensor`, which shares the buffer of the whole destination, is dead when `path` starts, apart from
 * element-wise reads by the root's op. The in-place analysis makes the exact decision later. */
static bool is_dead_at_root(const struct producer_search *search, const struct producer_path *path,
                            const struct value *tensor, uint32_t *use_count)
{
    struct job *job = search->dependences->job;
    const struct op *first = path_get_first_op(path);
    /* bufd-schedule may move later reads before a single overwrite. Otherwise that op gets a new buffer, at
     * no cost. */
    bool allows_later_reads =
        first == search->source->value->op && !path->extraction &&
        chain_get_aliasing_operand(search->chains, search->source->value).kind == ALIASING_OVERWRITE &&
        !storage_is_pinned(&search->dependences->storage, search->whole_destination);
    FOR_EACH_USE (use, tensor) {
        const struct op *user = use->op;
        if (++*use_count > MAX_DESTINATION_USE_COUNT)
            return false;
        bool is_destination_operand = user == search->source->op && !op_has_trait(user, OP_TERMINATOR);
        if (is_destination_operand || use == path->root || op_has_trait(user, OP_QUERY))
            continue;
        if (user == first) {
            if (tensor != search->whole_destination || path->reshapes.count || user->result_count != 1 ||
                chain_get_aliasing_operand(search->chains, user->results[0]).kind != ALIASING_OVERWRITE ||
                !try_make_elementwise(job, use, path->root))
                return false;
            continue;
        }
        if (!op_is_tensor_view(user) && !precedes_or_excludes(user, first) &&
            !(allows_later_reads && !op_contains(first, user) && is_read_only_use(search->chains, use)))
            return false;
        if (user->result_count > MAX_USE_COUNT)
            return false;
        for (uint32_t i = 0; i < user->result_count; i++)
            if (chain_get_aliasing_operand(search->chains, user->results[i]).source == use &&
                !is_dead_at_root(search, path, user->results[i], use_count))
                return false;
    }
    return true;
}

static bool can_start_path(const struct producer_search *search, const struct producer_path *path)
{
    return !search->whole_destination ||
           is_dead_at_root(search, path, search->whole_destination, &(uint32_t){});
}

/* ---- Reverse use-def traversal */

/* A reshape may drop an encoding, which the inverse reshape would not restore. */
static bool is_invertible_reshape(const struct op *op)
{
    return (op_is(op, &tensor_collapse_shape_op) || op_is(op, &tensor_expand_shape_op)) &&
           is_plain_tensor(op_get_operand(op, 0)->type) && type_has_static_shape(op->results[0]->type) &&
           type_has_static_shape(op_get_operand(op, 0)->type);
}

/* An element-wise input of the op of `init` that has no other use and is computed in the same block, or null.
 */
static struct operand *find_single_use_input(const struct producer_search *search, const struct operand *init)
{
    struct op *op = init->op;
    for (uint32_t i = 0; op->result_count == 1 && i < get_input_limit(op) && i < MAX_USE_COUNT; i++) {
        const struct value *input = op_get_operand(op, i);
        if (&op->operands[i] != init && value_get_block(input) == op->block && value_has_one_use(input) &&
            aliasing_is_write(chain_get_aliasing_operand(search->chains, input)) &&
            storage_can_relocate(&search->dependences->storage, input) &&
            try_make_elementwise(search->dependences->job, &op->operands[i], init))
            return &op->operands[i];
    }
    return nullptr;
}

/* The init at the index of `result`, a result of a while-like op, if it has the same static shape. */
static struct operand *find_while_init(const struct producer_search *search, const struct value *result)
{
    struct op *loop = result->op;
    /* bufd-choose-destinations would no longer reuse buffers in a loop that carries a pinned tensor. */
    bool is_supported = search->whole_destination &&
                        !storage_is_pinned(&search->dependences->storage, search->whole_destination) &&
                        result->index < loop->operand_count && type_has_static_shape(result->type) &&
                        op_get_operand(loop, result->index)->type == result->type;
    return is_supported ? &loop->operands[result->index] : nullptr;
}

static bool add_paths(struct producer_search *search, struct operand *use, struct producer_path candidate);

/* `prefix` leads from the source to `result`, a result of an op with exclusive regions. */
static bool add_branch_paths(struct producer_search *search, const struct value *result,
                             struct producer_path prefix)
{
    struct arena *scratch = &search->dependences->job->scratch;
    for (uint32_t r = 0; r < result->op->region_count; r++) {
        const struct block *block = result->op->regions[r].first;
        if (!block || block->next || result->index >= block->last->operand_count ||
            op_has_closed_region(result->op))
            return false;
        struct operand *yielded = &block->last->operands[result->index];
        if (!prefix.reshapes.count &&
            chain_get_start(search->chains, yielded->value) == search->whole_destination)
            continue;
        struct producer_path candidate = {};
        for (uint32_t i = 0; i < prefix.reshapes.count; i++)
            VEC_PUSH(scratch, &candidate.reshapes, prefix.reshapes.items[i]);
        for (uint32_t i = 0; i < prefix.loop_results.count; i++)
            VEC_PUSH(scratch, &candidate.loop_results, prefix.loop_results.items[i]);
        if (!add_paths(search, yielded, candidate))
            return false;
    }
    return true;
}

/* Extends `candidate` from `use`, and adds the longest path that can start in the destination. */
static bool add_paths(struct producer_search *search, struct operand *use, struct producer_path candidate)
{
    struct job *job = search->dependences->job;
    const struct block *block = builder_create_before_op_or_wrapper(job, use->op).block;
    struct producer_path path = {};
    while (use && value_get_block(use->value) == block && use->value->op) {
        struct value *value = use->value;
        struct aliasing_operand aliasing = chain_get_aliasing_operand(search->chains, value);
        struct op *extraction = find_paired_extraction(value);
        if (op_is_empty_tensor(value->op) && use != search->source) {
            candidate.root = use;
            candidate.extraction = extraction;
            path = can_start_path(search, &candidate) ? candidate : path;
            break;
        }
        if (use != search->source && !has_one_user(value) && !extraction)
            break;
        if (op_has_exclusive_regions(value->op) && !path.root)
            return add_branch_paths(search, value, candidate);
        use = op_is_while_like(value->op) ? find_while_init(search, value) : aliasing.source;
        if (aliasing.kind == ALIASING_OVERWRITE) {
            candidate.root = use;
            if (!can_start_path(search, &candidate))
                break;
            path = candidate;
            use = search->crosses_elementwise ? find_single_use_input(search, use) : nullptr;
            VEC_PUSH(&job->scratch, &candidate.inputs, use);
        } else if (aliasing.kind == ALIASING_RESHAPE && is_invertible_reshape(value->op)) {
            VEC_PUSH(&job->scratch, &candidate.reshapes, value->op);
        } else if (op_is_for_like(value->op)) {
            /* A loop may change the size of a dynamic iter_arg. */
            use = type_has_static_shape(value->type) ? use : nullptr;
            VEC_PUSH(&job->scratch, &candidate.loop_results, value);
        } else if (aliasing_is_view(aliasing)) {
            break;
        }
    }
    if (path.root)
        VEC_PUSH(&job->scratch, &search->paths, path);
    return path.root != nullptr;
}

bool find_producer_paths(struct producer_search *search)
{
    return add_paths(search, search->source, (struct producer_path){}) && search->paths.count;
}
