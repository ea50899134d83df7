#include "core/passes/bufferize/rewrite/dialect_rewrites.h"

#include <assert.h>

static const struct op_rewrite *const tables[] = {
    affine_rewrites,     arith_rewrites, bufferization_rewrites, linalg_rewrites,
    ml_program_rewrites, scf_rewrites,   tensor_rewrites,        vector_rewrites,
};

void register_dialect_rewrites(struct bufferizer *bufferizer)
{
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const struct op_rewrite *entry = tables[i]; entry->model; entry++) {
            assert(!map_get(&bufferizer->rewrites, (uintptr_t)entry->model));
            map_put(&bufferizer->job->arena, &bufferizer->rewrites, (uintptr_t)entry->model, (void *)entry);
        }
}
