/* The values of pass options that choose a memref layout, such as function-boundary-type-conversion. */
#ifndef BUFD_PASSES_LAYOUT_OPTION_H
#define BUFD_PASSES_LAYOUT_OPTION_H

enum layout_option { LAYOUT_INFER, LAYOUT_IDENTITY, LAYOUT_FULLY_DYNAMIC };
/* By enum layout_option; ends in null. */
extern const char *const layout_choices[];

#endif
