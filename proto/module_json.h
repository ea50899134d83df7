/* The JSON encoding of a module: MLIR's generic form as a tree, with types, attributes and locations in their
 * MLIR syntax. proto/schemas/module.json is its schema. */
#ifndef BUFD_PROTO_MODULE_JSON_H
#define BUFD_PROTO_MODULE_JSON_H

#include "core/ir/ir.h"
#include "proto/json_document.h"

constexpr int MODULE_JSON_VERSION = 1;

/* `document` must outlive the job. It does not verify. Null after an error. */
struct op *module_read_json(struct job *job, struct json_view document);

/* With `debug_info`, an op or argument without a loc(...) gets its source location. */
void module_write_json(struct job *job, struct op *module, bool debug_info, struct buffer *out);

#endif
