/* Runs @main of each NUL-terminated program on the standard input. For each, it writes what the program
 * printed and then the reason why it stopped, which is empty after a return. A NUL terminates both. */
#include "core/dialects/dialects.h"
#include "core/interpreter/interpreter.h"
#include "core/ir/symbols.h"
#include "core/ir/verify.h"
#include "core/text/text.h"

#include <stdio.h>
#include <stdlib.h>

static bool run_main(struct job *job, void *)
{
    struct op *module = text_parse_module(job);
    if (!module || !verify_op_recursively(job, module))
        return false;
    const struct op *function = symbol_lookup(job, module, str_from_text("main"));
    if (!function || function_get_type(function)->input_count)
        return diag_error(job, module->location, "no-main", "expected a function @main without arguments");
    struct interpreter *interpreter = interpreter_create(job, &(struct interpreter_options){});
    struct runtime_value *results =
        ARENA_ARRAY(&job->arena, struct runtime_value, function_get_type(function)->result_count);
    bool has_returned = interpreter_call(interpreter, function, nullptr, results);
    printf("%.*s%c", STR_ARG(interpreter_get_output(interpreter)), '\0');
    const struct execution_failure *failure = interpreter_get_failure(interpreter);
    if (!has_returned)
        printf("%s: %s", failure->op ? failure->op->def->name : "@main", failure->message);
    return true;
}

int main()
{
    struct context *context = context_create_default();
    char *text = nullptr;
    size_t capacity = 0;
    while (getdelim(&text, &capacity, '\0', stdin) > 0) {
        struct job job;
        job_init(&job, context, (struct job_limits){});
        job.source.text = str_from_text(text);
        job.allow_unregistered = true;
        if (job_run(&job, run_main, nullptr) != JOB_DONE)
            printf("%c%s", '\0',
                   job.diagnostics.list.count ? job.diagnostics.list.items[0].message : "out of memory");
        putchar('\0');
        job_destroy(&job);
    }
    free(text);
    context_destroy(context);
    return EXIT_SUCCESS;
}
