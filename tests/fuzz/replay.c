/* Runs a fuzz target on the files that it is given, with any compiler and without libFuzzer. */
#include "clients/files/files.h"
#include "tests/fuzz/fuzz.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        struct input_file file;
        fprintf(stderr, "%s\n", argv[i]);
        if (!input_file_open(&file, argv[i])) {
            perror(argv[i]);
            return 1;
        }
        LLVMFuzzerTestOneInput((const uint8_t *)file.data, file.size);
        input_file_close(&file);
    }
    return argc < 2;
}
