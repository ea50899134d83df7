/* The ops that allocate and free buffers: on the heap, on the stack and in globals. */
#include "core/dialects/memref/callbacks.h"
#include "core/ir/symbols.h"

/* ---- Heap and stack */

static uint32_t count_layout_symbols(const struct attr *layout)
{
    if (layout && layout->kind == ATTR_AFFINE_MAP)
        return layout->map->symbol_count;
    if (!layout || layout->kind != ATTR_STRIDED)
        return 0;
    uint32_t count = layout->integer == DYNAMIC;
    for (uint32_t i = 0; i < layout->count; i++)
        count += layout->ints[i] == DYNAMIC;
    return count;
}

static bool verify_allocation(struct job *job, const struct op *op)
{
    uint32_t sizes = op_get_operand_group(op, 0).count,
             symbols = count_layout_symbols(op_get_result_type(op)->layout);
    if (!verify_dynamic_sizes(job, op, sizes) || !verify_alignment(job, op))
        return false;
    return op->operand_count - sizes == symbols ||
           op_error(job, op, "requires %u symbol operands for its layout, but got %u", symbols,
                    op->operand_count - sizes);
}

static const struct value_group allocation_operands[] = {
    INDEX_LIST("dynamicSizes"), INDEX_LIST("symbols"), {0}};

#define ALLOCATION_SYNTAX "`(` $dynamicSizes `)` (`` `[` $symbols^ `]`)? attr-dict `:` type($memref)"

const struct op_def memref_alloc_op = {
    .name = "memref.alloc",
    .traits = OP_EFFECTS_LISTED | OP_OPERAND_SEGMENTS,
    .operands = allocation_operands,
    .results = RESULTS({"memref", .types = RANKED_MEMREF, .source = BUFFER_HEAP}),
    .attrs = alignment_attrs,
    .assembly_format = ALLOCATION_SYNTAX,
    .result_name = "alloc",
    .verify = verify_allocation,
    .canonicalize = memref_simplify_allocation,
    .shape = &leading_sizes_shape,
};

const struct op_def memref_alloca_op = {
    .name = "memref.alloca",
    .traits = OP_EFFECTS_LISTED | OP_OPERAND_SEGMENTS,
    .operands = allocation_operands,
    .results = RESULTS({"memref", .types = RANKED_MEMREF, .source = BUFFER_STACK}),
    .attrs = alignment_attrs,
    .assembly_format = ALLOCATION_SYNTAX,
    .result_name = "alloca",
    .verify = verify_allocation,
    .canonicalize = memref_simplify_allocation,
    .shape = &leading_sizes_shape,
};

static bool verify_realloc(struct job *job, const struct op *op)
{
    const struct type *source = op_get_operand_type(op, 0), *type = op_get_result_type(op);
    if (source->rank != 1 || type->rank != 1 || !has_identity_layout(source) || !has_identity_layout(type))
        return op_error(job, op, "requires memrefs of rank 1 with the identity layout, but got '%s' and '%s'",
                        type_to_text(job, source), type_to_text(job, type));
    return verify_same_element(job, op, source, type) && memref_verify_same_space(job, op) &&
           verify_dynamic_sizes(job, op, op->operand_count - 1) && verify_alignment(job, op);
}

const struct op_def memref_realloc_op = {
    .name = "memref.realloc",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({"source", .types = RANKED_MEMREF, .effects = EFFECT_READ | EFFECT_FREE},
                         {"size", ARITY_OPTIONAL, .types = TYPES_INDEX}),
    .results = RESULTS({"result", .types = RANKED_MEMREF, .source = BUFFER_HEAP}),
    .attrs = alignment_attrs,
    .assembly_format = "$source (`(` $size^ `)`)? attr-dict `:` type($source) `to` type($result)",
    .verify = verify_realloc,
    .shape = &trailing_sizes_shape,
};

const struct op_def memref_dealloc_op = {
    .name = "memref.dealloc",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({"memref", .types = ANY_MEMREF, .effects = EFFECT_FREE}),
    .assembly_format = "$memref attr-dict `:` type($memref)",
    .canonicalize = memref_simplify_any_cast,
};

static void parse_scope(struct op_parser *parser)
{
    type_vec types = accept_arrow_types(parser);
    parser_add_results(parser, 0, types.items, types.count);
    parse_region(parser, 0, nullptr, 0);
    accept_attr_dict(parser);
}

static void print_scope(struct op_printer *printer, const struct op *op)
{
    print_text(printer, " ");
    if (op->result_count) {
        print_text(printer, " -> (");
        print_value_types(printer, op->results, op->result_count);
        print_text(printer, ")");
    }
    print_text(printer, " ");
    print_region(printer, op->regions, op->result_count ? REGION_TERMINATORS : 0);
    print_attr_dict(printer, op, nullptr);
}

const struct op_def memref_alloca_scope_op = {
    .name = "memref.alloca_scope",
    .traits = OP_EFFECTS_LISTED | OP_ALLOCATION_SCOPE,
    .results = RESULTS({"results", .arity = ARITY_VARIADIC}),
    .regions = REGIONS({"body", .single_block = true, .terminator = &memref_alloca_scope_return_op,
                        .implicit_terminator = true}),
    .parse = parse_scope,
    .print = print_scope,
    .verify = verify_no_arguments,
    .flow = FLOW_ALTERNATIVES,
};

const struct op_def memref_alloca_scope_return_op = {
    .name = "memref.alloca_scope.return",
    .traits = OP_EFFECTS_LISTED | OP_TERMINATOR,
    .operands = OPERANDS({"values", .arity = ARITY_VARIADIC}),
    .parents = PARENTS(&memref_alloca_scope_op),
    .assembly_format = "attr-dict ($values^ `:` type($values))?",
};

/* ---- Globals */

static void parse_initializer(struct op_parser *parser)
{
    struct job *job = parser_get_job(parser);
    const struct type *type = parse_type_of_class(parser, RANKED_MEMREF);
    parser_set_attr(parser, "type", attr_get_type_attr(job, type));
    if (accept_token(parser, "="))
        parser_set_attr(parser, "initial_value",
                        accept_token(parser, "uninitialized")
                            ? attr_get_unit(job)
                            : parse_attr_of_type(parser, type_convert_to_tensor(job, type)));
}

static void print_initializer(struct op_printer *printer, const struct op *op)
{
    const struct attr *value = op_get_attr(op, "initial_value");
    print_type(printer, op_get_attr(op, "type")->type);
    if (!value)
        return;
    print_text(printer, value->kind == ATTR_UNIT ? " = uninitialized" : " = ");
    if (value->kind != ATTR_UNIT)
        print_attr_without_type(printer, value);
}

bool memref_can_initialize(const struct type *type, const struct attr *value)
{
    return (value->kind == ATTR_DENSE || value->kind == ATTR_RESOURCE || value->kind == ATTR_SPARSE) &&
           shapes_are_equal(value->type, type) && value->type->element == type->element;
}

static bool verify_global(struct job *job, const struct op *op)
{
    const struct type *type = op_get_attr(op, "type")->type;
    const struct attr *value = op_get_attr(op, "initial_value");
    if (!type_is_memref(type) || !type_has_static_shape(type))
        return op_error(job, op, "type should be static shaped memref, but got '%s'",
                        type_to_text(job, type));
    if (value && value->kind != ATTR_UNIT && !memref_can_initialize(type, value))
        return op_error(job, op, "initial value should be a unit, or elements of type '%s', but got %s",
                        type_to_text(job, type_convert_to_tensor(job, type)),
                        value->type ? type_to_text(job, value->type) : "an attribute without a type");
    return verify_alignment(job, op);
}

const struct op_def memref_global_op = {
    .name = "memref.global",
    .traits = OP_EFFECTS_LISTED | OP_SYMBOL,
    .attrs = ATTRS({"sym_name", .accepts = ATTRS_SYMBOL_NAME},
                   {"sym_visibility", ATTRS_STRING, .optional = true}, {"type", .accepts = ATTRS_TYPE},
                   {"initial_value", .optional = true}, {"constant", .accepts = ATTRS_UNIT}, ALIGNMENT_ATTR),
    .assembly_format = "($sym_visibility^)? (`constant` $constant^)? $sym_name `:` "
                       "custom<Initializer>($type, $initial_value) attr-dict",
    .directives = DIRECTIVES({"Initializer", parse_initializer, print_initializer}),
    .verify = verify_global,
};

static bool verify_get_global(struct job *job, const struct op *op)
{
    struct str name = op_get_attr(op, "name")->text;
    const struct op *global = symbol_lookup(job, op, name);
    if (!op_is(global, &memref_global_op))
        return op_error(job, op, "'%.*s' does not reference a valid global memref", STR_ARG(name));
    const struct type *type = op_get_attr(global, "type")->type;
    return type == op_get_result_type(op) ||
           op_error(job, op, "result type '%s' does not match type '%s' of the global memref @%.*s",
                    type_to_text(job, op_get_result_type(op)), type_to_text(job, type), STR_ARG(name));
}

const struct op_def memref_get_global_op = {
    .name = "memref.get_global",
    .traits = OP_EFFECTS_LISTED,
    .results = RESULTS({"result", .types = RANKED_MEMREF, .source = BUFFER_BORROWED}),
    .attrs = ATTRS({"name", .accepts = ATTRS_FLAT_SYMBOL}),
    .assembly_format = "$name `:` type($result) attr-dict",
    .verify = verify_get_global,
};

const struct op_def *const memref_allocation_ops[] = {
    &memref_alloc_op,   &memref_alloca_op,       &memref_realloc_op,
    &memref_dealloc_op, &memref_alloca_scope_op, &memref_alloca_scope_return_op,
    &memref_global_op,  &memref_get_global_op,   nullptr,
};
