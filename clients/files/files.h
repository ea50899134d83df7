/* Whole-file input and output for command-line programs. The path "-" is standard input or output. */
#ifndef BUFD_CLIENTS_FILES_H
#define BUFD_CLIENTS_FILES_H

#include "core/support/splice.h"

#include <limits.h>
#include <signal.h>
#include <stddef.h>
#include <time.h>

/* ---- input.c */

/* Returns the name of `path` for diagnostics. */
const char *path_get_label(const char *path);
/* Whether the extension of `path` is ".json". */
bool path_is_json(const char *path);

struct input_file {
    const char *data; /* data[size] is a NUL */
    size_t size;
    const char *error; /* the reason, after a function below returns false */

    size_t mapped_size; /* 0 when `data` is from malloc; the other members are for mappings only */
    int descriptor;
    struct timespec modification_time;
    volatile sig_atomic_t has_faulted;
};

/* Reads a private copy of the file. */
[[nodiscard]] bool input_file_open(struct input_file *file, const char *path);
/* Maps the file if it is large. Another process can then change `data`, so discard what was computed from it
 * unless input_file_check_unchanged() succeeds afterwards. A thread maps one file at a time, only that thread
 * reads it, and `file` must not move. */
[[nodiscard]] bool input_file_map(struct input_file *file, const char *path);
bool input_file_check_unchanged(struct input_file *file);
void input_file_close(struct input_file *file);

/* ---- output.c. On failure, errno says why. */

/* A reader sees the old contents or the new, never a part. A symbolic link stays, and its target is written.
 * Devices, pipes and open descriptors such as /dev/fd/1 are written directly. */
bool write_file_atomically(const char *path, const void *data, size_t size);
/* The same for `data` with `splice_count` ranges of `input` spliced in. If `input` has changed by the time
 * they are written, this fails, sets `input->error`, and does not replace the file. */
[[nodiscard]] bool write_spliced_file(const char *path, struct str data, const struct splice *splices,
                                      size_t splice_count, struct input_file *input);
/* Sets `resolved` as resolve_future_path() does, and creates the directories in it. */
[[nodiscard]] bool create_parent_directories(const char *path, char resolved[PATH_MAX]);
/* As write_file_atomically(), after creating any missing directories. */
[[nodiscard]] bool write_file_with_directories(const char *path, const void *data, size_t size);

/* Follows the symbolic links in the last component of `path`, whose final target need not exist. Stops at a
 * link that stands for an open descriptor, and then sets `*is_descriptor`. */
[[nodiscard]] bool follow_final_links(const char *path, char target[PATH_MAX], bool *is_descriptor);
/* As realpath(), but a missing component is taken for a directory or file that will be created. */
[[nodiscard]] bool resolve_future_path(const char *path, char resolved[PATH_MAX]);

#endif
