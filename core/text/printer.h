/* The printer's state. Each type and attribute is formatted once; later uses copy its text from the first
 * occurrence in the output. */
#ifndef BUFD_TEXT_PRINTER_H
#define BUFD_TEXT_PRINTER_H

#include "core/text/aliases.h"
#include "core/text/assembly_format.h"
#include "core/text/names.h"
#include "core/text/text.h"

/* A byte range of `out`. A `length` of 0 means that the text is not cached. */
struct output_range {
    uint64_t offset : 48, length : 16;
};

struct op_start {
    size_t offset;
    position position;
};

struct op_printer {
    struct job *job;
    struct buffer *out;
    /* Null outside a module: then no text is cached, and no alias is printed. */
    struct aliases *aliases;
    const struct value_names *names;
    bool generic, debug_info, local_scope, tracks_ops;
    struct elision elision;
    bool keeps_nested_sums; /* MLIR prints the affine a + (b + c) without its parentheses */
    /* False while the text order differs from the order in which MLIR numbers aliases. */
    bool collects_aliases;
    bool caches_text; /* false while the text may lack an alias that is collected later */
    uint32_t indent;
    size_t omitted_operand; /* the offset in `out` of the current op's last empty operand group, or 0 */
    const char *default_dialect;
    struct arena *table_arena; /* allocates the vectors below */
    VEC(struct output_range) cached_types, cached_attrs;
    VEC(struct output_range) cached_regions;       /* of substitutes, by the id of the entry block */
    VEC(const struct print_template *) cached_ops; /* by signature id; see print_cache.h */
    struct print_recording *recording;             /* of the innermost op; may be null */
    VEC(struct op_start) op_starts;
    attr_vec resources; /* each ATTR_RESOURCE, in the order of printing */
};

static inline void put_char(struct op_printer *printer, char c)
{
    buffer_append_char(printer->out, c);
}

static inline void put_str(struct op_printer *printer, struct str text)
{
    char *to = buffer_reserve(printer->out, text.length);
    const char *from = text.data;
    size_t length = text.length;
    printer->out->length += length;
    /* Most strings are short, and two overlapping moves cost less than a call to memcpy(). */
    if (length > 16 || __builtin_constant_p(length)) {
        memcpy(to, from, length);
    } else if (length >= 8) {
        memcpy(to, from, 8);
        memcpy(to + length - 8, from + length - 8, 8);
    } else if (length >= 4) {
        memcpy(to, from, 4);
        memcpy(to + length - 4, from + length - 4, 4);
    } else if (length) {
        to[0] = from[0];
        to[length / 2] = from[length / 2];
        to[length - 1] = from[length - 1];
    }
}

static inline struct output_range get_range_since(const struct op_printer *printer, size_t start)
{
    size_t length = printer->out->length - start;
    return (struct output_range){start, length <= UINT16_MAX ? length : 0};
}

static inline void copy_output_range(struct buffer *out, struct output_range range)
{
    assert((size_t)range.offset + range.length <= out->length);
    struct chunk {
        char bytes[32];
    } chunk;
    char *to = buffer_reserve(out, range.length + sizeof chunk);
    const char *from = out->data + range.offset;
    out->length += range.length;
    if (range.length > sizeof chunk) {
        memcpy(to, from, range.length);
        return;
    }
    memcpy(&chunk, from, sizeof chunk);
    memcpy(to, &chunk, sizeof chunk);
}

static inline void put_value_name(struct op_printer *printer, const struct value *value)
{
    struct str name = value ? value_names_get(printer->names, value) : (struct str){0};
    if (name.length - 1 < NAME_PADDING) {
        memcpy(buffer_reserve(printer->out, NAME_PADDING), name.data, NAME_PADDING);
        printer->out->length += name.length;
    } else {
        put_str(printer, name.length ? name : str_from_text("<<UNKNOWN SSA VALUE>>"));
    }
}

#define PUT_LITERAL(printer, literal) put_str(printer, (struct str){"" literal, sizeof(literal) - 1})

/* Prints the separator before the list item at `index`. */
static inline void put_comma(struct op_printer *printer, size_t index)
{
    if (index)
        PUT_LITERAL(printer, ", ");
}

/* For text that may use existing aliases but creates none. Returns the argument for
 * resume_alias_collection(). */
static inline bool pause_alias_collection(struct op_printer *printer)
{
    bool was_collecting = printer->collects_aliases;
    printer->collects_aliases = false;
    printer->caches_text = !was_collecting;
    return was_collecting;
}

static inline void resume_alias_collection(struct op_printer *printer, bool was_collecting)
{
    printer->collects_aliases = was_collecting;
    printer->caches_text = true;
}

/* In quotes, with escapes. */
void put_string(struct buffer *out, struct str text);
void put_keyword_or_string(struct buffer *out, struct str text);

/* These two print the definition even if an alias exists. */
void print_type_body(struct op_printer *printer, const struct type *type);
void print_attr_body(struct op_printer *printer, const struct attr *attr);
/* Without `: i64` or `: f64`, as in an array. */
void print_attr_eliding_default_type(struct op_printer *printer, const struct attr *attr);
void print_entry(struct op_printer *printer, const struct named_attr *entry);
void print_entries(struct op_printer *printer, const struct named_attr *entries, uint32_t count);
void print_attr_as(struct op_printer *printer, const struct attr *attr, const struct attr_def *def);

/* A number, or ? for DYNAMIC. */
void print_size(struct op_printer *printer, int64_t size);
/* An ATTR_INTEGER or ATTR_FLOAT, without its type. Returns whether it is a bit pattern. */
bool print_number(struct op_printer *printer, const struct attr *number);
/* Print the elements between the brackets of dense<...>, and after the colon of array<...>. */
void print_dense_elements(struct op_printer *printer, const struct attr *dense, bool allow_hex);
void print_array_numbers(struct op_printer *printer, const struct attr *array);
void print_affine_map(struct op_printer *printer, const struct affine_map *map);

void print_argument_location(struct op_printer *printer, const struct value *argument);
/* Like print_attr_dict(), but it also elides the attributes that `format` prints. */
void print_remaining_attrs(struct op_printer *printer, const struct op *op,
                           const struct assembly_format *format, const char *const *elided,
                           bool with_keyword);
/* " -> type" or " -> (types)". */
void print_result_types(struct op_printer *printer, struct value *const *results, uint32_t count);
void print_successor_names(struct op_printer *printer, const struct op *op);
/* The op's attribute, or null if it has none or only the default. */
const struct attr *get_non_default_attr(struct job *job, const struct op *op, const struct attr_info *attr);
void print_block_name(struct op_printer *printer, const struct block *block);
/* Whether the current op so far ends in an omitted operand, as vector.print may. */
bool printer_ends_in_omitted_operand(const struct op_printer *printer);
void print_op(struct op_printer *printer, const struct op *op);

#endif
