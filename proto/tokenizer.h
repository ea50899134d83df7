/* The compiler's tokenizer, for clients that read MLIR text which need not parse: scan_space(), scan_token()
 * and the token kinds. */
#ifndef BUFD_PROTO_TOKENIZER_H
#define BUFD_PROTO_TOKENIZER_H

#include "core/text/scan.h"

#endif
