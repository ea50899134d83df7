/* The input is MLIR text. */
#include "tests/fuzz/fuzz.h"

struct fuzz_case fuzz_decode(struct str input)
{
    return (struct fuzz_case){.module = input};
}
