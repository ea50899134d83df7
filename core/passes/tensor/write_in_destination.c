/* bufd-write-in-destination: makes the producer of an inserted or materialized tensor write directly into the
 * destination. If the destination is still live, the in-place analysis puts the write out of place, and the
 * copy remains. */
#include "core/analysis/overlap.h"
#include "core/dialects/bufferization/bufferization.h"
#include "core/dialects/tensor/tensor.h"
#include "core/dialects/utils/rules.h"
#include "core/ir/buffer_roots.h"
#include "core/ir/region_branch.h"
#include "core/passes/tensor/destination_layouts.h"
#include "core/passes/tensor/producer_paths.h"
#include "core/passes/tensor/tensor_passes.h"
#include "core/passes/tensor/tile_extractions.h"
#include "core/passes/utils/motion.h"

constexpr uint32_t MAX_USE_COUNT = 64;

struct insertion_state {
    struct job *job;
    struct dependences *dependences;
    struct dependences *memref_dependences; /* without the accesses to tensors */
    struct alias_chains chains;
    struct layout_predictor layouts;
    bool *visited; /* by value id */
};

static bool is_materialization(const struct op *op)
{
    return op_is(op, &bufferization_materialize_in_destination_op);
}

static bool is_after(const struct op *op, const struct op *anchor)
{
    return op && op->block == anchor->block && op_is_before(anchor, op);
}

/* ---- Legality */

/* The to_tensor that defines `destination` does not count if `end` materializes into its memref. */
static bool accesses_memref_between(const struct insertion_state *state, const struct op *anchor,
                                    const struct op *end, const struct value *destination)
{
    const struct op *conversion = destination->op;
    if (!is_materialization(end) || end->result_count || !is_after(conversion, anchor))
        return dependence_may_access_memory(state->memref_dependences, anchor, end);
    return dependence_may_access_memory(state->memref_dependences, anchor, conversion) ||
           dependence_may_access_memory(state->memref_dependences, conversion->next, end);
}

/* Whether `destination` may be written from `anchor` on, instead of by `insert`. */
static bool can_write_early(const struct insertion_state *state, const struct op *insert,
                            const struct value *destination, const struct op *anchor)
{
    const struct op *end = op_find_ancestor_in_block(insert, anchor->block);
    unsigned constraints =
        storage_get_constraints(&state->dependences->storage, destination) & STORAGE_PINNED;
    bool is_in_bounds = insert->def->is_speculatable && insert->def->is_speculatable(insert);
    if (is_materialization(insert)) {
        constraints &= ~(unsigned)STORAGE_FIXED_DESTINATION;
        is_in_bounds = type_has_static_shape(destination->type);
    }
    /* A dynamic size or offset may be valid only if the insertion is reached. */
    if (!end ||
        ((constraints || !is_in_bounds) && !dependence_always_reaches(state->dependences, anchor, end)))
        return false;
    /* The in-place analysis orders the write among the accesses to tensors, but not among those to memrefs.
     */
    return !constraints ||
           (constraints == STORAGE_WRITABLE_MEMORY && value_has_one_use(op_get_operand(insert, 0)) &&
            !accesses_memref_between(state, anchor, end, destination));
}

/* Returns the op in the block of the source before which the destination must be available. Returns null if a
 * branch has no path, or if a reshape would copy. `slice_insertion` is null for a whole destination. */
static struct op *find_anchor(const struct insertion_state *state, struct producer_search *search,
                              struct value *destination, const struct op *slice_insertion)
{
    if (!find_producer_paths(search))
        return nullptr;
    for (uint32_t i = 0; i < search->paths.count; i++)
        if (!layout_can_invert_reshapes(&state->layouts, search->paths.items[i].reshapes, destination,
                                        slice_insertion))
            return nullptr;
    return op_find_ancestor_in_block(path_get_first_op(&search->paths.items[0]),
                                     value_get_block(search->source->value));
}

static struct producer_search create_search(const struct insertion_state *state, struct operand *source,
                                            struct value *whole_destination, bool crosses_elementwise)
{
    return (struct producer_search){.dependences = state->dependences,
                                    .chains = &state->chains,
                                    .source = source,
                                    .whole_destination = whole_destination,
                                    .crosses_elementwise = crosses_elementwise};
}

/* ---- Rewriting */

/* Branches share the inverse of a reshape that follows them, so that they yield the same view. */
static void start_paths_in(const struct insertion_state *state, const struct producer_search *search,
                           struct builder *builder, struct value *destination)
{
    struct map inverses = {}; /* by the id of the reshape */
    for (uint32_t p = 0; p < search->paths.count; p++) {
        const struct producer_path *path = &search->paths.items[p];
        struct value *view = destination;
        for (uint32_t i = 0; i < path->reshapes.count; i++) {
            const struct op *reshape = path->reshapes.items[i];
            struct value *inverse = map_get(&inverses, reshape->id);
            view = inverse ? inverse : build_inverse_reshape(builder, reshape, view);
            map_put(&state->job->scratch, &inverses, reshape->id, view);
        }
        if (view != search->whole_destination)
            value_inherit_name(view, path->root->value);
        if (path->extraction)
            operand_set(&path->extraction->operands[0], view);
        operand_set_and_erase_dead(state->dependences, path->root, view);
        for (uint32_t i = 0; i < path->inputs.count; i++) {
            const struct operand *input = path->inputs.items[i];
            assert(input && input->op->result_count == 1);
            operand_set_and_erase_dead(
                state->dependences, chain_get_aliasing_operand(&state->chains, input->op->results[0]).source,
                input->value);
        }
    }
}

/* bufd-choose-destinations does not write to a pinned iter_arg, so the loops on the paths get that here. */
static void redirect_loop_bodies(const struct insertion_state *state, const struct producer_search *outer)
{
    for (uint32_t p = 0; p < outer->paths.count; p++) {
        value_vec results = outer->paths.items[p].loop_results;
        for (uint32_t i = 0; i < results.count; i++) {
            const struct value *result = results.items[i];
            if (op_get_body(result->op)->next)
                continue;
            struct operand *yielded = loop_get_tied_yield(result->op, result->index);
            struct value *iter_arg = loop_get_tied_iter_arg(result->op, result->index);
            if (!value_has_one_use(yielded->value) ||
                chain_get_start(&state->chains, yielded->value) == iter_arg)
                continue;
            struct producer_search search = create_search(state, yielded, iter_arg, true);
            struct op *anchor = find_anchor(state, &search, iter_arg, nullptr);
            if (!anchor)
                continue;
            struct builder builder = builder_create_before(state->job, anchor);
            start_paths_in(state, &search, &builder, iter_arg);
            redirect_loop_bodies(state, &search);
        }
    }
}

/* ---- Whole destinations */

/* Whether `op` makes a tensor through which `materialization` may write. Memory is donated only up to the one
 * materialization that is marked. */
static bool is_conversion_for(const struct op *op, const struct op *materialization)
{
    return op_is(op, &bufferization_to_tensor_op) && op_get_attr(op, "restrict") &&
           op_get_attr(op, "writable") && op->block == materialization->block &&
           op_is_before(op, materialization) &&
           (!op_is_donated_memory(op) || op_get_attr(materialization, DONATED_MEMORY_ATTR));
}

/* The tensor whose elements `insert` all replaces, or null. */
static struct value *find_whole_destination(struct job *job, const struct op *insert)
{
    struct value *destination = op_get_operand(insert, 1);
    if (type_is_memref(destination->type)) {
        uint32_t use_count = 0;
        for (const struct operand *use = destination->first_use; use && ++use_count <= MAX_USE_COUNT;
             use = use->next_use)
            if (is_conversion_for(use->op, insert))
                return use->op->results[0];
        return nullptr;
    }
    if (is_materialization(insert))
        return destination;
    struct slice slice = op_get_slice(job, insert);
    return insert->result_count && slice_is_whole(job, &slice, destination) ? destination : nullptr;
}

/* No memref is accessed between `anchor` and a materialization into memory, so its to_tensor may move up. */
static bool hoist_whole_destination(const struct insertion_state *state, const struct op *insert,
                                    const struct value *destination, struct op *anchor)
{
    struct motion motion = {.dependences = state->dependences, .anchor = anchor};
    bool is_late_conversion = !insert->result_count && is_after(destination->op, anchor);
    struct op *root = is_late_conversion ? buffer_find_view_root(op_get_operand(insert, 1))->op : nullptr;
    if (is_after(root, anchor) && buffer_is_allocation(root->results[0]) && !root->operand_count &&
        dependence_can_move_before(state->dependences, root, anchor))
        dependence_move_before(state->dependences, root, anchor);
    if (!motion_add_value(&motion, is_late_conversion ? op_get_operand(insert, 1) : destination))
        return false;
    motion_apply(&motion);
    if (is_late_conversion)
        dependence_move_before(state->dependences, destination->op, anchor);
    return true;
}

static bool try_redirect_to_whole(const struct insertion_state *state, struct op *insert)
{
    struct value *source = op_get_operand(insert, 0),
                 *destination = find_whole_destination(state->job, insert);
    if (!destination || destination->type != source->type || is_read_only_tensor(destination) ||
        chain_get_start(&state->chains, source) == destination)
        return false;
    bool is_pinned = storage_is_pinned(&state->dependences->storage, destination);
    if (is_materialization(insert) ? !has_only_read_uses(&state->chains, source, insert) : is_pinned)
        return false;
    struct producer_search search = create_search(state, &insert->operands[0], destination, true);
    struct op *anchor = find_anchor(state, &search, destination, nullptr);
    if (!anchor || !can_write_early(state, insert, destination, anchor) ||
        !hoist_whole_destination(state, insert, destination, anchor))
        return false;
    struct builder builder = builder_create_before(state->job, anchor);
    start_paths_in(state, &search, &builder, destination);
    if (is_pinned)
        redirect_loop_bodies(state, &search);
    /* The in-place analysis would take an insertion for a read of the old contents. */
    if (!is_materialization(insert))
        op_replace(insert, &source);
    return true;
}

/* ---- Slices */

/* Builds the slice that `insert` writes. If `producer` reads the same slice, reusing that extraction lets the
 * analysis prove that it runs in place. */
static struct value *build_destination_slice(struct builder *builder, const struct op *insert,
                                             const struct op *producer)
{
    struct value *destination = op_get_operand(insert, 1);
    const struct type *type = op_get_operand(insert, 0)->type;
    struct slice slice = op_get_slice(builder->job, insert);
    for (uint32_t i = 0; i < producer->operand_count && i < MAX_USE_COUNT; i++) {
        struct value *input = op_get_operand(producer, i);
        if (input->type != type || !op_is_slice_extraction(input->op) ||
            op_get_operand(input->op, 0) != destination)
            continue;
        struct slice read = op_get_slice(builder->job, input->op);
        if (slice_equal(&read, &slice))
            return input;
    }
    return tensor_build_extract_slice(builder, destination, &slice, type);
}

static bool try_redirect_to_slice(const struct insertion_state *state, struct op *insert,
                                  bool crosses_elementwise)
{
    struct value *destination = op_get_operand(insert, 1);
    struct producer_search search = create_search(state, &insert->operands[0], nullptr, crosses_elementwise);
    struct motion motion = {.dependences = state->dependences,
                            .anchor = find_anchor(state, &search, destination, insert)};
    if (!motion.anchor || !can_write_early(state, insert, destination, motion.anchor))
        return false;
    for (uint32_t i = 1; i < insert->operand_count; i++)
        if (!motion_add_value(&motion, op_get_operand(insert, i)))
            return false;
    motion_apply(&motion);
    struct builder builder = builder_create_before(state->job, motion.anchor);
    start_paths_in(state, &search, &builder, build_destination_slice(&builder, insert, motion.anchor));
    return true;
}

static void redirect_source(struct insertion_state *state, struct op *insert)
{
    const struct alias_chains *chains = &state->chains;
    struct value *source = op_get_operand(insert, 0), *destination = op_get_operand(insert, 1);
    if (source->id >= chains->value_count || state->visited[source->id] || !is_plain_tensor(source->type) ||
        chain_starts_in_destination(chains, source, destination) ||
        !has_only_read_uses(chains, source, nullptr))
        return;
    if (!storage_can_relocate(&state->dependences->storage, source))
        return;
    if (is_materialization(insert)) {
        state->visited[source->id] = try_redirect_to_whole(state, insert);
        return;
    }
    if (!insert->result_count && !overlap_is_tile_exclusive(state->job, insert))
        return;
    state->visited[source->id] = true;
    if (try_pair_with_extraction(state->dependences, chains, insert))
        return;
    /* An earlier write to the slice is more likely to conflict, unless nothing reads the destination. */
    bool is_unread =
        op_is_empty_tensor(chain_get_start(chains, destination)->op) && has_one_user(destination);
    if (!try_redirect_to_whole(state, insert) && (!is_unread || !try_redirect_to_slice(state, insert, true)))
        try_redirect_to_slice(state, insert, false);
}

static bool write_in_destination(struct job *job, struct op *root, const void *data)
{
    const struct write_in_destination_options *options = data;
    if (!job_may_contain_slice_insertion(job) &&
        !job_may_contain_op(job, &bufferization_materialize_in_destination_op))
        return true;
    struct dependences dependences = dependence_analyze(job, root);
    struct insertion_state state = {
        .job = job,
        .dependences = &dependences,
        .memref_dependences = &(struct dependences){.job = job},
        .chains = alias_chains_build(job, root),
        .layouts = {job, &state.chains, options->boundary_layout != LAYOUT_IDENTITY,
                    ARENA_ARRAY(&job->scratch, const struct type *, job->value_count)},
        .visited = ARENA_ARRAY(&job->scratch, bool, job->value_count),
    };
    for (uint32_t i = 0; i < state.chains.ops.count; i++) {
        struct op *op = state.chains.ops.items[i];
        struct arena_mark mark = arena_get_mark(&job->scratch);
        if (!op->erased && (op_is_slice_insertion(op) || is_materialization(op)))
            redirect_source(&state, op);
        arena_release(&job->scratch, mark);
    }
    return true;
}

static const struct pass_option option_table[] = {BOUNDARY_LAYOUT_OPTION, {0}};

const struct pass_def write_in_destination_pass = {
    .name = "bufd-write-in-destination",
    .summary = "Make producers write directly into the destination of an insertion or a materialization",
    .options = option_table,
    .options_size = sizeof(struct write_in_destination_options),
    .run = write_in_destination,
    .preserved_analyses = ANALYSIS_SIZES,
};
