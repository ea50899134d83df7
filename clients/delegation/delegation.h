/* Runs a pipeline that mixes bufd's passes with those of an mlir-opt program. Only clients link this, so the
 * daemon never starts a program. */
#ifndef BUFD_CLIENTS_DELEGATION_DELEGATION_H
#define BUFD_CLIENTS_DELEGATION_DELEGATION_H

#include "proto/reply.h"

#define MLIR_OPT_FLAG "mlir-opt"
#define MLIR_OPT_VARIABLE "BUFD_MLIR_OPT"
#define REPLACEMENT_FLAG "replace-bufferization"
#define REPLACEMENT_VARIABLE "BUFD_REPLACE_BUFFERIZATION"
#define REPLACEMENT_ERROR_FORMAT                                                                             \
    "--" REPLACEMENT_FLAG " and " REPLACEMENT_VARIABLE " take default or compact, not '%s'"

#define PROGRAM_ERROR_FORMAT "cannot run '%s', which --" MLIR_OPT_FLAG " or " MLIR_OPT_VARIABLE " names: %s"

constexpr int MAX_PROGRAM_FLAG_COUNT = 64;

/* A null or empty string means that the setting is absent. */
struct delegation_settings {
    const char *program;     /* a path, or a name on the PATH */
    const char *replacement; /* the pipeline that replaces the bufferization and deallocation passes */
    /* The program's flags that are not passes, each as one argument. Ends at the first null. */
    const char *flags[MAX_PROGRAM_FLAG_COUNT + 1];
    bool has_op_models; /* in the native compiler, besides those of a request */
};

struct delegation_settings delegation_get_environment_settings(void);
bool delegation_has_program(const struct delegation_settings *settings);
bool delegation_has_replacement(const struct delegation_settings *settings);
bool delegation_is_replacement_valid(const struct delegation_settings *settings);
/* Returns false if `settings` already has MAX_PROGRAM_FLAG_COUNT flags. */
[[nodiscard]] bool delegation_add_flag(struct delegation_settings *settings, const char *flag);

/* Runs bufd's own passes, in process or on a daemon. `compile` always fills `reply`. */
struct native_compiler {
    void (*compile)(void *data, const struct request *request, struct reply *reply);
    void *data;
    const atomic_bool *cancel; /* may be null; setting it also kills a running program */
};

/* Always fills `reply`. Returns the wait status of the program if it failed, and otherwise 0. */
int delegation_compile(const struct delegation_settings *settings, struct native_compiler compiler,
                       const struct request *request, struct reply *reply);

#endif
