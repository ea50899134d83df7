/* Ops, values, blocks and regions, as in MLIR. All are allocated in the job's arena. A value keeps its
 * address and id, but may change its type or its owner, so passes rewrite in place. An op's operands are
 * stored in one array: adding or removing one invalidates pointers to the others. */
#ifndef BUFD_IR_IR_H
#define BUFD_IR_IR_H

#include "core/ir/job.h"
#include "core/ir/op_def.h"
#include "core/support/prefetch.h"

struct value {
    const struct type *type;
    struct operand *first_use; /* in no particular order, but the same on every run */
    struct op *op;             /* the defining op; null for a block argument */
    struct block *block;       /* the owner of a block argument; null for a result */
    const char *name;          /* from the input, with the `%`; not NUL-terminated */
    uint32_t name_length;
    position position; /* of its name */
    uint32_t id;
    uint32_t index; /* among the results or arguments */
};

/* How a value with a `block` is stored. */
struct block_argument {
    struct value value;
    const struct attr *loc; /* its loc(...), or null */
};

/* One use of a value. */
struct operand {
    struct value *value;
    struct op *op;
    struct operand *next_use;
    struct operand **previous_next_use; /* the pointer to this use in its value's list */
};

/* The fields that every walk reads come first, so that they share a cache line. */
struct op {
    const struct op_def *def;
    struct op *next;
    struct operand *operands;
    struct value **results;
    struct region *regions;
    uint32_t operand_count, result_count, region_count;
    uint32_t id;
    struct block *block; /* null when detached or erased */

    struct op *previous;
    const struct named_attr *attrs; /* inherent and discardable alike, sorted by name; ops share arrays */
    uint32_t attr_count, successor_count : 26;
    bool erased : 1;
    bool repeats_parsed_op : 1;   /* the parser copied it; see core/text/op_cache.h */
    bool repeats_closed_body : 1; /* and its nested ops are scalar arithmetic on its regions' own values */
    bool has_properties : 1;      /* see op_get_properties() */
    bool has_grown_operands : 1, has_grown_results : 1; /* see grow_op_array() in operand.c */
    uint64_t order;                                     /* see op_is_before() */
    const struct cause *cause;                          /* why this allocation or copy exists */
    struct location location;
};

struct block {
    struct region *region;
    struct block *previous, *next;
    struct op *first, *last;
    struct value **arguments;
    uint32_t argument_count, argument_capacity;
    uint32_t id;
    position position;  /* of its label */
    uint32_t cfg_index; /* see cfg_get_node() */
    bool ordered;       /* its ops' `order` fields are valid */
};

struct region {
    struct op *op;
    struct block *first, *last;
    const struct cfg *cfg; /* cached by region_get_cfg() until a block or an edge changes */
};

typedef VEC(struct value *) value_vec;
typedef VEC(struct op *) op_vec;
typedef VEC(struct block *) block_vec;
typedef VEC(struct operand *) operand_vec;

/* The parameters of op_create(), like MLIR's OperationState. The arrays are copied, but not the bytes of
 * attribute names. An operand may be null until operand_set(). Attributes with a null value are omitted. */
struct op_spec {
    const struct op_def *def;
    struct value *const *operands;
    uint32_t operand_count;
    const struct type *const *result_types;
    uint32_t result_count;
    const struct named_attr *attrs;
    uint32_t attr_count;
    uint32_t region_count; /* the regions start without blocks */
    struct block *const *successors;
    uint32_t successor_count;
};

/* ---- Ops */

struct op *op_create(struct job *job, struct location location, const struct op_spec *spec);
/* A detached op with the definition, attributes, result types and location of `prototype`, which has no
 * successors. It has as many operands, which are null until operand_set(), and as many empty regions. */
struct op *op_create_like(struct job *job, const struct op *prototype);
/* Changes the kind of `op` in place and updates the summaries of `job`, such as job_may_contain_op(). */
void op_set_def(struct job *job, struct op *op, const struct op_def *def);
/* Each of these first detaches `op` from its block. If `before` is null, `op` is appended to `block`. */
void op_insert(struct op *op, struct block *block, struct op *before);
void op_insert_before(struct op *op, struct op *anchor);
void op_insert_after(struct op *op, struct op *anchor);
void op_detach(struct op *op);
/* Erases `op` and its nested ops. Any remaining user of its results must be erased too. */
void op_erase(struct op *op);
/* Replaces the uses of result i by `values[i]`, and erases `op`. */
void op_replace(struct op *op, struct value *const *values);
void op_set_successor(struct op *op, uint32_t index, struct block *successor);
/* For two ops of one block. Amortised constant time, even as ops are inserted. */
bool op_is_before(const struct op *a, const struct op *b);

/* The successors are stored after the regions. */
static inline struct block *const *op_get_successors(const struct op *op)
{
    return (struct block *const *)(op->regions + op->region_count);
}

static inline struct block *op_get_successor(const struct op *op, uint32_t index)
{
    assert(index < op->successor_count);
    return op_get_successors(op)[index];
}

static inline bool op_has_trait(const struct op *op, uint32_t traits)
{
    return (op->def->traits & traits) != 0;
}

/* `op` may be null. */
static inline bool op_is(const struct op *op, const struct op_def *def)
{
    return op && op->def == def;
}

static inline struct op *block_get_parent_op(const struct block *block)
{
    return block && block->region ? block->region->op : nullptr;
}

static inline struct op *op_get_parent(const struct op *op)
{
    return block_get_parent_op(op->block);
}

/* The closest proper ancestor of `op` that has any of `traits`, or null. */
struct op *op_get_parent_with_trait(const struct op *op, uint32_t traits);
/* Whether `outer` is `inner` or one of its ancestors. */
bool op_contains(const struct op *outer, const struct op *inner);
/* `op` or its ancestor that is directly in `block` or `region`; null if there is none. */
struct op *op_find_ancestor_in_block(const struct op *op, const struct block *block);
struct op *op_find_ancestor_in_region(const struct op *op, const struct region *region);

/* ---- Operands and results */

static inline struct value *op_get_operand(const struct op *op, uint32_t index)
{
    assert(index < op->operand_count);
    return op->operands[index].value;
}

static inline uint32_t operand_get_index(const struct operand *operand)
{
    return (uint32_t)(operand - operand->op->operands);
}

/* For `operand` without a value. */
static inline void operand_link(struct operand *operand, struct value *value)
{
    operand->value = value;
    operand->next_use = value->first_use;
    operand->previous_next_use = &value->first_use;
    if (value->first_use)
        value->first_use->previous_next_use = &operand->next_use;
    value->first_use = operand;
}

void operand_set(struct operand *operand, struct value *value);
/* Replaces the operands in `old` by `values`. The caller updates the segment sizes. */
void op_splice_operands(struct job *job, struct op *op, struct range old, struct value *const *values,
                        uint32_t count);
/* These replace the operands of one group, or append to the last group, and update the segment sizes. */
void op_set_operand_group(struct job *job, struct op *op, uint32_t group, struct value *const *values,
                          uint32_t count);
void op_append_operands(struct job *job, struct op *op, struct value *const *values, uint32_t count);
/* Erases each operand i for which `dropped[i]` is set, and updates the segment sizes. */
void op_erase_operands(struct job *job, struct op *op, const bool *dropped);

/* The operands or results of the group at index `group` of the definition. `op` must be valid. */
struct range op_get_operand_group(const struct op *op, uint32_t group);
struct range op_get_result_group(const struct op *op, uint32_t group);
/* The sum of the sizes before `index` in an array<i32>, in constant time. */
static inline uint32_t get_segment_start(const struct attr *sizes, uint32_t index)
{
    assert(sizes->kind == ATTR_DENSE_ARRAY && sizes->type->width == 32 && index < sizes->count);
    return (uint32_t)sizes->ints[sizes->count + index];
}

/* The group that an operand or result belongs to; null if the definition declares none. */
const struct value_group *operand_get_group(const struct operand *operand);
const struct value_group *result_get_group(const struct value *result);
/* The values of some operands, as an array in the scratch arena. */
struct value **op_get_operand_values(struct job *job, const struct op *op, struct range range);

struct value *op_add_result(struct job *job, struct op *op, const struct type *type);
/* Erases each result i for which `dropped[i]` is set. Those results must be unused. */
void op_erase_results(struct op *op, const bool *dropped);
bool op_has_used_result(const struct op *op);

/* ---- Attributes */

/* Null if `op` has no attribute `name`. */
static inline const struct attr *op_get_attr(const struct op *op, const char *name)
{
    return named_attrs_get(op->attrs, op->attr_count, str_from_text(name));
}

/* `name` must outlive the job. A null `value` removes the attribute. */
void op_set_attr(struct job *job, struct op *op, const char *name, const struct attr *value);
/* Replaces all the attributes, as op_create() sets them. */
void op_set_attrs(struct job *job, struct op *op, const struct named_attr *attrs, uint32_t count);

/* How `op->attrs` is stored, unless it is null. */
struct attr_array {
    const struct attr *properties;
    const struct attr *segment_sizes; /* the entry OPERAND_SEGMENT_SIZES, or null */
    struct named_attr entries[];
};

static inline const struct attr_array *op_get_attr_array(const struct op *op)
{
    assert(op->attrs);
    return (const void *)((const char *)op->attrs - offsetof(struct attr_array, entries));
}

/* An unregistered op's <{...}>, or null. */
static inline const struct attr *op_get_properties(const struct op *op)
{
    return op->has_properties ? op_get_attr_array(op)->properties : nullptr;
}

void op_set_properties(struct job *job, struct op *op, const struct attr *properties);

/* ---- Values */

void value_replace_uses(struct value *old, struct value *replacement);
/* Skips the uses in `excluded_user`, which is usually the op that computes `replacement` from `old`. */
void value_replace_uses_except(struct value *old, struct value *replacement, const struct op *excluded_user);
/* Copies the source name and position of `from` to `value`, unless `value` has a name. */
void value_inherit_name(struct value *value, const struct value *from);
/* The attribute of the constant op that defines it, or null. */
const struct attr *value_get_constant(const struct value *value);
/* For a constant integer or index of at most 64 bits. */
bool value_get_constant_int(const struct value *value, int64_t *result);

static inline bool value_has_one_use(const struct value *value)
{
    return value->first_use && !value->first_use->next_use;
}

static inline bool values_contain_tensor(struct value *const *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (type_is_tensor(values[i]->type))
            return true;
    return false;
}

/* The block in which it is defined. */
static inline struct block *value_get_block(const struct value *value)
{
    return value->op ? value->op->block : value->block;
}

/* The loc(...) of a block argument; null if it has none, and for a result. */
static inline const struct attr *value_get_loc(const struct value *value)
{
    return value->block ? ((const struct block_argument *)value)->loc : nullptr;
}

static inline struct block_argument *value_as_argument(struct value *value)
{
    assert(value->block);
    return (struct block_argument *)value;
}

static inline struct str value_get_name(const struct value *value)
{
    return (struct str){value->name, value->name_length};
}

/* ---- Blocks and regions */

struct block *block_create(struct job *job);
/* First detaches `block` from its region. If `before` is null, `block` is appended to `region`. */
void block_insert(struct block *block, struct region *region, struct block *before);
/* A new block at the end of `region`. */
struct block *region_add_block(struct job *job, struct region *region);
void block_erase(struct block *block);
struct value *block_add_argument(struct job *job, struct block *block, const struct type *type);
/* Erases each argument i for which `dropped[i]` is set. Those arguments must be unused. */
void block_erase_arguments(struct block *block, const bool *dropped);
/* Moves all the ops of `from` into `block`, before `before` or else at the end. */
void block_move_ops(struct block *from, struct block *block, struct op *before);
/* Moves all the blocks of `from` to the end of `region`. */
void region_move_blocks(struct region *from, struct region *region);

static inline uint32_t region_get_index(const struct region *region)
{
    return (uint32_t)(region - region->op->regions);
}

/* The first block of its first region. */
static inline struct block *op_get_body(const struct op *op)
{
    assert(op->region_count > 0);
    return op->regions[0].first;
}

/* ---- Walks. None of them recurses. */

struct op *op_walk_next_slow(const struct op *op, const struct op *root);

/* The op after `op` in a pre-order walk of what `root` contains; pass `root` itself to start. */
static inline struct op *op_walk_next(const struct op *op, const struct op *root)
{
    return !op->region_count && op->next && op != root ? prefetch_along_stride(op, op->next)
                                                       : op_walk_next_slow(op, root);
}
/* The same, but skips the ops nested in `op`. */
struct op *op_walk_skip(const struct op *op, const struct op *root);

/* For iterators over an array of blocks: prefetches the contents of `near` and the header of `far`, which is
 * visited later. The ops that the parser created for a block are allocated just before its last op. */
static inline void prefetch_blocks(const struct block *near, const struct block *far)
{
    prefetch_lines(far, 0, 2);
    prefetch_lines(near->arguments, 0, 3);
    prefetch_lines(near->first, 0, 5);
    prefetch_range(near->arguments, near->last, PREFETCH_DISTANCE_BYTES / 4);
}

/* A snapshot of the ops nested in `root`, in the scratch arena, for iterating while the IR changes. The
 * caller skips ops whose `erased` flag is set. */
op_vec op_collect_pre_order(struct job *job, const struct op *root);
op_vec op_collect_post_order(struct job *job, const struct op *root);

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare */
#define FOR_EACH_OP(name, block)                                                                             \
    for (struct op *name = prefetch_forward((block)->first); name;                                           \
         name = prefetch_along_stride(name, name->next))
#define FOR_EACH_OP_REVERSE(name, block)                                                                     \
    for (struct op *name = (block)->last; name; name = prefetch_backward(name->previous))
#define FOR_EACH_BLOCK(name, region)                                                                         \
    for (struct block *name = (region)->first; name; name = prefetch_forward(name->next))
#define FOR_EACH_USE(name, value)                                                                            \
    for (struct operand *name = (value)->first_use; name; name = prefetch_if_descending(name, name->next_use))
#define FOR_EACH_NESTED_OP(name, root)                                                                       \
    for (struct op *name = op_walk_next(root, root); name; name = op_walk_next(name, root))
/* In these two the body may remove the current item. */
#define FOR_EACH_OP_SAFE(name, block)                                                                        \
    for (struct op *name = (block)->first, *name##_next;                                                     \
         name && (name##_next = prefetch_along_stride(name, name->next), true); name = name##_next)
#define FOR_EACH_USE_SAFE(name, value)                                                                       \
    for (struct operand *name = (value)->first_use, *name##_next;                                            \
         name && (name##_next = prefetch_if_descending(name, name->next_use), true); name = name##_next)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
