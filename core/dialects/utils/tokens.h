/* The custom syntax of an asynchronous op omits the type of its tokens, so the verifier must fix it. */
#ifndef BUFD_DIALECTS_UTILS_TOKENS_H
#define BUFD_DIALECTS_UTILS_TOKENS_H

#include "core/ir/ir.h"

/* Whether the first operand group of `op`, and `result` unless it is null, have the dialect type `type_text`.
 */
[[nodiscard]] bool verify_token_types(struct job *job, const struct op *op, const struct value *result,
                                      const char *type_text);

#endif
