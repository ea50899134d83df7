/* Prints expressions with the functions floordiv, ceildiv, mod, min and max, and the terms of the highest
 * degree first. */
#include "core/analysis/sizes/expr.h"

constexpr size_t MAX_FORMULA_LENGTH = 16 << 10;

struct formula_printer {
    struct job *job;
    const char *(*get_name)(const struct size_atom *atom, void *data);
    void *data;
    size_t max_length; /* of `job->text` */
};

static void print_expr(const struct formula_printer *printer, const struct size_expr *expr);

static const char *format_value_name(struct job *job, const struct value *value)
{
    if (value->name_length)
        return arena_copy_str(&job->arena, value_get_name(value)).data;
    return value->op ? arena_printf(&job->arena, "result #%u", value->index)
                     : arena_printf(&job->arena, "%%arg%u", value->index);
}

const char *size_format_atom_name(struct job *job, const struct size_atom *atom)
{
    const char *name = format_value_name(job, atom->value);
    return atom->dim == SIZE_SCALAR ? name : arena_printf(&job->arena, "%s[%d]", name, atom->dim);
}

static void print_atom(const struct formula_printer *printer, const struct size_atom *atom)
{
    static const char *const function_names[] = {[SIZE_FLOOR_DIV] = "floordiv(",
                                                 [SIZE_MOD] = "mod(",
                                                 [SIZE_MINIMUM] = "min(",
                                                 [SIZE_MAXIMUM] = "max("};
    struct job *job = printer->job;
    if (atom->value) {
        const char *name = printer->get_name ? printer->get_name(atom, printer->data) : nullptr;
        buffer_append_text(&job->text, name ? name : size_format_atom_name(job, atom));
        return;
    }
    const struct size_expr *first = atom->operands[0];
    bool rounds_up =
        atom->kind == SIZE_FLOOR_DIV && size_get_constant(atom->operands[1]) == first->constant + 1;
    buffer_append_text(&job->text, rounds_up ? "ceildiv(" : function_names[atom->kind]);
    print_expr(printer, rounds_up ? size_add_constant(job, first, -first->constant) : first);
    for (uint32_t i = 1; i < atom->operand_count; i++) {
        buffer_append_text(&job->text, ", ");
        print_expr(printer, atom->operands[i]);
    }
    buffer_append_char(&job->text, ')');
}

/* `monomial` is null for the constant term. */
static void print_term(const struct formula_printer *printer, int64_t coefficient,
                       const struct size_monomial *monomial, bool is_first)
{
    struct buffer *text = &printer->job->text;
    if (coefficient < 0 || !is_first)
        buffer_append_text(text, is_first ? "-" : coefficient < 0 ? " - " : " + ");
    int64_t magnitude = coefficient < 0 ? -coefficient : coefficient;
    if (magnitude != 1 || !monomial)
        buffer_append_int(text, magnitude);
    for (uint32_t i = 0; monomial && i < monomial->degree; i++) {
        if (i || magnitude != 1)
            buffer_append_text(text, " * ");
        print_atom(printer, monomial->atoms[i]);
    }
}

static void print_expr(const struct formula_printer *printer, const struct size_expr *expr)
{
    bool is_first = true;
    for (uint32_t degree = MAX_SIZE_DEGREE; degree > 0; degree--) {
        for (uint32_t i = 0; i < expr->term_count && printer->job->text.length <= printer->max_length; i++) {
            if (expr->terms[i].monomial->degree == degree) {
                print_term(printer, expr->terms[i].coefficient, expr->terms[i].monomial, is_first);
                is_first = false;
            }
        }
    }
    if (expr->constant || is_first)
        print_term(printer, expr->constant, nullptr, is_first);
}

const char *size_format(struct job *job, const struct size_expr *expr,
                        const char *(*get_name)(const struct size_atom *atom, void *data), void *data)
{
    if (!expr)
        return nullptr;
    size_t start = job->text.length;
    print_expr(&(struct formula_printer){job, get_name, data, start + MAX_FORMULA_LENGTH}, expr);
    struct str text = {job->text.data + start, job->text.length - start};
    job->text.length = start;
    return text.length <= MAX_FORMULA_LENGTH ? arena_copy_str(&job->arena, text).data : nullptr;
}

const char *size_format_unknown_reason(struct job *job, const struct size_expr *expr)
{
    static const char *const reasons[] = {
        [SIZE_DEPENDS_ON_DATA] = "depends on data",
        [SIZE_DEPENDS_ON_ITERATION] = "depends on the loop iteration",
        [SIZE_DEPENDS_ON_BRANCH] = "depends on a condition",
        [SIZE_DEPENDS_ON_CALL] = "depends on a callee",
        [SIZE_NOT_MODELLED] = "has no formula",
    };
    if (!expr)
        return "has no formula: the type is unranked, its element size is unknown, or the expression is too "
               "large";
    const struct size_atom *atom = expr->properties.unknown;
    if (!atom)
        return nullptr;
    const struct op *op = atom->value->op ? atom->value->op : block_get_parent_op(atom->value->block);
    const char *name = format_value_name(job, atom->value);
    if (atom->dim != SIZE_SCALAR)
        name = arena_printf(&job->arena, "dimension %d of %s", atom->dim, name);
    return arena_printf(&job->arena, "%s: %s comes from '%s'", reasons[atom->reason], name,
                        op ? op->def->name : "an erased block");
}
