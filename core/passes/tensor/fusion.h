/* What the fusion of element-wise ops and the fusion of pads share. */
#ifndef BUFD_PASSES_TENSOR_FUSION_H
#define BUFD_PASSES_TENSOR_FUSION_H

#include "core/analysis/dependence.h"
#include "core/passes/tensor/payload.h"
#include "core/passes/tensor/read_ranges.h"

struct fusion_state {
    struct job *job;
    struct dependences dependences;
    struct read_ranges ranges;
    VEC(struct consumer_info) consumers; /* by op id */
};

struct consumer_info {
    uint32_t op_count; /* of its body; 0 until it is known, and above the limit if it takes no producer */
    bool has_changed;
};

/* An input of a consumer that reads the producer's result. Equal inputs are one site. */
struct fusion_site {
    struct op *consumer;
    struct value *tensor; /* the result, or a view of it */
    const struct affine_map *map;
    struct linalg_loops loops; /* of the consumer */
    bool is_repeated;          /* the consumer reads an element more than once */
};

typedef VEC(struct fusion_site) site_vec;

/* Returns one site for each use of the result of `producer` and of its views, in the scratch arena. Returns
 * none unless `producer` may execute as a part of each user, with `op_count` more ops in that user's body. */
site_vec fusion_collect_sites(struct fusion_state *state, struct op *producer, uint32_t op_count);
/* The consumer that executes last. */
const struct fusion_site *fusion_find_last_site(struct fusion_state *state, site_vec sites);
/* For each loop of the consumer, whether an operand that is no view of `producer` gives its size. */
bool *fusion_find_bounded_loops(struct fusion_state *state, const struct op *producer,
                                const struct fusion_site *site);
/* Replaces the inputs of `site` by `element`, which `op_count` new ops compute from `reads`. */
void fusion_finish_site(struct fusion_state *state, struct input_editor *editor,
                        const struct fusion_site *site, struct value *element, uint32_t op_count,
                        value_vec reads);

/* Each fuses its op into all of its users, or into none. */
void fuse_elementwise_op(struct fusion_state *state, struct op *op);
void fuse_pad(struct fusion_state *state, struct op *pad);

#endif
