/* Groups and ranks the report's records, and checks its statistics against the user's limits. */
#include "proto/explain.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

static struct str format_group_key(struct job *job, const json_t *record, struct statistic bytes)
{
    const json_t *cause = json_object_get(record, "cause");
    return str_from_text(arena_printf(&job->arena, "%" PRIu64 " %d %s %s %s %s %s %s %s", bytes.value,
                                      bytes.unknown, member_get_text(record, "bytes_formula"),
                                      member_get_text(record, "op"), member_get_text(record, "type"),
                                      member_get_text(cause, "kind"),
                                      member_get_text(json_object_get(cause, "subject"), "op"),
                                      member_get_text(json_object_get(cause, "write"), "op"),
                                      member_get_text(json_object_get(cause, "read"), "op")));
}

static int compare_bytes_descending(const void *left, const void *right)
{
    const struct record_group *a = *(struct record_group *const *)left,
                              *b = *(struct record_group *const *)right;
    if (a->bytes.value != b->bytes.value)
        return a->bytes.value > b->bytes.value ? -1 : 1;
    return (a > b) - (a < b);
}

static record_group_vec sort_groups(struct job *job, const record_group_vec *groups)
{
    struct record_group **order = ARENA_ARRAY(&job->arena, struct record_group *, groups->count);
    for (uint32_t i = 0; i < groups->count; i++)
        order[i] = &groups->items[i];
    qsort(order, groups->count, sizeof *order, compare_bytes_descending);
    record_group_vec result = {};
    for (uint32_t i = 0; i < groups->count; i++)
        VEC_PUSH(&job->arena, &result, *order[i]);
    return result;
}

/* With `only_at_peak`, a buffer's size counts once. Otherwise it is multiplied by the execution count. */
static record_group_vec rank_records(struct job *job, const json_t *records, bool only_at_peak)
{
    record_group_vec groups = {};
    VEC_RESERVE(&job->arena, &groups, 1);
    struct str_map indices = {};
    for (size_t i = 0; i < json_array_size(records); i++) {
        json_t *record = json_array_get(records, i);
        if (only_at_peak && !json_is_true(json_object_get(record, "live_at_peak")))
            continue;
        struct statistic bytes = member_get_statistic(record, only_at_peak ? "bytes" : "total_bytes");
        uint32_t **index =
            (uint32_t **)str_map_get_or_insert(&job->arena, &indices, format_group_key(job, record, bytes));
        if (!*index) {
            *index = arena_copy(&job->arena, &groups.count, sizeof groups.count);
            VEC_PUSH(&job->arena, &groups, (struct record_group){.bytes.unknown = bytes.unknown});
        }
        struct record_group *group = &groups.items[**index];
        VEC_PUSH(&job->arena, &group->records, record);
        group->bytes.value += bytes.value;
        if (group->bytes.value > INT64_MAX)
            group->bytes.value = INT64_MAX;
    }
    return sort_groups(job, &groups);
}

bool parse_byte_size(const char *text, uint64_t *bytes)
{
    static const char prefixes[] = "KMGT";
    char *unit;
    double size = strtod(text, &unit);
    unit += strspn(unit, " ");
    const char *prefix = *unit ? strchr(prefixes, toupper((unsigned char)*unit)) : nullptr;
    unit += prefix != nullptr;
    bool is_decimal = strcasecmp(unit, "B") == 0;
    for (ptrdiff_t power = prefix ? prefix - prefixes + 1 : 0; power > 0; power--)
        size *= is_decimal ? 1000 : 1024;
    if (!isdigit((unsigned char)*text) || size >= 0x1p63 ||
        (*unit && !is_decimal && !(prefix && strcasecmp(unit, "iB") == 0)))
        return false;
    *bytes = (uint64_t)size;
    return true;
}

static void check_gates(struct explanation *explanation)
{
    struct arena *arena = &explanation->job->arena;
    for (struct gate *gate = explanation->gates; gate < explanation->gates + GATE_COUNT; gate++) {
        const json_t *stats = json_object_get(explanation->report, "stats");
        const json_t *maximum = member_get_with_suffix(stats, gate->statistic_name, "max");
        const char *formula =
            json_string_value(member_get_with_suffix(stats, gate->statistic_name, "formula"));
        struct statistic statistic = maximum ? (struct statistic){.value = json_integer_value(maximum)}
                                             : member_get_statistic(stats, gate->statistic_name);
        if (gate->text && statistic.unknown && formula)
            gate->failure = arena_printf(arena,
                                         "%s is %s, which is dynamic; give its inputs bounds with "
                                         "--dimensions to check it against --%s=%s",
                                         gate->statistic_name, formula, gate->flag, gate->text);
        else if (gate->text && statistic.unknown)
            gate->failure = arena_printf(arena,
                                         "%s depends on dynamic sizes, trip counts or branches, so it cannot "
                                         "be checked against --%s=%s",
                                         gate->statistic_name, gate->flag, gate->text);
        else if (gate->text && statistic.value > gate->limit)
            gate->failure = arena_printf(arena, "%s %s %" PRIu64 ", which is %" PRIu64 " more than --%s=%s",
                                         gate->statistic_name, maximum ? "may reach" : "is", statistic.value,
                                         statistic.value - gate->limit, gate->flag, gate->text);
    }
}

void explanation_rank(struct explanation *explanation, json_t *reply)
{
    explanation->reply = reply;
    explanation->report = json_object_get(reply, "report");
    const json_t *buffers = json_object_get(explanation->report, "buffers");
    explanation->copies =
        rank_records(explanation->job, json_object_get(explanation->report, "copies"), false);
    explanation->allocations = rank_records(explanation->job, buffers, false);
    explanation->at_peak = rank_records(explanation->job, buffers, true);
    struct gate *gates = explanation->gates;
    gates[GATE_COPIED_BYTES] = (struct gate){.flag = "max-copied-bytes", .statistic_name = "copied_bytes"};
    gates[GATE_PEAK_BYTES] = (struct gate){.flag = "max-peak-bytes", .statistic_name = "peak_bytes"};
    for (size_t i = 0; i < GATE_COUNT; i++) {
        const char *text = explanation->options->limits[i];
        if (text && explanation->report && parse_byte_size(text, &gates[i].limit))
            gates[i].text = text;
    }
    check_gates(explanation);
}

bool explanation_is_ok(const struct explanation *explanation)
{
    return explanation->report && !explanation->gates[GATE_COPIED_BYTES].failure &&
           !explanation->gates[GATE_PEAK_BYTES].failure;
}

json_t *explanation_own_tree(struct explanation *explanation, json_t *tree)
{
    if (!explanation->trees)
        explanation->trees = json_array();
    if (json_array_append_new(explanation->trees, tree) != 0)
        budget_raise_exhausted(&explanation->job->budget);
    return tree;
}

void explanation_destroy(struct explanation *explanation)
{
    json_decref(explanation->trees);
}
