/* A job is one compilation: it owns all the memory, types, attributes, diagnostics and findings that belong
 * to one module. Jobs share only the context, which they read. */
#ifndef BUFD_IR_JOB_H
#define BUFD_IR_JOB_H

#include "core/ir/context.h"
#include "core/ir/diagnostic.h"
#include "core/ir/report.h"
#include "core/ir/source.h"
#include "core/support/buffer.h"
#include "core/support/map.h"

#include <setjmp.h>
#include <stdatomic.h>

constexpr uint32_t DEFAULT_NESTING_LIMIT = 512;
constexpr size_t DEF_FILTER_BITS = 4096;

struct job_limits {
    size_t memory_bytes;          /* 0 for none */
    uint32_t nesting;             /* 0 for DEFAULT_NESTING_LIMIT */
    uint64_t deadline;            /* on clock_get_nanoseconds(); 0 for none */
    const atomic_bool *cancelled; /* may be null */
    struct memory_share *share;   /* for the budget; may be null */
};

enum job_outcome { JOB_DONE, JOB_REJECTED, JOB_OUT_OF_MEMORY, JOB_TIMED_OUT, JOB_CANCELLED };

struct job {
    struct budget budget;
    struct arena arena;    /* the IR, and other data with the lifetime of the job */
    struct arena scratch;  /* side tables and work lists; released after each pass */
    struct arena lists;    /* the same, for lists that grow across releases of `scratch` */
    struct arena analyses; /* cached analyses; job_release() does not affect it */
    struct buffer output;  /* the printed module or the reply */
    struct buffer text;    /* for building a string: append, copy it out, and restore the length */

    const struct context *context;
    const struct op_def *const *op_models; /* the user's ops, ending in null; may be null */
    bool allow_unregistered;
    struct job_limits limits;

    struct source source;
    struct str resources; /* the file's resource section, between `{-#` and `#-}` */
    struct diagnostics diagnostics;
    struct report report;
    struct map signature_changes; /* by function op id; see signature_changes.h */

    /* Ids are dense and never reused, and these are the next ones. Size a side table by them once per pass,
     * not once per function. */
    uint32_t op_count, value_count, block_count;

    /* Summaries of all ops ever created, so that a pass can return without walking the module. */
    uint32_t traits_seen, function_count;
    bool has_loops;
    bool has_dynamic_shapes;                  /* among the types */
    bool has_unusual_tensors;                 /* a tensor type has an encoding or an opaque element */
    bool has_storage_constraints;             /* see op_may_constrain_storage() */
    bool has_unreachable_blocks;              /* when it was verified */
    const struct op_def *summarized_defs[32]; /* recent ones that the summaries include */
    uint64_t defs_seen[DEF_FILTER_BITS / 64]; /* see job_may_contain_op() */

    struct set types, attrs, affine_exprs, affine_maps;
    struct set op_signatures;                       /* see op_signature.h */
    struct attr_array_slot *attr_arrays;            /* recent ones, for ops to share; null until first used */
    const struct affine_expr *cached_dim_exprs[16]; /* d0, d1, ...: named linalg ops request them often */
    struct str_map op_defs;                         /* op models and unregistered ops, by name */
    struct map syntax_cache; /* for core/text: op formats and attribute defaults, by definition */

    VEC(const struct linalg_loops *) linalg_loops; /* by signature id; see linalg_get_loops() */
    VEC(struct cached_behaviour *) behaviours;     /* by signature id; see op_get_buffer_behaviour() */
    VEC(const struct type *)
    fully_dynamic_buffers;             /* by type id; see type_convert_to_fully_dynamic_buffer() */
    struct map symbol_tables;          /* by op id; see symbols.h */
    VEC(struct op *) resolved_symbols; /* by the id of a symbol reference */
    const struct type *index_type, *integer_types[65]; /* the signless ones, by width */

    /* The first op that is valid but that the passes do not support, and the reason. */
    const struct op *unsupported;
    const char *unsupported_reason;

    struct rewriter *rewriter; /* notified of each new op; null outside the canonicalizer */

    struct analysis_cache *analysis_cache; /* null until first used */
    struct size_pool *size_pool;           /* null until first used; see core/analysis/sizes/expr.h */
    struct pass_context *pass_context;     /* null until first used; see core/passes/pass.h */

    uint32_t poll_count;
    enum job_outcome outcome;
    jmp_buf *recovery;
};

/* A job must not move after this. */
void job_init(struct job *job, const struct context *context, struct job_limits limits);
void job_destroy(struct job *job);

/* Runs `work`, which returns false after reporting an error. Memory exhaustion, a timeout or cancellation
 * unwinds to this call with longjmp(), so `work` may acquire only resources that the job owns. Calls may
 * nest. */
enum job_outcome job_run(struct job *job, bool (*work)(struct job *job, void *data), void *data);

/* For releasing all that a pass or the parser has put in `scratch` and `lists`. */
struct job_mark {
    struct arena_mark scratch, lists;
};

static inline struct job_mark job_get_mark(const struct job *job)
{
    return (struct job_mark){arena_get_mark(&job->scratch), arena_get_mark(&job->lists)};
}

static inline void job_release(struct job *job, struct job_mark mark)
{
    arena_release(&job->scratch, mark.scratch);
    arena_release(&job->lists, mark.lists);
}

/* Unwinds if the job is cancelled or past its deadline. */
void job_check_limits(struct job *job);

/* Call once per iteration of any loop whose trip count depends on the input. */
static inline void job_poll(struct job *job)
{
    if ((++job->poll_count & 4095) == 0)
        job_check_limits(job);
}

static inline size_t get_def_filter_bit(const struct op_def *def)
{
    return (uintptr_t)def / 32 % DEF_FILTER_BITS;
}

/* False only if neither op_create() nor op_set_def() has been called with `def`. */
static inline bool job_may_contain_op(const struct job *job, const struct op_def *def)
{
    return job->defs_seen[get_def_filter_bit(def) / 64] >> get_def_filter_bit(def) % 64 & 1;
}

uint64_t clock_get_nanoseconds(void);

#endif
