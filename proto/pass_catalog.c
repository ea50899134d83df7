#include "proto/pass_catalog.h"

#include "core/passes/pipeline.h"

bool pass_catalog_contains(struct str name)
{
    return pass_find(name);
}

void pass_catalog_add_candidates(struct name_matcher *matcher)
{
    pass_add_name_candidates(matcher);
}

static void print_option(FILE *out, const struct pass_option *option)
{
    static const char *const value_names[] = {[OPTION_BOOL] = "",
                                              [OPTION_INT] = "=N",
                                              [OPTION_CHOICE] = "",
                                              [OPTION_STRING] = "=TEXT",
                                              [OPTION_LIST] = "=A,B,..."};
    fprintf(out, "        %s%s", option->name, value_names[option->kind]);
    for (const char *const *choice = option->choices; choice && *choice; choice++)
        fprintf(out, "%c%s", choice == option->choices ? '=' : '|', *choice);
    if (option->default_text)
        fprintf(out, " (default: %s)", option->default_text);
    fputc('\n', out);
    if (option->help)
        fprintf(out, "            %s\n", option->help);
}

static void print_pass(FILE *out, const struct pass_def *pass)
{
    fprintf(out, "  --%s\n      %s\n", pass->name, pass->summary);
    for (const struct pass_option *option = pass->options; option && option->name; option++)
        if (option->kind != OPTION_REMOVED)
            print_option(out, option);
}

void pass_catalog_print_pipelines(FILE *out)
{
    for (const struct builtin_pipeline *builtin = builtin_pipelines; builtin->name; builtin++)
        fprintf(out, "  %-10s %s\n", builtin->name, builtin->summary);
}

void pass_catalog_print_passes(FILE *out)
{
    for (const struct pass_def *const *const *list = pass_lists; *list; list++)
        for (const struct pass_def *const *pass = *list; *pass; pass++)
            print_pass(out, *pass);
}
