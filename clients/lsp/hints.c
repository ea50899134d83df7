/* One inlay hint after the name of each op that allocates or copies. */
#include "clients/lsp/handlers.h"

#include "proto/json_writer.h"
#include "proto/report_reading.h"

#include <inttypes.h>

constexpr int MAX_LISTED_COST_COUNT = 6;

struct hint {
    uint32_t offset;
    uint32_t cost_count;
    const char *label, *tooltip;
};

struct hints {
    struct query *query;
    struct source_range range;
    struct map by_offset;
    VEC(struct hint *) in_order;
};

static const char *format_cost(struct job *job, const json_t *record, const char *verb)
{
    const char *size = member_format_size(job, record, "bytes");
    struct statistic execution_count = member_get_statistic(record, "times");
    if (execution_count.unknown || execution_count.value == 1)
        return arena_printf(&job->arena, "%s %s", verb, size);
    return arena_printf(&job->arena, "%s %s × %" PRIu64, verb, size, execution_count.value);
}

static const char *join_text(struct arena *arena, const char *first, const char *separator,
                             const char *second)
{
    return *first ? arena_printf(arena, "%s%s%s", first, separator, second) : second;
}

static struct hint *get_or_create_hint(struct hints *hints, uint32_t offset)
{
    struct arena *arena = &hints->query->job.arena;
    struct hint *hint = map_get(&hints->by_offset, offset);
    if (!hint) {
        hint = arena_copy(arena, &(struct hint){offset, 0, "", ""}, sizeof *hint);
        map_put(arena, &hints->by_offset, offset, hint);
        VEC_PUSH(arena, &hints->in_order, hint);
    }
    return hint;
}

static void add_cost(struct hints *hints, const json_t *record, const char *verb)
{
    struct job *job = &hints->query->job;
    struct source_range op = token_get_site_range(hints->query->snapshot, record);
    job_poll(job);
    if (op.start == op.end || op.end < hints->range.start || op.end > hints->range.end)
        return;
    struct hint *hint = get_or_create_hint(hints, op.end);
    if (hint->cost_count++ >= MAX_LISTED_COST_COUNT)
        return;
    hint->label = join_text(&job->arena, hint->label, ", ", format_cost(job, record, verb));
    const char *cause = member_get_text(json_object_get(record, "cause"), "message");
    if (!strstr(hint->tooltip, cause))
        hint->tooltip = join_text(&job->arena, hint->tooltip, "\n", cause);
}

static void put_hint(struct query *query, const struct hint *hint)
{
    struct buffer *out = &query->job.output;
    open_object(out, nullptr);
    snapshot_put_position(query->snapshot, out, "position", hint->offset);
    put_text(out, "label",
             hint->cost_count > MAX_LISTED_COST_COUNT
                 ? arena_printf(&query->job.arena, "%s and %u more", hint->label,
                                hint->cost_count - MAX_LISTED_COST_COUNT)
                 : hint->label);
    put_text(out, "tooltip", hint->tooltip);
    put_bool(out, "paddingLeft", true);
    close_object(out);
}

bool handle_inlay_hints(struct query *query)
{
    struct hints hints = {.query = query};
    if (!query_read_range(query, &hints.range))
        return false;
    FOR_EACH_ITEM (report, reply_get_parts(query_get_reply(query, REPORT_REQUEST_DETAILS))) {
        FOR_EACH_ITEM (buffer, json_object_get(report, "buffers")) {
            const char *storage = member_get_text(buffer, "storage");
            add_cost(&hints, buffer, strcmp(storage, "heap") == 0 ? "alloc" : storage);
        }
        FOR_EACH_ITEM (copy, json_object_get(report, "copies"))
            add_cost(&hints, copy, "copy");
    }
    open_array(&query->job.output, nullptr);
    for (uint32_t i = 0; i < hints.in_order.count; i++)
        put_hint(query, hints.in_order.items[i]);
    close_array(&query->job.output);
    return true;
}
