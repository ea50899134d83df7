/* Response files, as LLVM's tools read them: white space separates the arguments, unless it is quoted or
 * escaped. An argument may name another response file. */
#include "clients/files/files.h"
#include "clients/opt/arguments.h"
#include "proto/token_text.h"

#include <ctype.h>
#include <stdlib.h>

/* Static, since the words last as long as the process. */
static struct {
    char **words;
    int count;
    char *texts[MAX_RESPONSE_FILE_COUNT];
    const char *paths[MAX_RESPONSE_FILE_COUNT];
    int text_count;
} expanded;

static void add_argument(char *argument);

/* Moves the word at `*at` to `to`, without its quotes and backslashes. Returns the address after its NUL. */
static char *unquote_argument(const char *path, const char **at, char *to)
{
    char quote = 0;
    const char *from = *at;
    for (; *from && (quote || !isspace((unsigned char)*from)); from++) {
        if (str_starts_with((struct str){from, strnlen(from, 3)}, "\\\r\n"))
            *to++ = *(from += 2);
        else if (*from == '\\' && from[1])
            *to++ = *++from;
        else if (*from == quote)
            quote = 0;
        else if (!quote && (*from == '"' || *from == '\''))
            quote = *from;
        else
            *to++ = *from;
    }
    if (quote)
        exit_with_error(EXIT_USAGE, "a quote in '%s' is not closed", path);
    *at = from;
    *to = '\0';
    return to + 1;
}

static void add_file(const char *path)
{
    if (expanded.text_count == MAX_RESPONSE_FILE_COUNT)
        exit_with_error(EXIT_USAGE, "more than %d response files; do they include each other?",
                        MAX_RESPONSE_FILE_COUNT);
    struct input_file file;
    if (!input_file_open(&file, path))
        exit_with_error(EXIT_USAGE, "cannot read the response file '%s': %s", path, file.error);
    if (strlen(file.data) < file.size)
        exit_with_error(EXIT_USAGE,
                        "the response file '%s' has a NUL byte at offset %zu, as UTF-16 does; expected UTF-8",
                        path, strlen(file.data));
    expanded.paths[expanded.text_count] = path;
    char *to = expanded.texts[expanded.text_count++] = malloc(file.size + 1);
    if (!to)
        exit_with_error(EXIT_SERVICE_FAILED, "out of memory");
    for (const char *at = skip_byte_order_mark((struct str){file.data, file.size}).data; *at;) {
        if (isspace((unsigned char)*at)) {
            at++;
            continue;
        }
        char *argument = to;
        to = unquote_argument(path, &at, to);
        add_argument(argument);
    }
    input_file_close(&file);
}

static void add_argument(char *argument)
{
    if (argument[0] == '@' && argument[1]) {
        add_file(argument + 1);
        return;
    }
    char **words = reallocarray(expanded.words, expanded.count + 1, sizeof *words);
    if (!words)
        exit_with_error(EXIT_SERVICE_FAILED, "out of memory");
    words[expanded.count++] = argument;
    expanded.words = words;
}

const char *get_response_file_path(size_t index)
{
    return index < MAX_RESPONSE_FILE_COUNT ? expanded.paths[index] : nullptr;
}

void expand_response_files(int *argc, char ***argv)
{
    for (int i = 0; i < *argc; i++)
        add_argument((*argv)[i]);
    *argc = expanded.count;
    *argv = expanded.words;
}
