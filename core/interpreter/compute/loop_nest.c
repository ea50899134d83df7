#include "core/interpreter/compute/loop_nest.h"

#include "core/interpreter/compute/compute.h"

/* Adds `factor * expr` to `coefficients`, by loop, and `*constant`. False if it is not linear or overflows.
 */
static bool add_linear_terms(const struct affine_expr *expr, int64_t factor, int64_t *coefficients,
                             int64_t *constant)
{
    switch (expr->kind) {
    case AFFINE_DIM:
        return !ckd_add(&coefficients[expr->value], coefficients[expr->value], factor);
    case AFFINE_CONSTANT:
        return !ckd_mul(&factor, factor, expr->value) && !ckd_add(constant, *constant, factor);
    case AFFINE_ADD:
        return add_linear_terms(expr->left, factor, coefficients, constant) &&
               add_linear_terms(expr->right, factor, coefficients, constant);
    case AFFINE_MUL:
        return expr->right->kind == AFFINE_CONSTANT && !ckd_mul(&factor, factor, expr->right->value) &&
               add_linear_terms(expr->left, factor, coefficients, constant);
    default:
        return false;
    }
}

static void infer_loop_sizes(struct interpreter *interpreter, struct loop_nest *nest)
{
    for (uint32_t loop = 0; loop < nest->loop_count; loop++)
        nest->sizes[loop] = DYNAMIC;
    for (uint32_t i = 0; i < nest->operand_count; i++) {
        const struct operand_access *access = &nest->accesses[i];
        for (uint32_t dim = 0; access->shaped && dim < access->map->result_count; dim++) {
            const struct affine_expr *expr = access->map->results[dim];
            if (expr->kind != AFFINE_DIM)
                continue;
            int64_t *size = &nest->sizes[expr->value], actual = access->shaped->sizes[dim];
            if (*size != DYNAMIC && *size != actual)
                interpreter_raise_violation(
                    interpreter, VIOLATION_SHAPE_MISMATCH,
                    "expected dimension %u of operand #%u to have size %lld, but got %lld", dim, i,
                    (long long)*size, (long long)actual);
            *size = actual;
        }
    }
    for (uint32_t loop = 0; loop < nest->loop_count; loop++) {
        if (nest->sizes[loop] == DYNAMIC)
            interpreter_raise_unsupported(interpreter, "no operand gives the size of loop %u", loop);
        if (ckd_mul(&nest->iteration_count, nest->iteration_count, nest->sizes[loop]))
            nest->iteration_count = INT64_MAX;
    }
}

/* Adds dimension `dim` of an operand to its displacement and steps. False if its index is not linear. */
static bool add_dimension(struct interpreter *interpreter, const struct loop_nest *nest, uint32_t operand,
                          uint32_t dim)
{
    struct operand_access *access = &nest->accesses[operand];
    int64_t *coefficients = allocate_indices(interpreter, nest->loop_count), constant = 0;
    if (!add_linear_terms(access->map->results[dim], 1, coefficients, &constant))
        return false;
    int64_t lowest = constant, highest = constant, size = access->shaped->sizes[dim];
    for (uint32_t loop = 0; loop < nest->loop_count; loop++) {
        int64_t extent, *bound = coefficients[loop] < 0 ? &lowest : &highest;
        if (ckd_mul(&extent, coefficients[loop], nest->sizes[loop] - 1) || ckd_add(bound, *bound, extent))
            return false;
    }
    if (lowest < 0 || highest >= size)
        interpreter_raise_violation(
            interpreter, VIOLATION_OUT_OF_BOUNDS,
            "index %lld is out of bounds for dimension %u of operand #%u, which has size %lld",
            (long long)(lowest < 0 ? lowest : highest), dim, operand, (long long)size);
    int64_t stride = access->shaped->strides[dim], term;
    for (uint32_t loop = 0; loop < nest->loop_count; loop++)
        if (nest->sizes[loop] > 1 && (ckd_mul(&term, coefficients[loop], stride) ||
                                      ckd_add(&access->steps[loop], access->steps[loop], term)))
            return false;
    return !ckd_mul(&term, constant, stride) && !ckd_add(&access->displacement, access->displacement, term);
}

struct loop_nest loop_nest_create(struct interpreter *interpreter, uint32_t loop_count,
                                  struct operand_access *accesses, uint32_t operand_count)
{
    struct loop_nest nest = {.loop_count = loop_count,
                             .operand_count = operand_count,
                             .iteration_count = 1,
                             .sizes = allocate_indices(interpreter, loop_count + 1),
                             .indices = allocate_indices(interpreter, loop_count + 1),
                             .accesses = accesses};
    nest.sizes[0] = 1;
    infer_loop_sizes(interpreter, &nest);
    for (uint32_t i = 0; nest.iteration_count && i < operand_count; i++) {
        struct operand_access *access = &accesses[i];
        access->steps = allocate_indices(interpreter, loop_count + 1);
        access->is_linear = true;
        for (uint32_t dim = 0; access->shaped && access->is_linear && dim < access->map->result_count; dim++)
            access->is_linear = add_dimension(interpreter, &nest, i, dim);
        if (!access->is_linear)
            memset(access->steps, 0, loop_count * sizeof *access->steps);
    }
    return nest;
}

bool loop_nest_advance(struct loop_nest *nest, uint32_t loop_count)
{
    for (uint32_t loop = loop_count; loop-- > 0;) {
        int64_t distance = nest->indices[loop] + 1 < nest->sizes[loop] ? 1 : -nest->indices[loop];
        nest->indices[loop] += distance;
        for (uint32_t i = 0; i < nest->operand_count; i++)
            nest->accesses[i].displacement += distance * nest->accesses[i].steps[loop];
        if (distance == 1)
            return true;
    }
    return false;
}

int64_t loop_nest_locate(struct interpreter *interpreter, const struct operand_access *access,
                         const int64_t *indices)
{
    struct arena_mark mark = arena_get_mark(&interpreter->job->scratch);
    int64_t *operand_indices = allocate_indices(interpreter, access->map->result_count);
    for (uint32_t dim = 0; dim < access->map->result_count; dim++)
        operand_indices[dim] = evaluate_affine_expr(interpreter, access->map->results[dim], indices, nullptr);
    int64_t displacement = shaped_locate(interpreter, access->shaped, operand_indices);
    arena_release(&interpreter->job->scratch, mark);
    return displacement;
}
