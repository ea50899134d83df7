/* The functions with which format strings and print callbacks print the parts of an op. */
#include "core/text/generic.h"
#include "core/text/printer.h"

/* ---- Attributes */

void print_declared_attr(struct op_printer *printer, const struct op *op, const char *name)
{
    const struct attr_def *def = op_def_find_attr(op->def, str_from_text(name));
    const struct attr *attr = op_get_attr(op, name);
    print_attr_as(printer, attr ? attr : attr_def_get_default(printer->job, def), def);
}

const struct attr *get_non_default_attr(struct job *job, const struct op *op, const struct attr_info *attr)
{
    const struct attr *value = named_attrs_get(op->attrs, op->attr_count, attr->name);
    return value && value != attr_def_get_default(job, attr->def) ? value : nullptr;
}

void print_attr_entries(struct op_printer *printer, const struct named_attr *entries, uint32_t count)
{
    if (count) {
        put_char(printer, ' ');
        print_entries(printer, entries, count);
    }
}

static bool is_attr_elided(struct op_printer *printer, const struct assembly_format *format,
                           const struct named_attr *entry, const char *const *elided)
{
    for (; elided && *elided; elided++)
        if (**elided == *entry->name.data && str_equal_text(entry->name, *elided))
            return true;
    const struct attr_info *attr = format_find_attr(format, entry->name);
    if (attr)
        return attr->in_format || entry->value == attr_def_get_default(printer->job, attr->def);
    return (format->def->traits & OP_OPERAND_SEGMENTS) && str_equal_text(entry->name, OPERAND_SEGMENT_SIZES);
}

void print_remaining_attrs(struct op_printer *printer, const struct op *op,
                           const struct assembly_format *format, const char *const *elided, bool with_keyword)
{
    uint32_t printed = 0;
    for (uint32_t i = 0; i < op->attr_count; i++) {
        if (is_attr_elided(printer, format, &op->attrs[i], elided))
            continue;
        print_text(printer, printed++ ? ", " : with_keyword ? " attributes {" : " {");
        print_entry(printer, &op->attrs[i]);
    }
    if (printed)
        put_char(printer, '}');
}

void print_attr_dict(struct op_printer *printer, const struct op *op, const char *const *elided)
{
    if (op->attr_count)
        print_remaining_attrs(printer, op, format_get(printer->job, op->def), elided, false);
}

void print_attr_dict_with_keyword(struct op_printer *printer, const struct op *op, const char *const *elided)
{
    if (op->attr_count)
        print_remaining_attrs(printer, op, format_get(printer->job, op->def), elided, true);
}

/* ---- Values */

void print_values(struct op_printer *printer, struct value *const *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        put_comma(printer, i);
        print_value(printer, values[i]);
    }
}

void print_value_types(struct op_printer *printer, struct value *const *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        put_comma(printer, i);
        print_type(printer, values[i]->type);
    }
}

void print_operands(struct op_printer *printer, const struct op *op, struct range range)
{
    for (uint32_t i = 0; i < range.count; i++) {
        put_comma(printer, i);
        print_value(printer, op_get_operand(op, range.first + i));
    }
}

void print_operand_types(struct op_printer *printer, const struct op *op, struct range range)
{
    for (uint32_t i = 0; i < range.count; i++) {
        put_comma(printer, i);
        print_type(printer, op_get_operand(op, range.first + i)->type);
    }
}

void print_typed_operands(struct op_printer *printer, const struct op *op, struct range range)
{
    if (!range.count)
        return;
    print_operands(printer, op, range);
    PUT_LITERAL(printer, " : ");
    print_operand_types(printer, op, range);
}

void print_result_types(struct op_printer *printer, struct value *const *results, uint32_t count)
{
    bool needs_parentheses = count != 1 || results[0]->type->kind == TYPE_FUNCTION;
    PUT_LITERAL(printer, " -> ");
    if (needs_parentheses)
        put_char(printer, '(');
    print_value_types(printer, results, count);
    if (needs_parentheses)
        put_char(printer, ')');
}

void print_arrow_types(struct op_printer *printer, const struct op *op)
{
    if (op->result_count)
        print_result_types(printer, op->results, op->result_count);
}

void print_functional_type(struct op_printer *printer, const struct op *op)
{
    put_char(printer, '(');
    print_operand_types(printer, op, (struct range){0, op->operand_count});
    put_char(printer, ')');
    print_result_types(printer, op->results, op->result_count);
}

void print_index_list(struct op_printer *printer, const struct op *op, uint32_t first_operand,
                      const struct attr *statics, const char *brackets)
{
    put_char(printer, brackets[0]);
    for (uint32_t i = 0; statics && i < statics->count; i++) {
        put_comma(printer, i);
        if (statics->ints[i] == DYNAMIC)
            print_value(printer, op_get_operand(op, first_operand++));
        else
            print_integer(printer, statics->ints[i]);
    }
    put_char(printer, brackets[1]);
}

void print_assignment_list(struct op_printer *printer, struct value *const *arguments, const struct op *op,
                           struct range values)
{
    put_char(printer, '(');
    for (uint32_t i = 0; i < values.count; i++) {
        put_comma(printer, i);
        print_format(printer, "%v = %v", arguments[i], op_get_operand(op, values.first + i));
    }
    put_char(printer, ')');
}
