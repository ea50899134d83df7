/* The state of one delegated compile, and the two kinds of stage that advance it. */
#ifndef BUFD_CLIENTS_DELEGATION_RUN_H
#define BUFD_CLIENTS_DELEGATION_RUN_H

#include "clients/delegation/delegation.h"
#include "clients/delegation/stages.h"
#include "proto/client_job.h"

#include <jansson.h>

/* An intermediate module must not be named <stdin>: the program would quote its lines in diagnostics about a
 * source of that name. */
#define INTERMEDIATE_MODULE_PATH "/dev/stdin"

/* The job may unwind at any allocation, so the run owns everything that is not in its arena. */
struct delegated_run {
    struct job job; /* has the user's source, and the diagnostics of all stages */
    const struct delegation_settings *settings;
    struct native_compiler compiler;
    const struct request *request;
    struct pass_list list;
    bool uses_bytecode;     /* between stages */
    bool uses_generic_form; /* for the text that bufd passes to the program */

    struct reply stage_reply;   /* of the running stage */
    json_t *tree;               /* the last JSON document that was loaded */
    struct reply_bytes module;  /* the previous stage's output, NUL-terminated */
    struct reply_bytes splices; /* that complete `module` if it is bytecode */
    struct reply_bytes mapping; /* the program's last output, if it is bytecode; `splices` may refer to it */
    struct buffer messages;
    struct reply *reply; /* has the outcome, the report and the timings so far */
    VEC(bool) failed_parts;
    int wait_status;
    const char *warning;              /* about the delegation itself; may be null */
    const char *unmodeled_op_message; /* the error of a pass that bufd cannot run on an op */
};

struct stage_role {
    bool is_first, is_last, writes_report;
};

/* Returns the value of the request's option, or `default_value`. */
const char *run_get_option(const struct delegated_run *run, const char *name, const char *default_value);
bool run_is_option_on(const struct delegated_run *run, const char *name, bool default_value);
bool run_has_op_models(const struct delegated_run *run);
const char *run_get_split_marker(const struct delegated_run *run);
struct str run_get_stage_input(const struct delegated_run *run, struct stage_role role);
/* Whether the output of a stage may refer to its weights in place of containing them. */
bool run_allows_splices(const struct delegated_run *run, struct stage_role role);
/* Adds a diagnostic without a position to the job and to `messages`. */
void run_add_message(struct delegated_run *run, enum severity severity, const char *message);

/* These fill `run->stage_reply`, and append to `run->messages` and to the job's diagnostics. */
void run_native_stage(struct delegated_run *run, struct stage stage, struct stage_role role);
void run_program_stage(struct delegated_run *run, struct stage stage, struct stage_role role);

/* Whether bufd fails to parse or verify the user's input. */
bool run_is_input_rejected(struct delegated_run *run);
/* Whether one of the program's flags applies to the final output. */
bool has_output_flag(const struct delegation_settings *settings);

#endif
