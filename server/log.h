/* The daemon's log: one line per event on standard error.
 *
 * Logging never blocks. Lines go to a bounded buffer, and a writer thread copies them to the descriptor,
 * whose flags are shared with other processes and stay unchanged. Lines that do not fit are dropped. */
#ifndef BUFD_SERVER_LOG_H
#define BUFD_SERVER_LOG_H

#include "core/support/str.h"

#include <stdint.h>

/* Starts the writer thread. On failure, prints the cause and returns false. */
[[nodiscard]] bool log_start(void);
/* Wakes the writer thread if lines are buffered. Call it once per event loop iteration. */
void log_flush(void);
/* Waits up to one second for the buffered lines to be written. */
void log_stop(void);

/* Lines lost to a full buffer or a failed write. */
uint64_t log_get_dropped_line_count(void);

void log_info(const char *format, ...) PRINTF_LIKE(1, 2);
/* Returns false, for the caller to return in turn. */
bool log_error(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
