#include "core/check/size_classes.h"

#include "core/dialects/linalg/linalg.h"
#include "core/ir/slice.h"
#include "core/ir/symbols.h"

struct size_class *size_classes_find(struct size_classes *classes, const struct value *value,
                                     uint32_t dimension)
{
    uint64_t key = map_make_key(value->id, dimension);
    struct size_class *member = map_get(&classes->members, key);
    if (!member) {
        member = ARENA_NEW(&classes->job->lists, struct size_class);
        member->id = classes->members.count;
        member->has_dimension = type_is_shaped(value->type);
        if (member->has_dimension)
            member->size = value->type->shape[dimension];
        else if (!value_get_constant_int(value, &member->size))
            member->size = DYNAMIC;
        map_put(&classes->job->lists, &classes->members, key, member);
    }
    for (; member->parent; member = member->parent)
        if (member->parent->parent)
            member->parent = member->parent->parent;
    return member;
}

static void merge_classes(struct size_class *a, struct size_class *b)
{
    while (a->parent)
        a = a->parent;
    if (a == b || (a->size != DYNAMIC && b->size != DYNAMIC))
        return;
    b->parent = a;
    a->size = a->size == DYNAMIC ? b->size : a->size;
    a->has_dimension |= b->has_dimension;
}

static void merge_dimensions(struct size_classes *classes, const struct value *a, uint32_t a_dimension,
                             const struct value *b, uint32_t b_dimension)
{
    struct size_class *first = size_classes_find(classes, a, a_dimension);
    merge_classes(first, size_classes_find(classes, b, b_dimension));
}

static void merge_shapes(struct size_classes *classes, const struct value *a, const struct value *b)
{
    if (type_is_shaped(a->type) && type_is_shaped(b->type) && a->type->rank == b->type->rank)
        for (uint32_t i = 0; i < a->type->rank; i++)
            if (a->type->shape[i] == DYNAMIC || b->type->shape[i] == DYNAMIC)
                merge_dimensions(classes, a, i, b, i);
}

static void visit_structured_op(struct size_classes *classes, const struct op *op)
{
    struct linalg_loops loops = linalg_get_loops(classes->job, op);
    struct size_class **by_loop = ARENA_ARRAY(&classes->job->scratch, struct size_class *, loops.count);
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const struct value *operand = op_get_operand(op, i);
        for (uint32_t j = 0; j < loops.maps[i]->result_count && j < operand->type->rank; j++) {
            const struct affine_expr *expr = loops.maps[i]->results[j];
            if (expr->kind != AFFINE_DIM)
                continue;
            struct size_class *member = size_classes_find(classes, operand, j);
            if (by_loop[expr->value])
                merge_classes(by_loop[expr->value], member);
            by_loop[expr->value] = member;
        }
    }
    for (uint32_t i = 0; i < op->result_count; i++)
        merge_shapes(classes, op->results[i], op_get_operand(op, op->operand_count - op->result_count + i));
}

/* `tile` is the source of an insertion, or the result of an extraction. */
static void visit_slice(struct size_classes *classes, const struct op *op, const struct value *tile)
{
    struct slice slice = op_get_slice(classes->job, op);
    for (uint32_t i = 0; slice.rank == tile->type->rank && i < slice.rank; i++)
        if (slice.sizes[i].value)
            merge_dimensions(classes, tile, i, slice.sizes[i].value, 0);
}

#define HAS_NAME_PREFIX(op, ...) has_name_prefix(op, (const char *const[]){__VA_ARGS__, nullptr})

static bool has_name_prefix(const struct op *op, const char *const *names)
{
    for (; *names; names++)
        if (str_starts_with(str_from_text(op->def->name), *names))
            return true;
    return false;
}

static void visit_op(struct size_classes *classes, const struct op *op)
{
    const struct value *result = op->result_count ? op->results[0] : nullptr;
    const struct op *callee = op_has_trait(op, OP_CALL) ? call_get_callee(classes->job, op) : nullptr;
    int64_t dimension;
    if (linalg_is_structured(op)) {
        visit_structured_op(classes, op);
    } else if (op_has_trait(op, OP_UNREGISTERED)) {
        return;
    } else if (callee && op_get_body(callee) && op_get_body(callee)->argument_count == op->operand_count) {
        for (uint32_t i = 0; i < op->operand_count; i++)
            merge_shapes(classes, op_get_operand(op, i), op_get_body(callee)->arguments[i]);
    } else if (result && HAS_NAME_PREFIX(op, "tensor.dim", "memref.dim")) {
        if (value_get_constant_int(op_get_operand(op, 1), &dimension) && dimension >= 0 &&
            dimension < op_get_operand(op, 0)->type->rank)
            merge_dimensions(classes, result, 0, op_get_operand(op, 0), (uint32_t)dimension);
    } else if (result && HAS_NAME_PREFIX(op, "tensor.empty", "tensor.generate", "memref.alloc",
                                         "bufferization.alloc_tensor")) {
        for (uint32_t i = 0, next = 0; i < result->type->rank && next < op->operand_count; i++)
            if (result->type->shape[i] == DYNAMIC && !type_is_shaped(op_get_operand(op, next)->type))
                merge_dimensions(classes, result, i, op_get_operand(op, next++), 0);
    } else if (HAS_NAME_PREFIX(op, "tensor.insert_slice", "tensor.parallel_insert_slice")) {
        visit_slice(classes, op, op_get_operand(op, 0));
        if (result)
            merge_shapes(classes, result, op_get_operand(op, 1));
    } else if (result && HAS_NAME_PREFIX(op, "tensor.extract_slice", "memref.subview")) {
        visit_slice(classes, op, result);
    } else if (HAS_NAME_PREFIX(op, "cf.assert")) {
        const struct op *comparison = op_get_operand(op, 0)->op;
        if (comparison && HAS_NAME_PREFIX(comparison, "arith.cmpi") &&
            !op_get_attr(comparison, "predicate")->integer)
            merge_dimensions(classes, op_get_operand(comparison, 0), 0, op_get_operand(comparison, 1), 0);
    } else if (HAS_NAME_PREFIX(op, "scf.for", "affine.for")) {
        const struct block *body = op_get_body(op);
        for (uint32_t i = 1; i <= op->result_count; i++) {
            const struct value *init = op_get_operand(op, op->operand_count - i);
            merge_shapes(classes, init, op->results[op->result_count - i]);
            merge_shapes(classes, init, body->arguments[body->argument_count - i]);
        }
    } else if (op->operand_count &&
               HAS_NAME_PREFIX(op, "arith.", "math.", "bufferization.", "tensor.cast", "tensor.insert",
                               "memref.cast", "memref.copy", "linalg.softmax")) {
        for (uint32_t i = 0; i < op->operand_count; i++)
            merge_shapes(classes, result ? result : op_get_operand(op, 0), op_get_operand(op, i));
    }
}

void size_classes_infer(struct size_classes *classes, struct job *job, const struct op *module)
{
    *classes = (struct size_classes){.job = job};
    FOR_EACH_NESTED_OP (op, module) {
        job_poll(job);
        struct arena_mark mark = arena_get_mark(&job->scratch);
        visit_op(classes, op);
        arena_release(&job->scratch, mark);
    }
}
