/* The part of a job that clients use to own memory and to handle cancellation: job_init(), job_run(),
 * job_poll(), job_check_limits(), job_destroy(), the job's arena, buffers and source, and the clock of its
 * deadline. Clients inspect IR only through source_query.h. */
#ifndef BUFD_PROTO_CLIENT_JOB_H
#define BUFD_PROTO_CLIENT_JOB_H

#include "core/ir/job.h"

#endif
