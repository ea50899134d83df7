/* Selects statements from the tables. */
#include "tests/fuzz/differential/statements.h"

constexpr uint32_t MAX_STATEMENT_DEPTH = 3;

static const struct statement *const tables[] = {tensor_statements,   linalg_statements,
                                                 memory_statements,   control_statements,
                                                 legality_statements, lifetime_statements};
/* The statements from this table on are large, so they do not nest deeply. */
constexpr size_t FIRST_COMPOUND_TABLE = 3;
constexpr size_t BITS_PER_TABLE = 64 / COUNT_OF(tables);

/* The entries of a long table share bits. */
static uint64_t get_statement_bit(size_t table, size_t index)
{
    return UINT64_C(1) << (table * BITS_PER_TABLE + index % BITS_PER_TABLE);
}

uint64_t draw_disabled_statements(uint64_t *random)
{
    uint64_t mask = 0;
    for (size_t table = 0; table < COUNT_OF(tables); table++) {
        static const uint32_t percentages[] = {0, 40, 70, 70, 100};
        uint32_t percent = percentages[choose_index(random, COUNT_OF(percentages))];
        for (size_t index = 0; index < BITS_PER_TABLE; index++)
            if (choose_index(random, 100) < percent)
                mask |= get_statement_bit(table, index);
    }
    return mask;
}

/* Weighted reservoir sampling. The first statement of the first table is the fallback. */
static const struct statement *choose_statement(struct emitter *e, bool needs_update)
{
    const struct statement *selected = tables[0];
    uint32_t total_weight = 0;
    for (size_t table = 0; table < COUNT_OF(tables) && e->depth <= MAX_STATEMENT_DEPTH; table++) {
        for (size_t index = 0; tables[table][index].weight; index++) {
            const struct statement *statement = &tables[table][index];
            if ((e->mutator->disabled_statements & get_statement_bit(table, index)) ||
                (needs_update && !statement->emit_update) || (table >= FIRST_COMPOUND_TABLE && e->depth >= 2))
                continue;
            total_weight += statement->weight;
            if (draw_index(e, total_weight) < statement->weight)
                selected = statement;
        }
    }
    return selected;
}

void emit_statements(struct emitter *e, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const struct statement *statement = choose_statement(e, false);
        if (statement->emit)
            statement->emit(e);
        else if (statement->emit_use)
            statement->emit_use(e, choose_tensor(e));
        else
            statement->emit_update(e, choose_tensor(e));
    }
}

struct value *emit_update(struct emitter *e, struct value *tensor)
{
    return choose_statement(e, true)->emit_update(e, tensor);
}
