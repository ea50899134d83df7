/* Statements with regions: branches, loops, parallel loops, tasks and calls. */
#include "tests/fuzz/differential/statements.h"

#include "core/ir/symbols.h"

struct value *choose_trip_count(struct emitter *e)
{
    static const int64_t counts[] = {0, 1, 2, 2, 2, 3};
    return (draw_percent(e, 50) ? emit_opaque_index : emit_index)(e, counts[draw_index(e, COUNT_OF(counts))]);
}

/* Replaces each tensor that the terminator of `block` passes on by an update of it. */
static void fill_block(struct emitter *outer, const struct block *block)
{
    struct emitter inner = enter_block(outer, block), *e = &inner;
    emit_statements(e, draw_percent(e, 30));
    for (uint32_t i = 0; i < block->last->operand_count; i++) {
        struct value *value = op_get_operand(block->last, i);
        if (!type_is_tensor(value->type))
            continue;
        if (draw_percent(e, 15))
            value = choose_tensor_like(e, value);
        operand_set(&block->last->operands[i], draw_percent(e, 85) ? emit_update(e, value) : value);
    }
    emit_statements(e, draw_percent(e, 30));
}

static struct value *fill_regions(struct emitter *e, const struct op *op)
{
    for (uint32_t i = 0; i < op->region_count; i++)
        FOR_EACH_BLOCK (block, &op->regions[i])
            if (op->region_count == 1 || draw_percent(e, 70))
                fill_block(e, block);
    return op->results[0];
}

static struct value *emit_if(struct emitter *e, struct value *tensor)
{
    return fill_regions(e, emit_op(e, "scf.if %s -> %s {scf.yield %s} else {scf.yield %s}",
                                   NAME(choose_condition(e)), TYPE(tensor), TYPED(tensor), TYPED(tensor)));
}

static struct value *emit_switch(struct emitter *e, struct value *tensor)
{
    return fill_regions(e,
                        emit_op(e, "scf.index_switch %s -> %s case 1 {scf.yield %s} default {scf.yield %s}",
                                NAME(choose_trip_count(e)), TYPE(tensor), TYPED(tensor), TYPED(tensor)));
}

static const char *format_loop_head(struct emitter *e)
{
    if (draw_percent(e, 10))
        return format_text(e, "affine.for %%i = 0 to %u", draw_index(e, 4));
    return format_text(e, "scf.for %%i = %s to %s step %s", NAME(emit_index(e, 0)),
                       NAME(choose_trip_count(e)), NAME(emit_index(e, 1)));
}

static struct value *emit_for(struct emitter *e, struct value *tensor)
{
    const char *head = format_loop_head(e), *type = TYPE(tensor), *dialect = *head == 'a' ? "affine" : "scf";
    if (draw_percent(e, 70))
        return fill_regions(e, emit_op(e, "%s iter_args(%%a = %s) -> %s {%s.yield %%a : %s}", head,
                                       NAME(tensor), type, dialect, type));
    return fill_regions(e,
                        emit_op(e, "%s iter_args(%%a = %s, %%b = %s) -> (%s, %s) {%s.yield %s : %s, %s}",
                                head, NAME(tensor), NAME(choose_tensor_like(e, tensor)), type, type, dialect,
                                DRAW_TEXT(e, "%a, %b", "%a, %b", "%b, %a", "%a, %a"), type, type));
}

static struct value *emit_while(struct emitter *e, struct value *tensor)
{
    const char *type = TYPE(tensor);
    return fill_regions(
        e, emit_op(
               e,
               "scf.while (%%i = %s, %%a = %s) : (index, %s) -> (%s, index) {"
               "%%c = arith.cmpi slt, %%i, %s : index\nscf.condition(%%c) %%a, %%i : %s, index} do {"
               "^bb0(%%b: %s, %%j: index): %%n = arith.addi %%j, %s : index\nscf.yield %%n, %%b : index, %s}",
               NAME(emit_index(e, 0)), NAME(tensor), type, type, NAME(choose_trip_count(e)), type, type,
               NAME(emit_index(e, 1)), type));
}

/* A diamond or a loop of blocks. */
static struct value *emit_blocks(struct emitter *e, struct value *tensor)
{
    const char *type = TYPE(tensor);
    if (draw_percent(e, 50))
        return fill_regions(
            e, emit_op(e,
                       "scf.execute_region -> %s {cf.cond_br %s, ^a, ^b(%s)\n^a: cf.br ^b(%s)\n"
                       "^b(%%r: %s): scf.yield %%r : %s}",
                       type, NAME(choose_condition(e)), TYPED(tensor), TYPED(tensor), type, type));
    return fill_regions(e, emit_op(e,
                                   "scf.execute_region -> %s {cf.br ^a(%s, %s : index, %s)\n"
                                   "^a(%%i: index, %%t: %s): %%n = arith.addi %%i, %s : index\n"
                                   "%%c = arith.cmpi slt, %%n, %s : index\n"
                                   "cf.cond_br %%c, ^a(%%n, %%t : index, %s), ^b\n^b: scf.yield %%t : %s}",
                                   type, NAME(emit_index(e, 0)), NAME(tensor), type, type,
                                   NAME(emit_index(e, 1)), NAME(choose_trip_count(e)), type, type));
}

/* ---- Tiled loops */

/* A tile of dimension `dim` at `index` * `pitch` + `shift`, which spans the other dimensions. */
struct tile {
    uint32_t dim;
    int64_t pitch, shift, size, stride;
};

static struct window emit_tile_window(struct emitter *e, const struct shape *whole, struct tile tile,
                                      struct value *index)
{
    struct window window = {.shape = *whole};
    window.shape.sizes[tile.dim] = tile.size;
    window.shape.values[tile.dim] = nullptr;
    struct value *offset = index;
    if (tile.pitch != 1 || tile.shift)
        offset = EMIT_VALUE(e, "affine.apply affine_map<(i) -> (i * %d + %d)>(%s)", (int)tile.pitch,
                            (int)tile.shift, NAME(index));
    if (draw_percent(e, 15)) {
        bool is_maximum = draw_percent(e, 30);
        window.shape.sizes[tile.dim] = DYNAMIC;
        window.shape.values[tile.dim] =
            EMIT_VALUE(e, "affine.%s affine_map<(i) -> (%d, %s)>(%s)", is_maximum ? "max" : "min",
                       (int)tile.size, is_maximum ? "1" : "64 - i", NAME(offset));
    }
    const char *offsets = "", *sizes = "", *strides = "";
    for (uint32_t d = 0; d < whole->rank; d++) {
        offsets = append_item(e, offsets, d == tile.dim ? NAME(offset) : "0");
        sizes = append_item(e, sizes, format_size(e, &window.shape, d));
        strides = append_item(e, strides, d == tile.dim && tile.stride == 2 ? "2" : "1");
    }
    window.text = format_text(e, "[%s] [%s] [%s]", offsets, sizes, strides);
    return window;
}

/* Returns the number of tiles that fit, at most 3. Tiles overlap where `pitch` < `size`. */
static int64_t choose_tile(struct emitter *e, const struct type *type, struct tile *tile)
{
    uint32_t dim = draw_index(e, type->rank);
    int64_t extent = type->shape[dim] == DYNAMIC ? 2 : type->shape[dim];
    int64_t size = 1 + draw_index(e, (size_t)(extent < 3 ? 1 : extent < 5 ? 2 : 3));
    int64_t stride = 1 + (2 * size <= extent && draw_percent(e, 15));
    *tile = (struct tile){dim, draw_percent(e, 65) ? size : 1 + draw_index(e, 2), 0, size, stride};
    int64_t slack = extent - (size - 1) * stride - 1;
    tile->shift = slack > tile->pitch && draw_percent(e, 20);
    int64_t count = (slack - tile->shift) / tile->pitch + 1;
    return count < 3 ? count : 3;
}

static struct value *emit_tiled_for(struct emitter *outer, struct value *tensor)
{
    struct emitter *e = outer;
    if (!tensor->type->rank)
        return emit_for(e, tensor);
    struct tile tile;
    struct shape shape = emit_shape(e, tensor);
    struct op *loop =
        emit_op(e, "scf.for %%i = %s to %s step %s iter_args(%%a = %s) -> %s {scf.yield %%a : %s}",
                NAME(emit_index(e, 0)), NAME(emit_index(e, choose_tile(e, tensor->type, &tile))),
                NAME(emit_index(e, 1)), NAME(tensor), TYPE(tensor), TYPE(tensor));
    struct emitter inner = enter_block(e, op_get_body(loop));
    e = &inner;
    struct value *const *arguments = op_get_body(loop)->arguments;
    struct window window = emit_tile_window(e, &shape, tile, arguments[0]);
    struct value *source = draw_percent(e, 70) ? arguments[1] : choose_tensor_like(e, tensor);
    struct value *updated = emit_update(e, emit_slice(e, source, &window));
    operand_set(&e->before->operands[0],
                EMIT_VALUE(e, "tensor.insert_slice %s into %s%s : %s into %s", NAME(updated),
                           NAME(arguments[1]), window.text, TYPE(updated), TYPE(tensor)));
    return loop->results[0];
}

struct value *emit_doubled_fill(struct emitter *e, struct value *scalar, struct value *part)
{
    return EMIT_VALUE(e,
                      "%%f = linalg.fill ins(%s) outs(%s) -> %s\n"
                      "linalg.add ins(%%f, %%f : %s, %s) outs(%%f : %s) -> %s",
                      TYPED(scalar), TYPED(part), TYPE(part), TYPE(part), TYPE(part), TYPE(part), TYPE(part));
}

void emit_parallel_insertion(struct emitter *e, struct value *part, struct value *shared,
                             const struct window *window)
{
    op_insert(emit_op(e, "tensor.parallel_insert_slice %s into %s%s : %s into %s", NAME(part), NAME(shared),
                      window->text, TYPE(part), TYPE(shared)),
              op_get_body(e->before), nullptr);
}

/* Overlapping tiles have a defined result only if they agree, so each is computed from a fill. */
static struct value *emit_forall(struct emitter *outer, struct value *tensor)
{
    struct emitter *e = outer;
    if (!tensor->type->rank)
        return emit_for(e, tensor);
    struct tile tile;
    struct shape shape = emit_shape(e, tensor);
    int64_t count = choose_tile(e, tensor->type, &tile);
    bool has_unused_dim = draw_percent(e, 15);
    struct op *loop =
        emit_op(e, "scf.forall (%%i%s) in (%s%s) shared_outs(%%a = %s) -> %s {scf.forall.in_parallel {}}",
                has_unused_dim ? ", %j" : "",
                draw_percent(e, 20) ? NAME(emit_opaque_index(e, count)) : format_text(e, "%d", (int)count),
                has_unused_dim ? ", 2" : "", NAME(tensor), TYPE(tensor));
    const struct block *body = op_get_body(loop);
    struct emitter inner = enter_block(e, body);
    e = &inner;
    struct value *shared = body->arguments[body->argument_count - 1];
    bool is_uniform = has_unused_dim || tile.pitch < tile.size * tile.stride || draw_percent(e, 20);
    struct value *scalar = emit_constant(e, tensor->type->element, 1 + draw_index(e, 9));
    for (uint32_t insertion_count = 1 + (is_uniform && draw_percent(e, 30)); insertion_count;
         insertion_count--) {
        struct window window = emit_tile_window(e, &shape, tile, body->arguments[0]);
        struct value *part;
        if (is_uniform) {
            part = draw_percent(e, 50) ? emit_slice(e, shared, &window)
                                       : emit_empty(e, &window.shape, scalar->type);
            part = emit_doubled_fill(e, scalar, part);
        } else {
            part = emit_update(e, emit_slice(e, draw_percent(e, 70) ? shared : tensor, &window));
        }
        emit_parallel_insertion(e, part, shared, &window);
        tile.shift = !tile.shift;
    }
    return loop->results[0];
}

/* ---- Tasks, guards and calls */

static void emit_task(struct emitter *outer)
{
    struct emitter *e = outer;
    struct value *source = draw_percent(e, 60) ? choose_tensor(e) : choose_buffer(e);
    const char *element = format_type(e, source->type->element);
    struct op *task =
        emit_op(e,
                "\"async.execute\"() <{operandSegmentSizes = array<i32: 0, 0>}> ({\"async.yield\"(%s) : "
                "(%s) -> ()}) : () -> (!async.token, !async.value<%s>)",
                NAME(emit_constant(e, source->type->element, 0)), element, element);
    struct emitter inner = enter_block(e, op_get_body(task));
    if (type_is_tensor(source->type) && draw_percent(e, 50))
        source = emit_update(&inner, source);
    operand_set(&inner.before->operands[0], emit_element_read(&inner, source));
    inner.before = e->before;
    emit_statements(&inner, 1 + draw_index(e, 2));
    emit_op(e, "\"async.await\"(%s) : (%s) -> %s", NAME(task->results[1]), TYPE(task->results[1]), element);
}

/* A division or an element access that would trap, in a region that does not execute. */
static void emit_guarded_trap(struct emitter *outer, struct value *tensor)
{
    struct emitter *e = outer;
    struct value *zero = emit_opaque_index(e, 0);
    struct op *guard = draw_percent(e, 50)
                           ? emit_op(e, "scf.for %%i = %s to %s step %s {}", NAME(emit_index(e, 0)),
                                     NAME(zero), NAME(emit_index(e, 1)))
                           : emit_op(e, "%%c = arith.cmpi ne, %s, %s : index\nscf.if %%c {}", NAME(zero),
                                     NAME(emit_index(e, 0)));
    struct emitter inner = enter_block(e, op_get_body(guard));
    e = &inner;
    struct value *quotient = EMIT_VALUE(e, "arith.divui %s, %s : index", NAME(emit_index(e, 4)), NAME(zero));
    emit_print(e, emit_new_tensor(e, &(struct shape){1, {DYNAMIC}, {quotient}}, tensor->type->element));
    emit_print(e, emit_update(e, tensor));
}

void emit_exit_if_zero(struct emitter *e, struct value *index)
{
    struct job *job = e->mutator->job;
    if (!symbol_lookup(job, e->before, str_from_text("exit")))
        emit_symbol(e, "func.func private @exit(i32)");
    struct op *guard =
        emit_op(e, "%%c = arith.cmpi eq, %s, %s : index\nscf.if %%c {func.call @exit(%s) : (i32) -> ()}",
                NAME(index), NAME(emit_index(e, 0)), NAME(emit_constant(e, type_get_integer(job, 32), 0)));
    if (draw_percent(e, 25))
        outline_op(e, guard);
}

void emit_exit(struct emitter *e, struct value *tensor)
{
    struct value *divisor = emit_opaque_index(e, draw_percent(e, 60));
    emit_statements(&(struct emitter){e->mutator, e->before, e->depth + 1}, draw_index(e, 2));
    emit_exit_if_zero(e, divisor);
    struct value *index = EMIT_VALUE(e, "arith.divui %s, %s : index", NAME(emit_index(e, 0)), NAME(divisor));
    if (tensor->type->rank == 1)
        emit_op(e, "tensor.extract %s[%s] : %s", NAME(tensor), NAME(index), TYPE(tensor));
}

void wrap_op(struct emitter *e, struct op *op)
{
    struct value **initial = ARENA_ARRAY(&e->mutator->job->arena, struct value *, op->result_count);
    const char *names = "", *types = "", *bindings = "";
    for (uint32_t i = 0; i < op->result_count; i++) {
        for (uint32_t k = 0; k < op->operand_count; k++)
            if (op_get_operand(op, k)->type == op->results[i]->type &&
                !is_undefined_tensor(op_get_operand(op, k)))
                initial[i] = op_get_operand(op, k);
        initial[i] = initial[i] ? initial[i] : find_value_of_type(e, op->results[i]->type);
        if (!initial[i])
            return;
        names = append_item(e, names, NAME(initial[i]));
        types = append_item(e, types, TYPE(initial[i]));
        bindings = append_item(e, bindings, format_text(e, "%%a%u = %s", i, NAME(initial[i])));
    }
    const char *yield =
        op->result_count ? format_text(e, "{scf.yield %s : %s}", names, types) : "{scf.yield}";
    struct op *outer;
    uint32_t kind = draw_index(e, op->result_count ? 2 : 4);
    if (kind == 0) {
        outer = emit_op(e, "scf.if %s -> (%s) %s else %s", NAME(choose_condition(e)), types, yield, yield);
    } else if (kind == 1) {
        outer =
            emit_op(e, "scf.for %%i = %s to %s step %s %s %s", NAME(emit_index(e, 0)),
                    NAME(choose_trip_count(e)), NAME(emit_index(e, 1)),
                    op->result_count ? format_text(e, "iter_args(%s) -> (%s)", bindings, types) : "", yield);
    } else if (kind == 2) {
        outer = emit_op(e, "scf.forall (%%i) in (%s) {}", NAME(choose_trip_count(e)));
    } else {
        outer = emit_op(e, "\"async.execute\"() <{operandSegmentSizes = array<i32: 0, 0>}> "
                           "({\"async.yield\"() : () -> ()}) : () -> !async.token");
        for (e->before = op->next; e->before->next && draw_percent(e, 80);)
            e->before = e->before->next;
        emit_op(e, "\"async.await\"(%s) : (!async.token) -> ()", NAME(outer->results[0]));
    }
    const struct block *body = op_get_body(outer);
    op_insert_before(op, body->last);
    for (uint32_t i = 0; i < op->result_count; i++) {
        value_replace_uses(op->results[i], outer->results[i]);
        operand_set(&body->last->operands[i], op->results[i]);
        for (uint32_t k = 0; kind == 1 && k < op->operand_count; k++)
            if (op_get_operand(op, k) == initial[i] && draw_percent(e, 80))
                operand_set(&op->operands[k], body->arguments[i + 1]);
    }
}

struct op *outline_op(struct emitter *e, struct op *op)
{
    struct job *job = e->mutator->job;
    value_vec captured = {};
    const char *names = "", *types = "", *parameters = "", *results = "";
    for (const struct op *inner = op; inner; inner = op_walk_next(inner, op)) {
        for (uint32_t i = 0; i < inner->operand_count; i++) {
            struct value *value = op_get_operand(inner, i);
            if (op_contains(op, block_get_parent_op(value_get_block(value))) ||
                contains_value(&captured, value))
                continue;
            VEC_PUSH(&job->arena, &captured, value);
            names = append_item(e, names, NAME(value));
            types = append_item(e, types, TYPE(value));
            parameters = append_item(e, parameters, TYPED(value));
        }
    }
    for (uint32_t i = 0; i < op->result_count; i++)
        results = append_item(e, results, TYPE(op->results[i]));
    const char *name = create_symbol_name(e);
    struct block *body = op_get_body(emit_symbol(
        e, format_text(e, "func.func %s @%s(%s) -> (%s) %s {return}", draw_percent(e, 70) ? "private" : "",
                       name, parameters, results, draw_percent(e, 40) ? "attributes {no_inline}" : "")));
    struct op *call = emit_op(&(struct emitter){e->mutator, op, 0}, "func.call @%s(%s) : (%s) -> (%s)", name,
                              names, types, results);
    for (uint32_t i = 0; i < op->result_count; i++)
        value_replace_uses(op->results[i], call->results[i]);
    op_insert_before(op, body->last);
    op_append_operands(job, body->last, op->results, op->result_count);
    for (uint32_t i = 0; i < captured.count; i++)
        FOR_EACH_USE_SAFE (use, captured.items[i])
            if (op_contains(op, use->op))
                operand_set(use, body->arguments[i]);
    return call;
}

struct value *outline_region(struct emitter *e, struct op *region)
{
    struct op *call = outline_op(e, region), *end = region->next;
    struct op *yield = op_get_body(region)->last;
    block_move_ops(op_get_body(region), end->block, end);
    op_replace(region, (struct value *[]){op_get_operand(yield, 0)});
    op_erase(yield);
    return call->results[0];
}

static struct value *emit_call(struct emitter *e, struct value *tensor)
{
    struct op *region = emit_op(e, "scf.execute_region -> %s {scf.yield %s}", TYPE(tensor), TYPED(tensor));
    fill_regions(e, region);
    return outline_region(e, region);
}

/* Only the callee's body tells that its result is in another memory space. */
static void emit_call_in_memory_space(struct emitter *e, struct value *tensor)
{
    struct op *copy = emit_op(e, "bufferization.alloc_tensor() copy(%s) {memory_space = 1 : i64} : %s",
                              NAME(tensor), TYPE(tensor));
    outline_op(&(struct emitter){e->mutator, copy->next, 0}, copy);
}

const struct statement control_statements[] = {
    {4, .emit_update = emit_if},
    {1, .emit_update = emit_switch},
    {5, .emit_update = emit_for},
    {1, .emit_update = emit_while},
    {1, .emit_update = emit_blocks},
    {2, .emit_update = emit_tiled_for},
    {3, .emit_update = emit_forall},
    {1, .emit = emit_task},
    {1, .emit_use = emit_guarded_trap},
    {1, .emit_use = emit_exit},
    {4, .emit_update = emit_call},
    {1, .emit_use = emit_call_in_memory_space},
    {},
};
