/* The vector ops that load and store, apart from the transfers. */
#include "core/dialects/vector/buffer_models.h"
#include "core/dialects/vector/common.h"
#include "core/ir/slice.h"

constexpr uint32_t MEMREF = TYPES_IN_RANKED_MEMREF;
constexpr uint32_t OFFSETS = VECTOR | TYPES_OF_INTEGER | TYPES_OF_INDEX;

/* ---- Whole vectors */

static bool verify_plain_access(struct job *job, const struct op *op, const struct type *base,
                                const struct type *vector)
{
    if (base->element != vector && base->element != vector->element)
        return op_error(job, op, "requires the elements of '%s' to be '%s' or its elements",
                        type_to_text(job, base), type_to_text(job, vector));
    if (base->rank < vector->rank)
        return op_error(job, op, "requires '%s' to have at least the rank of '%s'", type_to_text(job, base),
                        type_to_text(job, vector));
    /* A single element needs no stride. */
    bool is_single_element = !vector->scalable && type_get_element_count(vector) == 1;
    struct strided_layout layout;
    if (!is_single_element && base->layout && base->layout->kind != ATTR_OPAQUE &&
        (!memref_get_strided_layout(job, base, &layout) || layout.strides[base->rank - 1] != 1))
        return op_error(job, op, "requires the last dimension of '%s' to have stride 1",
                        type_to_text(job, base));
    return verify_access(job, op);
}

static bool verify_load(struct job *job, const struct op *op)
{
    return verify_plain_access(job, op, op_get_operand_type(op, 0), op_get_result_type(op));
}

static bool verify_store(struct job *job, const struct op *op)
{
    return verify_plain_access(job, op, op_get_operand_type(op, 1), op_get_operand_type(op, 0));
}

static const struct op_def load_op = {
    .name = "vector.load",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({"base", .types = MEMREF, .effects = EFFECT_READ}, INDEX_LIST("indices")),
    .results = RESULTS({"result", .types = VECTOR}),
    .attrs = access_attrs,
    .assembly_format = "$base `[` $indices `]` attr-dict `:` type($base) `,` type($result)",
    .verify = verify_load,
    .canonicalize = simplify_accessed_casts,
};

static const struct op_def store_op = {
    .name = "vector.store",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({"value", .types = VECTOR}, {"base", .types = MEMREF, .effects = EFFECT_WRITE},
                         INDEX_LIST("indices")),
    .attrs = access_attrs,
    .assembly_format = "$value `,` $base `[` $indices `]` attr-dict `:` type($base) `,` type($value)",
    .verify = verify_store,
    .canonicalize = simplify_accessed_casts,
};

/* ---- Under a mask. Each op's operands are a base, its indices, and then vectors of one shape, of which the
 * last holds the values to store or to pass through. */

static bool verify_masked_access(struct job *job, const struct op *op)
{
    const struct type *values = op_get_operand_type(op, op->operand_count - 1);
    for (uint32_t i = 1 + op_get_operand_group(op, 1).count; i < op->operand_count; i++)
        if (!shapes_are_equal(op_get_operand_type(op, i), values))
            return op_error(job, op, "requires operand #%u to have the shape of '%s', but got '%s'", i,
                            type_to_text(job, values), type_to_text(job, op_get_operand_type(op, i)));
    return verify_same_element(job, op, op_get_operand_type(op, 0), values) && verify_access(job, op);
}

static const struct value_group masked_load_operands[] = {{"base", .types = MEMREF, .effects = EFFECT_READ},
                                                          INDEX_LIST("indices"),
                                                          {"mask", .types = MASK},
                                                          {"value", .types = VECTOR},
                                                          {0}};
static const struct value_group masked_store_operands[] = {{"base", .types = MEMREF, .effects = EFFECT_WRITE},
                                                           INDEX_LIST("indices"),
                                                           {"mask", .types = MASK},
                                                           {"value", .types = VECTOR},
                                                           {0}};
static const struct value_group loaded[] = {{"result", .same_type_as = "value"}, {0}};

#define MASKED_SYNTAX                                                                                        \
    "$base `[` $indices `]` `,` $mask `,` $value attr-dict `:` type($base) `,` type($mask) `,` type($value)"
#define MASKED_ACCESS                                                                                        \
    .traits = OP_EFFECTS_LISTED, .attrs = alignment_attrs, .verify = verify_masked_access,                   \
    .canonicalize = simplify_accessed_casts
#define MASKED_LOAD                                                                                          \
    MASKED_ACCESS, .operands = masked_load_operands, .results = loaded,                                      \
        .assembly_format = MASKED_SYNTAX " `into` type($result)"
#define MASKED_STORE MASKED_ACCESS, .operands = masked_store_operands, .assembly_format = MASKED_SYNTAX

static const struct op_def masked_load_op = {.name = "vector.maskedload", MASKED_LOAD};
static const struct op_def expand_load_op = {.name = "vector.expandload", MASKED_LOAD};
static const struct op_def masked_store_op = {.name = "vector.maskedstore", MASKED_STORE};
static const struct op_def compress_store_op = {.name = "vector.compressstore", MASKED_STORE};

#define SCATTERED_SYNTAX                                                                                     \
    "$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $value attr-dict "                                \
    "`:` type($base) `,` type($indices) `,` type($mask) `,` type($value)"

const struct op_def vector_gather_op = {
    .name = "vector.gather",
    MASKED_ACCESS,
    .operands = OPERANDS({"base", .types = RANKED_DATA, .effects = EFFECT_READ}, INDEX_LIST("offsets"),
                         {"indices", .types = OFFSETS}, {"mask", .types = MASK}, {"value", .types = VECTOR}),
    .results = loaded,
    .assembly_format = SCATTERED_SYNTAX " `into` type($result)",
    .buffer = &vector_gather_buffer,
};

static bool verify_scatter(struct job *job, const struct op *op)
{
    return verify_masked_access(job, op) && verify_tensor_result(job, op, op_get_operand_type(op, 0));
}

const struct op_def vector_scatter_op = {
    .name = "vector.scatter",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({"base", .types = RANKED_DATA, .effects = EFFECT_WRITE}, INDEX_LIST("offsets"),
                         {"indices", .types = OFFSETS}, {"mask", .types = MASK}, {"value", .types = VECTOR}),
    .results = RESULTS({"result", ARITY_OPTIONAL, .types = TYPES_IN_RANKED_TENSOR}),
    .attrs = alignment_attrs,
    .assembly_format = SCATTERED_SYNTAX " (`->` type($result)^)?",
    .verify = verify_scatter,
    .canonicalize = simplify_accessed_casts,
    .buffer = &vector_scatter_buffer,
};

/* ---- A view whose elements are vectors */

/* The size of one dimension among the memref's own, followed by those of its elements. */
static int64_t get_nested_size(const struct type *memref, uint32_t dim)
{
    return dim < memref->rank ? memref->shape[dim] : memref->element->shape[dim - memref->rank];
}

static bool verify_type_cast(struct job *job, const struct op *op)
{
    const struct type *source = op_get_operand_type(op, 0), *type = op_get_result_type(op);
    uint32_t rank = source->rank + vector_get_rank(source->element);
    bool fits = type_has_static_shape(source) && source->space == type->space && has_identity_layout(type) &&
                type_get_element(source->element) == type_get_element(type->element) &&
                rank == type->rank + vector_get_rank(type->element);
    for (uint32_t i = 0; fits && i < rank; i++)
        fits = get_nested_size(source, i) == get_nested_size(type, i);
    return fits || report_incompatible_cast(job, op);
}

static const struct op_def type_cast_op = {
    .name = "vector.type_cast",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({"source", .types = MEMREF}),
    .results = RESULTS({"result", .types = MEMREF, .source = BUFFER_VIEW}),
    .assembly_format = CAST_SYNTAX,
    .verify = verify_type_cast,
};

const struct op_def *const vector_memory_ops[] = {
    &vector_transfer_read_op, &vector_transfer_write_op, &load_op,         &store_op,
    &masked_load_op,          &expand_load_op,           &masked_store_op, &compress_store_op,
    &vector_gather_op,        &vector_scatter_op,        &type_cast_op,    nullptr,
};
