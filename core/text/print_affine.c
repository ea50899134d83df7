/* Affine expressions, with as few parentheses as MLIR gives them, and with `a + b * -1` as `a - b`. */
#include "core/text/printer.h"

struct affine_printer {
    struct op_printer *printer;
    const struct op *op; /* whose operands are the variables; null for d0 and s0 */
    uint32_t first_dim, first_symbol;
};

static void print_expr(const struct affine_printer *affine, const struct affine_expr *expr);

static void print_variable(const struct affine_printer *affine, const struct affine_expr *expr)
{
    bool is_dim = expr->kind == AFFINE_DIM;
    if (affine->op) {
        uint32_t index = (is_dim ? affine->first_dim : affine->first_symbol) + (uint32_t)expr->value;
        print_text(affine->printer, is_dim ? "" : "symbol(");
        print_value(affine->printer, op_get_operand(affine->op, index));
        print_text(affine->printer, is_dim ? "" : ")");
        return;
    }
    put_char(affine->printer, is_dim ? 'd' : 's');
    print_integer(affine->printer, expr->value);
}

static void print_factor(const struct affine_printer *affine, const struct affine_expr *expr)
{
    bool needs_parentheses = expr->kind < AFFINE_CONSTANT;
    if (needs_parentheses)
        put_char(affine->printer, '(');
    print_expr(affine, expr);
    if (needs_parentheses)
        put_char(affine->printer, ')');
}

/* The constant, if it is a negative one; otherwise 0. */
static int64_t get_negative_constant(const struct affine_expr *expr)
{
    return expr->kind == AFFINE_CONSTANT && expr->value < 0 && expr->value != INT64_MIN ? expr->value : 0;
}

static void print_product(const struct affine_printer *affine, const struct affine_expr *expr)
{
    static const char *const operators[] = {[AFFINE_MUL] = " * ",
                                            [AFFINE_MOD] = " mod ",
                                            [AFFINE_FLOOR_DIV] = " floordiv ",
                                            [AFFINE_CEIL_DIV] = " ceildiv "};
    if (expr->kind == AFFINE_MUL && get_negative_constant(expr->right) == -1) {
        put_char(affine->printer, '-');
        print_factor(affine, expr->left);
        return;
    }
    print_factor(affine, expr->left);
    print_text(affine->printer, operators[expr->kind]);
    print_factor(affine, expr->right);
}

static void print_sum(const struct affine_printer *affine, const struct affine_expr *expr)
{
    struct op_printer *printer = affine->printer;
    const struct affine_expr *term = expr->right;
    int64_t factor = get_negative_constant(term->kind == AFFINE_MUL ? term->right : term);
    print_expr(affine, expr->left);
    print_text(printer, factor ? " - " : " + ");
    if (!factor) {
        (term->kind == AFFINE_ADD && printer->keeps_nested_sums ? print_factor : print_expr)(affine, term);
    } else if (term->kind == AFFINE_CONSTANT) {
        print_integer(printer, -factor);
    } else if (factor == -1) {
        (term->left->kind == AFFINE_ADD ? print_factor : print_expr)(affine, term->left);
    } else {
        print_factor(affine, term->left);
        PUT_LITERAL(printer, " * ");
        print_integer(printer, -factor);
    }
}

static void print_expr(const struct affine_printer *affine, const struct affine_expr *expr)
{
    job_poll(affine->printer->job);
    if (expr->kind == AFFINE_CONSTANT)
        print_integer(affine->printer, expr->value);
    else if (expr->kind > AFFINE_CONSTANT)
        print_variable(affine, expr);
    else if (expr->kind == AFFINE_ADD)
        print_sum(affine, expr);
    else
        print_product(affine, expr);
}

static void print_results(const struct affine_printer *affine, const struct affine_map *map)
{
    for (uint32_t i = 0; i < map->result_count; i++) {
        put_comma(affine->printer, i);
        print_expr(affine, map->results[i]);
        if (map->is_equality)
            print_text(affine->printer, map->is_equality[i] ? " == 0" : " >= 0");
    }
}

static void print_declarations(struct op_printer *printer, char letter, uint32_t count, const char *brackets)
{
    put_char(printer, brackets[0]);
    for (uint32_t i = 0; i < count; i++) {
        put_comma(printer, i);
        put_char(printer, letter);
        print_integer(printer, i);
    }
    put_char(printer, brackets[1]);
}

void print_affine_map(struct op_printer *printer, const struct affine_map *map)
{
    print_text(printer, map->is_equality ? "affine_set<" : "affine_map<");
    print_declarations(printer, 'd', map->dim_count, "()");
    if (map->symbol_count)
        print_declarations(printer, 's', map->symbol_count, "[]");
    print_text(printer, map->is_equality ? " : (" : " -> (");
    print_results(&(struct affine_printer){.printer = printer}, map);
    PUT_LITERAL(printer, ")>");
}

void print_affine_expr_of_values(struct op_printer *printer, const struct affine_expr *expr,
                                 const struct op *op, uint32_t first_dim, uint32_t first_symbol)
{
    print_expr(&(struct affine_printer){printer, op, first_dim, first_symbol}, expr);
}

void print_affine_indices(struct op_printer *printer, const struct op *op, uint32_t first_operand,
                          const struct affine_map *map)
{
    put_char(printer, '[');
    print_results(&(struct affine_printer){printer, op, first_operand, first_operand + map->dim_count}, map);
    put_char(printer, ']');
}
