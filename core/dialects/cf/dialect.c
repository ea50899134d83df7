/* The definitions of cf's ops. Their patterns rewrite one terminator; the canonicalizer merges blocks. */
#include "core/dialects/arith/integers.h"
#include "core/dialects/builtin/builtin.h"
#include "core/dialects/cf/buffer_models.h"
#include "core/dialects/cf/cf.h"
#include "core/dialects/dialects.h"
#include "core/ir/dense.h"
#include "core/ir/rewriter.h"
#include "core/text/syntax.h"
#include "core/text/text.h"

#include <assert.h>

static bool verify_successor_count(struct job *job, const struct op *op, uint32_t count)
{
    return op->successor_count == count ||
           op_error(job, op, "requires %u successors but found %u", count, op->successor_count);
}

/* Replaces the terminator `op` by a cf.br to its successor with index `successor`. */
static bool replace_with_branch(struct rewriter *rewriter, struct op *op, uint32_t successor)
{
    assert(successor < op->successor_count);
    struct range operands = op->def->branch->get_operands(op, successor);
    build_cf_br(&rewriter->builder, op_get_successor(op, successor),
                op_get_operand_values(rewriter->builder.job, op, operands), operands.count);
    return rewriter_erase(rewriter, op);
}

/* Whether all edges of `op` have the same successor and operands. The operands of the edges follow operand 0,
 * in order. */
static bool are_edges_identical(const struct op *op)
{
    uint32_t count = op_get_successor(op, 0)->argument_count;
    for (uint32_t i = 1; i < op->successor_count; i++)
        if (op_get_successor(op, i) != op_get_successor(op, 0))
            return false;
    for (uint32_t i = 1 + count; i < op->operand_count; i++)
        if (op_get_operand(op, i) != op_get_operand(op, i - count))
            return false;
    return true;
}

/* ---- cf.assert */

static bool canonicalize_assert(struct rewriter *rewriter, struct op *op)
{
    int64_t is_true;
    return value_get_constant_int(op_get_operand(op, 0), &is_true) && is_true && rewriter_erase(rewriter, op);
}

const struct op_def cf_assert_op = {
    .name = "cf.assert",
    .traits = OP_EFFECTS_LISTED | OP_OBSERVABLE,
    .operands = OPERANDS({.name = "arg", .types = TYPES_BOOL}),
    .attrs = ATTRS({.name = "msg", .accepts = ATTRS_STRING}),
    .assembly_format = "$arg `,` $msg attr-dict",
    .canonicalize = canonicalize_assert,
};

/* ---- cf.br and cf.cond_br. Their last operand groups are the successor operands. */

static uint32_t get_edge_group(const struct op *op, uint32_t successor)
{
    return successor + (op->def != &cf_br_op);
}

static struct range get_edge_operands(const struct op *op, uint32_t successor)
{
    return op_get_operand_group(op, get_edge_group(op, successor));
}

static void set_edge_operands(struct job *job, struct op *op, uint32_t successor, struct value *const *values,
                              uint32_t count)
{
    op_set_operand_group(job, op, get_edge_group(op, successor), values, count);
}

static bool verify_br(struct job *job, const struct op *op)
{
    return verify_successor_count(job, op, 1);
}

const struct op_def cf_br_op = {
    .name = "cf.br",
    .traits = OP_TERMINATOR | OP_EFFECTS_LISTED,
    .operands = OPERANDS({.name = "destOperands", .arity = ARITY_VARIADIC}),
    .assembly_format = "custom<Successor>($destOperands) attr-dict",
    .verify = verify_br,
    .branch = &(const struct branch_def){get_edge_operands, set_edge_operands},
    .buffer = &cf_branch_buffer,
};

struct op *build_cf_br(struct builder *builder, struct block *target, struct value *const *values,
                       uint32_t count)
{
    return build_op(builder, &(struct op_spec){.def = &cf_br_op,
                                               .operands = values,
                                               .operand_count = count,
                                               .successors = &target,
                                               .successor_count = 1});
}

static bool verify_cond_br(struct job *job, const struct op *op)
{
    const struct attr *weights = op_get_attr(op, "branch_weights");
    if (weights && weights->count && weights->count != 2)
        return op_error(job, op, "expected 2 branch weights, one for each successor, found %u",
                        weights->count);
    return verify_successor_count(job, op, 2);
}

static bool canonicalize_cond_br(struct rewriter *rewriter, struct op *op)
{
    int64_t known;
    if (value_get_constant_int(op_get_operand(op, 0), &known))
        return replace_with_branch(rewriter, op, !known);
    return are_edges_identical(op) && replace_with_branch(rewriter, op, 0);
}

const struct op_def cf_cond_br_op = {
    .name = "cf.cond_br",
    .traits = OP_TERMINATOR | OP_EFFECTS_LISTED | OP_OPERAND_SEGMENTS,
    .operands = OPERANDS({.name = "condition", .types = TYPES_BOOL},
                         {.name = "trueDestOperands", .arity = ARITY_VARIADIC},
                         {.name = "falseDestOperands", .arity = ARITY_VARIADIC}),
    .attrs = ATTRS({.name = "branch_weights", .accepts = ATTRS_DENSE_I32, .optional = true}),
    .assembly_format =
        "$condition (`weights` `(` $branch_weights^ `)`)? `,` custom<Successor>($trueDestOperands) `,` "
        "custom<Successor>($falseDestOperands) attr-dict",
    .verify = verify_cond_br,
    .branch = &(const struct branch_def){get_edge_operands, set_edge_operands},
    .canonicalize = canonicalize_cond_br,
    .buffer = &cf_branch_buffer,
};

/* ---- cf.switch. Successor 0 is the default, and successor i + 1 belongs to case i. */

enum { SWITCH_FLAG, SWITCH_DEFAULT, SWITCH_CASES };

#define CASE_SEGMENTS "case_operand_segments"
#define CASE_VALUES "case_values"

static struct range get_switch_operands(const struct op *op, uint32_t successor)
{
    if (!successor)
        return op_get_operand_group(op, SWITCH_DEFAULT);
    const struct attr *sizes = op_get_attr(op, CASE_SEGMENTS);
    return (struct range){op_get_operand_group(op, SWITCH_CASES).first +
                              get_segment_start(sizes, successor - 1),
                          sizes->ints[successor - 1]};
}

static void add_to_segment(struct job *job, struct op *op, const char *name, uint32_t index, int64_t change)
{
    const struct attr *segments = op_get_attr(op, name);
    struct arena_mark mark = arena_get_mark(&job->scratch);
    int64_t *sizes = arena_copy(&job->scratch, segments->ints, segments->count * sizeof *sizes);
    assert(index < segments->count && sizes[index] + change >= 0);
    sizes[index] += change;
    op_set_attr(job, op, name, attr_get_int_array(job, 32, sizes, segments->count));
    arena_release(&job->scratch, mark);
}

static void set_switch_operands(struct job *job, struct op *op, uint32_t successor,
                                struct value *const *values, uint32_t count)
{
    struct range old = get_switch_operands(op, successor);
    op_splice_operands(job, op, old, values, count);
    int64_t change = (int64_t)count - old.count;
    if (change)
        add_to_segment(job, op, OPERAND_SEGMENT_SIZES, successor ? SWITCH_CASES : SWITCH_DEFAULT, change);
    if (change && successor)
        add_to_segment(job, op, CASE_SEGMENTS, successor - 1, change);
}

/* Returns the successor of the first case that equals `value`, or the default successor if none does. */
static uint32_t find_case_successor(struct job *job, const struct op *op, const struct attr *value)
{
    const struct attr *cases = op_get_attr(op, CASE_VALUES);
    for (uint32_t i = 0; i + 1 < op->successor_count; i++)
        if (dense_get_integer(cases, i) == value->integer && dense_get_element(job, cases, i) == value)
            return i + 1;
    return 0;
}

static bool verify_switch(struct job *job, const struct op *op)
{
    const struct attr *cases = op_get_attr(op, CASE_VALUES), *segments = op_get_attr(op, CASE_SEGMENTS);
    const struct type *flag = op_get_operand(op, SWITCH_FLAG)->type;
    if (cases && (cases->kind != ATTR_DENSE || cases->type->element != flag || !flag->width))
        return op_error(
            job, op, "expected dense case values of the flag's type '%s' with a nonzero width, found '%.80s'",
            type_to_text(job, flag), attr_to_text(job, cases));
    int64_t case_count = cases ? type_get_element_count(cases->type) : 0;
    if (case_count != segments->count)
        return op_error(job, op, "expected %u case values, one for each case destination, found %lld",
                        segments->count, (long long)case_count);
    int64_t remaining = op_get_operand_group(op, SWITCH_CASES).count;
    for (uint32_t i = 0; remaining >= 0 && i < segments->count; i++)
        remaining = segments->ints[i] < 0 ? -1 : remaining - segments->ints[i];
    if (remaining)
        return op_error(
            job, op,
            "expected '" CASE_SEGMENTS
            "' to be non-negative sizes that sum to %u, the number of case operands, found '%.80s'",
            op_get_operand_group(op, SWITCH_CASES).count, attr_to_text(job, segments));
    return verify_successor_count(job, op, segments->count + 1);
}

static bool canonicalize_switch(struct rewriter *rewriter, struct op *op)
{
    const struct attr *known = value_get_constant(op_get_operand(op, SWITCH_FLAG));
    if (known && known->kind == ATTR_INTEGER)
        return replace_with_branch(rewriter, op, find_case_successor(rewriter->builder.job, op, known));
    return are_edges_identical(op) && replace_with_branch(rewriter, op, 0);
}

static void parse_cases(struct op_parser *parser)
{
    struct job *job = parser_get_job(parser);
    const struct type *type = parser_get_operand_type(parser, SWITCH_FLAG, 0);
    if (type->kind != TYPE_INTEGER || !type->width)
        parse_error(parser, parser_get_position(parser),
                    "expected the flag to be an integer of nonzero width, found '%s'",
                    type_to_text(job, type));
    attr_vec values = {};
    int_vec sizes = {};
    parse_token(parser, "[");
    parse_token(parser, "default");
    parse_token(parser, ":");
    parse_successor(parser, SWITCH_DEFAULT);
    while (accept_token(parser, ",")) {
        position at = parser_get_position(parser);
        const struct attr *value = type->width < 64 ? attr_get_integer(job, type, parse_integer(parser))
                                                    : parse_attr_of_type(parser, type);
        if (value->kind != ATTR_INTEGER || value->type != type)
            parse_error(parser, at, "expected an integer case value of type '%s', found '%.80s'",
                        type_to_text(job, type), attr_to_text(job, value));
        parse_token(parser, ":");
        uint32_t size = parse_successor(parser, SWITCH_CASES);
        VEC_PUSH(&job->scratch, &values, value);
        VEC_PUSH(&job->scratch, &sizes, size);
    }
    parse_token(parser, "]");
    if (values.count)
        parser_set_attr(parser, CASE_VALUES,
                        attr_get_dense(job, type_get_vector(job, INTS(values.count), type), values.items));
    parser_set_attr(parser, CASE_SEGMENTS, attr_get_int_array(job, 32, sizes.items, sizes.count));
}

/* MLIR prints the values as unsigned, but reads back only those that fit in an int64_t. */
static void print_case_value(struct op_printer *printer, const struct attr *cases, uint32_t index)
{
    uint32_t width = cases->type->element->width;
    if (width < 64)
        print_integer(printer, (int64_t)int_zero_extend(dense_get_integer(cases, index), width));
    else
        print_attr_without_type(printer, dense_get_element(printer_get_job(printer), cases, index));
}

static void print_cases(struct op_printer *printer, const struct op *op)
{
    const struct attr *cases = op_get_attr(op, CASE_VALUES), *segments = op_get_attr(op, CASE_SEGMENTS);
    struct range operands = op_get_operand_group(op, SWITCH_DEFAULT);
    print_text(printer, "[");
    print_newline(printer, 2);
    print_text(printer, "default: ");
    print_successor(printer, op, 0, operands);
    for (uint32_t i = 0; i < segments->count; i++) {
        operands = (struct range){operands.first + operands.count, segments->ints[i]};
        print_text(printer, ",");
        print_newline(printer, 2);
        print_case_value(printer, cases, i);
        print_text(printer, ": ");
        print_successor(printer, op, i + 1, operands);
    }
    if (cases)
        print_newline(printer, 0);
    print_text(printer, "]");
}

const struct op_def cf_switch_op = {
    .name = "cf.switch",
    .traits = OP_TERMINATOR | OP_EFFECTS_LISTED | OP_OPERAND_SEGMENTS,
    .operands = OPERANDS({.name = "flag", .types = TYPES_IN_SCALAR | TYPES_OF_INTEGER},
                         {.name = "defaultOperands", .arity = ARITY_VARIADIC},
                         {.name = "caseOperands", .arity = ARITY_VARIADIC}),
    .attrs = ATTRS({.name = CASE_VALUES, .accepts = ATTRS_ELEMENTS, .optional = true},
                   {.name = CASE_SEGMENTS, .accepts = ATTRS_DENSE_I32}),
    .assembly_format =
        "$flag `:` type($flag) `,` custom<Cases>($case_values, $case_operand_segments) attr-dict",
    .directives = DIRECTIVES({"Cases", parse_cases, print_cases}),
    .verify = verify_switch,
    .branch = &(const struct branch_def){get_switch_operands, set_switch_operands},
    .canonicalize = canonicalize_switch,
    .buffer = &cf_branch_buffer,
};

static const struct op_def *const ops[] = {&cf_assert_op, &cf_br_op, &cf_cond_br_op, &cf_switch_op, nullptr};
static const struct op_def *const *const op_lists[] = {ops, nullptr};

const struct dialect cf_dialect = {.name = "cf", .ops = op_lists};
