/* Macros shared by the definitions of ops with regions. */
#ifndef BUFD_DIALECTS_SCF_OP_DEF_MACROS_H
#define BUFD_DIALECTS_SCF_OP_DEF_MACROS_H

#include "core/ir/op_def.h"

#define ANY_VALUES(group_name) {.name = (group_name), .arity = ARITY_VARIADIC}
#define INDEX_VALUES(group_name) {.name = (group_name), .arity = ARITY_VARIADIC, .types = TYPES_INDEX}

/* A region of one block, whose custom form leaves out a terminator without operands. */
#define BODY(region_name, region_arity, terminator_def)                                                      \
    {.name = (region_name),                                                                                  \
     .arity = (region_arity),                                                                                \
     .single_block = true,                                                                                   \
     .terminator = (terminator_def),                                                                         \
     .implicit_terminator = true}

/* The fields of a terminator that passes its operands on. */
#define YIELD(op_name, more_traits)                                                                          \
    .name = (op_name), .traits = OP_TERMINATOR | OP_EFFECTS_LISTED | (more_traits),                          \
    .operands = OPERANDS(ANY_VALUES("values")), .assembly_format = "attr-dict ($values^ `:` type($values))?"

#endif
