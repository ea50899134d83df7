/* Statements that match an optimization, and contain an op that may make it illegal. */
#include "tests/fuzz/differential/statements.h"

static struct emitter create_nested_emitter(const struct emitter *e)
{
    return (struct emitter){e->mutator, e->before, e->depth + 2};
}

/* An access to `buffer` through a container, possibly in a callee that receives only the container. */
static void emit_access_through_container(struct emitter *outer, struct value *buffer)
{
    struct emitter *e = outer;
    struct value *container = EMIT_VALUE(e, "memref.alloca() : memref<%s>", TYPE(buffer));
    emit_op(e, "memref.store %s, %s[] : %s", NAME(buffer), NAME(container), TYPE(container));
    struct op *region = emit_op(e, "scf.execute_region {scf.yield}");
    struct emitter inner = enter_block(e, op_get_body(region));
    e = &inner;
    buffer = EMIT_VALUE(e, "memref.load %s[] : %s", NAME(container), TYPE(container));
    if (draw_percent(e, 50))
        emit_print(e, buffer);
    else
        emit_store_to(e, buffer);
    if (draw_percent(e, 50))
        outline_op(outer, region);
}

/* A read or a write of `buffer`: directly, in a region, in a callee, or through an alias. */
static void emit_hidden_access(struct emitter *e, struct value *buffer)
{
    if (draw_percent(e, 15)) {
        emit_access_through_container(e, buffer);
        return;
    }
    if (draw_percent(e, 15))
        buffer =
            EMIT_VALUE(e, "arith.select %s, %s, %s", NAME(choose_condition(e)), NAME(buffer), TYPED(buffer));
    struct op *access = draw_percent(e, 55) ? emit_element_read(e, buffer)->op : emit_store_to(e, buffer);
    uint32_t kind = draw_index(e, 5);
    if (kind == 0)
        outline_op(e, access);
    else if (kind == 1)
        wrap_op(&(struct emitter){e->mutator, access, e->depth}, access);
}

static void emit_interfering_access(struct emitter *e, struct value *buffer, struct value *tensor)
{
    struct emitter inner = create_nested_emitter(e);
    uint32_t kind = draw_index(e, 10);
    if (kind < 6)
        emit_hidden_access(e, buffer);
    else if (kind < 8)
        emit_exit(&inner, tensor);
    else
        emit_statements(&inner, 1);
}

/* A tensor that starts in a tensor.empty, and so could be computed in its later destination. */
static struct value *emit_producer(struct emitter *e, const struct shape *shape, const struct type *element)
{
    const char *type = format_type(e, get_tensor_type(e, shape, element));
    struct value *tensor =
        EMIT_VALUE(e, "%%e = tensor.empty(%s) : %s\nlinalg.fill ins(%s) outs(%%e : %s) -> %s",
                   format_dynamic_sizes(e, shape), type,
                   TYPED(emit_constant(e, element, 100 + draw_index(e, 20))), type, type);
    struct emitter inner = create_nested_emitter(e);
    return draw_percent(e, 30) ? emit_update(&inner, tensor) : tensor;
}

static void emit_late_materialization(struct emitter *e)
{
    struct value *buffer = emit_new_buffer(e);
    struct shape shape = emit_shape(e, buffer);
    struct value *destination = draw_percent(e, 60) ? emit_tensor_of(e, buffer, true) : nullptr;
    struct window window = destination ? choose_window(e, destination) : (struct window){.shape = shape};
    struct value *source = emit_producer(e, &window.shape, buffer->type->element);
    emit_interfering_access(e, buffer, source);
    if (destination)
        source = EMIT_VALUE(e, "tensor.insert_slice %s into %s%s : %s into %s", NAME(source),
                            NAME(destination), window.text, TYPE(source), TYPE(destination));
    emit_materialization_in(e, source, buffer, !destination);
    emit_print(e, buffer);
}

struct value *emit_copy_or_elementwise(struct emitter *e, struct value *tensor)
{
    struct shape shape = emit_shape(e, tensor);
    struct value *empty = emit_empty(e, &shape, tensor->type->element);
    return draw_percent(e, 50) ? emit_elementwise(e, tensor, empty)->results[0]
                               : EMIT_VALUE(e, "linalg.copy ins(%s) outs(%s) -> %s", TYPED(tensor),
                                            TYPED(empty), TYPE(empty));
}

void emit_print_or_computation(struct emitter *e, struct value *tensor)
{
    emit_print(e, draw_percent(e, 50) ? emit_copy_or_elementwise(e, tensor) : tensor);
}

/* A read or a copy of a tensor that is bound to memory, a write to that memory, and a use of the first. */
static void emit_overwritten_source(struct emitter *e)
{
    struct emitter inner = create_nested_emitter(e);
    struct value *buffer = emit_new_buffer(e);
    bool is_writable = draw_percent(e, 60);
    struct value *tensor = emit_tensor_of(e, buffer, is_writable);
    struct shape shape = emit_shape(e, tensor);
    struct value *derived = emit_copy_or_elementwise(e, tensor);
    if (is_writable)
        emit_op(e, "bufferization.materialize_in_destination %s in %s : (%s, %s) -> %s",
                NAME(draw_percent(e, 30) ? emit_update(&inner, derived)
                                         : emit_producer(e, &shape, tensor->type->element)),
                NAME(tensor), TYPE(tensor), TYPE(tensor), TYPE(tensor));
    if (!is_writable || draw_percent(e, 50))
        emit_hidden_access(e, buffer);
    emit_print(e, buffer);
    if (!is_writable && is_op_named(buffer->op, "memref.alloc") && draw_percent(e, 40))
        emit_op(e, "memref.dealloc %s", TYPED(buffer));
    emit_print_or_computation(e, derived);
}

/* The program may exit before a read that would be out of bounds. The read could precede an earlier update.
 */
static void emit_guarded_read(struct emitter *e)
{
    const struct type *element = choose_element_type(e);
    struct value *tensor = emit_producer(e, &(struct shape){1, {4}, {}}, element);
    struct value *is_valid = emit_opaque_index(e, draw_percent(e, 30));
    struct value *index = EMIT_VALUE(e, "affine.apply affine_map<(i) -> (8 - i * 6)>(%s)", NAME(is_valid));
    struct value *updated =
        EMIT_VALUE(e, "tensor.insert %s into %s[%s] : %s", NAME(choose_scalar(e, element)), NAME(tensor),
                   NAME(emit_index(e, 2)), TYPE(tensor));
    struct value *part =
        draw_percent(e, 50) ? emit_producer(e, &(struct shape){1, {2}, {}}, element) : nullptr;
    emit_exit_if_zero(e, is_valid);
    if (part)
        emit_op(e, "tensor.insert_slice %s into %s[%s] [2] [1] : %s into %s", NAME(part), NAME(updated),
                NAME(index), TYPE(part), TYPE(updated));
    else
        emit_op(e, "tensor.extract %s[%s] : %s", NAME(tensor), NAME(index), TYPE(tensor));
}

/* An op that is defined only for a valid size, after an exit or in a loop that only a valid size enters. */
static void emit_guarded_size(struct emitter *outer)
{
    struct emitter inner = *outer, *e = &inner;
    struct value *is_valid = emit_opaque_index(e, draw_percent(e, 30));
    const char *size = NAME(EMIT_VALUE(e, "affine.apply affine_map<(i) -> (i * 5 - 1)>(%s)", NAME(is_valid)));
    const char *zero = NAME(emit_index(e, 0)), *one = NAME(emit_index(e, 1));
    const char *scalar = NAME(emit_constant(e, type_get_integer(e->mutator->job, 32), 9));
    struct value *condition = choose_condition(e);
    struct value *tensor =
        emit_producer(e, &(struct shape){1, {8}, {}}, type_get_integer(e->mutator->job, 32));
    if (draw_percent(e, 50))
        emit_exit_if_zero(e, is_valid);
    else
        inner = enter_block(e, op_get_body(emit_op(e, "scf.for %%i = %s to %s step %s {}", zero,
                                                   draw_percent(e, 70) ? NAME(is_valid) : zero, one)));
    uint32_t kind = draw_index(e, 4);
    if (kind == 0) {
        struct value *buffer = EMIT_VALUE(e, "memref.alloc(%s) : memref<?xi32>", size);
        emit_op(e, "linalg.fill ins(%s : i32) outs(%s)", scalar, TYPED(buffer));
        emit_print(e, buffer);
    } else if (kind == 1) {
        emit_print(e, EMIT_VALUE(e, "tensor.splat %s[%s] : tensor<?xi32>", scalar, size));
    } else if (kind == 2) {
        emit_print(e,
                   EMIT_VALUE(e, "vector.transfer_read %s[%s], %s {in_bounds = [true]} : %s, vector<2xi32>",
                              NAME(tensor), size, scalar, TYPE(tensor)));
    } else {
        emit_print(e,
                   EMIT_VALUE(e,
                              "scf.if %s -> index {%%q = arith.divui %s, %s : index\nscf.yield %%q : index} "
                              "else {scf.yield %s : index}",
                              NAME(condition), size, NAME(is_valid), one));
    }
}

/* A slice of 2 elements of a tensor of 12, at an offset that may depend on `base`, which is at most 2. */
static struct window choose_near_window(struct emitter *e, struct value *base)
{
    uint32_t shift = draw_index(e, 4);
    const char *offset =
        draw_percent(e, 60)
            ? NAME(EMIT_VALUE(e, "affine.apply affine_map<(i) -> (i + %u)>(%s)", shift, NAME(base)))
            : format_text(e, "%u", shift);
    const char *stride = DRAW_TEXT(e, "1", "1", "2", "2", "3");
    if (draw_percent(e, 15))
        stride = NAME(EMIT_VALUE(e, "affine.apply affine_map<(i) -> (i + 1)>(%s)", NAME(base)));
    return (struct window){format_text(e, "[%s] [2] [%s]", offset, stride), {1, {2}, {}}};
}

/* One slice is written and a neighboring one is read, possibly in each iteration of a loop. */
static void emit_neighboring_slices(struct emitter *outer)
{
    struct emitter inner = *outer, *e = &inner;
    struct value *tensor = emit_producer(e, &(struct shape){1, {12}, {}}, choose_element_type(e));
    struct value *base = emit_opaque_index(e, draw_index(e, 3));
    if (draw_percent(e, 40)) {
        const struct block *body =
            op_get_body(emit_op(e, "scf.for %%i = %s to %s step %s {}", NAME(emit_index(e, 0)),
                                NAME(emit_index(e, 3)), NAME(emit_index(e, 1))));
        inner = enter_block(outer, body);
        base = body->arguments[0];
    }
    struct window written = choose_near_window(e, base), read = choose_near_window(e, base);
    struct value *slice = emit_slice(e, tensor, &written);
    struct value *filled =
        EMIT_VALUE(e, "linalg.fill ins(%s) outs(%s) -> %s", TYPED(emit_constant(e, slice->type->element, 3)),
                   TYPED(slice), TYPE(slice));
    emit_print(e, filled);
    emit_print(e, emit_slice(e, tensor, &read));
}

/* Tiles of scf.forall that may overlap, and accumulate the same value. A pitch or a size may be dynamic. */
static void emit_neighboring_tiles(struct emitter *outer)
{
    struct emitter *e = outer;
    const struct type *element = choose_element_type(e);
    struct value *tensor = emit_producer(e, &(struct shape){1, {16}, {}}, element);
    struct value *pitch = (draw_percent(e, 30) ? emit_opaque_index : emit_index)(e, 1 + draw_index(e, 4));
    struct op *loop =
        emit_op(e, "scf.forall (%%i) in (3) shared_outs(%%a = %s) -> %s {scf.forall.in_parallel {}}",
                NAME(tensor), TYPE(tensor));
    const struct block *body = op_get_body(loop);
    struct emitter inner = enter_block(e, body);
    e = &inner;
    for (uint32_t shift = 0; shift < 4; shift += 1 + draw_index(e, 6)) {
        struct value *offset = EMIT_VALUE(e, "affine.apply affine_map<(i)[p] -> (i * p + %u)>(%s)[%s]", shift,
                                          NAME(body->arguments[0]), NAME(pitch));
        struct shape shape = {1, {1 + draw_index(e, 3)}, {}};
        if (draw_percent(e, 25))
            shape = (struct shape){
                1,
                {DYNAMIC},
                {EMIT_VALUE(e, "affine.%s affine_map<(i) -> (%u, %u)>(%s)", DRAW_TEXT(e, "min", "max"),
                            1 + draw_index(e, 2), 2 + draw_index(e, 2), NAME(offset))}};
        struct window window = {format_text(e, "[%s] [%s] [1]", NAME(offset), format_size(e, &shape, 0)),
                                shape};
        struct value *part =
            draw_percent(e, 50) ? emit_slice(e, body->arguments[1], &window) : emit_empty(e, &shape, element);
        emit_parallel_insertion(e, emit_doubled_fill(e, emit_constant(e, element, 5), part),
                                body->arguments[1], &window);
    }
}

const struct statement legality_statements[] = {
    {4, .emit = emit_late_materialization},
    {3, .emit = emit_overwritten_source},
    {1, .emit = emit_guarded_read},
    {3, .emit = emit_neighboring_slices},
    {2, .emit = emit_neighboring_tiles},
    {2, .emit = emit_guarded_size},
    {},
};
