/* The operand and result arrays of ops, and their groups. */
#include "core/ir/ir.h"

static void move_operand(struct operand *to, const struct operand *from)
{
    *to = *from;
    if (!to->value)
        return;
    *to->previous_next_use = to;
    if (to->next_use)
        to->next_use->previous_next_use = &to->next_use;
}

/* Few arrays grow, so an op stores no capacities. One that has grown is preceded by its own. */
static size_t get_capacity(const void *items, uint32_t count, bool has_grown)
{
    return has_grown ? ((const size_t *)items)[-1] : count;
}

/* Returns uninitialized room for at least `needed` items of `size` bytes, in place of `old_capacity`. */
static void *grow_op_array(struct job *job, size_t old_capacity, size_t needed, size_t size)
{
    size_t capacity = needed > 2 * old_capacity ? needed : 2 * old_capacity;
    if (capacity > UINT32_MAX)
        budget_raise_exhausted(&job->budget);
    size_t *header = arena_allocate_uninitialized(&job->arena, sizeof *header + capacity * size);
    *header = capacity;
    return header + 1;
}

static void reserve_operands(struct job *job, struct op *op, size_t needed)
{
    struct operand *old = op->operands;
    size_t capacity = get_capacity(old, op->operand_count, op->has_grown_operands);
    if (needed <= capacity)
        return;
    op->operands = grow_op_array(job, capacity, needed, sizeof *old);
    op->has_grown_operands = true;
    for (uint32_t i = 0; i < op->operand_count; i++)
        move_operand(&op->operands[i], &old[i]);
}

struct value *op_add_result(struct job *job, struct op *op, const struct type *type)
{
    uint32_t count = op->result_count;
    if (count == get_capacity(op->results, count, op->has_grown_results)) {
        op->results = memcpy(grow_op_array(job, count, (size_t)count + 1, sizeof *op->results), op->results,
                             count * sizeof *op->results);
        op->has_grown_results = true;
    }
    struct value *value = arena_allocate_uninitialized(&job->arena, sizeof *value);
    *value = (struct value){.type = type, .op = op, .id = job->value_count++, .index = count};
    return op->results[op->result_count++] = value;
}

void op_splice_operands(struct job *job, struct op *op, struct range old, struct value *const *values,
                        uint32_t count)
{
    assert(old.first <= op->operand_count && old.count <= op->operand_count - old.first);
    reserve_operands(job, op, (size_t)op->operand_count - old.count + count);
    struct operand *first = op->operands + old.first;
    uint32_t tail = op->operand_count - old.first - old.count;
    for (uint32_t i = 0; i < old.count; i++)
        operand_set(&first[i], nullptr);
    for (uint32_t i = 0; count != old.count && i < tail; i++) {
        uint32_t index = count < old.count ? i : tail - 1 - i;
        move_operand(&first[count + index], &first[old.count + index]);
    }
    for (uint32_t i = 0; i < count; i++) {
        first[i] = (struct operand){.op = op};
        operand_set(&first[i], values[i]);
    }
    op->operand_count = old.first + count + tail;
}

static const struct attr *get_segment_sizes(const struct op *op)
{
    return op_has_trait(op, OP_OPERAND_SEGMENTS) && op->attrs ? op_get_attr_array(op)->segment_sizes
                                                              : nullptr;
}

static int64_t *copy_sizes(struct job *job, const struct attr *segments)
{
    return arena_copy(&job->scratch, segments->ints, segments->count * sizeof *segments->ints);
}

static void set_segments(struct job *job, struct op *op, const int64_t *sizes, uint32_t count)
{
    op_set_attr(job, op, OPERAND_SEGMENT_SIZES, attr_get_int_array(job, 32, sizes, count));
}

static void grow_segment(struct job *job, struct op *op, uint32_t group, int64_t change)
{
    assert(get_segment_sizes(op) && group < get_segment_sizes(op)->count);
    const struct attr *segments = get_segment_sizes(op);
    int64_t *sizes = copy_sizes(job, segments);
    sizes[group] += change;
    set_segments(job, op, sizes, segments->count);
}

void op_set_operand_group(struct job *job, struct op *op, uint32_t group, struct value *const *values,
                          uint32_t count)
{
    struct range old = op_get_operand_group(op, group);
    op_splice_operands(job, op, old, values, count);
    if (count != old.count && get_segment_sizes(op))
        grow_segment(job, op, group, (int64_t)count - old.count);
}

void op_append_operands(struct job *job, struct op *op, struct value *const *values, uint32_t count)
{
    op_splice_operands(job, op, (struct range){op->operand_count, 0}, values, count);
    const struct attr *segments = get_segment_sizes(op);
    if (segments)
        grow_segment(job, op, segments->count - 1, count);
}

void op_erase_operands(struct job *job, struct op *op, const bool *dropped)
{
    const struct attr *segments = get_segment_sizes(op);
    if (segments) {
        int64_t *sizes = copy_sizes(job, segments);
        for (uint32_t group = 0, index = 0; group < segments->count; group++)
            for (int64_t i = 0; i < segments->ints[group]; i++)
                sizes[group] -= dropped[index++];
        set_segments(job, op, sizes, segments->count);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        if (dropped[i])
            operand_set(&op->operands[i], nullptr);
        else
            move_operand(&op->operands[kept++], &op->operands[i]);
    }
    op->operand_count = kept;
}

/* Without segment sizes, the optional and variadic groups divide the remaining values evenly. */
static uint32_t get_variadic_group_size(const struct value_group *groups, uint32_t total)
{
    uint32_t variadic_count = 0;
    for (; groups->name; groups++) {
        variadic_count += groups->arity != ARITY_ONE;
        total -= groups->arity == ARITY_ONE;
    }
    return variadic_count > 1 ? total / variadic_count : total;
}

static uint32_t get_group_size(const struct value_group *groups, uint32_t group, const struct attr *segments,
                               uint32_t total)
{
    if (segments)
        return (uint32_t)segments->ints[group];
    return groups[group].arity == ARITY_ONE ? 1 : get_variadic_group_size(groups, total);
}

static struct range get_group_range(const struct value_group *groups, uint32_t group,
                                    const struct attr *segments, uint32_t total)
{
    if (segments)
        return (struct range){get_segment_start(segments, group), (uint32_t)segments->ints[group]};
    uint32_t first = 0;
    for (uint32_t i = 0; i < group; i++)
        first += get_group_size(groups, i, segments, total);
    return (struct range){first, get_group_size(groups, group, segments, total)};
}

static const struct value_group *find_group_containing(const struct value_group *groups, uint32_t index,
                                                       const struct attr *segments, uint32_t total)
{
    if (!groups || !groups->name)
        return nullptr;
    uint32_t group = 0, end = 0;
    while (groups[group + 1].name && index >= (end += get_group_size(groups, group, segments, total)))
        group++;
    return &groups[group];
}

struct range op_get_operand_group(const struct op *op, uint32_t group)
{
    return get_group_range(op->def->operands, group, get_segment_sizes(op), op->operand_count);
}

struct range op_get_result_group(const struct op *op, uint32_t group)
{
    return get_group_range(op->def->results, group, nullptr, op->result_count);
}

const struct value_group *operand_get_group(const struct operand *operand)
{
    const struct op *op = operand->op;
    return find_group_containing(op->def->operands, operand_get_index(operand), get_segment_sizes(op),
                                 op->operand_count);
}

const struct value_group *result_get_group(const struct value *result)
{
    return find_group_containing(result->op->def->results, result->index, nullptr, result->op->result_count);
}

struct value **op_get_operand_values(struct job *job, const struct op *op, struct range range)
{
    struct value **values = arena_allocate_uninitialized(&job->scratch, range.count * sizeof *values);
    for (uint32_t i = 0; i < range.count; i++)
        values[i] = op_get_operand(op, range.first + i);
    return values;
}
