#include "core/ir/cfg.h"
#include "core/ir/region_branch.h"
#include "tests/unit/job_fixture.h"

static struct op *create_test_op(struct job *job, struct op_spec spec)
{
    spec.def = job_get_op_def(job, str_from_text("test.op"));
    return op_create(job, location_from_position(0), &spec);
}

static void order_is_valid_after_repeated_insertions(void **state)
{
    struct job *job = *state;
    struct block *block = block_create(job);
    struct op *anchor = create_test_op(job, (struct op_spec){0});
    op_insert(anchor, block, nullptr);
    uint64_t seed = 0;
    for (int i = 0; i < 5000; i++) {
        struct op *op = create_test_op(job, (struct op_spec){0});
        op_insert_before(op, anchor);
        assert_true(op_is_before(op, anchor));
        if (get_random_index(&seed, 2))
            anchor = op;
    }
    FOR_EACH_OP (op, block)
        assert_true(!op->next || op_is_before(op, op->next));
}

static uint32_t count_uses(const struct value *value)
{
    uint32_t count = 0;
    FOR_EACH_USE (use, value) {
        assert_ptr_equal(&use->op->operands[operand_get_index(use)], use);
        assert_ptr_equal(use->value, value);
        count++;
    }
    return count;
}

static void splicing_preserves_use_lists(void **state)
{
    struct job *job = *state;
    struct block *block = block_create(job);
    struct value *values[4];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = block_add_argument(job, block, type_get_index(job));
    struct op *op = create_test_op(job, (struct op_spec){0});
    uint64_t seed = 0;
    for (int step = 0; step < 500; step++) {
        struct range old = {.first = get_random_index(&seed, op->operand_count + 1)};
        old.count = get_random_index(&seed, op->operand_count - old.first + 1) % 4;
        uint32_t added = get_random_index(&seed, COUNT_OF(values) + 1), uses = 0;
        op_splice_operands(job, op, old, values, added);
        for (uint32_t i = 0; i < added; i++)
            assert_ptr_equal(op_get_operand(op, old.first + i), values[i]);
        for (size_t i = 0; i < COUNT_OF(values); i++)
            uses += count_uses(values[i]);
        assert_int_equal(uses, op->operand_count);
    }
}

constexpr int BLOCK_COUNT = 12;

/* Marks the blocks that are reachable from the entry without passing through `avoided`. */
static void mark_reachable(struct block *const *blocks, const struct block *avoided, bool *reached)
{
    reached[0] = blocks[0] != avoided;
    for (int round = 0; round < BLOCK_COUNT; round++)
        for (int from = 0; from < BLOCK_COUNT; from++)
            for (uint32_t s = 0; reached[from] && s < blocks[from]->last->successor_count; s++) {
                const struct block *to = op_get_successor(blocks[from]->last, s);
                reached[to->id - blocks[0]->id] |= to != avoided;
            }
}

static void dominators_agree_with_their_definition(void **state)
{
    struct job *job = *state;
    uint64_t seed = 0;
    for (int graph = 0; graph < 500; graph++) {
        struct region *region = create_test_op(job, (struct op_spec){.region_count = 1})->regions;
        struct block *blocks[BLOCK_COUNT], *targets[3];
        for (int i = 0; i < BLOCK_COUNT; i++)
            blocks[i] = region_add_block(job, region);
        for (int i = 0; i < BLOCK_COUNT; i++) {
            for (size_t s = 0; s < COUNT_OF(targets); s++)
                targets[s] = blocks[1 + get_random_index(&seed, BLOCK_COUNT - 1)];
            struct op_spec branch = {.successors = targets, .successor_count = get_random_index(&seed, 4)};
            op_insert(create_test_op(job, branch), blocks[i], nullptr);
        }
        const struct cfg *cfg = region_get_cfg(job, region);
        for (int a = 0; a < BLOCK_COUNT; a++) {
            bool reached[BLOCK_COUNT] = {0};
            mark_reachable(blocks, blocks[a], reached);
            for (int b = 0; b < BLOCK_COUNT; b++)
                assert_int_equal(cfg_dominates(cfg_get_node(cfg, blocks[a]), cfg_get_node(cfg, blocks[b])),
                                 !reached[b]);
        }
    }
}

static void cfg_is_cached_until_edges_change(void **state)
{
    struct job *job = *state;
    struct region *region = create_test_op(job, (struct op_spec){.region_count = 1})->regions;
    struct block *entry = region_add_block(job, region), *first = region_add_block(job, region);
    assert_int_equal(region_get_cfg(job, region)->reachable_count, 1);

    struct op *branch = create_test_op(job, (struct op_spec){.successors = &first, .successor_count = 1});
    op_insert(branch, entry, nullptr);
    const struct cfg *cfg = region_get_cfg(job, region);
    assert_int_equal(cfg->reachable_count, 2);
    op_insert(create_test_op(job, (struct op_spec){0}), first, nullptr);
    assert_ptr_equal(region_get_cfg(job, region), cfg);

    struct block *second = region_add_block(job, region);
    assert_int_equal(region_get_cfg(job, region)->count, 3);
    op_set_successor(branch, 0, second);
    assert_ptr_equal(region_get_cfg(job, region)->nodes[1].block, second);
    block_erase(first);
    assert_int_equal(region_get_cfg(job, region)->count, 2);
    op_erase(branch);
    assert_int_equal(region_get_cfg(job, region)->exits.count, 2);
    assert_ptr_equal(cfg->nodes[1].block, first);
}

static void equal_types_and_attributes_are_interned(void **state)
{
    struct job *job = *state;
    const int64_t shape[] = {4, DYNAMIC};
    const struct type *i8 = type_get_integer(job, 8),
                      *plain = type_get_memref(job, shape, 2, i8, nullptr, nullptr);
    const struct attr *identity = attr_get_affine_map(job, affine_map_get_identity(job, 2));
    assert_ptr_equal(type_get_memref(job, shape, 2, i8, identity, attr_get_i64(job, 0)), plain);
    assert_ptr_not_equal(type_get_memref(job, shape, 2, i8, nullptr, attr_get_i64(job, 1)), plain);
    assert_ptr_equal(attr_get_integer(job, i8, 255), attr_get_integer(job, i8, -1));
    assert_int_equal(attr_get_bool(job, true)->integer, 1);
}

static void changing_a_definition_updates_job_summaries(void **state)
{
    static const struct op_def function_def = {.name = "test.function", .traits = OP_FUNCTION};
    static const struct op_def loop_def = {.name = "test.loop", .flow = FLOW_LOOP};
    struct job *job = *state;
    struct op *op = create_test_op(job, (struct op_spec){});
    op_set_def(job, op, &function_def);
    assert_true(op_is(op, &function_def) && job_may_contain_op(job, &function_def));
    assert_true(job->traits_seen & OP_FUNCTION);
    assert_int_equal(job->function_count, 1);
    assert_false(job->has_loops);
    op_set_def(job, op, &loop_def);
    assert_true(job->has_loops && job_may_contain_op(job, &loop_def));
    assert_int_equal(job->function_count, 0);
}

/* Appends a block with `argument_count` arguments, and returns its terminator, which uses all of them. */
static struct op *add_forwarding_block(struct job *job, struct region *region, uint32_t argument_count)
{
    struct block *block = region_add_block(job, region);
    for (uint32_t i = 0; i < argument_count; i++)
        block_add_argument(job, block, type_get_index(job));
    struct op *terminator =
        create_test_op(job, (struct op_spec){.operands = block->arguments, .operand_count = argument_count});
    op_insert(terminator, block, nullptr);
    return terminator;
}

static void while_loops_forward_operands_between_regions(void **state)
{
    static const struct op_def while_def = {.name = "test.while", .flow = FLOW_WHILE};
    struct job *job = *state;
    struct value *inits[3] = {};
    struct op *loop =
        create_test_op(job, (struct op_spec){.operands = inits, .operand_count = 3, .region_count = 2});
    op_set_def(job, loop, &while_def);
    op_add_result(job, loop, type_get_index(job));
    op_add_result(job, loop, type_get_index(job));
    struct op *condition = add_forwarding_block(job, &loop->regions[0], 3);
    struct op *yield = add_forwarding_block(job, &loop->regions[1], 2);
    op_append_operands(job, yield, yield->block->arguments, 1);

    struct successor_operands entry = loop_get_entry_operands(loop);
    assert_int_equal(entry.operands.count, 3);
    assert_ptr_equal(entry.inputs, condition->block->arguments);
    assert_null(entry.exit_inputs);

    struct successor_operands forward = terminator_get_successor_operands(condition);
    assert_int_equal(forward.operands.first, 1);
    assert_int_equal(forward.operands.count, 2);
    assert_ptr_equal(forward.inputs, region_get_iter_args(&loop->regions[1]));
    assert_ptr_equal(forward.exit_inputs, loop->results);

    struct successor_operands back_edge = terminator_get_successor_operands(yield);
    assert_int_equal(back_edge.operands.count, 3);
    assert_ptr_equal(back_edge.inputs, condition->block->arguments);
    assert_null(back_edge.exit_inputs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        JOB_TEST(changing_a_definition_updates_job_summaries),
        JOB_TEST(while_loops_forward_operands_between_regions),
        JOB_TEST(order_is_valid_after_repeated_insertions),
        JOB_TEST(splicing_preserves_use_lists),
        JOB_TEST(dominators_agree_with_their_definition),
        JOB_TEST(cfg_is_cached_until_edges_change),
        JOB_TEST(equal_types_and_attributes_are_interned),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
