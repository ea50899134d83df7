/* Reads op models in two phases: each op alone, then its references to other ops (terminators and buffer
 * form). Passes trust op definitions, so this file checks the invariants that they assume of built-in ops. */
#include "proto/op_models.h"

#include "core/text/text.h"
#include "proto/op_model_value_groups.h"

struct model_set {
    VEC(const struct op_def *) defs;
    struct str_map by_name; /* of the document being read */
};

static bool read_op_name(struct node *op, struct model_set *set, struct modelled_op *model)
{
    struct node node = node_get_member(op, "name");
    const char *name = model->def.name = op_model_read_name(&node, true);
    if (!name)
        return false;
    if (!strchr(name, '.') || name[strlen(name) - 1] == '.')
        return node_error(&node, "an op's name starts with its dialect, as in 'demo.scale', but got '%s'",
                          name);
    const struct op_entry *built_in = context_find_op(op->job->context, str_from_text(name));
    if (built_in && !built_in->is_overridable)
        return node_error(&node, "'%s' is built in, and cannot be modelled", name);
    void **slot = str_map_get_or_insert(&op->job->arena, &set->by_name, str_from_text(name));
    if (*slot)
        return node_error(&node, "'%s' is modelled twice", name);
    *slot = model;
    return true;
}

static bool read_behavior(struct node *op, struct modelled_op *model)
{
    static const uint32_t trait_bits[] = {OP_TERMINATOR, OP_NO_TERMINATOR, OP_ISOLATED, OP_PARALLEL,
                                          OP_ALLOCATION_SCOPE};
    static const uint32_t effect_traits[] = {0, OP_EFFECTS_LISTED | OP_OBSERVABLE, OP_EFFECTS_LISTED};
    struct node traits = node_get_member(op, "traits"), effects_node = node_get_member(op, "other_effects");
    struct node flow_node = node_get_member(op, "flow"), slice_node = node_get_member(op, "slice");
    unsigned effects = 0, flow = FLOW_UNKNOWN, slice = SUBSET_NONE;
    if (!op_model_read_bits(&traits, "trait",
                            NAMES("terminator", "no-terminator", "isolated", "parallel", "allocation-scope"),
                            trait_bits, &model->def.traits) ||
        !node_read_enum(&effects_node, "effects", NAMES("unknown", "observable", "none"), &effects) ||
        !node_read_enum(&flow_node, "flow", NAMES("unknown", "alternatives", "loop", "while", "payload"),
                        &flow) ||
        !node_read_enum(&slice_node, "slice", NAMES("none", "extract", "insert"), &slice))
        return false;
    model->def.traits |= effect_traits[effects];
    model->def.flow = flow;
    model->buffer.subset = slice;
    model->buffer.subset_destination = slice == SUBSET_INSERT;
    return true;
}

static bool check_slice(struct node *op, const struct modelled_op *model)
{
    struct node node = node_get_member(op, "slice");
    if (model->buffer.subset == SUBSET_EXTRACT &&
        (model->result_count != 1 || model->provenances[0] != PROVENANCE_VIEW ||
         access_writes(model->behaviours[0].access)))
        return node_error(&node,
                          "an op that extracts a slice has one result, a \"view_of\" its first operand, "
                          "whose \"access\" is \"none\"");
    if (model->buffer.subset == SUBSET_INSERT &&
        (model->result_count != 1 || model->behaviours[1].alias != ALIAS_EQUIVALENT ||
         model->operands[0].arity != ARITY_ONE || model->operands[1].arity != ARITY_ONE ||
         model->behaviours[0].access != ACCESS_READ || model->behaviours[1].access != ACCESS_READ_WRITE))
        return node_error(&node,
                          "an op that inserts a slice starts with a source that it reads and a destination "
                          "that it reads and writes, and has one result, with that \"destination\"");
    return true;
}

/* Whether the last group is variadic and unconstrained, so that deallocation can append i1 ownership
 * flags. */
static bool has_variadic_tail(const struct value_group *groups, uint32_t count)
{
    return count && groups[count - 1].arity == ARITY_VARIADIC && !groups[count - 1].types &&
           !groups[count - 1].same_type_as;
}

static bool check_flow(struct node *op, const struct modelled_op *model)
{
    struct node node = node_get_member(op, "flow");
    enum region_flow flow = model->def.flow;
    if ((model->def.traits & OP_TERMINATOR) && (model->result_count || model->region_count))
        return node_error(op, "a terminator has no results and no regions, but '%s' has %u and %u",
                          model->def.name, model->result_count, model->region_count);
    if (flow != FLOW_UNKNOWN && !model->region_count)
        return node_error(&node, "an op with a flow needs a region, but '%s' has none", model->def.name);
    if (!flow_is_region_branch(flow))
        return true;
    if (model->def.traits & (OP_ISOLATED | OP_NO_TERMINATOR | OP_PARALLEL))
        return node_error(&node, "flow \"%s\" excludes the traits isolated, no-terminator and parallel",
                          node_get_str(&node).data);
    if (model->result_count != 1 || !has_variadic_tail(model->results, 1) ||
        model->provenances[0] != PROVENANCE_UNSPECIFIED)
        return node_error(
            &node, "flow \"%s\" needs one entry in \"results\", with only a name and \"arity\": \"variadic\"",
            node_get_str(&node).data);
    if (flow == FLOW_ALTERNATIVES)
        return true;
    if (!has_variadic_tail(model->operands, model->operand_count) ||
        (flow == FLOW_WHILE && model->operand_count != 1))
        return node_error(&node,
                          "flow \"%s\" needs its initial values as the %s operand, variadic and of any type",
                          node_get_str(&node).data, flow == FLOW_WHILE ? "only" : "last");
    uint32_t count = flow == FLOW_WHILE ? 2 : 1;
    bool plain = model->region_count == count;
    for (uint32_t i = 0; plain && i < count; i++)
        plain = model->regions[i].arity == ARITY_ONE && model->regions[i].single_block;
    return plain || node_error(&node, "flow \"%s\" needs exactly %s, of a single block",
                               node_get_str(&node).data, count == 1 ? "one region" : "two regions, each");
}

static void fill_definition(struct modelled_op *model)
{
    struct op_def *def = &model->def;
    uint32_t varying = 0;
    for (uint32_t i = 0; i < model->operand_count; i++)
        varying += model->operands[i].arity != ARITY_ONE;
    def->traits |= varying > 1 ? OP_OPERAND_SEGMENTS : 0;
    def->operands = model->operands;
    def->results = model->results;
    def->attrs = model->attrs;
    def->regions = model->region_count ? model->regions : nullptr;
    def->verify = modelled_op_verify;
    def->buffer = &model->buffer;
    def->data = model;
    model->buffer.operand_groups = model->behaviours;
    model->buffer.operand_group_count = model->operand_count;
    model->buffer.rewrite = &model->rewrite;
    if (!flow_is_region_branch(def->flow))
        model->rewrite.rewrite =
            model->behaviours[0].alias == ALIAS_VIEW ? bufferize_as_view : bufferize_in_destination_style;
    model->buffer.rejects_layout = modelled_op_rejects_layout;
}

static bool read_op(struct node *op, struct model_set *set)
{
    struct job *job = op->job;
    struct modelled_op *model = ARENA_NEW(&job->arena, struct modelled_op);
    struct node description = node_get_member(op, "description");
    job_poll(job);
    if (!node_is_object_of(op, NAMES("name", "description", "syntax", "operands", "results", "attributes",
                                     "regions", "traits", "other_effects", "flow", "slice", "buffer_form")) ||
        !node_is_absent_or(&description, JSON_STRING) || !read_op_name(op, set, model) ||
        !read_behavior(op, model) || !op_model_read_value_groups(op, model) || !check_slice(op, model) ||
        !check_flow(op, model))
        return false;
    fill_definition(model);
    VEC_PUSH(&job->arena, &set->defs, &model->def);
    return true;
}

static const struct modelled_op *find_model(struct node *node, const struct model_set *set)
{
    if (!node_is_text(node))
        return nullptr;
    const struct modelled_op *model = str_map_get(&set->by_name, node_get_str(node));
    if (!model)
        node_error(node, "this document has no model of '%s'", node_get_str(node).data);
    return model;
}

static bool resolve_terminator(struct node *region, const struct model_set *set, struct modelled_op *model,
                               uint32_t index)
{
    struct node node = node_get_member(region, "terminator");
    bool carries = flow_is_region_branch(model->def.flow);
    if (!node_is_present(&node) && !carries)
        return true;
    const struct modelled_op *terminator = find_model(&node, set);
    if (!terminator)
        return false;
    if (!(terminator->def.traits & OP_TERMINATOR))
        return node_error(&node, "'%s' lacks the trait \"terminator\"", terminator->def.name);
    uint32_t conditions = model->def.flow == FLOW_WHILE && index == 0;
    if (carries && (terminator->operand_count != conditions + 1 ||
                    !has_variadic_tail(terminator->operands, conditions + 1) ||
                    (conditions && (terminator->operands[0].types != TYPES_BOOL ||
                                    terminator->operands[0].arity != ARITY_ONE))))
        return node_error(&node, "under this flow, '%s' must take %sone variadic operand of any type",
                          terminator->def.name, conditions ? "an i1 and then " : "");
    if (carries && !model->regions[index].single_block)
        return node_error(region,
                          "region '%s' has \"single_block\": false; this flow requires a single block",
                          model->regions[index].name);
    model->regions[index].terminator = &terminator->def;
    return true;
}

/* Each tensor becomes a memref with an independent layout, which the buffer form's type constraints must
 * allow. */
static bool check_buffer_group(struct node *node, const struct modelled_op *form,
                               const struct value_group *before, const struct value_group *after)
{
    bool holds_tensors = group_allows_container(before, TYPES_IN_TENSOR) && !before->type_transform;
    if (before->arity != after->arity)
        return node_error(node, "'%s' has another arity in '%s'; expected the same arity in both ops",
                          before->name, form->def.name);
    if (holds_tensors && !group_allows_container(after, TYPES_IN_MEMREF))
        return node_error(node,
                          "on buffers, '%s' of '%s' is a memref, which its type rules out; use "
                          "\"tensor-or-memref\", or name another op as \"buffer_form\"",
                          after->name, form->def.name);
    if (holds_tensors && after->same_type_as)
        return node_error(node,
                          "on buffers, '%s' of '%s' may get another layout than '%s', so it cannot be "
                          "\"like\" it",
                          after->name, form->def.name, after->same_type_as);
    return true;
}

static bool has_same_parts(const struct modelled_op *model, const struct modelled_op *form,
                           uint32_t kept_results)
{
    bool same = form->operand_count == model->operand_count && form->region_count == model->region_count &&
                form->result_count >= kept_results && form->def.flow == model->def.flow &&
                form->buffer.subset == model->buffer.subset &&
                !((form->def.traits ^ model->def.traits) & OP_TERMINATOR);
    for (uint32_t i = 0; same && i < form->result_count; i++)
        same = i < kept_results ? form->provenances[i] == model->provenances[i] &&
                                      form->results[i].source == model->results[i].source
                                : form->provenances[i] == PROVENANCE_DESTINATION;
    for (uint32_t i = 0; same && i < form->operand_count; i++)
        same = form->operands[i].effects == model->operands[i].effects;
    for (const struct attr_def *attr = form->attrs; same && attr->name; attr++) {
        const struct attr_def *own = op_def_find_attr(&model->def, str_from_text(attr->name));
        same = own ? own->accepts == attr->accepts && own->optional <= attr->optional : attr->optional;
    }
    return same;
}

static bool resolve_buffer_form(struct node *op, const struct model_set *set, struct modelled_op *model)
{
    struct node node = node_get_member(op, "buffer_form");
    if (node_has_type(&node, JSON_FALSE)) {
        model->def.buffer = nullptr;
        return true;
    }
    const struct modelled_op *form = node_is_present(&node) ? find_model(&node, set) : model;
    if (!form)
        return false;
    uint32_t kept = 0;
    while (kept < model->result_count && model->provenances[kept] != PROVENANCE_DESTINATION)
        kept++;
    if (form != model && (flow_is_region_branch(model->def.flow) || (model->def.traits & OP_TERMINATOR)))
        return node_error(&node,
                          "a terminator, or an op with this flow, is its own buffer form, but got '%s'",
                          form->def.name);
    if (!has_same_parts(model, form, kept))
        return node_error(&node,
                          "'%s' must declare the same operands, access, attributes, regions and results, "
                          "apart from results with a destination",
                          form->def.name);
    struct node *error_node = node_is_present(&node) ? &node : op;
    for (uint32_t i = 0; i < model->operand_count; i++)
        if (!check_buffer_group(error_node, form, &model->operands[i], &form->operands[i]))
            return false;
    for (uint32_t i = 0; i < kept; i++)
        if (!check_buffer_group(error_node, form, &model->results[i], &form->results[i]))
            return false;
    model->rewrite.buffer_op = &form->def;
    return true;
}

static bool resolve_op_references(struct node *op, const struct model_set *set)
{
    struct job *job = op->job;
    struct node name = node_get_member(op, "name");
    struct modelled_op *model = str_map_get(&set->by_name, node_get_str(&name));
    struct node regions = node_get_member(op, "regions"), syntax = node_get_member(op, "syntax");
    job_poll(job);
    for (uint32_t i = 0; i < model->region_count; i++) {
        struct node region = node_get_item(&regions, i);
        if (!resolve_terminator(&region, set, model, i))
            return false;
    }
    if (!resolve_buffer_form(op, set, model) || (node_is_present(&syntax) && !node_is_text(&syntax)))
        return false;
    if (!node_is_present(&syntax))
        return true;
    model->def.assembly_format = arena_copy_str(&job->arena, node_get_str(&syntax)).data;
    return text_check_syntax(job, &model->def, node_get_position(&syntax));
}

static bool read_document(struct node *document, struct model_set *set)
{
    struct node ops = node_get_member(document, "ops");
    if (!node_is_object_of(document, NAMES("version", "ops", "$schema")) ||
        !node_has_version(document, OP_MODELS_VERSION) || !node_is(&ops, JSON_ARRAY))
        return false;
    set->by_name = (struct str_map){};
    for (size_t i = 0; i < node_count_items(&ops); i++) {
        struct node op = node_get_item(&ops, i);
        if (!read_op(&op, set))
            return false;
    }
    for (size_t i = 0; i < node_count_items(&ops); i++) {
        struct node op = node_get_item(&ops, i);
        if (!resolve_op_references(&op, set))
            return false;
    }
    return true;
}

const struct op_def *const *op_models_read(struct job *job, struct json_view document)
{
    struct model_set set = {};
    struct node root = node_create_root(job, document, "bad-op-model");
    if (!node_has_type(&root, JSON_ARRAY) && !read_document(&root, &set))
        return nullptr;
    for (size_t i = 0; i < node_count_items(&root); i++) {
        struct node item = node_get_item(&root, i);
        if (!read_document(&item, &set))
            return nullptr;
    }
    VEC_PUSH(&job->arena, &set.defs, nullptr);
    return set.defs.items;
}
