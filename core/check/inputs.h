/* Seeded inputs. Every choice is a hash of the seed and of what is chosen, so both programs get the same
 * values whatever their layouts. */
#ifndef BUFD_CHECK_INPUTS_H
#define BUFD_CHECK_INPUTS_H

#include "core/check/check.h"
#include "core/check/size_classes.h"
#include "core/interpreter/value.h"

/* If the source program is undefined on an input, the next attempt draws from other ranges. */
constexpr uint32_t INPUT_ATTEMPT_COUNT = 10;

struct argument_input {
    uint32_t rank;
    int64_t *sizes;
    int64_t integer; /* the value of a scalar integer or index */
};

struct input {
    uint64_t seed;
    const struct input_ranges *ranges;
    struct argument_input *arguments;
    uint32_t argument_count;
};

/* The result is in `job->lists`. */
struct input input_generate(struct size_classes *classes, const struct op *function,
                            const struct check_options *options, uint64_t seed, uint32_t attempt);

/* These two are called inside interpreter_run(), and return an owned value. A memref gets any offset and
 * strides that `type` allows, and the gaps between its elements stay uninitialized. */
struct runtime_value input_create_argument(struct interpreter *interpreter, const struct input *input,
                                           uint32_t index, const struct type *type);
struct shaped *input_create_buffer(struct interpreter *interpreter, const struct input *input, uint32_t index,
                                   const struct type *type, uint32_t rank, const int64_t *sizes);

/* The seed, the dynamic shapes and the scalar integers, in the job's arena. */
const char *input_to_text(struct job *job, const struct input *input, const struct op *function);
const char *sizes_to_text(struct job *job, const int64_t *sizes, uint32_t rank);

#endif
