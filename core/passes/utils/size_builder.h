/* Materializes symbolic sizes as index arithmetic at the start of a function, with an overflow check. */
#ifndef BUFD_PASSES_UTILS_SIZE_BUILDER_H
#define BUFD_PASSES_UTILS_SIZE_BUILDER_H

#include "core/analysis/sizes/expr.h"
#include "core/ir/builder.h"

/* The magnitude of `value` must not exceed `limit`, which is `limit_value` if that is set. */
struct size_check {
    struct value *value, *limit_value;
    int64_t limit;
    bool is_nonnegative;
};

/* Its tables are in the scratch arena. Equal subexpressions are built once. */
struct size_builder {
    struct builder builder;
    /* Returns the index value of an input. If null, it is read from the argument that `input` names. */
    struct value *(*build_input)(struct builder *builder, const struct size_atom *input, void *data);
    void *data;
    struct map exprs, monomials, atoms; /* by id */
    VEC(struct size_check *) checks;
};

/* Builds before the first op of `function`. For another position, set `builder` in a zeroed structure. */
struct size_builder size_builder_create_at_entry(struct job *job, const struct op *function);
/* An index value for `input`, where `argument` stands for the argument that it names. */
struct value *size_build_input(struct builder *builder, const struct size_atom *input,
                               struct value *argument);
/* An index value for `expr`, which must be known on entry. It may wrap, but it never traps. */
struct value *size_builder_build(struct size_builder *builder, const struct size_expr *expr);
/* Builds one cf.assert that fails if any value that was built so far may have wrapped, unless none can. Call
 * it before building an op that uses those values as sizes. */
void size_builder_check_overflow(struct size_builder *builder);

#endif
