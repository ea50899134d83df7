#include "core/ir/symbol_uses.h"

#include <ctype.h>

struct symbol_use_search {
    struct job *job;
    const struct op *user;
    symbol_use_visitor *visit;
    void *data;
    bool skips_callees;
    struct map visited_attrs; /* by attribute id: aliases can make a tree exponentially large */
};

constexpr uint32_t MAX_UNCACHED_DEPTH = 4;

/* An op's own attributes are resolved outside it, even if it is a symbol table. */
static const struct op *get_lookup_scope(const struct symbol_use_search *search)
{
    const struct op *parent = op_get_parent(search->user);
    return parent ? parent : search->user;
}

static void report_symbol_use(struct symbol_use_search *search, struct op *symbol)
{
    if (symbol)
        search->visit(search->data, symbol);
}

static void search_text(struct symbol_use_search *search, struct str text)
{
    const char *end = text.data + text.length;
    for (const char *cursor = text.data; (cursor = memchr(cursor, '@', (size_t)(end - cursor)));) {
        bool quoted = ++cursor < end && *cursor == '"';
        const char *start = cursor += quoted;
        while (cursor < end &&
               (quoted ? *cursor != '"' : isalnum((unsigned char)*cursor) || strchr("_$.", *cursor)))
            cursor++;
        report_symbol_use(search, symbol_lookup(search->job, get_lookup_scope(search),
                                                (struct str){start, (size_t)(cursor - start)}));
    }
}

static void search_attr(struct symbol_use_search *search, const struct attr *attr)
{
    if (attr->kind == ATTR_SYMBOL)
        report_symbol_use(search, symbol_resolve_root(search->job, get_lookup_scope(search), attr));
    else if (attr->kind == ATTR_OPAQUE)
        search_text(search, attr->text);
    if (attr->kind != ATTR_ARRAY && attr->kind != ATTR_DICTIONARY)
        return;
    if (attr->depth > MAX_UNCACHED_DEPTH) {
        if (map_get(&search->visited_attrs, attr->id) == search->user)
            return;
        map_put(&search->job->scratch, &search->visited_attrs, attr->id, search->user);
    }
    for (uint32_t i = 0; i < attr->count; i++) {
        job_poll(search->job);
        search_attr(search, attr->kind == ATTR_ARRAY ? attr->items[i] : attr->entries[i].value);
    }
}

static void search_ops(struct symbol_use_search search, const struct op *root)
{
    for (search.user = root; search.user; search.user = op_walk_next(search.user, root)) {
        bool skips_callee = search.skips_callees && op_has_trait(search.user, OP_CALL);
        for (uint32_t i = 0; i < search.user->attr_count; i++)
            if (!skips_callee || !str_equal_text(search.user->attrs[i].name, "callee"))
                search_attr(&search, search.user->attrs[i].value);
        if (search.user->has_properties)
            search_attr(&search, op_get_properties(search.user));
    }
}

void visit_symbol_uses(struct job *job, const struct op *root, symbol_use_visitor *visit, void *data)
{
    search_ops((struct symbol_use_search){.job = job, .visit = visit, .data = data}, root);
}

static void mark_symbol(void *marks, struct op *symbol)
{
    ((bool *)marks)[symbol->id] = true;
}

const bool *find_symbols_with_non_call_uses(struct job *job, const struct op *root)
{
    bool *marks = ARENA_ARRAY(&job->scratch, bool, job->op_count);
    search_ops(
        (struct symbol_use_search){.job = job, .visit = mark_symbol, .data = marks, .skips_callees = true},
        root);
    return marks;
}
