/* The verifier that all structured ops share. */
#include "core/dialects/linalg/structured.h"

/* ---- Operands and results */

static uint32_t get_expected_input_count(const struct op *op)
{
    const struct structured_def *def = structured_get_def(op);
    if (def->maps) {
        uint32_t commas = 0;
        for (const char *c = def->maps; *c; c++)
            commas += *c == ',';
        return commas;
    }
    if (def->payload == PAYLOAD_FUNCTION)
        return get_function_arity(structured_get_function(op));
    return def->payload == PAYLOAD_MULTIPLY_ADD ? 2 : 1;
}

static const struct type *find_operand_type(const struct op *op, uint32_t classes)
{
    uint32_t index = 0;
    while (!(op_get_operand_type(op, index)->classes & classes))
        index++;
    return op_get_operand_type(op, index);
}

static bool verify_operands(struct job *job, const struct op *op, struct range inits)
{
    if (structured_get_def(op)->payload != PAYLOAD_EXPLICIT &&
        (inits.first != get_expected_input_count(op) || inits.count != 1))
        return op_error(job, op, "expected %u inputs and 1 output, but got %u and %u",
                        get_expected_input_count(op), inits.first, inits.count);
    uint32_t containers = 0;
    for (uint32_t i = 0; i < op->operand_count; i++)
        containers |= op_get_operand_type(op, i)->classes;
    if (containers & (TYPES_IN_UNRANKED_TENSOR | TYPES_IN_UNRANKED_MEMREF))
        return op_error(
            job, op, "expected ranked operands, but got '%s'",
            type_to_text(job, find_operand_type(op, TYPES_IN_UNRANKED_TENSOR | TYPES_IN_UNRANKED_MEMREF)));
    if ((containers & TYPES_IN_TENSOR) && (containers & TYPES_IN_MEMREF))
        return op_error(job, op,
                        "expected to have pure tensor or buffer semantics, but got both '%s' and '%s'",
                        type_to_text(job, find_operand_type(op, TYPES_IN_TENSOR)),
                        type_to_text(job, find_operand_type(op, TYPES_IN_MEMREF)));

    uint32_t result_count = containers & TYPES_IN_TENSOR ? inits.count : 0;
    if (op->result_count != result_count)
        return op_error(job, op, "expected %u results, one for each tensor output, but got %u", result_count,
                        op->result_count);
    for (uint32_t i = 0; i < result_count; i++)
        if (op->results[i]->type != op_get_operand_type(op, inits.first + i))
            return op_error(job, op, "expected result #%u to have the type of its output, '%s', but got '%s'",
                            i, type_to_text(job, op_get_operand_type(op, inits.first + i)),
                            type_to_text(job, op->results[i]->type));
    return true;
}

/* ---- Maps and shapes */

static const char *check_indexing_map(struct job *job, const struct op *op, const struct linalg_loops *loops,
                                      uint32_t operand)
{
    const struct affine_map *map = loops->maps[operand];
    uint32_t rank = structured_get_rank(op_get_operand_type(op, operand));
    if (map->symbol_count || map->dim_count != loops->count)
        return arena_printf(&job->scratch,
                            "expected indexing map #%u to have %u dimensions, one for each loop, and no "
                            "symbols, but it has %u dimensions and %u symbols",
                            operand, loops->count, map->dim_count, map->symbol_count);
    if (map->result_count != rank)
        return arena_printf(&job->scratch,
                            "expected operand #%u to have rank %u, as its indexing map has, but got '%s'",
                            operand, map->result_count, type_to_text(job, op_get_operand_type(op, operand)));
    return nullptr;
}

/* A loop's extent is the size of the first dimension that it indexes by itself. Returns the first loop that
 * has no extent, or the loop count.
 */
static uint32_t find_extents(struct job *job, const struct op *op, const struct linalg_loops *loops,
                             int64_t *extents)
{
    bool *found = ARENA_ARRAY(&job->scratch, bool, loops->count);
    uint32_t missing = loops->count;
    for (uint32_t i = 0; missing && i < op->operand_count; i++) {
        const struct affine_map *map = loops->maps[i];
        for (uint32_t dim = 0; dim < map->result_count; dim++) {
            const struct affine_expr *index = map->results[dim];
            if (index->kind != AFFINE_DIM || found[index->value])
                continue;
            found[index->value] = true;
            extents[index->value] = op_get_operand_type(op, i)->shape[dim];
            missing--;
        }
    }
    uint32_t loop = 0;
    while (loop < loops->count && found[loop])
        loop++;
    return loop;
}

struct iteration_space {
    int64_t *first, *last; /* the two extreme iterations */
    bool is_empty;
};

static const char *check_access(struct job *job, const struct iteration_space *space,
                                const struct affine_expr *index, int64_t size)
{
    if (index->kind == AFFINE_DIM) {
        int64_t extent = space->last[index->value] + 1;
        return extent == size ? nullptr : arena_printf(&job->scratch, "must be %" PRId64, extent);
    }
    int64_t first, last;
    if (space->is_empty || !affine_evaluate(index, space->first, nullptr, &first) ||
        !affine_evaluate(index, space->last, nullptr, &last))
        return nullptr;
    if (first < 0 || last < 0)
        return arena_printf(&job->scratch, "is accessed at a negative index, %" PRId64,
                            first < last ? first : last);
    int64_t furthest = first > last ? first : last;
    return furthest < size ? nullptr : arena_printf(&job->scratch, "is accessed at index %" PRId64, furthest);
}

/* As in MLIR, sizes are compared only when every loop has a static extent. */
static const char *check_extents(struct job *job, const struct op *op, const struct linalg_loops *loops)
{
    struct iteration_space space = {.first = ARENA_ARRAY(&job->scratch, int64_t, loops->count),
                                    .last = ARENA_ARRAY(&job->scratch, int64_t, loops->count)};
    uint32_t unbounded_loop = find_extents(job, op, loops, space.last);
    if (unbounded_loop < loops->count)
        return arena_printf(&job->scratch,
                            "expected each loop to index some dimension by itself, which gives it its "
                            "extent, but no indexing map has the result d%u",
                            unbounded_loop);
    for (uint32_t i = 0; i < loops->count; i++) {
        if (space.last[i] == DYNAMIC)
            return nullptr;
        space.is_empty |= space.last[i]-- == 0;
    }
    for (uint32_t i = 0; i < op->operand_count; i++) {
        for (uint32_t dim = 0; dim < loops->maps[i]->result_count; dim++) {
            int64_t size = op_get_operand_type(op, i)->shape[dim];
            const char *error =
                size > 0 ? check_access(job, &space, loops->maps[i]->results[dim], size) : nullptr;
            if (error)
                return arena_printf(&job->scratch, "dimension %u of operand #%u has size %" PRId64 ", but %s",
                                    dim, i, size, error);
        }
    }
    return nullptr;
}

const char *structured_check_shapes(struct job *job, const struct op *op)
{
    const struct structured_def *def = structured_get_def(op);
    const struct attr *given = structured_get_explicit_maps(op);
    if (given && given->count != op->operand_count)
        return arena_printf(&job->scratch, "expected %u indexing maps, one for each operand, but got %u",
                            op->operand_count, given->count);
    const char *error = def->check ? def->check(job, op) : nullptr;
    if (error)
        return error;
    struct linalg_loops loops = linalg_get_loops(job, op);
    for (uint32_t i = 0; !error && i < op->operand_count; i++)
        error = check_indexing_map(job, op, &loops, i);
    return error ? error : check_extents(job, op, &loops);
}

bool structured_verify_signature(struct job *job, const struct op *op)
{
    if (!verify_operands(job, op, linalg_get_inits(op)))
        return false;
    const char *error = structured_check_shapes(job, op);
    /* The custom form of a named op omits an explicit body, so the implicit body must be valid too. */
    if (!error && structured_get_def(op)->payload != PAYLOAD_EXPLICIT)
        error = check_payload_types(job, op);
    return !error || op_error(job, op, "%s", error);
}

/* ---- The body */

bool structured_verify_body(struct job *job, const struct op *op)
{
    const struct block *body = op_get_body(op);
    if (!body)
        return true;
    struct range inits = linalg_get_inits(op);
    if (body->argument_count != op->operand_count)
        return op_error(job, op, "expected the body to have %u arguments, one for each operand, but got %u",
                        op->operand_count, body->argument_count);
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const struct type *element = structured_get_element_type(op_get_operand_type(op, i));
        if (body->arguments[i]->type != element)
            return op_error(job, op,
                            "expected argument #%u of the body to have the element type '%s', but got '%s'",
                            i, type_to_text(job, element), type_to_text(job, body->arguments[i]->type));
    }
    const struct op *yield = body->last;
    if (yield->operand_count != inits.count)
        return op_error(job, yield, "expected %u values, one for each output, but got %u", inits.count,
                        yield->operand_count);
    for (uint32_t i = 0; i < inits.count; i++)
        if (op_get_operand_type(yield, i) != body->arguments[inits.first + i]->type)
            return op_error(job, yield, "expected value #%u to have the element type '%s', but got '%s'", i,
                            type_to_text(job, body->arguments[inits.first + i]->type),
                            type_to_text(job, op_get_operand_type(yield, i)));
    FOR_EACH_OP (inner, body) {
        if (!op_is(inner, &linalg_index_op))
            continue;
        uint32_t loop_count = linalg_get_loops(job, op).count;
        if ((uint64_t)op_get_attr(inner, "dim")->integer >= loop_count)
            return op_error(job, inner,
                            "expected dim to be lower than the number of loops (%u), but got %" PRId64,
                            loop_count, op_get_attr(inner, "dim")->integer);
    }
    return true;
}
