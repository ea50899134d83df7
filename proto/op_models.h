/* Op models: a user's ops, declared in JSON. proto/schemas/op-models.json is the schema. */
#ifndef BUFD_PROTO_OP_MODELS_H
#define BUFD_PROTO_OP_MODELS_H

#include "core/ir/ir.h"
#include "proto/json_document.h"

constexpr int OP_MODELS_VERSION = 1;

/* `document` is one document or an array of them. Returns a null-terminated list in the job's arena, which
 * other jobs may share during the lifetime of `job`. Returns null after an error. */
const struct op_def *const *op_models_read(struct job *job, struct json_view document);

#endif
