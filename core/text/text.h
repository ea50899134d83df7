/* The entry points of the parser and the printer of MLIR text. */
#ifndef BUFD_TEXT_TEXT_H
#define BUFD_TEXT_TEXT_H

#include "core/ir/ir.h"

/* Reads `job->source.text`, and wraps it in a module unless it is one. It does not verify. Null after an
 * error. */
[[nodiscard]] struct op *text_parse_module(struct job *job);
/* One type or attribute from a string that has a NUL after its end and outlives the job. Errors are reported
 * at `at`, and give null. A location is the attribute loc(...). */
[[nodiscard]] const struct type *text_parse_type(struct job *job, struct str text, position at);
[[nodiscard]] const struct attr *text_parse_attr(struct job *job, struct str text, position at);

/* Whether `def->assembly_format` is a valid format string. If not, reports an error at `at`. */
[[nodiscard]] bool text_check_syntax(struct job *job, const struct op_def *def, position at);

/* The sizes from which data is elided, as by mlir-opt's --mlir-elide flags. 0 elides nothing. */
struct elision {
    uint64_t elements;       /* of a constant that is not a splat */
    uint64_t resource_bytes; /* of the source text of a resource's value */
};

struct print_options {
    bool generic;
    bool debug_info;
    bool local_scope; /* no aliases and no resources */
    struct elision elision;
    /* If set, receives for each output line the `location.position` of the op that starts on it, or 0. */
    index_vec *line_positions;
};

void text_print_module(struct job *job, struct op *module, const struct print_options *options,
                       struct buffer *out);
/* Without aliases. */
void text_print_type(struct job *job, const struct type *type, struct buffer *out);
void text_print_attr(struct job *job, const struct attr *attr, struct buffer *out);
/* The same as strings in the job's arena, for messages. */
const char *type_to_text(struct job *job, const struct type *type);
const char *attr_to_text(struct job *job, const struct attr *attr);

/* The loc(...) of an op or a block argument. Without an explicit one, it is the position in the input. */
const struct attr *get_op_location_attr(struct job *job, const struct op *op);
const struct attr *get_argument_location_attr(struct job *job, const struct value *argument);

/* Whether `dialect` is an upstream MLIR dialect that bufd does not define in full. */
bool text_is_upstream_dialect(struct str dialect);

#endif
