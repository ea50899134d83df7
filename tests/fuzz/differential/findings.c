#include "tests/fuzz/differential/findings.h"

#include "clients/files/files.h"
#include "tests/fuzz/differential/mutations.h"
#include "tests/fuzz/differential/pipelines.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

/* Minimization takes about as long as a thousand trials. */
constexpr uint32_t MAX_MINIMIZATIONS_PER_SIGNATURE = 6;

struct failure {
    struct buffer text, pipeline;
    struct trial_result result;
};

struct reduction {
    uint32_t op_index, variant; /* the op is counted from the end of the module */
    uint32_t op_count;          /* set by apply_reduction() */
};

static bool apply_reduction(struct job *job, struct op *module, void *data)
{
    struct reduction *reduction = data;
    op_vec ops = op_collect_pre_order(job, module);
    reduction->op_count = ops.count;
    if (reduction->op_index >= ops.count)
        return false;
    struct op *op = ops.items[ops.count - 1 - reduction->op_index];
    if (!reduce_at_op(job, op, reduction->variant))
        return false;
    return count_ops(module) < ops.count || op_has_trait(op, OP_RETURN);
}

static bool apply_dead_code_elimination(struct job *job, struct op *module, void *)
{
    erase_dead_code(job, module);
    return true;
}

/* Adopts `text` and `pipeline` if they fail in the same way. */
static bool try_candidate(struct failure *failure, struct buffer *text, struct buffer *pipeline)
{
    struct trial_result result = trial_run(buffer_as_str(text), buffer_as_str(pipeline));
    if (result.outcome != TRIAL_FAILED || strcmp(result.code, failure->result.code) != 0)
        return false;
    failure->result = result;
    if (text != &failure->text)
        buffer_assign(&failure->text, buffer_as_str(text));
    if (pipeline != &failure->pipeline)
        buffer_assign(&failure->pipeline, buffer_as_str(pipeline));
    return true;
}

static void minimize_pipeline(struct failure *failure, struct buffer *candidate)
{
    candidate->length = 0;
    for (uint32_t index = 0; append_reduced_pipeline(buffer_as_str(&failure->pipeline), index, candidate);
         candidate->length = 0)
        index += !try_candidate(failure, &failure->text, candidate);
}

static bool minimize_program(struct failure *failure, struct buffer *candidate)
{
    bool has_changed = false;
    if (edit_program(buffer_as_str(&failure->text), apply_dead_code_elimination, nullptr, candidate))
        try_candidate(failure, candidate, &failure->pipeline);
    for (struct reduction reduction = {.op_count = 1}; reduction.op_index < reduction.op_count;) {
        if (edit_program(buffer_as_str(&failure->text), apply_reduction, &reduction, candidate) &&
            try_candidate(failure, candidate, &failure->pipeline)) {
            has_changed = true;
            reduction.variant = 0;
        } else if (++reduction.variant == REDUCTION_VARIANT_COUNT) {
            reduction.variant = 0;
            reduction.op_index++;
        }
    }
    return has_changed;
}

/* Records the signature, and returns how often it was recorded before. */
static uint32_t record_signature(struct findings *findings, const struct trial_result *result,
                                 struct str pipeline)
{
    struct buffer *lines = &findings->signatures;
    size_t start = lines->length;
    buffer_printf(lines, "<%s %s %.*s>\n", result->code, result->subject, STR_ARG(pipeline));
    size_t length = lines->length - start;
    uint32_t count = 0;
    for (const char *found = lines->data;
         (found = memmem(found, (size_t)(lines->data + start - found), lines->data + start, length));
         found += length)
        count++;
    if (count >= MAX_MINIMIZATIONS_PER_SIGNATURE)
        lines->length = start;
    return count;
}

static void save_failure(struct findings *findings, const struct failure *failure, struct buffer *contents)
{
    contents->length = 0;
    buffer_printf(contents, "// PIPELINE: %s\n// %s: %s\n%s", failure->pipeline.data, failure->result.code,
                  failure->result.message, failure->text.data);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s-%08x.mlir", findings->directory, failure->result.code,
             (unsigned)hash_bytes(0, contents->data, contents->length));
    if (!write_file_with_directories(path, contents->data, contents->length)) {
        fprintf(stderr, "cannot write '%s': %s\n", path, strerror(errno));
        exit(2);
    }
    findings->count++;
    printf("%s: %s [%s]\n", path, failure->result.message, failure->pipeline.data);
    fflush(stdout);
}

void findings_add(struct findings *findings, struct str text, struct str pipeline, struct trial_result result)
{
    if (record_signature(findings, &result, str_from_text("")) >= MAX_MINIMIZATIONS_PER_SIGNATURE)
        return;
    struct failure failure = {create_unlimited_buffer(), create_unlimited_buffer(), result};
    struct buffer candidate = create_unlimited_buffer();
    buffer_assign(&failure.text, text);
    buffer_assign(&failure.pipeline, pipeline);
    /* Each attempt to reproduce a timeout lasts as long as the timeout. */
    for (bool has_changed = strcmp(result.code, "timeout") != 0; has_changed;) {
        if (!findings->keeps_pipeline)
            minimize_pipeline(&failure, &candidate);
        has_changed = minimize_program(&failure, &candidate);
    }
    if (record_signature(findings, &failure.result, buffer_as_str(&failure.pipeline)) == 0)
        save_failure(findings, &failure, &candidate);
    buffer_destroy(&candidate);
    buffer_destroy(&failure.pipeline);
    buffer_destroy(&failure.text);
}
