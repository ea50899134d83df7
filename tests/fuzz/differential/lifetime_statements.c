/* Statements in which a buffer stays live through something other than its own value. */
#include "tests/fuzz/differential/statements.h"

#define BUFFER "memref<4xi32>"

/* A handle is a value that keeps a buffer live. */
enum handle_kind { HANDLE_BUFFER, HANDLE_VIEW, HANDLE_CONTAINER, HANDLE_TASK, HANDLE_KIND_COUNT };

static const char *const handle_types[HANDLE_KIND_COUNT] = {BUFFER, "memref<2xi32, strided<[1], offset: 1>>",
                                                            "memref<1x" BUFFER ">", "!async.value<i32>"};

/* The contents differ between statements, and between the iterations of a loop. */
static struct value *emit_small_buffer(struct emitter *e)
{
    struct value *buffer = EMIT_VALUE(e, "memref.alloc() : " BUFFER);
    emit_op(e, "%%x = arith.index_cast %s : index to i32\nlinalg.fill ins(%%x : i32) outs(%s)",
            NAME(choose_index_value(e, 100)), TYPED(buffer));
    return buffer;
}

static struct value *emit_handle_of(struct emitter *e, struct value *buffer, enum handle_kind kind)
{
    const char *type = handle_types[kind];
    if (kind == HANDLE_BUFFER)
        return buffer;
    if (kind == HANDLE_VIEW)
        return EMIT_VALUE(e, "memref.subview %s[1] [2] [1] : " BUFFER " to %s", NAME(buffer), type);
    const char *zero = NAME(emit_index(e, 0));
    if (kind == HANDLE_TASK) {
        struct op *task =
            emit_op(e,
                    "\"async.execute\"() <{operandSegmentSizes = array<i32: 0, 0>}> ({"
                    "%%x = memref.load %s[%s] : " BUFFER "\n\"async.yield\"(%%x) : (i32) -> ()}) : "
                    "() -> (!async.token, %s)",
                    NAME(buffer), zero, type);
        return (draw_percent(e, 40) ? outline_op(e, task) : task)->results[1];
    }
    struct value *container = EMIT_VALUE(e, "memref.alloc() : %s", type);
    emit_op(e, "memref.store %s, %s[%s] : %s", NAME(buffer), NAME(container), zero, type);
    return container;
}

static struct value *emit_handle(struct emitter *e, enum handle_kind kind)
{
    struct value *buffer = emit_small_buffer(e);
    if (draw_percent(e, 30))
        buffer = EMIT_VALUE(e, "arith.select %s, %s, %s", NAME(choose_condition(e)),
                            NAME(emit_small_buffer(e)), TYPED(buffer));
    return emit_handle_of(e, buffer, kind);
}

/* Another buffer may first reuse the memory, if the handle's buffer is taken to be dead. */
static void emit_handle_use(struct emitter *e, struct value *handle, enum handle_kind kind)
{
    if (draw_percent(e, 60))
        emit_print(e, emit_small_buffer(e));
    if (kind == HANDLE_TASK)
        handle = EMIT_VALUE(e, "\"async.await\"(%s) : (%s) -> i32", NAME(handle), TYPE(handle));
    else if (kind == HANDLE_CONTAINER)
        handle = EMIT_VALUE(e, "memref.load %s[%s] : %s", NAME(handle), NAME(emit_index(e, 0)), TYPE(handle));
    emit_print(e, handle);
}

/* Makes the terminator of `block` pass on a new handle as its last operand. */
static void yield_new_handle(struct emitter *outer, const struct block *block, enum handle_kind kind)
{
    struct emitter inner = enter_block(outer, block);
    struct value *handle = emit_handle(&inner, kind);
    operand_set(&block->last->operands[block->last->operand_count - 1], handle);
}

static void use_last_argument(struct emitter *outer, const struct block *block, enum handle_kind kind)
{
    struct emitter inner = enter_block(outer, block);
    emit_handle_use(&inner, block->arguments[block->argument_count - 1], kind);
}

static void emit_handle_from_branch(struct emitter *e)
{
    enum handle_kind kind = draw_index(e, HANDLE_KIND_COUNT);
    struct value *first = emit_handle(e, kind);
    struct op *branch = emit_op(e, "scf.if %s -> %s {scf.yield %s} else {scf.yield %s}",
                                NAME(choose_condition(e)), TYPE(first), TYPED(first), TYPED(first));
    yield_new_handle(e, op_get_body(branch), kind);
    if (draw_percent(e, 50))
        yield_new_handle(e, branch->regions[1].first, kind);
    emit_handle_use(e, (draw_percent(e, 30) ? outline_op(e, branch) : branch)->results[0], kind);
    if (kind == HANDLE_TASK)
        emit_handle_use(e, first, kind);
}

static void emit_handle_from_call(struct emitter *e)
{
    enum handle_kind kind = draw_index(e, HANDLE_KIND_COUNT);
    struct op *region = emit_op(e, "scf.execute_region -> %s {%%p = ub.poison : %s\nscf.yield %%p : %s}",
                                handle_types[kind], handle_types[kind], handle_types[kind]);
    yield_new_handle(e, op_get_body(region), kind);
    op_erase(op_get_body(region)->first);
    emit_handle_use(e, outline_region(e, region), kind);
}

static void emit_handle_in_for(struct emitter *e)
{
    enum handle_kind kind = draw_index(e, HANDLE_KIND_COUNT);
    struct value *first = emit_handle(e, kind);
    struct op *loop =
        emit_op(e, "scf.for %%i = %s to %s step %s iter_args(%%h = %s) -> %s {scf.yield %%h : %s}",
                NAME(emit_index(e, 0)), NAME(choose_trip_count(e)), NAME(emit_index(e, 1)), NAME(first),
                TYPE(first), TYPE(first));
    yield_new_handle(e, op_get_body(loop), kind);
    use_last_argument(e, op_get_body(loop), kind);
    if (kind == HANDLE_TASK || draw_percent(e, 50))
        emit_handle_use(e, loop->results[0], kind);
}

/* The handle reaches the next iteration, but no result of the loop. */
static void emit_handle_in_while(struct emitter *e)
{
    enum handle_kind kind = draw_index(e, HANDLE_KIND_COUNT);
    struct value *first = emit_handle(e, kind);
    struct op *loop =
        emit_op(e,
                "scf.while (%%i = %s, %%h = %s) : (index, %s) -> index {"
                "%%c = arith.cmpi slt, %%i, %s : index\nscf.condition(%%c) %%i : index} do {"
                "^bb0(%%j: index): %%n = arith.addi %%j, %s : index\nscf.yield %%n, %s : index, %s}",
                NAME(emit_index(e, 0)), NAME(first), TYPE(first), NAME(choose_trip_count(e)),
                NAME(emit_index(e, 1)), NAME(first), TYPE(first));
    yield_new_handle(e, loop->regions[1].first, kind);
    use_last_argument(e, op_get_body(loop), kind);
}

static void emit_handle_in_blocks(struct emitter *e)
{
    enum handle_kind kind = draw_index(e, HANDLE_KIND_COUNT);
    struct value *first = emit_handle(e, kind);
    struct op *region = emit_op(e,
                                "scf.execute_region {cf.cond_br %s, ^a, ^b(%s)\n^a: cf.br ^b(%s)\n"
                                "^b(%%h: %s): scf.yield}",
                                NAME(choose_condition(e)), TYPED(first), TYPED(first), TYPE(first));
    yield_new_handle(e, op_get_body(region)->next, kind);
    if (draw_percent(e, 60))
        yield_new_handle(e, op_get_body(region), kind);
    use_last_argument(e, region->regions[0].last, kind);
    if (kind == HANDLE_TASK)
        emit_handle_use(e, first, kind);
}

/* The program frees a buffer through an alias, after a use of the buffer itself. */
static void emit_free_of_alias(struct emitter *e)
{
    struct value *buffer = emit_small_buffer(e), *alias;
    uint32_t kind = draw_index(e, 3);
    if (kind == 0) {
        const char *name = create_symbol_name(e), *zero = "%c = arith.constant 0 : index";
        emit_symbol(e, format_text(e,
                                   "func.func private @%s(%%a: " BUFFER ", %%b: " BUFFER ") -> i32 {%s\n"
                                   "%%x = memref.load %%b[%%c] : " BUFFER "\nmemref.dealloc %%a : " BUFFER
                                   "\nreturn %%x : i32}",
                                   name, zero));
        emit_op(e, "func.call @%s(%s, %s) : (" BUFFER ", " BUFFER ") -> i32", name, NAME(buffer),
                NAME(buffer));
        return;
    }
    if (kind == 1)
        alias = EMIT_VALUE(e, "memref.load %s[%s] : %s", NAME(emit_handle_of(e, buffer, HANDLE_CONTAINER)),
                           NAME(emit_index(e, 0)), handle_types[HANDLE_CONTAINER]);
    else
        alias = EMIT_VALUE(e, "arith.select %s, %s, %s", NAME(choose_condition(e)),
                           NAME(emit_small_buffer(e)), TYPED(buffer));
    emit_print(e, alias);
    emit_handle_use(e, buffer, HANDLE_BUFFER);
    emit_op(e, "memref.dealloc %s", TYPED(alias));
}

const struct statement lifetime_statements[] = {
    {1, .emit = emit_handle_from_branch},
    {1, .emit = emit_handle_from_call},
    {1, .emit = emit_handle_in_for},
    {1, .emit = emit_handle_in_while},
    {1, .emit = emit_handle_in_blocks},
    {1, .emit = emit_free_of_alias},
    {},
};
