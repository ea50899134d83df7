/* The options of a request, from its JSON body or its query string. */
#ifndef BUFD_PROTO_OPTIONS_H
#define BUFD_PROTO_OPTIONS_H

#include "core/ir/job.h"
#include "core/text/text.h"
#include "proto/check_request.h"
#include "proto/explain.h"
#include "proto/json_document.h"
#include "proto/pass_log.h"
#include "proto/request.h"

enum input_form { INPUT_MLIR, INPUT_JSON, INPUT_BYTECODE };
enum output_form { OUTPUT_MLIR, OUTPUT_GENERIC, OUTPUT_JSON, OUTPUT_NONE, OUTPUT_BYTECODE };

/* One more section than the core knows of: the input line behind each output line. */
constexpr int REPORT_LINES = REPORT_ALIASES << 1;

/* A JSON document that came as a tree or as text; or neither, when it is absent. */
struct document {
    struct json_view tree;
    struct str text;
};

/* Everything is borrowed from the request and its tree. */
struct compile_options {
    struct document module;
    struct document op_models;
    const char *pipeline;
    const char *filename;
    const char *dimensions;
    const char *split_marker;
    const char *output_split_marker;
    unsigned input;  /* an enum input_form */
    unsigned output; /* an enum output_form */
    unsigned report; /* of enum report_section */
    unsigned bytecode_version;
    struct elision elision;
    struct pass_log_options pass_log;
    struct check_request_options check;
    struct explain_options explain;
    bool allow_unregistered_dialects;
    bool debug_info;
    bool local_scope;
    bool split_input_file;
    bool verify_diagnostics;
    bool verify_each;
};

/* `body` has no shape unless the request is JSON. Returns false after reporting an error. */
bool options_read(struct job *job, const struct request *request, struct json_view body,
                  struct compile_options *options);

#endif
