#include "core/passes/tensor/tile_extractions.h"

#include "core/analysis/overlap.h"
#include "core/dialects/tensor/tensor.h"
#include "core/ir/region_branch.h"

/* ---- A tile of a loop's init */

/* The loop that has `tensor` as an iter_arg or a shared output, or null. Sets `*result_index`. */
static const struct op *find_carrying_loop(const struct value *tensor, uint32_t *result_index)
{
    const struct op *loop = block_get_parent_op(tensor->block);
    if (!loop || !loop->def->buffer || !loop->def->buffer->get_induction_ranges || op_get_body(loop)->next ||
        tensor->index + loop->result_count < tensor->block->argument_count)
        return nullptr;
    *result_index = tensor->index + loop->result_count - tensor->block->argument_count;
    return loop;
}

/* The loops around an insertion that change a tensor only by inserting tiles that no two iterations share. */
struct tiled_nest {
    struct operand *init;    /* of the outermost loop; null if there is no such loop */
    int64_t iteration_count; /* may be DYNAMIC */
    bool reads_iter_args;
};

/* The nest ends at the loop whose init is `initial`, which may be null. */
static struct tiled_nest find_tiled_nest(struct job *job, const struct op *insertion,
                                         const struct value *initial)
{
    struct tiled_nest nest = {.iteration_count = 1};
    const struct value *updated = insertion->result_count ? insertion->results[0] : nullptr;
    for (const struct value *carried = op_get_operand(insertion, 1); carried != initial;
         carried = nest.init->value) {
        uint32_t index;
        const struct op *loop = find_carrying_loop(carried, &index);
        if (!loop ||
            (updated && (!op_is_for_like(loop) || loop_get_tied_yield(loop, index)->value != updated)) ||
            !overlap_is_tile_exclusive_in(job, loop, insertion))
            break;
        nest.reads_iter_args |= !value_has_one_use(carried) || (updated && !value_has_one_use(updated));
        nest.iteration_count = dynamic_mul(
            nest.iteration_count, loop->def->get_trip_count ? loop->def->get_trip_count(loop) : DYNAMIC);
        nest.init = loop_get_tied_init(loop, index);
        updated = loop->results[index];
    }
    return nest;
}

/* The tile in the iter_arg still has the elements of the init. */
static bool try_extract_from_iter_arg(struct job *job, const struct op *insertion, struct op *extraction)
{
    struct value *destination = op_get_operand(insertion, 1), *initial = op_get_operand(extraction, 0);
    struct slice inserted = op_get_slice(job, insertion), extracted = op_get_slice(job, extraction);
    if (extraction->block != destination->block || !slice_equal(&inserted, &extracted))
        return false;
    struct tiled_nest nest = find_tiled_nest(job, insertion, initial);
    if (!nest.init || nest.init->value != initial)
        return false;
    operand_set(&extraction->operands[0], destination);
    return true;
}

/* Disjoint tiles that have as many elements as the init replace all of it. A read-only init then needs no
 * copy. */
static bool try_start_from_empty(struct dependences *dependences, const struct op *insertion)
{
    struct job *job = dependences->job;
    const struct value *destination = op_get_operand(insertion, 1);
    if (destination->op || !value_has_one_use(destination) || !is_plain_tensor(destination->type) ||
        !type_has_static_shape(destination->type))
        return false;
    struct tiled_nest nest = find_tiled_nest(job, insertion, nullptr);
    int64_t element_count =
        dynamic_mul(nest.iteration_count, type_get_element_count(op_get_operand(insertion, 0)->type));
    if (!nest.init || nest.reads_iter_args || !is_read_only_tensor(nest.init->value) ||
        element_count == DYNAMIC || element_count != type_get_element_count(destination->type))
        return false;
    struct builder builder = builder_create_before(job, nest.init->op);
    operand_set_and_erase_dead(dependences, nest.init,
                               build_empty_like(&builder, nest.init->value, nest.init->op));
    return true;
}

/* ---- Two levels of insertions */

static uint32_t get_constant_time(const struct value *, const void *)
{
    return 0;
}

/* Whether `inner`, a slice of the result of the extraction `outer`, names the same elements as `direct`. */
static bool is_composed_slice(struct job *job, const struct op *outer, const struct slice *inner,
                              const struct slice *direct)
{
    struct index_table table = {.job = job, .get_time = get_constant_time};
    struct slice outer_slice = op_get_slice(job, outer);
    const bool *dropped = slice_get_dropped_dims(job, outer);
    for (uint32_t dim = 0, inner_dim = 0; dropped && dim < outer_slice.rank; dim++) {
        struct slice_axis composed = overlap_get_axis(&table, &outer_slice, dim),
                          expected = overlap_get_axis(&table, direct, dim);
        if (!dropped[dim]) {
            struct slice_axis base = composed, part = overlap_get_axis(&table, inner, inner_dim++);
            composed.size = part.size;
            if (base.stride.count ||
                !index_sum_add_scaled(&base.offset, &part.offset, base.stride.constant, &composed.offset) ||
                !index_sum_add_scaled(&(struct index_sum){}, &part.stride, base.stride.constant,
                                      &composed.stride))
                return false;
        }
        if (!index_sum_equal(&composed.offset, &expected.offset) ||
            !index_sum_equal(&composed.size, &expected.size) ||
            !index_sum_equal(&composed.stride, &expected.stride))
            return false;
    }
    return dropped != nullptr;
}

/* Replaces an insertion into a slice, and the insertion of that slice, by one insertion. */
static bool try_merge_insertions(struct dependences *dependences, struct op *inner,
                                 const struct op *extraction)
{
    struct job *job = dependences->job;
    struct value *whole = op_get_operand(extraction, 0), *tile = op_get_operand(inner, 0);
    const struct op *outer_extraction = op_get_operand(inner, 1)->op;
    if (!op_is(inner, &tensor_insert_slice_op) || !value_has_one_use(inner->results[0]) ||
        !op_is(outer_extraction, &tensor_extract_slice_op) || op_get_operand(outer_extraction, 0) != whole ||
        tile->type != extraction->results[0]->type)
        return false;
    struct op *outer = inner->results[0]->first_use->op;
    if (!op_is(outer, &tensor_insert_slice_op) || op_get_operand(outer, 1) != whole ||
        outer->block != inner->block)
        return false;
    struct slice extracted = op_get_slice(job, outer_extraction), inserted = op_get_slice(job, outer),
                 part = op_get_slice(job, inner), direct = op_get_slice(job, extraction);
    if (!slice_equal(&extracted, &inserted) || !is_composed_slice(job, outer_extraction, &part, &direct))
        return false;
    op_set_slice(job, outer, &direct);
    operand_set_and_erase_dead(dependences, &outer->operands[0], tile);
    return true;
}

bool try_pair_with_extraction(struct dependences *dependences, const struct alias_chains *chains,
                              struct op *insertion)
{
    struct value *source = op_get_operand(insertion, 0);
    if (storage_is_pinned(&dependences->storage, op_get_operand(insertion, 1)) ||
        (chain_get_aliasing_operand(chains, source).kind == ALIASING_OVERWRITE &&
         try_start_from_empty(dependences, insertion)))
        return false;
    struct op *extraction = chain_get_start(chains, source)->op;
    if (!op_is(extraction, &tensor_extract_slice_op) || extraction->erased)
        return false;
    return try_extract_from_iter_arg(dependences->job, insertion, extraction) ||
           try_merge_insertions(dependences, insertion, extraction);
}
