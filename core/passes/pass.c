#include "core/passes/pass.h"

#include "core/support/name_matcher.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

struct pass_context {
    struct map module_states; /* by op id */
};

struct module_pass_state *pass_get_module_state(struct job *job, const struct op *root)
{
    if (!job->pass_context)
        job->pass_context = ARENA_NEW(&job->arena, struct pass_context);
    struct module_pass_state *state = map_get(&job->pass_context->module_states, root->id);
    if (!state) {
        state = ARENA_NEW(&job->arena, struct module_pass_state);
        map_put(&job->arena, &job->pass_context->module_states, root->id, state);
    }
    return state;
}

static bool parse_bool(const char *text, bool *result)
{
    *result = !*text || strcasecmp(text, "true") == 0 || strcmp(text, "1") == 0;
    return *result || strcasecmp(text, "false") == 0 || strcmp(text, "0") == 0;
}

static bool parse_count(const char *text, int64_t *result)
{
    char *end;
    errno = 0;
    *result = strtoll(text, &end, 0);
    return end != text && !*end && !errno && *result >= 0;
}

static bool parse_choice(const char *const *choices, struct str text, int *result)
{
    for (*result = 0; choices[*result]; ++*result)
        if (str_equal_text(text, choices[*result]))
            return true;
    return false;
}

static struct str trim_list_item(const char *start, const char *end)
{
    while (start < end && strchr(" \"'", *start))
        start++;
    while (start < end && strchr(" \"'", end[-1]))
        end--;
    return (struct str){start, (size_t)(end - start)};
}

/* An option that is given twice lists the items of both. */
static void extend_list(struct job *job, struct str text, struct str_list *list)
{
    VEC(struct str) items = {};
    for (uint32_t i = 0; i < list->count; i++)
        VEC_PUSH(&job->arena, &items, list->items[i]);
    for (const char *at = text.data, *end = at + text.length; at < end;) {
        const char *comma = memchr(at, ',', (size_t)(end - at));
        VEC_PUSH(&job->arena, &items, arena_copy_str(&job->arena, trim_list_item(at, comma ? comma : end)));
        at = comma ? comma + 1 : end;
    }
    *list = (struct str_list){items.items, items.count};
}

static const char *describe_expected_value(struct job *job, const struct pass_option *option)
{
    if (option->kind != OPTION_CHOICE)
        return option->kind == OPTION_BOOL ? "true or false" : "a non-negative integer";
    const char *text = option->choices[0];
    for (const char *const *choice = option->choices + 1; *choice; choice++)
        text = arena_printf(&job->arena, "%s%s%s", text, choice[1] ? ", " : " or ", *choice);
    return text;
}

static bool set_option(struct job *job, const struct pass_def *pass, const struct pass_option *option,
                       void *options, struct str value)
{
    void *field = (char *)options + option->offset;
    value = arena_copy_str(&job->arena, value);
    bool valid = true;
    switch (option->kind) {
    case OPTION_BOOL:
        valid = parse_bool(value.data, field);
        break;
    case OPTION_INT:
        valid = parse_count(value.data, field);
        break;
    case OPTION_CHOICE:
        valid = parse_choice(option->choices, value, field);
        break;
    case OPTION_STRING:
        *(struct str *)field = value;
        break;
    case OPTION_LIST:
        extend_list(job, value, field);
        break;
    case OPTION_REMOVED:
        return diag_error(job, location_from_position(0), "pipeline",
                          "option '%s' of '%s' no longer exists: %s", option->name, pass->name, option->help);
    }
    return valid ||
           diag_error(job, location_from_position(0), "pipeline", "option '%s' of '%s' takes %s, not '%s'",
                      option->name, pass->name, describe_expected_value(job, option), value.data);
}

const struct pass_option *pass_find_option(const struct pass_def *pass, struct str name)
{
    for (const struct pass_option *option = pass->options; option && option->name; option++)
        if (str_equal_text(name, option->name))
            return option;
    return nullptr;
}

bool pass_set_option(struct job *job, const struct pass_def *pass, void *options, struct str name,
                     struct str value)
{
    const struct pass_option *found = pass_find_option(pass, name);
    if (found)
        return set_option(job, pass, found, options, value);
    struct name_matcher matcher = {.query = name};
    for (const struct pass_option *option = pass->options; option && option->name; option++)
        if (option->kind != OPTION_REMOVED)
            name_matcher_add_candidate(&matcher, option->name);
    if (!matcher.best)
        return diag_error(job, location_from_position(0), "pipeline",
                          "pass '%s' takes no options, but got '%.*s'", pass->name, STR_ARG(name));
    return diag_error(job, location_from_position(0), "pipeline",
                      "pass '%s' has no option '%.*s'; the nearest is '%s'", pass->name, STR_ARG(name),
                      matcher.best);
}

void *pass_create_default_options(struct job *job, const struct pass_def *pass)
{
    void *options = arena_allocate(&job->arena, pass->options_size);
    for (const struct pass_option *option = pass->options; option && option->name; option++)
        if (option->default_text)
            set_option(job, pass, option, options, str_from_text(option->default_text));
    return options;
}

static struct str join_list(struct job *job, const struct str_list *list)
{
    size_t start = job->text.length;
    for (uint32_t i = 0; i < list->count; i++)
        buffer_printf(&job->text, "%s%.*s", i ? "," : "", STR_ARG(list->items[i]));
    if (job->text.length == start)
        return (struct str){};
    struct str text =
        arena_copy_str(&job->arena, (struct str){job->text.data + start, job->text.length - start});
    job->text.length = start;
    return text;
}

struct str pass_format_option(struct job *job, const struct pass_option *option, const void *options)
{
    const void *field = (const char *)options + option->offset;
    switch (option->kind) {
    case OPTION_BOOL:
        return str_from_text(*(const bool *)field ? "true" : "false");
    case OPTION_INT:
        return str_from_text(arena_printf(&job->arena, "%" PRId64, *(const int64_t *)field));
    case OPTION_CHOICE:
        return str_from_text(option->choices[*(const int *)field]);
    case OPTION_STRING:
        return *(const struct str *)field;
    case OPTION_LIST:
        return join_list(job, field);
    case OPTION_REMOVED:
        break;
    }
    return (struct str){};
}

bool pass_run(struct job *job, const struct pass_def *pass, struct op *root, const void *options)
{
    assert(pass->run && "a pass pipeline runs only in the pass manager");
    job_check_limits(job);
    struct job_mark mark = job_get_mark(job);
    analysis_cache_invalidate(job, 0);
    bool succeeded = pass->run(job, root, options ? options : pass_create_default_options(job, pass));
    analysis_cache_invalidate(job, 0);
    job_release(job, mark);
    return succeeded;
}
