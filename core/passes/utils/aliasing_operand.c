#include "core/passes/utils/aliasing_operand.h"
#include "core/ir/region_branch.h"

#include "core/dialects/linalg/linalg.h"
#include "core/dialects/scf/scf.h"
#include "core/dialects/tensor/tensor.h"
#include "core/dialects/vector/vector.h"
#include "core/ir/buffer_model.h"
#include "core/ir/symbols.h"

static bool visits_each_element_once(const struct linalg_loops *loops, const struct operand *init)
{
    const struct affine_map *map = loops->maps[operand_get_index(init)];
    if (!loops->all_parallel)
        return false;
    if (affine_map_is_identity(map))
        return true;
    if (!affine_map_is_projected_permutation(map, true))
        return false;
    uint32_t dims = 0;
    for (uint32_t i = 0; i < map->result_count; i++) {
        if (map->results[i]->kind == AFFINE_DIM)
            dims++;
        else if (init->value->type->shape[i] != 1)
            return false;
    }
    return dims == loops->count;
}

/* For a result of a structured op. Null unless all its inits are tensors. */
static struct operand *find_structured_init(const struct value *result)
{
    const struct op *op = result->op;
    struct range inits = linalg_get_inits(op);
    return inits.count == op->result_count ? &op->operands[inits.first + result->index] : nullptr;
}

static enum aliasing_kind get_init_aliasing(struct job *job, const struct operand *init)
{
    const struct op *op = init->op;
    if (linalg_payload_uses_operand(op, operand_get_index(init)))
        return ALIASING_UPDATE;
    /* Their loops are parallel, and the map of their init is the identity. */
    if (op_is(op, &linalg_fill_op) || op_is(op, &linalg_transpose_op))
        return ALIASING_OVERWRITE;
    struct arena_mark mark = arena_get_mark(&job->scratch);
    struct linalg_loops loops = linalg_get_loops(job, op);
    bool overwrites = visits_each_element_once(&loops, init);
    arena_release(&job->scratch, mark);
    return overwrites ? ALIASING_OVERWRITE : ALIASING_UPDATE;
}

static struct aliasing_operand get_declared_aliasing(struct job *job, const struct value *result)
{
    const struct op *op = result->op;
    struct op_behaviour behaviour = {
        .operands = ARENA_ARRAY(&job->scratch, struct operand_behaviour, op->operand_count)};
    op_get_buffer_behaviour(job, op, &behaviour);
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const struct operand_behaviour *operand = &behaviour.operands[i];
        if (!type_is_tensor(op_get_operand(op, i)->type) || operand->alias == ALIAS_NONE)
            continue;
        if (operand->alias == ALIAS_ANY || operand->alias == ALIAS_SELECT || operand->must_be_in_place)
            return (struct aliasing_operand){ALIASING_UNKNOWN, nullptr};
        if (operand->result != result->index)
            continue;
        if (operand->access == ACCESS_WRITE && operand->alias == ALIAS_EQUIVALENT && operand->elementwise)
            return (struct aliasing_operand){ALIASING_OVERWRITE, &op->operands[i]};
        enum aliasing_kind view = operand->alias == ALIAS_VIEW ? ALIASING_SLICE : ALIASING_RESHAPE;
        return (struct aliasing_operand){access_writes(operand->access) ? ALIASING_UPDATE : view,
                                         &op->operands[i]};
    }
    if (behaviour.binding != BINDING_NONE)
        return (struct aliasing_operand){ALIASING_UNKNOWN, nullptr};
    return (struct aliasing_operand){behaviour.source == TENSOR_READ_ONLY ? ALIASING_READ_ONLY : ALIASING_NEW,
                                     nullptr};
}

/* For a structured op, it leaves the kind ALIASING_UNKNOWN, and sets only `source`. */
static struct aliasing_operand find_aliasing_source(struct job *job, const struct value *tensor)
{
    const struct op *op = tensor->op;
    /* The most frequent ops need no buffer behaviour. */
    if (op_is(op, &tensor_empty_op))
        return (struct aliasing_operand){ALIASING_NEW, nullptr};
    if (op_is(op, &tensor_expand_shape_op) || op_is(op, &tensor_collapse_shape_op))
        return (struct aliasing_operand){ALIASING_RESHAPE, &op->operands[0]};
    if (op_is(op, &tensor_extract_slice_op))
        return (struct aliasing_operand){ALIASING_SLICE, &op->operands[0]};
    if (op_is(op, &tensor_insert_slice_op))
        return (struct aliasing_operand){ALIASING_UPDATE, &op->operands[1]};
    if (linalg_is_structured(op))
        return (struct aliasing_operand){ALIASING_UNKNOWN, find_structured_init(tensor)};
    if (is_read_only_tensor(tensor))
        return (struct aliasing_operand){ALIASING_READ_ONLY, nullptr};
    if (op_is_empty_tensor(op))
        return (struct aliasing_operand){ALIASING_NEW, nullptr};
    if (!op || !op->def->buffer || op_has_trait(op, OP_CALL) || op_has_exclusive_regions(op) ||
        op_is_while_like(op))
        return (struct aliasing_operand){ALIASING_UNKNOWN, nullptr};
    if (op_is_for_like(op) || op->def->buffer->shared_outputs)
        return (struct aliasing_operand){ALIASING_UPDATE, loop_get_tied_init(op, tensor->index)};
    struct arena_mark mark = arena_get_mark(&job->scratch);
    struct aliasing_operand aliasing = get_declared_aliasing(job, tensor);
    arena_release(&job->scratch, mark);
    return aliasing;
}

struct aliasing_operand get_aliasing_operand(struct job *job, const struct value *tensor)
{
    struct aliasing_operand aliasing = find_aliasing_source(job, tensor);
    if (aliasing.source && aliasing.kind == ALIASING_UNKNOWN)
        aliasing.kind = get_init_aliasing(job, aliasing.source);
    return aliasing;
}

struct operand *find_written_operand(struct job *job, const struct value *tensor)
{
    struct aliasing_operand aliasing = find_aliasing_source(job, tensor);
    return aliasing_is_view(aliasing) ? nullptr : aliasing.source;
}

/* A buffer model does not promise that element-wise operands have equal dynamic sizes. */
static bool is_declared_elementwise(const struct operand *input, const struct operand *init)
{
    struct operand_behaviour behaviour = operand_get_declared_behaviour(input);
    return behaviour.elementwise && behaviour.access == ACCESS_READ && behaviour.alias == ALIAS_NONE &&
           input->value->type == init->value->type && type_has_static_shape(init->value->type);
}

bool try_make_elementwise(struct job *job, const struct operand *input, const struct operand *init)
{
    struct op *op = init->op;
    assert(input->op == op && input != init);
    if (!linalg_is_structured(op))
        return is_declared_elementwise(input, init);
    struct linalg_loops loops = linalg_get_loops(job, op);
    const struct affine_map *identity = loops.maps[operand_get_index(init)],
                            *map = loops.maps[operand_get_index(input)];
    if (input->value->type != init->value->type || !affine_map_is_identity(identity))
        return false;
    if (map == identity)
        return true;
    if (!op_is(op, &linalg_generic_op) || !affine_map_is_identity_for_shape(map, input->value->type))
        return false;
    const struct affine_map **maps = arena_copy(&job->scratch, loops.maps, op->operand_count * sizeof *maps);
    maps[operand_get_index(input)] = identity;
    linalg_set_indexing_maps(job, op, maps);
    return true;
}

uint32_t get_input_limit(const struct op *op)
{
    return linalg_is_structured(op) ? linalg_get_inputs(op).count : op->operand_count;
}

operand_vec collect_uses_through_views(struct job *job, const struct value *tensor)
{
    operand_vec uses = {};
    value_vec views = {};
    for (;; tensor = VEC_POP(&views)) {
        job_poll(job);
        FOR_EACH_USE (use, tensor) {
            if (op_is_tensor_view(use->op))
                VEC_PUSH(&job->scratch, &views, use->op->results[0]);
            else
                VEC_PUSH(&job->scratch, &uses, use);
        }
        if (!views.count)
            return uses;
    }
}

struct alias_chains alias_chains_build(struct job *job, struct op *root)
{
    struct alias_chains chains = {
        .job = job,
        .aliasing_operands = ARENA_ARRAY(&job->scratch, struct aliasing_operand, job->value_count),
        .starts = ARENA_ARRAY(&job->scratch, struct value *, job->value_count),
        .value_count = job->value_count,
    };
    FOR_EACH_NESTED_OP (op, root) {
        if (!op_has_tensor_values(op))
            continue;
        job_poll(job);
        VEC_PUSH(&job->scratch, &chains.ops, op);
        for (uint32_t i = 0; i < op->result_count; i++) {
            const struct value *result = op->results[i];
            if (!type_is_tensor(result->type))
                continue;
            struct aliasing_operand aliasing = chains.aliasing_operands[result->id] =
                find_aliasing_source(job, result);
            if (aliasing.source && aliasing.kind != ALIASING_SLICE)
                chains.starts[result->id] = chain_get_start(&chains, aliasing.source->value);
        }
    }
    return chains;
}

struct aliasing_operand chain_get_aliasing_operand(const struct alias_chains *chains,
                                                   const struct value *tensor)
{
    if (tensor->id >= chains->value_count)
        return (struct aliasing_operand){ALIASING_UNKNOWN, nullptr};
    struct aliasing_operand *aliasing = &chains->aliasing_operands[tensor->id];
    if (aliasing->kind == ALIASING_UNKNOWN && aliasing->source)
        aliasing->kind = get_init_aliasing(chains->job, aliasing->source);
    return *aliasing;
}

struct value *chain_get_start(const struct alias_chains *chains, struct value *tensor)
{
    return tensor->id < chains->value_count && chains->starts[tensor->id] ? chains->starts[tensor->id]
                                                                          : tensor;
}

bool chain_starts_in_destination(const struct alias_chains *chains, struct value *source,
                                 struct value *destination)
{
    struct value *start = chain_get_start(chains, source);
    struct aliasing_operand aliasing = chain_get_aliasing_operand(chains, start);
    return start == destination || (aliasing.kind == ALIASING_SLICE && aliasing.source->value == destination);
}

bool is_plain_tensor(const struct type *type)
{
    return type_is_tensor(type) && !type->unranked && !type->encoding;
}

bool has_one_user(const struct value *value)
{
    FOR_EACH_USE (use, value)
        if (use->op != value->first_use->op)
            return false;
    return value->first_use != nullptr;
}

struct op *find_paired_extraction(const struct value *tensor)
{
    const struct operand *first = tensor->first_use, *second = first ? first->next_use : nullptr;
    if (!second || second->next_use || first->op->block != second->op->block)
        return nullptr;
    if (op_is_slice_extraction(second->op)) {
        second = first;
        first = first->next_use;
    }
    bool is_tile = op_is_slice_extraction(first->op) && op_is_slice_insertion(second->op) &&
                   second->op->result_count && operand_get_index(second) == 1 &&
                   op_is_before(first->op, second->op);
    return is_tile ? first->op : nullptr;
}

struct builder builder_create_before_op_or_wrapper(struct job *job, struct op *op)
{
    struct op *parent = op_get_parent(op);
    bool is_wrapped = op_is(parent, &vector_mask_op) || op_is(parent, &scf_in_parallel_op);
    struct builder builder = builder_create_before(job, is_wrapped ? parent : op);
    builder.location = op->location;
    return builder;
}

struct value *build_empty_like(struct builder *builder, struct value *tensor, const struct op *user)
{
    struct value *empty =
        tensor_build_empty(builder, tensor->type, shaped_build_dynamic_sizes(builder, tensor).items);
    if (user && builder->job->report.requested_sections)
        empty->op->cause = cause_create(builder->job, CAUSE_NEW_TENSOR, site_from_op(user));
    return empty;
}

void operand_set_and_erase_dead(struct dependences *dependences, struct operand *operand, struct value *value)
{
    struct op *old = operand->value->op;
    operand_set(operand, value);
    erase_if_dead(dependences, old);
}

void erase_if_dead(struct dependences *dependences, struct op *op)
{
    struct job *job = dependences->job;
    op_vec pending = {};
    for (;; op = VEC_POP(&pending)) {
        if (op && !op->erased && dependence_can_erase(dependences, op)) {
            for (uint32_t i = 0; i < op->operand_count; i++)
                VEC_PUSH(&job->scratch, &pending, op_get_operand(op, i)->op);
            op_erase(op);
        }
        if (!pending.count)
            return;
    }
}
