/* An explanation: what a program copies and allocates, why, and which changes help. It is built from the JSON
 * reply of a compile, and written as text, JSON or SARIF. */
#ifndef BUFD_PROTO_EXPLAIN_H
#define BUFD_PROTO_EXPLAIN_H

#include "proto/report_reading.h"
#include "proto/source_edits.h"

/* The report sections that an explanation reads. */
#define EXPLAIN_REPORT_SECTIONS "stats,copies,buffers,functions"
#define EXPLAIN_FORMAT_NAMES NAMES("none", "text", "json", "sarif")

enum explain_format { EXPLAIN_NONE, EXPLAIN_TEXT, EXPLAIN_JSON, EXPLAIN_SARIF };
enum gate_kind { GATE_COPIED_BYTES, GATE_PEAK_BYTES, GATE_COUNT };

constexpr unsigned EXPLAIN_DEFAULT_TOP = 10;
constexpr unsigned EXPLAIN_DEFAULT_TRIALS = 16;
constexpr unsigned EXPLAIN_MAX_TRIALS = 256;

struct explain_options {
    unsigned format;                /* an enum explain_format */
    uint64_t top;                   /* entries in each list of the text; 0 for all */
    uint64_t trials;                /* the maximum number of trial compiles */
    const char *limits[GATE_COUNT]; /* sizes such as "64M"; null for no limit */
    bool color;
    bool only; /* the reply is the explanation itself, even to a JSON request */
};

enum fix_kind { FIX_SOURCE, FIX_OPTION, FIX_PIPELINE };

/* A change that a trial compile has shown to help. */
struct fix {
    enum fix_kind kind;
    uint32_t index; /* in `explanation.fixes` */
    const char *title;
    const char *abi_change; /* what changes for callers; null if nothing does */
    source_edit_vec edits;  /* for FIX_SOURCE */
    const char *pipeline;   /* for the other kinds */
    json_t *stats;          /* of the trial compile */
};

typedef VEC(const struct fix *) fix_vec;

/* Report records with the same op, size and cause, such as those of a network's repeated layers. */
struct record_group {
    VEC(json_t *) records;
    struct statistic bytes;
    fix_vec fixes;      /* those that remove some of these copies */
    const char *reason; /* why the copies remain, if there is no fix; may be null */
};

typedef VEC(struct record_group) record_group_vec;

struct gate {
    const char *flag;
    const char *statistic_name; /* a member of the report's stats */
    const char *text;           /* the limit as given; null if there is none */
    uint64_t limit;
    const char *failure; /* null if it passed */
};

/* Start with `job` and `options` set, and the rest zero. `job` provides the arena, and its source is the
 * input. The functions below may unwind it. */
struct explanation {
    struct job *job;
    const struct explain_options *options;
    json_t *trees; /* owns every JSON tree of the explanation */
    json_t *reply;
    json_t *report;                                /* null if the module was rejected */
    record_group_vec copies, allocations, at_peak; /* the largest first */
    struct gate gates[GATE_COUNT];
    fix_vec fixes;
    /* The source edits that are verified together: without ABI changes, and with them. Each may be null. */
    const struct fix *combined_fix, *combined_abi_fix;
    uint32_t trial_count;
};

/* Parses a size such as 4096, 64K or 1.5GiB. As in coreutils, K and KiB are 1024, and KB is 1000. */
[[nodiscard]] bool parse_byte_size(const char *text, uint64_t *bytes);

/* Takes ownership of `tree` and returns it. A null `tree` counts as a failed allocation. */
json_t *explanation_own_tree(struct explanation *explanation, json_t *tree);
/* Releases the JSON trees. */
void explanation_destroy(struct explanation *explanation);

/* Ranks the records of `reply`, which must outlive `explanation`, and checks the limits. */
void explanation_rank(struct explanation *explanation, json_t *reply);
/* Whether the module compiled and is within every limit. */
bool explanation_is_ok(const struct explanation *explanation);

/* Appends the explanation in the requested format. Text is empty for a rejected module. */
void explanation_write(const struct explanation *explanation, struct buffer *out);
/* Appends to an open object "explanation", and "explanation_text" or "explanation_sarif" if requested. `out`
 * is not the output of the job. */
void explanation_put_members(const struct explanation *explanation, struct buffer *out);

/* ---- Shared by the writers */

void explanation_write_text(const struct explanation *explanation, struct buffer *out);
/* "saves 32 B copied and 32 B at the peak". */
const char *explanation_format_saving(const struct explanation *explanation, const struct fix *fix);
/* The first file location in the `loc` member of `site`, or null. */
const struct attr *site_find_user_location(struct job *job, const json_t *site);

#endif
