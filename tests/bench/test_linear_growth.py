"""The compile of every shape executes a linear number of instructions. `compact` runs all the passes of `default`."""

import os
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from runner.process import BUFD_OPT

from .growth import count_instructions
from .shapes import SHAPES, generate_program

SMALL_OP_COUNT, SIZE_FACTOR, MAX_RATIO = 2000, 8, 10


class LinearGrowth(unittest.TestCase):
    def test_every_shape(self) -> None:
        directory = Path(self.enterContext(tempfile.TemporaryDirectory()))

        def measure_ratio(shape: str) -> float:
            counts = []
            for op_count in SMALL_OP_COUNT, SIZE_FACTOR * SMALL_OP_COUNT:
                path = directory / f"{shape}.mlir"
                path.write_text(generate_program(shape, op_count))
                counts.append(count_instructions([BUFD_OPT, "--bufd-compact", f"--report={path}.json", path]))
            return counts[1] / counts[0]

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            ratios = dict(zip(SHAPES, pool.map(measure_ratio, SHAPES)))
        self.assertEqual({shape: ratio for shape, ratio in ratios.items() if ratio > MAX_RATIO}, {})
