#include "core/passes/dealloc/free_code.h"

#include "core/dialects/arith/arith.h"
#include "core/dialects/bufferization/bufferization.h"
#include "core/dialects/memref/memref.h"
#include "core/dialects/scf/scf.h"
#include "core/dialects/ub/ub.h"

const struct type *get_cell_type(struct job *job, const struct type *element)
{
    return type_get_memref(job, nullptr, 0, element, nullptr, nullptr);
}

struct block *find_stack_block(const struct region *region)
{
    while (op_is_region_branch(region->op) && !op_has_trait(region->op, OP_PARALLEL | OP_ISOLATED))
        region = region->op->block->region;
    return region->first;
}

struct value *build_array_allocation(struct builder *builder, const struct type *type, struct value *capacity)
{
    struct value *array = memref_build_alloc(builder, type, &capacity, 0);
    op_set_attr(builder->job, array->op, "bufferization.manual_deallocation", attr_get_unit(builder->job));
    return array;
}

struct builder build_index_loop(struct builder *builder, struct value *length)
{
    struct value *zero = build_index_constant(builder, 0), *one = build_index_constant(builder, 1);
    struct builder body =
        builder_create_at_end(builder, op_get_body(build_scf_for(builder, zero, length, one, nullptr, 0)));
    body.before = build_scf_yield(&body, nullptr, 0);
    return body;
}

/* ---- Spin locks */

const struct type *get_lock_type(struct job *job)
{
    return get_cell_type(job, type_get_integer(job, 32));
}

void build_lock_initialization(struct builder *builder, struct value *lock)
{
    memref_build_store(builder, build_int_constant(builder, lock->type->element, 0), lock, nullptr);
}

/* Atomically stores `state` in `lock`, and returns the previous state. */
static struct value *build_exchange(struct builder *builder, struct value *lock, int64_t state)
{
    struct job *job = builder->job;
    const struct type *word = lock->type->element;
    struct op *exchange = build_simple_op(builder, &memref_atomic_rmw_op,
                                          VALUES(build_int_constant(builder, word, state), lock), word);
    op_set_attr(job, exchange, "kind",
                attr_get_integer(job, type_get_integer(job, 64), MEMREF_ATOMIC_ASSIGN));
    return exchange->results[0];
}

void build_lock_acquire(struct builder *builder, struct value *lock)
{
    struct op *loop = build_op(builder, &(struct op_spec){.def = &scf_while_op, .region_count = 2});
    struct builder before =
        builder_create_at_end(builder, region_add_block(builder->job, &loop->regions[SCF_BEFORE]));
    struct value *previous = build_exchange(&before, lock, 1);
    struct value *is_held =
        build_cmpi(&before, CMP_NE, previous, build_int_constant(&before, previous->type, 0));
    build_simple_op(&before, &scf_condition_op, &is_held, 1, nullptr);
    struct builder after =
        builder_create_at_end(builder, region_add_block(builder->job, &loop->regions[SCF_AFTER]));
    build_scf_yield(&after, nullptr, 0);
}

void build_lock_release(struct builder *builder, struct value *lock)
{
    build_exchange(builder, lock, 0);
}

/* ---- Exits */

/* No defined run reaches ub.unreachable, so nothing is freed there. */
const block_vec *get_region_exits(struct job *job, struct map *cache, const struct region *region)
{
    block_vec *exits = map_get(cache, (uintptr_t)region);
    if (exits)
        return exits;
    exits = ARENA_NEW(&job->scratch, block_vec);
    map_put(&job->scratch, cache, (uintptr_t)region, exits);
    FOR_EACH_BLOCK (block, region)
        if (!block->last || !(block->last->successor_count || op_is(block->last, &ub_unreachable_op)))
            VEC_PUSH(&job->scratch, exits, block);
    return exits;
}

struct builder builder_create_at_exit(struct job *job, struct block *exit, const struct op *op)
{
    return (struct builder){
        .job = job, .block = exit, .before = block_get_terminator(exit), .location = op->location};
}

value_vec build_returned_addresses(struct builder *at, const struct buffer_flow *flow,
                                   const struct attr *space)
{
    struct job *job = at->job;
    value_vec addresses = {};
    for (uint32_t i = 0; at->before && i < at->before->operand_count; i++) {
        struct value *tensor = op_get_operand(at->before, i);
        if (!type_is_tensor(tensor->type) || !buffer_flow_get_node(flow, tensor))
            continue;
        const struct type *type = tensor->type;
        const struct attr *layout = type->unranked ? nullptr : layout_get_fully_dynamic(job, type->rank);
        struct op *buffer = build_simple_op(at, &bufferization_to_buffer_op, &tensor, 1,
                                            type_convert_to_memref(job, type, layout, space));
        op_set_attr(job, buffer, "read_only", attr_get_unit(job));
        struct value *address = memref_build_extract_aligned_pointer_as_index(at, buffer->results[0]);
        VEC_PUSH(&job->scratch, &addresses, address);
    }
    return addresses;
}

void build_free_unless_retained(struct builder *builder, struct value *buffer, value_vec retained)
{
    struct value *address =
        retained.count ? memref_build_extract_aligned_pointer_as_index(builder, buffer) : nullptr;
    struct value *is_dead = nullptr;
    for (uint32_t i = 0; i < retained.count; i++) {
        struct value *differs = build_cmpi(builder, CMP_NE, retained.items[i], address);
        is_dead = is_dead ? build_andi(builder, is_dead, differs) : differs;
    }
    struct builder guard = is_dead ? build_guard(builder, is_dead) : *builder;
    memref_build_dealloc(&guard, buffer);
}
