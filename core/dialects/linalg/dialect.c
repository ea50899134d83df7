#include "core/dialects/dialects.h"
#include "core/dialects/linalg/structured.h"

const struct enum_def linalg_iterator_enum = {.name = "linalg.iterator_type", .cases = iterator_cases};

const struct enum_def linalg_cast_enum = {
    .name = "linalg.type_fn",
    .cases = (const struct enum_case[]){{"cast_signed", CAST_SIGNED}, {"cast_unsigned", CAST_UNSIGNED}, {0}},
};

static const struct enum_case function_cases[] = {
    {"exp", FUNCTION_EXP},
    {"log", FUNCTION_LOG},
    {"abs", FUNCTION_ABS},
    {"ceil", FUNCTION_CEIL},
    {"floor", FUNCTION_FLOOR},
    {"negf", FUNCTION_NEGF},
    {"reciprocal", FUNCTION_RECIPROCAL},
    {"round", FUNCTION_ROUND},
    {"sqrt", FUNCTION_SQRT},
    {"rsqrt", FUNCTION_RSQRT},
    {"square", FUNCTION_SQUARE},
    {"tanh", FUNCTION_TANH},
    {"erf", FUNCTION_ERF},
    {"add", FUNCTION_ADD},
    {"sub", FUNCTION_SUB},
    {"mul", FUNCTION_MUL},
    {"div", FUNCTION_DIV},
    {"div_unsigned", FUNCTION_DIV_UNSIGNED},
    {"max_signed", FUNCTION_MAX},
    {"min_signed", FUNCTION_MIN},
    {"max_unsigned", FUNCTION_MAX_UNSIGNED},
    {"min_unsigned", FUNCTION_MIN_UNSIGNED},
    {"powf", FUNCTION_POWF},
    {"select", FUNCTION_SELECT},
    {0},
};

const struct enum_def linalg_elementwise_enum = {.name = "linalg.elementwise_kind", .cases = function_cases};

static const struct enum_def *const enums[] = {&linalg_iterator_enum, &linalg_cast_enum,
                                               &linalg_elementwise_enum, nullptr};
static const struct op_def *const *const op_lists[] = {linalg_body_ops, linalg_named_ops, linalg_other_ops,
                                                       nullptr};

const struct dialect linalg_dialect = {.name = "linalg", .ops = op_lists, .enums = enums};
