/* bufd-reuse-buffers: replaces an allocation by a buffer of the same size that was freed earlier in the
 * block, and hoists out of a loop the buffers that each iteration allocates and frees. If those
 * would take too much memory together, the ones with disjoint live ranges share an allocation.
 *
 * Dead buffers are kept in a pool, which must not raise the block's peak memory. Unless that is proved, the
 * oldest buffer is evicted, and its free stays unchanged. */
#include "core/analysis/sizes/sizes.h"
#include "core/dialects/arith/arith.h"
#include "core/dialects/memref/memref.h"
#include "core/ir/effects.h"
#include "core/ir/region_branch.h"
#include "core/passes/memory/allocations.h"
#include "core/passes/memory/memory_passes.h"

/* Up to this size, a call to the allocator costs more than keeping the buffer. */
constexpr int64_t NEGLIGIBLE_BYTES = 32 << 10;

struct dead_buffer {
    struct op *free;
    struct size_class *class;
    struct dead_buffer *next; /* in the stack of its size class */
    bool is_removed;
};

/* The interchangeable allocations of one block. */
struct size_class {
    const struct op *representative;
    const struct size_expr *bytes;
    uint32_t remaining_count; /* allocations later in the block */
    uint32_t pooled_count;
    struct dead_buffer *top;
};

struct buffer_info {
    struct size_class *class;      /* null if the buffer cannot be reused */
    const struct size_expr *bytes; /* null if it is not counted */
};

struct reuse_state {
    struct job *job;
    struct dependences *dependences;
    struct op *root;
    struct size_analysis *sizes; /* null until a block needs it */
    struct buffer_info *buffers; /* by value id */
    uint32_t buffer_count;
    op_vec *static_views; /* by type id: a view of that type, whose attributes the next one shares */
    op_vec events;        /* the frees of the block, and its ops that allocate */
    struct set classes;
    VEC(struct dead_buffer *) pool;     /* oldest first */
    uint32_t oldest_index;              /* in `pool` */
    const struct size_expr *held_bytes; /* live or pooled */
    const struct size_expr *limit_bytes;
};

/* Null for a buffer that is empty, or too large to allocate, or whose size has no formula. */
static const struct size_expr *get_bytes(const struct reuse_state *state, const struct value *buffer)
{
    const struct size_expr *bytes = size_get_bytes(state->sizes, buffer);
    return size_get_constant(bytes) == 0 || size_get_constant(bytes) > (int64_t)1 << 44 ? nullptr : bytes;
}

/* A null `bytes` counts as 0. */
static void add_bytes(struct job *job, const struct size_expr **sum, const struct size_expr *bytes,
                      int64_t factor)
{
    if (bytes)
        *sum = size_add_scaled(job, *sum, bytes, factor);
}

static bool have_same_properties(const struct op *a, const struct op *b)
{
    const struct type *x = a->results[0]->type, *y = b->results[0]->type;
    return x->element == y->element && x->space == y->space &&
           (a->attrs == b->attrs || op_get_attr(a, "alignment") == op_get_attr(b, "alignment"));
}

static bool is_same_class(const void *item, const void *key)
{
    const struct size_class *a = item, *b = key;
    return a->bytes == b->bytes && have_same_properties(a->representative, b->representative);
}

static struct size_class *get_size_class(struct reuse_state *state, const struct op *alloc,
                                         const struct size_expr *bytes)
{
    struct size_class key = {.representative = alloc, .bytes = bytes};
    uint64_t hash = hash_word(alloc->results[0]->type->element->id, bytes->id);
    struct size_class *class = set_find(&state->classes, hash, is_same_class, &key);
    if (!class) {
        class = arena_copy(&state->job->scratch, &key, sizeof key);
        set_add(&state->job->scratch, &state->classes, hash, class);
    }
    return class;
}

static bool is_heap_allocation(const struct value *result)
{
    return type_is_memref(result->type) &&
           (op_is(result->op, &memref_alloc_op) || op_has_trait(result->op, OP_CALL) ||
            result_get_buffer_source(result) == BUFFER_HEAP);
}

static struct buffer_info get_buffer_info(const struct reuse_state *state, const struct value *buffer)
{
    return buffer && buffer->id < state->buffer_count ? state->buffers[buffer->id] : (struct buffer_info){};
}

/* Assigns size classes to the allocations of the block, and returns the peak of its live bytes. */
static const struct size_expr *analyze_events(struct reuse_state *state)
{
    struct job *job = state->job;
    const struct size_expr *live = size_from_constant(job, 0), *peak = live;
    for (uint32_t e = 0; e < state->events.count; e++) {
        const struct op *op = VEC_FORWARD(&state->events, e);
        if (op_is(op, &memref_dealloc_op))
            add_bytes(job, &live, get_buffer_info(state, allocation_get_freed_in_block(op)).bytes, -1);
        for (uint32_t i = 0; i < op->result_count; i++) {
            const struct value *result = op->results[i];
            if (!is_heap_allocation(result))
                continue;
            const struct size_expr *bytes = get_bytes(state, result);
            struct size_class *class =
                bytes && allocation_is_replaceable(op) ? get_size_class(state, op, bytes) : nullptr;
            state->buffers[result->id] = (struct buffer_info){class, bytes};
            add_bytes(job, &live, bytes, 1);
            peak = size_max(job, peak, live);
            if (class)
                class->remaining_count++;
        }
    }
    return peak;
}

static void remove_from_pool(struct reuse_state *state, struct dead_buffer *dead)
{
    if (dead->is_removed)
        return;
    assert(dead->class->pooled_count > 0);
    dead->is_removed = true;
    dead->class->pooled_count--;
    add_bytes(state->job, &state->held_bytes, dead->class->bytes, -1);
}

/* Evicts buffers until an allocation of `bytes` provably fits the limit. A null `bytes` evicts all. */
static void evict_buffers(struct reuse_state *state, const struct size_expr *bytes)
{
    struct job *job = state->job;
    while (state->oldest_index < state->pool.count &&
           !size_is_at_most(job, size_add(job, state->held_bytes, bytes), state->limit_bytes))
        remove_from_pool(state, state->pool.items[state->oldest_index++]);
}

static void record_free(struct reuse_state *state, struct op *free)
{
    struct buffer_info info = get_buffer_info(state, allocation_get_freed_in_block(free));
    struct size_class *class = info.class;
    if (!class || class->pooled_count >= class->remaining_count) {
        add_bytes(state->job, &state->held_bytes, info.bytes, -1);
        return;
    }
    struct dead_buffer *dead = ARENA_NEW(&state->job->scratch, struct dead_buffer);
    *dead = (struct dead_buffer){free, class, class->top, false};
    class->top = dead;
    class->pooled_count++;
    VEC_PUSH(&state->job->scratch, &state->pool, dead);
}

static struct value *build_reshaped_view(const struct reuse_state *state, struct op *alloc,
                                         struct value *buffer)
{
    struct job *job = state->job;
    const struct type *type = alloc->results[0]->type;
    if (type == buffer->type && size_have_equal_shapes(state->sizes, alloc->results[0], buffer))
        return buffer;
    struct builder builder = builder_create_before(job, alloc);
    const struct op *prototype = TABLE_AT(&job->lists, state->static_views, type->id);
    if (prototype) {
        struct op *view = op_create_like(job, prototype);
        view->location = builder.location;
        view->cause = builder.cause;
        operand_set(&view->operands[0], buffer);
        op_insert_before(view, alloc);
        return view->results[0];
    }
    struct strided_layout layout;
    if (!memref_get_strided_layout(job, type, &layout))
        return buffer;
    const struct fold_result *sizes = op_get_result_sizes(job, alloc, 0);
    struct fold_result *strides = ARENA_ARRAY(&job->scratch, struct fold_result, type->rank);
    for (uint32_t i = type->rank; i-- > 0;) {
        strides[i] = fold_result_from_constant(layout.strides[i]);
        if (layout.strides[i] == DYNAMIC)
            strides[i] = fold_result_from_value(build_index_value(
                &builder, build_folded_index_binary(&builder, &arith_muli_op, strides[i + 1], sizes[i + 1])));
    }
    struct value *view =
        memref_build_reinterpret_cast(&builder, buffer, type, fold_result_from_constant(0), sizes, strides);
    if (view->op->operand_count == 1)
        state->static_views->items[type->id] = view->op;
    return view;
}

static void reuse_dead_buffer(struct reuse_state *state, struct op *alloc, struct size_class *class)
{
    struct dead_buffer *dead = class->top;
    assert(dead && dead->class == class);
    class->top = dead->next;
    remove_from_pool(state, dead);
    struct value *buffer = op_get_operand(dead->free, 0), *view = build_reshaped_view(state, alloc, buffer);
    op_erase(dead->free);
    FOR_EACH_USE_SAFE (use, alloc->results[0])
        operand_set(use, op_is(use->op, &memref_dealloc_op) ? buffer : view);
    op_erase(alloc);
}

static void record_allocations(struct reuse_state *state, struct op *op)
{
    for (uint32_t i = 0; !op->erased && i < op->result_count; i++) {
        if (!is_heap_allocation(op->results[i]))
            continue;
        struct buffer_info info = get_buffer_info(state, op->results[i]);
        if (info.class)
            info.class->remaining_count--;
        if (info.class && info.class->pooled_count)
            reuse_dead_buffer(state, op, info.class);
        else
            evict_buffers(state, info.bytes);
        add_bytes(state->job, &state->held_bytes, info.bytes, 1);
    }
}

/* ---- Loops */

/* A buffer that each iteration allocates and frees. */
struct loop_buffer {
    struct op *alloc, *free;
    const struct size_expr *bytes; /* may be null */
    struct loop_buffer *owner;     /* whose memory it uses; itself if it keeps its allocation */
};

typedef VEC(struct loop_buffer) loop_buffer_vec;

/* Hoisted buffers are all live at once, so their total may be at most 1.25 times `peak`. */
static bool fits_peak(struct job *job, loop_buffer_vec buffers, const struct size_expr *peak)
{
    const struct size_expr *total = size_from_constant(job, 0);
    for (const struct loop_buffer *buffer = buffers.items; buffer < buffers.items + buffers.count; buffer++)
        add_bytes(job, &total, buffer->owner == buffer ? buffer->bytes : nullptr, 1);
    return size_is_at_most(job, size_scale(job, total, 4), size_scale(job, peak, 5));
}

static bool can_share_allocation(struct job *job, loop_buffer_vec buffers, const struct loop_buffer *owner,
                                 const struct loop_buffer *borrower)
{
    if (owner == borrower || owner->owner != owner || !allocation_is_replaceable(owner->alloc) ||
        !have_same_properties(owner->alloc, borrower->alloc) ||
        !size_is_at_most(job, borrower->bytes, owner->bytes))
        return false;
    for (const struct loop_buffer *other = buffers.items; other < buffers.items + buffers.count; other++)
        if (other->owner == owner && !op_is_before(other->free, borrower->alloc) &&
            !op_is_before(borrower->free, other->alloc))
            return false;
    return true;
}

/* Assigns each buffer to a larger one that is not live at the same time, if there is one. */
static void assign_owners(struct job *job, loop_buffer_vec buffers)
{
    struct loop_buffer *end = buffers.items + buffers.count;
    for (struct loop_buffer *borrower = buffers.items; borrower < end; borrower++) {
        bool is_owner = false;
        for (const struct loop_buffer *other = buffers.items; other < end; other++)
            is_owner |= other != borrower && other->owner == borrower;
        for (struct loop_buffer *owner = buffers.items; owner < end && borrower->owner == borrower; owner++)
            if (!is_owner && allocation_is_replaceable(borrower->alloc) &&
                can_share_allocation(job, buffers, owner, borrower))
                borrower->owner = owner;
    }
}

static void hoist_loop_allocations(struct reuse_state *state, const struct block *body,
                                   const struct size_expr *peak)
{
    constexpr uint32_t MAX_SHARED_BUFFER_COUNT = 32;
    struct job *job = state->job;
    loop_buffer_vec buffers = {};
    FOR_EACH_OP (op, body) {
        const struct value *buffer = allocation_get_freed_in_block(op);
        if (buffer && op_is(buffer->op, &memref_alloc_op) &&
            allocation_can_hoist_from_loop(state->dependences, buffer->op))
            VEC_PUSH(&job->scratch, &buffers,
                     (struct loop_buffer){buffer->op, op, get_bytes(state, buffer), nullptr});
    }
    struct loop_buffer *end = buffers.items + buffers.count;
    for (struct loop_buffer *buffer = buffers.items; buffer < end; buffer++)
        buffer->owner = buffer;
    bool hoists_all = fits_peak(job, buffers, peak);
    if (!hoists_all && buffers.count <= MAX_SHARED_BUFFER_COUNT) {
        assign_owners(job, buffers);
        hoists_all = fits_peak(job, buffers, peak);
    }
    for (const struct loop_buffer *buffer = buffers.items; buffer < end; buffer++)
        if (hoists_all ? buffer->owner == buffer
                       : !buffer->bytes ||
                             size_is_at_most(job, buffer->bytes, size_from_constant(job, NEGLIGIBLE_BYTES)))
            allocation_hoist_from_loop(state->dependences, buffer->alloc, buffer->free);
    for (const struct loop_buffer *borrower = buffers.items; hoists_all && borrower < end; borrower++) {
        if (borrower->owner == borrower)
            continue;
        struct value *view = build_reshaped_view(state, borrower->alloc, borrower->owner->alloc->results[0]);
        op_erase(borrower->free);
        op_replace(borrower->alloc, &view);
    }
}

/* ---- Traversal */

static void reuse_in_block(struct reuse_state *shared, struct block *block, op_vec events)
{
    struct job *job = shared->job;
    if (!shared->sizes) {
        shared->sizes = analysis_get_sizes(job, shared->root);
        shared->buffers = ARENA_ARRAY(&job->lists, struct buffer_info, shared->buffer_count);
    }
    struct reuse_state state = {.job = job,
                                .dependences = shared->dependences,
                                .sizes = shared->sizes,
                                .held_bytes = size_from_constant(job, 0),
                                .buffers = shared->buffers,
                                .events = events,
                                .static_views = shared->static_views,
                                .buffer_count = shared->buffer_count};
    const struct size_expr *peak = analyze_events(&state);
    state.limit_bytes = size_max(job, peak, size_from_constant(job, NEGLIGIBLE_BYTES));
    for (uint32_t i = 0; i < state.events.count; i++) {
        struct op *op = state.events.items[i];
        job_poll(job);
        if (op_is(op, &memref_dealloc_op))
            record_free(&state, op);
        else
            record_allocations(&state, op);
    }
    if (op_is_sequential_loop(block_get_parent_op(block)))
        hoist_loop_allocations(&state, block, peak);
}

static bool is_event(const struct op *op)
{
    for (uint32_t i = 0; i < op->result_count; i++)
        if (is_heap_allocation(op->results[i]))
            return true;
    return op_is(op, &memref_dealloc_op);
}

/* Whether a free precedes an allocation, or the next iteration. */
static bool may_reuse(op_vec events, bool is_loop_body)
{
    bool has_free = false;
    for (uint32_t i = 0; i < events.count; i++) {
        has_free |= op_is(events.items[i], &memref_dealloc_op);
        if (has_free && (is_loop_body || op_is(events.items[i], &memref_alloc_op)))
            return true;
    }
    return false;
}

/* Inner blocks come first, so that a buffer hoisted out of a loop can be reused in the enclosing block. */
static void reuse_in_regions(struct reuse_state *shared, const struct op *op)
{
    struct arena *scratch = &shared->job->scratch;
    for (uint32_t r = 0; r < op->region_count; r++) {
        FOR_EACH_BLOCK (block, &op->regions[r]) {
            struct arena_mark mark = arena_get_mark(scratch);
            op_vec events = {};
            bool has_loop = false;
            FOR_EACH_OP_SAFE (inner, block) {
                if (is_event(inner))
                    VEC_PUSH(scratch, &events, inner);
                if (inner->region_count) {
                    has_loop |= op_is_loop_like(inner);
                    reuse_in_regions(shared, inner);
                }
            }
            /* Hoisting has added events. */
            if (has_loop) {
                events.count = 0;
                FOR_EACH_OP (inner, block)
                    if (is_event(inner))
                        VEC_PUSH(scratch, &events, inner);
            }
            if (may_reuse(events, op_is_loop_like(op)))
                reuse_in_block(shared, block, events);
            arena_release(scratch, mark);
        }
    }
}

static bool reuse_buffers(struct job *job, struct op *root, const void *)
{
    struct reuse_state shared = {.job = job,
                                 .dependences = &(struct dependences){.job = job},
                                 .root = root,
                                 .static_views = &(op_vec){},
                                 .buffer_count = job->value_count};
    reuse_in_regions(&shared, root);
    return true;
}

const struct pass_def reuse_buffers_pass = {
    .name = "bufd-reuse-buffers",
    .summary = "Reuse a dead buffer of the same size, and hoist allocations out of loops, after deallocation",
    .run = reuse_buffers,
};
