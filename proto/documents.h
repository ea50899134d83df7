/* The JSON documents of proto/schemas, built into the library. */
#ifndef BUFD_PROTO_DOCUMENTS_H
#define BUFD_PROTO_DOCUMENTS_H

#include <stddef.h>

/* The body of GET /openapi.json. It also holds the JSON Schemas of modules and op models. */
extern const unsigned char openapi_document[];
extern const size_t openapi_document_size;

#endif
