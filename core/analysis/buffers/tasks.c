/* A fixed-point iteration: the level of each token only decreases. Tokens are visited in reverse program
 * order, so only a loop-carried token needs another iteration. */
#include "core/analysis/buffers/tasks.h"

#include "core/ir/cfg.h"
#include "core/ir/effects.h"
#include "core/ir/region_branch.h"
#include "core/ir/symbols.h"

constexpr uint32_t SCOPE_LEVEL_COMPLETED = UINT32_MAX;

struct task_completions {
    struct job *job;
    const struct call_graph *graph;
    uint32_t *levels; /* by value id */
};

/* The state of the search for one token. */
struct token_search {
    const struct task_completions *completions;
    const struct value *token;
    struct map block_levels; /* by block id: the highest level among the uses that the block always runs */
    /* For a group, by block id: the last op that may add a token to it. An earlier await misses that token.
     */
    struct map last_joins;
    block_vec join_blocks; /* those of the defining region */
};

static uint32_t get_minimum(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static bool is_token(const struct value *value)
{
    return value->type->kind == TYPE_OPAQUE;
}

static bool is_group(const struct value *value)
{
    return is_token(value) && str_equal_text(value->type->source_text, "!async.group");
}

bool op_is_task(const struct op *op)
{
    return op->result_count && is_token(op->results[op->result_count - 1]) &&
           (op->def->token_role == TOKEN_CHAIN || op->def->token_role == TOKEN_START);
}

struct op *async_call_get_callee(struct job *job, const struct op *call)
{
    struct op *callee = call_get_callee(job, call);
    const struct type *type = callee ? function_get_type(callee) : nullptr;
    if (!type || type->input_count != call->operand_count || type->result_count != call->result_count)
        return nullptr;
    for (uint32_t i = 0; i < call->operand_count; i++)
        if (type->inputs[i] != op_get_operand(call, i)->type)
            return nullptr;
    return callee;
}

static uint32_t get_depth(const struct block *block)
{
    uint32_t depth = 1;
    for (const struct op *op = block_get_parent_op(block); !op_has_trait(op, OP_FUNCTION);
         op = op_get_parent(op))
        depth++;
    return depth;
}

/* The only return of the function that `call` goes to, or null. */
static const struct op *find_only_return(const struct task_completions *completions, const struct op *call)
{
    const struct call_node *callee = call_graph_get_node(completions->graph, call);
    if (!callee || !callee->body)
        return nullptr;
    block_vec exits = region_get_cfg(completions->job, callee->body->region)->exits;
    const struct op *last = exits.count == 1 ? exits.items[0]->last : nullptr;
    return last && op_has_trait(last, OP_RETURN) ? last : nullptr;
}

/* Raises the level of the task that defines `token`, and of the tasks that it waits for, to at least
 * `*level`. `task_levels` is keyed by op id. */
static void raise_task_levels(struct arena *scratch, struct map *task_levels, struct value *token,
                              const uint32_t *level)
{
    value_vec pending = {};
    VEC_PUSH(scratch, &pending, token);
    while (pending.count) {
        const struct op *task = VEC_POP(&pending)->op;
        const uint32_t *known = task ? map_get(task_levels, task->id) : nullptr;
        if (!task || !op_is_task(task) || (known && *known >= *level))
            continue;
        map_put(scratch, task_levels, task->id, level);
        for (uint32_t i = 0; task->def->token_role == TOKEN_CHAIN && i < task->operand_count; i++)
            if (is_token(op_get_operand(task, i)))
                VEC_PUSH(scratch, &pending, op_get_operand(task, i));
    }
}

/* Which task uses which argument is not recorded, so all the tasks that a call returns must complete. */
static uint32_t get_call_level(const struct task_completions *completions, const struct op *call)
{
    const struct op *exit = find_only_return(completions, call);
    struct map task_levels = {};
    for (uint32_t i = 0; exit && i < call->result_count; i++)
        if (is_token(call->results[i]))
            raise_task_levels(&completions->job->scratch, &task_levels, op_get_operand(exit, i),
                              &completions->levels[call->results[i]->id]);
    uint32_t level = SCOPE_LEVEL_COMPLETED;
    for (uint32_t i = 0; i < call->result_count; i++) {
        if (!is_token(call->results[i]))
            continue;
        const struct op *task = exit ? op_get_operand(exit, i)->op : nullptr;
        const uint32_t *shared = task ? map_get(&task_levels, task->id) : nullptr;
        level = get_minimum(level, shared ? *shared : completions->levels[call->results[i]->id]);
    }
    for (uint32_t i = 0; i < call->operand_count; i++)
        if (is_group(op_get_operand(call, i)))
            level = get_minimum(level, completions->levels[op_get_operand(call, i)->id]);
    return level == SCOPE_LEVEL_COMPLETED ? SCOPE_LEVEL_UNBOUNDED : level;
}

uint32_t task_get_completion_level(const struct task_completions *completions, const struct op *task)
{
    if (op_has_trait(task, OP_CALL))
        return get_call_level(completions, task);
    uint32_t level = SCOPE_LEVEL_UNBOUNDED;
    for (uint32_t i = 0; i < task->result_count; i++)
        if (is_token(task->results[i]) && completions->levels[task->results[i]->id] > level)
            level = completions->levels[task->results[i]->id];
    return level;
}

static uint32_t get_branch_level(const struct token_search *search, const struct op *op,
                                 struct successor_operands branch)
{
    const uint32_t *levels = search->completions->levels;
    uint32_t best = SCOPE_LEVEL_UNBOUNDED;
    for (uint32_t i = 0; i < branch.operands.count; i++) {
        if (op_get_operand(op, branch.operands.first + i) != search->token)
            continue;
        uint32_t level =
            get_minimum(levels[branch.inputs[i]->id],
                        branch.exit_inputs ? levels[branch.exit_inputs[i]->id] : SCOPE_LEVEL_COMPLETED);
        best = level > best ? level : best;
    }
    return best;
}

static uint32_t get_argument_level(const struct task_completions *completions, const struct operand *use)
{
    const struct call_node *callee = call_graph_get_node(completions->graph, use->op);
    if (!callee || !callee->body || callee->is_recursive)
        return SCOPE_LEVEL_UNBOUNDED;
    uint32_t level = completions->levels[callee->body->arguments[operand_get_index(use)]->id];
    if (level != SCOPE_LEVEL_CALLER)
        return level ? SCOPE_LEVEL_COMPLETED : SCOPE_LEVEL_UNBOUNDED;
    return is_group(use->value) ? SCOPE_LEVEL_UNBOUNDED : get_call_level(completions, use->op);
}

/* An async.func that awaits its argument on every path completes after that argument. */
static uint32_t get_async_argument_level(const struct task_completions *completions,
                                         const struct operand *use)
{
    const struct op *callee = async_call_get_callee(completions->job, use->op);
    const struct block *body = callee ? op_get_body(callee) : nullptr;
    return body && completions->levels[body->arguments[operand_get_index(use)]->id] > SCOPE_LEVEL_CALLER
               ? task_get_completion_level(completions, use->op)
               : SCOPE_LEVEL_UNBOUNDED;
}

/* The level that the token has if `use` runs. */
static uint32_t get_use_level(const struct token_search *search, const struct operand *use)
{
    const struct task_completions *completions = search->completions;
    const struct op *op = use->op;
    if (op->def->token_role == TOKEN_CHAIN)
        return op_is_task(op) ? task_get_completion_level(completions, op) : SCOPE_LEVEL_COMPLETED;
    if (op->def->token_role == TOKEN_AWAIT)
        return SCOPE_LEVEL_COMPLETED;
    if (op->def->token_role == TOKEN_START)
        return get_async_argument_level(completions, use);
    if (op->def->token_role == TOKEN_JOIN && operand_get_index(use) == 0)
        return completions->levels[op_get_operand(op, 1)->id];
    if (op_has_trait(op, OP_RETURN))
        return SCOPE_LEVEL_CALLER;
    if (op_has_trait(op, OP_CALL))
        return get_argument_level(completions, use);
    if (op_is_loop_like(op))
        return get_branch_level(search, op, loop_get_entry_operands(op));
    if (op->successor_count || op != block_get_terminator(op->block))
        return SCOPE_LEVEL_UNBOUNDED;
    return get_minimum(get_branch_level(search, op, terminator_get_successor_operands(op)),
                       get_block_scope_level(get_depth(op->block) - 1));
}

static uint32_t get_block_level(const struct token_search *search, const struct block *block)
{
    const uint32_t *level = block ? map_get(&search->block_levels, block->id) : nullptr;
    return level ? *level : SCOPE_LEVEL_UNBOUNDED;
}

/* The level that the token has if `op` runs, from the uses in the entry blocks of its regions. */
static uint32_t get_nested_level(const struct token_search *search, const struct op *op)
{
    uint32_t level = get_block_level(search, op_get_body(op));
    if (op_is_task(op))
        return get_minimum(level, task_get_completion_level(search->completions, op));
    if (!op_has_exclusive_regions(op))
        return op_is_loop_like(op) && loop_runs_at_least_once(op) ? level : SCOPE_LEVEL_UNBOUNDED;
    for (uint32_t r = 1; level && r < op->region_count; r++)
        level = get_minimum(level, get_block_level(search, op->regions[r].first));
    return level;
}

static void record_join(struct token_search *search, const struct op *op)
{
    struct arena *scratch = &search->completions->job->scratch;
    const struct region *defining_region = value_get_block(search->token)->region;
    for (;; op = op_get_parent(op)) {
        const struct op *last = map_get(&search->last_joins, op->block->id);
        if (!last || op_is_before(last, op))
            map_put(scratch, &search->last_joins, op->block->id, op);
        if (!last && op->block->region == defining_region)
            VEC_PUSH(scratch, &search->join_blocks, op->block);
        if (last || op->block->region == defining_region)
            return;
    }
}

static bool precedes_join(const struct token_search *search, const struct op *op)
{
    const struct op *last = map_get(&search->last_joins, op->block->id);
    return last && last != op && op_is_before(op, last);
}

static void record_use(struct token_search *search, const struct operand *use)
{
    struct arena *scratch = &search->completions->job->scratch;
    const struct region *defining_region = value_get_block(search->token)->region;
    uint32_t level = get_use_level(search, use);
    for (const struct op *op = use->op;
         level > get_block_level(search, op->block) && !precedes_join(search, op);) {
        map_put(scratch, &search->block_levels, op->block->id, arena_copy(scratch, &level, sizeof level));
        if (op->block->region == defining_region)
            return;
        op = op_get_parent(op);
        level = get_nested_level(search, op);
    }
}

/* The lowest level over all paths from the token's definition. */
static uint32_t search_paths(struct token_search *search)
{
    struct arena *scratch = &search->completions->job->scratch;
    struct block *start = value_get_block(search->token);
    uint32_t depth = get_depth(start), level = get_block_scope_level(depth);
    struct map visited = {};
    block_vec pending = search->join_blocks;
    VEC_PUSH(scratch, &pending, start);
    while (pending.count) {
        const struct block *block = VEC_POP(&pending);
        uint32_t block_level = get_block_level(search, block);
        if (block_level) {
            level = get_minimum(level, block_level);
            continue;
        }
        if (!block->last || !block->last->successor_count)
            return SCOPE_LEVEL_UNBOUNDED;
        for (uint32_t s = 0; s < block->last->successor_count; s++) {
            struct block *successor = op_get_successor(block->last, s);
            uint32_t branch_level =
                get_branch_level(search, block->last, branch_get_successor_operands(block->last, s));
            if (branch_level) {
                level = get_minimum(level, get_minimum(branch_level, get_region_scope_level(depth)));
            } else if (successor == start) {
                return SCOPE_LEVEL_UNBOUNDED;
            } else if (!map_get(&visited, successor->id)) {
                map_put(scratch, &visited, successor->id, successor);
                VEC_PUSH(scratch, &pending, successor);
            }
        }
    }
    return level;
}

/* A callee that does not await its group argument may add tokens to it. */
static bool may_join_in_callee(const struct task_completions *completions, const struct operand *use)
{
    return op_has_trait(use->op, OP_CALL) && get_argument_level(completions, use) == SCOPE_LEVEL_UNBOUNDED;
}

static uint32_t compute_token_level(const struct task_completions *completions, const struct value *token)
{
    struct arena_mark mark = arena_get_mark(&completions->job->scratch);
    struct token_search search = {.completions = completions, .token = token};
    FOR_EACH_USE (use, token)
        if (is_group(token) &&
            (use->op->def->token_role == TOKEN_JOIN || may_join_in_callee(completions, use)))
            record_join(&search, use->op);
    FOR_EACH_USE (use, token)
        record_use(&search, use);
    uint32_t level = search_paths(&search);
    arena_release(&completions->job->scratch, mark);
    bool is_parameter = token->block && !token->block->previous &&
                        op_has_trait(block_get_parent_op(token->block), OP_FUNCTION);
    return !level && is_parameter && is_group(token) ? SCOPE_LEVEL_CALLER : level;
}

static void collect_tokens(struct task_completions *completions, value_vec *tokens,
                           struct value *const *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (is_token(values[i])) {
            VEC_PUSH(&completions->job->scratch, tokens, values[i]);
            completions->levels[values[i]->id] = SCOPE_LEVEL_COMPLETED;
        }
    }
}

static void solve_function(struct task_completions *completions, const struct op *function)
{
    value_vec tokens = {};
    for (const struct op *op = function; op; op = op_walk_next(op, function)) {
        if (op != function)
            collect_tokens(completions, &tokens, op->results, op->result_count);
        for (uint32_t r = 0; r < op->region_count; r++)
            FOR_EACH_BLOCK (block, &op->regions[r])
                collect_tokens(completions, &tokens, block->arguments, block->argument_count);
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = tokens.count; i-- > 0;) {
            job_poll(completions->job);
            uint32_t *known = &completions->levels[tokens.items[i]->id];
            uint32_t level = compute_token_level(completions, tokens.items[i]);
            changed |= level < *known;
            *known = get_minimum(level, *known);
        }
    }
}

static bool has_token_parameter(const struct block *body)
{
    for (uint32_t i = 0; i < body->argument_count; i++)
        if (is_token(body->arguments[i]))
            return true;
    return false;
}

struct task_completions *task_completions_build(struct job *job, const struct call_graph *graph)
{
    struct task_completions *completions = ARENA_NEW(&job->scratch, struct task_completions);
    *completions =
        (struct task_completions){job, graph, ARENA_ARRAY(&job->scratch, uint32_t, job->value_count)};
    /* The call graph does not order the callee of an async.call before its caller. */
    for (uint32_t i = 0; i < graph->count; i++)
        if (graph->nodes[i].body && !graph->nodes[i].callers.count &&
            has_token_parameter(graph->nodes[i].body))
            solve_function(completions, graph->nodes[i].function);
    for (uint32_t i = 0; i < graph->count; i++)
        if (graph->nodes[i].body)
            solve_function(completions, graph->nodes[i].function);
    return completions;
}
