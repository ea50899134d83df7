/* Input that exceeds the nesting limit or the alias expansion limit is rejected in every construct. */
#include "core/dialects/dialects.h"
#include "core/text/text.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static struct context *context;

/* `open` and `close` are repeated `count` times around `middle`. Without `close`, `open` is a format for a
 * line that defines alias i + 1 from alias i. */
struct nesting_case {
    const char *start, *open, *middle, *close, *end;
};

static void write_nested_text(struct buffer *text, const struct nesting_case *nest, uint32_t count)
{
    buffer_append_text(text, nest->start);
    for (uint32_t i = 0; i < count; i++) {
        if (nest->close)
            buffer_append_text(text, nest->open);
        else
            buffer_printf(text, nest->open, i + 1, i, i);
    }
    buffer_append_text(text, nest->close ? nest->middle : "");
    for (uint32_t i = 0; nest->close && i < count; i++)
        buffer_append_text(text, nest->close);
    buffer_append_text(text, nest->close ? nest->end : "");
    *buffer_reserve(text, 0) = '\0';
}

/* `code` is null for input that must be read. */
static void expect_parse_result(const struct nesting_case *nest, uint32_t count, const char *code)
{
    struct job job;
    job_init(&job, context, (struct job_limits){0});
    job.allow_unregistered = true;
    struct buffer text;
    buffer_init(&text, &job.budget);
    write_nested_text(&text, nest, count);
    job.source.text = buffer_as_str(&text);
    struct op *module = text_parse_module(&job);
    const char *got = module ? "none" : job.diagnostics.list.items[0].code;
    if (strcmp(got, code ? code : "none") != 0)
        fail_msg("%u times %s gives the error %s", count, nest->open, got);
    if (module)
        text_print_module(&job, module, &(struct print_options){0}, &job.output);
    buffer_destroy(&text);
    job_destroy(&job);
}

static void nesting_is_limited(void **)
{
    static const struct nesting_case nests[] = {
        {"", "module {", "", "}", ""},
        {"", "\"a.b\"() ({", "", "}) : () -> ()", ""},
        {"#a = ", "[", "", "]", ""},
        {"#a = ", "{a = ", "1", "}", ""},
        {"#a = ", "distinct[0]<", "", ">", ""},
        {"#a = #a.b<", "(", "", ")", ">"},
        {"#a = dense<", "[", "1", "]", "> : tensor<1xi8>"},
        {"#a = loc(", "\"a\"(", "\"b\"", ")", ")"},
        {"#a = loc(", "callsite(\"a\" at ", "\"b\"", ")", ")"},
        {"#a = loc(", "fused[", "\"b\"", "]", ")"},
        {"#a = affine_map<(i) -> (", "(", "i", ")", ")>"},
        {"#a = affine_map<(i) -> (", "-", "i", "", ")>"},
        {"#a = affine_map<(i)[n] -> (", "", "i", " floordiv n", ")>"},
        {"!a = ", "tuple<", "", ">", ""},
        {"!a = ", "memref<", "f32", ">", ""},
        {"!a = ", "(", "i1", ") -> i1", ""},
        {.start = "#a0 = 1\n", .open = "#a%u = [#a%u]\n"},
        {.start = "!a0 = i1\n", .open = "!a%u = tuple<!a%u>\n"},
        {.start = "#a0 = loc(\"a\")\n", .open = "#a%u = loc(\"a\"(#a%u))\n"},
    };
    for (size_t i = 0; i < COUNT_OF(nests); i++) {
        /* These two are wrong at any depth. */
        if (!strstr(nests[i].open, "distinct") && !strstr(nests[i].start, "dense"))
            expect_parse_result(&nests[i], DEFAULT_NESTING_LIMIT - 2, nullptr);
        expect_parse_result(&nests[i], DEFAULT_NESTING_LIMIT + 2, "nesting-limit");
        expect_parse_result(&nests[i], 100000, "nesting-limit");
    }
}

static void alias_expansion_is_limited(void **)
{
    static const struct nesting_case bombs[] = {
        {.start = "#a0 = 1\n", .open = "#a%u = [#a%u, #a%u]\n"},
        {.start = "!a0 = i1\n", .open = "!a%u = tuple<!a%u, !a%u>\n"},
        {.start = "#a0 = 1\n", .open = "#a%u = #my.pair<#a%u, #a%u>\n"},
        {.start = "#a0 = loc(\"a\")\n", .open = "#a%u = loc(callsite(#a%u at #a%u))\n"},
    };
    for (size_t i = 0; i < COUNT_OF(bombs); i++) {
        expect_parse_result(&bombs[i], 12, nullptr);
        expect_parse_result(&bombs[i], 64, "alias-limit");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nesting_is_limited),
        cmocka_unit_test(alias_expansion_is_limited),
    };
    context = context_create_default();
    int failed = cmocka_run_group_tests(tests, nullptr, nullptr);
    context_destroy(context);
    return failed;
}
