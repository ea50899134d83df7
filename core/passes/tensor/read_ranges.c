#include "core/passes/tensor/read_ranges.h"

#include "core/dialects/linalg/linalg.h"
#include "core/passes/utils/aliasing_operand.h"

struct tensor_range {
    struct value *root; /* null for a view root */
    uint32_t last_use;  /* the position of an op in the block that defines the tensor */
    uint32_t first_write, last_write;
};

/* The pointer is valid until the next call. */
static struct tensor_range *get_range(struct read_ranges *ranges, const struct value *tensor)
{
    return &TABLE_AT(&ranges->model.job->lists, &ranges->ranges, tensor->id);
}

uint32_t read_ranges_get_position(struct read_ranges *ranges, const struct op *op)
{
    return TABLE_AT(&ranges->model.job->lists, &ranges->positions, op->id);
}

struct value *read_ranges_get_root(struct read_ranges *ranges, struct value *tensor)
{
    struct value *root = get_range(ranges, tensor)->root;
    return root ? root : tensor;
}

static void add_read(struct read_ranges *ranges, struct value *tensor, const struct op *user)
{
    const struct value *root = read_ranges_get_root(ranges, tensor);
    const struct op *ancestor = op_find_ancestor_in_block(user, value_get_block(root));
    uint32_t last_use = ancestor ? read_ranges_get_position(ranges, ancestor) : UINT32_MAX;
    if (last_use > get_range(ranges, root)->last_use)
        get_range(ranges, root)->last_use = last_use;
}

static bool may_write(const struct operand *use)
{
    if (linalg_is_structured(use->op))
        return operand_get_index(use) >= linalg_get_inputs(use->op).count;
    struct operand_behaviour behaviour = operand_get_declared_behaviour(use);
    return access_writes(behaviour.access) || behaviour.alias != ALIAS_NONE;
}

static void add_op(struct read_ranges *ranges, const struct op *op, uint32_t op_position)
{
    TABLE_AT(&ranges->model.job->lists, &ranges->positions, op->id) = op_position;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        struct value *tensor = op_get_operand(op, i);
        if (!type_is_tensor(tensor->type) || op_has_trait(op, OP_QUERY))
            continue;
        struct value *root = read_ranges_get_root(ranges, tensor);
        if (op_is_tensor_view(op)) {
            get_range(ranges, op->results[0])->root = root;
            return;
        }
        add_read(ranges, tensor, op);
        if (may_write(&op->operands[i])) {
            struct tensor_range *range = get_range(ranges, root);
            range->first_write = range->first_write ? range->first_write : op_position;
            range->last_write = op_position;
        }
    }
}

struct read_ranges read_ranges_analyze(struct job *job, struct op *root)
{
    struct read_ranges ranges = {.model = cost_model_create(job, root)};
    /* Sizes both tables once, with 25% extra capacity for the ops that the pass creates. */
    (void)TABLE_AT(&job->lists, &ranges.ranges, (size_t)job->value_count + job->value_count / 4);
    (void)TABLE_AT(&job->lists, &ranges.positions, (size_t)job->op_count + job->op_count / 4);
    uint32_t op_position = 0;
    FOR_EACH_NESTED_OP (op, root) {
        job_poll(job);
        add_op(&ranges, op, ++op_position);
    }
    return ranges;
}

void read_ranges_add_op(struct read_ranges *ranges, const struct op *op, const struct op *anchor)
{
    add_op(ranges, op, read_ranges_get_position(ranges, anchor));
}

void read_ranges_add_reads(struct read_ranges *ranges, value_vec tensors, const struct op *user)
{
    for (uint32_t i = 0; i < tensors.count; i++)
        add_read(ranges, tensors.items[i], user);
}

void read_ranges_update_uses(struct read_ranges *ranges, struct value *tensor)
{
    get_range(ranges, tensor)->last_use = 0;
    operand_vec uses = collect_uses_through_views(ranges->model.job, tensor);
    for (uint32_t i = 0; i < uses.count; i++)
        add_read(ranges, tensor, uses.items[i]->op);
}

bool is_allocated_in_block(const struct value *root, const struct block *block)
{
    return root->op && root->op->block == block && !op_has_trait(root->op, OP_CONSTANT) &&
           !(root->op->def->buffer && root->op->def->buffer->binding != BINDING_NONE);
}

bool read_ranges_is_dead_after(struct read_ranges *ranges, struct value *tensor, const struct op *user)
{
    const struct value *root = read_ranges_get_root(ranges, tensor);
    return is_allocated_in_block(root, user->block) &&
           get_range(ranges, root)->last_use <= read_ranges_get_position(ranges, user);
}

int64_t read_ranges_get_extension(struct read_ranges *ranges, value_vec tensors, const struct op *reader,
                                  const struct op *user)
{
    uint32_t start = read_ranges_get_position(ranges, reader), end = read_ranges_get_position(ranges, user);
    int64_t bytes = 0;
    for (uint32_t i = 0; i < tensors.count; i++) {
        const struct value *root = read_ranges_get_root(ranges, tensors.items[i]);
        struct tensor_range range = *get_range(ranges, root);
        if (range.last_write > start && range.first_write < end)
            return LOSES_IN_PLACE_UPDATE;
        bool is_extended = range.last_use < end && is_allocated_in_block(root, user->block);
        for (uint32_t earlier = 0; is_extended && earlier < i; earlier++)
            is_extended = read_ranges_get_root(ranges, tensors.items[earlier]) != root;
        bytes += is_extended ? cost_model_get_bytes(&ranges->model, root) : 0;
    }
    return bytes;
}

struct operand *find_insertion_destination(const struct op *op)
{
    constexpr uint32_t MAX_USE_COUNT = 8;
    uint32_t use_count = 0;
    FOR_EACH_USE (use, op->results[0]) {
        const struct buffer_model *model = use->op->def->buffer;
        if (model && (model->subset == SUBSET_INSERT || model->subset == SUBSET_INSERT_WHOLE) &&
            operand_get_index(use) == op_get_operand_group(use->op, model->subset_source).first)
            return &use->op->operands[op_get_operand_group(use->op, model->subset_destination).first];
        if (++use_count == MAX_USE_COUNT)
            break;
    }
    return nullptr;
}

bool read_ranges_may_overwrite(struct read_ranges *ranges, const struct op *op, struct value *tensor)
{
    const struct value *root = read_ranges_get_root(ranges, tensor);
    for (uint32_t i = linalg_get_inits(op).first; i < op->operand_count; i++)
        if (read_ranges_get_root(ranges, op_get_operand(op, i)) == root)
            return true;
    const struct operand *destination = find_insertion_destination(op);
    if (!destination)
        return false;
    if (type_is_tensor(destination->value->type))
        return read_ranges_get_root(ranges, destination->value) == root;
    return root->op && root->op->operand_count && op_get_operand(root->op, 0) == destination->value;
}
