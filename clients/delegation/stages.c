#include "clients/delegation/stages.h"

#include "clients/delegation/mlir_passes.h"
#include "proto/pass_catalog.h"

/* MLIR's versions have more folds. */
static const char cleanup_passes[] = " canonicalize cse symbol-dce expand-strided-metadata ";
/* Only these, and bufd's own, justify an additional process. */
static const char main_passes[] =
    " one-shot-bufferize ownership-based-buffer-deallocation buffer-deallocation-pipeline ";

static bool is_native(const struct listed_pass *pass)
{
    if (pass_is_bufd_only(pass))
        return true;
    for (const struct anchor *anchor = pass->anchor; anchor; anchor = anchor->parent)
        if (!name_list_contains(" builtin.module func.func any ", anchor->name) ||
            (anchor->parent && str_equal_text(anchor->name, "builtin.module") &&
             !str_equal_text(anchor->parent->name, "builtin.module")))
            return false;
    return pass_catalog_contains(pass->name);
}

/* The passes from `start` up to `end` are native, and each flag says whether the program runs on that side.
 */
static void delegate_neighbors(struct listed_pass *passes, uint32_t start, uint32_t end, bool follows_program,
                               bool precedes_program)
{
    bool has_main_pass = false;
    for (uint32_t i = start; i < end; i++)
        has_main_pass |= pass_is_bufd_only(&passes[i]) || name_list_contains(main_passes, passes[i].name);
    bool delegates_all = follows_program && precedes_program && !has_main_pass;
    while (follows_program && start < end &&
           (delegates_all || name_list_contains(cleanup_passes, passes[start].name)))
        passes[start++].is_delegated = true;
    while (precedes_program && start < end && name_list_contains(cleanup_passes, passes[end - 1].name))
        passes[--end].is_delegated = true;
}

static void append_stage(struct arena *arena, stage_vec *stages, struct stage stage)
{
    if (stages->count && VEC_LAST(stages).is_delegated == stage.is_delegated)
        VEC_LAST(stages).end = stage.end;
    else
        VEC_PUSH(arena, stages, stage);
}

stage_vec divide_into_stages(struct arena *arena, struct pass_list *list,
                             struct stage_constraints constraints)
{
    struct listed_pass *passes = list->passes.items;
    uint32_t count = list->passes.count;
    for (uint32_t i = 0; i < count; i++)
        passes[i].is_delegated = constraints.program_runs_all || !is_native(&passes[i]);
    for (uint32_t start = 0, end; start < count; start = end + 1) {
        for (end = start; end < count && !passes[end].is_delegated;)
            end++;
        delegate_neighbors(passes, start, end, start || constraints.program_reads_input,
                           end < count || constraints.program_writes_output);
    }

    stage_vec stages = {};
    if (constraints.bufd_reads_input || constraints.program_reads_input)
        append_stage(arena, &stages, (struct stage){0, 0, !constraints.bufd_reads_input});
    for (uint32_t i = 0; i < count; i++)
        append_stage(arena, &stages, (struct stage){i, i + 1, passes[i].is_delegated});
    bool lacks_native_stage = !stages.count || (stages.count == 1 && stages.items[0].is_delegated);
    if (constraints.needs_report && lacks_native_stage)
        append_stage(arena, &stages, (struct stage){count, count, false});
    if (constraints.bufd_writes_output || constraints.program_writes_output || !stages.count)
        append_stage(arena, &stages,
                     (struct stage){count, count,
                                    constraints.program_writes_output && !constraints.bufd_writes_output});
    return stages;
}
