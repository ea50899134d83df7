/* The input is a document of op models, a line `// -----`, and a module that uses them. */
#include "tests/fuzz/fuzz.h"

struct fuzz_case fuzz_decode(struct str input)
{
    struct str models = fuzz_split_text(&input, "\n// -----\n");
    return (struct fuzz_case){.op_models = models, .module = input};
}
