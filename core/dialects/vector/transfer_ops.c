/* transfer_read and transfer_write. The permutation map goes from the dimensions of the tensor or memref to
 * those of the vector; if the elements are vectors themselves, they make up its last dimensions. */
#include "core/dialects/vector/buffer_models.h"
#include "core/dialects/vector/common.h"
#include "core/ir/buffer_model.h"
#include "core/ir/effects.h"

#define PERMUTATION_MAP "permutation_map"
#define IN_BOUNDS "in_bounds"

enum { READ_BASE, READ_INDICES, READ_PADDING, GROUP_MASK };
enum { WRITE_VALUE, WRITE_BASE, WRITE_INDICES };

static uint32_t get_base_group(const struct op_def *def)
{
    return def == &vector_transfer_read_op ? READ_BASE : WRITE_BASE;
}

static uint32_t count_in_bounds(const struct op *op)
{
    const struct attr *in_bounds = op_get_attr(op, IN_BOUNDS);
    uint32_t count = 0;
    for (uint32_t i = 0; i < in_bounds->count; i++)
        count += in_bounds->items[i]->integer != 0;
    return count;
}

struct transfer vector_get_transfer(const struct op *op)
{
    assert(op_is(op, &vector_transfer_read_op) || op_is(op, &vector_transfer_write_op));
    uint32_t base = get_base_group(op->def);
    struct range mask = op_get_operand_group(op, GROUP_MASK);
    return (struct transfer){
        .base = &op->operands[base],
        .indices = op_get_operand_group(op, base + 1),
        .mask = mask.count ? op_get_operand(op, mask.first) : nullptr,
        .vector = base == READ_BASE ? op_get_result_type(op) : op_get_operand_type(op, WRITE_VALUE),
        .permutation = op_get_attr(op, PERMUTATION_MAP)->map,
    };
}

bool vector_transfer_is_masked(const struct op *op)
{
    return op_get_operand_group(op, GROUP_MASK).count || op_is(op_get_parent(op), &vector_mask_op);
}

/* ---- Attributes and types that the custom syntax implies */

/* The map to the last `count` of `rank` dimensions, or null if there are not so many. */
static const struct affine_map *get_minor_identity_map(struct job *job, uint32_t rank, int64_t count)
{
    if (count < 0 || count > rank)
        return nullptr;
    const struct affine_map *identity = affine_map_get_identity(job, rank);
    return affine_map_intern(
        job, &(struct affine_map){.dim_count = rank,
                                  .result_count = count,
                                  .results = count ? identity->results + (rank - count) : nullptr});
}

static const struct affine_map *get_default_map(struct job *job, const struct type *base,
                                                const struct type *vector)
{
    return get_minor_identity_map(job, base->rank, (int64_t)vector->rank - vector_get_rank(base->element));
}

static bool is_valid_permutation_map(const struct affine_map *map, const struct type *base,
                                     const struct type *vector)
{
    if (map->symbol_count || map->dim_count != base->rank ||
        map->result_count + vector_get_rank(base->element) != vector->rank)
        return false;
    for (uint32_t i = 0; i < map->result_count; i++) {
        const struct affine_expr *index = map->results[i];
        if (index->kind != AFFINE_DIM && (index->kind != AFFINE_CONSTANT || index->value))
            return false;
    }
    return true;
}

/* The mask has the dimensions that are not broadcast, in the order that they have in memory. Null if the map
 * uses one twice. */
static const struct type *infer_mask_type(struct job *job, const struct affine_map *map,
                                          const struct type *vector)
{
    struct vector_dim *dims = ARENA_ARRAY(&job->scratch, struct vector_dim, map->dim_count + 1);
    for (uint32_t i = 0; i < map->result_count; i++) {
        if (map->results[i]->kind != AFFINE_DIM)
            continue;
        if (dims[map->results[i]->value].size)
            return nullptr;
        dims[map->results[i]->value] = vector_get_dim(vector, i);
    }
    uint32_t rank = 0;
    for (uint32_t i = 0; i < map->dim_count; i++)
        if (dims[i].size)
            dims[rank++] = dims[i];
    if (!rank)
        dims[rank++].size = 1;
    return vector_type_from_dims(job, dims, rank, type_get_bool(job));
}

/* Before MLIR 19 the generic form could leave it out too. */
static void add_default_in_bounds(struct job *job, struct op *op)
{
    const struct attr *map = op_get_attr(op, PERMUTATION_MAP);
    if (op_get_attr(op, IN_BOUNDS) || !map || map->kind != ATTR_AFFINE_MAP)
        return;
    const struct attr **flags = ARENA_ARRAY(&job->scratch, const struct attr *, map->map->result_count);
    for (uint32_t i = 0; i < map->map->result_count; i++)
        flags[i] = attr_get_bool(job, false);
    op_set_attr(job, op, IN_BOUNDS, attr_get_array(job, flags, map->map->result_count));
}

/* ---- Syntax */

static void parse_access(struct op_parser *parser, uint32_t group)
{
    parse_operand(parser, group);
    parse_token(parser, "[");
    parse_operand_list(parser, group + 1);
    parse_token(parser, "]");
}

static void parse_mask_and_attrs(struct op_parser *parser)
{
    if (accept_token(parser, ","))
        parse_operand(parser, GROUP_MASK);
    accept_attr_dict(parser);
    parse_token(parser, ":");
}

static void infer_map_and_mask(struct op_parser *parser, position at, const struct type *base,
                               const struct type *vector)
{
    struct job *job = parser_get_job(parser);
    const struct attr *given = parser_get_attr(parser, PERMUTATION_MAP);
    const struct affine_map *map = !given                           ? get_default_map(job, base, vector)
                                   : given->kind == ATTR_AFFINE_MAP ? given->map
                                                                    : nullptr;
    const struct type *mask =
        map && is_valid_permutation_map(map, base, vector) ? infer_mask_type(job, map, vector) : nullptr;
    if (!mask)
        parse_error(parser, at, "expected a permutation_map from the dimensions of '%s' to those of '%s'",
                    type_to_text(job, base), type_to_text(job, vector));
    parser_set_attr(parser, PERMUTATION_MAP, attr_get_affine_map(job, map));
    parser_set_operand_type(parser, get_base_group(parser_get_op_def(parser)), base);
    parser_set_operand_type(parser, GROUP_MASK, mask);
}

static void parse_read(struct op_parser *parser)
{
    parse_access(parser, READ_BASE);
    parse_token(parser, ",");
    parse_operand(parser, READ_PADDING);
    parse_mask_and_attrs(parser);
    position at = parser_get_position(parser);
    const struct type *base = parse_type_of_class(parser, RANKED_DATA);
    parse_token(parser, ",");
    const struct type *vector = parse_type_of_class(parser, VECTOR);
    infer_map_and_mask(parser, at, base, vector);
    parser_add_result(parser, 0, vector);
}

static void parse_write(struct op_parser *parser)
{
    parse_operand(parser, WRITE_VALUE);
    parse_token(parser, ",");
    parse_access(parser, WRITE_BASE);
    parse_mask_and_attrs(parser);
    position at = parser_get_position(parser);
    const struct type *vector = parse_type_of_class(parser, VECTOR);
    parse_token(parser, ",");
    const struct type *base = parse_type_of_class(parser, RANKED_DATA);
    infer_map_and_mask(parser, at, base, vector);
    parser_set_operand_type(parser, WRITE_VALUE, vector);
    if (type_is_tensor(base))
        parser_add_result(parser, 0, base);
}

static void print_transfer(struct op_printer *printer, const struct op *op)
{
    struct transfer transfer = vector_get_transfer(op);
    const struct affine_map *map = transfer.permutation;
    const struct type *base = transfer.base->value->type;
    print_text(printer, " ");
    print_operands(printer, op, (struct range){0, transfer.indices.first});
    print_text(printer, "[");
    print_operands(printer, op, transfer.indices);
    print_text(printer, "]");
    for (uint32_t i = transfer.indices.first + transfer.indices.count; i < op->operand_count; i++)
        print_format(printer, ", %v", op_get_operand(op, i));

    const char *elided[3] = {0}, **next = elided;
    if (map == get_minor_identity_map(printer_get_job(printer), map->dim_count, map->result_count))
        *next++ = PERMUTATION_MAP;
    if (!count_in_bounds(op))
        *next = IN_BOUNDS;
    print_attr_dict(printer, op, elided);
    bool reads = op_is(op, &vector_transfer_read_op);
    print_format(printer, " : %t, %t", reads ? base : transfer.vector, reads ? transfer.vector : base);
}

/* ---- Verification */

static bool verify_transfer(struct job *job, const struct op *op)
{
    struct transfer transfer = vector_get_transfer(op);
    const struct type *base = transfer.base->value->type;
    const struct affine_map *map = transfer.permutation;
    const struct type *mask = is_valid_permutation_map(map, base, transfer.vector)
                                  ? infer_mask_type(job, map, transfer.vector)
                                  : nullptr;
    if (!mask)
        return op_error(job, op,
                        "requires a permutation_map from the dimensions of '%s' to those of '%s', but got %s",
                        type_to_text(job, base), type_to_text(job, transfer.vector),
                        attr_to_text(job, op_get_attr(op, PERMUTATION_MAP)));
    if (transfer.mask && transfer.mask->type != mask)
        return op_error(job, op, "requires a mask of type '%s', but got '%s'", type_to_text(job, mask),
                        type_to_text(job, transfer.mask->type));
    if (op_get_attr(op, IN_BOUNDS)->count != map->result_count)
        return op_error(
            job, op,
            "requires one in_bounds flag for each result of its permutation_map: expected %u, but got %u",
            map->result_count, op_get_attr(op, IN_BOUNDS)->count);
    return verify_indices(job, op);
}

static bool verify_write(struct job *job, const struct op *op)
{
    if (!verify_transfer(job, op))
        return false;
    if (!affine_map_is_projected_permutation(vector_get_transfer(op).permutation, false))
        return op_error(job, op, "should not have broadcast dimensions, but its permutation_map is %s",
                        attr_to_text(job, op_get_attr(op, PERMUTATION_MAP)));
    return verify_tensor_result(job, op, op_get_operand_type(op, WRITE_BASE));
}

/* ---- Folds */

/* The maximum number of ops between a read from a memref and a write of the same value that is folded away.
 */
constexpr uint32_t MAX_FOLD_DISTANCE = 16;

/* A materialization may write the memref behind its destination. */
static bool has_no_write_between(const struct op *first, const struct op *last)
{
    const struct op *op = first->next;
    for (uint32_t gap = 0; op && op != last && gap < MAX_FOLD_DISTANCE; gap++, op = op->next)
        if (op->region_count || (op_get_own_effects(op) & OP_WRITES) ||
            (op->def->buffer && op->def->buffer->subset == SUBSET_INSERT_WHOLE))
            return false;
    return op == last;
}

static bool writes_value_back(const struct op *write, const struct op *read)
{
    if (!op_is(read, &vector_transfer_read_op) || vector_transfer_is_masked(read) ||
        vector_transfer_is_masked(write))
        return false;
    struct transfer from = vector_get_transfer(read), to = vector_get_transfer(write);
    if (from.base->value != to.base->value || from.permutation != to.permutation)
        return false;
    for (uint32_t i = 0; i < to.indices.count; i++)
        if (!fold_result_equal(fold_result_from_value(op_get_operand(read, from.indices.first + i)),
                               fold_result_from_value(op_get_operand(write, to.indices.first + i))))
            return false;
    return write->result_count || has_no_write_between(read, write);
}

static bool simplify_write(struct rewriter *rewriter, struct op *op)
{
    if (!writes_value_back(op, op_get_operand(op, WRITE_VALUE)->op))
        return simplify_accessed_casts(rewriter, op);
    return op->result_count ? rewriter_replace(rewriter, op, op_get_operand(op, WRITE_BASE))
                            : rewriter_erase(rewriter, op);
}

static const struct attr_def transfer_attrs[] = {
    {PERMUTATION_MAP, .accepts = ATTRS_AFFINE_MAP}, {IN_BOUNDS, .accepts = ATTRS_BOOLS}, {0}};

const struct op_def vector_transfer_read_op = {
    .name = "vector.transfer_read",
    .traits = OP_EFFECTS_LISTED | OP_OPERAND_SEGMENTS,
    .operands = OPERANDS({"base", .types = RANKED_DATA, .effects = EFFECT_READ}, INDEX_LIST("indices"),
                         {"padding", .same_type_as = "base", .type_transform = type_transform_element},
                         {"mask", ARITY_OPTIONAL, .types = MASK}),
    .results = RESULTS({"vector", .types = VECTOR}),
    .attrs = transfer_attrs,
    .parse = parse_read,
    .print = print_transfer,
    .upgrade = add_default_in_bounds,
    .verify = verify_transfer,
    .canonicalize = simplify_accessed_casts,
    .buffer = &vector_transfer_read_buffer,
};

const struct op_def vector_transfer_write_op = {
    .name = "vector.transfer_write",
    .traits = OP_EFFECTS_LISTED | OP_OPERAND_SEGMENTS,
    .operands = OPERANDS({"value", .types = VECTOR}, {"base", .types = RANKED_DATA, .effects = EFFECT_WRITE},
                         INDEX_LIST("indices"), {"mask", ARITY_OPTIONAL, .types = MASK}),
    .results = RESULTS({"result", ARITY_OPTIONAL, .types = TYPES_IN_RANKED_TENSOR}),
    .attrs = transfer_attrs,
    .parse = parse_write,
    .print = print_transfer,
    .upgrade = add_default_in_bounds,
    .verify = verify_write,
    .canonicalize = simplify_write,
    .buffer = &vector_transfer_write_buffer,
};
