"""Times whole builds, from a model to the LLVM dialect: mlir-opt alone, and bufd-opt in its place."""

from pathlib import Path

from runner.reference import MLIR_OPT

from .command_line import compare_on_every_model
from .environment import BUFFERIZE, Environment, get_mlir_opt_command
from .table import Table
from .timing import Command

BUILD_FLAGS = (
    *"--eliminate-empty-tensors --empty-tensor-to-alloc-tensor --convert-elementwise-to-linalg".split(),
    BUFFERIZE,
    *"""--expand-strided-metadata --ownership-based-buffer-deallocation --buffer-deallocation-simplification
    --bufferization-lower-deallocations --convert-bufferization-to-memref --convert-linalg-to-affine-loops
    --affine-parallelize --convert-vector-to-scf --expand-strided-metadata --lower-affine
    --convert-scf-to-openmp --cse --memref-expand --arith-expand --convert-vector-to-llvm --convert-arith-to-llvm
    --finalize-memref-to-llvm --convert-scf-to-cf --convert-cf-to-llvm --convert-openmp-to-llvm --convert-arith-to-llvm
    --convert-math-to-llvm --convert-math-to-libm --convert-func-to-llvm --reconcile-unrealized-casts""".split(),
)


def measure_whole_builds(environment: Environment) -> Table:
    def get_commands(model: Path) -> list[Command]:
        swapped = environment.get_opt_command(f"--mlir-opt={MLIR_OPT}", *BUILD_FLAGS, model)
        return [get_mlir_opt_command(*BUILD_FLAGS, model), swapped, [*swapped, "--replace-bufferization=default"]]

    return compare_on_every_model(environment, ["Same flags", "With `default`"], get_commands)
