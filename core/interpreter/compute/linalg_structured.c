/* The structured linalg ops. As in MLIR's lowering to loops, the first loop is outermost, and each iteration
 * loads its elements, runs the body and then stores. Operands that overlap therefore behave as in compiled
 * code. */
#include "core/dialects/linalg/linalg.h"
#include "core/interpreter/compute/compute.h"
#include "core/interpreter/compute/loop_nest.h"
#include "core/interpreter/compute/payload.h"
#include "core/interpreter/races.h"

struct structured_plan {
    struct payload payload;
    uint32_t loop_count, input_count;
    const struct affine_map *const *maps;
    const int64_t *indices; /* of the current iteration, for linalg.index */
};

/* Moves the elements of one operand to or from a register without further checks. */
struct element_stream {
    const struct operand_access *access;
    struct scalar *element;
    uint8_t *bytes, *flags; /* at displacement 0 */
    int64_t size;           /* of an element, in bytes */
    uint64_t mask;          /* the bits of an element */
    int64_t position, step; /* in bytes, in the innermost loop */
};

static struct structured_plan *get_plan(struct interpreter *interpreter, const struct op *op)
{
    struct structured_plan *plan = *interpreter_get_op_cache(interpreter, op);
    if (plan)
        return plan;
    if (!linalg_is_structured(op))
        interpreter_raise_unsupported(interpreter, "cannot execute '%s'", op->def->name);
    struct linalg_loops loops = linalg_get_loops(interpreter->job, op);
    plan = ARENA_NEW(interpreter->arena, struct structured_plan);
    plan->loop_count = loops.count;
    plan->input_count = linalg_get_inputs(op).count;
    plan->maps = arena_copy(interpreter->arena, loops.maps, op->operand_count * sizeof *loops.maps);
    plan->payload = payload_compile(interpreter, op, loops.count);
    *interpreter_get_op_cache(interpreter, op) = plan;
    return plan;
}

static bool is_loaded(const struct structured_plan *plan, const struct loop_nest *nest, uint32_t operand)
{
    const struct block *body = plan->payload.body;
    return nest->accesses[operand].shaped && operand < body->argument_count &&
           body->arguments[operand]->first_use;
}

/* ---- The general case: every access is checked */

static int64_t locate_element(struct interpreter *interpreter, const struct loop_nest *nest, uint32_t operand)
{
    const struct operand_access *access = &nest->accesses[operand];
    return access->is_linear ? access->displacement : loop_nest_locate(interpreter, access, nest->indices);
}

static void run_interpreted_iteration(struct interpreter *interpreter, const struct op *op,
                                      struct structured_plan *plan, const struct loop_nest *nest)
{
    const struct block *body = plan->payload.body;
    for (uint32_t i = 0; i < body->argument_count; i++) {
        const struct shaped *shaped = nest->accesses[i].shaped;
        if (body->arguments[i]->first_use)
            interpreter_set_value(
                interpreter, body->arguments[i],
                shaped ? shaped_load_value(interpreter, shaped, locate_element(interpreter, nest, i))
                       : runtime_value_retain(interpreter_get_operand(interpreter, op, i)));
    }
    const int64_t *outer_indices = plan->indices; /* the body may call the enclosing function */
    plan->indices = nest->indices;
    const struct op *yield = interpreter_run_region(interpreter, body->region);
    plan->indices = outer_indices;
    interpreter->current_op = op;
    for (uint32_t i = plan->input_count; i < nest->operand_count; i++)
        shaped_store_value(interpreter, nest->accesses[i].shaped, locate_element(interpreter, nest, i),
                           *interpreter_get_operand(interpreter, yield, i - plan->input_count));
}

static void set_loop_indices(const struct payload *payload, const struct loop_nest *nest)
{
    for (uint32_t loop = 0; payload->loop_indices && loop < nest->loop_count; loop++)
        payload->loop_indices[loop].bits = (uint64_t)nest->indices[loop];
}

static void run_compiled_iteration(struct interpreter *interpreter, const struct structured_plan *plan,
                                   const struct loop_nest *nest)
{
    const struct payload *payload = &plan->payload;
    for (uint32_t i = 0; i < nest->operand_count; i++)
        if (is_loaded(plan, nest, i))
            payload->arguments[i] =
                shaped_load_at(interpreter, nest->accesses[i].shaped, locate_element(interpreter, nest, i));
    set_loop_indices(payload, nest);
    payload_run(interpreter, payload);
    for (uint32_t i = plan->input_count; i < nest->operand_count; i++)
        shaped_store_at(interpreter, nest->accesses[i].shaped, locate_element(interpreter, nest, i),
                        *payload->yielded[i - plan->input_count]);
}

/* ---- The fast case: whole operands are checked first */

static bool can_stream(struct interpreter *interpreter, const struct structured_plan *plan,
                       const struct loop_nest *nest)
{
    for (uint32_t i = 0; i < nest->operand_count; i++) {
        const struct shaped *shaped = nest->accesses[i].shaped;
        if (!shaped)
            continue;
        uint32_t size = shaped->element_size;
        if (!nest->accesses[i].is_linear || !shaped->storage->bytes ||
            shaped->element->kind == TYPE_COMPLEX || (size != 1 && size != 2 && size != 4 && size != 8))
            return false;
        if (races_are_possible(interpreter) &&
            (shaped->storage->kind != STORAGE_VALUE || shaped->storage->history))
            return false;
    }
    return plan->payload.is_compiled;
}

static struct element_stream open_stream(struct interpreter *interpreter, const struct loop_nest *nest,
                                         uint32_t operand, struct scalar *element, bool is_write)
{
    const struct operand_access *access = &nest->accesses[operand];
    const struct shaped *shaped = access->shaped;
    shaped_check_access(interpreter, shaped, is_write);
    if (is_write && shaped->storage->kind != STORAGE_VALUE)
        shaped->storage->last_write = interpreter->current_op;
    int64_t size = shaped->element_size, start = shaped->base + shaped->offset * size;
    return (struct element_stream){.access = access,
                                   .element = element,
                                   .bytes = shaped->storage->bytes + start,
                                   .flags = shaped->storage->flags + start,
                                   .size = size,
                                   .mask = truncate_bits(UINT64_MAX, shaped->element->width),
                                   .step = access->steps[nest->loop_count ? nest->loop_count - 1 : 0] * size};
}

static inline uint64_t read_word(const uint8_t *bytes, int64_t size)
{
    uint64_t word = 0;
    if (size == 4)
        memcpy(&word, bytes, 4);
    else if (size == 8)
        memcpy(&word, bytes, 8);
    else if (size == 2)
        memcpy(&word, bytes, 2);
    else
        word = *bytes;
    return word;
}

static inline void write_word(uint8_t *bytes, int64_t size, uint64_t word)
{
    if (size == 4)
        memcpy(bytes, &word, 4);
    else if (size == 8)
        memcpy(bytes, &word, 8);
    else if (size == 2)
        memcpy(bytes, &word, 2);
    else
        *bytes = (uint8_t)word;
}

/* The union of the flags of each byte of `word`. */
static inline uint8_t merge_flags(uint64_t word)
{
    if (!word)
        return 0;
    word |= word >> 32;
    word |= word >> 16;
    return (uint8_t)(word | word >> 8);
}

constexpr uint64_t EACH_BYTE = 0x0101010101010101;

static void run_innermost_loop(struct interpreter *interpreter, const struct payload *payload,
                               struct element_stream *loads, struct element_stream *stores,
                               const struct element_stream *end, struct scalar *index, int64_t trip_count)
{
    for (int64_t i = 0; i < trip_count; i++) {
        for (struct element_stream *load = loads; load < stores; load->position += load->step, load++) {
            load->element->bits = read_word(load->bytes + load->position, load->size) & load->mask;
            load->element->flags = merge_flags(read_word(load->flags + load->position, load->size));
        }
        index->bits = (uint64_t)i;
        payload_run(interpreter, payload);
        for (struct element_stream *store = stores; store < end; store->position += store->step, store++) {
            write_word(store->bytes + store->position, store->size, store->element->bits);
            write_word(store->flags + store->position, store->size, store->element->flags * EACH_BYTE);
        }
    }
}

/* Matrix products and convolutions take most of a model's time. */
static void run_multiply_add_loop(const struct element_stream *streams, int64_t trip_count)
{
    struct element_stream a = streams[0], b = streams[1], sum = streams[2];
    for (int64_t i = 0; i < trip_count;
         i++, a.position += a.step, b.position += b.step, sum.position += sum.step) {
        float product = f32_from_bits(read_word(a.bytes + a.position, 4)) *
                        f32_from_bits(read_word(b.bytes + b.position, 4));
        write_word(sum.bytes + sum.position, 4,
                   f32_to_bits(f32_from_bits(read_word(sum.bytes + sum.position, 4)) + product));
        uint64_t flags = read_word(a.flags + a.position, 4) | read_word(b.flags + b.position, 4) |
                         read_word(sum.flags + sum.position, 4);
        if (flags)
            write_word(sum.flags + sum.position, 4, merge_flags(flags) * EACH_BYTE);
    }
}

static void run_streams(struct interpreter *interpreter, const struct structured_plan *plan,
                        struct loop_nest *nest)
{
    const struct payload *payload = &plan->payload;
    struct element_stream *loads =
        ARENA_ARRAY(&interpreter->job->scratch, struct element_stream, (size_t)2 * nest->operand_count);
    struct element_stream *end = loads;
    for (uint32_t i = 0; i < nest->operand_count; i++)
        if (is_loaded(plan, nest, i))
            *end++ = open_stream(interpreter, nest, i, &payload->arguments[i], false);
    struct element_stream *stores = end;
    for (uint32_t i = plan->input_count; i < nest->operand_count; i++)
        *end++ = open_stream(interpreter, nest, i, payload->yielded[i - plan->input_count], true);

    uint32_t innermost = nest->loop_count ? nest->loop_count - 1 : 0;
    struct scalar unused, *index = payload->loop_indices ? &payload->loop_indices[innermost] : &unused;
    do {
        interpreter_count_steps(interpreter, nest->sizes[innermost]);
        set_loop_indices(payload, nest);
        for (struct element_stream *stream = loads; stream < end; stream++)
            stream->position = stream->access->displacement * stream->size;
        if (payload->is_multiply_add_f32 && stores == loads + 3)
            run_multiply_add_loop(loads, nest->sizes[innermost]);
        else
            run_innermost_loop(interpreter, payload, loads, stores, end, index, nest->sizes[innermost]);
    } while (loop_nest_advance(nest, innermost));
}

/* ---- Handlers */

static void run_loops(struct interpreter *interpreter, const struct op *op, struct structured_plan *plan,
                      struct loop_nest *nest)
{
    const struct payload *payload = &plan->payload;
    if (payload->is_compiled) {
        for (uint32_t i = 0; i < plan->input_count; i++)
            if (!nest->accesses[i].shaped)
                payload->arguments[i] = interpreter_get_scalar(interpreter, op, i);
        for (size_t i = 0; i < payload->captures.count; i++)
            *payload->captures.items[i].target =
                interpreter_get_value(interpreter, payload->captures.items[i].value)->scalar;
    }
    if (can_stream(interpreter, plan, nest)) {
        run_streams(interpreter, plan, nest);
        return;
    }
    do {
        interpreter_count_steps(interpreter, 1);
        if (payload->is_compiled)
            run_compiled_iteration(interpreter, plan, nest);
        else
            run_interpreted_iteration(interpreter, op, plan, nest);
    } while (loop_nest_advance(nest, nest->loop_count));
}

static void execute_structured(struct interpreter *interpreter, const struct op *op)
{
    struct structured_plan *plan = get_plan(interpreter, op);
    struct arena *scratch = &interpreter->job->scratch;
    struct operand_access *accesses = ARENA_ARRAY(scratch, struct operand_access, op->operand_count);
    struct shaped **operands = ARENA_ARRAY(scratch, struct shaped *, op->operand_count);
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const struct type *type = op_get_operand(op, i)->type;
        if (i >= plan->input_count)
            operands[i] = interpreter_take_destination(interpreter, op, i);
        else if (type_is_tensor(type) || type_is_memref(type))
            operands[i] = shaped_retain(interpreter_get_shaped(interpreter, op, i));
        accesses[i] = (struct operand_access){.shaped = operands[i], .map = plan->maps[i]};
    }
    struct loop_nest nest = loop_nest_create(interpreter, plan->loop_count, accesses, op->operand_count);
    if (nest.iteration_count)
        run_loops(interpreter, op, plan, &nest);
    for (uint32_t i = 0, result = 0; i < op->operand_count; i++) {
        if (i >= plan->input_count && type_is_tensor(op_get_operand(op, i)->type))
            interpreter_set_shaped(interpreter, op->results[result++], operands[i]);
        else
            shaped_release(interpreter, operands[i]);
    }
}

static void execute_index(struct interpreter *interpreter, const struct op *op)
{
    const struct structured_plan *plan = get_plan(interpreter, op_get_parent(op));
    interpreter_set_scalar(interpreter, op->results[0],
                           (struct scalar){.bits = (uint64_t)plan->indices[op_get_attr(op, "dim")->integer]});
}

const struct op_handler linalg_structured_handlers[] = {
    {"linalg.index", .execute = execute_index},
    {"linalg.*", .execute = execute_structured},
    {0},
};
