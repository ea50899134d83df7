#include "proto/op_model_value_groups.h"

#include "core/dialects/utils/rules.h"

#include <ctype.h>

static const char *const arity_names[] = {"one", "optional", "variadic", nullptr};

static const char *const type_names[] = {"any",    "tensor-or-memref", "tensor", "memref",
                                         "vector", "scalar",           "index",  "i1",
                                         "i32",    "integer",          "float",  nullptr};
static const uint32_t type_classes[] = {
    0,
    TYPES_IN_TENSOR | TYPES_IN_MEMREF,
    TYPES_IN_TENSOR,
    TYPES_IN_MEMREF,
    TYPES_IN_VECTOR,
    TYPES_IN_SCALAR,
    TYPES_INDEX,
    TYPES_BOOL,
    TYPES_I32,
    TYPES_IN_SCALAR | TYPES_OF_INTEGER,
    TYPES_IN_SCALAR | TYPES_OF_FLOAT,
};

static const char *const attr_kind_names[] = {"any",        "unit",      "bool",   "i32",  "i64",
                                              "index",      "string",    "symbol", "type", "array",
                                              "affine-map", "i64-array", nullptr};
static const enum attr_class attr_classes[] = {ATTRS_ANY,  ATTRS_UNIT,  ATTRS_BOOL,       ATTRS_I32,
                                               ATTRS_I64,  ATTRS_INDEX, ATTRS_STRING,     ATTRS_SYMBOL,
                                               ATTRS_TYPE, ATTRS_ARRAY, ATTRS_AFFINE_MAP, ATTRS_DENSE_I64};

struct reader {
    struct modelled_op *model;
    struct arena *arena;
    struct str_map names; /* operands, results, attributes and regions share one namespace */
};

const char *op_model_read_name(struct node *node, bool allows_dots)
{
    if (!node_is_text(node))
        return nullptr;
    const char *name = node_get_str(node).data;
    bool valid = isalpha((unsigned char)*name) || *name == '_';
    for (const char *at = name; *at; at++)
        valid &= isalnum((unsigned char)*at) || *at == '_' || (allows_dots && *at == '.');
    if (valid)
        return arena_copy_str(&node->job->arena, str_from_text(name)).data;
    node_error(node, "'%s' is not a name: expected letters, digits and underscores, and no leading digit",
               name);
    return nullptr;
}

bool op_model_read_bits(struct node *list, const char *kind, const char *const *names, const uint32_t *bits,
                        uint32_t *result)
{
    if (!node_is_absent_or(list, JSON_ARRAY))
        return false;
    for (size_t i = 0; i < node_count_items(list); i++) {
        struct node item = node_get_item(list, i);
        unsigned index = 0;
        if (!node_read_enum(&item, kind, names, &index))
            return false;
        *result |= bits[index];
    }
    return true;
}

static bool register_name(struct reader *reader, struct node *node, const char *name)
{
    void **slot = str_map_get_or_insert(reader->arena, &reader->names, str_from_text(name));
    if (*slot)
        return node_error(node, "the name '%s' is taken by another part of this op", name);
    *slot = reader;
    return true;
}

static bool read_part_name(struct reader *reader, struct node *part, const char **name)
{
    struct node node = node_get_member(part, "name");
    *name = op_model_read_name(&node, false);
    return *name && register_name(reader, &node, *name);
}

static bool read_arity(struct node *part, enum arity *arity)
{
    struct node node = node_get_member(part, "arity");
    unsigned index = ARITY_ONE;
    bool read = node_read_enum(&node, "arity", arity_names, &index);
    *arity = index;
    return read;
}

static bool read_member_flag(struct node *part, const char *key, bool *flag)
{
    struct node node = node_get_member(part, key);
    return node_read_bool(&node, flag);
}

/* `node` names one of the first `count` operands. */
static bool find_operand(const struct modelled_op *model, struct node *node, uint32_t count, unsigned *group)
{
    const char *names[MAX_GROUP_COUNT + 1] = {};
    for (uint32_t i = 0; i < count; i++)
        names[i] = model->operands[i].name;
    return node_read_enum(node, "operand", names, group);
}

static bool read_value_group(struct reader *reader, struct node *node, struct value_group *group)
{
    struct node type = node_get_member(node, "type");
    unsigned index = 0;
    if (!read_part_name(reader, node, &group->name) || !read_arity(node, &group->arity) ||
        !node_read_enum(&type, "type", type_names, &index))
        return false;
    group->types = type_classes[index];
    return true;
}

/* Call only after every operand name has been read. */
static bool read_type_rule(struct modelled_op *model, struct node *node, struct value_group *group)
{
    struct node same_type_as = node_get_member(node, "like");
    struct node element = node_get_member(node, "element_of");
    if (node_is_present(&same_type_as) && node_is_present(&element))
        return node_error(node, "give \"like\" or \"element_of\", not both");
    struct node *rule = node_is_present(&same_type_as) ? &same_type_as : &element;
    unsigned other = 0;
    if (!node_is_present(rule))
        return true;
    if (!find_operand(model, rule, model->operand_count, &other))
        return false;
    if (&model->operands[other] == group)
        return node_error(rule, "operand '%s' cannot take its type from itself; expected another operand",
                          group->name);
    group->same_type_as = model->operands[other].name;
    group->type_transform = node_is_present(&same_type_as) ? nullptr : type_transform_element;
    if (!group->types)
        group->types = node_is_present(&same_type_as) ? model->operands[other].types : 0;
    return true;
}

static bool read_operand(struct reader *reader, struct node *node, uint32_t index)
{
    static const uint32_t access_effects[] = {[ACCESS_READ_WRITE] = EFFECT_READ | EFFECT_WRITE,
                                              [ACCESS_READ] = EFFECT_READ,
                                              [ACCESS_WRITE] = EFFECT_WRITE,
                                              [ACCESS_NONE] = 0};
    static const uint32_t other_effects[] = {EFFECT_FREE, EFFECT_ESCAPE, EFFECT_EXPOSE};
    struct modelled_op *model = reader->model;
    struct value_group *group = &model->operands[index];
    struct operand_behaviour *behaviour = &model->behaviours[index];
    struct node access_node = node_get_member(node, "access");
    struct node effects = node_get_member(node, "effects");
    unsigned access = ACCESS_READ_WRITE;
    if (!node_is_object_of(node, NAMES("name", "type", "arity", "like", "element_of", "access", "effects",
                                       "elementwise", "in_place", "contiguous")) ||
        !read_value_group(reader, node, group) ||
        !node_read_enum(&access_node, "access", NAMES("read-write", "read", "write", "none"), &access) ||
        !op_model_read_bits(&effects, "effect", NAMES("free", "escape", "expose"), other_effects,
                            &group->effects) ||
        !read_member_flag(node, "elementwise", &behaviour->elementwise) ||
        !read_member_flag(node, "in_place", &behaviour->must_be_in_place) ||
        !read_member_flag(node, "contiguous", &model->contiguous[index]))
        return false;
    if (group->effects && !(model->def.traits & OP_EFFECTS_LISTED))
        return node_error(&effects,
                          "operand '%s' has \"effects\", which requires the op's \"other_effects\" to be "
                          "\"none\" or \"observable\", but it is \"unknown\"",
                          group->name);
    struct node type = node_get_member(node, "type");
    const char *type_name = node_is_present(&type) ? node_get_str(&type).data : "any";
    if (group->effects && group->types != TYPES_IN_MEMREF)
        return node_error(&effects,
                          "operand '%s' has \"effects\", which requires \"type\": \"memref\", "
                          "but its type is \"%s\"",
                          group->name, type_name);
    group->effects |= access_effects[access];
    behaviour->access = access;
    behaviour->alias = ALIAS_NONE;
    return true;
}

static bool read_alias(struct modelled_op *model, struct node *node, uint32_t index, enum tensor_alias alias)
{
    unsigned operand = 0;
    if (!find_operand(model, node, model->operand_count, &operand))
        return false;
    const struct value_group *source = &model->operands[operand];
    struct value_group *result = &model->results[index];
    if (model->behaviours[operand].alias != ALIAS_NONE)
        return node_error(node, "another result already shares the buffer of '%s'", source->name);
    if (alias == ALIAS_VIEW && (operand != 0 || source->arity != ARITY_ONE || result->arity != ARITY_ONE))
        return node_error(node,
                          "result '%s' (arity %s) is a view of operand #%u (arity %s); "
                          "expected a view of the first operand, and arity one for both",
                          result->name, arity_names[result->arity], operand, arity_names[source->arity]);
    if (alias == ALIAS_EQUIVALENT && (result->arity != ARITY_ONE || result->same_type_as))
        return node_error(node,
                          "result '%s' takes its arity and type from its destination '%s'; "
                          "expected no \"arity\", \"like\" or \"element_of\"",
                          result->name, source->name);
    if (alias == ALIAS_EQUIVALENT)
        result->arity = source->arity == ARITY_VARIADIC ? ARITY_VARIADIC : ARITY_OPTIONAL;
    result->source = alias == ALIAS_VIEW ? BUFFER_VIEW : BUFFER_UNKNOWN;
    model->provenances[index] = alias == ALIAS_VIEW ? PROVENANCE_VIEW : PROVENANCE_DESTINATION;
    model->behaviours[operand].alias = alias;
    model->behaviours[operand].result = index;
    return true;
}

/* The analysis has one tensor source for all results, so the most conservative one is used. */
static bool read_own_buffer(struct modelled_op *model, struct node *node, uint32_t index)
{
    static const struct {
        enum buffer_source owner;
        enum tensor_source contents;
    } kinds[] = {{BUFFER_HEAP, TENSOR_NEW},
                 {BUFFER_HEAP, TENSOR_UNDEFINED},
                 {BUFFER_STACK, TENSOR_NEW},
                 {BUFFER_BORROWED, TENSOR_READ_ONLY}};
    unsigned kind = 0;
    if (!node_read_enum(node, "buffer", NAMES("new", "uninitialized", "stack", "borrowed"), &kind))
        return false;
    bool first = true;
    for (uint32_t i = 0; i < index; i++)
        first &= model->provenances[i] != PROVENANCE_OWN_BUFFER;
    if (first || kinds[kind].contents < model->buffer.source)
        model->buffer.source = kinds[kind].contents;
    model->results[index].source = kinds[kind].owner;
    model->provenances[index] = PROVENANCE_OWN_BUFFER;
    return true;
}

static bool read_result(struct reader *reader, struct node *node, uint32_t index)
{
    struct modelled_op *model = reader->model;
    struct node destination = node_get_member(node, "destination");
    struct node view = node_get_member(node, "view_of");
    struct node buffer = node_get_member(node, "buffer");
    if (!node_is_object_of(
            node, NAMES("name", "type", "arity", "like", "element_of", "destination", "view_of", "buffer")) ||
        !read_value_group(reader, node, &model->results[index]) ||
        !read_type_rule(model, node, &model->results[index]))
        return false;
    if (node_is_present(&destination) + node_is_present(&view) + node_is_present(&buffer) > 1)
        return node_error(node, "give only one of \"destination\", \"view_of\" and \"buffer\"");
    if (node_is_present(&destination) || node_is_present(&view))
        return read_alias(model, node_is_present(&view) ? &view : &destination, index,
                          node_is_present(&view) ? ALIAS_VIEW : ALIAS_EQUIVALENT);
    return !node_is_present(&buffer) || read_own_buffer(model, &buffer, index);
}

/* An aliasing result is identified by a fixed index, and there is no resultSegmentSizes attribute. */
static bool check_result_order(const struct modelled_op *model, struct node *list)
{
    for (uint32_t i = 1; i < model->result_count; i++) {
        struct node item = node_get_item(list, i);
        enum arity before = model->results[i - 1].arity;
        if (model->provenances[i] == PROVENANCE_DESTINATION && model->behaviours[0].alias == ALIAS_VIEW)
            return node_error(
                &item,
                "result '%s' has a destination, but an op that returns a view cannot also have a destination",
                model->results[i].name);
        if (model->provenances[i - 1] == PROVENANCE_DESTINATION &&
            model->provenances[i] != PROVENANCE_DESTINATION)
            return node_error(&item, "results with a destination must come last, but '%s' precedes '%s'",
                              model->results[i - 1].name, model->results[i].name);
        if (model->provenances[i - 1] == PROVENANCE_DESTINATION &&
            (before == ARITY_VARIADIC || model->results[i].arity == ARITY_VARIADIC))
            return node_error(&item,
                              "results '%s' and '%s' both have a destination; "
                              "expected one variadic destination, or several single ones",
                              model->results[i - 1].name, model->results[i].name);
        if (model->provenances[i - 1] != PROVENANCE_DESTINATION && before != ARITY_ONE)
            return node_error(&item, "only the last result may be optional or variadic, but '%s' is %s",
                              model->results[i - 1].name, arity_names[before]);
    }
    return true;
}

static bool read_attribute(struct reader *reader, struct node *node, uint32_t index)
{
    struct attr_def *attr = &reader->model->attrs[index];
    struct node kind = node_get_member(node, "kind");
    unsigned choice = 0;
    if (!node_is_object_of(node, NAMES("name", "kind", "optional")) ||
        !read_part_name(reader, node, &attr->name) ||
        !node_read_enum(&kind, "attribute kind", attr_kind_names, &choice))
        return false;
    attr->accepts = attr_classes[choice];
    return read_member_flag(node, "optional", &attr->optional);
}

static bool read_region(struct reader *reader, struct node *node, uint32_t index)
{
    struct region_def *region = &reader->model->regions[index];
    if (!node_is_object_of(node, NAMES("name", "arity", "terminator", "single_block")) ||
        !read_part_name(reader, node, &region->name) || !read_arity(node, &region->arity))
        return false;
    if (region->arity == ARITY_VARIADIC && index + 1 < reader->model->region_count)
        return node_error(node, "only the last region may be variadic, but '%s' is region #%u of %u",
                          region->name, index, reader->model->region_count);
    region->single_block = true;
    return read_member_flag(node, "single_block", &region->single_block);
}

static bool read_list(struct reader *reader, struct node *list,
                      bool (*read_item)(struct reader *, struct node *, uint32_t))
{
    for (uint32_t i = 0; i < node_count_items(list); i++) {
        struct node item = node_get_item(list, i);
        if (!read_item(reader, &item, i))
            return false;
    }
    return true;
}

static bool read_operand_rule(struct reader *reader, struct node *node, uint32_t index)
{
    return read_type_rule(reader->model, node, &reader->model->operands[index]);
}

/* An op with a slice ends in the same three lists as tensor.extract_slice. */
static bool add_slice_lists(struct reader *reader, struct node *node, uint32_t attr_count)
{
    static const struct value_group lists[SLICE_LIST_COUNT] = {SLICE_OPERANDS};
    struct modelled_op *model = reader->model;
    for (uint32_t i = 0; i < SLICE_LIST_COUNT; i++) {
        if (!register_name(reader, node, lists[i].name) || !register_name(reader, node, slice_attrs[i].name))
            return false;
        model->operands[model->operand_count++] = lists[i];
        model->attrs[attr_count + i] = slice_attrs[i];
    }
    return true;
}

static bool is_list(struct node *list)
{
    return node_is_absent_or(list, JSON_ARRAY) &&
           (node_count_items(list) <= MAX_GROUP_COUNT ||
            node_error(list, "\"%s\" has %u entries; expected at most %d", list->key, node_count_items(list),
                       MAX_GROUP_COUNT));
}

bool op_model_read_value_groups(struct node *node, struct modelled_op *model)
{
    struct node operands = node_get_member(node, "operands"), results = node_get_member(node, "results");
    struct node attributes = node_get_member(node, "attributes"), regions = node_get_member(node, "regions");
    if (!is_list(&operands) || !is_list(&results) || !is_list(&attributes) || !is_list(&regions))
        return false;
    struct arena *arena = &node->job->arena;
    uint32_t attr_count = node_count_items(&attributes);
    model->operand_count = node_count_items(&operands);
    model->result_count = node_count_items(&results);
    model->region_count = node_count_items(&regions);
    uint32_t operand_capacity = model->operand_count + SLICE_LIST_COUNT + 1;
    model->operands = ARENA_ARRAY(arena, struct value_group, operand_capacity);
    model->behaviours = ARENA_ARRAY(arena, struct operand_behaviour, operand_capacity);
    model->contiguous = ARENA_ARRAY(arena, bool, operand_capacity);
    model->results = ARENA_ARRAY(arena, struct value_group, model->result_count + 1);
    model->provenances = ARENA_ARRAY(arena, enum result_provenance, model->result_count + 1);
    model->attrs = ARENA_ARRAY(arena, struct attr_def, attr_count + SLICE_LIST_COUNT + 1);
    model->regions = ARENA_ARRAY(arena, struct region_def, model->region_count + 1);
    struct reader reader = {.model = model, .arena = arena};
    return register_name(&reader, node, OPERAND_SEGMENT_SIZES) &&
           read_list(&reader, &operands, read_operand) && read_list(&reader, &operands, read_operand_rule) &&
           read_list(&reader, &results, read_result) && check_result_order(model, &results) &&
           read_list(&reader, &attributes, read_attribute) && read_list(&reader, &regions, read_region) &&
           (model->buffer.subset == SUBSET_NONE || add_slice_lists(&reader, node, attr_count));
}
