/* The constants of the bytecode format. */
#ifndef BUFD_BYTECODE_ENCODING_H
#define BUFD_BYTECODE_ENCODING_H

#include "core/bytecode/bytecode.h"

/* The first version that has each feature. */
enum {
    VERSION_DIALECT_VERSIONS = 1,
    VERSION_REGION_SECTIONS = 2,
    VERSION_USE_LIST_ORDERS = 3,
    VERSION_OPTIONAL_ARGUMENT_LOCATIONS = 4,
    VERSION_OP_NAME_COUNT = 4,
    VERSION_PROPERTIES = 5,
    VERSION_NATIVE_SEGMENT_SIZES = 6,
};

enum section_id {
    SECTION_STRINGS,
    SECTION_DIALECTS,
    SECTION_ENTRIES, /* the attributes, then the types */
    SECTION_ENTRY_SIZES,
    SECTION_IR,
    SECTION_RESOURCES,
    SECTION_RESOURCE_SIZES,
    SECTION_DIALECT_VERSION,
    SECTION_PROPERTIES,
    SECTION_COUNT
};

constexpr uint8_t SECTION_ALIGNED_FLAG = 0x80;
constexpr uint8_t PADDING_BYTE = 0xCB;

/* The optional parts of an op. */
enum op_mask {
    MASK_ATTRS = 1 << 0,
    MASK_RESULTS = 1 << 1,
    MASK_OPERANDS = 1 << 2,
    MASK_SUCCESSORS = 1 << 3,
    MASK_REGIONS = 1 << 4,
    MASK_USE_LIST_ORDERS = 1 << 5,
    MASK_PROPERTIES = 1 << 6,
};

enum resource_code { RESOURCE_CODE_BLOB, RESOURCE_CODE_BOOL, RESOURCE_CODE_STRING };

/* The builtin dialect's attributes and types. Those without a code are stored as text. */
enum attr_code {
    ATTR_CODE_ARRAY,
    ATTR_CODE_DICTIONARY,
    ATTR_CODE_STRING,
    ATTR_CODE_TYPED_STRING,
    ATTR_CODE_FLAT_SYMBOL,
    ATTR_CODE_SYMBOL,
    ATTR_CODE_TYPE,
    ATTR_CODE_UNIT,
    ATTR_CODE_INTEGER,
    ATTR_CODE_FLOAT,
    ATTR_CODE_CALL_SITE_LOCATION,
    ATTR_CODE_FILE_LOCATION,
    ATTR_CODE_FUSED_LOCATION,
    ATTR_CODE_FUSED_LOCATION_WITH_METADATA,
    ATTR_CODE_NAME_LOCATION,
    ATTR_CODE_UNKNOWN_LOCATION,
    ATTR_CODE_RESOURCE,
    ATTR_CODE_DENSE_ARRAY,
    ATTR_CODE_DENSE_NUMBERS,
    ATTR_CODE_DENSE_STRINGS,
    ATTR_CODE_SPARSE,
    ATTR_CODE_DISTINCT,
    ATTR_CODE_FILE_RANGE_LOCATION,
    ATTR_CODE_COUNT
};

enum type_code {
    TYPE_CODE_INTEGER,
    TYPE_CODE_INDEX,
    TYPE_CODE_FUNCTION,
    TYPE_CODE_FIRST_FLOAT, /* one code for each of `encoded_float_kinds` */
    TYPE_CODE_COMPLEX = 9,
    TYPE_CODE_MEMREF,
    TYPE_CODE_MEMREF_WITH_SPACE,
    TYPE_CODE_NONE,
    TYPE_CODE_TENSOR,
    TYPE_CODE_TENSOR_WITH_ENCODING,
    TYPE_CODE_TUPLE,
    TYPE_CODE_UNRANKED_MEMREF,
    TYPE_CODE_UNRANKED_MEMREF_WITH_SPACE,
    TYPE_CODE_UNRANKED_TENSOR,
    TYPE_CODE_VECTOR,
    TYPE_CODE_SCALABLE_VECTOR,
    TYPE_CODE_COUNT
};

constexpr enum float_kind encoded_float_kinds[] = {FLOAT_BF16, FLOAT_F16, FLOAT_F32,
                                                   FLOAT_F64,  FLOAT_F80, FLOAT_F128};

/* Dense elements of this type take one bit each, and a splat of them is the byte 0x00 or 0xFF. */
static inline bool is_bit_packed(const struct type *element)
{
    return element->kind == TYPE_INTEGER && element->width == 1;
}

#endif
