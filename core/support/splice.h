/* Scatter-gather output: a buffer, and borrowed byte ranges that belong at offsets in it. */
#ifndef BUFD_SUPPORT_SPLICE_H
#define BUFD_SUPPORT_SPLICE_H

#include "core/support/vec.h"

struct splice {
    size_t offset; /* of the buffer's first byte after `bytes`; ascending in a list */
    struct str bytes;
};

typedef VEC(struct splice) splice_vec;

#endif
