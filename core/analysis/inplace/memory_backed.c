/* A tensor that is loaded from a global or a memref is memory-backed. It gets a copy if that memory may be
 * written while the tensor is live. */
#include "core/analysis/inplace/memory_backed.h"

#include "core/analysis/buffers/lifetime.h"
#include "core/analysis/inplace/alias_classes.h"
#include "core/analysis/inplace/conflicts.h"
#include "core/analysis/inplace/memory.h"
#include "core/analysis/view_overlap.h"
#include "core/ir/effects.h"
#include "core/ir/region_branch.h"

void memory_backed_add_tensor(struct function_analysis *state, struct memory_backed_tensor backed)
{
    backed.tensor->is_shared = true;
    VEC_PUSH(state->arena, &state->memory_backed_tensors, backed);
}

/* The writes to memory, indexed by what they may modify. */
struct write_index {
    struct function_analysis *state;
    /* from a global's symbol, or from a memref that is not a view, to an interval tree */
    struct map by_memory;
    struct interval_tree implicit_globals, all_globals, indirect_buffers, all_buffers;
    /* by interval tree and then by class; `write` is null if there is no conflict */
    struct map conflict_cache;
    struct map by_memref;      /* from a memref to its `struct memref_tensors` */
    struct map backing_memory; /* from a class and a memory to the memref or symbol that backs the class */
};

/* Whether `memref` may alias any other buffer, as the result of a select, the memref of a global or a loaded
 * memref may. */
static bool may_alias_any_buffer(const struct value *memref)
{
    const struct op *op = memref->op;
    if (!op)
        return memref->block->previous || !op_has_trait(block_get_parent_op(memref->block), OP_FUNCTION);
    const struct value *container = op_find_first_memref_operand(op);
    if (container && container->type->element == memref->type)
        return true;
    return op_is_region_branch(op) || result_get_buffer_source(memref) == BUFFER_SELECT ||
           (result_get_buffer_source(memref) == BUFFER_BORROWED && !op->operand_count);
}

static struct interval_tree *get_writes_to(struct write_index *index, const void *memory)
{
    struct arena *arena = index->state->arena;
    struct interval_tree *set = map_get(&index->by_memory, (uintptr_t)memory);
    if (!set) {
        set = ARENA_NEW(arena, struct interval_tree);
        map_put(arena, &index->by_memory, (uintptr_t)memory, set);
    }
    return set;
}

static const struct attr *get_global_symbol(const struct op *op)
{
    return op_get_attr(op, op->def->buffer->global_attr);
}

static struct tensor_use *create_memory_use(struct function_analysis *state, struct op_info *info,
                                            bool is_elementwise)
{
    struct tensor_use *use = ARENA_NEW(state->arena, struct tensor_use);
    *use = (struct tensor_use){.owner = info, .operand_index = NO_OPERAND, .is_elementwise = is_elementwise};
    return use;
}

/* An op that refers to the memory directly may copy a tensor onto its own backing memory, which is no
 * conflict. */
static void add_write(struct write_index *index, const struct memory_write *write)
{
    struct function_analysis *state = index->state;
    const struct op *op = write->owner->op;
    const struct tensor_use *named = create_memory_use(state, write->owner, true),
                            *use = create_memory_use(state, write->owner, false);
    if (write->stores_global)
        conflicts_add_write(&state->intervals, get_writes_to(index, get_global_symbol(op)), named);
    bool writes_indirectly = false;
    for (uint32_t i = 0; write->writes_operand && i < op->operand_count; i++) {
        if (!memory_is_changed_by(&op->operands[i]))
            continue;
        const struct value *memref = buffer_find_view_root(op_get_operand(op, i));
        conflicts_add_write(&state->intervals, get_writes_to(index, memref),
                            op_has_trait(op, OP_EFFECTS_LISTED) ? named : use);
        /* A callee may write the buffers in a container. */
        writes_indirectly |= type_is_memref(memref->type) &&
                             (may_alias_any_buffer(memref) || (type_is_memref(memref->type->element) &&
                                                               !op_has_trait(op, OP_EFFECTS_LISTED)));
    }
    if (writes_indirectly)
        conflicts_add_write(&state->intervals, &index->indirect_buffers, use);
    if (write->implicit_kinds & CLASS_FROM_GLOBAL)
        conflicts_add_write(&state->intervals, &index->implicit_globals, use);
    if (write->stores_global || (write->implicit_kinds & CLASS_FROM_GLOBAL))
        conflicts_add_write(&state->intervals, &index->all_globals, use);
    if (write->writes_operand || (write->implicit_kinds & CLASS_FROM_BUFFER))
        conflicts_add_write(&state->intervals, &index->all_buffers, use);
}

/* Returns the conflict between the class of `tensor` and `writes`, or null. */
static const struct out_of_place_reason *find_cached_conflict(struct write_index *index,
                                                              struct tensor_info *tensor,
                                                              const struct interval_tree *writes)
{
    struct function_analysis *state = index->state;
    if (!writes->count)
        return nullptr;
    struct interval_tree reads = alias_class_get_intervals(state, alias_class_get(state, tensor))->reads;
    struct map *cache = map_get(&index->conflict_cache, (uintptr_t)writes);
    if (!cache) {
        cache = ARENA_NEW(state->arena, struct map);
        map_put(state->arena, &index->conflict_cache, (uintptr_t)writes, cache);
    }
    tensor_index leader = alias_class_get_leader(state, tensor);
    struct out_of_place_reason *cached = map_get(cache, leader);
    if (!cached) {
        cached = ARENA_NEW(state->arena, struct out_of_place_reason);
        conflicts_begin_query(state, reads.count < writes->count ? reads.count : writes->count);
        conflicts_find_between(state, reads, *writes, cached);
        map_put(state->arena, cache, leader, cached);
    }
    return cached->write ? cached : nullptr;
}

static const struct value *get_backing_memref(const struct memory_backed_tensor *backed)
{
    return buffer_find_view_root(op_get_operand(backed->tensor->value->op, 0));
}

/* ---- Several tensors of one memref. `restrict` is trusted only for views with no visible overlap. */

struct memref_tensors {
    uint32_t count;  /* of the tensors that the memref or its views back */
    value_vec views; /* for a root: those that back a tensor, each once */
    bool is_listed, overlaps_other_view;
    /* to the tensors of the memref itself, and to those of its views too */
    struct interval_tree direct_writes, all_writes;
    struct map added; /* the classes whose writes are in these trees */
};

typedef VEC(struct memref_tensors *) memref_tensors_vec;

/* Every get_global of one symbol is the same memref. */
static struct memref_tensors *get_memref_tensors(struct write_index *index, const struct value *memref)
{
    struct arena *arena = index->state->arena;
    const struct attr *symbol =
        memref->op && !memref->op->operand_count ? op_get_attr(memref->op, "name") : nullptr;
    uintptr_t key = symbol && symbol->kind == ATTR_SYMBOL ? (uintptr_t)symbol : (uintptr_t)memref;
    struct memref_tensors *tensors = map_get(&index->by_memref, key);
    if (!tensors) {
        tensors = ARENA_NEW(arena, struct memref_tensors);
        map_put(arena, &index->by_memref, key, tensors);
    }
    return tensors;
}

static bool is_memref_backed(const struct memory_backed_tensor *backed)
{
    return backed->binding == BINDING_FROM_BUFFER || backed->binding == BINDING_FROM_RESTRICT_BUFFER;
}

struct write_collector {
    struct function_analysis *state;
    struct interval_tree *set;
};

/* Slices of different tensors cannot be compared, so the collected write has no operand. */
static bool collect_write(const struct interval *interval, void *data)
{
    struct write_collector *collector = data;
    struct interval write = *interval;
    struct tensor_use *use = create_memory_use(collector->state, interval->use->owner, false);
    use->tensor = interval->use->tensor;
    write.use = use;
    interval_tree_insert(&collector->state->intervals, collector->set, write);
    return false;
}

static void add_class_writes(struct function_analysis *state, struct memref_tensors *tensors,
                             struct interval_tree *set, struct tensor_info *tensor)
{
    uint64_t key = map_make_key(alias_class_get_leader(state, tensor), set == &tensors->all_writes);
    if (map_get(&tensors->added, key))
        return;
    map_put(state->arena, &tensors->added, key, tensor);
    interval_tree_find(alias_class_get_intervals(state, alias_class_get(state, tensor))->writes, 0,
                       UINT32_MAX, collect_write, &(struct write_collector){state, set});
}

static void add_backed_tensor(struct write_index *index, const struct memory_backed_tensor *backed)
{
    struct value *view = op_get_operand(backed->tensor->value->op, 0);
    struct memref_tensors *root = get_memref_tensors(index, get_backing_memref(backed));
    struct memref_tensors *direct = get_memref_tensors(index, view);
    root->count++;
    if (!direct->is_listed && direct != root)
        VEC_PUSH(index->state->arena, &root->views, view);
    direct->is_listed = true;
}

static void mark_overlapping_views(struct write_index *index, struct memref_tensors *root)
{
    bool *overlaps = ARENA_ARRAY(index->state->arena, bool, root->views.count);
    find_overlapping_views(index->state->job, root->views, overlaps);
    for (uint32_t i = 0; i < root->views.count; i++)
        get_memref_tensors(index, root->views.items[i])->overlaps_other_view = overlaps[i];
    root->views.count = 0;
}

/* Returns the roots of which `backed` may be any part, because calls or control flow forward them. */
static memref_tensors_vec get_forwarded_roots(struct write_index *index,
                                              const struct memory_backed_tensor *backed)
{
    memref_tensors_vec roots = {};
    if (!(backed->memory_kinds & CLASS_FROM_BUFFER))
        return roots;
    const struct value *value = is_memref_backed(backed) ? get_backing_memref(backed) : backed->tensor->value;
    const struct value *sources[MAX_FORWARDED_ROOT_COUNT];
    for (uint32_t i = 0, count = find_forwarded_roots(value, sources); i < count; i++)
        VEC_PUSH(index->state->arena, &roots, get_memref_tensors(index, sources[i]));
    return roots;
}

static void add_forwarded_writes(struct write_index *index, const struct memory_backed_tensor *backed)
{
    memref_tensors_vec roots = get_forwarded_roots(index, backed);
    for (uint32_t i = 0; i < roots.count; i++) {
        struct memref_tensors *root = roots.items[i];
        if (root->count > 1) {
            add_class_writes(index->state, root, &root->all_writes, backed->tensor);
            add_class_writes(index->state, root, &root->direct_writes, backed->tensor);
        }
    }
}

static const struct out_of_place_reason *find_forwarded_conflict(struct write_index *index,
                                                                 const struct memory_backed_tensor *backed)
{
    memref_tensors_vec roots = get_forwarded_roots(index, backed);
    const struct out_of_place_reason *conflict = nullptr;
    for (uint32_t i = 0; i < roots.count && !conflict; i++)
        conflict = find_cached_conflict(index, backed->tensor, &roots.items[i]->all_writes);
    return conflict;
}

static void add_tensor_writes(struct write_index *index)
{
    struct function_analysis *state = index->state;
    for (uint32_t i = 0; i < state->memory_backed_tensors.count; i++) {
        const struct memory_backed_tensor *backed = &state->memory_backed_tensors.items[i];
        if (is_memref_backed(backed))
            add_backed_tensor(index, backed);
        for (memref_tensors_vec roots = get_forwarded_roots(index, backed); roots.count;)
            VEC_POP(&roots)->count++;
    }
    for (uint32_t i = 0; i < state->memory_backed_tensors.count; i++) {
        const struct memory_backed_tensor *backed = &state->memory_backed_tensors.items[i];
        add_forwarded_writes(index, backed);
        struct memref_tensors *root =
            is_memref_backed(backed) ? get_memref_tensors(index, get_backing_memref(backed)) : nullptr;
        if (!root || root->count == 1)
            continue;
        if (root->views.count > 1)
            mark_overlapping_views(index, root);
        struct memref_tensors *direct =
            get_memref_tensors(index, op_get_operand(backed->tensor->value->op, 0));
        add_class_writes(state, root, &root->all_writes, backed->tensor);
        add_class_writes(state, direct, &direct->direct_writes, backed->tensor);
    }
}

static const struct out_of_place_reason *
find_conflict_with_other_tensor(struct write_index *index, const struct memory_backed_tensor *backed)
{
    const struct memref_tensors *root = get_memref_tensors(index, get_backing_memref(backed));
    const struct memref_tensors *direct =
        get_memref_tensors(index, op_get_operand(backed->tensor->value->op, 0));
    if (root == direct || direct->overlaps_other_view || backed->binding == BINDING_FROM_BUFFER)
        return find_cached_conflict(index, backed->tensor, &root->all_writes);
    const struct out_of_place_reason *conflict =
        find_cached_conflict(index, backed->tensor, &root->direct_writes);
    return conflict ? conflict : find_cached_conflict(index, backed->tensor, &direct->direct_writes);
}

/* ---- Ops that read a tensor and write its backing memory */

/* Their addresses are keys: for every backing memref, and for those that may alias any buffer. */
static const char any_memref = 0, unknown_memref = 1;

/* `memory` is a global's symbol, a memref that is not a view, `&any_memref` or `&unknown_memref`. */
static uint64_t get_backing_key(const struct write_index *index, const struct tensor_info *tensor,
                                const void *memory)
{
    return hash_pointer(hash_word(0, alias_class_get_leader(index->state, tensor)), memory);
}

/* If a class has two different backing memories, its entry is `tensor`, which compares equal to neither. */
static void add_backing_memory(struct write_index *index, struct tensor_info *tensor, const void *memory,
                               const void *backing)
{
    uint64_t key = get_backing_key(index, tensor, memory);
    const void *known = map_get(&index->backing_memory, key);
    map_put(index->state->arena, &index->backing_memory, key, known && known != backing ? tensor : backing);
}

static void record_uncopied_tensor(struct write_index *index, const struct memory_backed_tensor *backed)
{
    const struct op *op = backed->tensor->value->op;
    if (backed->binding == BINDING_LOADS_GLOBAL) {
        add_backing_memory(index, backed->tensor, get_global_symbol(op), get_global_symbol(op));
    } else if (is_memref_backed(backed)) {
        add_backing_memory(index, backed->tensor, get_backing_memref(backed), op_get_operand(op, 0));
        add_backing_memory(index, backed->tensor, &any_memref, op_get_operand(op, 0));
        if (may_alias_any_buffer(get_backing_memref(backed)))
            add_backing_memory(index, backed->tensor, &unknown_memref, op_get_operand(op, 0));
    }
}

/* Whether `read` may overlap `memref`, except for identical elements in an element-wise op. */
static bool may_overlap_memref(struct write_index *index, const struct tensor_use *read,
                               const struct value *memref)
{
    const struct tensor_info *tensor = use_get_tensor(index->state, read);
    const struct value *root = buffer_find_view_root(memref);
    const void *memories[] = {may_alias_any_buffer(root) ? (const void *)&any_memref : root, &unknown_memref};
    for (uint32_t i = 0; i < COUNT_OF(memories); i++) {
        const void *backing = map_get(&index->backing_memory, get_backing_key(index, tensor, memories[i]));
        if (backing && (backing != memref || tensor->extent || !read->is_elementwise))
            return true;
    }
    return false;
}

static bool may_overlap_destination(struct write_index *index, const struct memory_write *write,
                                    const struct tensor_use *read)
{
    const struct op *op = write->owner->op;
    const struct tensor_info *tensor = use_get_tensor(index->state, read);
    if (write->stores_global)
        return tensor->extent &&
               map_get(&index->backing_memory, get_backing_key(index, tensor, get_global_symbol(op)));
    for (uint32_t i = 0; write->writes_operand && i < op->operand_count; i++)
        if (memory_is_changed_by(&op->operands[i]) && may_overlap_memref(index, read, op_get_operand(op, i)))
            return true;
    return false;
}

static void copy_overlapping_sources(struct write_index *index, const struct memory_write *write)
{
    struct function_analysis *state = index->state;
    FOR_EACH_TENSOR_USE (use, write->owner) {
        if (!use->reads || use->writes || use->is_out_of_place || !may_overlap_destination(index, write, use))
            continue;
        struct out_of_place_reason reason = {CAUSE_CONFLICT, use->tensor,
                                             create_memory_use(state, write->owner, false), use};
        VEC_PUSH(state->arena, &state->protective_copies,
                 (struct protective_copy){.use = use, .reason = reason});
    }
}

/* ---- Protective copies */

static const struct out_of_place_reason *find_conflicting_write(struct write_index *index,
                                                                const struct memory_backed_tensor *backed)
{
    const struct interval_tree *sets[2] = {};
    if (backed->binding == BINDING_LOADS_GLOBAL) {
        sets[0] = get_writes_to(index, get_global_symbol(backed->tensor->value->op));
        sets[1] = &index->implicit_globals;
    } else if (backed->binding == BINDING_FROM_RESTRICT_BUFFER) {
        sets[0] = get_writes_to(index, get_backing_memref(backed));
        sets[1] =
            may_alias_any_buffer(get_backing_memref(backed)) ? &index->all_buffers : &index->indirect_buffers;
    } else {
        sets[0] = backed->memory_kinds & CLASS_FROM_GLOBAL ? &index->all_globals : nullptr;
        sets[1] = backed->memory_kinds & CLASS_FROM_BUFFER ? &index->all_buffers : nullptr;
    }
    const struct out_of_place_reason *conflict = nullptr;
    for (uint32_t i = 0; i < COUNT_OF(sets) && !conflict; i++)
        conflict = sets[i] ? find_cached_conflict(index, backed->tensor, sets[i]) : nullptr;
    conflict = conflict ? conflict : find_forwarded_conflict(index, backed);
    return conflict || !is_memref_backed(backed) ? conflict : find_conflict_with_other_tensor(index, backed);
}

/* Only this function can write a buffer that it allocates and converts with `restrict`. */
static bool is_visible_to_callers(const struct memory_backed_tensor *backed)
{
    return backed->binding != BINDING_FROM_RESTRICT_BUFFER ||
           !buffer_is_allocation(get_backing_memref(backed));
}

/* Whether the backing memref may be written after the block that converts it has ended. */
static bool may_outlive_block(const struct memory_backed_tensor *backed)
{
    const struct value *memref = get_backing_memref(backed);
    if (memref->op->block != backed->tensor->value->op->block)
        return true;
    constexpr uint32_t MAX_MEMREF_USE_COUNT = 64;
    uint32_t use_count = 0;
    FOR_EACH_USE (use, memref) {
        if (use->op == backed->tensor->value->op)
            continue;
        if (++use_count > MAX_MEMREF_USE_COUNT || op_has_trait(use->op, OP_TERMINATOR) ||
            (operand_get_effects(use) & (EFFECT_ESCAPE | EFFECT_EXPOSE)))
            return true;
        for (uint32_t i = 0; i < use->op->result_count; i++)
            if (type_is_memref(use->op->results[i]->type))
                return true;
    }
    return false;
}

/* A required write must reach the memory, so only the uses that do not lead to one get a copy of `tensor`. */
static void protect_other_uses(struct function_analysis *state, const struct tensor_info *tensor,
                               const struct out_of_place_reason *conflict)
{
    FOR_EACH_USE_OF (use, state, tensor) {
        /* An update that would read overwritten contents cannot be in place, wherever it leads. */
        uint32_t write_point = conflict->write->owner->end;
        bool is_stale = use->reads && (use == conflict->read ||
                                       (tensor->point < write_point && write_point < use->owner->begin));
        if ((!use->leads_to_destination || is_stale) &&
            !(use->must_be_in_place && (use->writes || use->frees)) && (use->reads || use->target))
            VEC_PUSH(state->arena, &state->protective_copies,
                     (struct protective_copy){use, tensor, *conflict});
    }
}

/* The views and updates that lead from a memref to the required write `use` are in that memory too. */
static void protect_destination_chain(struct function_analysis *state, const struct tensor_use *use,
                                      const struct out_of_place_reason *conflict, struct map *visited)
{
    for (;;) {
        const struct tensor_info *tensor = use_get_tensor(state, use);
        if (!tensor->sources || map_get(visited, tensor_get_index(state, tensor)))
            return;
        map_put(state->arena, visited, tensor_get_index(state, tensor), tensor);
        use = get_use(state, tensor->sources);
        if (tensor->value->op && !(use->writes && use->must_be_in_place))
            protect_other_uses(state, tensor, conflict);
    }
}

void memory_backed_add_protective_copies(struct function_analysis *state)
{
    if (!state->memory_backed_tensors.count)
        return;
    struct write_index index = {.state = state};
    for (uint32_t i = 0; i < state->memory_writes.count; i++)
        add_write(&index, &state->memory_writes.items[i]);
    add_tensor_writes(&index);
    struct map visited = {};         /* the tensors of destination chains */
    struct map class_conflicts = {}; /* by the leader of a class that has a required write */
    for (uint32_t i = 0; i < state->memory_backed_tensors.count; i++) {
        const struct memory_backed_tensor *backed = &state->memory_backed_tensors.items[i];
        bool has_required_write = alias_class_get(state, backed->tensor)->flags & CLASS_HAS_REQUIRED_WRITE;
        const struct out_of_place_reason *conflict = find_conflicting_write(&index, backed);
        if (conflict && has_required_write) {
            protect_other_uses(state, backed->tensor, conflict);
            map_put(state->arena, &class_conflicts, alias_class_get_leader(state, backed->tensor), conflict);
        }
        if (!conflict || has_required_write) {
            alias_class_get(state, backed->tensor)->flags |=
                is_visible_to_callers(backed) ? backed->memory_kinds
                : may_outlive_block(backed)   ? CLASS_FROM_LOCAL_BUFFER
                                              : 0;
            record_uncopied_tensor(&index, backed);
            continue;
        }
        struct protective_copy copy = {.result = backed->tensor, .reason = *conflict};
        if (backed->memory_kinds & CLASS_FROM_GLOBAL)
            copy.reason.kind = CAUSE_GLOBAL;
        VEC_PUSH(state->arena, &state->protective_copies, copy);
    }
    for (uint32_t i = 0; i < state->required_uses.count; i++) {
        const struct tensor_use *use = state->required_uses.items[i];
        const struct tensor_info *target =
            use->writes && use->target ? get_tensor(state, use->target) : nullptr;
        const struct out_of_place_reason *conflict =
            target && target->value->op ? map_get(&class_conflicts, alias_class_get_leader(state, target))
                                        : nullptr;
        if (conflict) {
            protect_other_uses(state, target, conflict);
            protect_destination_chain(state, use, conflict, &visited);
        }
    }
    for (uint32_t i = 0; i < state->memory_writes.count; i++)
        if (state->memory_writes.items[i].owner->is_known)
            copy_overlapping_sources(&index, &state->memory_writes.items[i]);
}

bool memory_backed_is_writable_memref(struct function_analysis *state, struct tensor_info *tensor)
{
    const struct alias_class *class = alias_class_get(state, tensor);
    for (uint32_t i = 0; i < state->memory_backed_tensors.count && !class->read_only; i++) {
        const struct memory_backed_tensor *backed = &state->memory_backed_tensors.items[i];
        if (is_memref_backed(backed) && backed->tensor->class == class)
            return true;
    }
    return false;
}
