#include "core/passes/bufferize/shared_outputs.h"

#include "core/analysis/overlap.h"
#include "core/dialects/scf/scf.h"
#include "core/dialects/tensor/tensor.h"
#include "core/dialects/vector/vector.h"
#include "core/ir/buffer_model.h"

/* An access to any further tile of one output is redirected, which at worst costs a copy. */
constexpr uint32_t MAX_TILE_COUNT = 64;

/* The elements from `indices` on, in a box that has `vector` as its last sizes. `vector` may be null. */
static struct slice get_box(struct job *job, const struct operand *indices, uint32_t rank,
                            const struct type *vector)
{
    struct fold_result *items = ARENA_ARRAY(&job->scratch, struct fold_result, 3 * (size_t)rank);
    struct slice box = {rank, items, items + rank, items + rank + rank};
    for (uint32_t d = 0; d < rank; d++) {
        box.offsets[d] = fold_result_from_value(indices[d].value);
        box.sizes[d] = fold_result_from_constant(
            vector && d + vector->rank >= rank ? vector->shape[d + vector->rank - rank] : 1);
        box.strides[d] = fold_result_from_constant(1);
    }
    return box;
}

static bool is_minor_identity_read(const struct op *op)
{
    const struct type *vector = op->results[0]->type;
    const struct affine_map *map = op_get_attr(op, "permutation_map")->map;
    if (vector->scalable || vector->rank != map->result_count || map->result_count > map->dim_count)
        return false;
    for (uint32_t i = 0; i < map->result_count; i++)
        if (map->results[i]->kind != AFFINE_DIM ||
            map->results[i]->value != map->dim_count - map->result_count + i)
            return false;
    return true;
}

/* Returns false unless `use` reads just one slice. */
static bool find_accessed_slice(struct job *job, const struct operand *use, struct slice *slice)
{
    const struct op *op = use->op;
    const struct buffer_model *model = op->def->buffer;
    uint32_t rank = use->value->type->rank;
    if (op_is(op, &tensor_extract_op))
        *slice = get_box(job, use + 1, rank, nullptr);
    else if (op_is(op, &vector_transfer_read_op) && is_minor_identity_read(op))
        *slice = get_box(job, use + 1, rank, op->results[0]->type);
    else if (model && model->subset == SUBSET_EXTRACT &&
             operand_get_index(use) == op_get_operand_group(op, model->subset_source).first)
        *slice = model->get_slice ? model->get_slice(job, op) : op_get_slice(job, op);
    else
        return false;
    return slice->rank == rank;
}

static uint32_t get_invariant_time(const struct value *, const void *)
{
    return 0;
}

static void isolate_output(struct job *job, struct value *output, struct value *initial)
{
    const struct block *insertions = scf_forall_get_in_parallel_block(block_get_parent_op(output->block));
    struct slice tiles[MAX_TILE_COUNT]; /* those that no other iteration inserts into */
    uint32_t tile_count = 0;
    bool has_insertion = false;
    FOR_EACH_USE (use, output) {
        if (use->op->block != insertions || operand_get_index(use) == 0 || tile_count == MAX_TILE_COUNT)
            continue;
        if (!op_is(use->op, &tensor_parallel_insert_slice_op))
            return;
        tiles[tile_count] = op_get_slice(job, use->op);
        has_insertion = true;
        tile_count += overlap_is_tile_exclusive(job, use->op);
    }
    if (!has_insertion)
        return;
    struct index_table table = {.job = job, .get_time = get_invariant_time};
    FOR_EACH_USE_SAFE (use, output) {
        job_poll(job);
        if (op_has_trait(use->op, OP_QUERY) || (use->op->block == insertions && operand_get_index(use) != 0))
            continue;
        struct slice slice;
        bool is_in_tile = false;
        for (uint32_t i = find_accessed_slice(job, use, &slice) ? tile_count : 0; i-- > 0 && !is_in_tile;)
            is_in_tile = overlap_is_slice_within(&table, &slice, &tiles[i]);
        if (!is_in_tile)
            operand_set(use, initial);
    }
}

void isolate_shared_outputs(struct job *job, const struct op *root)
{
    if (!job_may_contain_op(job, &scf_forall_op))
        return;
    FOR_EACH_NESTED_OP (op, root) {
        job_poll(job);
        if (!op_is(op, &scf_forall_op) || (uint64_t)op->def->get_trip_count(op) <= 1)
            continue;
        const struct block *body = op_get_body(op);
        struct arena_mark mark = arena_get_mark(&job->scratch);
        for (uint32_t i = 1; i <= op->result_count; i++)
            isolate_output(job, body->arguments[body->argument_count - i],
                           op_get_operand(op, op->operand_count - i));
        arena_release(&job->scratch, mark);
    }
}
