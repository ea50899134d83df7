/* Blocks, block arguments and regions. */
#include "core/ir/ir.h"

struct block *block_create(struct job *job)
{
    struct block *block = ARENA_NEW(&job->arena, struct block);
    block->id = job->block_count++;
    block->ordered = true;
    return block;
}

static void block_detach(struct block *block)
{
    struct region *region = block->region;
    if (!region)
        return;
    *(block->previous ? &block->previous->next : &region->first) = block->next;
    *(block->next ? &block->next->previous : &region->last) = block->previous;
    region->cfg = nullptr;
    block->region = nullptr;
    block->previous = block->next = nullptr;
}

void block_insert(struct block *block, struct region *region, struct block *before)
{
    assert(!before || before->region == region);
    if (before == block)
        return;
    block_detach(block);
    region->cfg = nullptr;
    block->region = region;
    block->next = before;
    block->previous = before ? before->previous : region->last;
    *(block->previous ? &block->previous->next : &region->first) = block;
    *(before ? &before->previous : &region->last) = block;
}

struct block *region_add_block(struct job *job, struct region *region)
{
    struct block *block = block_create(job);
    block_insert(block, region, nullptr);
    return block;
}

void block_erase(struct block *block)
{
    while (block->last)
        op_erase(block->last);
    block_detach(block);
}

struct value *block_add_argument(struct job *job, struct block *block, const struct type *type)
{
    if (block->argument_count == block->argument_capacity)
        block->arguments =
            vec_grow(&job->arena, block->arguments, &block->argument_capacity, 1, sizeof *block->arguments);
    struct block_argument *argument = arena_allocate_uninitialized(&job->arena, sizeof *argument);
    *argument = (struct block_argument){
        .value = {.type = type, .block = block, .id = job->value_count++, .index = block->argument_count}};
    return block->arguments[block->argument_count++] = &argument->value;
}

static uint32_t drop_values(struct value **values, uint32_t count, const bool *dropped)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        assert(values[i]->index == i);
        if (dropped[i])
            continue;
        values[i]->index = kept;
        values[kept++] = values[i];
    }
    return kept;
}

void block_erase_arguments(struct block *block, const bool *dropped)
{
    block->argument_count = drop_values(block->arguments, block->argument_count, dropped);
}

void op_erase_results(struct op *op, const bool *dropped)
{
    op->result_count = drop_values(op->results, op->result_count, dropped);
}

void block_move_ops(struct block *from, struct block *block, struct op *before)
{
    assert(from != block);
    while (from->first)
        op_insert(from->first, block, before);
}

void region_move_blocks(struct region *from, struct region *region)
{
    assert(from != region);
    while (from->first)
        block_insert(from->first, region, nullptr);
}
