/* Models repeat the same ops on other values. The parser therefore keeps some parsed ops as templates. When
 * the text of a later op equals that of a template apart from the names of its outside values, the parser
 * copies the template's op. The result is the one that parsing gives, including ids and use-list order. */
#ifndef BUFD_TEXT_OP_CACHE_H
#define BUFD_TEXT_OP_CACHE_H

#include "core/text/syntax.h"

/* The next ids of a job. */
struct id_counts {
    uint32_t ops, values, blocks;
};

/* A use, in the text of an op, of a value that is defined outside the op. */
struct outside_use {
    struct value_ref ref;
    const struct value *value;
};

constexpr uint32_t MAX_OUTSIDE_USE_COUNT = 32;

/* What the parser observes while it parses an op that may become a template. */
struct op_recording {
    struct template_list *list; /* null while nothing is recorded */
    const char *start;
    struct id_counts first_ids;
    uint32_t diagnostic_count, use_count;
    uint64_t expanded_bytes;
    struct outside_use uses[MAX_OUTSIDE_USE_COUNT]; /* in the order in which they became operands */
};

struct op_cache {
    struct map lists; /* by the hash of an op's first line */
    bool has_overflowed;
    struct op_template *last_match; /* predicts the next one */
    struct op_recording recording;
};

/* Called at the name of an op. On a hit, consumes the op up to its trailing location and returns it,
 * detached. Otherwise returns null, and may start a recording. */
struct op *op_cache_accept(struct op_parser *parser);
/* Called with the complete op whose text started at `start` and ended at `end`, before the token at `next`.
 */
void op_cache_finish_recording(struct op_parser *parser, const struct op *op, const char *start,
                               const char *end, const char *next);

/* For an op whose meaning depends on more than its text and the types of its outside values. */
static inline void op_cache_cancel_recording(struct op_cache *cache)
{
    cache->recording.list = nullptr;
}

static inline void op_cache_record_use(struct op_cache *cache, struct value_ref ref,
                                       const struct value *value)
{
    struct op_recording *recording = &cache->recording;
    if (!recording->list || value->id >= recording->first_ids.values)
        return;
    if (recording->use_count == MAX_OUTSIDE_USE_COUNT)
        op_cache_cancel_recording(cache);
    else
        recording->uses[recording->use_count++] = (struct outside_use){ref, value};
}

#endif
