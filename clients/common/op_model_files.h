/* The files of repeated --op-models flags, joined into one request option. */
#ifndef BUFD_CLIENTS_COMMON_OP_MODEL_FILES_H
#define BUFD_CLIENTS_COMMON_OP_MODEL_FILES_H

#include "clients/common/client.h"

struct op_model_files {
    char *text; /* a JSON list of the documents; null while `count` is 0 */
    const char **paths;
    size_t count;
};

/* Returns false, with `error` filled, if `path` cannot be read or is not JSON. `path` must outlive `files`.
 */
[[nodiscard]] bool op_model_files_add(struct op_model_files *files, const char *path,
                                      char error[CLIENT_ERROR_MAX]);
void op_model_files_destroy(struct op_model_files *files);

#endif
