/* A pass is a name, a table of options and a function. A pass pipeline has a list of elements instead of the
 * function, and the pipeline parser expands it. */
#ifndef BUFD_PASSES_PASS_H
#define BUFD_PASSES_PASS_H

#include "core/analysis/cache.h"
#include "core/ir/ir.h"
#include "core/support/name_matcher.h"

struct str_list {
    const struct str *items;
    uint32_t count;
};

/* Each kind names the type of its field in the options structure. */
enum option_kind {
    OPTION_BOOL,    /* bool */
    OPTION_INT,     /* int64_t, never negative */
    OPTION_CHOICE,  /* int: the index in `choices` */
    OPTION_STRING,  /* struct str */
    OPTION_LIST,    /* struct str_list */
    OPTION_REMOVED, /* none: using it is an error, and `help` names the replacement */
};

struct pass_option {
    const char *name;
    enum option_kind kind;
    size_t offset;
    const char *default_text;   /* as a user would write it; null for zero */
    const char *const *choices; /* ends in null */
    const char *help;
};

struct pipeline_element {
    const char *text;               /* in the textual pipeline syntax */
    const struct pass_def *only_in; /* of the pipelines that share the list; null for all */
    /* A boolean option of the pipeline that enables the element, or disables it after "!". May be null. */
    const char *required_flag;
};

struct pass_def {
    const char *name;
    const char *class_name; /* in IR dumps; null for `name` in camel case, followed by "Pass" */
    const char *summary;
    const struct pass_option *options; /* ends in {}; may be null */
    size_t options_size;
    /* `root` is a module. Returns false after reporting an error. The scratch arena is released afterwards.
     */
    bool (*run)(struct job *job, struct op *root, const void *options);
    /* Of a pipeline, which has no `run`; ends in {}. Each pass in it inherits the pipeline's options that
     * have the same name as one of its own. */
    const struct pipeline_element *elements;
    /* Reports options that contradict each other, when the pipeline is parsed. May be null. */
    bool (*check_options)(struct job *job, const void *options);
    uint32_t preserved_analyses; /* a mask of enum analysis_kind */
    bool needs_module;           /* it cannot be nested under a function */
};

/* `NAME(PASS, ...)` in a pipeline runs the passes on each module for which `evaluate` returns true. */
struct pass_condition {
    const char *name;
    bool (*evaluate)(struct job *job, const struct op *root);
};

/* Replaces the next run of `pass` on one module by a call of `run`, which itself runs the pass. */
struct pass_wrapper {
    const struct pass_def *pass;
    bool (*run)(struct job *job, struct op *root, const void *options, void *data);
    void *data;
};

/* What the passes on one module record for later passes and conditions. */
struct module_pass_state {
    struct pass_wrapper wrapper;
    bool is_nested;       /* the running pass is under an op anchor, so it may not add or erase symbols */
    bool has_dealloc_ops; /* the last ownership pass created a bufferization.dealloc */
    bool needs_dealloc_cleanup; /* it left ops that cse or canonicalize can remove */
};

/* In the job's arena; all zero at first. */
struct module_pass_state *pass_get_module_state(struct job *job, const struct op *root);

/* Runs one pass outside the pass manager, and invalidates all cached analyses before and after it. `options`
 * is the pass's own structure, or null for its defaults. */
[[nodiscard]] bool pass_run(struct job *job, const struct pass_def *pass, struct op *root,
                            const void *options);
/* A pass's options at their defaults, in the job's arena. */
void *pass_create_default_options(struct job *job, const struct pass_def *pass);
/* Returns null if `pass` has no option of that name. */
const struct pass_option *pass_find_option(const struct pass_def *pass, struct str name);
/* Sets one field of `options` from the user's text. Returns false after reporting an error. */
[[nodiscard]] bool pass_set_option(struct job *job, const struct pass_def *pass, void *options,
                                   struct str name, struct str value);
/* Returns the text for which pass_set_option() sets the field to its value in `options`. */
struct str pass_format_option(struct job *job, const struct pass_option *option, const void *options);

/* The registry, which core/passes/pipelines/registry.c defines. Each list ends in null. */
extern const struct pass_def *const *const pass_lists[];
extern const struct pass_condition *const pass_conditions[];

/* Returns null if no pass or pass pipeline has that name. */
const struct pass_def *pass_find(struct str name);
/* Adds the name of each pass and pass pipeline to `matcher`. */
void pass_add_name_candidates(struct name_matcher *matcher);

#endif
