/* The sizes and alignments that types have after MLIR's lowering to LLVM, on a 64-bit target. */
#ifndef BUFD_IR_DATA_LAYOUT_H
#define BUFD_IR_DATA_LAYOUT_H

#include "core/ir/type.h"

/* In bytes. Both are DYNAMIC for a scalable vector, or for a type whose lowering is unknown. */
struct element_layout {
    int64_t size; /* the stride between adjacent array elements, padding included */
    int64_t alignment;
};

/* The layout of `element` when it is stored in a memref. A memref element is stored as its descriptor. */
struct element_layout data_layout_get_element(const struct type *element);
/* The bytes of all elements of a memref or tensor type; DYNAMIC if that is not static, or overflows. */
int64_t data_layout_get_buffer_size(const struct type *shaped);

#endif
