/* Applies the ownership analysis: inserts the flags, the frees and the clones that the function ABI
 * requires. */
#include "core/dialects/arith/arith.h"
#include "core/dialects/bufferization/bufferization.h"
#include "core/dialects/memref/memref.h"
#include "core/dialects/scf/scf.h"
#include "core/ir/symbols.h"
#include "core/passes/dealloc/ownership_analysis.h"
#include "core/passes/utils/signature.h"

struct emitter {
    struct ownership_analysis *analysis;
    struct job *job;
    struct builder builder;
    struct map constants; /* by the id of an isolated op, and the value */
    value_vec buffers, conditions, retained, operands;
    index_vec retained_indices;
    struct clone_alignments alignments;
};

/* ---- Flags */

/* Returns a constant `value` from the start of `block`, and creates it there if necessary. */
static struct value *get_or_create_leading_constant(const struct builder *at, struct block *block, bool value)
{
    const struct attr *expected = attr_get_bool(at->job, value);
    for (const struct op *op = block->first; op_is(op, &arith_constant_op); op = op->next)
        if (value_get_constant(op->results[0]) == expected)
            return op->results[0];
    struct builder start = builder_at_start(at, block);
    return build_constant(&start, expected);
}

static struct value *get_bool_constant(struct emitter *emitter, bool value)
{
    struct op *scope = block_get_parent_op(emitter->builder.block);
    if (!op_has_trait(scope, OP_ISOLATED | OP_FUNCTION | OP_UNREGISTERED))
        scope = op_get_parent_with_trait(scope, OP_ISOLATED | OP_FUNCTION | OP_UNREGISTERED);
    if (scope->region_count != 1)
        return build_bool_constant(&emitter->builder, value);
    uint64_t key = map_make_key(scope->id, value);
    struct value *known = map_get(&emitter->constants, key);
    if (!known) {
        known = get_or_create_leading_constant(&emitter->builder, op_get_body(scope), value);
        map_put(&emitter->job->scratch, &emitter->constants, key, known);
    }
    return known;
}

static struct value *get_ownership_flag(struct emitter *emitter, const struct owner *owner)
{
    assert(owner->states != NEEDS_FLAG || owner->flag);
    return owner->states == NEEDS_FLAG ? owner->flag : get_bool_constant(emitter, owner->states == MAY_OWN);
}

static bool always_owns(const struct forwarded_buffer *forwarded)
{
    return forwarded->is_moved && forwarded->source->states == MAY_OWN;
}

static bool may_own(const struct forwarded_buffer *forwarded)
{
    return forwarded->comparison_flag || (forwarded->is_moved && (forwarded->source->states & MAY_OWN));
}

static struct value *build_forwarded_flag(struct emitter *emitter, const struct forwarded_buffer *forwarded)
{
    if (always_owns(forwarded) || !may_own(forwarded))
        return get_bool_constant(emitter, may_own(forwarded));
    if (!forwarded->is_moved || forwarded->source->states != NEEDS_FLAG)
        return forwarded->comparison_flag;
    struct value *own_value = forwarded->source->flag;
    return forwarded->comparison_flag ? build_ori(&emitter->builder, own_value, forwarded->comparison_flag)
                                      : own_value;
}

static void add_result_flags(struct job *job, struct op *function)
{
    const struct type *type = function_get_type(function);
    type_vec results = {};
    for (uint32_t i = 0; i < type->result_count; i++)
        VEC_PUSH(&job->scratch, &results, type->results[i]);
    for (uint32_t i = 0; i < type->result_count; i++)
        if (type_is_memref(type->results[i]))
            VEC_PUSH(&job->scratch, &results, type_get_bool(job));
    signature_set_attrs(job, function, "res_attrs",
                        signature_get_attrs(job, function, "res_attrs", results.count));
    function_set_type(job, function,
                      type_get_function(job, type->inputs, type->input_count, results.items, results.count));
}

static void add_call_flags(struct ownership_analysis *analysis, struct op *call)
{
    struct job *job = analysis->job;
    const struct op *callee = call_get_callee(job, call);
    if (!callee || !map_get(&analysis->function_results, callee->id))
        return;
    for (uint32_t i = 0, count = call->result_count; i < count; i++) {
        if (!type_is_memref(call->results[i]->type))
            continue;
        struct owner *owner = get_owner(analysis, call->results[i]);
        struct value *flag = op_add_result(job, call, type_get_bool(job));
        if (owner->node->value == call->results[i])
            owner->flag = flag;
    }
    signature_set_attrs(job, call, "res_attrs",
                        signature_get_attrs(job, call, "res_attrs", call->result_count));
}

static struct value *add_sibling_value(struct job *job, const struct value *value, const struct type *type)
{
    return value->op ? op_add_result(job, value->op, type) : block_add_argument(job, value->block, type);
}

/* The flag of a select has placeholder operands until emit_select_frees() runs, when all flags exist. */
static void add_flag(struct job *job, struct owner *owner)
{
    struct value *value = owner->node->value;
    const struct type *type = type_get_bool(job);
    if (owner->node->kind == NODE_MERGE) {
        owner->flag = add_sibling_value(job, value, type);
    } else if (owner->node->kind == NODE_SELECT) {
        struct builder builder = builder_create_after(job, value->op);
        struct value *condition = op_get_operand(value->op, 0);
        owner->flag =
            build_simple_op(&builder, &arith_select_op, VALUES(condition, condition, condition), type)
                ->results[0];
    }
}

/* ---- Frees */

struct value *build_base_buffer(struct builder *builder, struct value *buffer)
{
    const struct type *type = buffer->type, *base_type = buffer_get_base_type(builder->job, type);
    if (type->unranked)
        return memref_build_reinterpret_cast(builder, buffer, base_type, fold_result_from_constant(0),
                                             nullptr, nullptr);
    if (type->layout && type == base_type)
        return buffer;
    return memref_build_extract_strided_metadata(builder, buffer)->results[0];
}

struct value *build_allocation_base(struct builder *builder, const struct buffer_node *node)
{
    bool is_allocation = node->kind == NODE_HEAP && op_has_trait(node->value->op, OP_EFFECTS_LISTED);
    return is_allocation ? node->value : build_base_buffer(builder, node->value);
}

/* If `condition` is null, the free is unconditional. */
static void emit_conditional_free(struct emitter *emitter, const struct owner *owner, struct value *condition)
{
    assert(owner->can_own && (owner->states & MAY_OWN));
    struct builder builder = condition ? build_guard(&emitter->builder, condition) : emitter->builder;
    memref_build_dealloc(&builder, build_allocation_base(&builder, owner->node));
}

/* An allocation has one owner, so a value that always owns its buffer cannot alias the owners of `group`. */
static void collect_retained_values(struct emitter *emitter, const struct dealloc_group *group)
{
    const struct ownership_analysis *analysis = emitter->analysis;
    struct owner *const *owners = analysis->group_owners.items + group->owners.first;
    const struct owner *first_co_owner = get_first_co_owner(owners[0]);
    bool is_one_co_owner_set = first_co_owner == get_first_co_owner(owners[group->owners.count - 1]);
    emitter->retained.count = emitter->retained_indices.count = 0;
    for (uint32_t i = 0; i < group->retained.count; i++) {
        uint32_t index = analysis->retained.items[group->retained.first + i];
        const struct owner *source = analysis->forwarded.items[index].source;
        if (source->states == MAY_OWN &&
            (!source->first_co_owner || (is_one_co_owner_set && source->first_co_owner != first_co_owner)))
            continue;
        VEC_PUSH(&emitter->job->scratch, &emitter->retained, source->node->value);
        VEC_PUSH(&emitter->job->scratch, &emitter->retained_indices, index);
    }
}

static uint32_t count_possible_owners(const struct ownership_analysis *analysis,
                                      const struct dealloc_group *group, const struct owner **last)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < group->owners.count; i++) {
        const struct owner *owner = analysis->group_owners.items[group->owners.first + i];
        if (owner->states & MAY_OWN) {
            *last = owner;
            count++;
        }
    }
    return count;
}

/* Returns for each retained value whether it becomes an owner. */
static struct value *const *build_comparison(struct emitter *emitter, const struct dealloc_group *group)
{
    const struct ownership_analysis *analysis = emitter->analysis;
    struct builder *builder = &emitter->builder;
    struct owner *const *owners = analysis->group_owners.items + group->owners.first;
    struct op *op =
        build_bufferization_dealloc(builder, emitter->buffers.items, emitter->conditions.items,
                                    emitter->buffers.count, emitter->retained.items, emitter->retained.count);
    if (!owners[0]->tracks_address)
        return op->results;
    /* The op would compare the wrong addresses, so it is lowered at once. */
    struct builder before = builder_create_before(emitter->job, op);
    value_vec addresses = {};
    for (uint32_t i = 0; i < emitter->retained.count; i++)
        VEC_PUSH(
            &emitter->job->scratch, &addresses,
            build_address(&before, analysis->forwarded.items[emitter->retained_indices.items[i]].source));
    for (uint32_t i = 0; i < group->owners.count; i++)
        if (owners[i]->states & MAY_OWN)
            VEC_PUSH(&emitter->job->scratch, &addresses, build_address(&before, owners[i]));
    return lower_dealloc(emitter->job, op, addresses.items);
}

static void emit_compared_frees(struct emitter *emitter, const struct dealloc_group *group)
{
    struct ownership_analysis *analysis = emitter->analysis;
    struct arena *scratch = &emitter->job->scratch;
    emitter->buffers.count = emitter->conditions.count = 0;
    for (uint32_t i = 0; i < group->owners.count; i++) {
        const struct owner *owner = analysis->group_owners.items[group->owners.first + i];
        if (owner->states & MAY_OWN) {
            VEC_PUSH(scratch, &emitter->buffers, build_allocation_base(&emitter->builder, owner->node));
            VEC_PUSH(scratch, &emitter->conditions, get_ownership_flag(emitter, owner));
        }
    }
    struct value *const *found = build_comparison(emitter, group);
    for (uint32_t i = 0; i < emitter->retained.count; i++) {
        struct forwarded_buffer *forwarded = &analysis->forwarded.items[emitter->retained_indices.items[i]];
        forwarded->comparison_flag = forwarded->comparison_flag
                                         ? build_ori(&emitter->builder, forwarded->comparison_flag, found[i])
                                         : found[i];
    }
    *analysis->result = (struct dealloc_result){.has_dealloc_ops = true, .needs_cleanup = true};
}

static void emit_dealloc_group(struct emitter *emitter, const struct dealloc_group *group)
{
    const struct owner *owner = nullptr;
    uint32_t owner_count = count_possible_owners(emitter->analysis, group, &owner);
    if (!owner_count)
        return;
    collect_retained_values(emitter, group);
    if (owner_count > 1 || emitter->retained.count)
        emit_compared_frees(emitter, group);
    else
        emit_conditional_free(emitter, owner, owner->states == NEEDS_FLAG ? owner->flag : nullptr);
}

/* Frees each operand that moved into `select` and was not selected, and completes the select's flag. */
static void emit_select_frees(struct emitter *emitter, const struct owner *select)
{
    struct op *op = select->node->value->op;
    struct builder *builder = &emitter->builder;
    *builder = builder_create_after(emitter->job, op);
    for (uint32_t i = 1; i <= 2; i++) {
        const struct owner *source = get_owner(emitter->analysis, op_get_operand(op, i));
        bool owns = source->is_moved && (source->states & MAY_OWN);
        if (select->flag)
            operand_set(&select->flag->op->operands[i],
                        owns ? get_ownership_flag(emitter, source) : get_bool_constant(emitter, false));
        if (!owns)
            continue;
        struct value *is_unselected = op_get_operand(op, 0);
        if (i == 1)
            is_unselected =
                build_binary(builder, &arith_xori_op, is_unselected, get_bool_constant(emitter, true));
        emit_conditional_free(emitter, source,
                              source->states == NEEDS_FLAG ? build_andi(builder, is_unselected, source->flag)
                                                           : is_unselected);
    }
}

/* ---- Ownership transfers */

static void emit_owned_return(struct emitter *emitter, struct op *op,
                              const struct forwarded_buffer *forwarded)
{
    if (always_owns(forwarded) || forwarded->source->node->provenance == PROVENANCE_HEAP ||
        map_get(&emitter->analysis->flow->device_results,
                map_make_key(op_get_parent(op)->id, forwarded->operand_index)))
        return;
    struct operand *operand = &op->operands[forwarded->operand_index];
    struct value *buffer = operand->value;
    struct builder builder = emitter->builder;
    const struct cause *cause = cause_create(emitter->job, CAUSE_FUNCTION_ABI, site_from_operand(operand));
    if (!may_own(forwarded)) {
        builder.cause = cause;
        operand_set(operand, build_buffer_clone(&builder, buffer, &emitter->alignments));
        return;
    }
    struct op *if_op =
        build_scf_if(&builder, build_forwarded_flag(emitter, forwarded), &buffer->type, 1, true);
    struct builder owned = builder_create_at_end(&builder, if_op->regions[SCF_THEN].first);
    build_scf_yield(&owned, &buffer, 1);
    builder = builder_create_at_end(&builder, if_op->regions[SCF_ELSE].first);
    struct builder cloning = builder;
    cloning.cause = cause;
    build_scf_yield(&builder, VALUES(build_buffer_clone(&cloning, buffer, &emitter->alignments)));
    operand_set(operand, if_op->results[0]);
}

static bool takes_flag(const struct forwarded_buffer *forwarded)
{
    return forwarded->receiver && (!forwarded->receiver->node || forwarded->receiver->states == NEEDS_FLAG);
}

static bool takes_address(const struct forwarded_buffer *forwarded)
{
    return forwarded->receiver && forwarded->receiver->tracks_address;
}

static bool forwards_flags(const struct ownership_analysis *analysis,
                           const struct ownership_transfer *transfer)
{
    for (uint32_t i = 0; i < transfer->forwarded.count; i++) {
        const struct forwarded_buffer *forwarded = &analysis->forwarded.items[transfer->forwarded.first + i];
        if (takes_flag(forwarded) || takes_address(forwarded))
            return true;
    }
    return false;
}

static bool has_frees(const struct ownership_analysis *analysis, const struct ownership_transfer *transfer)
{
    const struct owner *owner;
    for (uint32_t i = 0; i < transfer->dealloc_groups.count; i++)
        if (count_possible_owners(
                analysis, &analysis->dealloc_groups.items[transfer->dealloc_groups.first + i], &owner))
            return true;
    return false;
}

/* Sets the insertion point for the code on the edge of `transfer`. Returns the branch that takes its
 * flags. */
static struct op *set_edge_insertion_point(struct emitter *emitter, const struct ownership_transfer *transfer,
                                           uint32_t *successor)
{
    const struct ownership_analysis *analysis = emitter->analysis;
    struct op *op = transfer->op;
    struct block *target = op_get_successor(op, *successor);
    const struct block_position *block_info = &analysis->flow->blocks[target->id];
    bool frees = has_frees(analysis, transfer), flags = forwards_flags(analysis, transfer);
    if (op->successor_count == 1 || (!frees && (!flags || edges_are_cheap_to_edit(op))))
        return op;
    if (!flags && block_info->order->nodes[block_info->block_index]->predecessor_count == 1) {
        emitter->builder = builder_at_start(&emitter->builder, target);
        return op;
    }
    struct op *branch = split_edge(emitter->job, op, *successor, transfer->operand_count);
    emitter->builder = builder_create_before(emitter->job, branch);
    *successor = 0;
    return branch;
}

static void append_to_edge(struct job *job, struct op *op, uint32_t successor, value_vec flags)
{
    struct range old = op->def->branch->get_operands(op, successor);
    value_vec values = {};
    VEC_RESERVE(&job->scratch, &values, (size_t)old.count + flags.count);
    for (uint32_t i = 0; i < old.count + flags.count; i++)
        values.items[i] = i < old.count ? op_get_operand(op, old.first + i) : flags.items[i - old.count];
    op->def->branch->set_operands(job, op, successor, values.items, old.count + flags.count);
}

static void emit_transfer(struct emitter *emitter, const struct ownership_transfer *transfer)
{
    struct ownership_analysis *analysis = emitter->analysis;
    struct op *op = transfer->op;
    uint32_t successor = transfer->successor;
    emitter->builder = builder_create_before(emitter->job, op ? op : block_get_parent_op(transfer->block));
    emitter->builder.block = transfer->block;
    emitter->builder.before = op;
    if (op && transfer->kind == TRANSFER_EDGE)
        op = set_edge_insertion_point(emitter, transfer, &successor);
    for (uint32_t i = 0; i < transfer->dealloc_groups.count; i++)
        emit_dealloc_group(emitter, &analysis->dealloc_groups.items[transfer->dealloc_groups.first + i]);
    emitter->operands.count = 0;
    for (uint32_t i = 0; op && i < transfer->forwarded.count; i++) {
        const struct forwarded_buffer *forwarded = &analysis->forwarded.items[transfer->forwarded.first + i];
        if (takes_flag(forwarded))
            VEC_PUSH(&emitter->job->scratch, &emitter->operands, build_forwarded_flag(emitter, forwarded));
        else if (!forwarded->receiver)
            emit_owned_return(emitter, op, forwarded);
        if (takes_address(forwarded))
            VEC_PUSH(&emitter->job->scratch, &emitter->operands,
                     build_address(&emitter->builder, forwarded->source));
    }
    if (op && emitter->operands.count && transfer->kind == TRANSFER_EDGE)
        append_to_edge(emitter->job, op, successor, emitter->operands);
    else if (op && emitter->operands.count)
        op_append_operands(emitter->job, op, emitter->operands.items, emitter->operands.count);
}

void emit_ownership_code(struct ownership_analysis *analysis)
{
    struct emitter emitter = {.analysis = analysis, .job = analysis->job, .alignments.flow = analysis->flow};
    const struct buffer_flow *flow = analysis->flow;
    for (uint32_t i = 0; analysis->dynamic_functions.count && i < flow->calls.count; i++)
        add_call_flags(analysis, flow->calls.items[i]);
    for (uint32_t i = 0; i < analysis->dynamic_functions.count; i++)
        add_result_flags(analysis->job, analysis->dynamic_functions.items[i]);
    for (struct owner *owner = analysis->owners; owner < analysis->owners + flow->nodes.count; owner++) {
        if (owner->states == NEEDS_FLAG)
            add_flag(analysis->job, owner);
        if (owner->tracks_address && owner->node->kind == NODE_MERGE)
            owner->address =
                add_sibling_value(analysis->job, owner->node->value, type_get_index(analysis->job));
    }
    for (struct owner *owner = analysis->owners; owner < analysis->owners + flow->nodes.count; owner++) {
        if (owner->tracks_address && owner->node->kind != NODE_MERGE)
            build_tracked_address(analysis, owner);
        if (owner->can_own && owner->node->kind == NODE_SELECT)
            emit_select_frees(&emitter, owner);
    }
    for (uint32_t i = 0; i < analysis->transfers.count; i++)
        emit_transfer(&emitter, &analysis->transfers.items[i]);
}
