#include "server/shared_memory.h"

#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

constexpr int IMMUTABLE_SEALS = F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_WRITE;

int shared_memory_create(size_t size)
{
    int descriptor = memfd_create("bufd", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (descriptor >= 0 && size && ftruncate(descriptor, (off_t)size) != 0)
        close_descriptor(&descriptor);
    return descriptor;
}

bool shared_memory_write(int descriptor, size_t offset, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(descriptor, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (written <= 0)
            return false;
        done += written;
    }
    return true;
}

bool shared_memory_seal(int descriptor)
{
    return fcntl(descriptor, F_ADD_SEALS, IMMUTABLE_SEALS) == 0;
}

bool shared_memory_is_sealed(int descriptor, size_t expected_size)
{
    int seals = fcntl(descriptor, F_GET_SEALS);
    return seals >= 0 && (seals & IMMUTABLE_SEALS) == IMMUTABLE_SEALS &&
           (size_t)lseek(descriptor, 0, SEEK_END) == expected_size;
}

void *shared_memory_map(int descriptor, size_t size, int protection)
{
    if (descriptor < 0)
        return nullptr;
    /* Linux before 6.7 rejects MAP_SHARED on a sealed file. A private read-only mapping copies nothing. */
    void *mapping =
        mmap(nullptr, size, protection, protection & PROT_WRITE ? MAP_SHARED : MAP_PRIVATE, descriptor, 0);
    return mapping == MAP_FAILED ? nullptr : mapping;
}

void shared_memory_unmap(void *mapping, size_t size)
{
    if (mapping)
        munmap(mapping, size);
}

struct descriptor_message {
    struct msghdr header;
    struct iovec vector;
    char byte;
    alignas(struct cmsghdr) char control[CMSG_LEN(sizeof(int))];
};

static void init_message(struct descriptor_message *message)
{
    *message = (struct descriptor_message){
        .header = {.msg_iov = &message->vector,
                   .msg_iovlen = 1,
                   .msg_control = message->control,
                   .msg_controllen = sizeof message->control},
        .vector = {&message->byte, 1},
    };
}

bool send_descriptor(int socket, int descriptor)
{
    struct descriptor_message message;
    init_message(&message);
    struct cmsghdr *control = CMSG_FIRSTHDR(&message.header);
    *control = (struct cmsghdr){
        .cmsg_len = sizeof message.control, .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(control), &descriptor, sizeof descriptor);
    return sendmsg(socket, &message.header, MSG_DONTWAIT | MSG_NOSIGNAL) == 1;
}

int receive_descriptor(int socket)
{
    struct descriptor_message message;
    init_message(&message);
    int descriptor = -1;
    if (recvmsg(socket, &message.header, MSG_DONTWAIT | MSG_CMSG_CLOEXEC) != 1)
        return descriptor;
    const struct cmsghdr *control = CMSG_FIRSTHDR(&message.header);
    if (control && control->cmsg_type == SCM_RIGHTS && control->cmsg_len == sizeof message.control)
        memcpy(&descriptor, CMSG_DATA(control), sizeof descriptor);
    return descriptor;
}

void close_descriptor(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}
