/* Anonymous shared memory files (memfd), and the passing of their descriptors between processes.
 * A descriptor of -1 means none, and is valid wherever one is taken. */
#ifndef BUFD_SERVER_SHARED_MEMORY_H
#define BUFD_SERVER_SHARED_MEMORY_H

#include <stddef.h>
#include <sys/mman.h>

/* The file reads as zeros, and takes memory only where it is written. Returns -1 on failure. */
int shared_memory_create(size_t size);
[[nodiscard]] bool shared_memory_write(int descriptor, size_t offset, const void *bytes, size_t size);
/* Makes the file immutable, so that a reader can trust its size and contents. */
[[nodiscard]] bool shared_memory_seal(int descriptor);
bool shared_memory_is_sealed(int descriptor, size_t expected_size);

/* Returns null on failure. The mapping outlives the descriptor. */
void *shared_memory_map(int descriptor, size_t size, int protection);
/* `mapping` may be null. */
void shared_memory_unmap(void *mapping, size_t size);

/* Neither blocks. receive_descriptor returns -1 if no descriptor is pending on `socket`. */
[[nodiscard]] bool send_descriptor(int socket, int descriptor);
int receive_descriptor(int socket);
/* Sets `*descriptor` to -1. */
void close_descriptor(int *descriptor);

#endif
