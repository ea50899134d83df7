/* bufd-choose-destinations: an op that overwrites its destination without reading it can use any tensor of
 * that shape. In order of preference, this pass selects the enclosing loop's iter_arg, a destination or an
 * element-wise input whose last use is the op, or a new tensor.
 *
 * A view root is a tensor that is not a view; it represents all of its views. The liveness computed here is a
 * heuristic: if an overwrite conflicts, the in-place analysis gives it a new buffer without a copy. */
#include "core/analysis/sizes/sizes.h"
#include "core/ir/buffer_model.h"
#include "core/ir/region_branch.h"
#include "core/ir/signature_changes.h"
#include "core/ir/symbols.h"
#include "core/passes/tensor/tensor_passes.h"
#include "core/passes/utils/aliasing_operand.h"

enum buffer_kind {
    BUFFER_KIND_OTHER,
    BUFFER_KIND_LOCAL,    /* a whole buffer that the function allocates */
    BUFFER_KIND_ARGUMENT, /* an argument of a public function: returning it requires a copy */
    BUFFER_KIND_READ_ONLY,
};

struct tensor_info {
    struct value *view_root;            /* null if the tensor is itself a view root */
    struct value *yielded_to;           /* the iter_arg to which its alias chain is yielded */
    struct value *base_argument;        /* the block argument in whose buffer it is computed */
    struct value *last_tensor;          /* of a block argument: the last tensor computed in its buffer */
    const struct operand *yielding_use; /* of a block argument: by the terminator of its block */
    struct op *last_user;               /* of a view root: the op of its block that contains the last use */
    unsigned buffer_kind : 2;           /* of a view root: an enum buffer_kind */
    bool in_slice : 1;                  /* it is a slice of its view root */
    bool escapes : 1;                   /* of a view root: it has aliases that this pass does not track */
    bool outlives_block : 1;
    bool consumed : 1; /* of a view root: a later tensor reuses its buffer */
    bool pinned : 1;   /* its alias chain starts in the slice or iter_arg that receives it */
    bool returned : 1;
};

struct destination_options {
    bool donates_arguments;
};

struct destination_state {
    struct job *job;
    const struct destination_options *options;
    struct dependences *dependences;
    struct size_analysis *sizes;
    struct alias_chains chains;
    struct tensor_info *tensors; /* by value id */
};

static struct tensor_info *get_info(const struct destination_state *state, const struct value *value)
{
    return &state->tensors[value->id];
}

static struct value *get_view_root(const struct destination_state *state, struct value *value)
{
    struct value *view_root = get_info(state, value)->view_root;
    return view_root ? view_root : value;
}

/* ---- Uses */

static bool creates_untracked_aliases(const struct destination_state *state, const struct op *op)
{
    if (!op->def->buffer && !op_has_trait(op, OP_TERMINATOR))
        return true;
    if (op->def->buffer && op->def->buffer->binding == BINDING_TO_BUFFER)
        return true;
    for (uint32_t i = 0; i < op->result_count; i++)
        if (type_is_tensor(op->results[i]->type) &&
            chain_get_aliasing_operand(&state->chains, op->results[i]).kind == ALIASING_UNKNOWN)
            return true;
    return false;
}

static void record_uses(struct destination_state *state, struct op *op)
{
    bool has_untracked = creates_untracked_aliases(state, op);
    for (uint32_t i = 0; !op_has_trait(op, OP_QUERY) && i < op->operand_count; i++) {
        if (!type_is_tensor(op_get_operand(op, i)->type))
            continue;
        const struct value *view_root = get_view_root(state, op_get_operand(op, i));
        struct tensor_info *info = get_info(state, view_root);
        struct op *user = op_find_ancestor_in_block(op, value_get_block(view_root));
        info->outlives_block |= !user;
        info->escapes |= has_untracked || (op_has_trait(op, OP_TERMINATOR) && user != op);
        if (user)
            info->last_user = user;
    }
    for (uint32_t i = 0; i < op->result_count; i++) {
        struct aliasing_operand aliasing = chain_get_aliasing_operand(&state->chains, op->results[i]);
        if (!aliasing_is_view(aliasing))
            continue;
        struct tensor_info *info = get_info(state, op->results[i]);
        info->view_root = get_view_root(state, aliasing.source->value);
        info->in_slice = aliasing.kind == ALIASING_SLICE || get_info(state, aliasing.source->value)->in_slice;
    }
}

/* ---- Ends of alias chains */

static void mark_pinned(struct destination_state *state, const struct value *tensor)
{
    for (struct aliasing_operand aliasing; !get_info(state, tensor)->pinned;
         tensor = aliasing.source->value) {
        get_info(state, tensor)->pinned = true;
        aliasing = chain_get_aliasing_operand(&state->chains, tensor);
        if (!aliasing.source || aliasing.kind == ALIASING_SLICE)
            return;
    }
}

static void mark_returned(struct destination_state *state, const struct value *tensor)
{
    for (struct aliasing_operand aliasing; !get_info(state, tensor)->returned;
         tensor = aliasing.source->value) {
        get_info(state, tensor)->returned = true;
        aliasing = chain_get_aliasing_operand(&state->chains, tensor);
        /* A returned slice is not changed, because its layout is part of the function's signature. */
        if (!aliasing.source || aliasing.kind == ALIASING_OVERWRITE || aliasing.kind == ALIASING_SLICE)
            return;
    }
}

static void mark_yielded(struct destination_state *state, const struct value *tensor, struct value *iter_arg)
{
    while (value_get_block(tensor) == iter_arg->block && tensor->type == iter_arg->type &&
           !get_info(state, tensor)->yielded_to) {
        get_info(state, tensor)->yielded_to = iter_arg;
        struct aliasing_operand aliasing = chain_get_aliasing_operand(&state->chains, tensor);
        if (aliasing.kind != ALIASING_UPDATE)
            return;
        tensor = aliasing.source->value;
    }
}

/* The argument of the yielding block that receives the buffer of `yielded` in the next iteration, or null. */
static struct value *get_next_iter_arg(const struct destination_state *state, const struct operand *yielded)
{
    const struct op *loop = op_get_parent(yielded->op);
    const struct block *body = yielded->op->block;
    uint32_t index = operand_get_index(yielded);
    if (!op_is_loop_like(loop) || index >= loop->result_count || body->previous)
        return nullptr;
    if (op_is_for_like(loop))
        return loop_get_tied_iter_arg(loop, index);
    const struct block *before = op_get_body(loop);
    bool is_forwarded =
        body != before && !before->next && index < before->argument_count &&
        chain_get_start(&state->chains, op_get_operand(before->last, index + 1)) == before->arguments[index];
    return is_forwarded ? body->arguments[index] : nullptr;
}

/* If the body yields `iter_arg` itself at another index, its buffer stays live. The buffers then rotate, and
 * the one that becomes free is at the end of that sequence. */
static struct value *find_free_iter_arg(const struct destination_state *state, struct value *iter_arg)
{
    constexpr uint32_t MAX_ROTATION_LENGTH = 64;
    struct value *current = iter_arg;
    for (uint32_t length = 0; length < MAX_ROTATION_LENGTH && current && current->type == iter_arg->type;
         length++) {
        const struct operand *yielded = get_info(state, current)->yielding_use;
        if (!yielded)
            return current;
        current = get_next_iter_arg(state, yielded);
    }
    return iter_arg;
}

static void record_terminator_operand(struct destination_state *state, const struct operand *operand)
{
    const struct op *op = operand->op;
    const struct value *start = chain_get_start(&state->chains, operand->value);
    if (op_has_trait(op, OP_RETURN)) {
        mark_returned(state, operand->value);
    } else if (!start->op && !op_has_trait(block_get_parent_op(start->block), OP_FUNCTION)) {
        mark_pinned(state, operand->value);
    } else if (get_next_iter_arg(state, operand)) {
        mark_yielded(state, operand->value, find_free_iter_arg(state, get_next_iter_arg(state, operand)));
    }
}

static void record_chain_ends(struct destination_state *state, const struct op *op)
{
    const struct buffer_model *model = op->def->buffer;
    if (op_has_trait(op, OP_TERMINATOR)) {
        for (uint32_t i = 0; i < op->operand_count; i++)
            if (op_get_operand(op, i)->block == op->block)
                get_info(state, op_get_operand(op, i))->yielding_use = &op->operands[i];
        for (uint32_t i = 0; i < op->operand_count; i++)
            if (type_is_tensor(op_get_operand(op, i)->type))
                record_terminator_operand(state, &op->operands[i]);
    } else if (model && (model->subset == SUBSET_INSERT || model->subset == SUBSET_INSERT_WHOLE)) {
        struct value *source = op_get_operand(op, op_get_operand_group(op, model->subset_source).first);
        struct value *destination =
            op_get_operand(op, op_get_operand_group(op, model->subset_destination).first);
        if (type_is_tensor(source->type) && chain_starts_in_destination(&state->chains, source, destination))
            mark_pinned(state, source);
    }
}

/* ---- Selection of destinations */

enum liveness { LIVENESS_LAST_USE, LIVENESS_LIVE, LIVENESS_UNKNOWN };

static enum buffer_kind get_buffer_kind(const struct destination_state *state, const struct value *view_root)
{
    if (view_root->op)
        return get_info(state, view_root)->buffer_kind;
    const struct op *owner = block_get_parent_op(view_root->block);
    if (is_read_only_tensor(view_root))
        return BUFFER_KIND_READ_ONLY;
    if (!op_has_trait(owner, OP_FUNCTION) || view_root->block != op_get_body(owner) ||
        !symbol_is_public(owner))
        return BUFFER_KIND_OTHER;
    bool is_donated = state->options->donates_arguments &&
                      function_get_argument_attr(owner, view_root->index, ALIASING_OUTPUT_ATTR);
    return is_donated ? BUFFER_KIND_OTHER : BUFFER_KIND_ARGUMENT;
}

/* Whether the current contents of `tensor` are still live after `op`. */
static enum liveness get_liveness_after(const struct destination_state *state, struct value *tensor,
                                        const struct op *op)
{
    const struct value *view_root = get_view_root(state, tensor);
    const struct tensor_info *info = get_info(state, view_root);
    const struct block *block = value_get_block(view_root);
    if (get_buffer_kind(state, view_root) == BUFFER_KIND_READ_ONLY || (info->pinned && view_root->op))
        return LIVENESS_LIVE;
    const struct op *user = op;
    for (; user->block->region != block->region; user = op_get_parent(user))
        if (!op_has_exclusive_regions(op_get_parent(user)))
            return LIVENESS_LIVE;
    if (user->block != block)
        return LIVENESS_UNKNOWN;
    if (info->last_user != user || info->outlives_block)
        return LIVENESS_LIVE;
    return user == op && !info->escapes ? LIVENESS_LAST_USE : LIVENESS_UNKNOWN;
}

static bool is_reusable(const struct destination_state *state, struct value *tensor)
{
    const struct tensor_info *view_root = get_info(state, get_view_root(state, tensor));
    return !view_root->consumed && !view_root->escapes && !view_root->outlives_block &&
           !storage_is_pinned(&state->dependences->storage, tensor);
}

/* The op of `init` reads `tensor`, and each input with the same view root is `tensor` itself, read
 * element-wise. */
static bool reads_elementwise(const struct destination_state *state, const struct operand *init,
                              struct value *tensor)
{
    const struct op *op = init->op;
    bool reads = false;
    for (uint32_t i = 0; i < get_input_limit(op); i++) {
        struct value *input = op_get_operand(op, i);
        if (&op->operands[i] == init || input->id >= state->chains.value_count ||
            get_view_root(state, input) != get_view_root(state, tensor))
            continue;
        if (input != tensor || !try_make_elementwise(state->job, &op->operands[i], init))
            return false;
        reads = true;
    }
    return reads;
}

/* The tensor through which the op of `init` can write the buffer of `iter_arg`, or null if that buffer is
 * still live. */
static struct value *find_iter_arg_destination(const struct destination_state *state,
                                               const struct operand *init, struct value *iter_arg)
{
    struct value *current_tensor =
        get_info(state, iter_arg)->last_tensor ? get_info(state, iter_arg)->last_tensor : iter_arg;
    const struct op *last = get_info(state, current_tensor)->last_user;
    if (current_tensor->op == init->op || !is_reusable(state, current_tensor) ||
        current_tensor->type != iter_arg->type)
        return nullptr;
    if (last == init->op)
        return reads_elementwise(state, init, current_tensor) ? current_tensor : nullptr;
    bool is_dead = !last || (!last->erased && op_is_before(last, init->op));
    return is_dead && size_have_equal_shapes(state->sizes, current_tensor, init->value) ? current_tensor
                                                                                        : nullptr;
}

static struct value *find_last_use_input(const struct destination_state *state, const struct operand *init)
{
    constexpr uint32_t MAX_INPUT_COUNT = 16;
    const struct op *op = init->op;
    for (uint32_t i = 0; i < get_input_limit(op) && i < MAX_INPUT_COUNT; i++) {
        struct value *input = op_get_operand(op, i);
        if (&op->operands[i] != init && input->type == init->value->type &&
            input->id < state->chains.value_count && !get_info(state, input)->in_slice &&
            is_reusable(state, input) &&
            get_buffer_kind(state, get_view_root(state, input)) == BUFFER_KIND_LOCAL &&
            get_liveness_after(state, input, op) == LIVENESS_LAST_USE &&
            reads_elementwise(state, init, input))
            return input;
    }
    return nullptr;
}

/* Whether the current destination, `init`, is already the best one for `result`. */
static bool is_best_destination(const struct destination_state *state, const struct operand *init,
                                const struct value *result)
{
    const struct value *view_root = get_view_root(state, init->value);
    if (op_is_empty_tensor(view_root->op))
        return false;
    return get_liveness_after(state, init->value, init->op) != LIVENESS_LIVE &&
           !(get_info(state, result)->returned && get_buffer_kind(state, view_root) == BUFFER_KIND_ARGUMENT);
}

/* Records that `result` is computed in the buffer of `source`, and returns that buffer's kind. */
static enum buffer_kind record_buffer_reuse(struct destination_state *state, const struct operand *source,
                                            struct value *result)
{
    if (get_liveness_after(state, source->value, source->op) == LIVENESS_LIVE)
        return BUFFER_KIND_LOCAL;
    struct value *view_root = get_view_root(state, source->value);
    struct value *base_argument = view_root->op ? get_info(state, view_root)->base_argument : view_root;
    if (base_argument && !get_info(state, source->value)->in_slice &&
        base_argument->block == result->op->block) {
        get_info(state, result)->base_argument = base_argument;
        get_info(state, base_argument)->last_tensor = result;
    }
    enum buffer_kind kind = get_buffer_kind(state, view_root);
    get_info(state, view_root)->consumed = true;
    return kind == BUFFER_KIND_LOCAL && get_info(state, source->value)->in_slice ? BUFFER_KIND_OTHER : kind;
}

static enum buffer_kind choose_destination(struct destination_state *state, struct operand *init,
                                           struct value *result)
{
    struct job *job = state->job;
    struct value *iter_arg = get_info(state, result)->yielded_to;
    iter_arg = iter_arg && storage_can_share(&state->dependences->storage, result, iter_arg)
                   ? find_iter_arg_destination(state, init, iter_arg)
                   : nullptr;
    if (iter_arg) {
        get_info(state, iter_arg)->consumed = true;
        operand_set_and_erase_dead(state->dependences, init, iter_arg);
        return BUFFER_KIND_OTHER;
    }
    if (!is_plain_tensor(result->type) || is_best_destination(state, init, result))
        return record_buffer_reuse(state, init, result);
    struct value *input = find_last_use_input(state, init);
    if (input) {
        operand_set_and_erase_dead(state->dependences, init, input);
        return record_buffer_reuse(state, init, result);
    }
    if (!op_is_empty_tensor(get_view_root(state, init->value)->op)) {
        struct builder builder = builder_create_before_op_or_wrapper(job, init->op);
        struct value *empty = build_empty_like(&builder, init->value, init->op);
        value_inherit_name(empty, result);
        operand_set_and_erase_dead(state->dependences, init, empty);
    }
    return BUFFER_KIND_LOCAL;
}

static bool must_keep_destination(const struct destination_state *state, const struct value *destination,
                                  const struct value *result)
{
    const struct tensor_storage *storage = &state->dependences->storage;
    if (get_info(state, result)->pinned)
        return true;
    return op_is_empty_tensor(destination->op) ? !storage_can_reallocate(storage, destination)
                                               : storage_is_pinned(storage, result);
}

static enum buffer_kind assign_buffer(struct destination_state *state, struct value *result)
{
    struct aliasing_operand aliasing = chain_get_aliasing_operand(&state->chains, result);
    if (aliasing_is_write(aliasing) && must_keep_destination(state, aliasing.source->value, result)) {
        get_info(state, get_view_root(state, aliasing.source->value))->consumed = true;
        return BUFFER_KIND_OTHER;
    }
    switch (aliasing.kind) {
    case ALIASING_NEW:
        return BUFFER_KIND_LOCAL;
    case ALIASING_READ_ONLY:
        return BUFFER_KIND_READ_ONLY;
    case ALIASING_OVERWRITE:
        return choose_destination(state, aliasing.source, result);
    case ALIASING_UPDATE:
        return record_buffer_reuse(state, aliasing.source, result);
    default:
        return BUFFER_KIND_OTHER;
    }
}

static bool choose_destinations(struct job *job, struct op *root, const void *options)
{
    struct dependences dependences = dependence_analyze(job, root);
    struct destination_state state = {.job = job,
                                      .options = options,
                                      .dependences = &dependences,
                                      .sizes = analysis_get_sizes(job, root),
                                      .chains = alias_chains_build(job, root)};
    state.tensors = ARENA_ARRAY(&job->scratch, struct tensor_info, state.chains.value_count);
    op_vec ops = state.chains.ops;
    for (uint32_t i = 0; i < ops.count; i++) {
        record_uses(&state, VEC_FORWARD(&ops, i));
        record_chain_ends(&state, ops.items[i]);
    }
    for (uint32_t i = 0; i < ops.count; i++) {
        const struct op *op = VEC_FORWARD(&ops, i);
        struct arena_mark mark = arena_get_mark(&job->scratch);
        for (uint32_t r = 0; !op->erased && r < op->result_count; r++)
            if (type_is_tensor(op->results[r]->type))
                get_info(&state, op->results[r])->buffer_kind = assign_buffer(&state, op->results[r]);
        arena_release(&job->scratch, mark);
        job_poll(job);
    }
    return true;
}

static const struct pass_option option_table[] = {
    {.name = "donate-arguments",
     .kind = OPTION_BOOL,
     .offset = offsetof(struct destination_options, donates_arguments),
     .help = "A result may stay in the argument that names it with " ALIASING_OUTPUT_ATTR},
    {},
};

const struct pass_def choose_destinations_pass = {
    .name = "bufd-choose-destinations",
    .summary = "Write each element-wise result into an input at its last use, or into a loop's iter_arg",
    .options = option_table,
    .options_size = sizeof(struct destination_options),
    .run = choose_destinations,
};
