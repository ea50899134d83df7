/* Hover shows a value's type, in-place decisions, aliases and lifetime, a function's statistics, or the
 * definition of any other name. The Markdown is built in the job's `text` buffer. */
#include "clients/lsp/handlers.h"

#include "proto/excerpt.h"
#include "proto/json_writer.h"
#include "proto/report_reading.h"

#include <inttypes.h>
#include <stdlib.h>

constexpr size_t EXCERPT_BYTES = 160;
constexpr int MAX_LISTED_ITEM_COUNT = 8;

struct hover {
    struct query *query;
    struct buffer *text;
    struct references references;
    uint32_t part;
    struct source_range part_range;
    const json_t *reply;
};

/* One result or argument among those that the hovered name stands for. */
struct subject {
    const char *name; /* as in the report, such as %r#1 */
    uint32_t site;    /* the offset of its site in the report */
};

static uint32_t get_line_number(const struct hover *hover, uint32_t offset)
{
    return snapshot_get_line_number(hover->query->snapshot, offset) + 1;
}

static uint32_t get_site_offset(const struct hover *hover, const json_t *site)
{
    return snapshot_get_site_offset(hover->query->snapshot, site);
}

/* These two return the records that have such a site at any depth. */
static const json_t *select_records_in_line(const struct hover *hover, const char *section, uint32_t offset)
{
    struct query *query = hover->query;
    const char *member = arena_printf(&query->job.arena, "\"line\":%u,",
                                      snapshot_get_compiler_line_number(query->snapshot, offset));
    return query_select_records(query, reply_get_section(hover->reply, hover->part, section), member);
}

/* An SSA name has no character that JSON escapes. */
static const json_t *select_records_with_value(const struct hover *hover, const char *section,
                                               const char *name)
{
    return query_select_records(hover->query, reply_get_section(hover->reply, hover->part, section),
                                arena_printf(&hover->query->job.arena, "\"value\":\"%s\"", name));
}

/* Appends `text` with Markdown escapes, since op names and symbols may contain any character. */
static void add_escaped_text(struct hover *hover, const char *text)
{
    for (; *text; text++) {
        if (strchr("\\`*[]<>&", *text))
            buffer_append_char(hover->text, '\\');
        buffer_append_char(hover->text, *text == '\n' ? ' ' : *text);
    }
}

static void add_definition(struct hover *hover)
{
    const struct snapshot *snapshot = hover->query->snapshot;
    uint32_t start = hover->references.definition->extent.start;
    struct str line =
        snapshot_get_text(snapshot, (struct source_range){start, snapshot_get_line(snapshot, start).end});
    bool is_cut = line.length > EXCERPT_BYTES;
    for (line.length = is_cut ? EXCERPT_BYTES : line.length; (line.data[line.length] & 0xC0) == 0x80;)
        line.length--;
    buffer_printf(hover->text, "```mlir\n%.*s%s\n```\n", STR_ARG(line), is_cut ? "…" : "");
}

/* ---- Types */

/* Returns whether it is a tensor. */
static bool add_type(struct hover *hover, const struct op *module, struct subject subject)
{
    uint32_t offset = hover->references.definition->range.start - hover->part_range.start;
    auto type = source_get_value_type(&hover->query->job, module, offset, subject.name);
    if (!type.text) {
        add_definition(hover);
        return false;
    }

    buffer_printf(hover->text, "```mlir\n%s : %s\n```\n", subject.name, type.text);
    return type.is_tensor;
}

/* ---- In-place decisions */

static void add_decision(struct hover *hover, const json_t *decision)
{
    const json_t *cause = json_object_get(decision, "cause");
    buffer_append_text(hover->text, cause ? "out of place: " : "in place");
    add_escaped_text(hover, member_get_text(cause, "message"));
    buffer_append_char(hover->text, '\n');
}

static void add_operand_decisions(struct hover *hover, struct subject subject)
{
    uint32_t shown = 0;
    FOR_EACH_ITEM (decision, select_records_in_line(hover, "operands", subject.site)) {
        if (get_site_offset(hover, decision) != subject.site || shown++ >= MAX_LISTED_ITEM_COUNT)
            continue;
        buffer_printf(hover->text,
                      "- **Decision** on its operand `%s`: ", member_get_text(decision, "value"));
        add_decision(hover, decision);
    }
}

static void add_use_decisions(struct hover *hover, struct subject subject)
{
    struct map users = {};
    for (uint32_t i = 0; i < hover->references.uses.count; i++)
        map_put(&hover->query->job.arena, &users, hover->references.uses.items[i]->op, hover);
    uint32_t uses = 0, out_of_place_count = 0;
    FOR_EACH_ITEM (decision, select_records_with_value(hover, "operands", subject.name)) {
        uint32_t user = get_site_offset(hover, decision);
        if (strcmp(member_get_text(decision, "value"), subject.name) != 0 || !map_get(&users, user))
            continue;
        uses++;
        if (json_is_true(json_object_get(decision, "in_place")) ||
            out_of_place_count++ >= MAX_LISTED_ITEM_COUNT)
            continue;
        buffer_printf(hover->text, "- **Decision** on its use in line %u: ", get_line_number(hover, user));
        add_decision(hover, decision);
    }
    if (uses > out_of_place_count)
        buffer_printf(hover->text, "- **Decision**: in place in %u of %u use%s\n", uses - out_of_place_count,
                      uses, uses == 1 ? "" : "s");
}

/* ---- Aliases and lifetimes */

static bool is_subject(const struct hover *hover, const json_t *site, struct subject subject)
{
    return strcmp(member_get_text(site, "value"), subject.name) == 0 &&
           get_site_offset(hover, site) == subject.site;
}

static const json_t *find_alias_set(const struct hover *hover, struct subject subject)
{
    FOR_EACH_ITEM (set, select_records_with_value(hover, "aliases", subject.name))
        FOR_EACH_ITEM (member, set)
            if (is_subject(hover, member, subject))
                return set;
    return nullptr;
}

/* Lists each name once: a value that a pass created can have the name of the value that it replaces. */
static void add_aliases(struct hover *hover, const json_t *set, struct subject subject)
{
    struct str_map listed = {};
    uint32_t count = 0;
    buffer_append_text(hover->text, "- **Aliases**: ");
    FOR_EACH_ITEM (member, set) {
        const char *name = member_get_text(member, "value");
        void **entry = str_map_get_or_insert(&hover->query->job.arena, &listed, str_from_text(name));
        if (*entry || !*name || is_subject(hover, member, subject))
            continue;
        *entry = hover;
        if (count++ < MAX_LISTED_ITEM_COUNT)
            buffer_printf(hover->text, "%s`%s`", count > 1 ? ", " : "", name);
    }
    if (count > MAX_LISTED_ITEM_COUNT)
        buffer_printf(hover->text, " and %u more", count - MAX_LISTED_ITEM_COUNT);
    buffer_append_text(hover->text, count ? "\n" : "none\n");
}

static void add_lifetime(struct hover *hover)
{
    const struct references *references = &hover->references;
    buffer_printf(hover->text, "- **Lifetime**: defined in line %u, ",
                  get_line_number(hover, references->definition->range.start));
    if (references->uses.count)
        buffer_printf(hover->text, "last used in line %u\n",
                      get_line_number(hover, VEC_LAST(&references->uses)->range.start));
    else
        buffer_append_text(hover->text, "never used\n");
}

static const json_t *find_function(const struct hover *hover, struct str name)
{
    name = abbreviate_text(&hover->query->job.arena, name, MAX_REPORTED_SYMBOL_LENGTH);
    FOR_EACH_ITEM (function, reply_get_section(hover->reply, hover->part, "functions"))
        if (str_equal_text(name, member_get_text(function, "name")))
            return function;
    return nullptr;
}

static void add_buffer(struct hover *hover, const json_t *buffer)
{
    const json_t *function = find_function(hover, str_from_text(member_get_text(buffer, "function")));
    buffer_printf(
        hover->text,
        "- **Buffer**: %s, %s, from line %u; lives from step %" PRIu64 " to %" PRIu64 " of %" PRIu64 "%s\n",
        member_format_size(&hover->query->job, buffer, "bytes"), member_get_text(buffer, "storage"),
        get_line_number(hover, get_site_offset(hover, buffer)), member_get_statistic(buffer, "first").value,
        member_get_statistic(buffer, "last").value, member_get_statistic(function, "steps").value,
        json_is_true(json_object_get(buffer, "live_at_peak")) ? ", and at the peak" : "");
}

/* Lists the buffers behind the alias set: those that its ops allocate, and the caller's. */
static void add_buffers(struct hover *hover, const json_t *set)
{
    struct map sites = {};
    FOR_EACH_ITEM (member, set)
        map_put(&hover->query->job.arena, &sites, get_site_offset(hover, member), member);
    map_remove(&sites, INVALID_OFFSET);
    uint32_t shown = 0;
    FOR_EACH_ITEM (buffer, reply_get_section(hover->reply, hover->part, "buffers"))
        if (map_get(&sites, get_site_offset(hover, buffer)) && shown++ < MAX_LISTED_ITEM_COUNT)
            add_buffer(hover, buffer);
    FOR_EACH_ITEM (function, reply_get_section(hover->reply, hover->part, "functions"))
        FOR_EACH_ITEM (argument, json_object_get(function, "arguments"))
            if (map_get(&sites, get_site_offset(hover, argument)) && shown++ < MAX_LISTED_ITEM_COUNT)
                buffer_printf(hover->text, "- **Buffer**: the caller's `%s`, which outlives the call\n",
                              member_get_text(argument, "value"));
    if (!shown)
        buffer_append_text(hover->text,
                           "- **Buffer**: none is allocated for it; it uses a global or another's\n");
}

static void add_subject(struct hover *hover, const struct op *module, struct subject subject)
{
    bool is_tensor = add_type(hover, module, subject);
    subject.name =
        abbreviate_text(&hover->query->job.arena, str_from_text(subject.name), MAX_REPORTED_NAME_LENGTH).data;
    add_operand_decisions(hover, subject);
    add_use_decisions(hover, subject);
    const json_t *set = find_alias_set(hover, subject);
    if (set)
        add_aliases(hover, set, subject);
    else if (is_tensor && reply_get_section(hover->reply, hover->part, "aliases"))
        buffer_append_text(hover->text,
                           "- **Decision**: none; the pipeline removes it, or does not analyse it\n");
    add_lifetime(hover);
    if (set)
        add_buffers(hover, set);
}

/* A use names one result, but `%r:2 =` stands for several. */
static void add_value(struct hover *hover, const struct name *name)
{
    struct query *query = hover->query;
    const struct name *definition = hover->references.definition;
    const struct op *module = query_parse_part(query, hover->part_range);
    const char *number = name->key.data + name->key.length;
    uint64_t first = *number == '#' ? (uint32_t)strtoul(number + 1, nullptr, 10) : 0;
    uint32_t count = name == definition && module && name->result_count > 1 ? name->result_count : 1;
    for (uint64_t i = first; i < first + count && i < first + MAX_LISTED_ITEM_COUNT; i++) {
        struct arena *arena = &query->job.arena;
        struct subject subject = {
            .name = definition->result_count > 1 ? arena_printf(arena, "%.*s#%" PRIu64, STR_ARG(name->key), i)
                                                 : arena_copy_str(arena, name->key).data,
            .site = definition->role == NAME_ARGUMENT ? definition->range.start : definition->op,
        };
        buffer_append_text(hover->text, i > first ? "\n" : "");
        add_subject(hover, module, subject);
    }
}

static void add_statistic(struct hover *hover, const json_t *stats, const char *label, const char *key,
                          bool is_size)
{
    struct job *job = &hover->query->job;
    struct statistic statistic = member_get_statistic(stats, key);
    buffer_printf(hover->text, "- **%s**: %s\n", label,
                  is_size             ? member_format_size(job, stats, key)
                  : statistic.unknown ? format_size(job, statistic)
                                      : arena_printf(&job->arena, "%" PRIu64, statistic.value));
}

static void add_function(struct hover *hover, const struct name *name)
{
    const json_t *stats = json_object_get(find_function(hover, name->key), "stats");
    if (!stats)
        return;
    add_statistic(hover, stats, "Allocations", "allocs", false);
    add_statistic(hover, stats, "Copies", "copies", false);
    add_statistic(hover, stats, "Copied", "copied_bytes", true);
    add_statistic(hover, stats, "Peak", "peak_bytes", true);
}

/* Removes, in place, the markup that this file writes: code fences, emphasis, backticks and escapes. */
static void strip_markdown(struct buffer *text)
{
    size_t length = 0;
    bool is_code = false;
    for (size_t start = 0, end; start < text->length; start = end) {
        const char *newline = memchr(text->data + start, '\n', text->length - start);
        end = newline ? (size_t)(newline + 1 - text->data) : text->length;
        if (str_starts_with((struct str){text->data + start, end - start}, "```")) {
            is_code = !is_code;
            continue;
        }
        for (size_t i = start; i < end; i++) {
            if (!is_code && (text->data[i] == '*' || text->data[i] == '`'))
                continue;
            i += !is_code && text->data[i] == '\\';
            text->data[length++] = text->data[i];
        }
    }
    text->length = length;
}

bool handle_hover(struct query *query)
{
    struct buffer *out = &query->job.output;
    const struct name *name = nullptr;
    if (!query_read_name(query, &name))
        return false;
    const struct names *names = snapshot_get_names(query->snapshot);
    struct hover hover = {.query = query, .text = &query->job.text};
    if (name)
        hover.references = names_resolve(&query->job.arena, names, name);
    if (!name || !hover.references.definition) {
        put_null(out, nullptr);
        return true;
    }
    hover.part = names_find_part(names, name->range.start);
    hover.part_range = names->parts.items[hover.part];
    if (name->kind == TOKEN_VALUE || name->kind == TOKEN_SYMBOL)
        hover.reply = query_get_reply(query, REPORT_REQUEST_DETAILS);
    if (name->kind == TOKEN_VALUE) {
        add_value(&hover, name);
    } else {
        add_definition(&hover);
        add_function(&hover, name);
    }
    open_object(out, nullptr);
    open_object(out, "contents");
    if (!query->session->prefers_markdown)
        strip_markdown(hover.text);
    put_text(out, "kind", query->session->prefers_markdown ? "markdown" : "plaintext");
    put_str(out, "value", buffer_as_str(hover.text));
    close_object(out);
    snapshot_put_range(query->snapshot, out, "range", name->range);
    close_object(out);
    return true;
}
