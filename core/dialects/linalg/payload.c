/* The bodies of named ops. With a builder this code builds a body; without one it only infers the types,
 * which lets the verifier check that the body can be built. */
#include "core/dialects/arith/arith.h"
#include "core/dialects/complex/complex.h"
#include "core/dialects/linalg/structured.h"
#include "core/dialects/math/math.h"
#include "core/ir/float.h"

struct payload {
    struct job *job;
    struct builder *builder; /* null in a dry run, whose values have only a type */
    const char *error;
};

/* The op that computes a function on each kind of number; null where there is none. */
struct function_ops {
    const struct op_def *on_float, *on_integer, *on_bool, *on_complex;
};

static const struct function_ops function_ops[FUNCTION_SELECT] = {
    [FUNCTION_EXP] = {.on_float = &math_exp_op},
    [FUNCTION_LOG] = {.on_float = &math_log_op},
    [FUNCTION_ABS] = {.on_float = &math_absf_op},
    [FUNCTION_CEIL] = {.on_float = &math_ceil_op},
    [FUNCTION_FLOOR] = {.on_float = &math_floor_op},
    [FUNCTION_NEGF] = {.on_float = &arith_negf_op},
    [FUNCTION_RECIPROCAL] = {.on_float = &arith_divf_op},
    [FUNCTION_ROUND] = {.on_float = &math_round_op},
    [FUNCTION_SQRT] = {.on_float = &math_sqrt_op},
    [FUNCTION_RSQRT] = {.on_float = &math_rsqrt_op},
    [FUNCTION_SQUARE] = {.on_float = &arith_mulf_op},
    [FUNCTION_TANH] = {.on_float = &math_tanh_op},
    [FUNCTION_ERF] = {.on_float = &math_erf_op},
    [FUNCTION_ADD] = {&arith_addf_op, &arith_addi_op, &arith_ori_op, &complex_add_op},
    [FUNCTION_SUB] = {&arith_subf_op, &arith_subi_op, nullptr, &complex_sub_op},
    [FUNCTION_MUL] = {&arith_mulf_op, &arith_muli_op, &arith_andi_op, &complex_mul_op},
    [FUNCTION_DIV] = {&arith_divf_op, &arith_divsi_op, nullptr, &complex_div_op},
    [FUNCTION_DIV_UNSIGNED] = {.on_integer = &arith_divui_op},
    [FUNCTION_MAX] = {&arith_maximumf_op, &arith_maxsi_op, &arith_maxsi_op, nullptr},
    [FUNCTION_MIN] = {&arith_minimumf_op, &arith_minsi_op, &arith_minsi_op, nullptr},
    [FUNCTION_MAX_UNSIGNED] = {&arith_maximumf_op, &arith_maxui_op, &arith_maxui_op, nullptr},
    [FUNCTION_MIN_UNSIGNED] = {&arith_minimumf_op, &arith_minui_op, &arith_minui_op, nullptr},
    [FUNCTION_POWF] = {.on_float = &math_powf_op},
};

enum scalar_function structured_get_function(const struct op *op)
{
    enum scalar_function function = structured_get_def(op)->function;
    return function == FUNCTION_OF_KIND ? (enum scalar_function)op_get_attr(op, "kind")->integer : function;
}

uint32_t get_function_arity(enum scalar_function function)
{
    return function < FUNCTION_ADD ? 1 : function < FUNCTION_SELECT ? 2 : 3;
}

/* ---- Values */

static struct value *create_placeholder(struct payload *payload, const struct type *type)
{
    struct value *value = ARENA_NEW(&payload->job->scratch, struct value);
    value->type = type;
    return value;
}

static struct value *emit_op(struct payload *payload, const struct op_def *def, struct value *const *operands,
                             uint32_t count, const struct type *type)
{
    return payload->builder ? build_simple_op(payload->builder, def, operands, count, type)->results[0]
                            : create_placeholder(payload, type);
}

static struct value *emit_constant(struct payload *payload, const struct attr *value)
{
    return payload->builder ? build_constant(payload->builder, value)
                            : create_placeholder(payload, value->type);
}

static struct value *record_type_error(struct payload *payload, const char *action, const struct type *a,
                                       const struct type *b)
{
    struct job *job = payload->job;
    if (!payload->error)
        payload->error = arena_printf(&job->scratch, "cannot %s elements of types '%s' and '%s'", action,
                                      type_to_text(job, a), type_to_text(job, b));
    return create_placeholder(payload, b);
}

static bool is_signless(const struct type *type)
{
    return type->kind == TYPE_INTEGER && type->signedness == SIGNLESS;
}

/* ---- Casts */

static const struct op_def *get_scalar_cast_op(const struct type *from, const struct type *to,
                                               bool is_unsigned)
{
    bool widens = to->width > from->width;
    if (is_signless(to) && from->kind == TYPE_FLOAT)
        return is_unsigned ? &arith_fptoui_op : &arith_fptosi_op;
    if (is_signless(to) && from->kind == TYPE_INDEX)
        return &arith_index_cast_op;
    if (is_signless(to) && is_signless(from))
        return !widens ? &arith_trunci_op : is_unsigned ? &arith_extui_op : &arith_extsi_op;
    if (to->kind == TYPE_FLOAT && is_signless(from))
        return is_unsigned ? &arith_uitofp_op : &arith_sitofp_op;
    if (to->kind == TYPE_FLOAT && from->kind == TYPE_FLOAT && to->width != from->width)
        return widens ? &arith_extf_op : &arith_truncf_op;
    return nullptr;
}

static struct value *emit_scalar_cast(struct payload *payload, struct value *value, const struct type *type,
                                      bool is_unsigned)
{
    if (value->type == type)
        return value;
    const struct op_def *def = get_scalar_cast_op(value->type, type, is_unsigned);
    return def ? emit_op(payload, def, &value, 1, type)
               : record_type_error(payload, "convert between", value->type, type);
}

static struct value *emit_cast(struct payload *payload, struct value *value, const struct type *type,
                               bool is_unsigned)
{
    if (value->type == type || type->kind != TYPE_COMPLEX || type->element->kind != TYPE_FLOAT)
        return emit_scalar_cast(payload, value, type, is_unsigned);
    struct job *job = payload->job;
    struct value *parts[2] = {value, nullptr};
    if (value->type->kind == TYPE_COMPLEX) {
        parts[0] =
            emit_op(payload, job_find_op(job, str_from_text("complex.re")), &value, 1, value->type->element);
        parts[1] =
            emit_op(payload, job_find_op(job, str_from_text("complex.im")), &value, 1, value->type->element);
    }
    parts[0] = emit_scalar_cast(payload, parts[0], type->element, is_unsigned);
    parts[1] = parts[1] ? emit_scalar_cast(payload, parts[1], type->element, is_unsigned)
                        : emit_constant(payload, attr_get_float(job, type->element, 0));
    return emit_op(payload, job_find_op(job, str_from_text("complex.create")), parts, 2, type);
}

/* ---- Functions */

static const struct op_def *get_function_op(enum scalar_function function, const struct type *type)
{
    const struct function_ops *ops = &function_ops[function];
    if (is_signless(type))
        return type->width == 1 ? ops->on_bool : ops->on_integer;
    if (type->kind == TYPE_COMPLEX && type->element->kind == TYPE_FLOAT)
        return ops->on_complex;
    return type->kind == TYPE_FLOAT ? ops->on_float : nullptr;
}

static struct value *emit_binary(struct payload *payload, enum scalar_function function, struct value *left,
                                 struct value *right)
{
    const struct op_def *def = left->type == right->type ? get_function_op(function, left->type) : nullptr;
    return def ? emit_op(payload, def, VALUES(left, right), left->type)
               : record_type_error(payload, "apply the op's scalar function to", left->type, right->type);
}

static struct value *emit_unary(struct payload *payload, enum scalar_function function, struct value *value)
{
    const struct type *type = value->type;
    if (type->kind != TYPE_FLOAT)
        return record_type_error(payload, "apply the op's scalar function to", type, type);
    if (function == FUNCTION_RECIPROCAL)
        return emit_binary(payload, function, emit_constant(payload, attr_get_float(payload->job, type, 1)),
                           value);
    if (function == FUNCTION_SQUARE)
        return emit_binary(payload, function, value, value);
    return emit_op(payload, function_ops[function].on_float, &value, 1, type);
}

static struct value *emit_function(struct payload *payload, enum scalar_function function,
                                   struct value *const *inputs)
{
    if (get_function_arity(function) == 1)
        return emit_unary(payload, function, inputs[0]);
    if (get_function_arity(function) == 2)
        return emit_binary(payload, function, inputs[0], inputs[1]);
    if (inputs[0]->type != type_get_bool(payload->job) || inputs[1]->type != inputs[2]->type)
        return record_type_error(payload, "select with a condition and", inputs[0]->type, inputs[2]->type);
    return emit_op(payload, &arith_select_op, inputs, 3, inputs[1]->type);
}

/* ---- Complete bodies. Each statement emits one op, which fixes the order to match MLIR's. */

static struct value *emit_zero_point_subtraction(struct payload *payload, struct value *value,
                                                 struct value *zero_point, const struct type *type)
{
    value = emit_cast(payload, value, type, false);
    return emit_binary(payload, FUNCTION_SUB, value, emit_cast(payload, zero_point, type, false));
}

static struct value *emit_i64_constant(struct payload *payload, int64_t number, const struct type *type)
{
    return emit_cast(payload, emit_constant(payload, attr_get_i64(payload->job, number)), type, false);
}

static struct value *emit_loop_index(struct payload *payload, uint32_t loop, const struct type *type)
{
    struct value *index = payload->builder ? linalg_build_index(payload->builder, loop)
                                           : create_placeholder(payload, type_get_index(payload->job));
    return emit_cast(payload, index, type, false);
}

/* One step of a linear congruential generator, from `state` + `index`. */
static struct value *emit_random_step(struct payload *payload, struct value *index, struct value *state)
{
    constexpr int MULTIPLIER = 1103515245;
    constexpr int INCREMENT = 12345;
    state = emit_binary(payload, FUNCTION_ADD, index, state);
    state = emit_binary(payload, FUNCTION_MUL, state, emit_i64_constant(payload, MULTIPLIER, index->type));
    return emit_binary(payload, FUNCTION_ADD, state, emit_i64_constant(payload, INCREMENT, index->type));
}

/* `arguments` are the minimum, the maximum, the seed and the output. */
static struct value *emit_random_element(struct payload *payload, struct value *const *arguments)
{
    constexpr double INVERSE_RANGE = 2.3283064e-10;
    const struct type *i32 = type_get_integer(payload->job, 32),
                      *f64 = type_get_float(payload->job, FLOAT_F64);
    struct value *half_range = emit_i64_constant(payload, INT32_MAX, f64);
    struct value *column = emit_loop_index(payload, 1, i32);
    struct value *state = emit_random_step(payload, emit_loop_index(payload, 0, i32), arguments[2]);
    state = emit_cast(payload, emit_random_step(payload, column, state), f64, false);
    state = emit_binary(payload, FUNCTION_ADD, half_range, state);
    struct value *scale = emit_binary(payload, FUNCTION_SUB, arguments[1], arguments[0]);
    scale = emit_binary(payload, FUNCTION_MUL, scale,
                        emit_constant(payload, attr_get_float(payload->job, f64, INVERSE_RANGE)));
    state =
        emit_binary(payload, FUNCTION_ADD, emit_binary(payload, FUNCTION_MUL, state, scale), arguments[0]);
    return emit_cast(payload, state, arguments[3]->type, false);
}

static bool casts_unsigned(const struct op *op)
{
    const struct attr *kind = op_get_attr(op, "cast");
    return kind && op_def_find_attr(op->def, str_from_text("cast")) && kind->integer == CAST_UNSIGNED;
}

static struct value *emit_body(struct payload *payload, const struct op *op, struct value *const *arguments)
{
    struct value *out = arguments[op->operand_count - 1], *left, *right;
    enum scalar_function function = structured_get_function(op);
    switch (structured_get_def(op)->payload) {
    case PAYLOAD_CAST:
        return emit_cast(payload, arguments[0], out->type, casts_unsigned(op));
    case PAYLOAD_FUNCTION:
        return emit_function(payload, function, arguments);
    case PAYLOAD_MULTIPLY_ADD:
        left = emit_cast(payload, arguments[0], out->type, casts_unsigned(op));
        right = emit_cast(payload, arguments[1], out->type, casts_unsigned(op));
        return emit_binary(payload, FUNCTION_ADD, out, emit_binary(payload, FUNCTION_MUL, left, right));
    case PAYLOAD_QUANTIZED:
        left = emit_zero_point_subtraction(payload, arguments[0], arguments[2], out->type);
        right = emit_zero_point_subtraction(payload, arguments[1], arguments[3], out->type);
        return emit_binary(payload, FUNCTION_ADD, out, emit_binary(payload, FUNCTION_MUL, left, right));
    case PAYLOAD_POOL:
        right = emit_cast(payload, arguments[0], out->type,
                          function == FUNCTION_MAX_UNSIGNED || function == FUNCTION_MIN_UNSIGNED);
        return emit_binary(payload, function, out, right);
    case PAYLOAD_RANDOM:
        return emit_random_element(payload, arguments);
    default:
        return arguments[0];
    }
}

const char *check_payload_types(struct job *job, const struct op *op)
{
    struct payload payload = {.job = job};
    struct value **arguments = ARENA_ARRAY(&job->scratch, struct value *, op->operand_count);
    for (uint32_t i = 0; i < op->operand_count; i++)
        arguments[i] = create_placeholder(&payload, structured_get_element_type(op_get_operand_type(op, i)));
    const struct type *computed = emit_body(&payload, op, arguments)->type;
    const struct type *out = op_get_operand_type(op, op->operand_count - 1)->element;
    if (computed != out)
        record_type_error(&payload, "convert between", computed, out);
    return payload.error;
}

void structured_add_implicit_parts(struct job *job, struct op *op)
{
    const struct structured_def *def = structured_get_def(op);
    if (def->takes_maps || def->maps)
        op_set_attr(job, op, def->takes_maps ? INDEXING_MAPS : MEMOIZED_MAPS,
                    structured_get_maps_attr(job, linalg_get_loops(job, op).maps, op->operand_count));
    if (op_get_body(op))
        return;
    struct builder builder = {.job = job, .block = structured_add_body(job, op), .location = op->location};
    struct payload payload = {.job = job, .builder = &builder};
    struct value *result = emit_body(&payload, op, builder.block->arguments);
    assert(!payload.error);
    linalg_build_yield(&builder, &result, 1);
}
