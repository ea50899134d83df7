/* The main thread: reads messages, tracks the open documents, and dispatches queries. */
#ifndef BUFD_CLIENTS_LSP_SERVER_H
#define BUFD_CLIENTS_LSP_SERVER_H

#include "clients/lsp/query.h"

/* Serves until `exit` or the end of the input, and returns the exit code. */
int serve_session(struct session *session);

#endif
