/* Numbers, alone and as the elements of constants. */
#include "core/ir/dense.h"
#include "core/ir/float.h"
#include "core/ir/wide.h"
#include "core/support/hex.h"
#include "core/text/printer.h"

void print_integer(struct op_printer *printer, int64_t number)
{
    if (number >= 0 && number < 10)
        put_char(printer, (char)('0' + number));
    else
        buffer_append_int(printer->out, number);
}

void print_integer_list(struct op_printer *printer, const int64_t *numbers, uint32_t count)
{
    put_char(printer, '[');
    for (uint32_t i = 0; i < count; i++) {
        put_comma(printer, i);
        print_integer(printer, numbers[i]);
    }
    put_char(printer, ']');
}

static bool print_float(struct op_printer *printer, const struct type *type, float_bits bits)
{
    char *text = buffer_reserve(printer->out, FLOAT_TEXT_SIZE);
    printer->out->length += float_to_text(type->float_kind, bits, text);
    return text[1] == 'x';
}

bool print_number(struct op_printer *printer, const struct attr *number)
{
    const struct type *type = number->type;
    if (number->kind == ATTR_FLOAT)
        return print_float(printer, type, attr_get_float_bits(number));
    if (type->width == 1 && type->signedness == SIGNLESS)
        print_text(printer, number->integer ? "true" : "false");
    else
        attr_integer_print(number, printer->out);
    return false;
}

static void print_stored_number(struct op_printer *printer, const struct type *type, const char *bytes)
{
    if (type->kind == TYPE_FLOAT) {
        float_bits bits = 0;
        memcpy(&bits, bytes, dense_get_element_size(type));
        print_float(printer, type, type->width < 128 ? bits & (((float_bits)1 << type->width) - 1) : bits);
    } else if (type->width == 1) {
        print_text(printer, *bytes & 1 ? "true" : "false");
    } else if (type->width > 64) {
        job_check_limits(printer->job);
        print_number(printer, number_from_bytes(printer->job, type, bytes));
    } else {
        print_number(
            printer,
            &(struct attr){.kind = ATTR_INTEGER, .type = type, .integer = word_from_bytes(type, bytes)});
    }
}

void print_array_numbers(struct op_printer *printer, const struct attr *array)
{
    for (uint32_t i = 0; i < array->count; i++) {
        put_comma(printer, i);
        print_stored_number(printer, array->type,
                            array->text.length ? array->text.data + i * dense_get_element_size(array->type)
                                               : (const char *)&array->ints[i]);
    }
}

/* ---- Dense elements */

static void print_splat_part(struct op_printer *printer, const struct attr *part)
{
    if (part->kind == ATTR_STRING)
        put_string(printer->out, part->text);
    else if (part->type->width == 1)
        print_text(printer, part->integer ? "true" : "false");
    else
        print_number(printer, part);
}

static void print_splat(struct op_printer *printer, const struct attr *splat)
{
    if (splat->count == 1) {
        print_splat_part(printer, splat->items[0]);
        return;
    }
    for (uint32_t i = 0; i < 2; i++) {
        put_char(printer, i ? ',' : '(');
        print_splat_part(printer, splat->items[i]);
    }
    put_char(printer, ')');
}

static void print_element(struct op_printer *printer, const struct attr *dense, size_t index)
{
    const struct type *element = dense->type->element;
    if (dense->integer == DENSE_STRINGS) {
        put_string(printer->out, dense->items[index]->text);
        return;
    }
    size_t size = dense_get_element_size(element);
    const char *bytes = dense->text.data + index * size;
    if (element->kind != TYPE_COMPLEX) {
        print_stored_number(printer, element, bytes);
        return;
    }
    for (size_t i = 0; i < 2; i++) {
        put_char(printer, i ? ',' : '(');
        print_stored_number(printer, element->element, bytes + i * size / 2);
    }
    put_char(printer, ')');
}

/* How many lists start at the element `index`, which is as many as end just before it. */
static size_t count_lists_starting_at(const struct type *type, size_t index)
{
    uint32_t lists = 0;
    for (; lists < type->rank && index % (size_t)type->shape[type->rank - 1 - lists] == 0; lists++)
        index /= (size_t)type->shape[type->rank - 1 - lists];
    return lists;
}

static void print_nested_lists(struct op_printer *printer, const struct attr *dense, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        job_poll(printer->job);
        put_comma(printer, i);
        buffer_append_repeated(printer->out, '[', count_lists_starting_at(dense->type, i));
        print_element(printer, dense, i);
        buffer_append_repeated(printer->out, ']', count_lists_starting_at(dense->type, i + 1));
    }
}

/* MLIR packs eight i1 to a byte. */
static void print_packed_bits(struct op_printer *printer, struct str bits)
{
    for (size_t first = 0; first < bits.length; first += 8) {
        unsigned byte = 0;
        for (size_t i = 0; i < 8 && first + i < bits.length; i++)
            byte |= (bits.data[first + i] & 1U) << i;
        put_str(printer,
                (struct str){(const char[]){hex_encode_digit(byte >> 4), hex_encode_digit(byte)}, 2});
    }
}

static void print_hex(struct op_printer *printer, const struct attr *dense)
{
    const struct type *element = dense->type->element;
    PUT_LITERAL(printer, "\"0x");
    if (dense->integer == DENSE_HEX)
        hex_copy(dense->text, printer->out);
    else if (element->kind == TYPE_INTEGER && element->width == 1)
        print_packed_bits(printer, dense->text);
    else
        hex_encode(dense->text, printer->out);
    put_char(printer, '"');
}

void print_dense_elements(struct op_printer *printer, const struct attr *dense, bool allow_hex)
{
    if (dense->integer == DENSE_SPLAT) {
        print_splat(printer, dense);
        return;
    }
    size_t count = (size_t)type_get_element_count(dense->type);
    if (dense->integer == DENSE_HEX ||
        (dense->integer == DENSE_BYTES && allow_hex && count > MAX_LISTED_ELEMENT_COUNT))
        print_hex(printer, dense);
    else
        print_nested_lists(printer, dense, count);
}
