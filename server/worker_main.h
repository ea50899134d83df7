/* The code of a worker process. The daemon starts one by executing its own program again, so a worker's
 * memory holds no token, no TLS key and no cached result. */
#ifndef BUFD_SERVER_WORKER_MAIN_H
#define BUFD_SERVER_WORKER_MAIN_H

/* If `program_name`, which is argv[0], is that of a worker, serves the daemon and never returns. */
void run_worker_if_requested(const char *program_name);

#endif
