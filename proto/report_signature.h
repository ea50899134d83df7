/* The "signature" member of a function in the report. */
#ifndef BUFD_PROTO_REPORT_SIGNATURE_H
#define BUFD_PROTO_REPORT_SIGNATURE_H

#include "core/ir/ir.h"

/* Writes the final type and role of each argument, and where each result of the input is delivered. */
void report_put_signature(struct job *job, const struct op *function, struct buffer *out);

#endif
