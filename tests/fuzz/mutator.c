/* libFuzzer's hooks. They change an input's module as IR, its tokens, or its bytes. */
#include "tests/fuzz/mutate.h"

#include "core/dialects/dialects.h"
#include "core/ir/verify.h"
#include "core/text/text.h"
#include "proto/module_json.h"
#include "proto/prepared.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *donor, size_t donor_size,
                                 uint8_t *out, size_t most, unsigned seed);

struct attempt {
    struct str text, donor;
    uint64_t random;
    struct prepared *op_models; /* the job does not own them */
};

static struct op *read_valid(struct job *job, const struct fuzz_case *input)
{
    struct op *module;
    if (input->is_json) {
        struct json_view tree = json_document_load(job, &job->arena, input->module, nullptr);
        module = tree.shape ? module_read_json(job, tree) : nullptr;
    } else {
        job->source.text = input->module;
        module = text_parse_module(job);
    }
    return module && verify_op_recursively(job, module) ? module : nullptr;
}

static bool change_module(struct job *job, void *data)
{
    struct attempt *attempt = data;
    struct fuzz_case input = fuzz_decode(arena_copy_str(&job->arena, attempt->text));
    if (input.op_models.data) {
        attempt->op_models = prepare_op_models(job->context, input.op_models, nullptr);
        job->op_models = attempt->op_models->result;
    }
    struct op *module = read_valid(job, &input), *donor = module;
    if (module && attempt->donor.data != attempt->text.data) {
        struct fuzz_case other = fuzz_decode(arena_copy_str(&job->arena, attempt->donor));
        donor = read_valid(job, &other);
    }
    if (!donor)
        return false;
    mutate_module(job, module, donor, &attempt->random);
    if (!verify_op_recursively(job, module))
        return false;
    buffer_append(&job->output, (struct str){attempt->text.data, attempt->text.length - input.module.length});
    if (input.is_json)
        module_write_json(job, module, false, &job->output);
    else
        text_print_module(job, module,
                          &(struct print_options){.generic = choose_index(&attempt->random, 8) == 0},
                          &job->output);
    return true;
}

static bool change_tokens(struct job *job, void *data)
{
    struct attempt *attempt = data;
    mutate_tokens(job, attempt->text, attempt->donor, &attempt->random, &job->output);
    return true;
}

/* Returns the size of the new input in `out`, or 0 if there is none. */
static size_t try_change(bool (*change)(struct job *, void *), struct attempt attempt, uint8_t *out,
                         size_t most)
{
    static struct context *context;
    if (!context)
        context = context_create_default();
    struct job job;
    job_init(&job, context, (struct job_limits){.memory_bytes = FUZZ_MEMORY_LIMIT});
    job.allow_unregistered = true;
    size_t size =
        job_run(&job, change, &attempt) == JOB_DONE && job.output.length <= most ? job.output.length : 0;
    if (size)
        memcpy(out, job.output.data, size);
    job_destroy(&job);
    prepared_destroy(attempt.op_models);
    return size;
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *donor, size_t donor_size,
                                 uint8_t *out, size_t most, unsigned seed)
{
    struct attempt attempt = {
        .text = {(const char *)data, size}, .donor = {(const char *)donor, donor_size}, .random = seed};
    size_t changed = choose_index(&attempt.random, 5) < 2 ? try_change(change_module, attempt, out, most) : 0;
    return changed ? changed : try_change(change_tokens, attempt, out, most);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    size_t changed = seed % 3 ? LLVMFuzzerCustomCrossOver(data, size, data, size, data, most, seed) : 0;
    return changed ? changed : LLVMFuzzerMutate(data, size, most);
}
