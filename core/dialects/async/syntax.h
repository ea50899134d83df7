/* The custom syntax of async's ops. Private to the dialect. */
#ifndef BUFD_DIALECTS_ASYNC_SYNTAX_H
#define BUFD_DIALECTS_ASYNC_SYNTAX_H

#include "core/text/syntax.h"

/* It has the signature of `value_group.type_transform`, and ignores its second argument. */
const struct type *async_get_group_type(struct job *job, const struct type *);
/* T for !async.value<T>, otherwise null. An invalid T is reported at `at`. */
const struct type *async_get_payload_type(struct job *job, const struct type *type, position at);

void async_parse_execute(struct op_parser *parser);
void async_print_execute(struct op_printer *printer, const struct op *op);
void async_parse_await(struct op_parser *parser);
void async_print_await(struct op_printer *printer, const struct op *op);
void async_parse_await_all(struct op_parser *parser);
void async_print_await_all(struct op_printer *printer, const struct op *op);

const struct type *async_get_token_type(struct job *job);

#endif
