/* A job's analysis results, in terms of the user's input. Passes record causes and in-place decisions;
 * report_compute_statistics() computes the statistics from the final IR. */
#ifndef BUFD_IR_REPORT_H
#define BUFD_IR_REPORT_H

#include "core/ir/source.h"
#include "core/support/map.h"

struct op;
struct value;
struct operand;
struct size_expr;

/* A source location with its op name and value name. It remains valid after the op is erased. */
struct site {
    struct location location;
    const char *op;   /* the op's name; null if the site is not set */
    struct str value; /* the user's name for it, such as "%x"; may be empty */
};

struct site site_from_op(const struct op *op);
struct site site_from_value(const struct value *value);
struct site site_from_operand(const struct operand *operand);

enum cause_kind {
    CAUSE_NEW_TENSOR,   /* tensor.empty, or another op that makes a new tensor */
    CAUSE_EXPLICIT,     /* the input asks for this allocation or copy */
    CAUSE_CONFLICT,     /* the write would overwrite data that the read needs */
    CAUSE_READ_ONLY,    /* the definition cannot be written */
    CAUSE_PARALLEL,     /* parallel iterations would write one buffer */
    CAUSE_LOOP_YIELD,   /* a loop must carry a buffer of its own */
    CAUSE_FUNCTION_ABI, /* a result must be the caller's to free, or go in an out-parameter */
    CAUSE_LAYOUT,       /* the buffer lacks the layout that its user needs */
    CAUSE_MEMORY_SPACE,
    CAUSE_PAD,
    CAUSE_CONCAT,
    CAUSE_INSERT_SLICE, /* the source was not computed in place in the destination */
    CAUSE_PACK,
    CAUSE_GLOBAL,      /* a global is stored to, or may change while its loaded value lives */
    CAUSE_NO_ANALYSIS, /* copy-before-write, or a function that is not analysed */
    CAUSE_REALLOC,
    CAUSE_ARENA, /* holds packed temporaries */
    CAUSE_KIND_COUNT
};

/* What the in-place analysis adds to a cause. */
struct cause_details {
    struct site definition;  /* a conflict's, or the value that is read-only */
    struct site write, read; /* a conflict's */
    /* `definition` is a function argument that `bufferization.writable = false` makes read-only. */
    bool read_only_argument;
};

/* Why an allocation, copy or clone exists. */
struct cause {
    enum cause_kind kind;
    struct site subject;                 /* the op and the value that need it */
    const struct cause_details *details; /* never null; most causes share one that is all zero */
};

const struct cause *cause_create(struct job *job, enum cause_kind kind, struct site subject);
/* A stable name in kebab case, such as "read-only". */
const char *cause_kind_get_name(enum cause_kind kind);
/* Why a copy of this kind is necessary where no change removes it. */
const char *cause_kind_get_copy_reason(enum cause_kind kind);
/* One sentence with the user's names in it. */
const char *cause_format_message(struct job *job, const struct cause *cause);

/* A count that may depend on dynamic shapes, trip counts or branches. If so, `unknown` is set, and `value`
 * assumes that each unknown factor is 1. */
struct statistic {
    uint64_t value;
    bool unknown;
    bool is_bound; /* the value or the formula is the maximum over the branches, which a run may not reach */
    const struct size_expr *formula; /* of an unknown count, over its function's inputs; may be null */
};

struct in_place_decision {
    struct site site;
    uint32_t index;
    const struct cause *out_of_place_reason; /* null if in place */
};

struct alias_set {
    const struct site *members;
    uint32_t count;
};

struct argument_summary {
    struct site site;
    uint32_t index;
    bool read, written;
    int32_t returned_as; /* the first result that is the same buffer, or -1 */
};

struct function_summary {
    struct str name;
    struct location location;
    const struct argument_summary *arguments; /* the tensors among them */
    uint32_t argument_count;
};

struct copy_record {
    const struct op *op; /* in the output */
    struct str function;
    const struct cause *cause;
    struct statistic bytes;           /* of one copy */
    struct statistic execution_count; /* from the enclosing trip counts and calls */
};

struct buffer_record {
    const struct op *op; /* in the output */
    struct str function;
    const struct cause *cause;
    struct statistic bytes, execution_count;
    const char *unknown_reason;       /* why its size is not known on entry; null if it is */
    uint32_t first_point, last_point; /* its live range, in program points of `function` */
    bool on_stack;
    bool in_arena; /* a part of an arena, which has a record of its own */
    bool live_at_peak;
};

/* The cost of one call of a function, callees included. */
struct memory_statistics {
    struct statistic allocs, copies, copied_bytes, peak_bytes;
};

struct function_statistics {
    const struct op *function; /* in the output */
    struct str name;
    struct memory_statistics statistics;
    uint32_t point_count, peak_point;
    bool is_entry; /* nothing in the module calls it */
};

enum report_section {
    REPORT_STATS = 1 << 0,
    REPORT_CONFLICTS = 1 << 1,
    REPORT_COPIES = 1 << 2,
    REPORT_BUFFERS = 1 << 3,
    REPORT_FUNCTIONS = 1 << 4,
    REPORT_OPERANDS = 1 << 5,
    REPORT_ALIASES = 1 << 6,
};

struct pass_time {
    const char *pass;
    uint64_t nanoseconds;
};

struct report {
    unsigned requested_sections; /* of enum report_section; set it before the passes run */

    const char *dimensions_text; /* see dimensions_bind(); may be null */
    struct map dimensions;       /* what that text says, by the id of an input atom */

    /* From the analysis. */
    VEC(const struct cause *) conflicts;
    VEC(struct in_place_decision) operands;
    VEC(struct alias_set) aliases;
    VEC(struct function_summary) summaries;

    /* From report_compute_statistics(). `stats` sums the entry functions, and takes the highest of their
     * peaks. */
    struct memory_statistics stats;
    bool has_tensors; /* a value or a function signature of the output has a tensor type */
    VEC(struct copy_record) copies;
    VEC(struct buffer_record) buffers;
    VEC(struct function_statistics) functions;

    struct map inlined; /* by op id: the functions that were called until a pass inlined them */
    VEC(struct pass_time) pass_times;
};

#endif
