/* Statements of the tensor, vector and bufferization dialects on tensors. */
#include "tests/fuzz/differential/statements.h"

/* ---- Sources */

struct value *emit_empty(struct emitter *e, const struct shape *shape, const struct type *element)
{
    const char *type = format_type(e, get_tensor_type(e, shape, element));
    if (draw_percent(e, 85))
        return EMIT_VALUE(e, "tensor.empty(%s) : %s", format_dynamic_sizes(e, shape), type);
    return EMIT_VALUE(e, "bufferization.alloc_tensor(%s) %s : %s", format_dynamic_sizes(e, shape),
                      draw_percent(e, 20) ? "{memory_space = 1 : i64}" : "", type);
}

static const char *format_dense_literal(struct emitter *e, const struct type *type, uint32_t dim)
{
    if (dim == type->rank)
        return format_text(e, "%u%s", draw_index(e, 100), type->element->kind == TYPE_FLOAT ? ".0" : "");
    const char *list = "";
    for (int64_t i = 0; i < type->shape[dim]; i++)
        list = append_item(e, list, format_dense_literal(e, type, dim + 1));
    return format_text(e, "[%s]", list);
}

/* The block arguments of tensor.generate and tensor.pad. */
static const char *format_index_arguments(struct emitter *e, uint32_t rank)
{
    const char *list = "";
    for (uint32_t d = 0; d < rank; d++)
        list = append_item(e, list, format_text(e, "%%i%u: index", d));
    return list;
}

/* Makes the body of tensor.generate or tensor.pad yield a function of its indices, or of another tensor. */
static void vary_yielded_element(struct emitter *outer, const struct block *body)
{
    struct emitter inner = enter_block(outer, body), *e = &inner;
    struct value *element = op_get_operand(body->last, 0);
    struct value *tensor = draw_percent(e, 30) ? find_shaped_value(e, TYPE_TENSOR) : nullptr;
    if (tensor && tensor->type->element == element->type) {
        operand_set(&body->last->operands[0], emit_element_read(e, tensor));
        return;
    }
    if (!body->argument_count)
        return;
    element = EMIT_VALUE(e,
                         "%%i = affine.apply affine_map<(a, b) -> (a * 7 + b + %u)>(%s, %s)\n"
                         "arith.index_cast %%i : index to %s",
                         draw_index(e, 50), NAME(body->arguments[0]),
                         NAME(body->arguments[body->argument_count - 1]),
                         element->type->kind == TYPE_FLOAT ? "i32" : TYPE(element));
    if (element->type != op_get_operand(body->last, 0)->type)
        element = EMIT_VALUE(e, "arith.sitofp %s to %s", TYPED(element), TYPE(op_get_operand(body->last, 0)));
    operand_set(&body->last->operands[0], element);
}

struct value *emit_new_tensor(struct emitter *e, const struct shape *shape, const struct type *element)
{
    const struct type *type = get_tensor_type(e, shape, element);
    const char *type_text = format_type(e, type), *sizes = format_dynamic_sizes(e, shape);
    bool is_literal = !*sizes && type_get_element_count(type) <= MAX_ELEMENT_COUNT;
    uint32_t kind = draw_index(e, 10);
    if (kind < 5 && is_literal) {
        struct value *constant = EMIT_VALUE(e, "arith.constant dense<%s> : %s",
                                            format_dense_literal(e, type, kind ? 0 : type->rank), type_text);
        return kind < 3
                   ? constant
                   : EMIT_VALUE(e, "bufferization.alloc_tensor() copy(%s) : %s", NAME(constant), type_text);
    }
    struct value *scalar = choose_scalar(e, element);
    if (kind < 7) {
        struct op *op = emit_op(e, "tensor.generate %s {^bb0(%s): tensor.yield %s} : %s", sizes,
                                format_index_arguments(e, shape->rank), TYPED(scalar), type_text);
        vary_yielded_element(e, op_get_body(op));
        return op->results[0];
    }
    if (draw_percent(e, 25))
        return EMIT_VALUE(e, "tensor.splat %s%s : %s", NAME(scalar),
                          *sizes ? format_text(e, "[%s]", sizes) : "", type_text);
    return EMIT_VALUE(e, "linalg.fill ins(%s) outs(%s) -> %s", TYPED(scalar),
                      TYPED(emit_empty(e, shape, element)), type_text);
}

struct value *choose_tensor(struct emitter *e)
{
    struct value *tensor = draw_percent(e, 93) ? find_shaped_value(e, TYPE_TENSOR) : nullptr;
    if (tensor)
        return tensor;
    struct shape shape = choose_shape(e);
    return emit_new_tensor(e, &shape, choose_element_type(e));
}

/* The dynamic sizes of an existing tensor may differ from `shape`. Such a program is discarded. */
struct value *choose_tensor_of_shape(struct emitter *e, const struct shape *shape, const struct type *element)
{
    const struct type *type = get_tensor_type(e, shape, element);
    struct value *tensor =
        draw_percent(e, type_has_static_shape(type) ? 80 : 50) ? find_value_of_type(e, type) : nullptr;
    return tensor ? tensor : emit_new_tensor(e, shape, element);
}

struct value *choose_tensor_like(struct emitter *e, struct value *shaped)
{
    struct shape shape = emit_shape(e, shaped);
    return choose_tensor_of_shape(e, &shape, shaped->type->element);
}

struct value *choose_destination(struct emitter *e, const struct shape *shape, const struct type *element)
{
    const struct type *type = get_tensor_type(e, shape, element);
    uint32_t kind = draw_index(e, 4);
    struct value *tensor = kind == 0 ? find_value_of_type(e, type) : nullptr;
    value_vec visible = kind == 1 ? collect_visible_values(e->mutator->job, e->before) : (value_vec){};
    for (uint32_t i = 0; i < visible.count && !tensor; i++)
        if (visible.items[i]->type == type && is_undefined_tensor(visible.items[i]))
            tensor = visible.items[i];
    return tensor ? tensor : emit_empty(e, shape, element);
}

static void emit_source(struct emitter *e)
{
    struct shape shape = choose_shape(e);
    emit_new_tensor(e, &shape, choose_element_type(e));
}

/* ---- Reads */

struct value *emit_element_read(struct emitter *e, struct value *shaped)
{
    return EMIT_VALUE(e, "%s %s[%s] : %s", type_is_tensor(shaped->type) ? "tensor.extract" : "memref.load",
                      NAME(shaped), choose_indices(e, shaped), TYPE(shaped));
}

static const char *format_origin(struct emitter *e, const struct value *shaped)
{
    const char *list = "";
    for (uint32_t d = 0; d < shaped->type->rank; d++)
        list = append_item(e, list, NAME(emit_index(e, 0)));
    return list;
}

/* Reads all of a static dimension, and the start of a dynamic one. */
static struct value *emit_vector_read(struct emitter *e, struct value *shaped)
{
    const struct type *type = shaped->type;
    int64_t sizes[MAX_RANK];
    for (uint32_t d = 0; d < type->rank; d++)
        sizes[d] = type->shape[d] == DYNAMIC ? 4 : type->shape[d];
    return EMIT_VALUE(e, "vector.transfer_read %s[%s], %s : %s, %s", NAME(shaped), format_origin(e, shaped),
                      NAME(emit_constant(e, type->element, 0)), TYPE(shaped),
                      format_type(e, type_get_vector(e->mutator->job, sizes, type->rank, type->element)));
}

void emit_print(struct emitter *e, struct value *value)
{
    if (is_supported_shaped_type(value->type))
        value = (value->type->rank && draw_percent(e, 80) ? emit_vector_read : emit_element_read)(e, value);
    emit_op(e, "vector.print %s", TYPED(value));
}

static void emit_read(struct emitter *e, struct value *tensor)
{
    emit_element_read(e, tensor);
}

/* Its lowering needs a contiguous buffer. */
static void emit_gather(struct emitter *e, struct value *tensor)
{
    const char *element = format_type(e, tensor->type->element);
    if (tensor->type->rank && tensor->type->shape[tensor->type->rank - 1] >= 2)
        emit_print(
            e,
            EMIT_VALUE(e,
                       "%%i = arith.constant dense<[1, 0]> : vector<2xi32>\n"
                       "%%m = arith.constant dense<true> : vector<2xi1>\n"
                       "%%p = vector.broadcast %s to vector<2x%s>\n"
                       "vector.gather %s[%s][%%i], %%m, %%p : %s, vector<2xi32>, vector<2xi1>, vector<2x%s> "
                       "into vector<2x%s>",
                       TYPED(emit_constant(e, tensor->type->element, 0)), element, NAME(tensor),
                       format_origin(e, tensor), TYPE(tensor), element, element));
}

/* ---- Updates */

static struct value *emit_insert(struct emitter *e, struct value *tensor)
{
    return EMIT_VALUE(e, "tensor.insert %s into %s[%s] : %s", NAME(choose_scalar(e, tensor->type->element)),
                      NAME(tensor), choose_indices(e, tensor), TYPE(tensor));
}

struct value *emit_slice(struct emitter *e, struct value *tensor, const struct window *window)
{
    return EMIT_VALUE(e, "tensor.extract_slice %s%s : %s to %s", NAME(tensor), window->text, TYPE(tensor),
                      format_type(e, get_tensor_type(e, &window->shape, tensor->type->element)));
}

static void emit_extract_slice(struct emitter *e, struct value *tensor)
{
    struct window window = choose_window(e, tensor);
    emit_slice(e, tensor, &window);
}

static struct value *emit_insert_slice(struct emitter *e, struct value *tensor)
{
    struct window window = choose_window(e, tensor);
    struct emitter inner = {e->mutator, e->before, e->depth + 1};
    struct value *source = draw_percent(e, 50)
                               ? emit_slice(e, tensor, &window)
                               : choose_tensor_of_shape(e, &window.shape, tensor->type->element);
    if (draw_percent(e, 70))
        source = emit_update(&inner, source);
    if (draw_percent(e, 20))
        emit_statements(&inner, 1);
    return EMIT_VALUE(e, "tensor.insert_slice %s into %s%s : %s into %s", NAME(source), NAME(tensor),
                      window.text, TYPE(source), TYPE(tensor));
}

static struct value *emit_transfer_write(struct emitter *e, struct value *tensor)
{
    if (!tensor->type->rank)
        return emit_insert(e, tensor);
    struct value *vector = emit_vector_read(e, choose_tensor_like(e, tensor));
    return EMIT_VALUE(e, "vector.transfer_write %s, %s[%s] : %s, %s", NAME(vector), NAME(tensor),
                      draw_percent(e, 50) ? format_origin(e, tensor) : choose_indices(e, tensor),
                      TYPE(vector), TYPE(tensor));
}

static struct value *emit_materialization(struct emitter *e, struct value *tensor)
{
    struct shape shape = emit_shape(e, tensor);
    struct value *destination = choose_destination(e, &shape, tensor->type->element);
    return EMIT_VALUE(e, "bufferization.materialize_in_destination %s in %s : (%s, %s) -> %s", NAME(tensor),
                      NAME(destination), TYPE(tensor), TYPE(tensor), TYPE(tensor));
}

static struct value *emit_copy(struct emitter *e, struct value *tensor)
{
    return EMIT_VALUE(e, "bufferization.alloc_tensor() copy(%s) %s : %s", NAME(tensor),
                      draw_percent(e, 20) ? "{memory_space = 1 : i64}" : "", TYPE(tensor));
}

static struct value *emit_select(struct emitter *e, struct value *tensor)
{
    return EMIT_VALUE(e, "arith.select %s, %s, %s", NAME(choose_condition(e)),
                      NAME(choose_tensor_like(e, tensor)), TYPED(tensor));
}

/* ---- Changes of shape */

static void emit_cast(struct emitter *e, struct value *tensor)
{
    struct shape shape = {.rank = tensor->type->rank};
    for (uint32_t d = 0; d < shape.rank; d++)
        shape.sizes[d] = draw_percent(e, 50) ? DYNAMIC : tensor->type->shape[d];
    emit_op(e, "tensor.cast %s to %s", TYPED(tensor),
            format_type(e, get_tensor_type(e, &shape, tensor->type->element)));
}

/* The reassociation that groups dimensions `first` and `first` + 1 of `rank`. */
static const char *format_reassociation(struct emitter *e, uint32_t rank, uint32_t first)
{
    const char *list = "";
    for (uint32_t d = 0; d < rank; d += 1 + (d == first))
        list = append_item(e, list,
                           d == first ? format_text(e, "[%u, %u]", d, d + 1) : format_text(e, "[%u]", d));
    return list;
}

static struct value *emit_expansion(struct emitter *e, struct value *tensor, const struct shape *shape,
                                    uint32_t first)
{
    const char *sizes = "";
    for (uint32_t d = 0; d < shape->rank; d++)
        sizes = append_item(e, sizes, format_size(e, shape, d));
    return EMIT_VALUE(e, "tensor.expand_shape %s [%s] output_shape [%s] : %s into %s", NAME(tensor),
                      format_reassociation(e, shape->rank, first), sizes, TYPE(tensor),
                      format_type(e, get_tensor_type(e, shape, tensor->type->element)));
}

static struct value *emit_collapse(struct emitter *e, struct value *tensor, uint32_t first)
{
    const struct type *type = tensor->type;
    struct shape shape = {};
    for (uint32_t d = 0; d < type->rank; d++) {
        int64_t size = type->shape[d];
        if (d == first + 1) {
            int64_t outer = shape.sizes[--shape.rank];
            size = size == DYNAMIC || outer == DYNAMIC ? DYNAMIC : size * outer;
        }
        shape.sizes[shape.rank++] = size;
    }
    return EMIT_VALUE(e, "tensor.collapse_shape %s [%s] : %s into %s", NAME(tensor),
                      format_reassociation(e, type->rank, first), TYPE(tensor),
                      format_type(e, get_tensor_type(e, &shape, type->element)));
}

static void emit_reshape(struct emitter *e, struct value *tensor)
{
    uint32_t rank = tensor->type->rank;
    if (rank == MAX_RANK || (rank > 1 && draw_percent(e, 60))) {
        emit_collapse(e, tensor, draw_index(e, rank - 1));
    } else if (rank) {
        struct shape source = emit_shape(e, tensor), shape = {};
        uint32_t first = draw_index(e, rank);
        int64_t size = source.sizes[first],
                factor = size != DYNAMIC && size % 2 == 0 && draw_percent(e, 80) ? 2 : 1;
        source.sizes[first] = size == DYNAMIC ? DYNAMIC : size / factor;
        for (uint32_t d = 0, inserted = first + draw_index(e, 2); d <= rank; d++) {
            if (d == inserted)
                shape.sizes[shape.rank++] = factor;
            if (d < rank)
                append_dim(&shape, &source, d);
        }
        emit_expansion(e, tensor, &shape, first);
    }
}

static struct value *emit_reshaped_update(struct emitter *e, struct value *tensor)
{
    if (tensor->type->rank < 2)
        return emit_insert(e, tensor);
    struct shape shape = emit_shape(e, tensor);
    uint32_t first = draw_index(e, shape.rank - 1);
    struct value *collapsed = emit_collapse(e, tensor, first);
    return emit_expansion(e, emit_update(&(struct emitter){e->mutator, e->before, e->depth + 1}, collapsed),
                          &shape, first);
}

static void emit_pad(struct emitter *e, struct value *tensor)
{
    struct shape shape = {.rank = tensor->type->rank};
    const char *low = "", *high = "";
    for (uint32_t d = 0; d < shape.rank; d++) {
        uint32_t before = draw_index(e, 5) / 2, after = draw_index(e, 2);
        bool is_dynamic = draw_percent(e, 10);
        low = append_item(e, low,
                          is_dynamic ? NAME(emit_opaque_index(e, before)) : format_text(e, "%u", before));
        high = append_item(e, high, after ? "1" : "0");
        int64_t size = tensor->type->shape[d];
        shape.sizes[d] = is_dynamic || size == DYNAMIC ? DYNAMIC : size + before + after;
    }
    struct op *op =
        emit_op(e, "tensor.pad %s %s low[%s] high[%s] {^bb0(%s): tensor.yield %s} : %s to %s", NAME(tensor),
                draw_percent(e, 10) ? "nofold" : "", low, high, format_index_arguments(e, shape.rank),
                TYPED(choose_scalar(e, tensor->type->element)), TYPE(tensor),
                format_type(e, get_tensor_type(e, &shape, tensor->type->element)));
    if (draw_percent(e, 20))
        vary_yielded_element(e, op_get_body(op));
}

static void emit_concat(struct emitter *e, struct value *tensor)
{
    if (!tensor->type->rank)
        return;
    struct shape shape = emit_shape(e, tensor);
    uint32_t dim = draw_index(e, shape.rank);
    int64_t total = shape.sizes[dim];
    const char *names = NAME(tensor), *types = TYPE(tensor);
    for (uint32_t count = 1 + draw_percent(e, 25); count; count--) {
        if (draw_percent(e, 30)) {
            shape.sizes[dim] = 1 + draw_index(e, 2);
            shape.values[dim] = nullptr;
        }
        struct value *part = choose_tensor_of_shape(e, &shape, tensor->type->element);
        bool is_first = draw_percent(e, 50);
        names = is_first ? append_item(e, NAME(part), names) : append_item(e, names, NAME(part));
        types = is_first ? append_item(e, TYPE(part), types) : append_item(e, types, TYPE(part));
        total = total == DYNAMIC || shape.sizes[dim] == DYNAMIC ? DYNAMIC : total + shape.sizes[dim];
    }
    shape.sizes[dim] = total;
    emit_op(e, "tensor.concat dim(%u) %s : (%s) -> %s", dim, names, types,
            format_type(e, get_tensor_type(e, &shape, tensor->type->element)));
}

const struct statement tensor_statements[] = {
    {6, .emit_update = emit_insert},
    {2, .emit = emit_source},
    {4, .emit_use = emit_read},
    {2, .emit_use = emit_print},
    {4, .emit_use = emit_extract_slice},
    {6, .emit_update = emit_insert_slice},
    {1, .emit_update = emit_transfer_write},
    {1, .emit_update = emit_materialization},
    {2, .emit_update = emit_copy},
    {1, .emit_update = emit_select},
    {1, .emit_use = emit_cast},
    {4, .emit_use = emit_reshape},
    {2, .emit_update = emit_reshaped_update},
    {3, .emit_use = emit_pad},
    {3, .emit_use = emit_concat},
    {1, .emit_use = emit_gather},
    {},
};
