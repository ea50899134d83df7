/* The data structures of the in-place analysis. A `struct function_analysis` covers one function, or the ops
 * of the root that are outside any function.
 *
 * Ops and blocks are numbered with program points, such that definitions precede their uses and each loop is
 * one contiguous interval. A write is a single point. A read is the set of intervals in which a write could
 * conflict with it. Tensors that may share a buffer form an alias class. No class contains a read-after-write
 * conflict: an operand is in place only if the merged class has none either.
 *
 * Ops, tensors, uses and subsets are stored in arrays, and refer to each other by index. Index 0 is unused in
 * each array, and stands for none. */
#ifndef BUFD_ANALYSIS_INPLACE_FUNCTION_ANALYSIS_H
#define BUFD_ANALYSIS_INPLACE_FUNCTION_ANALYSIS_H

#include "core/analysis/calls/call_graph.h"
#include "core/analysis/inplace/inplace.h"
#include "core/analysis/inplace/interval_tree.h"
#include "core/ir/buffer_model.h"
#include "core/ir/cfg.h"

typedef uint32_t tensor_index, use_index, subset_index;

/* The width of the bit-fields that index ops and subsets. */
constexpr uint32_t INDEX_BIT_COUNT = 26;

/* ---- Program order */

/* The repetitive regions of an op, or a cycle of blocks. */
struct loop_info {
    struct loop_info *parent;
    struct loop_info *skip_ancestor; /* a skew-binary jump pointer, for logarithmic ancestor searches */
    uint32_t depth, begin, end;
};

/* A block and its interval of program points. */
struct block_info {
    const struct block *block;
    struct op_info *parent;               /* null in the regions of the root */
    struct loop_info *loop;               /* the innermost enclosing loop, or null */
    const struct cfg_node *cfg;           /* null if the region has only this block */
    const struct op_info *async_ancestor; /* the innermost enclosing asynchronous op, or null */
    uint32_t begin, end;
    uint32_t parallel_begin; /* `begin` of the innermost enclosing parallel op, or 0 */

    /* A gap is the interval from `gap_begin` to `begin`, such as the earlier regions of an scf.if. It
     * contains writes, but they can precede this block only through a back edge of `gap_loop` or of an outer
     * loop. */
    uint32_t gap_begin;
    const struct loop_info *gap_loop;
    const struct block_info *gap;       /* the nearest block with a gap among this block and its dominators */
    const struct block_info *outer_gap; /* the nearest block with a gap among its strict dominators */

    uint32_t last_search_id; /* marks the block as visited by a reachability search */
};

/* An op and its interval of program points. Ops without tensors, memory effects and regions have none. */
struct op_info {
    struct op *op;
    struct block_info *block_info;
    struct tensor_use *uses; /* its tensor operands, in order */
    uint32_t use_count;
    uint32_t begin, end;                   /* equal unless the op has regions; results are defined at `end` */
    subset_index subset : INDEX_BIT_COUNT; /* the slice that the op extracts or inserts */
    bool is_known : 1;
    bool is_repetitive : 1; /* its regions may execute more than once */
    bool is_insertion : 1;  /* inserts into `subset`, or overwrites the whole destination if it has none */
    bool has_write : 1;     /* a use writes or frees its tensor */
    bool has_pin : 1;       /* a use may have a pin */
    bool is_visited : 1;    /* used by compute_decision_order() */
};

/* What the counting walk of program_order.c finds about an op. */
struct op_numbering {
    uint32_t index : INDEX_BIT_COUNT; /* of its op_info */
    bool has_relevant_regions : 1;
    bool has_nested_tensors : 1;
    bool has_memref_operand : 1;
};

/* ---- Tensors and their uses */

enum pin_kind : uint8_t {
    PIN_NONE,
    PIN_NESTED,    /* the op accesses the buffer while its regions execute */
    PIN_EXCLUSIVE, /* like PIN_NESTED, and the op's other operands must not write the buffer either */
    PIN_EXPOSED,   /* the op's memref results alias the buffer */
    PIN_ESCAPED,   /* a memref that aliases the buffer escapes from the analysis */
};

/* The `operand_index` of a write to a memref or a global. */
constexpr uint32_t NO_OPERAND = UINT32_MAX;

struct tensor_use {
    struct op_info *owner;
    uint32_t operand_index;
    tensor_index tensor;
    tensor_index target;   /* the tensor that aliases the operand if it is in place */
    use_index next_source; /* the next in the `sources` of `target` */
    use_index next;        /* the next in the `uses` of `tensor` */
    bool reads : 1;        /* directly, or through an alias that is read */
    bool writes : 1;
    bool frees : 1;
    bool has_one_target : 1;
    bool is_elementwise : 1;
    bool must_be_in_place : 1;
    bool is_decided_early : 1;     /* decided before the heuristic order applies */
    bool leads_to_destination : 1; /* `target` aliases the operand of a required write or of a free */
    bool reads_early_copy : 1;     /* made before a required write, so no write conflicts with it */
    bool is_subset_source : 1;
    bool is_subset_destination : 1;
    bool is_committed : 1;    /* it was decided to be in place, so its class has its write, free and pin */
    bool is_out_of_place : 1; /* see use_get_out_of_place_reason() */
    enum pin_kind pin;
};

static inline bool use_has_operand(const struct tensor_use *use)
{
    return use->operand_index != NO_OPERAND;
}

/* Returns null for a write to a memref or a global. */
static inline struct operand *use_get_operand(const struct tensor_use *use)
{
    return use_has_operand(use) ? &use->owner->op->operands[use->operand_index] : nullptr;
}

/* A use that only reads is always in place, because it changes no alias class. */
static inline bool use_needs_decision(const struct tensor_use *use)
{
    return use->writes || use->frees || use->target || use->pin != PIN_NONE;
}

enum class_flag {
    CLASS_READ = 1 << 0,
    CLASS_HAS_PARALLEL_WRITE = 1 << 1, /* written in a parallel region, but defined outside it */
    CLASS_CONSTANT = 1 << 2,           /* read-only to callers too */
    CLASS_ESCAPES = 1 << 3,
    CLASS_FROM_GLOBAL = 1 << 4, /* may alias memory that a store to a global writes */
    CLASS_FROM_BUFFER = 1 << 5, /* may alias memory that is written through a memref */
    CLASS_ARGUMENT = 1 << 6,
    CLASS_RETURNED = 1 << 7,
    CLASS_HAS_REQUIRED_WRITE = 1 << 8,      /* has a write that must be in place */
    CLASS_HAS_OVERLAPPING_TILES = 1 << 9,   /* a shared output whose tiles may overlap across iterations */
    CLASS_HAS_INTERMEDIATE_WRITE = 1 << 10, /* written in a parallel region with intermediate values */
    CLASS_FROM_LOCAL_BUFFER = 1 << 11,      /* may alias a memref that only this function can write */
    CLASS_HAS_FREE = 1 << 12,
};

/* From `first` to `last`, inclusive. It is empty if `first` exceeds `last`. */
struct point_range {
    uint32_t first, last;
};

struct class_intervals {
    struct interval_tree reads, writes, frees; /* `reads` includes the pins */
};

/* Tensors that may share a buffer. */
struct alias_class {
    /* The first covers the intervals of all reads and pins, and the second those of all writes and frees. */
    struct point_range read_range, write_range;
    struct class_intervals *intervals; /* null until alias_class_get_intervals() */
    tensor_index leader;               /* the head of the list of members, which identifies the class */
    tensor_index read_only;            /* a member that must not be written */
    /* a call result that may alias a memref; only required writes may modify it */
    tensor_index borrowed;
    use_index write;                 /* any in-place write */
    uint32_t size;                   /* the number of members plus the number of their uses */
    uint32_t first_definition_point; /* the minimum over the members */
    unsigned flags;                  /* a mask of enum class_flag */
};

struct tensor_info {
    struct value *value;
    struct alias_class *class; /* null until alias_class_get() */
    tensor_index next_member;  /* of `class` */
    use_index uses, sources;
    use_index equivalent_use; /* the tensor is equivalent to this operand if that is in place */
    tensor_index equivalent;  /* the earliest tensor that is known to have the same buffer */

    /* The earliest tensor whose contents this one may have; none if its contents are undefined. */
    tensor_index definition;
    uint32_t point;                 /* where the value is defined */
    uint32_t last_definition_point; /* of the latest tensor whose contents it may have */
    /* the earliest point at which its buffer may have been allocated or last written */
    uint32_t storage_point;

    /* Unless the tensor is copied, it covers exactly the elements of `extent` in the same order, or a whole
     * buffer if it has no `extent`. It lies inside `enclosing_subset` if it has one. */
    tensor_index extent;
    subset_index enclosing_subset;

    uint16_t class_flags; /* the initial `flags` of its class */
    bool is_reshaped : 1; /* its indices may differ from those of `extent` */
    bool is_partial : 1;  /* it may cover less than its sources */
    bool is_select : 1;   /* it is equivalent to one of its sources */
    bool is_written : 1;  /* by the op that defines it */
    bool is_read : 1;
    bool has_unwritten_source : 1;
    bool forwards_init : 1; /* it is an iter_arg whose init operand is read only if the iter_arg is read */
    bool is_grouped : 1;    /* see tensor_get_group_leader() */
    bool is_read_only : 1;
    bool is_read_only_by_option : 1; /* only `inplace_options.is_read_only` makes it read-only */
    bool is_borrowed : 1;            /* see `alias_class.borrowed` */
    bool is_shared : 1;              /* it is memory-backed or in a group, so its buffer has other aliases */
    bool is_inserted_into : 1;       /* by an op without results */
};

/* The slice that `op` extracts from or inserts into `base`. */
struct subset {
    const struct op *op;
    const struct slice_bounds *bounds; /* null until subsets.c needs it */
    tensor_index base;
};

/* Why an operand cannot be in place, or why a value needs a protective copy. */
struct out_of_place_reason {
    enum cause_kind kind;
    /* the tensor whose contents would be overwritten, or that is read-only */
    tensor_index definition;
    const struct tensor_use *write, *read;
};

/* ---- Function summaries */

#define ACCESS_ATTR "bufferization.access"
#define WRITABLE_ATTR "bufferization.writable"

enum signature_flag {
    SIGNATURE_READ = 1 << 16,
    SIGNATURE_WRITTEN = 1 << 17,
    SIGNATURE_PARTIAL = 1 << 18, /* a result that may cover only part of a buffer */
    SIGNATURE_SHARED = 1 << 19,  /* the group leader of several results that may alias */
    SIGNATURE_FREED = 1 << 20,
};

/* What a summary states about one result or argument. */
struct signature_entry {
    uint32_t group;     /* the index of the first entry that it may alias */
    unsigned flags;     /* a mask of enum signature_flag and enum class_flag */
    int32_t equivalent; /* the index of the argument that a result is equivalent to, or -1 */
};

struct call_summary {
    struct signature_entry *entries; /* the results, and then the arguments */
    uint32_t result_count, argument_count;
    unsigned written_memory; /* the memory that a call may write: CLASS_FROM_GLOBAL, CLASS_FROM_BUFFER */
    bool is_final;
};

static inline struct signature_entry *summary_get_argument(const struct call_summary *summary,
                                                           uint32_t argument)
{
    assert(argument < summary->argument_count);
    return &summary->entries[summary->result_count + argument];
}

/* Returns the index of `value` among the arguments of `function`, or -1. */
static inline int32_t get_argument_index(const struct op *function, const struct value *value)
{
    return !value->op && value->block == op_get_body(function) ? (int32_t)value->index : -1;
}

/* ---- Analysis state */

/* An out-of-place decision that refers only to the IR, so that it outlives its function_analysis. */
struct out_of_place_operand {
    struct operand *operand;
    const struct cause *cause;
    const struct value *definition;
    const struct operand *write, *read;
};

struct value_aliases {
    uint32_t class_id : 31; /* the number of the tensor that leads its class */
    bool is_written : 1;    /* whether the class is written */
};

struct inplace {
    struct job *job;
    struct op *root;
    struct inplace_options options;
    struct call_graph *graph;
    struct call_summary *summaries; /* by call node index */

    /* By value, op and block id. Only the entries of the current function are valid. Tensors are numbered
     * across functions, so that the numbers of earlier functions need not be cleared. */
    uint32_t *tensor_numbers;
    struct op_numbering *op_numberings;
    struct block_info **block_infos;
    uint32_t last_tensor_number;

    /* By value id, for all functions; null with `inplace_options.discards_aliases`. */
    struct value_aliases *aliases;
    uint32_t value_count, op_count; /* of the job, when the analysis ran */
    /* These are in `job->lists`, because the scratch arena is released after each function. */
    struct map returned_equivalents; /* from the id of a returned value to its equivalent value */
    VEC(struct tensor_copy) copies;
    VEC(struct out_of_place_operand) out_of_place_operands;
};

/* A tensor whose buffer is a global or a memref, which other ops can write. */
struct memory_backed_tensor {
    struct tensor_info *tensor;
    enum memory_binding binding; /* BINDING_NONE for a call's result */
    unsigned memory_kinds;       /* CLASS_FROM_GLOBAL, CLASS_FROM_BUFFER or both */
};

/* An op that may write a global or a memref. */
struct memory_write {
    struct op_info *owner;
    unsigned implicit_kinds; /* the kinds of memory that it may write without an operand or a symbol */
    bool stores_global, writes_operand;
};

/* A copy that is not due to an out-of-place operand. Exactly one of `use` and `result` is set. */
struct protective_copy {
    const struct tensor_use *use;
    const struct tensor_info *result; /* together with `use`: the copy of `result` is for that use only */
    struct out_of_place_reason reason;
};

typedef VEC(struct tensor_use *) use_vec;

struct function_analysis {
    struct inplace *analysis;
    struct job *job;
    struct arena *arena;
    struct interval_allocator intervals;
    struct op *root;

    /* Each count includes the unused element 0. */
    struct op_info *ops;
    struct tensor_info *tensors;
    struct tensor_use *uses;
    struct subset *subsets;
    uint32_t op_count, tensor_count, use_count, subset_count;
    uint32_t tensor_number_offset; /* the number of a tensor minus its index */
    unsigned written_memory;       /* as in struct call_summary */
    index_vec ops_by_end;          /* indices of ops, in increasing order of `end` */
    index_vec tensors_by_point;    /* indices of tensors, in definition order */

    struct map group_leaders;        /* by tensor index */
    struct map out_of_place_reasons; /* by use index */
    struct alias_class *spare_class; /* one that was merged into another, for reuse; may be null */
    uint32_t last_point, last_write_point;
    VEC(struct operand_behaviour) behaviours; /* a temporary for the current op */
    VEC(struct tensor_info *) grouped_tensors, read_worklist;
    use_vec required_uses, preferred_uses; /* decided first; only a preferred use may be out of place */
    use_vec async_uses;                    /* whose tensor may be accessed after their op has returned */
    use_vec exposing_uses;                 /* with PIN_EXPOSED, until their innermost loop ends */
    /* the point of the last tensor that is known to have an unbounded pin */
    uint32_t last_escaped_definition;
    uint32_t search_count; /* of the reachability searches in conflicts.c */
    VEC(struct op_info *) returns, loop_terminators;
    VEC(struct memory_write) memory_writes;
    VEC(struct memory_backed_tensor) memory_backed_tensors;
    struct slice_table *slices;

    /* How many more read-write pairs may be tested, in the current query and in the function; see
     * conflicts.c. */
    uint64_t query_pair_limit, function_pair_limit;
    VEC(struct block_info *) block_worklist;
    struct map conflict_cache; /* from a pair of class leaders to the conflict between them */

    VEC(struct protective_copy) protective_copies;
    bool skips_analysis, has_branches;
    bool has_free; /* some use frees its tensor */
};

static inline struct tensor_info *get_tensor(const struct function_analysis *state, tensor_index index)
{
    assert(index && index < state->tensor_count);
    return &state->tensors[index];
}

static inline struct tensor_use *get_use(const struct function_analysis *state, use_index index)
{
    assert(index && index < state->use_count);
    return &state->uses[index];
}

static inline tensor_index tensor_get_index(const struct function_analysis *state,
                                            const struct tensor_info *tensor)
{
    return (tensor_index)(tensor - state->tensors);
}

static inline use_index use_get_index(const struct function_analysis *state, const struct tensor_use *use)
{
    assert(use > state->uses && use < state->uses + state->use_count);
    return (use_index)(use - state->uses);
}

static inline struct tensor_info *use_get_tensor(const struct function_analysis *state,
                                                 const struct tensor_use *use)
{
    return get_tensor(state, use->tensor);
}

/* Returns 0 unless `value` is a tensor of the function. */
static inline tensor_index tensor_lookup_index(const struct function_analysis *state,
                                               const struct value *value)
{
    uint32_t number = state->analysis->tensor_numbers[value->id];
    return number > state->tensor_number_offset ? number - state->tensor_number_offset : 0;
}

/* Returns null unless `value` is a tensor of the function. */
static inline struct tensor_info *tensor_lookup(const struct function_analysis *state,
                                                const struct value *value)
{
    tensor_index index = tensor_lookup_index(state, value);
    return index ? get_tensor(state, index) : nullptr;
}

/* Returns null unless `op` has been assigned a program point in the function. */
static inline struct op_info *op_info_lookup(const struct function_analysis *state, const struct op *op)
{
    uint32_t index = state->analysis->op_numberings[op->id].index;
    return index < state->op_count && state->ops[index].op == op ? &state->ops[index] : nullptr;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `name` is a declarator and `link` is a member name */
#define FOR_EACH_LINKED(name, array, first, link)                                                            \
    for (auto name = (array) + (first); name != (array); name = (array) + name->link)
/* NOLINTEND(bugprone-macro-parentheses) */
#define FOR_EACH_USE_OF(name, state, tensor) FOR_EACH_LINKED (name, (state)->uses, (tensor)->uses, next)
#define FOR_EACH_SOURCE_OF(name, state, tensor)                                                              \
    FOR_EACH_LINKED (name, (state)->uses, (tensor)->sources, next_source)
/* Iterates over the members of an alias class. */
#define FOR_EACH_TENSOR(name, state, class)                                                                  \
    FOR_EACH_LINKED (name, (state)->tensors, (class)->leader, next_member)
#define FOR_EACH_TENSOR_USE(name, info)                                                                      \
    for (struct tensor_use * (name) = (info)->uses, *name##_end = (name) + (info)->use_count;                \
         (name) < name##_end; (name)++)

/* Whether the analysis uses the buffer model of `op`. Other ops may read, write and alias every operand. */
static inline bool op_is_known(const struct inplace *analysis, const struct op *op)
{
    const struct inplace_options *options = &analysis->options;
    if (!op->def->buffer ||
        (op_has_trait(op, OP_FUNCTION | OP_CALL | OP_RETURN) && !options->function_boundaries))
        return false;
    return !options->is_excluded || !options->is_excluded(op, options->data);
}

/* Returns the use for the operand at index `operand`, which must be a tensor. */
struct tensor_use *op_info_get_use(const struct op_info *info, uint32_t operand);
void use_set_out_of_place(struct function_analysis *state, struct tensor_use *use,
                          const struct out_of_place_reason *reason);
/* `use` must be out of place. */
const struct out_of_place_reason *use_get_out_of_place_reason(const struct function_analysis *state,
                                                              const struct tensor_use *use);

/* Returns the outermost loop that begins after `point` among `loop` and its ancestors, or null. */
static inline const struct loop_info *find_outermost_loop_after(const struct loop_info *loop, uint32_t point)
{
    if (!loop || loop->begin <= point)
        return nullptr;
    while (loop->parent && loop->parent->begin > point)
        loop = loop->skip_ancestor->begin > point ? loop->skip_ancestor : loop->parent;
    return loop;
}

#endif
