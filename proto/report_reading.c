#include "proto/report_reading.h"

const struct cause_role cause_roles[] = {
    {"definition", "is defined here"}, {"write", "is written here"}, {"read", "is still read here"}, {0}};

struct statistic member_get_statistic(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    if (!json_is_null(value))
        return (struct statistic){.value = json_integer_value(value)};
    char known[32];
    snprintf(known, sizeof known, "%s_known", key);
    return (struct statistic){.value = json_integer_value(json_object_get(object, known)), .unknown = true};
}

const char *member_get_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

struct source_location member_get_location(struct job *job, const json_t *site)
{
    const char *pointer = json_string_value(json_object_get(site, "pointer"));
    if (pointer)
        return (struct source_location){.pointer = pointer};
    return source_get_location(job, source_get_position(job, member_get_statistic(site, "line").value,
                                                        member_get_statistic(site, "column").value));
}

const char *format_size(struct job *job, struct statistic bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    if (bytes.unknown)
        return "dynamic";
    double amount = (double)bytes.value;
    size_t unit = 0;
    for (; amount >= 1024; unit++)
        amount /= 1024;
    return arena_printf(&job->arena, "%.*f %s", unit && amount < 100, amount, units[unit]);
}

const json_t *member_get_with_suffix(const json_t *object, const char *key, const char *suffix)
{
    char name[32];
    snprintf(name, sizeof name, "%s_%s", key, suffix);
    return json_object_get(object, name);
}

const char *member_format_size(struct job *job, const json_t *object, const char *key)
{
    struct statistic bytes = member_get_statistic(object, key);
    const char *formula = json_string_value(member_get_with_suffix(object, key, "formula"));
    const json_t *maximum = member_get_with_suffix(object, key, "max");
    const char *prefix = member_get_with_suffix(object, key, "is_bound") ? "at most " : "";
    if (!formula)
        return arena_printf(&job->arena, "%s%s", prefix, format_size(job, bytes));
    if (bytes.unknown && !maximum)
        return arena_printf(&job->arena, "%s%s B", prefix, formula);
    if (maximum)
        bytes = (struct statistic){.value = json_integer_value(maximum)};
    return arena_printf(&job->arena, "%s%s (%s B)", maximum ? "at most " : prefix, format_size(job, bytes),
                        formula);
}
