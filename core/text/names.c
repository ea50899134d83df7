/* The values of a region are named before those of its nested regions, which continue its counters and must
 * not reuse its names. Sibling regions may use the same names. */
#include "core/text/names.h"

#include "core/support/hex.h"
#include "core/text/characters.h"
#include "core/text/repeated_regions.h"
#include "core/text/syntax.h"

#include <assert.h>
#include <endian.h>

/* A name hint. The first value in scope with this hint gets `text`, and later ones get the suffix _N. */
struct name_hint {
    struct str text;
    uint32_t index;
    bool in_use;
};

struct counters {
    uint32_t value, argument, conflict;
    uint32_t hints_in_use;
};

struct pending_region {
    const struct region *region;
    struct counters counters;
};

struct namer {
    struct job *job;
    struct arena *arena;
    struct value_names *names;
    bool generic;
    struct counters next;
    struct str_map hints_by_text;
    struct name_hint *recent_hints[32]; /* spares most lookups in `hints_by_text` */
    VEC(struct name_hint *) hints, hints_in_use;
    VEC(struct pending_region) pending;
};

/* Before it is named, a value with a hint has this as its `length` and the hint's index as its `offset`. */
constexpr uint32_t HAS_HINT = UINT32_MAX;

struct job *namer_get_job(const struct namer *namer)
{
    return namer->job;
}

/* ---- Name hints */

static struct str sanitize_name(struct arena *arena, struct str name)
{
    char *text = arena_allocate_uninitialized(arena, 2 * name.length + 1), *at = text;
    if (char_is(*name.data, CHAR_DIGIT))
        *at++ = '_';
    for (size_t i = 0; i < name.length; i++) {
        char c = name.data[i];
        if (!char_is(c, CHAR_NAME) && c != ' ') {
            *at++ = hex_encode_digit((uint8_t)c >> 4);
            c = hex_encode_digit((uint8_t)c);
        }
        *at++ = c == ' ' ? '_' : c;
    }
    return (struct str){text, (size_t)(at - text)};
}

/* Whether `name` has the form of a generated name, such as arg1 or cst_2. Only op models give such hints. */
static bool has_generated_form(struct str name)
{
    assert(name.length && !char_is(*name.data, CHAR_DIGIT));
    struct str prefix = name;
    while (prefix.length && char_is(prefix.data[prefix.length - 1], CHAR_DIGIT))
        prefix.length--;
    return prefix.length < name.length &&
           (prefix.data[prefix.length - 1] == '_' || str_equal_text(prefix, "arg"));
}

static struct name_hint *intern_hint(struct namer *namer, struct str name)
{
    struct name_hint *hint = str_map_get(&namer->hints_by_text, name);
    if (hint)
        return hint;
    name = sanitize_name(namer->arena, name);
    void **slot = str_map_get_or_insert(namer->arena, &namer->hints_by_text, name);
    if (!*slot) {
        hint = *slot = ARENA_NEW(namer->arena, struct name_hint);
        *hint = (struct name_hint){name, namer->hints.count, has_generated_form(name)};
        VEC_PUSH(namer->arena, &namer->hints, hint);
    }
    return *slot;
}

static struct name_range *get_name_range(struct namer *namer, const struct value *value)
{
    return &TABLE_AT(namer->arena, &namer->names->by_value, value->id);
}

void namer_set_name(struct namer *namer, const struct value *value, struct str name)
{
    if (!name.length)
        return;
    struct name_hint **hint =
        &namer->recent_hints[(name.length + 3 * (size_t)(uint8_t)*name.data) % COUNT_OF(namer->recent_hints)];
    if (!*hint || !str_equal((*hint)->text, name))
        *hint = intern_hint(namer, name);
    *get_name_range(namer, value) = (struct name_range){(*hint)->index, HAS_HINT};
}

/* ---- Name text */

constexpr size_t MAX_DIGIT_COUNT = 10;

static char *begin_name(struct namer *namer, size_t max_length)
{
    struct value_names *names = namer->names;
    VEC_RESERVE(namer->arena, &names->text, names->text.count + max_length + NAME_PADDING);
    return names->text.items + names->text.count;
}

static struct name_range end_name(struct namer *namer, const char *end)
{
    struct value_names *names = namer->names;
    struct name_range range = {names->text.count, (uint32_t)(end - names->text.items) - names->text.count};
    names->text.count += range.length;
    return range;
}

/* Returns the four decimal digits of `number`, which is below 10,000, with the first in the lowest byte. */
static uint32_t split_into_digits(uint32_t number)
{
    uint32_t pairs = number / 100 | number % 100 << 16;
    uint32_t tens = pairs * 103 >> 10 & 0x000f000f; /* divides both halves by 10 */
    return tens | (pairs - 10 * tens) << 8;
}

/* It may overwrite three bytes after the number. */
static inline char *write_number(char *at, uint32_t number)
{
    uint32_t digits = split_into_digits(number % 10000), leading_zero_count = 0;
    if (number >= 10000)
        at = write_number(at, number / 10000);
    else
        leading_zero_count = (uint32_t)__builtin_ctz(digits | 1U << 24) / 8;
    uint32_t text = htole32((digits | 0x30303030) >> 8 * leading_zero_count);
    memcpy(at, &text, sizeof text);
    return at + sizeof text - leading_zero_count;
}

static struct name_range write_hinted_name(struct namer *namer, struct name_hint *hint)
{
    char *at = begin_name(namer, hint->text.length + MAX_DIGIT_COUNT + 2);
    *at++ = '%';
    at = mempcpy(at, hint->text.data, hint->text.length);
    if (hint->in_use) {
        *at++ = '_';
        return end_name(namer, write_number(at, namer->next.conflict++));
    }
    hint->in_use = true;
    VEC_PUSH(namer->arena, &namer->hints_in_use, hint);
    return end_name(namer, at);
}

static void assign_name(struct namer *namer, const struct value *value, bool is_entry_argument)
{
    struct name_range *range = get_name_range(namer, value);
    if (range->length == HAS_HINT && range->offset < namer->hints.count) {
        *range = write_hinted_name(namer, namer->hints.items[range->offset]);
        return;
    }
    char *at = begin_name(namer, MAX_DIGIT_COUNT + 4);
    memcpy(at, "%arg", 4); /* NOLINT(bugprone-not-null-terminated-result) */
    *range = end_name(namer, is_entry_argument ? write_number(at + 4, namer->next.argument++)
                                               : write_number(at + 1, namer->next.value++));
}

/* Names `values` %name#0, %name#1, ..., where %name is the current name of `values[0]`. */
static void name_group(struct namer *namer, struct value *const *values, uint32_t count)
{
    struct name_range group = *get_name_range(namer, values[0]);
    for (uint32_t i = 0; i < count; i++) {
        char *at = begin_name(namer, (size_t)group.length + MAX_DIGIT_COUNT + 1);
        at = mempcpy(at, namer->names->text.items + group.offset, group.length);
        *at++ = '#';
        *get_name_range(namer, values[i]) = end_name(namer, write_number(at, i));
    }
}

/* ---- The walk */

static void name_results(struct namer *namer, const struct op *op)
{
    for (uint32_t first = 0, end; first < op->result_count; first = end) {
        for (end = first + 1;
             end < op->result_count && get_name_range(namer, op->results[end])->length != HAS_HINT;)
            end++;
        assign_name(namer, op->results[first], false);
        if (end - first > 1)
            name_group(namer, &op->results[first], end - first);
    }
}

static void name_op(struct namer *namer, struct op *op)
{
    const struct op_def *def = op->def;
    job_poll(namer->job);
    if (def->add_implicit_parts && (namer->generic || !(def->assembly_format || def->print)))
        def->add_implicit_parts(namer->job, op);
    if (!namer->generic && def->result_name && op->result_count)
        namer_set_name(namer, op->results[0], str_from_text(def->result_name));
    if (!namer->generic && def->get_asm_names)
        def->get_asm_names(namer, op);
    name_results(namer, op);
    for (uint32_t i = 0; i < op->region_count; i++)
        if (op->regions[i].first)
            VEC_PUSH(namer->arena, &namer->pending, (struct pending_region){.region = &op->regions[i]});
}

static void name_region(struct namer *namer, const struct region *region)
{
    uint32_t index = 0;
    FOR_EACH_BLOCK (block, region) {
        if (index)
            TABLE_AT(namer->arena, &namer->names->by_block, block->id) = index;
        for (uint32_t i = 0; i < block->argument_count; i++)
            assign_name(namer, block->arguments[i], index == 0);
        FOR_EACH_OP (op, block)
            name_op(namer, op);
        index++;
    }
}

/* Gives the pending regions from index `first` on the final counters of their parent region. */
static void propagate_counters(struct namer *namer, uint32_t first)
{
    namer->next.hints_in_use = namer->hints_in_use.count;
    for (uint32_t i = first; i < namer->pending.count; i++)
        namer->pending.items[i].counters = namer->next;
}

struct value_names *assign_value_names(struct job *job, struct op *root, bool generic,
                                       bool allows_substitutes)
{
    struct arena *arena = &job->scratch;
    struct value_names *names = ARENA_NEW(arena, struct value_names);
    struct namer namer = {.job = job, .arena = arena, .names = names, .generic = generic};
    (void)TABLE_AT(arena, &names->by_value, job->value_count);
    VEC_RESERVE(arena, &names->text, 8 * (size_t)job->value_count + NAME_PADDING);
    name_op(&namer, root);
    propagate_counters(&namer, 0);
    struct map seen_regions = {};
    while (namer.pending.count) {
        struct pending_region next = VEC_POP(&namer.pending);
        const struct region *substitute = allows_substitutes && !generic
                                              ? find_equal_region(arena, &seen_regions, next.region)
                                              : next.region;
        if (substitute != next.region) {
            TABLE_AT(arena, &names->substitutes, next.region->first->id) = substitute;
            continue;
        }
        if (!generic)
            namer.next = next.counters;
        while (namer.hints_in_use.count > next.counters.hints_in_use)
            VEC_POP(&namer.hints_in_use)->in_use = false;
        uint32_t first = namer.pending.count;
        name_region(&namer, next.region);
        propagate_counters(&namer, first);
    }
    return names;
}
