/* Checked loads, stores, fills and copies. */
#include "core/interpreter/heap.h"
#include "core/interpreter/races.h"
#include "core/interpreter/structural.h"
#include "core/ir/float.h"
#include "core/ir/slice.h"
#include "core/text/text.h"

#include <inttypes.h>

constexpr uint64_t COPIED_ELEMENTS_PER_STEP = 8;

struct scalar scalar_from_double(const struct type *type, double value)
{
    struct scalar scalar = {};
    if (type->float_kind == FLOAT_F32) {
        float narrow = (float)value;
        memcpy(&scalar.bits, &narrow, sizeof narrow);
    } else if (type->float_kind == FLOAT_F64) {
        memcpy(&scalar.bits, &value, sizeof value);
    } else {
        float_bits bits = float_from_double(type->float_kind, value);
        scalar = (struct scalar){.bits = (uint64_t)bits, .high = (uint64_t)(bits >> 64)};
    }
    return scalar;
}

double scalar_to_double(const struct type *type, struct scalar scalar)
{
    if (type->float_kind == FLOAT_F32) {
        float narrow;
        memcpy(&narrow, &scalar.bits, sizeof narrow);
        return narrow;
    }
    if (type->float_kind == FLOAT_F64) {
        double value;
        memcpy(&value, &scalar.bits, sizeof value);
        return value;
    }
    return float_to_double(type->float_kind, (float_bits)scalar.high << 64 | scalar.bits);
}

int64_t shaped_get_element_count(const struct shaped *shaped)
{
    int64_t count = 1;
    for (uint32_t i = 0; i < shaped->rank; i++)
        if (ckd_mul(&count, count, shaped->sizes[i]))
            count = INT64_MAX;
    return count;
}

int64_t shaped_locate(struct interpreter *interpreter, const struct shaped *shaped, const int64_t *indices)
{
    uint64_t displacement = 0;
    for (uint32_t i = 0; i < shaped->rank; i++) {
        if (indices[i] < 0 || indices[i] >= shaped->sizes[i])
            heap_raise_violation(interpreter, shaped->storage, VIOLATION_OUT_OF_BOUNDS,
                                 "index %" PRId64 " is out of bounds for dimension %u of size %" PRId64,
                                 indices[i], i, shaped->sizes[i]);
        displacement += (uint64_t)indices[i] * (uint64_t)shaped->strides[i];
    }
    return (int64_t)displacement;
}

[[noreturn]] static void raise_invalid_access(struct interpreter *interpreter, const struct shaped *shaped,
                                              int64_t byte_offset, bool is_write)
{
    const struct storage *storage = shaped->storage;
    const char *action = is_write ? "writes" : "reads";
    heap_require_live(interpreter, storage, action);
    if (is_write && storage->is_constant)
        heap_raise_violation(interpreter, storage, VIOLATION_CONSTANT_WRITE, "writes a constant buffer");
    if (shaped->invalid_view)
        heap_raise_violation(interpreter, storage, VIOLATION_OUT_OF_BOUNDS,
                             "%s a view whose '%s' exceeds the bounds of its source", action,
                             shaped->invalid_view->def->name);
    heap_raise_violation(interpreter, storage, VIOLATION_OUT_OF_BOUNDS,
                         "%s %u bytes at offset %" PRId64 " of an allocation of %" PRId64 " bytes", action,
                         shaped->element_size, byte_offset, storage->size);
}

/* The byte offset of an element in its storage, after checking that it may be accessed. */
static inline int64_t get_checked_byte_offset(struct interpreter *interpreter, const struct shaped *shaped,
                                              int64_t displacement, bool is_write)
{
    const struct storage *storage = shaped->storage;
    int64_t byte_offset;
    if (ckd_add(&byte_offset, shaped->offset, displacement) ||
        ckd_mul(&byte_offset, byte_offset, (int64_t)shaped->element_size) ||
        ckd_add(&byte_offset, byte_offset, shaped->base) || byte_offset < 0 ||
        byte_offset > storage->size - shaped->element_size || storage->is_freed ||
        (is_write && storage->is_constant) || shaped->invalid_view)
        raise_invalid_access(interpreter, shaped, byte_offset, is_write);
    return byte_offset;
}

static inline void record_access(struct interpreter *interpreter, struct storage *storage,
                                 int64_t byte_offset, int64_t size, bool is_write)
{
    /* The result of scf.forall is the only value that concurrent tasks write. It has a history meanwhile. */
    if (storage->kind == STORAGE_VALUE && !storage->history)
        return;
    if (is_write)
        storage->last_write = interpreter->current_op;
    if (races_are_possible(interpreter))
        races_record_access(interpreter, storage, byte_offset, size, is_write);
}

struct byte_range {
    int64_t begin, end;
};

/* The bytes that a non-empty view spans, after checking that it may be accessed. */
static struct byte_range get_checked_range(struct interpreter *interpreter, const struct shaped *shaped,
                                           bool is_write)
{
    int64_t lowest = 0, highest = 0;
    for (uint32_t i = 0; i < shaped->rank; i++) {
        int64_t *bound = shaped->strides[i] < 0 ? &lowest : &highest;
        *bound = dynamic_add(*bound, dynamic_mul(shaped->sizes[i] - 1, shaped->strides[i]));
    }
    int64_t begin = get_checked_byte_offset(interpreter, shaped, lowest, is_write);
    return (struct byte_range){begin, get_checked_byte_offset(interpreter, shaped, highest, is_write) +
                                          shaped->element_size};
}

void shaped_check_access(struct interpreter *interpreter, const struct shaped *shaped, bool is_write)
{
    if (shaped_get_element_count(shaped))
        get_checked_range(interpreter, shaped, is_write);
}

static void require_scalar_elements(struct interpreter *interpreter, const struct shaped *shaped)
{
    if (shaped->element->kind == TYPE_VECTOR || shaped->element->kind == TYPE_MEMREF)
        interpreter_raise_unsupported(interpreter,
                                      "this op is supported only on scalar elements, but got '%s'",
                                      type_to_text(interpreter->job, shaped->element));
}

static struct scalar read_wide_scalar(const struct shaped *shaped, int64_t byte_offset)
{
    const struct storage *storage = shaped->storage;
    const struct type *type = shaped->element;
    uint32_t size = shaped->element_size, low_size = type->kind == TYPE_COMPLEX ? size / 2
                                                     : size > 8                 ? 8
                                                                                : size;
    struct scalar scalar = {};
    memcpy(&scalar.bits, storage->bytes + byte_offset, low_size);
    memcpy(&scalar.high, storage->bytes + byte_offset + low_size, size - low_size);
    for (uint32_t i = 0; i < size; i++)
        scalar.flags |= storage->flags[byte_offset + i];
    if (type->width && type->width < 64)
        scalar.bits = truncate_bits(scalar.bits, type->width);
    return scalar;
}

static inline struct scalar read_scalar(const struct shaped *shaped, int64_t byte_offset)
{
    if (shaped->element->width != 32)
        return read_wide_scalar(shaped, byte_offset);
    uint32_t bits, flags;
    memcpy(&bits, shaped->storage->bytes + byte_offset, sizeof bits);
    memcpy(&flags, shaped->storage->flags + byte_offset, sizeof flags);
    flags |= flags >> 16;
    return (struct scalar){.bits = bits, .flags = (uint8_t)(flags | flags >> 8)};
}

static inline void write_scalar(const struct shaped *shaped, int64_t byte_offset, struct scalar scalar)
{
    uint8_t *bytes = shaped->storage->bytes + byte_offset, *flags = shaped->storage->flags + byte_offset;
    if (shaped->element->width == 32) {
        memcpy(bytes, &scalar.bits, 4);
        memset(flags, scalar.flags, 4);
        return;
    }
    uint32_t size = shaped->element_size;
    uint32_t low_size = shaped->element->kind == TYPE_COMPLEX ? size / 2 : size > 8 ? 8 : size;
    memcpy(bytes, &scalar.bits, low_size);
    memcpy(bytes + low_size, &scalar.high, size - low_size);
    memset(flags, scalar.flags, size);
}

struct scalar shaped_load_at(struct interpreter *interpreter, const struct shaped *shaped,
                             int64_t displacement)
{
    require_scalar_elements(interpreter, shaped);
    int64_t byte_offset = get_checked_byte_offset(interpreter, shaped, displacement, false);
    record_access(interpreter, shaped->storage, byte_offset, shaped->element_size, false);
    if (!shaped->storage->is_abstract)
        return read_scalar(shaped, byte_offset);
    return interpreter->hooks.load ? interpreter->hooks.load(interpreter, shaped, displacement)
                                   : (struct scalar){.flags = SCALAR_UNKNOWN};
}

void shaped_store_at(struct interpreter *interpreter, const struct shaped *shaped, int64_t displacement,
                     struct scalar value)
{
    require_scalar_elements(interpreter, shaped);
    int64_t byte_offset = get_checked_byte_offset(interpreter, shaped, displacement, true);
    if (!shaped->storage->is_abstract)
        write_scalar(shaped, byte_offset, value);
    else if (interpreter->hooks.store)
        interpreter->hooks.store(interpreter, shaped, displacement, value);
    record_access(interpreter, shaped->storage, byte_offset, shaped->element_size, true);
}

/* A view of the parts of one element: a vector's lanes, or a memref's handle. */
static struct shaped *create_element_view(struct interpreter *interpreter, const struct shaped *shaped,
                                          int64_t displacement, bool is_write)
{
    const struct type *type = shaped->element;
    bool is_vector = type->kind == TYPE_VECTOR;
    int64_t byte_offset = get_checked_byte_offset(interpreter, shaped, displacement, is_write);
    struct shaped *view = shaped_create_view(interpreter, shaped, is_vector ? type->rank : 0);
    view->element = is_vector ? type->element : type_get_index(interpreter->job);
    view->element_size = heap_get_element_size(interpreter, view->element);
    view->base = byte_offset;
    view->offset = 0;
    if (is_vector)
        shaped_set_row_major(view, type->shape);
    if (shaped_get_element_count(view) > shaped->element_size / view->element_size)
        interpreter_raise_unsupported(
            interpreter, "the element type '%s' is a bit-packed vector; expected lanes of whole bytes",
            type_to_text(interpreter->job, type));
    return view;
}

struct runtime_value shaped_load_value(struct interpreter *interpreter, const struct shaped *shaped,
                                       int64_t displacement)
{
    if (!type_is_shaped(shaped->element))
        return (struct runtime_value){.scalar = shaped_load_at(interpreter, shaped, displacement)};
    struct shaped *view = create_element_view(interpreter, shaped, displacement, false), *loaded = nullptr;
    if (shaped->element->kind == TYPE_VECTOR) {
        loaded = shaped_clone(interpreter, STORAGE_VALUE, view);
    } else {
        struct scalar handle = shaped_load_at(interpreter, view, 0);
        if (handle.flags & SCALAR_UNKNOWN)
            interpreter_require_defined(interpreter, handle, "a memref");
        if (!handle.flags && handle.bits - 1 < interpreter->heap->stored_memrefs.count)
            loaded = shaped_retain(interpreter->heap->stored_memrefs.items[handle.bits - 1]);
    }
    shaped_release(interpreter, view);
    return (struct runtime_value){.shaped = loaded};
}

void shaped_store_value(struct interpreter *interpreter, const struct shaped *shaped, int64_t displacement,
                        struct runtime_value value)
{
    if (!type_is_shaped(shaped->element)) {
        shaped_store_at(interpreter, shaped, displacement, value.scalar);
        return;
    }
    struct shaped *view = create_element_view(interpreter, shaped, displacement, true);
    if (!value.shaped) {
        shaped_fill(interpreter, view, (struct scalar){.flags = SCALAR_UNINITIALIZED});
    } else if (shaped->element->kind == TYPE_VECTOR) {
        shaped_copy(interpreter, value.shaped, view);
    } else {
        VEC_PUSH(interpreter->arena, &interpreter->heap->stored_memrefs, shaped_retain(value.shaped));
        shaped_store_at(interpreter, view, 0,
                        (struct scalar){.bits = interpreter->heap->stored_memrefs.count});
    }
    shaped_release(interpreter, view);
}

/* ---- Whole views. They are traversed in runs, which are contiguous in each of the views. */

struct run_iterator {
    const struct shaped *views[2];
    int64_t byte_offsets[2]; /* in bytes */
    int64_t size;            /* of a run, in bytes */
    int64_t *indices;
    uint32_t outer_rank;
};

/* The views must be non-empty and checked. */
static struct run_iterator begin_runs(struct interpreter *interpreter, const struct shaped *first,
                                      const struct shaped *second)
{
    struct run_iterator runs = {.views = {first, second}, .outer_rank = first->rank};
    int64_t length = 1;
    for (; runs.outer_rank; runs.outer_rank--) {
        uint32_t dim = runs.outer_rank - 1;
        if (first->sizes[dim] != 1 && (first->strides[dim] != length || second->strides[dim] != length))
            break;
        length *= first->sizes[dim];
    }
    runs.size = length * first->element_size;
    runs.indices = ARENA_ARRAY(&interpreter->job->scratch, int64_t, runs.outer_rank);
    for (int i = 0; i < 2; i++)
        runs.byte_offsets[i] = runs.views[i]->base + runs.views[i]->offset * first->element_size;
    return runs;
}

static bool advance_runs(struct run_iterator *runs)
{
    for (uint32_t dim = runs->outer_rank; dim-- > 0;) {
        bool wraps = ++runs->indices[dim] == runs->views[0]->sizes[dim];
        int64_t distance = wraps ? 1 - runs->indices[dim] : 1;
        for (int i = 0; i < 2; i++)
            runs->byte_offsets[i] += distance * runs->views[i]->strides[dim] * runs->views[i]->element_size;
        if (!wraps)
            return true;
        runs->indices[dim] = 0;
    }
    return false;
}

void shaped_fill(struct interpreter *interpreter, const struct shaped *target, struct scalar value)
{
    require_scalar_elements(interpreter, target);
    int64_t count = shaped_get_element_count(target);
    if (!count)
        return;
    get_checked_range(interpreter, target, true);
    if (target->storage->is_abstract) {
        record_access(interpreter, target->storage, 0, 0, true);
        if (interpreter->hooks.fill)
            interpreter->hooks.fill(interpreter, target, value);
        return;
    }
    interpreter_count_steps(interpreter, (uint64_t)count / COPIED_ELEMENTS_PER_STEP);
    struct run_iterator runs = begin_runs(interpreter, target, target);
    do {
        job_poll(interpreter->job);
        for (int64_t at = 0; at < runs.size; at += target->element_size)
            write_scalar(target, runs.byte_offsets[0] + at, value);
        record_access(interpreter, target->storage, runs.byte_offsets[0], runs.size, true);
    } while (advance_runs(&runs));
}

static bool are_views_identical(const struct shaped *a, const struct shaped *b)
{
    for (uint32_t i = 0; i < a->rank; i++)
        if (a->sizes[i] != 1 && a->strides[i] != b->strides[i])
            return false;
    return a->base + a->offset * a->element_size == b->base + b->offset * b->element_size;
}

/* For two views of one storage. `range` is the intersection of the ranges that they span. */
static bool do_views_overlap(struct interpreter *interpreter, const struct shaped *source,
                             const struct shaped *target, struct byte_range range)
{
    struct arena_mark mark = arena_get_mark(&interpreter->job->scratch);
    bool *is_read = ARENA_ARRAY(&interpreter->job->scratch, bool, (size_t)(range.end - range.begin));
    bool overlaps = false;
    for (int side = 0; side < 2; side++) {
        struct run_iterator runs = begin_runs(interpreter, source, target);
        do {
            job_poll(interpreter->job);
            int64_t begin = runs.byte_offsets[side], end = begin + runs.size;
            for (int64_t at = begin > range.begin ? begin : range.begin; at < end && at < range.end; at++) {
                overlaps |= side && is_read[at - range.begin];
                is_read[at - range.begin] |= !side;
            }
        } while (advance_runs(&runs));
    }
    arena_release(&interpreter->job->scratch, mark);
    return overlaps;
}

static void check_copy(struct interpreter *interpreter, const struct shaped *source,
                       const struct shaped *target)
{
    struct byte_range read = get_checked_range(interpreter, source, false);
    struct byte_range written = get_checked_range(interpreter, target, true);
    struct byte_range shared = {read.begin > written.begin ? read.begin : written.begin,
                                read.end < written.end ? read.end : written.end};
    if (source->storage != target->storage || shared.begin >= shared.end ||
        are_views_identical(source, target))
        return;
    /* An abstract storage is too large for the exact test, so only contiguous views are compared. */
    if (source->storage->is_abstract ? !begin_runs(interpreter, source, target).outer_rank
                                     : do_views_overlap(interpreter, source, target, shared))
        heap_raise_violation(interpreter, target->storage, VIOLATION_OVERLAPPING_COPY,
                             "the source and the target of a copy overlap within bytes %" PRId64
                             " to %" PRId64 " of their allocation",
                             shared.begin, shared.end);
}

static void copy_abstract(struct interpreter *interpreter, const struct shaped *source,
                          const struct shaped *target)
{
    record_access(interpreter, target->storage, 0, 0, true);
    if (interpreter->hooks.copy)
        interpreter->hooks.copy(interpreter, source, target);
    else if (!target->storage->is_abstract)
        shaped_fill(interpreter, target, (struct scalar){.flags = SCALAR_UNKNOWN});
}

void shaped_copy(struct interpreter *interpreter, const struct shaped *source, const struct shaped *target)
{
    if (source->rank != target->rank || source->element_size != target->element_size)
        interpreter_raise_violation(interpreter, VIOLATION_SHAPE_MISMATCH,
                                    "copies rank %u with %u-byte elements to rank %u with %u-byte elements",
                                    source->rank, source->element_size, target->rank, target->element_size);
    for (uint32_t i = 0; i < source->rank; i++)
        if (source->sizes[i] != target->sizes[i])
            heap_raise_violation(interpreter, target->storage, VIOLATION_SHAPE_MISMATCH,
                                 "dimension %u has size %" PRId64 " in the source, but %" PRId64
                                 " in the target",
                                 i, source->sizes[i], target->sizes[i]);
    int64_t count = shaped_get_element_count(source);
    if (!count)
        return;
    struct storage *from = source->storage, *to = target->storage;
    bool is_abstract = from->is_abstract || to->is_abstract;
    if (!is_abstract)
        interpreter_count_steps(interpreter, (uint64_t)count / COPIED_ELEMENTS_PER_STEP);
    check_copy(interpreter, source, target);
    if (from->kind != STORAGE_VALUE && to->kind != STORAGE_VALUE) {
        interpreter->heap->statistics.copy_count++;
        interpreter->heap->statistics.copied_bytes += (uint64_t)count * source->element_size;
    }
    if (is_abstract) {
        copy_abstract(interpreter, source, target);
        return;
    }
    struct arena_mark mark = arena_get_mark(&interpreter->job->scratch);
    struct run_iterator runs = begin_runs(interpreter, source, target);
    do {
        job_poll(interpreter->job);
        record_access(interpreter, from, runs.byte_offsets[0], runs.size, false);
        memmove(to->bytes + runs.byte_offsets[1], from->bytes + runs.byte_offsets[0], (size_t)runs.size);
        memmove(to->flags + runs.byte_offsets[1], from->flags + runs.byte_offsets[0], (size_t)runs.size);
        record_access(interpreter, to, runs.byte_offsets[1], runs.size, true);
    } while (advance_runs(&runs));
    arena_release(&interpreter->job->scratch, mark);
}

struct shaped *shaped_clone(struct interpreter *interpreter, enum storage_kind kind,
                            const struct shaped *source)
{
    struct shaped *clone = shaped_create(interpreter, kind, source->element, source->rank, source->sizes);
    shaped_copy(interpreter, source, clone);
    return clone;
}
