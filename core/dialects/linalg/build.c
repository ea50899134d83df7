/* Builders of the linalg dialect. */
#include "core/dialects/linalg/structured.h"

static struct op *build_structured(struct builder *builder, const struct op_def *def,
                                   struct value *const *operands, uint32_t input_count, uint32_t init_count)
{
    struct job *job = builder->job;
    type_vec types = {};
    for (uint32_t i = input_count; i < input_count + init_count; i++)
        if (type_is_tensor(operands[i]->type))
            VEC_PUSH(&job->scratch, &types, operands[i]->type);
    struct named_attr segments = make_segment_sizes_attr(job, INTS(input_count, init_count));
    return build_op(builder, &(struct op_spec){.def = def,
                                               .operands = operands,
                                               .operand_count = input_count + init_count,
                                               .result_types = types.items,
                                               .result_count = types.count,
                                               .attrs = &segments,
                                               .attr_count = (def->traits & OP_OPERAND_SEGMENTS) != 0,
                                               .region_count = 1});
}

struct block *structured_add_body(struct job *job, struct op *op)
{
    struct block *body = region_add_block(job, op->regions);
    for (uint32_t i = 0; i < op->operand_count; i++)
        block_add_argument(job, body, structured_get_element_type(op_get_operand_type(op, i)));
    return body;
}

struct op *linalg_build_fill(struct builder *builder, struct value *value, struct value *init)
{
    return build_structured(builder, &linalg_fill_op, (struct value *[]){value, init}, 1, 1);
}

struct op *linalg_build_copy(struct builder *builder, struct value *input, struct value *init)
{
    return build_structured(builder, &linalg_copy_op, (struct value *[]){input, init}, 1, 1);
}

struct op *linalg_build_map(struct builder *builder, struct value *const *inputs, uint32_t input_count,
                            struct value *init)
{
    struct value **operands = ARENA_ARRAY(&builder->job->scratch, struct value *, input_count + 1);
    for (uint32_t i = 0; i <= input_count; i++)
        operands[i] = i < input_count ? inputs[i] : init;
    struct op *op = build_structured(builder, &linalg_map_op, operands, input_count, 1);
    structured_add_body(builder->job, op);
    return op;
}

void linalg_set_indexing_maps(struct job *job, struct op *op, const struct affine_map *const *maps)
{
    op_set_attr(job, op, INDEXING_MAPS, structured_get_maps_attr(job, maps, op->operand_count));
}

void linalg_set_loops(struct job *job, struct op *op, const struct linalg_loops *loops)
{
    const struct attr **kinds = ARENA_ARRAY(&job->scratch, const struct attr *, loops->count);
    for (uint32_t i = 0; i < loops->count; i++)
        kinds[i] = attr_get_enum(job, &linalg_iterator_enum,
                                 loops->is_reduction && loops->is_reduction[i] ? ITERATOR_REDUCTION
                                                                               : ITERATOR_PARALLEL);
    op_set_attr(job, op, ITERATOR_TYPES, attr_get_array(job, kinds, loops->count));
    linalg_set_indexing_maps(job, op, loops->maps);
}

struct op *linalg_build_generic(struct builder *builder, struct value *const *operands, uint32_t input_count,
                                uint32_t init_count, const struct linalg_loops *loops)
{
    struct op *op = build_structured(builder, &linalg_generic_op, operands, input_count, init_count);
    linalg_set_loops(builder->job, op, loops);
    structured_add_body(builder->job, op);
    return op;
}

struct value *linalg_build_index(struct builder *builder, uint32_t loop)
{
    struct op *op = build_simple_op(builder, &linalg_index_op, nullptr, 0, type_get_index(builder->job));
    op_set_attr(builder->job, op, "dim", attr_get_i64(builder->job, loop));
    return op->results[0];
}

struct op *linalg_build_yield(struct builder *builder, struct value *const *values, uint32_t count)
{
    return build_simple_op(builder, &linalg_yield_op, values, count, nullptr);
}

void linalg_generalize(struct job *job, struct op *op)
{
    assert(linalg_is_structured(op));
    if (op_is(op, &linalg_generic_op))
        return;
    if (op->def->add_implicit_parts)
        op->def->add_implicit_parts(job, op);
    struct linalg_loops loops = linalg_get_loops(job, op);
    struct range inits = linalg_get_inits(op);
    op_set_attr(job, op, MEMOIZED_MAPS, nullptr);
    for (const struct attr_def *attr = op->def->attrs; attr && attr->name; attr++)
        op_set_attr(job, op, attr->name, nullptr);
    op_set_def(job, op, &linalg_generic_op);
    op_set_attr(job, op, OPERAND_SEGMENT_SIZES,
                make_segment_sizes_attr(job, INTS(inits.first, inits.count)).value);
    linalg_set_loops(job, op, &loops);
}
