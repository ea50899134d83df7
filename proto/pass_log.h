/* The logs that a request can ask the pass manager for: IR dumps, the expanded pipeline and pass statistics.
 * A text reply has them among its messages, in mlir-opt's format. A JSON reply has a member for each. */
#ifndef BUFD_PROTO_PASS_LOG_H
#define BUFD_PROTO_PASS_LOG_H

#include "core/passes/pass_manager.h"
#include "core/text/text.h"

struct pass_log_options {
    const char *print_ir_before, *print_ir_after; /* pass names or "all", separated by commas; may be null */
    bool print_ir_after_change;
    bool print_ir_after_failure;
    bool dump_pass_pipeline;
    bool pass_statistics;
};

/* The buffers outlive the job of each part of a split file. */
struct pass_log {
    struct job *job;
    const struct pass_log_options *options;
    struct print_options print_options;
    struct buffer *messages; /* null for a JSON reply */

    struct buffer dumps, pipeline, statistics; /* JSON array items, text, and JSON array items or text */
    struct buffer ir_before, ir_after;         /* of the current pass */
    uint32_t first_new_op_id, old_op_count;    /* of the current pass */
};

/* Reports a name in `print_ir_before` or `print_ir_after` that is not a pass. */
[[nodiscard]] bool pass_log_check_options(struct job *job, const struct pass_log_options *options);

/* `options` is borrowed, and need not be filled in yet. */
void pass_log_init(struct pass_log *log, struct job *job, const struct pass_log_options *options,
                   struct buffer *messages);
void pass_log_destroy(struct pass_log *log);

/* Like pass_manager_run(), and logs what the options request. */
[[nodiscard]] bool pass_log_run_pipeline(struct pass_log *log, const struct pipeline *pipeline,
                                         struct op *module, bool verify_each);
/* Appends the requested members to the open JSON object in `out`. */
void pass_log_write_json(const struct pass_log *log, struct buffer *out);

#endif
