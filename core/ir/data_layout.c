#include "core/ir/data_layout.h"

#include <stdckdint.h>

constexpr int64_t POINTER_BYTES = 8;
constexpr int64_t MAX_SCALAR_ALIGNMENT = 16;

static const struct element_layout UNKNOWN_LAYOUT = {DYNAMIC, DYNAMIC};

static int64_t multiply_sizes(int64_t a, int64_t b)
{
    int64_t product;
    return a == DYNAMIC || b == DYNAMIC || ckd_mul(&product, a, b) ? DYNAMIC : product;
}

/* The least power of two of bytes that holds `bit_count` bits. */
static int64_t round_up_to_power_of_two_bytes(int64_t bit_count)
{
    int64_t bytes = 1;
    while (bytes <= (bit_count - 1) / 8)
        bytes *= 2;
    return bytes;
}

/* The width of an integer, index, float or LLVM pointer type; DYNAMIC for any other. */
static int64_t get_scalar_bit_width(const struct type *type)
{
    if (type->kind == TYPE_OPAQUE && str_equal_text(type->source_text, "!llvm.ptr"))
        return POINTER_BYTES * 8;
    return type->width ? type->width : DYNAMIC;
}

static struct element_layout get_scalar_layout(const struct type *type)
{
    int64_t bit_count = get_scalar_bit_width(type);
    if (bit_count == DYNAMIC)
        return UNKNOWN_LAYOUT;
    int64_t alignment = round_up_to_power_of_two_bytes(bit_count);
    if (alignment > MAX_SCALAR_ALIGNMENT)
        alignment = MAX_SCALAR_ALIGNMENT;
    return (struct element_layout){((bit_count - 1) / 8 / alignment + 1) * alignment, alignment};
}

static struct element_layout get_array_layout(struct element_layout element, int64_t count)
{
    int64_t size = multiply_sizes(element.size, count);
    return size == DYNAMIC ? UNKNOWN_LAYOUT : (struct element_layout){size, element.alignment};
}

/* The innermost dimension is an LLVM vector: its lanes are bit-packed, and it is padded and aligned to a
 * power of two. The outer dimensions are arrays of that vector. */
static struct element_layout get_vector_layout(const struct type *vector)
{
    int64_t lane_count = vector->rank ? vector->shape[vector->rank - 1] : 1;
    int64_t bit_count = multiply_sizes(lane_count, get_scalar_bit_width(vector->element));
    if (vector->scalable || bit_count == DYNAMIC)
        return UNKNOWN_LAYOUT;
    int64_t bytes = round_up_to_power_of_two_bytes(bit_count);
    struct element_layout layout = {bytes, bytes};
    for (uint32_t i = 0; i + 1 < vector->rank; i++)
        layout = get_array_layout(layout, vector->shape[i]);
    return layout;
}

/* Ranked: two pointers, an offset, and a size and a stride per dimension. Unranked: a rank and a pointer. */
static struct element_layout get_descriptor_layout(const struct type *memref)
{
    int64_t field_count = memref->unranked ? 2 : 3 + 2 * (int64_t)memref->rank;
    return (struct element_layout){field_count * POINTER_BYTES, POINTER_BYTES};
}

struct element_layout data_layout_get_element(const struct type *element)
{
    switch (element->kind) {
    case TYPE_COMPLEX:
        return get_array_layout(get_scalar_layout(element->element), 2);
    case TYPE_VECTOR:
        return get_vector_layout(element);
    case TYPE_MEMREF:
        return get_descriptor_layout(element);
    default:
        return get_scalar_layout(element);
    }
}

int64_t data_layout_get_buffer_size(const struct type *shaped)
{
    return multiply_sizes(data_layout_get_element(shaped->element).size, type_get_element_count(shaped));
}
