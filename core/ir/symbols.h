/* Symbols, and the ops that are functions. */
#ifndef BUFD_IR_SYMBOLS_H
#define BUFD_IR_SYMBOLS_H

#include "core/ir/ir.h"

/* Its "sym_name"; empty if it has none. */
struct str symbol_get_name(const struct op *op);
bool symbol_is_public(const struct op *op);

/* `from` or its closest ancestor that may be a symbol table; null if there is none. */
const struct op *symbol_get_nearest_table(const struct op *from);
/* Looks up `name` in the symbol table nearest to `from`. Null if there is no such symbol. The job caches each
 * table, so a symbol that is added after parsing must be passed to symbol_declare(). */
struct op *symbol_lookup(struct job *job, const struct op *from, struct str name);
/* The same for an ATTR_SYMBOL, which may be nested. */
struct op *symbol_resolve(struct job *job, const struct op *from, const struct attr *reference);
/* Resolves only the root name of `reference`. */
struct op *symbol_resolve_root(struct job *job, const struct op *from, const struct attr *reference);
/* For iterators: prefetches the resolution of `near`, and the later reference `far`. Either may be null. */
void prefetch_symbols(const struct job *job, const struct attr *near, const struct attr *far);
/* Registers `symbol`, which has been inserted in a symbol table. If its name is in use, appends `_N` to
 * it. */
void symbol_declare(struct job *job, struct op *symbol);

const struct type *function_get_type(const struct op *function);
void function_set_type(struct job *job, struct op *function, const struct type *type);
/* Null unless `reference`, which may be any attribute or null, names a function. */
struct op *function_resolve(struct job *job, const struct op *from, const struct attr *reference);
/* The function that an OP_CALL calls, or null. */
struct op *call_get_callee(struct job *job, const struct op *call);
/* An attribute of one argument, or null. */
const struct attr *function_get_argument_attr(const struct op *function, uint32_t index, const char *name);
/* The OP_RETURN ops of its body, in the scratch arena. */
op_vec function_get_returns(struct job *job, const struct op *function);

#endif
