/* Text form of an explanation: the largest copies with their source lines, then tables of the buffers. */
#include "proto/explain.h"

#include "core/ir/attr.h"
#include "core/text/text.h"
#include "proto/excerpt.h"

#include <inttypes.h>
#include <stdckdint.h>

#define PLAIN "\033[0m"
#define BOLD "\033[1m"
#define FAINT "\033[2m"
#define RED "\033[1;31m"
#define GREEN "\033[1;32m"
#define YELLOW "\033[1;33m"
#define BLUE "\033[1;34m"
#define CYAN "\033[1;36m"

constexpr int MAX_LISTED_REPEAT_COUNT = 6;
constexpr int MAX_LABEL_COUNT = 4;

struct text_writer {
    struct job *job;
    struct buffer *out;
    bool uses_color;
    unsigned top;
};

/* `colour` may be null. */
static void print_styled(const struct text_writer *writer, const char *color, const char *format, ...)
    PRINTF_LIKE(3, 4);
static void print_styled(const struct text_writer *writer, const char *color, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(&writer->job->arena, format, arguments);
    va_end(arguments);
    bool is_colored = color && writer->uses_color;
    buffer_append_text(writer->out, is_colored ? color : "");
    buffer_append_printable(writer->out, str_from_text(text));
    buffer_append_text(writer->out, is_colored ? PLAIN : "");
}

static const char *format_count(const struct text_writer *writer, struct statistic count, const char *one,
                                const char *many)
{
    if (count.unknown)
        return arena_printf(&writer->job->arena, "a dynamic number of %s", many);
    return arena_printf(&writer->job->arena, "%" PRIu64 " %s", count.value, count.value == 1 ? one : many);
}

static const char *format_stats(const struct text_writer *writer, const json_t *stats)
{
    struct job *job = writer->job;
    struct statistic copied = member_get_statistic(stats, "copied_bytes");
    return arena_printf(
        &job->arena, "%s, %s%s, peak %s",
        format_count(writer, member_get_statistic(stats, "allocs"), "allocation", "allocations"),
        format_count(writer, member_get_statistic(stats, "copies"), "copy", "copies"),
        (copied.value && !copied.unknown) || json_object_get(stats, "copied_bytes_formula")
            ? arena_printf(&job->arena, " of %s", member_format_size(job, stats, "copied_bytes"))
            : "",
        member_format_size(job, stats, "peak_bytes"));
}

const struct attr *site_find_user_location(struct job *job, const json_t *site)
{
    const char *text = member_get_text(site, "loc");
    return *text ? find_file_location(text_parse_attr(job, str_from_text(text), 0)) : nullptr;
}

/* A site in bytecode has none. */
static bool has_position(const json_t *site)
{
    return json_object_get(site, "line") || json_object_get(site, "pointer");
}

/* Returns the user's own source location, such as a Python line, or null. */
static const char *format_user_location(const struct text_writer *writer, const json_t *site)
{
    const struct attr *file = site_find_user_location(writer->job, site);
    if (!file || file->count < 2)
        return nullptr;
    return arena_printf(&writer->job->arena, "%.*s:%" PRId64 ":%" PRId64, STR_ARG(file->text), file->ints[0],
                        file->ints[1]);
}

static const char *format_location(const struct text_writer *writer, const json_t *site)
{
    struct source_location source_location = member_get_location(writer->job, site);
    if (source_location.line)
        return arena_printf(&writer->job->arena, "%u:%u", source_location.line, source_location.column);
    const char *text = has_position(site) ? source_location.pointer : format_user_location(writer, site);
    return text ? text : "?";
}

/* Follows format_location() with the user's location, or else with the whole loc(...). */
static void print_user_location(const struct text_writer *writer, const json_t *site)
{
    const char *text = format_user_location(writer, site);
    if (text && has_position(site))
        print_styled(writer, FAINT, "  from %s", text);
    else if (!text && *member_get_text(site, "loc"))
        print_styled(writer, FAINT, "  %.120s", member_get_text(site, "loc"));
}

struct label {
    const json_t *site;
    const char *description;
    const char *color;
    struct source_location location;
};

static bool is_name_byte(char byte)
{
    return (byte >= '0' && byte <= '9') || ((byte | ' ') >= 'a' && (byte | ' ') <= 'z') ||
           (byte && strchr("%_.$#\"-", byte));
}

/* Moves `location` from the op's name to `value`, if that occurs on the line. Returns the width to
 * underline. */
static size_t find_underline(struct source_location *source_location, const char *value, bool is_definition)
{
    struct str line = source_location->line_text;
    size_t length = strlen(value);
    for (size_t at = is_definition ? 0 : source_location->column - 1; length && at + length <= line.length;
         at++) {
        if (memcmp(line.data + at, value, length) != 0 ||
            (at + length < line.length && is_name_byte(line.data[at + length])))
            continue;
        source_location->column = at + 1;
        return length;
    }
    constexpr size_t MAX_UNDERLINE_WIDTH = 60;
    size_t width = 1;
    while (width < MAX_UNDERLINE_WIDTH && source_location->column - 1 + width < line.length &&
           is_name_byte(line.data[source_location->column - 1 + width]))
        width++;
    return width;
}

static void print_label(const struct text_writer *writer, struct label *label, int gutter, bool repeats_line)
{
    const char *value = member_get_text(label->site, "value");
    const char *subject = *value ? value : member_get_text(label->site, "op");
    if (!label->location.line) {
        print_styled(writer, BLUE, "%*s = ", gutter, "");
        print_styled(writer, label->color, "%s %s", *subject ? subject : "it", label->description);
        print_styled(writer, nullptr, ": %s", format_location(writer, label->site));
        print_user_location(writer, label->site);
        print_styled(writer, nullptr, "\n");
        return;
    }
    size_t width = find_underline(&label->location, value, label->description == cause_roles[0].description);
    size_t start = writer->out->length;
    print_styled(writer, BLUE, "%*u | ", gutter, label->location.line);
    size_t indent = buffer_append_excerpt(writer->out, label->location);
    if (repeats_line)
        writer->out->length = start;
    print_styled(writer, BLUE, "%*s | %*s", gutter, "", (int)indent, "");
    char *carets = memset(arena_allocate(&writer->job->arena, width + 1), '^', width);
    print_styled(writer, label->color, "%s %s %s", carets, *subject ? subject : "it", label->description);
    print_user_location(writer, label->site);
    print_styled(writer, nullptr, "\n");
}

/* Fills `labels` in line order, and returns their count. */
static size_t gather_labels(const struct text_writer *writer, const json_t *record, struct label *labels)
{
    static const char *const colors[] = {CYAN, RED, YELLOW};
    const json_t *cause = json_object_get(record, "cause");
    size_t count = 0;
    for (size_t role = 0; cause_roles[role].key; role++) {
        const json_t *site = json_object_get(cause, cause_roles[role].key);
        if (site)
            labels[count++] = (struct label){site, cause_roles[role].description, colors[role],
                                             member_get_location(writer->job, site)};
    }
    const json_t *subject = json_object_get(cause, "subject");
    subject = subject ? subject : record;
    if (!count || !json_equal(subject, json_object_get(cause, "write")))
        labels[count++] =
            (struct label){subject, "needs the copy", RED, member_get_location(writer->job, subject)};
    for (size_t i = 1; i < count; i++) {
        for (size_t at = i; at && labels[at].location.line < labels[at - 1].location.line; at--) {
            struct label earlier = labels[at];
            labels[at] = labels[at - 1];
            labels[at - 1] = earlier;
        }
    }
    return count;
}

/* Returns the width of the gutter. */
static int print_source(const struct text_writer *writer, const json_t *record)
{
    constexpr size_t MAX_SHARED_LINE_LENGTH = 400;
    struct label labels[MAX_LABEL_COUNT] = {};
    size_t count = gather_labels(writer, record, labels);
    int gutter = snprintf(nullptr, 0, " %u", labels[count - 1].location.line);
    for (size_t i = 0; i < count; i++) {
        uint32_t gap = i ? labels[i].location.line - labels[i - 1].location.line : 1;
        if (gap > 1)
            print_styled(writer, BLUE, "%*s :\n", gutter, "");
        print_label(writer, &labels[i], gutter,
                    gap == 0 && labels[i].location.line_text.length <= MAX_SHARED_LINE_LENGTH);
    }
    return gutter;
}

static void print_repeats(const struct text_writer *writer, const struct record_group *group)
{
    print_styled(writer, nullptr, "%u more like it, at ", group->records.count - 1);
    for (uint32_t i = 1; i < group->records.count && i <= MAX_LISTED_REPEAT_COUNT; i++)
        print_styled(writer, nullptr, "%s%s", i > 1 ? ", " : "",
                     format_location(writer, group->records.items[i]));
    print_styled(writer, nullptr, "%s\n", group->records.count - 1 > MAX_LISTED_REPEAT_COUNT ? ", ..." : "");
}

static void print_copy(const struct text_writer *writer, const struct record_group *group)
{
    struct job *job = writer->job;
    const json_t *record = group->records.items[0];
    const json_t *cause = json_object_get(record, "cause");
    print_styled(writer, BOLD, "\n%s:%s%s: ", job->source.filename, has_position(record) ? "" : " ",
                 format_location(writer, record));
    if (group->bytes.unknown)
        print_styled(writer, YELLOW, "a dynamic amount copied: ");
    else
        print_styled(writer, YELLOW, "%s copied: ", format_size(job, group->bytes));
    print_styled(writer, BOLD, "%s", member_get_text(cause, "message"));
    print_styled(writer, FAINT, " [%s]", member_get_text(cause, "kind"));
    print_styled(writer, nullptr, "\n");
    int gutter = print_source(writer, record);
    struct statistic bytes = member_get_statistic(record, "bytes"),
                     execution_count = member_get_statistic(record, "times");
    bool has_formula = json_object_get(record, "bytes_formula");
    if (has_formula || execution_count.unknown || execution_count.value != 1 || group->records.count > 1) {
        print_styled(writer, BLUE, "%*s = ", gutter, "");
        print_styled(
            writer, nullptr, "this one, in @%s, copies %s, %s\n", member_get_text(record, "function"),
            bytes.unknown && !has_formula ? "a dynamic size" : member_format_size(job, record, "bytes"),
            !execution_count.unknown && execution_count.value == 1
                ? "once"
                : format_count(writer, execution_count, "time", "times"));
    }
    if (group->records.count > 1) {
        print_styled(writer, BLUE, "%*s = ", gutter, "");
        print_repeats(writer, group);
    }
    for (uint32_t i = 0; i < group->fixes.count; i++) {
        print_styled(writer, BLUE, "%*s = ", gutter, "");
        print_styled(writer, GREEN, "fix %u: ", group->fixes.items[i]->index + 1);
        print_styled(writer, nullptr, "%s\n", group->fixes.items[i]->title);
    }
    if (group->reason) {
        print_styled(writer, BLUE, "%*s = ", gutter, "");
        print_styled(writer, nullptr, "no fix: %s\n", group->reason);
    }
}

const char *explanation_format_saving(const struct explanation *explanation, const struct fix *fix)
{
    static const char *const keys[] = {"copied_bytes", "peak_bytes"};
    struct job *job = explanation->job;
    const json_t *stats = json_object_get(explanation->report, "stats");
    const char *savings[COUNT_OF(keys)] = {}, *changes[COUNT_OF(keys)];
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        struct statistic before = member_get_statistic(stats, keys[i]),
                         after = member_get_statistic(fix->stats, keys[i]);
        if (!before.unknown && !after.unknown)
            savings[i] = format_size(job, (struct statistic){.value = before.value - after.value});
        changes[i] =
            arena_printf(&job->arena, "%s instead of %s", member_format_size(job, fix->stats, keys[i]),
                         member_format_size(job, stats, keys[i]));
    }
    if (savings[0] && savings[1])
        return arena_printf(&job->arena, "saves %s copied and %s at the peak", savings[0], savings[1]);
    if (savings[0])
        return arena_printf(&job->arena, "saves %s copied; the peak is %s", savings[0], changes[1]);
    return arena_printf(&job->arena, "copies %s; the peak is %s", changes[0], changes[1]);
}

static void print_fixes(const struct text_writer *writer, const struct explanation *explanation)
{
    if (explanation->fixes.count)
        print_styled(writer, BOLD, "\nFixes, each verified by a compile of its own\n");
    for (uint32_t i = 0; i < explanation->fixes.count; i++) {
        const struct fix *fix = explanation->fixes.items[i];
        print_styled(writer, GREEN, "%3u. ", i + 1);
        print_styled(writer, nullptr, "%s\n     %s\n", fix->title,
                     explanation_format_saving(explanation, fix));
        if (fix->abi_change) {
            print_styled(writer, YELLOW, "     changes the ABI: ");
            print_styled(writer, nullptr, "%s\n", fix->abi_change);
        }
    }
}

static void print_buffer(const struct text_writer *writer, const struct record_group *group)
{
    const json_t *record = group->records.items[0];
    const char *storage = member_get_text(record, "storage");
    print_styled(writer, YELLOW, "%11s", format_size(writer->job, group->bytes));
    print_styled(writer, nullptr, " %5u x %s", group->records.count, member_get_text(record, "type"));
    if (*member_get_text(record, "bytes_formula"))
        print_styled(writer, nullptr, ", each %s", member_format_size(writer->job, record, "bytes"));
    if (*member_get_text(record, "bytes_reason"))
        print_styled(writer, nullptr, ", whose size %s", member_get_text(record, "bytes_reason"));
    if (strcmp(storage, "heap") != 0)
        print_styled(writer, nullptr, " (%s)", storage);
    print_styled(writer, BLUE, "  %s", format_location(writer, record));
    print_styled(writer, FAINT, "  %s", member_get_text(json_object_get(record, "cause"), "message"));
    print_styled(writer, nullptr, "\n");
}

static void print_groups(const struct text_writer *writer, const char *title, const record_group_vec *groups,
                         void (*show)(const struct text_writer *, const struct record_group *))
{
    if (title && groups->count)
        print_styled(writer, BOLD, "\n%s\n", title);
    struct statistic rest = {}, rest_bytes = {};
    for (uint32_t i = 0; i < groups->count; i++) {
        const struct record_group *group = &groups->items[i];
        if (i < writer->top) {
            show(writer, group);
            continue;
        }
        rest.value += group->records.count;
        rest_bytes.unknown |= group->bytes.unknown;
        if (ckd_add(&rest_bytes.value, rest_bytes.value, group->bytes.value))
            rest_bytes.value = UINT64_MAX;
    }
    if (rest.value)
        print_styled(writer, FAINT, "%s%11s in %s; --top=0 shows all\n", title ? "" : "\n",
                     format_size(writer->job, rest_bytes),
                     format_count(writer, rest, "other place", "other places"));
}

static void print_arguments(const struct text_writer *writer, const json_t *arguments)
{
    size_t shown = 0;
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        const json_t *argument = json_array_get(arguments, i);
        if (!json_is_true(json_object_get(argument, "written")) || shown++ >= writer->top)
            continue;
        const char *name = member_get_text(argument, "value");
        print_styled(writer, nullptr, "%s", shown == 1 ? "; writes " : ", ");
        if (*name)
            print_styled(writer, nullptr, "%s", name);
        else
            print_styled(writer, nullptr, "argument %" PRIu64, member_get_statistic(argument, "index").value);
    }
    if (shown > writer->top)
        print_styled(writer, nullptr, " and %zu more", shown - writer->top);
}

static void print_functions(const struct text_writer *writer, const json_t *functions)
{
    size_t count = json_array_size(functions), shown = 0;
    if (count)
        print_styled(writer, BOLD, "\nFunctions, with what they call\n");
    for (int is_entry = 1; is_entry >= 0; is_entry--) {
        for (size_t i = 0; i < count && shown < writer->top; i++) {
            const json_t *function = json_array_get(functions, i);
            if (json_is_true(json_object_get(function, "entry")) != is_entry)
                continue;
            shown++;
            print_styled(writer, CYAN, "  @%s", member_get_text(function, "name"));
            print_styled(writer, nullptr, ": %s", format_stats(writer, json_object_get(function, "stats")));
            print_arguments(writer, json_object_get(function, "arguments"));
            print_styled(writer, nullptr, "\n");
        }
    }
    if (count > shown)
        print_styled(writer, FAINT, "  and %zu more; --top=0 shows all\n", count - shown);
}

void explanation_write_text(const struct explanation *explanation, struct buffer *out)
{
    if (!explanation->report)
        return;
    uint64_t top = explanation->options->top;
    const struct text_writer *writer = &(struct text_writer){
        explanation->job, out, explanation->options->color, top && top < UINT32_MAX ? top : UINT32_MAX};
    print_styled(writer, BOLD, "%s: %s\n", writer->job->source.filename,
                 format_stats(writer, json_object_get(explanation->report, "stats")));
    print_groups(writer, nullptr, &explanation->copies, print_copy);
    print_fixes(writer, explanation);
    print_groups(writer, "Live at the peak", &explanation->at_peak, print_buffer);
    print_groups(writer, "Allocated in all", &explanation->allocations, print_buffer);
    print_functions(writer, json_object_get(explanation->report, "functions"));
}
