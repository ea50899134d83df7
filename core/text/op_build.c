/* Builds an op from its custom form: sorts its values by group, and adds the implicit types and regions. */
#include "core/ir/builder.h"
#include "core/text/op_state.h"
#include "core/text/text.h"

#include <assert.h>

/* The op's operands and then its results, in their final order. */
struct value_layout {
    const struct assembly_format *format;
    const uint32_t *counts;
    uint32_t starts[MAX_GROUP_COUNT + 1];
    const struct type **types;
    const struct value_ref **refs;
    uint32_t operand_count, total_count, untyped_count;
};

static bool is_paired(const struct assembly_format *format, uint32_t group)
{
    const struct group_info *info = &format->groups[group];
    return info->type_source_group >= 0 && info->def->arity == ARITY_VARIADIC &&
           format->groups[info->type_source_group].def->arity == ARITY_VARIADIC;
}

static void compute_layout(struct job *job, struct op_state *state, struct value_layout *layout)
{
    const struct assembly_format *format = layout->format = state->format;
    uint32_t next[MAX_GROUP_COUNT], total = 0;
    layout->operand_count = 0;
    for (uint32_t group = 0; group < format->group_count; group++) {
        if (group >= format->operand_group_count && !state->counts[group])
            state->counts[group] = is_paired(format, group)
                                       ? state->counts[format->groups[group].type_source_group]
                                       : format->groups[group].def->arity == ARITY_ONE;
        layout->starts[group] = next[group] = total;
        total += state->counts[group];
        if (group < format->operand_group_count)
            layout->operand_count = total;
    }
    layout->starts[format->group_count] = layout->total_count = layout->untyped_count = total;
    layout->counts = state->counts;
    layout->types = arena_allocate_uninitialized(&job->scratch, total * sizeof *layout->types);
    if (total != state->values.count)
        memset(layout->types, 0, total * sizeof *layout->types);
    layout->refs = arena_allocate_uninitialized(&job->scratch, total * sizeof *layout->refs);
    for (uint32_t i = 0; i < state->values.count; i++) {
        const struct pending_value *value = &state->values.items[i];
        uint32_t at = next[value->group]++;
        assert(at < layout->starts[value->group + 1]);
        layout->types[at] = value->type;
        layout->refs[at] = &value->ref;
        layout->untyped_count -= value->type != nullptr;
    }
}

/* ---- Types */

static const struct type *apply_type_transform(struct op_parser *parser, const struct value_group *group,
                                               const struct type *from)
{
    if (!from || !group->type_transform)
        return from;
    const struct type *type = group->type_transform(parser->job, from);
    if (!type)
        parse_error(parser, parser->op->position,
                    "'%s' expected a type for '%s' from which that of '%s' can be inferred, found '%s'",
                    parser_get_op_def(parser)->name, group->same_type_as, group->name,
                    type_to_text(parser->job, from));
    return type;
}

static const struct type *infer_group_type(struct op_parser *parser, const struct group_info *group,
                                           const struct type *const *known)
{
    if (group->def->types == TYPES_INDEX)
        return parser_get_index_type(parser);
    if (group->def->types == TYPES_BOOL || group->def->types == TYPES_I32)
        return parser_get_integer_type(parser, group->def->types == TYPES_BOOL ? 1 : 32);
    if (group->type_source_group >= 0)
        return apply_type_transform(parser, group->def, known[group->type_source_group]);
    const struct attr *attr =
        group->type_source_attr ? parser_get_attr(parser, group->type_source_attr) : nullptr;
    return attr ? apply_type_transform(parser, group->def, attr->type) : nullptr;
}

static void pair_types(struct op_parser *parser, struct value_layout *layout, uint32_t group)
{
    const struct group_info *info = &layout->format->groups[group];
    if (layout->counts[group] != layout->counts[info->type_source_group])
        parse_error(parser, parser->op->position, "'%s' expected equal counts, found %u '%s' and %u '%s'",
                    parser_get_op_def(parser)->name, layout->counts[group], info->def->name,
                    layout->counts[info->type_source_group], info->def->same_type_as);
    const struct type **group_types = &layout->types[layout->starts[group]],
                      **source_types = &layout->types[layout->starts[info->type_source_group]];
    for (uint32_t i = 0; i < layout->counts[group]; i++) {
        if (!group_types[i])
            group_types[i] = apply_type_transform(parser, info->def, source_types[i]);
        else if (!source_types[i] && !info->def->type_transform)
            source_types[i] = group_types[i];
    }
}

/* Assigns `known[group]` to each untyped value. Returns whether a value remains untyped, and then stores its
 * group in `*untyped_group`. */
static bool fill_types(struct value_layout *layout, const struct type *const *known, uint32_t *untyped_group)
{
    bool has_untyped = false;
    for (uint32_t group = 0; group < layout->format->group_count; group++) {
        for (uint32_t at = layout->starts[group]; at < layout->starts[group + 1]; at++) {
            if (!layout->types[at] && !(layout->types[at] = known[group])) {
                *untyped_group = group;
                has_untyped = true;
            }
        }
    }
    return has_untyped;
}

static void infer_types(struct op_parser *parser, struct value_layout *layout)
{
    const struct assembly_format *format = layout->format;
    const struct type *known[MAX_GROUP_COUNT];
    for (uint32_t group = 0; group < format->group_count; group++)
        if (is_paired(format, group))
            pair_types(parser, layout, group);
    for (uint32_t group = 0; group < format->group_count; group++)
        known[group] = layout->counts[group] ? layout->types[layout->starts[group]] : nullptr;
    uint32_t untyped_group = 0;
    for (uint32_t round = 0; round < format->group_count; round++) {
        for (uint32_t group = 0; group < format->group_count; group++) {
            const struct group_info *info = &format->groups[group];
            /* A type transform may fail for an absent optional group, so it is skipped there. */
            if (!known[group] && (layout->counts[group] || !info->def->type_transform))
                known[group] = infer_group_type(parser, info, known);
            if (info->type_source_group >= 0 && !info->def->type_transform && !known[info->type_source_group])
                known[info->type_source_group] = known[group];
        }
        if (!fill_types(layout, known, &untyped_group))
            return;
    }
    parse_error(parser, parser->op->position,
                "expected an explicit type for '%s' of '%s', since it cannot be inferred",
                format->groups[untyped_group].def->name, format->def->name);
}

/* ---- Regions */

static struct op *create_terminator(struct job *job, const struct op_def *def, struct location location)
{
    struct op *op = op_create(
        job, location, &(struct op_spec){.def = def, .region_count = format_get(job, def)->region_count});
    for (uint32_t i = 0; i < op->region_count; i++)
        region_add_block(job, &op->regions[i]);
    return op;
}

static void complete_region(struct job *job, struct region *region, const struct region_def *def)
{
    if (!def ||
        !(def->implicit_terminator || (def->single_block && op_has_trait(region->op, OP_NO_TERMINATOR))))
        return;
    struct block *block = region->last ? region->last : region_add_block(job, region);
    if (def->implicit_terminator && def->terminator &&
        !(block->last && op_has_trait(block->last, OP_TERMINATOR)))
        op_insert(create_terminator(job, def->terminator, region->op->location), block, nullptr);
}

static void move_regions(struct job *job, const struct op_state *state, struct op *op)
{
    for (uint32_t i = 0; i < state->regions.count; i++) {
        if (state->regions.items[i]) {
            region_move_blocks(state->regions.items[i], &op->regions[i]);
            complete_region(job, &op->regions[i], format_get_region_def(state->format, i));
        }
    }
}

/* ---- The op */

static void add_segment_sizes(struct op_parser *parser)
{
    const struct op_state *state = parser->op;
    int64_t sizes[MAX_GROUP_COUNT];
    for (uint32_t group = 0; group < state->format->operand_group_count; group++)
        sizes[group] = state->counts[group];
    parser_set_attr(parser, OPERAND_SEGMENT_SIZES,
                    make_segment_sizes_attr(parser->job, sizes, state->format->operand_group_count).value);
}

struct op *op_state_build(struct op_parser *parser)
{
    struct job *job = parser->job;
    struct op_state *state = parser->op;
    const struct assembly_format *format = state->format;
    struct value_layout layout;
    compute_layout(job, state, &layout);
    if (layout.untyped_count)
        infer_types(parser, &layout);
    if (format->def->traits & OP_OPERAND_SEGMENTS)
        add_segment_sizes(parser);

    uint32_t operand_count = layout.operand_count;
    struct value **operands = arena_allocate_uninitialized(&job->scratch, operand_count * sizeof *operands);
    for (uint32_t i = 0; i < operand_count; i++)
        operands[i] = scope_use(parser, *layout.refs[i], layout.types[i]);
    struct op_spec spec = {
        .def = format->def,
        .operands = operands,
        .operand_count = operand_count,
        .result_types = layout.types + operand_count,
        .result_count = layout.total_count - operand_count,
        .attrs = state->attrs.items,
        .attr_count = state->attrs.count,
        .region_count =
            state->regions.count > format->region_count ? state->regions.count : format->region_count,
        .successors = state->successors.items,
        .successor_count = state->successors.count,
    };
    struct op *op = op_create(job, location_from_position(state->position), &spec);
    for (uint32_t i = 1; i < op->attr_count; i++)
        if (str_equal(op->attrs[i - 1].name, op->attrs[i].name))
            parse_error(parser, state->position, "expected the attribute '%.*s' at most once, found it twice",
                        STR_ARG(op->attrs[i].name));
    move_regions(job, state, op);
    return op;
}
