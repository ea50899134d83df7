/* Queries on MLIR text that the report does not cover, for editors. They parse in the caller's process and
 * run no pass. An offset counts bytes from the start of the parsed text. */
#ifndef BUFD_PROTO_SOURCE_QUERY_H
#define BUFD_PROTO_SOURCE_QUERY_H

#include "proto/client_job.h"

/* The built-in op definitions and the user's op models. It is immutable, so threads may share it. */
struct source_parser;

/* `op_models_text` may be null. On failure, returns null and writes the cause to `error`. */
[[nodiscard]] struct source_parser *source_parser_create(const char *op_models_text, char *error,
                                                         size_t error_size);
void source_parser_destroy(struct source_parser *parser);

/* Initializes `job` for source_parse_module(). `parser` must outlive `job`. */
void source_parser_init_job(const struct source_parser *parser, struct job *job, struct job_limits limits);

/* Parses a copy of `text` into a module that `job` owns. Returns null after a syntax error. The queries
 * below treat a null `module` as empty. */
const struct op *source_parse_module(struct job *job, struct str text);

struct source_value_type {
    const char *text; /* in the job's arena; null if the value was not found */
    bool is_tensor;
};

/* Returns the type of the result or block argument `name`, whose definition is at `offset`. */
struct source_value_type source_get_value_type(struct job *job, const struct op *module, uint32_t offset,
                                               const char *name);

#endif
