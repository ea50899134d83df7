/* The vector ops that only rearrange elements. */
#include "core/dialects/vector/common.h"

/* A position or a shuffle's index that yields poison. */
constexpr int POISON_INDEX = -1;

static const struct value_group vector_source[] = {{"source", .types = VECTOR}, {0}};
static const struct value_group vector_result[] = {{"result", .types = VECTOR}, {0}};
static const struct value_group updated_dest[] = {{"result", .same_type_as = "dest"}, {0}};

/* ---- Casts */

static bool verify_broadcast(struct job *job, const struct op *op)
{
    const struct type *source = op_get_operand_type(op, 0), *type = op_get_result_type(op);
    uint32_t rank = vector_get_rank(source);
    bool fits = rank <= type->rank;
    for (uint32_t i = 0; fits && i < rank; i++) {
        struct vector_dim dim = vector_get_dim(source, i);
        fits = (dim.size == 1 && !dim.scalable) ||
               vector_dims_equal(dim, vector_get_dim(type, type->rank - rank + i));
    }
    return fits ? verify_same_element(job, op, source, type)
                : op_error(job, op, "cannot broadcast '%s' to '%s'", type_to_text(job, source),
                           type_to_text(job, type));
}

static const struct op_def broadcast_op = {
    .name = "vector.broadcast",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({"source", .types = TYPES_IN_SCALAR | VECTOR}),
    .results = vector_result,
    .assembly_format = CAST_SYNTAX,
    .verify = verify_broadcast,
};

static uint32_t count_scalable_dims(const struct type *vector)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < vector->rank; i++)
        count += vector_get_dim(vector, i).scalable;
    return count;
}

static bool verify_shape_cast(struct job *job, const struct op *op)
{
    const struct type *source = op_get_operand_type(op, 0), *type = op_get_result_type(op);
    return (source->element == type->element &&
            type_get_element_count(source) == type_get_element_count(type) &&
            count_scalable_dims(source) == count_scalable_dims(type)) ||
           report_incompatible_cast(job, op);
}

static const struct op_def shape_cast_op = {
    .name = "vector.shape_cast",
    .traits = OP_EFFECTS_LISTED,
    .operands = vector_source,
    .results = vector_result,
    .assembly_format = CAST_SYNTAX,
    .verify = verify_shape_cast,
};

static int64_t get_last_dim_bits(const struct type *vector)
{
    return dynamic_mul(vector->rank ? vector->shape[vector->rank - 1] : 1, vector->element->width);
}

static bool verify_bitcast(struct job *job, const struct op *op)
{
    const struct type *source = op_get_operand_type(op, 0), *type = op_get_result_type(op);
    bool fits = source->rank == type->rank && get_last_dim_bits(source) == get_last_dim_bits(type);
    for (uint32_t i = 0; fits && i + 1 < type->rank; i++)
        fits = source->shape[i] == type->shape[i];
    return fits || report_incompatible_cast(job, op);
}

static const struct op_def bitcast_op = {
    .name = "vector.bitcast",
    .traits = OP_EFFECTS_LISTED,
    .operands = vector_source,
    .results = vector_result,
    .assembly_format = CAST_SYNTAX,
    .verify = verify_bitcast,
};

static bool verify_transpose(struct job *job, const struct op *op)
{
    const struct type *source = op_get_operand_type(op, 0);
    const struct attr *permutation = op_get_attr(op, "permutation");
    if (!is_dim_permutation(job, permutation, source->rank))
        return op_error(job, op, "expected a permutation of rank %u, but got %s", source->rank,
                        attr_to_text(job, permutation));
    struct vector_dim *dims = vector_get_dims(job, source);
    for (uint32_t i = 0; i < source->rank; i++)
        dims[i] = vector_get_dim(source, permutation->ints[i]);
    return verify_vector_of_dims(job, op, op_get_result_type(op), dims, source->rank, source->element);
}

static const struct op_def transpose_op = {
    .name = "vector.transpose",
    .traits = OP_EFFECTS_LISTED,
    .operands = vector_source,
    .results = vector_result,
    .attrs = ATTRS({"permutation", .accepts = ATTRS_DENSE_I64}),
    .assembly_format = "$source `,` $permutation attr-dict `:` type($source) `to` type($result)",
    .verify = verify_transpose,
};

/* ---- Shuffles */

static const struct type *infer_shuffle_type(struct job *job, const struct type *source,
                                             const struct attr *mask)
{
    struct vector_dim *dims = vector_get_dims(job, source);
    dims[0] = (struct vector_dim){.size = mask->count};
    return vector_type_from_dims(job, dims, source->rank ? source->rank : 1, source->element);
}

static void parse_shuffle_types(struct op_parser *parser)
{
    position at = parser_get_position(parser);
    const struct type *first = parse_type_of_class(parser, VECTOR);
    const struct attr *mask = parser_get_attr(parser, "mask");
    if (!mask->count)
        parse_error(parser, at, "expected a mask with one or more indices, but got an empty mask");
    parser_set_operand_type(parser, 0, first);
    parse_token(parser, ",");
    parser_set_operand_type(parser, 1, parse_type(parser));
    parser_add_result(parser, 0, infer_shuffle_type(parser_get_job(parser), first, mask));
}

static void print_all_operand_types(struct op_printer *printer, const struct op *op)
{
    print_operand_types(printer, op, (struct range){0, op->operand_count});
}

static bool verify_shuffle(struct job *job, const struct op *op)
{
    const struct attr *mask = op_get_attr(op, "mask");
    int64_t rows = 0;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const struct type *source = op_get_operand_type(op, i);
        if (source->scalable || infer_shuffle_type(job, source, mask) != op_get_result_type(op))
            return op_error(job, op,
                            "expected fixed-length operands and a result that differ only in their first "
                            "size, but got '%s' and '%s' for a mask of %u indices",
                            type_to_text(job, source), type_to_text(job, op_get_result_type(op)),
                            mask->count);
        rows = dynamic_add(rows, source->rank ? source->shape[0] : 1);
    }
    for (uint32_t i = 0; i < mask->count; i++)
        if (mask->ints[i] < POISON_INDEX || mask->ints[i] >= rows)
            return op_error(job, op,
                            "mask index #%u is out of range: expected a value in [-1, %" PRId64
                            "), but got %" PRId64,
                            i, rows, mask->ints[i]);
    return true;
}

static const struct op_def shuffle_op = {
    .name = "vector.shuffle",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({"v1", .types = VECTOR}, {"v2", .types = VECTOR}),
    .results = vector_result,
    .attrs = ATTRS({"mask", .accepts = ATTRS_DENSE_I64}),
    .assembly_format = "$v1 `,` $v2 $mask attr-dict `:` custom<Types>(type($v1), type($v2))",
    .directives = DIRECTIVES({"Types", parse_shuffle_types, print_all_operand_types}),
    .verify = verify_shuffle,
};

/* `whole` is `half` with twice as many elements in each row. */
static bool verify_doubled(struct job *job, const struct op *op, const struct type *half,
                           const struct type *whole)
{
    struct vector_dim *dims = vector_get_dims(job, half);
    uint32_t last = half->rank ? half->rank - 1 : 0;
    dims[last].size = half->rank ? dynamic_mul(dims[last].size, 2) : 2;
    return verify_vector_of_dims(job, op, whole, dims, last + 1, half->element);
}

static bool verify_interleave(struct job *job, const struct op *op)
{
    return verify_doubled(job, op, op_get_operand_type(op, 0), op_get_result_type(op));
}

static bool verify_deinterleave(struct job *job, const struct op *op)
{
    return verify_doubled(job, op, op_get_result_type(op), op_get_operand_type(op, 0));
}

static const struct op_def interleave_op = {
    .name = "vector.interleave",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({"lhs", .types = VECTOR}, {"rhs", .same_type_as = "lhs"}),
    .results = vector_result,
    .assembly_format = "$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)",
    .verify = verify_interleave,
};

static const struct op_def deinterleave_op = {
    .name = "vector.deinterleave",
    .traits = OP_EFFECTS_LISTED,
    .operands = vector_source,
    .results = RESULTS({"res1", .types = VECTOR}, {"res2", .same_type_as = "res1"}),
    .assembly_format = "$source attr-dict `:` type($source) `->` type($res1)",
    .get_asm_names = vector_name_results_by_group,
    .verify = verify_deinterleave,
};

/* ---- Elements */

/* Verifies that `part` is the type at the op's position in `whole`. The dynamic indices are operand group
 * `group`. */
static bool verify_position(struct job *job, const struct op *op, const struct type *whole,
                            const struct type *part, uint32_t group)
{
    const struct attr *indices = op_get_attr(op, "static_position");
    if (indices->count > whole->rank)
        return op_error(job, op, "expected a position of at most %u indices, but got %u", whole->rank,
                        indices->count);
    for (uint32_t i = 0; i < indices->count; i++)
        if (indices->ints[i] != DYNAMIC &&
            (indices->ints[i] < POISON_INDEX || indices->ints[i] >= whole->shape[i]))
            return op_error(job, op,
                            "index #%u of its position is out of range: expected a value in [-1, %" PRId64
                            "), but got %" PRId64,
                            i, whole->shape[i], indices->ints[i]);
    uint32_t rank = whole->rank - indices->count;
    /* MLIR accepts a vector of one element and a scalar interchangeably here. */
    if (!rank && part == type_get_vector(job, INTS(1), whole->element))
        part = whole->element;
    else if (rank == 1 && part == whole->element && whole->shape[indices->count] == 1)
        part = type_get_vector(job, INTS(1), whole->element);
    return verify_index_list(job, op, "static_position", group, indices->count) &&
           verify_vector_of_dims(job, op, part, vector_get_dims(job, whole) + indices->count, rank,
                                 whole->element);
}

static bool verify_extract(struct job *job, const struct op *op)
{
    return verify_position(job, op, op_get_operand_type(op, 0), op_get_result_type(op), 1);
}

static bool verify_insert(struct job *job, const struct op *op)
{
    return verify_position(job, op, op_get_operand_type(op, 1), op_get_operand_type(op, 0), 2);
}

static const struct attr_def position_attr[] = {{"static_position", .accepts = ATTRS_DENSE_I64}, {0}};

static const struct op_def extract_op = {
    .name = "vector.extract",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({"source", .types = VECTOR}, INDEX_LIST("position")),
    .results = RESULTS({.name = "result"}),
    .attrs = position_attr,
    .assembly_format = "$source `` custom<DynamicIndexList>($position, $static_position) attr-dict "
                       "`:` type($result) `from` type($source)",
    .verify = verify_extract,
};

static const struct op_def insert_op = {
    .name = "vector.insert",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({.name = "value"}, {"dest", .types = VECTOR}, INDEX_LIST("position")),
    .results = updated_dest,
    .attrs = position_attr,
    .assembly_format = "$value `,` $dest custom<DynamicIndexList>($position, $static_position) attr-dict "
                       "`:` type($value) `into` type($dest)",
    .verify = verify_insert,
};

static bool verify_element_count(struct job *job, const struct op *op, const struct type *vector,
                                 uint32_t count)
{
    return type_get_element_count(vector) == count ||
           op_error(job, op, "expected one value for each element of '%s', but got %u",
                    type_to_text(job, vector), count);
}

static bool verify_from_elements(struct job *job, const struct op *op)
{
    return verify_element_count(job, op, op_get_result_type(op), op->operand_count);
}

static bool verify_to_elements(struct job *job, const struct op *op)
{
    return verify_element_count(job, op, op_get_operand_type(op, 0), op->result_count);
}

static const struct op_def from_elements_op = {
    .name = "vector.from_elements",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS(
        {"elements", ARITY_VARIADIC, .same_type_as = "result", .type_transform = type_transform_element}),
    .results = vector_result,
    .assembly_format = "$elements attr-dict `:` type($result)",
    .verify = verify_from_elements,
};

/* Each element becomes a result, so this limit keeps a short input from creating a huge op. */
constexpr int MAX_ELEMENT_RESULT_COUNT = 1 << 16;

static void parse_split_type(struct op_parser *parser)
{
    position at = parser_get_position(parser);
    const struct type *type = parse_type_of_class(parser, VECTOR);
    int64_t count = type_get_element_count(type);
    if (count == DYNAMIC || count > MAX_ELEMENT_RESULT_COUNT)
        parse_error(parser, at, "expected a vector of at most %d elements, but got '%s'",
                    MAX_ELEMENT_RESULT_COUNT, type_to_text(parser_get_job(parser), type));
    parser_set_operand_type(parser, 0, type);
    for (int64_t i = 0; i < count; i++)
        parser_add_result(parser, 0, type->element);
}

static const struct op_def to_elements_op = {
    .name = "vector.to_elements",
    .traits = OP_EFFECTS_LISTED,
    .operands = vector_source,
    .results = RESULTS(
        {"elements", ARITY_VARIADIC, .same_type_as = "source", .type_transform = type_transform_element}),
    .assembly_format = "$source attr-dict `:` custom<Type>(type($source))",
    .directives = DIRECTIVES({"Type", parse_split_type, print_all_operand_types}),
    .verify = verify_to_elements,
};

/* ---- Slices */

static bool verify_scalable_part(struct job *job, const struct op *op, const struct type *whole,
                                 const struct type *part)
{
    if (whole->rank != 1 || !whole->scalable || part->rank != 1)
        return op_error(job, op,
                        "expected vectors of rank 1, of which the larger is scalable, but got '%s' and '%s'",
                        type_to_text(job, part), type_to_text(job, whole));
    if (op_get_attr(op, "pos")->integer % part->shape[0])
        return op_error(job, op, "expected a position that is a multiple of %" PRId64 ", but got %" PRId64,
                        part->shape[0], op_get_attr(op, "pos")->integer);
    return verify_same_element(job, op, whole, part);
}

static bool verify_scalable_extract(struct job *job, const struct op *op)
{
    return verify_scalable_part(job, op, op_get_operand_type(op, 0), op_get_result_type(op));
}

static bool verify_scalable_insert(struct job *job, const struct op *op)
{
    return verify_scalable_part(job, op, op_get_operand_type(op, 1), op_get_operand_type(op, 0));
}

static const struct attr_def pos_attr[] = {{"pos", .accepts = ATTRS_I64}, {0}};
static const struct value_group part_and_dest[] = {
    {"value", .types = VECTOR}, {"dest", .types = VECTOR}, {0}};

static const struct op_def scalable_extract_op = {
    .name = "vector.scalable.extract",
    .traits = OP_EFFECTS_LISTED,
    .operands = vector_source,
    .results = vector_result,
    .attrs = pos_attr,
    .assembly_format = "$source `[` $pos `]` attr-dict `:` type($result) `from` type($source)",
    .verify = verify_scalable_extract,
};

static const struct op_def scalable_insert_op = {
    .name = "vector.scalable.insert",
    .traits = OP_EFFECTS_LISTED,
    .operands = part_and_dest,
    .results = updated_dest,
    .attrs = pos_attr,
    .assembly_format = "$value `,` $dest `[` $pos `]` attr-dict `:` type($value) `into` type($dest)",
    .verify = verify_scalable_insert,
};

/* `part` corresponds to the trailing dimensions of `whole`. The op may have fewer offsets than `whole` has
 * dimensions. */
static bool verify_strided_part(struct job *job, const struct op *op, const struct type *whole,
                                const struct type *part)
{
    const struct attr *offsets = op_get_attr(op, "offsets"), *strides = op_get_attr(op, "strides");
    for (uint32_t i = 0; i < strides->count; i++)
        if (strides->items[i]->integer != 1)
            return op_error(job, op, "expected all strides to be 1, but stride #%u is %" PRId64, i,
                            strides->items[i]->integer);
    uint32_t skipped = whole->rank - part->rank;
    for (uint32_t i = 0; i < offsets->count; i++) {
        int64_t offset = offsets->items[i]->integer, size = i < skipped ? 1 : part->shape[i - skipped];
        if (offset < 0 || offset > whole->shape[i] - size)
            return op_error(job, op,
                            "slice along dimension %u runs out of bounds: offset %" PRId64
                            " and size %" PRId64 " do not fit in size %" PRId64,
                            i, offset, size, whole->shape[i]);
    }
    return verify_same_element(job, op, whole, part);
}

static bool verify_extract_strided(struct job *job, const struct op *op)
{
    const struct type *source = op_get_operand_type(op, 0);
    const struct attr *sizes = op_get_attr(op, "sizes");
    if (sizes->count > source->rank || op_get_attr(op, "offsets")->count != sizes->count ||
        op_get_attr(op, "strides")->count != sizes->count)
        return op_error(
            job, op, "expected as many offsets, sizes and strides, at most %u, but got %u, %u and %u",
            source->rank, op_get_attr(op, "offsets")->count, sizes->count, op_get_attr(op, "strides")->count);
    struct vector_dim *dims = vector_get_dims(job, source);
    for (uint32_t i = 0; i < sizes->count; i++)
        dims[i].size = sizes->items[i]->integer;
    return verify_vector_of_dims(job, op, op_get_result_type(op), dims, source->rank, source->element) &&
           verify_strided_part(job, op, source, op_get_result_type(op));
}

static bool verify_insert_strided(struct job *job, const struct op *op)
{
    const struct type *part = op_get_operand_type(op, 0), *dest = op_get_operand_type(op, 1);
    if (part->rank > dest->rank || op_get_attr(op, "offsets")->count != dest->rank ||
        op_get_attr(op, "strides")->count != part->rank)
        return op_error(job, op,
                        "expected an offset for each dimension of the destination, and a stride for "
                        "each of the source, whose rank must not be higher, but got %u offsets and %u "
                        "strides for '%s' into '%s'",
                        op_get_attr(op, "offsets")->count, op_get_attr(op, "strides")->count,
                        type_to_text(job, part), type_to_text(job, dest));
    return verify_strided_part(job, op, dest, part);
}

static const struct op_def extract_strided_op = {
    .name = "vector.extract_strided_slice",
    .traits = OP_EFFECTS_LISTED,
    .operands = vector_source,
    .results = vector_result,
    .attrs = ATTRS({"offsets", .accepts = ATTRS_INTEGERS}, {"sizes", .accepts = ATTRS_INTEGERS},
                   {"strides", .accepts = ATTRS_INTEGERS}),
    .assembly_format = CAST_SYNTAX,
    .verify = verify_extract_strided,
};

static const struct op_def insert_strided_op = {
    .name = "vector.insert_strided_slice",
    .traits = OP_EFFECTS_LISTED,
    .operands = part_and_dest,
    .results = updated_dest,
    .attrs = ATTRS({"offsets", .accepts = ATTRS_INTEGERS}, {"strides", .accepts = ATTRS_INTEGERS}),
    .assembly_format = "$value `,` $dest attr-dict `:` type($value) `into` type($dest)",
    .verify = verify_insert_strided,
};

const struct op_def *const vector_shape_ops[] = {
    &broadcast_op,       &shape_cast_op,      &bitcast_op,        &transpose_op,
    &shuffle_op,         &interleave_op,      &deinterleave_op,   &extract_op,
    &insert_op,          &from_elements_op,   &to_elements_op,    &scalable_extract_op,
    &scalable_insert_op, &extract_strided_op, &insert_strided_op, nullptr,
};
