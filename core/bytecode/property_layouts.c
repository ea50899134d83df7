#include "core/bytecode/property_layouts.h"

#include "core/bytecode/encoding.h"

#include <stdlib.h>

/* Sorted by `op_name`. */
static const struct layout {
    const char *op_name, *properties;
} layouts[] = {
#include "core/bytecode/property_layouts.inc"
};

static int compare_op_name(const void *name, const void *layout)
{
    return strcmp(name, ((const struct layout *)layout)->op_name);
}

property_vec find_property_layout(struct job *job, const char *op_name, uint32_t version)
{
    const struct layout *layout =
        bsearch(op_name, layouts, COUNT_OF(layouts), sizeof *layouts, compare_op_name);
    property_vec properties = {}, trailing = {};
    for (const char *text = layout ? layout->properties : ""; *text; text += strspn(text, "0123456789 ")) {
        size_t name_length = strcspn(text, "!?#+=");
        struct property property = {.name = {text, name_length}, .encoding = text[name_length]};
        text += name_length + 1;
        property.segment_count = strtoul(text, nullptr, 10);
        assert(property.segment_count <= MAX_SEGMENT_COUNT);
        bool is_trailing = property.encoding == PROPERTY_SEGMENTS && version >= VERSION_NATIVE_SEGMENT_SIZES;
        if (property.encoding == PROPERTY_SEGMENTS && !is_trailing)
            property.encoding = PROPERTY_REQUIRED;
        VEC_PUSH(&job->arena, is_trailing ? &trailing : &properties, property);
    }
    for (uint32_t i = 0; i < trailing.count; i++)
        VEC_PUSH(&job->arena, &properties, trailing.items[i]);
    return properties;
}
