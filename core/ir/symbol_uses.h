/* Finds the references to symbols in attributes. */
#ifndef BUFD_IR_SYMBOL_USES_H
#define BUFD_IR_SYMBOL_USES_H

#include "core/ir/symbols.h"

typedef void symbol_use_visitor(void *data, struct op *symbol);

/* Calls `visit` for the references in `root` and all that it contains. A nested reference counts as one to
 * its outermost symbol, and a name after an `@` in another dialect's attribute counts too. */
void visit_symbol_uses(struct job *job, const struct op *root, symbol_use_visitor *visit, void *data);
/* By op id, in the scratch arena: whether any of those references is to it, other than a call's callee. */
const bool *find_symbols_with_non_call_uses(struct job *job, const struct op *root);

#endif
