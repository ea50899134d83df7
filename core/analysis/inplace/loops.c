/* Equivalence and protective copies for loop-carried tensors, after the operands are decided.
 *
 * A loop body is analysed as if each iter_arg had a writable buffer without other aliases. The code after the
 * loop is analysed as if each result were the buffer of its init operand or a new one. A yielded operand that
 * would violate either assumption gets a copy. */
#include "core/analysis/inplace/loops.h"

#include "core/analysis/inplace/alias_classes.h"
#include "core/analysis/storage.h"
#include "core/ir/region_branch.h"

constexpr uint32_t MAX_PRIVATE_CHAIN_LENGTH = 64;
constexpr uint32_t MAX_ROTATION_LENGTH = 64;
constexpr uint32_t MAX_PRIVATE_USE_COUNT = 256;

struct op_info *loops_get_terminated_loop(const struct op_info *info)
{
    struct op_info *owner = info->block_info->parent;
    if (!owner || !owner->is_known || owner->op->def->buffer->shared_outputs ||
        !op_has_trait(info->op, OP_TERMINATOR) || info->op->successor_count)
        return nullptr;
    return op_is_loop_like(owner->op) ? owner : nullptr;
}

/* Returns element `index` of the last `count` of the `total` values, or null if that is not a tensor. */
static struct tensor_info *get_trailing_tensor(const struct function_analysis *state,
                                               struct value *const *values, uint32_t total, uint32_t count,
                                               uint32_t index)
{
    return index < count && count <= total ? tensor_lookup(state, values[total - count + index]) : nullptr;
}

static bool is_condition(const struct op_info *terminator)
{
    return region_is_while_condition(terminator->op->block->region);
}

static uint32_t get_iter_arg_count(const struct op_info *terminator)
{
    return region_get_iter_arg_count(terminator->op->block->region);
}

static struct iter_arg get_iter_arg_at(const struct function_analysis *state,
                                       const struct op_info *terminator, uint32_t index)
{
    const struct op_info *loop = terminator->block_info->parent;
    const struct op *op = loop->op;
    const struct block *entry = terminator->op->block->region->first;
    struct iter_arg iter_arg = {
        .argument = get_trailing_tensor(state, entry->arguments, entry->argument_count,
                                        get_iter_arg_count(terminator), index),
        .result = get_trailing_tensor(state, op->results, op->result_count, op->result_count, index),
    };
    uint32_t count = loop_get_inits(op).count;
    uint32_t operand = op->operand_count - count + index;
    if (index < count && operand < op->operand_count && type_is_tensor(op_get_operand(op, operand)->type))
        iter_arg.init_use = op_info_get_use(loop, operand);
    return iter_arg;
}

struct iter_arg loops_get_iter_arg(const struct function_analysis *state, const struct tensor_use *yielded)
{
    return get_iter_arg_at(state, yielded->owner, yielded->operand_index - is_condition(yielded->owner));
}

/* ---- Equivalence */

static tensor_index find_equivalent_source(const struct function_analysis *state, tensor_index index)
{
    const struct tensor_info *tensor = get_tensor(state, index);
    if (tensor->equivalent_use) {
        const struct tensor_use *source = get_use(state, tensor->equivalent_use);
        return source->is_out_of_place ? index : use_get_tensor(state, source)->equivalent;
    }
    if (!tensor->is_select || !tensor->value->op)
        return index;
    tensor_index common = use_get_tensor(state, get_use(state, tensor->sources))->equivalent;
    FOR_EACH_SOURCE_OF (source, state, tensor)
        if (source->is_out_of_place || use_get_tensor(state, source)->equivalent != common)
            return index;
    return common;
}

static const struct tensor_info *get_equivalent_tensor(const struct function_analysis *state,
                                                       const struct tensor_use *use)
{
    return get_tensor(state, use_get_tensor(state, use)->equivalent);
}

static bool yields_own_argument(const struct function_analysis *state, const struct tensor_use *yielded,
                                const struct iter_arg *iter_arg)
{
    return !yielded->is_out_of_place && get_equivalent_tensor(state, yielded) == iter_arg->argument;
}

/* Returns the first yielded operand that is not equivalent to its iter_arg, or null. */
static const struct tensor_use *check_yields(const struct function_analysis *state,
                                             const struct op_info *terminator)
{
    const struct tensor_use *first = nullptr;
    FOR_EACH_TENSOR_USE (use, terminator) {
        struct iter_arg iter_arg = loops_get_iter_arg(state, use);
        if (yields_own_argument(state, use, &iter_arg))
            continue;
        if (iter_arg.result)
            iter_arg.result->equivalent_use = 0;
        if (!first)
            first = use;
    }
    return first;
}

const struct tensor_use *loops_compute_equivalence(struct function_analysis *state)
{
    const struct tensor_use *first = nullptr;
    for (uint32_t i = 0, defined_count = 0; i <= state->loop_terminators.count; i++) {
        const struct op_info *terminator =
            i < state->loop_terminators.count ? state->loop_terminators.items[i] : nullptr;
        for (; defined_count < state->tensors_by_point.count; defined_count++) {
            tensor_index index = state->tensors_by_point.items[defined_count];
            if (terminator && get_tensor(state, index)->point >= terminator->begin)
                break;
            get_tensor(state, index)->equivalent = find_equivalent_source(state, index);
        }
        const struct tensor_use *other = terminator ? check_yields(state, terminator) : nullptr;
        first = first ? first : other;
    }
    return first;
}

/* ---- Buffers that move between iter_args */

static bool is_only_aliasing_use(const struct function_analysis *state, const struct tensor_use *expected)
{
    uint32_t count = 0;
    FOR_EACH_USE_OF (use, state, use_get_tensor(state, expected))
        if (++count > MAX_PRIVATE_USE_COUNT ||
            (use != expected && !use->is_out_of_place && use_needs_decision(use)))
            return false;
    return true;
}

/* Whether only the loop can access the buffer of `init_use` once the loop begins. Such a buffer behaves like
 * a new allocation, so any result of the loop may return it. */
static bool is_private_buffer(const struct function_analysis *state, const struct tensor_use *init_use,
                              bool allows_donated_memory)
{
    const struct loop_info *outer_loop = init_use->owner->block_info->loop;
    const struct tensor_use *use = init_use;
    for (uint32_t length = 0; length < MAX_PRIVATE_CHAIN_LENGTH; length++) {
        const struct tensor_info *tensor = use_get_tensor(state, use);
        if (use->is_out_of_place)
            return true;
        if ((tensor->is_shared && !(allows_donated_memory && op_is_donated_memory(tensor->value->op))) ||
            (outer_loop && tensor->point < outer_loop->begin) || !is_only_aliasing_use(state, use))
            return false;
        if (!tensor->sources)
            return !tensor->extent;
        if (!tensor->equivalent_use)
            return false;
        use = get_use(state, tensor->equivalent_use);
        if (!use->has_one_target || get_use(state, tensor->sources)->next_source)
            return false;
    }
    return false;
}

/* Merges the init operand and the result into `*joined`, so that callers and outer loops know that each
 * result may be any of the permuted buffers. */
static void merge_iter_arg(struct function_analysis *state, const struct iter_arg *iter_arg,
                           struct tensor_info **joined)
{
    struct tensor_info *init_use = iter_arg->init_use && !iter_arg->init_use->is_out_of_place
                                       ? use_get_tensor(state, iter_arg->init_use)
                                       : nullptr;
    struct tensor_info *members[] = {init_use, iter_arg->result};
    for (uint32_t i = 0; i < COUNT_OF(members); i++) {
        if (members[i] && *joined)
            alias_class_merge(state, *joined, members[i]);
        else if (members[i])
            *joined = members[i];
    }
}

/* ---- Loops that write no carried tensor */

static bool is_other_write(const struct interval *write, void *loop)
{
    return write->use->owner != loop && write->use->owner->is_known;
}

static bool is_written_from(struct function_analysis *state, struct value *const *values, uint32_t count,
                            struct op_info *loop)
{
    const struct loop_info *outer_loop = find_outermost_loop_after(loop->block_info->loop, 0);
    struct interval_buffer buffer;
    for (uint32_t i = 0; i < count; i++) {
        struct tensor_info *tensor = tensor_lookup(state, values[i]);
        if (tensor &&
            interval_tree_find(
                alias_class_get_temporary_intervals(state, alias_class_get(state, tensor), &buffer)->writes,
                outer_loop ? outer_loop->begin : loop->begin, UINT32_MAX, is_other_write, loop))
            return true;
    }
    return false;
}

/* Whether no op in or after `loop` writes a carried tensor. Carried buffers may then be read-only or
 * duplicated. */
static bool is_read_only_loop(struct function_analysis *state, struct op_info *loop)
{
    const struct op *op = loop->op;
    for (uint32_t i = 0; i < op->region_count; i++) {
        const struct block *entry = op->regions[i].first;
        if (entry && is_written_from(state, entry->arguments, entry->argument_count, loop))
            return false;
    }
    return !is_written_from(state, op->results, op->result_count, loop);
}

/* ---- Protective copies */

/* How the iter_args and the terminator use one alias class of the loop body. */
struct class_usage {
    uint32_t argument_count; /* how many iter_args the class contains */
    uint32_t iter_arg_index; /* of one of those */
    bool is_yielded;         /* a yielded operand of the class is in place */
};

/* The buffers that one terminator passes to the next iteration, or to the results. */
struct ownership_transfer {
    struct function_analysis *state;
    const struct op_info *terminator;
    struct op_info *loop;
    bool is_read_only_loop, carries_layout;
    struct map class_usages;            /* by class leader */
    struct tensor_info *permuted_class; /* a member of the class of the buffers that move between iter_args */
    bool has_duplicate_yield;           /* one buffer is yielded at several indices */
    tensor_index read_only;             /* a read-only tensor that is yielded without a copy */
};

static struct class_usage *get_class_usage(struct ownership_transfer *transfer, struct tensor_info *tensor)
{
    tensor_index leader = alias_class_get_leader(transfer->state, tensor);
    struct class_usage *usage = map_get(&transfer->class_usages, leader);
    if (!usage) {
        usage = ARENA_NEW(transfer->state->arena, struct class_usage);
        map_put(transfer->state->arena, &transfer->class_usages, leader, usage);
    }
    return usage;
}

/* Whether a result that receives the iter_arg of its own index is known to alias the init operand at that
 * index. */
static bool result_aliases_init(const struct tensor_use *yielded, const struct iter_arg *iter_arg)
{
    return !is_condition(yielded->owner) || (iter_arg->init_use && iter_arg->init_use->target);
}

static bool is_equivalent_yield(const struct function_analysis *state, const struct tensor_use *yielded,
                                const struct iter_arg *iter_arg)
{
    return yields_own_argument(state, yielded, iter_arg) && result_aliases_init(yielded, iter_arg);
}

/* Whether the loop may carry a buffer that is not contiguous: an argument, a view or an unknown op's result.
 */
static bool carries_layout(struct function_analysis *state, const struct op_info *loop)
{
    for (uint32_t i = 0; i < loop->op->result_count; i++) {
        const struct tensor_info *result = tensor_lookup(state, loop->op->results[i]);
        if (result && result->extent)
            return true;
    }
    FOR_EACH_TENSOR_USE (use, loop)
        if (!use->is_out_of_place &&
            (use_get_tensor(state, use)->extent || (use_get_class(state, use)->flags & CLASS_ARGUMENT)))
            return true;
    return false;
}

/* MLIR copies an operand of scf.condition unless its index keeps one buffer in every iteration. That
 * determines the layout of a returned result, and function signatures must match MLIR's. */
static bool needs_identity_layout(const struct ownership_transfer *transfer, const struct iter_arg *iter_arg)
{
    return transfer->carries_layout && is_condition(transfer->terminator) && iter_arg->result &&
           !iter_arg->result->equivalent_use &&
           (alias_class_get(transfer->state, iter_arg->result)->flags & CLASS_RETURNED);
}

/* Whether the program can observe which buffer the first iteration writes. */
static bool is_init_observable(struct function_analysis *state, const struct iter_arg *iter_arg)
{
    const struct alias_class *class = use_get_class(state, iter_arg->init_use);
    if (((class->flags | alias_class_get(state, iter_arg->argument)->flags) & CLASS_HAS_REQUIRED_WRITE) ||
        state->memory_backed_tensors.count > MAX_PRIVATE_USE_COUNT)
        return true;
    for (uint32_t i = 0; i < state->memory_backed_tensors.count; i++) {
        struct tensor_info *backed = state->memory_backed_tensors.items[i].tensor;
        if (backed->class == class && !op_is_donated_memory(backed->value->op))
            return true;
    }
    return false;
}

/* One copy before the loop replaces one in each iteration. */
static bool try_copy_init(struct function_analysis *state, const struct iter_arg *iter_arg)
{
    if (!state->analysis->options.copies_rotating_inits || is_init_observable(state, iter_arg))
        return false;
    struct out_of_place_reason reason = {
        .kind = CAUSE_LOOP_YIELD, .definition = iter_arg->init_use->tensor, .write = iter_arg->init_use};
    use_set_out_of_place(state, iter_arg->init_use, &reason);
    return true;
}

/* Whether the buffer of `iter_arg` moves in a cycle whose length divides the trip count, and so ends in its
 * own result. */
static bool returns_to_own_index(const struct ownership_transfer *transfer, const struct iter_arg *iter_arg)
{
    const struct op *loop = transfer->loop->op;
    int64_t trip_count =
        op_is_for_like(loop) && loop->def->get_trip_count ? loop->def->get_trip_count(loop) : DYNAMIC;
    const struct value *current = iter_arg->argument->value;
    for (uint32_t length = 1; trip_count != DYNAMIC && length <= MAX_ROTATION_LENGTH; length++) {
        uint32_t index = current->index - loop_get_tied_iter_arg(loop, 0)->index;
        const struct tensor_use *yielded = op_info_get_use(transfer->terminator, index);
        current = get_equivalent_tensor(transfer->state, yielded)->value;
        if (yielded->is_out_of_place || current->block != op_get_body(loop))
            return false;
        if (current == iter_arg->argument->value)
            return trip_count % length == 0;
    }
    return false;
}

static bool try_permute_buffer(struct ownership_transfer *transfer, const struct iter_arg *from,
                               const struct iter_arg *to)
{
    /* The accesses to memory were ordered on the assumption that each result has the memory of its own init.
     */
    bool is_periodic = returns_to_own_index(transfer, from);
    if (from->init_use && !is_private_buffer(transfer->state, from->init_use, is_periodic) &&
        !try_copy_init(transfer->state, from))
        return false;
    if (is_periodic)
        return true;
    merge_iter_arg(transfer->state, from, &transfer->permuted_class);
    merge_iter_arg(transfer->state, to, &transfer->permuted_class);
    return true;
}

static bool try_yield_in_place(struct ownership_transfer *transfer, const struct tensor_use *yielded,
                               const struct iter_arg *iter_arg)
{
    struct tensor_info *tensor = use_get_tensor(transfer->state, yielded);
    const struct alias_class *class = alias_class_get(transfer->state, tensor);
    struct class_usage *usage = get_class_usage(transfer, tensor);
    if ((usage->argument_count || tensor->extent) && needs_identity_layout(transfer, iter_arg))
        return false;
    if (is_equivalent_yield(transfer->state, yielded, iter_arg))
        return true;
    if (class->first_definition_point < transfer->loop->begin || usage->argument_count > 1 ||
        (class->flags & (CLASS_FROM_GLOBAL | CLASS_FROM_BUFFER | CLASS_FROM_LOCAL_BUFFER | CLASS_ESCAPES)) ||
        ((usage->is_yielded || class->read_only) && !transfer->is_read_only_loop))
        return false;
    tensor_index read_only = class->read_only; /* a permutation merges classes */
    if (usage->argument_count) {
        struct iter_arg from = get_iter_arg_at(transfer->state, yielded->owner, usage->iter_arg_index);
        bool moves = from.argument != iter_arg->argument || !result_aliases_init(yielded, iter_arg);
        if (moves && !try_permute_buffer(transfer, &from, iter_arg))
            return false;
    }
    transfer->has_duplicate_yield |= usage->is_yielded;
    transfer->read_only = read_only ? read_only : transfer->read_only;
    usage->is_yielded = true;
    return true;
}

/* Records for callers and outer loops that the results of a read-only loop may alias each other or be
 * read-only. */
static void update_result_classes(struct ownership_transfer *transfer)
{
    const struct op *op = transfer->loop->op;
    for (uint32_t i = 0; i < op->result_count; i++) {
        struct tensor_info *result = tensor_lookup(transfer->state, op->results[i]);
        if (result && transfer->has_duplicate_yield)
            merge_iter_arg(transfer->state, &(struct iter_arg){.result = result}, &transfer->permuted_class);
        if (result && transfer->read_only && !result->equivalent_use) {
            struct alias_class *class = alias_class_get(transfer->state, result);
            class->read_only = transfer->read_only;
            class->flags |= CLASS_CONSTANT;
        }
    }
}

static void add_yield_copies(struct ownership_transfer *transfer)
{
    struct function_analysis *state = transfer->state;
    const struct op_info *terminator = transfer->terminator;
    for (uint32_t i = 0; i < get_iter_arg_count(terminator); i++) {
        struct tensor_info *argument = get_iter_arg_at(state, terminator, i).argument;
        if (argument) {
            struct class_usage *usage = get_class_usage(transfer, argument);
            usage->argument_count++;
            usage->iter_arg_index = i;
        }
    }
    FOR_EACH_TENSOR_USE (use, terminator) {
        struct iter_arg iter_arg = loops_get_iter_arg(state, use);
        if (is_equivalent_yield(state, use, &iter_arg))
            get_class_usage(transfer, use_get_tensor(state, use))->is_yielded = true;
    }
    FOR_EACH_TENSOR_USE (use, terminator) {
        struct iter_arg iter_arg = loops_get_iter_arg(state, use);
        if (!try_yield_in_place(transfer, use, &iter_arg))
            VEC_PUSH(state->arena, &state->protective_copies,
                     (struct protective_copy){
                         .use = use, .reason = {.kind = CAUSE_LOOP_YIELD, .definition = use->tensor}});
    }
    update_result_classes(transfer);
}

static bool has_only_equivalent_yields(const struct function_analysis *state,
                                       const struct op_info *terminator)
{
    FOR_EACH_TENSOR_USE (use, terminator) {
        struct iter_arg iter_arg = loops_get_iter_arg(state, use);
        if (!is_equivalent_yield(state, use, &iter_arg) || !iter_arg.result ||
            !iter_arg.result->equivalent_use)
            return false;
    }
    return true;
}

void loops_add_protective_copies(struct function_analysis *state)
{
    for (uint32_t i = 0; i < state->returns.count; i++)
        FOR_EACH_TENSOR_USE (use, state->returns.items[i])
            use_get_class(state, use)->flags |= CLASS_RETURNED;
    for (uint32_t i = 0; i < state->loop_terminators.count; i++) {
        const struct op_info *info = state->loop_terminators.items[i];
        struct op_info *loop = info->block_info->parent;
        if (!has_only_equivalent_yields(state, info))
            add_yield_copies(&(struct ownership_transfer){.state = state,
                                                          .terminator = info,
                                                          .loop = loop,
                                                          .is_read_only_loop = is_read_only_loop(state, loop),
                                                          .carries_layout = carries_layout(state, loop)});
    }
}
