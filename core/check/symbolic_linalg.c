/* Executes a linalg op as a whole. A fill or a copy only moves elements; any other op is a computation. */
#include "core/check/symbolic_trace.h"

#include "core/dialects/linalg/linalg.h"
#include "core/interpreter/compute/scalar.h"

#include <inttypes.h>

struct linalg_execution {
    struct interpreter *interpreter;
    const struct op *op;
    bool is_structured;
    struct linalg_loops loops;
    int64_t *trip_counts;
    struct range inits;
    const struct block *body; /* null unless it is explicit */
    struct computation *computation;
    struct map value_hashes; /* by id, for the values of the body and those that it captures */
};

static const struct shaped *get_buffer_operand(const struct linalg_execution *execution, uint32_t index)
{
    return type_matches(op_get_operand(execution->op, index)->type, TYPES_IN_TENSOR | TYPES_IN_MEMREF)
               ? interpreter_get_shaped(execution->interpreter, execution->op, index)
               : nullptr;
}

static bool is_init(const struct linalg_execution *execution, uint32_t index)
{
    return index - execution->inits.first < execution->inits.count;
}

static bool is_operand_read(const struct linalg_execution *execution, uint32_t index)
{
    if (execution->body && index < execution->body->argument_count)
        return execution->body->arguments[index]->first_use;
    if (!is_init(execution, index))
        return true;
    return execution->is_structured && !execution->loops.all_parallel;
}

static void compute_trip_counts(struct linalg_execution *execution)
{
    struct interpreter *interpreter = execution->interpreter;
    int64_t *trip_counts = execution->trip_counts =
        ARENA_ARRAY(&interpreter->job->scratch, int64_t, execution->loops.count);
    int64_t *last_iteration = ARENA_ARRAY(&interpreter->job->scratch, int64_t, execution->loops.count);
    bool is_empty = false;
    for (int is_checking = 0; is_checking <= 1; is_checking++) {
        for (uint32_t i = 0; i < execution->op->operand_count; i++) {
            const struct shaped *operand = get_buffer_operand(execution, i);
            for (uint32_t j = 0; operand && j < operand->rank; j++) {
                const struct affine_expr *expr = execution->loops.maps[i]->results[j];
                int64_t size = operand->sizes[j], last_index;
                if (!is_checking && expr->kind == AFFINE_DIM) {
                    trip_counts[expr->value] = size;
                    last_iteration[expr->value] = size - 1;
                    is_empty |= !size;
                } else if (is_checking && (expr->kind == AFFINE_DIM || !is_empty) &&
                           affine_evaluate(expr, last_iteration, nullptr, &last_index) &&
                           (expr->kind == AFFINE_DIM ? last_index != size - 1 : last_index >= size)) {
                    interpreter_raise_violation(interpreter, VIOLATION_SHAPE_MISMATCH,
                                                "dimension %u of operand #%u has the size %" PRId64
                                                ", but the op iterates up to the index %" PRId64,
                                                j, i, size, last_index);
                }
            }
        }
    }
}

/* For linalg.pack and linalg.unpack, and for linalg.softmax, which has no tiles. */
static void check_packed_shape(struct interpreter *interpreter, const struct op *op)
{
    bool is_pack = op_is(op, &linalg_pack_op);
    const struct shaped *packed = interpreter_get_shaped(interpreter, op, is_pack);
    const struct shaped *plain = interpreter_get_shaped(interpreter, op, !is_pack);
    const struct attr *tiled_dims = op_get_attr(op, "inner_dims_pos"),
                      *permutation = op_get_attr(op, "outer_dims_perm");
    bool allows_partial_tiles = !is_pack || op_get_operand_group(op, 2).count;
    for (uint32_t i = 0; i < plain->rank; i++) {
        int64_t dimension = permutation && permutation->count ? permutation->ints[i] : i, tile_size = 1;
        for (uint32_t j = 0; tiled_dims && j < tiled_dims->count; j++)
            tile_size = tiled_dims->ints[j] == dimension ? packed->sizes[plain->rank + j] : tile_size;
        int64_t size = plain->sizes[dimension];
        if (tile_size <= 0 || packed->sizes[i] != size / tile_size + (size % tile_size != 0) ||
            (size % tile_size && !allows_partial_tiles))
            interpreter_raise_violation(interpreter, VIOLATION_SHAPE_MISMATCH,
                                        "dimension %" PRId64 " has the size %" PRId64
                                        ", but the other operand has %" PRId64 " tiles of %" PRId64,
                                        dimension, size, packed->sizes[i], tile_size);
    }
}

/* The byte of operand `index` that the first iteration accesses, or the one after it along `loop`. */
static int64_t get_accessed_address(const struct linalg_execution *execution, uint32_t index, uint32_t loop)
{
    const struct shaped *operand = get_buffer_operand(execution, index);
    int64_t *iteration =
        ARENA_ARRAY(&execution->interpreter->job->scratch, int64_t, execution->loops.count + 1);
    iteration[loop] = 1;
    int64_t offset = operand->offset;
    for (uint32_t i = 0; i < operand->rank; i++) {
        int64_t coordinate;
        if (affine_evaluate(execution->loops.maps[index]->results[i], iteration, nullptr, &coordinate))
            offset += coordinate * operand->strides[i];
    }
    return operand->base + offset * operand->element_size;
}

/* Whether each iteration reads from `input` just the element of `init` that only it writes. */
static bool is_elementwise_update(const struct linalg_execution *execution, uint32_t input, uint32_t init)
{
    for (uint32_t loop = 0; loop <= execution->loops.count; loop++)
        if ((loop == execution->loops.count || execution->trip_counts[loop] > 1) &&
            ((loop < execution->loops.count && execution->loops.is_reduction[loop]) ||
             get_accessed_address(execution, input, loop) != get_accessed_address(execution, init, loop)))
            return false;
    return true;
}

static bool starts_uninitialized(struct job *job, const struct term *term)
{
    return term->element_count && term_get_element(job, term, 0, 0).kind == ELEMENT_UNINITIALIZED;
}

/* An execution of the whole op would hide that it overwrites its own input. */
static void check_operand_overlap(const struct linalg_execution *execution, uint32_t input,
                                  const struct term *term)
{
    struct interpreter *interpreter = execution->interpreter;
    struct symbolic_state *state = symbolic_get_state(interpreter);
    for (uint32_t init = execution->inits.first; init < execution->op->operand_count; init++) {
        const struct shaped *target = get_buffer_operand(execution, init);
        if (init == input || !target || target->storage != get_buffer_operand(execution, input)->storage ||
            !terms_overlap(term, contents_read(state->job, target)) ||
            is_elementwise_update(execution, input, init) || starts_uninitialized(state->job, term))
            continue;
        state->source_has_overlapping_operands |= state->program == CHECK_SOURCE;
        if (!state->source_has_overlapping_operands)
            interpreter_raise_violation(interpreter, VIOLATION_RACE,
                                        "operand #%u overlaps the destination #%u, so the op overwrites "
                                        "elements that other iterations read",
                                        input, init);
    }
}

static const struct term *add_input(struct linalg_execution *execution, const struct shaped *buffer,
                                    uint32_t operand_index)
{
    struct job *job = execution->interpreter->job;
    shaped_check_access(execution->interpreter, buffer, false);
    const struct term *term = contents_read(job, buffer);
    VEC_PUSH(&job->lists, &execution->computation->inputs, (struct computation_input){term, operand_index});
    return term;
}

static uint64_t hash_scalar(struct scalar scalar)
{
    return scalar.flags ? 1 : hash_word(scalar.high, scalar.bits);
}

static void set_value_hash(struct linalg_execution *execution, const struct value *value, uint64_t hash)
{
    struct arena *arena = &execution->interpreter->job->scratch;
    map_put(arena, &execution->value_hashes, value->id, arena_copy(arena, &hash, sizeof hash));
}

/* A constant has the same hash inside and outside the body. A captured buffer becomes an input. */
static uint64_t get_value_hash(struct linalg_execution *execution, const struct value *value)
{
    const uint64_t *known_hash = map_get(&execution->value_hashes, value->id);
    const struct attr *constant = value_get_constant(value);
    if (known_hash)
        return *known_hash;
    if (constant && (constant->kind == ATTR_INTEGER || constant->kind == ATTR_FLOAT))
        return hash_word(0, truncate_bits((uint64_t)constant->integer, value->type->width));
    if (op_contains(execution->op, block_get_parent_op(value_get_block(value))))
        return hash_word(2, value->index);
    const struct runtime_value *content = interpreter_get_value(execution->interpreter, value);
    if (content->shaped)
        add_input(execution, content->shaped, UINT32_MAX);
    set_value_hash(execution, value, content->shaped ? 3 : hash_scalar(content->scalar));
    return get_value_hash(execution, value);
}

/* The hash of the yielded expressions. It ignores dead ops, and the order of commutative operands, which
 * canonicalization may change. */
static uint64_t hash_body(struct linalg_execution *execution)
{
    uint64_t hash = 0;
    FOR_EACH_NESTED_OP (op, execution->op) {
        interpreter_count_steps(execution->interpreter, 1);
        if (op->result_count && value_get_constant(op->results[0]))
            continue;
        hash = hash_op_kind(op, false);
        for (uint32_t i = 0; i < op->operand_count; i++) {
            const struct value *operand = op_get_operand(op, i);
            uint64_t operand_hash = get_value_hash(execution, operand);
            hash = op_has_trait(op, OP_COMMUTATIVE) ? hash + hash_word(0, operand_hash)
                                                    : hash_word(hash, operand_hash);
            const struct shaped *buffer = type_is_memref(operand->type) && may_write_memory(op)
                                              ? interpreter_get_value(execution->interpreter, operand)->shaped
                                              : nullptr;
            if (buffer)
                symbolic_write_unknown(execution->interpreter, buffer);
        }
        for (uint32_t i = 0; i < op->result_count; i++)
            set_value_hash(execution, op->results[i], hash_word(hash, i));
    }
    return hash;
}

static struct payload_binding bind_value(const struct linalg_execution *execution, const struct value *value,
                                         bool is_read)
{
    struct job *job = execution->interpreter->job;
    const struct runtime_value *content = interpreter_get_value(execution->interpreter, value);
    const struct shaped *buffer = content->shaped;
    if (!buffer)
        return (struct payload_binding){.scalar = fingerprint_from_scalar(content->scalar)};
    return (struct payload_binding){is_read && buffer->storage->is_abstract ? contents_read(job, buffer)
                                                                            : nullptr,
                                    arena_copy(&job->lists, buffer->sizes, buffer->rank * sizeof(int64_t)),
                                    buffer->rank,
                                    {.kind = FINGERPRINT_UNKNOWN}};
}

static const struct computation_structure *record_structure(const struct linalg_execution *execution)
{
    struct symbolic_state *state = symbolic_get_state(execution->interpreter);
    struct arena *arena = &state->job->lists;
    const struct op *op = execution->op;
    const struct symbolic_payload **cached = map_get(&state->payloads, op->id);
    if (!cached) {
        cached = ARENA_NEW(arena, const struct symbolic_payload *);
        *cached = symbolic_payload_compile(execution->interpreter, op);
        map_put(arena, &state->payloads, op->id, cached);
    }
    const struct symbolic_payload *payload = *cached;
    if (!payload)
        return nullptr;
    struct payload_binding *bindings =
        ARENA_ARRAY(arena, struct payload_binding, (size_t)op->operand_count + payload->captures.count);
    for (uint32_t i = 0; i < op->operand_count; i++) {
        if (op_get_operand(op, i)->type->kind == TYPE_VECTOR || execution->loops.maps[i]->symbol_count)
            return nullptr;
        bindings[i] = bind_value(execution, op_get_operand(op, i), is_operand_read(execution, i));
    }
    for (uint32_t i = 0; i < payload->captures.count; i++)
        bindings[op->operand_count + i] = bind_value(execution, payload->captures.items[i], true);
    struct computation_structure structure = {
        payload,
        bindings,
        arena_copy(arena, execution->loops.maps, op->operand_count * sizeof *execution->loops.maps),
        arena_copy(arena, execution->trip_counts, execution->loops.count * sizeof(int64_t)),
        execution->loops.count,
        execution->inits.first,
    };
    return arena_copy(arena, &structure, sizeof structure);
}

static void record_computation(struct linalg_execution *execution)
{
    struct interpreter *interpreter = execution->interpreter;
    struct symbolic_state *state = symbolic_get_state(interpreter);
    const struct op *op = execution->op;
    struct computation *computation = execution->computation =
        ARENA_NEW(&state->job->lists, struct computation);
    uint64_t signature = hash_op_kind(op, execution->is_structured);
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const struct shaped *operand = get_buffer_operand(execution, i);
        signature = hash_pointer(signature, execution->is_structured ? execution->loops.maps[i] : nullptr);
        if (!operand) {
            signature = hash_word(signature, hash_scalar(interpreter_get_scalar(interpreter, op, i)));
            continue;
        }
        signature = hash_bytes(hash_pointer(signature, operand->element), operand->sizes,
                               operand->rank * sizeof(int64_t));
        const struct term *term = is_operand_read(execution, i) ? add_input(execution, operand, i) : nullptr;
        if (term && execution->is_structured && !op->result_count)
            check_operand_overlap(execution, i, term);
    }
    computation->op = op;
    computation->program = state->program;
    computation->reads_uninitialized = state->program == CHECK_SOURCE && computation->inputs.count == 1 &&
                                       starts_uninitialized(state->job, computation->inputs.items[0].term);
    computation->structure = execution->is_structured ? record_structure(execution) : nullptr;
    computation->signature = hash_word(hash_pointer(signature, op_get_attr(op, "kind")),
                                       execution->body ? hash_body(execution) : 0);
    VEC_PUSH(&state->job->lists, &state->traces[state->program], computation);
}

static bool is_scalar_computation(const struct op *op)
{
    return scalar_find_definition(op->def->name) || op_has_trait(op, OP_CONSTANT) ||
           op_is(op, &linalg_index_op);
}

/* The operand or captured value that the op stores unchanged in all of its one init, or null. */
static const struct value *find_moved_value(const struct linalg_execution *execution)
{
    const struct op *op = execution->op;
    uint32_t init = execution->inits.first;
    if (!execution->is_structured || execution->inits.count != 1 || !execution->loops.all_parallel ||
        !affine_map_is_permutation(execution->loops.maps[init]))
        return nullptr;
    const struct value *value =
        op_is(op, &linalg_fill_op) || op_is(op, &linalg_copy_op) ? op_get_operand(op, 0) : nullptr;
    uint32_t input = 0;
    if (execution->body) {
        const struct op *yield = execution->body->last;
        value = op_get_operand(yield, 0);
        for (const struct op *inner = execution->body->first; inner != yield; inner = inner->next)
            if (inner == value->op ? !value_get_constant(value) : !is_scalar_computation(inner))
                return nullptr;
        input = value->index;
        value = value->block == execution->body ? op_get_operand(op, input) : value;
    }
    if (!value || type_get_element(value->type) != type_get_element(op_get_operand(op, init)->type) ||
        value->type->kind == TYPE_VECTOR)
        return nullptr;
    return !type_is_shaped(value->type) || execution->loops.maps[input] == execution->loops.maps[init]
               ? value
               : nullptr;
}

void symbolic_execute_linalg_op(struct interpreter *interpreter, const struct op *op)
{
    struct job *job = interpreter->job;
    struct linalg_execution execution = {
        .interpreter = interpreter, .op = op, .is_structured = linalg_is_structured(op), .inits = {1, 1}};
    if (execution.is_structured) {
        execution.loops = linalg_get_loops(job, op);
        execution.inits = linalg_get_inits(op);
        if (op_is(op, &linalg_generic_op) || op_is(op, &linalg_map_op) || op_is(op, &linalg_reduce_op))
            execution.body = op_get_body(op);
        compute_trip_counts(&execution);
    } else if (op_is(op, &linalg_pack_op) || op_is(op, &linalg_unpack_op) || op_is(op, &linalg_softmax_op)) {
        check_packed_shape(interpreter, op);
    } else {
        interpreter_raise_unsupported(interpreter, "'%s' cannot be executed symbolically", op->def->name);
    }
    const struct value *moved = find_moved_value(&execution);
    const struct term *copied = nullptr;
    struct element element = {};
    if (!moved) {
        record_computation(&execution);
    } else if (type_is_shaped(moved->type)) {
        const struct shaped *source = interpreter_get_value(interpreter, moved)->shaped;
        shaped_check_access(interpreter, source, false);
        copied = contents_read(job, source);
    } else {
        const struct attr *constant = value_get_constant(moved);
        element =
            element_from_scalar(constant ? runtime_value_from_attr(interpreter, constant, moved->type).scalar
                                         : interpreter_get_value(interpreter, moved)->scalar,
                                op);
    }
    for (uint32_t i = 0; i < execution.inits.count; i++) {
        struct shaped *target = interpreter_take_destination(interpreter, op, execution.inits.first + i);
        shaped_check_access(interpreter, target, true);
        if (copied)
            contents_write_copy(job, target, copied, op);
        else
            contents_write(job, target,
                           moved ? element
                                 : (struct element){ELEMENT_COMPUTED, i, 0, execution.computation, op});
        if (i < op->result_count)
            interpreter_set_value(interpreter, op->results[i], (struct runtime_value){.shaped = target});
        else
            shaped_release(interpreter, target);
    }
}
