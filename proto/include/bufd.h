/* bufd: turns MLIR programs on tensors into programs on buffers, and explains each copy.
 *
 *     bufd_compiler *compiler = bufd_compiler_create();
 *     bufd_result *result = bufd_compile(compiler, text, NULL, NULL);
 *     fputs(bufd_result_messages(result), stderr);
 *     if (bufd_result_status(result) == BUFD_OK)
 *         fputs(bufd_result_output(result, NULL), stdout);
 *     bufd_result_destroy(result);
 *     bufd_compiler_destroy(compiler);
 *
 * Any number of threads may compile with one compiler at once; each should have 8 MiB of stack. The library
 * reads and writes no files, prints nothing, and keeps no global state. */
#ifndef BUFD_H
#define BUFD_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BUFD_API __attribute__((visibility("default")))

typedef struct bufd_compiler bufd_compiler;
typedef struct bufd_result bufd_result;

/* The same numbers as the exit codes of bufd-opt. */
typedef enum bufd_status {
    BUFD_OK = 0,
    BUFD_REJECTED = 1, /* the module has errors */
    BUFD_MISUSED = 2,  /* an option, the pipeline or an op model is wrong */
    BUFD_FAILED = 3,   /* out of memory */
    BUFD_UNCHECKED = 4 /* only from a check: it found no violation, but could not finish */
} bufd_status;

BUFD_API const char *bufd_version(void);

/* NULL if there is no memory. */
BUFD_API bufd_compiler *bufd_compiler_create(void);
BUFD_API void bufd_compiler_destroy(bufd_compiler *compiler);

/* Declares your own ops for all later compiles, from an op model document. No compile may be running. On
 * failure nothing changes, and `*error`, if `error` is not NULL, is a message for free(). */
BUFD_API bufd_status bufd_add_op_models(bufd_compiler *compiler, const char *json, char **error);

/* The options of the HTTP API, with their names and values: {"pipeline", "compact"}, {"output", "json"},
 * {"input", "json"}, {"filename", "f.mlir"}, {"report", "all"}... A list of them ends with a NULL name. */
typedef struct bufd_option {
    const char *name;
    const char *value;
} bufd_option;

/* One memref.alloc, memref.dealloc or memref.copy in the compiled program. */
typedef struct bufd_site {
    const char *type;        /* of the buffer, in MLIR syntax; for a copy, of the target */
    const char *source_type; /* of a copy's source; otherwise NULL */
    int64_t bytes;           /* -1 if only known at run time; for a free, -1 */
    int64_t alignment;       /* that an allocation asks for, or 0 */
    const char *cause;       /* "conflict", "new-tensor"... as in the report; may be NULL */
    unsigned line, column;   /* in the input; 0 for a JSON module */
} bufd_site;

/* The replacement of a site, with the same operands and results. Set `op` or `function`, or neither to keep
 * the memref op. The strings are copied before the next callback runs. */
typedef struct bufd_replacement {
    const char *op;         /* an op's name, such as "gpu.memcpy" */
    const char *attributes; /* for `op`: a dictionary such as "{stream = 1 : i32}"; may be NULL */
    const char *function;   /* is called instead, and declared unless the module has it; one name, one type */
} bufd_replacement;

typedef bufd_replacement (*bufd_callback)(void *context, const bufd_site *site);

/* Chooses how the program allocates, frees and copies. They run after the pipeline, in program order, on the
 * compiling thread. Any may be NULL. One free may release buffers of several allocations, so `allocate`
 * should choose only ops whose buffers one `free` op can release. */
typedef struct bufd_callbacks {
    bufd_callback allocate;
    bufd_callback free;
    bufd_callback copy;
    void *context;
} bufd_callbacks;

/* `module` is MLIR text, or with {"input", "json"} the JSON encoding. `options` and `callbacks` may be NULL.
 * The result is NULL only if there is no memory; the functions below take that as BUFD_FAILED. */
BUFD_API bufd_result *bufd_compile(bufd_compiler *compiler, const char *module, const bufd_option *options,
                                   const bufd_callbacks *callbacks);
/* Tests that `output`, MLIR text from any bufferizer, computes what `module` does and uses memory correctly.
 * If `output` is NULL, `module` is compiled first. A violation gives BUFD_REJECTED and a message. The
 * report's "check" member says what was checked. `options` may also have "check_seed" and the other check
 * options. */
BUFD_API bufd_result *bufd_check(bufd_compiler *compiler, const char *module, const char *output,
                                 const bufd_option *options);
/* The same for `size` bytes, which need no NUL and may also be MLIR bytecode. With {"output", "bytecode"},
 * the output contains NUL bytes, so use the size that bufd_result_output() gives. */
BUFD_API bufd_result *bufd_compile_bytes(bufd_compiler *compiler, const void *module, size_t size,
                                         const bufd_option *options, const bufd_callbacks *callbacks);
/* Like bufd_compile_bytes(), for bindings to other languages. The result's output is the JSON reply of the
 * HTTP API, which contains the module, the diagnostics and the report. */
BUFD_API bufd_result *bufd_request(bufd_compiler *compiler, const void *module, size_t size,
                                   const bufd_option *options);
BUFD_API void bufd_result_destroy(bufd_result *result);

BUFD_API bufd_status bufd_result_status(const bufd_result *result);

/* These strings belong to the result. They are never NULL, and empty when there is nothing to give. */
BUFD_API const char *bufd_result_output(const bufd_result *result, size_t *size); /* `size` may be NULL */
BUFD_API const char *bufd_result_messages(const bufd_result *result); /* diagnostics, in MLIR's form */
BUFD_API const char *bufd_result_report(const bufd_result *result);   /* JSON */

/* The report's "stats". A statistic is -1 if it depends on the run, or if that section was not asked for. */
typedef struct bufd_stats {
    int64_t allocs;
    int64_t copies;
    int64_t copied_bytes;
    int64_t peak_bytes;
} bufd_stats;

BUFD_API bufd_stats bufd_result_stats(const bufd_result *result);

#ifdef __cplusplus
}
#endif

#endif
