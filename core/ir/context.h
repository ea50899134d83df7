/* The context holds the op definitions. It is built once, and threads share it without locks. */
#ifndef BUFD_IR_CONTEXT_H
#define BUFD_IR_CONTEXT_H

#include "core/support/map.h"

#include <stdatomic.h>

struct job;
struct op_def;
struct enum_def;
struct type;

struct dialect {
    const char *name;
    /* A null-terminated list of null-terminated lists, so that several files can define a dialect's ops. */
    const struct op_def *const *const *ops;
    /* The enumerations that are attributes of their own, such as #arith.fastmath. May be null. */
    const struct enum_def *const *enums;
    /* `ops` lists only some of its ops. The others pass through as unregistered ops, and an op model may
     * replace a listed one. */
    bool is_partial;
};

struct op_entry {
    const struct op_def *def;
    bool is_overridable; /* by an op model; see `dialect.is_partial` */
    /* The compiled `def->assembly_format`, set once on first use. The context releases it with free(). */
    _Atomic(void *) format;
};

struct context {
    const struct dialect *const *dialects;
    const char *(*type_text)(struct job *job, const struct type *type); /* for the verifier's messages */
    struct budget budget;
    struct arena arena;
    struct op_entry *entries;
    uint32_t entry_count;
    struct set by_name;
    struct map by_def;
};

/* `dialects` is null-terminated. Aborts if allocation fails. */
struct context *context_create(const struct dialect *const *dialects);
void context_destroy(struct context *context);

/* These return null for what is not built in. */
struct op_entry *context_find_op(const struct context *context, struct str name);
struct op_entry *context_get_op_entry(const struct context *context, const struct op_def *def);
/* Returns null for a partial dialect too. */
const struct dialect *context_find_dialect(const struct context *context, struct str name);

/* A built-in op or one of the job's op models, or null. */
const struct op_def *job_find_op(struct job *job, struct str name);
/* For an op that the user names in an option or a model. Any other name gets a definition with
 * OP_UNREGISTERED, and so does an op of a partial dialect, since the user chooses its operands. */
const struct op_def *job_get_op_def(struct job *job, struct str name);

#endif
