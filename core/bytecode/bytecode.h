/* The entry points of the reader and the writer of MLIR bytecode. */
#ifndef BUFD_BYTECODE_BYTECODE_H
#define BUFD_BYTECODE_BYTECODE_H

#include "core/ir/ir.h"
#include "core/support/bytecode_magic.h"
#include "core/support/splice.h"

constexpr uint32_t BYTECODE_CURRENT_VERSION = 6;

/* Reads `job->source.text`, and wraps its ops in a module unless they are one. It does not verify. Constants
 * and resources refer to the input. Returns null after an error. Its code is "bytecode-dialect" if the input
 * uses an encoding that only a dialect's own implementation can decode, and otherwise usually "bad-bytecode".
 */
[[nodiscard]] struct op *bytecode_read_module(struct job *job);

/* Appends `module`, which must be valid, to the empty buffer `out`. Unless `splices` is null, large ranges of
 * `job->source.text` are not copied to `out`, and are listed in `splices` instead, in the job's arena.
 * Returns false after reporting that `version` cannot represent the module. */
[[nodiscard]] bool bytecode_write_module(struct job *job, struct op *module, uint32_t version,
                                         struct buffer *out, splice_vec *splices);

#endif
