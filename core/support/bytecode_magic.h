/* Recognizes MLIR bytecode. Clients need this without the reader. */
#ifndef BUFD_SUPPORT_BYTECODE_MAGIC_H
#define BUFD_SUPPORT_BYTECODE_MAGIC_H

#include "core/support/str.h"

#define BYTECODE_MAGIC "ML\xefR"
#define BYTECODE_MAGIC_BASE64 "TUzvU"

static inline bool has_bytecode_magic(struct str bytes)
{
    return str_starts_with(bytes, BYTECODE_MAGIC);
}

#endif
