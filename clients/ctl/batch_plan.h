/* The files of a batch, and where each one's output goes. */
#ifndef BUFD_CLIENTS_CTL_BATCH_PLAN_H
#define BUFD_CLIENTS_CTL_BATCH_PLAN_H

#include "clients/ctl/command.h"

struct batch_file {
    char *input;
    char *output; /* null when no module is written */
    char *report; /* null when no report is written */
};

struct batch_plan {
    const char *output_directory; /* may be null */
    const char *input_extension;  /* selects the files in directories */
    const char *output_extension; /* replaces an input's ".mlir" or ".json" */
    bool writes_modules, writes_reports;

    struct batch_file *files;
    size_t count, capacity;
};

/* Adds each file operand, and the files under each directory operand, sorted by name. Prints an error and
 * returns false if a path is missing, or if an output would overwrite an input or another output. */
[[nodiscard]] bool batch_plan_collect_files(struct batch_plan *plan, const struct invocation *invocation);
void batch_plan_free(struct batch_plan *plan);

#endif
