#include "core/ir/job.h"

#include <stdlib.h>
#include <time.h>

[[noreturn]] static void unwind_job(struct job *job, enum job_outcome outcome)
{
    if (!job->recovery)
        abort(); /* fallible work must run inside job_run() */
    job->outcome = outcome;
    longjmp(*job->recovery, 1);
}

static void handle_out_of_memory(struct budget *budget)
{
    static_assert(offsetof(struct job, budget) == 0, "the budget leads back to its job");
    unwind_job((struct job *)budget, JOB_OUT_OF_MEMORY);
}

void job_init(struct job *job, const struct context *context, struct job_limits limits)
{
    if (!limits.nesting)
        limits.nesting = DEFAULT_NESTING_LIMIT;
    *job = (struct job){
        .budget = {.limit = limits.memory_bytes, .share = limits.share, .on_exhausted = handle_out_of_memory},
        .context = context,
        .limits = limits,
        .source = {.text = str_from_text(""), .filename = "<input>"},
    };
    arena_init(&job->arena, &job->budget);
    arena_init(&job->scratch, &job->budget);
    arena_init(&job->lists, &job->budget);
    arena_init(&job->analyses, &job->budget);
    buffer_init(&job->output, &job->budget);
    buffer_init(&job->text, &job->budget);
}

void job_destroy(struct job *job)
{
    buffer_destroy(&job->text);
    buffer_destroy(&job->output);
    arena_destroy(&job->analyses);
    arena_destroy(&job->lists);
    arena_destroy(&job->scratch);
    arena_destroy(&job->arena);
}

enum job_outcome job_run(struct job *job, bool (*work)(struct job *job, void *data), void *data)
{
    jmp_buf recovery;
    jmp_buf *outer = job->recovery;
    job->recovery = &recovery;
    if (setjmp(recovery) == 0)
        job->outcome = work(job, data) ? JOB_DONE : JOB_REJECTED;
    job->recovery = outer;
    return job->outcome;
}

void job_check_limits(struct job *job)
{
    if (job->limits.cancelled && atomic_load_explicit(job->limits.cancelled, memory_order_relaxed))
        unwind_job(job, JOB_CANCELLED);
    if (job->limits.deadline && clock_get_nanoseconds() > job->limits.deadline)
        unwind_job(job, JOB_TIMED_OUT);
}

uint64_t clock_get_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}
