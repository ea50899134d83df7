/* Statements that build producer-consumer graphs of linalg ops. */
#include "tests/fuzz/differential/statements.h"

constexpr uint32_t MAX_OPERAND_COUNT = 5;

/* A linalg.generic under construction. */
struct generic {
    struct shape loops;
    uint32_t reduction_mask;
    struct value *operands[MAX_OPERAND_COUNT];
    const char *maps;
    uint32_t input_count, operand_count;
};

/* The loops that index an operand, in order. */
struct access {
    uint32_t rank, loops[MAX_RANK];
};

struct value *emit_binary(struct emitter *e, struct value *left, struct value *right)
{
    const char *name = type_get_element(left->type)->kind == TYPE_FLOAT
                           ? DRAW_TEXT(e, "addf", "subf", "subf", "mulf", "maximumf")
                           : DRAW_TEXT(e, "addi", "subi", "subi", "muli", "xori");
    return EMIT_VALUE(e, "arith.%s %s, %s", name, NAME(left), TYPED(right));
}

/* Omits the loops in `omitted_mask`. */
static struct access choose_access(struct emitter *e, uint32_t rank, uint32_t omitted_mask, bool is_permuted)
{
    struct access access = {};
    for (uint32_t loop = 0; loop < rank; loop++) {
        if (omitted_mask >> loop & 1)
            continue;
        uint32_t index = is_permuted ? draw_index(e, access.rank + 1) : access.rank;
        access.loops[access.rank++] = access.loops[index];
        access.loops[index] = loop;
    }
    return access;
}

static struct shape get_accessed_shape(const struct shape *loops, struct access access)
{
    struct shape shape = {};
    for (uint32_t d = 0; d < access.rank; d++)
        append_dim(&shape, loops, access.loops[d]);
    return shape;
}

static const char *format_access(struct emitter *e, struct access access, const char *prefix)
{
    const char *list = "";
    for (uint32_t d = 0; d < access.rank; d++)
        list = append_item(e, list, format_text(e, "%s%u", prefix, access.loops[d]));
    return list;
}

static void add_indexed_operand(struct emitter *e, struct generic *generic, struct value *operand,
                                const char *indices)
{
    const char *dims = format_access(e, choose_access(e, generic->loops.rank, 0, false), "d");
    generic->maps = append_item(e, generic->maps ? generic->maps : "",
                                format_text(e, "affine_map<(%s) -> (%s)>", dims, indices));
    generic->operands[generic->operand_count++] = operand;
}

static void add_operand(struct emitter *e, struct generic *generic, struct value *operand,
                        struct access access)
{
    add_indexed_operand(e, generic, operand, format_access(e, access, "d"));
}

static const char *format_operands(struct emitter *e, struct value *const *values, uint32_t count)
{
    const char *names = "", *types = "";
    for (uint32_t i = 0; i < count; i++) {
        names = append_item(e, names, NAME(values[i]));
        types = append_item(e, types, TYPE(values[i]));
    }
    return format_text(e, "%s : %s", names, types);
}

static void emit_payload(struct emitter *outer, const struct generic *generic, const struct block *body)
{
    struct emitter inner = enter_block(outer, body), *e = &inner;
    struct value *value = body->arguments[0];
    const struct type *element = value->type;
    for (uint32_t i = 1; i < generic->input_count; i++)
        if (draw_percent(e, 95))
            value = emit_binary(e, value, body->arguments[i]);
    struct value *captured =
        draw_percent(e, 10) ? find_shaped_value(e, TYPE_TENSOR + draw_percent(e, 30)) : nullptr;
    if (captured && captured->type->element == element)
        value = emit_binary(e, value, emit_element_read(e, captured));
    if (generic->loops.rank && element->kind == TYPE_INTEGER && draw_percent(e, 15))
        value = emit_binary(e, value,
                            EMIT_VALUE(e, "%%i = linalg.index %u : index\narith.index_cast %%i : index to %s",
                                       draw_index(e, generic->loops.rank), TYPE(value)));
    if (draw_percent(e, 4))
        emit_print(e, value);
    for (uint32_t i = generic->input_count; i < generic->operand_count; i++) {
        if (draw_percent(e, generic->input_count == 1 ? 60 : 20))
            value = emit_binary(e, value, choose_scalar(outer, element));
        struct value *yielded = value;
        if (generic->reduction_mask)
            yielded = EMIT_VALUE(e, "arith.%s %s, %s",
                                 element->kind == TYPE_FLOAT ? DRAW_TEXT(e, "addf", "maximumf")
                                                             : DRAW_TEXT(e, "addi", "addi", "maxsi"),
                                 NAME(body->arguments[i]), TYPED(value));
        else if (!is_undefined_tensor(generic->operands[i]) && draw_percent(e, 50))
            yielded = emit_binary(e, body->arguments[i], value);
        operand_set(&body->last->operands[i - generic->input_count], yielded);
    }
}

static struct op *emit_generic(struct emitter *e, const struct generic *generic)
{
    const char *element = format_type(e, generic->operands[0]->type->element);
    const char *iterators = "", *arguments = "", *yielded = "", *yielded_types = "", *results = "";
    for (uint32_t loop = 0; loop < generic->loops.rank; loop++)
        iterators =
            append_item(e, iterators, generic->reduction_mask >> loop & 1 ? "\"reduction\"" : "\"parallel\"");
    for (uint32_t i = 0; i < generic->operand_count; i++) {
        arguments = append_item(e, arguments, format_text(e, "%%a%u: %s", i, element));
        if (i < generic->input_count)
            continue;
        yielded = append_item(e, yielded, "%a0");
        yielded_types = append_item(e, yielded_types, element);
        if (type_is_tensor(generic->operands[i]->type))
            results = append_item(e, results, TYPE(generic->operands[i]));
    }
    struct op *op =
        emit_op(e,
                "linalg.generic {indexing_maps = [%s], iterator_types = [%s]} ins(%s) outs(%s) "
                "{^bb0(%s): linalg.yield %s : %s} %s",
                generic->maps, iterators, format_operands(e, generic->operands, generic->input_count),
                format_operands(e, generic->operands + generic->input_count,
                                generic->operand_count - generic->input_count),
                arguments, yielded, yielded_types, *results ? format_text(e, "-> (%s)", results) : "");
    emit_payload(e, generic, op_get_body(op));
    return op;
}

/* Starts a generic whose loops are the dimensions of `input`. Further inputs may be broadcast or transposed.
 */
static struct generic start_generic(struct emitter *e, struct value *input, uint32_t extra_loop_count)
{
    struct generic generic = {.loops = emit_shape(e, input)};
    struct access access = choose_access(e, generic.loops.rank, 0, false);
    for (; extra_loop_count && generic.loops.rank < MAX_RANK; extra_loop_count--)
        append_random_dim(e, &generic.loops);
    uint32_t rank = generic.loops.rank;
    add_operand(e, &generic, input, access);
    for (uint32_t count = type_is_tensor(input->type) ? draw_index(e, 5) / 2 : 0; count; count--) {
        access =
            choose_access(e, rank, draw_percent(e, 25) ? draw_index(e, 1U << rank) : 0, draw_percent(e, 25));
        struct shape shape = get_accessed_shape(&generic.loops, access);
        add_operand(e, &generic, choose_tensor_of_shape(e, &shape, input->type->element), access);
    }
    generic.input_count = generic.operand_count;
    return generic;
}

struct op *emit_elementwise(struct emitter *e, struct value *input, struct value *destination)
{
    struct generic generic = start_generic(e, input, 0);
    add_operand(e, &generic, destination, choose_access(e, generic.loops.rank, 0, false));
    return emit_generic(e, &generic);
}

static struct value *emit_generic_in_place(struct emitter *e, struct value *tensor)
{
    return emit_elementwise(e, draw_percent(e, 40) ? tensor : choose_tensor_like(e, tensor), tensor)
        ->results[0];
}

static struct value *choose_destination_like(struct emitter *e, struct value *tensor)
{
    struct shape shape = emit_shape(e, tensor);
    return choose_destination(e, &shape, tensor->type->element);
}

static struct value *emit_generic_out_of_place(struct emitter *e, struct value *tensor)
{
    return emit_elementwise(e, tensor, choose_destination_like(e, tensor))->results[0];
}

static struct value *choose_accumulator(struct emitter *e, const struct shape *shape,
                                        const struct type *element)
{
    if (draw_percent(e, 40))
        return choose_tensor_of_shape(e, shape, element);
    struct value *empty = choose_destination(e, shape, element);
    return EMIT_VALUE(e, "linalg.fill ins(%s) outs(%s) -> %s",
                      TYPED(draw_percent(e, 70) ? emit_constant(e, element, 0) : choose_scalar(e, element)),
                      TYPED(empty), TYPE(empty));
}

/* A broadcast, transpose, reduction or contraction, with one or two results. */
static void emit_general_generic(struct emitter *e, struct value *tensor)
{
    struct generic generic = start_generic(e, tensor, tensor->type->rank < 3 && draw_percent(e, 30));
    uint32_t rank = generic.loops.rank;
    generic.reduction_mask = draw_percent(e, 50) ? draw_index(e, 1U << tensor->type->rank) : 0;
    for (uint32_t count = 1 + draw_percent(e, 20); count; count--) {
        struct access access = choose_access(e, rank, generic.reduction_mask, draw_percent(e, 40));
        struct shape shape = get_accessed_shape(&generic.loops, access);
        add_operand(e, &generic,
                    (generic.reduction_mask ? choose_accumulator : choose_destination)(e, &shape,
                                                                                       tensor->type->element),
                    access);
    }
    emit_generic(e, &generic);
}

/* The last dimension is read through a sliding window, in reverse, or with a stride. */
static void emit_windowed_generic(struct emitter *e, struct value *tensor)
{
    uint32_t rank = tensor->type->rank;
    int64_t size = rank && rank < MAX_RANK ? tensor->type->shape[rank - 1] : DYNAMIC;
    if (size < 2)
        return;
    struct generic generic = {.loops = emit_shape(e, tensor), .input_count = 1};
    struct access output = choose_access(e, rank, 0, false);
    const char *index;
    uint32_t kind = draw_index(e, 3);
    if (kind == 0) {
        generic.loops.sizes[rank - 1]--;
        generic.loops.sizes[generic.loops.rank++] = 2;
        generic.reduction_mask = 1U << rank;
        index = format_text(e, "d%u + d%u", rank - 1, rank);
    } else if (kind == 1) {
        generic.loops.sizes[rank - 1] = (size + 1) / 2;
        index = format_text(e, "d%u * 2", rank - 1);
    } else {
        index = format_text(e, "%d - d%u", (int)size - 1, rank - 1);
    }
    add_indexed_operand(e, &generic, tensor,
                        append_item(e, format_access(e, choose_access(e, rank - 1, 0, false), "d"), index));
    if (generic.reduction_mask) {
        add_operand(e, &generic,
                    choose_tensor_of_shape(e, &(struct shape){1, {2}, {}}, tensor->type->element),
                    (struct access){1, {rank}});
        generic.input_count++;
    }
    struct shape shape = get_accessed_shape(&generic.loops, output);
    add_operand(e, &generic,
                (kind ? choose_destination : choose_accumulator)(e, &shape, tensor->type->element), output);
    emit_generic(e, &generic);
}

/* ---- Named ops */

static struct value *emit_fill(struct emitter *e, struct value *tensor)
{
    return EMIT_VALUE(e, "linalg.fill ins(%s) outs(%s) -> %s", TYPED(choose_scalar(e, tensor->type->element)),
                      TYPED(tensor), TYPE(tensor));
}

static struct value *emit_named_copy(struct emitter *e, struct value *tensor)
{
    bool is_source = draw_percent(e, 60);
    struct value *other = (is_source ? choose_destination_like : choose_tensor_like)(e, tensor);
    return EMIT_VALUE(e, "linalg.copy ins(%s) outs(%s) -> %s", TYPED(is_source ? tensor : other),
                      TYPED(is_source ? other : tensor), TYPE(tensor));
}

static struct value *emit_named_elementwise(struct emitter *e, struct value *tensor)
{
    const char *inputs = format_operands(e, (struct value *[]){tensor, choose_tensor_like(e, tensor)}, 2);
    const char *output = TYPED(draw_percent(e, 30) ? tensor : choose_destination_like(e, tensor));
    if (draw_percent(e, 25))
        return EMIT_VALUE(e, "linalg.map {arith.sub%c} ins(%s) outs(%s)",
                          tensor->type->element->kind == TYPE_FLOAT ? 'f' : 'i', inputs, output);
    return EMIT_VALUE(
        e, "linalg.%s ins(%s) outs(%s) -> %s",
        DRAW_TEXT(e, "add", "sub", "mul", "max", "elementwise kind=#linalg.elementwise_kind<sub>"), inputs,
        output, TYPE(tensor));
}

static void emit_transpose(struct emitter *e, struct value *tensor)
{
    if (!tensor->type->rank)
        return;
    struct shape source = emit_shape(e, tensor);
    struct access access = choose_access(e, source.rank, 0, true);
    struct shape shape = get_accessed_shape(&source, access);
    emit_op(e, "linalg.transpose ins(%s) outs(%s) permutation = [%s]", TYPED(tensor),
            TYPED(choose_destination(e, &shape, tensor->type->element)), format_access(e, access, ""));
}

static void emit_broadcast(struct emitter *e, struct value *tensor)
{
    if (tensor->type->rank >= 3)
        return;
    struct shape source = emit_shape(e, tensor), shape = {};
    uint32_t added = draw_index(e, source.rank + 1);
    for (uint32_t d = 0; d <= source.rank; d++) {
        if (d == added)
            append_random_dim(e, &shape);
        if (d < source.rank)
            append_dim(&shape, &source, d);
    }
    emit_op(e, "linalg.broadcast ins(%s) outs(%s) dimensions = [%u]", TYPED(tensor),
            TYPED(choose_destination(e, &shape, tensor->type->element)), added);
}

static void emit_reduce(struct emitter *e, struct value *tensor)
{
    if (!tensor->type->rank)
        return;
    struct shape source = emit_shape(e, tensor);
    uint32_t dim = draw_index(e, source.rank);
    struct shape shape = get_accessed_shape(&source, choose_access(e, source.rank, 1U << dim, false));
    emit_op(e, "linalg.reduce {arith.add%c} ins(%s) outs(%s) dimensions = [%u]",
            tensor->type->element->kind == TYPE_FLOAT ? 'f' : 'i', TYPED(tensor),
            TYPED(choose_accumulator(e, &shape, tensor->type->element)), dim);
}

static void emit_contraction(struct emitter *e, struct value *tensor)
{
    /* The loops are the dimensions of `tensor`, and then one new dimension. */
    static const struct {
        const char *name;
        uint32_t rank;
        bool is_right_operand;
        struct access other, output;
    } contractions[] = {
        {"dot", 1, false, {1, {0}}, {0, {}}},
        {"vecmat", 1, false, {2, {0, 1}}, {1, {1}}},
        {"matvec", 1, true, {2, {1, 0}}, {1, {1}}},
        {"matvec", 2, false, {1, {1}}, {1, {0}}},
        {"matmul", 2, false, {2, {1, 2}}, {2, {0, 2}}},
        {"matmul", 2, false, {2, {1, 1}}, {2, {0, 1}}},
        {"matmul", 2, true, {2, {2, 0}}, {2, {2, 1}}},
        {"batch_matmul", 3, false, {3, {0, 2, 3}}, {3, {0, 1, 3}}},
    };
    if (tensor->type->rank < 1 || tensor->type->rank > 3)
        return;
    uint32_t index;
    do
        index = draw_index(e, COUNT_OF(contractions));
    while (contractions[index].rank != tensor->type->rank);
    struct shape loops = emit_shape(e, tensor);
    append_random_dim(e, &loops);
    struct shape other = get_accessed_shape(&loops, contractions[index].other);
    struct shape shape = get_accessed_shape(&loops, contractions[index].output);
    struct value *inputs[] = {tensor, tensor};
    inputs[!contractions[index].is_right_operand] = choose_tensor_of_shape(e, &other, tensor->type->element);
    struct value *output = choose_accumulator(e, &shape, tensor->type->element);
    emit_op(e, "linalg.%s ins(%s) outs(%s) -> %s", contractions[index].name, format_operands(e, inputs, 2),
            TYPED(output), TYPE(output));
}

const struct statement linalg_statements[] = {
    {4, .emit_update = emit_generic_in_place},
    {8, .emit_update = emit_generic_out_of_place},
    {6, .emit_use = emit_general_generic},
    {2, .emit_use = emit_windowed_generic},
    {2, .emit_update = emit_fill},
    {2, .emit_update = emit_named_copy},
    {4, .emit_update = emit_named_elementwise},
    {3, .emit_use = emit_transpose},
    {2, .emit_use = emit_broadcast},
    {2, .emit_use = emit_reduce},
    {4, .emit_use = emit_contraction},
    {},
};
