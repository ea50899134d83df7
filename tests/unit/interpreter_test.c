/* The interpreter's violations and limits. Most tests pair a faulty program with its corrected form. */
#include "core/interpreter/interpreter.h"
#include "core/ir/symbols.h"
#include "core/ir/verify.h"
#include "core/text/text.h"
#include "tests/unit/job_fixture.h"

constexpr uint64_t STEP_LIMIT = 1000000;

static const char PROLOGUE[] =
    "memref.global constant @table : memref<4xi32> = dense<[1, 2, 3, 4]>\n"
    "func.func private @printMemrefI32(tensor<*xi32>)\n"
    "func.func private @external()\n"
    "func.func @recurse() { call @recurse() : () -> () return }\n"
    "func.func @escape() -> memref<4xi32> { %s = memref.alloca() : memref<4xi32> return %s : memref<4xi32> "
    "}\n"
    "func.func @main() {\n"
    "%c0 = arith.constant 0 : index %c1 = arith.constant 1 : index %c2 = arith.constant 2 : index\n"
    "%c4 = arith.constant 4 : index %k = arith.constant 7 : i32 %true = arith.constant true\n"
    "%m = memref.alloc() : memref<4xi32>\n";

#define FREE "memref.dealloc %m : memref<4xi32>\n"
#define FILL "linalg.fill ins(%k : i32) outs(%m : memref<4xi32>)\n"
#define LOAD(buffer, index) "%v = memref.load " buffer "[" index "] : memref<4xi32>\n"
#define STORE(buffer, index) "memref.store %k, " buffer "[" index "] : memref<4xi32>\n"
#define TABLE "%g = memref.get_global @table : memref<4xi32>\n"
#define FORALL(body) "scf.forall (%i) in (4) {\n" body "}\n"
#define ITERATION_VALUE "%x = arith.index_cast %i : index to i32\n"
#define TASK(token, body)                                                                                    \
    token " = \"async.execute\"() <{operandSegmentSizes = array<i32: 0, 0>}> ({\n" body                      \
          "\"async.yield\"() : () -> () }) : () -> !async.token\n"
#define AWAIT(token) "\"async.await\"(" token ") : (!async.token) -> ()\n"
#define COPY_SLICES(offset, stride)                                                                          \
    "%a = memref.subview %m[0][2][" stride "] : memref<4xi32> to memref<2xi32, strided<[" stride "]>>\n"     \
    "%b = memref.subview %m[" offset "][2][" stride "] : memref<4xi32> to memref<2xi32, strided<[" stride    \
    "], offset: " offset ">>\n"                                                                              \
    "memref.copy %a, %b : memref<2xi32, strided<[" stride "]>> to memref<2xi32, strided<[" stride            \
    "], offset: " offset ">>\n"
#define VIEW(shift)                                                                                          \
    "%a = memref.alloca() {alignment = 16} : memref<18xi8>\n%w = memref.view %a[" shift                      \
    "][] : memref<18xi8> to memref<4xi32>\n"
#define CAST_SLICE(offset)                                                                                   \
    "%a = memref.subview %m[" offset "][2][1] : memref<4xi32> to memref<2xi32, strided<[1], offset: ?>>\n"   \
    "%b = memref.cast %a : memref<2xi32, strided<[1], offset: ?>> to memref<2xi32>\n"
#define PARALLEL_INSERT(offset)                                                                              \
    "%e = tensor.empty() : tensor<4xi32> \n"                                                                 \
    "%r = scf.forall (%i) in (4) shared_outs(%o = %e) -> tensor<4xi32> {" ITERATION_VALUE                    \
    "%s = tensor.splat %x : tensor<1xi32> scf.forall.in_parallel {\n"                                        \
    "tensor.parallel_insert_slice %s into %o[" offset "][1][1] : tensor<1xi32> into tensor<4xi32> } }\n"

/* Runs `body` as the rest of @main, and then checks for leaks. */
static const struct interpreter *run_body(struct job *job, const char *body)
{

    job->source.text = str_from_text(arena_printf(&job->arena, "%s%sreturn }\n", PROLOGUE, body));
    struct op *module = text_parse_module(job);
    if (!module || !verify_op_recursively(job, module))
        fail_msg("%s in:\n%s", job->diagnostics.list.items[0].message, body);
    struct interpreter *interpreter =
        interpreter_create(job, &(struct interpreter_options){.step_limit = STEP_LIMIT});
    bool succeeded =
        interpreter_call(interpreter, symbol_lookup(job, module, str_from_text("main")), nullptr, nullptr) &&
        interpreter_check_leaks(interpreter, nullptr, 0);
    assert_int_equal(succeeded, interpreter_get_failure(interpreter)->status == EXECUTION_COMPLETED);
    return interpreter;
}

static void expect_outcome(const char *body, enum execution_status status, enum violation_kind kind,
                           const char *op_name)
{
    void *job = nullptr;
    if (set_up_job(&job) != 0)
        abort();
    const struct execution_failure *failure = interpreter_get_failure(run_body(job, body));
    if (failure->status != status || failure->kind != kind)
        fail_msg("expected status %d and '%s', but got \"%s\" from:\n%s", status,
                 violation_kind_get_name(kind), failure->message ? failure->message : "no failure", body);
    if (op_name)
        assert_string_equal(failure->op->def->name, op_name);
    tear_down_job(&job);
}

static void expect_violation(const char *body, enum violation_kind kind, const char *op_name)
{
    expect_outcome(body, EXECUTION_VIOLATION, kind, op_name);
}

static void expect_success(const char *body)
{
    expect_outcome(body, EXECUTION_COMPLETED, VIOLATION_NONE, nullptr);
}

static void test_lifetimes(void **)
{
    expect_success(FREE);
    expect_violation(
        "%t = arith.constant dense<1> : tensor<4xi32> bufferization.dealloc_tensor %t : tensor<4xi32>\n",
        VIOLATION_INVALID_FREE, "bufferization.dealloc_tensor");
    expect_violation("", VIOLATION_LEAK, "memref.alloc");
    expect_violation(FREE FREE, VIOLATION_DOUBLE_FREE, "memref.dealloc");
    expect_violation(TABLE "memref.dealloc %g : memref<4xi32>\n", VIOLATION_INVALID_FREE, "memref.dealloc");
    expect_violation("%s = memref.alloca() : memref<4xi32> memref.dealloc %s : memref<4xi32>\n",
                     VIOLATION_INVALID_FREE, "memref.dealloc");
    expect_violation(FREE STORE("%m", "%c0"), VIOLATION_USE_AFTER_FREE, "memref.store");
    expect_violation("%s = call @escape() : () -> memref<4xi32>\n" LOAD("%s", "%c0"),
                     VIOLATION_USE_AFTER_FREE, "memref.load");
    expect_success("bufferization.dealloc (%m, %m : memref<4xi32>, memref<4xi32>) if (%true, %true)\n");
    expect_violation(
        "%o = bufferization.dealloc (%m : memref<4xi32>) if (%true) retain (%m : memref<4xi32>)\n",
        VIOLATION_LEAK, "memref.alloc");
}

static void test_use_after_free_names_both_sites(void **state)
{
    const struct execution_failure *failure =
        interpreter_get_failure(run_body(*state, FREE LOAD("%m", "%c0")));
    assert_string_equal(failure->allocation->def->name, "memref.alloc");
    assert_string_equal(failure->deallocation->def->name, "memref.dealloc");
}

static void test_bounds(void **)
{
    expect_violation(LOAD("%m", "%c4"), VIOLATION_OUT_OF_BOUNDS, "memref.load");
    expect_violation("%w = memref.reinterpret_cast %m to offset: [0], sizes: [5], strides: [1] : "
                     "memref<4xi32> to memref<5xi32>\n"
                     "memref.store %k, %w[%c4] : memref<5xi32>\n",
                     VIOLATION_OUT_OF_BOUNDS, "memref.store");
    expect_success(VIEW("%c0") STORE("%w", "%c0") FREE);
    expect_violation(VIEW("%c4") STORE("%w", "%c0"), VIOLATION_OUT_OF_BOUNDS, "memref.store");
    expect_violation("%t = tensor.empty() : tensor<4xi32> %s = tensor.extract_slice %t[%c4][1][1] : "
                     "tensor<4xi32> to tensor<1xi32>\n",
                     VIOLATION_OUT_OF_BOUNDS, "tensor.extract_slice");
}

static void test_uninitialized_values(void **)
{
    expect_success(LOAD("%m", "%c0") "%w = arith.addi %v, %k : i32\n" FREE);
    expect_success(STORE("%m", "%c0") LOAD("%m", "%c0") "vector.print %v : i32\n" FREE);
    expect_violation(STORE("%m", "%c1") LOAD("%m", "%c0") "vector.print %v : i32\n", VIOLATION_UNINITIALIZED,
                     "vector.print");
    expect_violation(LOAD("%m", "%c0") "%b = arith.cmpi eq, %v, %k : i32 scf.if %b { }\n",
                     VIOLATION_UNINITIALIZED, "scf.if");
}

static void test_copies_and_casts(void **)
{
    expect_success(COPY_SLICES("2", "1") FREE);
    expect_success(COPY_SLICES("1", "2") FREE);
    expect_success("memref.copy %m, %m : memref<4xi32> to memref<4xi32>\n" FREE);
    expect_violation(COPY_SLICES("1", "1"), VIOLATION_OVERLAPPING_COPY, "memref.copy");
    expect_violation(
        "%d = memref.alloca(%c2) : memref<?xi32> memref.copy %m, %d : memref<4xi32> to memref<?xi32>\n",
        VIOLATION_SHAPE_MISMATCH, "memref.copy");
    expect_success(CAST_SLICE("%c0") FREE);
    expect_violation(CAST_SLICE("%c1"), VIOLATION_INVALID_CAST, "memref.cast");
    expect_violation(
        "%d = memref.alloca(%c2) : memref<?xi32> %e = memref.cast %d : memref<?xi32> to memref<4xi32>\n",
        VIOLATION_INVALID_CAST, "memref.cast");
}

static void test_alignment_and_constants(void **)
{
    expect_violation(VIEW("%c2"), VIOLATION_MISALIGNED, "memref.view");
    expect_violation("%a = memref.assume_alignment %m, 64 : memref<4xi32>\n", VIOLATION_MISALIGNED,
                     "memref.assume_alignment");
    expect_success("%s = memref.alloca() {alignment = 64} : memref<4xi32> %a = memref.assume_alignment %s, "
                   "64 : memref<4xi32>\n" FREE);
    expect_violation(TABLE STORE("%g", "%c0"), VIOLATION_CONSTANT_WRITE, "memref.store");
    expect_violation(TABLE "linalg.fill ins(%k : i32) outs(%g : memref<4xi32>)\n", VIOLATION_CONSTANT_WRITE,
                     "linalg.fill");
}

/* Runs `body` under the spin lock at `index` of %locks. */
#define LOCKED(index, body)                                                                                  \
    "scf.while : () -> () { %old = memref.atomic_rmw assign %one, %locks[" index                             \
    "] : (i32, memref<4xi32>) -> i32\n"                                                                      \
    "%held = arith.cmpi ne, %old, %zero : i32 scf.condition(%held) } do { scf.yield }\n" body                \
    "%released = memref.atomic_rmw assign %zero, %locks[" index "] : (i32, memref<4xi32>) -> i32\n"
#define LOCKS                                                                                                \
    "%zero = arith.constant 0 : i32 %one = arith.constant 1 : i32 %locks = memref.alloca() : "               \
    "memref<4xi32>\n"                                                                                        \
    "linalg.fill ins(%zero : i32) outs(%locks : memref<4xi32>)\n"
#define STORE_ITERATION ITERATION_VALUE "memref.store %x, %m[%c0] : memref<4xi32>\n"

static void test_parallel_loop_races(void **)
{
    expect_success(LOCKS FORALL(LOCKED("%c0", STORE_ITERATION)) FREE);
    expect_violation(LOCKS FORALL(LOCKED("%i", STORE_ITERATION)), VIOLATION_RACE, "memref.store");
    expect_violation(LOCKS FORALL(LOCKED("%c0", "") STORE_ITERATION), VIOLATION_RACE, "memref.store");
    expect_success(FORALL(STORE("%m", "%i")) FORALL(LOAD("%m", "%c0")) FREE);
    expect_success(FORALL(STORE("%m", "%c0")) FREE);
    expect_violation(FORALL(ITERATION_VALUE "memref.store %x, %m[%c0] : memref<4xi32>\n"), VIOLATION_RACE,
                     "memref.store");
    expect_violation(FORALL(LOAD("%m", "%c2") STORE("%m", "%i")), VIOLATION_RACE, "memref.store");
    expect_violation(FORALL(ITERATION_VALUE "linalg.fill ins(%x : i32) outs(%m : memref<4xi32>)\n"),
                     VIOLATION_RACE, "linalg.fill");
    expect_violation("scf.forall (%j) in (2) {" FORALL(LOAD("%m", "%i") STORE("%m", "%i")) "}\n",
                     VIOLATION_RACE, "memref.load");
    expect_success(FILL FORALL("%v = memref.atomic_rmw addi %k, %m[%c0] : (i32, memref<4xi32>) -> i32\n")
                       FREE);
    expect_success(PARALLEL_INSERT("%i") FREE);
    expect_violation(PARALLEL_INSERT("%c0"), VIOLATION_RACE, "tensor.parallel_insert_slice");
}

static void test_asynchronous_races(void **)
{
    expect_success(FILL TASK("%t", LOAD("%m", "%c0")) STORE("%m", "%c1") AWAIT("%t") FILL FREE);
    expect_violation(TASK("%t", LOAD("%m", "%c0")) STORE("%m", "%c0"), VIOLATION_RACE, "memref.store");
    expect_violation(TASK("%t", LOAD("%m", "%c0")) FREE, VIOLATION_RACE, "memref.dealloc");
    expect_violation(TASK("%t", FILL) TASK("%u", "") AWAIT("%u") FREE, VIOLATION_RACE, "memref.dealloc");
    expect_success(TASK("%t", FILL) TASK("%u", AWAIT("%t")) AWAIT("%u") FREE);
    expect_violation(TASK("%t", LOAD("%m", "%c0")) TASK("%u", LOAD("%m", "%c0")) AWAIT("%t") FREE,
                     VIOLATION_RACE, "memref.dealloc");
}

static void test_limits_and_unsupported_ops(void **)
{
    expect_outcome("call @recurse() : () -> ()\n", EXECUTION_LIMIT, VIOLATION_NONE, nullptr);
    expect_outcome("cf.br ^loop ^loop: cf.br ^loop ^exit:\n", EXECUTION_LIMIT, VIOLATION_NONE, nullptr);
    expect_outcome("%t = tensor.empty() : tensor<1000000x1000000xf32>\n", EXECUTION_LIMIT, VIOLATION_NONE,
                   "tensor.empty");
    expect_outcome("\"test.op\"() : () -> ()\n", EXECUTION_UNSUPPORTED, VIOLATION_NONE, "test.op");
    expect_outcome("call @external() : () -> ()\n", EXECUTION_UNSUPPORTED, VIOLATION_NONE, "func.call");
}

/* A copy in each iteration would take 1,250 steps, and exceed STEP_LIMIT. */
static void test_last_use_updates_in_place(void **)
{
    expect_success(
        "%n = arith.constant 10000 : index %e = tensor.empty() : tensor<10000xi32>\n"
        "%r = scf.for %i = %c0 to %n step %c1 iter_args(%t = %e) -> tensor<10000xi32> {\n"
        "%u = scf.if %true -> tensor<10000xi32> {\n"
        "%w = tensor.insert %k into %t[%i] : tensor<10000xi32> scf.yield %w : tensor<10000xi32>\n"
        "} else { scf.yield %t : tensor<10000xi32> }\n"
        "scf.yield %u : tensor<10000xi32> }\n"
        "cf.br ^header(%c0, %r : index, tensor<10000xi32>)\n"
        "^header(%j: index, %x: tensor<10000xi32>):\n"
        "%more = arith.cmpi slt, %j, %n : index cf.cond_br %more, ^body, ^exit\n"
        "^body: %y = tensor.insert %k into %x[%j] : tensor<10000xi32> %next = arith.addi %j, %c1 : index\n"
        "cf.br ^header(%next, %y : index, tensor<10000xi32>)\n"
        "^exit: %v = tensor.extract %x[%c0] : tensor<10000xi32> vector.print %v : i32\n" FREE);
}

static void test_tensors_are_values(void **state)
{
    struct str output = interpreter_get_output(
        run_body(*state, "%t = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>\n"
                         "%u = tensor.insert %k into %t[%c0, %c1] : tensor<2x2xi32>\n"
                         "%w = tensor.insert %k into %u[%c1, %c1] : tensor<2x2xi32>\n"
                         "%p = tensor.cast %u : tensor<2x2xi32> to tensor<*xi32>\n"
                         "call @printMemrefI32(%p) : (tensor<*xi32>) -> ()\n"));
    assert_string_equal(arena_copy_str(&((struct job *)*state)->arena, output).data,
                        "Unranked Memref rank = 2 sizes = [2, 2] data = \n[[1,   7], \n [3,   4]]\n");
}

static void test_last_update_reaches_writable_buffer(void **state)
{
    struct str output = interpreter_get_output(run_body(
        *state, FILL
        "%t = bufferization.to_tensor %m restrict writable : memref<4xi32> to tensor<4xi32>\n"
        "%x = arith.constant 9 : i32\n"
        "%u = tensor.insert %x into %t[%c0] : tensor<4xi32> %w = tensor.insert %x into %t[%c1] : "
        "tensor<4xi32>\n" LOAD(
            "%m",
            "%c0") "%y = memref.load %m[%c1] : memref<4xi32> vector.print %v : i32 vector.print %y : i32\n"));
    assert_true(str_equal_text(output, "7\n9\n"));
}

int main()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_lifetimes),
        JOB_TEST(test_use_after_free_names_both_sites),
        cmocka_unit_test(test_bounds),
        cmocka_unit_test(test_uninitialized_values),
        cmocka_unit_test(test_copies_and_casts),
        cmocka_unit_test(test_alignment_and_constants),
        cmocka_unit_test(test_parallel_loop_races),
        cmocka_unit_test(test_asynchronous_races),
        cmocka_unit_test(test_limits_and_unsupported_ops),
        cmocka_unit_test(test_last_use_updates_in_place),
        JOB_TEST(test_tensors_are_values),
        JOB_TEST(test_last_update_reaches_writable_buffer),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
