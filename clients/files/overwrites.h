/* Finds an output that would destroy an input or another output, before anything is written. Files are
 * compared by device and inode, so no path syntax, symbolic link or bind mount hides a collision. */
#ifndef BUFD_CLIENTS_FILES_OVERWRITES_H
#define BUFD_CLIENTS_FILES_OVERWRITES_H

#include <limits.h>
#include <stddef.h>

enum file_role {
    FILE_INPUT,
    FILE_OUTPUT,
    /* A single compile's module and its result: `bufd-opt a.mlir -o a.mlir` replaces one by the other. */
    FILE_REPLACEABLE_INPUT,
    FILE_REPLACING_OUTPUT,
};

struct file_use {
    const char *path; /* null or empty if the option was not given */
    enum file_role role;
    const char *label; /* for an output: the flag that names it, or the input that it is made from */
};

constexpr int OVERWRITE_ERROR_MAX = 3 * PATH_MAX;

/* Returns false, with `error` filled, if two of `uses` collide. */
[[nodiscard]] bool check_overwrites(const struct file_use *uses, size_t use_count,
                                    char error[OVERWRITE_ERROR_MAX]);

#endif
