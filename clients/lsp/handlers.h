/* The request handlers and diagnostic publishers. Each has the type `query_handler`. */
#ifndef BUFD_CLIENTS_LSP_HANDLERS_H
#define BUFD_CLIENTS_LSP_HANDLERS_H

#include "clients/lsp/query.h"

/* navigation.c, which uses only the name index */
bool handle_definition(struct query *query);
bool handle_references(struct query *query);
bool handle_document_symbols(struct query *query);

/* diagnostics.c */
bool publish_diagnostics(struct query *query);
bool clear_diagnostics(struct query *query);

/* hints.c, hover.c and actions.c */
bool handle_inlay_hints(struct query *query);
bool handle_hover(struct query *query);
bool handle_code_actions(struct query *query);

/* show.c */
#define SHOW_COMMAND "bufd.showBufferized"
bool handle_show_command(struct query *query);
/* Whether the command wrote this file. */
bool is_shown_output(const char *uri);
void remove_shown_outputs(struct session *session);

#endif
