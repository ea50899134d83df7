/* Strict reading of a JSON document. A node records its path from the root, so every error has a JSON
 * Pointer. Functions that return bool report an error on the job when they return false. */
#ifndef BUFD_PROTO_JSON_NODE_H
#define BUFD_PROTO_JSON_NODE_H

#include "proto/json_document.h"

/* A node points to its parent, which must outlive it. */
struct node {
    struct json_view json; /* has no shape for a member that is absent */
    struct job *job;
    const char *code; /* of its errors */
    struct node *parent;
    const char *key; /* null in an array */
    int32_t index;
    position position; /* 0 until the first call of node_get_position() */
};

static inline struct node node_create_root(struct job *job, struct json_view json, const char *code)
{
    return (struct node){.json = json, .job = job, .code = code, .index = -1};
}

static inline bool node_is_present(const struct node *node)
{
    return node->json.shape;
}

static inline bool node_has_type(const struct node *node, json_type type)
{
    return node->json.shape && node->json.shape->type == type;
}

/* These two return 0 for a node of another type. */
static inline uint32_t node_count_items(const struct node *array)
{
    const struct json_shape *shape = array->json.shape;
    return shape && shape->type == JSON_ARRAY ? shape->child_count : 0;
}

static inline uint32_t node_count_members(const struct node *object)
{
    const struct json_shape *shape = object->json.shape;
    return shape && shape->type == JSON_OBJECT ? shape->child_count : 0;
}

/* NUL-terminated. Empty unless `node` is a string. */
static inline struct str node_get_str(const struct node *node)
{
    const struct json_shape *shape = node->json.shape;
    return shape && shape->type == JSON_STRING ? node->json.strings[0] : (struct str){"", 0};
}

/* The item is absent if `index` is out of range. */
static inline struct node node_get_item(struct node *array, size_t index)
{
    struct json_view item =
        index < node_count_items(array) ? json_view_get_child(array->json, index) : (struct json_view){};
    return (struct node){item, array->job, array->code, array, nullptr, (int32_t)index, 0};
}

/* `index` is less than node_count_members(). */
static inline struct node node_get_member_at(struct node *object, size_t index)
{
    struct json_view member = json_view_get_child(object->json, index);
    return (struct node){member, object->job, object->code, object, member.shape->key.data, -1, 0};
}

/* A linear search: node_is_object_of() bounds the member count. */
static inline struct node node_get_member(struct node *object, const char *key)
{
    const struct json_shape *shape = object->json.shape;
    for (uint32_t i = 0; shape && shape->type == JSON_OBJECT && i < shape->child_count; i++)
        if (str_equal_text(shape->children[i].key, key))
            return node_get_member_at(object, i);
    return (struct node){{}, object->job, object->code, object, key, -1, 0};
}

position node_get_position(struct node *node);

/* Returns the JSON type of `node`, which must be present, for a message: "an object", for example. */
const char *node_describe_type(const struct node *node);
bool node_error(struct node *node, const char *format, ...) PRINTF_LIKE(2, 3);

/* Checks that `node` is present and has `type`. JSON_TRUE accepts both booleans. */
[[nodiscard]] bool node_is(struct node *node, json_type type);

[[nodiscard]] static inline bool node_is_absent_or(struct node *node, json_type type)
{
    return !node_is_present(node) || node_has_type(node, type) || node_is(node, type);
}

/* Checks that `node` is an object whose keys are all in `valid`. Here and below, `valid` is
 * null-terminated. */
[[nodiscard]] bool node_is_object_of(struct node *node, const char *const *valid);
/* Checks that `node` is present, and is a string without NUL characters. */
[[nodiscard]] bool node_is_text(struct node *node);
/* Checks that the "version" member of `document` equals `version`. */
[[nodiscard]] bool node_has_version(struct node *document, int version);

/* These leave `*result` unchanged if `node` is absent. */
[[nodiscard]] bool node_read_bool(struct node *node, bool *result);
[[nodiscard]] bool node_read_enum(struct node *node, const char *kind, const char *const *valid,
                                  unsigned *result);

/* The index of `name` in `names`, which ends in null; or -1. */
int find_name_index(const char *const *names, struct str name);

#define NAMES(...) ((const char *const[]){__VA_ARGS__, nullptr})

#endif
