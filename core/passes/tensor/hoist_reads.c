/* bufd-hoist-reads: an update of a tensor needs a copy if the old contents are read afterwards. If all such
 * reads can move before the update, this pass moves them. */
#include "core/ir/buffer_model.h"
#include "core/passes/tensor/tensor_passes.h"
#include "core/passes/utils/aliasing_operand.h"
#include "core/passes/utils/motion.h"

constexpr uint32_t MAX_USE_COUNT = 64;

struct read_search {
    struct motion motion;
    const struct operand *updated;
    uint32_t use_count;
};

/* No result of the user aliases `use`, and the user writes no tensor that has other users. */
static bool is_movable_read(struct job *job, const struct operand *use)
{
    const struct op *op = use->op;
    if (!op->def->buffer || op_has_trait(op, OP_TERMINATOR | OP_CALL) ||
        op->def->buffer->binding != BINDING_NONE)
        return false;
    for (uint32_t i = 0; i < op->result_count; i++) {
        if (!type_is_tensor(op->results[i]->type))
            continue;
        struct aliasing_operand aliasing = get_aliasing_operand(job, op->results[i]);
        if (aliasing.kind == ALIASING_UNKNOWN || aliasing.source == use ||
            (aliasing.source && !has_one_user(aliasing.source->value)))
            return false;
    }
    return true;
}

static bool collect_reads(struct read_search *search, const struct value *tensor)
{
    struct job *job = search->motion.dependences->job;
    const struct op *writer = search->motion.anchor;
    FOR_EACH_USE (use, tensor) {
        if (++search->use_count > MAX_USE_COUNT)
            return false;
        if (use == search->updated || op_has_trait(use->op, OP_QUERY))
            continue;
        struct op *reader = op_find_ancestor_in_block(use->op, writer->block);
        if (!reader || use->op->result_count > MAX_USE_COUNT)
            return false;
        if (op_is_tensor_view(use->op)) {
            if (!collect_reads(search, use->op->results[0]))
                return false;
        } else if (!op_is_before(reader, writer) &&
                   !(is_movable_read(job, use) && motion_add_op(&search->motion, reader))) {
            return false;
        }
    }
    return true;
}

static void hoist_reads_before_update(struct dependences *dependences, const struct operand *updated)
{
    const struct value *tensor = updated->value;
    if (value_get_block(tensor) != updated->op->block || has_one_user(tensor) ||
        is_read_only_tensor(tensor) || storage_is_pinned(&dependences->storage, tensor))
        return;
    struct read_search search = {.motion = {.dependences = dependences, .anchor = updated->op},
                                 .updated = updated};
    if (collect_reads(&search, tensor))
        motion_apply(&search.motion);
}

static bool hoist_reads(struct job *job, struct op *root, const void *)
{
    struct dependences dependences = dependence_analyze(job, root);
    FOR_EACH_NESTED_OP (op, root) {
        job_poll(job);
        for (uint32_t i = 0; op->operand_count && i < op->result_count; i++) {
            if (!type_is_tensor(op->results[i]->type))
                continue;
            struct aliasing_operand aliasing = get_aliasing_operand(job, op->results[i]);
            if (aliasing.kind == ALIASING_UPDATE)
                hoist_reads_before_update(&dependences, aliasing.source);
        }
    }
    return true;
}

const struct pass_def hoist_reads_pass = {
    .name = "bufd-hoist-reads",
    .summary = "Move reads before the write that they would conflict with",
    .run = hoist_reads,
    .preserved_analyses = ANALYSIS_STORAGE,
};
