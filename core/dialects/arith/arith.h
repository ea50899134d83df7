/* The arith dialect: constants, and arithmetic on scalars, vectors and tensors. */
#ifndef BUFD_DIALECTS_ARITH_ARITH_H
#define BUFD_DIALECTS_ARITH_ARITH_H

#include "core/ir/builder.h"
#include "core/ir/slice.h"

extern const struct op_def arith_constant_op, arith_select_op, arith_cmpi_op, arith_cmpf_op;
extern const struct op_def arith_addi_op, arith_subi_op, arith_muli_op, arith_divsi_op, arith_divui_op,
    arith_ceildivsi_op, arith_ceildivui_op, arith_floordivsi_op, arith_remsi_op, arith_remui_op,
    arith_andi_op, arith_ori_op, arith_xori_op, arith_shli_op, arith_shrsi_op, arith_shrui_op, arith_maxsi_op,
    arith_maxui_op, arith_minsi_op, arith_minui_op;
extern const struct op_def arith_addf_op, arith_subf_op, arith_mulf_op, arith_divf_op, arith_negf_op,
    arith_maximumf_op, arith_minimumf_op;
extern const struct op_def arith_index_cast_op, arith_index_castui_op, arith_extsi_op, arith_extui_op,
    arith_trunci_op, arith_extf_op, arith_truncf_op, arith_sitofp_op, arith_uitofp_op, arith_fptosi_op,
    arith_fptoui_op;

extern const struct enum_def arith_fastmath_enum;

/* The "predicate" of arith.cmpi and index.cmp. */
enum int_predicate {
    CMP_EQ,
    CMP_NE,
    CMP_SLT,
    CMP_SLE,
    CMP_SGT,
    CMP_SGE,
    CMP_ULT,
    CMP_ULE,
    CMP_UGT,
    CMP_UGE,
};

/* `value` is an attribute with a type. */
struct value *build_constant(struct builder *builder, const struct attr *value);
/* `type` is an integer or index type of at most 64 bits. For a vector or tensor of one, the result is a
 * splat. */
struct value *build_int_constant(struct builder *builder, const struct type *type, int64_t value);
struct value *build_index_constant(struct builder *builder, int64_t value);
/* Returns `integer` itself if it is an index. */
struct value *build_cast_to_index(struct builder *builder, struct value *integer);
struct value *build_bool_constant(struct builder *builder, bool value);
/* Returns `index.value`, or a new constant if that is null. */
struct value *build_index_value(struct builder *builder, struct fold_result index);

/* The builders below fold, so a result may be one of the operands or a new constant. */

/* `def` is any arith op whose two operands and result have one type. */
struct value *build_binary(struct builder *builder, const struct op_def *def, struct value *left,
                           struct value *right);
struct value *build_addi(struct builder *builder, struct value *left, struct value *right);
struct value *build_subi(struct builder *builder, struct value *left, struct value *right);
struct value *build_muli(struct builder *builder, struct value *left, struct value *right);
struct value *build_andi(struct builder *builder, struct value *left, struct value *right);
struct value *build_ori(struct builder *builder, struct value *left, struct value *right);
struct value *build_not(struct builder *builder, struct value *condition);
struct value *build_cmpi(struct builder *builder, enum int_predicate predicate, struct value *left,
                         struct value *right);
struct value *build_select(struct builder *builder, struct value *condition, struct value *if_true,
                           struct value *if_false);
/* Like build_binary() on indices, but it creates no op if `left` and `right` fold to a constant. */
struct fold_result build_folded_index_binary(struct builder *builder, const struct op_def *def,
                                             struct fold_result left, struct fold_result right);

#endif
