#include "server/text_file.h"

#include "server/log.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *text_file_read(const char *path)
{
    char *text = nullptr;
    size_t capacity = 0;
    FILE *file = fopen(path, "re");
    if (!file || getdelim(&text, &capacity, '\0', file) < 0) {
        log_error("cannot read %s: %s", path, file && feof(file) ? "it is empty" : strerror(errno));
        free(text);
        text = nullptr;
    }
    if (file)
        fclose(file);
    return text;
}
