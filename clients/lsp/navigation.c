/* Definition, references and the outline. */
#include "clients/lsp/handlers.h"

#include "proto/json_writer.h"

static bool find_references(struct query *query, struct references *found)
{
    const struct name *name = nullptr;
    if (!query_read_name(query, &name))
        return false;
    *found = name ? names_resolve(&query->job.arena, snapshot_get_names(query->snapshot), name)
                  : (struct references){};
    return true;
}

bool handle_definition(struct query *query)
{
    struct references found;
    if (!find_references(query, &found))
        return false;
    if (found.definition)
        snapshot_put_location(query->snapshot, &query->job.output, nullptr, found.definition->range);
    else
        put_null(&query->job.output, nullptr);
    return true;
}

bool handle_references(struct query *query)
{
    struct buffer *out = &query->job.output;
    struct references found;
    if (!find_references(query, &found))
        return false;
    const json_t *context = json_object_get(query->params, "context");
    open_array(out, nullptr);
    if (found.definition && json_is_true(json_object_get(context, "includeDeclaration")))
        snapshot_put_location(query->snapshot, out, nullptr, found.definition->range);
    for (uint32_t i = 0; i < found.uses.count; i++)
        snapshot_put_location(query->snapshot, out, nullptr, found.uses.items[i]->range);
    close_array(out);
    return true;
}

/* LSP's SymbolKind. */
enum symbol_kind {
    KIND_MODULE = 2,
    KIND_NAMESPACE = 3,
    KIND_FUNCTION = 12,
    KIND_VARIABLE = 13,
    KIND_CONSTANT = 14
};

/* Editors' JSON parsers limit nesting, so deeper symbols are listed at this depth. */
constexpr int OUTLINE_DEPTH_MAX = 24;

static enum symbol_kind get_symbol_kind(const struct name *name, struct str op)
{
    if (name->kind == TOKEN_BLOCK)
        return KIND_NAMESPACE;
    if (name->kind == TOKEN_ALIAS)
        return KIND_CONSTANT;
    if (name->kind == TOKEN_SYMBOL && memmem(op.data, op.length, "func", strlen("func")))
        return KIND_FUNCTION;
    if (name->kind == TOKEN_SYMBOL && memmem(op.data, op.length, "module", strlen("module")))
        return KIND_MODULE;
    return KIND_VARIABLE;
}

/* Opens a DocumentSymbol, or a SymbolInformation for a client that takes only a flat list. */
static void open_entry(struct query *query, const struct name *name)
{
    const struct snapshot *snapshot = query->snapshot;
    struct buffer *out = &query->job.output;
    bool has_op = name->role == NAME_DEFINITION && (name->kind == TOKEN_VALUE || name->kind == TOKEN_SYMBOL);
    struct str op =
        has_op ? snapshot_get_text(snapshot, token_find_from(snapshot, name->op).range) : str_from_text("");
    open_object(out, nullptr);
    put_str(out, "name", snapshot_get_text(snapshot, name->range));
    put_number(out, "kind", get_symbol_kind(name, op));
    if (!query->session->supports_symbol_hierarchy) {
        snapshot_put_location(snapshot, out, "location", name->extent);
        return;
    }
    if (has_op)
        put_str(out, "detail", op);
    snapshot_put_range(snapshot, out, "range", name->extent);
    snapshot_put_range(snapshot, out, "selectionRange", name->range);
}

static void close_parent(struct buffer *out)
{
    close_array(out);
    close_object(out);
}

bool handle_document_symbols(struct query *query)
{
    const struct names *names = snapshot_get_names(query->snapshot);
    struct buffer *out = &query->job.output;
    uint32_t parent_ends[OUTLINE_DEPTH_MAX], depth = 0;
    open_array(out, nullptr);
    for (uint32_t i = 0; i < names->list.count; i++) {
        const struct name *name = &names->list.items[i];
        if (!name_defines(name))
            continue;
        for (; depth && name->range.start >= parent_ends[depth - 1]; depth--)
            close_parent(out);
        open_entry(query, name);
        if (query->session->supports_symbol_hierarchy && depth < OUTLINE_DEPTH_MAX &&
            name->extent.end > name->range.end) {
            parent_ends[depth++] = name->extent.end;
            open_array(out, "children");
        } else {
            close_object(out);
        }
    }
    for (; depth; depth--)
        close_parent(out);
    close_array(out);
    return true;
}
