/* Writes the analysis results into the IR, as the attributes that MLIR's tests check. */
#include "core/analysis/inplace/function_analysis.h"
#include "core/ir/symbols.h"

struct annotator {
    const struct inplace *analysis;
    struct job *job;
    struct map out_of_place; /* by op id and operand index */
    struct map sets;         /* from a class id to its attr_vec of names */
    struct str (*get_name)(const struct value *value, void *data);
    void *data;
};

static const struct attr *get_string_attr(struct job *job, const char *text)
{
    return attr_get_string(job, str_from_text(text));
}

static const struct attr *get_array_attr(struct job *job, const attr_vec *items)
{
    return attr_get_array(job, items->items, items->count);
}

/* ---- Decisions and summaries */

static void annotate_operands(struct annotator *annotator, struct op *op)
{
    struct job *job = annotator->job;
    attr_vec decisions = {};
    bool has_tensor = false;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        bool is_tensor = type_is_tensor(op_get_operand(op, i)->type);
        bool is_out_of_place = map_get(&annotator->out_of_place, map_make_key(op->id, i));
        has_tensor |= is_tensor;
        VEC_PUSH(&job->scratch, &decisions,
                 get_string_attr(job, !is_tensor        ? "none"
                                      : is_out_of_place ? "false"
                                                        : "true"));
    }
    if (has_tensor)
        op_set_attr(job, op, "__inplace_operands_attr__", get_array_attr(job, &decisions));
}

static void annotate_return(struct annotator *annotator, struct op *op)
{
    struct job *job = annotator->job;
    const struct op *function = op_get_parent_with_trait(op, OP_FUNCTION);
    attr_vec arguments = {};
    bool has_equivalent = false;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const struct value *equivalent =
            map_get(&annotator->analysis->returned_equivalents, op_get_operand(op, i)->id);
        /* MLIR shows this for ranked arguments only. */
        int32_t argument =
            equivalent && !equivalent->type->unranked ? get_argument_index(function, equivalent) : -1;
        has_equivalent |= argument >= 0;
        VEC_PUSH(&job->scratch, &arguments, attr_get_i64(job, argument));
    }
    if (has_equivalent)
        op_set_attr(job, op, "__equivalent_func_args__", get_array_attr(job, &arguments));
}

static void annotate_function(struct annotator *annotator, struct op *function)
{
    static const char *const accesses[2][2] = {{"none", "write"}, {"read", "read-write"}};
    struct job *job = annotator->job;
    const struct type *signature = function_get_type(function);
    const struct attr *old = op_get_attr(function, "arg_attrs");
    attr_vec dictionaries = {};
    bool has_tensor = false;
    for (uint32_t i = 0; i < signature->input_count; i++) {
        const struct attr *dictionary = old ? old->items[i] : attr_get_dictionary(job, nullptr, 0);
        if (type_is_tensor(signature->inputs[i])) {
            struct argument_effects effects = inplace_get_argument_effects(annotator->analysis, function, i);
            dictionary = dictionary_set_entry(job, dictionary, ACCESS_ATTR,
                                              get_string_attr(job, accesses[effects.read][effects.written]));
            has_tensor = true;
        }
        VEC_PUSH(&job->scratch, &dictionaries, dictionary);
    }
    if (has_tensor)
        op_set_attr(job, function, "arg_attrs", get_array_attr(job, &dictionaries));
}

static void annotate_decisions(struct annotator *annotator, struct op *op)
{
    annotate_operands(annotator, op);
    if (!op_is_known(annotator->analysis, op))
        return;
    if (op_has_trait(op, OP_RETURN))
        annotate_return(annotator, op);
    if (op_has_trait(op, OP_FUNCTION))
        annotate_function(annotator, op);
}

/* ---- Conflicts */

static void mark_value(struct job *job, const struct value *value, char series, uint32_t number,
                       const char *role)
{
    op_set_attr(job, value->op ? value->op : block_get_parent_op(value->block),
                arena_printf(&job->arena, "%c_%u[%s: %s %u]", series, number, role,
                             value->op ? "result" : "bbArg", value->index),
                attr_get_unit(job));
}

static void mark_operand(struct job *job, const struct operand *operand, uint32_t number, const char *role)
{
    op_set_attr(job, operand->op,
                arena_printf(&job->arena, "C_%u[%s: %u]", number, role, operand_get_index(operand)),
                attr_get_unit(job));
}

static void annotate_conflicts(const struct inplace *analysis)
{
    struct job *job = analysis->job;
    uint32_t conflicts = 0, read_only = 0;
    for (uint32_t i = 0; i < analysis->out_of_place_operands.count; i++) {
        const struct out_of_place_operand *record = &analysis->out_of_place_operands.items[i];
        if (record->cause->kind == CAUSE_READ_ONLY)
            mark_value(job, record->definition, 'W', read_only++, "NOT-WRITABLE");
        if (record->cause->kind != CAUSE_CONFLICT)
            continue;
        mark_value(job, record->definition, 'C', conflicts, "DEF");
        mark_operand(job, record->write, conflicts, "CONFL-WRITE");
        mark_operand(job, record->read, conflicts++, "READ");
    }
}

/* ---- Alias sets */

static attr_vec *get_class_names(struct annotator *annotator, const struct value *value)
{
    uint32_t class_id = annotator->analysis->aliases[value->id].class_id;
    attr_vec *names = map_get(&annotator->sets, class_id);
    if (!names) {
        names = ARENA_NEW(&annotator->job->scratch, attr_vec);
        map_put(&annotator->job->scratch, &annotator->sets, class_id, names);
    }
    return names;
}

static void add_names(struct annotator *annotator, struct value *const *values, uint32_t count)
{
    struct job *job = annotator->job;
    for (uint32_t i = 0; i < count; i++) {
        if (!type_is_tensor(values[i]->type))
            continue;
        attr_vec *names = get_class_names(annotator, values[i]);
        VEC_PUSH(&job->scratch, names, attr_get_string(job, annotator->get_name(values[i], annotator->data)));
    }
}

static void collect_names(struct annotator *annotator, const struct op *op)
{
    add_names(annotator, op->results, op->result_count);
    for (uint32_t i = 0; i < op->region_count; i++)
        FOR_EACH_BLOCK (block, &op->regions[i])
            add_names(annotator, block->arguments, block->argument_count);
}

static const struct attr *get_alias_sets_attr(struct annotator *annotator, struct value *const *values,
                                              uint32_t count)
{
    struct job *job = annotator->job;
    attr_vec sets = {};
    for (uint32_t i = 0; i < count; i++) {
        job_poll(job);
        if (type_is_tensor(values[i]->type))
            VEC_PUSH(&job->scratch, &sets, get_array_attr(job, get_class_names(annotator, values[i])));
    }
    return get_array_attr(job, &sets);
}

static void annotate_alias_sets(struct annotator *annotator, struct op *op)
{
    struct job *job = annotator->job;
    const struct attr *results = get_alias_sets_attr(annotator, op->results, op->result_count);
    if (results->count)
        op_set_attr(job, op, "__opresult_alias_set_attr__", results);
    attr_vec regions = {};
    bool has_tensor = false;
    for (uint32_t i = 0; i < op->region_count; i++) {
        attr_vec blocks = {};
        FOR_EACH_BLOCK (block, &op->regions[i]) {
            const struct attr *arguments =
                get_alias_sets_attr(annotator, block->arguments, block->argument_count);
            has_tensor |= arguments->count > 0;
            VEC_PUSH(&job->scratch, &blocks, arguments);
        }
        VEC_PUSH(&job->scratch, &regions, get_array_attr(job, &blocks));
    }
    if (has_tensor)
        op_set_attr(job, op, "__bbarg_alias_set_attr__", get_array_attr(job, &regions));
}

void inplace_annotate(const struct inplace *analysis, unsigned annotations,
                      struct str (*get_name)(const struct value *value, void *data), void *data)
{
    struct job *job = analysis->job;
    struct annotator annotator = {.analysis = analysis, .job = job, .get_name = get_name, .data = data};
    struct op *root = analysis->root;
    for (uint32_t i = 0; i < analysis->out_of_place_operands.count; i++) {
        const struct operand *operand = analysis->out_of_place_operands.items[i].operand;
        map_put(&job->scratch, &annotator.out_of_place,
                map_make_key(operand->op->id, operand_get_index(operand)), operand);
    }
    for (struct op *op = root; op && (annotations & ANNOTATE_ALIAS_SETS); op = op_walk_next(op, root))
        collect_names(&annotator, op);
    for (struct op *op = root; op; op = op_walk_next(op, root)) {
        job_poll(job);
        if (annotations & ANNOTATE_DECISIONS)
            annotate_decisions(&annotator, op);
        if (annotations & ANNOTATE_ALIAS_SETS)
            annotate_alias_sets(&annotator, op);
    }
    if (annotations & ANNOTATE_CONFLICTS)
        annotate_conflicts(analysis);
}
