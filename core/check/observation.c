#include "core/check/observation.h"

#include "core/check/symbolic.h"
#include "core/dialects/linalg/linalg.h"
#include "core/interpreter/handler.h"
#include "core/ir/symbols.h"
#include "core/text/text.h"

#include <inttypes.h>

struct observer {
    struct symbolic_state *symbolic; /* first; see symbolic_get_state() */
    const struct execution_request *request;
    const struct observation *source; /* null while the source program runs */
    const struct op *function;
    struct runtime_value *arguments, *results;
    struct observation observation;
    struct map writable_storages; /* by address: those behind a `to_tensor writable` */
    const struct op *previous_op;
    const struct op *pending_update; /* has started, and may change `updated_buffers` */
    VEC(struct shaped *) updated_buffers;
};

static void record_print_event(struct interpreter *interpreter, struct observer *observer)
{
    size_t length = interpreter_get_output(interpreter).length;
    auto events = &observer->observation.print_events;
    if (length > (events->count ? VEC_LAST(events).length : 0))
        VEC_PUSH(&interpreter->job->lists, events, (struct print_event){observer->previous_op, length});
}

static struct range get_destination_operands(const struct op *op)
{
    if (linalg_is_structured(op))
        return linalg_get_inits(op);
    bool is_update = str_starts_with(str_from_text(op->def->name), "tensor.insert") ||
                     strcmp(op->def->name, "vector.transfer_write") == 0;
    return (struct range){1, is_update && op->operand_count > 1};
}

/* A function returns a buffer that its caller owns, so an update of a call's result cannot reach a memref. */
static bool is_derived_from_call(struct interpreter *interpreter, const struct value *tensor)
{
    while (tensor->op && tensor->op->operand_count && !op_has_trait(tensor->op, OP_CALL)) {
        interpreter_count_steps(interpreter, 1);
        struct range destinations = get_destination_operands(tensor->op);
        tensor = op_get_operand(tensor->op,
                                tensor->index < destinations.count ? destinations.first + tensor->index : 0);
    }
    return tensor->op && op_has_trait(tensor->op, OP_CALL);
}

static void invalidate_updated_buffers(struct interpreter *interpreter, struct observer *observer)
{
    while (observer->updated_buffers.count) {
        struct shaped *buffer = VEC_POP(&observer->updated_buffers);
        shaped_fill(interpreter, buffer, (struct scalar){.flags = SCALAR_UNKNOWN});
        shaped_release(interpreter, buffer);
    }
    observer->pending_update = nullptr;
}

static void record_updated_buffers(struct interpreter *interpreter, struct observer *observer,
                                   const struct op *op)
{
    struct range destinations = get_destination_operands(op);
    for (uint32_t i = destinations.first; i < destinations.first + destinations.count; i++) {
        const struct shaped *tensor = interpreter_get_operand(interpreter, op, i)->shaped;
        struct shaped *buffer = tensor ? tensor->source_buffer : nullptr;
        if (buffer && map_get(&observer->writable_storages, buffer->storage->address) &&
            !is_derived_from_call(interpreter, op_get_operand(op, i))) {
            VEC_PUSH(&interpreter->job->lists, &observer->updated_buffers, shaped_retain(buffer));
            observer->pending_update = op;
        }
    }
}

static void check_tensor_deallocation(struct interpreter *interpreter, const struct observer *observer,
                                      const struct op *op)
{
    const struct value *tensor = op_get_operand(op, 0);
    if (value_get_constant(tensor) || tensor->block == op_get_body(observer->function))
        interpreter_raise_violation(
            interpreter, VIOLATION_INVALID_FREE, "frees %s; expected a tensor that the program has allocated",
            value_get_constant(tensor) ? "a constant" : "an argument of the entry function");
}

static bool observe_op(struct interpreter *interpreter, const struct op *op)
{
    struct observer *observer = interpreter->hooks.data;
    if (observer->pending_update &&
        (op == observer->pending_update || !op_contains(observer->pending_update, op)))
        invalidate_updated_buffers(interpreter, observer);
    if (observer->source) {
        record_print_event(interpreter, observer);
        observer->previous_op = op;
    } else if (op->operand_count == 1 && type_is_memref(op_get_operand(op, 0)->type) &&
               op_get_attr(op, "writable")) {
        map_put(&interpreter->job->lists, &observer->writable_storages,
                interpreter_get_shaped(interpreter, op, 0)->storage->address, op);
        observer->observation.has_writable_tensor = true;
    } else if (op->operand_count == 1 && !op->result_count &&
               strcmp(op->def->name, "bufferization.dealloc_tensor") == 0) {
        check_tensor_deallocation(interpreter, observer, op);
    } else if (observer->request->updates_invalidate_buffers) {
        record_updated_buffers(interpreter, observer, op);
    }
    return false;
}

/* The source program has run within the interpreter's limits, so an allocation that no machine can satisfy is
 * the output's fault. */
static bool reject_impossible_allocation(struct interpreter *interpreter, const struct type *, int64_t size)
{
    constexpr int64_t ADDRESS_SPACE_BYTES = INT64_C(1) << 47;
    if (size > ADDRESS_SPACE_BYTES)
        interpreter_raise_violation(interpreter, VIOLATION_UNDEFINED_BEHAVIOR,
                                    "allocates %" PRId64
                                    " bytes, which exceeds the address space; the source program does not",
                                    size);
    return false;
}

/* Appends the scalars of `value` to `next`, and returns the new end. */
static struct scalar *copy_scalars(struct interpreter *interpreter, struct runtime_value value,
                                   struct scalar *next)
{
    const struct shaped *shaped = value.shaped;
    if (!shaped) {
        *next = value.scalar;
        return next + 1;
    }
    int64_t *indices = ARENA_ARRAY(&interpreter->job->scratch, int64_t, shaped->rank);
    for (int64_t count = shaped_get_element_count(shaped); count > 0; count--) {
        job_poll(interpreter->job);
        struct runtime_value element =
            shaped_load_value(interpreter, shaped, shaped_locate(interpreter, shaped, indices));
        next = copy_scalars(interpreter, element, next);
        shaped_release(interpreter, element.shaped);
        advance_indices(indices, shaped->sizes, shaped->rank);
    }
    return next;
}

static struct snapshot take_snapshot(struct interpreter *interpreter, struct runtime_value value,
                                     const struct type *type)
{
    struct arena *arena = &interpreter->job->lists;
    const struct shaped *shaped = value.shaped;
    struct snapshot snapshot = {
        .is_recorded = true, .element = shaped ? shaped->element : type, .element_count = 1};
    if (type_is_memref(snapshot.element) || type_is_tensor(snapshot.element))
        interpreter_raise_unsupported(interpreter, "cannot compare a nested or undefined buffer of type '%s'",
                                      type_to_text(interpreter->job, type));
    if (shaped) {
        const struct type *element = shaped->element;
        snapshot.rank = shaped->rank + element->rank;
        snapshot.sizes = ARENA_ARRAY(arena, int64_t, snapshot.rank);
        for (uint32_t i = 0; i < snapshot.rank; i++)
            snapshot.sizes[i] = i < shaped->rank ? shaped->sizes[i] : element->shape[i - shaped->rank];
        snapshot.element = type_get_element(element);
        snapshot.last_write = shaped->storage->last_write;
        snapshot.allocation = shaped->storage->allocation;
        if (shaped->storage->is_abstract) {
            snapshot.term = symbolic_read_result(interpreter, shaped);
            return snapshot;
        }
        snapshot.element_count =
            shaped_get_element_count(shaped) * (element->rank ? type_get_element_count(element) : 1);
    }
    interpreter_count_steps(interpreter, (uint64_t)snapshot.element_count);
    snapshot.elements = ARENA_ARRAY(arena, struct scalar, snapshot.element_count);
    copy_scalars(interpreter, value, snapshot.elements);
    return snapshot;
}

/* A memref's contents are unspecified once a writable tensor has used it. */
static struct snapshot take_buffer_snapshot(struct interpreter *interpreter, struct observer *observer,
                                            struct runtime_value value)
{
    if (value.shaped && !map_get(&observer->writable_storages, value.shaped->storage->address))
        return take_snapshot(interpreter, value, value.shaped->element);
    observer->observation.has_unspecified_buffer |= value.shaped != nullptr;
    return (struct snapshot){};
}

static int64_t compute_workspace_size(struct interpreter *interpreter, const struct observer *observer)
{
    const struct signature_map *signature = observer->request->signature;
    const struct type *type = function_get_type(signature->workspace_size_function);
    VEC(struct runtime_value) sizes = {};
    bool takes_arguments = type->input_count == signature->source_type->input_count, takes_sizes = true;
    for (uint32_t i = 0; i < type->input_count; i++) {
        takes_arguments = takes_arguments && type->inputs[i] == signature->output_type->inputs[i];
        takes_sizes &= type->inputs[i]->kind == TYPE_INDEX;
    }
    for (uint32_t i = 0; i < signature->source_type->input_count; i++)
        for (uint32_t j = 0; j < signature->source_type->inputs[i]->rank; j++)
            if (signature->source_type->inputs[i]->shape[j] == DYNAMIC)
                VEC_PUSH(&interpreter->job->lists, &sizes,
                         (struct runtime_value){
                             .scalar.bits = (uint64_t)observer->request->input->arguments[i].sizes[j]});
    if (!takes_arguments && !(takes_sizes && type->input_count <= sizes.count))
        interpreter_raise_unsupported(interpreter, "cannot derive the arguments of @%.*s",
                                      STR_ARG(symbol_get_name(signature->workspace_size_function)));
    struct runtime_value size = {};
    if (!interpreter_call(interpreter, signature->workspace_size_function,
                          takes_arguments ? observer->arguments : sizes.items, &size))
        return -1;
    return (int64_t)size.scalar.bits;
}

/* A dynamic size is that of the source's result. */
static void create_out_parameters(struct interpreter *interpreter, struct observer *observer)
{
    const struct signature_map *signature = observer->request->signature;
    for (uint32_t i = 0; i < signature->source_type->result_count; i++) {
        struct result_binding binding = signature->bindings[i];
        if (binding.is_returned || binding.index < signature->source_type->input_count)
            continue;
        const struct type *type = signature->output_type->inputs[binding.index];
        const struct snapshot *expected = &observer->source->results[i];
        observer->arguments[binding.index].shaped = input_create_buffer(
            interpreter, observer->request->input, binding.index, type, expected->rank - type->element->rank,
            type_has_static_shape(type) ? type->shape : expected->sizes);
    }
}

static void create_arguments(struct interpreter *interpreter, void *data)
{
    struct observer *observer = data;
    const struct execution_request *request = observer->request;
    const struct type *type = function_get_type(observer->function);
    for (uint32_t i = 0; i < request->input->argument_count; i++) {
        observer->arguments[i] = input_create_argument(interpreter, request->input, i, type->inputs[i]);
        if (request->symbolic && observer->arguments[i].shaped)
            symbolic_define_argument(request->symbolic, observer->arguments[i].shaped, i);
    }
    if (!observer->source)
        return;
    create_out_parameters(interpreter, observer);
    if (request->signature->workspace_size_function) {
        int64_t size = compute_workspace_size(interpreter, observer);
        if (interpreter_get_failure(interpreter)->status == EXECUTION_COMPLETED)
            observer->arguments[type->input_count - 1].shaped = shaped_create(
                interpreter, STORAGE_BORROWED, type->inputs[type->input_count - 1]->element, 1, &size);
    }
}

/* The gaps between the elements of a strided argument start uninitialized, and must stay so. */
static void check_gaps(struct interpreter *interpreter, const struct shaped *argument, uint32_t index)
{
    const struct storage *storage = argument->storage;
    int64_t written_count = 0;
    for (int64_t offset = 0; storage->bytes && offset < storage->size; offset += argument->element_size)
        written_count += !(storage->flags[offset] & SCALAR_UNINITIALIZED);
    if (written_count > shaped_get_element_count(argument)) {
        interpreter->current_op = storage->last_write;
        interpreter_raise_violation(interpreter, VIOLATION_OUT_OF_BOUNDS,
                                    "memory between the elements of the strided argument #%u was written",
                                    index);
    }
}

static void record_globals(struct interpreter *interpreter, struct observer *observer)
{
    struct job *job = interpreter->job;
    auto globals = &observer->observation.globals;
    for (uint32_t i = 0; observer->source && i < observer->source->globals.count; i++) {
        const struct op *global = symbol_lookup(job, observer->function,
                                                symbol_get_name(observer->source->globals.items[i].global));
        struct global_snapshot snapshot = {.global = global};
        if (global && strstr(global->def->name, ".global") &&
            observer->source->globals.items[i].contents.is_recorded)
            snapshot.contents =
                take_buffer_snapshot(interpreter, observer, *interpreter_get_global(interpreter, global));
        VEC_PUSH(&job->lists, globals, snapshot);
    }
    if (observer->source)
        return;
    FOR_EACH_OP (op, observer->function->block) {
        job_poll(job);
        if ((strcmp(op->def->name, "memref.global") == 0 && !op_get_attr(op, "constant") &&
             op_get_attr(op, "initial_value")) ||
            (strcmp(op->def->name, "ml_program.global") == 0 && op_get_attr(op, "is_mutable") &&
             op_get_attr(op, "value"))) {
            struct global_snapshot snapshot = {
                op, take_buffer_snapshot(interpreter, observer, *interpreter_get_global(interpreter, op))};
            VEC_PUSH(&job->lists, globals, snapshot);
        }
    }
}

static void record_values(struct interpreter *interpreter, void *data)
{
    struct observer *observer = data;
    const struct signature_map *signature = observer->request->signature;
    const struct type *type = function_get_type(observer->function);
    struct observation *observation = &observer->observation;
    record_print_event(interpreter, observer);
    interpreter->current_op = observer->function;
    invalidate_updated_buffers(interpreter, observer);
    for (uint32_t i = 0; i < type->result_count; i++)
        observation->results[i] = take_snapshot(interpreter, observer->results[i], type->results[i]);
    uint32_t argument_count =
        signature->source_type->input_count + (observer->source ? signature->out_parameter_count : 0);
    bool has_unreturned_results = signature->output_type->result_count < signature->source_type->result_count;
    for (uint32_t i = 0; i < argument_count; i++) {
        if (!observer->arguments[i].shaped)
            continue;
        if (observer->source && type_is_memref(type->inputs[i]) && type->inputs[i]->layout)
            check_gaps(interpreter, observer->arguments[i].shaped, i);
        if (observer->source
                ? has_unreturned_results || observer->source->arguments[i].is_recorded
                : type_is_memref(type->inputs[i]) || signature_is_read_only_argument(observer->function, i))
            observation->arguments[i] = take_buffer_snapshot(interpreter, observer, observer->arguments[i]);
    }
    record_globals(interpreter, observer);
}

static struct observation observe_function(const struct execution_request *request, const struct op *function,
                                           const struct observation *source)
{
    struct arena *arena = &request->job->lists;
    const struct type *type = function_get_type(function);
    struct observer observer = {
        .symbolic = request->symbolic,
        .request = request,
        .source = source,
        .function = function,
        .arguments = ARENA_ARRAY(arena, struct runtime_value, type->input_count),
        .results = ARENA_ARRAY(arena, struct runtime_value, type->result_count),
        .observation = {.arguments = ARENA_ARRAY(arena, struct snapshot, type->input_count),
                        .results = ARENA_ARRAY(arena, struct snapshot, type->result_count)},
    };
    struct interpreter_options options = {request->step_limit, {.execute = observe_op, .data = &observer}};
    if (source)
        options.hooks.is_abstract = reject_impossible_allocation;
    if (request->symbolic)
        options.hooks =
            symbolic_begin_execution(request->symbolic, source ? CHECK_OUTPUT : CHECK_SOURCE, options.hooks);
    struct interpreter *interpreter = interpreter_create(request->job, &options);
    struct observation *observation = &observer.observation;
    const struct execution_failure *failure = interpreter_get_failure(interpreter);
    if (!interpreter_run(interpreter, create_arguments, &observer) ||
        failure->status != EXECUTION_COMPLETED ||
        !interpreter_call(interpreter, function, observer.arguments, observer.results) ||
        !interpreter_run(interpreter, record_values, &observer))
        observation->failure = *failure;
    else if (!interpreter_check_leaks(interpreter, observer.results, type->result_count))
        observation->leak = *failure;
    observation->printed_text = interpreter_get_output(interpreter);
    observation->step_count = interpreter_get_step_count(interpreter);
    return *observation;
}

struct observation observe_source(const struct execution_request *request)
{
    return observe_function(request, request->signature->source_function, nullptr);
}

struct observation observe_output(const struct execution_request *request, const struct observation *source)
{
    return observe_function(request, request->signature->output_function, source);
}
