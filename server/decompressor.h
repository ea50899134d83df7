/* Decompresses a request body in steps of bounded work, so that the event loop runs between them. */
#ifndef BUFD_SERVER_DECOMPRESSOR_H
#define BUFD_SERVER_DECOMPRESSOR_H

#include "server/content_coding.h"
#include "server/http_error.h"
#include "server/upload.h"

/* Retains `compressed`, which is complete. Returns null if allocation fails. */
struct decompressor *decompressor_create(enum content_coding coding, struct upload *compressed);
/* `decompressor` may be null. */
void decompressor_destroy(struct decompressor *decompressor);

/* Appends the next part of the body to `output`, within the size limits of its settings. */
struct http_error decompressor_run_step(struct decompressor *decompressor, struct upload *output,
                                        char detail[HTTP_ERROR_DETAIL_BYTES]);
bool decompressor_is_finished(const struct decompressor *decompressor);

#endif
