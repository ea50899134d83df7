#include "clients/ctl/batch_plan.h"

#include <errno.h>
#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcmp(dot, extension) == 0;
}

/* Returns the path of `entry` relative to its directory operand, or the base name of a file operand. */
static const char *get_relative_path(const FTSENT *entry)
{
    const char *name = entry->fts_path + entry->fts_pathlen;
    for (int level = entry->fts_level ? entry->fts_level : 1; level > 0 && name > entry->fts_path; level--) {
        const char *slash = memrchr(entry->fts_path, '/', name - entry->fts_path);
        name = slash ? slash : entry->fts_path;
    }
    return name + (*name == '/');
}

static char *format_output_path(const struct batch_plan *plan, const char *name, const char *suffix)
{
    size_t stem = strlen(name);
    if (has_extension(name, ".mlir") || has_extension(name, ".mlirbc") || has_extension(name, ".json"))
        stem = strrchr(name, '.') - name;
    char *path;
    int length = asprintf(&path, "%s/%.*s%s%s", plan->output_directory, (int)stem, name,
                          plan->output_extension, suffix);
    return require_memory(length < 0 ? nullptr : path);
}

static void add_file(struct batch_plan *plan, const FTSENT *entry)
{
    if (plan->count == plan->capacity) {
        plan->capacity = plan->capacity ? 2 * plan->capacity : 64;
        plan->files = require_memory(reallocarray(plan->files, plan->capacity, sizeof *plan->files));
    }
    plan->files[plan->count++] = (struct batch_file){
        .input = require_memory(strdup(entry->fts_path)),
        .output = plan->writes_modules ? format_output_path(plan, get_relative_path(entry), "") : nullptr,
        .report = plan->writes_reports ? format_output_path(plan, get_relative_path(entry), ".report.json")
                                       : nullptr,
    };
}

static bool is_output_directory(const struct batch_plan *plan, const struct stat *directory)
{
    struct stat output;
    char resolved[PATH_MAX];
    return plan->output_directory && resolve_future_path(plan->output_directory, resolved) &&
           stat(resolved, &output) == 0 && output.st_dev == directory->st_dev &&
           output.st_ino == directory->st_ino;
}

static bool visit_entry(struct batch_plan *plan, FTS *walk, FTSENT *entry)
{
    bool was_named = entry->fts_level == FTS_ROOTLEVEL;
    bool is_selected =
        was_named || has_extension(entry->fts_name, plan->input_extension) ||
        (strcmp(plan->input_extension, ".mlir") == 0 && has_extension(entry->fts_name, ".mlirbc"));
    switch (entry->fts_info) {
    case FTS_DNR:
    case FTS_ERR:
    case FTS_NS:
        report_error(EXIT_USAGE, "cannot read %s: %s", entry->fts_path, strerror(entry->fts_errno));
        return false;
    case FTS_D:
        if (!was_named && is_output_directory(plan, entry->fts_statp))
            fts_set(walk, entry, FTS_SKIP);
        return true;
    case FTS_F:
    case FTS_SLNONE: /* reading it will fail, and be counted */
        if (is_selected)
            add_file(plan, entry);
        return true;
    default:
        if (was_named && entry->fts_info == FTS_DEFAULT)
            add_file(plan, entry);
        return true;
    }
}

static int compare_entries(const FTSENT **left, const FTSENT **right)
{
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

static bool check_plan_overwrites(const struct batch_plan *plan, const struct invocation *invocation)
{
    struct file_use *uses = require_memory(calloc(3 * plan->count + 1, sizeof *uses));
    size_t use_count = 0;
    for (const struct batch_file *file = plan->files; file < plan->files + plan->count; file++) {
        uses[use_count++] = (struct file_use){.path = file->input, .role = FILE_INPUT};
        uses[use_count++] = (struct file_use){file->output, FILE_OUTPUT, file->input};
        uses[use_count++] = (struct file_use){file->report, FILE_OUTPUT, file->input};
    }
    bool is_safe = command_check_overwrites(invocation, uses, use_count);
    free(uses);
    return is_safe;
}

bool batch_plan_collect_files(struct batch_plan *plan, const struct invocation *invocation)
{
    FTS *walk = fts_open(invocation->operands, FTS_LOGICAL, compare_entries);
    if (!walk) {
        report_error(EXIT_USAGE, "cannot read the inputs: %s", strerror(errno));
        return false;
    }
    bool complete = true;
    for (FTSENT *entry; complete && (entry = fts_read(walk));)
        complete = visit_entry(plan, walk, entry);
    fts_close(walk);
    return complete && (!plan->output_directory || check_plan_overwrites(plan, invocation));
}

void batch_plan_free(struct batch_plan *plan)
{
    for (size_t i = 0; i < plan->count; i++) {
        free(plan->files[i].input);
        free(plan->files[i].output);
        free(plan->files[i].report);
    }
    free(plan->files);
}
