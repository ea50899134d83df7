/* The "check" option of a request: runs core/check, and reports its result as diagnostics and as JSON. */
#ifndef BUFD_PROTO_CHECK_REQUEST_H
#define BUFD_PROTO_CHECK_REQUEST_H

#include "core/check/check.h"

/* Each member but the first and the last two is the request option of that name with the prefix "check_". */
struct check_request_options {
    bool is_enabled;
    const char *output;
    uint64_t output_size; /* the output is this many bytes at the end of the module's text */
    const char *output_filename;
    unsigned mode; /* an enum check_mode */
    const char *function;
    const char *sizes; /* separated by commas */
    uint64_t seed, trials, step_limit;
    bool allow_leaks;

    struct str
        output_text; /* from `output` or `output_size`; its data is null if the module is to be compiled */
    int_vec size_list;
};

struct check_request {
    enum check_status status;
    struct source output_source;
    struct source **diagnostic_sources; /* for diagnostics_write(); null until the check has run */
};

/* Validates the options and derives the last two members. Removes `output_size` bytes from `module_text`. */
[[nodiscard]] bool check_request_complete_options(struct job *job, struct check_request_options *options,
                                                  struct str *module_text);

/* Checks the printed form of `compiled`, or `options->output_text` if that is null. Adds the member "check"
 * to the JSON object in `report`, which may be empty. Returns true if the check has passed. */
[[nodiscard]] bool check_request_run(struct check_request *request, struct job *job,
                                     const struct check_request_options *options, struct op *source,
                                     struct op *compiled, struct buffer *report);

#endif
