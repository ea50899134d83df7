/* bufferization-lower-deallocations. A buffer is freed if its condition holds, no retained value has its
 * address, and no buffer before it in the list is freed at that address.
 *
 * Few buffers are compared pair by pair. Many are compared in a loop over tables on the stack, which keeps
 * the code linear in their number. */
#include "core/dialects/arith/arith.h"
#include "core/dialects/bufferization/bufferization.h"
#include "core/dialects/memref/memref.h"
#include "core/dialects/scf/scf.h"
#include "core/passes/dealloc/utils.h"

/* With more comparisons per operand, they are emitted as a loop. */
constexpr uint32_t MAX_COMPARISONS_PER_OPERAND = 4;

/* The arrays list the retained values and then the buffers to free. On input, the flag of a buffer is its
 * condition. On output, it tells whether to free the buffer, and the flag of a retained value tells
 * whether it is owned. */
struct dealloc_operands {
    uint32_t retained_count, count;
    struct value **addresses, **flags;
};

static void build_unrolled_comparisons(struct builder *builder, const struct dealloc_operands *operands)
{
    struct value **flags = operands->flags;
    for (uint32_t i = operands->retained_count; i < operands->count; i++) {
        struct value *condition = flags[i];
        for (uint32_t j = 0; j < i; j++) {
            struct value *is_equal =
                build_cmpi(builder, CMP_EQ, operands->addresses[i], operands->addresses[j]);
            if (j < operands->retained_count)
                flags[j] = build_ori(builder, flags[j], build_andi(builder, is_equal, condition));
            else
                is_equal = build_andi(builder, is_equal, flags[j]);
            flags[i] = build_andi(builder, flags[i], build_not(builder, is_equal));
        }
    }
}

/* A table is allocated once per function or parallel iteration, so that loops do not grow the stack. */
static struct value *build_table(const struct builder *at, const struct type *element, int64_t size)
{
    struct block *block = at->block;
    while (
        !op_has_trait(block_get_parent_op(block), OP_ISOLATED | OP_FUNCTION | OP_PARALLEL | OP_UNREGISTERED))
        block = block_get_parent_op(block)->block;
    struct builder builder = builder_at_start(at, block->region->first);
    builder.cause = cause_create(at->job, CAUSE_EXPLICIT, site_from_op(at->before));
    return memref_build_alloca(&builder, type_get_memref(at->job, &size, 1, element, nullptr, nullptr),
                               nullptr, 0);
}

struct comparison_tables {
    struct value *addresses, *flags;
    struct value *zero, *one, *retained_count;
};

/* Compares entry `i` with all before it, as build_unrolled_comparisons() does. */
static void build_inner_comparison_loop(struct builder *builder, const struct comparison_tables *tables,
                                        struct value *i)
{
    struct value *address = memref_build_load(builder, tables->addresses, &i);
    struct value *condition = memref_build_load(builder, tables->flags, &i);
    struct op *loop = build_scf_for(builder, tables->zero, i, tables->one, &condition, 1);
    memref_build_store(builder, loop->results[0], tables->flags, &i);

    struct builder body = builder_create_at_end(builder, op_get_body(loop));
    struct value *j = op_get_body(loop)->arguments[0];
    struct value *is_equal =
        build_cmpi(&body, CMP_EQ, address, memref_build_load(&body, tables->addresses, &j));
    struct value *flag = memref_build_load(&body, tables->flags, &j);
    struct value *is_retained = build_cmpi(&body, CMP_ULT, j, tables->retained_count);
    struct value *becomes_owner = build_andi(&body, build_andi(&body, is_equal, condition), is_retained);
    memref_build_store(&body, build_ori(&body, flag, becomes_owner), tables->flags, &j);
    struct value *is_kept = build_andi(&body, is_equal, build_ori(&body, is_retained, flag));
    build_scf_yield(&body,
                    VALUES(build_andi(&body, loop_get_tied_iter_arg(loop, 0), build_not(&body, is_kept))));
}

static void build_comparison_loops(struct builder *builder, const struct dealloc_operands *operands)
{
    struct job *job = builder->job;
    struct comparison_tables tables;
    tables.addresses = build_table(builder, type_get_index(job), operands->count);
    tables.flags = build_table(builder, type_get_bool(job), operands->count);
    struct value **indices = ARENA_ARRAY(&job->scratch, struct value *, operands->count);
    for (uint32_t i = 0; i < operands->count; i++) {
        indices[i] = build_index_constant(builder, i);
        memref_build_store(builder, operands->addresses[i], tables.addresses, &indices[i]);
        memref_build_store(builder, operands->flags[i], tables.flags, &indices[i]);
    }
    tables.zero = indices[0];
    tables.one = indices[1];
    tables.retained_count = indices[operands->retained_count];
    struct op *loop = build_scf_for(builder, tables.retained_count,
                                    build_index_constant(builder, operands->count), tables.one, nullptr, 0);
    struct builder body = builder_create_at_end(builder, op_get_body(loop));
    build_inner_comparison_loop(&body, &tables, op_get_body(loop)->arguments[0]);
    build_scf_yield(&body, nullptr, 0);
    for (uint32_t i = 0; i < operands->count; i++)
        operands->flags[i] = memref_build_load(builder, tables.flags, &indices[i]);
}

struct builder build_guard(struct builder *builder, struct value *condition)
{
    struct builder guarded =
        builder_create_at_end(builder, op_get_body(build_scf_if(builder, condition, nullptr, 0, false)));
    guarded.before = build_scf_yield(&guarded, nullptr, 0);
    return guarded;
}

static void build_guarded_free(struct builder *builder, struct value *buffer, struct value *condition)
{
    int64_t known;
    if (!value_get_constant_int(condition, &known)) {
        struct builder guarded = build_guard(builder, condition);
        memref_build_dealloc(&guarded, buffer);
    } else if (known) {
        memref_build_dealloc(builder, buffer);
    }
}

struct value **lower_dealloc(struct job *job, struct op *op, struct value **addresses)
{
    assert(op_is(op, &bufferization_dealloc_op));
    struct builder builder = builder_create_before(job, op);
    uint64_t buffers = dealloc_get_memref_count(op), retained = op->result_count;
    uint64_t comparisons = buffers ? buffers * retained + buffers * (buffers - 1) / 2 : 0;
    struct dealloc_operands operands = {.retained_count = retained, .count = buffers + retained};
    operands.addresses = addresses ? addresses : ARENA_ARRAY(&job->scratch, struct value *, operands.count);
    operands.flags = ARENA_ARRAY(&job->scratch, struct value *, operands.count);
    struct value *unowned = retained ? build_bool_constant(&builder, false) : nullptr;
    for (uint32_t i = 0; i < operands.count; i++) {
        struct value *buffer =
            i < retained ? dealloc_get_retained(op, i) : dealloc_get_memref(op, i - retained);
        operands.flags[i] = i < retained ? unowned : dealloc_get_condition(op, i - retained);
        if (comparisons && !addresses)
            operands.addresses[i] = memref_build_extract_aligned_pointer_as_index(&builder, buffer);
    }
    if (comparisons <= MAX_COMPARISONS_PER_OPERAND * (uint64_t)operands.count)
        build_unrolled_comparisons(&builder, &operands);
    else
        build_comparison_loops(&builder, &operands);
    for (uint32_t i = 0; i < buffers; i++)
        build_guarded_free(&builder, dealloc_get_memref(op, i), operands.flags[retained + i]);
    op_replace(op, operands.flags);
    return operands.flags;
}

static bool lower_deallocations(struct job *job, struct op *root, const void *)
{
    op_vec ops = op_collect_pre_order(job, root);
    for (uint32_t i = 0; i < ops.count; i++)
        if (ops.items[i]->def == &bufferization_dealloc_op)
            lower_dealloc(job, ops.items[i], nullptr);
    return true;
}

const struct pass_def lower_deallocations_pass = {
    .name = "bufferization-lower-deallocations",
    .summary = "Lower bufferization.dealloc to memref.dealloc, guards and comparisons of addresses",
    .run = lower_deallocations,
};
