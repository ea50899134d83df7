#include "tests/fuzz/differential/emitter.h"

#include "core/ir/symbols.h"
#include "core/text/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* ---- Text */

const char *format_text(struct emitter *e, const char *format, ...)
{
    va_list arguments;
    va_start(arguments);
    const char *text = arena_vprintf(&e->mutator->job->arena, format, arguments);
    va_end(arguments);
    return text;
}

const char *append_item(struct emitter *e, const char *list, const char *item)
{
    return *list ? format_text(e, "%s, %s", list, item) : item;
}

const char *format_value(struct emitter *e, struct value *value)
{
    TABLE_AT(&e->mutator->job->arena, &e->mutator->named_values, value->id) = value;
    return format_text(e, "%%v%u", value->id);
}

const char *format_type(struct emitter *e, const struct type *type)
{
    struct job *job = e->mutator->job;
    const char **text = &TABLE_AT(&job->arena, &e->mutator->type_texts, type->id);
    if (!*text)
        *text = type_to_text(job, type);
    return *text;
}

const char *format_typed_value(struct emitter *e, struct value *value)
{
    return format_text(e, "%s : %s", NAME(value), TYPE(value));
}

const char *format_size(struct emitter *e, const struct shape *shape, uint32_t dim)
{
    return shape->values[dim] ? NAME(shape->values[dim]) : format_text(e, "%" PRId64, shape->sizes[dim]);
}

const char *format_dynamic_sizes(struct emitter *e, const struct shape *shape)
{
    const char *list = "";
    for (uint32_t d = 0; d < shape->rank; d++)
        if (shape->values[d])
            list = append_item(e, list, NAME(shape->values[d]));
    return list;
}

/* ---- Ops */

/* Returns the body of the module that `text` describes. A syntax error is a fault of the caller. */
static struct block *parse_text(struct job *job, const char *text)
{
    struct str original = job->source.text;
    job->source.text = str_from_text(text);
    struct op *module = text_parse_module(job);
    job->source.text = original;
    if (!module) {
        fprintf(stderr, "a mutation emitted invalid text: %s\n%s\n", job->diagnostics.list.items[0].message,
                text);
        exit(2);
    }
    return op_get_body(module);
}

/* The text is parsed as the body of a function, with an argument for each value that it names. */
struct op *emit_op(struct emitter *e, const char *format, ...)
{
    struct job *job = e->mutator->job;
    va_list arguments;
    va_start(arguments);
    const char *text = arena_vprintf(&job->arena, format, arguments);
    va_end(arguments);

    value_vec captured = {};
    const char *parameters = "";
    for (const char *name = text; (name = strstr(name, "%v")); name++) {
        struct value *value = e->mutator->named_values.items[strtoul(name + 2, nullptr, 10)];
        if (contains_value(&captured, value))
            continue;
        VEC_PUSH(&job->arena, &captured, value);
        parameters = append_item(e, parameters, TYPED(value));
    }
    struct block *body =
        op_get_body(parse_text(job, format_text(e, "func.func @f(%s) {%s}", parameters, text))->first);
    for (uint32_t i = 0; i < captured.count; i++)
        value_replace_uses(body->arguments[i], captured.items[i]);
    block_move_ops(body, e->before->block, e->before);
    return e->before->previous;
}

struct op *emit_symbol(struct emitter *e, const char *text)
{
    struct op *symbol = parse_text(e->mutator->job, text)->first;
    struct block *body = op_get_body(e->mutator->module);
    op_insert(symbol, body, body->first);
    symbol_declare(e->mutator->job, symbol);
    return symbol;
}

const char *create_symbol_name(struct emitter *e)
{
    for (uint32_t number = 0;; number++) {
        const char *name = format_text(e, "s%u", number);
        if (!symbol_lookup(e->mutator->job, e->before, str_from_text(name)))
            return name;
    }
}

/* Constants are shared, at the start of the function. */
struct value *emit_constant(struct emitter *e, const struct type *type, int64_t number)
{
    struct op *first = op_get_body(op_get_parent_with_trait(e->before, OP_FUNCTION))->first;
    for (const struct op *op = first; op != e->before && op_has_trait(op, OP_CONSTANT); op = op->next) {
        int64_t existing;
        if (op->results[0]->type == type && value_get_constant_int(op->results[0], &existing) &&
            existing == number)
            return op->results[0];
    }
    return EMIT_VALUE(&(struct emitter){e->mutator, first, 0}, "arith.constant %" PRId64 "%s : %s", number,
                      type->kind == TYPE_FLOAT ? ".0" : "", format_type(e, type));
}

struct value *emit_index(struct emitter *e, int64_t number)
{
    return emit_constant(e, type_get_index(e->mutator->job), number);
}

struct value *emit_opaque_index(struct emitter *e, int64_t number)
{
    return EMIT_VALUE(e, "math.absi %s : index", NAME(emit_index(e, number)));
}

struct shape emit_shape(struct emitter *e, struct value *shaped)
{
    struct shape shape = {.rank = shaped->type->rank};
    for (uint32_t d = 0; d < shape.rank; d++) {
        shape.sizes[d] = shaped->type->shape[d];
        if (shape.sizes[d] == DYNAMIC)
            shape.values[d] =
                EMIT_VALUE(e, "%s.dim %s, %s : %s", type_is_tensor(shaped->type) ? "tensor" : "memref",
                           NAME(shaped), NAME(emit_index(e, d)), TYPE(shaped));
    }
    return shape;
}

/* ---- Selection */

bool contains_value(const value_vec *values, const struct value *value)
{
    for (uint32_t i = 0; i < values->count; i++)
        if (values->items[i] == value)
            return true;
    return false;
}

bool is_op_named(const struct op *op, const char *name)
{
    return op && strcmp(op->def->name, name) == 0;
}

bool is_statement_position(const struct op *op)
{
    const struct op *parent = op_get_parent(op);
    return op_has_trait(parent, OP_FUNCTION) || is_op_named(parent, "affine.for") ||
           is_op_named(parent, "async.execute") ||
           (strncmp(parent->def->name, "scf.", 4) == 0 && !op_has_trait(parent, OP_TERMINATOR));
}

bool uses_result_of(const struct op *user, const struct op *definition)
{
    for (const struct op *op = user; op; op = op_walk_next(op, user))
        for (uint32_t i = 0; i < op->operand_count; i++)
            if (op_get_operand(op, i)->op == definition)
                return true;
    return false;
}

bool is_arithmetic_type(const struct type *type)
{
    if (type->kind == TYPE_FLOAT)
        return type->float_kind == FLOAT_F32 || type->float_kind == FLOAT_F64;
    return type->kind == TYPE_INTEGER && type->signedness == SIGNLESS && type->width >= 8 &&
           type->width <= 64;
}

bool is_supported_shaped_type(const struct type *type)
{
    if (!(type_is_tensor(type) || type_is_memref(type)) || type->unranked || type->rank > MAX_RANK ||
        type->encoding || !is_arithmetic_type(type->element))
        return false;
    int64_t count = 1;
    for (uint32_t d = 0; d < type->rank; d++) {
        if (type->shape[d] == 0 || type->shape[d] > MAX_ELEMENT_COUNT)
            return false;
        count *= type->shape[d] == DYNAMIC ? 2 : type->shape[d];
    }
    return count <= MAX_ELEMENT_COUNT;
}

bool is_undefined_tensor(const struct value *value)
{
    const struct op *op = type_is_tensor(value->type) ? value->op : nullptr;
    return is_op_named(op, "tensor.empty") ||
           (is_op_named(op, "bufferization.alloc_tensor") &&
            !(op->operand_count && type_is_tensor(op_get_operand(op, 0)->type)));
}

static void append_values(struct job *job, value_vec *list, struct value *const *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(&job->arena, list, values[i]);
}

static void append_values_before(struct job *job, value_vec *list, const struct op *end)
{
    for (const struct op *op = end->previous; op; op = op->previous)
        append_values(job, list, op->results, op->result_count);
    append_values(job, list, end->block->arguments, end->block->argument_count);
}

value_vec collect_visible_values(struct job *job, const struct op *user)
{
    value_vec visible = {};
    for (; !op_has_trait(user, OP_FUNCTION); user = op_get_parent(user)) {
        append_values_before(job, &visible, user);
        if (user->block != user->block->region->first)
            append_values_before(job, &visible, user->block->region->first->last);
        if (op_has_trait(op_get_parent(user), OP_ISOLATED))
            break;
    }
    return visible;
}

/* Matches `type`, or if that is null, the supported types of `kind`. */
static struct value *find_value(struct emitter *e, const struct type *type, enum type_kind kind)
{
    value_vec visible = collect_visible_values(e->mutator->job, e->before);
    uint32_t count = 0;
    for (uint32_t i = 0; i < visible.count; i++) {
        struct value *value = visible.items[i];
        if ((type ? value->type == type
                  : value->type->kind == kind && is_supported_shaped_type(value->type)) &&
            !is_undefined_tensor(value))
            visible.items[count++] = value;
    }
    if (!count)
        return nullptr;
    return visible
        .items[draw_percent(e, 35) ? 0 : draw_index(e, draw_percent(e, 50) && count > 3 ? 3 : count)];
}

struct value *find_value_of_type(struct emitter *e, const struct type *type)
{
    return find_value(e, type, type->kind);
}

struct value *find_shaped_value(struct emitter *e, enum type_kind kind)
{
    return find_value(e, nullptr, kind);
}

const struct type *choose_element_type(struct emitter *e)
{
    struct job *job = e->mutator->job;
    const struct value *other = draw_percent(e, 85) ? find_shaped_value(e, TYPE_TENSOR) : nullptr;
    if (other)
        return other->type->element;
    if (draw_percent(e, 25))
        return type_get_float(job, FLOAT_F32);
    return type_get_integer(job, draw_percent(e, 85) ? 32 : 8U << draw_index(e, 4));
}

struct value *choose_scalar(struct emitter *e, const struct type *type)
{
    struct value *value = draw_percent(e, 40) ? find_value_of_type(e, type) : nullptr;
    return value ? value : emit_constant(e, type, draw_index(e, draw_percent(e, 25) ? 2 : 100));
}

struct value *choose_condition(struct emitter *e)
{
    struct value *value =
        draw_percent(e, 40) ? find_value_of_type(e, type_get_bool(e->mutator->job)) : nullptr;
    if (value)
        return value;
    struct value *index = choose_index_value(e, 2);
    if (value_get_constant(index) && draw_percent(e, 90))
        index = emit_opaque_index(e, draw_index(e, 2));
    return EMIT_VALUE(e, "arith.cmpi %s, %s, %s : index", DRAW_TEXT(e, "eq", "ne"), NAME(index),
                      NAME(emit_index(e, 0)));
}

struct value *choose_index_value(struct emitter *e, int64_t limit)
{
    for (const struct op *op = e->before; limit > 1 && op->block; op = op_get_parent(op)) {
        struct value *first = op->block->argument_count ? op->block->arguments[0] : nullptr;
        if (first && first->type->kind == TYPE_INDEX && draw_percent(e, 50))
            return EMIT_VALUE(e, "arith.remui %s, %s : index", NAME(first), NAME(emit_index(e, limit)));
    }
    return (draw_percent(e, 15) ? emit_opaque_index : emit_index)(e, draw_index(e, (size_t)limit));
}

const char *choose_indices(struct emitter *e, const struct value *shaped)
{
    const char *list = "";
    for (uint32_t d = 0; d < shaped->type->rank; d++) {
        int64_t size = shaped->type->shape[d];
        list = append_item(e, list,
                           NAME(choose_index_value(e, size == DYNAMIC ? 1 + draw_percent(e, 40) : size)));
    }
    return list;
}

static void append_size(struct emitter *e, struct shape *shape, int64_t size, bool is_dynamic)
{
    shape->sizes[shape->rank] = is_dynamic ? DYNAMIC : size;
    shape->values[shape->rank++] =
        is_dynamic ? (draw_percent(e, 80) ? emit_opaque_index : emit_index)(e, size) : nullptr;
}

void append_random_dim(struct emitter *e, struct shape *shape)
{
    static const int64_t sizes[] = {2, 2, 2, 4, 4, 4, 4, 3, 3, 1, 6, 8};
    append_size(e, shape, sizes[draw_index(e, COUNT_OF(sizes) - (shape->rank ? 2 : 0))], draw_percent(e, 12));
}

void append_dim(struct shape *shape, const struct shape *source, uint32_t dim)
{
    shape->sizes[shape->rank] = source->sizes[dim];
    shape->values[shape->rank++] = source->values[dim];
}

struct shape choose_shape(struct emitter *e)
{
    struct value *other = draw_percent(e, 40) ? find_shaped_value(e, TYPE_TENSOR) : nullptr;
    if (other)
        return emit_shape(e, other);
    static const uint32_t ranks[] = {0, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3};
    struct shape shape = {};
    for (uint32_t rank = ranks[draw_index(e, COUNT_OF(ranks))]; shape.rank < rank;)
        append_random_dim(e, &shape);
    return shape;
}

struct window choose_window(struct emitter *e, struct value *shaped)
{
    struct shape whole = emit_shape(e, shaped), shape = {};
    const char *offsets = "", *sizes = "", *strides = "";
    bool drops_unit_dims = type_is_tensor(shaped->type) && draw_percent(e, 30);
    for (uint32_t d = 0; d < whole.rank; d++) {
        const char *offset = "0";
        int64_t stride = 1;
        if (draw_percent(e, whole.rank > 1 ? 45 : 10)) {
            append_dim(&shape, &whole, d);
        } else {
            int64_t extent = whole.sizes[d] == DYNAMIC ? 2 : whole.sizes[d];
            int64_t size = draw_percent(e, 50) ? (extent + 1) / 2 : 1 + draw_index(e, (size_t)extent);
            stride += 2 * size - 1 <= extent && draw_percent(e, 20);
            int64_t limit = extent - (size - 1) * stride;
            offset = draw_percent(e, 30) ? NAME(choose_index_value(e, limit))
                                         : format_text(e, "%u", draw_index(e, (size_t)limit));
            append_size(e, &shape, size, draw_percent(e, 8));
        }
        offsets = append_item(e, offsets, offset);
        sizes = append_item(e, sizes, format_size(e, &shape, shape.rank - 1));
        strides = append_item(e, strides, stride == 1 ? "1" : "2");
        shape.rank -= drops_unit_dims && shape.sizes[shape.rank - 1] == 1;
    }
    return (struct window){format_text(e, "[%s] [%s] [%s]", offsets, sizes, strides), shape};
}

const struct type *get_tensor_type(struct emitter *e, const struct shape *shape, const struct type *element)
{
    return type_get_tensor(e->mutator->job, shape->sizes, shape->rank, element);
}
