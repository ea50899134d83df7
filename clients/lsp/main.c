/* bufd-lsp: reads the flags and sets up the session. */
#include "clients/lsp/server.h"

#include "clients/common/memory_limit.h"
#include "clients/common/op_model_files.h"
#include "proto/heap_settings.h"
#include "proto/source_query.h"
#include "proto/standard_descriptors.h"

#include <error.h>
#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

constexpr int EDITOR_RETRIES = 2;

static const char help[] =
    "Usage: bufd-lsp [OPTION]...\n"
    "Show an editor what bufferizing MLIR copies and allocates, and why.\n"
    "It speaks the Language Server Protocol on standard input and output.\n"
    "\n"
    "Options:\n"
    "  -p, --pipeline P       upstream, default, compact, a daemon's own name, or pipeline text [default]\n"
    "      --dimensions LIST  names, values and bounds of dimensions, as in 'seq:%tokens[1]=40<=2048'\n"
    "      --op-models FILE   describe your own ops; may be repeated\n"
    "  -s, --server ADDRESS   compile on a daemon: unix:PATH, HOST:PORT or a URL [$BUFD_SERVER]\n"
    "      --token-file FILE  send this file's first line as the token [$BUFD_TOKEN_FILE]\n"
    "      --ca-file FILE     trust these certificates for https [$BUFD_CA_FILE]\n"
    "      --" MEMORY_LIMIT_FLAG " N  memory limit of a compile in process [" MEMORY_LIMIT_DEFAULT_TEXT "]\n"
    "      --" MLIR_OPT_FLAG " PROGRAM  give other passes and syntax to this mlir-opt [$" MLIR_OPT_VARIABLE
    "]\n"
    "      --" REPLACEMENT_FLAG " P  bufferize with default or compact instead [$" REPLACEMENT_VARIABLE "]\n"
    "      --stdio            do nothing; some editors pass it\n"
    "  -h, --help             show this help\n"
    "      --version          show the version\n"
    "\n"
    "Exit status: 0 after a shutdown request, 1 without one, 2 wrong usage, 3 the system failed.\n";

static void add_op_models(struct op_model_files *files, const char *path)
{
    char cause[CLIENT_ERROR_MAX];
    if (!op_model_files_add(files, path, cause))
        error(EXIT_USAGE, 0, "%s", cause);
}

static void read_flags(int argc, char **argv, struct session *session, struct client_options *client,
                       struct op_model_files *op_models)
{
    static const struct option flags[] = {
        {"pipeline", required_argument, nullptr, 'p'},
        {"dimensions", required_argument, nullptr, 'D'},
        {"op-models", required_argument, nullptr, 'm'},
        {"server", required_argument, nullptr, 's'},
        {"token-file", required_argument, nullptr, 't'},
        {"ca-file", required_argument, nullptr, 'c'},
        {MEMORY_LIMIT_FLAG, required_argument, nullptr, 'l'},
        {"stdio", no_argument, nullptr, 'i'},
        {"help", no_argument, nullptr, 'h'},
        {"version", no_argument, nullptr, 'v'},
        {MLIR_OPT_FLAG, required_argument, nullptr, 'd'},
        {REPLACEMENT_FLAG, required_argument, nullptr, 'r'},
        {0},
    };
    for (int flag; (flag = getopt_long(argc, argv, "p:s:h", flags, nullptr)) != -1;) {
        switch (flag) {
        case 'p':
            session->pipeline = optarg;
            break;
        case 'D':
            session->dimensions = optarg;
            break;
        case 'm':
            add_op_models(op_models, optarg);
            break;
        case 's':
            client->server = optarg;
            break;
        case 't':
            client->token_file = optarg;
            break;
        case 'c':
            client->ca_file = optarg;
            break;
        case 'l':
            if (!parse_memory_limit(optarg, &client->memory_limit_mb))
                error(EXIT_USAGE, 0, MEMORY_LIMIT_ERROR_FORMAT, optarg);
            session->memory_limit_mb = client->memory_limit_mb;
            break;
        case 'd':
            client->delegation.program = optarg;
            break;
        case 'r':
            client->delegation.replacement = optarg;
            break;
        case 'i':
            break;
        case 'h':
        case 'v':
            fputs(flag == 'h' ? help : "bufd-lsp " BUFD_VERSION "\n", stdout);
            exit(EXIT_DONE);
        default:
            error(EXIT_USAGE, 0, "see --help");
        }
    }
    if (optind < argc)
        error(EXIT_USAGE, 0, "unexpected argument '%s': files come from the editor; see --help",
              argv[optind]);
}

int main(int argc, char **argv)
{
    reserve_standard_descriptors();
    heap_retain_freed_pages();
    json_object_seed(0);
    signal(SIGPIPE, SIG_IGN);
    struct session session = {.pipeline = "default", .dimensions = ""};
    struct client_options options = client_get_default_options();
    options.retries = EDITOR_RETRIES;
    struct op_model_files op_model_files = {};
    read_flags(argc, argv, &session, &options, &op_model_files);

    char cause[CLIENT_ERROR_MAX];
    struct source_parser *parser = source_parser_create(op_model_files.text, cause, sizeof cause);
    if (!parser)
        error(EXIT_USAGE, 0, "%s", cause);
    session.parser = parser;
    session.op_models_text = op_model_files.text;
    session.client = client_open(&options, cause);
    if (!session.client)
        error(EXIT_USAGE, 0, "%s", cause);

    int code = serve_session(&session);
    client_close(session.client);
    source_parser_destroy(parser);
    op_model_files_destroy(&op_model_files);
    return code;
}
