/* Attributes and locations. */
#include "core/text/printer.h"

#include <assert.h>

void print_entry(struct op_printer *printer, const struct named_attr *entry)
{
    put_keyword_or_string(printer->out, entry->name);
    if (entry->value->kind != ATTR_UNIT) {
        PUT_LITERAL(printer, " = ");
        print_attr(printer, entry->value);
    }
}

void print_entries(struct op_printer *printer, const struct named_attr *entries, uint32_t count)
{
    put_char(printer, '{');
    for (uint32_t i = 0; i < count; i++) {
        put_comma(printer, i);
        print_entry(printer, &entries[i]);
    }
    put_char(printer, '}');
}

/* ---- Enumerations */

/* Prints the cases whose bits are in `remaining`. Cases with several bits are printed first. */
static void print_flags(struct op_printer *printer, const struct enum_def *enumeration, uint64_t remaining)
{
    const char *separator = "";
    for (int groups = 1; groups >= 0; groups--) {
        for (const struct enum_case *enum_case = enumeration->cases; enum_case->name; enum_case++) {
            bool is_group = enum_case->value & (enum_case->value - 1);
            if (enum_case->value && is_group == groups &&
                (remaining & enum_case->value) == enum_case->value) {
                print_format(printer, "%s%s", separator, enum_case->name);
                separator = enumeration->separator;
                remaining &= ~enum_case->value;
            }
        }
    }
}

static void print_enum_value(struct op_printer *printer, const struct enum_def *enumeration, uint64_t value)
{
    for (const struct enum_case *enum_case = enumeration->cases; enum_case->name; enum_case++) {
        if (enum_case->value == value) {
            put_keyword_or_string(printer->out, str_from_text(enum_case->name));
            return;
        }
    }
    if (enumeration->separator)
        print_flags(printer, enumeration, value);
}

static void print_enum(struct op_printer *printer, const struct attr *attr)
{
    const struct enum_def *enumeration = attr->enumeration;
    const char *name = enumeration->name, *dot = strchr(name, '.');
    put_char(printer, '#');
    put_str(printer, (struct str){name, (size_t)(dot - name)});
    print_format(printer, enumeration->bare ? "<%s " : ".%s<", dot + 1);
    print_enum_value(printer, enumeration, (uint64_t)attr->integer);
    put_char(printer, '>');
}

/* ---- Locations */

static void print_location_body(struct op_printer *printer, const struct attr *location);

static void print_inner_location(struct op_printer *printer, const struct attr *location)
{
    job_poll(printer->job);
    if (!printer->aliases || !aliases_print_attr(printer->aliases, location, printer->out))
        print_location_body(printer, location);
}

static void print_file_location(struct op_printer *printer, const struct attr *location)
{
    const int64_t *coordinates = location->ints;
    put_string(printer->out, location->text);
    for (uint32_t i = 0; i < location->count; i++) {
        print_text(printer, i == 2 ? " to " : ":");
        if (i != 2 || coordinates[2] != coordinates[0])
            print_integer(printer, coordinates[i]);
    }
}

static void print_location_body(struct op_printer *printer, const struct attr *location)
{
    switch ((enum location_form)location->integer) {
    case LOCATION_UNKNOWN:
        PUT_LITERAL(printer, "unknown");
        break;
    case LOCATION_FILE:
        print_file_location(printer, location);
        break;
    case LOCATION_NAME:
        put_string(printer->out, location->text);
        if (location->count) {
            put_char(printer, '(');
            print_inner_location(printer, location->items[0]);
            put_char(printer, ')');
        }
        break;
    case LOCATION_CALL_SITE:
        PUT_LITERAL(printer, "callsite(");
        print_inner_location(printer, location->items[0]);
        PUT_LITERAL(printer, " at ");
        print_inner_location(printer, location->items[1]);
        put_char(printer, ')');
        break;
    case LOCATION_FUSED:
        print_format(printer, location->items[0] ? "fused<%a>[" : "fused[", location->items[0]);
        for (uint32_t i = 1; i < location->count; i++) {
            put_comma(printer, i - 1);
            print_inner_location(printer, location->items[i]);
        }
        put_char(printer, ']');
        break;
    }
}

/* ---- Attributes */

static void print_array(struct op_printer *printer, const struct attr *array)
{
    put_char(printer, '[');
    for (uint32_t i = 0; i < array->count; i++) {
        put_comma(printer, i);
        print_attr_eliding_default_type(printer, array->items[i]);
    }
    put_char(printer, ']');
}

static void print_symbol_reference(struct op_printer *printer, const struct attr *symbol)
{
    print_symbol_name(printer, symbol->text);
    for (uint32_t i = 0; i < symbol->count; i++) {
        PUT_LITERAL(printer, "::");
        print_symbol_name(printer, symbol->items[i]->text);
    }
}

static void print_strided(struct op_printer *printer, const struct attr *layout)
{
    PUT_LITERAL(printer, "strided<[");
    for (uint32_t i = 0; i < layout->count; i++) {
        put_comma(printer, i);
        print_size(printer, layout->ints[i]);
    }
    put_char(printer, ']');
    if (layout->integer) {
        PUT_LITERAL(printer, ", offset: ");
        print_size(printer, layout->integer);
    }
    put_char(printer, '>');
}

static void print_distinct(struct op_printer *printer, const struct attr *distinct)
{
    PUT_LITERAL(printer, "distinct[");
    print_integer(printer, printer->aliases ? aliases_get_distinct_number(printer->aliases, distinct)
                                            : distinct->integer);
    print_format(printer, distinct->items[0]->kind == ATTR_UNIT ? "]<>" : "]<%a>", distinct->items[0]);
}

/* Prints splat or empty `indices` as explicit lists of `rank` coordinates. */
static void print_expanded_indices(struct op_printer *printer, const struct attr *indices, uint32_t rank)
{
    for (int64_t i = 0; i < indices->type->shape[0]; i++) {
        print_text(printer, i ? "], [" : "[[");
        for (uint32_t d = 0; d < rank; d++) {
            put_comma(printer, d);
            print_dense_elements(printer, indices, false);
        }
    }
    PUT_LITERAL(printer, "]]");
}

static void print_sparse(struct op_printer *printer, const struct attr *sparse)
{
    PUT_LITERAL(printer, "sparse<");
    const struct attr *indices = sparse->items[0];
    if (indices->type->shape[0]) {
        /* A splat parses as a single index, so it cannot be combined with a list of values. */
        if (!sparse->type->rank ||
            (indices->integer == DENSE_SPLAT && sparse->items[1]->integer != DENSE_SPLAT))
            print_expanded_indices(printer, indices, sparse->type->rank);
        else
            print_dense_elements(printer, indices, false);
        PUT_LITERAL(printer, ", ");
        print_dense_elements(printer, sparse->items[1], true);
    }
    put_char(printer, '>');
}

static bool is_bool(const struct attr *attr)
{
    return attr->kind == ATTR_INTEGER && attr->type->width == 1 && attr->type->signedness == SIGNLESS;
}

static bool is_elided(const struct op_printer *printer, const struct attr *attr)
{
    if (!printer->elision.elements)
        return false;
    const struct attr *values = attr->kind == ATTR_SPARSE ? attr->items[1] : attr;
    return values->kind == ATTR_DENSE && values->integer != DENSE_SPLAT &&
           (uint64_t)type_get_element_count(values->type) >= printer->elision.elements;
}

/* Returns whether `: type` may follow. */
static bool print_untyped(struct op_printer *printer, const struct attr *attr)
{
    if (is_elided(printer, attr)) {
        PUT_LITERAL(printer, "dense_resource<__elided__>");
        return true;
    }
    switch (attr->kind) {
    case ATTR_UNIT:
        PUT_LITERAL(printer, "unit");
        break;
    case ATTR_INTEGER:
    case ATTR_FLOAT:
        print_number(printer, attr);
        return !is_bool(attr);
    case ATTR_STRING:
        put_string(printer->out, attr->text);
        break;
    case ATTR_TYPE:
        print_type(printer, attr->type);
        return false;
    case ATTR_ARRAY:
        print_array(printer, attr);
        break;
    case ATTR_DICTIONARY:
        print_entries(printer, attr->entries, attr->count);
        break;
    case ATTR_SYMBOL:
        print_symbol_reference(printer, attr);
        break;
    case ATTR_DENSE_ARRAY:
        print_format(printer, attr->count ? "array<%t: " : "array<%t", attr->type);
        print_array_numbers(printer, attr);
        put_char(printer, '>');
        return false;
    case ATTR_DENSE:
        PUT_LITERAL(printer, "dense<");
        print_dense_elements(printer, attr, true);
        put_char(printer, '>');
        break;
    case ATTR_RESOURCE:
        if (printer->aliases)
            VEC_PUSH(printer->table_arena, &printer->resources, attr);
        PUT_LITERAL(printer, "dense_resource<");
        put_keyword_or_string(printer->out, attr->text);
        put_char(printer, '>');
        break;
    case ATTR_SPARSE:
        print_sparse(printer, attr);
        break;
    case ATTR_AFFINE_MAP:
    case ATTR_INTEGER_SET:
        print_affine_map(printer, attr->map);
        break;
    case ATTR_STRIDED:
        print_strided(printer, attr);
        break;
    case ATTR_ENUM:
        print_enum(printer, attr);
        break;
    case ATTR_LOCATION:
        PUT_LITERAL(printer, "loc(");
        print_location_body(printer, attr);
        put_char(printer, ')');
        break;
    case ATTR_DISTINCT:
        print_distinct(printer, attr);
        break;
    case ATTR_OPAQUE:
        put_str(printer, attr->text);
        break;
    }
    return attr->type != nullptr;
}

void print_attr_body(struct op_printer *printer, const struct attr *attr)
{
    if (print_untyped(printer, attr)) {
        PUT_LITERAL(printer, " : ");
        print_type(printer, attr->type);
    }
}

void print_attr_without_type(struct op_printer *printer, const struct attr *attr)
{
    if (!attr->type || attr->kind == ATTR_TYPE) {
        print_attr(printer, attr);
        return;
    }
    if (printer->collects_aliases && attr->kind != ATTR_DENSE)
        aliases_visit_attr(printer->aliases, attr, false);
    if (!printer->aliases || !aliases_print_attr(printer->aliases, attr, printer->out))
        print_untyped(printer, attr);
}

void print_attr_eliding_default_type(struct op_printer *printer, const struct attr *attr)
{
    const struct type *type = attr->type;
    bool is_default = (attr->kind == ATTR_FLOAT || attr->kind == ATTR_INTEGER) && type->width == 64 &&
                      type->kind != TYPE_INDEX && type->signedness == SIGNLESS;
    if (!is_default)
        print_attr(printer, attr);
    else if (print_number(printer, attr))
        PUT_LITERAL(printer, " : f64");
}

void print_attr_as(struct op_printer *printer, const struct attr *attr, const struct attr_def *def)
{
    switch (def->accepts) {
    case ATTRS_I32:
    case ATTRS_I64:
    case ATTRS_INDEX:
    case ATTRS_STRING:
        print_attr_without_type(printer, attr);
        break;
    case ATTRS_SYMBOL_NAME:
        print_symbol_name(printer, attr->text);
        break;
    case ATTRS_DENSE_BOOL:
        put_char(printer, '[');
        print_array_numbers(printer, attr);
        put_char(printer, ']');
        break;
    case ATTRS_DENSE_I32:
    case ATTRS_DENSE_I64:
        print_integer_list(printer, attr->ints, attr->count);
        break;
    case ATTRS_ENUM: {
        bool has_brackets = def->enumeration->name && !def->enumeration->bare;
        print_text(printer, has_brackets ? "<" : "");
        print_enum_value(printer, def->enumeration, (uint64_t)attr->integer);
        print_text(printer, has_brackets ? ">" : "");
        break;
    }
    default:
        print_attr(printer, attr);
    }
}

/* ---- Formatted output */

/* Prints `format` up to its end or the next %, and returns that address. The text is too short for strchr()
 * to be faster. */
static const char *put_until_specifier(struct op_printer *printer, const char *format)
{
    const char *end = format;
    while (*end && *end != '%')
        end++;
    put_str(printer, (struct str){format, (size_t)(end - format)});
    return end;
}

void print_format(struct op_printer *printer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    for (; *(format = put_until_specifier(printer, format)); format += 2) {
        assert(format[1] && strchr("vtas", format[1]));
        if (format[1] == 'v')
            print_value(printer, va_arg(arguments, const struct value *));
        else if (format[1] == 't')
            print_type(printer, va_arg(arguments, const struct type *));
        else if (format[1] == 'a')
            print_attr(printer, va_arg(arguments, const struct attr *));
        else
            print_text(printer, va_arg(arguments, const char *));
    }
    va_end(arguments);
}
