/* The rewrites of the arith ops on tensors. A constant becomes a global, which equal constants share. */
#include "core/passes/bufferize/rewrite/dialect_rewrites.h"

#include "core/dialects/arith/buffer_models.h"
#include "core/dialects/linalg/linalg.h"
#include "core/dialects/memref/memref.h"
#include "core/ir/symbols.h"
#include "core/passes/bufferize/rewrite/buffers.h"
#include "core/text/text.h"

static uint64_t make_constant_key(const struct attr *value, const struct type *type)
{
    return map_make_key(value->id, type->id);
}

static bool is_shareable_global(const struct bufferizer *bufferizer, const struct op *op)
{
    if (!op_is(op, &memref_global_op) || !op_get_attr(op, "constant") || !op_get_attr(op, "initial_value"))
        return false;
    const struct attr *alignment = op_get_attr(op, "alignment");
    return (alignment ? alignment->integer : 0) == bufferizer->settings.alignment;
}

/* The constant globals of a symbol table, by make_constant_key(). */
static struct map *get_constant_pool(struct bufferizer *bufferizer, const struct op *table)
{
    struct arena *arena = &bufferizer->job->arena;
    struct map *pool = map_get(&bufferizer->constant_pools, table->id);
    if (pool)
        return pool;
    pool = ARENA_NEW(arena, struct map);
    map_put(arena, &bufferizer->constant_pools, table->id, pool);
    FOR_EACH_OP_REVERSE (op, op_get_body(table))
        if (is_shareable_global(bufferizer, op))
            map_put(arena, pool,
                    make_constant_key(op_get_attr(op, "initial_value"), op_get_attr(op, "type")->type), op);
    return pool;
}

/* As in __constant_2x3xf32. */
static struct str make_constant_name(struct job *job, const struct type *type)
{
    struct buffer *text = &job->text;
    const char *element = type_to_text(job, type->element);
    size_t start = text->length;
    buffer_append_text(text, type->rank ? "__constant_" : "__constant_x");
    for (uint32_t d = 0; d < type->rank; d++) {
        buffer_append_int(text, type->shape[d]);
        buffer_append_char(text, 'x');
    }
    buffer_append_text(text, element);
    struct str name = arena_copy_str(&job->arena, (struct str){text->data + start, text->length - start});
    text->length = start;
    return name;
}

static struct op *get_or_create_global(struct bufferizer *bufferizer, const struct op *constant)
{
    struct job *job = bufferizer->job;
    const struct op *table = op_get_parent_with_trait(constant, OP_SYMBOL_TABLE);
    struct map *pool = get_constant_pool(bufferizer, table);
    const struct attr *value = op_get_attr(constant, "value");
    const struct type *type = constant->results[0]->type;
    struct op *global = map_get(pool, make_constant_key(value, type));
    if (global)
        return global;
    struct builder builder = builder_at_start(&bufferizer->builder, op_get_body(table));
    global = memref_build_global(&builder, &(struct memref_global){
                                               .name = make_constant_name(job, type),
                                               .visibility = attr_get_string(job, str_from_text("private")),
                                               .type = type,
                                               .initial_value = value,
                                               .constant = true,
                                               .alignment = bufferizer->settings.alignment,
                                           });
    symbol_declare(job, global);
    map_put(&job->arena, pool, make_constant_key(value, type), global);
    return global;
}

static bool rewrite_constant(struct bufferizer *bufferizer, struct op *op)
{
    const struct type *type = op->results[0]->type;
    if (!type_has_static_shape(type))
        return bufferize_error(bufferizer->job, op, "a global requires a static shape, but the type is '%s'",
                               type_to_text(bufferizer->job, type));
    struct str name = symbol_get_name(get_or_create_global(bufferizer, op));
    return bufferizer_replace_op(bufferizer, op, memref_build_get_global(&bufferizer->builder, name, type));
}

/* The element width may change, so the result cannot be a view. */
static bool rewrite_index_cast(struct bufferizer *bufferizer, struct op *op)
{
    struct value *source = op_get_operand(op, 0), *result = op->results[0];
    if (result->type->unranked)
        return bufferize_error(
            bufferizer->job, op,
            "its result would be the unranked '%s'; cast the operand to a ranked tensor first",
            type_to_text(bufferizer->job, result->type));
    struct value *buffer = buffer_allocate_like(bufferizer, source, result->type,
                                                bufferizer_create_cause(bufferizer, CAUSE_NEW_TENSOR, op));
    struct block *body = op_get_body(linalg_build_map(&bufferizer->builder, &source, 1, buffer));
    struct builder builder = builder_create_at_end(&bufferizer->builder, body);
    linalg_build_yield(
        &builder, build_simple_op(&builder, op->def, body->arguments, 1, result->type->element)->results, 1);
    return bufferizer_replace_op(bufferizer, op, buffer);
}

static bool rewrite_select(struct bufferizer *bufferizer, struct op *op)
{
    if (type_is_shaped(op_get_operand(op, 0)->type))
        return bufferize_error(
            bufferizer->job, op,
            "its condition has type '%s', expected 'i1'; run convert-elementwise-to-linalg first",
            type_to_text(bufferizer->job,
                         type_convert_to_tensor(bufferizer->job, op_get_operand(op, 0)->type)));
    return true;
}

const struct op_rewrite arith_rewrites[] = {
    {&arith_constant_buffer, .rewrite = rewrite_constant, .get_result_type = get_new_buffer_type},
    {&arith_index_cast_buffer, .rewrite = rewrite_index_cast,
     .get_result_type = get_new_buffer_type_in_operand_space},
    {&arith_select_buffer, .rewrite = rewrite_select},
    {},
};
