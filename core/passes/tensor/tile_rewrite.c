/* Replaces the ops of a group by an scf.for over tiles. Each result that is used after the loop is a carried
 * tensor, and its tiles are computed directly in their slices of it. */
#include "core/analysis/sizes/sizes.h"
#include "core/dialects/arith/arith.h"
#include "core/dialects/linalg/linalg.h"
#include "core/dialects/scf/scf.h"
#include "core/dialects/tensor/tensor.h"
#include "core/passes/tensor/tile.h"

/* The indices of a window in the current iteration. */
struct tile_range {
    struct tile_window window;
    struct fold_result offset, size;
};

struct tile_output {
    struct tile_tensor *result;
    const struct tile_node *first_writer;
    struct tile_access *init;   /* of `first_writer` */
    struct tile_tensor *reused; /* an input of the loop whose buffer it takes, or null */
};

struct loop_builder {
    struct tiler *tiler;
    const struct tile_graph *graph;
    const struct tile_group *group;
    struct builder outer, inner; /* before the loop, and in its body */
    struct fold_result unit_offset, unit_size;
    VEC(struct tile_range) ranges;
    VEC(struct tile_output) outputs;
    struct map tiles;        /* by value id and dimension: the partitions and the results of tiled nodes */
    struct map destinations; /* by the address of an init's access: a slice of a carried tensor */
    struct map reused;       /* by value id: the inputs whose buffers outputs take */
};

static bool is_tiled(const struct loop_builder *loop, const struct tile_node *node)
{
    return node && node->index >= loop->group->first && node->index <= loop->group->last &&
           node->role == ROLE_TILED;
}

/* ---- Index arithmetic */

static struct fold_result build_index_op(struct loop_builder *loop, const struct op_def *def,
                                         struct fold_result left, int64_t right)
{
    return build_folded_index_binary(&loop->inner, def, left, fold_result_from_constant(right));
}

static struct fold_result build_difference(struct loop_builder *loop, struct fold_result left,
                                           struct fold_result right)
{
    return build_folded_index_binary(&loop->inner, &arith_subi_op, left, right);
}

static struct tile_range get_range(struct loop_builder *loop, struct tile_window window)
{
    for (uint32_t i = 0; i < loop->ranges.count; i++)
        if (tile_request_equal((struct tile_request){.window = loop->ranges.items[i].window},
                               (struct tile_request){.window = window}))
            return loop->ranges.items[i];
    struct tile_range range = {window, loop->unit_offset, loop->unit_size};
    if (window.divisor) {
        struct tile_window undivided = window;
        undivided.divisor = 0;
        range = get_range(loop, undivided);
        /* The range has a static size, and starts earlier where it would exceed the dimension. */
        int64_t max_size = loop->group->step * (window.extent / loop->group->unit_count) + window.halo;
        int64_t end = window.clamp_extent ? window.clamp_extent : window.extent + window.halo;
        int64_t limit = (end + window.divisor - 1) / window.divisor;
        int64_t size = min_int64((max_size + 2 * window.divisor - 2) / window.divisor, limit);
        struct fold_result begin = build_index_op(loop, &arith_divui_op, range.offset, window.divisor);
        range = (struct tile_range){window, build_index_op(loop, &arith_minsi_op, begin, limit - size),
                                    fold_result_from_constant(size)};
    } else if (window.clamp_extent) {
        range = get_range(loop, (struct tile_window){.extent = window.extent, .halo = window.halo});
        struct fold_result begin = build_index_op(loop, &arith_subi_op, range.offset, window.shift),
                           end = build_folded_index_binary(&loop->inner, &arith_addi_op, begin, range.size);
        begin = build_index_op(loop, &arith_maxsi_op, begin, 0);
        end = build_index_op(loop, &arith_minsi_op, end, window.clamp_extent);
        struct fold_result size = build_difference(loop, end, begin);
        /* The minimum changes nothing, but states the upper bound that a static allocation needs. */
        range = (struct tile_range){
            window, begin, build_folded_index_binary(&loop->inner, &arith_minsi_op, size, range.size)};
    } else if (window.extent != DYNAMIC) {
        int64_t scale = window.extent / loop->group->unit_count;
        if (scale != 1) {
            range.offset = build_index_op(loop, &arith_muli_op, range.offset, scale);
            range.size = build_index_op(loop, &arith_muli_op, range.size, scale);
        }
        if (window.halo)
            range.size = build_index_op(loop, &arith_addi_op, range.size, window.halo);
    }
    VEC_PUSH(&loop->tiler->job->scratch, &loop->ranges, range);
    return range;
}

/* ---- Tiles of operands */

static const struct type *get_tile_type(struct loop_builder *loop, const struct type *type,
                                        struct tile_request request)
{
    struct job *job = loop->tiler->job;
    struct fold_result size = get_range(loop, request.window).size;
    int64_t *shape = arena_copy(&job->scratch, type->shape, type->rank * sizeof *shape);
    shape[request.dim] = size.value ? DYNAMIC : size.constant;
    return type_get_tensor(job, shape, type->rank, type->element);
}

/* The tile of `tensor`. `builder` builds the sizes of its other dimensions. */
static struct slice build_tile_slice(struct loop_builder *loop, struct builder *builder, struct value *tensor,
                                     struct tile_request request)
{
    struct job *job = loop->tiler->job;
    uint32_t rank = tensor->type->rank;
    struct tile_range range = get_range(loop, request.window);
    struct fold_result *sizes = ARENA_ARRAY(&job->scratch, struct fold_result, rank);
    for (uint32_t dim = 0; dim < rank; dim++)
        sizes[dim] = dim == (uint32_t)request.dim ? range.size : shaped_build_size(builder, tensor, dim);
    struct slice slice = slice_from_sizes(job, sizes, rank);
    slice.offsets[request.dim] = range.offset;
    return slice;
}

static struct value *build_empty_tile(struct loop_builder *loop, struct value *tensor,
                                      struct tile_request request)
{
    struct slice slice = build_tile_slice(loop, &loop->outer, tensor, request);
    value_vec dynamic_sizes = {};
    fold_results_split(loop->tiler->job, slice.sizes, slice.rank, &dynamic_sizes);
    struct value *empty =
        tensor_build_empty(&loop->inner, get_tile_type(loop, tensor->type, request), dynamic_sizes.items);
    value_inherit_name(empty, tensor);
    return empty;
}

/* Gives `tile` the contents of the free tensor `value`. */
static struct value *initialize_tile(struct loop_builder *loop, const struct value *value, struct value *tile)
{
    if (!op_is(value->op, &linalg_fill_op))
        return tile;
    struct op *fill = build_clone(&loop->inner, value->op, nullptr);
    operand_set(&fill->operands[1], tile);
    fill->results[0]->type = tile->type;
    return fill->results[0];
}

static uint64_t get_tile_key(const struct tile_tensor *tensor, struct tile_request request)
{
    return map_make_key(tensor->value->id, (uint32_t)request.dim);
}

static struct value *get_tile(struct loop_builder *loop, const struct tile_access *access)
{
    const struct tile_tensor *tensor = access->tensor;
    struct value *value = tensor->value;
    if (access->request.dim == WHOLE_TENSOR)
        return value;
    if (tensor->is_free)
        return initialize_tile(loop, value, build_empty_tile(loop, value, access->request));
    bool is_cached =
        is_tiled(loop, tensor->definition) || tile_request_is_partition(access->request, value->type);
    struct value *tile = is_cached ? map_get(&loop->tiles, get_tile_key(tensor, access->request)) : nullptr;
    if (tile)
        return tile;
    struct slice slice = build_tile_slice(loop, &loop->outer, value, access->request);
    tile = tensor_build_extract_slice(&loop->inner, value, &slice, nullptr);
    if (is_cached)
        map_put(&loop->tiler->job->scratch, &loop->tiles, get_tile_key(tensor, access->request), tile);
    return tile;
}

static struct value *get_init_tile(struct loop_builder *loop, const struct tile_node *node,
                                   uint32_t result_index)
{
    const struct tile_access *init = tile_get_init(node, result_index);
    bool is_read = node->loop_nest->reads_init[result_index];
    struct value *tile = map_get(&loop->destinations, (uintptr_t)init);
    if (!tile && is_read)
        return get_tile(loop, init);
    if (!tile)
        tile = build_empty_tile(loop, init->tensor->value, init->request);
    return is_read ? initialize_tile(loop, init->tensor->value, tile) : tile;
}

/* ---- Tiles of ops */

/* Makes each linalg.index of the tiled loop count from the start of the whole tensor, and each tensor.extract
 * with such an index read its tile. `tiles` has an entry for each access of `node`. */
static void rewrite_body(struct loop_builder *loop, const struct tile_node *node, struct op *clone,
                         struct value *const *tiles)
{
    struct job *job = loop->tiler->job;
    op_vec ops = op_collect_pre_order(job, clone);
    for (uint32_t i = 0; i < ops.count; i++) {
        struct op *op = ops.items[i];
        if (!op_is(op, &linalg_index_op) || op_get_attr(op, "dim")->integer != node->loop)
            continue;
        struct value *offset = get_range(loop, node->window).offset.value, *index = op->results[0];
        struct builder builder = builder_create_after(job, op);
        struct op *sum = build_simple_op(&builder, &arith_addi_op, VALUES(index, offset), index->type);
        value_replace_uses_except(index, sum->results[0], sum);
    }
    uint32_t access_index = 0, op_index = 0;
    while (access_index < node->access_count && node->accesses[access_index].operand->op == node->op)
        access_index++;
    FOR_EACH_NESTED_OP (original, node->op) {
        struct op *op = ops.items[op_index++];
        for (; access_index < node->access_count && node->accesses[access_index].operand->op == original;
             access_index++) {
            int32_t dim = node->accesses[access_index].request.dim;
            if (dim == WHOLE_TENSOR)
                continue;
            struct operand *index = &op->operands[1 + dim];
            struct op *sum = index->value->op;
            operand_set(&op->operands[0], tiles[access_index]);
            operand_set(index, op_get_operand(sum, 0));
            if (!op_has_used_result(sum))
                op_erase(sum);
        }
    }
}

static struct op *build_compute_tile(struct loop_builder *loop, const struct tile_node *node)
{
    const struct op *op = node->op;
    uint32_t first_init = op->operand_count - op->result_count;
    struct value **tiles = ARENA_ARRAY(&loop->tiler->job->scratch, struct value *, node->access_count);
    for (uint32_t i = 0; i < node->access_count; i++) {
        const struct operand *operand = node->accesses[i].operand;
        tiles[i] = operand->op == op && operand_get_index(operand) >= first_init
                       ? get_init_tile(loop, node, operand_get_index(operand) - first_init)
                       : get_tile(loop, &node->accesses[i]);
    }
    struct op *clone = build_clone(&loop->inner, op, nullptr);
    for (uint32_t i = 0; i < node->access_count && node->accesses[i].operand->op == op; i++)
        operand_set(&clone->operands[operand_get_index(node->accesses[i].operand)], tiles[i]);
    for (uint32_t i = 0; i < op->result_count; i++)
        clone->results[i]->type = op_get_operand(clone, first_init + i)->type;
    if (op->region_count && op_get_body(op))
        rewrite_body(loop, node, clone, tiles);
    return clone;
}

static void set_padding(struct job *job, struct op *pad, uint32_t group, const char *name,
                        const struct fold_result *padding)
{
    value_vec values = {};
    op_set_attr(job, pad, name, fold_results_split(job, padding, pad->results[0]->type->rank, &values));
    op_set_operand_group(job, pad, group, values.items, values.count);
}

/* Only the first and the last tiles have padding in the tiled dimension. */
static void adjust_padding(struct loop_builder *loop, const struct tile_node *node, struct op *pad)
{
    struct job *job = loop->tiler->job;
    struct tile_request request = node->accesses[0].request;
    struct tile_range padded = get_range(loop, node->window), source = get_range(loop, request.window);
    struct fold_result *low = tensor_pad_get_low(job, pad), *high = tensor_pad_get_high(job, pad);
    low[request.dim] = build_difference(
        loop, build_index_op(loop, &arith_addi_op, source.offset, request.window.shift), padded.offset);
    high[request.dim] =
        build_difference(loop, build_difference(loop, padded.size, source.size), low[request.dim]);
    set_padding(job, pad, 1, "static_low", low);
    set_padding(job, pad, 2, "static_high", high);
}

/* The source's tile covers whole groups of the merged indices, so the result's tile is a slice of it. */
static struct op *build_unaligned_collapse(struct loop_builder *loop, const struct tile_node *node)
{
    struct tile_request request = node->results[0]->tile_request;
    struct tile_window source_window = node->accesses[0].request.window;
    struct value *source = get_tile(loop, node->accesses);
    struct value *collapsed =
        tensor_build_collapse_shape(&loop->inner, source, op_get_attr(node->op, "reassociation"));
    struct slice slice = build_tile_slice(loop, &loop->inner, collapsed, request);
    struct fold_result begin =
        build_index_op(loop, &arith_muli_op, get_range(loop, source_window).offset, source_window.divisor);
    slice.offsets[request.dim] = build_difference(loop, slice.offsets[request.dim], begin);
    return tensor_build_extract_slice(&loop->inner, collapsed, &slice, nullptr)->op;
}

/* For a pad, a concatenation or a view. */
static struct op *build_layout_tile(struct loop_builder *loop, const struct tile_node *node)
{
    struct job *job = loop->tiler->job;
    const struct op *op = node->op;
    struct tile_request request = node->results[0]->tile_request;
    struct fold_result size = get_range(loop, node->window).size;
    if (node->accesses[0].request.window.divisor != node->window.divisor)
        return build_unaligned_collapse(loop, node);
    if (op_is(op, &tensor_expand_shape_op)) {
        struct fold_result *sizes = expand_shape_get_sizes(job, op);
        sizes[request.dim] = size;
        struct value *source = get_tile(loop, node->accesses);
        return tensor_build_expand_shape(&loop->inner, source, op_get_attr(op, "reassociation"), sizes,
                                         op->results[0]->type->rank)
            ->op;
    }
    struct op *clone = build_clone(&loop->inner, op, nullptr);
    for (uint32_t i = 0; i < node->access_count; i++)
        operand_set(&clone->operands[i], get_tile(loop, &node->accesses[i]));
    if (op_is(op, &tensor_extract_slice_op)) {
        struct slice slice = op_get_slice(job, clone);
        slice.sizes[node->accesses[0].request.dim] = size;
        op_set_slice(job, clone, &slice);
    } else if (node->kind == NODE_PAD &&
               node->accesses[0].request.window.clamp_extent != node->window.clamp_extent) {
        adjust_padding(loop, node, clone);
    }
    clone->results[0]->type = get_tile_type(loop, op->results[0]->type, request);
    op_insert(clone, loop->inner.block, nullptr);
    return clone;
}

static void build_node_tile(struct loop_builder *loop, const struct tile_node *node)
{
    loop->inner.location = node->op->location;
    struct op *tile = (node->kind == NODE_COMPUTE ? build_compute_tile : build_layout_tile)(loop, node);
    for (uint32_t i = 0; i < tile->result_count; i++) {
        value_inherit_name(tile->results[i], node->op->results[i]);
        map_put(&loop->tiler->job->scratch, &loop->tiles,
                get_tile_key(node->results[i], node->results[i]->tile_request), tile->results[i]);
    }
}

/* ---- Outputs */

/* Whether the loop has read each tile of `input` for the last time when it first writes that of `output`. */
static bool can_reuse_input(const struct loop_builder *loop, const struct tile_output *output,
                            const struct tile_access *input)
{
    constexpr uint32_t MAX_USE_COUNT = 16;
    const struct tile_tensor *tensor = input->tensor;
    const struct value *result = output->result->value;
    if (!tensor->bytes || tensor->value->type != result->type || is_tiled(loop, tensor->definition) ||
        tensor->last_view_use > output->first_writer->index || map_get(&loop->reused, tensor->value->id) ||
        !tile_request_equal(input->request, output->result->tile_request) ||
        (tensor->definition->kind != NODE_COMPUTE && !tensor->is_output) ||
        !storage_can_relocate(&loop->tiler->dependences.storage, tensor->value) ||
        !size_have_equal_shapes(loop->tiler->model.sizes,
                                tensor->allocation ? tensor->allocation : tensor->value, result))
        return false;
    uint32_t use_count = 0;
    FOR_EACH_USE (use, tensor->value)
        if (++use_count > MAX_USE_COUNT)
            return false;
    for (uint32_t i = loop->group->first; i <= output->first_writer->index; i++) {
        const struct tile_node *node = loop->graph->nodes.items[i];
        for (uint32_t a = 0; a < node->access_count; a++) {
            const struct tile_access *access = &node->accesses[a];
            if (access->tensor->root != tensor || node->role == ROLE_BEFORE_LOOP)
                continue;
            if (node->role != ROLE_TILED || access->tensor != tensor || node->kind != NODE_COMPUTE ||
                !tile_request_equal(access->request, input->request))
                return false;
            if (node == output->first_writer && access != output->init &&
                (access->operand->op != node->op || node->op->result_count != 1 ||
                 node->loop_nest->reads_init[0] || node->loop_nest->has_reduction ||
                 !try_make_elementwise(loop->tiler->job, access->operand, output->init->operand)))
                return false;
        }
    }
    return true;
}

static struct tile_tensor *find_reusable_input(const struct loop_builder *loop,
                                               const struct tile_output *output)
{
    constexpr uint32_t MAX_DISTANCE = 128;
    constexpr uint32_t MAX_OUTPUT_COUNT = 4;
    uint32_t last = output->first_writer->index;
    if (output->result->is_inserted || last - loop->group->first > MAX_DISTANCE ||
        loop->outputs.count >= MAX_OUTPUT_COUNT)
        return nullptr;
    for (uint32_t i = loop->group->first; i <= last; i++) {
        const struct tile_node *node = loop->graph->nodes.items[i];
        for (uint32_t a = 0; node->role == ROLE_TILED && a < node->access_count; a++)
            if (node->accesses[a].tensor->last_view_use == i &&
                can_reuse_input(loop, output, &node->accesses[a]))
                return node->accesses[a].tensor;
    }
    return nullptr;
}

/* Adds `result` to the outputs, and returns the initial value of its carried tensor. */
static struct value *add_output(struct loop_builder *loop, struct tile_tensor *result)
{
    struct job *job = loop->tiler->job;
    struct tile_output output = {.result = result};
    for (const struct tile_tensor *tensor = result;; tensor = output.init->tensor) {
        output.first_writer = tensor->definition;
        output.init = tile_get_init(tensor->definition, tensor->value->index);
        if (output.init->tensor->is_free || !tensor->definition->loop_nest->reads_init[tensor->value->index])
            break;
    }
    struct value *destination = output.init->tensor->value;
    if (!op_is_slice_extraction(destination->op) || is_tiled(loop, output.init->tensor->definition)) {
        output.reused = find_reusable_input(loop, &output);
        destination =
            output.reused ? output.reused->value : build_empty_like(&loop->outer, destination, nullptr);
        value_inherit_name(destination, output.init->tensor->value);
    }
    result->allocation = output.reused && output.reused->allocation ? output.reused->allocation : destination;
    if (output.reused)
        map_put(&job->scratch, &loop->reused, destination->id, destination);
    VEC_PUSH(&job->scratch, &loop->outputs, output);
    return destination;
}

/* ---- The loop */

static struct op *build_loop(struct loop_builder *loop, value_vec inits)
{
    const struct tile_group *group = loop->group;
    assert(inits.count && loop->outputs.count);
    struct value *upper = group->unit_count != DYNAMIC
                              ? build_index_constant(&loop->outer, group->unit_count)
                              // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a loop has an output
                              : shaped_build_size(&loop->outer, inits.items[0],
                                                  (uint32_t)loop->outputs.items[0].result->tile_request.dim)
                                    .value;
    struct value *lower = build_index_constant(&loop->outer, 0),
                 *step = build_index_constant(&loop->outer, group->step);
    struct op *for_op = build_scf_for(&loop->outer, lower, upper, step, inits.items, inits.count);
    loop->outer.before = for_op;
    loop->inner = builder_create_at_end(&loop->outer, op_get_body(for_op));
    struct value *induction_variable = op_get_body(for_op)->arguments[0];
    loop->unit_offset = fold_result_from_value(induction_variable);
    loop->unit_size = fold_result_from_constant(group->step);
    if (group->step > 1 && (group->unit_count == DYNAMIC || group->unit_count % group->step))
        loop->unit_size = fold_result_from_value(build_binary(
            &loop->inner, &arith_minsi_op, build_subi(&loop->inner, upper, induction_variable), step));
    return for_op;
}

static void build_body(struct loop_builder *loop, const struct op *for_op)
{
    struct job *job = loop->tiler->job;
    struct value *const *carried = op_get_body(for_op)->arguments + 1;
    struct slice *slices = ARENA_ARRAY(&job->scratch, struct slice, loop->outputs.count);
    for (uint32_t i = 0; i < loop->outputs.count; i++) {
        const struct tile_output *output = &loop->outputs.items[i];
        struct tile_request request = output->result->tile_request;
        slices[i] =
            build_tile_slice(loop, &loop->outer, op_get_operand(for_op, SCF_FOR_FIRST_INIT + i), request);
        struct value *tile = tensor_build_extract_slice(&loop->inner, carried[i], &slices[i], nullptr);
        map_put(&job->scratch, &loop->destinations, (uintptr_t)output->init, tile);
        if (output->reused)
            map_put(&job->scratch, &loop->tiles, get_tile_key(output->reused, request), tile);
    }
    for (uint32_t i = loop->group->first; i <= loop->group->last; i++) {
        if (loop->graph->nodes.items[i]->role == ROLE_TILED)
            build_node_tile(loop, loop->graph->nodes.items[i]);
        job_poll(job);
    }
    struct value **yielded = ARENA_ARRAY(&job->scratch, struct value *, loop->outputs.count);
    for (uint32_t i = 0; i < loop->outputs.count; i++) {
        const struct tile_tensor *result = loop->outputs.items[i].result;
        yielded[i] = tensor_build_insert_slice(
            &loop->inner, map_get(&loop->tiles, get_tile_key(result, result->tile_request)), carried[i],
            &slices[i]);
    }
    build_scf_yield(&loop->inner, yielded, loop->outputs.count);
}

/* Moves the ops that are still used after the loop, and erases the other tiled ones. */
static void remove_original_ops(struct loop_builder *loop, struct op *for_op)
{
    struct job *job = loop->tiler->job;
    for (uint32_t i = 0; i < loop->outputs.count; i++) {
        struct tile_tensor *result = loop->outputs.items[i].result;
        value_inherit_name(for_op->results[i], result->value);
        value_replace_uses(result->value, for_op->results[i]);
        result->value = for_op->results[i];
    }
    op_vec definitions = {};
    for (uint32_t i = loop->group->last + 1; i-- > loop->group->first;) {
        const struct tile_node *node = loop->graph->nodes.items[i];
        if (node->role == ROLE_BEFORE_LOOP)
            continue;
        if (node->role == ROLE_AFTER_LOOP || op_has_used_result(node->op)) {
            assert(node->role == ROLE_AFTER_LOOP || node->kind == NODE_VIEW);
            op_insert_after(node->op, for_op);
            continue;
        }
        for (uint32_t a = 0; a < node->access_count; a++)
            if (node->accesses[a].tensor->is_free)
                VEC_PUSH(&job->scratch, &definitions, node->accesses[a].tensor->value->op);
        op_erase(node->op);
    }
    for (uint32_t i = 0; i < definitions.count; i++)
        erase_if_dead(&loop->tiler->dependences, definitions.items[i]);
}

struct op *tile_rewrite_group(struct tiler *tiler, const struct tile_graph *graph,
                              const struct tile_group *group)
{
    struct loop_builder loop = {
        .tiler = tiler,
        .graph = graph,
        .group = group,
        .outer = builder_create_before(tiler->job, graph->nodes.items[group->last]->op),
    };
    /* A view of a tensor from before the loop stays there, and is sliced: a reshape of a slice may copy. */
    for (uint32_t i = group->first; i <= group->last; i++) {
        struct tile_node *node = graph->nodes.items[i];
        if (node->role == ROLE_TILED && node->kind == NODE_VIEW &&
            !is_tiled(&loop, node->accesses[0].tensor->definition))
            node->role = ROLE_BEFORE_LOOP;
    }
    value_vec inits = {};
    for (uint32_t i = group->first; i <= group->last; i++) {
        const struct tile_node *node = graph->nodes.items[i];
        for (uint32_t r = 0; node->role == ROLE_TILED && r < node->op->result_count; r++)
            if (node->results[r]->is_output)
                VEC_PUSH(&tiler->job->scratch, &inits, add_output(&loop, node->results[r]));
    }
    struct op *for_op = build_loop(&loop, inits);
    build_body(&loop, for_op);
    remove_original_ops(&loop, for_op);
    return for_op;
}
