#include "core/ir/op_signature.h"

constexpr uint32_t MAX_TYPE_COUNT = 16;

struct signature {
    const struct op_def *def;
    const struct named_attr *attrs; /* compared by address, since equal arrays are usually shared */
    uint32_t operand_count, result_count, region_count, successor_count;
    uint32_t id;
    const struct type *types[]; /* of the operands and then the results */
};

static inline bool has_signature(const void *item, const void *key)
{
    const struct signature *signature = item;
    const struct op *op = key;
    if (signature->def != op->def || signature->attrs != op->attrs ||
        signature->operand_count != op->operand_count || signature->result_count != op->result_count ||
        signature->region_count != op->region_count || signature->successor_count != op->successor_count)
        return false;
    const struct type *const *type = signature->types;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (*type++ != op->operands[i].value->type)
            return false;
    for (uint32_t i = 0; i < op->result_count; i++)
        if (*type++ != op->results[i]->type)
            return false;
    return true;
}

[[gnu::noinline]] static uint32_t add_signature(struct job *job, const struct op *op, uint64_t hash)
{
    uint32_t id = job->op_signatures.by_hash.count + 1;
    if (id == MAX_SIGNATURE_COUNT)
        return 0;
    struct signature *signature = arena_allocate_uninitialized(
        &job->arena, sizeof *signature + (op->operand_count + op->result_count) * sizeof *signature->types);
    *signature = (struct signature){
        op->def, op->attrs, op->operand_count, op->result_count, op->region_count, op->successor_count, id};
    for (uint32_t i = 0; i < op->operand_count; i++)
        signature->types[i] = op->operands[i].value->type;
    for (uint32_t i = 0; i < op->result_count; i++)
        signature->types[op->operand_count + i] = op->results[i]->type;
    set_add(&job->arena, &job->op_signatures, hash, signature);
    return id;
}

uint32_t op_get_signature_id(struct job *job, const struct op *op)
{
    if ((uint64_t)op->operand_count + op->result_count > MAX_TYPE_COUNT ||
        op_has_trait(op, OP_CONSTANT | OP_SYMBOL) || op->has_properties)
        return 0;
    /* The set mixes the bits of the hash, so a polynomial is enough here. */
    constexpr uint64_t MULTIPLIER = 0x100000001b3U;
    uint64_t hash = (uintptr_t)op->def * MULTIPLIER + (uintptr_t)op->attrs;
    for (uint32_t i = 0; i < op->operand_count; i++)
        hash = hash * MULTIPLIER + (uintptr_t)op->operands[i].value->type;
    for (uint32_t i = 0; i < op->result_count; i++)
        hash = hash * MULTIPLIER + (uintptr_t)op->results[i]->type;
    const struct signature *signature = set_find(&job->op_signatures, hash, has_signature, op);
    return signature ? signature->id : add_signature(job, op, hash);
}
