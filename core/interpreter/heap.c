#include "core/interpreter/heap.h"

#include "core/interpreter/races.h"
#include "core/ir/slice.h"
#include "core/text/text.h"

#include <inttypes.h>

constexpr int64_t MAX_STORED_BYTES = INT64_C(1) << 32;
constexpr int64_t MAX_ABSTRACT_BYTES = INT64_C(1) << 48;
constexpr int64_t MAX_ELEMENT_BYTES = 1 << 20;
constexpr int64_t MAX_ALIGNMENT = INT64_C(1) << 32;
constexpr int64_t POINTER_BYTES = 8;
constexpr int64_t MALLOC_ALIGNMENT = 16;
constexpr int64_t BORROWED_ALIGNMENT = 64;
constexpr int64_t ALLOCATED_BYTES_PER_STEP = 64;

/* Rounds `*size` up to the size of its class. */
static size_t get_size_class(size_t *size)
{
    size_t last = *size < 64 ? 63 : *size - 1;
    size_t shift = 61 - (size_t)__builtin_clzll(last);
    *size = ((last >> shift) + 1) << shift;
    return shift * 4 + (last >> shift & 3);
}

void *heap_allocate_block(struct interpreter *interpreter, size_t size)
{
    void **head = &interpreter->heap->free_blocks[get_size_class(&size)];
    void **block = *head;
    if (block) {
        *head = *block;
        return block;
    }
    const struct budget *budget = &interpreter->job->budget;
    if (budget->limit && budget->used + size > budget->limit)
        interpreter_raise_limit(interpreter,
                                "an allocation of %zu bytes exceeds the memory limit of %zu bytes", size,
                                budget->limit);
    return arena_allocate_uninitialized(interpreter->arena, size);
}

void heap_release_block(struct interpreter *interpreter, void *block, size_t size)
{
    void **head = &interpreter->heap->free_blocks[get_size_class(&size)];
    *(void **)block = *head;
    *head = block;
}

/* The bytes of the scalar or LLVM vector that `element` is an array of; 0 if there is none. This does not use
 * data_layout.h, so that a wrong size there shows as an overlap or an access out of bounds. */
static int64_t get_unit_size(const struct type *element)
{
    if (element->kind == TYPE_COMPLEX)
        return get_unit_size(element->element);
    if (element->kind == TYPE_MEMREF ||
        (element->kind == TYPE_OPAQUE && str_equal_text(element->source_text, "!llvm.ptr")))
        return POINTER_BYTES;
    int64_t bit_count = element->width;
    if (element->kind == TYPE_VECTOR) {
        int64_t lane_count = element->rank ? element->shape[element->rank - 1] : 1;
        int64_t lane_width = element->element->width;
        lane_width = lane_width ? lane_width : 8 * get_unit_size(element->element);
        bit_count = element->scalable || lane_count > 8 * MAX_ELEMENT_BYTES ? 0 : lane_count * lane_width;
    }
    int64_t size = bit_count > 0;
    while (8 * size < bit_count)
        size *= 2;
    return size;
}

int64_t heap_get_element_alignment(const struct type *element)
{
    int64_t size = get_unit_size(element);
    return size ? size : 1;
}

uint32_t heap_get_element_size(struct interpreter *interpreter, const struct type *element)
{
    const struct type *scalar = element->kind == TYPE_VECTOR ? element->element : element;
    int64_t size = get_unit_size(element);
    if (element->kind == TYPE_COMPLEX || (element->kind == TYPE_MEMREF && element->unranked))
        size *= 2;
    else if (element->kind == TYPE_MEMREF)
        size *= 3 + 2 * (int64_t)element->rank;
    for (uint32_t i = 1; element->kind == TYPE_VECTOR && i < element->rank; i++)
        size = dynamic_mul(size, element->shape[i - 1]);
    bool is_too_wide = scalar->kind == TYPE_COMPLEX ? scalar->element->width > 64 : scalar->width > 128;
    if (size <= 0 || size > MAX_ELEMENT_BYTES || is_too_wide)
        interpreter_raise_unsupported(interpreter, "elements of type '%s' are not supported",
                                      type_to_text(interpreter->job, element));
    return (uint32_t)size;
}

void storage_set_alignment(struct interpreter *interpreter, struct storage *storage, int64_t alignment)
{
    if (alignment <= 0 || alignment > MAX_ALIGNMENT)
        interpreter_raise_unsupported(interpreter, "an alignment of %" PRId64 " is not supported", alignment);
    uint64_t period = 2 * (uint64_t)alignment;
    storage->alignment = alignment;
    storage->address = (interpreter->heap->next_address / period + 1) * period + (uint64_t)alignment;
    interpreter->heap->next_address = storage->address + (uint64_t)storage->size + 1;
}

static void link_storage(struct storage **tail, struct storage *storage)
{
    storage->previous = *tail;
    if (*tail)
        (*tail)->next = storage;
    *tail = storage;
}

static void unlink_storage(struct storage **tail, struct storage *storage)
{
    if (storage->previous)
        storage->previous->next = storage->next;
    *(storage->next ? &storage->next->previous : tail) = storage->previous;
}

static void register_buffer(struct interpreter *interpreter, struct storage *storage,
                            const struct type *element)
{
    struct heap *heap = interpreter->heap;
    int64_t alignment = heap_get_element_alignment(element);
    int64_t minimum = storage->kind == STORAGE_HEAP       ? MALLOC_ALIGNMENT
                      : storage->kind == STORAGE_BORROWED ? BORROWED_ALIGNMENT
                                                          : 1;
    storage_set_alignment(interpreter, storage, alignment > minimum ? alignment : minimum);
    if (storage->kind == STORAGE_STACK)
        link_storage(&heap->last_stack, storage);
    if (storage->kind != STORAGE_HEAP)
        return;
    /* The list owns a reference, so that a leaked allocation can be reported. */
    link_storage(&heap->last_heap, storage);
    storage->reference_count++;
    struct heap_statistics *statistics = &heap->statistics;
    statistics->allocation_count++;
    statistics->allocated_bytes += (uint64_t)storage->size;
    statistics->live_bytes += (uint64_t)storage->size;
    if (statistics->live_bytes > statistics->peak_bytes)
        statistics->peak_bytes = statistics->live_bytes;
}

/* The new storage has no references from views yet. */
static struct storage *create_storage(struct interpreter *interpreter, enum storage_kind kind,
                                      const struct shaped *view, int64_t element_count)
{
    int64_t size;
    if (ckd_mul(&size, element_count, (int64_t)view->element_size))
        size = INT64_MAX;
    bool is_abstract =
        interpreter->hooks.is_abstract && interpreter->hooks.is_abstract(interpreter, view->element, size);
    int64_t limit = is_abstract ? MAX_ABSTRACT_BYTES : MAX_STORED_BYTES;
    if (size > limit)
        interpreter_raise_limit(
            interpreter, "an allocation of %" PRId64 " bytes exceeds the limit of %" PRId64, size, limit);
    struct storage *storage = heap_allocate_block(interpreter, sizeof *storage);
    *storage = (struct storage){.size = size,
                                .kind = kind,
                                .is_abstract = is_abstract,
                                .element_size = view->element_size,
                                .allocation = interpreter->current_op};
    if (!is_abstract) {
        interpreter_count_steps(interpreter, (uint64_t)(size / ALLOCATED_BYTES_PER_STEP));
        storage->bytes = heap_allocate_block(interpreter, 2 * (size_t)size);
        storage->flags = storage->bytes + size;
        memset(storage->bytes, 0, (size_t)size);
        memset(storage->flags, SCALAR_UNINITIALIZED, (size_t)size);
    }
    if (kind != STORAGE_VALUE)
        register_buffer(interpreter, storage, view->element);
    return storage;
}

static void release_contents(struct interpreter *interpreter, struct storage *storage)
{
    if (storage->bytes)
        heap_release_block(interpreter, storage->bytes, 2 * (size_t)storage->size);
    storage->bytes = storage->flags = nullptr;
    races_release_history(interpreter, storage);
}

static void release_storage(struct interpreter *interpreter, struct storage *storage)
{
    if (--storage->reference_count)
        return;
    if (storage->kind == STORAGE_STACK && !storage->is_freed)
        unlink_storage(&interpreter->heap->last_stack, storage);
    release_contents(interpreter, storage);
    heap_release_block(interpreter, storage, sizeof *storage);
}

static size_t get_descriptor_size(uint32_t rank)
{
    return sizeof(struct shaped) + 2 * sizeof(int64_t) * rank;
}

static struct shaped *create_descriptor(struct interpreter *interpreter, struct shaped fields, uint32_t rank)
{
    struct shaped *shaped = heap_allocate_block(interpreter, get_descriptor_size(rank));
    *shaped = fields;
    shaped->rank = rank;
    shaped->reference_count = 1;
    shaped->sizes = (int64_t *)(shaped + 1);
    shaped->strides = shaped->sizes + rank;
    shaped->source_buffer = nullptr;
    shaped->is_read_only = shaped->writes_through = shaped->is_modified = false;
    return shaped;
}

/* A row-major descriptor without a storage. */
static struct shaped *create_row_major(struct interpreter *interpreter, const struct type *element,
                                       uint32_t rank, const int64_t *sizes)
{
    struct shaped *shaped = create_descriptor(
        interpreter,
        (struct shaped){.element = element, .element_size = heap_get_element_size(interpreter, element)},
        rank);
    int64_t stride = 1;
    for (uint32_t i = rank; i-- > 0;) {
        if (sizes[i] < 0)
            interpreter_raise_violation(interpreter, VIOLATION_UNDEFINED_BEHAVIOR,
                                        "dimension %u has the negative size %" PRId64, i, sizes[i]);
        shaped->sizes[i] = sizes[i];
        shaped->strides[i] = stride;
        if (ckd_mul(&stride, stride, sizes[i]))
            stride = INT64_MAX;
    }
    return shaped;
}

struct shaped *shaped_create(struct interpreter *interpreter, enum storage_kind kind,
                             const struct type *element, uint32_t rank, const int64_t *sizes)
{
    struct shaped *shaped = create_row_major(interpreter, element, rank, sizes);
    shaped->storage = create_storage(interpreter, kind, shaped, shaped_get_element_count(shaped));
    shaped->storage->reference_count++;
    return shaped;
}

struct shaped *heap_allocate_memref(struct interpreter *interpreter, enum storage_kind kind,
                                    const struct type *type, const int64_t *sizes)
{
    if (!type->layout)
        return shaped_create(interpreter, kind, type->element, type->rank, sizes);
    struct strided_layout layout;
    if (!memref_get_strided_layout(interpreter->job, type, &layout))
        interpreter_raise_unsupported(interpreter, "the layout of '%s' is not strided",
                                      type_to_text(interpreter->job, type));
    struct shaped *shaped = create_row_major(interpreter, type->element, type->rank, sizes);
    shaped->offset = layout.offset == DYNAMIC ? 0 : layout.offset;
    int64_t extent = 1;
    for (uint32_t i = type->rank; i-- > 0;) {
        shaped->strides[i] = layout.strides[i] == DYNAMIC ? extent : layout.strides[i];
        if (sizes[i])
            extent = dynamic_add(extent, dynamic_mul(sizes[i] - 1, shaped->strides[i]));
        if (extent < 0 || shaped->strides[i] < 0 || shaped->offset < 0)
            interpreter_raise_unsupported(interpreter, "cannot allocate a buffer with the layout of '%s'",
                                          type_to_text(interpreter->job, type));
    }
    if (ckd_add(&extent, extent, shaped->offset))
        extent = INT64_MAX;
    shaped->storage =
        create_storage(interpreter, kind, shaped, shaped_get_element_count(shaped) ? extent : 0);
    shaped->storage->reference_count++;
    return shaped;
}

struct shaped *shaped_create_view(struct interpreter *interpreter, const struct shaped *source, uint32_t rank)
{
    struct shaped *view = create_descriptor(interpreter, *source, rank);
    view->storage->reference_count++;
    for (uint32_t i = 0; i < rank; i++) {
        view->sizes[i] = rank == source->rank ? source->sizes[i] : 0;
        view->strides[i] = rank == source->rank ? source->strides[i] : 0;
    }
    return view;
}

void shaped_destroy(struct interpreter *interpreter, struct shaped *shaped)
{
    shaped_release(interpreter, shaped->source_buffer);
    release_storage(interpreter, shaped->storage);
    heap_release_block(interpreter, shaped, get_descriptor_size(shaped->rank));
}

void heap_raise_violation(struct interpreter *interpreter, const struct storage *storage,
                          enum violation_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(interpreter->arena, format, arguments);
    va_end(arguments);
    if (storage->kind != STORAGE_VALUE) {
        interpreter->failure.allocation = storage->allocation;
        interpreter->failure.deallocation = storage->deallocation;
    }
    interpreter_raise_violation(interpreter, kind, "%s", message);
}

void heap_require_live(struct interpreter *interpreter, const struct storage *storage, const char *action)
{
    if (storage->is_freed)
        heap_raise_violation(interpreter, storage, VIOLATION_USE_AFTER_FREE, "%s a buffer %s", action,
                             storage->kind == STORAGE_STACK ? "whose stack scope has ended"
                                                            : "that has been freed");
}

static void end_lifetime(struct interpreter *interpreter, struct storage **tail, struct storage *storage,
                         const struct op *op)
{
    races_check_free(interpreter, storage);
    unlink_storage(tail, storage);
    storage->is_freed = true;
    storage->deallocation = op;
    release_contents(interpreter, storage);
}

void heap_free(struct interpreter *interpreter, struct storage *storage)
{
    if (storage->kind != STORAGE_HEAP)
        heap_raise_violation(interpreter, storage, VIOLATION_INVALID_FREE, "frees %s",
                             storage->kind == STORAGE_STACK    ? "a stack buffer"
                             : storage->kind == STORAGE_GLOBAL ? "a global"
                                                               : "a buffer that the program does not own");
    if (storage->is_freed)
        heap_raise_violation(interpreter, storage, VIOLATION_DOUBLE_FREE,
                             "frees a buffer that has been freed");
    struct heap *heap = interpreter->heap;
    end_lifetime(interpreter, &heap->last_heap, storage, interpreter->current_op);
    heap->statistics.free_count++;
    heap->statistics.live_bytes -= (uint64_t)storage->size;
    release_storage(interpreter, storage);
}

void heap_exit_scope(struct interpreter *interpreter, uint64_t scope, const struct op *scope_op)
{
    struct heap *heap = interpreter->heap;
    while (heap->last_stack && heap->last_stack->address >= scope)
        end_lifetime(interpreter, &heap->last_stack, heap->last_stack, scope_op);
}

const struct heap_statistics *interpreter_get_heap_statistics(const struct interpreter *interpreter)
{
    return &interpreter->heap->statistics;
}
