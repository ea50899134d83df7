/* Each case is a function body that defines %result. */
#include "core/analysis/cache.h"
#include "core/analysis/sizes/sizes.h"
#include "core/ir/verify.h"
#include "core/text/text.h"
#include "tests/unit/job_fixture.h"

struct size_case {
    const char *body;
    const char *expected; /* the first dimension of %result, or its value */
};

static const char prologue[] =
    "func.func private @double(%t: tensor<?xf32>) -> tensor<?xf32> {\n"
    "  %r = tensor.concat dim(0) %t, %t : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>\n"
    "  return %r : tensor<?xf32>\n"
    "}\n"
    "func.func @test(%a: tensor<?xf32>, %b: tensor<?xf32>, %k: index, %c: i1, %m: memref<?xindex>) {\n"
    "  %c0 = arith.constant 0 : index\n"
    "  %c1 = arith.constant 1 : index\n"
    "  %c4 = arith.constant 4 : index\n"
    "  %f = arith.constant 0.0 : f32\n"
    "  %n = tensor.dim %a, %c0 : tensor<?xf32>\n";

static const char *get_short_name(const struct size_atom *atom, void *)
{
    static const char *const names[] = {"a", "b", "k"};
    return atom->kind == SIZE_INPUT && atom->value->index < COUNT_OF(names) ? names[atom->value->index] : "?";
}

static const struct size_expr *analyze_result(struct job *job, const char *body)
{
    analysis_cache_invalidate(job, 0);
    job->source.text = str_from_text(arena_printf(&job->arena, "%s%s\nreturn }", prologue, body));
    struct op *module = text_parse_module(job);
    if (!module || !verify_op_recursively(job, module)) {
        fail_msg("invalid case: %s", body);
        return nullptr;
    }
    struct size_analysis *sizes = analysis_get_sizes(job, module);
    FOR_EACH_NESTED_OP (op, module)
        if (op->result_count && str_equal_text(value_get_name(op->results[0]), "%result"))
            return type_is_shaped(op->results[0]->type) ? size_get_dim(sizes, op->results[0], 0)
                                                        : size_get_integer(sizes, op->results[0]);
    fail_msg("no %%result in: %s", body);
    return nullptr;
}

static void check_cases(struct job *job, const struct size_case *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *actual = size_format(job, analyze_result(job, cases[i].body), get_short_name, nullptr);
        if (!actual || strcmp(actual, cases[i].expected) != 0)
            fail_msg("expected %s, got %s: %s", cases[i].expected, actual ? actual : "null", cases[i].body);
    }
}

#define VECTOR " : tensor<?xf32> "
#define CAST_B "%result = tensor.cast %b : tensor<?xf32> to tensor<?xf32> "
#define COPY_A_TO_B "%x = linalg.copy ins(%a" VECTOR ") outs(%b" VECTOR ") -> tensor<?xf32> "
#define DOUBLE(operand) " = func.call @double(" operand ") : (tensor<?xf32>) -> tensor<?xf32> "
#define FOR_OVER_A "%result = scf.for %i = %c0 to %k step %c1 iter_args(%t = %a) -> tensor<?xf32> {"
#define LOAD "%l = memref.load %m[%c0] : memref<?xindex> "
#define TILE                                                                                                 \
    "scf.for %i = %c0 to %n step %c4 { %result = affine.min affine_map<(i)[n] -> (4, n - i)>(%i)[%n] }"

static void sizes_follow_ops(void **state)
{
    static const struct size_case cases[] = {
        {"%x = arith.muli %n, %c4 : index %result = arith.addi %x, %c1 : index", "4 * a + 1"},
        {"%result = arith.ceildivui %n, %c4 : index", "ceildiv(a, 4)"},
        {"%result = affine.apply affine_map<(n) -> ((n * 8 + 5) mod 4 + n floordiv 2)>(%n)",
         "floordiv(a, 2) + 1"},
        {"%x = arith.index_cast %n : index to i32 %y = arith.muli %x, %x : i32 "
         "%result = arith.index_cast %y : i32 to index",
         "a * a"},
        {"%x = arith.index_cast %n : index to i8 %result = arith.index_castui %x : i8 to index",
         "mod(a, 256)"},
        {"%x = arith.cmpi slt, %n, %c4 : index %result = arith.select %x, %n, %c4 : index", "min(4, a)"},
        {"%result = arith.divui %k, %c4 : index", "?"},
        {"%x = tensor.empty(%k)" VECTOR "%result = arith.divui %k, %c4 : index", "floordiv(k, 4)"},
        {"%result = tensor.pad %a low[2] high[%n] { ^bb0(%i: index): tensor.yield %f : f32 }" VECTOR
         "to tensor<?xf32>",
         "2 * a + 2"},
        {"%x = tensor.empty(%n, %n) : tensor<?x3x?xf32> "
         "%result = tensor.collapse_shape %x [[0, 1, 2]] : tensor<?x3x?xf32> into tensor<?xf32>",
         "3 * a * a"},
        {"%x = tensor.from_elements %n, %k : tensor<2xindex> "
         "%result = tensor.reshape %b(%x) : (tensor<?xf32>, tensor<2xindex>) -> tensor<?x?xf32>",
         "a"},
        {"%x = memref.alloc() : memref<2xindex> memref.store %n, %x[%c0] : memref<2xindex> "
         "memref.store %k, %x[%c1] : memref<2xindex> "
         "%result = memref.reshape %m(%x) : (memref<?xindex>, memref<2xindex>) -> memref<?x?xindex>",
         "a"},
        {"%x" DOUBLE("%b") "%result" DOUBLE("%x"), "4 * b"},
        {LOAD "%result = tensor.empty(%l)" VECTOR, "?"},
    };
    check_cases(*state, cases, COUNT_OF(cases));
}

static void only_executed_ops_unify_inputs(void **state)
{
    static const struct size_case cases[] = {
        {CAST_B COPY_A_TO_B, "a"},
        {CAST_B "scf.if %c {" COPY_A_TO_B "}", "b"},
        {CAST_B "cf.assert %c, \"shapes differ\" " COPY_A_TO_B, "b"},
        {CAST_B "%x" DOUBLE("%a") "%y = arith.addf %x, %b" VECTOR, "2 * a"},
    };
    check_cases(*state, cases, COUNT_OF(cases));
}

static void sizes_follow_control_flow(void **state)
{
    static const struct size_case cases[] = {
        {FOR_OVER_A "%x = math.exp %t" VECTOR "scf.yield %x" VECTOR "}", "a"},
        {FOR_OVER_A "%x" DOUBLE("%t") "scf.yield %x" VECTOR "}", "?"},
        {FOR_OVER_A "scf.yield %b" VECTOR "}", "?"},
        {FOR_OVER_A "scf.yield %b" VECTOR "}" COPY_A_TO_B, "a"},
        {"%result = scf.if %c -> tensor<?xf32> { scf.yield %a" VECTOR "} else { %x = tensor.empty(%n)" VECTOR
         "scf.yield %x" VECTOR "}",
         "a"},
        {"%result = scf.if %c -> tensor<?xf32> { scf.yield %a" VECTOR "} else { scf.yield %b" VECTOR "}",
         "?"},
        {"cf.br ^loop(%a" VECTOR ") ^loop(%t: tensor<?xf32>): %result = math.exp %t" VECTOR
         "cf.cond_br %c, ^loop(%result" VECTOR "), ^exit ^exit:",
         "a"},
        {"cf.br ^loop(%a" VECTOR ") ^loop(%t: tensor<?xf32>): %result = math.exp %t" VECTOR
         "cf.cond_br %c, ^loop(%b" VECTOR "), ^exit ^exit:",
         "?"},
    };
    check_cases(*state, cases, COUNT_OF(cases));
}

static void unknown_sizes_have_reasons_and_bounds(void **state)
{
    struct job *job = *state;
    const struct size_expr *loaded = analyze_result(job, LOAD "%result = tensor.empty(%l)" VECTOR);
    assert_string_equal(size_format_unknown_reason(job, loaded),
                        "depends on data: %l comes from 'memref.load'");
    assert_null(size_get_upper_bound(job, loaded));
    const struct size_expr *tile = analyze_result(job, TILE);
    assert_true(size_is_nonnegative(job, tile));
    assert_true(size_is_at_most(job, size_get_upper_bound(job, tile), size_from_constant(job, 4)));
}

/* ---- Random expressions, against integer arithmetic */

enum { INPUT_COUNT = 3, POINT_COUNT = 24 };

struct sample {
    const struct size_expr *expr;
    int64_t values[POINT_COUNT];
};

/* The last input is a scalar, which may be negative. */
static int64_t get_input_value(const struct size_atom *atom, void *data)
{
    uint64_t seed = (uint64_t)*(const uint32_t *)data * INPUT_COUNT + atom->value->index;
    return (int64_t)get_random_index(&seed, 12) - (atom->dim == SIZE_SCALAR ? 6 : 0);
}

static int64_t divide_down(int64_t a, int64_t b)
{
    return a / b - (a % b < 0);
}

static struct sample generate_sample(struct job *job, const struct value *inputs, uint64_t *seed,
                                     uint32_t depth)
{
    struct sample sample;
    uint32_t operation = get_random_index(seed, depth ? 9 : 2);
    int64_t constant = 1 + get_random_index(seed, 8);
    struct size_atom input = {.value = &inputs[get_random_index(seed, INPUT_COUNT)]};
    input.properties.is_nonnegative = input.value->index + 1 < INPUT_COUNT;
    input.dim = input.properties.is_nonnegative ? 0 : SIZE_SCALAR;
    if (operation < 2) {
        sample.expr = operation ? size_from_atom(job, &input) : size_from_constant(job, constant);
        for (uint32_t i = 0; i < POINT_COUNT; i++)
            sample.values[i] = operation ? get_input_value(&input, &i) : constant;
        return sample;
    }
    struct sample left = generate_sample(job, inputs, seed, depth - 1);
    struct sample right = generate_sample(job, inputs, seed, depth - 1);
    static const struct size_expr *(*const operations[])(struct job *, const struct size_expr *,
                                                         const struct size_expr *) = {
        size_add, size_subtract, size_multiply, size_min, size_max, size_floor_div, size_mod};
    sample.expr = operations[operation - 2](job, left.expr,
                                            operation < 7 ? right.expr : size_from_constant(job, constant));
    for (uint32_t i = 0; i < POINT_COUNT; i++) {
        int64_t a = left.values[i], b = right.values[i], quotient = divide_down(a, constant);
        int64_t results[] = {
            a + b, a - b, a * b, a < b ? a : b, a > b ? a : b, quotient, a - quotient * constant};
        sample.values[i] = results[operation - 2];
    }
    return sample;
}

static const struct size_expr *get_input_bound(struct job *job, const struct size_atom *atom, bool is_upper,
                                               void *)
{
    return size_from_constant(job, (is_upper ? 11 : 0) - (atom->dim == SIZE_SCALAR ? 6 : 0));
}

static void simplifications_proofs_and_bounds_are_sound(void **state)
{
    struct job *job = *state;
    const struct value inputs[INPUT_COUNT] = {
        {.id = 0, .index = 0}, {.id = 1, .index = 1}, {.id = 2, .index = 2}};
    uint64_t seed = 0;
    uint32_t proof_count = 0;
    for (uint32_t round = 0; round < 4000; round++) {
        struct sample a = generate_sample(job, inputs, &seed, 3), b = generate_sample(job, inputs, &seed, 3);
        bool is_proved = size_is_at_most(job, a.expr, b.expr);
        int64_t lower = size_get_constant(size_get_bound(job, a.expr, false, get_input_bound, nullptr));
        int64_t upper = size_get_constant(size_get_bound(job, a.expr, true, get_input_bound, nullptr));
        proof_count += is_proved;
        for (uint32_t i = 0; a.expr && i < POINT_COUNT; i++) {
            assert_int_equal(size_evaluate(job, a.expr, get_input_value, &i), a.values[i]);
            assert_true(!is_proved || a.values[i] <= b.values[i]);
            assert_true(lower <= a.values[i] && (upper == DYNAMIC || a.values[i] <= upper));
        }
    }
    assert_true(proof_count > 400);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        JOB_TEST(sizes_follow_ops),
        JOB_TEST(only_executed_ops_unify_inputs),
        JOB_TEST(sizes_follow_control_flow),
        JOB_TEST(unknown_sizes_have_reasons_and_bounds),
        JOB_TEST(simplifications_proofs_and_bounds_are_sound),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
