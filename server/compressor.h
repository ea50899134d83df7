/* Compresses a response while libmicrohttpd sends it, one block at a time. */
#ifndef BUFD_SERVER_COMPRESSOR_H
#define BUFD_SERVER_COMPRESSOR_H

#include "server/content_coding.h"
#include "server/memory_budget.h"

#include <microhttpd.h>

/* The arguments of MHD_create_response_from_callback(). */
struct response_source {
    MHD_ContentReaderCallback read;
    MHD_ContentReaderFreeCallback release; /* may be null */
    void *data;
};

/* Each block that `source` returns is flushed, so a streamed reply is not delayed. Returns null, without
 * releasing `source`, if allocation fails or `memory` has no room for the compressor. */
struct MHD_Response *create_compressed_response(enum content_coding coding, struct response_source source,
                                                struct memory_budget *memory);

#endif
