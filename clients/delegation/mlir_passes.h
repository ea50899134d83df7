/* The names of MLIR 22's passes. They avoid a run of the program's --help for most commands. */
#ifndef BUFD_CLIENTS_DELEGATION_MLIR_PASSES_H
#define BUFD_CLIENTS_DELEGATION_MLIR_PASSES_H

#include "core/support/str.h"

bool mlir_has_pass(struct str name);
/* Whether `name` is in `names`, where each name has a space before and after it. */
bool name_list_contains(const char *names, struct str name);

#endif
