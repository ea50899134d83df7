/* The grammar:
 *
 *   list    ::= (item (`,` item)*)?
 *   item    ::= (anchor | condition) `(` list `)` | pass (`{` option* `}`)?
 *   option  ::= name (`=` value)?
 */
#include "core/passes/pipeline.h"

#include "core/support/name_matcher.h"

#include <ctype.h>

constexpr uint32_t MAX_PASS_COUNT = 1000;
constexpr uint32_t MAX_NESTING_DEPTH = 256;

struct reader {
    struct job *job;
    struct pipeline *pipeline; /* receives the entries */
    const char *start, *cursor, *end;
    uint32_t pass_count; /* in this text; a pass pipeline counts as one */
    /* The pass pipeline whose element this text is, and its options; null for the user's text. */
    const struct pass_def *parent;
    const void *parent_options;
};

struct nesting {
    uint32_t depth, module_depth;
    enum pass_anchor anchor;
};

static bool report_expected(struct reader *reader, const char *expected)
{
    return diag_error(reader->job, location_from_position(0), "pipeline",
                      "expected %s at character %zu of the pipeline", expected,
                      (size_t)(reader->cursor - reader->start) + 1);
}

static bool is_at_space(const struct reader *reader)
{
    return reader->cursor < reader->end && isspace((unsigned char)*reader->cursor);
}

static char peek_char(struct reader *reader)
{
    while (is_at_space(reader))
        reader->cursor++;
    return reader->cursor < reader->end ? *reader->cursor : '\0';
}

static bool consume_char(struct reader *reader, char c)
{
    bool found = peek_char(reader) == c;
    reader->cursor += found;
    return found;
}

static struct str read_name(struct reader *reader)
{
    peek_char(reader);
    const char *start = reader->cursor;
    while (reader->cursor < reader->end && !is_at_space(reader) && !strchr(",(){}=", *reader->cursor))
        reader->cursor++;
    return (struct str){start, (size_t)(reader->cursor - start)};
}

/* A value ends at a space or the closing brace, except inside quotes or braces, whose outer pair is removed.
 */
static bool read_value(struct reader *reader, struct str *value)
{
    const char *start = reader->cursor, *first_close = nullptr;
    size_t braces = 0;
    char quote = '\0';
    for (; reader->cursor < reader->end; reader->cursor++) {
        char c = *reader->cursor;
        if (quote)
            quote = c == quote ? '\0' : quote;
        else if (c == '"' || c == '\'')
            quote = c;
        else if (!braces && (c == '}' || is_at_space(reader)))
            break;
        else
            braces += (c == '{') - (c == '}');
        if (!quote && !braces && !first_close)
            first_close = reader->cursor;
    }
    if (quote || braces)
        return report_expected(reader, quote ? "a closing quote" : "'}'");
    *value = (struct str){start, (size_t)(reader->cursor - start)};
    if (value->length >= 2 && first_close == reader->cursor - 1)
        *value = (struct str){start + 1, value->length - 2};
    return true;
}

static bool read_options(struct reader *reader, const struct pass_def *pass, void *options)
{
    while (!consume_char(reader, '}')) {
        struct str name = read_name(reader), value = {};
        if (!name.length)
            return report_expected(reader, "an option or '}'");
        if (consume_char(reader, '=') && !read_value(reader, &value))
            return false;
        if (!pass_set_option(reader->job, pass, options, name, value))
            return false;
    }
    return true;
}

static bool report_unknown_pass(struct job *job, struct str name)
{
    struct name_matcher matcher = {.query = name};
    pass_add_name_candidates(&matcher);
    for (const struct builtin_pipeline *builtin = builtin_pipelines; builtin->name; builtin++)
        name_matcher_add_candidate(&matcher, builtin->name);
    const char *suggestion = name_matcher_has_match(&matcher)
                                 ? arena_printf(&job->arena, " (did you mean '%s'?)", matcher.best)
                                 : "";
    return diag_error(job, location_from_position(0), "unknown-pass",
                      "bufd has no pass '%.*s'%s; to run one of MLIR's other passes, give a client "
                      "--mlir-opt or BUFD_MLIR_OPT",
                      STR_ARG(name), suggestion);
}

static bool read_list(struct reader *reader, struct nesting nesting);

static struct reader create_reader(struct job *job, struct pipeline *pipeline, struct str text)
{
    return (struct reader){.job = job,
                           .pipeline = pipeline,
                           .start = text.data,
                           .cursor = text.data,
                           .end = text.data + text.length};
}

static bool inherit_options(const struct reader *reader, const struct pass_def *pass, void *options)
{
    const struct pass_option *option = reader->parent ? reader->parent->options : nullptr;
    for (; option && option->name; option++) {
        struct str name = str_from_text(option->name);
        if (pass_find_option(pass, name) &&
            !pass_set_option(reader->job, pass, options, name,
                             pass_format_option(reader->job, option, reader->parent_options)))
            return false;
    }
    return true;
}

static bool is_element_enabled(const struct pipeline_element *element, const struct pass_def *pass,
                               const void *options)
{
    if (element->only_in && element->only_in != pass)
        return false;
    if (!element->required_flag)
        return true;
    bool is_negated = element->required_flag[0] == '!';
    const struct pass_option *flag =
        pass_find_option(pass, str_from_text(element->required_flag + is_negated));
    return (flag && *(const bool *)((const char *)options + flag->offset)) != is_negated;
}

static bool expand_pass_pipeline(const struct reader *reader, const struct pass_def *pass,
                                 const void *options, struct nesting nesting)
{
    for (const struct pipeline_element *element = pass->elements; element->text; element++) {
        struct reader nested = create_reader(reader->job, reader->pipeline, str_from_text(element->text));
        nested.parent = pass;
        nested.parent_options = options;
        if (is_element_enabled(element, pass, options) && !read_list(&nested, nesting))
            return false;
        assert(nested.cursor == nested.start || nested.cursor == nested.end);
    }
    return true;
}

static bool read_pass(struct reader *reader, struct str name, struct nesting nesting)
{
    struct job *job = reader->job;
    const struct pass_def *pass = pass_find(name);
    if (!pass)
        return report_unknown_pass(job, name);
    if (pass->needs_module && nesting.anchor != ANCHOR_MODULE)
        return diag_error(job, location_from_position(0), "pipeline",
                          "pass '%s' runs on a module, not on a function", pass->name);
    void *options = pass_create_default_options(job, pass);
    if (!inherit_options(reader, pass, options) ||
        (consume_char(reader, '{') && !read_options(reader, pass, options)) ||
        (pass->check_options && !pass->check_options(job, options)))
        return false;
    if (pass->elements)
        return expand_pass_pipeline(reader, pass, options, nesting);
    VEC_PUSH(&job->arena, &reader->pipeline->entries,
             (struct pipeline_entry){.pass = pass,
                                     .options = options,
                                     .module_depth = nesting.module_depth,
                                     .anchor = nesting.anchor});
    return true;
}

/* Of the ops that `any` selects, only a module contains further anchors. */
static void enter_op_anchor(struct nesting *nesting, enum pass_anchor anchor)
{
    nesting->module_depth += nesting->anchor == ANCHOR_ANY;
    nesting->anchor =
        nesting->anchor == ANCHOR_MODULE || nesting->anchor == ANCHOR_ANY ? anchor : ANCHOR_NONE;
}

static bool enter_anchor(struct job *job, struct str anchor, struct nesting *nesting)
{
    bool outermost = nesting->depth == 1;
    if (outermost && str_equal_text(anchor, "any"))
        return true;
    if (str_equal_text(anchor, "builtin.module") && nesting->anchor == ANCHOR_MODULE)
        nesting->module_depth += !outermost;
    else if (str_equal_text(anchor, "func.func") || str_equal_text(anchor, "any"))
        enter_op_anchor(nesting, str_equal_text(anchor, "any") ? ANCHOR_ANY : ANCHOR_FUNCTION);
    else
        return diag_error(job, location_from_position(0), "pipeline",
                          "passes nest under 'builtin.module' and then 'func.func', not under '%.*s'",
                          STR_ARG(anchor));
    return true;
}

static bool read_conditional_list(struct reader *reader, const struct pass_condition *condition,
                                  struct nesting nesting)
{
    struct pipeline *outer = reader->pipeline, *body = ARENA_NEW(&reader->job->arena, struct pipeline);
    VEC_PUSH(
        &reader->job->arena, &outer->entries,
        (struct pipeline_entry){.condition = condition, .body = body, .module_depth = nesting.module_depth});
    reader->pipeline = body;
    bool succeeded = read_list(reader, nesting);
    reader->pipeline = outer;
    return succeeded;
}

/* `name` is the anchor or condition before the opening parenthesis. */
static bool read_nested_list(struct reader *reader, struct str name, struct nesting nesting)
{
    if (++nesting.depth > MAX_NESTING_DEPTH)
        return diag_error(reader->job, location_from_position(0), "limit",
                          "a pipeline may nest at most %u deep, but '%.*s' is at depth %u", MAX_NESTING_DEPTH,
                          STR_ARG(name), nesting.depth);
    for (const struct pass_condition *const *condition = pass_conditions; *condition; condition++)
        if (str_equal_text(name, (*condition)->name))
            return read_conditional_list(reader, *condition, nesting);
    return enter_anchor(reader->job, name, &nesting) && read_list(reader, nesting);
}

static bool read_item(struct reader *reader, struct nesting nesting)
{
    struct str name = read_name(reader);
    if (!name.length)
        return report_expected(reader, "a pass");
    if (consume_char(reader, '('))
        return read_nested_list(reader, name, nesting) &&
               (consume_char(reader, ')') || report_expected(reader, "',' or ')'"));
    if (++reader->pass_count > MAX_PASS_COUNT)
        return diag_error(reader->job, location_from_position(0), "limit",
                          "a pipeline may have at most %u passes, but '%.*s' is pass %u", MAX_PASS_COUNT,
                          STR_ARG(name), reader->pass_count);
    for (const struct builtin_pipeline *builtin = builtin_pipelines; builtin->name; builtin++) {
        if (str_equal_text(name, builtin->name)) {
            struct reader nested = create_reader(reader->job, reader->pipeline, str_from_text(builtin->text));
            return read_list(&nested, nesting);
        }
    }
    return read_pass(reader, name, nesting);
}

static bool read_list(struct reader *reader, struct nesting nesting)
{
    if (!peek_char(reader) || peek_char(reader) == ')')
        return true;
    do {
        if (!read_item(reader, nesting))
            return false;
    } while (consume_char(reader, ','));
    return true;
}

/* Skips the line that --dump-pass-pipeline prints before the pipeline. */
static void skip_dump_header(struct reader *reader)
{
    peek_char(reader);
    if (str_starts_with((struct str){reader->cursor, (size_t)(reader->end - reader->cursor)},
                        "Pass Manager with ") &&
        strchr(reader->cursor, ':'))
        reader->cursor = strchr(reader->cursor, ':') + 1;
}

const struct pipeline *pipeline_parse(struct job *job, struct str text)
{
    struct reader reader =
        create_reader(job, ARENA_NEW(&job->arena, struct pipeline), arena_copy_str(&job->arena, text));
    skip_dump_header(&reader);
    if (!read_list(&reader, (struct nesting){}))
        return nullptr;
    peek_char(&reader);
    return reader.cursor == reader.end || report_expected(&reader, "',' or the end") ? reader.pipeline
                                                                                     : nullptr;
}
