/* The parts of the worker pool that need no daemon: the start order, the sandbox and the CPU quota. */
#include "server/cpu_quota.h"
#include "server/sandbox.h"
#include "server/shared_memory.h"
#include "server/task_queue.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

static void start_next_task(struct task_queue *queue, enum priority expected)
{
    assert_int_equal(task_queue_select_priority(queue), expected);
    task_queue_record_start(queue, expected);
}

static void interactive_task_runs_beside_a_busy_batch(void **)
{
    struct task_queue queue;
    task_queue_init(&queue, 1);
    queue.load.waiting[PRIORITY_BATCH] = 3;
    start_next_task(&queue, PRIORITY_BATCH);
    assert_int_equal(task_queue_select_priority(&queue), PRIORITY_COUNT);
    assert_int_equal(task_queue_get_single_priority(&queue), PRIORITY_BATCH);
    queue.load.waiting[PRIORITY_INTERACTIVE] = 2;
    start_next_task(&queue, PRIORITY_INTERACTIVE);
    assert_int_equal(task_queue_select_priority(&queue), PRIORITY_COUNT);
    assert_int_equal(task_queue_get_single_priority(&queue), PRIORITY_COUNT);
}

static void batch_priority_gets_one_start_in_nine(void **)
{
    struct task_queue queue;
    task_queue_init(&queue, 1);
    queue.load.waiting[PRIORITY_BATCH] = queue.load.waiting[PRIORITY_INTERACTIVE] = 100;
    for (int i = 1; i <= 27; i++) {
        enum priority expected = i % 9 ? PRIORITY_INTERACTIVE : PRIORITY_BATCH;
        start_next_task(&queue, expected);
        queue.load.running[expected]--;
    }
}

static bool is_denied(long result)
{
    return result == -1 && errno == EPERM;
}

/* Returns 0, or the number of the first check that fails. */
static int check_sandbox(void)
{
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, sockets) != 0 || sandbox_enter(sockets[0]) != 0)
        return 1;
    int descriptor = shared_memory_create(0);
    const bool checks[] = {
        is_denied(open("/dev/null", O_RDONLY)),
        is_denied(socket(AF_UNIX, SOCK_STREAM, 0)),
        is_denied(socket(AF_INET, SOCK_STREAM, 0)),
        is_denied(kill(getpid(), 0)),
        is_denied(execl("/bin/false", "false", nullptr)),
        !send_descriptor(sockets[1], descriptor),
        shared_memory_write(descriptor, 0, "x", 1) && shared_memory_seal(descriptor) &&
            send_descriptor(sockets[0], descriptor),
    };
    for (size_t i = 0; i < sizeof checks / sizeof *checks; i++)
        if (!checks[i])
            return (int)i + 2;
    return 0;
}

static void sandbox_denies_files_sockets_and_programs(void **)
{
    pid_t child = fork();
    if (child == 0)
        _exit(check_sandbox());
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
}

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *position)
{
    (void)status, (void)type, (void)position;
    return remove(path);
}

static void cpu_quota_is_the_least_in_the_hierarchy(void **)
{
    char directory[] = "/tmp/bufd-cgroup-XXXXXX";
    assert_non_null(mkdtemp(directory));
    assert_int_equal(
        chdir(directory) | mkdir("slice", 0700) | mkdir("slice/unit", 0700) | mkdir("cpu,cpuacct", 0700), 0);
    assert_int_equal(apply_cpu_quota(64, "membership", directory), 64);

    write_file("membership", "0::/slice/unit\n");
    write_file("slice/unit/cpu.max", "max 100000\n");
    assert_int_equal(apply_cpu_quota(64, "membership", directory), 64);
    write_file("slice/cpu.max", "250000 100000\n");
    assert_int_equal(apply_cpu_quota(64, "membership", directory), 3);
    assert_int_equal(apply_cpu_quota(2, "membership", directory), 2);
    write_file("slice/unit/cpu.max", "5000 100000\n");
    assert_int_equal(apply_cpu_quota(64, "membership", directory), 1);

    /* A container under cgroups v1 has its own cgroup mounted as the root. */
    write_file("membership", "5:memory:/docker/1\n4:cpu,cpuacct:/docker/1\n");
    write_file("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    write_file("cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    assert_int_equal(apply_cpu_quota(64, "membership", directory), 64);
    write_file("cpu,cpuacct/cpu.cfs_quota_us", "400000\n");
    assert_int_equal(apply_cpu_quota(64, "membership", directory), 4);
    assert_int_equal(chdir("/") | nftw(directory, remove_entry, 4, FTW_DEPTH | FTW_PHYS), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(interactive_task_runs_beside_a_busy_batch),
        cmocka_unit_test(batch_priority_gets_one_start_in_nine),
        cmocka_unit_test(sandbox_denies_files_sockets_and_programs),
        cmocka_unit_test(cpu_quota_is_the_least_in_the_hierarchy),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
