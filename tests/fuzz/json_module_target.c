/* The input is a module in the JSON encoding. */
#include "tests/fuzz/fuzz.h"

struct fuzz_case fuzz_decode(struct str input)
{
    return (struct fuzz_case){.module = input, .is_json = true};
}
