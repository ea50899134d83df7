/* The signature of an op is its definition, attributes, operand types and result types. A model has few
 * distinct ones, so a result that depends on the signature alone is worth caching by its id. */
#ifndef BUFD_IR_OP_SIGNATURE_H
#define BUFD_IR_OP_SIGNATURE_H

#include "core/ir/ir.h"

/* Ids are dense within the job and less than this. */
constexpr uint32_t MAX_SIGNATURE_COUNT = 4096;

/* Ops with the same nonzero id have the same signature and the same numbers of regions and successors. The
 * id is 0 for an op that is rarely repeated, such as a constant, a symbol or one with very many operands, and
 * for a new signature once ids are exhausted. */
uint32_t op_get_signature_id(struct job *job, const struct op *op);

#endif
