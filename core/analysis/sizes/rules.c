/* The ops whose results the analysis follows by name, because no op interface describes them. */
#include "core/analysis/sizes/state.h"

#define SIGNED(name, rule) {name, rule, false}
#define UNSIGNED(name, rule) {name, rule, true}

static const struct op_size_rule rules[] = {
    SIGNED("arith.addi", RULE_ADD),
    SIGNED("index.add", RULE_ADD),
    SIGNED("arith.subi", RULE_SUBTRACT),
    SIGNED("index.sub", RULE_SUBTRACT),
    SIGNED("arith.muli", RULE_MULTIPLY),
    SIGNED("index.mul", RULE_MULTIPLY),
    SIGNED("arith.shli", RULE_SHIFT_LEFT),
    SIGNED("index.shl", RULE_SHIFT_LEFT),
    SIGNED("arith.shrsi", RULE_SHIFT_RIGHT),
    SIGNED("index.shrs", RULE_SHIFT_RIGHT),
    UNSIGNED("arith.shrui", RULE_SHIFT_RIGHT),
    UNSIGNED("index.shru", RULE_SHIFT_RIGHT),
    SIGNED("arith.andi", RULE_AND),
    SIGNED("index.and", RULE_AND),
    SIGNED("arith.divsi", RULE_DIVIDE),
    SIGNED("index.divs", RULE_DIVIDE),
    UNSIGNED("arith.divui", RULE_DIVIDE),
    UNSIGNED("index.divu", RULE_DIVIDE),
    SIGNED("arith.floordivsi", RULE_FLOOR_DIVIDE),
    SIGNED("index.floordivs", RULE_FLOOR_DIVIDE),
    SIGNED("arith.ceildivsi", RULE_CEIL_DIVIDE),
    SIGNED("index.ceildivs", RULE_CEIL_DIVIDE),
    UNSIGNED("arith.ceildivui", RULE_CEIL_DIVIDE),
    UNSIGNED("index.ceildivu", RULE_CEIL_DIVIDE),
    SIGNED("arith.remsi", RULE_REMAINDER),
    SIGNED("index.rems", RULE_REMAINDER),
    UNSIGNED("arith.remui", RULE_REMAINDER),
    UNSIGNED("index.remu", RULE_REMAINDER),
    SIGNED("arith.minsi", RULE_MIN),
    SIGNED("index.mins", RULE_MIN),
    UNSIGNED("arith.minui", RULE_MIN),
    UNSIGNED("index.minu", RULE_MIN),
    SIGNED("arith.maxsi", RULE_MAX),
    SIGNED("index.maxs", RULE_MAX),
    UNSIGNED("arith.maxui", RULE_MAX),
    UNSIGNED("index.maxu", RULE_MAX),
    SIGNED("arith.index_cast", RULE_INTEGER_CAST),
    SIGNED("arith.extsi", RULE_INTEGER_CAST),
    SIGNED("arith.trunci", RULE_INTEGER_CAST),
    SIGNED("index.casts", RULE_INTEGER_CAST),
    UNSIGNED("arith.index_castui", RULE_INTEGER_CAST),
    UNSIGNED("arith.extui", RULE_INTEGER_CAST),
    UNSIGNED("index.castu", RULE_INTEGER_CAST),
    SIGNED("arith.cmpi", RULE_COMPARE),
    SIGNED("index.cmp", RULE_COMPARE),
    SIGNED("arith.select", RULE_SELECT),
    SIGNED("tensor.extract", RULE_READ_ELEMENT),
    SIGNED("memref.load", RULE_READ_ELEMENT),
    SIGNED("memref.extract_strided_metadata", RULE_STRIDED_METADATA),
    SIGNED("tensor.from_elements", RULE_FROM_ELEMENTS),
    SIGNED("tensor.insert", RULE_INSERT_ELEMENT),
    SIGNED("memref.store", RULE_STORE_ELEMENT),
    SIGNED("tensor.bitcast", RULE_SAME_SHAPE),
    SIGNED("memref.memory_space_cast", RULE_SAME_SHAPE),
    SIGNED("memref.assume_alignment", RULE_SAME_SHAPE),
    SIGNED("bufferization.to_tensor", RULE_SAME_SHAPE),
    SIGNED("bufferization.to_buffer", RULE_SAME_SHAPE),
    SIGNED("bufferization.clone", RULE_SAME_SHAPE),
    SIGNED("bufferization.alloc_tensor", RULE_ALLOC_TENSOR),
    SIGNED("tensor.pad", RULE_PAD),
    SIGNED("tensor.concat", RULE_CONCAT),
    SIGNED("tensor.reshape", RULE_RESHAPE),
    SIGNED("memref.reshape", RULE_RESHAPE),
    SIGNED("memref.transpose", RULE_TRANSPOSE),
    SIGNED("scf.for", RULE_SCF_FOR),
    SIGNED("scf.forall", RULE_SCF_FORALL),
    SIGNED("scf.parallel", RULE_SCF_PARALLEL),
    SIGNED("affine.for", RULE_AFFINE_FOR),
    SIGNED(nullptr, RULE_NONE),
};

const struct op_size_rule *size_get_rule(struct size_analysis *sizes, const struct op *op)
{
    const struct op_size_rule *rule = map_get(&sizes->rules, (uintptr_t)op->def);
    if (rule)
        return rule;
    rule = rules;
    while (rule->op_name && (op_has_trait(op, OP_UNREGISTERED) || strcmp(rule->op_name, op->def->name) != 0))
        rule++;
    map_put(sizes->arena, &sizes->rules, (uintptr_t)op->def, rule);
    return rule;
}
