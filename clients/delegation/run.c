#include "clients/delegation/run.h"

#include "clients/delegation/mlir_passes.h"
#include "proto/excerpt.h"

const char *run_get_option(const struct delegated_run *run, const char *name, const char *default_value)
{
    for (size_t i = run->request->option_count; i--;) {
        const struct request_option *option = &run->request->options[i];
        if (strcmp(option->name, name) == 0)
            return option->value ? option->value : "";
    }
    return default_value;
}

bool run_is_option_on(const struct delegated_run *run, const char *name, bool default_value)
{
    const char *value = run_get_option(run, name, nullptr);
    return value ? !name_list_contains(" false 0 ", str_from_text(value)) : default_value;
}

bool run_has_op_models(const struct delegated_run *run)
{
    return run->settings->has_op_models || run_get_option(run, "op_models", nullptr);
}

const char *run_get_split_marker(const struct delegated_run *run)
{
    return run_is_option_on(run, "split_input_file", false) ? run_get_option(run, "split_marker", "// -----")
                                                            : nullptr;
}

struct str run_get_stage_input(const struct delegated_run *run, struct stage_role role)
{
    if (role.is_first)
        return (struct str){run->request->body, run->request->body_size};
    if (!run->module.size && run->splices.size)
        return (struct str){run->mapping.data, run->mapping.size};
    return (struct str){run->module.data ? run->module.data : "", run->module.size};
}

bool run_allows_splices(const struct delegated_run *run, struct stage_role role)
{
    return !run_get_split_marker(run) &&
           (!role.is_last || (run->request->allows_splices && !run->request->requests_json));
}

void run_add_message(struct delegated_run *run, enum severity severity, const char *message)
{
    diag_add(&run->job, severity, location_from_position(0), "delegation", message);
    buffer_printf(&run->messages, "%s: ", severity_get_name(severity));
    buffer_append_printable(&run->messages, str_from_text(message));
    buffer_append_char(&run->messages, '\n');
}
