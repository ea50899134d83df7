#include "clients/delegation/replacement.h"

#include "clients/delegation/mlir_passes.h"

static const char preparation_passes[] = " eliminate-empty-tensors empty-tensor-to-alloc-tensor ";
/* These require IR without deallocations. */
static const char placement_passes[] = " buffer-hoisting buffer-loop-hoisting promote-buffers-to-stack ";
static const char deallocation_passes[] =
    " buffer-deallocation-pipeline ownership-based-buffer-deallocation buffer-deallocation-simplification "
    "bufferization-lower-deallocations optimize-allocation-liveness ";
/* These create no allocation for a later deallocation pass to free. */
static const char non_allocating_passes[] =
    " canonicalize cse symbol-dce expand-strided-metadata fold-memref-alias-ops expand-realloc "
    "convert-bufferization-to-memref resolve-shaped-type-result-dims ";
static const char signature_passes[] = " drop-equivalent-buffer-results buffer-results-to-out-params ";
static const char reusing_passes[] =
    " default compact bufd-default bufd-compact bufd-reuse-buffers bufd-pack-arena ";

static const char kept_options[] =
    " function-boundary-type-conversion unknown-type-conversion buffer-alignment allow-unknown-ops ";
static const char subsumed_options[] = " bufferize-function-boundaries allow-return-allocs-from-loops "
                                       "analysis-heuristic analysis-fuzzer-seed check-parallel-regions ";

/* Sets `*kept` to the options of `one_shot` that the replacement takes. Returns why it cannot, or null. */
static const char *select_options(struct arena *arena, const struct listed_pass *one_shot, const char **kept)
{
    bool converts_signatures = false;
    struct str options = pass_get_options(one_shot);
    *kept = "";
    for (struct str option; (option = pass_options_take_first(&options)).length;) {
        const char *equals = memchr(option.data, '=', option.length);
        struct str name = {option.data, equals ? (size_t)(equals - option.data) : option.length};
        struct str value = {option.data + name.length, option.length - name.length};
        bool is_off = name_list_contains(" =false =False =FALSE =0 ", value);
        if (str_equal_text(name, "bufferize-function-boundaries"))
            converts_signatures = !is_off;
        if (name_list_contains(kept_options, name))
            *kept = arena_printf(arena, "%s %.*s", *kept, STR_ARG(option));
        else if (!name_list_contains(subsumed_options, name) && !is_off)
            return arena_printf(arena, "'one-shot-bufferize' has the option '%.*s'", STR_ARG(name));
    }
    return converts_signatures ? nullptr : "'one-shot-bufferize' lacks 'bufferize-function-boundaries'";
}

static const char *find_one_shot(struct arena *arena, const struct pass_list *list,
                                 const struct listed_pass **one_shot)
{
    for (uint32_t i = 0; i < list->passes.count; i++) {
        const struct listed_pass *pass = &list->passes.items[i];
        if (*one_shot && name_list_contains(signature_passes, pass->name))
            return arena_printf(arena, "'%.*s' changes function signatures", STR_ARG(pass->name));
        if (!str_equal_text(pass->name, "one-shot-bufferize"))
            continue;
        if (*one_shot)
            return "'one-shot-bufferize' runs more than once";
        if (pass->anchor && !str_equal_text(pass->anchor->name, "builtin.module"))
            return arena_printf(arena, "'one-shot-bufferize' is nested under '%.*s'",
                                STR_ARG(pass->anchor->name));
        *one_shot = pass;
    }
    return nullptr;
}

const char *replace_bufferization(struct arena *arena, const char *pipeline_name, struct pass_list *list)
{
    const struct listed_pass *one_shot = nullptr;
    const char *options = "", *rejection_reason = find_one_shot(arena, list, &one_shot);
    if (!rejection_reason && one_shot)
        rejection_reason = select_options(arena, one_shot, &options);
    if (rejection_reason || !one_shot)
        return rejection_reason;

    struct pass_list replaced = {.has_anchors = list->has_anchors};
    bool may_have_new_allocations = false;
    for (uint32_t i = 0; i < list->passes.count; i++) {
        struct listed_pass pass = list->passes.items[i];
        if (&list->passes.items[i] < one_shot) {
            if (name_list_contains(preparation_passes, pass.name))
                continue;
        } else if (&list->passes.items[i] == one_shot) {
            pass.name = str_from_text(arena_printf(arena, "bufd-%s", pipeline_name));
            pass.suffix = str_from_text(arena_printf(arena, "{%s}", options));
            VEC_PUSH(arena, &replaced.passes, pass);
            /* The rest of the command need not lower the clones that deallocation inserts. */
            pass = (struct listed_pass){
                str_from_text("convert-bufferization-to-memref"), {"", 0}, pass.anchor, false};
        } else if (name_list_contains(placement_passes, pass.name)) {
            continue;
        } else if (name_list_contains(deallocation_passes, pass.name)) {
            if (!may_have_new_allocations)
                continue;
        } else if (!name_list_contains(non_allocating_passes, pass.name)) {
            may_have_new_allocations = true;
        }
        VEC_PUSH(arena, &replaced.passes, pass);
    }
    *list = replaced;
    return nullptr;
}

bool remove_unsafe_fusion(struct pass_list *list)
{
    uint32_t old_count = list->passes.count;
    bool reuses_buffers = false;
    list->passes.count = 0;
    for (uint32_t i = 0; i < old_count; i++) {
        struct listed_pass pass = list->passes.items[i];
        reuses_buffers |= name_list_contains(reusing_passes, pass.name);
        if (!reuses_buffers || !str_equal_text(pass.name, "affine-loop-fusion"))
            list->passes.items[list->passes.count++] = pass;
    }
    return list->passes.count < old_count;
}
