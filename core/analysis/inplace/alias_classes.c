/* Each class is a list of tensors, with two ranges that cover its accesses. The ranges exclude a conflict for
 * most decisions, so the intervals of a class are built only on demand. */
#include "core/analysis/inplace/alias_classes.h"

#include "core/analysis/inplace/memory.h"

static void extend_range(struct point_range *range, struct point_range other)
{
    range->first = other.first < range->first ? other.first : range->first;
    range->last = other.last > range->last ? other.last : range->last;
}

struct alias_class *alias_class_create(struct function_analysis *state, struct tensor_info *tensor)
{
    constexpr struct point_range EMPTY_RANGE = {UINT32_MAX, 0};
    struct point_range read_range = EMPTY_RANGE;
    uint32_t size = 1;
    FOR_EACH_USE_OF (use, state, tensor) {
        size++;
        if (use_has_read_intervals(state, use))
            extend_range(&read_range, use_get_read_range(state, use));
    }
    struct alias_class *class =
        state->spare_class ? state->spare_class : arena_allocate_uninitialized(state->arena, sizeof *class);
    state->spare_class = nullptr;
    tensor_index index = tensor_get_index(state, tensor);
    *class = (struct alias_class){
        .read_range = read_range,
        .write_range = EMPTY_RANGE,
        .leader = index,
        .read_only = tensor->is_read_only ? index : 0,
        .borrowed = tensor->is_borrowed ? index : 0,
        .size = size,
        .first_definition_point = tensor->point,
        .flags = tensor->class_flags | (tensor->is_read ? CLASS_READ : 0),
    };
    return tensor->class = class;
}

/* ---- Intervals */

static void add_committed_intervals(struct function_analysis *state, struct interval_allocator *allocator,
                                    struct class_intervals *intervals, const struct tensor_use *use)
{
    if (use->writes)
        conflicts_add_write(allocator, &intervals->writes, use);
    if (use->frees)
        conflicts_add_write(allocator, &intervals->frees, use);
    bool escapes;
    if (use->pin != PIN_NONE)
        interval_tree_insert(allocator, &intervals->reads, memory_get_pin_interval(state, use, &escapes));
}

static void add_class_intervals(struct function_analysis *state, struct interval_allocator *allocator,
                                struct class_intervals *intervals, const struct alias_class *class)
{
    FOR_EACH_TENSOR (tensor, state, class) {
        job_poll(state->job);
        FOR_EACH_USE_OF (use, state, tensor) {
            if (use_has_read_intervals(state, use))
                conflicts_add_read(state, allocator, &intervals->reads, use);
            if (use->is_committed)
                add_committed_intervals(state, allocator, intervals, use);
        }
    }
}

const struct class_intervals *alias_class_get_intervals(struct function_analysis *state,
                                                        struct alias_class *class)
{
    if (!class->intervals) {
        class->intervals = ARENA_NEW(state->arena, struct class_intervals);
        add_class_intervals(state, &state->intervals, class->intervals, class);
    }
    return class->intervals;
}

const struct class_intervals *alias_class_get_temporary_intervals(struct function_analysis *state,
                                                                  struct alias_class *class,
                                                                  struct interval_buffer *buffer)
{
    if (class->intervals || class->size > MAX_SMALL_CLASS_SIZE)
        return alias_class_get_intervals(state, class);
    struct interval_allocator allocator = {.buffer = buffer->nodes};
    buffer->intervals = (struct class_intervals){};
    add_class_intervals(state, &allocator, &buffer->intervals, class);
    assert(allocator.count <= COUNT_OF(buffer->nodes));
    return &buffer->intervals;
}

/* ---- Updates */

/* The range includes the point before `pin`, so that only a read can start it at a definition. */
static void extend_range_over_pin(struct alias_class *class, const struct interval *pin)
{
    extend_range(&class->read_range, (struct point_range){pin->first - 1, pin->last});
}

void alias_class_commit_use(struct function_analysis *state, struct tensor_use *use,
                            const struct interval *pin)
{
    assert(!use->is_committed && !use->is_out_of_place && "a decision is final");
    struct alias_class *class = use_get_class(state, use);
    use->is_committed = true;
    if (use->writes || use->frees)
        extend_range(&class->write_range, use_get_write_range(use));
    if (use->writes)
        class->write = use_get_index(state, use);
    if (use->frees)
        class->flags |= CLASS_HAS_FREE;
    if (pin)
        extend_range_over_pin(class, pin);
    if (class->intervals)
        add_committed_intervals(state, &state->intervals, class->intervals, use);
}

void alias_class_add_pin(struct function_analysis *state, struct alias_class *class, struct interval pin)
{
    alias_class_get_intervals(state, class);
    interval_tree_insert(&state->intervals, &class->intervals->reads, pin);
    extend_range_over_pin(class, &pin);
}

/* Prefers a member that the input declares read-only, because it makes the more useful diagnostic. */
tensor_index alias_class_select_read_only(const struct function_analysis *state, const struct alias_class *a,
                                          const struct alias_class *b)
{
    return b->read_only && (!a->read_only || get_tensor(state, a->read_only)->is_read_only_by_option)
               ? b->read_only
               : a->read_only;
}

static void merge_intervals(struct function_analysis *state, struct alias_class *kept,
                            const struct alias_class *added)
{
    if (kept->intervals && added->intervals) {
        interval_tree_merge(&kept->intervals->reads, added->intervals->reads);
        interval_tree_merge(&kept->intervals->writes, added->intervals->writes);
        interval_tree_merge(&kept->intervals->frees, added->intervals->frees);
    } else if (kept->intervals) {
        add_class_intervals(state, &state->intervals, kept->intervals, added);
    } else if (added->intervals) {
        add_class_intervals(state, &state->intervals, added->intervals, kept);
        kept->intervals = added->intervals;
    }
}

/* The members of the smaller class move, so each tensor moves a logarithmic number of times. */
void alias_class_merge(struct function_analysis *state, struct tensor_info *a, struct tensor_info *b)
{
    struct alias_class *first = alias_class_get(state, a), *second = alias_class_get(state, b);
    if (first == second)
        return;
    struct alias_class *kept = first->size >= second->size ? first : second,
                       *added = kept == first ? second : first;
    merge_intervals(state, kept, added);
    struct tensor_info *leader = get_tensor(state, kept->leader), *last = get_tensor(state, added->leader);
    for (; last->next_member; last = get_tensor(state, last->next_member))
        last->class = kept;
    last->class = kept;
    last->next_member = leader->next_member;
    leader->next_member = added->leader;

    extend_range(&kept->read_range, added->read_range);
    extend_range(&kept->write_range, added->write_range);
    kept->size += added->size;
    kept->flags |= added->flags;
    kept->read_only = alias_class_select_read_only(state, kept, added);
    kept->borrowed = kept->borrowed ? kept->borrowed : added->borrowed;
    kept->write = kept->write ? kept->write : added->write;
    if (added->first_definition_point < kept->first_definition_point)
        kept->first_definition_point = added->first_definition_point;
    state->spare_class = added;
}
