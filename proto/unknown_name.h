/* The common message for an unknown field, option, setting or value. */
#ifndef BUFD_PROTO_UNKNOWN_NAME_H
#define BUFD_PROTO_UNKNOWN_NAME_H

#include <getopt.h>
#include <stddef.h>

constexpr int UNKNOWN_NAME_MESSAGE_MAX = 512;

/* Writes "unknown KIND 'NAME'; did you mean 'NEAREST'?" and returns `message`. `valid` ends with null.
 * A long name is cut short, and control characters in it are replaced. */
const char *format_unknown_name(char message[UNKNOWN_NAME_MESSAGE_MAX], const char *kind, const char *name,
                                const char *const *valid);
/* The same for an `argument` such as "--name=value" that getopt_long() did not find among `flags`. */
const char *format_unknown_flag(char message[UNKNOWN_NAME_MESSAGE_MAX], const char *argument,
                                const struct option *flags);

#endif
