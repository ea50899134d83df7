/* A whole file: alias definitions, the module, deferred locations and resources. */
#include "core/text/printer.h"
#include "core/text/resources.h"

#include <assert.h>

static void clear_text_cache(struct op_printer *printer)
{
    memset(&printer->cached_types, 0, sizeof printer->cached_types);
    memset(&printer->cached_attrs, 0, sizeof printer->cached_attrs);
    memset(&printer->cached_ops, 0, sizeof printer->cached_ops);
    memset(&printer->cached_regions, 0, sizeof printer->cached_regions);
}

static void print_alias_definitions(struct op_printer *printer, bool deferred)
{
    const struct aliases *aliases = printer->aliases;
    for (uint32_t i = 0; i < aliases->list.count; i++) {
        const struct alias *alias = &aliases->list.items[i];
        if (alias_is_deferred(aliases, alias) != deferred)
            continue;
        alias_print(alias, printer->out);
        PUT_LITERAL(printer, " = ");
        if (alias->prefix == ALIAS_TUPLE)
            print_type_body(printer, alias->item);
        else
            print_attr_body(printer, alias->item);
        put_char(printer, '\n');
    }
}

/* Rotates the output so that the bytes from offset `middle` on precede those from `start` to `middle`. */
static void move_to_front(struct op_printer *printer, size_t start, size_t middle)
{
    assert(start <= middle && middle <= printer->out->length);
    struct buffer *out = printer->out;
    size_t length = out->length - middle;
    if (!length)
        return;
    const char *moved = arena_copy(printer->table_arena, out->data + middle, length);
    memmove(out->data + start + length, out->data + start, middle - start);
    memcpy(out->data + start, moved, length);
    for (uint32_t i = 0; i < printer->op_starts.count; i++)
        printer->op_starts.items[i].offset += length;
    clear_text_cache(printer);
}

static void print_aliases_and_module(struct op_printer *printer, const struct op *module)
{
    size_t start = printer->out->length;
    printer->collects_aliases = true;
    print_op(printer, module);
    printer->collects_aliases = false;
    if (aliases_finalize(printer->aliases)) {
        size_t middle = printer->out->length;
        print_alias_definitions(printer, false);
        move_to_front(printer, start, middle);
    } else {
        printer->out->length = start;
        printer->op_starts.count = 0;
        printer->aliases->distinct_numbers = (struct map){};
        clear_text_cache(printer);
        print_alias_definitions(printer, false);
        print_op(printer, module);
    }
    put_char(printer, '\n');
    print_alias_definitions(printer, true);
}

/* ---- Resources */

/* The blobs that the module uses, in the order of their first use, and then the entries of others. */
static resource_vec select_resources(struct op_printer *printer)
{
    resource_vec all = resources_list(printer->job), printed = {};
    struct str_map blobs = {};
    for (uint32_t i = 0; i < all.count; i++)
        if (resource_is_blob(&all.items[i]))
            *str_map_get_or_insert(printer->table_arena, &blobs, all.items[i].key) = &all.items[i];
    const attr_vec *used = &printer->resources;
    for (uint32_t i = 0; i < used->count; i++) {
        void **blob = str_map_get_or_insert(printer->table_arena, &blobs, used->items[i]->text);
        if (*blob)
            VEC_PUSH(printer->table_arena, &printed, *(const struct resource *)*blob);
        *blob = nullptr;
    }
    for (int external = 0; external < 2; external++)
        for (uint32_t i = 0; i < all.count; i++)
            if (all.items[i].external == external && !resource_is_blob(&all.items[i]))
                VEC_PUSH(printer->table_arena, &printed, all.items[i]);
    return printed;
}

static void print_resource(struct op_printer *printer, const struct resource *entry,
                           const struct resource *previous)
{
    bool new_section = !previous || previous->external != entry->external;
    bool new_owner = new_section || !str_equal(previous->owner, entry->owner);
    if (previous)
        print_text(printer, new_section ? "\n    }\n  }," : new_owner ? "\n    }," : ",");
    if (new_section)
        print_text(printer, entry->external ? "\n  external_resources: {" : "\n  dialect_resources: {");
    if (new_owner)
        buffer_printf(printer->out, "\n    %.*s: {", STR_ARG(entry->owner));
    PUT_LITERAL(printer, "\n      ");
    put_keyword_or_string(printer->out, entry->key);
    PUT_LITERAL(printer, ": ");
    resource_print_value(entry, printer->out);
}

static void drop_long_resources(resource_vec *entries, uint64_t length_limit)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < entries->count; i++)
        if (resource_get_text_length(&entries->items[i]) < length_limit)
            entries->items[kept++] = entries->items[i];
    entries->count = kept;
}

static void print_resources(struct op_printer *printer)
{
    resource_vec printed = select_resources(printer);
    if (printer->elision.resource_bytes)
        drop_long_resources(&printed, printer->elision.resource_bytes);
    if (!printed.count)
        return;
    PUT_LITERAL(printer, "\n{-#");
    for (uint32_t i = 0; i < printed.count; i++)
        print_resource(printer, &printed.items[i], i ? &printed.items[i - 1] : nullptr);
    PUT_LITERAL(printer, "\n    }\n  }\n#-}\n");
}

/* ---- The file */

static void list_line_positions(const struct op_printer *printer, size_t start, index_vec *positions)
{
    const char *text = printer->out->data, *end = text + printer->out->length;
    uint32_t next = 0;
    for (const char *line = text + start; line != end;) {
        line = (const char *)memchr(line, '\n', (size_t)(end - line)) + 1;
        position location = 0;
        for (; next < printer->op_starts.count && text + printer->op_starts.items[next].offset < line; next++)
            location = location ? location : printer->op_starts.items[next].position;
        VEC_PUSH(&printer->job->arena, positions, location);
    }
}

void text_print_module(struct job *job, struct op *module, const struct print_options *options,
                       struct buffer *out)
{
    struct arena_mark mark = arena_get_mark(&job->scratch);
    /* Scratch memory is released between ops, so the tables that grow during printing use the job's arena. */
    struct aliases aliases = {.job = job, .arena = &job->arena};
    struct op_printer printer = {
        .job = job,
        .out = out,
        .aliases = &aliases,
        .names = assign_value_names(job, module, options->generic,
                                    !options->debug_info && !options->line_positions),
        .generic = options->generic,
        .debug_info = options->debug_info,
        .local_scope = options->local_scope,
        .elision = options->elision,
        .tracks_ops = options->line_positions != nullptr,
        .caches_text = true,
        .default_dialect = "builtin",
        .table_arena = &job->arena,
    };
    size_t start = out->length;
    /* The output is the input with longer types. A reallocation would keep two copies of it resident. */
    constexpr size_t ADDED_BYTES_PER_OP = 48;
    buffer_reserve(out, job->source.text.length + job->source.text.length / 8 +
                            ADDED_BYTES_PER_OP * job->op_count);
    if (options->local_scope) {
        print_op(&printer, module);
    } else {
        print_aliases_and_module(&printer, module);
        print_resources(&printer);
    }
    put_char(&printer, '\n');
    if (options->line_positions)
        list_line_positions(&printer, start, options->line_positions);
    assert(printer.indent == 0);
    arena_release(&job->scratch, mark);
}
