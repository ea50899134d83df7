#ifndef BUFD_DIALECTS_UTILS_RESULT_NAMES_H
#define BUFD_DIALECTS_UTILS_RESULT_NAMES_H

#include "core/text/syntax.h"

/* For `op_def.get_asm_names`: names the first result of each group after the group, as MLIR does for an op
 * with several result groups. */
static inline void name_results_by_group(struct namer *namer, const struct op *op)
{
    for (uint32_t group = 0; op->def->results[group].name; group++) {
        struct range results = op_get_result_group(op, group);
        if (results.count)
            namer_set_name(namer, op->results[results.first], str_from_text(op->def->results[group].name));
    }
}

#endif
