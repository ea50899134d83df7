/* Which function arguments a module on buffers may write. */
#ifndef BUFD_ANALYSIS_ARGUMENT_WRITES_H
#define BUFD_ANALYSIS_ARGUMENT_WRITES_H

#include "core/ir/ir.h"

/* The in-place analysis counts a write that a layout conversion or a clone later redirects to a copy. This
 * clears `written` in the report's summaries for each argument that no op of `module` can write. */
void report_refine_argument_writes(struct job *job, struct op *module);

#endif
