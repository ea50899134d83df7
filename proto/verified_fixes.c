/* The candidates are other pipelines and options, and then source edits. The edits for one group of copies
 * share a trial compile. When few trials remain, so do all the remaining edits of one kind. */
#include "proto/verified_fixes.h"

#include "core/passes/pipeline.h"
#include "proto/source_fixes.h"

/* Bounds the time that proposing and merging edits takes. */
constexpr uint32_t MAX_EXAMINED_COPY_COUNT = 4096;
/* One for each kind of source edit, and two for the combinations. */
constexpr uint32_t RESERVED_TRIAL_COUNT = SOURCE_FIX_KIND_COUNT + 2;

/* Source edits of one kind, with the groups of copies that they are for. */
struct edit_batch {
    source_edit_vec edits;
    const char *first_title;
    uint32_t proposal_count;
    VEC(struct record_group *) groups;
};

struct fix_search {
    struct explanation *explanation;
    const struct trial_compiler *compiler;
    struct job *job;
    const json_t *stats; /* before any change */
    struct source_fixer fixer;
    uint32_t examined_count;
};

static const char untried_reason[] = "no source edit was tried, because the limit on trials was reached";

static uint64_t get_remaining_trial_count(const struct fix_search *search)
{
    return search->explanation->options->trials - search->explanation->trial_count;
}

/* Whether `after` has fewer copied bytes or a lower peak, and no more of either. Two dynamic statistics are
 * compared by their static parts, which counts as a gain only if a copy is removed too. */
static bool is_improvement(const json_t *before, const json_t *after)
{
    struct statistic old_copied = member_get_statistic(before, "copied_bytes"),
                     new_copied = member_get_statistic(after, "copied_bytes"),
                     old_peak = member_get_statistic(before, "peak_bytes"),
                     new_peak = member_get_statistic(after, "peak_bytes");
    if (!after || json_is_true(json_object_get(after, "has_tensors")) ||
        new_copied.value > old_copied.value || new_copied.unknown > old_copied.unknown ||
        new_peak.unknown > old_peak.unknown ||
        (new_peak.unknown == old_peak.unknown && new_peak.value > old_peak.value))
        return false;
    if (old_copied.unknown
            ? member_get_statistic(after, "copies").value < member_get_statistic(before, "copies").value
            : new_copied.value < old_copied.value)
        return true;
    return !old_peak.unknown && new_peak.value < old_peak.value;
}

/* Returns the report of the trial if it is an improvement, and otherwise null. */
static const json_t *run_trial(struct fix_search *search, struct str source, const char *pipeline,
                               const char *sections)
{
    assert(get_remaining_trial_count(search) > 0);
    search->explanation->trial_count++;
    const struct trial_compiler *compiler = search->compiler;
    const json_t *report =
        json_object_get(compiler->compile(compiler->data, source, pipeline, sections), "report");
    return is_improvement(search->stats, json_object_get(report, "stats")) ? report : nullptr;
}

static const struct fix *add_fix(struct fix_search *search, struct fix fix)
{
    fix.index = search->explanation->fixes.count;
    const struct fix *added = arena_copy(&search->job->arena, &fix, sizeof fix);
    VEC_PUSH(&search->job->arena, &search->explanation->fixes, added);
    return added;
}

/* ---- Pipelines and options */

static struct str format_position_key(struct job *job, const json_t *record)
{
    job_poll(job);
    return str_from_text(arena_printf(&job->arena, "%lld:%lld:%s:%s",
                                      json_integer_value(json_object_get(record, "line")),
                                      json_integer_value(json_object_get(record, "column")),
                                      member_get_text(record, "pointer"), member_get_text(record, "loc")));
}

/* Adds `fix` to each group that has a copy at a position where `remaining_copies` has none. */
static void assign_to_groups(struct fix_search *search, const struct fix *fix, const json_t *remaining_copies)
{
    struct job *job = search->job;
    struct str_map remaining = {};
    for (size_t i = 0; i < json_array_size(remaining_copies); i++) {
        json_t *record = json_array_get(remaining_copies, i);
        *str_map_get_or_insert(&job->arena, &remaining, format_position_key(job, record)) = record;
    }
    for (uint32_t i = 0; i < search->explanation->copies.count; i++) {
        struct record_group *group = &search->explanation->copies.items[i];
        uint32_t index = 0;
        while (index < group->records.count &&
               str_map_get(&remaining, format_position_key(job, group->records.items[index])))
            index++;
        if (index < group->records.count)
            VEC_PUSH(&job->arena, &group->fixes, fix);
    }
}

static void try_pipeline(struct fix_search *search, enum fix_kind kind, const char *pipeline,
                         const char *abi_change)
{
    const json_t *report = get_remaining_trial_count(search)
                               ? run_trial(search, search->compiler->source, pipeline, "stats,copies")
                               : nullptr;
    if (!report)
        return;
    const struct fix *fix =
        add_fix(search, (struct fix){
                            .kind = kind,
                            .title = arena_printf(&search->job->arena, "use the pipeline '%s'", pipeline),
                            .abi_change = abi_change,
                            .pipeline = pipeline,
                            .stats = json_object_get(report, "stats"),
                        });
    if (member_get_statistic(fix->stats, "copied_bytes").value <
        member_get_statistic(search->stats, "copied_bytes").value)
        assign_to_groups(search, fix, json_object_get(report, "copies"));
}

/* Tries the pipeline with `option` added to `pass`, if it has that pass and does not mention the option. */
static void try_option(struct fix_search *search, const char *pass, const char *option,
                       const char *abi_change)
{
    const char *pipeline = search->compiler->pipeline, *found = strstr(pipeline, pass);
    if (!found || memmem(pipeline, strlen(pipeline), option, strcspn(option, "=")))
        return;
    const char *end = found + strlen(pass), *brace = end + strspn(end, " \t\r\n");
    bool has_options = *brace == '{';
    try_pipeline(search, FIX_OPTION,
                 arena_printf(&search->job->arena, "%.*s{%s%s%s", (int)(end - pipeline), pipeline, option,
                              has_options ? " " : "}", has_options ? brace + 1 : end),
                 abi_change);
}

static void try_pipelines(struct fix_search *search)
{
    static const char default_pass[] = "bufd-default", compact_pass[] = "bufd-compact";
    const char *pipeline = search->compiler->pipeline;
    const char *found = strstr(pipeline, default_pass);
    const char *pass = found ? default_pass : strstr(pipeline, compact_pass) ? compact_pass : nullptr;
    if (strcmp(pipeline, default_pass) == 0)
        try_pipeline(search, FIX_PIPELINE, "compact", nullptr);
    else if (found)
        try_pipeline(search, FIX_PIPELINE,
                     arena_printf(&search->job->arena, "%.*s%s%s", (int)(found - pipeline), pipeline,
                                  compact_pass, found + strlen(default_pass)),
                     nullptr);
    else if (!pass)
        try_pipeline(search, FIX_PIPELINE, "default",
                     strcmp(pipeline, builtin_pipeline_get_text("upstream")) == 0
                         ? nullptr
                         : "functions get the signatures and the ownership rules of 'default'");
    if (pass)
        try_option(search, pass, "donate-arguments",
                   "results are written to the arguments that they update, and are no longer returned");
    if (search->explanation->copies.count)
        try_option(search, pass ? pass : "one-shot-bufferize",
                   "function-boundary-type-conversion=identity-layout-map",
                   "arguments and results must be contiguous");
}

/* ---- Source edits */

static const char *find_function_abi_change(struct job *job, const json_t *before, const json_t *after)
{
    const char *name = member_get_text(after, "name");
    const json_t *old_arguments = json_object_get(before, "arguments"),
                 *new_arguments = json_object_get(after, "arguments");
    for (size_t i = 0; i < json_array_size(new_arguments); i++) {
        const json_t *argument = json_array_get(new_arguments, i);
        if (json_is_true(json_object_get(argument, "written")) &&
            !json_is_true(json_object_get(json_array_get(old_arguments, i), "written")))
            return arena_printf(&job->arena, "@%s overwrites its argument %s", name,
                                member_get_text(argument, "value"));
    }
    return json_equal(json_object_get(before, "signature"), json_object_get(after, "signature"))
               ? nullptr
               : arena_printf(&job->arena, "the buffer types in the signature of @%s change", name);
}

/* An edit changes no public function's position in the list, but it may change which others are inlined. */
static const char *find_abi_change(const struct fix_search *search, const json_t *report)
{
    const json_t *lists[] = {json_object_get(search->explanation->report, "functions"),
                             json_object_get(report, "functions")};
    for (size_t indices[2] = {};; indices[0]++, indices[1]++) {
        const json_t *functions[2];
        for (size_t side = 0; side < 2; side++)
            while ((functions[side] = json_array_get(lists[side], indices[side])) &&
                   !str_map_get(&search->fixer.public_functions,
                                str_from_text(member_get_text(functions[side], "name"))))
                indices[side]++;
        const char *change =
            functions[1] ? find_function_abi_change(search->job, functions[0], functions[1]) : nullptr;
        if (change || !functions[1])
            return change;
    }
}

/* Returns a fix without `stats` unless `edits` help. */
static struct fix try_edits(struct fix_search *search, const source_edit_vec *edits)
{
    struct buffer *edited = &search->job->output;
    edited->length = 0;
    source_edits_apply(edits, search->compiler->source, edited);
    buffer_append_char(edited, '\0');
    const json_t *report = run_trial(search, (struct str){edited->data, edited->length - 1},
                                     search->compiler->pipeline, "stats,functions");
    edited->length = 0;
    return (struct fix){.kind = FIX_SOURCE,
                        .abi_change = report ? find_abi_change(search, report) : nullptr,
                        .edits = *edits,
                        .stats = json_object_get(report, "stats")};
}

/* Returns whether the batch helps. */
static bool try_batch(struct fix_search *search, const struct edit_batch *batch)
{
    struct arena *arena = &search->job->arena;
    const char *title = batch->proposal_count == 1
                            ? batch->first_title
                            : arena_printf(arena, "%s, and make %u similar edit%s", batch->first_title,
                                           batch->proposal_count - 1, batch->proposal_count == 2 ? "" : "s");
    const fix_vec *fixes = &search->explanation->fixes;
    const struct fix *verified = nullptr;
    const char *reason = untried_reason;
    for (uint32_t i = 0; i < fixes->count; i++)
        if (source_edits_equal(&fixes->items[i]->edits, &batch->edits))
            verified = fixes->items[i];
    if (!verified && get_remaining_trial_count(search)) {
        struct fix fix = try_edits(search, &batch->edits);
        fix.title = title;
        verified = fix.stats ? add_fix(search, fix) : nullptr;
        reason = arena_printf(arena, "a trial compile shows that it does not help to %s", title);
    }
    for (uint32_t i = 0; i < batch->groups.count; i++) {
        if (verified)
            VEC_PUSH(arena, &batch->groups.items[i]->fixes, verified);
        else
            batch->groups.items[i]->reason = reason;
    }
    return verified;
}

/* Adds the edits of `kind` for `group` to `batch`, and returns whether there are any. */
static bool propose_edits(struct fix_search *search, enum source_fix_kind kind, struct record_group *group,
                          uint32_t record_count, struct edit_batch *batch)
{
    uint32_t old_count = batch->proposal_count;
    for (uint32_t i = 0; i < record_count; i++) {
        struct proposal proposal = source_fixer_propose(
            &search->fixer, kind, json_object_get(group->records.items[i], "cause"), &batch->edits);
        if (proposal.title && !batch->proposal_count++)
            batch->first_title = proposal.title;
        if (i == 0 && !group->reason)
            group->reason = proposal.reason;
    }
    if (batch->proposal_count > old_count)
        VEC_PUSH(&search->job->arena, &batch->groups, group);
    return batch->proposal_count > old_count;
}

static void try_source_edits(struct fix_search *search)
{
    struct edit_batch shared_batches[SOURCE_FIX_KIND_COUNT] = {};
    for (uint32_t i = 0; i < search->explanation->copies.count; i++) {
        struct record_group *group = &search->explanation->copies.items[i];
        uint32_t record_count = MAX_EXAMINED_COPY_COUNT - search->examined_count;
        record_count = group->records.count < record_count ? group->records.count : record_count;
        search->examined_count += record_count;
        if (!record_count)
            group->reason = untried_reason;
        for (enum source_fix_kind kind = 0; kind < SOURCE_FIX_KIND_COUNT; kind++) {
            bool is_shared = get_remaining_trial_count(search) <= RESERVED_TRIAL_COUNT;
            struct edit_batch own_batch = {}, *batch = is_shared ? &shared_batches[kind] : &own_batch;
            if (propose_edits(search, kind, group, record_count, batch) &&
                (is_shared || try_batch(search, batch)))
                break;
        }
    }
    for (enum source_fix_kind kind = 0; kind < SOURCE_FIX_KIND_COUNT; kind++)
        if (shared_batches[kind].proposal_count)
            try_batch(search, &shared_batches[kind]);
}

/* Returns the union of the source fixes that do not overlap, if a trial shows that it is no worse than
 * `fallback` or else than the first of them. Otherwise returns that one. */
static const struct fix *combine_source_fixes(struct fix_search *search, bool allows_abi_change,
                                              const struct fix *fallback)
{
    struct arena *arena = &search->job->arena;
    source_edit_vec edits = {};
    const char *abi_change = nullptr;
    for (uint32_t i = 0; i < search->explanation->fixes.count; i++) {
        const struct fix *fix = search->explanation->fixes.items[i];
        if (fix->kind != FIX_SOURCE || (fix->abi_change && !allows_abi_change) ||
            !source_edits_merge(arena, &edits, &fix->edits))
            continue;
        fallback = fallback ? fallback : fix;
        abi_change = abi_change ? abi_change : fix->abi_change;
    }
    if (!fallback || source_edits_equal(&edits, &fallback->edits) || !get_remaining_trial_count(search))
        return fallback;
    struct fix combined = try_edits(search, &edits);
    combined.title = "apply the source edits together";
    combined.abi_change = combined.abi_change ? combined.abi_change : abi_change;
    if (!combined.stats || (combined.abi_change && !allows_abi_change) ||
        is_improvement(combined.stats, fallback->stats))
        return fallback;
    return arena_copy(arena, &combined, sizeof combined);
}

/* ---- Reasons */

static const char *get_general_reason(const struct record_group *group)
{
    const char *kind_name = member_get_text(json_object_get(group->records.items[0], "cause"), "kind");
    for (enum cause_kind kind = 0; kind < CAUSE_KIND_COUNT; kind++)
        if (strcmp(kind_name, cause_kind_get_name(kind)) == 0)
            return cause_kind_get_copy_reason(kind);
    return nullptr;
}

void explanation_find_fixes(struct explanation *explanation, const struct trial_compiler *compiler)
{
    struct fix_search search = {.explanation = explanation,
                                .compiler = compiler,
                                .job = explanation->job,
                                .stats = json_object_get(explanation->report, "stats")};
    if (!search.stats || !explanation->options->trials ||
        json_is_true(json_object_get(search.stats, "has_tensors")))
        return;
    try_pipelines(&search);
    if (compiler->is_text && explanation->copies.count && source_fixer_init(&search.fixer, search.job)) {
        try_source_edits(&search);
        explanation->combined_fix = combine_source_fixes(&search, false, nullptr);
        explanation->combined_abi_fix = combine_source_fixes(&search, true, explanation->combined_fix);
    }
    for (uint32_t i = 0; i < explanation->copies.count; i++) {
        struct record_group *group = &explanation->copies.items[i];
        if (group->fixes.count)
            group->reason = nullptr;
        else if (!group->reason)
            group->reason = get_general_reason(group);
    }
}
