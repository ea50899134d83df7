/* A registry is a hash table from addresses to buffers, with linear probing. A released buffer keeps its slot
 * until the table is rebuilt, so an address that the allocator reuses takes no new slot. */
#include "core/passes/dealloc/registry_code.h"

#include "core/dialects/arith/arith.h"
#include "core/dialects/memref/memref.h"
#include "core/dialects/scf/scf.h"
#include "core/passes/dealloc/free_code.h"

enum slot_column { SLOT_ADDRESS, SLOT_STATE, SLOT_COLUMN_COUNT };
enum slot_state { SLOT_EMPTY, SLOT_LIVE, SLOT_RELEASED };

/* A rebuilt table has this many slots for each buffer. It is rebuilt once half of its slots are used. */
constexpr int64_t SLOTS_PER_BUFFER = 4;

struct hash_table {
    struct value *slots, *buffers, *capacity;
};

const struct type *registry_get_field_type(struct job *job, enum registry_field field,
                                           const struct type *base_type)
{
    const struct type *index = type_get_index(job);
    switch (field) {
    case REGISTRY_IS_ENABLED:
        return type_get_bool(job);
    case REGISTRY_LOCK:
        return get_lock_type(job);
    case REGISTRY_USED_COUNT:
        return get_cell_type(job, index);
    case REGISTRY_SLOTS:
        return get_cell_type(job,
                             type_get_memref(job, INTS(DYNAMIC, SLOT_COLUMN_COUNT), index, nullptr, nullptr));
    default:
        return get_cell_type(job, type_get_memref(job, INTS(DYNAMIC), base_type, nullptr, nullptr));
    }
}

/* ---- Slots */

static struct value *load_column(struct builder *builder, struct hash_table table, struct value *slot,
                                 enum slot_column column)
{
    return memref_build_load(builder, table.slots,
                             (struct value *[]){slot, build_index_constant(builder, column)});
}

static void store_column(struct builder *builder, struct hash_table table, struct value *slot,
                         enum slot_column column, struct value *value)
{
    memref_build_store(builder, value, table.slots,
                       (struct value *[]){slot, build_index_constant(builder, column)});
}

static struct value *compare_state(struct builder *builder, struct hash_table table, struct value *slot,
                                   enum int_predicate predicate, enum slot_state state)
{
    struct value *actual = load_column(builder, table, slot, SLOT_STATE);
    return build_cmpi(builder, predicate, actual, build_index_constant(builder, state));
}

static struct value *build_increment(struct builder *builder, struct value *index)
{
    return build_addi(builder, index, build_index_constant(builder, 1));
}

/* Returns the slot that has `address`, or else the empty slot in which to insert it. */
static struct value *find_slot(struct builder *builder, struct hash_table table, struct value *address)
{
    struct job *job = builder->job;
    const struct type *index = type_get_index(job);
    struct value *start = build_binary(builder, &arith_remui_op, address, table.capacity);
    struct op *loop = build_op(builder, &(struct op_spec){.def = &scf_while_op,
                                                          .operands = &start,
                                                          .operand_count = 1,
                                                          .result_types = &index,
                                                          .result_count = 1,
                                                          .region_count = 2});
    struct builder before = builder_create_at_end(builder, region_add_block(job, &loop->regions[SCF_BEFORE]));
    struct value *slot = block_add_argument(job, before.block, index);
    struct value *differs =
        build_cmpi(&before, CMP_NE, load_column(&before, table, slot, SLOT_ADDRESS), address);
    struct value *continues =
        build_andi(&before, differs, compare_state(&before, table, slot, CMP_NE, SLOT_EMPTY));
    build_simple_op(&before, &scf_condition_op, VALUES(continues, slot), nullptr);
    struct builder after = builder_create_at_end(builder, region_add_block(job, &loop->regions[SCF_AFTER]));
    struct value *next = build_increment(&after, block_add_argument(job, after.block, index));
    build_scf_yield(&after, VALUES(build_binary(&after, &arith_remui_op, next, table.capacity)));
    return loop->results[0];
}

static void insert_buffer(struct builder *builder, struct hash_table table, struct value *buffer)
{
    struct value *address = memref_build_extract_aligned_pointer_as_index(builder, buffer);
    struct value *slot = find_slot(builder, table, address);
    store_column(builder, table, slot, SLOT_ADDRESS, address);
    store_column(builder, table, slot, SLOT_STATE, build_index_constant(builder, SLOT_LIVE));
    memref_build_store(builder, buffer, table.buffers, &slot);
}

/* Builds a loop over the live slots. Returns a builder for its body, and sets `slot` to the current one. */
static struct builder build_live_slot_loop(struct builder *builder, struct hash_table table,
                                           struct value **slot)
{
    struct builder body = build_index_loop(builder, table.capacity);
    *slot = body.block->arguments[0];
    return build_guard(&body, compare_state(&body, table, *slot, CMP_EQ, SLOT_LIVE));
}

/* ---- Tables */

static struct hash_table load_table(struct builder *builder, const struct registry_values *registry)
{
    struct hash_table table;
    table.slots = memref_build_load(builder, registry->fields[REGISTRY_SLOTS], nullptr);
    table.buffers = memref_build_load(builder, registry->fields[REGISTRY_BUFFERS], nullptr);
    table.capacity = memref_build_dim(builder, table.slots, build_index_constant(builder, 0));
    return table;
}

/* Gives `registry` a new, empty table. */
static struct hash_table allocate_table(struct builder *builder, const struct registry_values *registry,
                                        struct value *capacity)
{
    struct value *slots_cell = registry->fields[REGISTRY_SLOTS],
                 *buffers_cell = registry->fields[REGISTRY_BUFFERS];
    struct hash_table table = {.capacity = capacity};
    table.slots = build_array_allocation(builder, slots_cell->type->element, capacity);
    table.buffers = build_array_allocation(builder, buffers_cell->type->element, capacity);
    struct builder body = build_index_loop(builder, capacity);
    for (enum slot_column column = 0; column < SLOT_COLUMN_COUNT; column++)
        store_column(&body, table, body.block->arguments[0], column, build_index_constant(&body, SLOT_EMPTY));
    memref_build_store(builder, table.slots, slots_cell, nullptr);
    memref_build_store(builder, table.buffers, buffers_cell, nullptr);
    return table;
}

static void free_table(struct builder *builder, struct hash_table table)
{
    memref_build_dealloc(builder, table.slots);
    memref_build_dealloc(builder, table.buffers);
}

static void increment_used_count(struct builder *builder, const struct registry_values *registry)
{
    struct value *cell = registry->fields[REGISTRY_USED_COUNT];
    memref_build_store(builder, build_increment(builder, memref_build_load(builder, cell, nullptr)), cell,
                       nullptr);
}

/* The new capacity is odd, so that aligned addresses spread over all slots. */
static void rebuild_if_half_used(struct builder *builder, const struct registry_values *registry)
{
    struct value *count_cell = registry->fields[REGISTRY_USED_COUNT], *slot;
    struct hash_table old = load_table(builder, registry);
    struct value *required = build_increment(builder, memref_build_load(builder, count_cell, nullptr));
    struct builder guard = build_guard(
        builder, build_cmpi(builder, CMP_UGT, build_addi(builder, required, required), old.capacity));
    memref_build_store(&guard, build_index_constant(&guard, 0), count_cell, nullptr);
    struct builder counting = build_live_slot_loop(&guard, old, &slot);
    increment_used_count(&counting, registry);
    required = build_increment(&guard, memref_build_load(&guard, count_cell, nullptr));
    struct value *capacity = build_muli(&guard, required, build_index_constant(&guard, SLOTS_PER_BUFFER));
    struct hash_table table = allocate_table(&guard, registry, build_increment(&guard, capacity));
    struct builder copying = build_live_slot_loop(&guard, old, &slot);
    insert_buffer(&copying, table, memref_build_load(&copying, old.buffers, &slot));
    free_table(&guard, old);
}

/* ---- Registries */

struct registry_values build_registry(struct builder *builder, const struct type *base_type, bool is_enabled)
{
    struct builder stack = builder_at_start(builder, find_stack_block(builder->block->region));
    struct registry_values registry = {{build_bool_constant(builder, is_enabled)}};
    for (enum registry_field field = REGISTRY_LOCK; field < REGISTRY_FIELD_COUNT; field++)
        registry.fields[field] =
            memref_build_alloca(&stack, registry_get_field_type(builder->job, field, base_type), nullptr, 0);
    if (is_enabled) {
        build_lock_initialization(builder, registry.fields[REGISTRY_LOCK]);
        memref_build_store(builder, build_index_constant(builder, 0), registry.fields[REGISTRY_USED_COUNT],
                           nullptr);
        allocate_table(builder, &registry, build_index_constant(builder, 1));
    }
    return registry;
}

/* Returns a builder for ops that run with the lock held, and only if the registry is enabled. */
static struct builder build_critical_section(struct builder *builder, const struct registry_values *registry)
{
    struct builder guard = build_guard(builder, registry->fields[REGISTRY_IS_ENABLED]);
    build_lock_acquire(&guard, registry->fields[REGISTRY_LOCK]);
    struct op *acquisition = guard.before->previous;
    build_lock_release(&guard, registry->fields[REGISTRY_LOCK]);
    guard.before = acquisition->next;
    return guard;
}

void build_registry_add(struct builder *builder, const struct registry_values *registry, struct value *buffer)
{
    struct builder locked = build_critical_section(builder, registry);
    rebuild_if_half_used(&locked, registry);
    struct hash_table table = load_table(&locked, registry);
    insert_buffer(&locked, table, build_base_buffer(&locked, buffer));
    increment_used_count(&locked, registry);
}

void build_registry_release(struct builder *builder, const struct registry_values *registry,
                            struct value *buffer)
{
    struct builder locked = build_critical_section(builder, registry);
    struct hash_table table = load_table(&locked, registry);
    struct value *slot =
        find_slot(&locked, table, memref_build_extract_aligned_pointer_as_index(&locked, buffer));
    struct builder found = build_guard(&locked, compare_state(&locked, table, slot, CMP_EQ, SLOT_LIVE));
    store_column(&found, table, slot, SLOT_STATE, build_index_constant(&found, SLOT_RELEASED));
}

void build_registry_free(struct builder *builder, const struct registry_values *registry, value_vec retained)
{
    struct hash_table table = load_table(builder, registry);
    struct value *slot;
    struct builder body = build_live_slot_loop(builder, table, &slot);
    build_free_unless_retained(&body, memref_build_load(&body, table.buffers, &slot), retained);
    free_table(builder, table);
}
