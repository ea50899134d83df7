#include "tests/fuzz/differential/mutations.h"

#include "core/ir/builder.h"
#include "core/ir/symbols.h"
#include "tests/fuzz/differential/statements.h"

uint32_t count_ops(const struct op *module)
{
    uint32_t count = 0;
    FOR_EACH_NESTED_OP (op, module)
        count++;
    return count;
}

/* Returns null if the module has no function body. */
static struct op *choose_random_op(struct mutator *mutator)
{
    struct op *selected = nullptr;
    uint32_t total_weight = 0;
    FOR_EACH_NESTED_OP (op, mutator->module) {
        if (!op_get_parent_with_trait(op, OP_FUNCTION) || !is_statement_position(op))
            continue;
        bool has_shaped_operand = false;
        for (uint32_t i = 0; i < op->operand_count; i++)
            has_shaped_operand |= type_is_shaped(op_get_operand(op, i)->type);
        uint32_t weight = has_shaped_operand || op->region_count || op_has_trait(op, OP_TERMINATOR) ? 12 : 1;
        total_weight += weight;
        if (choose_index(mutator->random, total_weight) < weight)
            selected = op;
    }
    return selected;
}

/* ---- Keeping values live */

static bool is_entry_function(const struct op *function)
{
    return str_equal_text(symbol_get_name(function), "entry");
}

static void return_value(struct job *job, struct op *terminator, struct value *value)
{
    struct op *function = op_get_parent(terminator);
    op_append_operands(job, terminator, &value, 1);
    const struct type **results = ARENA_ARRAY(&job->arena, const struct type *, terminator->operand_count);
    for (uint32_t i = 0; i < terminator->operand_count; i++)
        results[i] = op_get_operand(terminator, i)->type;
    const struct type *type = function_get_type(function);
    function_set_type(
        job, function,
        type_get_function(job, type->inputs, type->input_count, results, terminator->operand_count));
}

/* Substitutes `value` for one operand of a later op of its block. */
static bool use_in_later_op(struct emitter *e, struct value *value)
{
    struct operand *selected = nullptr;
    uint32_t count = 0;
    for (const struct op *top = value->op->next; top; top = top->next)
        for (const struct op *user = top; user; user = op_walk_next(user, top))
            for (uint32_t i = 0; i < user->operand_count; i++)
                if (op_get_operand(user, i)->type == value->type && !op_has_trait(user, OP_QUERY) &&
                    !is_op_named(user, "tensor.parallel_insert_slice") && draw_index(e, ++count) == 0)
                    selected = &user->operands[i];
    if (selected)
        operand_set(selected, value);
    return selected;
}

static bool is_used(const struct value *value)
{
    FOR_EACH_USE (use, value)
        if (!op_has_trait(use->op, OP_QUERY))
            return true;
    return false;
}

/* Makes the result of the program depend on each unused result. */
static void use_unused_results(struct mutator *mutator)
{
    op_vec ops = op_collect_pre_order(mutator->job, mutator->module);
    for (uint32_t index = 0; index < ops.count; index++) {
        struct op *op = ops.items[index];
        for (uint32_t i = 0; i < op->result_count && op->next; i++) {
            struct value *value = op->results[i];
            struct emitter *e = &(struct emitter){mutator, op->next, 0};
            bool is_shaped = is_supported_shaped_type(value->type);
            if (is_used(value) || !is_statement_position(op) || op_has_trait(op, OP_CONSTANT) ||
                is_undefined_tensor(value) || !(is_shaped || is_arithmetic_type(value->type)) ||
                draw_percent(e, is_op_named(op, "bufferization.materialize_in_destination") ? 40 : 3) ||
                (draw_percent(e, 35) && use_in_later_op(e, value)))
                continue;
            struct op *last = op->block->last;
            if (is_entry_function(op_get_parent(op)) && op_has_trait(last, OP_RETURN) &&
                draw_percent(e, 80)) {
                return_value(mutator->job, last, value);
                continue;
            }
            while (e->before->next && draw_percent(e, 95))
                e->before = e->before->next;
            emit_print(e, value);
        }
    }
}

/* ---- Mutations of one op */

static void replace_operand(struct emitter *e, struct op *op)
{
    for (uint32_t attempt = 0; attempt < 4 && op->operand_count; attempt++) {
        struct operand *operand = &op->operands[draw_index(e, op->operand_count)];
        struct value *value = find_value_of_type(e, operand->value->type);
        if (value && value != operand->value && (type_is_shaped(value->type) || attempt == 3)) {
            operand_set(operand, value);
            return;
        }
    }
}

static void update_operand(struct emitter *e, struct op *op)
{
    for (uint32_t i = 0; i < op->operand_count; i++) {
        struct value *value = op_get_operand(op, i);
        if (type_is_tensor(value->type) && is_supported_shaped_type(value->type) && draw_percent(e, 60))
            operand_set(&op->operands[i],
                        is_undefined_tensor(value) ? choose_tensor_like(e, value) : emit_update(e, value));
    }
}

/* Reads an operand again after `op`, which may have overwritten it. */
static void read_operand_later(struct emitter *e, struct op *op)
{
    struct value *value = op->operand_count ? op_get_operand(op, draw_index(e, op->operand_count)) : nullptr;
    if (!value || !is_supported_shaped_type(value->type) || is_undefined_tensor(value))
        return;
    do
        e->before = e->before->next;
    while (e->before->next && draw_percent(e, 70));
    emit_print(e, value);
}

/* Moves `op` within its block, or copies it to the new position. */
static void move_op(struct emitter *e, struct op *op, bool keeps_original)
{
    struct op *before = op;
    if (draw_percent(e, 50)) {
        while (before->previous && !uses_result_of(op, before->previous) && draw_percent(e, 90))
            before = before->previous;
    } else {
        for (before = op->next;
             before->next && (keeps_original || !uses_result_of(before, op)) && draw_percent(e, 90);)
            before = before->next;
    }
    if (keeps_original) {
        struct builder builder = builder_create_before(e->mutator->job, before);
        e->before = build_clone(&builder, op, nullptr);
        if (draw_percent(e, 50))
            replace_operand(e, e->before);
    } else if (before != op) {
        op_insert_before(op, before);
    }
}

static void apply_mutation(struct mutator *mutator)
{
    struct op *op = choose_random_op(mutator);
    if (!op)
        return;
    struct emitter *e = &(struct emitter){mutator, op, 0};
    uint32_t kind = draw_index(e, op_has_trait(op, OP_TERMINATOR) ? 11 : 20);
    if (kind < 5)
        emit_statements(e, 1 + draw_percent(e, 30));
    else if (kind < 9)
        replace_operand(e, op);
    else if (kind < 11)
        update_operand(e, op);
    else if (kind < 13)
        read_operand_later(e, op);
    else if (kind < 17)
        move_op(e, op, kind == 13);
    else if (kind < 19)
        wrap_op(e, op);
    else
        outline_op(e, op);
}

void mutate_program(struct mutator *mutator)
{
    do
        apply_mutation(mutator);
    while (choose_index(mutator->random, 3) == 0);
    use_unused_results(mutator);
}

void shrink_program(struct mutator *mutator, uint32_t op_limit)
{
    uint32_t count = count_ops(mutator->module);
    for (uint32_t round = 0; round < 20 && count > op_limit; round++) {
        op_vec ops = op_collect_pre_order(mutator->job, mutator->module);
        for (uint32_t i = 0; i <= (count - op_limit) / 4; i++) {
            struct op *op = ops.items[choose_index(mutator->random, ops.count)];
            /* A scalar is often an index or a size, which another value cannot replace. */
            if (!op->erased && op->block &&
                (!op->result_count || type_is_shaped(op->results[0]->type) || op->region_count))
                reduce_at_op(mutator->job, op,
                             choose_index(mutator->random, 2)
                                 ? 1
                                 : choose_index(mutator->random, REDUCTION_VARIANT_COUNT));
        }
        erase_dead_code(mutator->job, mutator->module);
        count = count_ops(mutator->module);
    }
}

/* The program is either @main, or @entry, whose arguments and results cross the public ABI. */
void generate_program(struct mutator *mutator)
{
    struct emitter *e = &(struct emitter){mutator, nullptr, 0};
    bool is_main = draw_percent(e, 50);
    const char *parameters = "", *element = DRAW_TEXT(e, "i32", "i32", "f32");
    for (uint32_t i = 0, count = is_main ? 0 : 1 + draw_index(e, 3); i < count; i++) {
        const char *sizes =
            DRAW_TEXT(e, "4x", "4x", "8x", "4x4x", "4x4x", "2x4x", "3x2x", "2x2x2x", "?x", "?x4x");
        bool is_memref = draw_percent(e, 8);
        parameters = append_item(
            e, parameters,
            format_text(e, "%%a%u: %s<%s%s> %s", i, is_memref ? "memref" : "tensor", sizes, element,
                        is_memref ? "" : DRAW_TEXT(e, "", "", "{bufferization.writable = false}")));
    }
    e->before = op_get_body(emit_symbol(e, format_text(e, "func.func @%s(%s) {return}",
                                                       is_main ? "main" : "entry", parameters)))
                    ->last;
    emit_statements(e, 2 + draw_index(e, 5));
    use_unused_results(mutator);
}
