/* The ops that read and write the elements of buffers. */
#include "core/dialects/memref/callbacks.h"
#include "core/ir/effects.h"

/* ---- Loads, stores and copies */

const struct op_def memref_load_op = {
    .name = "memref.load",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({"memref", .types = RANKED_MEMREF, .effects = EFFECT_READ}, INDEX_LIST("indices")),
    .results = RESULTS({"result", .same_type_as = "memref", .type_transform = type_transform_element}),
    .attrs = access_attrs,
    .assembly_format = "$memref `[` $indices `]` attr-dict `:` type($memref)",
    .verify = verify_access,
    .canonicalize = simplify_accessed_casts,
};

const struct op_def memref_store_op = {
    .name = "memref.store",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({"value", .same_type_as = "memref", .type_transform = type_transform_element,
                          .effects = EFFECT_ESCAPE},
                         {"memref", .types = RANKED_MEMREF, .effects = EFFECT_WRITE}, INDEX_LIST("indices")),
    .attrs = access_attrs,
    .assembly_format = "$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)",
    .verify = verify_access,
    .canonicalize = simplify_accessed_casts,
};

static bool verify_copy(struct job *job, const struct op *op)
{
    const struct type *source = op_get_operand_type(op, 0), *target = op_get_operand_type(op, 1);
    return verify_same_element(job, op, source, target) &&
           (type_shapes_are_compatible(source, target) ||
            op_error(job, op, "requires the same shape for all operands, but got '%s' and '%s'",
                     type_to_text(job, source), type_to_text(job, target)));
}

const struct op_def memref_copy_op = {
    .name = "memref.copy",
    .traits = OP_EFFECTS_LISTED | OP_COPY,
    .operands = OPERANDS({"source", .types = ANY_MEMREF, .effects = EFFECT_READ},
                         {"target", .types = ANY_MEMREF, .effects = EFFECT_WRITE}),
    .assembly_format = "$source `,` $target attr-dict `:` type($source) `to` type($target)",
    .verify = verify_copy,
    .canonicalize = memref_simplify_copy,
};

/* ---- Prefetching */

constexpr int MAX_LOCALITY = 3;

static const struct attr *parse_bool_keyword(struct op_parser *parser, const char *true_keyword,
                                             const char *false_keyword)
{
    bool chosen = accept_token(parser, true_keyword);
    if (!chosen && !accept_token(parser, false_keyword))
        parse_error(parser, parser_get_position(parser), "expected '%s' or '%s'", true_keyword,
                    false_keyword);
    return attr_get_bool(parser_get_job(parser), chosen);
}

static void parse_hints(struct op_parser *parser)
{
    parser_set_attr(parser, "isWrite", parse_bool_keyword(parser, "write", "read"));
    parse_token(parser, ",");
    parse_token(parser, "locality");
    parse_token(parser, "<");
    parse_declared_attr(parser, "localityHint");
    parse_token(parser, ">");
    parse_token(parser, ",");
    parser_set_attr(parser, "isDataCache", parse_bool_keyword(parser, "data", "instr"));
}

static void print_hints(struct op_printer *printer, const struct op *op)
{
    print_text(printer, op_get_attr(op, "isWrite")->integer ? "write, locality<" : "read, locality<");
    print_integer(printer, op_get_attr(op, "localityHint")->integer);
    print_text(printer, op_get_attr(op, "isDataCache")->integer ? ">, data" : ">, instr");
}

static bool verify_prefetch(struct job *job, const struct op *op)
{
    int64_t locality = op_get_attr(op, "localityHint")->integer;
    if (locality < 0 || locality > MAX_LOCALITY)
        return op_error(job, op, "locality must be between 0 and %d, but got %" PRId64, MAX_LOCALITY,
                        locality);
    return verify_indices(job, op);
}

static const struct op_def prefetch_op = {
    .name = "memref.prefetch",
    .traits = OP_EFFECTS_LISTED | OP_OBSERVABLE,
    .operands = OPERANDS({"memref", .types = RANKED_MEMREF, .effects = EFFECT_READ}, INDEX_LIST("indices")),
    .attrs = ATTRS({"isWrite", .accepts = ATTRS_BOOL}, {"localityHint", .accepts = ATTRS_I32},
                   {"isDataCache", .accepts = ATTRS_BOOL}),
    .assembly_format = "$memref `[` $indices `]` `,` custom<Hints>($isWrite, $localityHint, $isDataCache) "
                       "attr-dict `:` type($memref)",
    .directives = DIRECTIVES({"Hints", parse_hints, print_hints}),
    .verify = verify_prefetch,
    .canonicalize = simplify_accessed_casts,
};

/* ---- Atomic updates */

static const struct enum_case atomic_cases[] = {
    {"addf", 0},
    {"addi", 1},
    {"andi", 2},
    {"assign", MEMREF_ATOMIC_ASSIGN},
    {"maximumf", 4},
    {"maxnumf", 5},
    {"maxs", 6},
    {"maxu", 7},
    {"minimumf", 8},
    {"minnumf", 9},
    {"mins", 10},
    {"minu", 11},
    {"mulf", 12},
    {"muli", 13},
    {"ori", 14},
    {"xori", 15},
    {0},
};

const struct enum_def memref_atomic_kind = {.cases = atomic_cases};

/* clang-format off */
#define ATOMIC_TARGET {"memref", .types = RANKED_MEMREF | TYPES_OF_SIGNLESS | TYPES_OF_FLOAT, \
                       .effects = EFFECT_READ | EFFECT_WRITE}
/* clang-format on */

static const struct value_group old_element[] = {
    {"result", .same_type_as = "memref", .type_transform = type_transform_element}, {0}};

bool memref_verify_atomic_kind(struct job *job, const struct op *op, const struct attr *chosen,
                               const struct type *type)
{
    const struct enum_case *kind = memref_atomic_kind.cases;
    while (kind->value != (uint64_t)chosen->integer)
        kind++;
    bool on_floats = kind->name[strlen(kind->name) - 1] == 'f';
    if (strcmp(kind->name, "assign") != 0 && type->kind != (on_floats ? TYPE_FLOAT : TYPE_INTEGER))
        return op_error(job, op, "with kind '%s' expects %s type, but got '%s'", kind->name,
                        on_floats ? "a floating-point" : "an integer", type_to_text(job, type));
    return true;
}

static bool verify_atomic_rmw(struct job *job, const struct op *op)
{
    return memref_verify_atomic_kind(job, op, op_get_attr(op, "kind"), op_get_result_type(op)) &&
           verify_indices(job, op);
}

/* An atomic update may acquire or release a lock, so accesses to other memory must not move across it. */
constexpr auto ATOMIC_TRAITS = OP_EFFECTS_LISTED | OP_OBSERVABLE | OP_ALWAYS_RETURNS;

const struct op_def memref_atomic_rmw_op = {
    .name = "memref.atomic_rmw",
    .traits = ATOMIC_TRAITS,
    .operands = OPERANDS({"value", .same_type_as = "result"}, ATOMIC_TARGET, INDEX_LIST("indices")),
    .results = old_element,
    .attrs = ATTRS({"kind", ATTRS_ENUM, .enumeration = &memref_atomic_kind}),
    .assembly_format = "$kind $value `,` $memref `[` $indices `]` attr-dict `:` "
                       "`(` type($value) `,` type($memref) `)` `->` type($result)",
    .verify = verify_atomic_rmw,
    .canonicalize = simplify_accessed_casts,
};

static bool verify_generic_atomic_rmw(struct job *job, const struct op *op)
{
    const struct block *body = op_get_body(op);
    const struct type *type = op_get_result_type(op);
    if (body->argument_count != 1 || body->arguments[0]->type != type ||
        op_get_operand_type(body->last, 0) != type)
        return op_error(
            job, op, "expected the body to take and yield one '%s', but it has %u arguments and yields '%s'",
            type_to_text(job, type), body->argument_count,
            type_to_text(job, op_get_operand_type(body->last, 0)));
    FOR_EACH_OP (inner, body)
        if (op_get_effects(inner))
            return op_error(job, inner, "has side effects, but the body of '%s' must have none",
                            op->def->name);
    return verify_indices(job, op);
}

static const struct op_def atomic_yield_op = {
    .name = "memref.atomic_yield",
    .traits = OP_EFFECTS_LISTED | OP_TERMINATOR,
    .operands = OPERANDS({.name = "value"}),
    .parents = PARENTS(&memref_generic_atomic_rmw_op),
    .assembly_format = "$value attr-dict `:` type($value)",
};

const struct op_def memref_generic_atomic_rmw_op = {
    .name = "memref.generic_atomic_rmw",
    .traits = ATOMIC_TRAITS | OP_STRICT_BODY,
    .operands = OPERANDS(ATOMIC_TARGET, INDEX_LIST("indices")),
    .results = old_element,
    .regions = REGIONS({"body", .single_block = true, .terminator = &atomic_yield_op}),
    .assembly_format = "$memref `[` $indices `]` `:` type($memref) $body attr-dict",
    .verify = verify_generic_atomic_rmw,
    .flow = FLOW_PAYLOAD,
};

/* ---- DMA. The operands of dma_start are one list, which the ranks of the memrefs partition:
 * source[indices], target[indices], count, tag[indices], and optionally a stride and the count per stride. */

enum { DMA_SOURCE, DMA_TARGET, DMA_TAG, DMA_MEMREFS, DMA_STRIDE_OPERANDS = 2 };
constexpr unsigned DMA_EFFECTS = EFFECT_READ | EFFECT_WRITE | EFFECT_EXPOSE;

static void parse_next_ref(struct op_parser *parser, value_ref_vec *refs)
{
    struct value_ref ref = parse_value_ref(parser);
    VEC_PUSH(&parser_get_job(parser)->scratch, refs, ref);
}

static void parse_dma_access(struct op_parser *parser, value_ref_vec *refs)
{
    parse_next_ref(parser, refs);
    parse_token(parser, "[");
    if (!peek_token(parser, "]")) {
        do
            parse_next_ref(parser, refs);
        while (accept_token(parser, ","));
    }
    parse_token(parser, "]");
}

static void parse_dma_start(struct op_parser *parser)
{
    value_ref_vec refs = {};
    uint32_t starts[DMA_MEMREFS];
    for (uint32_t i = 0; i < DMA_MEMREFS; i++) {
        if (i == DMA_TAG) {
            parse_token(parser, ",");
            parse_next_ref(parser, &refs);
        }
        if (i != DMA_SOURCE)
            parse_token(parser, ",");
        starts[i] = refs.count;
        parse_dma_access(parser, &refs);
    }
    while (accept_token(parser, ","))
        parse_next_ref(parser, &refs);
    accept_attr_dict(parser);
    parse_token(parser, ":");
    position at = parser_get_position(parser);
    type_vec types = parse_type_list(parser);
    if (types.count != DMA_MEMREFS)
        parse_error(parser, at, "expected the types of the source, the target and the tag, but got %u types",
                    types.count);
    for (uint32_t i = 0, next = 0; i < refs.count; i++) {
        bool is_memref = next < DMA_MEMREFS && starts[next] == i;
        parser_add_operand(parser, 0, refs.items[i],
                           is_memref ? types.items[next++] : type_get_index(parser_get_job(parser)));
    }
}

/* Finds the three memrefs and the operand after the last index. False if the operands have another form. */
static bool locate_dma_operands(const struct op *op, uint32_t starts[DMA_MEMREFS + 1])
{
    uint32_t at = 0;
    for (uint32_t i = 0; i < DMA_MEMREFS; i++) {
        starts[i] = at += i == DMA_TAG;
        if (at >= op->operand_count || !type_matches(op_get_operand_type(op, at), RANKED_MEMREF))
            return false;
        at += 1 + op_get_operand_type(op, at)->rank;
    }
    starts[DMA_MEMREFS] = at;
    return at == op->operand_count || at + DMA_STRIDE_OPERANDS == op->operand_count;
}

static void print_dma_start(struct op_printer *printer, const struct op *op)
{
    uint32_t starts[DMA_MEMREFS + 1] = {};
    locate_dma_operands(op, starts);
    for (uint32_t i = 0; i < DMA_MEMREFS; i++) {
        if (i == DMA_TAG)
            print_format(printer, ", %v", op_get_operand(op, starts[i] - 1));
        print_format(printer, i ? ", %v[" : " %v[", op_get_operand(op, starts[i]));
        print_operands(printer, op, (struct range){starts[i] + 1, op_get_operand_type(op, starts[i])->rank});
        print_text(printer, "]");
    }
    for (uint32_t i = starts[DMA_MEMREFS]; i < op->operand_count; i++)
        print_format(printer, ", %v", op_get_operand(op, i));
    print_attr_dict(printer, op, nullptr);
    for (uint32_t i = 0; i < DMA_MEMREFS; i++)
        print_format(printer, i ? ", %t" : " : %t", op_get_operand_type(op, starts[i]));
}

static bool verify_dma_start(struct job *job, const struct op *op)
{
    uint32_t starts[DMA_MEMREFS + 1], indices = 0;
    for (uint32_t i = 0; i < op->operand_count; i++)
        indices += op_get_operand_type(op, i)->kind == TYPE_INDEX;
    return (locate_dma_operands(op, starts) && indices + DMA_MEMREFS == op->operand_count) ||
           op_error(job, op,
                    "expected a source, a target, a count, a tag and optionally two strides, with one index "
                    "for each dimension of each memref, but got %u operands, %u of them of type index",
                    op->operand_count, indices);
}

static const struct op_def dma_start_op = {
    .name = "memref.dma_start",
    .traits = OP_EFFECTS_LISTED | OP_OBSERVABLE,
    .operands = OPERANDS({"values", ARITY_VARIADIC, .effects = DMA_EFFECTS}),
    .parse = parse_dma_start,
    .print = print_dma_start,
    .verify = verify_dma_start,
};

static const struct op_def dma_wait_op = {
    .name = "memref.dma_wait",
    .traits = OP_EFFECTS_LISTED | OP_OBSERVABLE,
    .operands = OPERANDS({"tag", .types = RANKED_MEMREF, .effects = DMA_EFFECTS}, INDEX_LIST("indices"),
                         {"count", .types = TYPES_INDEX}),
    .assembly_format = "$tag `[` $indices `]` `,` $count attr-dict `:` type($tag)",
    .verify = verify_indices,
};

const struct op_def *const memref_access_ops[] = {
    &memref_load_op,  &memref_store_op,      &memref_copy_op,
    &prefetch_op,     &memref_atomic_rmw_op, &memref_generic_atomic_rmw_op,
    &atomic_yield_op, &dma_start_op,         &dma_wait_op,
    nullptr,
};
