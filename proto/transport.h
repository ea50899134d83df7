/* What the daemon and our own clients add to plain HTTP. Other clients need none of it. */
#ifndef BUFD_PROTO_TRANSPORT_H
#define BUFD_PROTO_TRANSPORT_H

/* A request that accepts this type gets all of a plain reply, with nothing to unescape: the output, the
 * messages and the report, one after the other. The header gives their sizes in bytes. */
#define TRANSPORT_PARTS_TYPE "application/x-bufd-parts"
#define TRANSPORT_PARTS_HEADER "X-Bufd-Parts"
#define TRANSPORT_PARTS_FORMAT "%zu,%zu,%zu"

/* Op models can be too long for a query string. With this header, a text body starts with that many bytes of
 * the "op_models" option and a NUL, and the module follows. */
#define TRANSPORT_OP_MODELS_SIZE_HEADER "X-Bufd-Op-Models-Size"

/* With this value, a compile waits at the same priority as the items of /v1/batch. */
#define TRANSPORT_PRIORITY_HEADER "X-Bufd-Priority"
#define TRANSPORT_PRIORITY_BATCH "batch"

/* With this header set to "true", or with this User-Agent, the client declares that the body is its input
 * unchanged. An empty or comment-only body then compiles, as it does in-process. */
#define TRANSPORT_VERBATIM_HEADER "X-Bufd-Verbatim"
#define TRANSPORT_USER_AGENT_PREFIX "bufd-client/"

/* Neither side compresses a smaller body. */
#define TRANSPORT_MIN_COMPRESSED_BYTES (32u << 10)

/* A hash of the module, for a proxy to route on. The daemon ignores it. */
#define TRANSPORT_KEY_HEADER "X-Bufd-Key"

#endif
