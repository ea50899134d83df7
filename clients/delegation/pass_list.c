#include "clients/delegation/pass_list.h"

#include "clients/delegation/mlir_passes.h"

#include <ctype.h>

constexpr uint32_t MAX_ANCHOR_DEPTH = 256;
#define SPACE_CHARACTERS " \t\n\v\f\r"

struct list_parser {
    struct arena *arena;
    struct pass_list *list;
    const char *cursor;
};

static char peek_char(struct list_parser *parser)
{
    parser->cursor += strspn(parser->cursor, SPACE_CHARACTERS);
    return *parser->cursor;
}

static bool consume_char(struct list_parser *parser, char expected)
{
    bool is_found = peek_char(parser) == expected;
    parser->cursor += is_found;
    return is_found;
}

/* Returns the index of the first of `terminators` outside quotes and brackets, or `text.length`. */
static size_t find_terminator(struct str text, const char *terminators)
{
    size_t index = 0, depth = 0;
    for (char quote = '\0'; index < text.length; index++) {
        char c = text.data[index];
        if (quote)
            quote = c == quote ? '\0' : quote;
        else if (c == '"' || c == '\'')
            quote = c;
        else if (!depth && strchr(terminators, c))
            break;
        else if (c == '{' || c == '(')
            depth++;
        else if (depth && (c == '}' || c == ')'))
            depth--;
    }
    return index;
}

static bool parse_pass(struct list_parser *parser, struct str name, const struct anchor *anchor)
{
    struct listed_pass pass = {name, {"", 0}, anchor, false};
    char opening = peek_char(parser);
    if (opening == '{' || opening == '(') {
        struct str rest = str_from_text(parser->cursor + 1);
        size_t length = find_terminator(rest, opening == '{' ? "}" : ")");
        if (length == rest.length)
            return false;
        pass.suffix = (struct str){parser->cursor, length + 2};
        parser->cursor += pass.suffix.length;
    }
    if (!str_equal_text(name, "none"))
        VEC_PUSH(parser->arena, &parser->list->passes, pass);
    return true;
}

static bool parse_items(struct list_parser *parser, const struct anchor *anchor, uint32_t depth)
{
    if (!peek_char(parser) || peek_char(parser) == ')')
        return true;
    do {
        peek_char(parser);
        struct str name = {parser->cursor, strcspn(parser->cursor, SPACE_CHARACTERS ",(){}=")};
        parser->cursor += name.length;
        if (!name.length || depth > MAX_ANCHOR_DEPTH)
            return false;
        if (str_starts_with(name, "bufd-") || !consume_char(parser, '(')) {
            if (!parse_pass(parser, name, anchor))
                return false;
            continue;
        }
        parser->list->has_anchors = true;
        struct anchor *nested = nullptr;
        if (depth || !name_list_contains(" builtin.module any ", name)) {
            nested = ARENA_NEW(parser->arena, struct anchor);
            *nested = (struct anchor){name, anchor, anchor ? anchor->depth + 1 : 1};
        }
        if (!parse_items(parser, nested, depth + 1) || !consume_char(parser, ')'))
            return false;
    } while (consume_char(parser, ','));
    return true;
}

bool pass_list_parse(struct arena *arena, const char *text, struct pass_list *list)
{
    *list = (struct pass_list){};
    struct list_parser parser = {arena, list, text};
    peek_char(&parser);
    /* --dump-pass-pipeline prints this header. */
    if (str_starts_with(str_from_text(parser.cursor), "Pass Manager with ") && strchr(text, ':'))
        parser.cursor = strchr(text, ':') + 1;
    return parse_items(&parser, nullptr, 0) && !peek_char(&parser);
}

static uint32_t get_depth(const struct anchor *anchor)
{
    return anchor ? anchor->depth : 0;
}

static const struct anchor *find_common_anchor(const struct anchor *a, const struct anchor *b)
{
    while (a && b && a != b) {
        if (a->depth >= b->depth)
            a = a->parent;
        else
            b = b->parent;
    }
    return a == b ? a : nullptr;
}

static void open_anchors(const struct anchor *outer, const struct anchor *inner, struct buffer *out)
{
    if (!inner || inner == outer)
        return;
    open_anchors(outer, inner->parent, out);
    buffer_printf(out, "%.*s(", STR_ARG(inner->name));
}

void pass_list_print(const struct pass_list *list, uint32_t start, uint32_t end, struct buffer *out)
{
    const struct anchor *open = nullptr;
    buffer_append_text(out, "builtin.module(");
    for (uint32_t i = start; i < end; i++) {
        const struct listed_pass *pass = &list->passes.items[i];
        const struct anchor *common = find_common_anchor(open, pass->anchor);
        buffer_append_repeated(out, ')', get_depth(open) - get_depth(common));
        buffer_append_text(out, i > start ? "," : "");
        open_anchors(common, pass->anchor, out);
        buffer_append(out, pass->name);
        buffer_append(out, pass->suffix);
        open = pass->anchor;
    }
    buffer_append_repeated(out, ')', get_depth(open) + 1);
}

struct str pass_get_options(const struct listed_pass *pass)
{
    return pass->suffix.length ? (struct str){pass->suffix.data + 1, pass->suffix.length - 2} : pass->suffix;
}

struct str pass_options_take_first(struct str *options)
{
    while (options->length && isspace((unsigned char)*options->data))
        *options = (struct str){options->data + 1, options->length - 1};
    struct str option = {options->data, find_terminator(*options, SPACE_CHARACTERS)};
    *options = (struct str){options->data + option.length, options->length - option.length};
    return option;
}

bool pass_is_bufd_only(const struct listed_pass *pass)
{
    return str_starts_with(pass->name, "bufd-") ||
           name_list_contains(" upstream default compact ", pass->name);
}
