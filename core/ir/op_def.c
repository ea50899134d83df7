#include "core/ir/op_def.h"

const struct attr_def *op_def_find_attr(const struct op_def *def, struct str name)
{
    for (const struct attr_def *attr = def->attrs; attr && attr->name; attr++)
        if (name.length && attr->name[0] == name.data[0] && str_equal_text(name, attr->name))
            return attr;
    return nullptr;
}

struct str op_def_get_dialect_name(const struct op_def *def)
{
    return (struct str){def->name, strcspn(def->name, ".")};
}

const struct type *type_transform_element(struct job *, const struct type *from)
{
    return from->element;
}

const struct type *type_transform_to_bool(struct job *job, const struct type *from)
{
    return type_is_memref(from) ? type_get_bool(job) : type_replace_element(job, from, type_get_bool(job));
}
