#include "proto/unknown_name.h"

#include "core/support/name_matcher.h"

#include <stdio.h>

constexpr size_t MAX_NAME_LENGTH = 80;
constexpr size_t MAX_FLAG_COUNT = 64;

const char *format_unknown_name(char message[UNKNOWN_NAME_MESSAGE_MAX], const char *kind, const char *name,
                                const char *const *valid)
{
    char shown[MAX_NAME_LENGTH + 1] = "";
    for (size_t i = 0; i < MAX_NAME_LENGTH && name[i]; i++)
        shown[i] = (unsigned char)name[i] < ' ' ? '?' : name[i];
    struct name_matcher matcher = {.query = str_from_text(shown)};
    for (; *valid; valid++)
        name_matcher_add_candidate(&matcher, *valid);
    const char *form =
        matcher.best && name_matcher_has_match(&matcher) ? "did you mean" : "the nearest valid one is";
    if (matcher.best)
        snprintf(message, UNKNOWN_NAME_MESSAGE_MAX, "unknown %s '%s'; %s '%s'%s", kind, shown, form,
                 matcher.best, name_matcher_has_match(&matcher) ? "?" : "");
    else
        snprintf(message, UNKNOWN_NAME_MESSAGE_MAX, "unknown %s '%s'", kind, shown);
    return message;
}

const char *format_unknown_flag(char message[UNKNOWN_NAME_MESSAGE_MAX], const char *argument,
                                const struct option *flags)
{
    const char *valid[MAX_FLAG_COUNT + 1] = {};
    for (size_t i = 0; i < MAX_FLAG_COUNT && flags[i].name; i++)
        valid[i] = flags[i].name;
    argument += strspn(argument, "-");
    char name[MAX_NAME_LENGTH + 1];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(argument, "="), argument);
    return format_unknown_name(message, "option", name, valid);
}
