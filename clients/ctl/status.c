/* bufctl status: prints GET /v1/status as text or as raw JSON. */
#include "clients/ctl/command.h"

#include <errno.h>
#include <jansson.h>
#include <stdio.h>

static long long get_integer(const json_t *object, const char *name)
{
    return json_integer_value(json_object_get(object, name));
}

static double get_mebibytes(const json_t *object, const char *name)
{
    return (double)get_integer(object, name) / (1 << 20);
}

static void print_status(const json_t *status, const char *version, const char *server)
{
    const json_t *queue = json_object_get(status, "queue");
    const json_t *cache = json_object_get(status, "cache");
    const json_t *memory = json_object_get(status, "memory");
    long long uptime = get_integer(status, "uptime_seconds");
    printf("bufd %s at %s, %s for %lldh %02lldm %02llds\n", version, server,
           json_is_true(json_object_get(status, "draining")) ? "draining; up" : "up", uptime / 3600,
           uptime / 60 % 60, uptime % 60);
    printf("  requests  %lld so far, %lld connections open\n", get_integer(status, "requests"),
           get_integer(status, "connections"));
    printf("  compiles  %lld running on %lld workers, %lld waiting\n", get_integer(queue, "running"),
           get_integer(status, "workers"), get_integer(queue, "waiting"));
    printf("  cache     %lld results in %.1f of %.0f MB; %lld hits, %lld coalesced, %lld misses\n",
           get_integer(cache, "entries"), get_mebibytes(cache, "bytes"),
           get_mebibytes(cache, "capacity_bytes"), get_integer(cache, "hits"),
           get_integer(cache, "coalesced"), get_integer(cache, "misses"));
    printf("  memory    %.1f MB resident, %.1f MB in requests\n", get_mebibytes(memory, "resident_bytes"),
           get_mebibytes(memory, "request_bytes"));
    puts("limits");
    const char *name;
    json_t *value;
    json_object_foreach (json_object_get(status, "limits"), name, value)
        printf("  %-18s %lld\n", name, json_integer_value(value));
}

static int print_reply(const struct reply *reply, const char *server, bool as_json)
{
    json_t *status = json_loadb(reply->body.data, reply->body.size, 0, nullptr);
    const char *version = json_string_value(json_object_get(status, "version"));
    const char *failure = "the server's response is not a bufd status";
    json_unpack(json_array_get(json_object_get(status, "diagnostics"), 0), "{s:s}", "message", &failure);
    int code = EXIT_DONE;
    if (reply->outcome != REPLY_OK || !version)
        code = report_error(EXIT_SERVICE_FAILED, "%s", failure);
    else if (as_json)
        fwrite(reply->body.data, 1, reply->body.size, stdout);
    else
        print_status(status, version, server);
    if (fflush(stdout) != 0 || ferror(stdout))
        code = report_error(EXIT_SERVICE_FAILED, "cannot write to standard output: %s", strerror(errno));
    json_decref(status);
    return code;
}

int run_status_command(int argc, char **argv)
{
    bool as_json = false;
    const struct flag flags[] = {
        {"json", nullptr, "print the daemon's own JSON", .is_on = &as_json},
        {0},
    };
    const struct command command = {
        .usage = "status [OPTION]...",
        .description = "Show a daemon's load, cache and limits.",
        .flags = flags,
    };
    struct invocation invocation;
    command_parse(&command, argc, argv, &invocation);
    if (invocation.operand_count)
        return report_error(EXIT_USAGE, "unexpected argument '%s'; name the daemon with --server",
                            invocation.operands[0]);
    if (!client_options_has_server(&invocation.client))
        return report_error(EXIT_USAGE, "status needs a daemon: give --server, or set BUFD_SERVER");
    struct client *client = command_open_client(&invocation);
    if (!client)
        return EXIT_USAGE;

    struct reply reply;
    client_get(client, "/v1/status", &reply);
    client_close(client);
    int code = print_reply(&reply, invocation.client.server, as_json);
    reply_free(&reply);
    return code;
}
