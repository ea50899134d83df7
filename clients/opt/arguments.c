/* LLVM's conventions, which getopt does not have: one dash or two, a value after `=` or as the next argument,
 * `=false` on a switch, and any pass as a flag. Pass flags are joined into one textual pipeline. */
#include "clients/opt/arguments.h"

#include "clients/common/memory_limit.h"
#include "clients/delegation/mlir_passes.h"
#include "clients/files/files.h"
#include "proto/pass_catalog.h"

#include <stdlib.h>

enum flag_kind {
    FLAG_SWITCH,
    FLAG_VALUE,
    FLAG_SPLIT,     /* a switch that may carry the marker */
    FLAG_LIST,      /* may be repeated; the values are joined with commas */
    FLAG_OP_MODELS, /* may be repeated */
};

struct flag {
    const char *name;
    enum flag_kind kind;
    size_t offset;
    const char *value_name;
    const char *help; /* null for an alias */
};

#define AT(field) offsetof(struct arguments, field)

static const struct flag flags[] = {
    {"o", FLAG_VALUE, AT(output), " FILE", "Write the output to FILE, atomically"},
    {"pass-pipeline", FLAG_VALUE, AT(pipeline), "=TEXT",
     "Run a textual pipeline, or upstream, default or compact"},
    {"p", FLAG_VALUE, AT(pipeline), nullptr, nullptr},
    {"emit", FLAG_VALUE, AT(emit), "=FORM", "Write mlir, generic, json, bytecode or none"},
    {"emit-bytecode", FLAG_SWITCH, AT(emit_bytecode), "", "The same as --emit=bytecode"},
    {"emit-bytecode-version", FLAG_VALUE, AT(bytecode_version), "=N",
     "Write version N of bytecode, from 0 to 6"},
    {"input", FLAG_VALUE, AT(input_form), "=FORM",
     "Read mlir or json; .json files and bytecode are recognized"},
    {"report", FLAG_VALUE, AT(report), "=FILE", "Write the report on copies and buffers to FILE, as JSON"},
    {"report-sections", FLAG_VALUE, AT(report_sections), "=LIST", "Choose the report's sections, or all"},
    {"op-models", FLAG_OP_MODELS, 0, "=FILE", "Declare your own ops; may be repeated"},
    {"server", FLAG_VALUE, AT(server), "=ADDRESS", "Compile on a daemon, through bufctl; also BUFD_SERVER"},
    {MLIR_OPT_FLAG, FLAG_VALUE, AT(delegation.program), "=PROGRAM",
     "Give other passes and syntax to this mlir-opt; also " MLIR_OPT_VARIABLE},
    {REPLACEMENT_FLAG, FLAG_VALUE, AT(delegation.replacement), "=PIPELINE",
     "Bufferize and deallocate with default or compact instead; also " REPLACEMENT_VARIABLE},
    {MEMORY_LIMIT_FLAG, FLAG_VALUE, AT(memory_limit), "=N",
     "Limit memory to N MiB; by default " MEMORY_LIMIT_DEFAULT_TEXT},
    {"allow-unregistered-dialect", FLAG_SWITCH, AT(allow_unregistered), "",
     "Accept other dialects in generic form"},
    {"mlir-print-op-generic", FLAG_SWITCH, AT(generic), "", "The same as --emit=generic"},
    {"mlir-print-debuginfo", FLAG_SWITCH, AT(debug_info), "", "Print locations"},
    {"mlir-print-local-scope", FLAG_SWITCH, AT(local_scope), "", "Print without aliases"},
    {"mlir-elide-elementsattrs-if-larger", FLAG_VALUE, AT(elide_elements), "=N",
     "Leave out constants of more than N elements"},
    {"mlir-elide-resource-strings-if-larger", FLAG_VALUE, AT(elide_resources), "=N",
     "Leave out resources of more than N characters"},
    {"split-input-file", FLAG_SPLIT, AT(split), "[=MARKER]",
     "Compile the parts between `// -----` separately"},
    {"output-split-marker", FLAG_VALUE, AT(output_split_marker), "=TEXT", "Print this between the parts"},
    {"verify-diagnostics", FLAG_SWITCH, AT(verify_diagnostics), "", "Check the expected-error comments"},
    {"verify-each", FLAG_SWITCH, AT(verify_each), "", "Run the verifier after each pass"},
    {"mlir-disable-threading", FLAG_SWITCH, AT(disable_threading), "",
     "Compile the parts of a split file on one thread"},
    {"mlir-timing", FLAG_SWITCH, AT(timing), "", "Print the time of each stage and pass"},
    {"mlir-print-ir-before", FLAG_LIST, AT(print_ir_before), "=PASS,...", "Print the IR before these passes"},
    {"mlir-print-ir-after", FLAG_LIST, AT(print_ir_after), "=PASS,...", "Print the IR after these passes"},
    {"mlir-print-ir-before-all", FLAG_SWITCH, AT(print_ir_before_all), "", "Print the IR before each pass"},
    {"mlir-print-ir-after-all", FLAG_SWITCH, AT(print_ir_after_all), "", "Print the IR after each pass"},
    {"mlir-print-ir-after-change", FLAG_SWITCH, AT(print_ir_after_change), "",
     "When printing the IR after a pass, print it only if it changed"},
    {"mlir-print-ir-after-failure", FLAG_SWITCH, AT(print_ir_after_failure), "",
     "Print the IR after a pass only if the pass failed"},
    {"dump-pass-pipeline", FLAG_SWITCH, AT(dump_pass_pipeline), "", "Print the expanded pipeline"},
    {"mlir-pass-statistics", FLAG_SWITCH, AT(pass_statistics), "",
     "Print how many ops each pass created and erased"},
    {"help", FLAG_SWITCH, AT(help), "", "Print this help"},
    {"h", FLAG_SWITCH, AT(help), nullptr, nullptr},
    {"version", FLAG_SWITCH, AT(version), "", "Print the version"},
};

void print_flags(FILE *out)
{
    constexpr int HELP_COLUMN = 32;
    for (const struct flag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
        if (flag->help) {
            int width = fprintf(out, "  %s%s%s", flag->name[1] ? "--" : "-", flag->name, flag->value_name);
            if (width > HELP_COLUMN - 2)
                fprintf(out, "\n%*s%s\n", HELP_COLUMN, "", flag->help);
            else
                fprintf(out, "%*s%s\n", HELP_COLUMN - width, "", flag->help);
        }
    }
}

static const struct flag *find_flag(struct str name)
{
    for (const struct flag *flag = flags; flag < flags + COUNT_OF(flags); flag++)
        if (str_equal_text(name, flag->name))
            return flag;
    return nullptr;
}

[[noreturn]] static void report_unknown_flag(struct str name)
{
    if (mlir_has_pass(name))
        exit_with_error(EXIT_USAGE, "bufd has no pass '%.*s'; to run it in mlir-opt, " DELEGATION_ADVICE,
                        STR_ARG(name));
    struct name_matcher matcher = {.query = name};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        name_matcher_add_candidate(&matcher, flags[i].name);
    pass_catalog_add_candidates(&matcher);
    if (name_matcher_has_match(&matcher))
        exit_with_error(EXIT_USAGE, "unknown flag '--%.*s'; did you mean '--%s'?", STR_ARG(name),
                        matcher.best);
    exit_with_error(EXIT_USAGE,
                    "unknown flag '--%.*s'; see --help. To run a pass of another *-opt, " DELEGATION_ADVICE,
                    STR_ARG(name));
}

/* Returns how many further arguments belong to the flag. */
static int skip_foreign_flag(struct str name, const char *value)
{
    bool takes_value;
    if (!handle_foreign_flag(name, &takes_value))
        report_unknown_flag(name);
    return takes_value && !value;
}

/* Every run of the program gets the flag. `value` may be null. */
static void add_program_flag(struct arguments *arguments, struct str name, const char *value)
{
    char *flag;
    if (asprintf(&flag, "--%.*s%s%s", STR_ARG(name), value ? "=" : "", value ? value : "") < 0)
        exit_with_error(EXIT_SERVICE_FAILED, "out of memory");
    if (!delegation_add_flag(&arguments->delegation, flag))
        exit_with_error(EXIT_USAGE, "too many flags for mlir-opt at '%s'; expected at most %d besides passes",
                        flag, MAX_PROGRAM_FLAG_COUNT);
}

/* Classifies a flag that is not in `flags`. PROGRAM_FLAG_UNLISTED means that it is not delegated. */
static enum program_flag_kind classify_flag(const struct delegation_settings *delegation, struct str name)
{
    if (pass_catalog_contains(name))
        return PROGRAM_FLAG_PASS;
    if (!delegation_has_program(delegation) || str_starts_with(name, "bufd-") ||
        str_equal_text(name, "no-implicit-module"))
        return PROGRAM_FLAG_UNLISTED;
    enum program_flag_kind kind = mlir_has_pass(name) ? PROGRAM_FLAG_PASS : classify_foreign_flag(name);
    if (kind == PROGRAM_FLAG_UNLISTED)
        kind = classify_program_flag(delegation->program, name);
    /* The program rejects a name that it lacks, and suggests one of its own. */
    return kind == PROGRAM_FLAG_UNLISTED ? PROGRAM_FLAG_PASS : kind;
}

static bool parse_bool_flag(const char *name, const char *value)
{
    if (!value || !*value || strcasecmp(value, "true") == 0 || strcmp(value, "1") == 0 ||
        strcmp(value, "all") == 0)
        return true;
    if (strcasecmp(value, "false") != 0 && strcmp(value, "0") != 0)
        exit_with_error(EXIT_USAGE, "--%s takes true or false, not '%s'", name, value);
    return false;
}

static void append_list_item(char **list, const char *item)
{
    char *joined;
    if (asprintf(&joined, "%s%s%s", *list ? *list : "", *list ? "," : "", item) < 0)
        exit_with_error(EXIT_SERVICE_FAILED, "out of memory");
    free(*list);
    *list = joined;
}

static void set_flag(struct arguments *arguments, const struct flag *flag, const char *value)
{
    void *field = (char *)arguments + flag->offset;
    switch (flag->kind) {
    case FLAG_SWITCH:
        *(bool *)field = parse_bool_flag(flag->name, value);
        /* mlir-opt verifies after each pass unless it is told not to. */
        if (field == &arguments->verify_each && !arguments->verify_each)
            add_program_flag(arguments, str_from_text(flag->name), "false");
        break;
    case FLAG_VALUE:
        *(const char **)field = value;
        break;
    case FLAG_LIST:
        append_list_item(field, value);
        break;
    case FLAG_SPLIT:
        arguments->split = true;
        arguments->split_marker = value && *value ? value : nullptr;
        break;
    case FLAG_OP_MODELS:
        arguments->op_models[arguments->op_model_count++] = value;
        break;
    }
}

/* Build systems often leave a pair of quotes or braces around a pass's options. */
static struct str strip_delimiters(const char *options)
{
    struct str text = str_from_text(options);
    bool quoted = text.length >= 2 && strchr("\"'", options[0]) && options[text.length - 1] == options[0];
    bool braced = text.length >= 2 && options[0] == '{' && options[text.length - 1] == '}';
    return quoted || braced ? (struct str){options + 1, text.length - 2} : text;
}

static char *add_pass(char *to, bool first, struct str name, const char *options)
{
    if (!first)
        *to++ = ',';
    to = mempcpy(to, name.data, name.length);
    if (options) {
        struct str text = strip_delimiters(options);
        *to++ = '{';
        to = mempcpy(to, text.data, text.length);
        *to++ = '}';
    }
    return to;
}

static void set_input(struct arguments *arguments, const char *path)
{
    if (arguments->input)
        exit_with_error(EXIT_USAGE, "one input at most, but got '%s' and '%s'", arguments->input, path);
    arguments->input = path;
}

static void apply_defaults(struct arguments *arguments, const char *passes)
{
    if (arguments->pipeline && *passes)
        exit_with_error(EXIT_USAGE,
                        "--pass-pipeline cannot be used together with flags for single passes, but got '%s'",
                        passes);
    if (!arguments->pipeline)
        arguments->pipeline = *passes ? passes : "none";
    if (!arguments->input)
        arguments->input = "-";
    if (!arguments->output)
        arguments->output = "-";
    if (arguments->emit_bytecode)
        arguments->emit = "bytecode";
    if (!arguments->emit || (arguments->generic && strcmp(arguments->emit, "mlir") == 0))
        arguments->emit = arguments->generic ? "generic" : "mlir";
    if (arguments->bytecode_version && strcmp(arguments->emit, "bytecode") != 0)
        exit_with_error(EXIT_USAGE,
                        "--emit-bytecode-version needs --emit-bytecode, but the output form is '%s'",
                        arguments->emit);
    if (!arguments->input_form)
        arguments->input_form = path_is_json(arguments->input) ? "json" : "mlir";
    if (arguments->memory_limit && !parse_memory_limit(arguments->memory_limit, &arguments->memory_limit_mb))
        exit_with_error(EXIT_USAGE, MEMORY_LIMIT_ERROR_FORMAT, arguments->memory_limit);
    if (!delegation_is_replacement_valid(&arguments->delegation))
        exit_with_error(EXIT_USAGE, REPLACEMENT_ERROR_FORMAT, arguments->delegation.replacement);
    if (!arguments->server)
        arguments->server = getenv("BUFD_SERVER");
    if (arguments->server && !*arguments->server)
        arguments->server = nullptr;
}

/* Returns the name in "-NAME", "--NAME" or "--NAME=VALUE", and sets `*value`, to null if there is none. */
static struct str split_flag(const char *argument, const char **value)
{
    argument += argument[1] == '-' ? 2 : 1;
    struct str name = {argument, strcspn(argument, "=")};
    *value = argument[name.length] ? argument + name.length + 1 : nullptr;
    return name;
}

/* The program determines the meaning of other flags, wherever it is named. */
static void find_program(struct delegation_settings *delegation, int argc, char **argv)
{
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        const char *value;
        if (argv[i][0] == '-' && str_equal_text(split_flag(argv[i], &value), MLIR_OPT_FLAG))
            delegation->program = value || i + 1 == argc ? value : argv[++i];
    }
}

void arguments_parse(struct arguments *arguments, int argc, char **argv)
{
    /* One block holds the list of op model files and the pipeline. A pass's flag is at most one byte shorter
     * than its part of the pipeline. */
    size_t pipeline_capacity = 1;
    for (int i = 1; i < argc; i++)
        pipeline_capacity += strlen(argv[i]) + 1;
    *arguments = (struct arguments){.op_models = calloc(1, argc * sizeof(char *) + pipeline_capacity)};
    if (!arguments->op_models)
        exit_with_error(EXIT_SERVICE_FAILED, "out of memory");
    struct delegation_settings delegation = delegation_get_environment_settings();
    find_program(&delegation, argc, argv);
    arguments->delegation = delegation;
    char *passes = (char *)(arguments->op_models + argc);
    char *passes_end = passes;
    bool only_files = false;
    for (int i = 1; i < argc; i++) {
        const char *argument = argv[i];
        if (only_files || argument[0] != '-' || !argument[1]) {
            set_input(arguments, argument);
            continue;
        }
        only_files = strcmp(argument, "--") == 0;
        if (only_files)
            continue;
        const char *value;
        struct str name = split_flag(argument, &value);
        const struct flag *flag = find_flag(name);
        enum program_flag_kind kind = flag ? PROGRAM_FLAG_UNLISTED : classify_flag(&delegation, name);
        bool takes_value =
            flag ? flag->kind != FLAG_SWITCH && flag->kind != FLAG_SPLIT : kind == PROGRAM_FLAG_WITH_VALUE;
        if (takes_value && !value) {
            if (++i == argc)
                exit_with_error(EXIT_USAGE, "%s needs a value", argument);
            value = argv[i];
        }
        if (flag)
            set_flag(arguments, flag, value);
        else if (kind == PROGRAM_FLAG_PASS)
            passes_end = add_pass(passes_end, passes_end == passes, name, value);
        else if (kind == PROGRAM_FLAG_UNLISTED)
            i += skip_foreign_flag(name, value);
        else
            add_program_flag(arguments, name, value);
    }
    if (arguments->disable_threading)
        add_program_flag(arguments, str_from_text("mlir-disable-threading"), nullptr);
    if (arguments->timing)
        add_program_flag(arguments, str_from_text("mlir-timing"), nullptr);
    apply_defaults(arguments, passes);
}

void arguments_destroy(struct arguments *arguments)
{
    for (const char *const *flag = arguments->delegation.flags; *flag; flag++)
        free((char *)*flag);
    free(arguments->op_models);
    free(arguments->print_ir_before);
    free(arguments->print_ir_after);
}

size_t arguments_to_options(const struct arguments *arguments, struct request_option *options)
{
    const char *sections = arguments->report_sections ? arguments->report_sections : "default";
    const struct request_option all[] = {
        {"pipeline", arguments->pipeline},
        {"output", arguments->emit},
        {"bytecode_version", arguments->bytecode_version},
        {"input", arguments->input_form},
        {"filename", path_get_label(arguments->input)},
        {"report", arguments->report ? sections : nullptr},
        {"allow_unregistered_dialects", arguments->allow_unregistered ? "true" : "false"},
        {"debug_info", arguments->debug_info ? "true" : nullptr},
        {"local_scope", arguments->local_scope ? "true" : nullptr},
        {"elide_elements_over", arguments->elide_elements},
        {"elide_resources_over", arguments->elide_resources},
        {"split_input_file", arguments->split ? "true" : nullptr},
        {"split_marker", arguments->split_marker},
        {"output_split_marker", arguments->output_split_marker},
        {"verify_diagnostics", arguments->verify_diagnostics ? "true" : nullptr},
        {"verify_each", arguments->verify_each ? "true" : nullptr},
        {"print_ir_before", arguments->print_ir_before_all ? "all" : arguments->print_ir_before},
        {"print_ir_after", arguments->print_ir_after_all ? "all" : arguments->print_ir_after},
        {"print_ir_after_change", arguments->print_ir_after_change ? "true" : nullptr},
        {"print_ir_after_failure", arguments->print_ir_after_failure ? "true" : nullptr},
        {"dump_pass_pipeline", arguments->dump_pass_pipeline ? "true" : nullptr},
        {"pass_statistics", arguments->pass_statistics ? "true" : nullptr},
    };
    static_assert(COUNT_OF(all) < MAX_REQUEST_OPTION_COUNT, "one element is reserved for the op models");
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (all[i].value)
            options[count++] = all[i];
    return count;
}
