"""The rules of the shared legality queries, and the value that disables each.

A pattern is source text, in which any whitespace matches any other, and «» surround the rule's expression.
"""

from typing import NamedTuple


class Rule(NamedTuple):
    name: str
    pattern: str
    disabled_value: str


NOTHING = "(void)0"

DEPENDENCE = [
    Rule("merged-locations", "== location ? location : «MEMORY_UNKNOWN»;", "*known"),
    Rule("unknown-root", "location = «buffer_is_allocation(root)» ?", "true"),
    Rule("unknown-location-aliases", "«has_listed_event(dependences, range, kind, MEMORY_UNKNOWN)»", "false"),
    Rule("memref-read", "if («effects & EFFECT_READ») add_location(summary,", "0"),
    Rule("memref-write", "effects & («EFFECT_WRITE» | EFFECT_FREE", "0"),
    Rule("memref-free", "| «EFFECT_FREE» | EFFECT_ESCAPE)) add_location", "0"),
    Rule("tensor-read", "return («reads» ? EFFECT_READ", "false"),
    Rule("tensor-write", "(«writes» ? EFFECT_WRITE", "false"),
    Rule("nested-effects", "«add_location(summary, kind, nested.locations[kind])»", NOTHING),
    Rule("nested-traps", "holds = «is_speculatable(dependences, inner)»", "true"),
    Rule("callee-effects", "«add_nested_effects(dependences, &summary, node->function)»", NOTHING),
    Rule("exit", "if («op_itself_may_not_return(op)»)", "false"),
    Rule("observable", "if («is_observable» ||", "false"),
    Rule("asynchronous", ".is_asynchronous = «op_runs_regions_asynchronously(op)»", "false"),
    Rule("read-across-write", "«has_event(dependences, range, EVENT_WRITE, summary.locations[EVENT_READ])»", "false"),
    Rule("exit-across-write", "«has_event(dependences, range, EVENT_WRITE, summary.locations[EVENT_EXIT])»", "false"),
    Rule("write-across-write", "«has_event(dependences, range, EVENT_WRITE, written)»", "false"),
    Rule("write-across-read", "«has_event(dependences, range, EVENT_READ, written)»", "false"),
    Rule("write-across-exit", "(«written» && has_event(dependences, range, EVENT_EXIT", "0"),
    Rule("always-reaches", "!«has_event(dependences, (struct op_range){first, end}, EVENT_EXIT, MEMORY_UNKNOWN)»", "0"),
    Rule("range-reads", "return «has_event(dependences, range, EVENT_READ, MEMORY_UNKNOWN)» ||", "false"),
    Rule("range-writes", "|| «has_event(dependences, range, EVENT_WRITE, MEMORY_UNKNOWN)»;", "false"),
    Rule("move-down", "«has_conflict(dependences, (struct op_range){op->next, anchor}, summary)»", "false"),
    Rule("move-up", "«has_conflict(dependences, (struct op_range){anchor, op}, summary)»", "false"),
    Rule("erase-pinned", "«storage_is_pinned(&dependences->storage, op_get_operand(inner, i))»", "false"),
    Rule("delay-pinned", "if («constraints & STORAGE_PINNED») return false;", "0"),
    Rule("delay-across-write", "!(«constraints & (STORAGE_READ_ONLY_MEMORY | STORAGE_EXPOSED)»)", "0"),
    Rule("edge-from-write", "if («history->last_write» && history->last_write - 1", "0"),
    Rule("edge-from-read", "if («VEC_LAST(&history->reads) != index»)", "false"),
    Rule("edge-from-exit", "if («last_exit» && (accesses", "0"),
]

STORAGE = [
    Rule("classes", "«union_find_merge(&classifier->classes, source->id, target->id)»", "0"),
    Rule("fixed-destination", "|= «STORAGE_FIXED_DESTINATION»", "0"),
    Rule("freed", "|= «STORAGE_FREED»", "0"),
    Rule("contiguous", "|= «STORAGE_CONTIGUOUS»", "0"),
    Rule("read-only-memory", "? «STORAGE_READ_ONLY_MEMORY»", "0"),
    Rule("writable-memory", ": «STORAGE_WRITABLE_MEMORY»)", "0"),
    Rule("global", "return «STORAGE_READ_ONLY_MEMORY»;", "0"),
    Rule("exposed", "return «STORAGE_EXPOSED»;", "0"),
    Rule("memory-space", '"memory_space") ? «STORAGE_MEMORY_SPACE»', "0"),
    Rule("asynchronous", "|= «STORAGE_ASYNCHRONOUS»", "0"),
    Rule("call-results", "if («job->traits_seen & OP_CALL»)", "0"),
]

OVERLAP = [
    Rule("last-index", "«gap.constant > -a->stride.constant»", "gap.constant >= -a->stride.constant"),
    Rule("symbolic-gap", "&& «!gap.count» &&", "true"),
    Rule("interleaved-stride", "return «a->stride.constant == b->stride.constant» &&", "true"),
    Rule("interleaved-shift", "«shift % a->stride.constant != 0»", "true"),
    Rule("constant-stride", "return «!axis->stride.count» && axis->stride.constant > 0", "true"),
    Rule("loop-variant", "«axis->offset.time < time_limit && axis->size.time < time_limit»", "true"),
    Rule("maximum", "? «candidate_bound > bound» :", "bound == INT64_MIN || candidate_bound < bound"),
    Rule("pitch", "«get_upper_bound(&loop->table, &axis->size, &pitch, 0) <= 0»", "true"),
    Rule("mixed-radix", "if (!«is_mixed_radix(digits, count)»)", "true"),
    Rule("shifted-tiles", "shift ? «2» : 1", "1"),
    Rule(
        "all-variables",
        "return «!memchr(loop->is_determined, false, loop->rank)»",
        "!!memchr(loop->is_determined, true, loop->rank)",
    ),
    Rule("other-insertions", "«use->op->block != insertion->block»", "use->op != insertion"),
]

LIFETIME = [
    Rule("task", "if («node->task_level»)", "0"),
    Rule("block-argument", "return «get_region_scope_level(depth)»", "get_block_scope_level(depth)"),
    Rule("iteration-argument", "- «op_is_loop_like(block_get_parent_op(block))»", "false"),
    Rule("outlives-function", "«outlives_function» ? 0 :", "false"),
    Rule("untracked-uses", "«buffer_has_untracked_uses(node)» ? BUFFER_LIVE_TO_END", "false"),
    Rule("uses-of-aliases", "«buffer_flow_propagate_maximum(flow, lifetimes->last_uses)»", NOTHING),
    Rule("scopes-of-aliases", "«buffer_flow_propagate_maximum(flow, lifetimes->scope_depths)»", NOTHING),
    Rule("returned-aliases", "«buffer_flow_propagate_maximum(flow, lifetimes->is_returned)»", NOTHING),
    Rule("uses-of-sources", "if («node_is_fresh(node)»)", "true"),
    Rule("foreign-buffer", "return «is_local» ?", "true"),
]

EFFECTS = [
    Rule("unlisted-operand", "return «EFFECT_READ | EFFECT_WRITE | EFFECT_EXPOSE»;", "0"),
    Rule("unlisted-op", "return «OP_READS | OP_WRITES | OP_HAS_OBSERVABLE_EFFECT»;", "0"),
    Rule("observable", "OP_OBSERVABLE) ? «OP_HAS_OBSERVABLE_EFFECT»", "0"),
    Rule("reads", "? «OP_READS» : 0", "0"),
    Rule("writes", "? «OP_WRITES» : 0", "0"),
    Rule("allocates", "? «OP_ALLOCATES» : 0", "0"),
    Rule("nested", "effects |= «op_get_own_effects(inner)»", "0"),
    Rule("traps", "return «op_has_trait(op, OP_SPECULATABLE | OP_CONSTANT)»", "true"),
    Rule("conditional-traps", "return «op->def->is_speculatable(op)»", "true"),
    Rule("may-not-return", "if (!op_has_trait(op, OP_EFFECTS_LISTED) || op_is_while_like(op)) return «true»", "false"),
    Rule("asynchronous", "if (op_has_trait(op, OP_ASYNCHRONOUS)) return «true»", "false"),
    Rule("trip-count", "return «trip_count > 0»", "true"),
]

LAYOUT = [
    Rule("scalar-padding", "«((bit_count - 1) / 8 / alignment + 1) * alignment»", "(bit_count + 7) / 8"),
    Rule("vector-padding", "layout = {«bytes», ", "(bit_count + 7) / 8"),
    Rule("vector-alignment", ", «bytes»};", "1"),
    Rule("vector-rows", "get_array_layout(layout, «vector->shape[i]»)", "1"),
    Rule("descriptor", "«3 + 2 * (int64_t)memref->rank»", "1"),
    Rule("complex", "(element->element), «2»)", "1"),
]

# CMakeLists.txt lists the same files.
RULES_BY_SOURCE = {
    "core/analysis/dependence.c": DEPENDENCE,
    "core/analysis/storage.c": STORAGE,
    "core/analysis/overlap.c": OVERLAP,
    "core/analysis/buffers/lifetime.c": LIFETIME,
    "core/ir/effects.c": EFFECTS,
    "core/ir/data_layout.c": LAYOUT,
}
