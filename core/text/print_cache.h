/* The custom form of most ops depends only on their signature and on the names of their operands. The printer
 * records that text once as a template, and copies it for the later ops with the same signature. */
#ifndef BUFD_TEXT_PRINT_CACHE_H
#define BUFD_TEXT_PRINT_CACHE_H

#include "core/text/printer.h"

constexpr uint32_t MAX_PIECE_COUNT = 24;

/* Text of the output, followed by one part of the op. */
struct template_piece {
    struct output_range text;
    enum piece_kind : uint8_t { PIECE_OPERAND, PIECE_REGION, PIECE_END } kind;
    uint8_t region_parts;
    uint32_t index; /* of the operand or region */
};

struct print_recording {
    const struct op *op; /* null once the recording is cancelled */
    uint32_t signature_id, piece_count;
    size_t text_start; /* of the next piece */
    struct template_piece pieces[MAX_PIECE_COUNT];
};

/* Prints `op` from its name on, if a template exists. Otherwise returns false, and may start `recording`. */
bool print_cache_print(struct op_printer *printer, const struct op *op, struct print_recording *recording);
/* These two are called before a value or region is printed while `printer->recording` is set. The caller
 * then sets `text_start` to the end of what it printed. */
void print_cache_record_value(struct op_printer *printer, const struct value *value);
void print_cache_record_region(struct op_printer *printer, const struct region *region, unsigned parts);
void print_cache_finish_recording(struct op_printer *printer);

#endif
