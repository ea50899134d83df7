/* The job stores the section as text, which may be gigabytes of weights, and parses it again on demand. */
#include "core/text/resources.h"

#include "core/support/hex.h"
#include "core/text/parser.h"
#include "core/text/printer.h"

static struct str parse_resource_value(struct op_parser *parser)
{
    const char *start = parser->cursor;
    if (*start == '"')
        advance_to(parser, find_string_end(parser, start));
    else if (!accept_token(parser, "true") && !accept_token(parser, "false"))
        parse_error_expected(parser, "a string, true or false");
    return (struct str){start, (size_t)(parser->previous_end - start)};
}

static void parse_owners(struct op_parser *parser, bool external, resource_vec *entries)
{
    parse_char(parser, '{');
    for (bool more = list_has_first(parser, '}'); more; more = list_has_next(parser, '}')) {
        struct resource entry = {.external = external, .owner = parse_keyword(parser)};
        parse_char(parser, ':');
        parse_char(parser, '{');
        for (bool keys = list_has_first(parser, '}'); keys; keys = list_has_next(parser, '}')) {
            entry.key = parse_keyword_or_string(parser, "the name of a resource");
            parse_char(parser, ':');
            entry.value = parse_resource_value(parser);
            VEC_PUSH(&parser->job->arena, entries, entry);
        }
    }
}

/* Parses the text between `{-#` and `#-}`. */
static resource_vec parse_sections(struct op_parser *parser)
{
    resource_vec entries = {};
    for (bool more = *parser->cursor && *parser->cursor != '#'; more; more = accept_char(parser, ',')) {
        bool external = accept_token(parser, "external_resources");
        if (!external)
            parse_token(parser, "dialect_resources");
        parse_char(parser, ':');
        parse_owners(parser, external, &entries);
    }
    return entries;
}

bool resource_is_blob(const struct resource *entry)
{
    return !entry->external && str_equal_text(entry->owner, "builtin");
}

bool resource_is_valid_owner(struct str owner)
{
    return is_keyword(owner);
}

/* In text, a blob is "0x", its alignment in four bytes, and its data. */
constexpr size_t BLOB_PREFIX_LENGTH = sizeof "\"0x01000000" - 1;

static struct str get_hex_digits(struct str value)
{
    return (struct str){value.data + 3, value.length - 4};
}

bool resource_get_blob(const struct resource *entry, struct resource_blob *blob)
{
    struct str value = entry->value;
    *blob = (struct resource_blob){value, entry->alignment, .is_hex = !entry->alignment};
    if (entry->alignment)
        return true;
    if (!str_starts_with(value, "\"0x") || value.length <= BLOB_PREFIX_LENGTH || value.length % 2 ||
        hex_count_digits(get_hex_digits(value)) != get_hex_digits(value).length)
        return false;
    hex_decode(get_hex_digits(value).data, sizeof blob->alignment, (uint8_t *)&blob->alignment);
    blob->alignment += !blob->alignment;
    blob->data = (struct str){value.data + BLOB_PREFIX_LENGTH, value.length - BLOB_PREFIX_LENGTH - 1};
    return !(blob->alignment & (blob->alignment - 1));
}

size_t resource_get_text_length(const struct resource *entry)
{
    return entry->alignment ? BLOB_PREFIX_LENGTH + 2 * entry->value.length + 1 : entry->value.length;
}

void resource_print_value(const struct resource *entry, struct buffer *out)
{
    if (!entry->alignment && !resource_is_blob(entry)) {
        buffer_append(out, entry->value);
        return;
    }
    buffer_append_text(out, "\"0x");
    if (entry->alignment) {
        hex_encode((struct str){(const char *)&entry->alignment, sizeof entry->alignment}, out);
        hex_encode(entry->value, out);
    } else {
        hex_copy(get_hex_digits(entry->value), out);
    }
    buffer_append_char(out, '"');
}

struct str resource_get_text(struct job *job, const struct resource *entry)
{
    if (!entry->alignment)
        return entry->value;
    size_t start = job->text.length;
    resource_print_value(entry, &job->text);
    job->text.length = start;
    return (struct str){job->text.data + start, resource_get_text_length(entry)};
}

static void check_blobs(struct op_parser *parser, const resource_vec *entries)
{
    for (uint32_t i = 0; i < entries->count; i++) {
        const struct resource *entry = &entries->items[i];
        struct str value = entry->value;
        if (resource_is_blob(entry) && !resource_get_blob(entry, &(struct resource_blob){}))
            parse_error(parser, get_position_of(parser, value.data),
                        "expected a hex string for the resource '%.*s' whose first 4 bytes are its "
                        "alignment, a power of 2, found %s",
                        STR_ARG(entry->key), parser_quote(parser, value));
    }
}

void parse_resource_section(struct op_parser *parser)
{
    struct job *job = parser->job;
    parse_token(parser, "{-#");
    const char *start = parser->cursor;
    resource_vec entries = parse_sections(parser);
    check_blobs(parser, &entries);
    struct str text = {start, (size_t)(parser->cursor - start)};
    parse_token(parser, "#-}");
    if (job->resources.length && text.length)
        text = str_from_text(arena_printf(&job->arena, "%.*s,%.*s", STR_ARG(job->resources), STR_ARG(text)));
    if (text.length)
        job->resources = text;
}

static const void *parse_list_fragment(struct op_parser *parser)
{
    resource_vec entries = parse_sections(parser);
    return arena_copy(&parser->job->arena, &entries, sizeof entries);
}

resource_vec resources_list(struct job *job)
{
    const resource_vec *entries =
        job->resources.length ? parse_fragment(job, job->resources, 0, parse_list_fragment) : nullptr;
    return entries ? *entries
                   : (resource_vec){job->source.resources.items, job->source.resources.count,
                                    job->source.resources.count};
}

static const void *parse_checked_fragment(struct op_parser *parser)
{
    const resource_vec *entries = parse_list_fragment(parser);
    check_blobs(parser, entries);
    return entries;
}

static const void *parse_value_fragment(struct op_parser *parser)
{
    return parse_resource_value(parser).data;
}

bool resources_set(struct job *job, const struct resource *entries, uint32_t count, position at)
{
    struct buffer *text = &job->text;
    size_t start = text->length;
    for (uint32_t i = 0; i < count; i++) {
        const struct resource *entry = &entries[i];
        /* The owner and the value are validated separately, so that neither can inject further entries. */
        struct arena_mark mark = arena_get_mark(&job->scratch);
        bool is_valid =
            resource_is_valid_owner(entry->owner)
                ? parse_fragment(job, arena_copy_str(&job->scratch, entry->value), at,
                                 parse_value_fragment) != nullptr
                : diag_error(job, location_from_position(at), "syntax",
                             "expected a bare identifier as the owner of a resource, found '%.*s'",
                             STR_ARG(entry->owner));
        arena_release(&job->scratch, mark);
        if (!is_valid) {
            text->length = start;
            return false;
        }
        buffer_printf(text, "%s%s_resources:{%.*s:{", i ? "," : "", entry->external ? "external" : "dialect",
                      STR_ARG(entry->owner));
        put_string(text, entry->key);
        buffer_append_char(text, ':');
        buffer_append(text, entry->value);
        buffer_append_text(text, "\n}}");
    }
    job->resources = count
                         ? arena_copy_str(&job->arena, (struct str){text->data + start, text->length - start})
                         : (struct str){};
    text->length = start;
    return !count || parse_fragment(job, job->resources, at, parse_checked_fragment);
}
