/* POST /v1/batch: a JSON request on each line, and a line of reply for each as it finishes. */
#ifndef BUFD_SERVER_BATCH_H
#define BUFD_SERVER_BATCH_H

#include "server/http_request.h"

void batch_serve(struct http_request *http_request);
/* Cancels the items and aborts the response. */
void batch_abort(struct batch *batch);
void batch_destroy(struct batch *batch);

#endif
