/* The names of values and blocks. A region sees the values of those around it, and only its own blocks. Both
 * may be used before they are defined. */
#include "core/text/parser.h"
#include "core/text/text.h"

#include <assert.h>

/* One use of a value that is not defined yet. */
struct forward_use {
    struct value placeholder;
    struct value_ref ref;
    struct forward_use *next; /* of the same name */
    bool resolved;
};

/* Most names fit in `prefix_bytes`, so comparing them needs no loop and no access to the value. */
struct name_key {
    uint64_t prefix_bytes; /* the first bytes after the % */
    uint32_t hash;
};

/* The last two bytes are added to the hash as a decimal number. Generated names are consecutive, so their
 * buckets are adjacent, which keeps accesses to a large table sequential. */
static inline struct name_key make_name_key(const struct op_parser *parser, struct str name)
{
    const char *text = name.data + 1, *end = name.data + name.length;
    size_t length = name.length - 1;
    uint64_t prefix_bytes = 0, prefix_hash;
    if (parser->end - text >= (ptrdiff_t)sizeof prefix_bytes)
        memcpy(&prefix_bytes, text, sizeof prefix_bytes);
    else
        memcpy(&prefix_bytes, text, length);
    if (length <= sizeof prefix_bytes) {
        prefix_bytes <<= 8 * (sizeof prefix_bytes - length);
        prefix_hash = hash_word(0, prefix_bytes << 16);
    } else {
        prefix_hash = hash_bytes(0, text, length - 2);
    }
    return (struct name_key){prefix_bytes, (uint32_t)prefix_hash + 10 * (uint8_t)end[-2] + (uint8_t)end[-1]};
}

static inline const struct binding *find_binding(struct op_parser *parser, struct str name,
                                                 struct name_key key)
{
    const struct value_scope *scope = &parser->values;
    for (uint32_t at = scope->bucket_count ? scope->buckets[key.hash & (scope->bucket_count - 1)] : 0; at;) {
        const struct binding *binding = &scope->bindings.items[at - 1];
        if (binding->hash == key.hash && binding->prefix_bytes == key.prefix_bytes &&
            binding->length == name.length &&
            (name.length <= 1 + sizeof key.prefix_bytes ||
             bytes_equal(binding->value->name, name.data, name.length)))
            return binding;
        at = binding->next;
    }
    return nullptr;
}

static void link_binding(struct value_scope *scope, uint32_t index)
{
    struct binding *binding = &scope->bindings.items[index];
    uint32_t *bucket = &scope->buckets[binding->hash & (scope->bucket_count - 1)];
    binding->next = *bucket;
    *bucket = index + 1;
}

/* The first capacity is an estimate from the size of the text, which spares a medium model any rehashing. */
static void grow_scope(struct job *job, struct value_scope *scope)
{
    constexpr size_t TEXT_BYTES_PER_BUCKET = 96;
    constexpr uint32_t MIN_BUCKET_COUNT = 256;
    constexpr uint32_t MAX_FIRST_BUCKET_COUNT = 16384;
    uint32_t count = scope->bucket_count ? 4 * scope->bucket_count : MIN_BUCKET_COUNT;
    while (count < MAX_FIRST_BUCKET_COUNT && count * TEXT_BYTES_PER_BUCKET < job->source.text.length)
        count *= 2;
    VEC_RESERVE(&job->lists, &scope->bindings, count / 2);
    scope->bucket_count = count;
    scope->buckets = ARENA_ARRAY(&job->lists, uint32_t, count);
    for (uint32_t i = 0; i < scope->bindings.count; i++)
        link_binding(scope, i);
}

static void add_binding(struct job *job, struct value_scope *scope, struct binding binding)
{
    if (scope->bindings.count >= scope->bucket_count / 2)
        grow_scope(job, scope);
    VEC_PUSH(&job->lists, &scope->bindings, binding);
    link_binding(scope, scope->bindings.count - 1);
}

[[noreturn]] static void reject_type(struct op_parser *parser, struct value_ref ref, const struct type *type,
                                     const struct value *value)
{
    struct job *job = parser->job;
    diag_error(job, location_from_position(ref.position), "syntax",
               "use of value '%.*s' expects type '%s', but it has type '%s'", STR_ARG(value_get_name(value)),
               type_to_text(job, type), type_to_text(job, value->type));
    diag_note(job, location_from_position(value->position), "defined here");
    parser_fail(parser);
}

static inline struct value *binding_get_value(const struct binding *binding, uint32_t number)
{
    return number ? binding->value->op->results[binding->value->index + number] : binding->value;
}

static inline struct value *get_bound_value(struct op_parser *parser, const struct binding *binding,
                                            struct value_ref ref, const struct type *type)
{
    if (ref.number >= binding->count)
        parse_error(parser, ref.position, "expected a result number less than %u for '%.*s', found #%u",
                    binding->count, STR_ARG(ref.name), ref.number);
    struct value *value = binding_get_value(binding, ref.number);
    if (value->type != type)
        reject_type(parser, ref, type, value);
    return value;
}

static void resolve_forward_uses(struct op_parser *parser, struct str name)
{
    struct value_scope *scope = &parser->values;
    struct forward_use *use = str_map_get(&scope->forward_by_name, name);
    if (!use)
        return;
    *str_map_get_or_insert(&parser->job->lists, &scope->forward_by_name, name) = nullptr;
    for (; use; use = use->next) {
        value_replace_uses(&use->placeholder, get_bound_value(parser, &VEC_LAST(&scope->bindings), use->ref,
                                                              use->placeholder.type));
        assert(!use->resolved && scope->unresolved_count > 0);
        use->resolved = true;
        scope->unresolved_count--;
    }
}

void scope_define(struct op_parser *parser, struct value_ref name, struct value *const *values,
                  uint32_t count)
{
    assert(count > 0);
    struct job *job = parser->job;
    struct name_key key = make_name_key(parser, name.name);
    const struct binding *previous = find_binding(parser, name.name, key);
    if (previous) {
        diag_error(job, location_from_position(name.position), "syntax", "redefinition of SSA value '%.*s'",
                   STR_ARG(name.name));
        diag_note(job, location_from_position(previous->value->position), "previously defined here");
        parser_fail(parser);
    }
    for (uint32_t i = 0; i < count; i++) {
        struct str value_name =
            count == 1 ? name.name
                       : str_from_text(arena_printf(&job->arena, "%.*s#%u", STR_ARG(name.name), i));
        values[i]->name = value_name.data;
        values[i]->name_length = (uint32_t)value_name.length;
        values[i]->position = name.position;
    }
    add_binding(
        job, &parser->values,
        (struct binding){values[0], key.prefix_bytes, key.hash, (uint32_t)name.name.length, count, 0});
    if (parser->values.unresolved_count)
        resolve_forward_uses(parser, name.name);
}

struct value *scope_find(struct op_parser *parser, struct str name, uint32_t number)
{
    const struct binding *binding = find_binding(parser, name, make_name_key(parser, name));
    return binding && number < binding->count ? binding_get_value(binding, number) : nullptr;
}

struct value *scope_use(struct op_parser *parser, struct value_ref ref, const struct type *type)
{
    const struct binding *binding = find_binding(parser, ref.name, make_name_key(parser, ref.name));
    if (binding) {
        struct value *value = get_bound_value(parser, binding, ref, type);
        op_cache_record_use(parser->op_cache, ref, value);
        return value;
    }

    op_cache_cancel_recording(parser->op_cache);
    struct arena *arena = &parser->job->lists;
    struct value_scope *scope = &parser->values;
    struct forward_use *use = ARENA_NEW(arena, struct forward_use);
    void **first = str_map_get_or_insert(arena, &scope->forward_by_name, ref.name);
    *use = (struct forward_use){.placeholder.type = type, .ref = ref, .next = *first};
    *first = use;
    VEC_PUSH(arena, &scope->forward_uses, use);
    scope->unresolved_count++;
    return &use->placeholder;
}

void scope_check_all_defined(struct op_parser *parser)
{
    const struct forward_use *first = nullptr;
    for (uint32_t i = 0; i < parser->values.forward_uses.count; i++) {
        const struct forward_use *use = parser->values.forward_uses.items[i];
        if (!use->resolved && (!first || use->ref.position < first->ref.position))
            first = use;
    }
    if (first)
        parse_error(parser, first->ref.position, "use of undeclared SSA value name '%.*s'",
                    STR_ARG(first->ref.name));
}

void scope_enter(struct op_parser *parser, struct block_scope *scope)
{
    *scope = (struct block_scope){.outer = parser->blocks, .outer_bindings = parser->values.bindings.count};
    parser->blocks = scope;
}

void scope_leave(struct op_parser *parser)
{
    const struct block_scope *scope = parser->blocks;
    for (uint32_t i = 0; i < scope->referenced.count; i++)
        if (!scope->referenced.items[i].block->region)
            parse_error(parser, scope->referenced.items[i].block->position,
                        "reference to an undefined block '%.*s'", STR_ARG(scope->referenced.items[i].name));
    struct value_scope *values = &parser->values;
    while (values->bindings.count > scope->outer_bindings) {
        struct binding binding = VEC_POP(&values->bindings);
        uint32_t *bucket = &values->buckets[binding.hash & (values->bucket_count - 1)];
        assert(*bucket == values->bindings.count + 1);
        *bucket = binding.next;
    }
    parser->blocks = scope->outer;
}

struct value_ref parse_value_ref(struct op_parser *parser)
{
    if (*parser->cursor != '%')
        parse_error_expected(parser, "a value such as %0");
    struct value_ref ref = {.name = peek_prefixed_name(parser), .position = get_cursor_position(parser)};
    consume_token(parser, ref.name);
    if (parser->cursor[0] == '#' && char_is(parser->cursor[1], CHAR_DIGIT)) {
        parser->cursor++;
        int64_t number = parse_integer(parser);
        ref.number = number > UINT32_MAX ? UINT32_MAX : (uint32_t)number;
    }
    return ref;
}

static struct str parse_block_name(struct op_parser *parser)
{
    if (*parser->cursor != '^')
        parse_error_expected(parser, "a block name");
    struct str name = peek_prefixed_name(parser);
    consume_token(parser, name);
    return name;
}

struct block *parse_block_use(struct op_parser *parser)
{
    struct job *job = parser->job;
    struct block_scope *scope = parser->blocks;
    position at = get_cursor_position(parser);
    struct str name = parse_block_name(parser);
    if (str_equal(name, scope->entry_name))
        return scope->entry;
    void **slot = str_map_get_or_insert(&job->lists, &scope->labels, name);
    if (!*slot) {
        struct block *block = *slot = block_create(job);
        block->position = at;
        VEC_PUSH(&job->lists, &scope->referenced, (struct block_reference){block, name});
    }
    return *slot;
}

struct block *parse_block_label(struct op_parser *parser, struct block *entry)
{
    position at = get_cursor_position(parser);
    const char *name = parser->cursor;
    struct block *block = entry;
    if (entry) {
        parser->blocks->entry_name = parse_block_name(parser);
        parser->blocks->entry = entry;
    } else if ((block = parse_block_use(parser))->region) {
        parse_error(parser, at, "redefinition of block '%.*s'", (int)(parser->previous_end - name), name);
    }
    block->position = at;
    return block;
}
