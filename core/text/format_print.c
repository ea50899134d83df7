/* Prints an op by interpreting the elements of its assembly format. */
#include "core/text/generic.h"
#include "core/text/printer.h"

#include <assert.h>

struct format_printer {
    struct op_printer *printer;
    const struct op *op;
    const struct assembly_format *format;
};

static void print_format_elements(const struct format_printer *state, uint32_t first, uint32_t end);

static bool is_operand_target(const struct format_printer *state, uint32_t target)
{
    return target == ALL_OPERANDS || target < state->format->operand_group_count;
}

/* Returns the operands or results that `target`, an element's `first` or `second`, refers to. */
static struct range get_value_range(const struct format_printer *state, uint32_t target)
{
    const struct op *op = state->op;
    const struct assembly_format *format = state->format;
    if (target == ALL_OPERANDS || target == ALL_RESULTS)
        return (struct range){0, target == ALL_OPERANDS ? op->operand_count : op->result_count};
    if (format->groups[target].fixed_index >= 0)
        return (struct range){(uint32_t)format->groups[target].fixed_index, 1};
    return target < format->operand_group_count
               ? op_get_operand_group(op, target)
               : op_get_result_group(op, target - format->operand_group_count);
}

static void print_group_types(const struct format_printer *state, uint32_t target)
{
    struct range range = get_value_range(state, target);
    if (is_operand_target(state, target))
        print_operand_types(state->printer, state->op, range);
    else
        print_value_types(state->printer, state->op->results + range.first, range.count);
}

static void print_signature(const struct format_printer *state, const struct format_element *element)
{
    put_char(state->printer, '(');
    print_group_types(state, element->first);
    put_char(state->printer, ')');
    struct range range = get_value_range(state, element->second);
    if (is_operand_target(state, element->second))
        print_result_types(state->printer, op_get_operand_values(state->printer->job, state->op, range),
                           range.count);
    else
        print_result_types(state->printer, state->op->results + range.first, range.count);
}

static const struct attr *get_attr_or_default(const struct format_printer *state, uint32_t index)
{
    const struct attr_info *attr = &state->format->attrs[index];
    const struct attr *value = named_attrs_get(state->op->attrs, state->op->attr_count, attr->name);
    return value ? value : attr_def_get_default(state->printer->job, attr->def);
}

static void print_attr_element(const struct format_printer *state, const struct format_element *element)
{
    const struct attr *value = get_attr_or_default(state, element->first);
    if (value && element->qualified)
        print_attr(state->printer, value);
    else if (value)
        print_attr_as(state->printer, value, state->format->attrs[element->first].def);
}

static struct range get_region_range(const struct format_printer *state, uint32_t region)
{
    uint32_t first = region == ALL_REGIONS ? 0 : region;
    return (struct range){first, region < state->format->region_count ? 1 : state->op->region_count - first};
}

static void print_regions_element(const struct format_printer *state, const struct format_element *element)
{
    struct range range = get_region_range(state, element->first);
    for (uint32_t i = 0; i < range.count; i++) {
        const struct region *region = &state->op->regions[range.first + i];
        const struct region_def *def = format_get_region_def(state->format, range.first + i);
        const struct op *last = region->first ? region->first->last : nullptr;
        bool implied = def && def->implicit_terminator && last && !last->attr_count && !last->operand_count &&
                       !last->result_count;
        put_comma(state->printer, i);
        print_region(state->printer, region, REGION_ARGUMENTS | (implied ? 0 : REGION_TERMINATORS));
    }
}

static bool is_any_present(const struct format_printer *state, uint32_t first, uint32_t end);

/* Whether element `index` has a value to print. This enables its optional group or its clause. */
static bool is_present(const struct format_printer *state, uint32_t index)
{
    const struct format_element *element = &state->format->elements[index];
    struct job *job = state->printer->job;
    switch (element->kind) {
    case FORMAT_OPERANDS:
    case FORMAT_TYPES:
        return get_value_range(state, element->first).count;
    case FORMAT_FUNCTIONAL_TYPE:
        return get_value_range(state, element->first).count || get_value_range(state, element->second).count;
    case FORMAT_ATTR:
    case FORMAT_UNIT_ATTR:
    case FORMAT_VISIBILITY:
        return state->op->attr_count &&
               get_non_default_attr(job, state->op, &state->format->attrs[element->first]);
    case FORMAT_INDEX_LIST:
    case FORMAT_AFFINE_INDICES:
        return get_non_default_attr(job, state->op, &state->format->attrs[element->second]);
    case FORMAT_REGIONS:
        return element->first < state->format->region_count
                   ? state->op->regions[element->first].first != nullptr
                   : get_region_range(state, element->first).count;
    case FORMAT_SUCCESSORS:
    case FORMAT_SUCCESSOR:
        return element->second < state->op->successor_count;
    default:
        return is_any_present(state, index + 1, element->end);
    }
}

static bool is_any_present(const struct format_printer *state, uint32_t first, uint32_t end)
{
    for (uint32_t index = first; index < end; index = state->format->elements[index].end)
        if (is_present(state, index))
            return true;
    return false;
}

static void print_operands_element(const struct format_printer *state, const struct format_element *element)
{
    struct range operands = get_value_range(state, element->first);
    if (operands.count)
        print_operands(state->printer, state->op, operands);
    else
        state->printer->omitted_operand = state->printer->out->length;
}

static void print_optional_group(const struct format_printer *state, uint32_t index)
{
    const struct format_element *element = &state->format->elements[index];
    if (is_present(state, element->first) == (element->first < element->second)) {
        print_format_elements(state, index + 1, element->second);
        return;
    }
    if (element[1].kind == FORMAT_OPERANDS)
        state->printer->omitted_operand = state->printer->out->length;
    print_format_elements(state, element->second, element->end);
}

static inline void print_format_element(const struct format_printer *state, uint32_t index)
{
    struct op_printer *printer = state->printer;
    const struct op *op = state->op;
    const struct format_element *element = &state->format->elements[index];
    switch (element->kind) {
    case FORMAT_LITERAL:
        put_str(printer, element->text);
        break;
    case FORMAT_NEWLINE:
        print_newline(printer, 0);
        break;
    case FORMAT_OPERANDS:
        print_operands_element(state, element);
        break;
    case FORMAT_ATTR:
        print_attr_element(state, element);
        break;
    case FORMAT_REGIONS:
        print_regions_element(state, element);
        break;
    case FORMAT_SUCCESSORS:
        print_successor_names(printer, op);
        break;
    case FORMAT_TYPES:
        print_group_types(state, element->first);
        break;
    case FORMAT_FUNCTIONAL_TYPE:
        print_signature(state, element);
        break;
    case FORMAT_ATTR_DICT:
        if (op->attr_count)
            print_remaining_attrs(printer, op, state->format, nullptr, element->qualified);
        break;
    case FORMAT_INDEX_LIST:
        print_index_list(printer, op, get_value_range(state, element->first).first,
                         get_attr_or_default(state, element->second), element->text.data);
        break;
    case FORMAT_AFFINE_INDICES:
        print_affine_indices(printer, op, get_value_range(state, element->first).first,
                             get_attr_or_default(state, element->second)->map);
        break;
    case FORMAT_SUCCESSOR:
        print_successor(printer, op, element->second, get_value_range(state, element->first));
        break;
    case FORMAT_VISIBILITY:
        if (get_attr_or_default(state, element->first))
            put_str(printer, get_attr_or_default(state, element->first)->text);
        break;
    case FORMAT_DIRECTIVE:
        op->def->directives[element->first].print(printer, op);
        break;
    case FORMAT_OPTIONAL_GROUP:
        print_optional_group(state, index);
        break;
    case FORMAT_OILIST:
    case FORMAT_CLAUSE:
        if (is_present(state, index))
            print_format_elements(state, index + 1, element->end);
        break;
    case FORMAT_SPACE:
    case FORMAT_UNIT_ATTR:
        break;
    }
}

static void print_format_elements(const struct format_printer *state, uint32_t first, uint32_t end)
{
    assert(end <= state->format->element_count);
    for (uint32_t index = first; index < end; index = state->format->elements[index].end) {
        if (state->format->elements[index].space_before)
            put_char(state->printer, ' ');
        print_format_element(state, index);
    }
}

void print_by_format(struct op_printer *printer, const struct op *op, const struct assembly_format *format)
{
    print_format_elements(&(struct format_printer){printer, op, format}, 0, format->element_count);
}

/* False if the parser would mistake the attribute dictionary for a region, or a region for the dictionary. */
static bool can_print_regions(const struct format_printer *state, const struct format_element *element)
{
    uint32_t index = (uint32_t)(element - state->format->elements);
    return get_region_range(state, element->first).count
               ? !format_has_ambiguous_braces(state->format, index, index - 1)
               : !state->op->attr_count || !format_has_ambiguous_braces(state->format, index, index + 1);
}

/* Checks the constraints that the verifier of a built-in op guarantees but an op model cannot express. */
static bool can_print_element(const struct format_printer *state, const struct format_element *element)
{
    const struct attr *attr = element->kind == FORMAT_INDEX_LIST || element->kind == FORMAT_AFFINE_INDICES
                                  ? get_attr_or_default(state, element->second)
                                  : nullptr;
    uint32_t dynamic_count = 0;
    switch (element->kind) {
    case FORMAT_INDEX_LIST:
        for (uint32_t i = 0; attr && i < attr->count; i++)
            dynamic_count += attr->ints[i] == DYNAMIC;
        return dynamic_count == get_value_range(state, element->first).count;
    case FORMAT_AFFINE_INDICES:
        return attr &&
               attr->map->dim_count + attr->map->symbol_count == get_value_range(state, element->first).count;
    case FORMAT_SUCCESSOR:
        return element->second < state->op->successor_count;
    case FORMAT_REGIONS:
        return can_print_regions(state, element);
    default:
        return true;
    }
}

bool format_can_print(struct op_printer *printer, const struct op *op, const struct assembly_format *format)
{
    for (uint32_t i = 0; i < format->element_count; i++)
        if (!can_print_element(&(struct format_printer){printer, op, format}, &format->elements[i]))
            return false;
    return true;
}
