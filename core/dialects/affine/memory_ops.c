/* The affine ops that access memory. */
#include "core/dialects/affine/affine.h"
#include "core/dialects/affine/maps.h"

#define MEMREF(memref_effects)                                                                               \
    {.name = "memref", .types = TYPES_IN_RANKED_MEMREF, .effects = (memref_effects)}
#define MAP_ATTR {.name = "map", .accepts = ATTRS_AFFINE_MAP}
#define ACCESS_SYNTAX "$memref `` custom<AffineIndices>($indices, $map) "

/* ---- Loads, stores and prefetches, whose last two operand groups are the memref and its indices */

static uint32_t get_memref_group(const struct op *op)
{
    return op->def->operands[2].name != nullptr;
}

static bool verify_access(struct job *job, const struct op *op)
{
    uint32_t group = get_memref_group(op);
    if (op_get_affine_map(op, "map")->result_count != op_get_operand(op, group)->type->rank)
        return op_error(job, op, "affine map num results must equal memref rank: got %u results for rank %u",
                        op_get_affine_map(op, "map")->result_count, op_get_operand(op, group)->type->rank);
    /* MLIR lets a prefetch take a dimension for a symbol. */
    return op_get_attr(op, "localityHint") ? verify_map_operand_count(job, op, "map", group + 1)
                                           : verify_map_operands(job, op, "map", group + 1);
}

static bool verify_vector_access(struct job *job, const struct op *op)
{
    const struct value *vector = op->result_count ? op->results[0] : op_get_operand(op, 0);
    if (vector->type->element != op_get_operand(op, get_memref_group(op))->type->element)
        return op_error(job, op,
                        "requires memref and vector types of the same elemental type, but got '%s' and '%s'",
                        type_to_text(job, op_get_operand(op, get_memref_group(op))->type),
                        type_to_text(job, vector->type));
    return verify_access(job, op);
}

const struct op_def affine_load_op = {
    .name = "affine.load",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS(MEMREF(EFFECT_READ), INDEX_VALUES("indices")),
    .results =
        RESULTS({.name = "result", .same_type_as = "memref", .type_transform = type_transform_element}),
    .attrs = ATTRS(MAP_ATTR),
    .assembly_format = ACCESS_SYNTAX "attr-dict `:` type($memref)",
    .verify = verify_access,
};

const struct op_def affine_store_op = {
    .name = "affine.store",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({.name = "value",
                          .same_type_as = "memref",
                          .type_transform = type_transform_element,
                          .effects = EFFECT_ESCAPE},
                         MEMREF(EFFECT_WRITE), INDEX_VALUES("indices")),
    .attrs = ATTRS(MAP_ATTR),
    .assembly_format = "$value `,` " ACCESS_SYNTAX "attr-dict `:` type($memref)",
    .verify = verify_access,
};

static const struct op_def vector_load_op = {
    .name = "affine.vector_load",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS(MEMREF(EFFECT_READ), INDEX_VALUES("indices")),
    .results = RESULTS({.name = "result", .types = TYPES_IN_VECTOR}),
    .attrs = ATTRS(MAP_ATTR),
    .assembly_format = ACCESS_SYNTAX "attr-dict `:` type($memref) `,` type($result)",
    .verify = verify_vector_access,
};

static const struct op_def vector_store_op = {
    .name = "affine.vector_store",
    .traits = OP_EFFECTS_LISTED,
    .operands =
        OPERANDS({.name = "value", .types = TYPES_IN_VECTOR}, MEMREF(EFFECT_WRITE), INDEX_VALUES("indices")),
    .attrs = ATTRS(MAP_ATTR),
    .assembly_format = "$value `,` " ACCESS_SYNTAX "attr-dict `:` type($memref) `,` type($value)",
    .verify = verify_vector_access,
};

static void parse_bool_keyword(struct op_parser *parser, const char *name, const char *if_true,
                               const char *if_false)
{
    bool selected = accept_token(parser, if_true);
    if (!selected && !accept_token(parser, if_false))
        parse_error(parser, parser_get_position(parser), "expected '%s' or '%s'", if_true, if_false);
    parser_set_attr(parser, name, attr_get_bool(parser_get_job(parser), selected));
}

static void parse_hints(struct op_parser *parser)
{
    parse_bool_keyword(parser, "isWrite", "write", "read");
    parse_token(parser, ",");
    parse_token(parser, "locality");
    parse_token(parser, "<");
    parse_declared_attr(parser, "localityHint");
    parse_token(parser, ">");
    parse_token(parser, ",");
    parse_bool_keyword(parser, "isDataCache", "data", "instr");
}

static void print_hints(struct op_printer *printer, const struct op *op)
{
    print_format(printer, "%s, locality<", op_get_attr(op, "isWrite")->integer ? "write" : "read");
    print_integer(printer, op_get_attr(op, "localityHint")->integer);
    print_format(printer, ">, %s", op_get_attr(op, "isDataCache")->integer ? "data" : "instr");
}

static bool verify_prefetch(struct job *job, const struct op *op)
{
    int64_t locality = op_get_attr(op, "localityHint")->integer;
    if (locality < 0 || locality > 3)
        return op_error(job, op, "attribute 'localityHint' must be between 0 and 3, but got %lld",
                        (long long)locality);
    return verify_access(job, op);
}

static const struct op_def prefetch_op = {
    .name = "affine.prefetch",
    .traits = OP_EFFECTS_LISTED | OP_OBSERVABLE,
    .operands = OPERANDS(MEMREF(EFFECT_READ), INDEX_VALUES("indices")),
    .attrs =
        ATTRS(MAP_ATTR, {.name = "isWrite", .accepts = ATTRS_BOOL},
              {.name = "localityHint", .accepts = ATTRS_I32}, {.name = "isDataCache", .accepts = ATTRS_BOOL}),
    .assembly_format =
        ACCESS_SYNTAX "`,` custom<Hints>($isWrite, $localityHint, $isDataCache) attr-dict `:` type($memref)",
    .directives = DIRECTIVES({"Hints", parse_hints, print_hints}),
    .verify = verify_prefetch,
};

/* ---- DMA. The operands are each memref with the inputs of its map, and then some counts. The maps are not
 * properties in MLIR, so they are not declared. */

struct dma_form {
    const char *const *maps; /* null-terminated */
    bool may_have_stride;
};

static void parse_dma(struct op_parser *parser)
{
    struct job *job = parser_get_job(parser);
    const struct dma_form *form = parser_get_op_def(parser)->data;
    index_vec memrefs = {};
    for (const char *const *name = form->maps; *name; name++) {
        VEC_PUSH(&job->scratch, &memrefs, parser_get_operand_count(parser, 0));
        parse_operand(parser, 0);
        parser_set_attr(parser, *name, parse_affine_indices(parser, 0));
        parse_token(parser, ",");
    }
    /* MLIR allows a comma after the last count. */
    do
        parse_operand(parser, 0);
    while (accept_token(parser, ",") && !peek_token(parser, ":"));
    parse_token(parser, ":");
    uint32_t count = parser_get_operand_count(parser, 0);
    type_vec untyped = {};
    for (uint32_t i = 0, next = 0; i < count; i++) {
        const struct type *type = type_get_index(job);
        if (next < memrefs.count && memrefs.items[next] == i) {
            if (next++)
                parse_token(parser, ",");
            type = parse_type(parser);
        }
        if (!parser_get_operand_type(parser, 0, i))
            VEC_PUSH(&job->scratch, &untyped, type);
    }
    parser_set_operand_types(parser, 0, untyped.items, untyped.count);
}

static void print_dma(struct op_printer *printer, const struct op *op)
{
    const struct dma_form *form = op->def->data;
    uint32_t operand_index = 0;
    for (const char *const *name = form->maps; *name; name++) {
        print_format(printer, " %v", op_get_operand(op, operand_index));
        print_affine_indices(printer, op, operand_index + 1, op_get_affine_map(op, *name));
        print_text(printer, ",");
        operand_index += 1 + map_get_input_count(op_get_affine_map(op, *name));
    }
    print_text(printer, " ");
    print_operands(printer, op, (struct range){operand_index, op->operand_count - operand_index});
    for (uint32_t i = 0; i < operand_index; i++)
        if (type_is_memref(op_get_operand(op, i)->type))
            print_format(printer, i ? ", %t" : " : %t", op_get_operand(op, i)->type);
}

static bool has_indices(const struct op *op, uint32_t first, uint32_t count)
{
    for (uint32_t i = first; i < first + count; i++)
        if (i >= op->operand_count || op_get_operand(op, i)->type->kind != TYPE_INDEX)
            return false;
    return true;
}

static bool verify_dma(struct job *job, const struct op *op)
{
    const struct dma_form *form = op->def->data;
    uint32_t operand_index = 0;
    for (const char *const *name = form->maps; *name; name++) {
        const struct attr *map = op_get_attr(op, *name);
        if (!map || map->kind != ATTR_AFFINE_MAP)
            return op_error(job, op, "requires the affine map '%s', but got %s", *name,
                            map ? attr_to_text(job, map) : "no such attribute");
        if (operand_index >= op->operand_count ||
            !type_matches(op_get_operand(op, operand_index)->type, TYPES_IN_RANKED_MEMREF) ||
            !has_indices(op, operand_index + 1, map_get_input_count(map->map)))
            return op_error(job, op,
                            "expects a memref and an index for each input of '%s': operand #%u must be a "
                            "ranked memref, followed by %u indices",
                            *name, operand_index, map_get_input_count(map->map));
        operand_index += 1 + map_get_input_count(map->map);
    }
    uint32_t trailing_count = op->operand_count - operand_index;
    if ((trailing_count != 1 && !(trailing_count == 3 && form->may_have_stride)) ||
        !has_indices(op, operand_index, trailing_count))
        return op_error(
            job, op, "expects an element count%s: got %u trailing operands, which must have type index",
            form->may_have_stride ? ", and both or neither of the stride operands" : "", trailing_count);
    return true;
}

#define DMA(op_name, strided, ...)                                                                           \
    {                                                                                                        \
        .name = (op_name), .traits = OP_EFFECTS_LISTED,                                                      \
        .operands = OPERANDS({.name = "values",                                                              \
                              .arity = ARITY_VARIADIC,                                                       \
                              .effects = EFFECT_READ | EFFECT_WRITE | EFFECT_EXPOSE}),                       \
        .parse = parse_dma, .print = print_dma, .verify = verify_dma, .data = &(const struct dma_form)       \
        {                                                                                                    \
            (const char *const[]){__VA_ARGS__, nullptr}, strided                                             \
        }                                                                                                    \
    }

static const struct op_def dma_start_op = DMA("affine.dma_start", true, "src_map", "dst_map", "tag_map");
static const struct op_def dma_wait_op = DMA("affine.dma_wait", false, "tag_map");

const struct op_def *const affine_memory_ops[] = {
    &affine_load_op, &affine_store_op, &vector_load_op, &vector_store_op,
    &prefetch_op,    &dma_start_op,    &dma_wait_op,    nullptr,
};
