/* Divides a pipeline into stages, each of which is one compile by bufd or one run of the program. */
#ifndef BUFD_CLIENTS_DELEGATION_STAGES_H
#define BUFD_CLIENTS_DELEGATION_STAGES_H

#include "clients/delegation/pass_list.h"

/* The passes from `start` up to `end`. Without passes, the stage converts the module's form. */
struct stage {
    uint32_t start, end;
    bool is_delegated;
};

typedef VEC(struct stage) stage_vec;

struct stage_constraints {
    bool program_reads_input;   /* bufd cannot parse it */
    bool program_writes_output; /* a printing flag that bufd lacks */
    bool program_runs_all;      /* bufd has no model of an op */
    bool bufd_reads_input;
    bool bufd_writes_output;
    bool needs_report; /* so bufd runs at least one stage */
};

/* Sets each pass's `is_delegated`. Returns at least one stage; the kinds alternate. */
stage_vec divide_into_stages(struct arena *arena, struct pass_list *list,
                             struct stage_constraints constraints);

#endif
