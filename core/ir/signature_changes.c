#include "core/ir/signature_changes.h"

#include "core/ir/symbols.h"

struct signature_change *signature_change_get(struct job *job, const struct op *function)
{
    struct signature_change *change = map_get(&job->signature_changes, function->id);
    if (change)
        return change;
    change = ARENA_NEW(&job->arena, struct signature_change);
    change->result_count = function_get_type(function)->result_count;
    change->results = ARENA_ARRAY(&job->arena, struct result_change, change->result_count);
    map_put(&job->arena, &job->signature_changes, function->id, change);
    return change;
}

void signature_change_record(struct job *job, const struct op *function, const struct result_change *changes)
{
    struct signature_change *change = signature_change_get(job, function);
    const struct result_change *end = changes + function_get_type(function)->result_count;
    for (uint32_t i = 0; i < change->result_count && changes < end; i++)
        if (change->results[i].passing == RESULT_RETURNED)
            change->results[i] = *changes++;
}
