/* The memory limit of a compile in a client's own process. */
#ifndef BUFD_CLIENTS_COMMON_MEMORY_LIMIT_H
#define BUFD_CLIENTS_COMMON_MEMORY_LIMIT_H

#include <stdlib.h>

#define MEMORY_LIMIT_FLAG "job-memory-mb"
#define MEMORY_LIMIT_DEFAULT_TEXT "4096 plus 64 times the input"
/* Takes the offending text. */
#define MEMORY_LIMIT_ERROR_FORMAT "--" MEMORY_LIMIT_FLAG " takes a number of MiB from 1 to 16777216, not '%s'"

static inline bool parse_memory_limit(const char *text, unsigned *limit_mb)
{
    char *end;
    unsigned long number = strtoul(text, &end, 10);
    *limit_mb = number;
    return !*end && number >= 1 && number <= 1 << 24;
}

/* `limit_mb` is 0 if the flag was not given. The default grows with the input, so it stops only a compile
 * whose memory is out of proportion to its input. */
static inline size_t get_memory_limit_bytes(unsigned limit_mb, size_t input_size)
{
    return limit_mb ? (size_t)limit_mb << 20 : ((size_t)4 << 30) + 64 * input_size;
}

#endif
