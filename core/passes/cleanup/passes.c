#include "core/passes/cleanup/cleanup.h"

const struct pass_def *const cleanup_passes[] = {&canonicalize_pass, &cse_pass, &symbol_dce_pass, nullptr};
