/* Infers which dimensions and integer arguments of a function must be equal, so that random inputs are likely
 * to be valid. It is a heuristic: execution decides whether the source program is defined on an input. */
#ifndef BUFD_CHECK_SIZE_CLASSES_H
#define BUFD_CHECK_SIZE_CLASSES_H

#include "core/ir/ir.h"

struct size_class {
    struct size_class *parent; /* null in the representative */
    int64_t size;              /* DYNAMIC unless a member is static */
    uint32_t id;
    bool has_dimension; /* otherwise its members are only integer values */
};

/* Allocates in `job->lists`. */
struct size_classes {
    struct job *job;
    struct map members;
};

void size_classes_infer(struct size_classes *classes, struct job *job, const struct op *module);
/* The representative for a dimension of a ranked `value`, or for an integer `value` itself with `dimension`
 * 0. */
struct size_class *size_classes_find(struct size_classes *classes, const struct value *value,
                                     uint32_t dimension);

#endif
