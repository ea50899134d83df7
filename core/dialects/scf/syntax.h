/* The custom assembly formats of the scf ops, and the helpers that the affine dialect shares. */
#ifndef BUFD_DIALECTS_SCF_SYNTAX_H
#define BUFD_DIALECTS_SCF_SYNTAX_H

#include "core/text/syntax.h"

void parse_scf_for(struct op_parser *parser);
void print_scf_for(struct op_printer *printer, const struct op *op);
void parse_scf_while(struct op_parser *parser);
void print_scf_while(struct op_printer *printer, const struct op *op);
void parse_scf_execute_region(struct op_parser *parser);
void print_scf_execute_region(struct op_printer *printer, const struct op *op);
void parse_scf_forall(struct op_parser *parser);
void print_scf_forall(struct op_printer *printer, const struct op *op);
void parse_scf_in_parallel(struct op_parser *parser);
void print_scf_in_parallel(struct op_printer *printer, const struct op *op);
void parse_scf_parallel(struct op_parser *parser);
void print_scf_parallel(struct op_printer *printer, const struct op *op);
void parse_scf_if(struct op_parser *parser);
void print_scf_if(struct op_printer *printer, const struct op *op);
void parse_scf_cases(struct op_parser *parser);
void print_scf_cases(struct op_printer *printer, const struct op *op);

/* Parses an optional `keyword(%arg = %init, ...) -> (types)`. Adds the inits to the operand group `group`,
 * the iter_args to `arguments`, and the results to the op. */
void parse_optional_iter_args(struct op_parser *parser, const char *keyword, uint32_t group,
                              argument_vec *arguments);
void print_iter_args(struct op_printer *printer, const struct op *loop, const char *keyword);
/* Parses an optional `-> types`. */
void parse_optional_result_types(struct op_parser *parser);
void print_results_in_parentheses(struct op_printer *printer, const struct op *op);
/* Parses `-> types {...} else {...}`, of which only the first region is required. */
void parse_then_else(struct op_parser *parser);
void print_then_else(struct op_printer *printer, const struct op *op);
/* Parses `(%i, %j)` as arguments of type index. */
argument_vec parse_induction_variables(struct op_parser *parser);
void print_induction_variables(struct op_printer *printer, const struct op *loop, uint32_t rank);
/* Prints " {...}". The terminator is elided if the op has no results. */
void print_body(struct op_printer *printer, const struct op *op, uint32_t region);

#endif
