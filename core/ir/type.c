#include "core/ir/type.h"

#include "core/ir/attr.h"
#include "core/ir/job.h"

#include <stdckdint.h>

static uint64_t hash_type(const struct type *key)
{
    uint64_t hash = hash_word((uintptr_t)key->element, key->kind | key->unranked << 4 | key->signedness << 5 |
                                                           key->float_kind << 7 | (uint64_t)key->width << 32);
    for (uint32_t i = 0; i < key->rank; i++)
        hash = hash_word(hash, (uint64_t)key->shape[i] + (key->scalable && key->scalable[i] ? INT32_MAX : 0));
    if (key->encoding || key->layout || key->space)
        hash = hash_pointer(hash_pointer(hash_pointer(hash, key->encoding), key->layout), key->space);
    for (uint32_t i = 0; i < key->input_count; i++)
        hash = hash_pointer(hash, key->inputs[i]);
    for (uint32_t i = 0; i < key->result_count; i++)
        hash = hash_pointer(hash + 1, key->results[i]);
    return key->source_text.length ? hash_bytes(hash, key->source_text.data, key->source_text.length) : hash;
}

static bool type_equals(const void *item, const void *key)
{
    const struct type *a = item, *b = key;
    return a->kind == b->kind && a->element == b->element && a->width == b->width &&
           a->signedness == b->signedness && a->float_kind == b->float_kind && a->unranked == b->unranked &&
           a->rank == b->rank && a->encoding == b->encoding && a->layout == b->layout &&
           a->space == b->space && a->input_count == b->input_count && a->result_count == b->result_count &&
           bytes_equal(a->shape, b->shape, a->rank * sizeof *a->shape) && !a->scalable == !b->scalable &&
           (!a->scalable || bytes_equal(a->scalable, b->scalable, a->rank)) &&
           bytes_equal(a->inputs, b->inputs, a->input_count * sizeof *a->inputs) &&
           bytes_equal(a->results, b->results, a->result_count * sizeof *a->results) &&
           str_equal(a->source_text, b->source_text);
}

static uint32_t get_element_classes(const struct type *type)
{
    switch (type->kind) {
    case TYPE_INTEGER:
        if (type->signedness != SIGNLESS)
            return TYPES_OF_INTEGER;
        return TYPES_OF_INTEGER | TYPES_OF_SIGNLESS | (type->width == 1 ? TYPES_OF_BOOL : 0) |
               (type->width == 32 ? TYPES_OF_I32 : 0);
    case TYPE_INDEX:
        return TYPES_OF_INDEX;
    case TYPE_FLOAT:
        return TYPES_OF_FLOAT;
    case TYPE_COMPLEX:
        return TYPES_OF_COMPLEX;
    default:
        return TYPES_OF_OTHER;
    }
}

static uint32_t get_type_classes(const struct type *type)
{
    switch (type->kind) {
    case TYPE_VECTOR:
        return TYPES_IN_VECTOR | get_element_classes(type->element);
    case TYPE_TENSOR:
        return (type->unranked ? TYPES_IN_UNRANKED_TENSOR : TYPES_IN_RANKED_TENSOR) |
               get_element_classes(type->element);
    case TYPE_MEMREF:
        return (type->unranked ? TYPES_IN_UNRANKED_MEMREF : TYPES_IN_RANKED_MEMREF) |
               get_element_classes(type->element);
    default:
        return TYPES_IN_SCALAR | get_element_classes(type);
    }
}

static uint32_t include_nested_depth(uint32_t depth, uint32_t inner)
{
    return inner >= depth ? inner + 1 : depth;
}

static uint32_t compute_type_depth(const struct type *type)
{
    uint32_t depth = type->element ? type->element->depth + 1 : 0;
    const struct attr *attrs[] = {type->encoding, type->layout, type->space};
    for (size_t i = 0; i < COUNT_OF(attrs); i++)
        if (attrs[i])
            depth = include_nested_depth(depth, attrs[i]->depth);
    for (uint32_t i = 0; i < type->input_count; i++)
        depth = include_nested_depth(depth, type->inputs[i]->depth);
    for (uint32_t i = 0; i < type->result_count; i++)
        depth = include_nested_depth(depth, type->results[i]->depth);
    return depth;
}

static uint32_t get_float_width(enum float_kind kind)
{
    static const uint8_t widths[FLOAT_KIND_COUNT] = {
        [FLOAT_F16] = 16,     [FLOAT_BF16] = 16,    [FLOAT_TF32] = 19,  [FLOAT_F32] = 32,
        [FLOAT_F64] = 64,     [FLOAT_F80] = 80,     [FLOAT_F128] = 128, [FLOAT_F6E2M3FN] = 6,
        [FLOAT_F6E3M2FN] = 6, [FLOAT_F4E2M1FN] = 4,
    };
    return widths[kind] ? widths[kind] : 8;
}

static void normalize_type(struct type *type)
{
    if (type->kind == TYPE_FLOAT)
        type->width = get_float_width(type->float_kind);
    else if (type->kind == TYPE_INDEX)
        type->width = 64;
    if (type->layout && type->layout->kind == ATTR_AFFINE_MAP && affine_map_is_identity(type->layout->map))
        type->layout = nullptr;
    if (type->space && type->space->kind == ATTR_INTEGER && type->space->integer == 0)
        type->space = nullptr;
    if (type->scalable && !memchr(type->scalable, true, type->rank))
        type->scalable = nullptr;
}

const struct type *type_intern(struct job *job, const struct type *key)
{
    struct type normal = *key;
    normalize_type(&normal);
    uint64_t hash = hash_type(&normal);
    const struct type *interned = set_find(&job->types, hash, type_equals, &normal);
    if (interned)
        return interned;

    struct arena *arena = &job->arena;
    struct type *type = arena_copy(arena, &normal, sizeof normal);
    type->shape = arena_copy(arena, key->shape, key->rank * sizeof *key->shape);
    if (type->scalable)
        type->scalable = arena_copy(arena, key->scalable, key->rank);
    type->inputs = arena_copy(arena, key->inputs, key->input_count * sizeof *key->inputs);
    type->results = arena_copy(arena, key->results, key->result_count * sizeof *key->results);
    if (key->source_text.length)
        type->source_text = arena_copy_str(arena, key->source_text);
    type->classes = get_type_classes(type);
    type->depth = compute_type_depth(type);
    type->id = job->types.by_hash.count;
    job->has_dynamic_shapes |= type_is_shaped(type) && !type_has_static_shape(type);
    job->has_unusual_tensors |=
        type_is_tensor(type) && (type->encoding || type->element->kind == TYPE_OPAQUE);
    set_add(arena, &job->types, hash, type);
    return type;
}

const struct type *type_get_index(struct job *job)
{
    if (!job->index_type)
        job->index_type = type_intern(job, &(struct type){.kind = TYPE_INDEX});
    return job->index_type;
}

const struct type *type_get_integer(struct job *job, uint32_t width)
{
    const struct type *wide = nullptr,
                      **interned = width < COUNT_OF(job->integer_types) ? &job->integer_types[width] : &wide;
    if (!*interned)
        *interned = type_intern(job, &(struct type){.kind = TYPE_INTEGER, .width = width});
    return *interned;
}

const struct type *type_get_bool(struct job *job)
{
    return type_get_integer(job, 1);
}

const struct type *type_get_float(struct job *job, enum float_kind kind)
{
    return type_intern(job, &(struct type){.kind = TYPE_FLOAT, .float_kind = kind});
}

const struct type *type_get_vector(struct job *job, const int64_t *shape, uint32_t rank,
                                   const struct type *element)
{
    return type_intern(job,
                       &(struct type){.kind = TYPE_VECTOR, .rank = rank, .shape = shape, .element = element});
}

const struct type *type_get_tensor(struct job *job, const int64_t *shape, uint32_t rank,
                                   const struct type *element)
{
    return type_intern(job,
                       &(struct type){.kind = TYPE_TENSOR, .rank = rank, .shape = shape, .element = element});
}

const struct type *type_get_memref(struct job *job, const int64_t *shape, uint32_t rank,
                                   const struct type *element, const struct attr *layout,
                                   const struct attr *space)
{
    struct type shaped = {.rank = rank, .shape = shape, .element = element};
    return type_convert_to_memref(job, &shaped, layout, space);
}

const struct type *type_get_function(struct job *job, const struct type *const *inputs, uint32_t input_count,
                                     const struct type *const *results, uint32_t result_count)
{
    return type_intern(job, &(struct type){.kind = TYPE_FUNCTION,
                                           .inputs = inputs,
                                           .input_count = input_count,
                                           .results = results,
                                           .result_count = result_count});
}

const struct type *type_replace_element(struct job *job, const struct type *type, const struct type *element)
{
    if (!type_is_shaped(type))
        return element;
    struct type key = *type;
    key.element = element;
    return type_intern(job, &key);
}

const struct type *type_replace_layout(struct job *job, const struct type *memref, const struct attr *layout)
{
    return memref->layout == layout ? memref : type_convert_to_memref(job, memref, layout, memref->space);
}

static struct type make_shaped_key(enum type_kind kind, const struct type *shaped)
{
    return (struct type){.kind = kind,
                         .unranked = shaped->unranked,
                         .rank = shaped->rank,
                         .shape = shaped->shape,
                         .element = shaped->element};
}

const struct type *type_convert_to_tensor(struct job *job, const struct type *shaped)
{
    struct type key = make_shaped_key(TYPE_TENSOR, shaped);
    return type_intern(job, &key);
}

const struct type *type_convert_to_memref(struct job *job, const struct type *shaped,
                                          const struct attr *layout, const struct attr *space)
{
    struct type key = make_shaped_key(TYPE_MEMREF, shaped);
    key.layout = shaped->unranked ? nullptr : layout;
    key.space = space;
    return type_intern(job, &key);
}

uint32_t type_count_dynamic_dims(const struct type *shaped)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < shaped->rank; i++)
        count += shaped->shape[i] == DYNAMIC;
    return count;
}

bool type_has_static_shape(const struct type *shaped)
{
    return !shaped->unranked && type_count_dynamic_dims(shaped) == 0;
}

int64_t type_get_element_count(const struct type *shaped)
{
    if (!type_has_static_shape(shaped))
        return DYNAMIC;
    int64_t count = 1;
    for (uint32_t i = 0; i < shaped->rank; i++)
        if (ckd_mul(&count, count, shaped->shape[i]))
            return DYNAMIC;
    return count;
}

bool type_shapes_are_compatible(const struct type *a, const struct type *b)
{
    if (a->unranked || b->unranked)
        return true;
    if (a->rank != b->rank)
        return false;
    for (uint32_t i = 0; i < a->rank; i++)
        if (a->shape[i] != b->shape[i] && a->shape[i] != DYNAMIC && b->shape[i] != DYNAMIC)
            return false;
    return true;
}

struct class_name {
    uint32_t bits;
    const char *name;
};

/* `names` lists wider classes first, and each match consumes its bits. */
static const char *list_classes(struct job *job, const struct class_name *names, uint32_t bits)
{
    const char *text = nullptr;
    for (; names->name; names++) {
        if ((bits & names->bits) != names->bits)
            continue;
        bits &= ~names->bits;
        text = text ? arena_printf(&job->arena, "%s or %s", text, names->name) : names->name;
    }
    return text;
}

const char *type_class_to_text(struct job *job, uint32_t constraint)
{
    static const struct class_name containers[] = {
        {TYPES_IN_SCALAR, "scalar"},
        {TYPES_IN_VECTOR, "vector"},
        {TYPES_IN_TENSOR, "tensor"},
        {TYPES_IN_RANKED_TENSOR, "ranked tensor"},
        {TYPES_IN_UNRANKED_TENSOR, "unranked tensor"},
        {TYPES_IN_MEMREF, "memref"},
        {TYPES_IN_RANKED_MEMREF, "ranked memref"},
        {TYPES_IN_UNRANKED_MEMREF, "unranked memref"},
        {},
    };
    static const struct class_name elements[] = {
        {TYPES_OF_BOOL, "i1"},
        {TYPES_OF_I32, "i32"},
        {TYPES_OF_SIGNLESS, "signless integer"},
        {TYPES_OF_INTEGER, "integer"},
        {TYPES_OF_INDEX, "index"},
        {TYPES_OF_FLOAT, "floating-point"},
        {TYPES_OF_COMPLEX, "complex"},
        {TYPES_OF_OTHER, "other types"},
        {},
    };
    const char *container = list_classes(job, containers, constraint);
    const char *element = list_classes(job, elements, constraint);
    if (!element)
        return container ? container : "any type";
    if (!container || (constraint & 0xff) == TYPES_IN_SCALAR)
        return element;
    return arena_printf(&job->arena, "%s of %s", container, element);
}
