/* Builds the run-time form of a registry; see core/analysis/buffers/containers.h. */
#ifndef BUFD_PASSES_DEALLOC_REGISTRY_CODE_H
#define BUFD_PASSES_DEALLOC_REGISTRY_CODE_H

#include "core/ir/builder.h"

/* The values of a registry, in the order in which a call passes them. */
enum registry_field {
    REGISTRY_IS_ENABLED, /* an i1; if it is false, no other field is accessed */
    REGISTRY_LOCK,       /* see build_lock_acquire() */
    REGISTRY_USED_COUNT, /* a memref<index>: at least the number of slots that are not empty */
    REGISTRY_SLOTS,      /* a memref of a memref<?x2xindex>: the address and the state of each slot */
    REGISTRY_BUFFERS,    /* a memref of an array with the buffer of each slot */
    REGISTRY_FIELD_COUNT,
};

struct registry_values {
    struct value *fields[REGISTRY_FIELD_COUNT];
};

const struct type *registry_get_field_type(struct job *job, enum registry_field field,
                                           const struct type *base_type);

/* Allocates the fields on the stack. An enabled registry is also initialized, as empty. */
struct registry_values build_registry(struct builder *builder, const struct type *base_type, bool is_enabled);
/* Neither has an effect if `buffer` is already in that state. */
void build_registry_add(struct builder *builder, const struct registry_values *registry,
                        struct value *buffer);
void build_registry_release(struct builder *builder, const struct registry_values *registry,
                            struct value *buffer);
/* Frees the registry, and each of its buffers whose address is not in `retained`. */
void build_registry_free(struct builder *builder, const struct registry_values *registry, value_vec retained);

#endif
