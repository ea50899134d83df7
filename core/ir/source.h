/* Positions in the user's input. A position is four bytes, and is expanded to a line or a JSON Pointer on
 * demand. */
#ifndef BUFD_IR_SOURCE_H
#define BUFD_IR_SOURCE_H

#include "core/support/map.h"
#include "core/support/vec.h"

struct job;
struct attr;

/* 0 is unknown. In text and bytecode, a byte offset plus 1; in a JSON module, a result of
 * source_add_path_segment(). */
typedef uint32_t position;

/* The source location of an op. An op that a pass creates has the location of the op that it replaces. */
struct location {
    const struct attr *loc; /* the user's loc(...), or null for the position's own file, line and column */
    position position;
};

/* One segment of a JSON Pointer: `/key`, then `/index` unless that is negative. */
struct path_segment {
    const char *key;
    position parent;
    int32_t index;
};

struct source {
    struct str text; /* outlives the job, and has a NUL after its end; empty for a JSON module */
    const char *filename;
    bool is_bytecode;      /* then `text` has no lines, and needs no NUL */
    uint32_t lines_before; /* in the file, when `text` is one part of it */
    VEC(struct path_segment) path_segments;
    VEC(struct resource) resources;  /* of bytecode; see core/text/resources.h */
    struct str_map dialect_versions; /* of bytecode: from a name to a struct str with the encoded version */
    index_vec line_starts;           /* built on first use */
};

struct source_location {
    uint32_t line, column; /* 1-based, the column in bytes; 0 if unknown or in a JSON module */
    struct str line_text;  /* without its line ending */
    const char *pointer;   /* in a JSON module; otherwise null */
};

/* `key` must outlive the job and already be escaped as RFC 6901 asks. Null adds only the index. */
position source_add_path_segment(struct job *job, position parent, const char *key, int32_t index);
struct source_location source_get_location(struct job *job, position at);
/* The reverse, for text; 0 if it has no such line. */
position source_get_position(struct job *job, uint32_t line, uint32_t column);
/* The first file location in `loc`, which may be null; or null if it has none. */
const struct attr *find_file_location(const struct attr *loc);

#endif
