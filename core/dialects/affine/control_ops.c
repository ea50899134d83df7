/* The affine ops with regions. A lower bound is the maximum of its map's results, and an upper bound is
 * the minimum. */
#include "core/dialects/affine/affine.h"
#include "core/dialects/affine/buffer_models.h"
#include "core/dialects/affine/maps.h"
#include "core/dialects/arith/arith.h"
#include "core/dialects/memref/memref.h"
#include "core/dialects/scf/forwarding.h"
#include "core/dialects/scf/scf.h"
#include "core/dialects/scf/syntax.h"
#include "core/dialects/scf/verify.h"
#include "core/ir/dense.h"
#include "core/ir/unsupported.h"

enum bound_kind { BOUND_LOWER, BOUND_UPPER, BOUND_KIND_COUNT };

static const struct {
    const char *keyword, *min_max_keyword;
    const char *for_map, *parallel_map, *groups;
} bound_syntax[] = {
    [BOUND_LOWER] = {"=", "max", "lowerBoundMap", "lowerBoundsMap", "lowerBoundsGroups"},
    [BOUND_UPPER] = {"to", "min", "upperBoundMap", "upperBoundsMap", "upperBoundsGroups"},
};

const struct op_def affine_yield_op = {
    YIELD("affine.yield", 0),
    .parents = PARENTS(&affine_for_op, &affine_if_op, &affine_parallel_op),
    .buffer = &affine_yield_buffer,
};

/* ---- affine.for. Its operand groups are the lower bound, the upper bound and the inits. */

constexpr uint32_t FOR_INITS = BOUND_KIND_COUNT;

static const struct attr *get_single_result_map(struct job *job, const struct affine_expr *expr)
{
    struct affine_map map = {
        .symbol_count = expr->kind == AFFINE_SYMBOL, .result_count = 1, .results = &expr};
    return attr_get_affine_map(job, affine_map_intern(job, &map));
}

static const struct attr *parse_for_bound(struct op_parser *parser, enum bound_kind bound_kind)
{
    struct job *job = parser_get_job(parser);
    bool has_min_max = accept_token(parser, bound_syntax[bound_kind].min_max_keyword);
    if (peek_char(parser) == '%') {
        parse_operand(parser, bound_kind);
        return get_single_result_map(job, affine_get_symbol(job, 0));
    }
    position at = parser_get_position(parser);
    const struct attr *bound = parse_attr_of_type(parser, type_get_index(job));
    if (bound->kind == ATTR_INTEGER)
        return get_single_result_map(job, affine_get_constant(job, bound->integer));
    if (bound->kind != ATTR_AFFINE_MAP)
        parse_error(parser, at,
                    "expected a value, an integer or an affine map as the loop bound, but got '%s'",
                    attr_to_text(job, bound));
    if (bound->map->result_count > 1 && !has_min_max)
        parse_error(parser, at,
                    "a loop bound with multiple results requires '%s' prefix: the map has %u results",
                    bound_syntax[bound_kind].min_max_keyword, bound->map->result_count);
    parse_map_operands(parser, bound_kind, bound->map);
    return bound;
}

static void parse_for(struct op_parser *parser)
{
    struct job *job = parser_get_job(parser);
    argument_vec arguments = {};
    struct argument variable = parse_argument(parser, 0);
    variable.type = type_get_index(job);
    VEC_PUSH(&job->scratch, &arguments, variable);
    for (enum bound_kind bound_kind = BOUND_LOWER; bound_kind < BOUND_KIND_COUNT; bound_kind++) {
        parse_token(parser, bound_syntax[bound_kind].keyword);
        parser_set_attr(parser, bound_syntax[bound_kind].for_map, parse_for_bound(parser, bound_kind));
    }
    parser_set_attr(parser, "step",
                    attr_get_index(job, accept_token(parser, "step") ? parse_integer(parser) : 1));
    parse_optional_iter_args(parser, "iter_args", FOR_INITS, &arguments);
    parse_region(parser, 0, arguments.items, arguments.count);
    accept_attr_dict(parser);
}

static void print_for_bound(struct op_printer *printer, const struct op *op, enum bound_kind bound_kind)
{
    const struct affine_map *map = op_get_affine_map(op, bound_syntax[bound_kind].for_map);
    const struct affine_expr *first = map->results[0];
    struct range operands = op_get_operand_group(op, bound_kind);
    print_format(printer, " %s ", bound_syntax[bound_kind].keyword);
    if (map->result_count > 1)
        print_format(printer, "%s ", bound_syntax[bound_kind].min_max_keyword);
    if (map->result_count == 1 && !operands.count && first->kind == AFFINE_CONSTANT)
        print_integer(printer, first->value);
    else if (map->result_count == 1 && operands.count == 1 && first->kind == AFFINE_SYMBOL)
        print_operands(printer, op, operands);
    else
        print_applied_map(printer, op, bound_syntax[bound_kind].for_map, operands.first);
}

static void print_for(struct op_printer *printer, const struct op *op)
{
    print_format(printer, " %v", op_get_body(op)->arguments[0]);
    print_for_bound(printer, op, BOUND_LOWER);
    print_for_bound(printer, op, BOUND_UPPER);
    int64_t step = op_get_attr(op, "step")->integer;
    if (step != 1) {
        print_text(printer, " step ");
        print_integer(printer, step);
    }
    print_iter_args(printer, op, "iter_args");
    print_body(printer, op, 0);
    print_attr_dict(printer, op,
                    ELIDE(bound_syntax[BOUND_LOWER].for_map, bound_syntax[BOUND_UPPER].for_map, "step"));
}

static bool verify_for(struct job *job, const struct op *op)
{
    for (enum bound_kind bound_kind = BOUND_LOWER; bound_kind < BOUND_KIND_COUNT; bound_kind++) {
        if (!op_get_affine_map(op, bound_syntax[bound_kind].for_map)->result_count)
            return op_error(job, op, "expected '%s' to have at least one result, but it has 0",
                            bound_syntax[bound_kind].for_map);
        if (!verify_map_operands(job, op, bound_syntax[bound_kind].for_map, bound_kind))
            return false;
    }
    if (op_get_attr(op, "step")->integer < 0)
        return op_error(job, op, "expected step to be a positive integer, but got %lld",
                        (long long)op_get_attr(op, "step")->integer);
    return verify_types_match_results(job, op, op_get_operand_group(op, FOR_INITS), op) &&
           verify_loop_arguments(job, op, type_get_index(job), 1, op->result_count);
}

static int64_t get_for_bound(const struct op *op, enum bound_kind bound_kind)
{
    return map_get_constant_extremum(op_get_affine_map(op, bound_syntax[bound_kind].for_map),
                                     bound_kind == BOUND_LOWER);
}

static int64_t get_for_trip_count(const struct op *op)
{
    return loop_compute_trip_count(get_for_bound(op, BOUND_LOWER), get_for_bound(op, BOUND_UPPER),
                                   op_get_attr(op, "step")->integer);
}

static bool simplify_for(struct rewriter *rewriter, struct op *op)
{
    int64_t trip_count = get_for_trip_count(op);
    if (trip_count == 0)
        return replace_with_inits(rewriter, op);
    if (trip_count == 1)
        return replace_with_iteration(
            rewriter, op, build_index_constant(&rewriter->builder, get_for_bound(op, BOUND_LOWER)));
    return simplify_map_operands(rewriter, op, bound_syntax[BOUND_LOWER].for_map, BOUND_LOWER) ||
           simplify_map_operands(rewriter, op, bound_syntax[BOUND_UPPER].for_map, BOUND_UPPER) ||
           simplify_forwarding(rewriter, op);
}

const struct op_def affine_for_op = {
    .name = "affine.for",
    .traits = OP_EFFECTS_LISTED | OP_OPERAND_SEGMENTS | OP_ALLOCATION_SCOPE,
    .operands =
        OPERANDS(INDEX_VALUES("lowerBoundOperands"), INDEX_VALUES("upperBoundOperands"), ANY_VALUES("inits")),
    .results = RESULTS(ANY_VALUES("results")),
    .attrs = ATTRS({.name = "lowerBoundMap", .accepts = ATTRS_AFFINE_MAP},
                   {.name = "upperBoundMap", .accepts = ATTRS_AFFINE_MAP},
                   {.name = "step", .accepts = ATTRS_INDEX}),
    .regions = REGIONS(BODY("region", ARITY_ONE, &affine_yield_op)),
    .parse = parse_for,
    .print = print_for,
    .verify = verify_for,
    .flow = FLOW_LOOP,
    .get_trip_count = get_for_trip_count,
    .canonicalize = simplify_for,
    .buffer = &affine_for_buffer,
};

/* ---- affine.if */

static void parse_if(struct op_parser *parser)
{
    position at = parser_get_position(parser);
    const struct attr *set = parse_attr(parser);
    if (set->kind != ATTR_INTEGER_SET)
        parse_error(parser, at, "expected an integer set, but got '%s'",
                    attr_to_text(parser_get_job(parser), set));
    parser_set_attr(parser, "condition", set);
    parse_map_operands(parser, 0, set->map);
    parse_then_else(parser);
    accept_attr_dict(parser);
}

static void print_if(struct op_printer *printer, const struct op *op)
{
    print_text(printer, " ");
    print_applied_map(printer, op, "condition", 0);
    print_arrow_types(printer, op);
    print_then_else(printer, op);
    print_attr_dict(printer, op, ELIDE("condition"));
}

static bool verify_if(struct job *job, const struct op *op)
{
    return verify_map_operands(job, op, "condition", 0) && verify_then_else(job, op);
}

static bool simplify_if(struct rewriter *rewriter, struct op *op)
{
    const struct affine_map *set = op_get_affine_map(op, "condition");
    bool is_always_true = true;
    for (uint32_t i = 0; i < set->result_count; i++) {
        const struct affine_expr *constraint = set->results[i];
        if (constraint->kind != AFFINE_CONSTANT)
            is_always_true = false;
        else if (set->is_equality[i] ? constraint->value != 0 : constraint->value < 0)
            return replace_with_block(rewriter, op, op->regions[SCF_ELSE].first, nullptr);
    }
    if (is_always_true)
        return replace_with_block(rewriter, op, op->regions[SCF_THEN].first, nullptr);
    return simplify_map_operands(rewriter, op, "condition", 0) || simplify_forwarding(rewriter, op) ||
           erase_empty_else(rewriter, op);
}

const struct op_def affine_if_op = {
    .name = "affine.if",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS(INDEX_VALUES("setOperands")),
    .results = RESULTS(ANY_VALUES("results")),
    .attrs = ATTRS({.name = "condition", .accepts = ATTRS_INTEGER_SET}),
    .regions = REGIONS(BODY("thenRegion", ARITY_ONE, &affine_yield_op),
                       BODY("elseRegion", ARITY_OPTIONAL, &affine_yield_op)),
    .parse = parse_if,
    .print = print_if,
    .verify = verify_if,
    .flow = FLOW_ALTERNATIVES,
    .canonicalize = simplify_if,
    .buffer = &affine_if_buffer,
};

/* ---- affine.parallel. Each bound has one map, whose results "groups" partitions among the loops. */

struct parallel_bounds {
    value_ref_vec dims, symbols;
    VEC(const struct affine_expr *) results;
    int_vec groups;
};

static void parse_bound_group(struct op_parser *parser, enum bound_kind bound_kind,
                              struct parallel_bounds *bounds)
{
    struct arena *scratch = &parser_get_job(parser)->scratch;
    uint32_t first = bounds->results.count;
    bool has_min_max = accept_token(parser, bound_syntax[bound_kind].min_max_keyword);
    if (has_min_max)
        parse_token(parser, "(");
    do {
        const struct affine_expr *expr = parse_affine_expr_of_values(parser, &bounds->dims, &bounds->symbols);
        VEC_PUSH(scratch, &bounds->results, expr);
    } while (has_min_max && accept_token(parser, ","));
    if (has_min_max)
        parse_token(parser, ")");
    VEC_PUSH(scratch, &bounds->groups, bounds->results.count - first);
}

static void parse_parallel_bounds(struct op_parser *parser, enum bound_kind bound_kind)
{
    struct job *job = parser_get_job(parser);
    struct parallel_bounds bounds = {};
    parse_token(parser, bound_syntax[bound_kind].keyword);
    parse_token(parser, "(");
    for (bool more = !peek_token(parser, ")"); more; more = accept_token(parser, ","))
        parse_bound_group(parser, bound_kind, &bounds);
    parse_token(parser, ")");
    for (uint32_t i = 0; i < bounds.dims.count; i++)
        parser_add_operand(parser, 0, bounds.dims.items[i], nullptr);
    for (uint32_t i = 0; i < bounds.symbols.count; i++)
        parser_add_operand(parser, 0, bounds.symbols.items[i], nullptr);
    struct affine_map map = {.dim_count = bounds.dims.count,
                             .symbol_count = bounds.symbols.count,
                             .result_count = bounds.results.count,
                             .results = bounds.results.items};
    parser_set_attr(parser, bound_syntax[bound_kind].parallel_map,
                    attr_get_affine_map(job, affine_map_intern(job, &map)));
    const struct type *type = type_get_tensor(job, INTS(bounds.groups.count), type_get_integer(job, 32));
    parser_set_attr(parser, bound_syntax[bound_kind].groups,
                    attr_get_dense_integers(job, type, bounds.groups.items));
}

static int64_t parse_reduction(struct op_parser *parser)
{
    position at = parser_get_position(parser);
    const struct attr *name = parse_attr(parser);
    for (const struct enum_case *kind = memref_atomic_kind.cases; kind->name; kind++)
        if (name->kind == ATTR_STRING && str_equal_text(name->text, kind->name))
            return (int64_t)kind->value;
    parse_error(parser, at,
                "invalid reduction value: %s; expected a kind of 'memref.atomic_rmw', such as \"addf\"",
                attr_to_text(parser_get_job(parser), name));
}

/* Parses an optional `keyword (items)` as an array of i64. Returns null if it is absent. */
static const struct attr *parse_optional_list(struct op_parser *parser, const char *keyword,
                                              int64_t (*parse_item)(struct op_parser *parser))
{
    struct job *job = parser_get_job(parser);
    attr_vec items = {};
    if (!accept_token(parser, keyword))
        return nullptr;
    parse_token(parser, "(");
    for (bool more = !peek_token(parser, ")"); more; more = accept_token(parser, ",")) {
        const struct attr *item = attr_get_i64(job, parse_item(parser));
        VEC_PUSH(&job->scratch, &items, item);
    }
    parse_token(parser, ")");
    return attr_get_array(job, items.items, items.count);
}

static const struct attr *get_unit_steps(struct job *job, uint32_t rank)
{
    const struct attr **steps = ARENA_ARRAY(&job->scratch, const struct attr *, rank);
    for (uint32_t i = 0; i < rank; i++)
        steps[i] = attr_get_i64(job, 1);
    return attr_get_array(job, steps, rank);
}

static void parse_parallel(struct op_parser *parser)
{
    struct job *job = parser_get_job(parser);
    argument_vec variables = parse_induction_variables(parser);
    parse_parallel_bounds(parser, BOUND_LOWER);
    parse_parallel_bounds(parser, BOUND_UPPER);
    const struct attr *steps = parse_optional_list(parser, "step", parse_integer);
    const struct attr *reductions = parse_optional_list(parser, "reduce", parse_reduction);
    parser_set_attr(parser, "steps", steps ? steps : get_unit_steps(job, variables.count));
    parser_set_attr(parser, "reductions", reductions ? reductions : attr_get_array(job, nullptr, 0));
    parse_optional_result_types(parser);
    parse_region(parser, 0, variables.items, variables.count);
    accept_attr_dict(parser);
}

static void print_parallel_bounds(struct op_printer *printer, const struct op *op, enum bound_kind bound_kind)
{
    const struct affine_map *map = op_get_affine_map(op, bound_syntax[bound_kind].parallel_map);
    const struct attr *groups = op_get_attr(op, bound_syntax[bound_kind].groups);
    uint32_t first = bound_kind == BOUND_LOWER ? 0 : op->operand_count - map_get_input_count(map);
    print_format(printer, " %s (", bound_syntax[bound_kind].keyword);
    for (uint32_t group = 0, result_index = 0; result_index < map->result_count; group++) {
        int64_t size = dense_get_integer(groups, group);
        print_text(printer, group ? ", " : "");
        if (size > 1)
            print_format(printer, "%s(", bound_syntax[bound_kind].min_max_keyword);
        for (int64_t i = 0; i < size; i++) {
            print_text(printer, i ? ", " : "");
            print_affine_expr_of_values(printer, map->results[result_index++], op, first,
                                        first + map->dim_count);
        }
        print_text(printer, size > 1 ? ")" : "");
    }
    print_text(printer, ")");
}

static void print_reductions(struct op_printer *printer, const struct op *op)
{
    const struct attr *reductions = op_get_attr(op, "reductions");
    print_text(printer, " reduce (");
    for (uint32_t i = 0; i < reductions->count; i++)
        for (const struct enum_case *kind = memref_atomic_kind.cases; kind->name; kind++)
            if (kind->value == (uint64_t)reductions->items[i]->integer)
                print_format(printer, "%s\"%s\"", i ? ", " : "", kind->name);
    print_text(printer, ")");
    print_results_in_parentheses(printer, op);
}

static void print_parallel(struct op_printer *printer, const struct op *op)
{
    const struct attr *steps = op_get_attr(op, "steps");
    print_induction_variables(printer, op, steps->count);
    print_parallel_bounds(printer, op, BOUND_LOWER);
    print_parallel_bounds(printer, op, BOUND_UPPER);
    if (steps != get_unit_steps(printer_get_job(printer), steps->count)) {
        for (uint32_t i = 0; i < steps->count; i++) {
            print_text(printer, i ? ", " : " step (");
            print_integer(printer, steps->items[i]->integer);
        }
        print_text(printer, ")");
    }
    if (op->result_count)
        print_reductions(printer, op);
    print_body(printer, op, 0);
    print_attr_dict(printer, op,
                    ELIDE("reductions", "steps", bound_syntax[BOUND_LOWER].parallel_map,
                          bound_syntax[BOUND_LOWER].groups, bound_syntax[BOUND_UPPER].parallel_map,
                          bound_syntax[BOUND_UPPER].groups));
}

static bool verify_groups(struct job *job, const struct op *op, enum bound_kind bound_kind, uint32_t rank)
{
    const struct attr *groups = op_get_attr(op, bound_syntax[bound_kind].groups);
    if (groups->kind != ATTR_DENSE || groups->type->element != type_get_integer(job, 32) ||
        type_get_element_count(groups->type) != rank)
        return op_error(job, op,
                        "expects '%s' to be dense, with an i32 for each of the %u steps, but got '%s'",
                        bound_syntax[bound_kind].groups, rank, attr_to_text(job, groups));
    int64_t remaining_count = op_get_affine_map(op, bound_syntax[bound_kind].parallel_map)->result_count;
    for (uint32_t i = 0; remaining_count >= 0 && i < rank; i++)
        remaining_count =
            dense_get_integer(groups, i) < 1 ? -1 : remaining_count - dense_get_integer(groups, i);
    return !remaining_count ||
           op_error(job, op,
                    "expects '%s' to have positive entries whose sum is the result count of '%s' (%u), but "
                    "got '%s'",
                    bound_syntax[bound_kind].groups, bound_syntax[bound_kind].parallel_map,
                    op_get_affine_map(op, bound_syntax[bound_kind].parallel_map)->result_count,
                    attr_to_text(job, groups));
}

static bool verify_reductions(struct job *job, const struct op *op)
{
    const struct attr *kinds = op_get_attr(op, "reductions");
    if (kinds->count != op->result_count)
        return op_error(job, op,
                        "a reduction must be specified for each output: got %u reductions for %u results",
                        kinds->count, op->result_count);
    for (uint32_t i = 0; i < op->result_count; i++) {
        if (!memref_verify_atomic_kind(job, op, kinds->items[i], op->results[i]->type))
            return false;
        if (!job->unsupported && type_is_memref(op->results[i]->type))
            record_unsupported_op(
                job, op,
                arena_printf(
                    &job->arena,
                    "the results of 'affine.parallel' not to be memrefs, but result #%u has type '%s'", i,
                    type_to_text(job, op->results[i]->type)));
    }
    return true;
}

static bool verify_parallel(struct job *job, const struct op *op)
{
    uint32_t rank = op_get_attr(op, "steps")->count;
    const struct op *yield = op_get_body(op)->last;
    uint32_t input_count =
        map_get_input_count(op_get_affine_map(op, bound_syntax[BOUND_LOWER].parallel_map)) +
        map_get_input_count(op_get_affine_map(op, bound_syntax[BOUND_UPPER].parallel_map));
    if (op->operand_count != input_count)
        return op_error(job, op, "needs an operand for each input of its bounds: expected %u, but got %u",
                        input_count, op->operand_count);
    const struct affine_map *lower = op_get_affine_map(op, bound_syntax[BOUND_LOWER].parallel_map);
    return verify_dims_and_symbols(job, op, lower, 0) &&
           verify_dims_and_symbols(job, op, op_get_affine_map(op, bound_syntax[BOUND_UPPER].parallel_map),
                                   map_get_input_count(lower)) &&
           verify_reductions(job, op) && verify_groups(job, op, BOUND_LOWER, rank) &&
           verify_groups(job, op, BOUND_UPPER, rank) &&
           verify_loop_arguments(job, op, type_get_index(job), rank, 0) &&
           verify_types_match_results(job, yield, (struct range){0, yield->operand_count}, op);
}

/* Returns the constant bound of the loop with index `group`, or DYNAMIC. `*result_index` is the index of
 * the loop's first map result, and is advanced past its last. */
static int64_t get_parallel_bound(const struct op *op, enum bound_kind bound_kind, uint32_t group,
                                  uint32_t *result_index)
{
    struct affine_map part = *op_get_affine_map(op, bound_syntax[bound_kind].parallel_map);
    part.results += *result_index;
    part.result_count = dense_get_integer(op_get_attr(op, bound_syntax[bound_kind].groups), group);
    *result_index += part.result_count;
    assert(*result_index <= op_get_affine_map(op, bound_syntax[bound_kind].parallel_map)->result_count);
    return map_get_constant_extremum(&part, bound_kind == BOUND_LOWER);
}

static int64_t get_parallel_trip_count(const struct op *op)
{
    const struct attr *steps = op_get_attr(op, "steps");
    uint32_t result_indices[BOUND_KIND_COUNT] = {};
    int64_t trip_count = 1;
    for (uint32_t i = 0; i < steps->count; i++)
        trip_count = dynamic_mul(
            trip_count,
            loop_compute_trip_count(get_parallel_bound(op, BOUND_LOWER, i, &result_indices[BOUND_LOWER]),
                                    get_parallel_bound(op, BOUND_UPPER, i, &result_indices[BOUND_UPPER]),
                                    steps->items[i]->integer));
    return trip_count;
}

const struct op_def affine_parallel_op = {
    .name = "affine.parallel",
    .traits = OP_EFFECTS_LISTED | OP_PARALLEL | OP_ALLOCATION_SCOPE,
    .operands = OPERANDS(INDEX_VALUES("mapOperands")),
    .results = RESULTS(ANY_VALUES("results")),
    .attrs = ATTRS({.name = "reductions", .accepts = ATTRS_ENUMS, .enumeration = &memref_atomic_kind},
                   {.name = "lowerBoundsMap", .accepts = ATTRS_AFFINE_MAP},
                   {.name = "lowerBoundsGroups", .accepts = ATTRS_ELEMENTS},
                   {.name = "upperBoundsMap", .accepts = ATTRS_AFFINE_MAP},
                   {.name = "upperBoundsGroups", .accepts = ATTRS_ELEMENTS},
                   {.name = "steps", .accepts = ATTRS_INTEGERS}),
    .regions = REGIONS(BODY("region", ARITY_ONE, &affine_yield_op)),
    .parse = parse_parallel,
    .print = print_parallel,
    .verify = verify_parallel,
    .flow = FLOW_PAYLOAD,
    .get_trip_count = get_parallel_trip_count,
    .buffer = &affine_parallel_buffer,
};

const struct op_def *const affine_control_ops[] = {
    &affine_yield_op, &affine_for_op, &affine_if_op, &affine_parallel_op, nullptr,
};
