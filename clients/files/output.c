/* Output goes to a temporary file beside its destination, which is then renamed. */
#include "clients/files/files.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

constexpr int MAX_TEMPORARY_NAME_ATTEMPTS = 100;
constexpr int MAX_LINK_COUNT = 40;

/* The length of `path` up to and including its last slash. */
static int get_directory_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* Replaces what follows the first `length` bytes of `path` by `suffix`. */
static bool set_path_suffix(char path[PATH_MAX], size_t length, const char *suffix)
{
    if (length + strlen(suffix) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memcpy(path + length, suffix, strlen(suffix) + 1);
    return true;
}

static bool get_directory(const char *path, char directory[PATH_MAX])
{
    return set_path_suffix(directory, 0, path) && set_path_suffix(directory, get_directory_length(path), ".");
}

static bool read_link(const char *path, char contents[PATH_MAX])
{
    ssize_t length = readlink(path, contents, PATH_MAX - 1);
    contents[length > 0 ? length : 0] = '\0';
    return length > 0;
}

bool follow_final_links(const char *path, char target[PATH_MAX], bool *is_descriptor)
{
    *is_descriptor = false;
    if (!set_path_suffix(target, 0, path))
        return false;
    for (int link_count = 0; link_count < MAX_LINK_COUNT; link_count++) {
        char contents[PATH_MAX], directory[PATH_MAX];
        if (!read_link(target, contents))
            return true;
        struct statfs system;
        *is_descriptor = get_directory(target, directory) && statfs(directory, &system) == 0 &&
                         system.f_type == PROC_SUPER_MAGIC;
        if (*is_descriptor)
            return true;
        if (!set_path_suffix(target, *contents == '/' ? 0 : get_directory_length(target), contents))
            return false;
    }
    errno = ELOOP;
    return false;
}

/* Appends the components of `path` to `resolved`, in which the root directory is the empty string. */
static bool append_components(char resolved[PATH_MAX], const char *path, int *link_count)
{
    if (*path == '/')
        *resolved = '\0';
    for (size_t name_length; *(path += strspn(path, "/")); path += name_length) {
        name_length = strcspn(path, "/");
        size_t length = strlen(resolved);
        char text[PATH_MAX];
        snprintf(text, sizeof text, "/%.*s", (int)name_length, path);
        if (strcmp(text, "/.") == 0)
            continue;
        if (strcmp(text, "/..") == 0) {
            char *slash = strrchr(resolved, '/');
            if (slash)
                *slash = '\0';
            continue;
        }
        if (!set_path_suffix(resolved, length, text))
            return false;
        if (!read_link(resolved, text))
            continue;
        resolved[length] = '\0';
        errno = ELOOP;
        if (++*link_count > MAX_LINK_COUNT || !append_components(resolved, text, link_count))
            return false;
    }
    return true;
}

bool resolve_future_path(const char *path, char resolved[PATH_MAX])
{
    if (*path != '/' && !getcwd(resolved, PATH_MAX))
        return false;
    if (*path != '/' && strcmp(resolved, "/") == 0)
        *resolved = '\0';
    return append_components(resolved, path, &(int){}) && (*resolved || set_path_suffix(resolved, 0, "/"));
}

static bool write_all(int descriptor, const char *data, size_t size)
{
    while (size) {
        ssize_t count = write(descriptor, data, size);
        if (count < 0 && errno == EAGAIN) /* an inherited pipe may be non-blocking */
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        else if (count < 0 && errno != EINTR)
            return false;
        if (count > 0) {
            data += count;
            size -= count;
        }
    }
    return true;
}

struct contents {
    struct str data;
    const struct splice *splices;
    size_t splice_count;
    struct input_file *input; /* that the splices refer to; may be null */
};

static bool write_contents(int descriptor, const struct contents *contents)
{
    size_t offset = 0;
    bool is_written = true;
    for (size_t i = 0; is_written && i < contents->splice_count; i++) {
        const struct splice *splice = &contents->splices[i];
        is_written = write_all(descriptor, contents->data.data + offset, splice->offset - offset) &&
                     write_all(descriptor, splice->bytes.data, splice->bytes.length);
        offset = splice->offset;
    }
    return (!contents->splice_count || input_file_check_unchanged(contents->input)) && is_written &&
           write_all(descriptor, contents->data.data + offset, contents->data.length - offset);
}

static bool write_and_close(int descriptor, const struct contents *contents)
{
    if (write_contents(descriptor, contents))
        return close(descriptor) == 0;
    int cause = errno;
    close(descriptor);
    errno = cause;
    return false;
}

/* Unlike mkstemp, this leaves the file's mode to the umask. */
static int create_temporary_file(const char *path, char temporary[PATH_MAX])
{
    int directory_length = get_directory_length(path);
    for (unsigned attempt = 0; attempt < MAX_TEMPORARY_NAME_ATTEMPTS; attempt++) {
        if (snprintf(temporary, PATH_MAX, "%.*s.bufd-%d-%u.tmp", directory_length, path, gettid(), attempt) >=
            PATH_MAX) {
            errno = ENAMETOOLONG;
            return -1;
        }
        int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
    return -1;
}

/* `old` describes the file at `path`, if there is one: its permissions carry over. */
static bool replace_file(const char *path, const struct stat *old, const struct contents *contents)
{
    char temporary[PATH_MAX];
    int descriptor = create_temporary_file(path, temporary);
    if (descriptor < 0)
        return false;
    if (old)
        fchmod(descriptor, old->st_mode & ACCESSPERMS);
    if (write_and_close(descriptor, contents) && rename(temporary, path) == 0)
        return true;
    int cause = errno;
    unlink(temporary);
    errno = cause;
    return false;
}

/* Returns the descriptor of this process that `link` stands for, or -1 if it is another process's. */
static int get_own_descriptor(const char *link)
{
    char directory[PATH_MAX], resolved[PATH_MAX], own_directory[PATH_MAX];
    bool is_own = get_directory(link, directory) && realpath(directory, resolved) &&
                  realpath("/proc/self/fd", own_directory) && strcmp(resolved, own_directory) == 0;
    return is_own ? (int)strtol(link + get_directory_length(link), nullptr, 10) : -1;
}

bool write_spliced_file(const char *path, struct str data, const struct splice *splices, size_t splice_count,
                        struct input_file *input)
{
    const struct contents *contents = &(struct contents){data, splices, splice_count, input};
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return write_contents(STDOUT_FILENO, contents);
    if (strcmp(path, "/dev/stderr") == 0)
        return write_contents(STDERR_FILENO, contents);
    char target[PATH_MAX];
    bool is_descriptor;
    if (!follow_final_links(path, target, &is_descriptor))
        return false;
    int descriptor = is_descriptor ? get_own_descriptor(target) : -1;
    if (descriptor >= 0)
        return write_contents(descriptor, contents);
    struct stat status;
    if (stat(target, &status) != 0)
        return replace_file(target, nullptr, contents);
    if (S_ISREG(status.st_mode) && !is_descriptor)
        return replace_file(target, &status, contents);
    descriptor = open(target, O_WRONLY | O_APPEND | O_CLOEXEC);
    return descriptor >= 0 && write_and_close(descriptor, contents);
}

bool write_file_atomically(const char *path, const void *data, size_t size)
{
    return write_spliced_file(path, (struct str){data, size}, nullptr, 0, nullptr);
}

bool create_parent_directories(const char *path, char resolved[PATH_MAX])
{
    if (!resolve_future_path(path, resolved))
        return false;
    for (char *slash = strchr(resolved + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(resolved, ACCESSPERMS) != 0 && errno != EEXIST)
            return false;
        *slash = '/';
    }
    return true;
}

bool write_file_with_directories(const char *path, const void *data, size_t size)
{
    char resolved[PATH_MAX];
    return write_file_atomically(path, data, size) ||
           (errno == ENOENT && create_parent_directories(path, resolved) &&
            write_file_atomically(resolved, data, size));
}
