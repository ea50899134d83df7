/* The definitions of ub's ops. */
#include "core/dialects/dialects.h"
#include "core/dialects/ub/ub.h"

/* Not OP_CONSTANT, since its "value" has no type of its own. */
const struct op_def ub_poison_op = {
    .name = "ub.poison",
    .traits = OP_EFFECTS_LISTED,
    .results = RESULTS({.name = "result", .source = BUFFER_BORROWED}),
    .attrs = ATTRS({.name = "value", .default_text = "#ub.poison"}),
    .assembly_format = "attr-dict (`<` $value^ `>`)? `:` type($result)",
};

const struct op_def ub_unreachable_op = {
    .name = "ub.unreachable",
    .traits = OP_TERMINATOR | OP_EFFECTS_LISTED | OP_OBSERVABLE,
    .assembly_format = "attr-dict",
};

static const struct op_def *const ops[] = {&ub_poison_op, &ub_unreachable_op, nullptr};
static const struct op_def *const *const op_lists[] = {ops, nullptr};

const struct dialect ub_dialect = {.name = "ub", .ops = op_lists};
