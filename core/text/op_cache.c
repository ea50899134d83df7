#include "core/ir/region_branch.h"
#include "core/text/parser.h"

constexpr size_t MAX_LINE_LENGTH = 1024;
constexpr uint32_t MAX_LIST_COUNT = 2048;
constexpr uint32_t MAX_RECORDING_COUNT = 12; /* for one list */
constexpr uint32_t MAX_OP_COUNT = 48;        /* in one template */
constexpr uint32_t MAX_VALUE_COUNT = 64;

/* The name of an outside value in the text of a template. */
struct name_slot {
    uint32_t offset, length;
    uint32_t result_number;
    uint32_t use_index; /* among the outside uses */
    const struct type *type;
};

struct op_template {
    struct op_template *next;      /* in its list */
    struct op_template *successor; /* the template that matched the op after its last match */
    const struct op *op;
    const char *text;
    /* From `text`: the end of the op, the next token, and the end of the bytes of that token which the
     * parser may have inspected. */
    uint32_t end_offset, next_offset, length;
    struct id_counts first_ids;
    /* The context in which the text was parsed. */
    const char *default_dialect;
    uint32_t alias_count, region_depth;
    bool has_closed_body; /* see `op.repeats_closed_body` */
    VEC(struct str) inner_names;
    uint32_t slot_count;
    struct name_slot slots[]; /* by offset */
};

/* The templates whose first lines have one hash. */
struct template_list {
    struct op_template *first;
    uint32_t recording_count;
};

static struct id_counts get_id_counts(const struct job *job)
{
    return (struct id_counts){job->op_count, job->value_count, job->block_count};
}

static uint32_t get_alias_count(const struct op_parser *parser)
{
    return parser->aliases.entries.by_hash.count;
}

/* ---- Copying a template's op */

struct instance {
    struct job *job;
    const struct op_template *template;
    position template_start;
    uint32_t used_count;
    struct id_counts id_shifts;
    /* For the text before each slot, and after the last: its position less that in the template. */
    uint32_t position_shifts[MAX_OUTSIDE_USE_COUNT + 1];
    struct str names[MAX_OUTSIDE_USE_COUNT];             /* by slot */
    struct value *outside_values[MAX_OUTSIDE_USE_COUNT]; /* by use index */
    struct value *inner_values[MAX_VALUE_COUNT];         /* by id, from the template's first */
};

static inline position shift_position(const struct instance *instance, position original)
{
    uint32_t index = instance->template->slot_count;
    while (index && instance->template->slots[index - 1].offset > original - instance->template_start)
        index--;
    return original ? original + instance->position_shifts[index] : 0;
}

static inline void copy_value(struct instance *instance, const struct value *original, struct value *copy)
{
    copy->id = original->id + instance->id_shifts.values;
    copy->name = original->name;
    copy->name_length = original->name_length;
    copy->position = shift_position(instance, original->position);
    instance->inner_values[original->id - instance->template->first_ids.values] = copy;
}

/* Operands are set in post-order, as the parser sets them. */
static struct op *copy_op(struct instance *instance, const struct op *original)
{
    struct job *job = instance->job;
    struct op *op = op_create_like(job, original);
    op->id = original->id + instance->id_shifts.ops;
    op->repeats_parsed_op = true;
    op->location.position = shift_position(instance, original->location.position);
    for (uint32_t r = 0; r < op->region_count; r++) {
        const struct block *original_block = original->regions[r].first;
        if (!original_block)
            continue;
        struct block *block = region_add_block(job, &op->regions[r]);
        block->id = original_block->id + instance->id_shifts.blocks;
        block->position = shift_position(instance, original_block->position);
        for (uint32_t i = 0; i < original_block->argument_count; i++) {
            const struct value *argument = original_block->arguments[i];
            struct value *copy = block_add_argument(job, block, argument->type);
            value_as_argument(copy)->loc = value_get_loc(argument);
            copy_value(instance, argument, copy);
        }
        for (const struct op *inner = original_block->first; inner; inner = inner->next) {
            struct op *copy = copy_op(instance, inner);
            op_insert(copy, block, nullptr);
            for (uint32_t i = 0; i < inner->result_count; i++)
                copy_value(instance, inner->results[i], copy->results[i]);
        }
    }
    uint32_t first_inner_id = instance->template->first_ids.values;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        uint32_t id = op_get_operand(original, i)->id;
        operand_link(&op->operands[i], id < first_inner_id ? instance->outside_values[instance->used_count++]
                                                           : instance->inner_values[id - first_inner_id]);
    }
    return op;
}

/* ---- Matching */

static inline bool starts_with_bytes(const char *at, const char *end, const char *bytes, size_t length)
{
    return (size_t)(end - at) >= length && bytes_equal(at, bytes, length);
}

/* Returns the address that corresponds to the end of the template's text, or null if the text differs. */
static const char *match_text(const struct op_parser *parser, struct instance *instance)
{
    const struct op_template *template = instance->template;
    const char *at = parser->cursor;
    for (uint32_t index = 0, offset = 0;; index++) {
        instance->position_shifts[index] = (uint32_t)(at - (template->text + offset));
        if (index == template->slot_count)
            return starts_with_bytes(at, parser->end, template->text + offset, template->length - offset)
                       ? at + (template->length - offset)
                       : nullptr;
        const struct name_slot *slot = &template->slots[index];
        if (!starts_with_bytes(at, parser->end, template->text + offset, slot->offset + 1 - offset))
            return nullptr;
        const char *sigil = at + (slot->offset - offset);
        at = scan_prefixed_name(sigil);
        if (at == sigil + 1)
            return nullptr;
        instance->names[index] = (struct str){sigil, (size_t)(at - sigil)};
        offset = slot->offset + slot->length;
    }
}

/* False for a forward reference, a wrong type or a redefinition, which the parser then handles. */
static bool resolve_names(struct op_parser *parser, struct instance *instance)
{
    const struct op_template *template = instance->template;
    for (uint32_t i = 0; i < template->slot_count; i++) {
        const struct name_slot *slot = &template->slots[i];
        struct value *value = scope_find(parser, instance->names[i], slot->result_number);
        if (!value || value->type != slot->type)
            return false;
        instance->outside_values[slot->use_index] = value;
    }
    for (uint32_t i = 0; i < template->inner_names.count; i++)
        if (parser->values.unresolved_count || scope_find(parser, template->inner_names.items[i], 0))
            return false;
    return true;
}

static bool has_same_context(const struct op_parser *parser, const struct op_template *template)
{
    return template->default_dialect == parser->default_dialect &&
           template->alias_count == get_alias_count(parser) &&
           (!template->op->region_count || parser->region_depth <= template->region_depth);
}

static struct op *accept_template(struct op_parser *parser, struct op_template *template)
{
    struct instance instance;
    instance.template = template;
    const char *end = has_same_context(parser, template) ? match_text(parser, &instance) : nullptr;
    if (!end || !resolve_names(parser, &instance))
        return nullptr;
    struct id_counts next = get_id_counts(parser->job), first = template->first_ids;
    instance.job = parser->job;
    instance.template_start = get_position_of(parser, template->text);
    instance.used_count = 0;
    instance.id_shifts =
        (struct id_counts){next.ops - first.ops, next.values - first.values, next.blocks - first.blocks};
    struct op *op = copy_op(&instance, template->op);
    op->repeats_closed_body = template->has_closed_body;
    for (uint32_t i = 0; i < op->result_count; i++)
        op->results[i]->id = template->op->results[i]->id + instance.id_shifts.values;
    struct op_cache *cache = parser->op_cache;
    if (cache->last_match)
        cache->last_match->successor = template;
    cache->last_match = template;
    parser->previous_end = end - (template->length - template->end_offset);
    parser->cursor = end - (template->length - template->next_offset);
    return op;
}

/* Hashes the text of `line` before its first value name and after its last, without a trailing location. */
static uint64_t hash_line(struct str line)
{
    constexpr char LOCATION_START[] = " loc(";
    const char *start = line.data, *end = start + line.length;
    const char *location = end[-1] == ')' || end[-2] == ')'
                               ? memmem(start, line.length, LOCATION_START, sizeof LOCATION_START - 1)
                               : nullptr;
    end = location ? location : end;
    const char *first_name = memchr(start, '%', (size_t)(end - start));
    if (!first_name)
        return hash_bytes(0, start, (size_t)(end - start));
    const char *suffix = scan_prefixed_name(memrchr(first_name, '%', (size_t)(end - first_name)));
    return hash_bytes(hash_bytes(0, start, (size_t)(first_name - start)), suffix, (size_t)(end - suffix));
}

static void start_recording(struct op_parser *parser, struct template_list *list)
{
    struct op_recording *recording = &parser->op_cache->recording;
    list->recording_count++;
    recording->list = list;
    recording->start = parser->cursor;
    recording->first_ids = get_id_counts(parser->job);
    recording->diagnostic_count = parser->job->diagnostics.list.count;
    recording->use_count = 0;
    recording->expanded_bytes = parser->expanded_bytes;
}

static struct template_list *add_list(struct job *job, struct op_cache *cache, uint64_t hash)
{
    struct map *lists = &cache->lists;
    if (lists->count == MAX_LIST_COUNT) {
        memset(lists->slots, 0, lists->capacity * sizeof *lists->slots);
        lists->count = 0;
        cache->has_overflowed = true;
    }
    struct template_list *list = ARENA_NEW(&job->lists, struct template_list);
    map_put(&job->lists, lists, hash, list);
    return list;
}

struct op *op_cache_accept(struct op_parser *parser)
{
    struct op_cache *cache = parser->op_cache;
    if (cache->recording.list) {
        if (parser->job->op_count - cache->recording.first_ids.ops < MAX_OP_COUNT)
            return nullptr;
        op_cache_cancel_recording(cache);
    }
    struct op_template *predicted = cache->last_match ? cache->last_match->successor : nullptr;
    struct op *op = predicted ? accept_template(parser, predicted) : nullptr;
    if (op)
        return op;
    size_t remaining_length = (size_t)(parser->end - parser->cursor);
    const char *line_end =
        memchr(parser->cursor, '\n', remaining_length < MAX_LINE_LENGTH ? remaining_length : MAX_LINE_LENGTH);
    if (!line_end || line_end - parser->cursor < 2)
        return nullptr;
    uint64_t hash = hash_line((struct str){parser->cursor, (size_t)(line_end - parser->cursor)});
    struct template_list *list = map_get(&cache->lists, hash);
    if (!list) {
        list = add_list(parser->job, cache, hash);
        /* In text that repeats little, only a line that has occurred before is worth a template. */
        if (cache->has_overflowed)
            return nullptr;
    }
    for (struct op_template *template = list->first; template; template = template->next)
        if (template != predicted && (op = accept_template(parser, template)))
            return op;
    if (list->recording_count < MAX_RECORDING_COUNT && !parser->values.unresolved_count)
        start_recording(parser, list);
    return nullptr;
}

/* ---- Making a template */

struct template_builder {
    struct job *job;
    const struct op_recording *recording;
    struct op_template *template;
    struct id_counts found_ids;
    uint32_t use_count;
    bool is_defined[MAX_VALUE_COUNT];
};

static void add_inner_value(struct template_builder *builder, const struct value *value)
{
    struct op_template *template = builder->template;
    builder->is_defined[value->id - template->first_ids.values] = true;
    builder->found_ids.values++;
    struct str name = value_get_name(value);
    const char *result_number = name.length ? memchr(name.data, '#', name.length) : nullptr;
    /* A name with a result number is not in the source text, which scope_find() requires. */
    if (result_number)
        name = (struct str){builder->job->source.text.data + value->position - 1,
                            (size_t)(result_number - name.data)};
    if (name.length)
        VEC_PUSH(&builder->job->lists, &template->inner_names, name);
}

/* Whether copy_op() reproduces `op`: its blocks have no edges, no use precedes its definition, and its
 * outside operands are the recorded uses. */
static bool add_op(struct template_builder *builder, const struct op *op)
{
    builder->found_ids.ops++;
    for (uint32_t r = 0; r < op->region_count; r++) {
        const struct block *block = op->regions[r].first;
        if (block != op->regions[r].last)
            return false;
        builder->found_ids.blocks += block != nullptr;
        for (uint32_t i = 0; block && i < block->argument_count; i++)
            add_inner_value(builder, block->arguments[i]);
        for (const struct op *inner = block ? block->first : nullptr; inner; inner = inner->next) {
            if (!add_op(builder, inner))
                return false;
            for (uint32_t i = 0; i < inner->result_count; i++)
                add_inner_value(builder, inner->results[i]);
        }
    }
    const struct op_recording *recording = builder->recording;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const struct value *value = op_get_operand(op, i);
        if (value->id >= recording->first_ids.values
                ? !builder->is_defined[value->id - recording->first_ids.values]
                : builder->use_count == recording->use_count ||
                      recording->uses[builder->use_count++].value != value)
            return false;
    }
    return !op->successor_count;
}

static bool has_closed_body(const struct op *op, uint32_t first_inner_id)
{
    FOR_EACH_NESTED_OP (inner, op) {
        if (inner->region_count || !op_has_trait(inner, OP_ELEMENTWISE | OP_TERMINATOR) ||
            op_has_trait(inner, OP_RETURN))
            return false;
        for (uint32_t i = 0; i < inner->operand_count; i++)
            if (op_get_operand(inner, i)->id < first_inner_id)
                return false;
    }
    return op_has_payload_regions(op);
}

/* False if one name in the text gives several operands. */
static bool add_slots(struct op_template *template, const struct op_recording *recording)
{
    for (uint32_t i = 0; i < recording->use_count; i++) {
        const struct outside_use *use = &recording->uses[i];
        struct name_slot slot = {(uint32_t)(use->ref.name.data - template->text),
                                 (uint32_t)use->ref.name.length, use->ref.number, i, use->value->type};
        uint32_t index = template->slot_count++;
        for (; index && template->slots[index - 1].offset > slot.offset; index--)
            template->slots[index] = template->slots[index - 1];
        template->slots[index] = slot;
        if (index && template->slots[index - 1].offset == slot.offset)
            return false;
    }
    return true;
}

/* The end of the bytes of the token at `next` that can affect how the op before it is parsed; null if
 * unknown. */
static const char *find_lookahead_end(const char *next)
{
    if (char_is(*next, CHAR_WORD_START))
        return skip_class(next, CHAR_WORD) + 1;
    return *next == '%' || *next == '}' || *next == '^' || *next == '"' ? next + 1 : nullptr;
}

void op_cache_finish_recording(struct op_parser *parser, const struct op *op, const char *start,
                               const char *end, const char *next)
{
    struct job *job = parser->job;
    struct op_recording *recording = &parser->op_cache->recording;
    struct template_list *list = recording->list;
    if (!list || recording->start != start)
        return;
    op_cache_cancel_recording(parser->op_cache);
    const char *lookahead_end = find_lookahead_end(next);
    struct id_counts end_ids = get_id_counts(job);
    if (!lookahead_end || lookahead_end > parser->end ||
        end_ids.values - recording->first_ids.values > MAX_VALUE_COUNT ||
        recording->diagnostic_count != job->diagnostics.list.count ||
        parser->expanded_bytes - recording->expanded_bytes > MAX_CACHED_EXPANSION)
        return;
    struct op_template *template = arena_allocate_uninitialized(
        &job->lists, sizeof *template + recording->use_count * sizeof *template->slots);
    *template = (struct op_template){
        .next = list->first,
        .op = op,
        .text = start,
        .end_offset = (uint32_t)(end - start),
        .next_offset = (uint32_t)(next - start),
        .length = (uint32_t)(lookahead_end - start),
        .first_ids = recording->first_ids,
        .default_dialect = parser->default_dialect,
        .alias_count = get_alias_count(parser),
        .region_depth = parser->region_depth,
        .has_closed_body = has_closed_body(op, recording->first_ids.values),
    };
    struct template_builder builder = {job, recording, template, .found_ids = recording->first_ids};
    builder.found_ids.values += op->result_count;
    /* The counts differ if an upgrade created other ops. */
    if (add_op(&builder, op) && builder.use_count == recording->use_count &&
        memcmp(&builder.found_ids, &end_ids, sizeof end_ids) == 0 && add_slots(template, recording))
        list->first = template;
}
