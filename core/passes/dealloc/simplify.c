/* buffer-deallocation-simplification: splits each bufferization.dealloc into parts that cannot alias each
 * other, and folds the parts that need no comparison. */
#include "core/analysis/buffers/lifetime.h"
#include "core/dialects/arith/arith.h"
#include "core/dialects/bufferization/bufferization.h"
#include "core/passes/dealloc/utils.h"

#include <stdlib.h>

/* A buffer to free, or a retained one. */
struct dealloc_entry {
    uint64_t part;
    const struct buffer_node *node;
    struct value *value;
    struct value *condition; /* Null if it is retained */
    uint32_t index;          /* among the op's buffers, and then its retained values */
};

struct simplifier {
    struct job *job;
    const struct buffer_flow *flow;
    bool *is_open; /* by class: one of its nodes may have the allocation of another open class's node */
    struct builder builder;
    const struct op *op;
    struct value **results;
};

static void find_open_classes(struct simplifier *state)
{
    const struct buffer_flow *flow = state->flow;
    state->is_open = ARENA_ARRAY(&state->job->scratch, bool, flow->nodes.count);
    for (uint32_t i = 0; i < flow->nodes.count; i++) {
        const struct buffer_node *node = flow->nodes.items[i];
        if ((node->provenance & ~(unsigned)PROVENANCE_HEAP) || buffer_has_untracked_uses(node))
            state->is_open[buffer_flow_get_class(flow, node)] = true;
    }
}

static int compare_entries(const void *a, const void *b)
{
    const struct dealloc_entry *left = a, *right = b;
    if (left->part != right->part)
        return left->part < right->part ? -1 : 1;
    return (left->index > right->index) - (left->index < right->index);
}

static uint32_t find_part_end(const struct dealloc_entry *entries, uint32_t first, uint32_t count)
{
    uint32_t end = first;
    while (end < count && entries[end].part == entries[first].part)
        end++;
    return end;
}

/* A new allocation is shared only by values that are defined after it. */
static void separate_fresh_allocations(struct dealloc_entry *entries, uint32_t count)
{
    uint32_t latest = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!node_is_fresh(entries[i].node) && entries[i].node->definition_point > latest)
            latest = entries[i].node->definition_point;
    for (uint32_t i = 0; i < count; i++)
        if (node_is_fresh(entries[i].node) && entries[i].node->definition_point > latest)
            entries[i].part = map_make_key(2, entries[i].node->index);
}

static void assign_parts(const struct simplifier *state, struct dealloc_entry *entries, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t class = buffer_flow_get_class(state->flow, entries[i].node);
        entries[i].part = state->is_open[class] ? 0 : map_make_key(1, class);
    }
    qsort(entries, count, sizeof *entries, compare_entries);
    for (uint32_t first = 0, end; first < count; first = end) {
        end = find_part_end(entries, first, count);
        separate_fresh_allocations(entries + first, end - first);
    }
    qsort(entries, count, sizeof *entries, compare_entries);
}

/* Returns the node of the retained values if they all have the same one, and otherwise null. */
static const struct buffer_node *get_unique_retained_node(const struct dealloc_entry *entries, uint32_t count)
{
    const struct buffer_node *only = nullptr;
    for (uint32_t i = 0; i < count; i++) {
        if (!entries[i].condition && only && entries[i].node != only)
            return nullptr;
        if (!entries[i].condition)
            only = entries[i].node;
    }
    return only;
}

static struct value *build_or(struct builder *builder, struct value *a, struct value *b)
{
    return a && b ? build_ori(builder, a, b) : a ? a : b;
}

/* An allocation is its own base buffer. */
static struct value *get_allocation(const struct dealloc_entry *entry)
{
    struct value *root = entry->node->value;
    return entry->node->kind == NODE_HEAP && op_has_trait(root->op, OP_EFFECTS_LISTED) ? root : entry->value;
}

static void build_part(struct simplifier *state, const struct dealloc_entry *entries, uint32_t count)
{
    struct arena *scratch = &state->job->scratch;
    const struct buffer_node *kept = get_unique_retained_node(entries, count);
    struct value *known_ownership = nullptr;
    value_vec buffers = {0}, conditions = {0}, retained = {};
    for (uint32_t i = 0; i < count; i++) {
        if (!entries[i].condition) {
            VEC_PUSH(scratch, &retained, entries[i].value);
        } else if (entries[i].node == kept) {
            known_ownership = build_or(&state->builder, known_ownership, entries[i].condition);
        } else {
            VEC_PUSH(scratch, &buffers, get_allocation(&entries[i]));
            VEC_PUSH(scratch, &conditions, entries[i].condition);
        }
    }
    const struct op *part =
        !buffers.count ? nullptr
                       : build_bufferization_dealloc(&state->builder, buffers.items, conditions.items,
                                                     buffers.count, retained.items, retained.count);
    const struct dealloc_entry *first_retained = entries + count - retained.count;
    for (uint32_t i = 0; i < retained.count; i++) {
        struct value *owned = build_or(&state->builder, known_ownership, part ? part->results[i] : nullptr);
        state->results[first_retained[i].index - dealloc_get_memref_count(state->op)] =
            owned ? owned : build_bool_constant(&state->builder, false);
    }
}

static void simplify_op(struct simplifier *state, struct op *op)
{
    struct arena_mark mark = arena_get_mark(&state->job->scratch);
    uint32_t buffers = dealloc_get_memref_count(op), count = 0;
    struct dealloc_entry *entries =
        ARENA_ARRAY(&state->job->scratch, struct dealloc_entry, buffers + op->result_count);
    for (uint32_t i = 0; i < buffers + op->result_count; i++) {
        struct value *value = i < buffers ? dealloc_get_memref(op, i) : dealloc_get_retained(op, i - buffers);
        struct value *condition = i < buffers ? dealloc_get_condition(op, i) : nullptr;
        int64_t known;
        if (!condition || !value_get_constant_int(condition, &known) || known)
            entries[count++] =
                (struct dealloc_entry){0, buffer_flow_get_node(state->flow, value), value, condition, i};
    }
    state->op = op;
    state->builder = builder_create_before(state->job, op);
    state->results = ARENA_ARRAY(&state->job->scratch, struct value *, op->result_count);
    assign_parts(state, entries, count);
    for (uint32_t first = 0, end; first < count; first = end) {
        end = find_part_end(entries, first, count);
        build_part(state, entries + first, end - first);
    }
    op_replace(op, state->results);
    arena_release(&state->job->scratch, mark);
}

static bool simplify_deallocations(struct job *job, struct op *root, const void *)
{
    struct simplifier state = {.job = job, .flow = buffer_flow_build(job, root, nullptr, nullptr)};
    find_open_classes(&state);
    op_vec ops = {};
    for (uint32_t i = 0; i < state.flow->frees.count; i++) {
        const struct operand *freed = state.flow->frees.items[i];
        if (freed->op->def == &bufferization_dealloc_op && operand_get_index(freed) == 0)
            VEC_PUSH(&job->scratch, &ops, freed->op);
    }
    for (uint32_t i = 0; i < ops.count; i++)
        simplify_op(&state, ops.items[i]);
    return true;
}

const struct pass_def simplify_deallocations_pass = {
    .name = "buffer-deallocation-simplification",
    .summary = "Split bufferization.dealloc by what can alias, and drop what is known at compile time",
    .run = simplify_deallocations,
};
