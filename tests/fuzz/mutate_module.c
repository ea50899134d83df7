/* Mutations of the IR, which keep types and dominance right and leave the other rules to the verifier. */
#include "tests/fuzz/mutate.h"

#include "core/dialects/scf/scf.h"
#include "core/ir/symbols.h"

struct mutation {
    struct job *job;
    uint64_t *random;
};

static struct op *choose_op(struct mutation *mutation, const struct op *module)
{
    op_vec candidates = {0};
    FOR_EACH_NESTED_OP (op, module)
        if (op_get_parent_with_trait(op, OP_FUNCTION))
            VEC_PUSH(&mutation->job->scratch, &candidates, op);
    return candidates.count ? candidates.items[choose_index(mutation->random, candidates.count)] : nullptr;
}

static void add_of_type(struct job *job, value_vec *list, struct value **values, uint32_t count,
                        const struct type *type)
{
    for (uint32_t i = 0; i < count; i++)
        if (!type || values[i]->type == type)
            VEC_PUSH(&job->scratch, list, values[i]);
}

/* A value that dominates `user`, of `type` unless that is null. If there is none, a new argument of its
 * function. */
static struct value *choose_value(struct mutation *mutation, const struct op *user, const struct type *type)
{
    struct job *job = mutation->job;
    struct op *function = op_get_parent_with_trait(user, OP_FUNCTION);
    value_vec visible = {0};
    for (; user != function; user = op_get_parent(user)) {
        struct block *entry = user->block->region->first;
        for (const struct op *op = user->previous; op; op = op->previous)
            add_of_type(job, &visible, op->results, op->result_count, type);
        add_of_type(job, &visible, user->block->arguments, user->block->argument_count, type);
        if (user->block == entry)
            continue;
        add_of_type(job, &visible, entry->arguments, entry->argument_count, type);
        FOR_EACH_OP (op, entry)
            add_of_type(job, &visible, op->results, op->result_count, type);
    }
    if (visible.count)
        return visible.items[choose_index(mutation->random, visible.count)];

    const struct type *signature = function_get_type(function);
    const struct type **inputs = ARENA_ARRAY(&job->scratch, const struct type *, signature->input_count + 1);
    for (uint32_t i = 0; i < signature->input_count; i++)
        inputs[i] = signature->inputs[i];
    type = inputs[signature->input_count] = type ? type : type_get_index(job);
    signature = type_get_function(job, inputs, signature->input_count + 1, signature->results,
                                  signature->result_count);
    function_set_type(job, function, signature);
    op_set_attr(job, function, "arg_attrs", nullptr);
    return block_add_argument(job, op_get_body(function), type);
}

static void replace_operand(struct mutation *mutation, struct op *op)
{
    if (!op->operand_count)
        return;
    struct operand *operand = &op->operands[choose_index(mutation->random, op->operand_count)];
    operand_set(operand, choose_value(mutation, op, operand->value->type));
}

/* Makes a later op of the block use the results of `op`. */
static void use_results(struct mutation *mutation, struct op *op)
{
    for (uint32_t r = 0; op && r < op->result_count; r++)
        for (struct op *user = op->next; user; user = user->next)
            for (uint32_t i = 0; i < user->operand_count; i++)
                if (op_get_operand(user, i)->type == op->results[r]->type &&
                    choose_index(mutation->random, 2))
                    operand_set(&user->operands[i], op->results[r]);
}

static void insert_clone(struct mutation *mutation, const struct op *original, struct op *before)
{
    if (!original || op_has_trait(original, OP_TERMINATOR) || op_contains(original, before))
        return;
    struct builder builder = builder_create_before(mutation->job, before);
    struct op *copy = build_clone(&builder, original, nullptr);
    for (struct op *op = copy; op; op = op_walk_next(op, copy))
        for (uint32_t i = 0; i < op->operand_count; i++)
            if (!op_contains(copy, block_get_parent_op(value_get_block(op_get_operand(op, i)))))
                operand_set(&op->operands[i], choose_value(mutation, copy, op_get_operand(op, i)->type));
    use_results(mutation, copy);
}

static void erase_op(struct mutation *mutation, struct op *op)
{
    if (op_has_trait(op, OP_TERMINATOR))
        return;
    for (uint32_t i = 0; i < op->result_count; i++)
        if (op->results[i]->first_use)
            value_replace_uses(op->results[i], choose_value(mutation, op, op->results[i]->type));
    op_erase(op);
}

/* Puts `op` in an scf.if, or in an scf.for that carries its results. */
static void nest_in_region(struct mutation *mutation, struct op *op)
{
    if (op_has_trait(op, OP_TERMINATOR))
        return;
    struct job *job = mutation->job;
    struct value **others = ARENA_ARRAY(&job->scratch, struct value *, op->result_count);
    const struct type **types = ARENA_ARRAY(&job->scratch, const struct type *, op->result_count);
    for (uint32_t i = 0; i < op->result_count; i++) {
        types[i] = op->results[i]->type;
        others[i] = choose_value(mutation, op, types[i]);
    }
    struct builder builder = builder_create_before(job, op);
    struct op *outer;
    if (choose_index(mutation->random, 2)) {
        outer = build_scf_if(&builder, choose_value(mutation, op, type_get_integer(job, 1)), types,
                             op->result_count, true);
        struct builder otherwise = builder_create_at_end(&builder, outer->regions[SCF_ELSE].first);
        build_scf_yield(&otherwise, others, op->result_count);
    } else {
        struct value *bounds[SCF_FOR_FIRST_INIT];
        for (size_t i = 0; i < COUNT_OF(bounds); i++)
            bounds[i] = choose_value(mutation, op, type_get_index(job));
        outer = build_scf_for(&builder, bounds[SCF_FOR_LOWER], bounds[SCF_FOR_UPPER], bounds[SCF_FOR_STEP],
                              others, op->result_count);
    }
    for (uint32_t i = 0; i < op->result_count; i++)
        value_replace_uses(op->results[i], outer->results[i]);
    op_insert(op, op_get_body(outer), nullptr);
    builder = builder_create_at_end(&builder, op_get_body(outer));
    build_scf_yield(&builder, op->results, op->result_count);
    replace_operand(mutation, op);
}

/* Returns a value from `function`, which keeps its defining op live and makes the value escape. */
static void return_value(struct mutation *mutation, struct op *function)
{
    struct job *job = mutation->job;
    struct op *last = function->regions[0].last->last;
    if (!last || !op_has_trait(last, OP_RETURN))
        return;
    struct value *value = choose_value(mutation, last, nullptr);
    op_append_operands(job, last, &value, 1);
    const struct type **results = ARENA_ARRAY(&job->scratch, const struct type *, last->operand_count);
    for (uint32_t i = 0; i < last->operand_count; i++)
        results[i] = op_get_operand(last, i)->type;
    const struct type *old = function_get_type(function);
    function_set_type(job, function,
                      type_get_function(job, old->inputs, old->input_count, results, last->operand_count));
    op_set_attr(job, function, "res_attrs", nullptr);
}

static void change_attribute(struct mutation *mutation, struct op *op, const struct op *donor)
{
    if (!donor || !donor->attr_count)
        return;
    struct named_attr given = donor->attrs[choose_index(mutation->random, donor->attr_count)];
    struct str name = op->attr_count && choose_index(mutation->random, 2)
                          ? op->attrs[choose_index(mutation->random, op->attr_count)].name
                          : given.name;
    op_set_attr(mutation->job, op, arena_copy_str(&mutation->job->arena, name).data,
                choose_index(mutation->random, 4) ? given.value : nullptr);
}

void mutate_module(struct job *job, struct op *module, struct op *donor, uint64_t *random)
{
    struct mutation mutation = {job, random};
    struct op *op = choose_op(&mutation, module);
    if (!op)
        return;
    switch (choose_index(random, donor == module ? 9 : 3)) {
    case 0:
        change_attribute(&mutation, op, choose_op(&mutation, donor));
        break;
    case 1:
    case 2:
        insert_clone(&mutation, choose_op(&mutation, donor), op);
        break;
    case 3:
        erase_op(&mutation, op);
        break;
    case 4:
    case 5:
        nest_in_region(&mutation, op);
        break;
    case 6:
        return_value(&mutation, op_get_parent_with_trait(op, OP_FUNCTION));
        break;
    default:
        replace_operand(&mutation, op);
    }
}
