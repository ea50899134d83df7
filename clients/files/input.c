/* Large modules are mapped, so that they are never copied; everything else is read to its end. */
#include "clients/files/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

constexpr size_t MIN_MAPPED_SIZE = 1 << 20;
constexpr size_t INITIAL_CAPACITY = 1 << 16;
#define MAX_FILE_SIZE ((size_t)UINT32_MAX - 1) /* source positions have 32 bits */

static const char too_large_error[] = "an input must be smaller than 4 GiB";
static const char changed_error[] = "the file changed while it was being read";

static thread_local struct input_file *mapped_file;

const char *path_get_label(const char *path)
{
    return strcmp(path, "-") == 0 ? "<stdin>" : path;
}

bool path_is_json(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && strcasecmp(extension, ".json") == 0;
}

static bool set_error(struct input_file *file, const char *error)
{
    *file = (struct input_file){.error = error};
    return false;
}

/* Reading a mapped page past the end of a truncated file raises SIGBUS in the reading thread. Zero pages
 * replace the rest of the mapping, and the read resumes. Any other SIGBUS terminates the process. */
static void handle_bus_error(int number, siginfo_t *info, void *)
{
    struct input_file *file = mapped_file;
    size_t offset = file ? (uintptr_t)info->si_addr - (uintptr_t)file->data : 0;
    if (file && info->si_code > 0 && offset < file->size) {
        offset -= offset % getpagesize();
        file->has_faulted = true;
        if (mmap((char *)file->data + offset, file->mapped_size - offset, PROT_READ,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED)
            return;
    }
    signal(number, SIG_DFL);
    raise(number);
}

/* The last partial page is a private copy, so that the terminating NUL stays even if the file grows. */
static bool map_contents(struct input_file *file, int descriptor, const struct stat *status)
{
    size_t size = status->st_size, page_size = getpagesize();
    size_t tail_size = size % page_size, head_size = size - tail_size;
    char *data = mmap(nullptr, size + 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED)
        return false;
    if (mmap(data, head_size, PROT_READ, MAP_PRIVATE | MAP_FIXED | MAP_POPULATE, descriptor, 0) ==
            MAP_FAILED ||
        mprotect(data + head_size, page_size, PROT_READ | PROT_WRITE) != 0 ||
        pread(descriptor, data + head_size, tail_size, (off_t)head_size) != (ssize_t)tail_size) {
        munmap(data, size + 1);
        return false;
    }
    *file = (struct input_file){.data = data,
                                .size = size,
                                .mapped_size = size + 1,
                                .descriptor = descriptor,
                                .modification_time = status->st_mtim};
    mapped_file = file;
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = handle_bus_error, .sa_flags = SA_SIGINFO}, nullptr);
    return true;
}

static bool read_contents(struct input_file *file, int descriptor, size_t expected_size)
{
    char *data = nullptr;
    size_t size = 0;
    size_t capacity = 0;
    while (size <= MAX_FILE_SIZE) {
        if (size + 1 >= capacity) {
            capacity = capacity ? 2 * capacity : expected_size ? expected_size + 2 : INITIAL_CAPACITY;
            char *grown = realloc(data, capacity);
            if (!grown)
                break;
            data = grown;
        }
        ssize_t count = read(descriptor, data + size, capacity - size - 1);
        if (count == 0) {
            data[size] = '\0';
            *file = (struct input_file){.data = data, .size = size};
            return true;
        }
        if (count > 0)
            size += count;
        else if (errno != EINTR)
            break;
    }
    free(data);
    return set_error(file, size > MAX_FILE_SIZE ? too_large_error : strerror(errno));
}

static bool load_file(struct input_file *file, const char *path, bool may_map)
{
    if (strcmp(path, "-") == 0)
        return read_contents(file, STDIN_FILENO, 0);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return set_error(file, strerror(errno));
    struct stat status;
    size_t size = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
    if (may_map && size >= MIN_MAPPED_SIZE && size <= MAX_FILE_SIZE &&
        map_contents(file, descriptor, &status))
        return true;
    bool is_loaded =
        size > MAX_FILE_SIZE ? set_error(file, too_large_error) : read_contents(file, descriptor, size);
    close(descriptor);
    if (!is_loaded || file->size >= size)
        return is_loaded;
    input_file_close(file);
    return set_error(file, changed_error);
}

bool input_file_open(struct input_file *file, const char *path)
{
    return load_file(file, path, false);
}

bool input_file_map(struct input_file *file, const char *path)
{
    return load_file(file, path, true);
}

bool input_file_check_unchanged(struct input_file *file)
{
    struct stat status;
    if (file->mapped_size &&
        (file->has_faulted || fstat(file->descriptor, &status) != 0 || (size_t)status.st_size != file->size ||
         status.st_mtim.tv_sec != file->modification_time.tv_sec ||
         status.st_mtim.tv_nsec != file->modification_time.tv_nsec))
        file->error = changed_error;
    return !file->error;
}

void input_file_close(struct input_file *file)
{
    if (file->mapped_size) {
        mapped_file = nullptr;
        munmap((void *)file->data, file->mapped_size);
        close(file->descriptor);
    } else {
        free((void *)file->data);
    }
    *file = (struct input_file){};
}
