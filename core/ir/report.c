/* Sites, causes and their message templates. */
#include "core/ir/report.h"

#include "core/ir/ir.h"

struct site site_from_op(const struct op *op)
{
    struct site site = {.location = op->location, .op = op->def->name};
    if (op->result_count)
        site.value = value_get_name(op->results[0]);
    return site;
}

struct site site_from_value(const struct value *value)
{
    const struct op *owner = value->op ? value->op : block_get_parent_op(value->block);
    struct site site = {.location = owner->location, .op = owner->def->name, .value = value_get_name(value)};
    if (!value->op && value->position)
        site.location = (struct location){value_get_loc(value), value->position};
    return site;
}

struct site site_from_operand(const struct operand *operand)
{
    return (struct site){operand->op->location, operand->op->def->name, value_get_name(operand->value)};
}

const struct cause *cause_create(struct job *job, enum cause_kind kind, struct site subject)
{
    static const struct cause_details no_details = {};
    struct cause *cause = arena_allocate_uninitialized(&job->arena, sizeof *cause);
    *cause = (struct cause){kind, subject, &no_details};
    return cause;
}

/* In the templates, $s, $d, $w and $r expand to the op name of the subject, definition, write and read, and
 * $S, $D, $W and $R to the corresponding value name. */
struct cause_template {
    const char *name, *message, *copy_reason;
};

static const struct cause_template cause_templates[CAUSE_KIND_COUNT] = {
    [CAUSE_NEW_TENSOR] = {"new-tensor", "$s makes a new tensor, $S",
                          "the new tensor starts with the contents of another"},
    [CAUSE_EXPLICIT] = {"explicit", "the input asks for it with $s", "the copy is a part of the program"},
    [CAUSE_CONFLICT] = {"conflict", "$w would overwrite $W while $r still needs $R",
                        "the old and the new contents are both needed, so they need two buffers"},
    [CAUSE_READ_ONLY] = {"read-only", "$s needs to write $S, but $D is read-only",
                         "the op starts from the contents of a buffer that must not change"},
    [CAUSE_PARALLEL] = {"parallel", "parallel iterations would all write the buffer of $S at $s",
                        "each iteration needs its own buffer with the same initial contents"},
    [CAUSE_LOOP_YIELD] = {"loop-yield", "the loop needs a buffer of its own for $S at $s",
                          "the next iteration may write the value, whose buffer the loop does not own"},
    [CAUSE_FUNCTION_ABI] = {"function-abi", "the caller must own the buffer of $S that $s transfers",
                            "the ABI requires the result in another buffer than its current one"},
    [CAUSE_LAYOUT] = {"layout", "the buffer of $S lacks the layout that $s needs",
                      "the elements must be rearranged in memory for this op"},
    [CAUSE_MEMORY_SPACE] = {"memory-space", "$S is not in the memory space that $s needs",
                            "the contents must move between memory spaces"},
    [CAUSE_PAD] = {"pad", "$s builds $S from its source and a border",
                   "the source has a buffer of its own, and must be moved inside the border"},
    [CAUSE_CONCAT] = {"concat", "$s builds $S from its parts",
                      "the part has a buffer of its own, and must be moved into the result"},
    [CAUSE_INSERT_SLICE] = {"insert-slice", "$s moves $S into its destination",
                            "the source has a buffer of its own, and must be moved into the destination"},
    [CAUSE_PACK] = {"pack", "$s changes the layout of $S",
                    "the op changes the order of the elements in memory"},
    [CAUSE_GLOBAL] = {"global", "$s separates $S from a global that changes",
                      "the value and the global can change independently, so they need two buffers"},
    [CAUSE_NO_ANALYSIS] = {"no-analysis", "$s may write $S, and no analysis showed that to be safe",
                           "the pipeline has copy-before-write or no-analysis-func-filter"},
    [CAUSE_REALLOC] = {"realloc", "$s grows $S", "the contents must move to the larger buffer"},
    [CAUSE_ARENA] = {"arena", "it contains the function's temporaries", "the contents must leave the arena"},
};

static const struct site *get_placeholder_site(const struct cause *cause, char letter)
{
    const struct site *site = letter == 'd'   ? &cause->details->definition
                              : letter == 'w' ? &cause->details->write
                              : letter == 'r' ? &cause->details->read
                                              : &cause->subject;
    return site->op ? site : &cause->subject;
}

/* If the write and the read are ops of one name, appends the position that tells `site` from the other. */
static void append_distinct_position(struct job *job, const struct cause *cause, const struct site *site)
{
    if ((site != &cause->details->write && site != &cause->details->read) || !cause->details->write.op ||
        !cause->details->read.op || strcmp(cause->details->write.op, cause->details->read.op) != 0)
        return;
    const struct site *other =
        site == &cause->details->write ? &cause->details->read : &cause->details->write;
    struct source_location location = source_get_location(job, site->location.position);
    if (site->location.position == other->location.position && site == &cause->details->read)
        buffer_append_text(&job->text, " itself");
    else if (location.pointer)
        buffer_printf(&job->text, " at %s", location.pointer);
    else if (location.line && (site->location.position == other->location.position ||
                               location.line != source_get_location(job, other->location.position).line))
        buffer_printf(&job->text, " at line %u", location.line);
    else if (location.line)
        buffer_printf(&job->text, " at %u:%u", location.line, location.column);
}

static const char *expand_template(struct job *job, const char *text, const struct cause *cause)
{
    struct buffer *out = &job->text;
    size_t start = out->length;
    for (const char *mark; (mark = strchr(text, '$')); text = mark + 2) {
        buffer_append(out, (struct str){text, (size_t)(mark - text)});
        const struct site *site = get_placeholder_site(cause, (char)(mark[1] | 0x20));
        if (mark[1] & 0x20) {
            buffer_append_text(out, site->op ? site->op : "an op");
            append_distinct_position(job, cause, site);
        } else {
            buffer_append(out, site->value.length ? site->value : str_from_text("a value"));
        }
    }
    buffer_append_text(out, text);
    struct str expanded = {out->data + start, out->length - start};
    out->length = start;
    return arena_copy_str(&job->arena, expanded).data;
}

const char *cause_kind_get_name(enum cause_kind kind)
{
    return cause_templates[kind].name;
}

const char *cause_format_message(struct job *job, const struct cause *cause)
{
    return expand_template(job, cause_templates[cause->kind].message, cause);
}

const char *cause_kind_get_copy_reason(enum cause_kind kind)
{
    return cause_templates[kind].copy_reason;
}
