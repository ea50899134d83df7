#include "core/dialects/arith/op_def_macros.h"

#include "core/ir/wide.h"
#include "core/text/syntax.h"
#include "core/text/text.h"

const struct enum_def arith_fastmath_enum = {
    .name = "arith.fastmath",
    .cases = (const struct enum_case[]){{"none", 0},
                                        {"reassoc", 1},
                                        {"nnan", 2},
                                        {"ninf", 4},
                                        {"nsz", 8},
                                        {"arcp", 16},
                                        {"contract", 32},
                                        {"afn", 64},
                                        {"fast", 127},
                                        {0}},
    .separator = ",",
};

const struct attr_def fastmath_attrs[] = {FASTMATH_ATTR, {0}};
const struct attr_def optional_fastmath_attrs[] = {
    {.name = "fastmath", .accepts = ATTRS_ENUM, .enumeration = &arith_fastmath_enum, .optional = true},
    {0},
};

const struct enum_case int_predicate_cases[] = {
    {"eq", CMP_EQ},
    {"ne", CMP_NE},
    {"slt", CMP_SLT},
    {"sle", CMP_SLE},
    {"sgt", CMP_SGT},
    {"sge", CMP_SGE},
    {"ult", CMP_ULT},
    {"ule", CMP_ULE},
    {"ugt", CMP_UGT},
    {"uge", CMP_UGE},
    {0},
};

const struct value_group unary_operands[] = {{.name = "operand", .same_type_as = "result"}, {0}};
const struct value_group binary_operands[] = {
    {.name = "lhs", .same_type_as = "result"}, {.name = "rhs", .same_type_as = "result"}, {0}};
const struct value_group int_results[] = {{.name = "result", .types = INT_LIKE}, {0}};
const struct value_group float_results[] = {{.name = "result", .types = FLOAT_LIKE}, {0}};

void name_results_after_groups(struct namer *namer, const struct op *op)
{
    for (uint32_t i = 0; i < op->result_count; i++)
        namer_set_name(namer, op->results[i], str_from_text(op->def->results[i].name));
}

bool report_cast_types(struct job *job, const struct op *op, const char *constraint)
{
    return op_error(job, op, "%s, found '%s' to '%s'", constraint,
                    type_to_text(job, op_get_operand(op, 0)->type), type_to_text(job, op->results[0]->type));
}

void name_integer_constant(struct namer *namer, const struct op *op, const char *prefix)
{
    const struct attr *value = op_get_attr(op, "value");
    if (value->type->classes & TYPES_OF_BOOL) {
        namer_set_name(namer, op->results[0], str_from_text(value->integer ? "true" : "false"));
        return;
    }
    struct buffer *text = &namer_get_job(namer)->text;
    size_t start = text->length;
    buffer_append_text(text, prefix);
    attr_integer_print(value, text);
    if (value->type->kind == TYPE_INTEGER) {
        buffer_append_text(text, "_i");
        buffer_append_unsigned(text, value->type->width);
    }
    struct str name = arena_copy_str(&namer_get_job(namer)->scratch,
                                     (struct str){text->data + start, text->length - start});
    text->length = start;
    namer_set_name(namer, op->results[0], name);
}
