/* The result of reading an op model: an op definition whose callbacks read the rest of this structure. */
#ifndef BUFD_PROTO_MODELLED_OP_H
#define BUFD_PROTO_MODELLED_OP_H

#include "core/passes/bufferize/rewrite/bufferizer.h"

/* The limit on each list: operand groups, result groups, attributes and regions. */
constexpr int MAX_GROUP_COUNT = 32;
constexpr int SLICE_LIST_COUNT = 3;

enum result_provenance {
    PROVENANCE_UNSPECIFIED,
    PROVENANCE_DESTINATION,
    PROVENANCE_VIEW,
    PROVENANCE_OWN_BUFFER
};

struct modelled_op {
    struct op_def def; /* whose `data` points here */
    struct buffer_model buffer;
    struct op_rewrite rewrite;
    struct value_group *operands, *results;
    struct attr_def *attrs;
    struct region_def *regions;
    uint32_t operand_count, result_count, region_count;
    struct operand_behaviour *behaviours; /* by operand group */
    bool *contiguous;                     /* by operand group */
    enum result_provenance *provenances;  /* by result group */
};

static inline bool group_allows_container(const struct value_group *group, uint32_t containers)
{
    return !(group->types & 0xff) || (group->types & containers);
}

/* Whether values pass through the op's regions by region branches, which the analyses follow. */
static inline bool flow_is_region_branch(enum region_flow flow)
{
    return flow == FLOW_ALTERNATIVES || flow == FLOW_LOOP || flow == FLOW_WHILE;
}

[[nodiscard]] bool modelled_op_verify(struct job *job, const struct op *op);
bool modelled_op_rejects_layout(struct job *job, const struct operand *operand, const struct type *buffer);

#endif
