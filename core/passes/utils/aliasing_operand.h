/* The operand whose buffer a tensor result aliases if bufferization inserts no copy, and helpers that the
 * tensor passes share. */
#ifndef BUFD_PASSES_UTILS_ALIASING_OPERAND_H
#define BUFD_PASSES_UTILS_ALIASING_OPERAND_H

#include "core/analysis/cached_analyses.h"
#include "core/analysis/dependence.h"
#include "core/analysis/tensor_flow.h"
#include "core/ir/builder.h"
#include "core/passes/utils/op_classes.h"

enum aliasing_kind {
    ALIASING_UNKNOWN, /* a block argument, or a result that may be any of several buffers */
    ALIASING_NEW,
    ALIASING_READ_ONLY,
    ALIASING_OVERWRITE, /* every element of `source` is overwritten without being read */
    ALIASING_UPDATE,    /* `source` is read and written */
    ALIASING_RESHAPE,   /* all of `source`, unchanged */
    ALIASING_SLICE,     /* a part of `source`, unchanged */
};

struct aliasing_operand {
    enum aliasing_kind kind;
    struct operand *source; /* null for ALIASING_UNKNOWN, ALIASING_NEW and ALIASING_READ_ONLY */
};

struct aliasing_operand get_aliasing_operand(struct job *job, const struct value *tensor);
/* The `source` of get_aliasing_operand() if the op writes it, and otherwise null. It needs no indexing maps.
 */
struct operand *find_written_operand(struct job *job, const struct value *tensor);

static inline bool aliasing_is_write(struct aliasing_operand aliasing)
{
    return aliasing.kind == ALIASING_OVERWRITE || aliasing.kind == ALIASING_UPDATE;
}

static inline bool aliasing_is_view(struct aliasing_operand aliasing)
{
    return aliasing.kind == ALIASING_RESHAPE || aliasing.kind == ALIASING_SLICE;
}

/* An alias chain is a sequence of tensors in which each one occupies the whole buffer of its predecessor. */
struct alias_chains {
    struct job *job;
    struct aliasing_operand
        *aliasing_operands; /* by value id; a structured op's kind is computed on demand */
    struct value **starts;  /* by value id */
    uint32_t value_count;   /* values with a higher id were created after the analysis */
    op_vec ops;             /* the ops with a tensor operand or result, in pre-order */
};

struct alias_chains alias_chains_build(struct job *job, struct op *root);
struct aliasing_operand chain_get_aliasing_operand(const struct alias_chains *chains,
                                                   const struct value *tensor);
struct value *chain_get_start(const struct alias_chains *chains, struct value *tensor);
/* Whether the alias chain of `source` starts at `destination` or at a slice of it, so that inserting `source`
 * into `destination` needs no copy. */
bool chain_starts_in_destination(const struct alias_chains *chains, struct value *source,
                                 struct value *destination);

/* Whether the op that overwrites `init` accesses `input` element-wise, so that `input` can be its
 * destination. If so, a linalg op also gets the identity indexing map for `input`, which the in-place
 * analysis requires. */
bool try_make_elementwise(struct job *job, const struct operand *input, const struct operand *init);

/* The operands before this index include all inputs of `op`, an op with a ALIASING_OVERWRITE result. */
uint32_t get_input_limit(const struct op *op);

/* The uses of `tensor` and of all its views, except by the view ops themselves. Allocated in the scratch
 * arena. */
operand_vec collect_uses_through_views(struct job *job, const struct value *tensor);
/* `type` is a ranked tensor without an encoding, so a tensor.empty can replace a value of that type. */
bool is_plain_tensor(const struct type *type);
/* `value` has uses, and all of them belong to one op. */
bool has_one_user(const struct value *value);
/* If the only uses of `tensor` are a slice extraction and a later slice insertion in the same block, returns
 * the extraction. Otherwise returns null. */
struct op *find_paired_extraction(const struct value *tensor);

/* A builder that inserts before `op`, or before its parent if that parent's region allows no other ops, as
 * for vector.mask. */
struct builder builder_create_before_op_or_wrapper(struct job *job, struct op *op);
/* Builds a tensor.empty with the shape of `tensor`. Unless `user` is null, the report names it as the
 * allocation's cause. */
struct value *build_empty_like(struct builder *builder, struct value *tensor, const struct op *user);
/* Sets `operand` to `value`, and erases the ops that become dead. */
void operand_set_and_erase_dead(struct dependences *dependences, struct operand *operand,
                                struct value *value);
void erase_if_dead(struct dependences *dependences, struct op *op);

#endif
