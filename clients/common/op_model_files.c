#include "clients/common/op_model_files.h"

#include "clients/files/files.h"
#include "proto/json_load.h"
#include "proto/token_text.h"

#include <stdio.h>
#include <stdlib.h>

/* Each file is checked alone, so that a syntax error names that file and a position in it. */
static bool check_syntax(const struct input_file *file, const char *path, char error[CLIENT_ERROR_MAX])
{
    struct str text = skip_byte_order_mark((struct str){file->data, file->size});
    json_error_t syntax_error;
    json_t *tree = json_loadb(text.data, text.length, JSON_LOAD_FLAGS, &syntax_error);
    if (!tree)
        snprintf(error, CLIENT_ERROR_MAX, "%s:%d:%d: invalid JSON: %s", path, syntax_error.line,
                 syntax_error.column, syntax_error.text);
    bool is_valid = tree;
    json_decref(tree);
    return is_valid;
}

static bool append_document(struct op_model_files *files, const char *path, struct str document)
{
    const char **paths = (const char **)reallocarray((void *)files->paths, files->count + 1, sizeof *paths);
    if (!paths)
        return false;
    files->paths = paths;
    struct str unclosed_list =
        files->text ? (struct str){files->text, strlen(files->text) - 1} : str_from_text("[");
    char *text;
    if (asprintf(&text, "%.*s%s%.*s]", STR_ARG(unclosed_list), files->text ? "," : "", STR_ARG(document)) < 0)
        return false;
    free(files->text);
    files->text = text;
    paths[files->count++] = path;
    return true;
}

bool op_model_files_add(struct op_model_files *files, const char *path, char error[CLIENT_ERROR_MAX])
{
    struct input_file file;
    bool is_read = input_file_open(&file, path);
    snprintf(error, CLIENT_ERROR_MAX, "cannot read %s: %s", path, is_read ? "out of memory" : file.error);
    bool is_added = is_read && check_syntax(&file, path, error) &&
                    append_document(files, path, skip_byte_order_mark((struct str){file.data, file.size}));
    input_file_close(&file);
    return is_added;
}

void op_model_files_destroy(struct op_model_files *files)
{
    free(files->text);
    free((void *)files->paths);
}
