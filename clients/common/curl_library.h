/* libcurl, loaded on first use. Loading it and its 30 dependencies takes longer than most
 * compiles in process. */
#ifndef BUFD_CLIENTS_COMMON_CURL_LIBRARY_H
#define BUFD_CLIENTS_COMMON_CURL_LIBRARY_H

/* Its type-checking macros would call the functions directly. */
#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>

/* clang-format off */
#define FOR_EACH_CURL_FUNCTION(X) \
    X(easy_cleanup) X(easy_getinfo) X(easy_header) X(easy_init) X(easy_setopt) X(easy_strerror) X(free) \
    X(global_cleanup) X(global_init) X(multi_add_handle) X(multi_cleanup) X(multi_info_read) X(multi_init) \
    X(multi_perform) X(multi_poll) X(multi_remove_handle) X(slist_append) X(slist_free_all) X(url) \
    X(url_cleanup) X(url_dup) X(url_get) X(url_set)
/* clang-format on */

#define DECLARE_CURL_FUNCTION(name) typeof(curl_##name) *name; /* NOLINT(bugprone-macro-parentheses) */

struct curl_library {
    FOR_EACH_CURL_FUNCTION(DECLARE_CURL_FUNCTION)
};

/* Valid once curl_library_load() has succeeded. */
extern struct curl_library libcurl;

/* Returns null on success, and otherwise the dynamic loader's message. Any thread may call it. */
[[nodiscard]] const char *curl_library_load(void);

#endif
