#include "core/analysis/view_overlap.h"

#include "core/analysis/overlap.h"
#include "core/ir/buffer_roots.h"
#include "core/ir/data_layout.h"
#include "core/ir/effects.h"
#include "core/ir/region_branch.h"
#include "core/ir/shape_interface.h"

/* Beyond these, views are assumed to overlap. */
constexpr uint32_t MAX_VIEW_COUNT = 256;
constexpr uint32_t MAX_PATH_LENGTH = 32;

/* An op that selects a part of its source. Casts and reshapes select all of it. */
struct view_step {
    const struct op *op;
    const struct value *source;    /* without casts; null for the root */
    const struct slice_axis *axes; /* null unless `op` is a subview */
};

struct view_path {
    VEC(struct view_step) steps;  /* the one nearest to the root is last */
    int64_t first_byte, end_byte; /* from the root's aligned pointer; `end_byte` is DYNAMIC if unknown */
};

static uint32_t get_constant_time(const struct value *, const void *)
{
    return 0;
}

static const struct value *get_view_source(const struct value *view)
{
    return view->op && result_get_buffer_source(view) == BUFFER_VIEW ? op_find_first_memref_operand(view->op)
                                                                     : nullptr;
}

static struct view_step create_step(struct index_table *table, const struct op *op,
                                    const struct value *source)
{
    while (op_has_shape_kind(source->op, SHAPE_OP_CAST))
        source = op_get_operand(source->op, 0);
    struct view_step step = {op, get_view_source(source) ? source : nullptr, nullptr};
    if (op_has_shape_kind(op, SHAPE_OP_EXTRACT_SLICE))
        step.axes = overlap_get_axes(table, op);
    return step;
}

/* `type` is that of a view whose aligned pointer is `shift` bytes after the root's. */
static void set_byte_range(struct job *job, struct view_path *path, const struct type *type, int64_t shift)
{
    struct strided_layout layout;
    path->end_byte = DYNAMIC;
    if (!memref_get_strided_layout(job, type, &layout))
        return;
    int64_t first = layout.offset, last = layout.offset, size = data_layout_get_element(type->element).size;
    for (uint32_t d = 0; d < type->rank; d++) {
        int64_t extent = dynamic_mul(dynamic_add(type->shape[d], -1), layout.strides[d]);
        int64_t *bound = extent < 0 && extent != DYNAMIC ? &first : &last;
        *bound = dynamic_add(*bound, extent);
    }
    path->first_byte = dynamic_add(shift, dynamic_mul(first, size));
    if (path->first_byte != DYNAMIC)
        path->end_byte = dynamic_add(shift, dynamic_mul(dynamic_add(last, 1), size));
}

static bool try_build_path(struct index_table *table, const struct value *view, struct view_path *path)
{
    const struct type *type = view->type;
    int64_t shift = 0;
    uint32_t length = 0;
    for (const struct value *source; (source = get_view_source(view)); view = source) {
        if (++length > MAX_PATH_LENGTH)
            return false;
        if (op_shifts_address(view->op))
            shift = dynamic_add(
                shift, fold_result_get_constant(fold_result_from_value(op_get_operand(view->op, 1))));
        if (op_shifts_address(view->op) || op_get_attr(view->op, "static_offsets") ||
            view->op->result_count > 1)
            VEC_PUSH(&table->job->scratch, &path->steps, create_step(table, view->op, source));
    }
    set_byte_range(table->job, path, type, shift);
    return true;
}

static bool have_comparable_offsets(const struct view_step *a, const struct view_step *b, uint32_t rank)
{
    for (uint32_t d = 0; d < rank; d++)
        if (index_sum_get_difference(&a->axes[d].offset, &b->axes[d].offset) == DYNAMIC)
            return false;
    return true;
}

static bool may_overlap(const struct view_path *a, const struct view_path *b)
{
    uint32_t i = a->steps.count, k = b->steps.count;
    for (; i && k && a->steps.items[i - 1].op == b->steps.items[k - 1].op; i--)
        k--;
    if (!i || !k)
        return true;
    const struct view_step *x = &a->steps.items[i - 1], *y = &b->steps.items[k - 1];
    uint32_t rank = op_get_operand(x->op, 0)->type->rank;
    bool are_slices = x->axes && y->axes && x->source == y->source;
    if (are_slices && overlap_are_slices_disjoint(x->axes, y->axes, rank, UINT32_MAX))
        return false;
    if (a->end_byte != DYNAMIC && b->end_byte != DYNAMIC)
        return a->first_byte < b->end_byte && b->first_byte < a->end_byte;
    return are_slices && have_comparable_offsets(x, y, rank);
}

void find_overlapping_views(struct job *job, value_vec views, bool *overlaps)
{
    struct arena_mark mark = arena_get_mark(&job->scratch);
    struct index_table table = {.job = job, .get_time = get_constant_time};
    struct view_path *paths = ARENA_ARRAY(&job->scratch, struct view_path, views.count);
    bool is_comparable = views.count <= MAX_VIEW_COUNT;
    for (uint32_t i = 0; i < views.count && is_comparable; i++)
        is_comparable = try_build_path(&table, views.items[i], &paths[i]);
    for (uint32_t i = 0; i < views.count; i++) {
        job_poll(job);
        overlaps[i] = !is_comparable;
        for (uint32_t k = 0; k < views.count && !overlaps[i]; k++)
            overlaps[i] = k != i && may_overlap(&paths[i], &paths[k]);
    }
    arena_release(&job->scratch, mark);
}

/* ---- Forwarded roots */

struct root_search {
    const struct value *start, **roots;
    uint32_t count;
};

static void add_operand_roots(struct root_search *search, const struct op *op, struct range operands)
{
    for (uint32_t i = 0; i < operands.count && search->count < MAX_FORWARDED_ROOT_COUNT; i++) {
        const struct value *root = buffer_find_view_root(op_get_operand(op, operands.first + i));
        bool is_new = type_is_memref(root->type) && root != search->start;
        for (uint32_t k = 0; k < search->count; k++)
            is_new &= search->roots[k] != root;
        if (is_new)
            search->roots[search->count++] = root;
    }
}

static void add_branch_root(struct root_search *search, const struct value *value, const struct op *op,
                            struct successor_operands branch)
{
    if (!branch.operands.count)
        return;
    uint32_t index = value->index - (value->op ? 0 : branch.inputs[0]->index);
    struct value *const *targets = value->op && branch.exit_inputs ? branch.exit_inputs : branch.inputs;
    if (index < branch.operands.count && targets[index] == value)
        add_operand_roots(search, op, (struct range){branch.operands.first + index, 1});
}

static void add_source_roots(struct root_search *search, const struct value *value)
{
    const struct op *op = value->op ? value->op : block_get_parent_op(value->block);
    if (value->op && (op_has_trait(op, OP_CALL) || result_get_buffer_source(value) == BUFFER_SELECT))
        add_operand_roots(search, op, (struct range){0, op->operand_count});
    if (op_is_loop_like(op))
        add_branch_root(search, value, op, loop_get_entry_operands(op));
    for (uint32_t i = 0; op_is_region_branch(op) && i < op->region_count; i++)
        FOR_EACH_BLOCK (block, &op->regions[i])
            if (block_get_terminator(block) && !block->last->successor_count)
                add_branch_root(search, value, block->last, terminator_get_successor_operands(block->last));
}

uint32_t find_forwarded_roots(const struct value *value, const struct value *roots[MAX_FORWARDED_ROOT_COUNT])
{
    struct root_search search = {value, roots, 0};
    add_source_roots(&search, value);
    for (uint32_t i = 0; i < search.count; i++)
        add_source_roots(&search, roots[i]);
    return search.count;
}
