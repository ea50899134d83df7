/* The pieces of generated code that free lists and registries share. */
#ifndef BUFD_PASSES_DEALLOC_FREE_CODE_H
#define BUFD_PASSES_DEALLOC_FREE_CODE_H

#include "core/passes/dealloc/utils.h"

/* A memref of rank 0. */
const struct type *get_cell_type(struct job *job, const struct type *element);

/* Returns the block for stack allocations of `region`. It is outside sequential loops, which do not restore
 * the stack after each iteration. */
struct block *find_stack_block(const struct region *region);

/* Allocates an array that the generated code frees, and that a later run of deallocation ignores. */
struct value *build_array_allocation(struct builder *builder, const struct type *type,
                                     struct value *capacity);

/* Builds a loop from 0 to `length`, and returns a builder for its body. */
struct builder build_index_loop(struct builder *builder, struct value *length);

/* A spin lock is a memref<i32> that is 1 while a thread holds it. */
const struct type *get_lock_type(struct job *job);
void build_lock_initialization(struct builder *builder, struct value *lock);
void build_lock_acquire(struct builder *builder, struct value *lock);
void build_lock_release(struct builder *builder, struct value *lock);

/* Returns the blocks at whose ends control leaves `region`. `cache` starts empty. */
const block_vec *get_region_exits(struct job *job, struct map *cache, const struct region *region);
/* Returns a builder before the terminator of `exit`, with the location of `op`. */
struct builder builder_create_at_exit(struct job *job, struct block *exit, const struct op *op);
/* Returns the addresses, in memory space `space`, of the tensors that `at->before` returns. */
value_vec build_returned_addresses(struct builder *at, const struct buffer_flow *flow,
                                   const struct attr *space);
/* Frees `buffer` unless its address is in `retained`. */
void build_free_unless_retained(struct builder *builder, struct value *buffer, value_vec retained);

#endif
