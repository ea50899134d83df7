#include "core/ir/builder.h"

struct builder builder_create_before(struct job *job, struct op *op)
{
    return (struct builder){.job = job, .block = op->block, .before = op, .location = op->location};
}

struct builder builder_create_after(struct job *job, struct op *op)
{
    return (struct builder){.job = job, .block = op->block, .before = op->next, .location = op->location};
}

struct builder builder_create_at_end(const struct builder *outer, struct block *block)
{
    return (struct builder){
        .job = outer->job, .block = block, .location = outer->location, .cause = outer->cause};
}

struct builder builder_at_start(const struct builder *outer, struct block *block)
{
    struct builder builder = builder_create_at_end(outer, block);
    builder.before = block->first;
    return builder;
}

struct op *build_op(struct builder *builder, const struct op_spec *spec)
{
    struct op *op = op_create(builder->job, builder->location, spec);
    op->cause = builder->cause;
    op_insert(op, builder->block, builder->before);
    return op;
}

struct op *build_simple_op(struct builder *builder, const struct op_def *def, struct value *const *operands,
                           uint32_t operand_count, const struct type *type)
{
    return build_op(builder, &(struct op_spec){.def = def,
                                               .operands = operands,
                                               .operand_count = operand_count,
                                               .result_types = &type,
                                               .result_count = type != nullptr});
}

struct named_attr make_segment_sizes_attr(struct job *job, const int64_t *sizes, uint32_t count)
{
    return make_named_attr(OPERAND_SEGMENT_SIZES, attr_get_int_array(job, 32, sizes, count));
}

/* Blocks share the mapping with values, above the range of value ids. */
static uint64_t get_block_key(const struct block *block)
{
    return map_make_key(1, block->id);
}

static void map_value(struct job *job, struct map *mapping, const struct value *from, struct value *to)
{
    value_inherit_name(to, from);
    if (to->block)
        value_as_argument(to)->loc = value_get_loc(from);
    map_put(&job->scratch, mapping, from->id, to);
}

/* The copy refers to the original's values and blocks until they are remapped, since a use may precede its
 * definition. */
static struct op *copy_structure(struct job *job, const struct op *op, struct map *mapping)
{
    const struct type **types = arena_allocate_uninitialized(&job->scratch, op->result_count * sizeof *types);
    for (uint32_t i = 0; i < op->result_count; i++)
        types[i] = op->results[i]->type;
    struct op_spec spec = {
        .def = op->def,
        .operands = op_get_operand_values(job, op, (struct range){0, op->operand_count}),
        .operand_count = op->operand_count,
        .result_types = types,
        .result_count = op->result_count,
        .attrs = op->attrs,
        .attr_count = op->attr_count,
        .region_count = op->region_count,
        .successors = op_get_successors(op),
        .successor_count = op->successor_count,
    };
    struct op *copy = op_create(job, op->location, &spec);
    op_set_properties(job, copy, op_get_properties(op));
    copy->cause = op->cause;
    for (uint32_t i = 0; i < op->result_count; i++)
        map_value(job, mapping, op->results[i], copy->results[i]);
    for (uint32_t r = 0; r < op->region_count; r++) {
        FOR_EACH_BLOCK (block, &op->regions[r]) {
            struct block *block_copy = region_add_block(job, &copy->regions[r]);
            map_put(&job->scratch, mapping, get_block_key(block), block_copy);
            for (uint32_t i = 0; i < block->argument_count; i++)
                map_value(job, mapping, block->arguments[i],
                          block_add_argument(job, block_copy, block->arguments[i]->type));
            FOR_EACH_OP (inner, block)
                op_insert(copy_structure(job, inner, mapping), block_copy, nullptr);
        }
    }
    return copy;
}

static void remap_operands_and_successors(struct op *op, const struct map *mapping)
{
    for (uint32_t i = 0; i < op->operand_count; i++) {
        struct value *mapped = map_get(mapping, op_get_operand(op, i)->id);
        if (mapped)
            operand_set(&op->operands[i], mapped);
    }
    for (uint32_t i = 0; i < op->successor_count; i++) {
        struct block *mapped = map_get(mapping, get_block_key(op_get_successor(op, i)));
        if (mapped)
            op_set_successor(op, i, mapped);
    }
}

struct op *build_clone(struct builder *builder, const struct op *op, struct map *mapping)
{
    struct map local = {};
    if (!mapping)
        mapping = &local;
    struct op *copy = copy_structure(builder->job, op, mapping);
    remap_operands_and_successors(copy, mapping);
    FOR_EACH_NESTED_OP (inner, copy)
        remap_operands_and_successors(inner, mapping);
    op_insert(copy, builder->block, builder->before);
    return copy;
}
