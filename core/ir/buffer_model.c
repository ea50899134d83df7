#include "core/ir/buffer_model.h"

#include "core/ir/op_signature.h"

/* Bounds the search among the entries of one signature. */
constexpr uint32_t MAX_CACHED_KEY_COUNT = 8;

struct cached_behaviour {
    struct cached_behaviour *next; /* for the same signature and another key */
    uint32_t key;
    enum tensor_source source;
    enum memory_binding binding;
    struct operand_behaviour operands[];
};

static void apply_group_behaviour(const struct op *op, struct range range, struct operand_behaviour member,
                                  struct operand_behaviour *operands)
{
    for (uint32_t i = range.first; i < range.first + range.count; i++) {
        operands[i] = member;
        member.result += type_is_tensor(op_get_operand(op, i)->type);
    }
}

static void compute_behaviour(struct job *job, const struct op *op, const struct buffer_model *model,
                              struct op_behaviour *behaviour)
{
    for (uint32_t i = 0; i < op->operand_count; i++)
        behaviour->operands[i] = (struct operand_behaviour){};
    for (uint32_t group = 0; group < model->operand_group_count; group++)
        apply_group_behaviour(op, op_get_operand_group(op, group), model->operand_groups[group],
                              behaviour->operands);
    behaviour->source = model->source;
    behaviour->binding = model->binding;
    if (model->refine)
        model->refine(job, op, behaviour);
}

static void get_cached_behaviour(struct job *job, const struct op *op, uint32_t signature,
                                 struct op_behaviour *behaviour)
{
    uint32_t key = op->def->buffer->get_refine_key(op), key_count = 0;
    struct cached_behaviour *cached = TABLE_AT(&job->arena, &job->behaviours, signature);
    for (; cached && cached->key != key; cached = cached->next)
        key_count++;
    size_t size = op->operand_count * sizeof *behaviour->operands;
    if (cached) {
        memcpy(behaviour->operands, cached->operands, size);
        behaviour->source = cached->source;
        behaviour->binding = cached->binding;
        return;
    }
    compute_behaviour(job, op, op->def->buffer, behaviour);
    if (key_count == MAX_CACHED_KEY_COUNT)
        return;
    cached = arena_allocate_uninitialized(&job->arena, sizeof *cached + size);
    *cached = (struct cached_behaviour){job->behaviours.items[signature], key, behaviour->source,
                                        behaviour->binding};
    memcpy(cached->operands, behaviour->operands, size);
    job->behaviours.items[signature] = cached;
}

void op_get_buffer_behaviour(struct job *job, const struct op *op, struct op_behaviour *behaviour)
{
    static const struct buffer_model unknown = {};
    const struct buffer_model *model = op->def->buffer ? op->def->buffer : &unknown;
    uint32_t signature = model->get_refine_key && op->operand_count ? op_get_signature_id(job, op) : 0;
    if (signature)
        get_cached_behaviour(job, op, signature, behaviour);
    else
        compute_behaviour(job, op, model, behaviour);
}

bool operand_rejects_layout(struct job *job, const struct operand *operand, const struct type *buffer)
{
    if (!buffer->layout && !buffer->unranked)
        return false;
    const struct buffer_model *model = operand->op->def->buffer;
    return model && model->rejects_layout && model->rejects_layout(job, operand, buffer);
}

const struct type *type_convert_to_fully_dynamic_buffer(struct job *job, const struct type *shaped,
                                                        const struct attr *space)
{
    const struct type **cached = &TABLE_AT(&job->arena, &job->fully_dynamic_buffers, shaped->id);
    if (!*cached || (*cached)->space != space)
        *cached = type_convert_to_memref(
            job, shaped, shaped->unranked ? nullptr : layout_get_fully_dynamic(job, shaped->rank), space);
    return *cached;
}

bool layout_lacks_strides(struct job *job, const struct operand *, const struct type *buffer)
{
    struct strided_layout layout;
    return !buffer->unranked && buffer->layout->kind != ATTR_STRIDED &&
           !memref_get_strided_layout(job, buffer, &layout);
}
