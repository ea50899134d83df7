/* Requests at their limits. Under ASan these also show that a job which unwinds leaks nothing. */
#include "core/ir/job.h"
#include "proto/compiler.h"

#include <cmocka.h>
#include <jansson.h>
#include <stdlib.h>

#define PROGRAM                                                                                              \
    "func.func @f(%t: tensor<8xf32>, %v: f32, %n: index, %c: i1) -> (tensor<8xf32>, f32) {"                  \
    "  %one = arith.constant 1 : index"                                                                      \
    "  %r = scf.for %i = %one to %n step %one iter_args(%a = %t) -> tensor<8xf32> {"                         \
    "    %b = scf.if %c -> tensor<8xf32> {"                                                                  \
    "      %u = tensor.insert %v into %a[%i] : tensor<8xf32> scf.yield %u : tensor<8xf32>"                   \
    "    } else { %e = my.zeros : tensor<8xf32> scf.yield %e : tensor<8xf32> }"                              \
    "    scf.yield %b : tensor<8xf32> }"                                                                     \
    "  %x = tensor.extract %t[%one] : tensor<8xf32>"                                                         \
    "  return %r, %x : tensor<8xf32>, f32 }"
#define MODELS                                                                                               \
    "{\"version\": 1, \"ops\": [{\"name\": \"my.zeros\", \"syntax\": \"attr-dict `:` type($out)\","          \
    " \"results\": [{\"name\": \"out\", \"buffer\": \"new\"}], \"other_effects\": \"none\"}]}"
#define REQUEST(members) "{\"op_models\": " MODELS ", " members "}"

static int create_compiler(void **state)
{
    *state = compiler_create(&(struct compiler_settings){.cache_bytes = 1 << 20}, nullptr);
    return !*state;
}

static int destroy_compiler(void **state)
{
    compiler_destroy(*state);
    return 0;
}

static struct reply compile_body(struct compiler *compiler, const char *body, struct request_limits limits)
{
    struct reply reply;
    compile_request(compiler,
                    &(struct request){.syntax = REQUEST_JSON, .body = body, .body_size = strlen(body)},
                    &limits, &reply);
    return reply;
}

/* Every injected failure must be reported, and the first run without one must produce the expected output. */
static void fail_each_allocation(struct compiler *compiler, const char *body, enum reply_outcome outcome)
{
    struct reply usual = compile_body(compiler, body, (struct request_limits){0});
    assert_int_equal(usual.outcome, outcome);
    size_t failing = 1;
    struct reply reply;
    while ((reply = compile_body(compiler, body, (struct request_limits){.failing_allocation = failing}))
               .outcome == REPLY_OVER_BUDGET) {
        assert_non_null(strstr(reply.body.data, "\"error\":\"over-budget\""));
        reply_free(&reply);
        failing++;
    }
    assert_true(failing > 1);
    assert_string_equal(reply.body.data, usual.body.data);
    reply_free(&reply);
    reply_free(&usual);
}

static void each_allocation_of_a_compile_may_fail(void **state)
{
    fail_each_allocation(
        *state, REQUEST("\"module\": \"" PROGRAM "\", \"pipeline\": \"upstream\", \"report\": \"all\""),
        REPLY_OK);
    fail_each_allocation(*state, REQUEST("\"module\": \"" PROGRAM "\", \"pipeline\": \"compact\""), REPLY_OK);
}

static void each_allocation_of_a_json_module_may_fail(void **state)
{
    struct reply encoded = compile_body(
        *state, REQUEST("\"module\": \"" PROGRAM "\", \"pipeline\": \"none\", \"output\": \"json\""),
        (struct request_limits){0});
    json_t *reply = json_loads(encoded.body.data, 0, nullptr);
    json_t *request = json_pack("{sO ss ss}", "module", json_object_get(reply, "module"), "output", "json",
                                "op_models", MODELS);
    char *body = json_dumps(request, 0);
    fail_each_allocation(*state, body, REPLY_OK);
    free(body);
    json_decref(request);
    json_decref(reply);
    reply_free(&encoded);
}

static void each_allocation_of_a_failure_may_fail(void **state)
{
    fail_each_allocation(*state,
                         "{\"module\": \"module {}\\n// -----\\nbad // expected-note {{x}}\", "
                         "\"split_input_file\": true, \"verify_diagnostics\": true}",
                         REPLY_REJECTED);
    fail_each_allocation(*state, "{\"module\": \"\", \"pipeline\": \"unheard-of\"}", REPLY_MALFORMED);
    fail_each_allocation(*state, "{\"modul\": 1}", REPLY_MALFORMED);
    fail_each_allocation(*state, "{\"module\": ", REPLY_MALFORMED);
}

static void any_budget_gives_the_expected_reply_or_an_error(void **)
{
    const char *body = REQUEST("\"module\": \"" PROGRAM "\"");
    struct compiler *uncached = compiler_create(nullptr, nullptr);
    struct reply usual = compile_body(uncached, body, (struct request_limits){0});
    struct reply reply;
    size_t budget = 1;
    for (; (reply = compile_body(uncached, body, (struct request_limits){.memory_bytes = budget})).outcome !=
           REPLY_OK;
         budget += 512) {
        assert_int_equal(reply.outcome, REPLY_OVER_BUDGET);
        assert_non_null(strstr(reply.body.data, "job_memory_mb"));
        reply_free(&reply);
    }
    assert_in_range(reply.peak_memory_bytes, 1, budget);
    assert_string_equal(reply.body.data, usual.body.data);
    reply_free(&reply);
    reply_free(&usual);
    compiler_destroy(uncached);
}

static void expect_outcome(struct reply reply, enum reply_outcome outcome, const char *words)
{
    assert_int_equal(reply.outcome, outcome);
    assert_memory_equal(reply.body.data, REPLY_HEAD, REPLY_HEAD_SIZE);
    assert_non_null(strstr(reply.body.data, words));
    reply_free(&reply);
}

static void deadlines_and_cancelling_stop_a_job(void **state)
{
    atomic_bool cancel = true;
    const char *body = "{\"module\": \"\"}";
    expect_outcome(compile_body(*state, body, (struct request_limits){.cancel = &cancel}), REPLY_CANCELLED,
                   "cancelled");
    expect_outcome(compile_body(*state, body, (struct request_limits){.deadline_ns = 1}), REPLY_TIMED_OUT,
                   "job_deadline_ms");
}

static void the_pipeline_cache_is_used_and_bounded(void **)
{
    constexpr int CAPACITY = 200 << 10;
    struct compiler *compiler =
        compiler_create(&(struct compiler_settings){.cache_bytes = CAPACITY}, nullptr);
    for (int i = 0; i < 100; i++) {
        char body[128];
        snprintf(body, sizeof body, "{\"module\": \"\", \"pipeline\": \"canonicalize{max-iterations=%d}\"}",
                 i / 2);
        expect_outcome(compile_body(compiler, body, (struct request_limits){0}), REPLY_OK, "module {");
    }
    struct compiler_cache_stats stats = compiler_get_stats(compiler).pipelines;
    assert_int_equal(stats.hits, 50);
    assert_int_equal(stats.misses, 50);
    assert_in_range(stats.bytes, 1, CAPACITY);
    compiler_destroy(compiler);
}

static void expect_bad_settings(struct compiler_settings settings, const char *words)
{
    char *error = nullptr;
    assert_null(compiler_create(&settings, &error));
    assert_non_null(strstr(error, words));
    free(error);
}

static void settings_are_checked_and_used(void **)
{
    struct named_pipeline pipeline = {"mine", "upstream, cse"};
    struct op_model_document models = {"my.json", MODELS, strlen(MODELS)};
    struct compiler_settings settings = {&pipeline, 1, &models, 1, 0};
    struct compiler *compiler = compiler_create(&settings, nullptr);
    expect_outcome(compile_body(compiler, "{\"module\": \"" PROGRAM "\", \"pipeline\": \"mine\"}",
                                (struct request_limits){0}),
                   REPLY_OK, "my.zeros : memref<8xf32>");
    compiler_destroy(compiler);
    models.size--;
    expect_bad_settings(settings, "my.json: invalid JSON");
    pipeline.text = "csee";
    expect_bad_settings(settings, "pipeline 'mine': ");
    pipeline.name = "default";
    expect_bad_settings(settings, "built in");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_of_a_compile_may_fail),
        cmocka_unit_test(each_allocation_of_a_json_module_may_fail),
        cmocka_unit_test(each_allocation_of_a_failure_may_fail),
        cmocka_unit_test(any_budget_gives_the_expected_reply_or_an_error),
        cmocka_unit_test(deadlines_and_cancelling_stop_a_job),
        cmocka_unit_test(the_pipeline_cache_is_used_and_bounded),
        cmocka_unit_test(settings_are_checked_and_used),
    };
    return cmocka_run_group_tests(tests, create_compiler, destroy_compiler);
}
