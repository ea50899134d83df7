/* Compiles a format string (see syntax.h) to elements, and validates it, since op models supply their own. As
 * in MLIR, the spaces are determined here, from the order of the elements alone. */
#include "core/text/assembly_format.h"
#include "core/text/characters.h"

#include <assert.h>

constexpr uint32_t MAX_ELEMENT_COUNT = 4096;
constexpr uint32_t MAX_GROUP_DEPTH = 16;
constexpr uint32_t MAX_CLAUSE_COUNT = 64; /* the parser tracks them in a 64-bit mask */
static_assert(MAX_ELEMENT_COUNT < ALL_OPERANDS);

struct format_compiler {
    struct job *job;
    struct assembly_format *format;
    const char *cursor;
    jmp_buf error_handler;
    const char *error;
    VEC(struct format_element) elements;
    uint32_t depth, successor_count;
    int32_t anchor; /* of the innermost group so far, or -1 */
    bool in_group, should_emit_space, after_punctuation, has_attr_dict, has_directive;
    bool has_values[MAX_GROUP_COUNT], has_types[MAX_GROUP_COUNT];
};

static void compile_elements(struct format_compiler *compiler);

[[noreturn]] static PRINTF_LIKE(2, 3) void raise_error(struct format_compiler *compiler, const char *format,
                                                       ...)
{
    va_list arguments;
    va_start(arguments, format);
    compiler->error = arena_vprintf(&compiler->job->scratch, format, arguments);
    va_end(arguments);
    longjmp(compiler->error_handler, 1);
}

/* ---- Tokens */

static char peek_next_char(struct format_compiler *compiler)
{
    compiler->cursor += strspn(compiler->cursor, " \t\r\n");
    return *compiler->cursor;
}

/* The 1-based column of the cursor in the format string. */
static int get_column(const struct format_compiler *compiler)
{
    return (int)(compiler->cursor - compiler->format->def->assembly_format + 1);
}

static bool accept_text(struct format_compiler *compiler, const char *token)
{
    size_t length = strlen(token);
    if (peek_next_char(compiler) != *token || strncmp(compiler->cursor, token, length) != 0 ||
        (char_is(*token, CHAR_WORD) && *token != '$' && char_is(compiler->cursor[length], CHAR_NAME)))
        return false;
    compiler->cursor += length;
    return true;
}

[[noreturn]] static void raise_expected(struct format_compiler *compiler, const char *what)
{
    if (!peek_next_char(compiler))
        raise_error(compiler, "expected %s, found the end of the format", what);
    raise_error(compiler, "expected %s at column %d, found \"%.20s\"", what, get_column(compiler),
                compiler->cursor);
}

static void expect_text(struct format_compiler *compiler, const char *token)
{
    if (!accept_text(compiler, token))
        raise_expected(compiler, arena_printf(&compiler->job->scratch, "'%s'", token));
}

static struct str expect_name(struct format_compiler *compiler)
{
    const char *start = compiler->cursor;
    compiler->cursor = skip_class(start, CHAR_WORD_START | CHAR_DIGIT);
    if (compiler->cursor == start)
        raise_expected(compiler, "a name");
    return (struct str){start, (size_t)(compiler->cursor - start)};
}

/* ---- Elements */

static uint16_t add_element(struct format_compiler *compiler, struct format_element element)
{
    if (compiler->elements.count == MAX_ELEMENT_COUNT)
        raise_error(compiler, "expected at most %u elements, found another before column %d",
                    MAX_ELEMENT_COUNT, get_column(compiler));
    element.end = (uint16_t)(compiler->elements.count + 1);
    VEC_PUSH(&compiler->job->scratch, &compiler->elements, element);
    return (uint16_t)(compiler->elements.count - 1);
}

/* Adds any element other than a literal or attr-dict, and computes its `space_before`. */
static uint16_t add_spaced_element(struct format_compiler *compiler, struct format_element element)
{
    element.space_before = compiler->should_emit_space || !compiler->after_punctuation;
    compiler->should_emit_space = true;
    compiler->after_punctuation = false;
    return add_element(compiler, element);
}

static void close_element(struct format_compiler *compiler, uint16_t index)
{
    assert(index < compiler->elements.count);
    compiler->elements.items[index].end = (uint16_t)compiler->elements.count;
}

static void compile_literal(struct format_compiler *compiler)
{
    const char *end = strchr(compiler->cursor, '`');
    if (!end)
        raise_error(compiler, "expected a closing ` for the literal \"%.20s\", found the end of the format",
                    compiler->cursor);
    struct str text = {compiler->cursor, (size_t)(end - compiler->cursor)};
    compiler->cursor = end + 1;
    if (str_equal_text(text, "\\n") || str_equal_text(text, "\n")) {
        add_element(compiler, (struct format_element){.kind = FORMAT_NEWLINE});
        return;
    }
    if (!text.length || str_equal_text(text, " ")) {
        if (text.length)
            add_element(compiler, (struct format_element){.kind = FORMAT_SPACE, .space_before = true});
        compiler->after_punctuation = !text.length;
        compiler->should_emit_space = false;
        return;
    }
    char first = *text.data;
    bool is_punctuation = text.length == 1 ? strchr(":,=<>()[]{}?+*-|", first) != nullptr
                                           : str_equal_text(text, "->") || str_equal_text(text, "...");
    if (!is_punctuation && !is_keyword(text))
        raise_error(compiler, "expected a keyword or punctuation in a literal, found `%.*s`", STR_ARG(text));
    bool omits_space = text.length == 1 && strchr(compiler->after_punctuation ? ">)}]," : "<>(){}[],", first);
    add_element(compiler, (struct format_element){.kind = FORMAT_LITERAL,
                                                  .first = is_punctuation && text.length == 1 &&
                                                                   first != '-' && first != '{'
                                                               ? (uint8_t)first
                                                               : 0,
                                                  .space_before = compiler->should_emit_space && !omits_space,
                                                  .text = text});
    compiler->should_emit_space = text.length != 1 || !strchr("<({[", first);
    compiler->after_punctuation = is_punctuation;
}

/* ---- Variables */

/* Parses the name after `$`. A result gives FORMAT_TYPES, since only its type can appear in a format. */
static struct format_element resolve_variable(struct format_compiler *compiler)
{
    const struct assembly_format *format = compiler->format;
    struct str name = expect_name(compiler);
    for (uint32_t i = 0; i < format->group_count; i++)
        if (str_equal_text(name, format->groups[i].def->name))
            return (struct format_element){.kind = i < format->operand_group_count ? FORMAT_OPERANDS
                                                                                   : FORMAT_TYPES,
                                           .first = (uint16_t)i};
    for (uint32_t i = 0; i < format->attr_count; i++)
        if (str_equal(name, format->attrs[i].name))
            return (struct format_element){.kind = FORMAT_ATTR, .first = (uint16_t)i};
    for (const struct region_def *region = format->def->regions; region && region->name; region++)
        if (str_equal_text(name, region->name))
            return (struct format_element){.kind = FORMAT_REGIONS,
                                           .first = (uint16_t)(region - format->def->regions)};
    raise_error(compiler, "expected an operand, result, attribute or region of the op, found $%.*s",
                STR_ARG(name));
}

static void bind_values(struct format_compiler *compiler, uint16_t target)
{
    struct range groups = format_get_groups(compiler->format, target);
    for (uint32_t i = groups.first; i < groups.first + groups.count; i++) {
        if (compiler->has_values[i])
            raise_error(compiler, "expected $%s once, found it twice", compiler->format->groups[i].def->name);
        compiler->has_values[i] = true;
    }
}

static void bind_variable(struct format_compiler *compiler, struct format_element variable)
{
    if (variable.kind == FORMAT_TYPES)
        raise_error(compiler, "expected the result $%s only inside type(), found it outside",
                    compiler->format->groups[variable.first].def->name);
    if (variable.kind == FORMAT_OPERANDS)
        bind_values(compiler, variable.first);
    if (variable.kind == FORMAT_ATTR)
        compiler->format->attrs[variable.first].in_format = true;
}

static uint16_t expect_variable(struct format_compiler *compiler, enum format_element_kind kind)
{
    expect_text(compiler, "$");
    const char *name = compiler->cursor;
    struct format_element variable = resolve_variable(compiler);
    if (variable.kind != kind)
        raise_error(compiler, "expected %s as the argument of a directive, found $%.*s",
                    kind == FORMAT_ATTR ? "an attribute" : "an operand", (int)(compiler->cursor - name),
                    name);
    bind_variable(compiler, variable);
    return variable.first;
}

/* The argument of type() or functional-type(). */
static uint16_t compile_type_argument(struct format_compiler *compiler, bool must_follow_values)
{
    const struct assembly_format *format = compiler->format;
    uint16_t target = accept_text(compiler, "operands")  ? ALL_OPERANDS
                      : accept_text(compiler, "results") ? ALL_RESULTS
                                                         : 0;
    if (!target) {
        expect_text(compiler, "$");
        const char *name = compiler->cursor;
        struct format_element variable = resolve_variable(compiler);
        if (variable.kind != FORMAT_OPERANDS && variable.kind != FORMAT_TYPES)
            raise_error(compiler, "expected an operand or a result in type(), found $%.*s",
                        (int)(compiler->cursor - name), name);
        target = variable.first;
    }
    struct range groups = format_get_groups(format, target);
    for (uint32_t i = groups.first; i < groups.first + groups.count; i++) {
        const char *name = format->groups[i].def->name;
        if (must_follow_values && compiler->has_types[i])
            raise_error(compiler, "expected the type of $%s once, found it twice", name);
        if (must_follow_values && *name && i < format->operand_group_count && !compiler->has_values[i])
            raise_error(compiler, "expected the type of $%s after $%s, found it before", name, name);
        compiler->has_types[i] = true;
    }
    return target;
}

/* ---- Directives */

static void compile_directive_argument(struct format_compiler *compiler)
{
    if (accept_text(compiler, "ref")) {
        expect_text(compiler, "(");
        bool is_type = accept_text(compiler, "type") && accept_text(compiler, "(");
        expect_text(compiler, "$");
        resolve_variable(compiler);
        if (is_type)
            expect_text(compiler, ")");
        expect_text(compiler, ")");
    } else if (accept_text(compiler, "type")) {
        expect_text(compiler, "(");
        add_element(compiler, (struct format_element){.kind = FORMAT_TYPES,
                                                      .first = compile_type_argument(compiler, false)});
        expect_text(compiler, ")");
    } else {
        expect_text(compiler, "$");
        struct format_element variable = resolve_variable(compiler);
        if (variable.kind != FORMAT_OPERANDS || !compiler->has_values[variable.first])
            bind_variable(compiler, variable);
        add_element(compiler, variable);
    }
}

static bool compile_op_directive(struct format_compiler *compiler, struct str name)
{
    const struct directive *first = compiler->format->def->directives, *directive = first;
    while (directive && directive->name && !str_equal_text(name, directive->name))
        directive++;
    if (!directive || !directive->name)
        return false;
    uint16_t element = add_spaced_element(
        compiler, (struct format_element){.kind = FORMAT_DIRECTIVE, .first = (uint16_t)(directive - first)});
    for (bool more = peek_next_char(compiler) != ')'; more; more = accept_text(compiler, ","))
        compile_directive_argument(compiler);
    close_element(compiler, element);
    compiler->has_directive = true;
    return true;
}

static void compile_builtin_directive(struct format_compiler *compiler, struct str name)
{
    struct format_element element = {.kind = FORMAT_INDEX_LIST,
                                     .text =
                                         str_from_text(str_equal_text(name, "ParenIndexList") ? "()" : "[]")};
    if (str_equal_text(name, "SymbolVisibility")) {
        element = (struct format_element){.kind = FORMAT_VISIBILITY,
                                          .first = expect_variable(compiler, FORMAT_ATTR)};
    } else if (str_equal_text(name, "Successor")) {
        element = (struct format_element){.kind = FORMAT_SUCCESSOR,
                                          .first = expect_variable(compiler, FORMAT_OPERANDS)};
        element.second = (uint16_t)compiler->successor_count++;
        compiler->has_types[element.first] = true;
    } else if (str_equal_text(name, "DynamicIndexList") || str_equal_text(name, "ParenIndexList") ||
               str_equal_text(name, "AffineIndices")) {
        element.kind = str_equal_text(name, "AffineIndices") ? FORMAT_AFFINE_INDICES : FORMAT_INDEX_LIST;
        element.first = expect_variable(compiler, FORMAT_OPERANDS);
        expect_text(compiler, ",");
        element.second = expect_variable(compiler, FORMAT_ATTR);
        const struct attr_def *attr = compiler->format->attrs[element.second].def;
        if (attr->accepts != (element.kind == FORMAT_INDEX_LIST ? ATTRS_DENSE_I64 : ATTRS_AFFINE_MAP))
            raise_error(compiler, "$%s has another attribute type; expected it to be declared as %s",
                        attr->name, element.kind == FORMAT_INDEX_LIST ? "an array<i64>" : "an affine map");
        compiler->has_types[element.first] = true;
    } else {
        raise_error(compiler,
                    "expected DynamicIndexList, ParenIndexList, AffineIndices, Successor or "
                    "SymbolVisibility, found custom<%.*s>",
                    STR_ARG(name));
    }
    add_spaced_element(compiler, element);
}

static void compile_custom(struct format_compiler *compiler)
{
    expect_text(compiler, "<");
    struct str name = expect_name(compiler);
    expect_text(compiler, ">");
    expect_text(compiler, "(");
    if (!compile_op_directive(compiler, name))
        compile_builtin_directive(compiler, name);
    expect_text(compiler, ")");
}

static void compile_attr_dict(struct format_compiler *compiler, bool with_keyword)
{
    if (compiler->has_attr_dict || compiler->depth)
        raise_error(compiler, "expected one attr-dict outside any group, found %s before column %d",
                    compiler->depth ? "one inside a group" : "a second one", get_column(compiler));
    compiler->has_attr_dict = true;
    compiler->after_punctuation = false;
    add_element(compiler, (struct format_element){.kind = FORMAT_ATTR_DICT, .qualified = with_keyword});
}

/* ---- Groups */

static void compile_nested(struct format_compiler *compiler)
{
    if (++compiler->depth > MAX_GROUP_DEPTH)
        raise_error(compiler, "expected a group depth of at most %u, found a deeper group at column %d",
                    MAX_GROUP_DEPTH, get_column(compiler));
    compile_elements(compiler);
    compiler->depth--;
}

static void compile_group(struct format_compiler *compiler)
{
    int32_t outer_anchor = compiler->anchor;
    bool outer_in_group = compiler->in_group;
    compiler->anchor = -1;
    compiler->in_group = true;
    uint16_t group = add_element(compiler, (struct format_element){.kind = FORMAT_OPTIONAL_GROUP});
    compile_nested(compiler);
    expect_text(compiler, ")");
    uint16_t alternative = (uint16_t)compiler->elements.count;
    if (accept_text(compiler, ":")) {
        expect_text(compiler, "(");
        compile_nested(compiler);
        expect_text(compiler, ")");
    }
    expect_text(compiler, "?");
    if (compiler->anchor < 0 || alternative == group + 1)
        raise_error(compiler,
                    "expected an anchor, marked with ^, in the optional group before column %d, found none",
                    get_column(compiler));
    compiler->elements.items[group].first = (uint16_t)compiler->anchor;
    compiler->elements.items[group].second = alternative;
    close_element(compiler, group);
    compiler->anchor = outer_anchor;
    compiler->in_group = outer_in_group;
}

static void compile_clauses(struct format_compiler *compiler)
{
    expect_text(compiler, "(");
    uint16_t list = add_element(compiler, (struct format_element){.kind = FORMAT_OILIST});
    uint32_t count = 0;
    bool outer_in_group = compiler->in_group;
    compiler->in_group = false;
    do {
        uint16_t clause = add_element(compiler, (struct format_element){.kind = FORMAT_CLAUSE});
        compile_nested(compiler);
        if (compiler->elements.count == clause + 1U ||
            compiler->elements.items[clause + 1].kind != FORMAT_LITERAL)
            raise_error(compiler,
                        "expected a literal at the start of oilist clause #%u, which ends at column %d",
                        count, get_column(compiler));
        if (++count > MAX_CLAUSE_COUNT)
            raise_error(compiler, "expected at most %u clauses in an oilist, found %u", MAX_CLAUSE_COUNT,
                        count);
        close_element(compiler, clause);
    } while (accept_text(compiler, "|"));
    compiler->in_group = outer_in_group;
    expect_text(compiler, ")");
    close_element(compiler, list);
}

static void compile_variable(struct format_compiler *compiler, bool qualified)
{
    struct format_element variable = resolve_variable(compiler);
    bind_variable(compiler, variable);
    variable.qualified = qualified;
    bool is_unit =
        variable.kind == FORMAT_ATTR && compiler->format->attrs[variable.first].def->accepts == ATTRS_UNIT;
    if (is_unit && compiler->depth && VEC_LAST(&compiler->elements).kind != FORMAT_OPTIONAL_GROUP)
        add_element(compiler, (struct format_element){.kind = FORMAT_UNIT_ATTR, .first = variable.first});
    else
        add_spaced_element(compiler, variable);
}

static void compile_types(struct format_compiler *compiler, enum format_element_kind kind)
{
    expect_text(compiler, "(");
    struct format_element element = {.kind = kind, .first = compile_type_argument(compiler, true)};
    if (kind == FORMAT_FUNCTIONAL_TYPE) {
        expect_text(compiler, ",");
        element.second = compile_type_argument(compiler, true);
    }
    expect_text(compiler, ")");
    add_spaced_element(compiler, element);
}

static void compile_qualified(struct format_compiler *compiler)
{
    expect_text(compiler, "(");
    if (accept_text(compiler, "$")) {
        compile_variable(compiler, true);
    } else {
        expect_text(compiler, "type");
        compile_types(compiler, FORMAT_TYPES);
    }
    expect_text(compiler, ")");
}

static void compile_element(struct format_compiler *compiler)
{
    if (accept_text(compiler, "`")) {
        compile_literal(compiler);
    } else if (accept_text(compiler, "$")) {
        compile_variable(compiler, false);
    } else if (accept_text(compiler, "(")) {
        compile_group(compiler);
    } else if (accept_text(compiler, "type")) {
        compile_types(compiler, FORMAT_TYPES);
    } else if (accept_text(compiler, "functional-type")) {
        compile_types(compiler, FORMAT_FUNCTIONAL_TYPE);
    } else if (accept_text(compiler, "attr-dict")) {
        compile_attr_dict(compiler, false);
    } else if (accept_text(compiler, "attr-dict-with-keyword")) {
        compile_attr_dict(compiler, true);
    } else if (accept_text(compiler, "custom")) {
        compile_custom(compiler);
    } else if (accept_text(compiler, "operands")) {
        bind_values(compiler, ALL_OPERANDS);
        add_spaced_element(compiler, (struct format_element){.kind = FORMAT_OPERANDS, .first = ALL_OPERANDS});
    } else if (accept_text(compiler, "regions")) {
        add_spaced_element(compiler, (struct format_element){.kind = FORMAT_REGIONS, .first = ALL_REGIONS});
    } else if (accept_text(compiler, "successors")) {
        add_spaced_element(compiler, (struct format_element){.kind = FORMAT_SUCCESSORS});
    } else if (accept_text(compiler, "qualified")) {
        compile_qualified(compiler);
    } else if (accept_text(compiler, "oilist")) {
        compile_clauses(compiler);
    } else {
        raise_expected(compiler, "a literal, a variable or a directive");
    }
}

static void compile_elements(struct format_compiler *compiler)
{
    while (peek_next_char(compiler) && *compiler->cursor != ')' && *compiler->cursor != '|') {
        uint32_t index = compiler->elements.count;
        compile_element(compiler);
        if (!accept_text(compiler, "^"))
            continue;
        if (!compiler->in_group || compiler->anchor >= 0 || index == compiler->elements.count ||
            compiler->elements.items[index].kind <= FORMAT_NEWLINE)
            raise_error(
                compiler,
                "expected ^ only after one variable or directive of an optional group, found it at column %d",
                get_column(compiler) - 1);
        compiler->anchor = (int32_t)index;
    }
}

/* ---- Completeness checks */

static bool has_fixed_type(const struct value_group *group)
{
    return group->types == TYPES_INDEX || group->types == TYPES_BOOL || group->types == TYPES_I32;
}

/* Mirrors the parser's inference. */
static void propagate_types(struct format_compiler *compiler)
{
    const struct assembly_format *format = compiler->format;
    bool *known = compiler->has_types;
    for (uint32_t round = 0; round < format->group_count; round++) {
        for (uint32_t i = 0; i < format->group_count; i++) {
            const struct group_info *group = &format->groups[i];
            known[i] |= has_fixed_type(group->def) || group->type_source_attr ||
                        (group->type_source_group >= 0 && known[group->type_source_group]);
            if (known[i] && group->type_source_group >= 0 && !group->def->type_transform)
                known[group->type_source_group] = true;
        }
    }
}

static bool has_region_element(const struct format_compiler *compiler, uint32_t index)
{
    for (uint32_t i = 0; i < compiler->elements.count; i++) {
        const struct format_element *element = &compiler->elements.items[i];
        if (element->kind == FORMAT_REGIONS && (element->first == index || element->first == ALL_REGIONS))
            return true;
    }
    return false;
}

static void check_coverage(struct format_compiler *compiler)
{
    const struct assembly_format *format = compiler->format;
    /* An op's own directive may parse more than its arguments, so completeness cannot be checked. */
    if (compiler->has_directive)
        return;
    if (!compiler->has_attr_dict)
        raise_error(compiler, "expected attr-dict, found the end of the format");
    propagate_types(compiler);
    for (uint32_t i = 0; i < format->group_count; i++) {
        const char *name = format->groups[i].def->name;
        if (*name && i < format->operand_group_count && !compiler->has_values[i])
            raise_error(compiler, "expected the operand $%s, found the end of the format", name);
        if (*name && !compiler->has_types[i])
            raise_error(compiler, "expected type($%s), which cannot be inferred, found the end of the format",
                        name);
    }
    for (uint32_t i = 0;
         format->def->regions && format->def->regions[i].name && !format->def->add_implicit_parts; i++)
        if (!has_region_element(compiler, i))
            raise_error(compiler, "expected the region $%s, found the end of the format",
                        format->def->regions[i].name);
}

static void compile_format(struct format_compiler *compiler)
{
    if (setjmp(compiler->error_handler))
        return;
    if (compiler->format->group_count > MAX_GROUP_COUNT || compiler->format->attr_count > MAX_ELEMENT_COUNT)
        raise_error(
            compiler, "expected at most %u operand and result groups and %u attributes, found %u and %u",
            MAX_GROUP_COUNT, MAX_ELEMENT_COUNT, compiler->format->group_count, compiler->format->attr_count);
    compile_elements(compiler);
    if (peek_next_char(compiler))
        raise_expected(compiler, "a literal, a variable or a directive");
    check_coverage(compiler);
}

const char *format_compile(struct job *job, struct assembly_format *format)
{
    struct format_compiler compiler = {.job = job,
                                       .format = format,
                                       .cursor = format->def->assembly_format,
                                       .anchor = -1,
                                       .should_emit_space = true};
    compile_format(&compiler);
    format->elements = compiler.elements.items;
    format->element_count = compiler.elements.count;
    return compiler.error;
}
