#include "core/ir/verify_structure.h"

#include "core/ir/symbols.h"

static const char *format_type(struct job *job, const struct type *type)
{
    return job->context->type_text(job, type);
}

/* ---- Attributes */

static bool is_integer(const struct attr *attr, uint32_t width)
{
    return attr->kind == ATTR_INTEGER && attr->type->kind == TYPE_INTEGER && attr->type->width == width &&
           attr->type->signedness == SIGNLESS;
}

static bool is_dense_array(const struct attr *attr, uint32_t width)
{
    return attr->kind == ATTR_DENSE_ARRAY && attr->type->kind == TYPE_INTEGER && attr->type->width == width;
}

static bool is_enum(const struct attr *attr, const struct enum_def *enumeration)
{
    if (enumeration->name)
        return attr->kind == ATTR_ENUM && attr->enumeration == enumeration;
    if (attr->kind != ATTR_INTEGER)
        return false;
    uint64_t flags = 0;
    for (const struct enum_case *enum_case = enumeration->cases; enum_case->name; enum_case++) {
        if (enum_case->value == (uint64_t)attr->integer)
            return true;
        flags |= enum_case->value;
    }
    return enumeration->separator && !((uint64_t)attr->integer & ~flags);
}

struct class_rule {
    const char *description;
    enum attr_class items; /* for an array */
};

static const struct class_rule class_rules[] = {
    [ATTRS_ANY] = {"any attribute", ATTRS_ANY},
    [ATTRS_UNIT] = {"a unit attribute", ATTRS_ANY},
    [ATTRS_BOOL] = {"true or false", ATTRS_ANY},
    [ATTRS_I32] = {"an i32", ATTRS_ANY},
    [ATTRS_I64] = {"an i64", ATTRS_ANY},
    [ATTRS_INDEX] = {"an index", ATTRS_ANY},
    [ATTRS_STRING] = {"a string", ATTRS_ANY},
    [ATTRS_SYMBOL_NAME] = {"a string", ATTRS_ANY},
    [ATTRS_SYMBOL] = {"a symbol reference", ATTRS_ANY},
    [ATTRS_FLAT_SYMBOL] = {"a flat symbol reference", ATTRS_ANY},
    [ATTRS_TYPE] = {"a type", ATTRS_ANY},
    [ATTRS_TYPED] = {"an attribute with a type", ATTRS_ANY},
    [ATTRS_ELEMENTS] = {"constant elements", ATTRS_ANY},
    [ATTRS_ARRAY] = {"an array", ATTRS_ANY},
    [ATTRS_DICTIONARIES] = {"an array of dictionaries", ATTRS_ANY},
    [ATTRS_AFFINE_MAP] = {"an affine map", ATTRS_ANY},
    [ATTRS_AFFINE_MAPS] = {"an array of affine maps", ATTRS_AFFINE_MAP},
    [ATTRS_INTEGER_SET] = {"an integer set", ATTRS_ANY},
    [ATTRS_BOOLS] = {"an array of booleans", ATTRS_BOOL},
    [ATTRS_INTEGERS] = {"an array of i64", ATTRS_I64},
    [ATTRS_INDEX_GROUPS] = {"an array of arrays of i64", ATTRS_INTEGERS},
    [ATTRS_DENSE_BOOL] = {"an array<i1>", ATTRS_ANY},
    [ATTRS_DENSE_I32] = {"an array<i32>", ATTRS_ANY},
    [ATTRS_DENSE_I64] = {"an array<i64>", ATTRS_ANY},
    [ATTRS_ENUM] = {"a case of its enumeration", ATTRS_ANY},
    [ATTRS_ENUMS] = {"an array of cases of its enumeration", ATTRS_ENUM},
};

static bool is_in_attr_class(const struct attr *attr, enum attr_class class,
                             const struct enum_def *enumeration)
{
    switch (class) {
    case ATTRS_ANY:
        return true;
    case ATTRS_UNIT:
        return attr->kind == ATTR_UNIT;
    case ATTRS_BOOL:
        return is_integer(attr, 1);
    case ATTRS_I32:
        return is_integer(attr, 32);
    case ATTRS_I64:
        return is_integer(attr, 64);
    case ATTRS_INDEX:
        return attr->kind == ATTR_INTEGER && attr->type->kind == TYPE_INDEX;
    case ATTRS_STRING:
    case ATTRS_SYMBOL_NAME:
        return attr->kind == ATTR_STRING;
    case ATTRS_SYMBOL:
        return attr->kind == ATTR_SYMBOL;
    case ATTRS_FLAT_SYMBOL:
        return attr->kind == ATTR_SYMBOL && attr->count == 0;
    case ATTRS_TYPE:
        return attr->kind == ATTR_TYPE;
    case ATTRS_TYPED:
        return attr->type && attr->kind != ATTR_TYPE && attr->kind != ATTR_DENSE_ARRAY;
    case ATTRS_ELEMENTS:
        return attr->kind == ATTR_DENSE || attr->kind == ATTR_RESOURCE || attr->kind == ATTR_SPARSE;
    case ATTRS_AFFINE_MAP:
        return attr->kind == ATTR_AFFINE_MAP;
    case ATTRS_INTEGER_SET:
        return attr->kind == ATTR_INTEGER_SET;
    case ATTRS_DENSE_BOOL:
        return is_dense_array(attr, 1);
    case ATTRS_DENSE_I32:
        return is_dense_array(attr, 32);
    case ATTRS_DENSE_I64:
        return is_dense_array(attr, 64);
    case ATTRS_ENUM:
        return is_enum(attr, enumeration);
    default:
        break;
    }
    if (attr->kind != ATTR_ARRAY)
        return false;
    for (uint32_t i = 0; i < attr->count; i++)
        if (class == ATTRS_DICTIONARIES
                ? attr->items[i]->kind != ATTR_DICTIONARY
                : !is_in_attr_class(attr->items[i], class_rules[class].items, enumeration))
            return false;
    return true;
}

/* Describes `attr` for a diagnostic: its kind, an integer's value, and its type if it has one. */
static const char *describe_attr(struct job *job, const struct attr *attr)
{
    static const char *const kind_names[] = {
        [ATTR_UNIT] = "a unit attribute",
        [ATTR_INTEGER] = "an integer",
        [ATTR_FLOAT] = "a float",
        [ATTR_STRING] = "a string",
        [ATTR_TYPE] = "a type attribute",
        [ATTR_ARRAY] = "an array",
        [ATTR_DICTIONARY] = "a dictionary",
        [ATTR_SYMBOL] = "a symbol reference",
        [ATTR_DENSE_ARRAY] = "a dense array",
        [ATTR_DENSE] = "dense elements",
        [ATTR_RESOURCE] = "a dense resource",
        [ATTR_SPARSE] = "sparse elements",
        [ATTR_AFFINE_MAP] = "an affine map",
        [ATTR_INTEGER_SET] = "an integer set",
        [ATTR_STRIDED] = "a strided layout",
        [ATTR_ENUM] = "an enumeration attribute",
        [ATTR_LOCATION] = "a location",
        [ATTR_DISTINCT] = "a distinct attribute",
        [ATTR_OPAQUE] = "a dialect attribute",
    };
    const char *description = kind_names[attr->kind];
    if (attr->kind == ATTR_SYMBOL && attr->count)
        description = "a nested symbol reference";
    else if (attr->kind == ATTR_INTEGER && attr->type->width <= 64 &&
             (attr->integer >= 0 || attr->type->signedness != UNSIGNED))
        description = arena_printf(&job->arena, "%lld", (long long)attr->integer);
    return attr->type
               ? arena_printf(&job->arena, "%s of type '%s'", description, format_type(job, attr->type))
               : description;
}

static bool report_attr_mismatch(struct job *job, const struct op *op, const struct attr_def *def,
                                 const struct attr *attr)
{
    const struct class_rule *rule = &class_rules[def->accepts];
    /* In an array, reports the first element that would be rejected on its own. */
    bool checks_elements =
        attr->kind == ATTR_ARRAY && (rule->items != ATTRS_ANY || def->accepts == ATTRS_DICTIONARIES);
    for (uint32_t i = 0; checks_elements && i < attr->count; i++) {
        struct attr singleton = {.kind = ATTR_ARRAY, .count = 1, .items = &attr->items[i]};
        if (!is_in_attr_class(&singleton, def->accepts, def->enumeration))
            return op_error(job, op, "attribute '%s' must be %s, but element #%u is %s", def->name,
                            rule->description, i, describe_attr(job, attr->items[i]));
    }
    return op_error(job, op, "attribute '%s' must be %s, but got %s", def->name, rule->description,
                    describe_attr(job, attr));
}

static bool verify_attrs(struct job *job, const struct op *op)
{
    for (const struct attr_def *def = op->def->attrs; def && def->name; def++) {
        const struct attr *attr = op->attr_count ? op_get_attr(op, def->name) : nullptr;
        if (!attr && !def->optional && !def->default_text && def->accepts != ATTRS_UNIT)
            return op_error(job, op, "requires attribute '%s'", def->name);
        if (attr && !is_in_attr_class(attr, def->accepts, def->enumeration))
            return report_attr_mismatch(job, op, def, attr);
    }
    return true;
}

/* ---- Operands and results */

static bool verify_count(struct job *job, const struct op *op, const struct value_group *groups,
                         uint32_t count, const char *noun)
{
    uint32_t fixed = 0, variadic_count = 0;
    bool unbounded = false;
    for (; groups && groups->name; groups++) {
        fixed += groups->arity == ARITY_ONE;
        variadic_count += groups->arity != ARITY_ONE;
        unbounded |= groups->arity == ARITY_VARIADIC;
    }
    if (count < fixed || (!unbounded && count > fixed + variadic_count))
        return op_error(job, op, "expected %s%u %s%s, but found %u",
                        !variadic_count ? ""
                        : count < fixed ? "at least "
                                        : "at most ",
                        count < fixed ? fixed : fixed + variadic_count, noun,
                        fixed == 1 && !variadic_count ? "" : "s", count);
    if (variadic_count > 1 && (count - fixed) % variadic_count)
        return op_error(job, op,
                        "expected its %u groups of %ss to have equal sizes, but they have %u values in total",
                        variadic_count, noun, count - fixed);
    return true;
}

static bool verify_segments(struct job *job, const struct op *op)
{
    const struct attr *segments = op_get_attr(op, OPERAND_SEGMENT_SIZES);
    uint32_t group_count = 0;
    while (op->def->operands[group_count].name)
        group_count++;
    if (!segments || !is_dense_array(segments, 32) || segments->count != group_count)
        return op_error(job, op, "requires '" OPERAND_SEGMENT_SIZES "', an array<i32> of %u sizes",
                        group_count);
    int64_t total = 0;
    for (uint32_t i = 0; i < group_count; i++) {
        const struct value_group *group = &op->def->operands[i];
        int64_t size = segments->ints[i];
        if (size < (group->arity == ARITY_ONE) || (size > 1 && group->arity != ARITY_VARIADIC))
            return op_error(job, op, "has %lld operands for '%s', expected %s", (long long)size, group->name,
                            group->arity == ARITY_ONE        ? "1"
                            : group->arity == ARITY_OPTIONAL ? "0 or 1"
                                                             : "0 or more");
        total += size;
    }
    if (total != op->operand_count)
        return op_error(job, op, "operand count (%u) does not match the total size (%lld) in '%s'",
                        op->operand_count, (long long)total, OPERAND_SEGMENT_SIZES);
    return true;
}

/* The operands or the results of one group. */
struct group_values {
    const struct op *op;
    bool of_results;
    struct range range;
};

static struct group_values get_group_values(const struct op *op, bool of_results, uint32_t group)
{
    return (struct group_values){
        op, of_results, of_results ? op_get_result_group(op, group) : op_get_operand_group(op, group)};
}

static const struct type *get_member_type(const struct group_values *members, uint32_t index)
{
    index += members->range.first;
    return (members->of_results ? members->op->results[index] : op_get_operand(members->op, index))->type;
}

static bool find_group(const struct op *op, const char *name, struct group_values *members)
{
    const struct value_group *const sides[] = {op->def->operands, op->def->results};
    for (size_t side = 0; side < COUNT_OF(sides); side++) {
        for (uint32_t i = 0; sides[side] && sides[side][i].name; i++) {
            if (sides[side][i].name == name || strcmp(sides[side][i].name, name) == 0) {
                *members = get_group_values(op, side == 1, i);
                return true;
            }
        }
    }
    return false;
}

/* Groups of equal size are compared pairwise; otherwise each member is compared with the first of the other
 * group. */
static bool verify_same_type_rule(struct job *job, const struct value_group *group,
                                  const struct group_values *members)
{
    const struct op *op = members->op;
    struct group_values reference;
    bool from_group = find_group(op, group->same_type_as, &reference);
    const struct attr *attr = from_group ? nullptr : op_get_attr(op, group->same_type_as);
    if (from_group ? !reference.range.count : !attr || !attr->type)
        return true;
    for (uint32_t i = 0; i < members->range.count; i++) {
        const struct type *expected =
            from_group ? get_member_type(&reference, reference.range.count == members->range.count ? i : 0)
                       : attr->type;
        if (group->type_transform)
            expected = group->type_transform(job, expected);
        if (!expected)
            return op_error(job, op, "cannot derive the type of '%s' from '%s'", group->name,
                            group->same_type_as);
        if (expected != get_member_type(members, i))
            return op_error(job, op, "'%s' must have type '%s' to match '%s', but got '%s'", group->name,
                            format_type(job, expected), group->same_type_as,
                            format_type(job, get_member_type(members, i)));
    }
    return true;
}

static bool verify_constraint(struct job *job, const struct value_group *group,
                              const struct group_values *members)
{
    for (uint32_t i = 0; i < members->range.count; i++)
        if (!type_matches(get_member_type(members, i), group->types))
            return op_error(job, members->op, "%s #%u must be %s, but got '%s'",
                            members->of_results ? "result" : "operand", members->range.first + i,
                            type_class_to_text(job, group->types),
                            format_type(job, get_member_type(members, i)));
    return true;
}

/* All constraints are checked before any `same_type_as` rule, since `type_transform` may rely on them. */
static bool verify_group_types(struct job *job, const struct op *op, bool rules)
{
    const struct value_group *const sides[] = {op->def->operands, op->def->results};
    for (size_t side = 0; side < COUNT_OF(sides); side++) {
        for (uint32_t i = 0; sides[side] && sides[side][i].name; i++) {
            const struct value_group *group = &sides[side][i];
            if (rules ? !group->same_type_as : !group->types)
                continue;
            struct group_values members = get_group_values(op, side == 1, i);
            if (!(rules ? verify_same_type_rule : verify_constraint)(job, group, &members))
                return false;
        }
    }
    return true;
}

static bool verify_elementwise(struct job *job, const struct op *op)
{
    const struct type *shaped = nullptr;
    for (uint32_t i = 0; i < op->operand_count + op->result_count; i++) {
        bool is_result = i >= op->operand_count;
        const struct type *type =
            (is_result ? op->results[i - op->operand_count] : op_get_operand(op, i))->type;
        bool is_mappable = type->classes & (TYPES_IN_VECTOR | TYPES_IN_TENSOR);
        if (is_result && is_mappable != (shaped != nullptr))
            return op_error(job, op, "result #%u has type '%s', expected %s to match the operands",
                            i - op->operand_count, format_type(job, type),
                            shaped ? "a vector or tensor" : "a scalar");
        if (is_mappable && shaped &&
            (type->kind != shaped->kind || !type_shapes_are_compatible(type, shaped)))
            return op_error(job, op,
                            "requires the same shape for all operands and results, but got '%s' and '%s'",
                            format_type(job, shaped), format_type(job, type));
        if (is_mappable && !shaped)
            shaped = type;
    }
    return true;
}

/* ---- Regions, successors and parents */

static bool verify_block_end(struct job *job, const struct op *op, const struct block *block,
                             const struct op_def *terminator)
{
    bool is_single_block = block->region->first == block->region->last;
    if (is_single_block && op_has_trait(op, OP_NO_TERMINATOR | OP_UNREGISTERED))
        return true;
    if (!block->last)
        return op_error(job, op, "has an empty block: expected at least a terminator");
    if (terminator && block->last->def != terminator)
        return op_error(job, op, "expects regions to end with '%s', found '%s'", terminator->name,
                        block->last->def->name);
    if (!op_has_trait(block->last, OP_TERMINATOR | OP_UNREGISTERED))
        return op_error(job, block->last, "ends a block of '%s', but is not a terminator", op->def->name);
    return true;
}

static bool verify_region(struct job *job, const struct op *op, uint32_t index, const struct region_def *def)
{
    const struct region *region = &op->regions[index];
    bool may_be_empty =
        !def || def->arity == ARITY_OPTIONAL || op->def->add_implicit_parts || op_has_trait(op, OP_FUNCTION);
    if (!region->first && !may_be_empty)
        return op_error(job, op, "region #%u ('%s') must have a block", index, def->name);
    if (def && def->single_block && region->first != region->last)
        return op_error(job, op, "region #%u ('%s') must have only one block", index, def->name);
    FOR_EACH_BLOCK (block, region)
        if (!verify_block_end(job, op, block, def ? def->terminator : nullptr))
            return false;
    return true;
}

static bool verify_regions(struct job *job, const struct op *op)
{
    const struct region_def *defs = op->def->regions;
    uint32_t declared_count = 0;
    while (defs && defs[declared_count].name)
        declared_count++;
    bool variadic = declared_count && defs[declared_count - 1].arity == ARITY_VARIADIC;
    if (!op_has_trait(op, OP_UNREGISTERED) &&
        (variadic ? op->region_count < declared_count - 1 : op->region_count != declared_count))
        return op_error(job, op, "expected %s%u regions, but found %u", variadic ? "at least " : "",
                        declared_count - variadic, op->region_count);
    for (uint32_t i = 0; i < op->region_count; i++)
        if (!verify_region(job, op, i,
                           declared_count ? &defs[i < declared_count ? i : declared_count - 1] : nullptr))
            return false;
    return true;
}

static bool verify_successors(struct job *job, const struct op *op)
{
    if (!op->def->branch && !op_has_trait(op, OP_UNREGISTERED))
        return op_error(job, op, "requires 0 successors but found %u", op->successor_count);
    if (op->next || !op->block)
        return op_error(job, op, "has successors, so it must end its block");
    for (uint32_t i = 0; i < op->successor_count; i++) {
        if (op_get_successor(op, i)->region != op->block->region)
            return op_error(job, op,
                            "successor #%u is in another region; expected a block of the same region", i);
        if (op_get_successor(op, i) == op->block->region->first)
            return op_error(
                job, op, "successor #%u is the entry block of its region, which may have no predecessors", i);
    }
    return true;
}

static bool verify_parent(struct job *job, const struct op *op)
{
    if (op_has_trait(op, OP_TERMINATOR) && op->next)
        return op_error(job, op, "must be the last operation in the parent block, but '%s' follows it",
                        op->next->def->name);
    const struct op_def *const *parents = op->def->parents;
    if (!parents || !*parents)
        return true;
    for (const struct op_def *const *parent = parents; *parent; parent++)
        if (op_is(op_get_parent(op), *parent))
            return true;
    const char *names = parents[0]->name;
    for (const struct op_def *const *parent = parents + 1; *parent; parent++)
        names = arena_printf(&job->arena, "%s, %s", names, (*parent)->name);
    return op_error(job, op, "expects parent op %s'%s', but found '%s'", parents[1] ? "to be one of " : "",
                    names, op_get_parent(op) ? op_get_parent(op)->def->name : "none");
}

static bool verify_function(struct job *job, const struct op *op)
{
    const struct type *type = function_get_type(op);
    if (type->kind != TYPE_FUNCTION)
        return op_error(job, op, "attribute 'function_type' must be a function type, but got '%s'",
                        format_type(job, type));
    const struct attr *arguments = op_get_attr(op, "arg_attrs"), *results = op_get_attr(op, "res_attrs");
    if (arguments && arguments->count != type->input_count)
        return op_error(job, op, "'arg_attrs' has %u dictionaries, expected one for each of the %u arguments",
                        arguments->count, type->input_count);
    if (results && results->count != type->result_count)
        return op_error(job, op, "'res_attrs' has %u dictionaries, expected one for each of the %u results",
                        results->count, type->result_count);
    const struct block *entry = op_get_body(op);
    if (entry && entry->argument_count != type->input_count)
        return op_error(job, op, "entry block must have %u arguments to match function signature, but has %u",
                        type->input_count, entry->argument_count);
    for (uint32_t i = 0; entry && i < entry->argument_count; i++)
        if (entry->arguments[i]->type != type->inputs[i])
            return op_error(job, op,
                            "type of entry block argument #%u ('%s') must match the signature ('%s')", i,
                            format_type(job, entry->arguments[i]->type), format_type(job, type->inputs[i]));
    return true;
}

static bool verify_symbol(struct job *job, const struct op *op)
{
    struct str name = symbol_get_name(op);
    const struct op *first = name.length ? symbol_lookup(job, op_get_parent(op), name) : nullptr;
    if (!first || first == op)
        return true;
    diag_error(job, op->location, "redefinition", "redefinition of symbol named '%.*s'", STR_ARG(name));
    diag_note(job, first->location, "see existing symbol definition here");
    return false;
}

bool verify_declared_signature(struct job *job, const struct op *op)
{
    const struct op_def *def = op->def;
    if (op_has_trait(op, OP_UNREGISTERED))
        return true;
    return verify_attrs(job, op) &&
           (op_has_trait(op, OP_OPERAND_SEGMENTS)
                ? verify_segments(job, op)
                : verify_count(job, op, def->operands, op->operand_count, "operand")) &&
           verify_count(job, op, def->results, op->result_count, "result") &&
           verify_group_types(job, op, false) && verify_group_types(job, op, true) &&
           (!op_has_trait(op, OP_ELEMENTWISE) || verify_elementwise(job, op));
}

bool verify_op_placement(struct job *job, const struct op *op)
{
    const struct op *parent = op_get_parent(op);
    return verify_parent(job, op) &&
           (!parent || !op_has_trait(parent, OP_SYMBOL_TABLE) || verify_symbol(job, op));
}

bool verify_op_structure(struct job *job, const struct op *op)
{
    return (!(op->region_count || op->def->regions) || verify_regions(job, op)) &&
           (!op->successor_count || verify_successors(job, op)) && verify_op_placement(job, op) &&
           (!op_has_trait(op, OP_FUNCTION) || verify_function(job, op));
}
