/* Each case is a function body in which one op is tagged `moved`, and perhaps another `anchor`. */
#include "core/analysis/dependence.h"
#include "core/ir/verify.h"
#include "core/text/text.h"
#include "tests/unit/job_fixture.h"

struct motion_case {
    const char *body;
    bool is_legal;
};

static const char prologue[] = "func.func private @external()\n"
                               "func.func private @pure(%x: index) -> index { return %x : index }\n"
                               "func.func private @checked(%c: i1) { cf.assert %c, \"failed\" return }\n"
                               "func.func @test(%m: memref<4xi32>, %n: index, %c: i1, %v: i32) {\n"
                               "  %c0 = arith.constant 0 : index\n"
                               "  %c2 = arith.constant 2 : index\n"
                               "  %a = memref.alloc() : memref<4xi32>\n"
                               "  %b = memref.alloc() : memref<4xi32>\n";

static struct op *find_tagged_op(const struct op *module, const char *tag)
{
    FOR_EACH_NESTED_OP (op, module)
        if (op_get_attr(op, tag))
            return op;
    return nullptr;
}

/* Without an anchor, asks whether the op may leave its region. */
static void check_cases(struct job *job, const struct motion_case *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        job->source.text =
            str_from_text(arena_printf(&job->arena, "%s%s\nreturn }", prologue, cases[i].body));
        struct op *module = text_parse_module(job);
        if (!module || !verify_op_recursively(job, module)) {
            fail_msg("invalid case: %s", cases[i].body);
            return;
        }
        struct dependences dependences = dependence_analyze(job, module);
        const struct op *moved = find_tagged_op(module, "moved"), *anchor = find_tagged_op(module, "anchor");
        bool is_legal = anchor ? dependence_can_move_before(&dependences, moved, anchor)
                               : dependence_can_hoist(&dependences, moved);
        if (is_legal != cases[i].is_legal)
            fail_msg("expected %s: %s", cases[i].is_legal ? "legal" : "illegal", cases[i].body);
    }
}

#define DIVIDE(divisor) " %q = arith.divui %n, " divisor " {moved} : index "
#define LOAD(buffer) " %l = memref.load " buffer "[%c0] {moved} : memref<4xi32> "
#define STORE(buffer, tag) " memref.store %v, " buffer "[%c0] " tag " : memref<4xi32> "
#define LOOP(bound, body) "scf.for %i = %c0 to " bound " step %c2 {" body "}"

static void only_speculatable_ops_pass_exits(void **state)
{
    static const struct motion_case cases[] = {
        {"func.call @external() {anchor} : () -> ()" DIVIDE("%n"), false},
        {"func.call @external() {anchor} : () -> ()" DIVIDE("%c2"), true},
        {"func.call @checked(%c) {anchor} : (i1) -> ()" DIVIDE("%n"), false},
        {"%p = func.call @pure(%n) {anchor} : (index) -> index" DIVIDE("%n"), true},
        {"cf.assert %c, \"failed\" {anchor}" DIVIDE("%n"), false},
        {"cf.assert %c, \"failed\" {anchor} %e = tensor.empty(%n) {moved} : tensor<?xi32>", false},
        {"vector.print %v : i32 {anchor}" DIVIDE("%n"), true},
    };
    check_cases(*state, cases, COUNT_OF(cases));
}

static void accesses_pass_only_other_allocations(void **state)
{
    static const struct motion_case cases[] = {
        {STORE("%a", "{anchor}") LOAD("%a"), false},
        {STORE("%a", "{anchor}") LOAD("%b"), true},
        {STORE("%m", "{anchor}") LOAD("%m"), false},
        {"%s = memref.cast %a : memref<4xi32> to memref<4xi32>" STORE("%s", "{anchor}") LOAD("%a"), false},
        {LOAD("%a") STORE("%a", "") STORE("%b", "{anchor}"), false},
        {LOAD("%a") STORE("%b", "") STORE("%a", "{anchor}"), true},
        {"%t = bufferization.to_tensor %m restrict writable : memref<4xi32> to tensor<4xi32> "
         "%u = tensor.insert %v into %t[%c0] {anchor} : tensor<4xi32>" LOAD("%m"),
         false},
    };
    check_cases(*state, cases, COUNT_OF(cases));
}

static void hoisting_needs_an_iteration_or_speculation(void **state)
{
    static const struct motion_case cases[] = {
        {LOOP("%n", DIVIDE("%n")), false},
        {LOOP("%n", DIVIDE("%c2")), true},
        {LOOP("%c2", DIVIDE("%n")), true},
        {LOOP("%c2", "cf.assert %c, \"failed\"" DIVIDE("%n")), false},
        {LOOP("%c2", LOAD("%a") STORE("%b", "")), true},
        {LOOP("%c2", LOAD("%a") STORE("%a", "")), false},
        {"scf.if %c {" DIVIDE("%n") "}", false},
        {"\"test.task\"() ({" DIVIDE("%c2") "\"test.end\"() : () -> () }) : () -> ()", false},
    };
    check_cases(*state, cases, COUNT_OF(cases));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        JOB_TEST(only_speculatable_ops_pass_exits),
        JOB_TEST(accesses_pass_only_other_allocations),
        JOB_TEST(hoisting_needs_an_iteration_or_speculation),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
