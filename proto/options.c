/* One table names the options. A query's value is text and a body's is typed, so each kind has two readers.
 */
#include "proto/options.h"

#include "core/bytecode/bytecode.h"
#include "core/support/base64.h"
#include "proto/json_node.h"
#include "proto/unknown_name.h"

#include <ctype.h>
#include <stdlib.h>

static const char code[] = "bad-request";
static const char part_marker[] = "// -----";

enum field_kind {
    FIELD_FLAG,
    FIELD_TEXT,
    FIELD_CHOICE,
    FIELD_SECTIONS,
    FIELD_DOCUMENT,
    FIELD_ID,
    FIELD_NUMBER,
    FIELD_ELISION
};

struct field {
    const char *name;
    enum field_kind kind;
    size_t offset;
    const char *const *choices;
};

#define FIELD(name, kind) #name, kind, offsetof(struct compile_options, name)
#define CHECK_FIELD(name, kind) "check_" #name, kind, offsetof(struct compile_options, check.name)
#define EXPLAIN_FIELD(name, kind) "explain_" #name, kind, offsetof(struct compile_options, explain.name)
#define PASS_LOG_FIELD(name, kind) #name, kind, offsetof(struct compile_options, pass_log.name)

/* The first two are valid only in a JSON body. */
constexpr int FIRST_QUERY_FIELD = 2;
static const struct field fields[] = {
    {FIELD(module, FIELD_DOCUMENT), nullptr},
    {"id", FIELD_ID, 0, nullptr},
    {FIELD(pipeline, FIELD_TEXT), nullptr},
    {FIELD(output, FIELD_CHOICE), NAMES("mlir", "generic", "json", "none", "bytecode")},
    {FIELD(input, FIELD_CHOICE), NAMES("mlir", "json", "bytecode")},
    {FIELD(bytecode_version, FIELD_CHOICE), NAMES("0", "1", "2", "3", "4", "5", "6")},
    {FIELD(filename, FIELD_TEXT), nullptr},
    {FIELD(report, FIELD_SECTIONS), nullptr},
    {FIELD(dimensions, FIELD_TEXT), nullptr},
    {FIELD(op_models, FIELD_DOCUMENT), nullptr},
    {FIELD(allow_unregistered_dialects, FIELD_FLAG), nullptr},
    {FIELD(debug_info, FIELD_FLAG), nullptr},
    {FIELD(local_scope, FIELD_FLAG), nullptr},
    {"elide_elements_over", FIELD_ELISION, offsetof(struct compile_options, elision.elements), nullptr},
    {"elide_resources_over", FIELD_ELISION, offsetof(struct compile_options, elision.resource_bytes),
     nullptr},
    {FIELD(split_input_file, FIELD_FLAG), nullptr},
    {FIELD(split_marker, FIELD_TEXT), nullptr},
    {FIELD(output_split_marker, FIELD_TEXT), nullptr},
    {FIELD(verify_diagnostics, FIELD_FLAG), nullptr},
    {FIELD(verify_each, FIELD_FLAG), nullptr},
    {PASS_LOG_FIELD(print_ir_before, FIELD_TEXT), nullptr},
    {PASS_LOG_FIELD(print_ir_after, FIELD_TEXT), nullptr},
    {PASS_LOG_FIELD(print_ir_after_change, FIELD_FLAG), nullptr},
    {PASS_LOG_FIELD(print_ir_after_failure, FIELD_FLAG), nullptr},
    {PASS_LOG_FIELD(dump_pass_pipeline, FIELD_FLAG), nullptr},
    {PASS_LOG_FIELD(pass_statistics, FIELD_FLAG), nullptr},
    {"explain", FIELD_CHOICE, offsetof(struct compile_options, explain.format), EXPLAIN_FORMAT_NAMES},
    {EXPLAIN_FIELD(top, FIELD_NUMBER), nullptr},
    {EXPLAIN_FIELD(trials, FIELD_NUMBER), nullptr},
    {EXPLAIN_FIELD(color, FIELD_FLAG), nullptr},
    {EXPLAIN_FIELD(only, FIELD_FLAG), nullptr},
    {"max_copied_bytes", FIELD_TEXT, offsetof(struct compile_options, explain.limits[GATE_COPIED_BYTES]),
     nullptr},
    {"max_peak_bytes", FIELD_TEXT, offsetof(struct compile_options, explain.limits[GATE_PEAK_BYTES]),
     nullptr},
    {"check", FIELD_FLAG, offsetof(struct compile_options, check.is_enabled), nullptr},
    {CHECK_FIELD(output, FIELD_TEXT), nullptr},
    {CHECK_FIELD(output_size, FIELD_NUMBER), nullptr},
    {CHECK_FIELD(output_filename, FIELD_TEXT), nullptr},
    {CHECK_FIELD(mode, FIELD_CHOICE), NAMES("auto", "concrete", "symbolic")},
    {CHECK_FIELD(function, FIELD_TEXT), nullptr},
    {CHECK_FIELD(sizes, FIELD_TEXT), nullptr},
    {CHECK_FIELD(seed, FIELD_NUMBER), nullptr},
    {CHECK_FIELD(trials, FIELD_NUMBER), nullptr},
    {CHECK_FIELD(step_limit, FIELD_NUMBER), nullptr},
    {CHECK_FIELD(allow_leaks, FIELD_FLAG), nullptr},
};

constexpr int DEFAULT_SECTIONS =
    REPORT_STATS | REPORT_CONFLICTS | REPORT_COPIES | REPORT_BUFFERS | REPORT_FUNCTIONS;
constexpr int ALL_SECTIONS = DEFAULT_SECTIONS | REPORT_OPERANDS | REPORT_ALIASES | REPORT_LINES;

static const char *const section_names[] = {"stats",     "conflicts", "copies",  "buffers",
                                            "functions", "operands",  "aliases", "lines",
                                            "default",   "all",       "none",    nullptr};
static const unsigned section_bits[] = {REPORT_STATS,
                                        REPORT_CONFLICTS,
                                        REPORT_COPIES,
                                        REPORT_BUFFERS,
                                        REPORT_FUNCTIONS,
                                        REPORT_OPERANDS,
                                        REPORT_ALIASES,
                                        REPORT_LINES,
                                        DEFAULT_SECTIONS,
                                        ALL_SECTIONS,
                                        0};

/* Where a value came from: a member of the body, or the query when `node` is null. */
struct value_source {
    struct job *job;
    struct node *node;
};

static struct location get_origin(struct value_source source)
{
    return location_from_position(source.node ? node_get_position(source.node) : 0);
}

static bool report_unknown_name(struct value_source source, const char *kind, struct str name,
                                const char *const *valid)
{
    char message[UNKNOWN_NAME_MESSAGE_MAX];
    format_unknown_name(message, kind, arena_copy_str(&source.job->arena, name).data, valid);
    return diag_error(source.job, get_origin(source), code, "%s", message);
}

static const struct field *find_field(struct value_source source, const char *name)
{
    const char *valid[COUNT_OF(fields) + 1] = {};
    size_t first = source.node ? 0 : FIRST_QUERY_FIELD;
    for (size_t i = first; i < COUNT_OF(fields); i++) {
        if (strcmp(fields[i].name, name) == 0)
            return &fields[i];
        valid[i] = fields[i].name;
    }
    report_unknown_name(source, source.node ? "field" : "option", str_from_text(name), valid + first);
    return nullptr;
}

static bool add_sections(struct value_source source, const char *list, unsigned *sections)
{
    while (*list) {
        struct str name = {list, strcspn(list, ",")};
        int index = find_name_index(section_names, name);
        if (index < 0)
            return report_unknown_name(source, "report section", name, section_names);
        *sections |= section_bits[index];
        list += name.length + (list[name.length] == ',');
    }
    return true;
}

/* For FIELD_ELISION, a request names the largest size to keep, and the printer takes the smallest to elide.
 */
static bool read_number(struct value_source source, const struct field *field, const char *text,
                        uint64_t *destination)
{
    char *end;
    *destination = (uint64_t)strtoll(text, &end, 10) + (field->kind == FIELD_ELISION);
    return (isdigit((unsigned char)*text) && !*end) ||
           diag_error(source.job, get_origin(source), code, "%s takes a whole number, 0 or more, not '%.64s'",
                      field->name, text);
}

static bool read_text(struct value_source source, const struct field *field, const char *text,
                      void *destination)
{
    static const char *const boolean_names[] = {"false", "true", "0", "1", nullptr};
    const char *const *choices = field->kind == FIELD_FLAG ? boolean_names : field->choices;
    int index = choices ? find_name_index(choices, str_from_text(text)) : 0;
    if (index < 0 && (field->kind != FIELD_FLAG || *text))
        return report_unknown_name(source, arena_printf(&source.job->arena, "%s value", field->name),
                                   str_from_text(text), choices);
    switch (field->kind) {
    case FIELD_FLAG:
        *(bool *)destination = !*text || index % 2;
        break;
    case FIELD_CHOICE:
        *(unsigned *)destination = index;
        break;
    case FIELD_SECTIONS:
        *(unsigned *)destination = *text ? 0 : DEFAULT_SECTIONS;
        return add_sections(source, text, destination);
    case FIELD_NUMBER:
    case FIELD_ELISION:
        return read_number(source, field, text, destination);
    case FIELD_DOCUMENT:
        *(struct document *)destination = (struct document){.text = str_from_text(text)};
        break;
    default:
        *(const char **)destination = text;
    }
    return true;
}

static bool read_section_list(struct node *list, unsigned *sections)
{
    *sections = 0;
    for (size_t i = 0; i < node_count_items(list); i++) {
        struct node item = node_get_item(list, i);
        if (!node_is_text(&item) ||
            !add_sections((struct value_source){item.job, &item}, node_get_str(&item).data, sections))
            return false;
    }
    return true;
}

static bool read_document(struct node *node, struct document *document)
{
    if (node_has_type(node, JSON_STRING))
        *document = (struct document){.text = node_get_str(node)};
    else if (node_has_type(node, JSON_OBJECT) || node_has_type(node, JSON_ARRAY))
        *document = (struct document){.tree = node->json};
    else
        return node_error(node, "expected a string or an object, but found %s", node_describe_type(node));
    return true;
}

/* Returns the node's JSON text if it is short, for a number parser or an error message. */
static const char *format_json_value(struct node *node)
{
    constexpr size_t MAX_LENGTH = 64;
    struct str text = json_view_format(node->job, &node->job->arena, node->json);
    return text.length <= MAX_LENGTH ? text.data : "...";
}

static bool read_member(struct node *node, struct compile_options *options)
{
    struct value_source source = {node->job, node};
    const struct field *field = find_field(source, node->key);
    if (!field)
        return false;
    void *destination = (char *)options + field->offset;
    if (node_has_type(node, JSON_NULL))
        return true;
    if (field->kind == FIELD_ID)
        return node_has_type(node, JSON_STRING) || node_has_type(node, JSON_INTEGER) ||
               node_error(node, "expected a string or an integer, but found %s", node_describe_type(node));
    if (field->kind == FIELD_FLAG)
        return node_read_bool(node, destination);
    if (field->kind == FIELD_NUMBER || field->kind == FIELD_ELISION)
        return read_number(source, field, format_json_value(node), destination);
    if (field->kind == FIELD_CHOICE && isdigit((unsigned char)*field->choices[0]) &&
        node_has_type(node, JSON_INTEGER))
        return read_text(source, field, format_json_value(node), destination);
    if (field->kind == FIELD_DOCUMENT)
        return read_document(node, destination);
    if (field->kind == FIELD_SECTIONS && node_has_type(node, JSON_ARRAY))
        return read_section_list(node, destination);
    return node_is_text(node) && read_text(source, field, node_get_str(node).data, destination);
}

static bool read_body(struct job *job, struct json_view body, struct compile_options *options)
{
    struct node root = node_create_root(job, body, code);
    if (!node_is(&root, JSON_OBJECT))
        return false;
    if (node_get_member(&root, "ops").json.shape)
        return node_error(&root, "this is a module, not a request: send it as {\"module\": ...}");
    for (uint32_t i = 0; i < node_count_members(&root); i++) {
        struct node member = node_get_member_at(&root, i);
        if (!read_member(&member, options))
            return false;
    }
    return options->module.tree.shape || options->module.text.data ||
           node_error(&root, "missing field 'module'");
}

static bool decode_base64_member(struct job *job, const char *name, struct str *text)
{
    char *bytes = arena_allocate_uninitialized(&job->arena, text->length / 4 * 3 + 2);
    size_t size, error_offset;
    if (!base64_decode(*text, bytes, &size, &error_offset))
        return diag_error(job, location_from_position(0), code,
                          "expected bytecode in base64 as '%s', found the byte 0x%02X at offset %zu", name,
                          (uint8_t)text->data[error_offset], error_offset);
    *text = (struct str){bytes, size};
    return true;
}

/* A JSON string cannot contain bytecode, so there it is in base64. Both forms have a recognizable prefix. */
static bool detect_bytecode(struct job *job, bool is_in_json, struct compile_options *options)
{
    struct str *text = &options->module.text;
    if (is_in_json ? str_starts_with(*text, BYTECODE_MAGIC_BASE64) : has_bytecode_magic(*text))
        options->input = INPUT_BYTECODE;
    return options->input != INPUT_BYTECODE || !is_in_json || decode_base64_member(job, "module", text);
}

static bool decode_check_output(struct job *job, struct check_request_options *check)
{
    return !check->output || !str_starts_with(check->output_text, BYTECODE_MAGIC_BASE64) ||
           decode_base64_member(job, "check_output", &check->output_text);
}

static bool check_combination(struct job *job, const struct compile_options *options)
{
    if (options->input == INPUT_JSON && (options->split_input_file || options->verify_diagnostics))
        return diag_error(job, location_from_position(0), code,
                          "split_input_file and verify_diagnostics read comments, which a JSON module lacks");
    if (options->input == INPUT_BYTECODE && options->verify_diagnostics)
        return diag_error(job, location_from_position(0), code,
                          "verify_diagnostics reads comments, which bytecode lacks");
    if (options->output == OUTPUT_BYTECODE && options->split_input_file)
        return diag_error(job, location_from_position(0), code,
                          "split_input_file cannot be used with bytecode output, which contains one module");
    if (options->output == OUTPUT_JSON && (options->elision.elements || options->elision.resource_bytes))
        return diag_error(
            job, location_from_position(0), code,
            "elide_elements_over and elide_resources_over need text output, but output is 'json'");
    if (!options->pipeline[strspn(options->pipeline, " \t\r\n")])
        return diag_error(
            job, location_from_position(0), code,
            "pipeline is empty, as an unset shell variable would leave it; expected a name such "
            "as 'default', a pass pipeline, or 'none' to run no passes");
    if (options->check.is_enabled && (options->split_input_file || options->verify_diagnostics))
        return diag_error(job, location_from_position(0), code,
                          "check cannot be combined with split_input_file or verify_diagnostics");
    if (!*options->split_marker)
        return diag_error(job, location_from_position(0), code, "split_marker must not be empty");
    return true;
}

static bool check_explain_options(struct job *job, const struct compile_options *options)
{
    const struct explain_options *explain = &options->explain;
    struct location no_location = location_from_position(0);
    for (size_t i = 0; i < GATE_COUNT; i++)
        if (explain->limits[i] && !parse_byte_size(explain->limits[i], &(uint64_t){}))
            return diag_error(
                job, no_location, code, "%s takes a size such as 4096, 64K or 1.5GiB, not '%.64s'",
                i == GATE_COPIED_BYTES ? "max_copied_bytes" : "max_peak_bytes", explain->limits[i]);
    if (!explain->format)
        return !(explain->only || explain->limits[GATE_COPIED_BYTES] || explain->limits[GATE_PEAK_BYTES]) ||
               diag_error(job, no_location, code,
                          "explain_only, max_copied_bytes and max_peak_bytes require explain");
    if (explain->trials > EXPLAIN_MAX_TRIALS)
        return diag_error(job, no_location, code, "explain_trials is %llu; expected at most %u",
                          (unsigned long long)explain->trials, EXPLAIN_MAX_TRIALS);
    return !(options->split_input_file || options->verify_diagnostics || options->check.is_enabled) ||
           diag_error(job, no_location, code,
                      "explain cannot be combined with split_input_file, verify_diagnostics or check");
}

bool options_read(struct job *job, const struct request *request, struct json_view body,
                  struct compile_options *options)
{
    *options = (struct compile_options){
        .pipeline = "default",
        .filename = "<input>",
        .bytecode_version = BYTECODE_CURRENT_VERSION,
        .split_marker = part_marker,
        .output_split_marker = part_marker,
        .report = body.shape || request->requests_json ? DEFAULT_SECTIONS : 0,
        .explain = {.top = EXPLAIN_DEFAULT_TOP, .trials = EXPLAIN_DEFAULT_TRIALS},
        .allow_unregistered_dialects = true,
    };
    struct value_source query = {job, nullptr};
    for (size_t i = 0; i < request->option_count; i++) {
        const struct request_option *option = &request->options[i];
        const struct field *field = find_field(query, option->name);
        if (!field ||
            !read_text(query, field, option->value ? option->value : "", (char *)options + field->offset))
            return false;
    }
    if (!body.shape)
        options->module.text = (struct str){request->body, request->body_size};
    else if (!read_body(job, body, options))
        return false;
    if (options->check.output || options->check.output_size) {
        options->output = OUTPUT_NONE; /* nothing is compiled */
        options->report = 0;
    }
    if (options->module.tree.shape)
        options->input = INPUT_JSON;
    else if (!detect_bytecode(job, body.shape, options))
        return false;
    if (options->input == INPUT_BYTECODE)
        options->split_input_file = false; /* it has no markers */
    return check_request_complete_options(job, &options->check, &options->module.text) &&
           decode_check_output(job, &options->check) && check_combination(job, options) &&
           check_explain_options(job, options) && pass_log_check_options(job, &options->pass_log);
}
