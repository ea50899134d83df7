/* The cf dialect: branches between blocks. `def->branch` gives access to the operands of each successor. */
#ifndef BUFD_DIALECTS_CF_CF_H
#define BUFD_DIALECTS_CF_CF_H

#include "core/ir/builder.h"

/* Operand 0 is the condition of cf.cond_br and the flag of cf.switch, whose successor 0 is the default. */
extern const struct op_def cf_br_op, cf_cond_br_op, cf_switch_op, cf_assert_op;

struct op *build_cf_br(struct builder *builder, struct block *target, struct value *const *values,
                       uint32_t count);

#endif
