#ifndef BUFD_CLIENTS_OPT_FATAL_ERROR_H
#define BUFD_CLIENTS_OPT_FATAL_ERROR_H

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* Prints "bufd-opt: error: ..." and exits with `status`. */
[[noreturn, gnu::format(printf, 2, 3)]] static inline void exit_with_error(int status, const char *format,
                                                                           ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("bufd-opt: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(status);
}

#endif
