/* The values of attributes, and of globals. */
#include "core/interpreter/heap.h"
#include "core/interpreter/structural.h"
#include "core/ir/dense.h"
#include "core/ir/symbols.h"
#include "core/support/hex.h"
#include "core/text/resources.h"
#include "core/text/text.h"

/* A blob's text starts with a quote, "0x" and its alignment. */
constexpr size_t BLOB_PREFIX_LENGTH = 11;

static struct scalar scalar_from_number(struct interpreter *interpreter, const struct attr *number)
{
    if ((number->kind != ATTR_INTEGER && number->kind != ATTR_FLOAT) || number->type->width > 128)
        interpreter_raise_unsupported(interpreter,
                                      "the constant is %.100s, expected a number of at most 128 bits",
                                      attr_to_text(interpreter->job, number));
    uint32_t width = number->type->width;
    if (width <= 64)
        return (struct scalar){.bits = truncate_bits((uint64_t)number->integer, width)};
    uint64_t words[2] = {};
    memcpy(words, number->text.data, number->text.length < sizeof words ? number->text.length : sizeof words);
    return (struct scalar){.bits = words[0], .high = truncate_bits(words[1], width - 64)};
}

/* `attr` is a number, or lists one number or the two parts of a complex number. */
static struct scalar scalar_from_attr(struct interpreter *interpreter, const struct attr *attr)
{
    if ((attr->kind != ATTR_ARRAY && attr->kind != ATTR_DENSE) || !attr->count)
        return scalar_from_number(interpreter, attr);
    struct scalar scalar = scalar_from_number(interpreter, attr->items[0]);
    if (attr->count == 2)
        scalar.high = scalar_from_number(interpreter, attr->items[1]).bits;
    return scalar;
}

static void read_dense(struct interpreter *interpreter, const struct attr *dense, const struct shaped *target)
{
    struct storage *storage = target->storage;
    if (dense->integer != DENSE_STRINGS && dense_get_element_size(target->element) == target->element_size) {
        dense_read_bytes(dense, 0, (size_t)storage->size, storage->bytes);
        memset(storage->flags, 0, (size_t)storage->size);
        return;
    }
    for (int64_t i = 0, count = shaped_get_element_count(target); i < count; i++) {
        interpreter_count_steps(interpreter, 1);
        shaped_store_at(interpreter, target, i,
                        scalar_from_attr(interpreter, dense_get_element(interpreter->job, dense, i)));
    }
}

static void read_sparse(struct interpreter *interpreter, const struct attr *sparse,
                        const struct shaped *target)
{
    shaped_fill(interpreter, target, (struct scalar){});
    if (sparse->count != 2 || !sparse->items[0] || !sparse->items[1])
        return;
    int64_t *indices = ARENA_ARRAY(&interpreter->job->scratch, int64_t, target->rank);
    for (int64_t i = 0, count = type_get_element_count(sparse->items[1]->type); i < count; i++) {
        interpreter_count_steps(interpreter, 1);
        for (uint32_t dim = 0; dim < target->rank; dim++)
            indices[dim] = dense_get_integer(sparse->items[0], i * target->rank + dim);
        shaped_store(interpreter, target, indices,
                     scalar_from_attr(interpreter, dense_get_element(interpreter->job, sparse->items[1], i)));
    }
}

static const struct resource *find_blob(struct interpreter *interpreter, struct str key)
{
    if (!interpreter->resources.entries.by_hash.count) {
        resource_vec entries = resources_list(interpreter->job);
        for (uint32_t i = 0; i < entries.count; i++)
            if (resource_is_blob(&entries.items[i]))
                *str_map_get_or_insert(interpreter->arena, &interpreter->resources, entries.items[i].key) =
                    &entries.items[i];
    }
    return str_map_get(&interpreter->resources, key);
}

/* Models are often saved without their weights. Such a resource gets small values that depend only on its
 * key. */
static void generate_resource(struct interpreter *interpreter, struct str key, const struct shaped *target)
{
    const struct type *type = target->element;
    uint64_t seed = hash_bytes(0, key.data, key.length);
    int64_t count = shaped_get_element_count(target);
    interpreter_count_steps(interpreter, (uint64_t)count);
    for (int64_t i = 0; i < count; i++) {
        uint64_t random = hash_word(seed, (uint64_t)i) >> 32;
        struct scalar element = type->kind == TYPE_FLOAT
                                    ? scalar_from_double(type, (double)(random % 64 + 1) / 1024)
                                    : (struct scalar){.bits = random & 1};
        shaped_store_at(interpreter, target, i, element);
    }
}

static void read_resource(struct interpreter *interpreter, struct str key, const struct shaped *target)
{
    const struct resource *blob = find_blob(interpreter, key);
    if (!blob) {
        generate_resource(interpreter, key, target);
        return;
    }
    size_t size = (size_t)target->storage->size;
    if (blob->value.length != BLOB_PREFIX_LENGTH + 2 * size + 1)
        interpreter_raise_unsupported(
            interpreter, "the resource '%.*s' does not have the %zu bytes of its type", STR_ARG(key), size);
    hex_decode(blob->value.data + BLOB_PREFIX_LENGTH, size, target->storage->bytes);
    memset(target->storage->flags, 0, size);
}

/* `target` is row-major and fills its storage. */
static void initialize_elements(struct interpreter *interpreter, const struct attr *attr,
                                const struct shaped *target)
{
    if (!shaped_get_element_count(target))
        return;
    if (!attr->type || (attr->kind != ATTR_DENSE && attr->kind != ATTR_SPARSE && attr->kind != ATTR_RESOURCE))
        interpreter_raise_unsupported(
            interpreter, "the constant is %.100s, expected a dense, sparse or resource attribute",
            attr_to_text(interpreter->job, attr));
    if (type_get_element_count(attr->type) != shaped_get_element_count(target) ||
        attr->type->element != target->element)
        interpreter_raise_unsupported(interpreter, "the constant's type '%s' is not that of its value",
                                      type_to_text(interpreter->job, attr->type));
    if (attr->kind == ATTR_DENSE && attr->integer == DENSE_SPLAT)
        shaped_fill(interpreter, target, scalar_from_attr(interpreter, attr));
    else if (target->storage->is_abstract) {
        if (interpreter->hooks.initialize)
            interpreter->hooks.initialize(interpreter, target, attr);
    } else if (attr->kind == ATTR_DENSE)
        read_dense(interpreter, attr, target);
    else if (attr->kind == ATTR_SPARSE)
        read_sparse(interpreter, attr, target);
    else
        read_resource(interpreter, attr->text, target);
}

static void require_static_shape(struct interpreter *interpreter, const struct type *type)
{
    if (!type_has_static_shape(type) || type->scalable)
        interpreter_raise_unsupported(interpreter, "the type '%s' has no static shape",
                                      type_to_text(interpreter->job, type));
}

struct runtime_value runtime_value_from_attr(struct interpreter *interpreter, const struct attr *attr,
                                             const struct type *type)
{
    if (!type_is_shaped(type))
        return (struct runtime_value){.scalar = scalar_from_attr(interpreter, attr)};
    if (attr->type && type_is_shaped(attr->type))
        type = attr->type;
    require_static_shape(interpreter, type);
    struct shaped *shaped = shaped_create(interpreter, STORAGE_VALUE, type->element, type->rank, type->shape);
    initialize_elements(interpreter, attr, shaped);
    return (struct runtime_value){.shaped = shaped};
}

static struct shaped *create_global_buffer(struct interpreter *interpreter, const struct op *global,
                                           const struct type *type)
{
    require_static_shape(interpreter, type);
    struct shaped *buffer = heap_allocate_memref(interpreter, STORAGE_GLOBAL, type, type->shape);
    shaped_apply_alignment(interpreter, global, buffer);
    const struct attr *initial = op_get_attr(global, "initial_value");
    if (!initial)
        interpreter_raise_unsupported(interpreter, "the global '%.*s' is defined outside the module",
                                      STR_ARG(symbol_get_name(global)));
    if (initial->kind != ATTR_UNIT && type->layout) {
        struct shaped *elements = runtime_value_from_attr(interpreter, initial, type).shaped;
        shaped_copy(interpreter, elements, buffer);
        shaped_release(interpreter, elements);
    } else if (initial->kind != ATTR_UNIT) {
        initialize_elements(interpreter, initial, buffer);
    }
    buffer->storage->is_constant = op_get_attr(global, "constant");
    buffer->storage->last_write = nullptr;
    return buffer;
}

static struct runtime_value create_global(struct interpreter *interpreter, const struct op *global)
{
    const struct attr *type_attr = op_get_attr(global, "type");
    if (!type_attr || type_attr->kind != ATTR_TYPE)
        interpreter_raise_unsupported(interpreter, "'%s' is not a global", global->def->name);
    const struct type *type = type_attr->type;
    if (strcmp(global->def->name, "memref.global") == 0)
        return (struct runtime_value){.shaped = create_global_buffer(interpreter, global, type)};
    const struct attr *initial = op_get_attr(global, "value");
    if (initial)
        return runtime_value_from_attr(interpreter, initial, type);
    struct runtime_value value = {.scalar.flags = SCALAR_UNINITIALIZED};
    if (type_is_tensor(type) && type_has_static_shape(type))
        value.shaped = shaped_create(interpreter, STORAGE_VALUE, type->element, type->rank, type->shape);
    return value;
}

struct runtime_value *interpreter_get_global(struct interpreter *interpreter, const struct op *global)
{
    void **cache = interpreter_get_op_cache(interpreter, global);
    if (*cache)
        return *cache;
    /* The initialization precedes the program, so it is no access of the current task. */
    const struct op *user = interpreter->current_op;
    struct race_detector *races = interpreter->races;
    interpreter->current_op = global;
    interpreter->races = nullptr;
    struct runtime_value value = create_global(interpreter, global);
    interpreter->races = races;
    interpreter->current_op = user;
    VEC_PUSH(interpreter->arena, &interpreter->globals, global);
    return *cache = arena_copy(interpreter->arena, &value, sizeof value);
}
