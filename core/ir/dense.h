/* The elements of ATTR_DENSE, in any of its forms. Indices count elements in row-major order. */
#ifndef BUFD_IR_DENSE_H
#define BUFD_IR_DENSE_H

#include "core/ir/attr.h"

/* MLIR prints more elements than this in hex. Only then is hex input kept as DENSE_HEX. */
constexpr int MAX_LISTED_ELEMENT_COUNT = 100;

/* The bytes that one element takes in DENSE_BYTES; 0 if such elements are strings. An i1 takes a byte there,
 * and is never kept as DENSE_HEX. */
size_t dense_get_element_size(const struct type *element);

/* An ATTR_INTEGER, ATTR_FLOAT or ATTR_STRING; for a complex element, an ATTR_ARRAY of its two parts. */
const struct attr *dense_get_element(struct job *job, const struct attr *dense, int64_t index);
/* For integer and index elements: the low 64 bits, extended as in ATTR_INTEGER. */
int64_t dense_get_integer(const struct attr *dense, int64_t index);

/* Each takes all the elements of `shaped`, and returns a splat if they are equal. */
const struct attr *attr_get_dense(struct job *job, const struct type *shaped,
                                  const struct attr *const *elements);
const struct attr *attr_get_dense_integers(struct job *job, const struct type *shaped, const int64_t *values);
const struct attr *attr_get_dense_from_bytes(struct job *job, const struct type *shaped, struct str bytes);

/* Convert between a number attribute of `type` and its stored bytes. */
const struct attr *number_from_bytes(struct job *job, const struct type *type, const void *bytes);
void number_to_bytes(const struct attr *number, void *bytes);
/* What `attr.integer` holds for a stored number. */
int64_t word_from_bytes(const struct type *type, const void *bytes);
/* Whether `bytes` consists of repetitions of its first `period` bytes. */
bool bytes_are_periodic(struct str bytes, size_t period);

/* Copies `size` of the bytes of DENSE_BYTES or DENSE_HEX, from `offset` on. */
void dense_read_bytes(const struct attr *dense, size_t offset, size_t size, void *bytes);

#endif
