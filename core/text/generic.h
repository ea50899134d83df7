/* The structure of an op's generic form, which MLIR text and the JSON encoding share. */
#ifndef BUFD_TEXT_GENERIC_H
#define BUFD_TEXT_GENERIC_H

#include "core/ir/ir.h"

/* Returns the definition for `name`, which may be a legacy name or an unregistered op. Returns null after
 * reporting an error at `at`. */
[[nodiscard]] const struct op_def *generic_find_op(struct job *job, struct str name, position at);

/* Maps a legacy op or attribute name to its name in MLIR 22. Returns any other `name` unchanged. */
struct str get_current_name(struct str name);
void report_unknown_op(struct job *job, struct str name, position at);

/* Creates the op. `spec->attrs` is the attribute dictionary, and `properties` is the attribute in <...>, or
 * null. The caller sets null operands and fills the regions, and then calls generic_finish_op(). Returns null
 * after reporting an error. */
[[nodiscard]] struct op *generic_create_op(struct job *job, struct location location,
                                           const struct op_spec *spec, const struct attr *properties);
/* Upgrades a parsed `op` to the form of MLIR 22, and removes attributes that have their default value. */
void generic_finish_op(struct job *job, struct op *op);

/* Both lists are sorted by name. */
struct generic_view {
    named_attr_vec properties; /* with defaults filled in */
    named_attr_vec attributes;
    const struct attr *opaque_properties; /* an unregistered op's, if they are not a dictionary */
};

/* Splits the attributes of `op` into lists in the scratch arena. It also adds the op's implicit parts. */
struct generic_view generic_get_view(struct job *job, struct op *op);

/* The value of an attribute's `default_text`, or null. */
const struct attr *attr_def_get_default(struct job *job, const struct attr_def *attr);

#endif
