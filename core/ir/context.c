#include "core/ir/context.h"

#include "core/ir/job.h"
#include "core/ir/op_def.h"

#include <stdlib.h>

static void abort_on_exhaustion(struct budget *)
{
    abort();
}

static uint64_t hash_name(struct str name)
{
    return hash_bytes(0, name.data, name.length);
}

/* Lists the definitions in `entries`, or only counts them if that is null. */
static uint32_t list_ops(const struct dialect *const *dialects, struct op_entry *entries)
{
    uint32_t count = 0;
    for (; *dialects; dialects++)
        for (const struct op_def *const *const *list = (*dialects)->ops; *list; list++)
            for (const struct op_def *const *def = *list; *def; def++, count++)
                if (entries) {
                    entries[count].def = *def;
                    entries[count].is_overridable = (*dialects)->is_partial;
                }
    return count;
}

struct context *context_create(const struct dialect *const *dialects)
{
    struct context *context = calloc(1, sizeof *context);
    if (!context)
        abort();
    struct arena *arena = &context->arena;
    context->dialects = dialects;
    context->budget.on_exhausted = abort_on_exhaustion;
    arena_init(arena, &context->budget);
    context->entry_count = list_ops(dialects, nullptr);
    context->entries = ARENA_ARRAY(arena, struct op_entry, context->entry_count);
    list_ops(dialects, context->entries);
    map_reserve(arena, &context->by_name.by_hash, context->entry_count);
    map_reserve(arena, &context->by_def, context->entry_count);
    for (uint32_t i = 0; i < context->entry_count; i++) {
        struct op_entry *entry = &context->entries[i];
        set_add(arena, &context->by_name, hash_name(str_from_text(entry->def->name)), entry);
        map_put(arena, &context->by_def, (uintptr_t)entry->def, entry);
    }
    return context;
}

void context_destroy(struct context *context)
{
    for (uint32_t i = 0; i < context->entry_count; i++)
        free(atomic_load(&context->entries[i].format));
    arena_destroy(&context->arena);
    free(context);
}

static bool entry_is_named(const void *entry, const void *name)
{
    return str_equal_text(*(const struct str *)name, ((const struct op_entry *)entry)->def->name);
}

struct op_entry *context_find_op(const struct context *context, struct str name)
{
    return set_find(&context->by_name, hash_name(name), entry_is_named, &name);
}

struct op_entry *context_get_op_entry(const struct context *context, const struct op_def *def)
{
    return map_get(&context->by_def, (uintptr_t)def);
}

const struct dialect *context_find_dialect(const struct context *context, struct str name)
{
    for (const struct dialect *const *dialect = context->dialects; *dialect; dialect++)
        if (!(*dialect)->is_partial && str_equal_text(name, (*dialect)->name))
            return *dialect;
    return nullptr;
}

/* A later model of the same name takes precedence, so that a request can override the daemon's settings. */
static const struct op_def *find_in_job(struct job *job, struct str name)
{
    if (job->op_models && !job->op_defs.entries.by_hash.count)
        for (const struct op_def *const *model = job->op_models; *model; model++)
            *str_map_get_or_insert(&job->arena, &job->op_defs, str_from_text((*model)->name)) =
                (void *)*model;
    return str_map_get(&job->op_defs, name);
}

const struct op_def *job_find_op(struct job *job, struct str name)
{
    const struct op_entry *entry = context_find_op(job->context, name);
    const struct op_def *model = !entry || entry->is_overridable ? find_in_job(job, name) : nullptr;
    if (model && !(model->traits & OP_UNREGISTERED))
        return model;
    return entry ? entry->def : nullptr;
}

const struct op_def *job_get_op_def(struct job *job, struct str name)
{
    const struct op_entry *entry = context_find_op(job->context, name);
    const struct op_def *known = entry && !entry->is_overridable ? entry->def : find_in_job(job, name);
    if (known)
        return known;
    struct op_def *def = ARENA_NEW(&job->arena, struct op_def);
    name = arena_copy_str(&job->arena, name);
    def->name = name.data;
    def->traits = OP_UNREGISTERED;
    *str_map_get_or_insert(&job->arena, &job->op_defs, name) = def;
    return def;
}
