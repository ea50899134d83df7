#include "proto/pass_log.h"

#include "proto/json_writer.h"

#include <ctype.h>

enum dump_point : uint8_t { DUMP_BEFORE, DUMP_AFTER, DUMP_FAILURE };

/* Removes the first name from the comma-separated `*list`, and returns it. */
static struct str pop_name(const char **list)
{
    struct str name = {*list, strcspn(*list, ",")};
    *list += name.length + (name.data[name.length] == ',');
    return name;
}

static bool selects_pass(const char *list, const struct pass_def *pass)
{
    while (list && *list) {
        struct str name = pop_name(&list);
        if (str_equal_text(name, "all") || str_equal_text(name, pass->name))
            return true;
    }
    return false;
}

static bool check_pass_names(struct job *job, const char *option, const char *list)
{
    while (list && *list) {
        struct str name = pop_name(&list);
        const struct pass_def *pass = pass_find(name);
        if (!str_equal_text(name, "all") && (!pass || pass->elements))
            return diag_error(job, location_from_position(0), "bad-request",
                              "%s names '%.*s', which is %s; expected the name of a single pass, or 'all'",
                              option, STR_ARG(name), pass ? "a pipeline" : "not a pass");
    }
    return true;
}

bool pass_log_check_options(struct job *job, const struct pass_log_options *options)
{
    return check_pass_names(job, "print_ir_before", options->print_ir_before) &&
           check_pass_names(job, "print_ir_after", options->print_ir_after);
}

void pass_log_init(struct pass_log *log, struct job *job, const struct pass_log_options *options,
                   struct buffer *messages)
{
    struct buffer empty;
    buffer_init(&empty, &job->budget);
    *log = (struct pass_log){.job = job, .options = options, .messages = messages};
    log->dumps = log->pipeline = log->statistics = log->ir_before = log->ir_after = empty;
}

void pass_log_destroy(struct pass_log *log)
{
    buffer_destroy(&log->dumps);
    buffer_destroy(&log->pipeline);
    buffer_destroy(&log->statistics);
    buffer_destroy(&log->ir_before);
    buffer_destroy(&log->ir_after);
}

static void append_class_name(struct buffer *out, const struct pass_def *pass)
{
    if (pass->class_name) {
        buffer_append_text(out, pass->class_name);
        return;
    }
    for (const char *c = pass->name; *c; c++)
        if (*c != '-')
            buffer_append_char(out, (char)(c == pass->name || c[-1] == '-' ? toupper(*c) : *c));
    buffer_append_text(out, "Pass");
}

static void print_ir(const struct pass_log *log, struct op *module, struct buffer *out)
{
    struct job_mark mark = job_get_mark(log->job);
    out->length = 0;
    text_print_module(log->job, module, &log->print_options, out);
    job_release(log->job, mark);
}

static void write_dump(struct pass_log *log, const struct pass_def *pass, enum dump_point point,
                       const struct buffer *ir)
{
    static const char *const point_names[] = {"before", "after", "failure"};
    if (log->messages) {
        buffer_printf(log->messages, "// -----// IR Dump %s ", point == DUMP_BEFORE ? "Before" : "After");
        append_class_name(log->messages, pass);
        buffer_printf(log->messages, "%s (%s) //----- //\n", point == DUMP_FAILURE ? " Failed" : "",
                      pass->name);
        buffer_append(log->messages, buffer_as_str(ir));
        buffer_append_char(log->messages, '\n');
        return;
    }
    open_object(&log->dumps, nullptr);
    put_text(&log->dumps, "pass", pass->name);
    put_text(&log->dumps, "when", point_names[point]);
    put_str(&log->dumps, "module", buffer_as_str(ir));
    close_object(&log->dumps);
}

/* Counts the ops in `module` whose id is at least `first_id`. */
static uint32_t count_ops(const struct op *module, uint32_t first_id)
{
    uint32_t count = 0;
    FOR_EACH_NESTED_OP (op, module)
        count += op->id >= first_id;
    return count;
}

static void write_statistics(struct pass_log *log, const struct pass_def *pass, const struct op *module)
{
    struct buffer *out = &log->statistics;
    uint32_t op_count = count_ops(module, 0), created_count = count_ops(module, log->first_new_op_id);
    uint32_t erased_count = log->old_op_count + created_count - op_count;
    if (log->messages) {
        append_class_name(out, pass);
        buffer_printf(out,
                      "\n  (S) %u num-ops-created - Number of operations created"
                      "\n  (S) %u num-ops-erased  - Number of operations erased"
                      "\n  (S) %u num-ops         - Number of operations after the pass\n",
                      created_count, erased_count, op_count);
        return;
    }
    open_object(out, nullptr);
    put_text(out, "pass", pass->name);
    put_number(out, "ops_created", created_count);
    put_number(out, "ops_erased", erased_count);
    put_number(out, "op_count", op_count);
    close_object(out);
}

static bool may_dump_after(const struct pass_log_options *options, const struct pass_def *pass)
{
    return options->print_ir_after_failure || selects_pass(options->print_ir_after, pass);
}

static void log_before_pass(void *data, const struct pass_def *pass, struct op *module)
{
    struct pass_log *log = data;
    bool dumps_before = selects_pass(log->options->print_ir_before, pass);
    if (dumps_before || may_dump_after(log->options, pass))
        print_ir(log, module, &log->ir_before);
    if (dumps_before)
        write_dump(log, pass, DUMP_BEFORE, &log->ir_before);
    log->first_new_op_id = log->job->op_count;
    if (log->options->pass_statistics)
        log->old_op_count = count_ops(module, 0);
}

/* A failed pass leaves IR that cannot be printed safely, so its dump is the pass's input. */
static void log_after_pass(void *data, const struct pass_def *pass, struct op *module,
                           enum pass_result result)
{
    struct pass_log *log = data;
    const struct pass_log_options *options = log->options;
    if (result == PASS_FAILED) {
        if (may_dump_after(options, pass))
            write_dump(log, pass, DUMP_FAILURE, &log->ir_before);
        return;
    }
    if (options->pass_statistics)
        write_statistics(log, pass, module);
    if (options->print_ir_after_failure || !selects_pass(options->print_ir_after, pass))
        return;
    print_ir(log, module, &log->ir_after);
    if (!options->print_ir_after_change ||
        !str_equal(buffer_as_str(&log->ir_before), buffer_as_str(&log->ir_after)))
        write_dump(log, pass, DUMP_AFTER, &log->ir_after);
}

static void log_pipeline(struct pass_log *log, const struct pipeline *pipeline)
{
    log->pipeline.length = 0;
    pipeline_print(log->job, pipeline, &log->pipeline);
    if (log->messages)
        buffer_printf(log->messages, "Pass Manager with %u passes:\n%.*s\n\n", pipeline->entries.count,
                      STR_ARG(buffer_as_str(&log->pipeline)));
}

static void flush_statistics_report(struct pass_log *log)
{
    static const char separator[] =
        "===-------------------------------------------------------------------------===\n";
    buffer_printf(log->messages, "%s%25s... Pass statistics report ...\n%s", separator, "", separator);
    buffer_append(log->messages, buffer_as_str(&log->statistics));
    buffer_append_char(log->messages, '\n');
    log->statistics.length = 0;
}

static bool requests_dumps(const struct pass_log_options *options)
{
    return options->print_ir_before || options->print_ir_after || options->print_ir_after_failure;
}

bool pass_log_run_pipeline(struct pass_log *log, const struct pipeline *pipeline, struct op *module,
                           bool verify_each)
{
    const struct pass_log_options *options = log->options;
    if (options->dump_pass_pipeline)
        log_pipeline(log, pipeline);
    const struct pass_instrumentation instrumentation = {log_before_pass, log_after_pass, log};
    bool is_instrumented = requests_dumps(options) || options->pass_statistics;
    bool succeeded = pass_manager_run(
        log->job, pipeline, module,
        (struct pass_manager_options){verify_each, is_instrumented ? &instrumentation : nullptr});
    if (options->pass_statistics && log->messages)
        flush_statistics_report(log);
    return succeeded;
}

static void write_array(struct buffer *out, const char *key, const struct buffer *items)
{
    open_array(out, key);
    buffer_append(out, buffer_as_str(items));
    close_array(out);
}

void pass_log_write_json(const struct pass_log *log, struct buffer *out)
{
    if (log->pipeline.length)
        put_str(out, "pass_pipeline", buffer_as_str(&log->pipeline));
    if (requests_dumps(log->options))
        write_array(out, "ir_dumps", &log->dumps);
    if (log->options->pass_statistics)
        write_array(out, "pass_statistics", &log->statistics);
}
