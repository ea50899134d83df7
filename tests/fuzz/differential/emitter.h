/* Inserts ops into a module from MLIR text, and selects the values that they use. */
#ifndef BUFD_TESTS_FUZZ_DIFFERENTIAL_EMITTER_H
#define BUFD_TESTS_FUZZ_DIFFERENTIAL_EMITTER_H

#include "tests/fuzz/mutate.h"

constexpr uint32_t MAX_RANK = 4;
constexpr int64_t MAX_ELEMENT_COUNT = 64;

/* The state of one mutation of one module. */
struct mutator {
    struct job *job;
    struct op *module;
    uint64_t *random;
    uint64_t disabled_statements; /* one bit for each entry of the statement tables */
    value_vec named_values;       /* by value id */
    VEC(const char *) type_texts; /* by type id */
};

/* An insertion point inside a function. */
struct emitter {
    struct mutator *mutator;
    struct op *before;
    uint32_t depth; /* of the statements that are being emitted */
};

/* The sizes of a tensor or memref. `values[d]` is set where `sizes[d]` is DYNAMIC. */
struct shape {
    uint32_t rank;
    int64_t sizes[MAX_RANK];
    struct value *values[MAX_RANK];
};

/* The operands of a slice op, and the shape of the slice. */
struct window {
    const char *text;
    struct shape shape;
};

static inline uint32_t draw_index(struct emitter *e, size_t count)
{
    return choose_index(e->mutator->random, count);
}

static inline bool draw_percent(struct emitter *e, uint32_t percent)
{
    return draw_index(e, 100) < percent;
}

#define DRAW_TEXT(e, ...)                                                                                    \
    ((const char *[]){__VA_ARGS__}[draw_index(e, COUNT_OF(((const char *[]){__VA_ARGS__})))])

/* An emitter before the terminator of `block`. */
static inline struct emitter enter_block(const struct emitter *e, const struct block *block)
{
    return (struct emitter){e->mutator, block->last, e->depth + 1};
}

/* ---- Text. Each result is in the job's arena. */

const char *format_text(struct emitter *e, const char *format, ...) PRINTF_LIKE(2, 3);
/* `list` and `item`, with a comma between them unless `list` is empty. */
const char *append_item(struct emitter *e, const char *list, const char *item);
/* The name by which emit_op() finds `value`. */
const char *format_value(struct emitter *e, struct value *value);
const char *format_type(struct emitter *e, const struct type *type);
/* "%value : type" */
const char *format_typed_value(struct emitter *e, struct value *value);
const char *format_size(struct emitter *e, const struct shape *shape, uint32_t dim);
const char *format_dynamic_sizes(struct emitter *e, const struct shape *shape);

/* In a function that has an emitter `e`. */
#define NAME(value) format_value(e, value)
#define TYPE(value) format_type(e, (value)->type)
#define TYPED(value) format_typed_value(e, value)

/* ---- Ops */

/* Parses ops, inserts them and returns the last. Values that the text defines must not be named `%v...`. */
struct op *emit_op(struct emitter *e, const char *format, ...) PRINTF_LIKE(2, 3);
#define EMIT_VALUE(...) (emit_op(__VA_ARGS__)->results[0])
/* Parses one symbol op, and inserts it at the start of the module. */
struct op *emit_symbol(struct emitter *e, const char *text);
const char *create_symbol_name(struct emitter *e);

struct value *emit_constant(struct emitter *e, const struct type *type, int64_t number);
struct value *emit_index(struct emitter *e, int64_t number);
/* An index that the compiler does not fold. */
struct value *emit_opaque_index(struct emitter *e, int64_t number);
struct shape emit_shape(struct emitter *e, struct value *shaped);

/* ---- Selection */

bool contains_value(const value_vec *values, const struct value *value);
bool is_op_named(const struct op *op, const char *name);
/* Whether statements may be inserted before `op`. */
bool is_statement_position(const struct op *op);
/* Whether `user`, or an op in it, uses a result of `definition`. */
bool uses_result_of(const struct op *user, const struct op *definition);
/* Whether the statements can compute with it: an integer of 8 bits or more, f32 or f64. */
bool is_arithmetic_type(const struct type *type);
/* Whether the statements can use it: a ranked tensor or memref of a small rank, with an arithmetic element.
 */
bool is_supported_shaped_type(const struct type *type);
/* Whether it is the result of an op that allocates a tensor without contents. */
bool is_undefined_tensor(const struct value *value);

/* The values that dominate `user`, the nearest first. */
value_vec collect_visible_values(struct job *job, const struct op *user);
/* These prefer recent values, return null if there is none, and never return an undefined tensor. */
struct value *find_value_of_type(struct emitter *e, const struct type *type);
struct value *find_shaped_value(struct emitter *e, enum type_kind kind);

const struct type *choose_element_type(struct emitter *e);
struct value *choose_scalar(struct emitter *e, const struct type *type);
struct value *choose_condition(struct emitter *e);
/* An index below `limit`: a constant, an opaque constant, or a function of an induction variable. */
struct value *choose_index_value(struct emitter *e, int64_t limit);
/* The indices of an element of `shaped`. */
const char *choose_indices(struct emitter *e, const struct value *shaped);
/* Appends a dimension of a random size, which may be dynamic. */
void append_random_dim(struct emitter *e, struct shape *shape);
void append_dim(struct shape *shape, const struct shape *source, uint32_t dim);
struct shape choose_shape(struct emitter *e);
struct window choose_window(struct emitter *e, struct value *shaped);
const struct type *get_tensor_type(struct emitter *e, const struct shape *shape, const struct type *element);

#endif
