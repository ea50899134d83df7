/* Format strings: those of the built-in ops, and the errors for wrong ones. */
#include "core/dialects/dialects.h"
#include "core/text/text.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static struct context *context;

/* The error's message, which lasts as long as `job`; null if there is none. */
static const char *check_op_format(struct job *job, const struct op_def *def)
{
    return text_check_syntax(job, def, 0) ? nullptr : VEC_LAST(&job->diagnostics.list).message;
}

static void built_in_formats_and_defaults_are_sound(void **)
{
    struct job job;
    job_init(&job, context, (struct job_limits){0});
    for (uint32_t i = 0; i < context->entry_count; i++) {
        const struct op_def *def = context->entries[i].def;
        const char *problem = check_op_format(&job, def);
        if (problem)
            print_error("%s\n", problem);
        for (const struct attr_def *attr = def->attrs; attr && attr->name; attr++)
            if (attr->default_text)
                assert_non_null(text_parse_attr(&job, str_from_text(attr->default_text), 0));
    }
    assert_int_equal(job.diagnostics.error_count, 0);
    job_destroy(&job);
}

static void wrong_formats_are_explained(void **)
{
    static const struct {
        const char *syntax, *problem;
    } cases[] = {
        {"$input attr-dict `:` type($input)", nullptr},
        {"$input (`by` $factor^)? attr-dict `:` type($output)", nullptr},
        {"$input oilist(`by` $factor) attr-dict `:` functional-type(operands, results)", nullptr},
        {"$input `:` type($input)", "expected attr-dict, found the end of the format"},
        {"$input attr-dict", "expected type($input), which cannot be inferred"},
        {"attr-dict `:` type($output)", "expected the operand $input"},
        {"$inptu attr-dict", "or region of the op, found $inptu"},
        {"$input $input attr-dict", "expected $input once, found it twice"},
        {"$output attr-dict", "expected the result $output only inside type()"},
        {"type($input) $input attr-dict", "expected the type of $input after $input"},
        {"$input `%` attr-dict", "expected a keyword or punctuation in a literal, found `%`"},
        {"$input `to attr-dict", "expected a closing ` for the literal \"to attr-dict\""},
        {"$input (`by` $factor)? attr-dict", "expected an anchor, marked with ^"},
        {"$input^ attr-dict", "of an optional group, found it at column 7"},
        {"$input (`by` $factor^) attr-dict", "expected '?'"},
        {"$input custom<Mine>($factor) attr-dict", "or SymbolVisibility, found custom<Mine>"},
        {"custom<DynamicIndexList>($input, $factor)", "expected it to be declared as an array<i64>"},
        {"$input oilist($factor) attr-dict", "expected a literal at the start of oilist clause #0"},
        {"((((((((((((((((((($input", "expected a group depth of at most 16"},
    };
    struct op_def def = {
        .name = "demo.scale",
        .operands = OPERANDS({.name = "input"}),
        .results = RESULTS({.name = "output", .same_type_as = "input"}),
        .attrs = ATTRS({.name = "factor", .accepts = ATTRS_I64, .optional = true}),
    };
    struct job job;
    job_init(&job, context, (struct job_limits){0});
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        def.assembly_format = cases[i].syntax;
        const char *problem = check_op_format(&job, &def), *expected = cases[i].problem;
        if (!problem != !expected || (problem && !strstr(problem, expected)))
            fail_msg("%s: got \"%s\"", def.assembly_format, problem ? problem : "no error");
    }
    job_destroy(&job);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(built_in_formats_and_defaults_are_sound),
        cmocka_unit_test(wrong_formats_are_explained),
    };
    context = context_create_default();
    int failed = cmocka_run_group_tests(tests, nullptr, nullptr);
    context_destroy(context);
    return failed;
}
