/* The parts of parse_function() and print_function(), for an op that extends their syntax. */
#ifndef BUFD_TEXT_FUNCTION_H
#define BUFD_TEXT_FUNCTION_H

#include "core/text/syntax.h"

/* @name(arguments) -> results. Sets "sym_name", "function_type", "arg_attrs" and "res_attrs". */
argument_vec parse_function_signature(struct op_parser *parser);
void print_function_signature(struct op_printer *printer, const struct op *op);

#endif
