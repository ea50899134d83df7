/* The definition fragments, verifiers and folds that tensor, memref, linalg and vector ops share. */
#ifndef BUFD_DIALECTS_UTILS_RULES_H
#define BUFD_DIALECTS_UTILS_RULES_H

#include "core/dialects/utils/shapes.h"
#include "core/ir/rewriter.h"
#include "core/text/syntax.h"
#include "core/text/text.h"

#include <inttypes.h>

/* ---- Definitions */

constexpr uint32_t RANKED_DATA = TYPES_IN_RANKED_TENSOR | TYPES_IN_RANKED_MEMREF;

/* clang-format off */
#define INDEX_LIST(group_name) {.name = (group_name), .arity = ARITY_VARIADIC, .types = TYPES_INDEX}
#define ALIGNMENT_ATTR {.name = "alignment", .accepts = ATTRS_I64, .optional = true}
/* clang-format on */

#define SLICE_OPERANDS INDEX_LIST("offsets"), INDEX_LIST("sizes"), INDEX_LIST("strides")
#define SLICE_SYNTAX                                                                                         \
    "`` custom<DynamicIndexList>($offsets, $static_offsets) "                                                \
    "custom<DynamicIndexList>($sizes, $static_sizes) "                                                       \
    "custom<DynamicIndexList>($strides, $static_strides)"
#define CAST_SYNTAX "$source attr-dict `:` type($source) `to` type($result)"
#define DIM_SYNTAX "attr-dict $source `,` $index `:` type($source)"
#define RESHAPE_SYNTAX "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)"
#define COLLAPSE_SYNTAX "$src $reassociation attr-dict `:` type($src) `into` type($result)"
#define EXPAND_SYNTAX                                                                                        \
    "$src $reassociation custom<OutputShape>($output_shape, $static_output_shape) attr-dict "                \
    "`:` type($src) `into` type($result)"

extern const struct attr_def slice_attrs[], collapse_attrs[], expand_attrs[], access_attrs[],
    alignment_attrs[];
extern const struct directive expand_directives[];

/* For `op_def.shape`. The first two are for ops whose first or last operands are the dynamic sizes. */
extern const struct shape_interface leading_sizes_shape, trailing_sizes_shape, insert_shape, dim_shape,
    expand_shape, collapse_shape;
/* For `shape_interface.get_result_sizes` and `shape_interface.get_shape_source`. */
struct fold_result *extract_slice_get_sizes(struct job *job, const struct op *op);
struct value *cast_get_ranked_source(const struct value *result);

/* Before MLIR 19 there was no `output_shape`. A static result implies it. */
void upgrade_expand_shape(struct job *job, struct op *op);

/* The dictionary that opens linalg.generic and vector.contract, whose "iterator_types" are strings. */
void parse_loop_traits(struct op_parser *parser, const struct enum_def *iterators);
/* `indexing_maps = [...], iterator_types = [...]` */
void print_loop_traits(struct op_printer *printer, const struct op *op);

enum iterator_kind { ITERATOR_PARALLEL, ITERATOR_REDUCTION };
extern const struct enum_case iterator_cases[];

/* ---- Queries */

static inline const struct type *op_get_operand_type(const struct op *op, uint32_t index)
{
    return op_get_operand(op, index)->type;
}

static inline const struct type *op_get_result_type(const struct op *op)
{
    return op->results[0]->type;
}

static inline bool sizes_are_compatible(int64_t a, int64_t b)
{
    return a == b || a == DYNAMIC || b == DYNAMIC;
}

/* Whether `a` and `b` are ranked and have identical shapes. */
bool shapes_are_equal(const struct type *a, const struct type *b);
/* As in MLIR, strided<[1]> counts as the identity layout, although it gives a distinct type. */
bool has_identity_layout(const struct type *shaped);
/* Whether a static size of `shaped` is 0. */
bool has_no_elements(const struct type *shaped);
/* For each of `rank` dimensions, whether the array<i64> lists it; in the scratch arena. Null if it lists one
 * twice or one that does not exist. */
bool *dims_to_mask(struct job *job, const struct attr *dims, uint32_t rank);
bool is_dim_permutation(struct job *job, const struct attr *dims, uint32_t rank);
/* The dimensions of `shaped` that are not `dropped` have exactly the sizes of `kept`. */
bool shape_matches_kept_dims(const struct type *shaped, const bool *dropped, const struct type *kept);

/* Matches the `sizes` of a slice with the rank-reduced type `part`, which may drop unit dimensions. If
 * `strides` is not null, it must match `part_strides` too. Returns the mask of dropped dimensions, or null if
 * there is no match. */
bool *match_reduced_dims(struct job *job, uint32_t rank, const int64_t *sizes, const int64_t *strides,
                         const struct type *part, const int64_t *part_strides);
/* Compacts `list` to the entries that are not `dropped`, which may be null. Returns their count. */
uint32_t drop_dims(int64_t *list, uint32_t rank, const bool *dropped);
/* Whether `slice` covers all of `whole`, with offsets 0 and strides 1. */
bool slice_is_whole(struct job *job, const struct slice *slice, struct value *whole);

/* ---- For `is_speculatable` */

bool has_only_static_shapes(const struct op *op);
bool is_static_slice(const struct op *op);
bool is_dim_in_range(const struct op *op);
/* The operands are a ranked tensor and its indices. */
bool is_extraction_in_bounds(const struct op *op);

/* ---- Building */

/* Builds an op with one result, and returns that result. */
struct value *build_single_result_op(struct builder *builder, const struct op_def *def,
                                     struct value *const *operands, uint32_t operand_count,
                                     const struct named_attr *attrs, uint32_t attr_count,
                                     const struct type *type);
/* An op whose operands are `leading` and then the dynamic parts of `slice`. */
struct value *build_slice_op(struct builder *builder, const struct op_def *def, struct value *const *leading,
                             uint32_t leading_count, const struct slice *slice, uint32_t offset_count,
                             const struct type *type);
/* An expand_shape, or without `sizes` a collapse_shape. */
struct value *build_reshape_op(struct builder *builder, const struct op_def *def, struct value *source,
                               const struct attr *groups, const struct fold_result *sizes,
                               const struct type *type);
/* The result shape of expanding `source` to `sizes`, in the scratch arena. */
int64_t *reshape_get_expanded_shape(struct job *job, const struct type *source, const struct attr *groups,
                                    const struct fold_result *sizes, uint32_t rank);

/* ---- Verification */

/* The first variadic operand group has one index for each dimension of the operand before it. */
bool verify_indices(struct job *job, const struct op *op);
bool verify_alignment(struct job *job, const struct op *op);
/* Runs verify_indices() and verify_alignment(). */
bool verify_access(struct job *job, const struct op *op);
/* The result has `count` dynamic dimensions. */
bool verify_dynamic_sizes(struct job *job, const struct op *op, uint32_t count);
/* The array `name` has `length` entries, and a DYNAMIC for each operand of `group`. */
bool verify_index_list(struct job *job, const struct op *op, const char *name, uint32_t group,
                       uint32_t length);
/* The lists of a slice of `whole` are well formed and, as far as they are static, in bounds. */
bool verify_slice(struct job *job, const struct op *op, const struct type *whole);
bool verify_same_element(struct job *job, const struct op *op, const struct type *a, const struct type *b);
bool verify_dim(struct job *job, const struct op *op);
/* If `dest` is a tensor, the op has one result, of that type; otherwise none. */
bool verify_tensor_result(struct job *job, const struct op *op, const struct type *dest);
/* The body of `op` has no arguments. */
bool verify_no_arguments(struct job *job, const struct op *op);
/* The error for a cast that is not allowed. */
bool report_incompatible_cast(struct job *job, const struct op *op);
/* The shapes of expand_shape and collapse_shape; and of `reshape`, which takes its shape as an operand. */
bool verify_expand(struct job *job, const struct op *op);
bool verify_collapse(struct job *job, const struct op *op);
bool verify_reshape(struct job *job, const struct op *op);

/* ---- Folds */

/* If `value` is the result of a cast that only erases static information, returns its source; otherwise null.
 */
struct value *get_foldable_cast_source(struct job *job, const struct value *value);
/* Gives a result a more precise type, and its users a cast to the old one. */
void refine_result(struct rewriter *rewriter, struct value *result, const struct type *type);
/* Call before `op` drops operands, because their producers may become dead. */
void add_producers_to_worklist(struct rewriter *rewriter, const struct op *op);
/* Folds the constant operands of `slice` into static entries, unless the op would no longer verify. */
bool fold_slice_constants(struct slice *slice, const struct type *whole);
bool slice_is_in_bounds(const struct slice *slice, const struct type *whole);
/* Sizes that a pass infers can put `slice` out of bounds, if it is empty or in unreachable code. Its offsets
 * then become SSA values, which the verifier does not check. */
struct slice build_verifiable_slice(struct builder *builder, const struct slice *slice,
                                    const struct type *whole);

bool simplify_cast(struct rewriter *rewriter, struct op *op);
/* Replaces each memref that `op` reads or writes with the source of its foldable cast. */
bool simplify_accessed_casts(struct rewriter *rewriter, struct op *op);
/* Moves constant sizes into the result's type. The sizes are the op's first operand group. */
bool simplify_constant_sizes(struct rewriter *rewriter, struct op *op);
bool simplify_dim(struct rewriter *rewriter, struct op *op);
bool simplify_rank(struct rewriter *rewriter, struct op *op);
/* If `op`, which may be null, is the inverse of the reshape that defines its operand, returns the source of
 * that reshape, whose layout attribute may differ. Otherwise returns null. */
struct value *get_reshape_round_trip_source(const struct op *op);
/* For expand_shape and collapse_shape. */
bool simplify_reshape(struct rewriter *rewriter, struct op *op);

#endif
