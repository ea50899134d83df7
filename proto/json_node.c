#include "proto/json_node.h"

#include "proto/unknown_name.h"

/* Escapes `key` for a JSON Pointer (RFC 6901). */
static const char *escape_pointer_key(struct job *job, const char *key)
{
    if (!key || !strpbrk(key, "~/"))
        return key;
    char *escaped = arena_allocate(&job->arena, 2 * strlen(key) + 1);
    for (char *to = escaped; *key; key++) {
        if (*key == '~' || *key == '/')
            to = mempcpy(to, *key == '~' ? "~0" : "~1", 2);
        else
            *to++ = *key;
    }
    return escaped;
}

position node_get_position(struct node *node)
{
    if (!node->position)
        node->position =
            source_add_path_segment(node->job, node->parent ? node_get_position(node->parent) : 0,
                                    escape_pointer_key(node->job, node->key), node->index);
    return node->position;
}

bool node_error(struct node *node, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(&node->job->arena, format, arguments);
    va_end(arguments);
    return diag_error(node->job, location_from_position(node_get_position(node)), node->code, "%s", message);
}

static bool report_unknown_name(struct node *node, const char *kind, const char *name,
                                const char *const *valid)
{
    char message[UNKNOWN_NAME_MESSAGE_MAX];
    return node_error(node, "%s", format_unknown_name(message, kind, name, valid));
}

static const char *const type_descriptions[] = {
    [JSON_OBJECT] = "an object",   [JSON_ARRAY] = "an array", [JSON_STRING] = "a string",
    [JSON_INTEGER] = "an integer", [JSON_REAL] = "a number",  [JSON_TRUE] = "a boolean",
    [JSON_FALSE] = "a boolean",    [JSON_NULL] = "null",
};

const char *node_describe_type(const struct node *node)
{
    return type_descriptions[node->json.shape->type];
}

bool node_is(struct node *node, json_type type)
{
    if (!node_is_present(node))
        return node_error(node->parent, "missing field '%s'", node->key);
    json_type found = node_has_type(node, JSON_FALSE) ? JSON_TRUE : node->json.shape->type;
    return found == type ||
           node_error(node, "expected %s, but found %s", type_descriptions[type], node_describe_type(node));
}

bool node_is_text(struct node *node)
{
    return node_is(node, JSON_STRING) &&
           (strlen(node_get_str(node).data) == node_get_str(node).length ||
            node_error(node, "expected a string without NUL characters, but found one at offset %zu",
                       strlen(node_get_str(node).data)));
}

int find_name_index(const char *const *names, struct str name)
{
    for (int i = 0; names[i]; i++)
        if (name.length && names[i][0] == name.data[0] && str_equal_text(name, names[i]))
            return i;
    return -1;
}

bool node_is_object_of(struct node *node, const char *const *valid)
{
    if (!node_is(node, JSON_OBJECT))
        return false;
    for (uint32_t i = 0; i < node_count_members(node); i++) {
        if (find_name_index(valid, node->json.shape->children[i].key) < 0) {
            struct node member = node_get_member_at(node, i);
            return report_unknown_name(&member, "field", member.key, valid);
        }
    }
    return true;
}

bool node_has_version(struct node *document, int version)
{
    if (!node_is(document, JSON_OBJECT))
        return false;
    struct node node = node_get_member(document, "version");
    const struct json_shape *shape = node.json.shape;
    if (!shape || (shape->type != JSON_REAL && shape->type != JSON_INTEGER))
        return node_is(&node, JSON_INTEGER);
    double found = shape->type == JSON_REAL ? shape->real : (double)shape->integer;
    return found == version ||
           node_error(&node, "version %g is not supported; this bufd reads version %d", found, version);
}

bool node_read_bool(struct node *node, bool *result)
{
    if (node_is_present(node))
        *result = node_has_type(node, JSON_TRUE);
    return node_is_absent_or(node, JSON_TRUE);
}

bool node_read_enum(struct node *node, const char *kind, const char *const *valid, unsigned *result)
{
    if (!node_is_present(node))
        return true;
    if (!node_is_text(node))
        return false;
    int index = find_name_index(valid, node_get_str(node));
    if (index < 0)
        return report_unknown_name(node, kind, node_get_str(node).data, valid);
    *result = index;
    return true;
}
