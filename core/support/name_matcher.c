#include "core/support/name_matcher.h"

constexpr size_t MAX_COMPARED_LENGTH = 64; /* longer names are truncated for the comparison */

static size_t get_minimum(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t compute_edit_distance(struct str a, struct str b)
{
    size_t row[MAX_COMPARED_LENGTH + 1], columns = get_minimum(b.length, MAX_COMPARED_LENGTH);
    for (size_t j = 0; j <= columns; j++)
        row[j] = j;
    for (size_t i = 0; i < get_minimum(a.length, MAX_COMPARED_LENGTH); i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= columns; j++) {
            size_t replaced = diagonal + (a.data[i] != b.data[j - 1]);
            diagonal = row[j];
            row[j] = get_minimum(replaced, get_minimum(row[j], row[j - 1]) + 1);
        }
    }
    return row[columns];
}

void name_matcher_add_candidate(struct name_matcher *matcher, const char *candidate)
{
    size_t distance = compute_edit_distance(matcher->query, str_from_text(candidate));
    if (!matcher->best || distance < matcher->distance) {
        matcher->best = candidate;
        matcher->distance = distance;
    }
}

bool name_matcher_has_match(const struct name_matcher *matcher)
{
    return matcher->best &&
           matcher->distance <= 1 + get_minimum(matcher->query.length, MAX_COMPARED_LENGTH) / 5;
}
