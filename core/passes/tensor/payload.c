#include "core/passes/tensor/payload.h"

#include "core/dialects/arith/arith.h"
#include "core/dialects/math/math.h"
#include "core/dialects/tensor/tensor.h"
#include "core/ir/effects.h"
#include "core/ir/region_branch.h"
#include "core/passes/utils/aliasing_operand.h"

constexpr uint32_t DIVISION_COST = 4;

/* ---- Bodies */

static bool has_name_prefix(const struct op *op, const char *prefix)
{
    return strncmp(op->def->name, prefix, strlen(prefix)) == 0;
}

static uint32_t get_scalar_cost(const struct op *op)
{
    if (op_has_trait(op, OP_CONSTANT | OP_TERMINATOR) || op_is(op, &linalg_index_op))
        return 0;
    if (op_is(op, &math_absf_op) || op_is(op, &tensor_extract_op))
        return 1;
    if (op_is(op, &math_sqrt_op) || op_is(op, &math_rsqrt_op) || op_is(op, &arith_divf_op) ||
        !op_itself_is_speculatable(op))
        return DIVISION_COST;
    return has_name_prefix(op, "math.") || has_name_prefix(op, "complex.") ? LIBRARY_CALL_COST : 1;
}

/* In one body, such a flag would let LLVM combine the op with those of another linalg op. */
static bool has_fastmath_flags(struct job *job, const struct op *op)
{
    const struct attr *flags = op->attr_count ? op_get_attr(op, "fastmath") : nullptr;
    return flags && flags != attr_get_enum(job, &arith_fastmath_enum, 0);
}

static bool is_fusible_kind(struct job *job, const struct op *op)
{
    if (!linalg_is_structured(op) || !op->result_count || op->operand_count > MAX_FUSED_OPERAND_COUNT ||
        op_is(op, &linalg_copy_op) || op_is(op, &linalg_fill_op))
        return false;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const struct type *type = op_get_operand(op, i)->type;
        if (type_is_memref(type) || (type_is_tensor(type) && !is_plain_tensor(type)))
            return false;
    }
    if (op_is(op, &linalg_generic_op))
        return !op_get_attr(op, "library_call");
    return op_is(op, &linalg_reduce_op) || (linalg_get_loops(job, op).all_parallel && !linalg_uses_index(op));
}

static bool add_scalar_op(struct job *job, struct payload *payload, const struct op *op)
{
    if (++payload->op_count > MAX_PAYLOAD_OP_COUNT || op_get_own_effects(op) ||
        op_itself_may_not_return(op) || has_fastmath_flags(job, op))
        return false;
    payload->cost += get_scalar_cost(op);
    payload->uses_index |= op_is(op, &linalg_index_op);
    if (!op_is(op, &tensor_extract_op))
        return !op_has_tensor_values(op) && (!op->region_count || op_has_exclusive_regions(op));
    VEC_PUSH(&job->scratch, &payload->captures, op_get_operand(op, 0));
    return op_get_operand(op, 0)->op || op_get_operand(op, 0)->block != op->block;
}

struct payload payload_analyze(struct job *job, struct op *op)
{
    struct payload payload = {};
    if (!is_fusible_kind(job, op))
        return payload;
    if (!op_get_body(op))
        op->def->add_implicit_parts(job, op);
    FOR_EACH_NESTED_OP (inner, op)
        if (!add_scalar_op(job, &payload, inner))
            return payload;
    payload.is_fusible = true;
    return payload;
}

bool is_elementwise_producer(struct job *job, const struct op *op)
{
    if (!linalg_is_structured(op) || op->result_count != 1)
        return false;
    struct linalg_loops loops = linalg_get_loops(job, op);
    return loops.all_parallel && affine_map_is_permutation(loops.maps[op->operand_count - 1]);
}

value_vec payload_collect_reads(struct job *job, const struct op *op, const struct payload *payload)
{
    value_vec reads = {};
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (type_is_tensor(op_get_operand(op, i)->type) && linalg_payload_uses_operand(op, i))
            VEC_PUSH(&job->scratch, &reads, op_get_operand(op, i));
    for (uint32_t i = 0; i < payload->captures.count; i++)
        VEC_PUSH(&job->scratch, &reads, payload->captures.items[i]);
    return reads;
}

/* ---- Loops */

int64_t find_loop_result(const struct affine_map *map, uint32_t loop)
{
    for (uint32_t i = 0; i < map->result_count; i++)
        if (map->results[i]->kind == AFFINE_DIM && map->results[i]->value == loop)
            return i;
    return -1;
}

int64_t get_loop_extent(const struct op *op, const struct linalg_loops *loops, uint32_t loop)
{
    for (uint32_t i = op->operand_count; i-- > 0;) {
        int64_t dim = find_loop_result(loops->maps[i], loop);
        if (dim >= 0 && op_get_operand(op, i)->type->shape[dim] != DYNAMIC)
            return op_get_operand(op, i)->type->shape[dim];
    }
    return DYNAMIC;
}

bool reads_elements_repeatedly(const struct op *op, const struct linalg_loops *loops, uint32_t index)
{
    for (uint32_t loop = 0; loop < loops->count; loop++)
        if (find_loop_result(loops->maps[index], loop) < 0 && get_loop_extent(op, loops, loop) != 1)
            return true;
    return false;
}

bool is_contraction(const struct op *op, const struct linalg_loops *loops)
{
    for (uint32_t i = 0; i < linalg_get_inputs(op).count; i++)
        if (!reads_elements_repeatedly(op, loops, i))
            return false;
    return !loops->all_parallel;
}

bool reads_whole_operand(const struct op *op, const struct linalg_loops *loops, uint32_t index)
{
    const struct affine_map *map = loops->maps[index];
    for (uint32_t i = 0; i < map->result_count; i++)
        if (map->results[i]->kind == AFFINE_CONSTANT && op_get_operand(op, index)->type->shape[i] != 1)
            return false;
    return affine_map_is_projected_permutation(map, true);
}

void mark_bounded_loops(const struct affine_map *map, bool *is_bounded)
{
    for (uint32_t i = 0; i < map->result_count; i++)
        if (map->results[i]->kind == AFFINE_DIM)
            is_bounded[map->results[i]->value] = true;
}

struct value *build_loop_index(struct builder *builder, const struct affine_expr *index)
{
    return index->kind == AFFINE_DIM ? linalg_build_index(builder, (uint32_t)index->value)
                                     : build_index_constant(builder, index->value);
}

/* ---- Inputs */

struct edited_operand {
    struct value *value; /* null if it was removed */
    const struct affine_map *map;
};

struct input_editor input_editor_start(struct job *job, struct op *op)
{
    linalg_generalize(job, op);
    struct input_editor editor = {job, op, linalg_get_inputs(op).count, op->operand_count, {}};
    const struct affine_map *const *maps = linalg_get_loops(job, op).maps;
    VEC_RESERVE(&job->scratch, &editor.operands, MAX_FUSED_OPERAND_COUNT);
    for (uint32_t i = 0; i < op->operand_count; i++)
        VEC_PUSH(&job->scratch, &editor.operands, (struct edited_operand){op_get_operand(op, i), maps[i]});
    return editor;
}

static bool is_input(const struct input_editor *editor, uint32_t index)
{
    return index < editor->old_input_count || index >= editor->old_operand_count;
}

static bool reads_tensor(const struct input_editor *editor, uint32_t index, const struct value *tensor,
                         const struct affine_map *map)
{
    return is_input(editor, index) && editor->operands.items[index].value == tensor &&
           editor->operands.items[index].map == map;
}

struct value *input_editor_add(struct input_editor *editor, struct value *tensor,
                               const struct affine_map *map)
{
    struct block *body = op_get_body(editor->op);
    for (uint32_t i = 0; i < editor->operands.count; i++)
        if (reads_tensor(editor, i, tensor, map))
            return body->arguments[i];
    VEC_PUSH(&editor->job->scratch, &editor->operands, (struct edited_operand){tensor, map});
    return block_add_argument(editor->job, body, tensor->type->element);
}

void input_editor_replace(struct input_editor *editor, const struct value *tensor,
                          const struct affine_map *map, struct value *element)
{
    for (uint32_t i = 0; i < editor->operands.count; i++) {
        if (!reads_tensor(editor, i, tensor, map))
            continue;
        value_replace_uses(op_get_body(editor->op)->arguments[i], element);
        editor->operands.items[i].value = nullptr;
    }
}

void input_editor_finish(struct input_editor *editor)
{
    struct job *job = editor->job;
    struct block *body = op_get_body(editor->op);
    uint32_t count = 0, old_count = editor->operands.count;
    struct value **arguments = arena_copy(&job->scratch, body->arguments, old_count * sizeof *arguments);
    struct value **values = ARENA_ARRAY(&job->scratch, struct value *, old_count);
    const struct affine_map **maps = ARENA_ARRAY(&job->scratch, const struct affine_map *, old_count);
    uint32_t init_count = editor->old_operand_count - editor->old_input_count;
    for (uint32_t slot = 0; slot < old_count; slot++) {
        /* The old inputs, the new inputs, and then the inits. */
        uint32_t i = slot < editor->old_input_count  ? slot
                     : slot < old_count - init_count ? slot + init_count
                                                     : slot - (old_count - editor->old_operand_count);
        if (!editor->operands.items[i].value)
            continue;
        values[count] = editor->operands.items[i].value;
        maps[count] = editor->operands.items[i].map;
        body->arguments[count] = arguments[i];
        arguments[i]->index = count++;
    }
    body->argument_count = count;
    op_set_operand_group(job, editor->op, 0, values, count - init_count);
    linalg_set_indexing_maps(job, editor->op, maps);
}

/* ---- Erasure */

struct op *erase_unused_views(struct op *op)
{
    while (op_is_tensor_view(op) && !op_has_used_result(op)) {
        struct op *source = op_get_operand(op, 0)->op;
        op_erase(op);
        op = source;
    }
    return op;
}

void erase_if_unused(struct dependences *dependences, struct op *op)
{
    if (op_has_used_result(op))
        return;
    struct op *init = op_get_operand(op, op->operand_count - 1)->op;
    op_erase(op);
    erase_if_dead(dependences, init);
}
