/* Builders of arith.constant. */
#include "core/dialects/arith/arith.h"

#include <assert.h>

struct value *build_constant(struct builder *builder, const struct attr *value)
{
    assert(value->type);
    struct named_attr attr = make_named_attr("value", value);
    struct op_spec spec = {.def = &arith_constant_op,
                           .result_types = &value->type,
                           .result_count = 1,
                           .attrs = &attr,
                           .attr_count = 1};
    return build_op(builder, &spec)->results[0];
}

struct value *build_int_constant(struct builder *builder, const struct type *type, int64_t value)
{
    const struct attr *element = attr_get_integer(builder->job, type_get_element(type), value);
    return build_constant(builder,
                          type_is_shaped(type) ? attr_get_splat(builder->job, type, element) : element);
}

struct value *build_index_constant(struct builder *builder, int64_t value)
{
    return build_constant(builder, attr_get_index(builder->job, value));
}

struct value *build_bool_constant(struct builder *builder, bool value)
{
    return build_constant(builder, attr_get_bool(builder->job, value));
}

struct value *build_index_value(struct builder *builder, struct fold_result index)
{
    return index.value ? index.value : build_index_constant(builder, index.constant);
}
