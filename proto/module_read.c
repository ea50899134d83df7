/* Reads the JSON encoding. A region is read in two phases: the first creates its blocks and ops and binds
 * their names, and the second sets operands and reads nested regions. A use may therefore precede its
 * definition, as in text, without a placeholder. */
#include "proto/module_json.h"

#include "core/text/generic.h"
#include "core/text/resources.h"
#include "core/text/text.h"
#include "proto/json_node.h"

/* The value that a name refers to. The bindings of one name form a stack, innermost first. */
struct binding {
    struct value *value;
    const struct region *region;
    const struct op *isolated; /* the nearest IsolatedFromAbove ancestor */
    struct binding *shadowed;
    struct binding **slot;
    bool is_visited; /* the second phase has visited its definition */
};

struct reader {
    struct job *job;
    struct str_map values, types, attrs, op_defs;
    VEC(struct binding *) bindings;
    const struct op *isolated;
    uint32_t depth;
    /* Reused from op to op. */
    type_vec result_types;
    named_attr_vec entries;
    value_vec no_operands;
    block_vec successors;
};

/* Types and attributes repeat often, so each distinct string is parsed once. */
static const struct type *read_type(struct reader *reader, struct node *node)
{
    if (!node_is(node, JSON_STRING))
        return nullptr;
    void **cached = str_map_get_or_insert(&reader->job->arena, &reader->types, node_get_str(node));
    if (!*cached)
        *cached = (void *)text_parse_type(reader->job, node_get_str(node), node_get_position(node));
    return *cached;
}

static const struct attr *read_attr(struct reader *reader, struct node *node)
{
    if (node_is_present(node) && !node_has_type(node, JSON_STRING)) {
        node_error(node,
                   "expected an attribute as a string in MLIR syntax, such as \"1 : i32\", but found %s",
                   node_describe_type(node));
        return nullptr;
    }
    void **cached = str_map_get_or_insert(&reader->job->arena, &reader->attrs, node_get_str(node));
    if (!*cached)
        *cached = (void *)text_parse_attr(reader->job, node_get_str(node), node_get_position(node));
    if (!*cached && !strpbrk(node_get_str(node).data, "\"<[{(:"))
        diag_note(reader->job, location_from_position(node->position),
                  "a string attribute has quotes of its own, as in \"\\\"main\\\"\"");
    return *cached;
}

static bool read_location(struct reader *reader, struct node *owner, const struct attr **location)
{
    struct node node = node_get_member(owner, "loc");
    if (!node_is_present(&node))
        return true;
    *location = read_attr(reader, &node);
    return *location &&
           ((*location)->kind == ATTR_LOCATION ||
            node_error(&node, "expected a location, loc(...), but found '%.100s'", node_get_str(&node).data));
}

/* A name that is not representable in JSON is encoded as an MLIR string literal, including its quotes. */
static bool decode_name(struct job *job, struct node *node, struct str *name)
{
    if (str_starts_with(*name, "\"")) {
        const struct attr *literal = text_parse_attr(job, *name, node_get_position(node));
        if (!literal)
            return false;
        if (literal->kind != ATTR_STRING || literal->type)
            return node_error(node,
                              "a name that starts with a quote must be one string literal, but found '%.*s'",
                              STR_ARG(*name));
        *name = literal->text;
    }
    return name->length || node_error(node, "a name must not be empty");
}

/* Fills `reader->entries`. */
static bool read_entries(struct reader *reader, struct node *node)
{
    reader->entries.count = 0;
    if (!node_is_absent_or(node, JSON_OBJECT))
        return false;
    bool any_literal = false;
    for (uint32_t i = 0; i < node_count_members(node); i++) {
        struct node member = node_get_member_at(node, i);
        struct named_attr entry = {member.json.shape->key, read_attr(reader, &member)};
        any_literal |= *member.key == '"';
        if (!entry.value || !decode_name(reader->job, &member, &entry.name))
            return false;
        VEC_PUSH(&reader->job->arena, &reader->entries, entry);
    }
    const struct named_attr *entries = reader->entries.items;
    if (any_literal)
        named_attrs_sort(reader->entries.items, reader->entries.count);
    for (uint32_t i = 1; any_literal && i < reader->entries.count; i++)
        if (str_equal(entries[i - 1].name, entries[i].name))
            return node_error(node, "duplicate key '%.*s'", STR_ARG(entries[i].name));
    return true;
}

static bool read_properties(struct reader *reader, struct node *op, const struct attr **properties)
{
    struct node node = node_get_member(op, "properties");
    if (node_has_type(&node, JSON_STRING))
        *properties = read_attr(reader, &node);
    else if (node_is_present(&node) && read_entries(reader, &node))
        *properties = attr_get_dictionary(reader->job, reader->entries.items, reader->entries.count);
    return !node_is_present(&node) || *properties;
}

/* `node` is {"name": ..., "type": ...}. A value that nothing uses needs no name. */
static bool bind_value(struct reader *reader, struct node *node, struct value *value,
                       const struct region *region)
{
    struct job *job = reader->job;
    struct node name = node_get_member(node, "name");
    value->position = node_get_position(node);
    struct binding *binding = ARENA_NEW(&job->arena, struct binding);
    VEC_PUSH(&job->lists, &reader->bindings, binding);
    if (!node_is_present(&name))
        return true;
    if (!node_is_text(&name))
        return false;
    value->name = node_get_str(&name).data;
    value->name_length = node_get_str(&name).length;
    struct binding **slot =
        (struct binding **)str_map_get_or_insert(&job->lists, &reader->values, value_get_name(value));
    struct binding *old = *slot;
    if (old && old->isolated == reader->isolated && (old->is_visited || old->region == region)) {
        node_error(&name, "redefinition of SSA value '%s'", value->name);
        diag_note(job, location_from_position(old->value->position), "previously defined here");
        return false;
    }
    *binding = (struct binding){value, region, reader->isolated, old, slot, false};
    *slot = binding;
    return true;
}

static const struct op_def *read_op_name(struct reader *reader, struct node *op)
{
    struct node node = node_get_member(op, "name");
    if (!node_is_text(&node))
        return nullptr;
    struct str name = node_get_str(&node);
    void **cached = str_map_get_or_insert(&reader->job->arena, &reader->op_defs, name);
    if (!*cached && decode_name(reader->job, &node, &name))
        *cached = (void *)generic_find_op(reader->job, name, node_get_position(&node));
    return *cached;
}

static bool read_result_types(struct reader *reader, struct node *results)
{
    reader->result_types.count = 0;
    if (!node_is_absent_or(results, JSON_ARRAY))
        return false;
    for (size_t i = 0; i < node_count_items(results); i++) {
        struct node result = node_get_item(results, i);
        struct node node = node_get_member(&result, "type");
        const struct type *type =
            node_is_object_of(&result, NAMES("name", "type")) ? read_type(reader, &node) : nullptr;
        if (!type)
            return false;
        VEC_PUSH(&reader->job->arena, &reader->result_types, type);
    }
    return true;
}

static bool read_successors(struct reader *reader, struct node *op, const struct str_map *labels)
{
    struct node list = node_get_member(op, "successors");
    reader->successors.count = 0;
    if (!node_is_absent_or(&list, JSON_ARRAY))
        return false;
    for (size_t i = 0; i < node_count_items(&list); i++) {
        struct node item = node_get_item(&list, i);
        if (!node_is_text(&item))
            return false;
        struct block *block = str_map_get(labels, node_get_str(&item));
        if (!block)
            return node_error(&item, "reference to an undefined block '%s'", node_get_str(&item).data);
        VEC_PUSH(&reader->job->arena, &reader->successors, block);
    }
    return true;
}

static bool create_op(struct reader *reader, struct node *node, struct block *block,
                      const struct str_map *labels)
{
    struct job *job = reader->job;
    job_poll(job);
    if (!node_is_object_of(node, NAMES("name", "operands", "results", "properties", "attributes", "regions",
                                       "successors", "loc")))
        return false;
    struct node operands = node_get_member(node, "operands");
    struct node results = node_get_member(node, "results");
    struct node regions = node_get_member(node, "regions");
    struct node attributes = node_get_member(node, "attributes");
    struct location location = location_from_position(node_get_position(node));
    const struct op_def *def = read_op_name(reader, node);
    const struct attr *properties = nullptr;
    if (!def || !node_is_absent_or(&operands, JSON_ARRAY) || !node_is_absent_or(&regions, JSON_ARRAY) ||
        !read_result_types(reader, &results) || !read_successors(reader, node, labels) ||
        !read_location(reader, node, &location.loc) || !read_properties(reader, node, &properties) ||
        !read_entries(reader, &attributes))
        return false;
    while (reader->no_operands.count < node_count_items(&operands))
        VEC_PUSH(&job->arena, &reader->no_operands, nullptr);
    struct op_spec spec = {
        .def = def,
        .operands = reader->no_operands.items,
        .operand_count = node_count_items(&operands),
        .result_types = reader->result_types.items,
        .result_count = reader->result_types.count,
        .attrs = reader->entries.items,
        .attr_count = reader->entries.count,
        .region_count = node_count_items(&regions),
        .successors = reader->successors.items,
        .successor_count = reader->successors.count,
    };
    struct op *op = generic_create_op(job, location, &spec, properties);
    if (!op)
        return false;
    op_insert(op, block, nullptr);
    for (uint32_t i = 0; i < op->result_count; i++) {
        struct node result = node_get_item(&results, i);
        if (!bind_value(reader, &result, op->results[i], block->region))
            return false;
    }
    return true;
}

static bool create_arguments(struct reader *reader, struct node *node, struct block *block)
{
    struct node arguments = node_get_member(node, "arguments");
    if (!node_is_absent_or(&arguments, JSON_ARRAY))
        return false;
    for (size_t i = 0; i < node_count_items(&arguments); i++) {
        struct node argument = node_get_item(&arguments, i);
        struct node type_node = node_get_member(&argument, "type");
        const struct type *type = node_is_object_of(&argument, NAMES("name", "type", "loc"))
                                      ? read_type(reader, &type_node)
                                      : nullptr;
        if (!type)
            return false;
        struct value *value = block_add_argument(reader->job, block, type);
        if (!read_location(reader, &argument, &value_as_argument(value)->loc) ||
            !bind_value(reader, &argument, value, block->region))
            return false;
    }
    return true;
}

/* A report has a pointer for each of many ops, so the path that those of a long block share is formatted
 * once.
 */
static void flatten_position(struct node *ops)
{
    constexpr uint32_t MIN_OP_COUNT = 32;
    if (node_count_items(ops) >= MIN_OP_COUNT)
        ops->position = source_add_path_segment(
            ops->job, 0, source_get_location(ops->job, node_get_position(ops)).pointer + 1, -1);
}

static bool create_contents(struct reader *reader, struct node *node, struct block *block,
                            const struct str_map *labels)
{
    struct node ops = node_get_member(node, "ops");
    if (!create_arguments(reader, node, block) || !node_is(&ops, JSON_ARRAY))
        return false;
    flatten_position(&ops);
    for (size_t i = 0; i < node_count_items(&ops); i++) {
        struct node item = node_get_item(&ops, i);
        if (!create_op(reader, &item, block, labels))
            return false;
    }
    return true;
}

static bool read_operands(struct reader *reader, struct node *node, struct op *op)
{
    struct node operands = node_get_member(node, "operands");
    for (uint32_t i = 0; i < op->operand_count; i++) {
        struct node item = node_get_item(&operands, i);
        if (!node_is(&item, JSON_STRING))
            return false;
        const struct binding *binding = str_map_get(&reader->values, node_get_str(&item));
        if (!binding)
            return node_error(&item, "use of undeclared SSA value name '%s'", node_get_str(&item).data);
        operand_set(&op->operands[i], binding->value);
    }
    return true;
}

static bool read_region(struct reader *reader, struct node *node, struct region *region);

static bool read_regions(struct reader *reader, struct node *node, struct op *op)
{
    struct node regions = node_get_member(node, "regions");
    uint32_t limit = reader->job->limits.nesting;
    if (++reader->depth > limit)
        return diag_error(reader->job, op->location, "limit", "regions may nest at most %u deep", limit);
    const struct op *outer = reader->isolated;
    reader->isolated = op_has_trait(op, OP_ISOLATED) ? op : outer;
    for (size_t i = 0; i < node_count_items(&regions); i++) {
        struct node item = node_get_item(&regions, i);
        if (!read_region(reader, &item, &op->regions[i]))
            return false;
    }
    reader->isolated = outer;
    reader->depth--;
    return true;
}

static void mark_bindings_visited(struct reader *reader, uint32_t *next_binding, uint32_t count)
{
    while (count--)
        reader->bindings.items[(*next_binding)++]->is_visited = true;
}

static bool fill_contents(struct reader *reader, struct node *node, struct block *block,
                          uint32_t *next_binding)
{
    struct node ops = node_get_member(node, "ops");
    mark_bindings_visited(reader, next_binding, block->argument_count);
    size_t index = 0;
    FOR_EACH_OP_SAFE (op, block) {
        job_poll(reader->job);
        struct node item = node_get_item(&ops, index++);
        item.position = op->location.position;
        if ((op->region_count && !read_regions(reader, &item, op)) || !read_operands(reader, &item, op))
            return false;
        mark_bindings_visited(reader, next_binding, op->result_count);
        generic_finish_op(reader->job, op);
    }
    return true;
}

static bool create_block(struct reader *reader, struct node *node, struct region *region,
                         struct str_map *labels)
{
    struct node label = node_get_member(node, "label");
    if (!node_is_object_of(node, NAMES("label", "arguments", "ops")) ||
        (node_is_present(&label) && !node_is_text(&label)))
        return false;
    struct block *block = region_add_block(reader->job, region);
    block->position = node_get_position(node);
    if (!node_is_present(&label))
        return true;
    void **slot = str_map_get_or_insert(&reader->job->lists, labels, node_get_str(&label));
    if (*slot)
        return node_error(&label, "redefinition of block '%s'", node_get_str(&label).data);
    *slot = block;
    return true;
}

static struct node get_block_node(struct node *region, size_t index, const struct block *block)
{
    struct node node = node_get_item(region, index);
    node.position = block->position;
    return node;
}

static bool read_region(struct reader *reader, struct node *node, struct region *region)
{
    if (!node_has_type(node, JSON_ARRAY))
        return node_error(node, "expected a region: an array of blocks, but found %s",
                          node_describe_type(node));
    struct str_map labels = {};
    for (size_t i = 0; i < node_count_items(node); i++) {
        struct node item = node_get_item(node, i);
        if (!create_block(reader, &item, region, &labels))
            return false;
    }
    uint32_t first_binding = reader->bindings.count;
    uint32_t next_binding = first_binding;
    size_t index = 0;
    FOR_EACH_BLOCK (block, region) {
        struct node item = get_block_node(node, index++, block);
        if (!create_contents(reader, &item, block, &labels))
            return false;
    }
    index = 0;
    FOR_EACH_BLOCK (block, region) {
        struct node item = get_block_node(node, index++, block);
        if (!fill_contents(reader, &item, block, &next_binding))
            return false;
    }
    while (reader->bindings.count > first_binding) {
        const struct binding *binding = VEC_POP(&reader->bindings);
        if (binding->slot)
            *binding->slot = binding->shadowed;
    }
    return true;
}

static bool read_resource(struct node *node, struct resource *resource)
{
    struct node owner = node_get_member(node, "owner");
    struct node key = node_get_member(node, "key");
    struct node value = node_get_member(node, "value");
    struct node external = node_get_member(node, "external");
    if (!node_is_object_of(node, NAMES("owner", "key", "value", "external")) || !node_is_text(&owner) ||
        !node_is_text(&key) || !node_is(&value, JSON_STRING))
        return false;
    *resource = (struct resource){
        .owner = node_get_str(&owner), .key = node_get_str(&key), .value = node_get_str(&value)};
    return node_read_bool(&external, &resource->external) && decode_name(node->job, &key, &resource->key);
}

static bool read_resources(struct job *job, struct node *document)
{
    struct node list = node_get_member(document, "resources");
    if (!node_is_absent_or(&list, JSON_ARRAY))
        return false;
    size_t count = node_count_items(&list);
    struct resource *resources = ARENA_ARRAY(&job->arena, struct resource, count);
    for (size_t i = 0; i < count; i++) {
        struct node item = node_get_item(&list, i);
        if (!read_resource(&item, &resources[i]))
            return false;
    }
    return !count || resources_set(job, resources, count, node_get_position(&list));
}

struct op *module_read_json(struct job *job, struct json_view document)
{
    struct node root = node_create_root(job, document, "bad-encoding");
    if (!node_is_object_of(&root, NAMES("version", "ops", "resources", "$schema")) ||
        !node_has_version(&root, MODULE_JSON_VERSION) || !read_resources(job, &root))
        return nullptr;
    struct op_spec spec = {.def = job_get_op_def(job, str_from_text("builtin.module")), .region_count = 1};
    struct op *module = op_create(job, location_from_position(node_get_position(&root)), &spec);
    struct block *body = region_add_block(job, &module->regions[0]);
    struct reader reader = {.job = job};
    VEC_RESERVE(&job->lists, &reader.bindings, 1);
    uint32_t next_binding = 0;
    if (!create_contents(&reader, &root, body, &(struct str_map){}) ||
        !fill_contents(&reader, &root, body, &next_binding))
        return nullptr;
    struct op *only = body->first == body->last ? body->first : nullptr;
    if (!op_is(only, spec.def))
        return module;
    op_detach(only);
    return only;
}
