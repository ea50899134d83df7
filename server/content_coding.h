/* The values of Content-Encoding that the daemon accepts and sends. */
#ifndef BUFD_SERVER_CONTENT_CODING_H
#define BUFD_SERVER_CONTENT_CODING_H

enum content_coding { CODING_IDENTITY, CODING_GZIP, CODING_ZSTD };

#define SUPPORTED_CODINGS "zstd, gzip"

/* zlib's `windowBits` for the gzip container with the largest window. */
constexpr int GZIP_WINDOW_BITS = 16 + 15;

static inline const char *content_coding_get_name(enum content_coding coding)
{
    return coding == CODING_ZSTD ? "zstd" : coding == CODING_GZIP ? "gzip" : "identity";
}

#endif
