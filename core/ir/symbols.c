#include "core/ir/symbols.h"

#include "core/ir/cfg.h"

struct symbol_table {
    struct str_map symbols;
    uint32_t next_suffix; /* one counter for all names, as in MLIR */
};

static struct str get_string_attr(const struct op *op, const char *name)
{
    const struct attr *attr = op_get_attr(op, name);
    if (!attr && op->has_properties && op_get_properties(op)->kind == ATTR_DICTIONARY)
        attr = dictionary_get(op_get_properties(op), name);
    return attr && attr->kind == ATTR_STRING ? attr->text : str_from_text("");
}

struct str symbol_get_name(const struct op *op)
{
    return get_string_attr(op, "sym_name");
}

bool symbol_is_public(const struct op *op)
{
    struct str visibility = get_string_attr(op, "sym_visibility");
    return !visibility.length || str_equal_text(visibility, "public");
}

/* An op of another dialect with one region may be a symbol table, as gpu.module is. */
static bool may_be_symbol_table(const struct op *op)
{
    return op_has_trait(op, OP_SYMBOL_TABLE) || (op_has_trait(op, OP_UNREGISTERED) && op->region_count == 1);
}

static struct symbol_table *get_symbol_table(struct job *job, const struct op *op)
{
    struct symbol_table *table = map_get(&job->symbol_tables, op->id);
    if (table)
        return table;
    table = ARENA_NEW(&job->arena, struct symbol_table);
    FOR_EACH_BLOCK (block, op->regions) {
        FOR_EACH_OP (symbol, block) {
            struct str name = symbol_get_name(symbol);
            void **slot = name.length ? str_map_get_or_insert(&job->arena, &table->symbols, name) : nullptr;
            if (slot && !*slot)
                *slot = symbol;
        }
    }
    map_put(&job->arena, &job->symbol_tables, op->id, table);
    return table;
}

static struct op *find_in_table(struct job *job, const struct op *table, struct str name)
{
    struct op *symbol = str_map_get(&get_symbol_table(job, table)->symbols, name);
    return symbol && !symbol->erased ? symbol : nullptr;
}

struct op *symbol_lookup(struct job *job, const struct op *from, struct str name)
{
    for (; from; from = op_get_parent(from)) {
        struct op *symbol = may_be_symbol_table(from) ? find_in_table(job, from, name) : nullptr;
        if (symbol || op_has_trait(from, OP_SYMBOL_TABLE))
            return symbol;
    }
    return nullptr;
}

const struct op *symbol_get_nearest_table(const struct op *from)
{
    while (from && !may_be_symbol_table(from))
        from = op_get_parent(from);
    return from;
}

/* Passes resolve each call repeatedly, so the job caches the last resolution of each reference. */
struct op *symbol_resolve_root(struct job *job, const struct op *from, const struct attr *reference)
{
    from = symbol_get_nearest_table(from);
    struct op **cached = &TABLE_AT(&job->arena, &job->resolved_symbols, reference->id);
    if (!*cached || op_get_parent(*cached) != from || !from)
        *cached = symbol_lookup(job, from, reference->text);
    return *cached;
}

struct op *symbol_resolve(struct job *job, const struct op *from, const struct attr *reference)
{
    struct op *symbol = symbol_resolve_root(job, from, reference);
    for (uint32_t i = 0; symbol && i < reference->count; i++)
        symbol =
            may_be_symbol_table(symbol) ? find_in_table(job, symbol, reference->items[i]->text) : nullptr;
    return symbol;
}

void prefetch_symbols(const struct job *job, const struct attr *near, const struct attr *far)
{
    prefetch_lines(far, 0, 2);
    if (near && near->id < job->resolved_symbols.capacity)
        prefetch_lines(job->resolved_symbols.items[near->id], 0, 2);
}

void symbol_declare(struct job *job, struct op *symbol)
{
    const struct op *owner = op_get_parent(symbol);
    struct symbol_table *table = get_symbol_table(job, owner);
    struct str base_name = symbol_get_name(symbol), name = base_name;
    /* If the table was built by this call, `symbol` may shadow an existing symbol later in the block. */
    if (find_in_table(job, owner, name) == symbol)
        for (struct op *later = symbol->next; later; later = later->next)
            if (str_equal(symbol_get_name(later), name))
                *str_map_get_or_insert(&job->arena, &table->symbols, name) = later;
    for (const struct op *taken; (taken = find_in_table(job, owner, name)) && taken != symbol;)
        name = str_from_text(arena_printf(&job->arena, "%.*s_%u", STR_ARG(base_name), table->next_suffix++));
    if (name.data != base_name.data)
        op_set_attr(job, symbol, "sym_name", attr_get_string(job, name));
    *str_map_get_or_insert(&job->arena, &table->symbols, name) = symbol;
}

const struct type *function_get_type(const struct op *function)
{
    return op_get_attr(function, "function_type")->type;
}

void function_set_type(struct job *job, struct op *function, const struct type *type)
{
    op_set_attr(job, function, "function_type", attr_get_type_attr(job, type));
}

struct op *function_resolve(struct job *job, const struct op *from, const struct attr *reference)
{
    struct op *target =
        reference && reference->kind == ATTR_SYMBOL ? symbol_resolve(job, from, reference) : nullptr;
    return target && op_has_trait(target, OP_FUNCTION) ? target : nullptr;
}

struct op *call_get_callee(struct job *job, const struct op *call)
{
    return function_resolve(job, call, op_get_attr(call, "callee"));
}

const struct attr *function_get_argument_attr(const struct op *function, uint32_t index, const char *name)
{
    const struct attr *list = op_get_attr(function, "arg_attrs");
    return list && index < list->count ? dictionary_get(list->items[index], name) : nullptr;
}

op_vec function_get_returns(struct job *job, const struct op *function)
{
    op_vec returns = {};
    struct region *body = function->regions;
    block_vec exits = body->first == body->last ? (block_vec){&body->first, body->first != nullptr, 1}
                                                : region_get_cfg(job, body)->exits;
    for (uint32_t i = 0; i < exits.count; i++)
        if (exits.items[i]->last && op_has_trait(exits.items[i]->last, OP_RETURN))
            VEC_PUSH(&job->scratch, &returns, exits.items[i]->last);
    return returns;
}
