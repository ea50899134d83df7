/* A materialization must reach the memory behind its destination, even if a reshape on the way has copied it.
 */
#include "core/passes/bufferize/conversion.h"

#include "core/dialects/arith/arith.h"
#include "core/dialects/memref/memref.h"
#include "core/dialects/scf/scf.h"
#include "core/dialects/utils/shapes.h"
#include "core/ir/buffer_roots.h"
#include "core/passes/bufferize/rewrite/buffers.h"
#include "core/text/text.h"

static const struct layout_copy *find_layout_copy(const struct conversion *conversion,
                                                  const struct value *view)
{
    return map_get(&conversion->layout_copies, buffer_find_view_root(view)->id);
}

/* Returns the views and contiguous copies that lead from `destination` to a buffer that is neither, which is
 * the last item. */
static value_vec collect_view_chain(struct conversion *conversion, struct value *destination)
{
    value_vec chain = {};
    for (struct value *buffer = destination; buffer;) {
        struct value *root = buffer_find_view_root(buffer);
        const struct layout_copy *entry = map_get(&conversion->layout_copies, root->id);
        VEC_PUSH(&conversion->job->scratch, &chain, buffer);
        while (buffer != root && !(entry && buffer == entry->copy)) {
            job_poll(conversion->job);
            buffer = op_find_first_memref_operand(buffer->op);
            VEC_PUSH(&conversion->job->scratch, &chain, buffer);
        }
        buffer = entry ? entry->original : nullptr;
    }
    return chain;
}

/* Whether other iterations or tasks may write the other parts of `memory` while `op` executes. */
static bool may_share_memory(const struct op *op, const struct value *memory)
{
    const struct op *parallel = op_get_parent_with_trait(op, OP_PARALLEL | OP_ASYNCHRONOUS);
    return parallel &&
           !op_contains(parallel, block_get_parent_op(value_get_block(buffer_find_view_root(memory))));
}

/* Converts the `indices` of an element of `view`, a view of a contiguous copy, to those in `original`. */
static struct value **build_original_indices(struct builder *builder, struct value *view,
                                             struct value *const *indices, struct value *original)
{
    uint32_t rank = view->type->rank;
    const struct op *metadata = memref_build_extract_strided_metadata(builder, view);
    struct value *offset = metadata->results[1];
    for (uint32_t d = 0; d < rank; d++)
        offset =
            build_addi(builder, offset, build_muli(builder, indices[d], metadata->results[2 + rank + d]));
    struct value **result = ARENA_ARRAY(&builder->job->scratch, struct value *, original->type->rank);
    for (uint32_t d = original->type->rank; d-- > 0;) {
        struct value *size = build_index_value(builder, shaped_build_size(builder, original, d));
        result[d] = d ? build_binary(builder, &arith_remui_op, offset, size) : offset;
        offset = d ? build_binary(builder, &arith_divui_op, offset, size) : offset;
    }
    return result;
}

/* Stores each element of `destination` to the original buffer, and touches no other. */
static void write_back_elements(const struct conversion *conversion, struct builder builder,
                                struct value *destination)
{
    struct value **indices = ARENA_ARRAY(&conversion->job->scratch, struct value *, destination->type->rank);
    for (uint32_t d = 0; d < destination->type->rank; d++) {
        struct value *zero = build_index_constant(&builder, 0), *one = build_index_constant(&builder, 1);
        struct value *size = build_index_value(&builder, shaped_build_size(&builder, destination, d));
        struct block *body = op_get_body(build_scf_for(&builder, zero, size, one, nullptr, 0));
        indices[d] = body->arguments[0];
        builder = builder_create_at_end(&builder, body);
        builder.before = build_scf_yield(&builder, nullptr, 0);
    }
    struct value *element = memref_build_load(&builder, destination, indices), *view = destination;
    for (const struct layout_copy *entry; (entry = find_layout_copy(conversion, view));
         view = entry->original)
        indices = build_original_indices(&builder, view, indices, entry->original);
    memref_build_store(&builder, element, view, indices);
}

/* The rest of the copy may be stale, so the part is merged into a new copy. */
bool write_back_destination(struct conversion *conversion, struct op *op)
{
    struct bufferizer *bufferizer = &conversion->bufferizer;
    struct value *destination = op_get_operand(op, op->def->buffer->subset_destination);
    if (!find_layout_copy(conversion, destination))
        return true;
    value_vec chain = collect_view_chain(conversion, destination);
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): `chain` holds at least `destination`
    struct value *view = VEC_POP(&chain);
    if (view->op && view->op->cause) /* a temporary, which only this tensor can observe */
        return true;
    bool is_ranked = !view->type->unranked;
    for (uint32_t i = 0; i < chain.count; i++)
        is_ranked &= !chain.items[i]->type->unranked;
    if (may_share_memory(op, view)) {
        if (!is_ranked)
            return op_error(
                conversion->job, op,
                "cannot write to '%s' concurrently through a reshape of an unranked tensor; expected "
                "ranked tensors between the buffer and the destination",
                type_to_text(conversion->job, view->type));
        write_back_elements(conversion, builder_create_after(conversion->job, op), destination);
        return true;
    }
    struct builder before = bufferizer->builder;
    bufferizer->builder = builder_create_after(conversion->job, op);
    const struct cause *cause = bufferizer_create_cause(bufferizer, CAUSE_LAYOUT, op);
    /* The destination covers all of each buffer before this index. */
    uint32_t covered_count = 1;
    while (covered_count < chain.count && !op_is(chain.items[covered_count - 1]->op, &memref_subview_op))
        covered_count++;
    VEC(struct layout_copy) copies = {};
    bool is_covered = false;
    for (struct value *old = view; chain.count;) {
        const struct value *previous = old;
        old = VEC_POP(&chain);
        if (op_find_first_memref_operand(old->op) != previous) {
            is_covered = chain.count < covered_count;
            struct value *copy = is_covered ? old : buffer_duplicate(bufferizer, view, old->type, cause);
            VEC_PUSH(&conversion->job->scratch, &copies, (struct layout_copy){view, copy});
            view = copy;
        } else if (is_covered) {
            view = old;
        } else {
            struct op *clone = build_clone(&bufferizer->builder, old->op, nullptr);
            operand_set(&clone->operands[0], view);
            view = clone->results[old->index];
        }
    }
    if (view != destination)
        buffer_copy(bufferizer, destination, view, cause);
    while (copies.count) {
        struct layout_copy entry = VEC_POP(&copies);
        buffer_copy(bufferizer, entry.copy, entry.original, cause);
    }
    bufferizer->builder = before;
    return true;
}
