#include "server/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <seccomp.h>
#include <unistd.h>

/* clang-format off */
static const int allowed_calls[] = {
    /* Memory. qsort() calls sysinfo. */
    SCMP_SYS(brk), SCMP_SYS(madvise), SCMP_SYS(memfd_create), SCMP_SYS(mmap), SCMP_SYS(mmap2),
    SCMP_SYS(mprotect), SCMP_SYS(mremap), SCMP_SYS(munmap), SCMP_SYS(sysinfo),
    /* Descriptors that are already open. */
    SCMP_SYS(close), SCMP_SYS(pwrite64), SCMP_SYS(read), SCMP_SYS(write), SCMP_SYS(writev),
    /* Clocks and locks. */
    SCMP_SYS(clock_gettime), SCMP_SYS(clock_nanosleep), SCMP_SYS(futex), SCMP_SYS(getrandom),
    SCMP_SYS(gettimeofday), SCMP_SYS(nanosleep), SCMP_SYS(restart_syscall), SCMP_SYS(sched_yield),
    /* A thread that was created earlier, such as a sanitizer's, may only now be starting. */
    SCMP_SYS(rseq), SCMP_SYS(set_robust_list),
    /* Exit and abort(). */
    SCMP_SYS(exit), SCMP_SYS(exit_group), SCMP_SYS(getpid), SCMP_SYS(gettid), SCMP_SYS(rt_sigaction),
    SCMP_SYS(rt_sigprocmask), SCMP_SYS(rt_sigreturn), SCMP_SYS(sigaltstack),
};
/* clang-format on */

int sandbox_enter(int socket)
{
    const struct {
        int call;
        struct scmp_arg_cmp condition;
    } conditional_calls[] = {
        {SCMP_SYS(sendmsg), SCMP_A0_32(SCMP_CMP_EQ, socket)},
        {SCMP_SYS(recvmsg), SCMP_A0_32(SCMP_CMP_EQ, socket)},
        {SCMP_SYS(fcntl), SCMP_A1_32(SCMP_CMP_EQ, F_ADD_SEALS)},
        {SCMP_SYS(tgkill), SCMP_A0_32(SCMP_CMP_EQ, getpid())},
    };
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
    if (!filter)
        return -ENOMEM;
    int error = seccomp_attr_set(filter, SCMP_FLTATR_CTL_TSYNC, 1);
    for (size_t i = 0; !error && i < sizeof allowed_calls / sizeof *allowed_calls; i++)
        error = seccomp_rule_add(filter, SCMP_ACT_ALLOW, allowed_calls[i], 0);
    for (size_t i = 0; !error && i < sizeof conditional_calls / sizeof *conditional_calls; i++)
        error = seccomp_rule_add_array(filter, SCMP_ACT_ALLOW, conditional_calls[i].call, 1,
                                       &conditional_calls[i].condition);
    if (!error)
        error = seccomp_load(filter);
    seccomp_release(filter);
    return error;
}
