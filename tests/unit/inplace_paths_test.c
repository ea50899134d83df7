/* On random graphs of blocks, irreducible ones too, a write must get a copy exactly when a read can follow it
 * without the definition in between. */
#include "core/analysis/inplace/inplace.h"
#include "core/dialects/dialects.h"
#include "core/ir/verify.h"
#include "core/text/text.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

constexpr int MAX_BLOCK_COUNT = 20;
constexpr int GRAPH_COUNT = 3000;

struct graph {
    uint32_t count, definition, write, read; /* in one block, the read comes before the write */
    bool edges[MAX_BLOCK_COUNT][MAX_BLOCK_COUNT];
    uint32_t copies;
};

static uint32_t generate_random_index(uint64_t *state, uint32_t bound)
{
    *state = hash_word(*state, 1);
    return *state % bound;
}

/* Over at least one edge, and never entering `avoided`. */
static bool is_reachable(const struct graph *graph, uint32_t from, uint32_t to, uint32_t avoided)
{
    bool seen[MAX_BLOCK_COUNT] = {0};
    for (uint32_t round = 0; round < graph->count; round++)
        for (uint32_t a = 0; a < graph->count; a++)
            for (uint32_t b = 0; b < graph->count; b++)
                seen[b] |= (a == from || seen[a]) && graph->edges[a][b] && b != avoided;
    return seen[to];
}

static uint32_t choose_dominated_block(const struct graph *graph, uint64_t *state)
{
    for (;;) {
        uint32_t block = generate_random_index(state, graph->count);
        if (graph->definition == 0 || (block != 0 && !is_reachable(graph, 0, block, graph->definition)))
            return block;
    }
}

static struct graph generate_graph(uint64_t *state)
{
    struct graph graph = {.count = 3 + generate_random_index(state, MAX_BLOCK_COUNT - 2)};
    for (uint32_t block = 1; block < graph.count; block++)
        graph.edges[block - 1 - generate_random_index(state, block < 3 ? block : 3)][block] = true;
    for (uint32_t extra = generate_random_index(state, graph.count); extra > 0; extra--) {
        uint32_t from = generate_random_index(state, graph.count);
        graph.edges[from][1 + generate_random_index(state, graph.count - 1)] = true;
    }
    graph.definition = generate_random_index(state, 3);
    graph.write = choose_dominated_block(&graph, state);
    graph.read = choose_dominated_block(&graph, state);
    return graph;
}

static void print_block(const struct graph *graph, uint32_t block, struct buffer *out)
{
    if (block > 0)
        buffer_printf(out, "^b%u:\n", block);
    if (block == graph->definition)
        buffer_append_text(out, "%t = tensor.splat %x : tensor<4xi32>\n");
    if (block == graph->read)
        buffer_append_text(out, "%v = tensor.extract %t[%i] : tensor<4xi32>\n");
    if (block == graph->write)
        buffer_append_text(out, "%u = tensor.insert %x into %t[%i] : tensor<4xi32>\n");
    buffer_append_text(out, "cf.switch %x : i32, [default: ^exit");
    for (uint32_t to = 0; to < graph->count; to++)
        if (graph->edges[block][to])
            buffer_printf(out, ", %u: ^b%u", to, to);
    buffer_append_text(out, "]\n");
}

static bool count_copies(struct job *job, void *data)
{
    struct graph *graph = data;
    struct buffer *out = &job->output;
    buffer_append_text(out, "func.func @f(%x: i32, %i: index) {\n");
    for (uint32_t block = 0; block < graph->count; block++)
        print_block(graph, block, out);
    buffer_append_text(out, "^exit:\nreturn\n}\n");
    job->source.text = arena_copy_str(&job->arena, buffer_as_str(out));
    struct op *module = text_parse_module(job);
    if (!module || !verify_op_recursively(job, module))
        return false;
    const struct inplace *analysis =
        inplace_analyze(job, module, &(struct inplace_options){.function_boundaries = true});
    graph->copies = analysis ? inplace_get_copies(analysis).count : 0;
    return analysis;
}

static void copies_match_the_paths(void **)
{
    struct context *context = context_create_default();
    uint64_t state = 1;
    uint32_t copied = 0;
    for (uint32_t i = 0; i < GRAPH_COUNT; i++) {
        struct graph graph = generate_graph(&state);
        struct job job;
        job_init(&job, context, (struct job_limits){0});
        assert_int_equal(job_run(&job, count_copies, &graph), JOB_DONE);
        /* tensor.insert reads its destination too. */
        bool is_needed = is_reachable(&graph, graph.write, graph.read, graph.definition) ||
                         is_reachable(&graph, graph.write, graph.write, graph.definition);
        if (graph.copies != is_needed)
            fail_msg("%u copies in\n%s", graph.copies, job.source.text.data);
        copied += graph.copies;
        job_destroy(&job);
    }
    assert_in_range(copied, GRAPH_COUNT / 10, GRAPH_COUNT - GRAPH_COUNT / 10);
    context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(copies_match_the_paths)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
