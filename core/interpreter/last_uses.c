/* Finds the ops after which a tensor or vector is dead. Releasing it there bounds the memory, and lets the
 * last user update it in place. Missing a last use only costs a copy. */
#include "core/interpreter/structural.h"

constexpr uint32_t MAX_SEARCHED_BLOCK_COUNT = 32;

typedef VEC(const struct op *) user_vec;

static bool runs_regions_at_most_once(const struct op *op)
{
    const char *name = op->def->name;
    return strcmp(name, "scf.if") == 0 || strcmp(name, "scf.index_switch") == 0 ||
           strcmp(name, "affine.if") == 0;
}

static void add_last_use(struct interpreter *interpreter, const struct op *op, struct last_use use)
{
    use.next = interpreter->ops[op->id].last_uses;
    interpreter->ops[op->id].last_uses = arena_copy(interpreter->arena, &use, sizeof use);
}

/* For a value that is dead at the end of `block`. */
static void record_in_block(struct interpreter *interpreter, const struct value *value,
                            const struct block *block, const user_vec *users)
{
    const struct op *last = nullptr;
    user_vec nested = {};
    uint32_t direct_use_count = 0;
    for (uint32_t i = 0; i < users->count; i++) {
        job_poll(interpreter->job);
        const struct op *ancestor = op_find_ancestor_in_block(users->items[i], block);
        if (!ancestor || (last && ancestor != last && op_is_before(ancestor, last)))
            continue;
        if (ancestor != last)
            nested.count = direct_use_count = 0;
        last = ancestor;
        if (ancestor == users->items[i])
            direct_use_count++;
        else
            VEC_PUSH(&interpreter->job->scratch, &nested, users->items[i]);
    }
    if (!last)
        return;
    add_last_use(interpreter, last,
                 (struct last_use){value, .direct_use_count = direct_use_count,
                                   .is_used_in_regions = nested.count > 0});
    if (nested.count && runs_regions_at_most_once(last))
        for (uint32_t i = 0; i < last->region_count && i < MAX_SEARCHED_BLOCK_COUNT; i++)
            if (last->regions[i].first)
                record_in_block(interpreter, value, last->regions[i].first, &nested);
}

struct block_set {
    const struct block *items[MAX_SEARCHED_BLOCK_COUNT];
    uint32_t count;
};

static bool block_set_contains(const struct block_set *set, const struct block *block)
{
    for (uint32_t i = 0; i < set->count; i++)
        if (set->items[i] == block)
            return true;
    return false;
}

/* False if the set is full. */
static bool block_set_add(struct block_set *set, const struct block *block)
{
    if (block_set_contains(set, block))
        return true;
    if (set->count == MAX_SEARCHED_BLOCK_COUNT)
        return false;
    set->items[set->count++] = block;
    return true;
}

/* Whether control may get from the end of `start` to one of `using_blocks` without entering `definition`. */
static bool may_be_live_out(const struct block *start, const struct block *definition,
                            const struct block_set *using_blocks)
{
    struct block_set visited = {{start}, 1};
    for (uint32_t i = 0; i < visited.count; i++) {
        const struct op *terminator = visited.items[i]->last;
        if (terminator && terminator->successor_count > MAX_SEARCHED_BLOCK_COUNT)
            return true;
        for (uint32_t j = 0; terminator && j < terminator->successor_count; j++) {
            const struct block *successor = op_get_successor(terminator, j);
            if (successor != definition &&
                (block_set_contains(using_blocks, successor) || !block_set_add(&visited, successor)))
                return true;
        }
    }
    return false;
}

void last_uses_record(struct interpreter *interpreter, const struct value *value)
{
    if (!value->first_use) {
        if (value->op)
            add_last_use(interpreter, value->op, (struct last_use){.value = value});
        return;
    }
    const struct block *definition = value_get_block(value);
    /* The shared outputs of scf.forall are set once for all its iterations. */
    if (value->block && strcmp(block_get_parent_op(definition)->def->name, "scf.forall") == 0)
        return;
    struct block_set using_blocks = {};
    user_vec users = {};
    FOR_EACH_USE (use, value) {
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a used value has a block
        const struct op *ancestor = op_find_ancestor_in_region(use->op, definition->region);
        if (!ancestor || !block_set_add(&using_blocks, ancestor->block))
            return;
        VEC_PUSH(&interpreter->job->scratch, &users, use->op);
    }
    for (uint32_t i = 0; i < using_blocks.count; i++) {
        const struct block *block = using_blocks.items[i];
        bool is_local = using_blocks.count == 1 && block == definition;
        if (is_local || !may_be_live_out(block, definition, &using_blocks))
            record_in_block(interpreter, value, block, &users);
    }
}
