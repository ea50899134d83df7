/* The bodies of the monitoring endpoints. The caller frees each; its `data` is null if allocation fails. */
#ifndef BUFD_SERVER_MONITORING_H
#define BUFD_SERVER_MONITORING_H

#include "server/server.h"

/* JSON, for GET /v1/status. */
struct reply_bytes monitoring_render_status(struct server *server);
/* Prometheus's text format, for GET /metrics. */
struct reply_bytes monitoring_render_metrics(struct server *server);

#endif
