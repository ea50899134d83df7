/* The flags of mlir-opt that bufd-opt lacks. Without delegation, those that do not affect the output are
 * ignored. The others are errors that say what to do instead. */
#include "clients/opt/arguments.h"

#include <fnmatch.h>

enum flag_action {
    IGNORED,
    IGNORED_WITH_WARNING, /* it requests a log that is not written */
    LEFT_TO_MLIR,
    REJECTED,
};

struct foreign_flag {
    const char *pattern; /* the first that matches counts */
    enum flag_action action;
    bool takes_value;
    const char *advice;
};

static const char one_shot[] = "use --one-shot-bufferize, which has replaced the passes for single dialects";

static const struct foreign_flag foreign_flags[] = {
    {"color", .action = IGNORED},
    {"mlir-print-assume-verified", .action = IGNORED},
    {"mlir-print-op-on-diagnostic", .action = IGNORED},
    {"mlir-print-stacktrace-on-diagnostic", .action = IGNORED},
    {"mlir-pass-pipeline-crash-reproducer", IGNORED, .takes_value = true},
    {"mlir-pass-pipeline-local-reproducer", .action = IGNORED},
    {"mlir-pass-statistics-display", IGNORED, .takes_value = true},
    {"mlir-timing-display", IGNORED, .takes_value = true},
    {"mlir-print-ir-module-scope", .action = IGNORED},

    {"mlir-print-ir-tree-dir", IGNORED_WITH_WARNING, true, "the IR dumps go to standard error"},

    {"mlir-pretty-debuginfo", .action = LEFT_TO_MLIR},
    {"mlir-print-elementsattrs-with-hex-if-larger", LEFT_TO_MLIR, .takes_value = true},
    {"mlir-print-skip-regions", .action = LEFT_TO_MLIR},
    {"mlir-print-unique-ssa-ids", .action = LEFT_TO_MLIR},
    {"mlir-print-value-users", .action = LEFT_TO_MLIR},
    {"verify-roundtrip", .action = LEFT_TO_MLIR},

    {"buffer-deallocation", REJECTED, .advice = "use --buffer-deallocation-pipeline, which has replaced it"},
    {"arith-bufferize", REJECTED, .advice = one_shot},
    {"bufferization-bufferize", REJECTED, .advice = one_shot},
    {"finalizing-bufferize", REJECTED, .advice = one_shot},
    {"func-bufferize", REJECTED, .advice = one_shot},
    {"linalg-bufferize", REJECTED, .advice = one_shot},
    {"scf-bufferize", REJECTED, .advice = one_shot},
    {"tensor-bufferize", REJECTED, .advice = one_shot},
    {"vector-bufferize", REJECTED, .advice = one_shot},
    {"irdl-file", REJECTED, .advice = "declare your own ops with --op-models"},
    {"load-dialect-plugin", REJECTED, .advice = "declare your own ops with --op-models"},
    {"no-implicit-module", REJECTED, .advice = "ops at the top level are always given a module"},
};

static const struct foreign_flag *find_foreign_flag(struct str given)
{
    char name[64];
    snprintf(name, sizeof name, "%.*s", STR_ARG(given));
    for (const struct foreign_flag *flag = foreign_flags; flag < foreign_flags + COUNT_OF(foreign_flags);
         flag++)
        if (fnmatch(flag->pattern, name, 0) == 0)
            return flag;
    return nullptr;
}

enum program_flag_kind classify_foreign_flag(struct str name)
{
    const struct foreign_flag *flag = find_foreign_flag(name);
    if (!flag || flag->action == REJECTED)
        return PROGRAM_FLAG_UNLISTED;
    return flag->takes_value ? PROGRAM_FLAG_WITH_VALUE : PROGRAM_FLAG_SWITCH;
}

bool handle_foreign_flag(struct str name, bool *takes_value)
{
    const struct foreign_flag *flag = find_foreign_flag(name);
    if (!flag)
        return false;
    switch (flag->action) {
    case IGNORED:
        break;
    case IGNORED_WITH_WARNING:
        fprintf(stderr, "bufd-opt: warning: ignoring '--%.*s'; %s\n", STR_ARG(name), flag->advice);
        break;
    case LEFT_TO_MLIR:
        exit_with_error(EXIT_USAGE, "'--%.*s' needs mlir-opt; " DELEGATION_ADVICE, STR_ARG(name));
    case REJECTED:
        exit_with_error(EXIT_USAGE, "'--%.*s' is not supported; %s", STR_ARG(name), flag->advice);
    }
    *takes_value = flag->takes_value;
    return true;
}
