#include "clients/files/overwrites.h"

#include "clients/files/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* An existing file is identified by its inode and an empty `suffix`. A missing file is identified by the
 * inode of its nearest existing ancestor and the path from there. So is a file with several hard links,
 * since replacing one link leaves the others unchanged. */
struct file_identity {
    dev_t device;
    ino_t inode;
    char *suffix;
    bool is_stream; /* an open descriptor, which is appended to and never replaced */
    const struct file_use *use;
};

static bool is_output(const struct file_use *use)
{
    return use->role == FILE_OUTPUT || use->role == FILE_REPLACING_OUTPUT;
}

/* Returns false for a non-regular file such as a pipe, and for a path that cannot be resolved.
 * `identity->suffix` is null if allocation fails. */
static bool identify_file(const struct file_use *use, struct file_identity *identity)
{
    if (!use->path || !*use->path)
        return false;
    const char *path = strcmp(use->path, "-") != 0 ? use->path
                       : is_output(use)            ? "/dev/stdout"
                                                   : "/dev/stdin";
    struct stat status;
    char target[PATH_MAX], resolved[PATH_MAX];
    bool is_stream, exists = stat(path, &status) == 0;
    if ((exists && !S_ISREG(status.st_mode)) || !follow_final_links(path, target, &is_stream))
        return false;
    bool is_resolved = (!exists || status.st_nlink > 1) && resolve_future_path(path, resolved);
    exists = exists || (is_resolved && stat(resolved, &status) == 0);
    if (exists ? !S_ISREG(status.st_mode) : !is_resolved)
        return false;
    const char *suffix = "";
    if (is_resolved && (!exists || status.st_nlink > 1)) {
        char *slash = strchr(resolved, '\0');
        do {
            slash = memrchr(resolved, '/', slash - resolved);
            if (!slash)
                return false;
            *slash = '\0';
            exists = stat(slash == resolved ? "/" : resolved, &status) == 0;
            *slash = '/';
        } while (!exists);
        suffix = slash;
    }
    *identity = (struct file_identity){status.st_dev, status.st_ino, strdup(suffix), is_stream, use};
    return true;
}

static int compare_files(const struct file_identity *left, const struct file_identity *right)
{
    if (left->device != right->device)
        return left->device < right->device ? -1 : 1;
    if (left->inode != right->inode)
        return left->inode < right->inode ? -1 : 1;
    return strcmp(left->suffix, right->suffix);
}

static int compare_identities(const void *left_pointer, const void *right_pointer)
{
    const struct file_identity *left = left_pointer, *right = right_pointer;
    int order = compare_files(left, right);
    return order ? order : (left->use > right->use) - (left->use < right->use);
}

static bool check_pair(const struct file_identity *output, const struct file_identity *other,
                       char error[OVERWRITE_ERROR_MAX])
{
    if ((output->is_stream && (other->is_stream || !is_output(other->use))) ||
        (output->use->role == FILE_REPLACING_OUTPUT && other->use->role == FILE_REPLACEABLE_INPUT))
        return true;
    if (is_output(other->use))
        snprintf(error, OVERWRITE_ERROR_MAX, "%s and %s would both be written to %s", output->use->label,
                 other->use->label, output->is_stream ? other->use->path : output->use->path);
    else
        snprintf(error, OVERWRITE_ERROR_MAX, "the output %s would overwrite the input %s", output->use->path,
                 path_get_label(other->use->path));
    return false;
}

/* `identities` is sorted, so the uses of one file are adjacent. */
static bool check_sorted(const struct file_identity *identities, size_t count,
                         char error[OVERWRITE_ERROR_MAX])
{
    for (size_t first = 0, index = 0; index < count; index++) {
        if (compare_files(&identities[first], &identities[index]) != 0)
            first = index;
        if (!is_output(identities[index].use))
            continue;
        for (size_t other = first; other < count && !compare_files(&identities[index], &identities[other]);
             other++)
            if (other != index && !check_pair(&identities[index], &identities[other], error))
                return false;
    }
    return true;
}

bool check_overwrites(const struct file_use *uses, size_t use_count, char error[OVERWRITE_ERROR_MAX])
{
    snprintf(error, OVERWRITE_ERROR_MAX, "out of memory");
    struct file_identity *identities = calloc(use_count + 1, sizeof *identities);
    size_t count = 0;
    bool is_safe = identities;
    for (size_t i = 0; is_safe && i < use_count; i++)
        if (identify_file(&uses[i], &identities[count]))
            is_safe = identities[count++].suffix;
    if (is_safe) {
        qsort(identities, count, sizeof *identities, compare_identities);
        is_safe = check_sorted(identities, count, error);
    }
    for (size_t i = 0; i < count; i++)
        free(identities[i].suffix);
    free(identities);
    return is_safe;
}
