#include "core/passes/layout_option.h"

const char *const layout_choices[] = {
    [LAYOUT_INFER] = "infer-layout-map",
    [LAYOUT_IDENTITY] = "identity-layout-map",
    [LAYOUT_FULLY_DYNAMIC] = "fully-dynamic-layout-map",
    nullptr,
};
