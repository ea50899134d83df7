/* --help, from the tables of flags, pipelines and passes. */
#include "clients/opt/arguments.h"

#include "proto/pass_catalog.h"

void print_help(FILE *out)
{
    fputs("Usage: bufd-opt [FLAG]... [FILE]\n"
          "Bufferize MLIR, with the flags of mlir-opt. Without FILE, read standard input.\n"
          "An argument @PATH stands for the arguments in that file.\n\n"
          "Examples:\n"
          "  bufd-opt --bufd-default model.mlir -o model.buffers.mlir\n"
          "  bufd-opt --one-shot-bufferize=\"bufferize-function-boundaries\" < model.mlir\n"
          "  bufd-opt --mlir-opt=mlir-opt --bufd-default --convert-linalg-to-loops model.mlir\n\n"
          "Options:\n",
          out);
    print_flags(out);
    fputs("\nPipelines, for --pass-pipeline:\n", out);
    pass_catalog_print_pipelines(out);
    fputs("\nPasses, which run in the order given, as --PASS or --PASS=\"OPTION OPTION=VALUE\":\n", out);
    pass_catalog_print_passes(out);
    fputs("\nExit status:\n"
          "  0  done\n"
          "  1  the input was rejected\n"
          "  2  wrong usage\n"
          "  3  the service or the system failed\n",
          out);
}
