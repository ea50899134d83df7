/* Changes the signature of a function, together with its returns and its calls. */
#ifndef BUFD_PASSES_UTILS_SIGNATURE_H
#define BUFD_PASSES_UTILS_SIGNATURE_H

#include "core/analysis/calls/call_graph.h"
#include "core/ir/signature_changes.h"

/* `list` is "arg_attrs" or "res_attrs" of the function or call `op`. Returns `count` dictionaries in the
 * scratch arena, with null for an argument or result that has none. */
attr_vec signature_get_attrs(struct job *job, const struct op *op, const char *list, uint32_t count);
void signature_set_attrs(struct job *job, struct op *op, const char *list, attr_vec dictionaries);

/* Calls `change` on each function that has a body and is referenced only by calls, callees first. Stops and
 * returns false when `change` returns false. Releases scratch memory after each function. */
[[nodiscard]] bool change_signatures(struct job *job, struct op *root, bool includes_public,
                                     bool (*change)(struct job *job, const struct call_node *node,
                                                    const void *options),
                                     const void *options);

/* Erases each result i for which `changes[i]` names an argument. These results must be unused at every call.
 */
void signature_drop_results(struct job *job, const struct call_node *node,
                            const struct result_change *changes);

/* Inserts a private copy of `function` after it, under a new name. */
struct op *function_clone_private(struct job *job, struct op *function);

#endif
