/* The loops and indexing maps of structured ops, from their attributes or their definitions. */
#include "core/dialects/linalg/structured.h"
#include "core/ir/dense.h"
#include "core/ir/op_signature.h"

#include <ctype.h>

bool linalg_is_structured(const struct op *op)
{
    return op && op->def->shape == &linalg_structured_shape;
}

struct range linalg_get_inputs(const struct op *op)
{
    return op_get_operand_group(op, GROUP_INPUTS);
}

struct range linalg_get_inits(const struct op *op)
{
    return op_get_operand_group(op, GROUP_INITS);
}

uint32_t structured_get_rank(const struct type *type)
{
    return type_is_tensor(type) || type_is_memref(type) ? type->rank : 0;
}

const struct type *structured_get_element_type(const struct type *type)
{
    return type_is_tensor(type) || type_is_memref(type) ? type->element : type;
}

const struct affine_map *get_map_without_dims(struct job *job, uint32_t rank, const bool *dropped)
{
    int64_t *dims = ARENA_ARRAY(&job->scratch, int64_t, rank);
    for (uint32_t i = 0; i < rank; i++)
        dims[i] = i;
    return affine_map_from_dims(job, rank, dims, drop_dims(dims, rank, dropped));
}

const struct attr *structured_get_maps_attr(struct job *job, const struct affine_map *const *maps,
                                            uint32_t count)
{
    const struct attr **items = ARENA_ARRAY(&job->scratch, const struct attr *, count);
    for (uint32_t i = 0; i < count; i++)
        items[i] = attr_get_affine_map(job, maps[i]);
    return attr_get_array(job, items, count);
}

struct linalg_loops structured_make_loops(struct job *job, const struct op *op, const bool *is_reduction,
                                          const struct affine_map *input, const struct affine_map *init)
{
    const struct affine_map **maps = ARENA_ARRAY(&job->scratch, const struct affine_map *, op->operand_count);
    uint32_t input_count = linalg_get_inputs(op).count;
    for (uint32_t i = 0; i < op->operand_count; i++)
        maps[i] = i < input_count ? input : init;
    return (struct linalg_loops){
        .count = init->dim_count,
        .is_reduction = is_reduction ? is_reduction : ARENA_ARRAY(&job->scratch, bool, init->dim_count),
        .maps = maps};
}

/* ---- The notation of `struct structured_def` */

struct notation {
    struct job *job;
    const struct op *op;
    const char *loops;
    const char *next;
    uint32_t windows; /* number of sliding windows parsed so far */
};

static const struct affine_expr *read_loop(struct notation *notation)
{
    return affine_get_dim(notation->job, strchr(notation->loops, *notation->next++) - notation->loops);
}

static const struct affine_expr *read_scaled_loop(struct notation *notation, const char *factors_name)
{
    const struct affine_expr *loop = read_loop(notation);
    const struct attr *factors = op_def_find_attr(notation->op->def, str_from_text(factors_name))
                                     ? op_get_attr(notation->op, factors_name)
                                     : nullptr;
    if (!factors)
        return loop;
    return affine_get_binary(
        notation->job, AFFINE_MUL, loop,
        affine_get_constant(notation->job, dense_get_integer(factors, notation->windows)));
}

static const struct affine_expr *read_index(struct notation *notation)
{
    if (*notation->next != '(')
        return read_loop(notation);
    notation->next++;
    const struct affine_expr *start = read_scaled_loop(notation, "strides");
    const struct affine_expr *within = read_scaled_loop(notation, "dilations");
    notation->next++;
    notation->windows++;
    return affine_get_binary(notation->job, AFFINE_ADD, start, within);
}

static struct linalg_loops parse_loop_notation(struct job *job, const struct op *op)
{
    const struct structured_def *def = structured_get_def(op);
    struct notation notation = {job, op, def->loops, def->maps, 0};
    uint32_t count = strlen(def->loops);
    bool *is_reduction = ARENA_ARRAY(&job->scratch, bool, count);
    for (uint32_t i = 0; i < count; i++)
        is_reduction[i] = isupper((unsigned char)def->loops[i]);

    const struct affine_map **maps = ARENA_ARRAY(&job->scratch, const struct affine_map *, op->operand_count);
    const struct affine_expr **indices = ARENA_ARRAY(&job->scratch, const struct affine_expr *, count);
    for (uint32_t i = 0; i < op->operand_count; i++, notation.next++) {
        struct affine_map map = {.dim_count = count, .results = indices};
        while (*notation.next && *notation.next != ',')
            indices[map.result_count++] = read_index(&notation);
        maps[i] = affine_map_intern(job, &map);
    }
    return (struct linalg_loops){.count = count, .is_reduction = is_reduction, .maps = maps};
}

/* ---- Queries */

struct linalg_loops structured_get_default_loops(struct job *job, const struct op *op)
{
    const struct structured_def *def = structured_get_def(op);
    return def->infer_loops ? def->infer_loops(job, op) : parse_loop_notation(job, op);
}

static struct linalg_loops compute_loops(struct job *job, const struct op *op)
{
    struct linalg_loops loops = structured_get_default_loops(job, op);
    const struct attr *given = structured_get_explicit_maps(op);
    if (given) {
        const struct affine_map **maps = ARENA_ARRAY(&job->scratch, const struct affine_map *, given->count);
        for (uint32_t i = 0; i < given->count; i++)
            maps[i] = given->items[i]->map;
        loops.maps = maps;
    }
    loops.all_parallel = true;
    for (uint32_t i = 0; i < loops.count; i++)
        loops.all_parallel &= !loops.is_reduction[i];
    return loops;
}

struct linalg_loops linalg_get_loops(struct job *job, const struct op *op)
{
    assert(linalg_is_structured(op));
    uint32_t signature_id = op_get_signature_id(job, op);
    if (!signature_id)
        return compute_loops(job, op);
    struct arena *arena = &job->arena;
    if (!TABLE_AT(arena, &job->linalg_loops, signature_id)) {
        struct linalg_loops loops = compute_loops(job, op);
        loops.is_reduction = arena_copy(arena, loops.is_reduction, loops.count * sizeof *loops.is_reduction);
        loops.maps = arena_copy(arena, loops.maps, op->operand_count * sizeof *loops.maps);
        job->linalg_loops.items[signature_id] = arena_copy(arena, &loops, sizeof loops);
    }
    return *job->linalg_loops.items[signature_id];
}

const struct attr *structured_get_explicit_maps(const struct op *op)
{
    return structured_get_def(op)->takes_maps ? op_get_attr(op, INDEXING_MAPS) : nullptr;
}

bool linalg_payload_uses_operand(const struct op *op, uint32_t operand)
{
    assert(linalg_is_structured(op) && operand < op->operand_count);
    if (op_get_body(op))
        return op_get_body(op)->arguments[operand]->first_use != nullptr;
    enum payload_kind payload = structured_get_def(op)->payload;
    if (payload == PAYLOAD_POOL)
        return operand != 1;
    return operand + 1 < op->operand_count || payload == PAYLOAD_MULTIPLY_ADD || payload == PAYLOAD_QUANTIZED;
}

bool linalg_uses_index(const struct op *op)
{
    if (!op_get_body(op))
        return structured_get_def(op)->payload == PAYLOAD_RANDOM;
    FOR_EACH_OP (inner, op_get_body(op))
        if (op_is(inner, &linalg_index_op))
            return true;
    return false;
}

static struct value *get_tied_init(const struct value *result)
{
    return op_get_operand(result->op, linalg_get_inits(result->op).first + result->index);
}

static const struct affine_map *const *get_indexing_maps(struct job *job, const struct op *op)
{
    return linalg_get_loops(job, op).maps;
}

const struct shape_interface linalg_structured_shape = {.get_shape_source = get_tied_init,
                                                        .get_indexing_maps = get_indexing_maps};
