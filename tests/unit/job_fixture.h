/* A fresh job for each test, as cmocka's state, and repeatable random numbers. */
#ifndef BUFD_TESTS_UNIT_JOB_FIXTURE_H
#define BUFD_TESTS_UNIT_JOB_FIXTURE_H

#include "core/dialects/dialects.h"
#include "core/ir/ir.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

static inline int set_up_job(void **state)
{
    struct job *job = malloc(sizeof *job);
    if (!job)
        return -1;
    job_init(job, context_create_default(), (struct job_limits){0});
    job->allow_unregistered = true;
    *state = job;
    return 0;
}

static inline int tear_down_job(void **state)
{
    struct job *job = *state;
    struct context *context = (struct context *)job->context;
    job_destroy(job);
    context_destroy(context);
    free(job);
    return 0;
}

#define JOB_TEST(test) cmocka_unit_test_setup_teardown(test, set_up_job, tear_down_job)

static inline uint32_t get_random_index(uint64_t *seed, uint32_t bound)
{
    return (uint32_t)(hash_word(0, ++*seed) % bound);
}

#endif
