/* Start-up protection against closed standard descriptors, for every program. */
#ifndef BUFD_PROTO_STANDARD_DESCRIPTORS_H
#define BUFD_PROTO_STANDARD_DESCRIPTORS_H

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* Call first in main(). Otherwise the next open file would get a closed descriptor's number, and receive its
 * diagnostics. /dev/null is opened in the opposite direction, so I/O on it still fails with EBADF. */
static inline void reserve_standard_descriptors(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 &&
            open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY) != descriptor)
            abort();
}

#endif
