/* How the linalg ops read, write and alias the buffers of their tensors. */
#include "core/dialects/linalg/buffer_models.h"

#include "core/dialects/linalg/structured.h"
#include "core/ir/buffer_model.h"

static bool map_has_dim(const struct affine_map *map, int64_t dim)
{
    for (uint32_t i = 0; i < map->result_count; i++)
        if (map->results[i]->kind == AFFINE_DIM && map->results[i]->value == dim)
            return true;
    return false;
}

/* Some operand's static size shows that the loop has an iteration. */
static bool has_nonzero_extent(const struct op *op, const struct linalg_loops *loops, uint32_t loop)
{
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const struct affine_map *map = loops->maps[i];
        for (uint32_t d = 0; d < map->result_count; d++)
            if (map->results[d]->kind == AFFINE_DIM && map->results[d]->value == loop &&
                op_get_operand(op, i)->type->shape[d] > 0)
                return true;
    }
    return false;
}

/* False if elements of `init` may keep their old values, for example if the map is a diagonal or a loop may
 * be empty. */
static bool writes_every_element(const struct op *op, const struct linalg_loops *loops, uint32_t init)
{
    const struct affine_map *map = loops->maps[init];
    if (!affine_map_is_projected_permutation(map, true))
        return false;
    for (uint32_t d = 0; d < map->result_count; d++)
        if (map->results[d]->kind == AFFINE_CONSTANT && op_get_operand(op, init)->type->shape[d] != 1)
            return false;
    for (uint32_t loop = 0; loop < loops->count; loop++)
        if (!map_has_dim(map, loop) && !has_nonzero_extent(op, loops, loop))
            return false;
    return true;
}

static void refine_structured(struct job *job, const struct op *op, struct op_behaviour *behaviour)
{
    struct linalg_loops loops = linalg_get_loops(job, op);
    for (uint32_t i = 0; i < op->operand_count; i++) {
        if (!type_is_tensor(op_get_operand(op, i)->type))
            continue;
        struct operand_behaviour *operand = &behaviour->operands[i];
        bool identity = affine_map_is_identity(loops.maps[i]);
        operand->elementwise = loops.all_parallel && identity;
        if (linalg_payload_uses_operand(op, i))
            continue;
        if (operand->access == ACCESS_READ)
            operand->access = ACCESS_NONE;
        else if (identity || writes_every_element(op, &loops, i))
            operand->access = ACCESS_WRITE;
    }
}

/* Bit 0 is set if `op` has a body, and bit 1 + i if that uses operand i. An op with a signature id has fewer
 * than 31 operands. */
static uint32_t get_payload_use_mask(const struct op *op)
{
    const struct block *body = op_get_body(op);
    uint32_t mask = body != nullptr;
    for (uint32_t i = 0; body && i < op->operand_count && i < body->argument_count; i++)
        mask |= body->arguments[i]->first_use ? 2U << i : 0;
    return mask;
}

const struct buffer_model linalg_structured_buffer = {
    BEHAVIOURS({.access = ACCESS_READ, .alias = ALIAS_NONE},
               {.access = ACCESS_READ_WRITE, .alias = ALIAS_EQUIVALENT}),
    .refine = refine_structured,
    .get_refine_key = get_payload_use_mask,
};

const struct buffer_model linalg_softmax_buffer = {
    BEHAVIOURS({.access = ACCESS_READ, .alias = ALIAS_NONE},
               {.access = ACCESS_WRITE, .alias = ALIAS_EQUIVALENT}),
};

const struct buffer_model linalg_pack_buffer = {
    BEHAVIOURS({.access = ACCESS_READ, .alias = ALIAS_NONE},
               {.access = ACCESS_WRITE, .alias = ALIAS_EQUIVALENT}),
};

const struct buffer_model linalg_unpack_buffer = {
    BEHAVIOURS({.access = ACCESS_READ, .alias = ALIAS_NONE},
               {.access = ACCESS_WRITE, .alias = ALIAS_EQUIVALENT}),
};
