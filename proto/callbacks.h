/* Lets a library user's callbacks choose the ops that allocate, free and copy. */
#ifndef BUFD_PROTO_CALLBACKS_H
#define BUFD_PROTO_CALLBACKS_H

#include "core/ir/ir.h"

struct bufd_callbacks;

/* Lowers each clone to an allocation and a copy, so that the callbacks and the report see both. */
[[nodiscard]] bool callbacks_prepare(struct job *job, struct op *module);
/* Modifies ops in place, so the report's pointers to them stay valid. Returns false after reporting an
 * error. */
[[nodiscard]] bool callbacks_apply(struct job *job, struct op *module,
                                   const struct bufd_callbacks *callbacks);

#endif
