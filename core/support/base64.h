/* Base64 with the standard alphabet of RFC 4648, for binary data in JSON. */
#ifndef BUFD_SUPPORT_BASE64_H
#define BUFD_SUPPORT_BASE64_H

#include "core/support/buffer.h"

/* Appends `bytes` with padding, in double quotes. */
void buffer_append_base64_string(struct buffer *out, struct str bytes);
/* Skips line breaks and padding. `bytes` needs a capacity of 3/4 of the length of `text`, rounded up. Returns
 * false and sets `*error_offset` if `text` contains any other character that is not a digit. */
[[nodiscard]] bool base64_decode(struct str text, char *bytes, size_t *size, size_t *error_offset);

#endif
