#include "core/text/print_cache.h"

#include "core/ir/op_signature.h"

struct print_template {
    const char *default_dialect;
    struct template_piece pieces[]; /* the last is PIECE_END */
};

static bool is_cacheable(const struct op *op)
{
    if (op->successor_count || op_has_trait(op, OP_UNREGISTERED))
        return false;
    for (uint32_t i = 0; i < op->region_count; i++)
        if ((op->regions[i].first != nullptr) != op_has_trait(op, OP_FIXED_REGION_SYNTAX))
            return false;
    return true;
}

static void print_template(struct op_printer *printer, const struct op *op,
                           const struct print_template *template)
{
    for (const struct template_piece *piece = template->pieces;; piece++) {
        copy_output_range(printer->out, piece->text);
        if (piece->kind == PIECE_END)
            return;
        if (piece->kind == PIECE_OPERAND)
            put_value_name(printer, op_get_operand(op, piece->index));
        else
            print_region(printer, &op->regions[piece->index], piece->region_parts);
    }
}

bool print_cache_print(struct op_printer *printer, const struct op *op, struct print_recording *recording)
{
    uint32_t id = printer->caches_text && is_cacheable(op) ? op_get_signature_id(printer->job, op) : 0;
    if (!id)
        return false;
    const struct print_template *template = TABLE_AT(printer->table_arena, &printer->cached_ops, id);
    if (template && template->default_dialect == printer->default_dialect) {
        print_template(printer, op, template);
        return true;
    }
    if (!template) {
        recording->op = op;
        recording->signature_id = id;
        recording->piece_count = 0;
        recording->text_start = printer->out->length;
        printer->recording = recording;
    }
    return false;
}

/* Cancels the recording if the text has a line break, since the indentation after it varies. */
static void add_piece(struct op_printer *printer, struct template_piece piece)
{
    struct print_recording *recording = printer->recording;
    size_t length = printer->out->length - recording->text_start;
    piece.text = (struct output_range){recording->text_start, length};
    if (recording->piece_count == MAX_PIECE_COUNT || length > UINT16_MAX ||
        memchr(printer->out->data + recording->text_start, '\n', length))
        recording->op = nullptr;
    else
        recording->pieces[recording->piece_count++] = piece;
}

void print_cache_record_value(struct op_printer *printer, const struct value *value)
{
    const struct op *op = printer->recording->op;
    uint32_t index = 0, match_count = 0;
    for (uint32_t i = 0; op && i < op->operand_count; i++) {
        if (op_get_operand(op, i) == value) {
            index = i;
            match_count++;
        }
    }
    if (match_count == 1)
        add_piece(printer, (struct template_piece){.kind = PIECE_OPERAND, .index = index});
    else
        printer->recording->op = nullptr;
}

void print_cache_record_region(struct op_printer *printer, const struct region *region, unsigned parts)
{
    assert(parts <= UINT8_MAX);
    if (printer->recording->op == region->op)
        add_piece(printer, (struct template_piece){.kind = PIECE_REGION,
                                                   .region_parts = (uint8_t)parts,
                                                   .index = region_get_index(region)});
    else
        printer->recording->op = nullptr;
}

void print_cache_finish_recording(struct op_printer *printer)
{
    const struct print_recording *recording = printer->recording;
    add_piece(printer, (struct template_piece){.kind = PIECE_END});
    printer->recording = nullptr;
    if (!recording->op || printer_ends_in_omitted_operand(printer))
        return;
    size_t size = recording->piece_count * sizeof *recording->pieces;
    struct print_template *template = arena_allocate(printer->table_arena, sizeof *template + size);
    template->default_dialect = printer->default_dialect;
    memcpy(template->pieces, recording->pieces, size);
    TABLE_AT(printer->table_arena, &printer->cached_ops, recording->signature_id) = template;
}
