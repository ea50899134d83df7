/* The contents of an abstract storage: an immutable list of writes, newest first. An element is identified by
 * what produced it, so its identity does not depend on layouts, reshapes, slices or copies. */
#ifndef BUFD_CHECK_SYMBOLIC_CONTENTS_H
#define BUFD_CHECK_SYMBOLIC_CONTENTS_H

#include "core/interpreter/value.h"

enum element_kind {
    ELEMENT_UNINITIALIZED,
    ELEMENT_UNKNOWN,
    ELEMENT_CONSTANT, /* `key` is its bit pattern */
    ELEMENT_INPUT,    /* element `index` of the argument or resource `key` */
    ELEMENT_COMPUTED, /* element `index` of the result `key` of `computation` */
};

struct element {
    enum element_kind kind;
    uint64_t key;
    int64_t index;
    struct computation *computation;
    const struct op *writer; /* that stored it in the buffer that was read; not part of its identity */
};

/* The value that a view had at one time. Its elements are numbered in row-major order. */
struct term {
    const struct storage_write *writes;
    struct byte_layout *layout;
    int64_t element_count;
};

/* Everything is allocated in `job->lists`. */
const struct term *contents_read(struct job *job, const struct shaped *view);
/* Element i of `target` becomes `first` with the index i. */
void contents_write(struct job *job, const struct shaped *target, struct element first);
void contents_write_copy(struct job *job, const struct shaped *target, const struct term *source,
                         const struct op *writer);
void contents_write_dense(struct job *job, const struct shaped *target, const struct attr *dense,
                          const struct op *writer);
/* These two access one element of `view`. */
struct element contents_load(struct job *job, const struct shaped *view, int64_t displacement);
void contents_store(struct job *job, const struct shaped *view, int64_t displacement, struct element element);

struct element element_from_scalar(struct scalar scalar, const struct op *writer);

/* With an `age` of N, the element that was at that address before the last N writes to it. */
struct element term_get_element(struct job *job, const struct term *term, int64_t index, uint32_t age);

constexpr uint32_t MAX_BOUNDARY_COUNT = 32;

struct index_list {
    int64_t items[MAX_BOUNDARY_COUNT];
    uint32_t count;
};

/* The indices at which the recent writes to `term` start and end, which is where an overlap shows. */
struct index_list term_find_boundaries(const struct term *term);
/* True only if the two views of one storage certainly have a byte in common. */
bool terms_overlap(const struct term *a, const struct term *b);

#endif
