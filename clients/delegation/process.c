#include "clients/delegation/process.h"

#include "core/support/bytecode_magic.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

constexpr int STREAM_COUNT = 3;
constexpr int CANCEL_POLL_MILLISECONDS = 2;

static bool append_to_stream(int descriptor, const char *bytes, size_t size)
{
    for (size_t offset = 0; offset < size;) {
        ssize_t count = write(descriptor, bytes + offset, size - offset);
        if (count < 0)
            return false;
        offset += count;
    }
    return true;
}

static bool write_input(int descriptor, const struct process_request *request)
{
    size_t offset = 0;
    for (size_t i = 0; i < request->splice_count; offset = request->splices[i++].offset) {
        const struct splice *splice = &request->splices[i];
        if (!append_to_stream(descriptor, request->input.data + offset, splice->offset - offset) ||
            !append_to_stream(descriptor, splice->bytes.data, splice->bytes.length))
            return false;
    }
    return append_to_stream(descriptor, request->input.data + offset, request->input.length - offset) &&
           lseek(descriptor, 0, SEEK_SET) == 0;
}

/* With a `mapping`, bytecode goes there and leaves `bytes` empty. */
static bool read_stream(int descriptor, struct reply_bytes *bytes, struct reply_bytes *mapping)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return false;
    size_t size = status.st_size;
    char head[8];
    if (mapping && pread(descriptor, head, sizeof head, 0) == sizeof head &&
        has_bytecode_magic((struct str){head, sizeof head})) {
        char *mapped = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        if (mapped == MAP_FAILED)
            return false;
        *mapping = (struct reply_bytes){mapped, size};
        size = 0;
    }
    bytes->data = malloc(size + 1);
    if (!bytes->data)
        return false;
    for (ssize_t count = 1; count && bytes->size < size; bytes->size += count) {
        count = pread(descriptor, bytes->data + bytes->size, size - bytes->size, (off_t)bytes->size);
        if (count < 0)
            return false;
    }
    bytes->data[bytes->size] = '\0';
    return true;
}

/* Runs in the child. posix_spawn() cannot set a parent-death signal, without which the program would outlive
 * a client that is killed. */
[[noreturn]] static void exec_program(const char *const *arguments, const int *streams, pid_t parent,
                                      int error_pipe)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigset_t no_signals;
    sigemptyset(&no_signals);
    sigprocmask(SIG_SETMASK, &no_signals, nullptr);
    signal(SIGPIPE, SIG_DFL);
    bool is_ready = getppid() == parent;
    for (int i = 0; is_ready && i < STREAM_COUNT; i++)
        is_ready = dup2(streams[i], i) == i;
    if (is_ready)
        execvp(arguments[0], (char *const *)arguments);
    int error = errno;
    _exit(write(error_pipe, &error, sizeof error) < 0 ? EXIT_SERVICE_FAILED : EXIT_USAGE);
}

static int wait_for_child(pid_t child, const atomic_bool *cancel, int *wait_status)
{
    for (;;) {
        bool is_cancelled = cancel && *cancel;
        if (is_cancelled)
            kill(child, SIGKILL);
        pid_t finished = waitpid(child, wait_status, cancel && !is_cancelled ? WNOHANG : 0);
        if (finished == child)
            return is_cancelled ? ECANCELED : 0;
        if (finished < 0 && errno != EINTR)
            return errno;
        poll(nullptr, 0, CANCEL_POLL_MILLISECONDS);
    }
}

static int run_with_streams(const char *const *arguments, const int *streams, const atomic_bool *cancel,
                            int *wait_status)
{
    int error_pipe[2];
    if (pipe2(error_pipe, O_CLOEXEC | O_NONBLOCK) != 0)
        return errno;
    signal(SIGCHLD, SIG_DFL); /* an inherited SIG_IGN would discard the wait status */
    pid_t parent = getpid(), child = fork();
    if (child == 0)
        exec_program(arguments, streams, parent, error_pipe[1]);
    int error = child < 0 ? errno : wait_for_child(child, cancel, wait_status), exec_error;
    if (read(error_pipe[0], &exec_error, sizeof exec_error) == sizeof exec_error)
        error = exec_error;
    close(error_pipe[0]);
    close(error_pipe[1]);
    return error;
}

int process_run(const struct process_request *request, struct process_result *result)
{
    *result = (struct process_result){};
    int streams[STREAM_COUNT], stream_count = 0;
    while (stream_count < STREAM_COUNT && (streams[stream_count] = memfd_create("bufd", MFD_CLOEXEC)) >= 0)
        stream_count++;
    int error;
    if (stream_count < STREAM_COUNT || !write_input(streams[STDIN_FILENO], request)) {
        error = errno;
    } else {
        error = run_with_streams(request->arguments, streams, request->cancel, &result->wait_status);
        if (!error && !(read_stream(streams[STDOUT_FILENO], &result->output,
                                    request->maps_bytecode ? &result->mapped_output : nullptr) &&
                        read_stream(streams[STDERR_FILENO], &result->messages, nullptr)))
            error = errno;
    }
    while (stream_count)
        close(streams[--stream_count]);
    return error;
}
