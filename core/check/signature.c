#include "core/check/signature.h"

#include "core/ir/symbols.h"

static bool is_tensor_or_memref(const struct type *type)
{
    return type_is_tensor(type) || type_is_memref(type);
}

static bool are_types_compatible(const struct type *source, const struct type *output)
{
    return source == output ||
           (is_tensor_or_memref(source) && is_tensor_or_memref(output) &&
            source->element == output->element && type_shapes_are_compatible(source, output));
}

static const struct op *find_workspace_size_function(struct job *job, const struct signature_map *map)
{
    const struct type *type = map->output_type;
    const struct type *last = map->out_parameter_count ? type->inputs[type->input_count - 1] : nullptr;
    if (!last || !type_is_memref(last) || last->rank != 1 || last->element != type_get_integer(job, 8))
        return nullptr;
    const char *name =
        arena_printf(&job->lists, "%.*s_workspace_size", STR_ARG(symbol_get_name(map->output_function)));
    const struct op *function = symbol_lookup(job, map->output_function, str_from_text(name));
    if (!function || !op_has_trait(function, OP_FUNCTION) || !op_get_body(function))
        return nullptr;
    const struct type *size_type = function_get_type(function);
    return size_type->result_count == 1 && size_type->results[0]->kind == TYPE_INDEX ? function : nullptr;
}

struct binding_search {
    struct job *job;
    const struct signature_map *map;
    binding_predicate *accepts;
    void *data;
};

static bool is_binding_allowed(const struct binding_search *search, uint32_t result,
                               struct result_binding binding)
{
    const struct type *output = search->map->output_type;
    job_poll(search->job);
    return are_types_compatible(search->map->source_type->results[result],
                                (binding.is_returned ? output->results : output->inputs)[binding.index]) &&
           (!search->accepts || search->accepts(search->data, result, binding));
}

/* A dropped result is in the argument that names it with JAX's `tf.aliasing_output`, or else in any argument.
 */
static bool bind_dropped_result(const struct binding_search *search, uint32_t result,
                                struct result_binding *binding)
{
    const struct signature_map *map = search->map;
    for (int is_named = 1; is_named >= 0; is_named--) {
        for (uint32_t i = 0; i < map->source_type->input_count; i++) {
            const struct attr *alias =
                function_get_argument_attr(map->source_function, i, "tf.aliasing_output");
            *binding = (struct result_binding){.index = i};
            if ((alias && alias->kind == ATTR_INTEGER && alias->integer == result) == is_named &&
                type_is_memref(map->output_type->inputs[i]) && is_binding_allowed(search, result, *binding))
                return true;
        }
    }
    return false;
}

enum binding_kind { BINDING_RETURNED, BINDING_OUT_PARAMETER, BINDING_DROPPED, BINDING_KIND_COUNT };

/* A depth-first search. Returned results and out-parameters each keep the source's order, so a state is the
 * number of results bound in each way, and a state that has failed is not visited again. */
struct result_binding *signature_map_find_bindings(struct job *job, const struct signature_map *map,
                                                   binding_predicate *accepts, void *data)
{
    const struct binding_search search = {job, map, accepts, data};
    uint32_t result_count = map->source_type->result_count, returned_count = map->output_type->result_count;
    const uint32_t totals[] = {returned_count, map->out_parameter_count,
                               result_count - returned_count - map->out_parameter_count};
    uint32_t counts[BINDING_KIND_COUNT] = {};
    struct result_binding *bindings = ARENA_ARRAY(&job->lists, struct result_binding, result_count + 1);
    uint32_t *next_kinds = ARENA_ARRAY(&job->lists, uint32_t, result_count + 1);
    struct map failed_states = {};
    for (uint32_t result = 0; result < result_count;) {
        uint64_t state = hash_word(map_make_key(counts[0], counts[1]), hash_word(0, counts[2]));
        uint32_t kind = next_kinds[result]++;
        if (kind == BINDING_KIND_COUNT || map_get(&failed_states, state)) {
            if (!result)
                return nullptr;
            map_put(&job->lists, &failed_states, state, bindings);
            next_kinds[result--] = 0;
            counts[next_kinds[result] - 1]--;
            continue;
        }
        if (counts[kind] == totals[kind])
            continue;
        bindings[result] = (struct result_binding){
            kind == BINDING_RETURNED,
            counts[kind] + (kind == BINDING_RETURNED ? 0 : map->source_type->input_count)};
        if (kind == BINDING_DROPPED ? bind_dropped_result(&search, result, &bindings[result])
                                    : is_binding_allowed(&search, result, bindings[result])) {
            counts[kind]++;
            result++;
        }
    }
    return bindings;
}

bool signature_map_create(struct job *job, const struct op *source_function, const struct op *output_function,
                          struct signature_map *map)
{
    const struct type *source = function_get_type(source_function),
                      *output = function_get_type(output_function);
    *map = (struct signature_map){
        .source_function = source_function,
        .output_function = output_function,
        .source_type = source,
        .output_type = output,
    };
    if (output->input_count < source->input_count)
        return false;
    for (uint32_t i = 0; i < output->input_count; i++)
        if (i < source->input_count ? !are_types_compatible(source->inputs[i], output->inputs[i])
                                    : !type_is_memref(output->inputs[i]))
            return false;
    map->out_parameter_count = output->input_count - source->input_count;
    map->workspace_size_function = find_workspace_size_function(job, map);
    map->out_parameter_count -= map->workspace_size_function != nullptr;
    if (output->result_count + map->out_parameter_count > source->result_count)
        return false;
    map->bindings = signature_map_find_bindings(job, map, nullptr, nullptr);
    return map->bindings;
}

bool signature_is_read_only_argument(const struct op *source_function, uint32_t index)
{
    const struct attr *writable =
        function_get_argument_attr(source_function, index, "bufferization.writable");
    return writable && writable->kind == ATTR_INTEGER && !writable->integer;
}
