/* Finds the changes that reduce a program's copies or peak, by compiling the program with each of them. */
#ifndef BUFD_PROTO_VERIFIED_FIXES_H
#define BUFD_PROTO_VERIFIED_FIXES_H

#include "proto/explain.h"

struct trial_compiler {
    /* Returns the JSON reply with the report `sections`. The explanation owns it. */
    json_t *(*compile)(void *data, struct str source, const char *pipeline, const char *sections);
    void *data;
    struct str source;
    const char *pipeline; /* as text, not as a name */
    bool is_text;         /* `source` is MLIR text, and the source of the explanation's job */
};

/* Fills in the fixes of `explanation`, which has been ranked, and the reason of each group without one. */
void explanation_find_fixes(struct explanation *explanation, const struct trial_compiler *compiler);

#endif
