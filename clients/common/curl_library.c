#include "clients/common/curl_library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

struct curl_library libcurl;

static char load_error[256];

static void *record_failure(void *address)
{
    if (!address)
        snprintf(load_error, sizeof load_error, "%s", dlerror());
    return address;
}

static void load_functions(void)
{
    void *handle = record_failure(dlopen(BUFD_CURL_SONAME, RTLD_LAZY));
    if (!handle)
        return;
#define LOAD_CURL_FUNCTION(name) libcurl.name = record_failure(dlsym(handle, "curl_" #name));
    FOR_EACH_CURL_FUNCTION(LOAD_CURL_FUNCTION)
}

const char *curl_library_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_functions);
    return *load_error ? load_error : nullptr;
}
