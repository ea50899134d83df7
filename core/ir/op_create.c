/* Creation of ops, and the job's summaries of the ops that it contains. */
#include "core/ir/region_branch.h"
#include "core/ir/rewriter.h"
#include "core/ir/storage_traits.h"

constexpr uint32_t MAX_SUCCESSOR_COUNT = (1U << 26) - 1;

static void *take_array(char **memory, size_t count, size_t size)
{
    void *part = *memory;
    *memory += count * size;
    return part;
}

static void update_job_summaries(struct job *job, const struct op *op)
{
    size_t bit = get_def_filter_bit(op->def);
    job->traits_seen |= op->def->traits;
    job->has_loops |= op_is_for_like(op);
    job->has_storage_constraints = job->has_storage_constraints || op_may_constrain_storage(op);
    job->function_count += op_has_trait(op, OP_FUNCTION);
    job->defs_seen[bit / 64] |= (uint64_t)1 << bit % 64;
    /* Another op of this definition adds nothing, unless it is a function or is the first with regions. */
    if (!op_has_trait(op, OP_FUNCTION) &&
        (op->region_count || !(op->def->regions || op_has_trait(op, OP_UNREGISTERED))))
        job->summarized_defs[bit % COUNT_OF(job->summarized_defs)] = op->def;
}

/* Allocates the op and its arrays contiguously. The caller sets the operands, result types and successors. */
static inline struct op *allocate_op(struct job *job, struct location location, const struct op_spec *spec)
{
    uint32_t operand_count = spec->operand_count, result_count = spec->result_count;
    size_t size = sizeof(struct op) + operand_count * sizeof(struct operand) +
                  result_count * (sizeof(struct value *) + sizeof(struct value)) +
                  spec->region_count * sizeof(struct region) + spec->successor_count * sizeof(struct block *);
    char *memory = arena_allocate_uninitialized(&job->arena, size);
    struct op *op = take_array(&memory, 1, sizeof *op);
    op->def = spec->def;
    op->block = nullptr;
    op->previous = op->next = nullptr;
    op->attrs = nullptr;
    op->attr_count = 0;
    op->successor_count = spec->successor_count;
    op->erased = op->repeats_parsed_op = op->repeats_closed_body = false;
    op->has_properties = op->has_grown_operands = op->has_grown_results = false;
    op->cause = nullptr;
    op->location = location;
    op->id = job->op_count++;
    op->order = 0;

    op->operands = take_array(&memory, operand_count, sizeof *op->operands);
    op->operand_count = operand_count;
    for (uint32_t i = 0; i < operand_count; i++) {
        op->operands[i].value = nullptr;
        op->operands[i].op = op;
    }
    op->results = take_array(&memory, result_count, sizeof *op->results);
    op->result_count = result_count;
    for (uint32_t i = 0; i < result_count; i++) {
        op->results[i] = take_array(&memory, 1, sizeof(struct value));
        *op->results[i] = (struct value){.op = op, .id = job->value_count++, .index = i};
    }
    op->regions = take_array(&memory, spec->region_count, sizeof *op->regions);
    op->region_count = spec->region_count;
    for (uint32_t i = 0; i < spec->region_count; i++)
        op->regions[i] = (struct region){.op = op};
    return op;
}

static inline struct op *register_op(struct job *job, struct op *op)
{
    if (job->summarized_defs[get_def_filter_bit(op->def) % COUNT_OF(job->summarized_defs)] != op->def)
        update_job_summaries(job, op);
    if (job->rewriter)
        rewriter_add_to_worklist(job->rewriter, op);
    job_poll(job);
    return op;
}

struct op *op_create(struct job *job, struct location location, const struct op_spec *spec)
{
    assert(spec->def);
    if (spec->successor_count > MAX_SUCCESSOR_COUNT)
        budget_raise_exhausted(&job->budget);
    struct op *op = allocate_op(job, location, spec);
    for (uint32_t i = 0; i < spec->operand_count; i++)
        if (spec->operands[i])
            operand_link(&op->operands[i], spec->operands[i]);
    for (uint32_t i = 0; i < spec->result_count; i++)
        op->results[i]->type = spec->result_types[i];
    for (uint32_t i = 0; i < spec->successor_count; i++)
        op_set_successor(op, i, spec->successors[i]);
    if (spec->attr_count)
        op_set_attrs(job, op, spec->attrs, spec->attr_count);
    return register_op(job, op);
}

struct op *op_create_like(struct job *job, const struct op *prototype)
{
    assert(!prototype->successor_count);
    struct op *op = allocate_op(job, prototype->location,
                                &(struct op_spec){.def = prototype->def,
                                                  .operand_count = prototype->operand_count,
                                                  .result_count = prototype->result_count,
                                                  .region_count = prototype->region_count});
    for (uint32_t i = 0; i < op->result_count; i++)
        op->results[i]->type = prototype->results[i]->type;
    op->attrs = prototype->attrs;
    op->attr_count = prototype->attr_count;
    op->has_properties = prototype->has_properties;
    return register_op(job, op);
}

void op_set_def(struct job *job, struct op *op, const struct op_def *def)
{
    assert(def && !op->erased);
    job->function_count -= op_has_trait(op, OP_FUNCTION);
    op->def = def;
    update_job_summaries(job, op);
}
