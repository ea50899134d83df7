/* The bufferization and ml_program dialects. A tensor made from a buffer is a snapshot with a reference to
 * the buffer. */
#include "core/interpreter/heap.h"
#include "core/interpreter/structural.h"
#include "core/text/text.h"

/* A new buffer with the type of the op's result and the contents of `source`. */
static struct shaped *copy_to_result_type(struct interpreter *interpreter, const struct op *op,
                                          enum storage_kind kind, const struct shaped *source)
{
    const struct type *type = op->results[0]->type;
    if (!type_is_memref(type))
        interpreter_raise_unsupported(interpreter, "the result has type '%s', expected a memref",
                                      type_to_text(interpreter->job, type));
    if (type->unranked || type->rank != source->rank)
        return shaped_clone(interpreter, kind, source);
    struct shaped *buffer = heap_allocate_memref(interpreter, kind, type, source->sizes);
    shaped_copy(interpreter, source, buffer);
    return buffer;
}

static void execute_to_tensor(struct interpreter *interpreter, const struct op *op)
{
    struct shaped *buffer = interpreter_get_shaped(interpreter, op, 0);
    struct shaped *tensor = shaped_clone(interpreter, STORAGE_VALUE, buffer);
    tensor->source_buffer = shaped_retain(buffer);
    tensor->is_read_only = !op_get_attr(op, "writable");
    tensor->writes_through = !tensor->is_read_only && !buffer->storage->is_constant;
    interpreter->has_writable_tensors |= tensor->writes_through;
    interpreter_set_shaped(interpreter, op->results[0], tensor);
}

void interpreter_write_back_results(struct interpreter *interpreter, const struct op *op)
{
    for (uint32_t i = 0; i < op->result_count; i++) {
        struct shaped *tensor = interpreter_get_value(interpreter, op->results[i])->shaped;
        if (tensor && tensor->writes_through && tensor->is_modified) {
            shaped_copy(interpreter, tensor, tensor->source_buffer);
            tensor->is_modified = false;
        }
    }
}

static void execute_to_buffer(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *tensor = interpreter_get_shaped(interpreter, op, 0);
    /* Unless both conversions are writable, the buffer has the tensor's value, even if the memref that it
     * came from changes. */
    bool is_snapshot = tensor->is_modified || tensor->is_read_only || op_get_attr(op, "read_only");
    struct shaped *buffer = is_snapshot ? nullptr : shaped_retain(tensor->source_buffer);
    if (buffer && !shaped_has_layout(interpreter, buffer, op->results[0]->type)) {
        shaped_release(interpreter, buffer);
        buffer = nullptr;
    }
    if (!buffer) {
        buffer = copy_to_result_type(interpreter, op, STORAGE_BORROWED, tensor);
        buffer->storage->is_constant = op_get_attr(op, "read_only");
    }
    interpreter_set_shaped(interpreter, op->results[0], buffer);
}

static void execute_alloc_tensor(struct interpreter *interpreter, const struct op *op)
{
    const struct type *type = op->results[0]->type;
    struct range copy = op_get_operand_group(op, 1);
    interpreter_set_shaped(interpreter, op->results[0],
                           copy.count ? shaped_clone(interpreter, STORAGE_VALUE,
                                                     interpreter_get_shaped(interpreter, op, copy.first))
                                      : shaped_create(interpreter, STORAGE_VALUE, type->element, type->rank,
                                                      interpreter_get_sizes(interpreter, op, type, 0)));
}

/* The tensor keeps its value. One that the caller or a constant provides has no buffer that may be freed. */
static void execute_dealloc_tensor(struct interpreter *interpreter, const struct op *op)
{
    const struct op *creator = interpreter_get_shaped(interpreter, op, 0)->storage->allocation;
    if (!creator || op_has_trait(creator, OP_CONSTANT | OP_SYMBOL))
        interpreter_raise_violation(interpreter, VIOLATION_INVALID_FREE,
                                    "frees %s; expected a tensor that the program has allocated",
                                    creator ? "a constant or a global" : "an argument");
}

static void execute_materialize(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *source = interpreter_get_shaped(interpreter, op, 0);
    const struct shaped *destination = interpreter_get_shaped(interpreter, op, 1);
    if (!op->result_count) {
        shaped_copy(interpreter, source, destination);
        return;
    }
    struct shaped *result = shaped_create(interpreter, STORAGE_VALUE, destination->element, destination->rank,
                                          destination->sizes);
    shaped_copy(interpreter, source, result);
    if (destination->source_buffer && !destination->is_read_only) {
        if (destination->source_buffer->invalid_view)
            interpreter_raise_unsupported(
                interpreter, "the destination is a '%s' of a strided buffer; expected a contiguous one",
                destination->source_buffer->invalid_view->def->name);
        shaped_copy(interpreter, source, destination->source_buffer);
        result->source_buffer = shaped_retain(destination->source_buffer);
        result->writes_through = destination->writes_through;
    }
    interpreter_set_shaped(interpreter, op->results[0], result);
}

static void execute_clone(struct interpreter *interpreter, const struct op *op)
{
    interpreter_set_shaped(
        interpreter, op->results[0],
        copy_to_result_type(interpreter, op, STORAGE_HEAP, interpreter_get_shaped(interpreter, op, 0)));
}

/* Frees each owned allocation once, unless a retained memref refers to it; that one then owns it. */
static void execute_dealloc(struct interpreter *interpreter, const struct op *op)
{
    struct arena *scratch = &interpreter->job->scratch;
    uint32_t count = op_get_operand_group(op, 0).count;
    struct map owned = {};
    for (uint32_t i = 0; i < count; i++) {
        struct scalar condition = interpreter_get_scalar(interpreter, op, count + i);
        interpreter_require_defined(interpreter, condition, "an ownership condition");
        if (condition.bits) {
            const struct storage *storage = interpreter_get_shaped(interpreter, op, i)->storage;
            map_put(scratch, &owned, (uintptr_t)storage, storage);
        }
    }
    for (uint32_t i = 0; i < op->result_count; i++) {
        const struct shaped *retained = interpreter_get_operand(interpreter, op, 2 * count + i)->shaped;
        interpreter_set_index(interpreter, op->results[i],
                              retained && map_get(&owned, (uintptr_t)retained->storage));
    }
    for (uint32_t i = 2 * count; i < op->operand_count; i++) {
        const struct shaped *retained = interpreter_get_operand(interpreter, op, i)->shaped;
        if (retained)
            map_remove(&owned, (uintptr_t)retained->storage);
    }
    for (uint32_t i = 0; i < count; i++) {
        const struct shaped *buffer = interpreter_get_operand(interpreter, op, i)->shaped;
        if (buffer && map_get(&owned, (uintptr_t)buffer->storage)) {
            map_remove(&owned, (uintptr_t)buffer->storage);
            heap_free(interpreter, buffer->storage);
        }
    }
}

const struct op_handler bufferization_handlers[] = {
    {"bufferization.to_tensor", .execute = execute_to_tensor},
    {"bufferization.to_buffer", .execute = execute_to_buffer},
    {"bufferization.alloc_tensor", .execute = execute_alloc_tensor},
    {"bufferization.dealloc_tensor", .execute = execute_dealloc_tensor},
    {"bufferization.materialize_in_destination", .execute = execute_materialize},
    {"bufferization.clone", .execute = execute_clone},
    {"bufferization.dealloc", .execute = execute_dealloc},
    {},
};

static struct runtime_value *get_referenced_global(struct interpreter *interpreter, const struct op *op)
{
    return interpreter_get_global(interpreter, interpreter_resolve_symbol(interpreter, op, "global"));
}

static void execute_global_load(struct interpreter *interpreter, const struct op *op)
{
    interpreter_set_value(interpreter, op->results[0],
                          runtime_value_retain(get_referenced_global(interpreter, op)));
}

static void execute_global_store(struct interpreter *interpreter, const struct op *op)
{
    struct runtime_value *global = get_referenced_global(interpreter, op);
    struct runtime_value value = runtime_value_retain(interpreter_get_operand(interpreter, op, 0));
    if (value.shaped && value.shaped->source_buffer) {
        /* The global holds the value, and outlives the buffer that it was read from. */
        struct shaped *view = shaped_create_view(interpreter, value.shaped, value.shaped->rank);
        shaped_release(interpreter, value.shaped);
        value.shaped = view;
    }
    shaped_release(interpreter, global->shaped);
    *global = value;
}

/* The graph forms run in the order of their block, which their tokens must agree with. */
const struct op_handler ml_program_handlers[] = {
    {"ml_program.global_load*", .execute = execute_global_load},
    {"ml_program.global_store*", .execute = execute_global_store},
    {"ml_program.token", .execute = execute_nothing},
    {},
};
