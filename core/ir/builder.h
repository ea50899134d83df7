/* Creates ops at an insertion point. Each dialect's header has the functions that build its ops. */
#ifndef BUFD_IR_BUILDER_H
#define BUFD_IR_BUILDER_H

#include "core/ir/ir.h"

struct builder {
    struct job *job;
    struct block *block;
    struct op *before; /* null: at the end of `block` */
    struct location location;
    const struct cause *cause; /* assigned to every op that it builds */
};

/* These use the location of `op`. */
struct builder builder_create_before(struct job *job, struct op *op);
struct builder builder_create_after(struct job *job, struct op *op);
/* These use the location and cause of `outer`. */
struct builder builder_at_start(const struct builder *outer, struct block *block);
struct builder builder_create_at_end(const struct builder *outer, struct block *block);

struct op *build_op(struct builder *builder, const struct op_spec *spec);
/* An op with these operands and one result, or none if `type` is null. */
struct op *build_simple_op(struct builder *builder, const struct op_def *def, struct value *const *operands,
                           uint32_t operand_count, const struct type *type);

/* A deep copy. `mapping` maps value ids to their replacements, and receives entries for the cloned values. It
 * is in the scratch arena. If it is null, values defined outside `op` are not replaced. */
struct op *build_clone(struct builder *builder, const struct op *op, struct map *mapping);

static inline struct named_attr make_named_attr(const char *name, const struct attr *value)
{
    return (struct named_attr){str_from_text(name), value};
}

/* The "operandSegmentSizes" attribute. */
struct named_attr make_segment_sizes_attr(struct job *job, const int64_t *sizes, uint32_t count);

/* An array and its length, as two arguments. */
#define VALUES(...) (struct value *[]){__VA_ARGS__}, COUNT_OF(((struct value *[]){__VA_ARGS__}))
#define INTS(...) (const int64_t[]){__VA_ARGS__}, COUNT_OF(((const int64_t[]){__VA_ARGS__}))

#endif
