/* The order and the encoding of the properties of MLIR's ops. Bytecode stores only their values. */
#ifndef BUFD_BYTECODE_PROPERTY_LAYOUTS_H
#define BUFD_BYTECODE_PROPERTY_LAYOUTS_H

#include "core/ir/job.h"

/* Each value is the suffix of a property's name in property_layouts.inc. */
enum property_encoding {
    PROPERTY_REQUIRED = '!', /* an attribute */
    PROPERTY_OPTIONAL = '?',
    PROPERTY_SEGMENTS = '#', /* an array<i32>; `segment_count` follows the suffix */
    PROPERTY_FLAG = '+',     /* a byte, which stands for the presence of a unit attribute */
    PROPERTY_I32 = '=',      /* a varint, which stands for an i32 attribute */
};

constexpr uint32_t MAX_SEGMENT_COUNT = 64;

struct property {
    struct str name;
    enum property_encoding encoding;
    uint32_t segment_count;
};

typedef VEC(struct property) property_vec;

/* Returns the properties of `op_name` in the order of `version`, in the job's arena. The list is empty if the
 * op has no properties or is unknown. */
property_vec find_property_layout(struct job *job, const char *op_name, uint32_t version);

#endif
