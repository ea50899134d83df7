/* The cost model on programs with known costs, and bufd-schedule against an enumeration of all orders. */
#include "core/analysis/cost/cost_model.h"
#include "core/ir/verify.h"
#include "core/passes/tensor/tensor_passes.h"
#include "core/text/text.h"
#include "tests/unit/job_fixture.h"

static struct job *create_job(void)
{
    void *job = nullptr;
    if (set_up_job(&job))
        abort();
    return job;
}

static struct op *parse_module(struct job *job, const char *text)
{
    job->source.text = str_from_text(text);
    struct op *module = text_parse_module(job);
    if (!module || !verify_op_recursively(job, module))
        fail_msg("invalid module: %s", text);
    return module;
}

/* The cost of the module's last function. */
static struct memory_cost measure_module(struct job *job, struct op *module)
{
    struct cost_model model = cost_model_create(job, module);
    return cost_model_measure_function(&model, op_get_body(module)->last);
}

/* ---- The cost model */

#define T "tensor<64xi8>"
#define SQUARE(result, input)                                                                                \
    " %e" result " = tensor.empty() : " T " %" result " = linalg.mul ins(%" input ", %" input " : " T ", " T \
    ") outs(%e" result " : " T ") -> " T
#define INSERT(result, destination) " %" result " = tensor.insert %v into %" destination "[%c0] : " T
#define EXTRACT(result, source) " %" result " = tensor.extract %" source "[%c0] : " T
#define LOOP(body) " scf.for %i = %c0 to %c5 step %c1 {" body "}"

static void costs_match_the_bufferized_program(void **state)
{
    static const struct {
        const char *body;
        struct memory_cost expected;
    } cases[] = {
        {INSERT("a", "t"), {0, 0}},
        {INSERT("a", "t") EXTRACT("x", "t"), {64, 64}},
        {INSERT("a", "frozen"), {64, 64}},
        {SQUARE("a", "t") SQUARE("b", "a") EXTRACT("x", "b"), {64, 0}},
        {SQUARE("a", "t") SQUARE("b", "a") EXTRACT("x", "a"), {128, 0}},
        {SQUARE("a", "t") " %s = tensor.extract_slice %a[0] [4] [1] : " T
                          " to tensor<4xi8>" SQUARE("b", "t") " %x = tensor.extract %s[%c0] : tensor<4xi8>",
         {128, 0}},
        {" %s = tensor.extract_slice %t[0] [4] [1] : " T " to tensor<4xi8>"
         " %f = linalg.fill ins(%v : i8) outs(%s : tensor<4xi8>) -> tensor<4xi8>"
         " %a = tensor.insert_slice %f into %t[0] [4] [1] : tensor<4xi8> into " T,
         {0, 0}},
        {" %s = tensor.extract_slice %frozen[0] [4] [1] : " T " to tensor<4xi8>"
         " %a = tensor.insert_slice %s into %t[0] [4] [1] : tensor<4xi8> into " T,
         {0, 4}},
        {LOOP(INSERT("a", "t")), {64, 320}},
        {SQUARE("a", "t") LOOP(SQUARE("b", "a")), {128, 0}},
        {SQUARE("a", "t") " %r = func.call @square(%a) : (" T ") -> " T, {128, 0}},
        {" %r = scf.for %i = %c0 to %c5 step %c1 iter_args(%x = %t) -> " T
         " {" SQUARE("a", "x") " scf.yield %a : " T "}",
         {0, 0}},
        {SQUARE("a", "frozen") " %r = bufferization.materialize_in_destination %a in %t : (" T ", " T
                               ") -> " T,
         {0, 0}},
        {" %a = tensor.splat %v[%n] : tensor<?xi8>", {128, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct job *job = create_job();
        const char *text = arena_printf(
            &((struct job *)*state)->arena,
            "func.func private @square(%%t: " T ") -> " T " { %s return %%a : " T " }\n"
            "func.func @test(%%t: " T ", %%frozen: " T
            " {bufferization.writable = false}, %%v: i8, %%n: index) {"
            " %%c0 = arith.constant 0 : index %%c1 = arith.constant 1 : index %%c5 = arith.constant 5 : index"
            " %s return }",
            SQUARE("a", "t"), cases[i].body);
        struct memory_cost cost = measure_module(job, parse_module(job, text));
        tear_down_job((void **)&job);
        if (cost.peak_bytes != cases[i].expected.peak_bytes ||
            cost.copied_bytes != cases[i].expected.copied_bytes)
            fail_msg("unexpected peak %jd or copied bytes %jd: %s", (intmax_t)cost.peak_bytes,
                     (intmax_t)cost.copied_bytes, cases[i].body);
    }
}

/* ---- The scheduler */

constexpr uint32_t NODE_COUNT = 9;

struct random_graph {
    uint32_t bytes[NODE_COUNT];
    uint32_t inputs[NODE_COUNT]; /* a mask of earlier nodes */
    uint32_t returned;           /* a mask of the nodes without users */
};

static struct random_graph create_random_graph(uint64_t *seed)
{
    struct random_graph graph = {.returned = (1U << NODE_COUNT) - 1};
    for (uint32_t node = 0; node < NODE_COUNT; node++) {
        graph.bytes[node] = 1 + get_random_index(seed, 100);
        for (uint32_t count = node ? get_random_index(seed, 3) : 0; count > 0; count--)
            graph.inputs[node] |= 1U << get_random_index(seed, node);
        graph.returned &= ~graph.inputs[node];
    }
    return graph;
}

/* Each node is a tensor.generate that reads its inputs. */
static const char *format_graph(struct arena *arena, const struct random_graph *graph)
{
    const char *body = "", *values = "", *types = "";
    for (uint32_t node = 0; node < NODE_COUNT; node++) {
        body = arena_printf(arena, "%s%%t%u = tensor.generate { ^bb0(%%i: index):\n", body, node);
        for (uint32_t input = 0; input < node; input++)
            if (graph->inputs[node] >> input & 1)
                body = arena_printf(arena, "%s%%x%u = tensor.extract %%t%u[%%i] : tensor<%uxi8>\n", body,
                                    input, input, graph->bytes[input]);
        body = arena_printf(arena, "%stensor.yield %%v : i8 } : tensor<%uxi8>\n", body, graph->bytes[node]);
        if (graph->returned >> node & 1) {
            values = arena_printf(arena, "%s%s%%t%u", values, *values ? ", " : "", node);
            types = arena_printf(arena, "%s%stensor<%uxi8>", types, *types ? ", " : "", graph->bytes[node]);
        }
    }
    return arena_printf(arena, "func.func @test(%%v: i8) -> (%s) {\n%sreturn %s : %s }", types, body, values,
                        types);
}

/* The least peak of all orders, by dynamic programming over the sets of nodes that have run. */
static uint32_t compute_least_peak(const struct random_graph *graph)
{
    uint32_t peaks[1U << NODE_COUNT] = {}; /* of the rest of the program */
    for (uint32_t done = COUNT_OF(peaks) - 1; done-- > 0;) {
        uint32_t needed = graph->returned, live_bytes = 0;
        for (uint32_t node = 0; node < NODE_COUNT; node++)
            needed |= done >> node & 1 ? 0 : graph->inputs[node];
        for (uint32_t node = 0; node < NODE_COUNT; node++)
            live_bytes += (needed & done) >> node & 1 ? graph->bytes[node] : 0;
        peaks[done] = UINT32_MAX;
        for (uint32_t node = 0; node < NODE_COUNT; node++) {
            if (done >> node & 1 || graph->inputs[node] & ~done)
                continue;
            uint32_t now = live_bytes + graph->bytes[node], later = peaks[done | 1U << node];
            uint32_t peak = now > later ? now : later;
            peaks[done] = peak < peaks[done] ? peak : peaks[done];
        }
    }
    return peaks[0];
}

static void small_blocks_get_the_least_peak(void **)
{
    uint64_t seed = 0;
    for (uint32_t i = 0; i < 300; i++) {
        struct job *job = create_job();
        struct random_graph graph = create_random_graph(&seed);
        const char *text = format_graph(&job->arena, &graph);
        struct op *module = parse_module(job, text);
        assert_true(schedule_pass.run(job, module, nullptr));
        assert_true(verify_op_recursively(job, module));
        int64_t peak_bytes = measure_module(job, module).peak_bytes;
        if (peak_bytes != compute_least_peak(&graph))
            fail_msg("peak %jd, expected %u:\n%s", (intmax_t)peak_bytes, compute_least_peak(&graph), text);
        tear_down_job((void **)&job);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        JOB_TEST(costs_match_the_bufferized_program),
        cmocka_unit_test(small_blocks_get_the_least_peak),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
