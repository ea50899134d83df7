/* Shape inference, verification and folds that tensor and memref reshapes share. */
#include "core/dialects/utils/rules.h"

#define GROUPS "reassociation"
#define OUTPUT_SHAPE "static_output_shape"

constexpr uint32_t OUTPUT_SHAPE_GROUP = 1;

const struct attr_def collapse_attrs[] = {{.name = GROUPS, .accepts = ATTRS_INDEX_GROUPS}, {0}};
const struct attr_def expand_attrs[] = {
    {.name = GROUPS, .accepts = ATTRS_INDEX_GROUPS}, {.name = OUTPUT_SHAPE, .accepts = ATTRS_DENSE_I64}, {0}};

/* ---- Groups */

const struct attr *reshape_make_reassociation(struct job *job, const uint32_t *group_sizes,
                                              uint32_t group_count)
{
    const struct attr **groups = ARENA_ARRAY(&job->scratch, const struct attr *, group_count);
    int64_t next = 0;
    for (uint32_t i = 0; i < group_count; i++) {
        const struct attr **dims = ARENA_ARRAY(&job->scratch, const struct attr *, group_sizes[i]);
        for (uint32_t j = 0; j < group_sizes[i]; j++)
            dims[j] = attr_get_i64(job, next++);
        groups[i] = attr_get_array(job, dims, group_sizes[i]);
    }
    return attr_get_array(job, groups, group_count);
}

struct range reshape_get_group(const struct attr *groups, uint32_t index)
{
    assert(index < groups->count && groups->items[index]->count);
    const struct attr *group = groups->items[index];
    return (struct range){(uint32_t)group->items[0]->integer, group->count};
}

/* DYNAMIC if any of the sizes is, even if another is 0. */
static int64_t get_group_size(const int64_t *shape, struct range group)
{
    int64_t product = 1;
    for (uint32_t i = 0; i < group.count; i++) {
        if (shape[group.first + i] == DYNAMIC)
            return DYNAMIC;
        product = dynamic_mul(product, shape[group.first + i]);
    }
    return product;
}

int64_t *reshape_get_collapsed_shape(struct job *job, const struct type *expanded, const struct attr *groups)
{
    int64_t *shape = ARENA_ARRAY(&job->scratch, int64_t, groups->count);
    for (uint32_t i = 0; i < groups->count; i++)
        shape[i] = get_group_size(expanded->shape, reshape_get_group(groups, i));
    return shape;
}

int64_t *reshape_get_expanded_shape(struct job *job, const struct type *source, const struct attr *groups,
                                    const struct fold_result *sizes, uint32_t rank)
{
    int64_t *shape = fold_results_get_static_values(job, sizes, rank);
    for (uint32_t i = 0; i < groups->count; i++) {
        /* The type must have a dynamic dimension in each group that splits one. */
        struct range group = reshape_get_group(groups, i);
        if (source->shape[i] == DYNAMIC && get_group_size(shape, group) != DYNAMIC)
            shape[group.first] = DYNAMIC;
    }
    return shape;
}

struct fold_result *expand_shape_get_sizes(struct job *job, const struct op *op)
{
    const struct type *type = op_get_result_type(op);
    struct fold_result *sizes = op_get_fold_results(job, op, op_get_attr(op, OUTPUT_SHAPE), 1);
    for (uint32_t i = 0; i < type->rank; i++)
        if (type->shape[i] != DYNAMIC)
            sizes[i] = fold_result_from_constant(type->shape[i]);
    return sizes;
}

struct value *build_reshape_op(struct builder *builder, const struct op_def *def, struct value *source,
                               const struct attr *groups, const struct fold_result *sizes,
                               const struct type *type)
{
    struct job *job = builder->job;
    value_vec operands = {0};
    VEC_PUSH(&job->scratch, &operands, source);
    struct named_attr attrs[] = {
        make_named_attr(GROUPS, groups),
        make_named_attr(OUTPUT_SHAPE,
                        sizes ? fold_results_split(job, sizes, type->rank, &operands) : nullptr)};
    return build_single_result_op(builder, def, operands.items, operands.count, attrs, COUNT_OF(attrs), type);
}

/* ---- Syntax */

static void parse_output_shape(struct op_parser *parser)
{
    if (accept_token(parser, "output_shape"))
        parser_set_attr(parser, OUTPUT_SHAPE, parse_index_list(parser, OUTPUT_SHAPE_GROUP, "[]"));
}

static void print_output_shape(struct op_printer *printer, const struct op *op)
{
    print_text(printer, "output_shape ");
    print_index_list(printer, op, 1, op_get_attr(op, OUTPUT_SHAPE), "[]");
}

const struct directive expand_directives[] = {{"OutputShape", parse_output_shape, print_output_shape}, {0}};

void upgrade_expand_shape(struct job *job, struct op *op)
{
    if (op->result_count != 1 || op_get_attr(op, OUTPUT_SHAPE))
        return;
    const struct type *type = op_get_result_type(op);
    if (type_is_shaped(type) && type_has_static_shape(type))
        op_set_attr(job, op, OUTPUT_SHAPE, attr_get_int_array(job, 64, type->shape, type->rank));
}

/* ---- Verification */

static bool groups_cover_rank(const struct attr *groups, uint32_t rank)
{
    uint32_t next = 0;
    for (uint32_t i = 0; i < groups->count; i++) {
        const struct attr *group = groups->items[i];
        for (uint32_t j = 0; j < group->count; j++)
            if (group->items[j]->integer != next++)
                return false;
        if (!group->count)
            return false;
    }
    return next == rank;
}

static bool verify_groups(struct job *job, const struct op *op, const struct type *expanded,
                          const struct type *collapsed)
{
    const struct attr *groups = op_get_attr(op, GROUPS);
    if (!verify_same_element(job, op, expanded, collapsed))
        return false;
    if (groups->count != collapsed->rank)
        return op_error(job, op,
                        "expected %u reassociation groups, one for each dimension of '%s', but got %u",
                        collapsed->rank, type_to_text(job, collapsed), groups->count);
    if (!groups->count)
        return sizes_are_compatible(type_get_element_count(expanded), 1) ||
               op_error(job, op, "can reshape only dimensions of size 1 to or from rank 0, but got '%s'",
                        type_to_text(job, expanded));
    if (!groups_cover_rank(groups, expanded->rank))
        return op_error(
            job, op, "expected the reassociation to list each dimension of '%s' once, in order, but got %s",
            type_to_text(job, expanded), attr_to_text(job, groups));
    for (uint32_t i = 0; i < groups->count; i++)
        if (collapsed->shape[i] != get_group_size(expanded->shape, reshape_get_group(groups, i)))
            return op_error(job, op, "dimension %u of '%s' must be the product of its group in '%s'", i,
                            type_to_text(job, collapsed), type_to_text(job, expanded));
    return true;
}

bool verify_expand(struct job *job, const struct op *op)
{
    const struct type *type = op_get_result_type(op);
    if (!verify_groups(job, op, type, op_get_operand_type(op, 0)) ||
        !verify_index_list(job, op, OUTPUT_SHAPE, OUTPUT_SHAPE_GROUP, type->rank))
        return false;
    const int64_t *sizes = op_get_attr(op, OUTPUT_SHAPE)->ints;
    for (uint32_t i = 0; i < type->rank; i++)
        if (sizes[i] < 0 && sizes[i] != DYNAMIC)
            return op_error(job, op, "expected the output shape to be non-negative, but entry %u is %" PRId64,
                            i, sizes[i]);
    return true;
}

bool verify_collapse(struct job *job, const struct op *op)
{
    return verify_groups(job, op, op_get_operand_type(op, 0), op_get_result_type(op));
}

bool verify_reshape(struct job *job, const struct op *op)
{
    const struct type *source = op_get_operand_type(op, 0), *shape = op_get_operand_type(op, 1);
    const struct type *type = op_get_result_type(op);
    if (shape->rank != 1)
        return op_error(job, op, "requires a shape operand of rank 1, but got '%s'",
                        type_to_text(job, shape));
    if (!type->unranked && shape->shape[0] != type->rank)
        return op_error(job, op,
                        "requires a shape operand of static length %u, the result's rank, but got '%s'",
                        type->rank, type_to_text(job, shape));
    if (type_is_tensor(type) &&
        !sizes_are_compatible(type_get_element_count(source), type_get_element_count(type)))
        return op_error(
            job, op, "requires source and result to have the same number of elements, but got '%s' and '%s'",
            type_to_text(job, source), type_to_text(job, type));
    if (!has_identity_layout(source) || !has_identity_layout(type))
        return op_error(job, op,
                        "requires source and result to have the identity layout, but got '%s' and '%s'",
                        type_to_text(job, source), type_to_text(job, type));
    return verify_same_element(job, op, source, type);
}

/* ---- Folds */

static bool is_expand(const struct op *op)
{
    return op_has_shape_kind(op, SHAPE_OP_EXPAND);
}

static bool is_collapse(const struct op *op)
{
    return op_has_shape_kind(op, SHAPE_OP_COLLAPSE);
}

/* Whether the product of `dims` determines each size. It does not determine a dynamic size if another size is
 * 0. */
static bool product_determines_sizes(const struct type *type, struct range dims)
{
    uint32_t dynamic = 0, empty = 0;
    for (uint32_t i = 0; i < dims.count; i++) {
        dynamic += type->shape[dims.first + i] == DYNAMIC;
        empty += type->shape[dims.first + i] == 0;
    }
    return dynamic == 0 || (dynamic == 1 && !empty);
}

/* `op` restores the static shape of the source of `first`. Returns whether it also restores the dynamic
 * sizes. */
static bool is_inverse_reshape(const struct op *op, const struct op *first)
{
    const struct type *type = op_get_result_type(op);
    const struct attr *groups = op_get_attr(op, GROUPS);
    if (product_determines_sizes(type, (struct range){0, type->rank}))
        return true;
    if (groups != op_get_attr(first, GROUPS))
        return false;
    for (uint32_t i = 0; is_expand(op) && i < groups->count; i++)
        if (!product_determines_sizes(type, reshape_get_group(groups, i)))
            return false;
    return true;
}

struct value *get_reshape_round_trip_source(const struct op *op)
{
    const struct op *first = is_expand(op) || is_collapse(op) ? op_get_operand(op, 0)->op : nullptr;
    bool returns = (is_expand(first) || is_collapse(first)) &&
                   shapes_are_equal(op_get_operand_type(first, 0), op_get_result_type(op)) &&
                   is_inverse_reshape(op, first);
    return returns ? op_get_operand(first, 0) : nullptr;
}

bool simplify_reshape(struct rewriter *rewriter, struct op *op)
{
    struct value *source = op_get_operand(op, 0);
    if (source->type == op_get_result_type(op))
        return rewriter_replace(rewriter, op, source);
    struct value *start = get_reshape_round_trip_source(op);
    return start && start->type == op_get_result_type(op) && rewriter_replace(rewriter, op, start);
}
