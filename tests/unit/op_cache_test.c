/* The parser's and the printer's op templates, and the verifier's cache, do not change any result. */
#include "core/dialects/dialects.h"
#include "core/ir/verify.h"
#include "core/text/text.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

static struct context *context;

static void describe_value(struct buffer *out, struct job *job, const struct value *value)
{
    buffer_printf(out, " [%u %.*s @%u %s", value->id, STR_ARG(value_get_name(value)), value->position,
                  type_to_text(job, value->type));
    FOR_EACH_USE (use, value)
        buffer_printf(out, " %u.%u", use->op->id, operand_get_index(use));
    buffer_append_char(out, ']');
}

static void describe_op(struct buffer *out, struct job *job, const struct op *op)
{
    buffer_printf(out, "\n%s %u @%u %s", op->def->name, op->id, op->location.position,
                  op->location.loc ? attr_to_text(job, op->location.loc) : "");
    for (uint32_t i = 0; i < op->attr_count; i++)
        buffer_printf(out, " %.*s=%s", STR_ARG(op->attrs[i].name), attr_to_text(job, op->attrs[i].value));
    for (uint32_t i = 0; i < op->result_count; i++)
        describe_value(out, job, op->results[i]);
    for (uint32_t r = 0; r < op->region_count; r++) {
        FOR_EACH_BLOCK (block, &op->regions[r]) {
            buffer_printf(out, " ^%u @%u", block->id, block->position);
            for (uint32_t i = 0; i < block->argument_count; i++)
                describe_value(out, job, block->arguments[i]);
        }
    }
}

/* Returns the ops, ids, names, positions and use lists of the module, or its error. The caller frees it. */
static char *describe_module(const char *text)
{
    struct job job;
    job_init(&job, context, (struct job_limits){});
    job.allow_unregistered = true;
    job.source.text = str_from_text(text);
    struct op *module = text_parse_module(&job);
    for (const struct op *op = module; op; op = op_walk_next(op, module))
        describe_op(&job.output, &job, op);
    if (!module)
        buffer_printf(&job.output, "error: %s", job.diagnostics.list.items[0].message);
    size_t length;
    char *description = buffer_take(&job.output, &length);
    job_destroy(&job);
    return description;
}

/* The parser makes no template from text without line breaks. `error` is null for a valid module. */
static void expect_same_as_on_one_line(const char *text, const char *error)
{
    char *line = strdup(text);
    assert_non_null(line);
    for (char *at = line; (at = strchr(at, '\n'));)
        *at = ' ';
    char *expected = describe_module(line), *actual = describe_module(text);
    assert_string_equal(actual, expected);
    if (error ? !strstr(actual, error) : strstr(actual, "error: ") != nullptr)
        fail_msg("expected %s, got %s", error ? error : "a module", actual);
    free(actual);
    free(expected);
    free(line);
}

#define HEADER                                                                                               \
    "#map = affine_map<(d0) -> (d0)>\n"                                                                      \
    "func.func @f(%a: tensor<4xf32>, %longer_name: tensor<4xf32>, %x: f32, %y: f32, %i: index, %j: index,\n" \
    "             %m: memref<8xf32>) {\n"
#define FOOTER "  return\n}\n"
#define GENERIC(result, input, output, scalar)                                                               \
    "  " result " = linalg.generic {indexing_maps = [#map, #map], iterator_types = [\"parallel\"]} "         \
    "ins(" input " : tensor<4xf32>) outs(" output " : tensor<4xf32>) {\n"                                    \
    "  ^bb0(%in: f32, %out: f32):\n"                                                                         \
    "    %sum = arith.addf %in, " scalar " : f32\n"                                                          \
    "    linalg.yield %sum : f32\n"                                                                          \
    "  } -> tensor<4xf32>\n"
#define THREE_GENERICS                                                                                       \
    GENERIC("%0", "%a", "%a", "%x")                                                                          \
    GENERIC("%1", "%0", "%0", "%x") GENERIC("%2", "%longer_name", "%1", "%y")
#define LOOP(result, init)                                                                                   \
    "  " result ":2 = scf.for %k = %i to %j step %j iter_args(%p = " init ", %q = %y) -> (f32, f32) {\n"     \
    "    %s:2 = \"my.op\"(%p, %x) <{n = 1}> : (f32, f32) -> (f32, f32) loc(\"inner\")\n"                     \
    "    scf.for %l = %i to %k step %j {\n"                                                                  \
    "      memref.store %s#1, %m[%l] : memref<8xf32>\n"                                                      \
    "    }\n"                                                                                                \
    "    scf.yield %s#0, %q : f32, f32\n"                                                                    \
    "  } loc(\"" result "\")\n"

static void repeated_ops_parse_as_first_occurrences_do(void **)
{
    expect_same_as_on_one_line(HEADER THREE_GENERICS GENERIC("%3", "%2", "%longer_name", "%x")
                                   GENERIC("%4", "%2", "%3", "%out") GENERIC("%5", "%4", "%4", "%y") FOOTER,
                               nullptr);
    expect_same_as_on_one_line(HEADER LOOP("%0", "%x") LOOP("%1", "%0#1") LOOP("%22", "%1#1")
                                   LOOP("%3", "%22#0") LOOP("%4", "%3#1") FOOTER,
                               nullptr);
    expect_same_as_on_one_line(HEADER "  %0 = affine.load %m[%i + %j] : memref<8xf32>\n"
                                      "  %1 = affine.load %m[%i + %j] : memref<8xf32>\n"
                                      "  %2 = affine.load %m[%i + %i] : memref<8xf32>\n"
                                      "  %3 = affine.load %m[%j + %i] : memref<8xf32>\n" FOOTER,
                               nullptr);
    expect_same_as_on_one_line(HEADER "  %0 = arith.addf %x, %y : f32\n"
                                      "  %1 = arith.addf %x, %y : f32\n"
                                      "  %2 = arith.addf %x, %later : f32\n"
                                      "  %later = arith.addf %y, %y : f32\n" FOOTER,
                               nullptr);
}

static void a_repeated_op_may_continue_on_the_next_line(void **)
{
    expect_same_as_on_one_line(
        HEADER "  %0 = linalg.fill ins(%x : f32) outs(%a : tensor<4xf32>)\n -> tensor<4xf32>\n"
               "  linalg.fill ins(%x : f32) outs(%m : memref<8xf32>)\n"
               "  linalg.fill ins(%x : f32) outs(%m : memref<8xf32>)\n"
               "  linalg.fill ins(%x : f32) outs(%m : memref<8xf32>)\n"
               "  %1 = linalg.fill ins(%x : f32) outs(%m : memref<8xf32>)\n -> tensor<4xf32>\n"
               "  linalg.fill ins(%x : f32) outs(%m : memref<8xf32>)\n loc(\"here\")\n" FOOTER,
        nullptr);
}

static void errors_in_repeated_ops_are_reported(void **)
{
    expect_same_as_on_one_line(HEADER THREE_GENERICS GENERIC("%3", "%x", "%a", "%x") FOOTER, "expects type");
    expect_same_as_on_one_line(HEADER THREE_GENERICS GENERIC("%3", "%b", "%a", "%x") FOOTER, "undeclared");
    expect_same_as_on_one_line(HEADER THREE_GENERICS GENERIC("%3", "%", "%a", "%x") FOOTER,
                               "expected a name");
    expect_same_as_on_one_line(HEADER THREE_GENERICS GENERIC("%sum", "%a", "%a", "%x")
                                   GENERIC("%4", "%a", "%a", "%x") FOOTER,
                               "redefinition of SSA value '%sum'");
    expect_same_as_on_one_line(HEADER LOOP("%0", "%x") LOOP("%1", "%0#1") LOOP("%2", "%x#1") FOOTER,
                               "result number");
}

/* Returns the verifier's error, or else the printed module. */
static const char *print_verified_module(struct job *job, const char *text)
{
    job_init(job, context, (struct job_limits){});
    job->source.text = str_from_text(text);
    struct op *module = text_parse_module(job);
    assert_non_null(module);
    if (!verify_parsed_module(job, module))
        return job->diagnostics.list.items[0].message;
    text_print_module(job, module, &(struct print_options){}, &job->output);
    *buffer_reserve(&job->output, 0) = '\0';
    return job->output.data;
}

static void repeated_ops_print_their_own_operands_and_regions(void **)
{
    const char *text =
        "#map = affine_map<(d0) -> (d0)>\n"
        "module {\n"
        "  func.func @f(%arg0: f32, %arg1: f32, %arg2: memref<4xf32>, %arg3: memref<4xf32>, %arg4: i1) {\n"
        "    %0 = arith.subf %arg0, %arg0 : f32\n"
        "    %1 = arith.subf %arg1, %0 : f32\n"
        "    %2 = arith.subf %0, %1 : f32\n"
        "    linalg.generic {indexing_maps = [#map, #map], iterator_types = [\"parallel\"]} "
        "ins(%arg2 : memref<4xf32>) outs(%arg3 : memref<4xf32>) {\n"
        "    ^bb0(%in: f32, %out: f32):\n"
        "      linalg.yield %in : f32\n"
        "    }\n"
        "    call @g() : () -> ()\n"
        "    scf.if %arg4 {\n"
        "      func.call @g() : () -> ()\n"
        "      linalg.generic {indexing_maps = [#map, #map], iterator_types = [\"parallel\"]} "
        "ins(%arg3 : memref<4xf32>) outs(%arg2 : memref<4xf32>) {\n"
        "      ^bb0(%in: f32, %out: f32):\n"
        "        %3 = arith.subf %out, %2 : f32\n"
        "        linalg.yield %3 : f32\n"
        "      }\n"
        "    }\n"
        "    return\n"
        "  }\n"
        "  func.func private @g()\n"
        "}\n\n";
    struct job job;
    assert_string_equal(print_verified_module(&job, text), text);
    job_destroy(&job);
}

#define PRINTED_GENERIC(operands, body)                                                                      \
    "    linalg.generic {indexing_maps = [#map, #map], iterator_types = [\"parallel\"]} " operands           \
    " {\n" body "    }\n"
#define ONE_INPUT "ins(%arg0 : memref<4xf32>) outs(%arg1 : memref<4xf32>)"
#define PRINTED_BODY(first, second, yielded)                                                                 \
    "    ^bb0(%in: f32, %out: f32):\n      %0 = " first " : f32\n      %1 = " second " : f32\n"              \
    "      linalg.yield " yielded " : f32\n"
#define COMMON_GENERIC                                                                                       \
    PRINTED_GENERIC(ONE_INPUT, PRINTED_BODY("arith.subf %in, %arg2", "arith.negf %0", "%1"))

static void similar_bodies_print_their_own_text(void **)
{
    static const char *const parts[] = {
        "#map = affine_map<(d0) -> (d0)>\nmodule {\n"
        "  func.func @f(%arg0: memref<4xf32>, %arg1: memref<4xf32>, %arg2: f32, %arg3: f32) {\n",
        COMMON_GENERIC COMMON_GENERIC,
        PRINTED_GENERIC(ONE_INPUT, PRINTED_BODY("arith.subf %in, %arg2", "arith.negf %0", "%0")),
        PRINTED_GENERIC(ONE_INPUT, PRINTED_BODY("arith.subf %in, %arg3", "arith.negf %0", "%1")),
        PRINTED_GENERIC(ONE_INPUT, PRINTED_BODY("arith.subf %out, %arg2", "arith.negf %0", "%1")),
        PRINTED_GENERIC(ONE_INPUT, PRINTED_BODY("arith.subf %in, %arg2", "arith.negf %in", "%1")),
        PRINTED_GENERIC(ONE_INPUT,
                        PRINTED_BODY("arith.subf %in, %arg2 fastmath<fast>", "arith.negf %0", "%1")),
        PRINTED_GENERIC("outs(%arg0, %arg1 : memref<4xf32>, memref<4xf32>)",
                        "    ^bb0(%out: f32, %out_0: f32):\n      linalg.yield %out, %out : f32, f32\n"),
        COMMON_GENERIC "    return\n  }\n}\n\n",
    };
    char text[4096], *end = text;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        end = stpcpy(end, parts[i]);
    struct job job;
    assert_string_equal(print_verified_module(&job, text), text);
    job_destroy(&job);
}

static void the_body_of_an_op_with_a_verified_signature_is_verified(void **)
{
    struct job job;
    const char *message = print_verified_module(
        &job, HEADER THREE_GENERICS
        "  %3 = linalg.generic {indexing_maps = [#map, #map], iterator_types = [\"parallel\"]} "
        "ins(%a : tensor<4xf32>) outs(%a : tensor<4xf32>) {\n"
        "  ^bb0(%in: f32, %out: f32):\n"
        "    linalg.yield %i : index\n"
        "  } -> tensor<4xf32>\n" FOOTER);
    assert_non_null(strstr(message, "expected value #0 to have the element type 'f32', but got 'index'"));
    job_destroy(&job);
}

int main(void)
{
    context = context_create_default();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repeated_ops_parse_as_first_occurrences_do),
        cmocka_unit_test(a_repeated_op_may_continue_on_the_next_line),
        cmocka_unit_test(errors_in_repeated_ops_are_reported),
        cmocka_unit_test(repeated_ops_print_their_own_operands_and_regions),
        cmocka_unit_test(similar_bodies_print_their_own_text),
        cmocka_unit_test(the_body_of_an_op_with_a_verified_signature_is_verified),
    };
    int failure_count = cmocka_run_group_tests(tests, nullptr, nullptr);
    context_destroy(context);
    return failure_count;
}
