/* Reads the text files that the settings name: the token, op models, and the TLS certificate and key. */
#ifndef BUFD_SERVER_TEXT_FILE_H
#define BUFD_SERVER_TEXT_FILE_H

/* Returns the contents of `path`, which the caller frees. On failure, logs the cause and returns null. */
[[nodiscard]] char *text_file_read(const char *path);

#endif
