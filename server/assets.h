/* The web page's files, which assets.cmake builds into the binary. */
#ifndef BUFD_SERVER_ASSETS_H
#define BUFD_SERVER_ASSETS_H

struct asset {
    const char *path; /* in the URL */
    const char *content_type;
    const char *start, *end;
};

/* Ends with a null path. */
extern const struct asset web_assets[];

#endif
