/* The input is MLIR bytecode, which the compiler recognizes by its magic number. */
#include "tests/fuzz/fuzz.h"

struct fuzz_case fuzz_decode(struct str input)
{
    return (struct fuzz_case){.module = input};
}
