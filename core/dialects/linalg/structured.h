/* How a structured op is described. Its `op_def.data` is a `struct structured_def`. */
#ifndef BUFD_DIALECTS_LINALG_STRUCTURED_H
#define BUFD_DIALECTS_LINALG_STRUCTURED_H

#include "core/dialects/linalg/buffer_models.h"
#include "core/dialects/linalg/linalg.h"
#include "core/dialects/utils/rules.h"

/* The values are those of #linalg.elementwise_kind. */
enum scalar_function {
    FUNCTION_EXP,
    FUNCTION_LOG,
    FUNCTION_ABS,
    FUNCTION_CEIL,
    FUNCTION_FLOOR,
    FUNCTION_NEGF,
    FUNCTION_RECIPROCAL,
    FUNCTION_ROUND,
    FUNCTION_SQRT,
    FUNCTION_RSQRT,
    FUNCTION_SQUARE,
    FUNCTION_TANH,
    FUNCTION_ERF,
    FUNCTION_ADD, /* the first with two operands */
    FUNCTION_SUB,
    FUNCTION_MUL,
    FUNCTION_DIV,
    FUNCTION_DIV_UNSIGNED,
    FUNCTION_MAX,
    FUNCTION_MIN,
    FUNCTION_MAX_UNSIGNED,
    FUNCTION_MIN_UNSIGNED,
    FUNCTION_POWF,
    FUNCTION_SELECT,
    FUNCTION_OF_KIND, /* whichever the "kind" attribute names */
};

/* What the body computes. `in` is an input cast to the type of `out`. */
enum payload_kind {
    PAYLOAD_EXPLICIT,     /* the op has an explicit body */
    PAYLOAD_FORWARD,      /* the input as it is */
    PAYLOAD_CAST,         /* in */
    PAYLOAD_FUNCTION,     /* function(the inputs as they are) */
    PAYLOAD_MULTIPLY_ADD, /* out + in0 * in1 */
    PAYLOAD_QUANTIZED,    /* out + (in0 - in2) * (in1 - in3) */
    PAYLOAD_POOL,         /* function(out, in0) */
    PAYLOAD_RANDOM,
};

struct structured_def {
    /* One letter for each loop, in capitals if it reduces; and the letters that index each operand, with
     * commas between operands. "(wW)" is the position in a sliding window: w * stride + W * dilation. */
    const char *loops, *maps;
    /* Replaces `loops` and `maps` for an op whose loops depend on its attributes or ranks. */
    struct linalg_loops (*infer_loops)(struct job *job, const struct op *op);
    /* Checks the preconditions of `infer_loops` and other shape constraints. Returns an error message, or
     * null. */
    const char *(*check)(struct job *job, const struct op *op);
    bool takes_maps; /* an "indexing_maps" attribute overrides the maps */
    enum payload_kind payload;
    enum scalar_function function;
};

static inline const struct structured_def *structured_get_def(const struct op *op)
{
    return op->def->data;
}

enum { GROUP_INPUTS, GROUP_INITS };
enum { CAST_SIGNED, CAST_UNSIGNED };

extern const struct shape_interface linalg_structured_shape;

#define INDEXING_MAPS "indexing_maps"
#define ITERATOR_TYPES "iterator_types"
/* MLIR's generic form shows this cache on the ops whose maps are fixed. */
#define MEMOIZED_MAPS "linalg.memoized_indexing_maps"

/* The fields that every structured op has. */
#define STRUCTURED_OP(mnemonic)                                                                              \
    .name = "linalg." mnemonic, .results = structured_results, .regions = structured_regions,                \
    .verify_signature = structured_verify_signature, .verify = structured_verify_body, .flow = FLOW_PAYLOAD, \
    .canonicalize = structured_simplify, .is_speculatable = is_structured_speculatable,                      \
    .buffer = &linalg_structured_buffer, .shape = &linalg_structured_shape

bool is_structured_speculatable(const struct op *op);

extern const struct value_group structured_operands[], structured_results[];
extern const struct region_def structured_regions[];
extern const struct enum_def linalg_iterator_enum, linalg_cast_enum, linalg_elementwise_enum;
extern const struct op_def *const linalg_body_ops[], *const linalg_named_ops[], *const linalg_other_ops[];

/* ---- loops.c */

/* The rank of a tensor or memref; anything else is one element. */
uint32_t structured_get_rank(const struct type *type);
const struct type *structured_get_element_type(const struct type *type);
/* Its "indexing_maps", if it takes and has them; otherwise null. */
const struct attr *structured_get_explicit_maps(const struct op *op);
/* The loops as the definition gives them, whatever "indexing_maps" the op has. */
struct linalg_loops structured_get_default_loops(struct job *job, const struct op *op);
/* `is_reduction` may be null for parallel loops. The op's maps are `input`, and `init` for its inits. */
struct linalg_loops structured_make_loops(struct job *job, const struct op *op, const bool *is_reduction,
                                          const struct affine_map *input, const struct affine_map *init);
/* The map from `rank` loops to those that are not `dropped`. */
const struct affine_map *get_map_without_dims(struct job *job, uint32_t rank, const bool *dropped);
const struct attr *structured_get_maps_attr(struct job *job, const struct affine_map *const *maps,
                                            uint32_t count);

/* ---- verify.c and simplify.c */

[[nodiscard]] bool structured_verify_signature(struct job *job, const struct op *op);
[[nodiscard]] bool structured_verify_body(struct job *job, const struct op *op);
/* For an op with valid operand counts: an error message about its maps and shapes, or null. */
const char *structured_check_shapes(struct job *job, const struct op *op);
bool structured_simplify(struct rewriter *rewriter, struct op *op);

/* ---- build.c */

/* An empty body, with an argument for each operand. */
struct block *structured_add_body(struct job *job, struct op *op);

/* ---- payload.c */

enum scalar_function structured_get_function(const struct op *op);
uint32_t get_function_arity(enum scalar_function function);
/* An error message if the body of the named `op` cannot be built for its element types, or null. */
const char *check_payload_types(struct job *job, const struct op *op);
void structured_add_implicit_parts(struct job *job, struct op *op);

/* ---- body_ops.c */

/* ins(...) outs(...), either of which may be missing. */
void parse_ins_and_outs(struct op_parser *parser);
void print_ins_and_outs(struct op_printer *printer, const struct op *op);
void parse_arrow_results(struct op_parser *parser);

#endif
