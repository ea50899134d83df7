/* Lookups in the data structures of the in-place analysis. */
#include "core/analysis/inplace/function_analysis.h"

struct tensor_use *op_info_get_use(const struct op_info *info, uint32_t operand)
{
    uint32_t low = 0, high = info->use_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (info->uses[middle].operand_index <= operand)
            low = middle;
        else
            high = middle;
    }
    assert(low < info->use_count && info->uses[low].operand_index == operand);
    return &info->uses[low];
}

void use_set_out_of_place(struct function_analysis *state, struct tensor_use *use,
                          const struct out_of_place_reason *reason)
{
    use->is_out_of_place = true;
    map_put(state->arena, &state->out_of_place_reasons, use_get_index(state, use),
            arena_copy(state->arena, reason, sizeof *reason));
}

const struct out_of_place_reason *use_get_out_of_place_reason(const struct function_analysis *state,
                                                              const struct tensor_use *use)
{
    assert(use->is_out_of_place);
    return map_get(&state->out_of_place_reasons, use_get_index(state, use));
}
