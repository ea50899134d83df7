/* Builds the name index of a document. Each rule is a convention of MLIR's syntax that all dialects
 * follow. After unbalanced brackets, the scan resynchronizes at the start of the next op or function. */
#include "clients/lsp/names.h"

#include <stdlib.h>

enum bracket { PARENTHESIS, PARAMETER_LIST, SQUARE_BRACKET, DICTIONARY };

/* Names are referenced by their index plus 1, so that 0 means none. */
struct open_region {
    uint32_t scope;
    uint32_t outer_brackets;
    uint32_t function_depth; /* the count of regions around the enclosing function; 0 if none */
    uint32_t block;
    uint32_t op;
    uint32_t defined; /* the op's last result or its symbol */
};

struct scanner {
    const struct snapshot *snapshot;
    struct arena *arena;
    struct names *names;
    struct token previous, current;
    VEC(struct open_region) regions;
    VEC(uint8_t) brackets;
    index_vec arguments; /* scanned before the region that they belong to */

    uint32_t list_end; /* of the comma-separated values that have `list_role` */
    enum name_role list_role;
    uint32_t first_result; /* of the op whose name is still to come */
    bool expects_symbol, is_in_label;
};

static struct open_region *get_current_region(struct scanner *scanner)
{
    return &VEC_LAST(&scanner->regions);
}

static bool is_in_brackets(struct scanner *scanner)
{
    return scanner->brackets.count > get_current_region(scanner)->outer_brackets;
}

static bool is_directly_in(struct scanner *scanner, enum bracket bracket)
{
    return is_in_brackets(scanner) && VEC_LAST(&scanner->brackets) == bracket;
}

static struct token get_next_token(const struct scanner *scanner, struct token token)
{
    return token_get_next(scanner->snapshot, token);
}

static bool is_one_of(const struct scanner *scanner, struct token word, const char *const *choices)
{
    while (*choices && !token_is(scanner->snapshot, word, *choices))
        choices++;
    return *choices;
}

#define IS_ONE_OF(scanner, word, ...) is_one_of(scanner, word, (const char *const[]){__VA_ARGS__, nullptr})

static struct name *add_name(struct scanner *scanner, char kind, enum name_role role)
{
    struct source_range source_range = scanner->current.range;
    struct str key = snapshot_get_text(scanner->snapshot, source_range);
    if (kind == TOKEN_SYMBOL) {
        size_t opening = (key.data[0] == '@') + (key.data[key.data[0] == '@'] == '"');
        size_t closing = key.length > opening && key.data[key.length - 1] == '"';
        key = (struct str){key.data + opening, key.length - opening - closing};
    }
    const char *number = kind == TOKEN_VALUE ? memchr(key.data, '#', key.length) : nullptr;
    if (number)
        key.length = number - key.data;
    struct name name = {
        key, source_range, source_range, get_current_region(scanner)->scope, get_current_region(scanner)->op,
        1,   kind,         role};
    VEC_PUSH(scanner->arena, &scanner->names->list, name);
    return &VEC_LAST(&scanner->names->list);
}

/* ---- Ops and regions */

static void end_extent(struct scanner *scanner, uint32_t *name)
{
    if (*name)
        scanner->names->list.items[*name - 1].extent.end = scanner->previous.range.end;
    *name = 0;
}

static void end_op(struct scanner *scanner)
{
    end_extent(scanner, &get_current_region(scanner)->defined);
    scanner->brackets.count = get_current_region(scanner)->outer_brackets;
    scanner->arguments.count = scanner->first_result = 0;
    scanner->expects_symbol = scanner->is_in_label = false;
}

/* Whether the name of the op at offset `op` is `word`, ignoring its dialect. */
static bool op_has_name(struct scanner *scanner, uint32_t op, const char *word)
{
    struct str name = snapshot_get_text(scanner->snapshot, token_find_from(scanner->snapshot, op).range);
    const char *dot = memrchr(name.data, '.', name.length);
    return str_equal_text(dot ? (struct str){dot + 1, name.data + name.length - dot - 1} : name, word);
}

static void push_region(struct scanner *scanner, struct scope scope, uint32_t function_depth)
{
    struct open_region opened = {.scope = scanner->names->scopes.count,
                                 .outer_brackets = scanner->brackets.count,
                                 .function_depth = function_depth,
                                 .op = scanner->current.range.start};
    VEC_PUSH(scanner->arena, &scanner->names->scopes, scope);
    VEC_PUSH(scanner->arena, &scanner->regions, opened);
}

static void open_region(struct scanner *scanner)
{
    struct open_region outer = *get_current_region(scanner);
    uint32_t function_depth = op_has_name(scanner, outer.op, "func")     ? scanner->regions.count
                              : op_has_name(scanner, outer.op, "module") ? 0
                                                                         : outer.function_depth;
    push_region(scanner, (struct scope){outer.scope, outer.defined}, function_depth);
    for (uint32_t i = 0; i < scanner->arguments.count; i++)
        scanner->names->list.items[scanner->arguments.items[i]].scope = get_current_region(scanner)->scope;
    end_op(scanner);
}

static void close_regions(struct scanner *scanner, uint32_t remaining)
{
    for (; scanner->regions.count > remaining; scanner->regions.count--) {
        end_op(scanner);
        end_extent(scanner, &get_current_region(scanner)->block);
    }
}

static bool starts_op(struct scanner *scanner)
{
    struct token word = scanner->current;
    if (scanner->first_result)
        return true;
    if (is_in_brackets(scanner) && (!word.starts_line || is_directly_in(scanner, DICTIONARY)))
        return false;
    if (word.kind == TOKEN_STRING)
        return get_next_token(scanner, word).kind == '(';
    struct str text = snapshot_get_text(scanner->snapshot, word.range);
    return memchr(text.data, '.', text.length) || IS_ONE_OF(scanner, word, "module", "return", "call");
}

static void begin_op(struct scanner *scanner)
{
    uint32_t op = scanner->current.range.start;
    bool is_function = op_has_name(scanner, op, "func");
    if (is_function && get_current_region(scanner)->function_depth)
        close_regions(scanner, get_current_region(scanner)->function_depth);
    if (!scanner->first_result)
        end_op(scanner);
    for (uint32_t i = scanner->first_result; i && i <= scanner->names->list.count; i++)
        scanner->names->list.items[i - 1].op = op;
    scanner->first_result = 0;
    get_current_region(scanner)->op = op;
    scanner->expects_symbol =
        is_function || op_has_name(scanner, op, "global") || op_has_name(scanner, op, "module");
}

/* ---- Names */

static void define_symbol(struct scanner *scanner)
{
    struct name *name = add_name(scanner, TOKEN_SYMBOL, NAME_DEFINITION);
    if (!get_current_region(scanner)->defined) {
        name->extent.start = name->op;
        get_current_region(scanner)->defined = scanner->names->list.count;
    }
}

static void scan_word(struct scanner *scanner)
{
    struct token word = scanner->current;
    if (starts_op(scanner)) {
        begin_op(scanner);
    } else if (token_is(scanner->snapshot, word, "sym_name") && get_next_token(scanner, word).kind == '=') {
        struct token value = get_next_token(scanner, get_next_token(scanner, word));
        if (value.kind == TOKEN_STRING) {
            scanner->current = value;
            define_symbol(scanner);
        }
    }
}

static void scan_symbol(struct scanner *scanner)
{
    const struct names *names = scanner->names;
    bool is_nested = names->list.count && VEC_LAST(&names->list).kind == TOKEN_SYMBOL &&
                     VEC_LAST(&names->list).range.end + strlen("::") == scanner->current.range.start &&
                     scanner->previous.kind == ':';
    if (scanner->expects_symbol)
        define_symbol(scanner);
    else
        add_name(scanner, TOKEN_SYMBOL, is_nested ? NAME_NESTED_USE : NAME_USE);
}

static void scan_alias(struct scanner *scanner)
{
    bool defines = scanner->regions.count == 1 && !is_in_brackets(scanner) &&
                   get_next_token(scanner, scanner->current).kind == '=';
    if (defines) {
        end_op(scanner);
        get_current_region(scanner)->op = scanner->current.range.start;
    }
    add_name(scanner, TOKEN_ALIAS, defines ? NAME_DEFINITION : NAME_USE);
    if (defines)
        get_current_region(scanner)->defined = scanner->names->list.count;
}

/* A label has a colon after its arguments, and a branch's target has none. */
static bool is_label(const struct scanner *scanner)
{
    struct token next = get_next_token(scanner, scanner->current);
    for (int depth = 0; next.kind == '(' || depth; next = get_next_token(scanner, next)) {
        if (next.kind == TOKEN_BLOCK || next.kind == TOKEN_END)
            return false;
        depth += (next.kind == '(') - (next.kind == ')');
    }
    return next.kind == ':';
}

static void scan_block(struct scanner *scanner)
{
    if (!is_label(scanner)) {
        add_name(scanner, TOKEN_BLOCK, NAME_USE);
        return;
    }
    end_op(scanner);
    end_extent(scanner, &get_current_region(scanner)->block);
    add_name(scanner, TOKEN_BLOCK, NAME_DEFINITION);
    get_current_region(scanner)->block = scanner->names->list.count;
    scanner->is_in_label = true;
}

/* What follows `%a, %b:2`. A list that runs into the start of a line was left unfinished. */
static struct token skip_value_list(const struct scanner *scanner)
{
    for (struct token value = scanner->current;;) {
        struct token next = get_next_token(scanner, value);
        if (next.kind == ':' && get_next_token(scanner, next).kind == TOKEN_NUMBER)
            next = get_next_token(scanner, get_next_token(scanner, next));
        if (next.kind != ',')
            return next;
        value = get_next_token(scanner, next);
        if (value.kind != TOKEN_VALUE || (value.starts_line && !scanner->current.starts_line))
            return next;
    }
}

/* Classifies the values before `end`. Results precede `= op`. Arguments appear as in `%i = %low`, `(%i,
 * %j) = (` and `(%i, %j) in (`. */
static enum name_role get_role_from_next_token(struct scanner *scanner, struct token end)
{
    if (end.kind != ')' && end.kind != '=')
        return NAME_USE;
    struct token next = get_next_token(scanner, end);
    if (end.kind == ')')
        return IS_ONE_OF(scanner, next, "=", "in") ? NAME_ARGUMENT : NAME_USE;
    bool op_follows = next.kind == TOKEN_STRING ||
                      (next.kind == TOKEN_WORD && !IS_ONE_OF(scanner, next, "max", "min", "affine_map"));
    bool op_is_missing = scanner->current.starts_line && (next.starts_line || !is_in_brackets(scanner));
    return op_follows || op_is_missing ? NAME_DEFINITION : NAME_ARGUMENT;
}

static enum name_role classify_value(struct scanner *scanner)
{
    struct token value = scanner->current;
    if (value.range.start < scanner->list_end)
        return scanner->list_role;
    if (scanner->previous.kind == '=' && (!value.starts_line || is_in_brackets(scanner)))
        return NAME_USE;
    if (is_directly_in(scanner, PARAMETER_LIST) && get_next_token(scanner, value).kind == ':')
        return NAME_ARGUMENT;
    struct token end = skip_value_list(scanner);
    scanner->list_end = end.range.start;
    scanner->list_role = get_role_from_next_token(scanner, end);
    if (scanner->list_role == NAME_DEFINITION) {
        end_op(scanner);
        get_current_region(scanner)->op = value.range.start;
        scanner->first_result = scanner->names->list.count + 1;
    }
    return scanner->list_role;
}

static void scan_value(struct scanner *scanner)
{
    struct name *name = add_name(scanner, TOKEN_VALUE, classify_value(scanner));
    uint32_t count = scanner->names->list.count;
    if (name->role == NAME_DEFINITION) {
        get_current_region(scanner)->defined = count;
        struct token next = get_next_token(scanner, scanner->current);
        if (next.kind == ':')
            name->result_count = strtoul(scanner->snapshot->text.data + next.range.end, nullptr, 10);
    } else if (name->role == NAME_ARGUMENT && !scanner->is_in_label) {
        name->scope = 0;
        VEC_PUSH(scanner->arena, &scanner->arguments, count - 1);
    }
}

/* ---- Brackets */

/* As in @f(%a: f32), ^bb1(%a: f32): and `outs(...) (%a: f32) {`, but not ins(%a : f32). */
static bool opens_parameters(const struct scanner *scanner)
{
    char before = scanner->previous.kind;
    return before == TOKEN_SYMBOL || before == ')' || before == ']' ||
           (before == TOKEN_BLOCK && scanner->is_in_label);
}

static bool opens_region(struct scanner *scanner)
{
    struct token next = get_next_token(scanner, scanner->current);
    if (next.kind == TOKEN_VALUE || next.kind == TOKEN_BLOCK)
        return true;
    char second =
        next.kind == TOKEN_WORD || next.kind == TOKEN_STRING ? get_next_token(scanner, next).kind : '\0';
    if (second == '=' || second == ',' || token_is(scanner->snapshot, scanner->previous, "attributes"))
        return false;
    return !is_in_brackets(scanner) || scanner->previous.kind == '(' || scanner->previous.kind == ',';
}

static void close_brace(struct scanner *scanner)
{
    while (is_in_brackets(scanner))
        if (VEC_POP(&scanner->brackets) == DICTIONARY)
            return;
    if (scanner->regions.count > 1)
        close_regions(scanner, scanner->regions.count - 1);
}

static void scan_punctuation(struct scanner *scanner)
{
    char kind = scanner->current.kind;
    if (kind == '(')
        VEC_PUSH(scanner->arena, &scanner->brackets,
                 opens_parameters(scanner) ? PARAMETER_LIST : PARENTHESIS);
    else if (kind == '[')
        VEC_PUSH(scanner->arena, &scanner->brackets, SQUARE_BRACKET);
    else if (kind == '{' && opens_region(scanner))
        open_region(scanner);
    else if (kind == '{')
        VEC_PUSH(scanner->arena, &scanner->brackets, DICTIONARY);
    else if (kind == '}')
        close_brace(scanner);
    else if ((kind == ')' || kind == ']') && is_in_brackets(scanner) && !is_directly_in(scanner, DICTIONARY))
        scanner->brackets.count--;
}

/* ---- The file */

static void process_token(struct scanner *scanner)
{
    switch (scanner->current.kind) {
    case TOKEN_WORD:
    case TOKEN_STRING:
        scan_word(scanner);
        return;
    case TOKEN_VALUE:
        scan_value(scanner);
        break;
    case TOKEN_BLOCK:
        scan_block(scanner);
        break;
    case TOKEN_SYMBOL:
        scan_symbol(scanner);
        break;
    case TOKEN_ALIAS:
        scan_alias(scanner);
        break;
    default:
        scan_punctuation(scanner);
    }
    scanner->expects_symbol = false;
}

static void scan_part(struct scanner *scanner, struct source_range part)
{
    VEC_PUSH(scanner->arena, &scanner->names->parts, part);
    if (part.start == part.end)
        return;
    scanner->current = token_find_from(scanner->snapshot, part.start);
    scanner->current.starts_line = true;
    scanner->previous = (struct token){};
    push_region(scanner, (struct scope){}, 0);
    while (scanner->current.range.start < part.end) {
        process_token(scanner);
        scanner->previous = scanner->current;
        scanner->current = get_next_token(scanner, scanner->current);
    }
    close_regions(scanner, 0);
}

/* As for the compiler, a part starts on the line after a marker. */
static const struct names *build_name_index(struct snapshot *snapshot)
{
    struct names *names = ARENA_NEW(&snapshot->arena, struct names);
    struct scanner scanner = {.snapshot = snapshot, .arena = &snapshot->arena, .names = names};
    VEC_PUSH(scanner.arena, &names->scopes, (struct scope){});
    const char *text = snapshot->text.data, *end = text + snapshot->text.length;
    for (const char *start = text;;) {
        const char *marker = memmem(start, end - start, PART_MARKER, strlen(PART_MARKER));
        scan_part(&scanner, (struct source_range){start - text, (marker ? marker : end) - text});
        if (!marker)
            return names;
        const char *newline = memchr(marker, '\n', end - marker);
        start = newline ? newline + 1 : end;
    }
}

const struct names *snapshot_get_names(struct snapshot *snapshot)
{
    pthread_mutex_lock(&snapshot->names_lock);
    if (!snapshot->names)
        snapshot->names = build_name_index(snapshot);
    pthread_mutex_unlock(&snapshot->names_lock);
    return snapshot->names;
}
