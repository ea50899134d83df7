/* The scalar ops on integers of at most 64 bits, and on indices. */
#include "core/interpreter/compute/scalar.h"

__extension__ typedef __int128 signed_bits;

enum integer_opcode {
    INTEGER_SUB,
    INTEGER_AND,
    INTEGER_OR,
    INTEGER_XOR,
    INTEGER_MAX_SIGNED,
    INTEGER_MIN_SIGNED,
    INTEGER_MAX_UNSIGNED,
    INTEGER_MIN_UNSIGNED,
    INTEGER_SHIFT_LEFT,
    INTEGER_SHIFT_RIGHT_SIGNED,
    INTEGER_SHIFT_RIGHT_UNSIGNED,
    INTEGER_ADD_EXTENDED,
    INTEGER_MUL_SIGNED_EXTENDED,
    INTEGER_MUL_UNSIGNED_EXTENDED,
    INTEGER_CAST_SIGNED,
    INTEGER_CAST_UNSIGNED,
    INTEGER_ABS,
    INTEGER_LEADING_ZEROS,
    INTEGER_TRAILING_ZEROS,
    INTEGER_POPULATION_COUNT,
    INTEGER_INDEX_WIDTH,
};

static uint64_t compute_integer(const struct scalar_operation *operation, uint64_t a, uint64_t b)
{
    uint32_t width = operation->input->width;
    int64_t signed_a = sign_extend(a, width), signed_b = sign_extend(b, width);
    switch ((enum integer_opcode)operation->opcode) {
    case INTEGER_SUB:
        return a - b;
    case INTEGER_AND:
        return a & b;
    case INTEGER_OR:
        return a | b;
    case INTEGER_XOR:
        return a ^ b;
    case INTEGER_MAX_SIGNED:
        return signed_a > signed_b ? a : b;
    case INTEGER_MIN_SIGNED:
        return signed_a < signed_b ? a : b;
    case INTEGER_MAX_UNSIGNED:
        return a > b ? a : b;
    case INTEGER_MIN_UNSIGNED:
        return a < b ? a : b;
    case INTEGER_SHIFT_LEFT:
        return a << b % 64;
    case INTEGER_SHIFT_RIGHT_SIGNED:
        return (uint64_t)(signed_a >> b % 64);
    case INTEGER_SHIFT_RIGHT_UNSIGNED:
        return a >> b % 64;
    case INTEGER_ADD_EXTENDED:
        return (uint64_t)(((scalar_bits)a + b) >> operation->mode * width);
    case INTEGER_MUL_SIGNED_EXTENDED:
        return (uint64_t)((signed_bits)signed_a * signed_b >> operation->mode * width);
    case INTEGER_MUL_UNSIGNED_EXTENDED:
        return (uint64_t)((scalar_bits)a * b >> operation->mode * width);
    case INTEGER_CAST_SIGNED:
        return (uint64_t)signed_a;
    case INTEGER_CAST_UNSIGNED:
        return a;
    case INTEGER_ABS:
        return signed_a < 0 ? -a : a;
    case INTEGER_LEADING_ZEROS:
        return a ? __builtin_clzll(a) - (64 - width) : width;
    case INTEGER_TRAILING_ZEROS:
        return a ? (uint32_t)__builtin_ctzll(a) : width;
    case INTEGER_POPULATION_COUNT:
        return __builtin_popcountll(a);
    case INTEGER_INDEX_WIDTH:
        return width;
    }
    unreachable();
}

static enum scalar_status evaluate_integer(const struct scalar_operation *operation,
                                           const scalar_bits *operands, scalar_bits *result)
{
    *result =
        compute_integer(operation, (uint64_t)operands[0], (uint64_t)operands[1]) & operation->output_mask;
    return SCALAR_DEFINED;
}

static enum scalar_status evaluate_shift(const struct scalar_operation *operation,
                                         const scalar_bits *operands, scalar_bits *result)
{
    evaluate_integer(operation, operands, result);
    return operands[1] < operation->input->width ? SCALAR_DEFINED : SCALAR_POISON;
}

enum division_opcode { DIVISION_TRUNCATED, DIVISION_CEILING, DIVISION_FLOOR, DIVISION_REMAINDER };

static enum scalar_status evaluate_unsigned_division(const struct scalar_operation *operation,
                                                     const scalar_bits *operands, scalar_bits *result)
{
    uint64_t a = (uint64_t)operands[0], b = (uint64_t)operands[1];
    *result = 0;
    if (!b)
        return SCALAR_DIVISION_BY_ZERO;
    *result = operation->opcode == DIVISION_REMAINDER
                  ? a % b
                  : a / b + (operation->opcode == DIVISION_CEILING && a % b);
    return SCALAR_DEFINED;
}

static enum scalar_status evaluate_signed_division(const struct scalar_operation *operation,
                                                   const scalar_bits *operands, scalar_bits *result)
{
    uint32_t width = operation->input->width;
    int64_t a = sign_extend(operands[0], width), b = sign_extend(operands[1], width);
    *result = 0;
    if (!b)
        return SCALAR_DIVISION_BY_ZERO;
    if (b == -1 && operands[0] == (scalar_bits)1 << (width - 1))
        return SCALAR_DIVISION_OVERFLOW;
    int64_t value = operation->opcode == DIVISION_REMAINDER ? a % b : a / b;
    if (operation->opcode == DIVISION_CEILING)
        value += a % b && (a < 0) == (b < 0);
    if (operation->opcode == DIVISION_FLOOR)
        value -= a % b && (a < 0) != (b < 0);
    *result = (uint64_t)value & operation->output_mask;
    return SCALAR_DEFINED;
}

static enum scalar_status evaluate_comparison(const struct scalar_operation *operation,
                                              const scalar_bits *operands, scalar_bits *result)
{
    uint64_t a = (uint64_t)operands[0], b = (uint64_t)operands[1];
    int64_t x = sign_extend(a, operation->input->width), y = sign_extend(b, operation->input->width);
    /* by predicate: eq, ne, slt, sle, sgt, sge, ult, ule, ugt, uge */
    const bool outcomes[] = {a == b, a != b,  (x < y), x <= y,  (x > y),
                             x >= y, (a < b), a <= b,  (a > b), a >= b};
    *result = outcomes[operation->mode];
    return SCALAR_DEFINED;
}

static enum scalar_status evaluate_power(const struct scalar_operation *operation,
                                         const scalar_bits *operands, scalar_bits *result)
{
    int64_t base = sign_extend(operands[0], operation->input->width);
    int64_t exponent = sign_extend(operands[1], operation->input->width);
    bool is_fraction = exponent < 0 && base != 1 && base != -1;
    uint64_t power = !is_fraction;
    for (uint64_t bits = (uint64_t)exponent, factor = (uint64_t)base; bits; bits >>= 1, factor *= factor)
        power *= bits & 1 ? factor : 1;
    *result = power & operation->output_mask;
    return is_fraction && !base ? SCALAR_DIVISION_BY_ZERO : SCALAR_DEFINED;
}

static enum scalar_status evaluate_bitcast(const struct scalar_operation *, const scalar_bits *operands,
                                           scalar_bits *result)
{
    *result = operands[0];
    return SCALAR_DEFINED;
}

#define ROW(op_name, evaluator, operation) {.name = (op_name), .evaluate = (evaluator), .opcode = (operation)}
#define ARITH_AND_INDEX(arith_name, index_name, evaluator, operation)                                        \
    ROW("arith." arith_name, evaluator, operation), ROW("index." index_name, evaluator, operation)

const struct scalar_definition integer_definitions[] = {
    {"arith.addi", .fast_path = FAST_PATH_ADD_INTEGER},
    {"arith.muli", .fast_path = FAST_PATH_MUL_INTEGER},
    {"arith.select", .fast_path = FAST_PATH_SELECT},
    {"index.add", .fast_path = FAST_PATH_ADD_INTEGER},
    {"index.mul", .fast_path = FAST_PATH_MUL_INTEGER},
    ARITH_AND_INDEX("cmpi", "cmp", evaluate_comparison, 0),
    ARITH_AND_INDEX("subi", "sub", evaluate_integer, INTEGER_SUB),
    ARITH_AND_INDEX("index_cast", "casts", evaluate_integer, INTEGER_CAST_SIGNED),
    ARITH_AND_INDEX("index_castui", "castu", evaluate_integer, INTEGER_CAST_UNSIGNED),
    ARITH_AND_INDEX("andi", "and", evaluate_integer, INTEGER_AND),
    ARITH_AND_INDEX("ori", "or", evaluate_integer, INTEGER_OR),
    ARITH_AND_INDEX("xori", "xor", evaluate_integer, INTEGER_XOR),
    ARITH_AND_INDEX("maxsi", "maxs", evaluate_integer, INTEGER_MAX_SIGNED),
    ARITH_AND_INDEX("minsi", "mins", evaluate_integer, INTEGER_MIN_SIGNED),
    ARITH_AND_INDEX("maxui", "maxu", evaluate_integer, INTEGER_MAX_UNSIGNED),
    ARITH_AND_INDEX("minui", "minu", evaluate_integer, INTEGER_MIN_UNSIGNED),
    ARITH_AND_INDEX("shli", "shl", evaluate_shift, INTEGER_SHIFT_LEFT),
    ARITH_AND_INDEX("shrsi", "shrs", evaluate_shift, INTEGER_SHIFT_RIGHT_SIGNED),
    ARITH_AND_INDEX("shrui", "shru", evaluate_shift, INTEGER_SHIFT_RIGHT_UNSIGNED),
    ARITH_AND_INDEX("divsi", "divs", evaluate_signed_division, DIVISION_TRUNCATED),
    ARITH_AND_INDEX("ceildivsi", "ceildivs", evaluate_signed_division, DIVISION_CEILING),
    ARITH_AND_INDEX("floordivsi", "floordivs", evaluate_signed_division, DIVISION_FLOOR),
    ARITH_AND_INDEX("remsi", "rems", evaluate_signed_division, DIVISION_REMAINDER),
    ARITH_AND_INDEX("divui", "divu", evaluate_unsigned_division, DIVISION_TRUNCATED),
    ARITH_AND_INDEX("ceildivui", "ceildivu", evaluate_unsigned_division, DIVISION_CEILING),
    ARITH_AND_INDEX("remui", "remu", evaluate_unsigned_division, DIVISION_REMAINDER),
    ROW("arith.addui_extended", evaluate_integer, INTEGER_ADD_EXTENDED),
    ROW("arith.mulsi_extended", evaluate_integer, INTEGER_MUL_SIGNED_EXTENDED),
    ROW("arith.mului_extended", evaluate_integer, INTEGER_MUL_UNSIGNED_EXTENDED),
    ROW("arith.extsi", evaluate_integer, INTEGER_CAST_SIGNED),
    ROW("arith.extui", evaluate_integer, INTEGER_CAST_UNSIGNED),
    ROW("arith.trunci", evaluate_integer, INTEGER_CAST_UNSIGNED),
    ROW("arith.bitcast", evaluate_bitcast, 0),
    ROW("index.sizeof", evaluate_integer, INTEGER_INDEX_WIDTH),
    ROW("math.absi", evaluate_integer, INTEGER_ABS),
    ROW("math.ctlz", evaluate_integer, INTEGER_LEADING_ZEROS),
    ROW("math.cttz", evaluate_integer, INTEGER_TRAILING_ZEROS),
    ROW("math.ctpop", evaluate_integer, INTEGER_POPULATION_COUNT),
    ROW("math.ipowi", evaluate_power, 0),
    {0},
};
