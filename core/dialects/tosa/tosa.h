/* The tosa dialect. Its ops are parsed and printed, and must be lowered before bufferization. This header is
 * private to the dialect. */
#ifndef BUFD_DIALECTS_TOSA_TOSA_H
#define BUFD_DIALECTS_TOSA_TOSA_H

#include "core/text/syntax.h"

/* `operands {attributes} : (types) -> types`, in which an enumeration is a bare keyword. */
void tosa_parse_op(struct op_parser *parser);
void tosa_print_op(struct op_printer *printer, const struct op *op);

void tosa_parse_if(struct op_parser *parser);
void tosa_print_if(struct op_printer *printer, const struct op *op);
void tosa_parse_while(struct op_parser *parser);
void tosa_print_while(struct op_printer *printer, const struct op *op);
void tosa_parse_variable(struct op_parser *parser);
void tosa_print_variable(struct op_printer *printer, const struct op *op);

/* The type of a tosa.variable, or null if its "var_shape" is not a list of sizes. */
const struct type *tosa_get_variable_type(struct job *job, const struct op *op);

#endif
