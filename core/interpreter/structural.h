/* What the handlers of the control-flow and memory dialects share. */
#ifndef BUFD_INTERPRETER_STRUCTURAL_H
#define BUFD_INTERPRETER_STRUCTURAL_H

#include "core/interpreter/handler.h"

extern const struct op_handler affine_structure_handlers[], async_handlers[], bufferization_handlers[],
    builtin_handlers[], cf_handlers[], func_handlers[], gpu_handlers[], memref_handlers[],
    ml_program_handlers[], scf_handlers[], shape_handlers[], tensor_handlers[], unregistered_handlers[],
    ub_handlers[];

/* ---- Passing values */

/* A tensor or vector that no op reads after a given one. */
struct last_use {
    const struct value *value;
    struct last_use *next;
    uint32_t direct_use_count;
    bool is_used_in_regions;
};

/* Fills in `last_uses` for the users of `value`. */
void last_uses_record(struct interpreter *interpreter, const struct value *value);

/* Writes new references to the operands in `range` to `values`. It then releases the op's dead operands, so
 * read its other shaped operands first. */
void interpreter_take_operands(struct interpreter *interpreter, const struct op *op, struct range range,
                               struct runtime_value *values);
/* The same, into `targets`. Each target must have the kind of type of its operand. */
void interpreter_forward_operands(struct interpreter *interpreter, const struct op *op, struct range range,
                                  struct value *const *targets);
/* Runs `region`, and makes the operands of its terminator the results of its op. */
void interpreter_yield_results(struct interpreter *interpreter, const struct region *region);
/* Takes over `arguments`, and writes owned values to `results`. Returns the terminator, or null for an
 * external function. */
const struct op *interpreter_invoke(struct interpreter *interpreter, const struct op *function,
                                    struct runtime_value *arguments, struct runtime_value *results);
/* Executes a function that has no body: one of MLIR's runner utilities, or of a few C functions. */
void interpreter_invoke_external(struct interpreter *interpreter, const struct op *function,
                                 const struct runtime_value *arguments, struct runtime_value *results);
/* The op that the attribute `name` of `op` refers to. */
const struct op *interpreter_resolve_symbol(struct interpreter *interpreter, const struct op *op,
                                            const char *name);
/* Fails unless `actual` equals `expected`. It is for the arities that the verifier does not check. */
void interpreter_require_count(struct interpreter *interpreter, uint32_t actual, uint32_t expected,
                               const char *what);

static inline struct range op_get_operands_from(const struct op *op, uint32_t first)
{
    return (struct range){first, op->operand_count - first};
}

static inline void interpreter_set_index(struct interpreter *interpreter, const struct value *value,
                                         int64_t index)
{
    interpreter_set_scalar(interpreter, value, scalar_from_integer(value->type, index));
}

/* Operand 0 as a branch condition. */
bool interpreter_get_condition(struct interpreter *interpreter, const struct op *op);

/* ---- Loops */

struct iteration_space {
    uint32_t rank;
    const int64_t *lower, *upper, *steps;
};

/* Runs region 0 of `op`, whose last operands are the initial loop-carried values. */
void interpreter_run_sequential_loop(struct interpreter *interpreter, const struct op *op, int64_t lower,
                                     int64_t upper, int64_t step, bool is_unsigned);
/* Runs region 0 of `op` for each point as a concurrent task, and calls `combine` with each terminator. */
void interpreter_run_parallel_loop(struct interpreter *interpreter, const struct op *op,
                                   struct iteration_space space,
                                   void (*combine)(struct interpreter *interpreter, const struct op *op,
                                                   const struct op *terminator));
/* `kind` is a value of arith's AtomicRMWKind. */
struct scalar apply_reduction(struct interpreter *interpreter, int64_t kind, const struct type *type,
                              struct scalar a, struct scalar b);
struct scalar get_reduction_identity(struct interpreter *interpreter, int64_t kind, const struct type *type);

/* ---- Views, for tensors and memrefs alike */

/* Records that the new `tensor` is an update of `destination`, and so has its buffer for
 * bufferization.materialize_in_destination. */
static inline void shaped_inherit_buffer(struct shaped *tensor, const struct shaped *destination)
{
    tensor->source_buffer = shaped_retain(destination->source_buffer);
    tensor->is_read_only = destination->is_read_only;
    tensor->is_modified = true;
}

/* Copies each result that has `writes_through` and is modified to its buffer. */
void interpreter_write_back_results(struct interpreter *interpreter, const struct op *op);
/* Sets the sizes of `shaped`, and row-major strides. */
void shaped_set_row_major(struct shaped *shaped, const int64_t *sizes);
/* Whether the offset and strides of `shaped` agree with the memref `type`. */
bool shaped_has_layout(struct interpreter *interpreter, const struct shaped *shaped, const struct type *type);
/* Joins the static sizes of the ranked `type` with the operands from `first_operand` on. */
int64_t *interpreter_get_sizes(struct interpreter *interpreter, const struct op *op, const struct type *type,
                               uint32_t first_operand);
/* The view of `source` that the offsets, sizes and strides of `op` select, with the rank of `type`. The
 * dynamic ones start at `first_operand`. If it exceeds `source`, its `invalid_view` is set. */
struct shaped *shaped_create_slice(struct interpreter *interpreter, const struct op *op,
                                   const struct shaped *source, uint32_t first_operand,
                                   const struct type *type);
/* Copies operand 0 of an insert_slice op into its slice of `destination`. */
void shaped_insert_slice(struct interpreter *interpreter, const struct op *op,
                         const struct shaped *destination);
/* Applies the "alignment" attribute of `op`, if it has one, to a new buffer. */
void shaped_apply_alignment(struct interpreter *interpreter, const struct op *op,
                            const struct shaped *buffer);

void execute_nothing(struct interpreter *interpreter, const struct op *op);
void execute_cast(struct interpreter *interpreter, const struct op *op);
void execute_dim(struct interpreter *interpreter, const struct op *op);
void execute_rank(struct interpreter *interpreter, const struct op *op);
void execute_load(struct interpreter *interpreter, const struct op *op);
void execute_reshape(struct interpreter *interpreter, const struct op *op);
void execute_expand_shape(struct interpreter *interpreter, const struct op *op);
void execute_collapse_shape(struct interpreter *interpreter, const struct op *op);
void execute_single_region(struct interpreter *interpreter, const struct op *op);

#endif
