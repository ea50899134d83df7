/* Estimates what it costs to read a tensor later than the program does: the bytes that stay live longer, and
 * the in-place updates that would need a copy. It never decides what is legal.
 *
 * A position is the index of an op in pre-order. A view root is a tensor that is not a view. */
#ifndef BUFD_PASSES_TENSOR_READ_RANGES_H
#define BUFD_PASSES_TENSOR_READ_RANGES_H

#include "core/analysis/cost/cost_model.h"

/* The tables are in `job->lists`. */
struct read_ranges {
    struct cost_model model;
    index_vec positions;             /* by op id */
    VEC(struct tensor_range) ranges; /* by value id */
};

struct read_ranges read_ranges_analyze(struct job *job, struct op *root);

uint32_t read_ranges_get_position(struct read_ranges *ranges, const struct op *op);
struct value *read_ranges_get_root(struct read_ranges *ranges, struct value *tensor);
/* Whether an op of `block` defines the view root `root`, as no constant and no existing buffer. */
bool is_allocated_in_block(const struct value *root, const struct block *block);
/* Whether the block of `user` allocates the buffer of `tensor`, and no op after `user` uses it. */
bool read_ranges_is_dead_after(struct read_ranges *ranges, struct value *tensor, const struct op *user);

constexpr int64_t LOSES_IN_PLACE_UPDATE = INT64_MAX;
/* The bytes that stay live longer if `user` reads `tensors`, which the earlier op `reader` of the same block
 * reads now. Returns LOSES_IN_PLACE_UPDATE if an op between the two may write one of them. */
int64_t read_ranges_get_extension(struct read_ranges *ranges, value_vec tensors, const struct op *reader,
                                  const struct op *user);
/* The extension that is negligible next to a tensor of `bytes`, such as one value for each of its rows. */
static inline int64_t get_negligible_bytes(int64_t bytes)
{
    return bytes / 32;
}

/* The operand that an insertion or a materialization of the result of `op` overwrites, or null. */
struct operand *find_insertion_destination(const struct op *op);
/* Whether `op` may write its results to the buffer of `tensor`, as an init or through an insertion. */
bool read_ranges_may_overwrite(struct read_ranges *ranges, const struct op *op, struct value *tensor);

/* These record a change to the IR. */
void read_ranges_add_reads(struct read_ranges *ranges, value_vec tensors, const struct op *user);
/* Recomputes the last use of the view root `tensor`. */
void read_ranges_update_uses(struct read_ranges *ranges, struct value *tensor);
/* `op` is new, and has the position of `anchor`. */
void read_ranges_add_op(struct read_ranges *ranges, const struct op *op, const struct op *anchor);

#endif
