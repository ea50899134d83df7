/* Converts a function's decisions into the analysis results: copies, their causes, errors and the report. */
#include "core/analysis/inplace/results.h"

#include "core/analysis/inplace/alias_classes.h"
#include "core/analysis/inplace/summary.h"
#include "core/ir/region_branch.h"
#include "core/ir/symbols.h"

static struct site site_from_use(const struct tensor_use *use)
{
    return use_has_operand(use) ? site_from_operand(use_get_operand(use)) : site_from_op(use->owner->op);
}

static bool is_read_only_argument(const struct function_analysis *state, const struct value *value)
{
    int32_t argument = op_has_trait(state->root, OP_FUNCTION) ? get_argument_index(state->root, value) : -1;
    return argument >= 0 && function_get_argument_attr(state->root, argument, WRITABLE_ATTR) &&
           argument_is_read_only(state->root, argument);
}

static const struct cause *create_cause(const struct function_analysis *state,
                                        const struct out_of_place_reason *reason, struct site subject)
{
    struct cause_details *details = ARENA_NEW(&state->job->arena, struct cause_details);
    if (reason->definition) {
        const struct value *value = get_tensor(state, reason->definition)->value;
        details->definition = site_from_value(value);
        details->read_only_argument = reason->kind == CAUSE_READ_ONLY && is_read_only_argument(state, value);
    }
    if (reason->write)
        details->write = site_from_use(reason->write);
    if (reason->read)
        details->read = site_from_use(reason->read);
    return arena_copy(&state->job->arena, &(struct cause){reason->kind, subject, details},
                      sizeof(struct cause));
}

/* ---- Errors */

bool report_required_use_error(struct function_analysis *state, const struct tensor_use *use)
{
    const struct cause *cause =
        create_cause(state, use_get_out_of_place_reason(state, use), site_from_use(use));
    diag_error(state->job, use->owner->op->location, "not-bufferizable",
               "'%s' op operand #%u must be written in place, but cannot be: %s", use->owner->op->def->name,
               use->operand_index, cause_format_message(state->job, cause));
    if (cause->details->definition.op)
        diag_note(state->job, cause->details->definition.location, "the tensor is defined here");
    if (cause->details->read.op)
        diag_note(state->job, cause->details->read.location, "and is still read here");
    return false;
}

bool report_loop_yield_error(struct function_analysis *state, const struct tensor_use *use)
{
    const struct op *op = use->owner->op;
    uint32_t index = use->operand_index;
    diag_error(state->job, op->location, "loop-yields-other-buffer",
               "'%s' op operand #%u is not equivalent to iter_args #%u of '%s'", op->def->name, index,
               index - region_is_while_condition(op->block->region), op_get_parent(op)->def->name);
    diag_note(state->job, op_get_parent(op)->location,
              "set allow-return-allocs-from-loops to allow this loop to yield another buffer");
    return false;
}

/* ---- Copies */

static bool is_section_requested(const struct inplace *analysis, enum report_section section)
{
    return analysis->options.record && (analysis->job->report.requested_sections & section);
}

static void add_copy(struct inplace *analysis, struct tensor_copy copy)
{
    assert(copy.operand || copy.result);
    struct job *job = analysis->job;
    VEC_PUSH(&job->lists, &analysis->copies, copy);
    if (copy.cause->details->read.op && is_section_requested(analysis, REPORT_CONFLICTS))
        VEC_PUSH(&job->arena, &job->report.conflicts, copy.cause);
}

/* A view is no larger than its source, so the view is copied instead of the operand. */
static bool copies_result(const struct function_analysis *state, const struct tensor_use *use)
{
    if (use->writes || use->frees || use->pin != PIN_NONE || !use->has_one_target)
        return false;
    const struct tensor_info *target = get_tensor(state, use->target);
    return !get_use(state, target->sources)->next_source && target->value->op == use->owner->op &&
           !target->value->type->unranked;
}

static const struct cause *record_out_of_place_use(struct function_analysis *state,
                                                   const struct tensor_use *use)
{
    const struct out_of_place_reason *reason = use_get_out_of_place_reason(state, use);
    const struct cause *cause = create_cause(state, reason, site_from_use(use));
    struct out_of_place_operand record = {
        .operand = use_get_operand(use),
        .cause = cause,
        .definition = reason->definition ? get_tensor(state, reason->definition)->value : nullptr,
        .write = use_get_operand(reason->write),
        .read = reason->read ? use_get_operand(reason->read) : nullptr,
    };
    VEC_PUSH(&state->job->lists, &state->analysis->out_of_place_operands, record);
    /* An unknown op is not bufferized, so it needs no copy yet. */
    if (!use->owner->is_known)
        return cause;
    struct tensor_copy copy = {.needs_contents = use->reads && use_get_tensor(state, use)->definition,
                               .cause = cause};
    if (copies_result(state, use)) {
        const struct tensor_info *target = get_tensor(state, use->target);
        copy.result = target->value;
        copy.needs_contents = target->is_read && target->definition;
    } else {
        copy.operand = use_get_operand(use);
    }
    add_copy(state->analysis, copy);
    return cause;
}

static void record_decisions(struct function_analysis *state)
{
    struct job *job = state->job;
    bool is_reported = is_section_requested(state->analysis, REPORT_OPERANDS);
    if (!is_reported && !state->out_of_place_reasons.count)
        return;
    for (uint32_t i = 0; i < state->ops_by_end.count; i++) {
        const struct op_info *info = &state->ops[state->ops_by_end.items[i]];
        FOR_EACH_TENSOR_USE (use, info) {
            const struct cause *cause = use->is_out_of_place ? record_out_of_place_use(state, use) : nullptr;
            if (is_reported && info->is_known)
                VEC_PUSH(&job->arena, &job->report.operands,
                         (struct in_place_decision){site_from_use(use), use->operand_index, cause});
        }
    }
}

static void record_protective_copy(struct function_analysis *state, const struct protective_copy *copy)
{
    const struct tensor_use *use = copy->use;
    struct site subject = use ? site_from_use(use) : site_from_value(copy->result->value);
    add_copy(state->analysis,
             (struct tensor_copy){.operand = use ? use_get_operand(use) : nullptr,
                                  .result = copy->result ? copy->result->value : nullptr,
                                  .needs_contents = !use || use_get_tensor(state, use)->definition,
                                  .cause = create_cause(state, &copy->reason, subject)});
}

/* ---- The report */

static void report_alias_sets(struct function_analysis *state)
{
    struct job *job = state->job;
    struct map sets = {};
    typedef VEC(const struct tensor_info *) member_vec;
    VEC(member_vec *) in_order = {};
    for (uint32_t i = 0; i < state->tensors_by_point.count; i++) {
        const struct tensor_info *tensor = get_tensor(state, state->tensors_by_point.items[i]);
        tensor_index leader = alias_class_get_leader(state, tensor);
        member_vec *members = map_get(&sets, leader);
        if (!members) {
            members = ARENA_NEW(state->arena, member_vec);
            map_put(state->arena, &sets, leader, members);
            VEC_PUSH(state->arena, &in_order, members);
        }
        VEC_PUSH(state->arena, members, tensor);
    }
    for (uint32_t i = 0; i < in_order.count; i++) {
        const member_vec *members = in_order.items[i];
        struct site *sites = ARENA_ARRAY(&job->arena, struct site, members->count);
        for (uint32_t k = 0; k < members->count; k++)
            sites[k] = site_from_value(members->items[k]->value);
        VEC_PUSH(&job->arena, &job->report.aliases, (struct alias_set){sites, members->count});
    }
}

static void record_aliases(struct function_analysis *state)
{
    struct inplace *analysis = state->analysis;
    for (tensor_index i = 1; i < state->tensor_count; i++) {
        const struct tensor_info *tensor = get_tensor(state, i);
        analysis->aliases[tensor->value->id] = (struct value_aliases){
            .class_id = state->tensor_number_offset + alias_class_get_leader(state, tensor),
            .is_written = tensor->class && tensor->class->write};
    }
    for (uint32_t i = 0; i < state->returns.count; i++) {
        FOR_EACH_TENSOR_USE (use, state->returns.items[i]) {
            const struct tensor_info *tensor = use_get_tensor(state, use);
            map_put(&state->job->lists, &analysis->returned_equivalents, tensor->value->id,
                    get_tensor(state, tensor->equivalent)->value);
        }
    }
}

void results_record(struct function_analysis *state)
{
    struct inplace *analysis = state->analysis;
    record_decisions(state);
    for (uint32_t i = 0; i < state->protective_copies.count; i++)
        record_protective_copy(state, &state->protective_copies.items[i]);
    if (analysis->aliases)
        record_aliases(state);
    if (is_section_requested(analysis, REPORT_ALIASES))
        report_alias_sets(state);
}

static void report_summary(struct job *job, const struct op *function, const struct call_summary *summary)
{
    struct argument_summary *all = ARENA_ARRAY(&job->arena, struct argument_summary, summary->argument_count);
    for (uint32_t i = 0; i < summary->argument_count; i++) {
        unsigned flags = summary_get_argument(summary, i)->flags;
        all[i] = (struct argument_summary){
            .site = op_get_body(function) ? site_from_value(op_get_body(function)->arguments[i])
                                          : site_from_op(function),
            .index = i,
            .read = flags & SIGNATURE_READ,
            .written = flags & SIGNATURE_WRITTEN,
            .returned_as = -1,
        };
    }
    for (uint32_t i = summary->result_count; i-- > 0;)
        if (summary->entries[i].equivalent >= 0)
            all[summary->entries[i].equivalent].returned_as = (int32_t)i;
    const struct type *signature = function_get_type(function);
    uint32_t count = 0;
    for (uint32_t i = 0; i < summary->argument_count; i++)
        if (type_is_tensor(signature->inputs[i]))
            all[count++] = all[i];
    VEC_PUSH(&job->arena, &job->report.summaries,
             (struct function_summary){symbol_get_name(function), function->location, all, count});
}

void results_report_summaries(const struct inplace *analysis)
{
    if (!is_section_requested(analysis, REPORT_FUNCTIONS))
        return;
    for (uint32_t i = 0; i < analysis->graph->count; i++)
        if (op_is_known(analysis, analysis->graph->nodes[i].function))
            report_summary(analysis->job, analysis->graph->nodes[i].function, &analysis->summaries[i]);
}
