/* The system call filter of a worker process. */
#ifndef BUFD_SERVER_SANDBOX_H
#define BUFD_SERVER_SANDBOX_H

/* Restricts every thread to computing, managing memory and using the descriptors that the process has.
 * Any other system call fails with EPERM. Only `socket` may send and receive messages.
 * Returns 0, or a negative errno value. */
int sandbox_enter(int socket);

#endif
