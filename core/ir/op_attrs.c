/* The attribute arrays of ops. They are immutable, so ops with equal attributes usually share one. */
#include "core/ir/ir.h"
#include "core/ir/named_attrs.h"

constexpr uint32_t CACHE_SLOT_COUNT = 256;
constexpr uint32_t MAX_SHARED_COUNT = 8;

struct attr_array_slot {
    const struct named_attr *entries;
    uint32_t count;
};

static const struct named_attr *create_array(struct job *job, const struct named_attr *entries,
                                             uint32_t count, const struct attr *properties)
{
    struct attr_array *array =
        arena_allocate_uninitialized(&job->arena, sizeof *array + count * sizeof *entries);
    array->properties = properties;
    array->segment_sizes = named_attrs_get(entries, count, str_from_text(OPERAND_SEGMENT_SIZES));
    for (uint32_t i = 0; i < count; i++)
        array->entries[i] = entries[i];
    return array->entries;
}

static bool has_entries(const struct attr_array_slot *slot, const struct named_attr *entries, uint32_t count)
{
    if (slot->count != count)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (slot->entries[i].value != entries[i].value || !str_equal(slot->entries[i].name, entries[i].name))
            return false;
    return true;
}

static const struct named_attr *share_entries(struct job *job, const struct named_attr *entries,
                                              uint32_t count)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < count; i++)
        hash = hash_word(hash, map_make_key(entries[i].value->id, (uint32_t)entries[i].name.length));
    if (!job->attr_arrays)
        job->attr_arrays = ARENA_ARRAY(&job->arena, struct attr_array_slot, CACHE_SLOT_COUNT);
    struct attr_array_slot *slot = &job->attr_arrays[hash % CACHE_SLOT_COUNT];
    if (!has_entries(slot, entries, count))
        *slot = (struct attr_array_slot){create_array(job, entries, count, nullptr), count};
    return slot->entries;
}

static struct named_attr *reserve_entries(struct job *job, size_t count,
                                          struct named_attr local[static MAX_SHARED_COUNT])
{
    return count <= MAX_SHARED_COUNT ? local : ARENA_ARRAY(&job->scratch, struct named_attr, count);
}

static void store_entries(struct job *job, struct op *op, const struct named_attr *entries, uint32_t count)
{
    if (op->has_properties || count > MAX_SHARED_COUNT)
        op->attrs = create_array(job, entries, count, op_get_properties(op));
    else
        op->attrs = count ? share_entries(job, entries, count) : nullptr;
    op->attr_count = count;
}

void op_set_attrs(struct job *job, struct op *op, const struct named_attr *attrs, uint32_t count)
{
    struct arena_mark mark = arena_get_mark(&job->scratch);
    struct named_attr local[MAX_SHARED_COUNT], *entries = reserve_entries(job, count, local);
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (attrs[i].value)
            entries[kept_count++] = attrs[i];
    if (kept_count > 1)
        named_attrs_sort(entries, kept_count);
    store_entries(job, op, entries, kept_count);
    arena_release(&job->scratch, mark);
}

void op_set_attr(struct job *job, struct op *op, const char *name, const struct attr *value)
{
    if (op_get_attr(op, name) == value)
        return;
    struct arena_mark mark = arena_get_mark(&job->scratch);
    struct named_attr local[MAX_SHARED_COUNT], changed = {str_from_text(name), value};
    struct named_attr *entries = reserve_entries(job, (size_t)op->attr_count + 1, local);
    store_entries(job, op, entries, named_attrs_set_entry(op->attrs, op->attr_count, changed, entries));
    arena_release(&job->scratch, mark);
}

void op_set_properties(struct job *job, struct op *op, const struct attr *properties)
{
    if (properties == op_get_properties(op))
        return;
    op->attrs = create_array(job, op->attrs, op->attr_count, properties);
    op->has_properties = properties != nullptr;
}
