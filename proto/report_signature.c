#include "proto/report_signature.h"

#include "core/ir/signature_changes.h"
#include "core/ir/symbols.h"
#include "core/text/text.h"
#include "proto/diagnostics.h"
#include "proto/json_writer.h"

/* By enum result_passing. */
static const char *const passing_names[] = {"returned", "donated", "equivalent", "out-parameter"};

static void put_type(struct job *job, const struct type *type, struct buffer *out)
{
    size_t start = job->text.length;
    text_print_type(job, type, &job->text);
    put_printed_text(job, start, "type", out);
}

static void put_arguments(struct job *job, const struct type *type, const struct signature_change *change,
                          struct buffer *out)
{
    const char **roles = ARENA_ARRAY(&job->scratch, const char *, type->input_count);
    for (uint32_t i = 0; i < change->result_count; i++)
        if (change->results[i].passing != RESULT_RETURNED)
            roles[change->results[i].argument] = passing_names[change->results[i].passing];
    if (change->has_workspace)
        roles[type->input_count - 1] = "workspace";
    open_array(out, "arguments");
    for (uint32_t i = 0; i < type->input_count; i++) {
        open_object(out, nullptr);
        put_type(job, type->inputs[i], out);
        put_text(out, "role", roles[i] ? roles[i] : "input");
        close_object(out);
    }
    close_array(out);
}

void report_put_signature(struct job *job, const struct op *function, struct buffer *out)
{
    const struct type *type = function_get_type(function);
    const struct signature_change *change = signature_change_get(job, function);
    open_object(out, "signature");
    put_arguments(job, type, change, out);
    open_array(out, "results");
    for (uint32_t i = 0, returned_count = 0; i < change->result_count; i++) {
        struct result_change result = change->results[i];
        bool is_returned = result.passing == RESULT_RETURNED;
        open_object(out, nullptr);
        put_type(job, is_returned ? type->results[returned_count] : type->inputs[result.argument], out);
        put_text(out, "role", passing_names[result.passing]);
        put_number(out, is_returned ? "result" : "argument",
                   is_returned ? returned_count++ : result.argument);
        close_object(out);
    }
    close_array(out);
    close_object(out);
}
