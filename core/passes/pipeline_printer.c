#include "core/passes/pipeline.h"

/* Quotes `value` with a delimiter that it does not contain, unless it is a single token. */
static void print_option_value(struct str value, struct buffer *out)
{
    bool is_token = true;
    for (size_t i = 0; i < value.length; i++)
        is_token &= !strchr(" \t\n\v\f\r{}\"'", value.data[i]);
    const char *delimiters = !memchr(value.data, '"', value.length)    ? "\"\""
                             : !memchr(value.data, '\'', value.length) ? "''"
                                                                       : "{}";
    if (is_token)
        buffer_append(out, value);
    else
        buffer_printf(out, "%c%.*s%c", delimiters[0], STR_ARG(value), delimiters[1]);
}

static void print_pass(struct job *job, const struct pipeline_entry *entry, struct buffer *out)
{
    buffer_append_text(out, entry->pass->name);
    bool has_options = false;
    for (const struct pass_option *option = entry->pass->options; option && option->name; option++) {
        struct str value = pass_format_option(job, option, entry->options);
        if (!value.length)
            continue;
        buffer_printf(out, "%c%s=", has_options ? ' ' : '{', option->name);
        print_option_value(value, out);
        has_options = true;
    }
    if (has_options)
        buffer_append_char(out, '}');
}

static void print_entries(struct job *job, const struct pipeline *pipeline, uint32_t module_depth,
                          size_t indent, struct buffer *out)
{
    static const struct {
        const char *prefix, *suffix;
    } anchors[] = {
        [ANCHOR_MODULE] = {"", ""},
        [ANCHOR_FUNCTION] = {"func.func(", ")"},
        [ANCHOR_ANY] = {"any(", ")"},
        [ANCHOR_NONE] = {"func.func(func.func(", "))"},
    };
    for (uint32_t i = 0; i < pipeline->entries.count; i++) {
        const struct pipeline_entry *entry = &pipeline->entries.items[i];
        buffer_append_repeated(out, ' ', indent + 2);
        for (uint32_t depth = module_depth; depth < entry->module_depth; depth++)
            buffer_append_text(out, "builtin.module(");
        buffer_append_text(out, anchors[entry->anchor].prefix);
        if (entry->condition) {
            buffer_printf(out, "%s(\n", entry->condition->name);
            print_entries(job, entry->body, entry->module_depth, indent + 2, out);
        } else {
            print_pass(job, entry, out);
        }
        buffer_append_text(out, anchors[entry->anchor].suffix);
        buffer_append_repeated(out, ')', entry->module_depth - module_depth);
        buffer_append_text(out, i + 1 < pipeline->entries.count ? ",\n" : "\n");
    }
    buffer_append_repeated(out, ' ', indent);
    buffer_append_char(out, ')');
}

void pipeline_print(struct job *job, const struct pipeline *pipeline, struct buffer *out)
{
    buffer_append_text(out, "builtin.module(\n");
    print_entries(job, pipeline, 0, 0, out);
}
