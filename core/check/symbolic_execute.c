/* The interpreter's hooks in symbolic mode. */
#include "core/check/symbolic_trace.h"

#include "core/interpreter/handler.h"
#include "core/ir/symbols.h"

struct symbolic_state *symbolic_create(struct job *job)
{
    struct symbolic_state *state = ARENA_NEW(&job->lists, struct symbolic_state);
    state->job = job;
    return state;
}

struct symbolic_state *symbolic_get_state(const struct interpreter *interpreter)
{
    return *(struct symbolic_state **)interpreter->hooks.data;
}

/* Vectors are small, so they keep their bytes. */
static bool is_storage_abstract(struct interpreter *interpreter, const struct type *, int64_t)
{
    const struct op *op = interpreter->current_op;
    return !op || !op->result_count || op->results[0]->type->kind != TYPE_VECTOR;
}

static void copy_contents(struct interpreter *interpreter, const struct shaped *source,
                          const struct shaped *target)
{
    struct job *job = interpreter->job;
    if (!target->storage->is_abstract)
        shaped_fill(interpreter, target, (struct scalar){.flags = SCALAR_UNKNOWN});
    else if (!source->storage->is_abstract)
        symbolic_write_unknown(interpreter, target);
    else
        contents_write_copy(job, target, contents_read(job, source), interpreter->current_op);
}

static void fill_contents(struct interpreter *interpreter, const struct shaped *target, struct scalar value)
{
    contents_write(interpreter->job, target, element_from_scalar(value, interpreter->current_op));
}

static void initialize_contents(struct interpreter *interpreter, const struct shaped *target,
                                const struct attr *elements)
{
    if (elements->kind == ATTR_DENSE)
        contents_write_dense(interpreter->job, target, elements, nullptr);
    else if (elements->kind == ATTR_RESOURCE)
        contents_write(interpreter->job, target,
                       (struct element){.kind = ELEMENT_INPUT,
                                        .key = hash_bytes(0, elements->text.data, elements->text.length) |
                                               UINT64_C(1) << 63});
    else
        contents_write(interpreter->job, target, (struct element){.kind = ELEMENT_UNKNOWN});
}

static struct scalar load_element(struct interpreter *interpreter, const struct shaped *source,
                                  int64_t displacement)
{
    struct element element = contents_load(interpreter->job, source, displacement);
    if (element.kind == ELEMENT_CONSTANT)
        return (struct scalar){.bits = element.key};
    if (element.kind == ELEMENT_INPUT && element.key <= UINT32_MAX &&
        type_matches(source->element, TYPES_OF_INTEGER | TYPES_OF_INDEX))
        return (struct scalar){.bits = get_input_integer(element.index)};
    return (struct scalar){.flags =
                               element.kind == ELEMENT_UNINITIALIZED ? SCALAR_UNINITIALIZED : SCALAR_UNKNOWN};
}

static void store_element(struct interpreter *interpreter, const struct shaped *target, int64_t displacement,
                          struct scalar value)
{
    if (!symbolic_get_state(interpreter)->sampled_loop_depth)
        contents_store(interpreter->job, target, displacement,
                       element_from_scalar(value, interpreter->current_op));
}

void symbolic_write_unknown(struct interpreter *interpreter, const struct shaped *target)
{
    fill_contents(interpreter, target, (struct scalar){.flags = SCALAR_UNKNOWN});
}

void symbolic_set_unknown(struct interpreter *interpreter, const struct value *value)
{
    const struct type *type = value->type;
    struct runtime_value content = {.scalar.flags = SCALAR_UNKNOWN};
    if (type->kind == TYPE_VECTOR) {
        content.shaped = shaped_create(interpreter, STORAGE_VALUE, type->element, type->rank, type->shape);
        shaped_fill(interpreter, content.shaped, content.scalar);
        content.scalar.flags = 0;
    }
    interpreter_set_value(interpreter, value, content);
}

bool may_write_memory(const struct op *op)
{
    const char *name = op->def->name;
    return !strstr(name, "load") && !strstr(name, ".transfer_read") && !strstr(name, ".dim") &&
           !strstr(name, ".print");
}

static bool has_unknown_index(struct interpreter *interpreter, const struct op *op, uint32_t first)
{
    for (uint32_t i = first; i < op->operand_count; i++)
        if (interpreter_get_scalar(interpreter, op, i).flags == SCALAR_UNKNOWN)
            return true;
    return false;
}

static bool is_named(const struct op *op, const char *name)
{
    return strcmp(op->def->name, name) == 0;
}

/* An access at an index that depends on data may touch any element. */
static bool execute_unknown_access(struct interpreter *interpreter, const struct op *op)
{
    bool is_write = is_named(op, "memref.store") || is_named(op, "tensor.insert");
    if ((!is_write && !is_named(op, "memref.load") && !is_named(op, "tensor.extract")) ||
        !has_unknown_index(interpreter, op, is_write + 1) ||
        (op->result_count && type_is_memref(op->results[0]->type)))
        return false;
    shaped_check_access(interpreter, interpreter_get_shaped(interpreter, op, is_write),
                        is_write && !op->result_count);
    if (!is_write) {
        symbolic_set_unknown(interpreter, op->results[0]);
        return true;
    }
    struct shaped *target = interpreter_take_destination(interpreter, op, 1);
    symbolic_write_unknown(interpreter, target);
    if (op->result_count)
        interpreter_set_value(interpreter, op->results[0], (struct runtime_value){.shaped = target});
    else
        shaped_release(interpreter, target);
    return true;
}

/* An arith or math op on tensors, or tensor.generate. */
static bool execute_elementwise_op(struct interpreter *interpreter, const struct op *op, struct str name)
{
    bool is_generate = is_named(op, "tensor.generate");
    if (!is_generate && (!(str_starts_with(name, "arith.") || str_starts_with(name, "math.")) ||
                         !op->operand_count || !type_is_tensor(op_get_operand(op, 0)->type)))
        return false;
    for (uint32_t i = 0; i < op->result_count; i++) {
        const struct type *type = op->results[i]->type;
        const struct shaped *operand = is_generate ? nullptr : interpreter_get_shaped(interpreter, op, 0);
        uint32_t rank = operand ? operand->rank : type->rank;
        int64_t *sizes = ARENA_ARRAY(&interpreter->job->scratch, int64_t, rank);
        for (uint32_t j = 0, next = 0; j < rank; j++)
            sizes[j] = operand                     ? operand->sizes[j]
                       : type->shape[j] == DYNAMIC ? interpreter_get_index(interpreter, op, next++)
                                                   : type->shape[j];
        struct shaped *result = shaped_create(interpreter, STORAGE_VALUE, type->element, rank, sizes);
        symbolic_write_unknown(interpreter, result);
        interpreter_set_value(interpreter, op->results[i], (struct runtime_value){.shaped = result});
    }
    return true;
}

/* Nothing is printed, since the values are unknown. */
static bool execute_print(struct interpreter *interpreter, const struct op *op)
{
    const struct op *callee =
        op_has_trait(op, OP_CALL) && !op->result_count ? call_get_callee(interpreter->job, op) : nullptr;
    if (callee ? op_get_body(callee) || !str_starts_with(symbol_get_name(callee), "print")
               : !is_named(op, "vector.print"))
        return false;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (type_is_memref(op_get_operand(op, i)->type))
            shaped_check_access(interpreter, interpreter_get_shaped(interpreter, op, i), false);
    return true;
}

static bool execute_op(struct interpreter *interpreter, const struct op *op)
{
    symbolic_get_state(interpreter)->observe(interpreter, op);
    struct str name = str_from_text(op->def->name);
    if (str_starts_with(name, "linalg.") && op->operand_count && !op_has_trait(op, OP_UNREGISTERED)) {
        symbolic_execute_linalg_op(interpreter, op);
        return true;
    }
    if (op_has_trait(op, OP_UNREGISTERED))
        return false;
    return (is_named(op, "cf.assert") && has_unknown_index(interpreter, op, 0)) ||
           execute_print(interpreter, op) || execute_unknown_access(interpreter, op) ||
           execute_elementwise_op(interpreter, op, name) || symbolic_sample_loop(interpreter, op);
}

struct interpreter_hooks symbolic_begin_execution(struct symbolic_state *state, enum check_program program,
                                                  struct interpreter_hooks observer)
{
    state->program = program;
    state->observe = observer.execute;
    return (struct interpreter_hooks){
        .is_abstract = is_storage_abstract,
        .execute = execute_op,
        .copy = copy_contents,
        .fill = fill_contents,
        .initialize = initialize_contents,
        .load = load_element,
        .store = store_element,
        .data = observer.data,
    };
}

void symbolic_define_argument(struct symbolic_state *state, const struct shaped *argument, uint32_t index)
{
    contents_write(state->job, argument, (struct element){.kind = ELEMENT_INPUT, .key = index});
}

const struct term *symbolic_read_result(struct interpreter *interpreter, const struct shaped *result)
{
    shaped_check_access(interpreter, result, false);
    return contents_read(interpreter->job, result);
}
