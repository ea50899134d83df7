/* Finds the group that lowers the live bytes at one op the most.
 *
 * A traversal starts with one dimension of a last op, and visits the ops before it in reverse. An op is tiled
 * if all of its users in the range request the same tile; it moves after the loop if none of them uses it;
 * otherwise it stays before the loop. Each op at which the traversal may stop gives a candidate. */
#include "core/analysis/sizes/sizes.h"
#include "core/dialects/tensor/tensor.h"
#include "core/passes/tensor/tile.h"

constexpr uint32_t MAX_FORWARD_DISTANCE = 64;
constexpr uint32_t MAX_BACKWARD_DISTANCE = 96;
constexpr uint32_t MAX_NEAR_END_COUNT = 3;
/* A tile is at least this many times as large as the part that its neighbour computes too. */
constexpr int64_t MIN_TILE_TO_HALO_RATIO = 4;
/* A loop with one index in each tile leaves the other dimensions to nested loops. They are expected to divide
 * the tiles by this much. */
constexpr int64_t EXPECTED_NESTED_TILE_COUNT = 4;

struct traversal {
    struct tiler *tiler;
    struct tile_group group;
    int64_t interior_bytes, side_bytes; /* live before the last visited node */
    uint32_t pending_count;             /* requested tiles whose definitions have not been visited */
    uint32_t required_count;            /* those of them that must be in the group */
    uint32_t reusable_count;            /* those of them that `output` may overwrite */
    const struct tile_tensor *output;   /* the result of the last node */
};

int64_t tile_estimate_peak(const struct tile_group *group, int64_t tile_count)
{
    return group->boundary_bytes - group->reused_bytes +
           max_int64(group->side_bytes, group->interior_bytes / tile_count);
}

int64_t tile_estimate_nested_peak(const struct tile_group *group)
{
    int64_t unit_count = group->unit_count == DYNAMIC ? group->nominal_extent : group->unit_count;
    return tile_estimate_peak(group,
                              group->max_tile_count *
                                  (group->max_tile_count == unit_count ? EXPECTED_NESTED_TILE_COUNT : 1));
}

/* ---- Demands */

static struct tensor_demand *get_demand(const struct traversal *traversal, struct tile_tensor *tensor)
{
    uint32_t id = traversal->tiler->traversal_id, last = traversal->group.last;
    if (tensor->demand.traversal_id != id)
        tensor->demand = (struct tensor_demand){
            .traversal_id = id,
            .is_used_after_loop = tensor->last_use > last,
            .is_in_boundary = tensor->last_view_use > last,
        };
    return &tensor->demand;
}

static bool is_tile_requested(const struct tensor_demand *demand)
{
    return demand->is_requested && demand->request.dim != WHOLE_TENSOR;
}

/* Keeps `*sum` equal to the bytes of the roots whose flag is set. */
static void set_membership(const struct tile_tensor *root, bool *flag, bool is_member, int64_t *sum)
{
    *sum += (is_member - *flag) * root->bytes;
    *flag = is_member;
}

static void add_request(struct traversal *traversal, struct tile_tensor *tensor, struct tile_request request)
{
    struct tensor_demand *demand = get_demand(traversal, tensor);
    bool was_pending = is_tile_requested(demand);
    if (demand->is_requested && !tile_request_equal(demand->request, request))
        request.dim = WHOLE_TENSOR;
    demand->request = request;
    demand->is_requested = true;
    if (tensor->definition)
        traversal->pending_count += (uint32_t)(is_tile_requested(demand) - was_pending);
}

static void require_in_group(struct traversal *traversal, struct tile_tensor *tensor)
{
    struct tensor_demand *demand = get_demand(traversal, tensor);
    traversal->required_count += !demand->must_be_in_group;
    demand->must_be_in_group = true;
}

static void add_to_boundary(struct traversal *traversal, struct tile_tensor *tensor)
{
    struct tensor_demand *demand = get_demand(traversal, tensor->root);
    set_membership(tensor->root, &demand->is_in_boundary, true, &traversal->group.boundary_bytes);
    set_membership(tensor->root, &demand->is_in_side, false, &traversal->side_bytes);
}

/* ---- Whether a node can be tiled */

static bool is_init_access(const struct tile_node *node, const struct tile_access *access)
{
    return node->kind == NODE_COMPUTE && access->operand->op == node->op &&
           operand_get_index(access->operand) >= node->op->operand_count - node->op->result_count;
}

/* Whether the loop can write a result in place, without a copy that the untiled op would not need. */
static bool can_be_output(const struct tile_node *node, const struct tile_tensor *result,
                          const struct tensor_demand *demand)
{
    const struct type *type = result->value->type;
    return node->kind == NODE_COMPUTE && !demand->needs_own_buffer && !result->is_yielded &&
           tile_request_is_partition(result->tile_request, type) &&
           (!result->is_inserted || type_has_static_shape(type) || !result->bytes);
}

static bool can_tile_init(const struct tile_node *node, uint32_t result_index, bool is_in_output)
{
    const struct tile_tensor *init = tile_get_init(node, result_index)->tensor;
    if (init->is_free)
        return true;
    if (node->loop_nest->reads_init[result_index])
        return init->definition && init->definition->kind == NODE_COMPUTE && value_has_one_use(init->value);
    if (!op_is_slice_extraction(init->value->op))
        return true;
    /* The loop takes over the slice as its destination, so nothing else may read it. */
    return is_in_output && value_has_one_use(init->value) &&
           find_paired_extraction(op_get_operand(init->value->op, 0));
}

static bool can_tile_results(const struct traversal *traversal, const struct tile_node *node)
{
    for (uint32_t i = 0; i < node->op->result_count; i++) {
        struct tile_tensor *result = node->results[i];
        const struct tensor_demand *demand = get_demand(traversal, result);
        if (demand->is_requested && !tile_request_equal(demand->request, result->tile_request))
            return false;
        /* A pad copies a view, and would copy the overlap of its tiles twice. */
        if (node->kind == NODE_VIEW && demand->must_be_in_group && demand->request.window.halo > 0)
            return false;
        if (node->kind != NODE_VIEW && demand->is_used_after_loop && !can_be_output(node, result, demand))
            return false;
        if (node->kind == NODE_COMPUTE &&
            !can_tile_init(node, i, demand->is_used_after_loop || demand->is_in_output))
            return false;
    }
    return true;
}

static int64_t compute_gcd(int64_t a, int64_t b)
{
    while (b) {
        int64_t remainder = a % b;
        a = b;
        b = remainder;
    }
    return a;
}

static int64_t get_nominal_extent(const struct tiler *tiler, const struct value *tensor, uint32_t dim)
{
    int64_t extent = tensor->type->shape[dim];
    return extent != DYNAMIC ? extent : size_get_nominal(size_get_dim(tiler->model.sizes, tensor, dim));
}

/* Whether `node` reduces, and uses each element of every operand more than once. */
static bool is_contraction(const struct tile_node *node)
{
    const struct loop_nest *nest = node->loop_nest;
    for (uint32_t i = 0; i < node->op->operand_count; i++)
        if (nest->maps[i]->result_count >= nest->count)
            return false;
    return nest->has_reduction;
}

/* The number of tiles beyond which `node` would be slow: with short innermost loops, with few rows for
 * each pass over an operand that every tile reads, or with much recomputation. */
static int64_t get_efficient_tile_count(const struct tiler *tiler, const struct tile_node *node)
{
    int64_t count = INT64_MAX, min_extent = tiler->options->min_tile_extent;
    bool has_shared_operand = false;
    for (uint32_t i = 0; node->kind == NODE_COMPUTE && min_extent > 1 && i < node->access_count; i++) {
        struct tile_request request = node->accesses[i].request;
        const struct value *tensor = node->accesses[i].tensor->value;
        has_shared_operand |= request.dim == WHOLE_TENSOR;
        if (request.dim > 0 && (uint32_t)request.dim + 1 == tensor->type->rank)
            count = min_int64(count, get_nominal_extent(tiler, tensor, (uint32_t)request.dim) / min_extent);
        if (request.dim != WHOLE_TENSOR && request.window.halo > 0 && !node->loop_nest->has_reduction)
            count = min_int64(count, request.window.extent / (MIN_TILE_TO_HALO_RATIO * request.window.halo));
    }
    if (has_shared_operand && is_contraction(node)) {
        const struct tile_tensor *result = node->results[0];
        int64_t row_count = 1;
        for (uint32_t dim = 0; dim < result->value->type->rank; dim++)
            if (dim + 1 < result->value->type->rank || dim == (uint32_t)result->tile_request.dim)
                row_count = dynamic_mul(row_count, get_nominal_extent(tiler, result->value, dim));
        count = min_int64(count, row_count / min_extent);
    }
    return count;
}

/* Restricts the units and the tile count of the group to those that suit `node`, if any remain. */
static bool constrain_group(struct traversal *traversal, const struct tile_node *node)
{
    struct tile_group *group = &traversal->group;
    int64_t unit_count = group->unit_count;
    for (uint32_t i = 0; i < node->access_count; i++) {
        struct tile_request request = node->accesses[i].request;
        if (request.dim == WHOLE_TENSOR)
            continue;
        const struct type *type = node->accesses[i].tensor->value->type;
        if (!is_plain_tensor(type) || (type->shape[request.dim] == DYNAMIC) != (unit_count == DYNAMIC))
            return false;
        if (unit_count != DYNAMIC)
            unit_count = compute_gcd(request.window.extent, unit_count);
    }
    int64_t tile_count = min_int64(group->max_tile_count, get_efficient_tile_count(traversal->tiler, node));
    if (unit_count != DYNAMIC)
        tile_count = min_int64(tile_count, unit_count);
    if (tile_count < 2)
        return false;
    group->unit_count = unit_count;
    group->max_tile_count = tile_count;
    return true;
}

static enum node_role choose_role(struct traversal *traversal, struct tile_node *node)
{
    if (node->kind == NODE_FIXED)
        return ROLE_BEFORE_LOOP;
    for (uint32_t i = 0; i < node->op->result_count; i++) {
        const struct tensor_demand *demand = get_demand(traversal, node->results[i]);
        if (demand->is_requested)
            return is_tile_requested(demand) &&
                           tile_propagate_request(traversal->tiler, node, i, demand->request) &&
                           can_tile_results(traversal, node) && constrain_group(traversal, node)
                       ? ROLE_TILED
                       : ROLE_BEFORE_LOOP;
    }
    return ROLE_AFTER_LOOP;
}

/* ---- The effect of a node on the demands */

static bool merges_dimensions(const struct op *op)
{
    if (!op_is(op, &tensor_collapse_shape_op))
        return false;
    const struct type *source = op_get_operand(op, 0)->type, *result = op->results[0]->type;
    int32_t merged_count = 0;
    for (uint32_t dim = 0; dim < source->rank; dim++)
        merged_count += (source->shape[dim] != 1) - (dim < result->rank && result->shape[dim] != 1);
    return merged_count > 0 || !type_has_static_shape(source);
}

/* Whether an input of `node` provides the shape of the tile of `init`, which is overwritten. */
static bool is_also_input(const struct tile_node *node, const struct tile_access *init)
{
    for (const struct tile_access *access = node->accesses; !is_init_access(node, access); access++)
        if (access->tensor == init->tensor && tile_request_equal(access->request, init->request))
            return type_has_static_shape(init->tensor->value->type);
    return false;
}

/* Returns whether the loop reads the tensor of `access`. */
static bool constrain_operand(struct traversal *traversal, const struct tile_node *node,
                              const struct tile_access *access)
{
    struct tile_tensor *tensor = access->tensor;
    struct tensor_demand *demand = get_demand(traversal, tensor);
    uint32_t result_index = 0;
    if (is_init_access(node, access))
        result_index = operand_get_index(access->operand) + node->op->result_count - node->op->operand_count;
    const struct tensor_demand *result = get_demand(traversal, node->results[result_index]);
    if (node->kind == NODE_VIEW) {
        demand->is_used_after_loop |= result->is_used_after_loop;
        demand->needs_own_buffer |= result->needs_own_buffer || merges_dimensions(node->op);
        if (result->must_be_in_group)
            require_in_group(traversal, tensor);
    } else if (node->kind != NODE_COMPUTE) {
        /* The source is computed in the result's buffer; only one that never could be may be copied. */
        demand->needs_own_buffer = true;
        if (tensor->root->definition || access->request.window.halo > 0)
            require_in_group(traversal, tensor);
    } else if (is_init_access(node, access) && !tensor->is_free) {
        if (!node->loop_nest->reads_init[result_index]) {
            if (!is_also_input(node, access))
                add_request(traversal, tensor, (struct tile_request){.dim = WHOLE_TENSOR});
            return false;
        }
        demand->is_in_output = result->is_used_after_loop || result->is_in_output;
        require_in_group(traversal, tensor);
    }
    return true;
}

/* An estimate of what the rewrite decides: it assumes that the loop reads `access` in no other way. */
static void record_reusable_input(struct traversal *traversal, const struct tile_node *node,
                                  const struct tile_access *access)
{
    const struct tile_tensor *tensor = access->tensor, *output = traversal->output;
    struct tensor_demand *demand = get_demand(traversal, access->tensor);
    bool is_reusable = node->kind == NODE_COMPUTE && tensor->bytes && output->bytes && !output->is_inserted &&
                       !output->definition->loop_nest->has_reduction &&
                       tensor->value->type == output->value->type && !demand->is_used_after_loop &&
                       tile_request_equal(demand->request, output->tile_request);
    traversal->reusable_count += (uint32_t)(is_reusable - demand->is_reusable);
    demand->is_reusable = is_reusable;
}

static void visit_tiled_node(struct traversal *traversal, const struct tile_node *node)
{
    struct tile_group *group = &traversal->group;
    int64_t bytes_after = traversal->interior_bytes;
    for (uint32_t i = 0; i < node->op->result_count; i++) {
        struct tile_tensor *result = node->results[i];
        struct tensor_demand *demand = get_demand(traversal, result);
        traversal->reusable_count -= demand->is_reusable;
        result->is_output = node->kind == NODE_COMPUTE && demand->is_used_after_loop;
        set_membership(result, &demand->is_in_boundary, result->is_output, &group->boundary_bytes);
        set_membership(result, &demand->is_in_interior, false, &traversal->interior_bytes);
    }
    int64_t result_bytes = bytes_after - traversal->interior_bytes;
    bool is_in_place = node->kind != NODE_COMPUTE;
    for (uint32_t i = 0; i < node->access_count; i++) {
        const struct tile_access *access = &node->accesses[i];
        if (!constrain_operand(traversal, node, access))
            continue;
        add_request(traversal, access->tensor, access->request);
        add_to_boundary(traversal, access->tensor);
        record_reusable_input(traversal, node, access);
        struct tile_tensor *root = access->tensor->root;
        struct tensor_demand *demand = get_demand(traversal, root);
        if (access->request.dim == WHOLE_TENSOR || demand->is_in_interior)
            continue;
        is_in_place |=
            node->kind == NODE_COMPUTE && !node->loop_nest->has_reduction && root->bytes == result_bytes;
        set_membership(root, &demand->is_in_interior, true, &traversal->interior_bytes);
    }
    int64_t peak_bytes = traversal->interior_bytes + (is_in_place ? 0 : result_bytes);
    group->interior_bytes = max_int64(group->interior_bytes, max_int64(bytes_after, peak_bytes));
}

static void visit_untiled_node(struct traversal *traversal, const struct tile_node *node)
{
    for (uint32_t i = 0; i < node->access_count; i++) {
        struct tile_tensor *tensor = node->accesses[i].tensor;
        struct tensor_demand *root = get_demand(traversal, tensor->root);
        if (node->role == ROLE_AFTER_LOOP) {
            get_demand(traversal, tensor)->is_used_after_loop = true;
            add_to_boundary(traversal, tensor);
            continue;
        }
        add_request(traversal, tensor, (struct tile_request){.dim = WHOLE_TENSOR});
        set_membership(tensor->root, &root->is_in_side, !root->is_in_boundary, &traversal->side_bytes);
    }
    /* The regions or the callee of an op add to the bytes of its operands and results. */
    int64_t inner_bytes = node->kind == NODE_FIXED ? max_int64(node->live_bytes - node->cut_bytes, 0) : 0;
    traversal->group.side_bytes = max_int64(traversal->group.side_bytes, traversal->side_bytes + inner_bytes);
    for (uint32_t i = 0; i < node->op->result_count; i++) {
        struct tile_tensor *result = node->results[i];
        if (!result)
            continue;
        struct tensor_demand *demand = get_demand(traversal, result);
        set_membership(result, &demand->is_in_side, false, &traversal->side_bytes);
        set_membership(result, &demand->is_in_interior, false, &traversal->interior_bytes);
    }
}

/* Returns false if no group can contain the position of `node`. */
static bool visit_node(struct traversal *traversal, struct tile_node *node)
{
    if (node->kind == NODE_BARRIER || node->is_taken)
        return false;
    node->role = choose_role(traversal, node);
    for (uint32_t i = 0; i < node->op->result_count; i++) {
        if (!node->results[i])
            continue;
        const struct tensor_demand *demand = get_demand(traversal, node->results[i]);
        if (demand->must_be_in_group && node->role != ROLE_TILED)
            return false;
        traversal->pending_count -= is_tile_requested(demand);
        traversal->required_count -= demand->must_be_in_group;
    }
    (node->role == ROLE_TILED ? visit_tiled_node : visit_untiled_node)(traversal, node);
    traversal->group.first = node->index;
    traversal->group.reused_bytes = traversal->reusable_count ? traversal->output->bytes : 0;
    traversal->group.untiled_bytes = max_int64(traversal->group.untiled_bytes, node->live_bytes);
    return true;
}

/* ---- Candidates */

static struct traversal start_traversal(struct tiler *tiler, const struct tile_node *last, int32_t dim)
{
    struct tile_tensor *result = last->results[0];
    int64_t extent = result->value->type->shape[dim];
    tiler->traversal_id++;
    struct traversal traversal = {
        .tiler = tiler,
        .output = result,
        .group = {.last = last->index,
                  .dim = dim,
                  .unit_count = extent,
                  .max_tile_count = get_nominal_extent(tiler, result->value, (uint32_t)dim),
                  .boundary_bytes = last->cut_bytes},
    };
    traversal.group.nominal_extent = traversal.group.max_tile_count;
    add_request(&traversal, result, (struct tile_request){dim, {.extent = extent}});
    return traversal;
}

struct group_search {
    struct tiler *tiler;
    const struct tile_graph *graph;
    uint32_t peak_index, lowest_index;
    struct tile_group best;
    int64_t best_bytes;
};

static void consider_candidate(struct group_search *search, struct tile_group group)
{
    int64_t min_tile_bytes = max_int64(search->tiler->options->min_tile_bytes, 1);
    group.max_tile_count = min_int64(group.max_tile_count, group.interior_bytes / min_tile_bytes);
    if (group.max_tile_count < 2 || tile_estimate_peak(&group, group.max_tile_count) >=
                                        search->graph->nodes.items[search->peak_index]->live_bytes)
        return;
    /* Of equal candidates the later one is longer, or has the outer dimension. */
    int64_t bytes = tile_estimate_nested_peak(&group);
    if (bytes <= search->best_bytes) {
        search->best = group;
        search->best_bytes = bytes;
    }
}

static void search_from_last_node(struct group_search *search, const struct tile_node *last)
{
    for (uint32_t dim = last->results[0]->value->type->rank; dim-- > 0;) {
        struct traversal traversal = start_traversal(search->tiler, last, (int32_t)dim);
        for (uint32_t i = last->index + 1; traversal.pending_count && i-- > search->lowest_index;) {
            struct tile_node *node = search->graph->nodes.items[i];
            if (!visit_node(&traversal, node) || last->role != ROLE_TILED)
                break;
            if (i <= search->peak_index && node->role == ROLE_TILED && node->kind != NODE_VIEW &&
                !traversal.required_count)
                consider_candidate(search, traversal.group);
        }
        job_poll(search->tiler->job);
    }
}

/* Collects the last few nodes after which fewer bytes are live than after any other from the peak on, and for
 * an unbounded search also the final node. Returns their count. */
static uint32_t collect_last_nodes(const struct group_search *search, bool is_unbounded,
                                   const struct tile_node *last_nodes[static MAX_NEAR_END_COUNT + 2])
{
    uint32_t count = 0;
    const struct tile_node *lowest = nullptr, *final = nullptr;
    for (uint32_t i = search->peak_index; i < search->graph->nodes.count; i++) {
        const struct tile_node *node = search->graph->nodes.items[i];
        bool is_near = i - search->peak_index <= MAX_FORWARD_DISTANCE;
        if (node->kind == NODE_BARRIER || node->is_taken || (!is_near && !is_unbounded))
            break;
        if (node->kind != NODE_COMPUTE || node->results[0]->last_use <= i)
            continue;
        if (is_near && (!lowest || node->cut_bytes < lowest->cut_bytes)) {
            if (count == MAX_NEAR_END_COUNT)
                memmove(last_nodes, last_nodes + 1, --count * sizeof *last_nodes);
            last_nodes[count++] = node;
        }
        if (!lowest || node->cut_bytes <= lowest->cut_bytes)
            lowest = node;
        final = node;
    }
    if (count && lowest != last_nodes[count - 1])
        last_nodes[count++] = lowest;
    if (is_unbounded && final != lowest)
        last_nodes[count++] = final;
    return count;
}

bool tile_find_group(struct tiler *tiler, const struct tile_graph *graph, uint32_t peak_index,
                     bool is_unbounded, struct tile_group *group)
{
    struct group_search search = {
        .tiler = tiler,
        .graph = graph,
        .peak_index = peak_index,
        .lowest_index =
            is_unbounded || peak_index < MAX_BACKWARD_DISTANCE ? 0 : peak_index - MAX_BACKWARD_DISTANCE,
        .best_bytes = INT64_MAX,
    };
    const struct tile_node *last_nodes[MAX_NEAR_END_COUNT + 2];
    uint32_t count = collect_last_nodes(&search, is_unbounded, last_nodes);
    for (uint32_t i = 0; i < count; i++)
        search_from_last_node(&search, last_nodes[i]);
    if (search.best_bytes == INT64_MAX)
        return false;

    *group = search.best;
    const struct tile_node *last = graph->nodes.items[group->last];
    struct traversal traversal = start_traversal(tiler, last, group->dim);
    for (uint32_t i = group->last + 1; i-- > group->first;) {
        struct tile_node *node = graph->nodes.items[i];
        visit_node(&traversal, node);
        node->is_taken = true;
        if (node->role != ROLE_BEFORE_LOOP &&
            !dependence_can_move_before(&tiler->dependences, node->op, last->op->next))
            return false;
    }
    return true;
}
