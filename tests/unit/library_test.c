/* The public C API. */
#include "proto/include/bufd.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static const char program[] = "func.func @f(%i: index, %v: f32) -> (f32, f32) {\n"
                              "  %t = \"my.zeros\"() : () -> tensor<4xf32>\n"
                              "  %u = tensor.insert %v into %t[%i] : tensor<4xf32>\n"
                              "  %a = tensor.extract %t[%i] : tensor<4xf32>\n"
                              "  %b = tensor.extract %u[%i] : tensor<4xf32>\n"
                              "  return %a, %b : f32, f32\n"
                              "}\n";
static const char models[] =
    "{\"version\": 1, \"ops\": [{\"name\": \"my.zeros\", \"other_effects\": \"none\","
    " \"results\": [{\"name\": \"out\", \"buffer\": \"borrowed\"}]}]}";
static const bufd_option upstream[] = {{"pipeline", "upstream"}, {nullptr, nullptr}};

static int create_compiler(void **state)
{
    *state = bufd_compiler_create();
    return bufd_add_op_models(*state, models, nullptr);
}

static int destroy_compiler(void **state)
{
    bufd_compiler_destroy(*state);
    return 0;
}

static void expect_result(bufd_result *result, bufd_status status, const char *words)
{
    assert_int_equal(bufd_result_status(result), status);
    assert_non_null(strstr(
        status == BUFD_OK ? bufd_result_output(result, nullptr) : bufd_result_messages(result), words));
    bufd_result_destroy(result);
}

static void compiles_and_reports(void **state)
{
    bufd_result *result = bufd_compile(*state, program, upstream, nullptr);
    assert_int_equal(bufd_result_stats(result).copies, 1);
    assert_int_equal(bufd_result_stats(result).copied_bytes, 16);
    assert_non_null(strstr(bufd_result_report(result), "\"kind\":\"read-only\""));
    expect_result(result, BUFD_OK, "memref.copy");
}

static void failures_have_a_status_and_a_message(void **state)
{
    expect_result(bufd_compile(*state, "func.func", upstream, nullptr), BUFD_REJECTED, "<input>:1:");
    expect_result(bufd_compile(*state, "", (bufd_option[]){{"pipline", ""}, {nullptr, nullptr}}, nullptr),
                  BUFD_MISUSED, "'pipeline'");
    expect_result(nullptr, BUFD_FAILED, "memory");
    char *error = nullptr;
    assert_int_equal(bufd_add_op_models(*state, "{\"version\": 2}", &error), BUFD_MISUSED);
    assert_non_null(strstr(error, "/version"));
    free(error);
    expect_result(bufd_compile(*state, program, upstream, nullptr), BUFD_OK, "memref<4xf32");
}

static bufd_replacement return_replacement(void *replacement, const bufd_site *site)
{
    assert_string_equal(site->type, "memref<4xf32>");
    return *(bufd_replacement *)replacement;
}

static void callbacks_choose_ops_and_functions(void **state)
{
    bufd_replacement choice = {.function = "release"};
    bufd_callbacks callbacks = {.free = return_replacement, .context = &choice};
    expect_result(bufd_compile(*state, program, upstream, &callbacks), BUFD_OK,
                  "func.func private @release(memref<4xf32>)");
    choice = (bufd_replacement){.op = "my.free", .attributes = "{pool = 2}"};
    expect_result(bufd_compile(*state, program, upstream, &callbacks), BUFD_OK,
                  "\"my.free\"(%alloc) {pool = 2 : i64}");
    choice = (bufd_replacement){0};
    expect_result(bufd_compile(*state, program, upstream, &callbacks), BUFD_OK, "memref.dealloc");
    choice = (bufd_replacement){.function = "f"};
    expect_result(bufd_compile(*state, program, upstream, &callbacks), BUFD_REJECTED, "a callback chose");
    choice = (bufd_replacement){.op = "arith.addf"};
    expect_result(bufd_compile(*state, program, upstream, &callbacks), BUFD_REJECTED, "a callback chose");
}

static void check_reports_its_status(void **state)
{
    static const char source[] = "func.func @f(%a: i32, %b: i32) -> i32 { return %a : i32 }";
    static const char wrong_output[] = "func.func @f(%a: i32, %b: i32) -> i32 { return %b : i32 }";
    expect_result(bufd_check(*state, source, nullptr, upstream), BUFD_OK, "return %arg0");
    expect_result(bufd_check(*state, source, wrong_output, nullptr), BUFD_REJECTED, "result #0");
    expect_result(bufd_check(*state, source, "", nullptr), BUFD_UNCHECKED, "does not define @f");
}

static void compiles_bytes_without_a_terminator(void **state)
{
    static const bufd_option to_bytecode[] = {
        {"pipeline", "none"}, {"output", "bytecode"}, {nullptr, nullptr}};
    bufd_result *result = bufd_compile_bytes(*state, program, strlen(program), to_bytecode, nullptr);
    size_t size;
    const char *bytecode = bufd_result_output(result, &size);
    expect_result(bufd_compile_bytes(*state, bytecode, size, upstream, nullptr), BUFD_OK, "memref.copy");
    expect_result(bufd_compile_bytes(*state, bytecode, size - 1, upstream, nullptr), BUFD_REJECTED,
                  "truncated");
    expect_result(bufd_compile_bytes(*state, "module {} ignored", strlen("module {}"), upstream, nullptr),
                  BUFD_OK, "module");
    bufd_result_destroy(result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compiles_and_reports),
        cmocka_unit_test(compiles_bytes_without_a_terminator),
        cmocka_unit_test(failures_have_a_status_and_a_message),
        cmocka_unit_test(check_reports_its_status),
        cmocka_unit_test(callbacks_choose_ops_and_functions),
    };
    return cmocka_run_group_tests(tests, create_compiler, destroy_compiler);
}
