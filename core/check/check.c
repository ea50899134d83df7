/* Selects the entry functions and their mode, and runs the trials. */
#include "core/check/check.h"

#include "core/check/compare.h"
#include "core/check/symbolic.h"
#include "core/dialects/linalg/linalg.h"
#include "core/ir/symbols.h"

constexpr uint32_t DEFAULT_TRIAL_COUNT = 8;
constexpr uint64_t DEFAULT_STEP_LIMIT = 200000000;
/* Above this estimate of its elements and loop iterations, a module is executed symbolically. */
constexpr double MAX_CONCRETE_WORK = 2e7;
/* By default, no further trial starts after a function has taken this many steps. */
constexpr uint64_t TRIAL_STEP_BUDGET = 50000000;

struct checker {
    struct check_reporter reporter;
    const struct check_options *options;
    struct size_classes size_classes;
};

struct function_check {
    struct checker *checker;
    struct signature_map signature;
    struct check_coverage coverage;
    uint64_t step_count;
    bool source_reached_limit, has_printed, has_unspecified_buffer;
    uint32_t unknown_count;
    struct symbolic_coverage symbolic;
};

static double estimate_element_count(const struct type *type)
{
    double count = type_is_shaped(type);
    for (uint32_t i = 0; i < type->rank; i++)
        count *= type->shape[i] == DYNAMIC ? 1 : (double)type->shape[i];
    return count;
}

static double estimate_iteration_count(struct job *job, const struct op *op)
{
    struct arena_mark mark = arena_get_mark(&job->scratch);
    struct linalg_loops loops = linalg_get_loops(job, op);
    bool *is_counted = ARENA_ARRAY(&job->scratch, bool, loops.count);
    double count = 1;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const struct type *type = op_get_operand(op, i)->type;
        for (uint32_t j = 0; j < type->rank && j < loops.maps[i]->result_count; j++) {
            const struct affine_expr *expr = loops.maps[i]->results[j];
            if (expr->kind == AFFINE_DIM && type->shape[j] != DYNAMIC && !is_counted[expr->value]) {
                is_counted[expr->value] = true;
                count *= (double)type->shape[j];
            }
        }
    }
    arena_release(&job->scratch, mark);
    return count;
}

/* The work of the functions that `entry` may call. It ignores trip counts, so it is a lower bound. */
static bool is_too_large_to_execute(struct job *job, const struct op *entry)
{
    VEC(const struct op *) worklist = {};
    struct map visited = {};
    double work = 0;
    for (uint32_t i = 0; i < function_get_type(entry)->input_count; i++)
        work += estimate_element_count(function_get_type(entry)->inputs[i]);
    for (VEC_PUSH(&job->lists, &worklist, entry); worklist.count && work <= MAX_CONCRETE_WORK;) {
        const struct op *function = VEC_POP(&worklist);
        FOR_EACH_NESTED_OP (op, function) {
            job_poll(job);
            const struct op *callee = op_has_trait(op, OP_CALL) ? call_get_callee(job, op) : nullptr;
            if (callee && !map_get(&visited, callee->id)) {
                map_put(&job->lists, &visited, callee->id, callee);
                VEC_PUSH(&job->lists, &worklist, callee);
            } else if (linalg_is_structured(op)) {
                work += estimate_iteration_count(job, op);
            } else if (op->result_count && !op->operand_count) {
                work += estimate_element_count(op->results[0]->type);
            }
        }
    }
    return work > MAX_CONCRETE_WORK;
}

/* A buffer that the source program itself is to free, but does not, is not the bufferizer's leak. */
static bool is_leak_violation(const struct check_options *options, const struct observation *source,
                              const struct observation *output)
{
    const struct op *allocation = output->leak.allocation;
    bool is_inherited = source->leak.status != EXECUTION_COMPLETED && allocation &&
                        op_get_attr(allocation, "bufferization.manual_deallocation");
    return output->leak.status != EXECUTION_COMPLETED && !options->allow_leaks && !is_inherited;
}

/* A difference is no violation if it comes from reading a memref after an update of its writable tensor. */
static enum check_status compare_specified_behavior(struct comparison *comparison)
{
    struct check_reporter *reporter = comparison->reporter;
    uint32_t diagnostic_count = reporter->result.diagnostics.count;
    if (compare_observations(comparison))
        return CHECK_PASSED;
    if (!comparison->source->has_writable_tensor || comparison->request->symbolic)
        return CHECK_VIOLATED;
    struct execution_request request = *comparison->request;
    request.updates_invalidate_buffers = true;
    struct observation source = observe_source(&request);
    struct comparison retry = {
        .reporter = reporter, .request = &request, .source = &source, .output = comparison->output};
    reporter->result.diagnostics.count = diagnostic_count;
    if (source.failure.status == EXECUTION_COMPLETED) {
        bool is_equal = compare_observations(&retry);
        comparison->unknown_count = retry.unknown_count;
        return is_equal ? CHECK_PASSED : CHECK_VIOLATED;
    }
    if (!compare_printed_text(&retry) && retry.has_different_word)
        return CHECK_VIOLATED;
    reporter->result.diagnostics.count = diagnostic_count;
    check_report_incomplete(reporter, CHECK_SOURCE, source.failure.op, "check-undefined",
                            "cannot check: this op uses a value read from a memref after an update of its "
                            "writable tensor, which may or may not be in place");
    return CHECK_INCOMPLETE;
}

static enum check_status check_output(struct function_check *check, const struct execution_request *request,
                                      const struct observation *source)
{
    struct check_reporter *reporter = &check->checker->reporter;
    struct observation output = observe_output(request, source);
    check->step_count += output.step_count;
    if (output.failure.status != EXECUTION_COMPLETED) {
        check_report_failure(reporter, CHECK_OUTPUT, &output.failure);
        return output.failure.status == EXECUTION_VIOLATION ? CHECK_VIOLATED : CHECK_INCOMPLETE;
    }
    if (request->symbolic && !symbolic_check_dataflow(request->symbolic, reporter, &check->symbolic))
        return CHECK_VIOLATED;
    struct comparison comparison = {
        .reporter = reporter, .request = request, .source = source, .output = &output};
    enum check_status status = compare_specified_behavior(&comparison);
    if (status != CHECK_PASSED)
        return status;
    if (request->symbolic && !symbolic_check_samples(request->symbolic, reporter, &check->symbolic))
        return CHECK_VIOLATED;
    if (is_leak_violation(check->checker->options, source, &output)) {
        check_report_failure(reporter, CHECK_OUTPUT, &output.leak);
        return CHECK_VIOLATED;
    }

    check->unknown_count =
        comparison.unknown_count > check->unknown_count ? comparison.unknown_count : check->unknown_count;
    check->has_printed |= source->printed_text.length != 0;
    check->has_unspecified_buffer |= source->has_unspecified_buffer;
    return CHECK_PASSED;
}

/* Searches for an input of `seed` on which the source program is defined, and checks the output on it. If
 * there is none, that is reported only if `is_last_chance` is set. */
static void run_trial(struct function_check *check, uint64_t seed, bool is_last_chance)
{
    struct checker *checker = check->checker;
    struct job *job = checker->reporter.job;
    const struct op *function = check->signature.source_function;
    uint32_t attempt_count = check->signature.source_type->input_count ? INPUT_ATTEMPT_COUNT : 1;
    for (uint32_t attempt = 0; attempt < attempt_count; attempt++) {
        struct input input =
            input_generate(&checker->size_classes, function, checker->options, seed, attempt);
        struct job_mark mark = job_get_mark(job);
        const struct execution_request request = {
            .job = job,
            .signature = &check->signature,
            .input = &input,
            .step_limit = checker->options->step_limit ? checker->options->step_limit : DEFAULT_STEP_LIMIT,
            .symbolic = check->coverage.mode == CHECK_MODE_SYMBOLIC ? symbolic_create(job) : nullptr,
        };
        struct observation source = observe_source(&request);
        check->step_count += source.step_count;
        bool is_undefined = source.failure.status == EXECUTION_VIOLATION;
        check->coverage.undefined_trial_count += is_undefined;
        if (source.failure.status == EXECUTION_COMPLETED) {
            check->coverage.status = check_output(check, &request, &source);
            check->coverage.trial_count += check->coverage.status != CHECK_INCOMPLETE;
        } else if (!is_undefined || (is_last_chance && attempt + 1 == attempt_count)) {
            check_report_failure(&checker->reporter, CHECK_SOURCE, &source.failure);
            check->source_reached_limit = source.failure.status == EXECUTION_LIMIT;
            check->coverage.status = CHECK_INCOMPLETE;
        }
        job_release(job, mark);
        if (check->coverage.status != CHECK_PASSED && input.argument_count)
            check_report_note(&checker->reporter, CHECK_SOURCE, function, "with the input of %s",
                              input_to_text(job, &input, function));
        if (!is_undefined)
            return;
    }
}

static bool has_variable_input(const struct type *function_type, enum check_mode mode)
{
    for (uint32_t i = 0; i < function_type->input_count; i++) {
        const struct type *type = function_type->inputs[i];
        if (mode == CHECK_MODE_CONCRETE || !type_is_shaped(type) || !type_has_static_shape(type))
            return true;
    }
    return false;
}

static void run_trials(struct function_check *check, enum check_mode mode)
{
    const struct check_options *options = check->checker->options;
    uint32_t trial_count = options->trial_count ? options->trial_count : DEFAULT_TRIAL_COUNT;
    if (!has_variable_input(check->signature.source_type, mode) &&
        (mode == CHECK_MODE_CONCRETE || !options->trial_count))
        trial_count = 1;
    check->coverage = (struct check_coverage){.function = check->coverage.function, .mode = mode};
    check->step_count = 0;
    for (uint32_t i = 0; i < trial_count && check->coverage.status == CHECK_PASSED; i++) {
        bool is_last =
            i + 1 == trial_count || (!options->trial_count && check->step_count > TRIAL_STEP_BUDGET);
        if (is_last && i + 1 < trial_count && check->coverage.trial_count)
            break;
        run_trial(check, options->seed + i, is_last && !check->coverage.trial_count);
    }
}

static void append_item(struct job *job, const char **list, bool condition, const char *item)
{
    if (condition)
        *list = *list ? arena_printf(&job->arena, "%s; %s", *list, item) : item;
}

static void describe_coverage(struct function_check *check)
{
    struct job *job = check->checker->reporter.job;
    struct check_coverage *coverage = &check->coverage;
    const char **checked = &coverage->checked, **not_checked = &coverage->not_checked;
    bool is_symbolic = coverage->mode == CHECK_MODE_SYMBOLIC,
         allow_leaks = check->checker->options->allow_leaks;
    if (coverage->status != CHECK_PASSED) {
        *not_checked = coverage->status == CHECK_VIOLATED ? "anything after the first violation"
                       : coverage->trial_count ? "the input at which the check stopped, and later ones"
                                               : "anything";
        return;
    }
    append_item(job, checked, !check->unknown_count, "results and observable buffers");
    append_item(job, checked, check->has_printed && !is_symbolic, "printed values");
    append_item(job, checked, true, is_symbolic ? "memory safety" : "memory safety; initialization; races");
    append_item(job, checked, !allow_leaks, "leaks");
    if (is_symbolic) {
        append_item(job, checked, true,
                    arena_printf(&job->arena, "the operands of %u of %u compute ops",
                                 check->symbolic.matched_op_count, check->symbolic.op_count));
        append_item(
            job, checked, check->symbolic.sampled_op_count,
            arena_printf(&job->arena, "sampled elements of %u more", check->symbolic.sampled_op_count));
        append_item(job, not_checked, true, "arithmetic; indices that depend on data");
        append_item(job, not_checked, check->symbolic.matched_op_count < check->symbolic.op_count,
                    "other elements of compute ops that do not correspond to one source op");
        append_item(job, not_checked, check->symbolic.has_sampled_loops,
                    "all but the first and last iteration of element-wise loops");
    }
    if (check->unknown_count)
        append_item(job, not_checked, true,
                    arena_printf(&job->arena, "the contents of %u results, buffers or printed values",
                                 check->unknown_count));
    append_item(job, not_checked, allow_leaks, "leaks");
    append_item(job, not_checked, check->has_unspecified_buffer,
                "the final contents of memrefs behind writable tensors");
    append_item(job, not_checked, check->signature.source_type->input_count, "other inputs");
}

static void check_function(struct checker *checker, const struct op *function, const struct op *output_module)
{
    struct check_reporter *reporter = &checker->reporter;
    struct job *job = reporter->job;
    const struct check_options *options = checker->options;
    struct str name = symbol_get_name(function);
    struct function_check check = {
        .checker = checker,
        .coverage = {.function = name, .status = CHECK_INCOMPLETE, .mode = CHECK_MODE_CONCRETE}};
    const struct op *output_function = output_module ? symbol_lookup(job, output_module, name) : nullptr;
    if (!output_function || !op_has_trait(output_function, OP_FUNCTION) || !op_get_body(output_function)) {
        check_report_incomplete(reporter, CHECK_SOURCE, function, "check-signature",
                                "cannot check: the output does not define @%.*s", STR_ARG(name));
    } else if (!signature_map_create(job, function, output_function, &check.signature)) {
        check_report_incomplete(
            reporter, CHECK_OUTPUT, output_function, "check-signature",
            "cannot check: the signature of @%.*s is not a known bufferization of the source's",
            STR_ARG(name));
        check_report_note(reporter, CHECK_SOURCE, function, "the source function is here");
    } else {
        enum check_mode mode = options->mode;
        if (mode == CHECK_MODE_AUTO)
            mode = is_too_large_to_execute(job, function) ? CHECK_MODE_SYMBOLIC : CHECK_MODE_CONCRETE;
        uint32_t diagnostic_count = reporter->result.diagnostics.count;
        run_trials(&check, mode);
        if (check.source_reached_limit && mode == CHECK_MODE_CONCRETE && options->mode == CHECK_MODE_AUTO &&
            !options->step_limit) {
            reporter->result.diagnostics.count = diagnostic_count;
            run_trials(&check, CHECK_MODE_SYMBOLIC);
        }
    }
    describe_coverage(&check);
    VEC_PUSH(&job->arena, &reporter->result.functions, check.coverage);
    if (check.coverage.status > reporter->result.status)
        reporter->result.status = check.coverage.status;
}

static bool is_function_definition(const struct op *op)
{
    return op && op_has_trait(op, OP_FUNCTION) && op_get_body(op);
}

/* The next op from `op` on, in its block, that is a nested module. */
static const struct op *find_nested_module(const struct op *op)
{
    while (op && !(op_has_trait(op, OP_SYMBOL_TABLE) && op->region_count && op_get_body(op)))
        op = op->next;
    return op;
}

/* Nested modules are paired in order. `output` is null if `source` has no counterpart. */
static void check_module(struct checker *checker, const struct op *source, const struct op *output)
{
    struct job *job = checker->reporter.job;
    const char *name = checker->options->function;
    const struct op *entry = symbol_lookup(job, source, str_from_text(name ? name + (*name == '@') : "main"));
    FOR_EACH_OP (op, op_get_body(source))
        if (is_function_definition(op) &&
            (name || is_function_definition(entry) ? op == entry : symbol_is_public(op)))
            check_function(checker, op, output);
    const struct op *nested_output = output ? find_nested_module(op_get_body(output)->first) : nullptr;
    for (const struct op *nested = find_nested_module(op_get_body(source)->first); nested;
         nested = find_nested_module(nested->next)) {
        check_module(checker, nested, nested_output);
        nested_output = nested_output ? find_nested_module(nested_output->next) : nullptr;
    }
}

struct check_result check_modules(struct job *job, struct op *source, struct op *output,
                                  const struct check_options *options)
{
    struct job_mark mark = job_get_mark(job);
    struct checker checker = {.reporter = {.job = job}, .options = options};
    size_classes_infer(&checker.size_classes, job, source);
    check_module(&checker, source, output);
    if (!checker.reporter.result.functions.count) {
        checker.reporter.result.status = CHECK_INCOMPLETE;
        check_report_incomplete(&checker.reporter, CHECK_SOURCE, nullptr, "check-no-function",
                                "cannot check: the input does not define %s%s",
                                options->function ? "the function " : "@main or a public function",
                                options->function ? options->function : "");
    }
    job_release(job, mark);
    return checker.reporter.result;
}
