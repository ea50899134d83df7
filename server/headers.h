/* The request headers that the daemon acts on, parsed in one pass. */
#ifndef BUFD_SERVER_HEADERS_H
#define BUFD_SERVER_HEADERS_H

#include "core/support/str.h"
#include "server/content_coding.h"

#include <microhttpd.h>

/* For the request line, the headers, and libmicrohttpd's record of each field. */
constexpr int MAX_HEADER_BYTES = 64 << 10;
/* The size of that record: one for each header, cookie and query parameter. */
constexpr int FIELD_RECORD_BYTES = 64;

enum header {
    HEADER_HOST,
    HEADER_CONTENT_LENGTH,
    HEADER_TRANSFER_ENCODING,
    HEADER_CONTENT_TYPE,
    HEADER_CONTENT_ENCODING,
    HEADER_ACCEPT,
    HEADER_ACCEPT_ENCODING,
    HEADER_EXPECT,
    HEADER_AUTHORIZATION,
    HEADER_ORIGIN,
    HEADER_CACHE_CONTROL,
    HEADER_COOKIE,
    HEADER_USER_AGENT,
    HEADER_REQUEST_ID,
    HEADER_PRIORITY,
    HEADER_OP_MODELS_SIZE,
    HEADER_VERBATIM,
    HEADER_COUNT,
};

#define SARIF_MEDIA_TYPE "application/sarif+json"

/* libmicrohttpd owns every string. */
struct headers {
    struct str values[HEADER_COUNT]; /* the last of each, trimmed; `data` is null if absent */
    unsigned counts[HEADER_COUNT];
    size_t memory_bytes; /* as MAX_HEADER_BYTES counts them */

    const char *invalid_name; /* of the first header that breaks RFC 9112's syntax, or null */
    const char *expected_syntax;

    /* From the list-valued headers, over all their occurrences. */
    double json_quality, text_quality, sarif_quality,
        parts_quality; /* the q values in Accept; 0 if not listed */
    bool bypasses_cache;
    double zstd_quality, gzip_quality; /* the same for Accept-Encoding */
    enum content_coding content_coding;
    struct str unsupported_coding; /* an unknown or a second one; `data` is null if there is none */
};

void headers_read(struct headers *headers, struct MHD_Connection *http);

/* Whether the header's value is `token`, ignoring case and any parameters. */
bool header_is(const struct headers *headers, enum header header, const char *token);
/* 0 if absent. */
size_t header_get_number(const struct headers *headers, enum header header);

enum content_coding headers_get_accepted_coding(const struct headers *headers);
bool headers_prefer_json(const struct headers *headers);
bool str_equal_ignoring_case(struct str a, struct str b);

#endif
