/* bufd-opt's command line, in every syntax that mlir-opt accepts. */
#ifndef BUFD_CLIENTS_OPT_ARGUMENTS_H
#define BUFD_CLIENTS_OPT_ARGUMENTS_H

#include "clients/delegation/delegation.h"
#include "clients/opt/fatal_error.h"
#include "core/support/str.h"
#include "proto/reply.h"

#include <stdio.h>

/* The strings last until the program ends. Those that were not given are null, unless they have a default. */
struct arguments {
    const char *input;
    const char *output;
    const char *pipeline;
    const char *emit;
    const char *bytecode_version;
    const char *input_form;
    const char *report;
    const char *report_sections;
    const char *elide_elements;
    const char *elide_resources;
    const char *split_marker;
    const char *output_split_marker;
    char *print_ir_before; /* owned */
    char *print_ir_after;  /* owned */
    const char *server;
    struct delegation_settings delegation; /* owns its flags */
    const char *memory_limit;
    unsigned memory_limit_mb; /* parsed; 0 for the default */
    const char **op_models;
    size_t op_model_count;
    bool allow_unregistered;
    bool generic;
    bool emit_bytecode;
    bool debug_info;
    bool local_scope;
    bool split;
    bool verify_diagnostics;
    bool verify_each;
    bool timing;
    bool disable_threading;
    bool print_ir_before_all;
    bool print_ir_after_all;
    bool print_ir_after_change;
    bool print_ir_after_failure;
    bool dump_pass_pipeline;
    bool pass_statistics;
    bool help;
    bool version;
};

/* Exits with EXIT_USAGE after a message if they are invalid. */
void arguments_parse(struct arguments *arguments, int argc, char **argv);
void arguments_destroy(struct arguments *arguments);

#define DELEGATION_ADVICE "name the program with --" MLIR_OPT_FLAG " or " MLIR_OPT_VARIABLE

constexpr int MAX_REQUEST_OPTION_COUNT = 32;
constexpr int MAX_RESPONSE_FILE_COUNT = 100;

/* The request's options, apart from the op models. Returns their count. */
size_t arguments_to_options(const struct arguments *arguments, struct request_option *options);

/* Replaces each @FILE by the words in that file. They last until the program ends. */
void expand_response_files(int *argc, char ***argv);
/* Returns the path of a response file that was read, or null if `index` is past the last. */
const char *get_response_file_path(size_t index);
/* Handles a flag of mlir-opt's that bufd-opt lacks: ignores it, perhaps with a warning, or exits.
 * False if there is no such flag. `*takes_value` says whether it has a value. */
bool handle_foreign_flag(struct str name, bool *takes_value);

enum program_flag_kind {
    PROGRAM_FLAG_UNLISTED,
    PROGRAM_FLAG_PASS,
    PROGRAM_FLAG_SWITCH,
    PROGRAM_FLAG_WITH_VALUE,
};

/* Classifies a flag that every mlir-opt has and that can be delegated; otherwise PROGRAM_FLAG_UNLISTED. */
enum program_flag_kind classify_foreign_flag(struct str name);
/* The first call runs `program`, and exits if that fails. */
enum program_flag_kind classify_program_flag(const char *program, struct str name);

void print_flags(FILE *out);
void print_help(FILE *out);
/* Replaces this process by `bufctl compile`. */
[[noreturn]] void exec_bufctl(const struct arguments *arguments);

#endif
