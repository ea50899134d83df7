/* The differential fuzzer: it mutates valid programs, compiles them, and compares the output with the source
 * by executing both. docs/testing.md describes its use. */
#include "clients/files/files.h"
#include "tests/fuzz/differential/findings.h"
#include "tests/fuzz/differential/mutations.h"
#include "tests/fuzz/differential/pipelines.h"
#include "tests/fuzz/differential/statements.h"

#include <fts.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

constexpr uint32_t MUTATIONS_PER_EPISODE = 12;
constexpr size_t MAX_SEED_BYTES = 64 << 10;

static const char usage[] = "usage: fuzz_differential [OPTIONS] [SEED FILES AND DIRECTORIES]\n"
                            "  --seconds=N       stop after N seconds of wall time (default: 60)\n"
                            "  --programs=N      stop after N checked programs instead\n"
                            "  --seed=N          of the random number generator (default: 0)\n"
                            "  --pipeline=TEXT   use this pipeline instead of random ones\n"
                            "  --ops=N           shrink programs that have more ops (default: 60)\n"
                            "  --findings=DIR    for the minimized failures (default: findings)\n"
                            "  --stop-at-first   stop after one finding\n"
                            "  --replay          check each file unchanged, with its '// PIPELINE:' line\n"
                            "  --symbolic        check in symbolic mode, to find its false alarms\n"
                            "  --verbose         print why each program was discarded\n"
                            "Exits with 1 if there is a finding, and with 2 after any other error.\n";

struct fuzzer {
    uint64_t seconds, program_limit, random, op_limit;
    const char *fixed_pipeline;
    bool stops_at_first, replays, is_symbolic, is_verbose;

    struct arena arena;
    VEC(struct str) seeds;
    struct findings findings;
    uint64_t outcome_counts[TRIAL_OUTCOME_COUNT];

    uint64_t disabled_statements;
    struct buffer current, candidate, pipeline;
};

static struct mutator create_mutator(struct fuzzer *fuzzer, struct job *job, struct op *module)
{
    return (struct mutator){.job = job,
                            .module = module,
                            .random = &fuzzer->random,
                            .disabled_statements = fuzzer->disabled_statements};
}

static bool apply_generation(struct job *job, struct op *module, void *data)
{
    struct mutator mutator = create_mutator(data, job, module);
    generate_program(&mutator);
    return true;
}

static bool apply_shrinking(struct job *job, struct op *module, void *data)
{
    struct mutator mutator = create_mutator(data, job, module);
    shrink_program(&mutator, (uint32_t)((struct fuzzer *)data)->op_limit);
    return true;
}

static bool apply_mutation(struct job *job, struct op *module, void *data)
{
    apply_shrinking(job, module, data);
    struct mutator mutator = create_mutator(data, job, module);
    mutate_program(&mutator);
    return true;
}

static struct trial_result run_trial(struct fuzzer *fuzzer, struct str text, struct str pipeline)
{
    struct trial_result result = trial_run(text, pipeline);
    fuzzer->outcome_counts[result.outcome]++;
    if (result.outcome == TRIAL_FAILED)
        findings_add(&fuzzer->findings, text, pipeline, result);
    else if (result.outcome != TRIAL_PASSED && fuzzer->is_verbose)
        printf("discarded: %s: %s: %s\n", result.code, result.subject, result.message);
    return result;
}

/* Edits `text` and checks the result, which becomes the current program if it passes. */
static bool try_edit(struct fuzzer *fuzzer, struct str text, bool (*edit)(struct job *, struct op *, void *))
{
    if (!edit_program(text, edit, fuzzer, &fuzzer->candidate)) {
        fuzzer->outcome_counts[TRIAL_INVALID]++;
        return false;
    }
    fuzzer->pipeline.length = 0;
    if (fuzzer->fixed_pipeline)
        buffer_append_text(&fuzzer->pipeline, fuzzer->fixed_pipeline);
    else
        append_random_pipeline(&fuzzer->random, &fuzzer->pipeline);
    if (run_trial(fuzzer, buffer_as_str(&fuzzer->candidate), buffer_as_str(&fuzzer->pipeline)).outcome !=
        TRIAL_PASSED)
        return false;
    buffer_assign(&fuzzer->current, buffer_as_str(&fuzzer->candidate));
    return true;
}

/* An episode starts from a seed or from a new program, and accumulates mutations. */
static void run_episode(struct fuzzer *fuzzer)
{
    fuzzer->disabled_statements = draw_disabled_statements(&fuzzer->random);
    bool uses_seed = fuzzer->seeds.count && choose_index(&fuzzer->random, 4) == 0;
    struct str start = uses_seed ? fuzzer->seeds.items[choose_index(&fuzzer->random, fuzzer->seeds.count)]
                                 : str_from_text("module {}");
    if (!try_edit(fuzzer, start, uses_seed ? apply_shrinking : apply_generation))
        return;
    for (uint32_t i = 0; i < MUTATIONS_PER_EPISODE * (1 + uses_seed); i++)
        try_edit(fuzzer, buffer_as_str(&fuzzer->current), apply_mutation);
}

static void replay_file(struct fuzzer *fuzzer, const char *path, struct str text)
{
    static const char directive[] = "// PIPELINE: ";
    const char *line = strstr(text.data, directive);
    struct str pipeline = str_from_text(fuzzer->fixed_pipeline ? fuzzer->fixed_pipeline : "default");
    if (line && !fuzzer->fixed_pipeline)
        pipeline = (struct str){line + strlen(directive), strcspn(line + strlen(directive), "\r\n")};
    struct trial_result result = trial_run(text, pipeline);
    fuzzer->outcome_counts[result.outcome]++;
    if (result.outcome != TRIAL_PASSED) {
        printf("%s: %s: %s: %s\n", path, result.outcome == TRIAL_FAILED ? "failed" : "not checked",
               result.code, result.message);
        fuzzer->findings.count++;
    }
}

static int compare_entries(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool read_seeds(struct fuzzer *fuzzer, char *const *paths)
{
    FTS *tree = fts_open(paths, FTS_LOGICAL | FTS_NOCHDIR, compare_entries);
    bool is_ok = true;
    for (const FTSENT *entry; is_ok && (entry = fts_read(tree));) {
        const char *extension = strrchr(entry->fts_name, '.');
        if (entry->fts_info == FTS_D || entry->fts_info == FTS_DP ||
            (entry->fts_level && (!extension || strcmp(extension, ".mlir") != 0)))
            continue;
        struct input_file file;
        is_ok = input_file_open(&file, entry->fts_path);
        if (!is_ok) {
            fprintf(stderr, "cannot read '%s': %s\n", entry->fts_path, file.error);
            break;
        }
        struct str text = {file.data, file.size};
        if (fuzzer->replays)
            replay_file(fuzzer, entry->fts_path, text);
        else if (text.length <= MAX_SEED_BYTES)
            VEC_PUSH(&fuzzer->arena, &fuzzer->seeds, arena_copy_str(&fuzzer->arena, text));
        input_file_close(&file);
    }
    fts_close(tree);
    return is_ok;
}

static bool parse_number(const char *text, uint64_t *number)
{
    char *end;
    *number = strtoull(text, &end, 10);
    if (*text >= '0' && *text <= '9' && !*end)
        return true;
    fprintf(stderr, "expected a whole number, but found '%s'\n", text);
    return false;
}

static bool parse_options(struct fuzzer *fuzzer, int argc, char **argv)
{
    static const struct option options[] = {
        {"seconds", required_argument, nullptr, 't'},
        {"programs", required_argument, nullptr, 'n'},
        {"seed", required_argument, nullptr, 's'},
        {"ops", required_argument, nullptr, 'o'},
        {"pipeline", required_argument, nullptr, 'p'},
        {"findings", required_argument, nullptr, 'f'},
        {"stop-at-first", no_argument, nullptr, '1'},
        {"replay", no_argument, nullptr, 'r'},
        {"verbose", no_argument, nullptr, 'v'},
        {"symbolic", no_argument, nullptr, 'y'},
        {},
    };
    for (int option; (option = getopt_long(argc, argv, "", options, nullptr)) != -1;) {
        uint64_t *number = option == 't'   ? &fuzzer->seconds
                           : option == 'n' ? &fuzzer->program_limit
                           : option == 's' ? &fuzzer->random
                           : option == 'o' ? &fuzzer->op_limit
                                           : nullptr;
        if (option == '?' || (number && !parse_number(optarg, number)))
            return false;
        if (option == 'p')
            fuzzer->fixed_pipeline = optarg;
        if (option == 'f')
            fuzzer->findings.directory = optarg;
        fuzzer->stops_at_first |= option == '1';
        fuzzer->replays |= option == 'r';
        fuzzer->is_symbolic |= option == 'y';
        fuzzer->is_verbose |= option == 'v';
    }
    fuzzer->findings.keeps_pipeline = fuzzer->fixed_pipeline;
    return true;
}

static uint64_t get_checked_count(const struct fuzzer *fuzzer)
{
    return fuzzer->outcome_counts[TRIAL_PASSED] + fuzzer->outcome_counts[TRIAL_FAILED];
}

static bool is_finished(const struct fuzzer *fuzzer, double wall_seconds)
{
    if (fuzzer->replays || (fuzzer->stops_at_first && fuzzer->findings.count))
        return true;
    if (!fuzzer->program_limit)
        return wall_seconds >= (double)fuzzer->seconds;
    /* A pipeline may reject every program. */
    return get_checked_count(fuzzer) >= fuzzer->program_limit ||
           fuzzer->outcome_counts[TRIAL_REJECTED] + fuzzer->outcome_counts[TRIAL_UNCHECKED] >=
               20 * fuzzer->program_limit;
}

int main(int argc, char **argv)
{
    static struct fuzzer fuzzer = {.seconds = 60, .op_limit = 60, .findings.directory = "findings"};
    if (!parse_options(&fuzzer, argc, argv)) {
        fputs(usage, stderr);
        return 2;
    }
    fuzzer.current = fuzzer.candidate = fuzzer.pipeline = fuzzer.findings.signatures =
        create_unlimited_buffer();
    arena_init(&fuzzer.arena, fuzzer.current.budget);
    trial_initialize(fuzzer.is_symbolic);
    if (optind < argc && !read_seeds(&fuzzer, argv + optind))
        return 2;
    uint64_t start = clock_get_nanoseconds();
    double wall_seconds = 0;
    while (!is_finished(&fuzzer, wall_seconds)) {
        run_episode(&fuzzer);
        wall_seconds = (double)(clock_get_nanoseconds() - start) / 1e9;
    }

    const uint64_t *counts = fuzzer.outcome_counts, checked_count = get_checked_count(&fuzzer);
    double cpu_seconds = (double)clock() / CLOCKS_PER_SEC;
    printf("%" PRIu64 " checked in %.1f s of wall time and %.1f s of CPU time (%.0f per CPU second), %" PRIu64
           " failed, %u findings; discarded %" PRIu64 " invalid, %" PRIu64 " rejected, %" PRIu64
           " undefined or not executable\n",
           checked_count, wall_seconds, cpu_seconds, (double)checked_count / cpu_seconds,
           counts[TRIAL_FAILED], fuzzer.findings.count, counts[TRIAL_INVALID], counts[TRIAL_REJECTED],
           counts[TRIAL_UNCHECKED]);
    if (fuzzer.findings.count)
        return 1;
    return checked_count ? 0 : 2;
}
