#include "proto/documents.h"

const unsigned char openapi_document[] = {
#embed "openapi.json"
};
const size_t openapi_document_size = sizeof openapi_document;
