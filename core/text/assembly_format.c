#include "core/text/assembly_format.h"

#include "core/text/text.h"

#include <stdlib.h>

/* The groups of a definition that declares none, so that callbacks can use group 0. */
static const struct value_group variadic_groups[] = {{.name = "", .arity = ARITY_VARIADIC}, {0}};

static uint32_t count_groups(const struct value_group *groups)
{
    uint32_t count = 0;
    while (groups[count].name)
        count++;
    return count;
}

static void init_groups(struct job *job, struct assembly_format *format)
{
    const struct op_def *def = format->def;
    const struct value_group *operands = def->operands ? def->operands : variadic_groups;
    const struct value_group *results = def->results ? def->results : variadic_groups;
    format->operand_group_count = count_groups(operands);
    format->group_count = format->operand_group_count + count_groups(results);
    format->groups = ARENA_ARRAY(&job->scratch, struct group_info, format->group_count);
    for (uint32_t i = 0; i < format->group_count; i++)
        format->groups[i].def =
            i < format->operand_group_count ? &operands[i] : &results[i - format->operand_group_count];
    for (uint32_t i = 0; i < format->group_count; i++) {
        struct group_info *group = &format->groups[i];
        bool is_first = i == 0 || i == format->operand_group_count;
        bool is_fixed = group->def->arity == ARITY_ONE && (is_first || group[-1].fixed_index >= 0);
        group->fixed_index = !is_fixed ? -1 : is_first ? 0 : group[-1].fixed_index + 1;
        group->type_source_group = -1;
        for (uint32_t other = 0; group->def->same_type_as && other < format->group_count; other++)
            if (strcmp(group->def->same_type_as, format->groups[other].def->name) == 0)
                group->type_source_group = (int32_t)other;
        group->type_source_attr = group->type_source_group < 0 ? group->def->same_type_as : nullptr;
    }
}

static void init_attrs(struct job *job, struct assembly_format *format)
{
    const struct attr_def *attrs = format->def->attrs;
    while (attrs && attrs[format->attr_count].name)
        format->attr_count++;
    format->attrs = ARENA_ARRAY(&job->scratch, struct attr_info, format->attr_count);
    for (uint32_t i = 0; i < format->attr_count; i++) {
        format->attrs[i] = (struct attr_info){.name = str_from_text(attrs[i].name), .def = &attrs[i]};
        format->has_defaults |= attrs[i].default_text != nullptr;
    }
}

/* Builds `format` in the scratch arena. Returns an error message, or null on success. */
static const char *build_format(struct job *job, const struct op_def *def, struct assembly_format *format)
{
    *format = (struct assembly_format){.def = def, .name = str_from_text(def->name)};
    const char *dot = strchr(def->name, '.');
    format->dialect_length = dot && !strchr(dot + 1, '.') ? (uint32_t)(dot + 1 - def->name) : 0;
    for (const struct region_def *region = def->regions; region && region->name; region++)
        format->region_count += region->arity != ARITY_VARIADIC;
    init_groups(job, format);
    init_attrs(job, format);
    return def->assembly_format ? format_compile(job, format) : nullptr;
}

bool text_check_syntax(struct job *job, const struct op_def *def, position at)
{
    struct arena_mark mark = arena_get_mark(&job->scratch);
    struct assembly_format format;
    const char *error = build_format(job, def, &format);
    if (error)
        diag_error(job, location_from_position(at), "invalid-syntax", "in the syntax of '%s': %s", def->name,
                   error);
    arena_release(&job->scratch, mark);
    return !error;
}

static size_t get_packed_size(const struct assembly_format *format)
{
    size_t size = sizeof *format + format->group_count * sizeof *format->groups +
                  format->attr_count * sizeof *format->attrs +
                  format->element_count * sizeof *format->elements;
    for (uint32_t i = 0; i < format->element_count; i++)
        size += format->elements[i].text.length + 1;
    return size;
}

static void *append_bytes(char **memory, const void *bytes, size_t size)
{
    void *start = *memory;
    if (size)
        *memory = mempcpy(start, bytes, size);
    return start;
}

/* Copies `unpacked` and its arrays into `memory`, which has get_packed_size() bytes. */
static struct assembly_format *pack_format(const struct assembly_format *unpacked, char *memory)
{
    struct assembly_format *format = append_bytes(&memory, unpacked, sizeof *unpacked);
    format->groups =
        append_bytes(&memory, unpacked->groups, unpacked->group_count * sizeof *unpacked->groups);
    format->attrs = append_bytes(&memory, unpacked->attrs, unpacked->attr_count * sizeof *unpacked->attrs);
    format->elements =
        append_bytes(&memory, unpacked->elements, unpacked->element_count * sizeof *unpacked->elements);
    for (uint32_t i = 0; i < format->element_count; i++) {
        struct str *text = &format->elements[i].text;
        text->data = append_bytes(&memory, text->data, text->length);
        *memory++ = '\0';
    }
    return format;
}

/* Several threads may compile one format concurrently. All use the first that is stored in `entry`. */
static const struct assembly_format *publish_format(struct job *job, struct op_entry *entry,
                                                    const struct assembly_format *unpacked)
{
    char *memory = malloc(get_packed_size(unpacked));
    if (!memory)
        budget_raise_exhausted(&job->budget);
    struct assembly_format *format = pack_format(unpacked, memory);
    void *published = nullptr;
    if (atomic_compare_exchange_strong(&entry->format, &published, format))
        return format;
    free(memory);
    return published;
}

static const struct assembly_format *create_format(struct job *job, const struct op_def *def)
{
    struct op_entry *entry = context_get_op_entry(job->context, def);
    const struct assembly_format *format = entry ? atomic_load(&entry->format) : nullptr;
    if (format)
        return format;
    struct arena_mark mark = arena_get_mark(&job->scratch);
    struct assembly_format unpacked;
    /* Op models are checked when they are loaded, and built-in ops by the tests. */
    if (build_format(job, def, &unpacked))
        unpacked.element_count = 0;
    unpacked.may_need_generic_form = !entry;
    for (uint32_t i = 0; i < unpacked.element_count; i++)
        unpacked.may_need_generic_form |= format_has_ambiguous_braces(&unpacked, i, i + 1) &&
                                          unpacked.elements[i].first >= unpacked.region_count;
    format =
        entry ? publish_format(job, entry, &unpacked)
              : pack_format(&unpacked, arena_allocate_uninitialized(&job->arena, get_packed_size(&unpacked)));
    arena_release(&job->scratch, mark);
    return format;
}

const struct assembly_format *format_get(struct job *job, const struct op_def *def)
{
    const struct assembly_format *format = map_get(&job->syntax_cache, (uintptr_t)def);
    if (!format) {
        format = create_format(job, def);
        map_put(&job->arena, &job->syntax_cache, (uintptr_t)def, format);
    }
    return format;
}

const struct region_def *format_get_region_def(const struct assembly_format *format, uint32_t index)
{
    const struct region_def *regions = format->def->regions;
    if (index < format->region_count)
        return &regions[index];
    return regions && regions[format->region_count].name ? &regions[format->region_count] : nullptr;
}
