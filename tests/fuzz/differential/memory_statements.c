/* Statements on memrefs, and on tensors that are bound to memory. */
#include "tests/fuzz/differential/statements.h"

#include "core/ir/symbols.h"

static struct value *emit_buffer(struct emitter *e, const struct shape *shape, const struct type *element)
{
    const struct type *type =
        type_convert_to_memref(e->mutator->job, get_tensor_type(e, shape, element), nullptr, nullptr);
    struct value *buffer = EMIT_VALUE(e, "memref.%s(%s) %s : %s", draw_percent(e, 92) ? "alloc" : "alloca",
                                      format_dynamic_sizes(e, shape),
                                      draw_percent(e, 10) ? "{alignment = 256}" : "", format_type(e, type));
    emit_op(e, "linalg.fill ins(%s) outs(%s)", TYPED(choose_scalar(e, element)), TYPED(buffer));
    return buffer;
}

struct value *emit_new_buffer(struct emitter *e)
{
    struct shape shape = choose_shape(e);
    return emit_buffer(e, &shape, choose_element_type(e));
}

struct value *choose_buffer(struct emitter *e)
{
    struct value *buffer = draw_percent(e, 85) ? find_shaped_value(e, TYPE_MEMREF) : nullptr;
    return buffer ? buffer : emit_new_buffer(e);
}

static struct value *choose_buffer_like(struct emitter *e, struct value *shaped)
{
    struct value *buffer = find_shaped_value(e, TYPE_MEMREF);
    struct job *job = e->mutator->job;
    if (buffer && type_convert_to_tensor(job, buffer->type) == type_convert_to_tensor(job, shaped->type) &&
        buffer != shaped)
        return buffer;
    struct shape shape = emit_shape(e, shaped);
    return emit_buffer(e, &shape, shaped->type->element);
}

/* An emitter at a random later position in the same block. */
static struct emitter choose_later_position(struct emitter *e)
{
    struct emitter later = *e;
    while (later.before->next && draw_percent(e, 90))
        later.before = later.before->next;
    return later;
}

static void emit_allocation(struct emitter *e)
{
    struct value *buffer = emit_new_buffer(e);
    struct emitter inner = {e->mutator, e->before, e->depth + 1};
    emit_statements(&inner, draw_index(e, 3));
    struct emitter later = choose_later_position(e);
    emit_print(&later, buffer);
    if (is_op_named(buffer->op, "memref.alloc") && draw_percent(e, 30))
        emit_op(&later, "memref.dealloc %s", TYPED(buffer));
}

struct op *emit_store_to(struct emitter *e, struct value *buffer)
{
    return emit_op(e, "memref.store %s, %s[%s] : %s", NAME(choose_scalar(e, buffer->type->element)),
                   NAME(buffer), choose_indices(e, buffer), TYPE(buffer));
}

static void emit_store(struct emitter *e)
{
    struct value *buffer = choose_buffer(e);
    emit_store_to(e, buffer);
    struct emitter later = choose_later_position(e);
    if (draw_percent(e, 50))
        emit_print(&later, buffer);
}

static void emit_load(struct emitter *e)
{
    emit_element_read(e, choose_buffer(e));
}

static void emit_buffer_copy(struct emitter *e)
{
    struct value *source = choose_buffer(e), *target = choose_buffer_like(e, source);
    if (draw_percent(e, 50))
        emit_op(e, "memref.copy %s, %s : %s to %s", NAME(source), NAME(target), TYPE(source), TYPE(target));
    else
        emit_elementwise(e, source, target);
}

static struct value *emit_strided_cast(struct emitter *e, struct value *buffer)
{
    static const int64_t strides[MAX_RANK] = {DYNAMIC, DYNAMIC, DYNAMIC, DYNAMIC};
    struct job *job = e->mutator->job;
    const struct type *type =
        type_replace_layout(job, buffer->type, attr_get_strided(job, strides, buffer->type->rank, DYNAMIC));
    return type == buffer->type ? buffer
                                : EMIT_VALUE(e, "memref.cast %s to %s", TYPED(buffer), format_type(e, type));
}

static void emit_view(struct emitter *e)
{
    struct value *buffer = emit_strided_cast(e, choose_buffer(e));
    struct window window = choose_window(e, buffer);
    const struct type *type =
        type_get_memref(e->mutator->job, window.shape.sizes, window.shape.rank, buffer->type->element,
                        buffer->type->layout, buffer->type->space);
    emit_op(e, "memref.subview %s%s : %s to %s", NAME(buffer), window.text, TYPE(buffer),
            format_type(e, type));
}

static void emit_buffer_select(struct emitter *e)
{
    struct value *first = choose_buffer(e), *second = choose_buffer_like(e, first);
    if (first->type != second->type) {
        first = emit_strided_cast(e, first);
        second = emit_strided_cast(e, second);
    }
    if (first->type == second->type)
        emit_op(e, "arith.select %s, %s, %s", NAME(choose_condition(e)), NAME(first), TYPED(second));
}

/* Each iteration computes a new buffer from the one that the loop carries. */
static void emit_buffer_loop(struct emitter *outer)
{
    struct emitter *e = outer;
    struct value *initial = emit_new_buffer(e);
    struct op *loop =
        emit_op(e, "scf.for %%i = %s to %s step %s iter_args(%%a = %s) -> %s {scf.yield %%a : %s}",
                NAME(emit_index(e, 0)), NAME(choose_trip_count(e)), NAME(emit_index(e, 1)), NAME(initial),
                TYPE(initial), TYPE(initial));
    struct emitter inner = enter_block(e, op_get_body(loop));
    e = &inner;
    struct value *carried = op_get_body(loop)->arguments[1];
    struct shape shape = emit_shape(e, carried);
    struct value *next = emit_buffer(e, &shape, carried->type->element);
    emit_elementwise(e, carried, next);
    emit_statements(e, draw_index(e, 2));
    operand_set(&e->before->operands[0], next);
}

/* ---- Tensors that are bound to memory */

struct value *emit_tensor_of(struct emitter *e, struct value *buffer, bool is_writable)
{
    return EMIT_VALUE(e, "bufferization.to_tensor %s restrict %s : %s to %s", NAME(buffer),
                      is_writable ? "writable" : "", TYPE(buffer),
                      format_type(e, type_convert_to_tensor(e->mutator->job, buffer->type)));
}

void emit_materialization_in(struct emitter *e, struct value *tensor, struct value *buffer, bool is_restrict)
{
    emit_op(e, "bufferization.materialize_in_destination %s in %s writable %s : (%s, %s) -> ()", NAME(tensor),
            is_restrict ? "restrict" : "", NAME(buffer), TYPE(tensor), TYPE(buffer));
}

/* The buffer is written again after the statements that use its tensor. */
static void emit_to_tensor(struct emitter *e)
{
    bool is_writable = draw_percent(e, 50);
    struct value *buffer = is_writable || draw_percent(e, 50) ? emit_new_buffer(e) : choose_buffer(e);
    struct value *tensor = emit_tensor_of(e, buffer, is_writable);
    struct emitter inner = {e->mutator, e->before, e->depth + 1};
    struct value *updated = emit_update(&inner, tensor);
    emit_statements(&inner, draw_index(e, 2));
    uint32_t kind = draw_index(e, 4);
    if (kind == 0 && is_writable)
        kind = 3;
    if (kind == 0)
        emit_store_to(e, buffer);
    else if (kind == 1)
        emit_materialization_in(e, updated, buffer, false);
    else if (kind == 2 && is_writable)
        emit_op(e, "bufferization.materialize_in_destination %s in %s : (%s, %s) -> %s", NAME(updated),
                NAME(tensor), TYPE(tensor), TYPE(tensor), TYPE(tensor));
    if (kind < 3)
        emit_print(e, buffer);
}

static void emit_memref_materialization(struct emitter *e, struct value *tensor)
{
    struct value *buffer = choose_buffer_like(e, tensor);
    emit_materialization_in(e, tensor, buffer,
                            buffer->op && buffer->op->next->next == e->before && draw_percent(e, 50));
    struct emitter later = choose_later_position(e);
    emit_print(&later, buffer);
}

static void emit_to_buffer(struct emitter *e, struct value *tensor)
{
    emit_op(e, "bufferization.to_buffer %s read_only : %s to %s", NAME(tensor), TYPE(tensor),
            format_type(e, type_convert_to_memref(e->mutator->job, tensor->type, nullptr, nullptr)));
}

/* Two such tensors may be equal, but each needs its own buffer. */
static void emit_tensor_free(struct emitter *e)
{
    struct shape shape = choose_shape(e);
    struct value *scalar = choose_scalar(e, choose_element_type(e));
    for (uint32_t count = 1 + draw_percent(e, 30); count; count--) {
        struct value *empty = emit_empty(e, &shape, scalar->type);
        struct value *tensor =
            EMIT_VALUE(e, "linalg.fill ins(%s) outs(%s) -> %s", TYPED(scalar), TYPED(empty), TYPE(empty));
        emit_statements(&(struct emitter){e->mutator, e->before, e->depth + 1}, draw_index(e, 3));
        struct value *copy = emit_copy_or_elementwise(e, tensor);
        emit_op(e, "bufferization.dealloc_tensor %s", TYPED(tensor));
        emit_print_or_computation(e, copy);
    }
}

/* ---- Globals */

static void emit_global_access(struct emitter *e, struct value *tensor)
{
    if (!type_has_static_shape(tensor->type))
        return;
    struct job *job = e->mutator->job;
    const char *name = nullptr;
    FOR_EACH_OP (op, op_get_body(e->mutator->module))
        if (is_op_named(op, "ml_program.global") && op_get_attr(op, "is_mutable") &&
            op_get_attr(op, "type") == attr_get_type_attr(job, tensor->type))
            name = format_text(e, "%.*s", STR_ARG(symbol_get_name(op)));
    if (!name) {
        name = create_symbol_name(e);
        emit_symbol(e, format_text(e, "ml_program.global private mutable @%s(dense<5%s> : %s) : %s", name,
                                   tensor->type->element->kind == TYPE_FLOAT ? ".0" : "", TYPE(tensor),
                                   TYPE(tensor)));
    }
    uint32_t kind = draw_index(e, 3);
    if (kind != 0) {
        struct value *loaded = EMIT_VALUE(e, "ml_program.global_load @%s : %s", name, TYPE(tensor));
        if (draw_percent(e, 50))
            tensor = emit_update(&(struct emitter){e->mutator, e->before, e->depth + 1}, loaded);
    }
    if (kind != 1)
        emit_op(e, "ml_program.global_store @%s = %s", name, TYPED(tensor));
}

/* ---- Element types whose size is not their width */

static void emit_unusual_elements(struct emitter *e)
{
    static const struct {
        const char *type, *value;
    } elements[] = {
        {"i1", "1"},
        {"i24", "77"},
        {"i40", "77"},
        {"index", "77"},
        {"f16", "7.0"},
        {"vector<3xi32>", "dense<77>"},
        {"vector<3x5xi16>", "dense<77>"},
        {"vector<32xi32>", "dense<77>"},
        {"vector<9xi1>", "dense<true>"},
    };
    uint32_t index = draw_index(e, COUNT_OF(elements)), count = 1 + draw_index(e, 40);
    const char *type = elements[index].type, *last = NAME(emit_index(e, count - 1));
    struct value *buffer = EMIT_VALUE(e, "memref.alloc() : memref<%ux%s>", count, type);
    emit_op(e, "%%c = arith.constant %s : %s\nmemref.store %%c, %s[%s] : %s", elements[index].value, type,
            NAME(buffer), last, TYPE(buffer));
    emit_allocation(e);
    emit_op(e, "%%x = memref.load %s[%s] : %s\nvector.print %%x : %s", NAME(buffer), last, TYPE(buffer),
            type);
}

static void emit_complex_elements(struct emitter *e)
{
    uint32_t count = 1 + draw_index(e, 40);
    const char *last = NAME(emit_index(e, count - 1));
    struct value *buffer = EMIT_VALUE(e, "memref.alloc() : memref<%uxcomplex<f32>>", count);
    emit_op(e, "%%c = complex.constant [1.0 : f32, 2.0 : f32] : complex<f32>\nmemref.store %%c, %s[%s] : %s",
            NAME(buffer), last, TYPE(buffer));
    emit_allocation(e);
    emit_op(e, "%%x = memref.load %s[%s] : %s\ncomplex.im %%x : complex<f32>", NAME(buffer), last,
            TYPE(buffer));
}

static void emit_buffer_in_buffer(struct emitter *e)
{
    struct value *buffer = choose_buffer(e);
    /* A workspace can hold a container only if the stored buffer is not on the heap. */
    if (draw_percent(e, 40)) {
        buffer = EMIT_VALUE(e, "memref.alloca() : memref<2xi32>");
        emit_op(e, "linalg.fill ins(%s) outs(%s)", TYPED(choose_scalar(e, buffer->type->element)),
                TYPED(buffer));
    }
    uint32_t count = 1 + draw_index(e, 8);
    const char *last = NAME(emit_index(e, count - 1));
    struct value *table =
        EMIT_VALUE(e, "memref.%s() : memref<%ux%s>", DRAW_TEXT(e, "alloc", "alloca"), count, TYPE(buffer));
    emit_op(e, "memref.store %s, %s[%s] : %s", NAME(buffer), NAME(table), last, TYPE(table));
    emit_allocation(e);
    emit_op(e, "memref.load %s[%s] : %s", NAME(table), last, TYPE(table));
}

const struct statement memory_statements[] = {
    {3, .emit = emit_allocation},
    {4, .emit = emit_store},
    {3, .emit = emit_load},
    {2, .emit = emit_buffer_copy},
    {2, .emit = emit_view},
    {1, .emit = emit_buffer_select},
    {1, .emit = emit_buffer_loop},
    {4, .emit = emit_to_tensor},
    {2, .emit_use = emit_memref_materialization},
    {2, .emit_use = emit_to_buffer},
    {1, .emit = emit_tensor_free},
    {2, .emit_use = emit_global_access},
    {1, .emit = emit_unusual_elements},
    {1, .emit = emit_complex_elements},
    {1, .emit = emit_buffer_in_buffer},
    {},
};
