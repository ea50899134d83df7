/* Builds the deferred frees. A buffer that is not allocated exactly once in its region is recorded in a list,
 * which is emptied at the region's exits. The list is on the stack unless the allocation may repeat. */
#include "core/dialects/arith/arith.h"
#include "core/dialects/memref/memref.h"
#include "core/dialects/scf/scf.h"
#include "core/passes/dealloc/free_code.h"
#include "core/passes/dealloc/ownership_analysis.h"

struct free_list {
    const struct type *type; /* of the array of buffers */
    struct value *length;    /* a memref<index> */
    struct value *storage;   /* the array, or if it can grow a memref that holds the array */
    struct value *lock;      /* null if only one thread appends */
    bool can_grow;
};

static struct free_list create_list(const struct builder *location, const struct deferred_free *free,
                                    const struct type *element, bool can_grow)
{
    const struct region *region = free->scope.region;
    struct job *job = location->job;
    struct builder start = builder_at_start(location, region->first);
    struct builder stack = builder_at_start(location, find_stack_block(region));
    struct free_list list = {
        .type = type_get_memref(job, INTS(can_grow ? DYNAMIC : 1), element, nullptr, nullptr),
        .can_grow = can_grow};
    list.length = memref_build_alloca(&stack, get_cell_type(job, type_get_index(job)), nullptr, 0);
    list.storage =
        memref_build_alloca(&stack, can_grow ? get_cell_type(job, list.type) : list.type, nullptr, 0);
    memref_build_store(&start, build_index_constant(&start, 0), list.length, nullptr);
    if (can_grow) {
        struct value *capacity = build_index_constant(&start, 1);
        memref_build_store(&start, build_array_allocation(&start, list.type, capacity), list.storage,
                           nullptr);
    }
    if (free->scope.is_concurrent) {
        list.lock = memref_build_alloca(&stack, get_lock_type(job), nullptr, 0);
        build_lock_initialization(&start, list.lock);
    }
    return list;
}

static struct value *load_array(struct builder *builder, const struct free_list *list)
{
    return list->can_grow ? memref_build_load(builder, list->storage, nullptr) : list->storage;
}

static void grow_if_full(struct builder *builder, const struct free_list *list, struct value *length)
{
    struct value *array = load_array(builder, list);
    struct value *capacity = memref_build_dim(builder, array, build_index_constant(builder, 0));
    struct builder guard = build_guard(builder, build_cmpi(builder, CMP_EQ, length, capacity));
    struct value *doubled = build_addi(&guard, capacity, capacity);
    struct value *larger = build_array_allocation(&guard, list->type, doubled);
    struct builder body = build_index_loop(&guard, length);
    memref_build_store(&body, memref_build_load(&body, array, body.block->arguments), larger,
                       body.block->arguments);
    memref_build_dealloc(&guard, array);
    memref_build_store(&guard, larger, list->storage, nullptr);
}

static void append_buffer(struct builder *builder, const struct free_list *list, struct value *buffer)
{
    if (list->lock)
        build_lock_acquire(builder, list->lock);
    struct value *length = memref_build_load(builder, list->length, nullptr);
    if (list->can_grow)
        grow_if_full(builder, list, length);
    memref_build_store(builder, buffer, load_array(builder, list), &length);
    memref_build_store(builder, build_addi(builder, length, build_index_constant(builder, 1)), list->length,
                       nullptr);
    if (list->lock)
        build_lock_release(builder, list->lock);
}

static void free_listed_buffers(struct builder *builder, const struct free_list *list, value_vec retained)
{
    struct value *array = load_array(builder, list);
    struct builder body = build_index_loop(builder, memref_build_load(builder, list->length, nullptr));
    build_free_unless_retained(&body, memref_build_load(&body, array, body.block->arguments), retained);
    if (list->can_grow)
        memref_build_dealloc(builder, array);
}

/* The addresses of those results of one op that may be the same allocation. */
struct address_table {
    struct builder builder; /* after the op and the code for its earlier results */
    struct value *addresses;
    uint32_t count;
};

struct address_tables {
    struct map by_first_result; /* by node index */
    struct map deferred_nodes;  /* by node index: the aliasing results that have a deferred free */
};

static struct value *append_address(struct address_table *table, struct value *buffer)
{
    struct value *address = memref_build_extract_aligned_pointer_as_index(&table->builder, buffer);
    struct value *index = build_index_constant(&table->builder, table->count++);
    memref_build_store(&table->builder, address, table->addresses, &index);
    return address;
}

/* A new table starts with the results that have no deferred free, so that no alias frees them. */
static struct address_table *get_address_table(const struct ownership_analysis *analysis,
                                               struct address_tables *tables, const struct buffer_node *first)
{
    struct job *job = analysis->job;
    struct address_table *table = map_get(&tables->by_first_result, first->index);
    if (table)
        return table;
    struct op *op = first->value->op;
    table = ARENA_NEW(&job->scratch, struct address_table);
    map_put(&job->scratch, &tables->by_first_result, first->index, table);
    table->builder = builder_create_after(job, op);
    struct builder stack = builder_at_start(&table->builder, find_stack_block(op->block->region));
    table->addresses = memref_build_alloca(
        &stack, type_get_memref(job, INTS(op->result_count), type_get_index(job), nullptr, nullptr), nullptr,
        0);
    for (uint32_t i = 0; i < op->result_count; i++) {
        const struct buffer_node *node = type_is_memref(op->results[i]->type)
                                             ? buffer_flow_get_node(analysis->flow, op->results[i])
                                             : nullptr;
        if (node && node->first_aliasing_result == first && !map_get(&tables->deferred_nodes, node->index))
            append_address(table, op->results[i]);
    }
    return table;
}

/* Adds `buffer` to `table`, and returns a builder for what is to run only if it was not already there. */
static struct builder build_if_distinct(struct address_table *table, struct value *buffer)
{
    struct builder *builder = &table->builder;
    struct value *count = build_index_constant(builder, table->count);
    struct value *address = append_address(table, buffer), *initial = build_bool_constant(builder, true);
    struct value *zero = build_index_constant(builder, 0), *one = build_index_constant(builder, 1);
    struct op *loop = build_scf_for(builder, zero, count, one, &initial, 1);
    struct builder body = builder_create_at_end(builder, op_get_body(loop));
    struct value *differs =
        build_cmpi(&body, CMP_NE, memref_build_load(&body, table->addresses, body.block->arguments), address);
    struct value *is_distinct = build_andi(&body, loop_get_tied_iter_arg(loop, 0), differs);
    build_scf_yield(&body, &is_distinct, 1);
    return build_guard(builder, loop->results[0]);
}

static struct free_list record_buffer(struct ownership_analysis *analysis, struct address_tables *tables,
                                      const struct deferred_free *free)
{
    const struct buffer_node *node = free->node, *first = node->first_aliasing_result;
    struct builder after = first ? build_if_distinct(get_address_table(analysis, tables, first), node->value)
                                 : builder_create_after(analysis->job, node->value->op);
    struct value *buffer = build_allocation_base(&after, node);
    /* If nothing else refers to it, the buffer of the previous iteration is dead when the op runs again. */
    bool repeats = free->scope.repeats || free->scope.repeats_in_task || free->scope.is_concurrent;
    bool replaces_previous = repeats && !free->scope.is_concurrent && !first && !node->targets &&
                             !(node->flags & BUFFER_FLAG_STORED);
    struct free_list list = create_list(&after, free, buffer->type, repeats && !replaces_previous);
    if (replaces_previous) {
        struct builder before = builder_create_before(analysis->job, node->value->op);
        free_listed_buffers(&before, &list, (value_vec){});
        memref_build_store(&before, build_index_constant(&before, 0), list.length, nullptr);
    }
    append_buffer(&after, &list, buffer);
    analysis->result->needs_cleanup = true;
    return list;
}

void emit_deferred_frees(struct ownership_analysis *analysis)
{
    struct job *job = analysis->job;
    struct map exits_by_region = {};
    struct address_tables tables = {};
    for (uint32_t i = 0; i < analysis->deferred_frees.count; i++) {
        const struct deferred_free *free = &analysis->deferred_frees.items[i];
        if (free->node->first_aliasing_result)
            map_put(&job->scratch, &tables.deferred_nodes, free->node->index, free);
    }
    for (uint32_t i = 0; i < analysis->deferred_frees.count; i++) {
        const struct deferred_free *free = &analysis->deferred_frees.items[i];
        struct free_list list =
            free->is_direct ? (struct free_list){} : record_buffer(analysis, &tables, free);
        const block_vec *exits = get_region_exits(job, &exits_by_region, free->scope.region);
        for (uint32_t e = 0; e < exits->count; e++) {
            struct builder builder = builder_create_at_exit(job, exits->items[e], free->node->value->op);
            value_vec returned =
                free->may_be_returned
                    ? build_returned_addresses(&builder, analysis->flow, free->node->value->type->space)
                    : (value_vec){};
            if (free->is_direct)
                build_free_unless_retained(&builder, build_allocation_base(&builder, free->node), returned);
            else
                free_listed_buffers(&builder, &list, returned);
        }
    }
}
