/* The definitions of bufferization's ops. */
#include "core/dialects/bufferization/buffer_models.h"
#include "core/dialects/bufferization/bufferization.h"
#include "core/dialects/bufferization/simplify.h"
#include "core/dialects/dialects.h"
#include "core/dialects/utils/rules.h"
#include "core/ir/unsupported.h"
#include "core/text/syntax.h"
#include "core/text/text.h"

#define UNIT(attr_name) {.name = (attr_name), .accepts = ATTRS_UNIT}

/* ---- to_tensor and to_buffer */

/* Until MLIR 20 the syntax of both ops had only the memref type. */
static void parse_conversion_types(struct op_parser *parser)
{
    position at = parser_get_position(parser);
    const struct type *from = parse_type(parser), *to = from;
    if (accept_token(parser, "to"))
        to = parse_type(parser);
    else if (!type_is_memref(from))
        parse_error(parser, at, "expected a memref type, or two types with 'to' between them, but got '%s'",
                    type_to_text(parser_get_job(parser), from));
    else if (parser_get_op_def(parser) == &bufferization_to_tensor_op)
        to = type_convert_to_tensor(parser_get_job(parser), to);
    else
        from = type_convert_to_tensor(parser_get_job(parser), from);
    parser_set_operand_type(parser, 0, from);
    parser_add_result(parser, 0, to);
}

static void print_conversion_types(struct op_printer *printer, const struct op *op)
{
    print_format(printer, "%t to %t", op_get_operand(op, 0)->type, op->results[0]->type);
}

static const struct directive conversion_types[] = {
    {"Types", parse_conversion_types, print_conversion_types},
    {0},
};

static bool verify_conversion(struct job *job, const struct op *op)
{
    const struct type *from = op_get_operand(op, 0)->type, *to = op->results[0]->type;
    const struct type *tensor = op->def == &bufferization_to_tensor_op ? to : from,
                      *buffer = tensor == to ? from : to;
    if (tensor->kind == TYPE_OPAQUE && !type_is_tensor(buffer))
        return job->unsupported ||
               record_unsupported_op(
                   job, op,
                   arena_printf(&job->arena, "a builtin tensor and a builtin memref, but got '%s' and '%s'",
                                type_to_text(job, tensor), type_to_text(job, buffer)));
    if (!type_is_tensor(tensor) || !type_is_memref(buffer))
        return op_error(job, op, "requires a tensor and a memref, but got '%s' and '%s'",
                        type_to_text(job, tensor), type_to_text(job, buffer));
    if (from->element != to->element || from->unranked != to->unranked || from->rank != to->rank ||
        (from->rank && memcmp(from->shape, to->shape, from->rank * sizeof *from->shape) != 0))
        return op_error(job, op, "requires the same shape and element type in '%s' and '%s'",
                        type_to_text(job, tensor), type_to_text(job, buffer));
    return true;
}

const struct op_def bufferization_to_tensor_op = {
    .name = "bufferization.to_tensor",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({.name = "buffer", .effects = EFFECT_READ | EFFECT_EXPOSE}),
    .results = RESULTS({.name = "result"}),
    .attrs = ATTRS(UNIT("restrict"), UNIT("writable")),
    .assembly_format =
        "$buffer (`restrict` $restrict^)? (`writable` $writable^)? attr-dict `:` custom<Types>()",
    .directives = conversion_types,
    .verify = verify_conversion,
    .canonicalize = simplify_to_tensor,
    .buffer = &bufferization_to_tensor_buffer,
};

const struct op_def bufferization_to_buffer_op = {
    .name = "bufferization.to_buffer",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({.name = "tensor"}),
    .results = RESULTS({.name = "buffer", .source = BUFFER_BORROWED}),
    .attrs = ATTRS(UNIT("read_only")),
    .assembly_format = "$tensor (`read_only` $read_only^)? attr-dict `:` custom<Types>()",
    .directives = conversion_types,
    .verify = verify_conversion,
    .canonicalize = simplify_to_buffer,
    .buffer = &bufferization_to_buffer_buffer,
};

/* ---- Explicit allocation and materialization */

static bool verify_alloc_tensor(struct job *job, const struct op *op)
{
    if (!job->unsupported && op->results[0]->type->unranked)
        record_unsupported_op(
            job, op,
            arena_printf(&job->arena,
                         "the result of 'bufferization.alloc_tensor' to be ranked, but it has type '%s'",
                         type_to_text(job, op->results[0]->type)));
    uint32_t expected = alloc_tensor_get_copy(op) ? 0 : type_count_dynamic_dims(op->results[0]->type);
    uint32_t actual = op_get_operand_group(op, ALLOC_TENSOR_SIZES).count;
    return actual == expected || op_error(job, op, "expected %u dynamic sizes, but got %u", expected, actual);
}

static struct fold_result *get_alloc_tensor_sizes(struct job *job, const struct op *op)
{
    return alloc_tensor_get_copy(op) ? nullptr : op_get_result_sizes(job, op, 0);
}

static struct value *get_copied_tensor(const struct value *result)
{
    const struct operand *copy = alloc_tensor_get_copy(result->op);
    return copy ? copy->value : nullptr;
}

static const struct shape_interface alloc_tensor_shape = {.get_result_sizes = get_alloc_tensor_sizes,
                                                          .get_shape_source = get_copied_tensor};

const struct op_def bufferization_alloc_tensor_op = {
    .name = "bufferization.alloc_tensor",
    .traits = OP_EFFECTS_LISTED | OP_OPERAND_SEGMENTS,
    .operands = OPERANDS({.name = "dynamic_sizes", .arity = ARITY_VARIADIC, .types = TYPES_INDEX},
                         {.name = "copy", .arity = ARITY_OPTIONAL, .same_type_as = "result"},
                         {.name = "size_hint", .arity = ARITY_OPTIONAL, .types = TYPES_INDEX}),
    .results = RESULTS({.name = "result", .types = TYPES_IN_TENSOR, .source = BUFFER_HEAP}),
    .attrs = ATTRS({.name = "memory_space", .optional = true}),
    .assembly_format =
        "`(` $dynamic_sizes `)` (`copy` `(` $copy^ `)`)? (`size_hint` `` `=` `` $size_hint^)? attr-dict "
        "`:` type($result)",
    .verify = verify_alloc_tensor,
    .canonicalize = simplify_alloc_tensor,
    .buffer = &bufferization_alloc_tensor_buffer,
    .shape = &alloc_tensor_shape,
};

const struct op_def bufferization_dealloc_tensor_op = {
    .name = "bufferization.dealloc_tensor",
    .traits = OP_EFFECTS_LISTED | OP_OBSERVABLE,
    .operands = OPERANDS({.name = "tensor", .types = TYPES_IN_TENSOR}),
    .assembly_format = "$tensor attr-dict `:` type($tensor)",
    .buffer = &bufferization_dealloc_tensor_buffer,
};

static bool verify_materialize(struct job *job, const struct op *op)
{
    const struct type *source = op_get_operand(op, 0)->type, *destination = op_get_operand(op, 1)->type;
    bool is_buffer = type_is_memref(destination);
    if (op->result_count == is_buffer)
        return op_error(job, op,
                        "must have a result exactly when 'dest' is a tensor, but has %u results for '%s'",
                        op->result_count, type_to_text(job, destination));
    if (op_get_attr(op, "restrict") && !is_buffer)
        return op_error(job, op, "'restrict' is valid only for memref destinations, but 'dest' is '%s'",
                        type_to_text(job, destination));
    if ((op_get_attr(op, "writable") != nullptr) != is_buffer)
        return op_error(
            job, op,
            "'writable' must be specified if and only if the destination is of memref type; 'dest' is '%s'",
            type_to_text(job, destination));
    if (source->element != destination->element || source->unranked != destination->unranked ||
        !type_shapes_are_compatible(source, destination))
        return op_error(job, op,
                        "source and destination types are incompatible: expected the same shape and element "
                        "type in '%s' and '%s'",
                        type_to_text(job, source), type_to_text(job, destination));
    return true;
}

const struct op_def bufferization_materialize_in_destination_op = {
    .name = "bufferization.materialize_in_destination",
    .traits = OP_EFFECTS_LISTED,
    .operands =
        OPERANDS({.name = "source", .types = TYPES_IN_TENSOR},
                 {.name = "dest", .types = TYPES_IN_TENSOR | TYPES_IN_MEMREF, .effects = EFFECT_WRITE}),
    .results = RESULTS(
        {.name = "result", .arity = ARITY_OPTIONAL, .types = TYPES_IN_TENSOR, .same_type_as = "dest"}),
    .attrs = ATTRS(UNIT("restrict"), UNIT("writable")),
    .assembly_format = "$source `in` (`restrict` $restrict^)? (`writable` $writable^)? $dest attr-dict `:` "
                       "functional-type(operands, results)",
    .verify = verify_materialize,
    .buffer = &bufferization_materialize_in_destination_buffer,
};

/* ---- Buffers */

static bool verify_clone(struct job *job, const struct op *op)
{
    const struct type *from = op_get_operand(op, 0)->type, *to = op->results[0]->type;
    return (from->element == to->element && type_shapes_are_compatible(from, to)) || job->unsupported ||
           record_unsupported_op(job, op,
                                 arena_printf(&job->arena,
                                              "'bufferization.clone' to preserve the shape and the element "
                                              "type, but it converts '%s' to '%s'",
                                              type_to_text(job, from), type_to_text(job, to)));
}

const struct op_def bufferization_clone_op = {
    .name = "bufferization.clone",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({.name = "input", .types = TYPES_IN_MEMREF, .effects = EFFECT_READ}),
    .results = RESULTS({.name = "output", .types = TYPES_IN_MEMREF, .source = BUFFER_HEAP}),
    .assembly_format = "$input attr-dict `:` type($input) `to` type($output)",
    .verify = verify_clone,
    .canonicalize = simplify_clone,
};

static void parse_dealloc(struct op_parser *parser)
{
    if (accept_token(parser, "(")) {
        parse_typed_operands(parser, DEALLOC_MEMREFS);
        parse_token(parser, ")");
        parse_token(parser, "if");
        parse_token(parser, "(");
        parse_operand_list(parser, DEALLOC_CONDITIONS);
        parse_token(parser, ")");
    }
    if (accept_token(parser, "retain")) {
        parse_token(parser, "(");
        for (uint32_t left = parse_typed_operands(parser, DEALLOC_RETAINED); left; left--)
            parser_add_result(parser, 0, type_get_bool(parser_get_job(parser)));
        parse_token(parser, ")");
    }
    accept_attr_dict(parser);
}

static void print_dealloc(struct op_printer *printer, const struct op *op)
{
    if (dealloc_get_memref_count(op)) {
        print_text(printer, " (");
        print_typed_operands(printer, op, op_get_operand_group(op, DEALLOC_MEMREFS));
        print_text(printer, ") if (");
        print_operands(printer, op, op_get_operand_group(op, DEALLOC_CONDITIONS));
        print_text(printer, ")");
    }
    if (op->result_count) {
        print_text(printer, " retain (");
        print_typed_operands(printer, op, op_get_operand_group(op, DEALLOC_RETAINED));
        print_text(printer, ")");
    }
    print_attr_dict(printer, op, nullptr);
}

static bool verify_dealloc(struct job *job, const struct op *op)
{
    uint32_t memref_count = op_get_operand_group(op, DEALLOC_MEMREFS).count;
    uint32_t condition_count = op_get_operand_group(op, DEALLOC_CONDITIONS).count;
    uint32_t retained_count = op_get_operand_group(op, DEALLOC_RETAINED).count;
    if (memref_count != condition_count)
        return op_error(
            job, op,
            "must have the same number of conditions as memrefs to deallocate: expected %u, but got %u",
            memref_count, condition_count);
    return retained_count == op->result_count ||
           op_error(job, op, "must have a result for each retained operand: expected %u, but got %u",
                    retained_count, op->result_count);
}

const struct op_def bufferization_dealloc_op = {
    .name = "bufferization.dealloc",
    .traits = OP_EFFECTS_LISTED | OP_OPERAND_SEGMENTS,
    .operands = OPERANDS(
        {.name = "memrefs", .arity = ARITY_VARIADIC, .types = TYPES_IN_MEMREF, .effects = EFFECT_FREE},
        {.name = "conditions", .arity = ARITY_VARIADIC, .types = TYPES_BOOL},
        {.name = "retained", .arity = ARITY_VARIADIC, .types = TYPES_IN_MEMREF}),
    .results = RESULTS({.name = "updatedConditions", .arity = ARITY_VARIADIC, .types = TYPES_BOOL}),
    .parse = parse_dealloc,
    .print = print_dealloc,
    .verify = verify_dealloc,
    .canonicalize = simplify_dealloc,
};

static const struct op_def *const ops[] = {
    &bufferization_to_tensor_op,
    &bufferization_to_buffer_op,
    &bufferization_alloc_tensor_op,
    &bufferization_dealloc_tensor_op,
    &bufferization_materialize_in_destination_op,
    &bufferization_clone_op,
    &bufferization_dealloc_op,
    nullptr,
};
static const struct op_def *const *const op_lists[] = {ops, nullptr};

const struct dialect bufferization_dialect = {.name = "bufferization", .ops = op_lists};
