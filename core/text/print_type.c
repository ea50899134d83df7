/* Types, and the cache of the printed text of types and attributes. */
#include "core/ir/float.h"
#include "core/text/printer.h"

#include <assert.h>

/* ---- The text cache */

static void print_uncached_type(struct op_printer *printer, const struct type *type)
{
    size_t start = printer->out->length;
    if (printer->collects_aliases)
        aliases_visit_type(printer->aliases, type);
    if (!printer->aliases || !aliases_print_type(printer->aliases, type, printer->out))
        print_type_body(printer, type);
    if (printer->caches_text)
        TABLE_AT(printer->table_arena, &printer->cached_types, type->id) = get_range_since(printer, start);
}

void print_type(struct op_printer *printer, const struct type *type)
{
    if (type->id < printer->cached_types.capacity && printer->cached_types.items[type->id].length)
        copy_output_range(printer->out, printer->cached_types.items[type->id]);
    else
        print_uncached_type(printer, type);
}

void print_attr(struct op_printer *printer, const struct attr *attr)
{
    if (attr->id < printer->cached_attrs.capacity && printer->cached_attrs.items[attr->id].length) {
        copy_output_range(printer->out, printer->cached_attrs.items[attr->id]);
        return;
    }
    size_t start = printer->out->length;
    job_poll(printer->job);
    if (printer->collects_aliases)
        aliases_visit_attr(printer->aliases, attr, false);
    if (!printer->aliases || !aliases_print_attr(printer->aliases, attr, printer->out))
        print_attr_body(printer, attr);
    if (printer->caches_text)
        TABLE_AT(printer->table_arena, &printer->cached_attrs, attr->id) = get_range_since(printer, start);
}

/* ---- Types */

static void print_types(struct op_printer *printer, const struct type *const *types, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        put_comma(printer, i);
        print_type(printer, types[i]);
    }
}

static void print_function_type(struct op_printer *printer, const struct type *type)
{
    put_char(printer, '(');
    print_types(printer, type->inputs, type->input_count);
    bool needs_parentheses = type->result_count != 1 || type->results[0]->kind == TYPE_FUNCTION;
    print_text(printer, needs_parentheses ? ") -> (" : ") -> ");
    print_types(printer, type->results, type->result_count);
    if (needs_parentheses)
        put_char(printer, ')');
}

void print_size(struct op_printer *printer, int64_t size)
{
    if (size == DYNAMIC)
        put_char(printer, '?');
    else
        print_integer(printer, size);
}

static void print_container(struct op_printer *printer, const char *opening, const struct type *type)
{
    print_text(printer, opening);
    if (type->unranked)
        PUT_LITERAL(printer, "*x");
    for (uint32_t i = 0; i < type->rank; i++) {
        bool scalable = type->scalable && type->scalable[i];
        if (scalable)
            put_char(printer, '[');
        print_size(printer, type->shape[i]);
        print_text(printer, scalable ? "]x" : "x");
    }
    print_type(printer, type->element);
    if (type->encoding || type->layout) {
        PUT_LITERAL(printer, ", ");
        print_attr(printer, type->encoding ? type->encoding : type->layout);
    }
    if (type->space) {
        PUT_LITERAL(printer, ", ");
        print_attr_eliding_default_type(printer, type->space);
    }
    put_char(printer, '>');
}

void print_type_body(struct op_printer *printer, const struct type *type)
{
    job_poll(printer->job);
    switch (type->kind) {
    case TYPE_INTEGER:
        print_text(printer, type->signedness == SIGNLESS ? "i" : type->signedness == SIGNED ? "si" : "ui");
        print_integer(printer, type->width);
        break;
    case TYPE_INDEX:
        PUT_LITERAL(printer, "index");
        break;
    case TYPE_FLOAT:
        print_text(printer, float_kind_get_name(type->float_kind));
        break;
    case TYPE_NONE:
        PUT_LITERAL(printer, "none");
        break;
    case TYPE_COMPLEX:
        print_container(printer, "complex<", type);
        break;
    case TYPE_TUPLE:
        PUT_LITERAL(printer, "tuple<");
        print_types(printer, type->inputs, type->input_count);
        put_char(printer, '>');
        break;
    case TYPE_FUNCTION:
        print_function_type(printer, type);
        break;
    case TYPE_VECTOR:
        print_container(printer, "vector<", type);
        break;
    case TYPE_TENSOR:
        print_container(printer, "tensor<", type);
        break;
    case TYPE_MEMREF:
        print_container(printer, "memref<", type);
        break;
    case TYPE_OPAQUE:
        put_str(printer, type->source_text);
        break;
    }
}

/* ---- Outside a module */

void text_print_type(struct job *job, const struct type *type, struct buffer *out)
{
    print_type(&(struct op_printer){.job = job, .out = out, .keeps_nested_sums = true}, type);
}

void text_print_attr(struct job *job, const struct attr *attr, struct buffer *out)
{
    print_attr(&(struct op_printer){.job = job, .out = out, .keeps_nested_sums = true}, attr);
}

static const char *pop_text(struct job *job, size_t start)
{
    struct str text = {job->text.data + start, job->text.length - start};
    job->text.length = start;
    return arena_copy_str(&job->arena, text).data;
}

const char *type_to_text(struct job *job, const struct type *type)
{
    size_t start = job->text.length;
    text_print_type(job, type, &job->text);
    return pop_text(job, start);
}

const char *attr_to_text(struct job *job, const struct attr *attr)
{
    size_t start = job->text.length;
    text_print_attr(job, attr, &job->text);
    return pop_text(job, start);
}
