/* --verify-diagnostics: comments such as `// expected-error @+1 {{text}}` specify the diagnostics of the
 * compile. The line designator is `@+N`, `@-N`, `@above`, `@below` or `@unknown`; the default is the
 * comment's own line. With `-re` after the severity, nested {{ }} enclose POSIX regular expressions. */
#include "proto/diagnostics.h"

#include <regex.h>
#include <stdlib.h>

static const char diagnostic_code[] = "expected-diagnostic";

struct expectation {
    enum severity severity;
    position position;
    uint32_t line; /* 0 for a diagnostic without a location */
    const char *text;
    const char *pattern; /* null unless `-re` */
    bool is_matched;
    struct expectation *next_on_line;
};

struct checker {
    struct job *job;
    VEC(struct expectation) list;
    index_vec awaiting_line; /* those with `@below` */
    uint32_t last_plain_line;
};

static bool consume_prefix(const char **cursor, const char *word)
{
    size_t length = strlen(word);
    bool found = strncmp(*cursor, word, length) == 0;
    *cursor += found ? length : 0;
    return found;
}

/* regcomp() cannot be interrupted, and bounded repeats, back-references and nested repeats can make its
 * time exponential. Adds the estimated cost of `pattern` to `*cost`. */
static bool is_cheap_pattern(struct str pattern, size_t *cost)
{
    constexpr size_t MAX_PATTERN_COST = 512;
    constexpr size_t NESTED_REPEAT_COST = 100;
    *cost += pattern.length;
    for (size_t i = 0; i < pattern.length; i++) {
        char byte = pattern.data[i];
        if (byte == '{')
            return false;
        if (byte == '\\' && (++i == pattern.length || strchr("123456789bB<>`'", pattern.data[i])))
            return false;
        if (byte == '^' || byte == '$' || (i && strchr("*+?", byte) && strchr(")*+?", pattern.data[i - 1])))
            *cost += NESTED_REPEAT_COST;
    }
    return *cost <= MAX_PATTERN_COST;
}

/* Returns the regular expression for `text`, or null if it exceeds the cost or length limit. */
static const char *build_regex(struct job *job, const char *text)
{
    struct buffer *out = &job->text;
    out->length = 0;
    size_t cost = 0;
    while (*text) {
        const char *close = consume_prefix(&text, "{{") ? strstr(text, "}}") : nullptr;
        if (close) {
            struct str part = {text, close - text};
            if (!is_cheap_pattern(part, &cost))
                return nullptr;
            buffer_printf(out, "(%.*s)", STR_ARG(part));
            text = close + 2;
        } else if (*text) {
            buffer_append_text(out, strchr("\\.^$|()[]{}*+?", *text) ? "\\" : "");
            buffer_append_char(out, *text++);
        }
    }
    constexpr size_t MAX_PATTERN_LENGTH = 2048;
    return out->length <= MAX_PATTERN_LENGTH ? arena_copy_str(&job->arena, buffer_as_str(out)).data : nullptr;
}

static bool consume_severity(const char **cursor, enum severity *severity)
{
    for (*severity = SEVERITY_ERROR; *severity <= SEVERITY_NOTE; ++*severity)
        if (consume_prefix(cursor, severity_get_name(*severity)))
            return true;
    return false;
}

/* `text` is the rest of a line, from "expected-" on. Returns whether it is an expectation. */
static bool read_expectation(struct checker *checker, const char *text, position at, uint32_t line)
{
    struct job *job = checker->job;
    struct expectation expectation = {.position = at, .line = line};
    if (!consume_prefix(&text, "expected-") || !consume_severity(&text, &expectation.severity))
        return false;
    bool is_pattern = consume_prefix(&text, "-re");
    text += strspn(text, " \t");
    bool below = consume_prefix(&text, "@below");
    if (consume_prefix(&text, "@above")) {
        expectation.line = checker->last_plain_line;
    } else if (consume_prefix(&text, "@unknown")) {
        expectation.line = 0;
    } else if (consume_prefix(&text, "@")) {
        char *end;
        expectation.line += (uint32_t)strtol(text, &end, 10);
        text = end;
    }
    text += strspn(text, " \t");
    const char *close = nullptr;
    for (const char *next = consume_prefix(&text, "{{") ? strstr(text, "}}") : nullptr; next;
         next = strstr(next + 1, "}}"))
        close = next;
    if (!close)
        return false;
    expectation.text = arena_copy_str(&job->arena, (struct str){text, close - text}).data;
    if (is_pattern && !(expectation.pattern = build_regex(job, expectation.text))) {
        diag_error(job, location_from_position(at), diagnostic_code,
                   "this regular expression is too complex: got '%.100s'; expected no counts, "
                   "back-references or nested repeats",
                   expectation.text);
        return true;
    }
    if (below)
        VEC_PUSH(&job->arena, &checker->awaiting_line, checker->list.count);
    VEC_PUSH(&job->arena, &checker->list, expectation);
    return true;
}

static void read_expectations(struct checker *checker)
{
    struct job *job = checker->job;
    const char *text = job->source.text.data;
    const char *end = text + job->source.text.length;
    uint32_t line = job->source.lines_before + 1;
    for (const char *start = text, *stop; start < end; start = stop + 1, line++) {
        job_poll(job);
        stop = memchr(start, '\n', end - start);
        stop = stop ? stop : end;
        const char *found = memmem(start, stop - start, "expected-", strlen("expected-"));
        if (found &&
            read_expectation(checker, arena_copy_str(&job->arena, (struct str){found, stop - found}).data,
                             (position)(found - text) + 1, line))
            continue;
        checker->last_plain_line = line;
        while (checker->awaiting_line.count)
            checker->list.items[VEC_POP(&checker->awaiting_line)].line = line;
    }
}

static bool expectation_matches(struct job *job, const struct expectation *expectation, const char *message)
{
    if (!expectation->pattern)
        return strstr(message, expectation->text);
    job_check_limits(job);
    regex_t regex;
    if (regcomp(&regex, expectation->pattern, REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    bool found = regexec(&regex, message, 0, nullptr, 0) == 0;
    regfree(&regex);
    return found;
}

static bool match_diagnostic(struct job *job, struct expectation *first, const struct diagnostic *diagnostic)
{
    bool expected = false;
    for (struct expectation *next = first; next; next = next->next_on_line) {
        job_poll(job);
        if (next->severity != diagnostic->severity || !expectation_matches(job, next, diagnostic->message))
            continue;
        expected = true;
        if (!next->is_matched) {
            next->is_matched = true;
            break;
        }
    }
    return expected;
}

bool diagnostics_check_expected(struct job *job)
{
    struct diagnostics produced = job->diagnostics;
    job->diagnostics = (struct diagnostics){};
    struct checker checker = {.job = job};
    read_expectations(&checker);
    struct map by_line = {};
    for (uint32_t i = checker.list.count; i--;) {
        struct expectation *expectation = &checker.list.items[i];
        expectation->next_on_line = map_get(&by_line, expectation->line);
        map_put(&job->arena, &by_line, expectation->line, expectation);
    }
    for (uint32_t i = 0; i < produced.list.count; i++) {
        const struct diagnostic *diagnostic = &produced.list.items[i];
        if (!match_diagnostic(job,
                              map_get(&by_line, source_get_location(job, diagnostic->location.position).line),
                              diagnostic))
            diag_error(job, diagnostic->location, diagnostic_code, "unexpected %s: %s",
                       severity_get_name(diagnostic->severity), diagnostic->message);
    }
    for (uint32_t i = 0; i < checker.list.count; i++) {
        const struct expectation *expectation = &checker.list.items[i];
        if (!expectation->is_matched)
            diag_error(job, location_from_position(expectation->position), diagnostic_code,
                       "expected %s \"%s\" was not produced", severity_get_name(expectation->severity),
                       expectation->text);
    }
    return job->diagnostics.error_count == 0;
}
