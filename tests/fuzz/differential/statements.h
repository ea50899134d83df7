/* Statements: short sequences of ops that are valid wherever they are inserted, and seldom have undefined
 * behavior. To add one, write a function in the file for its subject and list it in that file's table. */
#ifndef BUFD_TESTS_FUZZ_DIFFERENTIAL_STATEMENTS_H
#define BUFD_TESTS_FUZZ_DIFFERENTIAL_STATEMENTS_H

#include "tests/fuzz/differential/emitter.h"

/* Exactly one function is set. */
struct statement {
    uint32_t weight;
    void (*emit)(struct emitter *e);
    void (*emit_use)(struct emitter *e, struct value *tensor);
    /* Returns a tensor with the type and the sizes of `tensor`. */
    struct value *(*emit_update)(struct emitter *e, struct value *tensor);
};

/* Each ends in {}. */
extern const struct statement tensor_statements[], linalg_statements[], memory_statements[],
    control_statements[], legality_statements[], lifetime_statements[];

/* ---- statements.c */

/* A random value of `disabled_statements`, so that rare statements often occur together. */
uint64_t draw_disabled_statements(uint64_t *random);
void emit_statements(struct emitter *e, uint32_t count);
struct value *emit_update(struct emitter *e, struct value *tensor);

/* ---- tensor_statements.c */

struct value *emit_empty(struct emitter *e, const struct shape *shape, const struct type *element);
struct value *emit_new_tensor(struct emitter *e, const struct shape *shape, const struct type *element);
/* These return an existing tensor or a new one. */
struct value *choose_tensor(struct emitter *e);
struct value *choose_tensor_of_shape(struct emitter *e, const struct shape *shape,
                                     const struct type *element);
struct value *choose_tensor_like(struct emitter *e, struct value *shaped);
/* A tensor to overwrite, which may be undefined. */
struct value *choose_destination(struct emitter *e, const struct shape *shape, const struct type *element);
struct value *emit_slice(struct emitter *e, struct value *tensor, const struct window *window);
/* These take a tensor or a memref. */
struct value *emit_element_read(struct emitter *e, struct value *shaped);
void emit_print(struct emitter *e, struct value *value);

/* ---- linalg_statements.c */

/* An op on two values of the same type, whose element is arithmetic. */
struct value *emit_binary(struct emitter *e, struct value *left, struct value *right);
/* `destination` is a tensor or a memref. */
struct op *emit_elementwise(struct emitter *e, struct value *input, struct value *destination);

/* ---- memory_statements.c */

struct value *choose_buffer(struct emitter *e);
struct value *emit_new_buffer(struct emitter *e);
struct op *emit_store_to(struct emitter *e, struct value *buffer);
struct value *emit_tensor_of(struct emitter *e, struct value *buffer, bool is_writable);
void emit_materialization_in(struct emitter *e, struct value *tensor, struct value *buffer, bool is_restrict);

/* ---- legality_statements.c */

/* A new tensor that an optimization could replace by a later read of `tensor`. */
struct value *emit_copy_or_elementwise(struct emitter *e, struct value *tensor);
/* Prints `tensor`, or the result of a linalg op that reads it. */
void emit_print_or_computation(struct emitter *e, struct value *tensor);

/* ---- control_statements.c */

struct value *choose_trip_count(struct emitter *e);
/* Overwrites `part` with an intermediate value, and then with twice `scalar`. */
struct value *emit_doubled_fill(struct emitter *e, struct value *scalar, struct value *part);
/* `e` must be just before the terminator of an scf.forall. */
void emit_parallel_insertion(struct emitter *e, struct value *part, struct value *shared,
                             const struct window *window);
void emit_exit_if_zero(struct emitter *e, struct value *index);
/* The program may exit before a division that would trap, and a read of `tensor` that depends on it. */
void emit_exit(struct emitter *e, struct value *tensor);
/* Moves `op` into a new branch, loop or task. A loop carries each result to an operand of the same type. */
void wrap_op(struct emitter *e, struct op *op);
/* Moves `op` to a new function, and returns the call that replaces it. */
struct op *outline_op(struct emitter *e, struct op *op);
/* The same for the one block of `region`, an scf.execute_region with one result. Returns the call's result.
 */
struct value *outline_region(struct emitter *e, struct op *region);

#endif
