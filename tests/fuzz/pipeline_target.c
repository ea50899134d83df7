/* The input is a pipeline on one line, and then the module to run it on. */
#include "tests/fuzz/fuzz.h"

struct fuzz_case fuzz_decode(struct str input)
{
    struct str pipeline = fuzz_split_text(&input, "\n");
    return (struct fuzz_case){.pipeline = pipeline, .module = input};
}
