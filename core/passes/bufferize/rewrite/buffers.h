/* Allocates, copies and converts buffers with the ops in `bufferizer->settings`, at the bufferizer's
 * insertion point. */
#ifndef BUFD_PASSES_BUFFERIZE_REWRITE_BUFFERS_H
#define BUFD_PASSES_BUFFERIZE_REWRITE_BUFFERS_H

#include "core/passes/bufferize/rewrite/bufferizer.h"

/* `type` is ranked and contiguous; `sizes` has one value for each of its dynamic dimensions. */
struct value *buffer_allocate(struct bufferizer *bufferizer, const struct type *type,
                              struct value *const *sizes, const struct cause *cause);
/* A buffer of any type, with the sizes of `source`. */
struct value *buffer_allocate_like(struct bufferizer *bufferizer, struct value *source,
                                   const struct type *type, const struct cause *cause);
void buffer_copy(struct bufferizer *bufferizer, struct value *source, struct value *target,
                 const struct cause *cause);
/* A new buffer of type `type` with the contents of `source`. */
struct value *buffer_duplicate(struct bufferizer *bufferizer, struct value *source, const struct type *type,
                               const struct cause *cause);
void buffer_free(struct bufferizer *bufferizer, struct value *buffer);

/* Converts `operand` of the op being rewritten to `type`: with a cast if that cannot fail, otherwise with a
 * copy. Returns false after reporting an error. */
[[nodiscard]] bool buffer_convert_operand(struct bufferizer *bufferizer, struct operand *operand,
                                          const struct type *type, bool needs_contents);

/* Replaces `op`, whose result has undefined contents, with an allocation. Its first `size_count` operands are
 * the dynamic sizes. */
bool bufferize_uninitialized(struct bufferizer *bufferizer, struct op *op, uint32_t size_count);

#endif
