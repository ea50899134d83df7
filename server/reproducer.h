/* Saves a request that crashed a worker in the crash_directory: its body, and a curl configuration file that
 * sends it again. The files are written off the loop's thread. */
#ifndef BUFD_SERVER_REPRODUCER_H
#define BUFD_SERVER_REPRODUCER_H

#include "server/task.h"

#include <uv.h>

/* Bounds the disk space that one run of the daemon takes. */
constexpr size_t REPRODUCERS_MAX = 100;

void reproducer_save(uv_loop_t *loop, const struct task *task);

#endif
