#include "core/check/inputs.h"

#include "core/interpreter/handler.h"
#include "core/ir/slice.h"
#include "core/ir/symbols.h"
#include "core/text/text.h"

#include <inttypes.h>

struct integer_range {
    int64_t min, max;
};

struct input_ranges {
    struct integer_range elements, scalars, sizes;
    bool has_equal_sizes;
};

/* Wide ranges tell values apart. Narrow ones are valid as indices, divisors and steps, and large sizes leave
 * room for static slices. */
static const struct input_ranges ranges_by_attempt[INPUT_ATTEMPT_COUNT] = {
    {{1, 99}, {0, 5}, {0, 6}, false},   {{1, 99}, {0, 3}, {4, 7}, false},  {{1, 99}, {1, 2}, {8, 12}, false},
    {{0, 3}, {0, 2}, {4, 8}, true},     {{1, 99}, {0, 1}, {16, 16}, true}, {{0, 1}, {1, 4}, {32, 32}, true},
    {{0, 1}, {0, 1}, {64, 64}, true},   {{1, 99}, {0, 0}, {1, 2}, true},   {{1, 1}, {1, 1}, {4, 4}, true},
    {{0, 0}, {0, 0}, {128, 128}, true},
};

enum choice { CHOICE_SIZE, CHOICE_RANK, CHOICE_SCALAR, CHOICE_ELEMENT, CHOICE_LAYOUT };

static uint64_t get_random_bits(const struct input *input, enum choice choice, uint64_t key)
{
    uint64_t stream =
        hash_word(hash_word(0, input->seed), map_make_key(choice, input->ranges - ranges_by_attempt));
    return hash_word(hash_word(stream, key), 0);
}

static int64_t select_in_range(struct integer_range range, uint64_t random_bits)
{
    return range.min + (int64_t)(random_bits % (uint64_t)(range.max - range.min + 1));
}

static int64_t choose_size(const struct input *input, const struct size_class *size_class,
                           const struct map *fixed_sizes)
{
    const int64_t *fixed_size = size_class ? map_get(fixed_sizes, size_class->id) : nullptr;
    if (fixed_size)
        return *fixed_size;
    if (size_class && size_class->size >= 0 &&
        (!input->ranges->has_equal_sizes || input->ranges->sizes.min % 32))
        return size_class->size;
    uint64_t key = input->ranges->has_equal_sizes || !size_class ? 0 : size_class->id;
    int64_t size = select_in_range(input->ranges->sizes, get_random_bits(input, CHOICE_SIZE, key));
    return size || input->seed % 4 == 3 ? size : 3; /* an empty array tests little, so it is rare */
}

struct input input_generate(struct size_classes *classes, const struct op *function,
                            const struct check_options *options, uint64_t seed, uint32_t attempt)
{
    struct arena *arena = &classes->job->lists;
    const struct block *entry = op_get_body(function);
    struct input input = {seed, &ranges_by_attempt[attempt],
                          ARENA_ARRAY(arena, struct argument_input, entry->argument_count),
                          entry->argument_count};
    struct map fixed_sizes = {};
    uint32_t dynamic_count = 0, bool_count = 0;
    for (uint32_t i = 0; i < entry->argument_count; i++) {
        const struct type *type = entry->arguments[i]->type;
        struct argument_input *argument = &input.arguments[i];
        argument->rank = type->unranked ? 1 + get_random_bits(&input, CHOICE_RANK, 0) % 3 : type->rank;
        argument->sizes = ARENA_ARRAY(arena, int64_t, argument->rank);
        for (uint32_t j = 0; j < argument->rank; j++) {
            const struct size_class *size_class =
                type->unranked ? nullptr : size_classes_find(classes, entry->arguments[i], j);
            if (size_class && type->shape[j] != DYNAMIC) {
                argument->sizes[j] = type->shape[j];
            } else if (options->size_count) {
                dynamic_count += dynamic_count < options->size_count;
                argument->sizes[j] = options->sizes[dynamic_count - 1];
                if (size_class)
                    map_put(arena, &fixed_sizes, size_class->id, &argument->sizes[j]);
            } else {
                argument->sizes[j] = choose_size(&input, size_class, &fixed_sizes);
            }
        }
    }
    for (uint32_t i = 0; i < entry->argument_count; i++) {
        const struct type *type = entry->arguments[i]->type;
        if (type->kind != TYPE_INTEGER && type->kind != TYPE_INDEX)
            continue;
        const struct size_class *size_class = size_classes_find(classes, entry->arguments[i], 0);
        uint64_t random_bits = get_random_bits(&input, CHOICE_SCALAR, i);
        if (type->width ==
            1) /* eight consecutive seeds give every combination of the first three conditions */
            input.arguments[i].integer = (int64_t)((bool_count < 3 ? seed >> bool_count++ : random_bits) & 1);
        else if (size_class->has_dimension && attempt % 2 == 0)
            input.arguments[i].integer = choose_size(&input, size_class, &fixed_sizes);
        else
            input.arguments[i].integer = size_class->size != DYNAMIC
                                             ? size_class->size
                                             : select_in_range(input.ranges->scalars, random_bits);
    }
    return input;
}

static struct scalar generate_scalar(struct interpreter *interpreter, const struct input *input,
                                     const struct type *type, uint64_t key)
{
    uint64_t random_bits = get_random_bits(input, CHOICE_ELEMENT, key);
    switch (type->kind) {
    case TYPE_INTEGER:
    case TYPE_INDEX:
        return scalar_from_integer(type, select_in_range(input->ranges->elements, random_bits));
    case TYPE_FLOAT: /* every other input is positive, so that roots and logarithms are not all NaN */
        return scalar_from_double(
            type,
            (double)select_in_range((struct integer_range){input->seed % 2 ? -1024 : 1, 1024}, random_bits) /
                1024);
    case TYPE_COMPLEX:
        return (struct scalar){.bits = generate_scalar(interpreter, input, type->element, key).bits,
                               .high = generate_scalar(interpreter, input, type->element, random_bits).bits};
    default:
        interpreter_raise_unsupported(interpreter, "cannot generate an input of type '%s'",
                                      type_to_text(interpreter->job, type));
    }
}

static void generate_elements(struct interpreter *interpreter, const struct input *input,
                              const struct shaped *target, uint64_t key)
{
    int64_t count = shaped_get_element_count(target);
    int64_t *indices = ARENA_ARRAY(&interpreter->job->scratch, int64_t, target->rank);
    const struct type *element = target->element;
    for (int64_t i = 0; i < count; i++, advance_indices(indices, target->sizes, target->rank)) {
        interpreter_count_steps(interpreter, 1);
        uint64_t element_key = hash_word(key, (uint64_t)i);
        struct runtime_value value = {};
        if (element->kind == TYPE_VECTOR) {
            value.shaped =
                shaped_create(interpreter, STORAGE_VALUE, element->element, element->rank, element->shape);
            generate_elements(interpreter, input, value.shaped, element_key);
        } else {
            value.scalar = generate_scalar(interpreter, input, element, element_key);
        }
        shaped_store_value(interpreter, target, shaped_locate(interpreter, target, indices), value);
        shaped_release(interpreter, value.shaped);
    }
}

/* Replaces the DYNAMIC entries of `layout`: by a row-major layout, one with gaps, or a column-major one. */
static void choose_layout(const struct input *input, uint32_t index, uint32_t rank, const int64_t *sizes,
                          struct strided_layout *layout)
{
    uint64_t random_bits = get_random_bits(input, CHOICE_LAYOUT, index);
    bool is_dense = input->seed % 4 == 0, is_column_major = !is_dense && random_bits % 4 == 0;
    for (uint32_t i = 0; i < rank; i++)
        is_column_major &= layout->strides[i] == DYNAMIC;
    if (layout->offset == DYNAMIC)
        layout->offset = is_dense ? 0 : (int64_t)(random_bits >> 8 & 7);
    int64_t extent = 1;
    for (uint32_t i = 0; i < rank; i++) {
        uint32_t dimension = is_column_major ? i : rank - 1 - i;
        if (layout->strides[dimension] == DYNAMIC)
            layout->strides[dimension] =
                dynamic_add(extent, is_dense ? 0 : (int64_t)(random_bits >> (16 + i % 32) & 1));
        int64_t dimension_extent = dynamic_mul(layout->strides[dimension], sizes[dimension]);
        extent = dimension_extent > extent || dimension_extent == DYNAMIC ? dimension_extent : extent;
    }
}

struct shaped *input_create_buffer(struct interpreter *interpreter, const struct input *input, uint32_t index,
                                   const struct type *type, uint32_t rank, const int64_t *sizes)
{
    if (!type->layout)
        return shaped_create(interpreter, STORAGE_BORROWED, type->element, rank, sizes);
    struct strided_layout layout;
    bool is_supported = memref_get_strided_layout(interpreter->job, type, &layout);
    int64_t length = 0;
    if (is_supported) {
        choose_layout(input, index, rank, sizes, &layout);
        length = dynamic_add(layout.offset, 1);
        for (uint32_t i = 0; i < rank; i++) {
            is_supported &= layout.strides[i] > 0 && layout.offset >= 0;
            length = dynamic_add(length, dynamic_mul(layout.strides[i], sizes[i] ? sizes[i] - 1 : 0));
        }
    }
    if (!is_supported || length == DYNAMIC)
        interpreter_raise_unsupported(interpreter, "cannot generate an input with the layout of '%s'",
                                      type_to_text(interpreter->job, type));
    struct shaped *allocation = shaped_create(interpreter, STORAGE_BORROWED, type->element, 1, &length);
    struct shaped *view = shaped_create_view(interpreter, allocation, rank);
    shaped_release(interpreter, allocation);
    view->offset = layout.offset;
    for (uint32_t i = 0; i < rank; i++) {
        view->sizes[i] = sizes[i];
        view->strides[i] = layout.strides[i];
    }
    return view;
}

struct runtime_value input_create_argument(struct interpreter *interpreter, const struct input *input,
                                           uint32_t index, const struct type *type)
{
    const struct argument_input *argument = &input->arguments[index];
    uint64_t key = hash_word(0, index);
    if (type->kind == TYPE_INTEGER || type->kind == TYPE_INDEX)
        return (struct runtime_value){.scalar = scalar_from_integer(type, argument->integer)};
    if (!type_is_shaped(type))
        return (struct runtime_value){.scalar = generate_scalar(interpreter, input, type, key)};
    struct shaped *shaped =
        type_is_memref(type)
            ? input_create_buffer(interpreter, input, index, type, argument->rank, argument->sizes)
            : shaped_create(interpreter, STORAGE_VALUE, type->element, argument->rank, argument->sizes);
    if (!shaped->storage->is_abstract)
        generate_elements(interpreter, input, shaped, key);
    shaped->storage->last_write = nullptr;
    return (struct runtime_value){.shaped = shaped};
}

const char *sizes_to_text(struct job *job, const int64_t *sizes, uint32_t rank)
{
    const char *text = rank ? "" : "a scalar";
    for (uint32_t i = 0; i < rank; i++)
        text = arena_printf(&job->arena, "%s%s%" PRId64, text, i ? "x" : "", sizes[i]);
    return text;
}

const char *input_to_text(struct job *job, const struct input *input, const struct op *function)
{
    constexpr size_t MAX_LENGTH = 400;
    const char *text = "";
    for (uint32_t i = 0; i < input->argument_count && strlen(text) < MAX_LENGTH; i++) {
        const struct type *type = function_get_type(function)->inputs[i];
        const struct argument_input *argument = &input->arguments[i];
        if (type->kind == TYPE_INTEGER || type->kind == TYPE_INDEX)
            text = arena_printf(&job->arena, "%s, argument #%u = %" PRId64, text, i, argument->integer);
        else if (type_is_shaped(type) && !type_has_static_shape(type))
            text = arena_printf(&job->arena, "%s, argument #%u is %s", text, i,
                                sizes_to_text(job, argument->sizes, argument->rank));
    }
    return arena_printf(&job->arena, "seed %" PRIu64 "%s", input->seed, text);
}
