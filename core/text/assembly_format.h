/* The compiled form of an op definition, which the parser and the printer share: its format string as an
 * array of elements, and the source of the type of each operand or result group. */
#ifndef BUFD_TEXT_ASSEMBLY_FORMAT_H
#define BUFD_TEXT_ASSEMBLY_FORMAT_H

#include "core/text/syntax.h"

#include <assert.h>

enum format_element_kind : uint8_t {
    FORMAT_LITERAL, /* first: the character, if it is punctuation that starts no longer token */
    FORMAT_SPACE,
    FORMAT_NEWLINE,
    FORMAT_OPERANDS,  /* first: an operand group, or ALL_OPERANDS */
    FORMAT_ATTR,      /* first: the attribute */
    FORMAT_UNIT_ATTR, /* first: a unit attribute that its group implies */
    FORMAT_REGIONS,   /* first: a region, or ALL_REGIONS */
    FORMAT_SUCCESSORS,
    FORMAT_TYPES,           /* first: a group, ALL_OPERANDS or ALL_RESULTS */
    FORMAT_FUNCTIONAL_TYPE, /* first, second: the inputs and the results, as in FORMAT_TYPES */
    FORMAT_ATTR_DICT,
    FORMAT_INDEX_LIST,     /* first: an operand group; second: an attribute; text: the brackets */
    FORMAT_AFFINE_INDICES, /* first: an operand group; second: an attribute */
    FORMAT_SUCCESSOR,      /* first: an operand group; second: the successor */
    FORMAT_VISIBILITY,     /* first: an attribute */
    FORMAT_DIRECTIVE,      /* first: an index into `op_def.directives`; arguments follow up to `end` */
    FORMAT_OPTIONAL_GROUP, /* first: the anchor element; second: the start of the else branch */
    FORMAT_OILIST,         /* the elements up to `end` are its clauses */
    FORMAT_CLAUSE,
};

enum : uint16_t { ALL_OPERANDS = 0xfff0, ALL_RESULTS, ALL_REGIONS };

/* Operand and result groups together. */
constexpr uint32_t MAX_GROUP_COUNT = 64;

struct format_element {
    enum format_element_kind kind;
    bool space_before;
    bool qualified; /* FORMAT_ATTR: with its dialect prefix. FORMAT_ATTR_DICT: with its keyword */
    uint16_t first, second;
    uint16_t end;    /* the index after this element and its nested elements */
    struct str text; /* ends in NUL */
};

/* Operand groups are numbered first, and result groups after them. */
struct group_info {
    const struct value_group *def;
    int32_t type_source_group;    /* the group that `def->same_type_as` names, or -1 */
    const char *type_source_attr; /* the attribute that it names otherwise, or null */
    int32_t fixed_index;          /* the index of its single value if that is constant; otherwise -1 */
};

struct attr_info {
    struct str name;
    const struct attr_def *def;
    bool in_format;
};

struct assembly_format {
    const struct op_def *def;
    struct str name;
    uint32_t dialect_length; /* includes the dot; 0 if the name has several dots and is never abbreviated */
    uint32_t operand_group_count, group_count, attr_count, element_count;
    uint32_t region_count; /* without a variadic one */
    bool has_defaults;
    bool may_need_generic_form; /* format_can_print() may be false for a valid op */
    struct group_info *groups;
    struct attr_info *attrs;
    struct format_element *elements;
};

/* Whether element `index` is a region and element `other` an attr-dict without a keyword. Both start with
 * '{'. */
static inline bool format_has_ambiguous_braces(const struct assembly_format *format, uint32_t index,
                                               uint32_t other)
{
    return format->elements[index].kind == FORMAT_REGIONS && other < format->element_count &&
           format->elements[other].kind == FORMAT_ATTR_DICT && !format->elements[other].qualified;
}

/* Returns the cached format of `def`. The context owns that of a built-in op, and the job owns any other. */
const struct assembly_format *format_get(struct job *job, const struct op_def *def);
/* Builds `format->elements` in the scratch arena. Returns an error message, or null on success. */
[[nodiscard]] const char *format_compile(struct job *job, struct assembly_format *format);

static inline const struct attr_info *format_find_attr(const struct assembly_format *format, struct str name)
{
    for (uint32_t i = 0; i < format->attr_count; i++)
        if (str_equal(format->attrs[i].name, name))
            return &format->attrs[i];
    return nullptr;
}

/* Returns the groups that `target`, an element's `first` or `second`, refers to. */
static inline struct range format_get_groups(const struct assembly_format *format, uint16_t target)
{
    if (target == ALL_OPERANDS)
        return (struct range){0, format->operand_group_count};
    if (target == ALL_RESULTS)
        return (struct range){format->operand_group_count, format->group_count - format->operand_group_count};
    assert(target < format->group_count);
    return (struct range){target, 1};
}

/* Returns the definition of region `index`, which may be the variadic one, or null if there is none. */
const struct region_def *format_get_region_def(const struct assembly_format *format, uint32_t index);

/* The interpreters of the elements. */
void parse_by_format(struct op_parser *parser, const struct assembly_format *format);
void print_by_format(struct op_printer *printer, const struct op *op, const struct assembly_format *format);
/* Whether `format` can represent `op` unambiguously. If not, `op` is printed in generic form. */
bool format_can_print(struct op_printer *printer, const struct op *op, const struct assembly_format *format);

#endif
