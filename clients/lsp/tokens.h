/* The compiler's tokens, as ranges of a snapshot. */
#ifndef BUFD_CLIENTS_LSP_TOKENS_H
#define BUFD_CLIENTS_LSP_TOKENS_H

#include "clients/lsp/snapshot.h"
#include "proto/tokenizer.h"

struct token {
    struct source_range range;
    char kind;
    bool starts_line;
};

/* The first one at or after `offset`, past spaces and comments. */
static inline struct token token_find_from(const struct snapshot *snapshot, uint32_t offset)
{
    const char *text = snapshot->text.data, *end = text + snapshot->text.length;
    const char *start = scan_space(text + offset, end);
    struct token token = {.range.start = start - text, .starts_line = !offset};
    for (const char *at = text + offset; at < start && !token.starts_line; at++)
        token.starts_line = *at == '\n' || *at == '\r';
    token.range.end = scan_token(start, end, &token.kind) - text;
    return token;
}

static inline struct token token_get_next(const struct snapshot *snapshot, struct token token)
{
    return token_find_from(snapshot, token.range.end);
}

static inline bool token_is(const struct snapshot *snapshot, struct token token, const char *text)
{
    return str_equal_text(snapshot_get_text(snapshot, token.range), text);
}

/* The token that a diagnostic or a site of the report points at; empty if it points between tokens. */
static inline struct source_range token_get_site_range(const struct snapshot *snapshot, const json_t *site)
{
    uint32_t offset = snapshot_get_site_offset(snapshot, site);
    if (offset == INVALID_OFFSET)
        return (struct source_range){0, 0};
    struct source_range source_range = token_find_from(snapshot, offset).range;
    return source_range.start == offset ? source_range : (struct source_range){offset, offset};
}

#endif
