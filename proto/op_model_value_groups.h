/* Reads the named parts of one op model: its operands, results, attributes and regions. */
#ifndef BUFD_PROTO_OP_MODEL_VALUE_GROUPS_H
#define BUFD_PROTO_OP_MODEL_VALUE_GROUPS_H

#include "proto/json_node.h"
#include "proto/modelled_op.h"

/* `model->buffer.subset` and the traits must be set. Regions are left without their terminators. */
[[nodiscard]] bool op_model_read_value_groups(struct node *node, struct modelled_op *model);

/* Returns a copy, in the job's arena, of a bare identifier. Returns null after an error. */
const char *op_model_read_name(struct node *node, bool allows_dots);
/* Adds `bits[i]` for each `names[i]` in the list, which may be absent. */
[[nodiscard]] bool op_model_read_bits(struct node *list, const char *kind, const char *const *names,
                                      const uint32_t *bits, uint32_t *result);

#endif
