/* The parser records only where an op starts. It ends with the last token before the next op. */
#include "proto/source_layout.h"

#include "core/text/scan.h"

static const char *get_source_end(const struct job *job)
{
    assert(job->source.text.data);
    // NOLINTNEXTLINE(clang-analyzer-core.NullPointerArithm): only a job with source text has tokens
    return job->source.text.data + job->source.text.length;
}

struct source_token source_get_next_token(struct job *job, struct str previous)
{
    job_poll(job);
    struct source_token token;
    const char *start = scan_space(previous.data + previous.length, get_source_end(job));
    token.text = (struct str){start, (size_t)(scan_token(start, get_source_end(job), &token.kind) - start)};
    return token;
}

struct str source_get_view(const struct job *job, position at)
{
    assert(at > 0);
    return (struct str){job->source.text.data + at - 1, 0};
}

static position get_op_start(const struct op *op)
{
    return op->result_count && op->results[0]->position ? op->results[0]->position : op->location.position;
}

/* Returns null if no op follows `op` in the text of its block. An implicit terminator has no text. */
static const char *find_next_op_start(const struct job *job, const struct op *op)
{
    return op->next && op->location.position && get_op_start(op->next) > op->location.position
               ? source_get_view(job, get_op_start(op->next)).data
               : nullptr;
}

struct str source_find_operand(struct job *job, const struct operand *operand)
{
    const struct op *op = operand->op;
    uint32_t skip_count = 0;
    for (const struct operand *earlier = op->operands; earlier < operand; earlier++)
        skip_count += earlier->value == operand->value;
    const char *next_start = find_next_op_start(job, op);
    const char *end = next_start ? next_start : get_source_end(job);
    /* No value shadows another, but after the end of the block the name may have another meaning. */
    int brace_depth = 0;
    for (struct source_token token = source_get_next_token(job, source_get_view(job, op->location.position));
         token.text.data < end && brace_depth >= 0; token = source_get_next_token(job, token.text)) {
        brace_depth += (token.kind == '{') - (token.kind == '}');
        if (token.kind == TOKEN_VALUE && str_equal(token.text, value_get_name(operand->value)) &&
            !skip_count--)
            return token.text;
    }
    return (struct str){};
}

/* Returns the start of the line if only blanks precede `at` on it, and otherwise null. */
static const char *find_line_start(const struct job *job, const char *at)
{
    while (at > job->source.text.data && (at[-1] == ' ' || at[-1] == '\t'))
        at--;
    return at > job->source.text.data && at[-1] == '\n' ? at : nullptr;
}

struct op_text source_find_op_text(struct job *job, const struct op *op)
{
    const char *next_start = find_next_op_start(job, op);
    if (!next_start)
        return (struct op_text){};
    struct str last = source_get_view(job, get_op_start(op));
    const char *start = last.data;
    for (struct str token; (token = source_get_next_token(job, last).text).data < next_start;)
        last = token;
    const char *end = last.data + last.length;
    const char *line_start = find_line_start(job, start), *line_end = memchr(end, '\n', next_start - end);
    return (struct op_text){
        .text = {start, (size_t)(end - start)},
        .lines = {line_start, line_start && line_end ? (size_t)(line_end + 1 - line_start) : 0},
    };
}

struct insertion_point source_find_insertion_point(const struct job *job, const struct op *op)
{
    struct str start = source_get_view(job, get_op_start(op));
    const char *line_start = find_line_start(job, start.data);
    if (!line_start)
        return (struct insertion_point){source_get_offset(job, start), start, " "};
    struct str indentation = {line_start, (size_t)(start.data - line_start)};
    uint32_t offset = source_get_offset(job, indentation);
    return (struct insertion_point){offset, indentation,
                                    offset > 1 && line_start[-2] == '\r' ? "\r\n" : "\n"};
}
