/* The CPU bandwidth limit of this process's cgroup, which libuv 1.44 does not take into account. */
#ifndef BUFD_SERVER_CPU_QUOTA_H
#define BUFD_SERVER_CPU_QUOTA_H

#include <stddef.h>

/* The least of `cpu_count` and the quotas, in CPUs and rounded up, of the cgroup and its ancestors.
 * `membership_file` is /proc/self/cgroup, and `mount_point` is /sys/fs/cgroup. Reads cgroups v1 and v2. */
size_t apply_cpu_quota(size_t cpu_count, const char *membership_file, const char *mount_point);

#endif
