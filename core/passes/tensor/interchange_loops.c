/* bufd-interchange-loops: in a linalg.generic whose innermost loop is a reduction, each iteration waits for
 * the previous one. This pass makes the loop over the result's last dimension the innermost. Each element of
 * the result still accumulates in the same order. */
#include "core/analysis/sizes/expr.h"
#include "core/passes/tensor/access_maps.h"
#include "core/passes/tensor/payload.h"
#include "core/passes/tensor/tensor_passes.h"

constexpr int64_t MIN_INNER_EXTENT = 8;
/* The most elements that one run of the new innermost loop may stride over. A larger range causes cache and
 * TLB misses that cost more than the dependence. */
constexpr double MAX_STRIDED_ELEMENT_COUNT = 1 << 16;

static bool is_last_index(const struct affine_map *map, uint32_t loop)
{
    const struct affine_expr *last = map->result_count ? map->results[map->result_count - 1] : nullptr;
    return last && last->kind == AFFINE_DIM && last->value == loop;
}

/* The elements of `type` from dimension `dim` inwards, at nominal sizes. */
static double count_spanned_elements(const struct type *type, uint32_t dim)
{
    double count = 1;
    for (; dim < type->rank; dim++)
        count *= (double)(type->shape[dim] == DYNAMIC ? NOMINAL_DIMENSION : type->shape[dim]);
    return count;
}

/* A row reduction reads its input along the reduction loop, and is left as it is. A contraction reuses each
 * element that it loads, so a strided input costs less than the dependence. */
static bool benefits_from_interchange(const struct op *op, const struct linalg_loops *loops, uint32_t loop)
{
    int64_t extent = get_loop_extent(op, loops, loop);
    if (extent != DYNAMIC && extent < MIN_INNER_EXTENT)
        return false;
    uint32_t innermost = loops->count - 1;
    while (innermost > loop && get_loop_extent(op, loops, innermost) == 1)
        innermost--;
    if (!loops->is_reduction[innermost])
        return false;
    bool has_contiguous_input = false, has_strided_input = false;
    for (uint32_t i = 0; i + 1 < op->operand_count; i++) {
        int64_t dim = find_loop_result(loops->maps[i], loop);
        if (is_last_index(loops->maps[i], loop))
            has_contiguous_input = true;
        else if (dim >= 0 && count_spanned_elements(op_get_operand(op, i)->type, (uint32_t)dim) >
                                 MAX_STRIDED_ELEMENT_COUNT)
            return false;
        else
            has_strided_input |= dim >= 0;
    }
    return is_contraction(op, loops) || (has_contiguous_input && !has_strided_input);
}

static uint32_t get_new_position(uint32_t loop, uint32_t moved, uint32_t count)
{
    return loop == moved ? count - 1 : loop - (loop > moved);
}

static void move_loop_innermost(struct job *job, struct op *op, const struct linalg_loops *loops,
                                uint32_t moved)
{
    const struct affine_expr **dims = ARENA_ARRAY(&job->scratch, const struct affine_expr *, loops->count);
    bool *is_reduction = ARENA_ARRAY(&job->scratch, bool, loops->count);
    for (uint32_t i = 0; i < loops->count; i++) {
        dims[i] = affine_get_dim(job, get_new_position(i, moved, loops->count));
        is_reduction[dims[i]->value] = loops->is_reduction[i];
    }
    const struct affine_map **maps = ARENA_ARRAY(&job->scratch, const struct affine_map *, op->operand_count);
    for (uint32_t i = 0; i < op->operand_count; i++)
        maps[i] = substitute_dims(job, loops->maps[i], dims, loops->count);
    linalg_set_loops(
        job, op, &(struct linalg_loops){.count = loops->count, .is_reduction = is_reduction, .maps = maps});
    FOR_EACH_NESTED_OP (inner, op)
        if (op_is(inner, &linalg_index_op))
            op_set_attr(job, inner, "dim",
                        attr_get_i64(job, dims[op_get_attr(inner, "dim")->integer]->value));
}

static void interchange_op(struct job *job, struct op *op)
{
    struct linalg_loops loops = linalg_get_loops(job, op);
    const struct affine_map *written = loops.maps[op->operand_count - 1];
    const struct affine_expr *last =
        written->result_count ? written->results[written->result_count - 1] : nullptr;
    if (loops.all_parallel || !last || last->kind != AFFINE_DIM)
        return;
    /* The iterations that update one element agree in this loop, so their order does not change. */
    uint32_t loop = (uint32_t)last->value;
    if (benefits_from_interchange(op, &loops, loop) && payload_analyze(job, op).is_fusible)
        move_loop_innermost(job, op, &loops, loop);
}

static bool interchange_loops(struct job *job, struct op *root, const void *)
{
    FOR_EACH_NESTED_OP (op, root) {
        if (!op_is(op, &linalg_generic_op) || op->result_count != 1)
            continue;
        struct arena_mark mark = arena_get_mark(&job->scratch);
        interchange_op(job, op);
        arena_release(&job->scratch, mark);
        job_poll(job);
    }
    return true;
}

const struct pass_def interchange_loops_pass = {
    .name = "bufd-interchange-loops",
    .summary = "Make a parallel loop the innermost one of each generic contraction",
    .run = interchange_loops,
    .preserved_analyses = ANALYSIS_STORAGE | ANALYSIS_CALL_GRAPH | ANALYSIS_SIZES,
};
