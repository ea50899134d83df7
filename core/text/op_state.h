/* The parts of the op being parsed, in the order of its custom form. MLIR calls this an OperationState. */
#ifndef BUFD_TEXT_OP_STATE_H
#define BUFD_TEXT_OP_STATE_H

#include "core/text/assembly_format.h"
#include "core/text/parser.h"

/* An operand or a result. */
struct pending_value {
    struct value_ref ref;
    const struct type *type;
    uint32_t group; /* an index into `format->groups` */
};

struct op_state {
    const struct assembly_format *format;
    position position;
    VEC(struct pending_value) values;
    named_attr_vec attrs;
    block_vec successors;
    VEC(struct region *) regions;     /* null for a region that is not parsed */
    uint32_t counts[MAX_GROUP_COUNT]; /* the number of values in each group */
};

void op_state_init(struct op_state *state, const struct assembly_format *format, position at);
void op_state_add_value(struct op_parser *parser, uint32_t group, struct value_ref ref,
                        const struct type *type);
/* Infers the omitted types, results and regions, and creates the op from `parser->op`. */
struct op *op_state_build(struct op_parser *parser);

#endif
