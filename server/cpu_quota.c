#include "server/cpu_quota.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The number at `index` on the file's first line. It is 0 or negative if there is no limit. */
static long long read_number(const char *directory, const char *name, unsigned index)
{
    char path[2 * PATH_MAX], line[64] = "";
    snprintf(path, sizeof path, "%s/%s", directory, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    char *cursor = fgets(line, sizeof line, file);
    fclose(file);
    long long number = 0;
    for (unsigned i = 0; cursor && i <= index; i++)
        number = strtoll(cursor, &cursor, 10);
    return number;
}

static size_t apply_hierarchy(size_t cpu_count, const char *mount_point, const char *controllers,
                              char *cgroup)
{
    bool is_v2 = !*controllers;
    for (;;) {
        char directory[PATH_MAX];
        snprintf(directory, sizeof directory, "%s/%s%s", mount_point, controllers, cgroup);
        long long quota = read_number(directory, is_v2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
        long long period = read_number(directory, is_v2 ? "cpu.max" : "cpu.cfs_period_us", is_v2);
        if (quota > 0 && period > 0 && (size_t)((quota - 1) / period) < cpu_count)
            cpu_count = (quota - 1) / period + 1;
        char *slash = strrchr(cgroup, '/');
        if (!slash)
            return cpu_count;
        *slash = '\0';
    }
}

size_t apply_cpu_quota(size_t cpu_count, const char *membership_file, const char *mount_point)
{
    FILE *file = fopen(membership_file, "re");
    if (!file)
        return cpu_count;
    /* Each line is ID:CONTROLLERS:CGROUP. Only the hierarchy with the cpu controller has the files. */
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        if (rest)
            cpu_count = apply_hierarchy(cpu_count, mount_point, controllers, strsep(&rest, "\n"));
    }
    fclose(file);
    return cpu_count;
}
