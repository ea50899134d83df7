/* Records which function results passes have moved into arguments, for the report. */
#ifndef BUFD_IR_SIGNATURE_CHANGES_H
#define BUFD_IR_SIGNATURE_CHANGES_H

#include "core/ir/ir.h"

/* On an argument: the index of the result that may be donated to it. */
#define ALIASING_OUTPUT_ATTR "tf.aliasing_output"

enum result_passing : uint8_t {
    RESULT_RETURNED,
    RESULT_DONATED,       /* written to an argument of the input */
    RESULT_EQUIVALENT,    /* always was an argument's buffer */
    RESULT_OUT_PARAMETER, /* written to an added argument */
};

/* What became of one result of the input's function. */
struct result_change {
    enum result_passing passing;
    uint32_t argument; /* unless it is RESULT_RETURNED */
};

struct signature_change {
    struct result_change *results; /* by the result's index in the input */
    uint32_t result_count;
    bool has_workspace; /* as its last argument */
};

/* Returns the function's record, which a pass may update. A new one describes the current signature. */
struct signature_change *signature_change_get(struct job *job, const struct op *function);
/* Call this before dropping results. `changes` has an entry for each current result. */
void signature_change_record(struct job *job, const struct op *function, const struct result_change *changes);

#endif
