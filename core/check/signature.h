/* Maps the signature of a source function to that of its bufferized form. Every calling convention that the
 * check understands is described here. */
#ifndef BUFD_CHECK_SIGNATURE_H
#define BUFD_CHECK_SIGNATURE_H

#include "core/ir/ir.h"

/* Where the output function delivers one result of the source function. */
struct result_binding {
    bool is_returned; /* otherwise it is in an argument: an out-parameter, or one that the source has too */
    uint32_t index;   /* among the output function's results or arguments */
};

/* The output's arguments are those of the source, then the out-parameters, then the workspace if it has one.
 */
struct signature_map {
    const struct op *source_function, *output_function;
    const struct type *source_type, *output_type;
    uint32_t out_parameter_count;
    /* Returns the bytes of the workspace; null if there is no workspace. Its arguments are either the first
     * ones of the output function, or the dynamic sizes of the source's arguments. */
    const struct op *workspace_size_function;
    /* For each source result, the most likely binding. Types alone may allow others. */
    struct result_binding *bindings;
};

/* Returns false if `output_function` has none of the known conventions. */
[[nodiscard]] bool signature_map_create(struct job *job, const struct op *source_function,
                                        const struct op *output_function, struct signature_map *map);

typedef bool binding_predicate(void *data, uint32_t source_result, struct result_binding binding);

/* Searches for bindings that the types allow and that all satisfy `accepts`, which may be null. The result is
 * in `job->lists`, or null if there are none. */
struct result_binding *signature_map_find_bindings(struct job *job, const struct signature_map *map,
                                                   binding_predicate *accepts, void *data);

/* Whether the output function must leave the contents of this tensor argument unchanged. */
bool signature_is_read_only_argument(const struct op *source_function, uint32_t index);

#endif
