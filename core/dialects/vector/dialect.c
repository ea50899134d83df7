/* The vector dialect's enumerations and lists, and vector types as lists of dimensions. */
#include "core/dialects/dialects.h"
#include "core/dialects/vector/common.h"

static const struct enum_case kind_cases[] = {
    {"add", 0},     {"mul", 1}, {"minui", 2}, {"minsi", 3}, {"minnumf", 4},   {"maxui", 5},     {"maxsi", 6},
    {"maxnumf", 7}, {"and", 8}, {"or", 9},    {"xor", 10},  {"minimumf", 11}, {"maximumf", 12}, {0},
};
static const struct enum_case punctuation_cases[] = {
    {"no_punctuation", 0}, {"newline", 1}, {"comma", 2}, {"open", 3}, {"close", 4}, {0},
};

const struct enum_def vector_kind_enum = {.name = "vector.kind", .cases = kind_cases};
const struct enum_def vector_iterator_enum = {.name = "vector.iterator_type", .cases = iterator_cases};
const struct enum_def vector_punctuation_enum = {.name = "vector.punctuation", .cases = punctuation_cases};

static const struct enum_def *const enums[] = {&vector_kind_enum, &vector_iterator_enum,
                                               &vector_punctuation_enum, nullptr};
static const struct op_def *const *const op_lists[] = {vector_compute_ops, vector_shape_ops,
                                                       vector_memory_ops, vector_mask_ops, nullptr};

const struct dialect vector_dialect = {.name = "vector", .ops = op_lists, .enums = enums};

struct vector_dim *vector_get_dims(struct job *job, const struct type *type)
{
    struct vector_dim *dims = ARENA_ARRAY(&job->scratch, struct vector_dim, vector_get_rank(type) + 1);
    for (uint32_t i = 0; i < vector_get_rank(type); i++)
        dims[i] = vector_get_dim(type, i);
    return dims;
}

const struct type *vector_type_from_dims(struct job *job, const struct vector_dim *dims, uint32_t rank,
                                         const struct type *element)
{
    int64_t *shape = ARENA_ARRAY(&job->scratch, int64_t, rank);
    bool *scalable = ARENA_ARRAY(&job->scratch, bool, rank);
    for (uint32_t i = 0; i < rank; i++) {
        shape[i] = dims[i].size;
        scalable[i] = dims[i].scalable;
    }
    return type_intern(
        job,
        &(struct type){
            .kind = TYPE_VECTOR, .rank = rank, .shape = shape, .scalable = scalable, .element = element});
}

bool verify_vector_of_dims(struct job *job, const struct op *op, const struct type *type,
                           const struct vector_dim *dims, uint32_t rank, const struct type *element)
{
    const struct type *expected = vector_type_from_dims(job, dims, rank, element);
    return type == expected || (!rank && type == element) ||
           op_error(job, op, "expected type '%s', but got '%s'", type_to_text(job, rank ? expected : element),
                    type_to_text(job, type));
}

void vector_name_results_by_group(struct namer *namer, const struct op *op)
{
    for (uint32_t i = 0; i < op->result_count; i++)
        namer_set_name(namer, op->results[i], str_from_text(op->def->results[i].name));
}
